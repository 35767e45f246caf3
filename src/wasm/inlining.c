// inlining.c: translates a small callee in place of a call to it, one level deep.
//
// Nothing has run yet, so only the shape of the code says what is hot: a call in a loop, or recursion.
#include "wasm/body.h"

enum { INLINED_ANYWHERE = 24, INLINED_IF_HOT = MAX_INLINED_SIZE, INLINING_BUDGET = 1024 };
// Most of a longer function seldom runs, whatever loops it has.
enum { LONGEST_HOT_CALLER = 4096 };

static bool should_inline(const Body *b, uint32_t index)
{
    const Definition *callee = &b->module->spaces[EXTERN_FUNCTION].items[index];
    // Handlers and a frame's locals belong to one body.
    if (index < b->module->import_counts[EXTERN_FUNCTION] || b->caller || is_in_try(b) ||
        b->keeps_locals_in_frame || b->module->source->facts[index].has_tail_calls ||
        code_offset(b) > MAX_INLINING_OFFSET)
        return false;
    bool is_hot =
        (b->loop_depth > 0 && b->r.end - b->start <= LONGEST_HOT_CALLER) || callee->code.bytes == b->start;
    return callee->code.size <= (is_hot ? INLINED_IF_HOT : INLINED_ANYWHERE) &&
           b->module->source->facts[index].local_count <= MAX_INLINED_SIZE &&
           b->inlined_size + callee->code.size <= INLINING_BUDGET;
}

bool try_to_inline(Body *b, uint32_t index, IrNode **arguments)
{
    if (!is_live(b) || !should_inline(b, index))
        return false;
    const Definition *callee = &b->module->spaces[EXTERN_FUNCTION].items[index];
    Body inner = {.module = b->module,
                  .arena = b->arena,
                  .fn = b->fn,
                  .instance = b->instance,
                  .iso = b->iso,
                  .caller = b,
                  .start = callee->code.bytes,
                  .facts = b->module->source->facts[index],
                  .locals = arguments,
                  .catches_faults = b->catches_faults};
    translate_function(&inner, callee);
    adopt_error(&b->r, inner.r);
    push_all(b, callee->signature->results, inner.results);
    b->inlined_size += callee->code.size;
    return true;
}
