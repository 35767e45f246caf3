// handles.c: the storage of local and persistent handles, which are the host's roots.
//
// Local handles fill a list of blocks in order. The isolate's `handle_limit` is the end of the block in use,
// or null while there is no handle; the blocks after that one are spare.
#include "api/api.h"

enum { BLOCK_SLOTS = 126 };

typedef struct HandleBlock {
    vt_slot slots[BLOCK_SLOTS];
    struct HandleBlock *next;
} HandleBlock;

struct vt_persistent {
    vt_slot slot;
    vt_persistent *next, **link; // `link` is what points to this one
};

static HandleBlock *block_in_use(const vt_isolate *isolate)
{
    return isolate->handle_limit ? (HandleBlock *)(isolate->handle_limit - BLOCK_SLOTS) : NULL;
}

void vt_scope_grow(vt_isolate *isolate)
{
    if (isolate->scope_depth == 0)
        api_misuse("vt_handle_new", "there is no handle scope: call vt_scope_open() first");
    ApiIsolate *api = api_of(isolate);
    HandleBlock *full = block_in_use(isolate);
    HandleBlock **link = full ? &full->next : &api->handle_blocks;
    if (!*link) {
        *link = guard_alloc(&api->engine.guard, sizeof(HandleBlock));
        (*link)->next = NULL;
    }
    isolate->next_handle = (*link)->slots;
    isolate->handle_limit = (*link)->slots + BLOCK_SLOTS;
}

vt_persistent *vt_persistent_new(vt_isolate *isolate, const void *handle)
{
    ApiIsolate *api = api_of(isolate);
    vt_persistent *persistent = guard_alloc(&api->engine.guard, sizeof(*persistent));
    *persistent = (vt_persistent){{UNWRAP(handle).bits}, api->persistents, &api->persistents};
    if (persistent->next)
        persistent->next->link = &persistent->next;
    api->persistents = persistent;
    return persistent;
}

const void *vt_persistent_get(vt_isolate *isolate, const vt_persistent *persistent)
{
    API_REQUIRE(persistent, "'persistent' is null");
    return vt_handle_new(isolate, persistent->slot);
}

void vt_persistent_dispose(vt_isolate *isolate, vt_persistent *persistent)
{
    if (!persistent)
        return;
    *persistent->link = persistent->next;
    if (persistent->next)
        persistent->next->link = persistent->link;
    guard_free(&api_of(isolate)->engine.guard, persistent, sizeof(*persistent));
}

void api_trace_handles(ApiIsolate *api, Tracer *tracer)
{
    const HandleBlock *last = block_in_use(&api->public);
    if (last) {
        for (const HandleBlock *block = api->handle_blocks; block != last; block = block->next)
            trace_slots(tracer, block->slots, BLOCK_SLOTS);
        trace_slots(tracer, last->slots, (size_t)(api->public.next_handle - last->slots));
    }
    for (const vt_persistent *persistent = api->persistents; persistent; persistent = persistent->next)
        trace_slot(tracer, &persistent->slot);
}

void api_free_handles(ApiIsolate *api)
{
    for (vt_persistent *persistent = api->persistents, *next; persistent; persistent = next) {
        next = persistent->next;
        guard_free(&api->engine.guard, persistent, sizeof(*persistent));
    }
    for (HandleBlock *block = api->handle_blocks, *next; block; block = next) {
        next = block->next;
        guard_free(&api->engine.guard, block, sizeof(*block));
    }
}
