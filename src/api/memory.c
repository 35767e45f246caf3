// memory.c: collections on request, statistics, and the callbacks that run inside the allocator.
#include "api/api.h"
#include "vm/unit_cache.h"

_Static_assert((int)VT_YOUNG_COLLECTION == COLLECT_YOUNG && (int)VT_FULL_COLLECTION == COLLECT_FULL,
               "the public kinds of collection are the engine's");

static void run_weak_callbacks(vt_isolate *isolate)
{
    API_ENTER(isolate);
    api_run_weak_callbacks(iso);
}

// With no engine frame on the stack, not entering makes the collection exact.
void vt_isolate_collect_garbage(vt_isolate *isolate)
{
    heap_collect(&API_USE(isolate)->engine.heap, COLLECT_FULL);
    run_weak_callbacks(isolate);
}

void vt_isolate_notify_low_memory(vt_isolate *isolate)
{
    Isolate *iso = &API_USE(isolate)->engine;
    unit_cache_clear(iso);
    heap_shrink(&iso->heap);
    run_weak_callbacks(isolate);
}

size_t vt_isolate_memory_used(vt_isolate *isolate) { return api_of(isolate)->engine.guard.memory_used; }

vt_heap_statistics vt_isolate_statistics(vt_isolate *isolate)
{
    const ApiIsolate *api = api_of(isolate);
    HeapStatistics heap = heap_statistics(&api->engine.heap);
    return (vt_heap_statistics){
        .limit = api->engine.guard.memory_limit,
        .counted = api->engine.guard.memory_used,
        .blocks = heap.block_bytes,
        .cells = heap.cell_bytes,
        .mapped = heap.mapped_bytes,
        .external = (size_t)MAX(api->external_memory, 0),
        .persistent_count = api->persistents.count,
        .allocated = heap.allocated_bytes,
        .young_collections = heap.young_collections,
        .full_collections = heap.full_collections,
        .pause_nanoseconds = heap.pause_nanoseconds,
        .longest_pause_nanoseconds = heap.longest_pause_nanoseconds,
    };
}

int64_t vt_isolate_adjust_external_memory(vt_isolate *isolate, int64_t change)
{
    ApiIsolate *api = api_of(isolate);
    if (change > 0)
        heap_note_outside_allocation(&api->engine.heap, (size_t)change);
    return api->external_memory += change;
}

void vt_isolate_charge_memory(vt_isolate *isolate, size_t size)
{
    guard_charge(&api_of(isolate)->engine.guard, size);
}

bool vt_isolate_try_charge_memory(vt_isolate *isolate, size_t size)
{
    API_ENTER(isolate);
    return guard_try_charge(&iso->guard, size);
}

void vt_isolate_refund_memory(vt_isolate *isolate, size_t size)
{
    Guard *guard = &api_of(isolate)->engine.guard;
    API_REQUIRE(size <= guard->memory_used, "'size' is more than was charged");
    guard_refund(guard, size);
}

// Without a thread, each call that could allocate a cell goes to api_change_thread(), which reports it.
static const void *forbid_calls(ApiIsolate *api)
{
    const void *thread = api->thread;
    api->thread = NULL;
    api->is_in_allocator = true;
    return thread;
}

static void allow_calls(ApiIsolate *api, const void *thread)
{
    api->thread = thread;
    api->is_in_allocator = false;
}

void vt_isolate_on_collection(vt_isolate *isolate, vt_collection_callback callback)
{
    api_of(isolate)->on_collection = callback;
}

void api_note_collection(Isolate *iso, Collection collection, bool has_ended)
{
    ApiIsolate *api = api_of_engine(iso);
    api->is_in_young_collection = collection == COLLECT_YOUNG && !has_ended;
    if (!api->on_collection)
        return;
    const void *thread = forbid_calls(api);
    api->on_collection(&api->public, (vt_collection)collection, has_ended);
    allow_calls(api, thread);
}

static void ask_for_higher_limit(Guard *guard)
{
    ApiIsolate *api = api_of_guard(guard);
    const void *thread = forbid_calls(api);
    size_t limit = api->on_heap_limit(&api->public, guard->memory_limit);
    allow_calls(api, thread);
    vt_isolate_set_heap_limit(&api->public, MAX(limit, guard->memory_limit));
}

void vt_isolate_on_heap_limit(vt_isolate *isolate, vt_heap_limit_callback callback)
{
    api_of(isolate)->on_heap_limit = callback;
    api_of(isolate)->engine.guard.near_limit = callback ? ask_for_higher_limit : NULL;
}

// Sums with the limit must not overflow.
void vt_isolate_set_heap_limit(vt_isolate *isolate, size_t limit)
{
    api_of(isolate)->engine.guard.memory_limit = MIN(limit, SIZE_MAX / 4);
}
