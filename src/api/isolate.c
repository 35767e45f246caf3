// isolate.c: an isolate's life, and stopping its scripts.
#include <stdlib.h>

#include "api/api.h"
#include "jit/jit.h"
#include "snapshot/snapshot.h"

static void trace_host_roots(Isolate *iso, Tracer *tracer)
{
    api_trace_visits(api_of_engine(iso), tracer);
    api_trace_persistents(api_of_engine(iso), tracer);
    attachments_trace(api_of_engine(iso)->attachments, tracer);
}

static bool allows_wasm(Isolate *iso)
{
    vt_wasm_callback callback = api_of_engine(iso)->on_wasm;
    Value context = from_cell(iso->realm), source = ATOM_STRING(empty);
    CallOut call_out;
    call_out_begin(iso, &call_out);
    bool is_allowed = !callback || callback((vt_context)&context, (vt_value)&source);
    call_out_end_quietly(iso, &call_out);
    return is_allowed;
}

void vt_isolate_on_wasm(vt_isolate *isolate, vt_wasm_callback callback)
{
    api_of(isolate)->on_wasm = callback;
}

static const HostHooks host_hooks = {
    .allows_wasm = allows_wasm,
    .trace_roots = trace_host_roots,
    .clear_weak_roots = api_clear_weak_persistents,
    .note_collection = api_note_collection,
    .handle_interrupt = api_handle_interrupt,
    .track_rejection = api_track_rejection,
    .import_module = api_import_module,
    .init_import_meta = api_init_import_meta,
};

void vt_isolate_configure(vt_isolate *isolate, const vt_isolate_options *options)
{
    const vt_allocator *allocator = &options->allocator;
    API_REQUIRE(!allocator->allocate == !allocator->release, "the allocator lacks one of its functions");
    ApiIsolate *api = api_of(isolate);
    if (options->heap_limit)
        vt_isolate_set_heap_limit(isolate, options->heap_limit);
    api->engine.options.can_block = !options->forbid_blocking;
    api->engine.options.buffer_allocator =
        (BufferAllocator){allocator->allocate, allocator->release, allocator->data};
    api->resumes_itself = options->resumes_itself;
}

vt_isolate *vt_isolate_new(vt_platform *platform, const vt_isolate_options *options)
{
    API_REQUIRE(platform, "'platform' is null");
    ApiIsolate *api = calloc(1, sizeof(*api));
    if (!api)
        return NULL;
    IsolateOptions engine_options = api_platform_adopt(platform);
    if (options && options->heap_limit)
        engine_options.memory_limit = options->heap_limit;
    if (!isolate_init(&api->engine, &engine_options, &host_hooks)) {
        api_platform_release(platform, api);
        return NULL;
    }
    api->public.current_context = (const vt_slot *)&api->engine.realm;
    api->engine.guard.grants = api_grants;
    api->platform = platform;
    vt_isolate_configure(&api->public, options ? options : &(vt_isolate_options){0});
    if (!engine_options.jitless)
        jit_install(&api->engine);
    return &api->public;
}

void vt_isolate_dispose(vt_isolate *isolate)
{
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(!api->is_disposed, "the isolate has been disposed of already");
    API_REQUIRE(!api->call_out && !api->engine.heap.stack_base, "a script is still running in the isolate");
    API_REQUIRE(!api->visits, "a thread or fiber has stepped out of the isolate, and not come back");
    api_close_addons(api);
    api_close_inbox(api);
    alarm_cancel(&api->deadline);
    api_free_handles(api);
    api_free_persistents(api);
    VECTOR_FREE(&api->engine.guard, &api->contexts);
    api->engine.guard.near_limit = NULL;
    isolate_destroy(&api->engine);
    api_release_external_texts(api);
    attachments_free(&api->engine, api->attachments);
    vt_platform *platform = api->platform;
    *api = (ApiIsolate){.public.current_context = (const vt_slot *)&api->engine.realm, .is_disposed = true};
    api_platform_release(platform, api);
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
    os_wake(&api_of(isolate)->engine.guard.interrupts);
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

void api_clear_termination(ApiIsolate *api)
{
    if (atomic_load(&api->engine.guard.interrupts) & INTERRUPT_OUT_OF_MEMORY) {
        // The outermost API call is failing, and needs no cell but through handles. Its stack is not scanned,
        // since one stale word there could keep all that the script made.
        Heap *heap = &api->engine.heap;
        uintptr_t stack_base = heap->stack_base;
        heap->stack_base = api->call_out ? stack_base : 0;
        heap_collect(heap, COLLECT_FULL);
        heap->stack_base = stack_base;
    }
    api->deadline.has_rung = false;
    api->grace_end = 0;
    atomic_fetch_and(&api->engine.guard.interrupts,
                     ~(uint32_t)(INTERRUPT_TERMINATE | INTERRUPT_OUT_OF_MEMORY));
}

void vt_isolate_resume(vt_isolate *isolate)
{
    ApiIsolate *api = API_USE(isolate);
    if (api->call_out && same_bits(api->call_out->exception, VALUE_TERMINATION))
        api->call_out->exception = VALUE_HOLE;
    api_clear_termination(api);
}
