// isolate.c: the platform, isolates and contexts.
#include <stdlib.h>

#include "api/api.h"
#include "base/limits.h"
#include "base/os_worker.h"
#include "jit/jit.h"

struct vt_platform {
    IsolateOptions defaults;
};

const char *vt_version(void) { return VT_VERSION; }

void api_init_process(void)
{
    static OsLock lock;
    static bool is_done;
    os_lock(&lock);
    if (!is_done)
        vm_init_process();
    is_done = true;
    os_unlock(&lock);
}

vt_platform *vt_platform_new(const vt_platform_options *options)
{
    const vt_platform_options chosen = options ? *options : (vt_platform_options){0};
    vt_platform *platform = malloc(sizeof(*platform));
    if (!platform)
        return NULL;
    api_init_process();
    platform->defaults = (IsolateOptions){
        .heap = {.stress = chosen.gc_stress, .verify = chosen.verify_heap, .trace = chosen.trace_gc},
        .jit_threshold = chosen.has_jit_threshold ? (int32_t)MIN(chosen.jit_threshold, INT32_MAX) : -1,
        .worker = chosen.allow_threads ? worker_new() : NULL,
        .jitless = chosen.jitless,
        .print_bytecode = chosen.print_bytecode,
        .print_code = chosen.print_code,
        .trace_deopt = chosen.trace_deopt,
    };
    return platform;
}

void vt_platform_dispose(vt_platform *platform)
{
    if (platform)
        worker_free(platform->defaults.worker);
    free(platform);
}

static void trace_host_roots(Isolate *iso, Tracer *tracer)
{
    ApiIsolate *api = api_of_engine(iso);
    api_trace_handles(api, tracer);
    trace_slots(tracer, api->saved_realms.items, api->saved_realms.count);
    for (const vt_try_catch *try_catch = api->try_catch; try_catch; try_catch = try_catch->outer) {
        trace_slot(tracer, &try_catch->exception);
        trace_slot(tracer, &try_catch->message);
    }
}

static const HostHooks host_hooks = {
    .trace_roots = trace_host_roots,
    .track_rejection = api_track_rejection,
    .import_module = api_import_module,
    .init_import_meta = api_init_import_meta,
};

vt_isolate *vt_isolate_new(vt_platform *platform, const vt_isolate_options *options)
{
    API_REQUIRE(platform, "'platform' is null");
    IsolateOptions engine_options = platform->defaults;
    engine_options.memory_limit = options && options->heap_limit ? options->heap_limit : DEFAULT_HEAP_LIMIT;
    engine_options.can_block = !options || !options->forbid_blocking;

    ApiIsolate *api = calloc(1, sizeof(*api));
    if (!api || !isolate_init(&api->engine, &engine_options, &host_hooks)) {
        free(api);
        return NULL;
    }
    if (!engine_options.jitless)
        jit_install(&api->engine);
    return &api->public;
}

void vt_isolate_dispose(vt_isolate *isolate)
{
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(!api->call_out, "a script is still running in the isolate");
    alarm_cancel(&api->deadline);
    api_free_handles(api);
    VECTOR_FREE(&api->engine.guard, &api->saved_realms);
    isolate_destroy(&api->engine);
    api_release_external_texts(api);
    free(api);
}

void vt_isolate_set_data(vt_isolate *isolate, uint32_t index, void *data)
{
    API_REQUIRE(index < VT_ISOLATE_DATA_COUNT, "'index' is too large");
    api_of(isolate)->data[index] = data;
}

void *vt_isolate_get_data(vt_isolate *isolate, uint32_t index)
{
    API_REQUIRE(index < VT_ISOLATE_DATA_COUNT, "'index' is too large");
    return api_of(isolate)->data[index];
}

void vt_isolate_terminate(vt_isolate *isolate)
{
    guard_interrupt(&api_of(isolate)->engine.guard, INTERRUPT_TERMINATE);
}

vt_termination vt_isolate_termination(vt_isolate *isolate)
{
    uint32_t interrupts = atomic_load(&api_of(isolate)->engine.guard.interrupts);
    if (interrupts & INTERRUPT_OUT_OF_MEMORY)
        return VT_TERMINATED_BY_HEAP_LIMIT;
    if (!(interrupts & INTERRUPT_TERMINATE))
        return VT_NOT_TERMINATED;
    return api_of(isolate)->deadline.has_rung ? VT_TERMINATED_BY_DEADLINE : VT_TERMINATED_BY_HOST;
}

void vt_isolate_resume(vt_isolate *isolate)
{
    API_ENTER(isolate);
    CallOut *call_out = api_of(isolate)->call_out;
    if (call_out && same_bits(call_out->exception, VALUE_TERMINATION))
        call_out->exception = VALUE_HOLE;
    if (atomic_load(&iso->guard.interrupts) & INTERRUPT_OUT_OF_MEMORY)
        heap_collect(&iso->heap, COLLECT_FULL);
    api_of(isolate)->deadline.has_rung = false;
    atomic_fetch_and(&iso->guard.interrupts, ~(uint32_t)(INTERRUPT_TERMINATE | INTERRUPT_OUT_OF_MEMORY));
}

// With no engine frame on the stack, not entering makes the collection exact.
void vt_isolate_collect_garbage(vt_isolate *isolate)
{
    heap_collect(&api_of(isolate)->engine.heap, COLLECT_FULL);
}

size_t vt_isolate_memory_used(vt_isolate *isolate) { return api_of(isolate)->engine.guard.memory_used; }

vt_context vt_context_new(vt_isolate *isolate)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(realm_new(iso)));
}

void vt_context_enter(vt_isolate *isolate, vt_context context)
{
    ApiIsolate *api = api_of(isolate);
    VECTOR_PUSH(&api->engine.guard, &api->saved_realms, api->engine.realm);
    api->engine.realm = as_pointer(UNWRAP(context));
}

void vt_context_exit(vt_isolate *isolate)
{
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(api->saved_realms.count > 0, "no context was entered");
    api->engine.realm = VECTOR_POP(&api->saved_realms);
}

vt_context vt_context_current(vt_isolate *isolate)
{
    Isolate *iso = &api_of(isolate)->engine;
    return iso->realm ? wrap(iso, from_cell(iso->realm)) : NULL;
}

vt_value vt_context_global(vt_isolate *isolate, vt_context context)
{
    const Realm *realm = as_pointer(UNWRAP(context));
    return wrap(&api_of(isolate)->engine, from_cell(realm->global));
}
