// persistents.c: persistent handles, strong and weak.
//
// Invariants:
// - A handle that has a target is on the young list until a collection ends, and then on the old one. Its
// target
//   is old by then too, so a young collection costs nothing for the handles that a host has long held.
// - One whose callback has yet to run is on the dead list.
// - Their memory is freed only with the isolate, so disposing of one twice can be told until it is reused.
#include "api/api.h"

typedef enum { UNUSED, STRONG, WEAK, EMPTIED } PersistentState;

struct vt_persistent {
    vt_slot slot;
    vt_persistent *next, **link; // `link` is what points to this one; null while it is on no list
    PersistentState state;
    vt_weak_callback callback;
    void *data, *pointers[2];
};

enum { BLOCK_PERSISTENTS = 15 };

typedef struct PersistentBlock {
    struct PersistentBlock *next;
    vt_persistent items[BLOCK_PERSISTENTS];
} PersistentBlock;

#define REQUIRE_IN_USE(persistent)                             \
    API_REQUIRE((persistent) && (persistent)->state != UNUSED, \
                "'persistent' is null, or has been disposed of already")

// To no list, if `list` is null.
static void move_to(vt_persistent **list, vt_persistent *persistent)
{
    if (persistent->link) {
        *persistent->link = persistent->next;
        if (persistent->next)
            persistent->next->link = persistent->link;
    }
    persistent->link = list;
    if (!list)
        return;
    persistent->next = *list;
    if (persistent->next)
        persistent->next->link = &persistent->next;
    *list = persistent;
}

static void add_block(ApiIsolate *api)
{
    PersistentBlock *block = guard_alloc(&api->engine.guard, sizeof(*block));
    *block = (PersistentBlock){.next = api->persistents.blocks};
    api->persistents.blocks = block;
    for (size_t i = 0; i < BLOCK_PERSISTENTS; i++)
        move_to(&api->persistents.unused, &block->items[i]);
}

vt_persistent *vt_persistent_new(vt_isolate *isolate, const void *handle)
{
    ApiIsolate *api = API_USE(isolate);
    Value target = UNWRAP(handle);
    API_REQUIRE(is_of_isolate(api, handle), "'handle' belongs to another isolate");
    if (!api->persistents.unused)
        add_block(api);
    vt_persistent *persistent = api->persistents.unused;
    move_to(&api->persistents.young, persistent);
    persistent->slot.bits = target.bits;
    persistent->state = STRONG;
    persistent->data = NULL;
    api->persistents.count++;
    return persistent;
}

const void *vt_persistent_get(vt_isolate *isolate, const vt_persistent *persistent)
{
    REQUIRE_IN_USE(persistent);
    return persistent->state == EMPTIED ? NULL : vt_handle_new(isolate, persistent->slot);
}

void vt_persistent_dispose(vt_isolate *isolate, vt_persistent *persistent)
{
    if (!persistent)
        return;
    API_REQUIRE(!api_of(isolate)->is_disposed, "the isolate has been disposed of");
    REQUIRE_IN_USE(persistent);
    persistent->state = UNUSED;
    move_to(&api_of(isolate)->persistents.unused, persistent);
    api_of(isolate)->persistents.count--;
}

void vt_persistent_make_weak(vt_isolate *isolate, vt_persistent *persistent, vt_weak_callback callback,
                             void *data)
{
    REQUIRE_IN_USE(persistent);
    if (persistent->state == EMPTIED)
        return;
    persistent->state = WEAK;
    persistent->callback = callback;
    persistent->data = data;
}

void *vt_persistent_make_strong(vt_isolate *isolate, vt_persistent *persistent)
{
    REQUIRE_IN_USE(persistent);
    if (persistent->state == WEAK)
        persistent->state = STRONG;
    return persistent->data;
}

bool vt_persistent_is_weak(const vt_persistent *persistent)
{
    REQUIRE_IN_USE(persistent);
    return persistent->state == WEAK;
}

static void trace_strong(const vt_persistent *list, Tracer *tracer)
{
    for (; list; list = list->next) {
        if (list->state == STRONG)
            trace_slot(tracer, &list->slot);
    }
}

void api_trace_persistents(ApiIsolate *api, Tracer *tracer)
{
    trace_strong(api->persistents.young, tracer);
    if (!api->is_in_young_collection)
        trace_strong(api->persistents.old, tracer);
}

// The target may be dead, but has not been swept.
static void empty(ApiIsolate *api, vt_persistent *persistent)
{
    uint32_t field_count = vt_object_field_count(&persistent->slot);
    for (uint32_t i = 0; i < ARRAY_LENGTH(persistent->pointers); i++)
        persistent->pointers[i] = i < field_count ? vt_object_get_pointer(&persistent->slot, i) : NULL;
    persistent->slot.bits = BITS_HOLE;
    persistent->state = EMPTIED;
    move_to(persistent->callback ? &api->persistents.dead : NULL, persistent);
}

static void empty_weak(ApiIsolate *api, vt_persistent *list, bool live_ones_too)
{
    for (vt_persistent *next; list; list = next) {
        next = list->next;
        uint64_t target = list->slot.bits;
        if (list->state == WEAK &&
            (live_ones_too || (is_reference(target) && !heap_is_live(&api->engine.heap, (Cell *)target))))
            empty(api, list);
    }
}

void api_clear_weak_persistents(Isolate *iso, Collection collection)
{
    ApiIsolate *api = api_of_engine(iso);
    if (collection == COLLECT_FULL)
        empty_weak(api, api->persistents.old, false);
    empty_weak(api, api->persistents.young, false);
    while (api->persistents.young)
        move_to(&api->persistents.old, api->persistents.young);
    if (api->persistents.dead)
        guard_interrupt(&iso->guard, INTERRUPT_HOST_REQUEST);
}

void api_run_weak_callbacks(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    for (vt_persistent *dead; (dead = api->persistents.dead);) {
        move_to(NULL, dead);
        CallOut call_out;
        call_out_begin(iso, &call_out);
        dead->callback(&api->public,
                       &(vt_weak_info){dead, dead->data, {dead->pointers[0], dead->pointers[1]}});
        call_out_end_quietly(iso, &call_out);
    }
}

void vt_isolate_finalize_weak(vt_isolate *isolate)
{
    API_ENTER(isolate);
    empty_weak(api_of(isolate), api_of(isolate)->persistents.young, true);
    empty_weak(api_of(isolate), api_of(isolate)->persistents.old, true);
    api_run_weak_callbacks(iso);
}

void api_free_persistents(ApiIsolate *api)
{
    for (PersistentBlock *block = api->persistents.blocks, *next; block; block = next) {
        next = block->next;
        guard_free(&api->engine.guard, block, sizeof(*block));
    }
}
