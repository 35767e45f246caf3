// threads.c: which thread uses an isolate, its lock, and setting one user's state aside for another.
//
// A script that has stepped out keeps its own VM stack. The collector and the JIT look at a copy of that and
// of its native stack, since the thread that owns the real one goes on running host code.
#include "api/api.h"
#include "interpreter/entry.h"

// What belongs to one user of an isolate, as X(name in a visit, field of the ApiIsolate).
// clang-format off
#define VISIT_FIELDS(X) \
    X(next_handle, public.next_handle) X(handle_limit, public.handle_limit) X(scope_depth, public.scope_depth) \
    X(handle_blocks, handle_blocks) X(contexts, contexts) X(call_out, call_out) X(try_catch, try_catch) \
    X(job_scope_depth, job_scope_depth) X(is_running_jobs, is_running_jobs) \
    X(realm, engine.realm) X(frame, engine.frame) X(activation, engine.activation) \
    X(vm_stack, engine.vm_stack) X(vm_stack_end, engine.vm_stack_end) X(native_gap, engine.native_gap) \
    X(stack_base, engine.heap.stack_base) X(stack_limit, engine.guard.stack_limit) \
    X(join_stack, engine.roots[ROOT_join_stack]) X(running_reaction, engine.roots[ROOT_running_reaction])
// clang-format on

struct vt_visit {
    vt_visit *next;
    SavedStack *stack; // null if no script was running
    uint32_t lock_depth;
#define AS_MEMBER(name, field) __typeof__(((ApiIsolate *)NULL)->field) name;
    VISIT_FIELDS(AS_MEMBER)
};

void api_change_thread(ApiIsolate *api, const char *function)
{
    const void *owner = api->lock_owner;
    if (api->is_disposed)
        api_misuse(function, "the isolate has been disposed of");
    if (api->is_in_allocator)
        api_misuse(function, "a collection or heap-limit callback may not call this");
    if (owner && owner != os_thread_id())
        api_misuse(function, "another thread holds the isolate's lock");
    if (api->thread && (api->public.handle_limit || api->engine.heap.stack_base))
        api_misuse(function, "another thread is using the isolate: share it with vt_isolate_lock()");
    api->thread = os_thread_id();
}

bool vt_isolate_is_locked(vt_isolate *isolate) { return api_of(isolate)->lock_owner == os_thread_id(); }

static void take_lock(ApiIsolate *api)
{
    os_lock(&api->lock);
    api->lock_owner = api->thread = os_thread_id();
}

static void drop_lock(ApiIsolate *api)
{
    api->lock_depth = 0;
    api->lock_owner = api->thread = NULL;
    os_unlock(&api->lock);
}

void vt_isolate_lock(vt_isolate *isolate)
{
    ApiIsolate *api = api_of(isolate);
    if (!vt_isolate_is_locked(isolate))
        take_lock(api);
    API_REQUIRE(!api->is_disposed, "the isolate has been disposed of");
    api->lock_depth++;
}

void vt_isolate_unlock(vt_isolate *isolate)
{
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(vt_isolate_is_locked(isolate), "this thread does not hold the isolate's lock");
    if (--api->lock_depth > 0)
        return;
    API_REQUIRE(!api->call_out, "a script is running: use vt_isolate_step_out()");
    drop_lock(api);
}

static size_t saved_stack_size(size_t count) { return sizeof(SavedStack) + count * sizeof(uintptr_t); }

// Its caller has pushed the registers that hold its callers' values.
__attribute__((no_sanitize("address", "thread"))) static NOINLINE SavedStack *copy_stacks(Isolate *iso)
{
    const volatile uintptr_t *native =
        __builtin_frame_address(0); // volatile keeps memcpy, which ASan checks, away
    size_t native_count = (iso->heap.stack_base - (uintptr_t)native) / sizeof(uintptr_t);
    size_t vm_count = iso->frame ? (size_t)((Value *)frame_end(iso->frame) - iso->vm_stack) : 0;
    SavedStack *saved = guard_alloc(&iso->guard, saved_stack_size(native_count + vm_count));
    saved->next = iso->saved_stacks;
    saved->count = native_count + vm_count;
    for (size_t i = 0; i < native_count; i++)
        saved->words[i] = native[i];
    for (size_t i = 0; i < vm_count; i++)
        saved->words[native_count + i] = iso->vm_stack[i].bits;
    return iso->saved_stacks = saved;
}

vt_visit *vt_isolate_step_out(vt_isolate *isolate)
{
    __builtin_unwind_init();
    ApiIsolate *api = API_USE(isolate);
    vt_visit *visit = guard_alloc(&api->engine.guard, sizeof(*visit));
    *visit = (vt_visit){.next = api->visits, .lock_depth = api->lock_depth};
    if (api->engine.heap.stack_base)
        visit->stack = copy_stacks(&api->engine);
    api->visits = visit;
#define SET_ASIDE(name, field) \
    visit->name = api->field;  \
    api->field = (__typeof__(api->field)){0};
    VISIT_FIELDS(SET_ASIDE)
    api->thread = NULL;
    if (visit->lock_depth > 0)
        drop_lock(api);
    return visit;
}

static void free_saved_stack(Isolate *iso, SavedStack *saved)
{
    SavedStack **link = &iso->saved_stacks;
    while (*link != saved)
        link = &(*link)->next;
    *link = saved->next;
    guard_free(&iso->guard, saved, saved_stack_size(saved->count));
}

void vt_isolate_step_in(vt_isolate *isolate, vt_visit *visit)
{
    API_REQUIRE(visit, "'visit' is null");
    if (visit->lock_depth > 0 && !vt_isolate_is_locked(isolate))
        take_lock(api_of(isolate));
    ApiIsolate *api = API_USE(isolate);
    API_REQUIRE(!isolate->scope_depth && !api->contexts.count && !api->try_catch &&
                    !api->engine.heap.stack_base,
                "the isolate's last user has left a scope, context, try-catch or script open");
    vt_visit **link = &api->visits;
    while (*link && *link != visit)
        link = &(*link)->next;
    API_REQUIRE(*link, "'visit' is not one of this isolate's");
    *link = visit->next;

    api_free_handles(api);
    VECTOR_FREE(&api->engine.guard, &api->contexts);
    vm_stack_release(&api->engine);
#define RESTORE(name, field) api->field = visit->name;
    VISIT_FIELDS(RESTORE)
    api->lock_depth += visit->lock_depth;
    if (visit->stack)
        free_saved_stack(&api->engine, visit->stack);
    guard_free(&api->engine.guard, visit, sizeof(*visit));
}

static void trace_open_things(const ContextEntries *contexts, const vt_try_catch *try_catch, Tracer *tracer)
{
    if (contexts->count)
        trace_slots(tracer, contexts->items, 2 * (size_t)contexts->count);
    for (; try_catch; try_catch = try_catch->outer) {
        trace_slot(tracer, &try_catch->exception);
        trace_slot(tracer, &try_catch->message);
    }
}

void api_trace_visits(ApiIsolate *api, Tracer *tracer)
{
    api_trace_handles(&api->public, api->handle_blocks, tracer);
    trace_open_things(&api->contexts, api->try_catch, tracer);
    for (const vt_visit *visit = api->visits; visit; visit = visit->next) {
        api_trace_handles(
            &(vt_isolate){.next_handle = visit->next_handle, .handle_limit = visit->handle_limit},
            visit->handle_blocks, tracer);
        trace_open_things(&visit->contexts, visit->try_catch, tracer);
        trace_slot(tracer, &visit->realm);
        trace_slot(tracer, &visit->join_stack);
        trace_slot(tracer, &visit->running_reaction);
    }
}

void vt_isolate_set_stack(vt_isolate *isolate, const void *lowest, size_t size)
{
    uintptr_t low = (uintptr_t)lowest;
    api_of(isolate)->engine.fiber_stack = (StackBounds){low, low + MIN(size, UINTPTR_MAX - low)};
}
