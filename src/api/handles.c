// handles.c: the storage of local handles.
//
// Local handles fill a list of blocks in order. The isolate's `handle_limit` is the end of the block in use,
// or null while there is no handle; the blocks after that one are spare.
#include "api/api.h"

typedef struct HandleBlock {
    vt_slot slots[HANDLE_BLOCK_SLOTS];
    struct HandleBlock *next;
} HandleBlock;

static HandleBlock *block_in_use(const vt_isolate *isolate)
{
    return isolate->handle_limit ? (HandleBlock *)(isolate->handle_limit - HANDLE_BLOCK_SLOTS) : NULL;
}

void vt_scope_grow(vt_isolate *isolate)
{
    ApiIsolate *api = api_use(isolate, "vt_handle_new");
    if (isolate->scope_depth == 0)
        api_misuse("vt_handle_new", "there is no handle scope: call vt_scope_open() first");
    HandleBlock *full = block_in_use(isolate);
    HandleBlock **link = full ? &full->next : &api->handle_blocks;
    if (!*link) {
        *link = guard_alloc(&api->engine.guard, sizeof(HandleBlock));
        (*link)->next = NULL;
    }
    isolate->next_handle = (*link)->slots;
    isolate->handle_limit = (*link)->slots + HANDLE_BLOCK_SLOTS;
}

void api_trace_handles(const vt_isolate *area, const HandleBlock *first, Tracer *tracer)
{
    const HandleBlock *last = block_in_use(area);
    if (!last)
        return;
    for (const HandleBlock *block = first; block != last; block = block->next)
        trace_slots(tracer, block->slots, HANDLE_BLOCK_SLOTS);
    trace_slots(tracer, last->slots, (size_t)(area->next_handle - last->slots));
}

void api_free_handles(ApiIsolate *api)
{
    for (HandleBlock *block = api->handle_blocks, *next; block; block = next) {
        next = block->next;
        guard_free(&api->engine.guard, block, sizeof(*block));
    }
}
