// jobs.c: the host's side of the job queue, and the policies that say when it runs.
#include "vm/jobs.h"

#include "api/api.h"

Value api_drain_jobs(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    if (api->is_running_jobs)
        return VALUE_UNDEFINED;
    api->is_running_jobs = true;
    while (is_exception(run_jobs(iso)) && !is_terminating(iso))
        api_report_uncaught(iso);
    api->is_running_jobs = false;
    return is_terminating(iso) ? VALUE_EXCEPTION : VALUE_UNDEFINED;
}

// Even with no job to run, a checkpoint ends the time for which WeakRefs keep their targets.
void api_checkpoint(Isolate *iso)
{
    bool has_work = has_pending_jobs(iso) || !is_hole(iso->roots[ROOT_kept_objects]);
    if (has_work && api_of_engine(iso)->job_scope_depth == 0 && !guard_stop_is_requested(&iso->guard))
        api_status(iso, api_drain_jobs(iso));
}

bool vt_isolate_run_jobs(vt_isolate *isolate)
{
    API_ENTER(isolate);
    return api_status(iso, api_drain_jobs(iso));
}

bool vt_isolate_is_running_jobs(vt_isolate *isolate) { return api_of(isolate)->is_running_jobs; }

void vt_isolate_set_job_policy(vt_isolate *isolate, vt_job_policy policy)
{
    API_REQUIRE((unsigned)policy <= VT_JOBS_AUTOMATIC, "'policy' is no vt_job_policy");
    api_of(isolate)->job_policy = policy;
}

vt_job_policy vt_isolate_job_policy(vt_isolate *isolate) { return api_of(isolate)->job_policy; }

void vt_job_enqueue(vt_isolate *isolate, vt_value function)
{
    API_ENTER(isolate);
    const Callable *callee = as_pointer(UNWRAP_IF(is_callable, function, "callable"));
    enqueue_job(iso, callee->realm, JOB_CALL, from_cell(callee), VALUE_HOLE, VALUE_HOLE);
}

typedef struct {
    Cell cell; // of Bytes
    vt_action action;
    void *data;
} QueuedAction;

static Value run_action(Isolate *iso, Value receiver, Args args)
{
    const QueuedAction *queued = as_pointer(((NativeFunction *)args_callee(args))->data);
    CallOut call_out;
    call_out_begin(iso, &call_out);
    queued->action(public_of(iso), queued->data);
    return call_out_end(iso, &call_out, VALUE_UNDEFINED);
}

void vt_job_enqueue_action(vt_isolate *isolate, vt_action action, void *data)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(action, "'action' is null");
    QueuedAction *queued = cell_new(iso, CELL_Bytes, sizeof(QueuedAction));
    queued->action = action;
    queued->data = data;
    Value job = from_cell(native_function_new(iso, run_action, ATOM_empty, 0, from_cell(queued)));
    enqueue_job(iso, iso->realm, JOB_CALL, job, VALUE_HOLE, VALUE_HOLE);
}

void vt_job_scope_open(vt_isolate *isolate) { API_USE(isolate)->job_scope_depth++; }

void vt_job_scope_close(vt_isolate *isolate)
{
    API_ENTER(isolate);
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(api->job_scope_depth > 0, "no job scope is open");
    api->job_scope_depth--;
    if (api->job_policy == VT_JOBS_SCOPED)
        api_checkpoint(iso);
}

uint32_t vt_job_scope_depth(vt_isolate *isolate) { return api_of(isolate)->job_scope_depth; }
