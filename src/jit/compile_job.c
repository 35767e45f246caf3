// compile_job.c: the life of a compile job.
#include "jit/compile_job.h"

enum { FORK_CHECK_PERIOD = 256 };

CompileJob *compile_job_new(Isolate *iso)
{
    CompileJob *job = guard_alloc(&iso->guard, sizeof(CompileJob));
    *job = (CompileJob){.space = iso->code_space, .guard = GUARD_UNLIMITED, .arena = {.guard = &job->guard}};
    return job;
}

void compile_job_free(Isolate *iso, CompileJob *job)
{
    arena_free(&job->arena);
    guard_refund(&iso->guard, job->charged);
    guard_free(&iso->guard, job, sizeof(CompileJob));
}

static void prepare(Task *task)
{
    CompileJob *job = (CompileJob *)task;
    job->prepared = codegen_prepare(job->space, &job->graph, NULL);
}

static void print_notes(const IrFunction *graph)
{
    for (uint32_t i = 0; i < graph->notes.count; i++)
        fprintf(stderr, "%s%s%s", i ? ", " : "[optimized: ", graph->notes.items[i],
                i + 1 == graph->notes.count ? "]\n" : "");
}

static void finish(Isolate *iso, CompileJob *job, FILE *listing)
{
    CompiledCode *compiled = job->compiled;
    Code *code = compiled->frames[0].code;
    code->jit_flags &= ~JIT_COMPILING;
    print_notes(&job->graph);
    if (!watchpoint_holds(&compiled->validity)) {
        note_discarded_code(code);
    } else {
        if (job->prepared)
            compiled->machine = codegen_install(iso->code_space, job->prepared,
                                                (CodegenOptions){take_exit, compiled, listing});
        if (compiled->machine && iso->code_space->names_code)
            machine_code_announce(iso->code_space, compiled->machine, "JS", code->info->name,
                                  unit_locate(code->script->unit, code->info->start).line + 1);
        if (compiled->machine)
            install_compiled_code(iso, compiled);
        else
            code->jit_flags |= JIT_GAVE_UP;
    }
    compile_job_free(iso, job);
}

// A set threshold promises when code starts to run, and a listing belongs in order with the script's output.
static bool submit(Isolate *iso, CompileJob *job)
{
    const IsolateOptions *options = &iso->options;
    job->task.run = prepare;
    return options->worker && options->jit_threshold < 0 && !options->print_code &&
           worker_submit(options->worker, &job->task);
}

void compile_job_start(Isolate *iso, CompileJob *job)
{
    // The back end about doubles what the graph takes.
    size_t expected_size = 2 * job->guard.memory_used;
    if (iso->guard.memory_used + expected_size > iso->guard.memory_limit) {
        finish(iso, job, NULL);
        return;
    }
    if (!submit(iso, job)) {
        FILE *listing = iso->options.print_code ? stdout : NULL;
        job->prepared = codegen_prepare(job->space, &job->graph, listing);
        finish(iso, job, listing);
        return;
    }
    guard_charge(&iso->guard, job->charged = expected_size);
    job->compiled->frames[0].code->jit_flags |= JIT_COMPILING;
    JitState *jit = iso->jit;
    *(jit->first_job ? &jit->last_job->next : &jit->first_job) = job;
    jit->last_job = job;
}

void install_finished_jobs(Isolate *iso)
{
    JitState *jit = iso->jit;
    while (jit && jit->first_job && task_is_done(&jit->first_job->task)) {
        CompileJob *job = jit->first_job;
        jit->first_job = job->next;
        finish(iso, job, NULL);
    }
    // Asking takes a system call.
    if (!jit || !jit->first_job || ++jit->idle_checks % FORK_CHECK_PERIOD ||
        !worker_is_lost(iso->options.worker))
        return;
    for (const CompileJob *job = jit->first_job; job; job = job->next)
        job->compiled->frames[0].code->jit_flags &= ~JIT_COMPILING;
    cancel_compile_jobs(iso);
}

void trace_compile_jobs(Isolate *iso, Tracer *tracer)
{
    for (const CompileJob *job = iso->jit->first_job; job; job = job->next)
        trace_slot(tracer, &job->compiled);
}

void cancel_compile_jobs(Isolate *iso)
{
    for (CompileJob *job; (job = iso->jit->first_job);) {
        iso->jit->first_job = job->next;
        if (!worker_withdraw(iso->options.worker, &job->task))
            job->arena = (Arena){0};
        compile_job_free(iso, job);
    }
}
