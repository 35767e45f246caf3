// wasm_calls.c: calls to a known WebAssembly function, whose numbers pass in registers.
#include "jit/graph.h"
#include "vm/wasm_bridge.h"

Term *build_wasm_call(Graph *g, Object *function, Terms arguments)
{
    if (!may_speculate(g) || ((Callable *)function)->realm != g->realm)
        return NULL;
    UnboxedEntry target = wasm_bridge.unboxed_entry(function);
    if (!target.entry || arguments.count < target.count)
        return NULL;
    for (uint32_t i = 0; i < target.count; i++)
        if (!may_be(g, arguments.items[i], TYPE_NUMBER))
            return NULL;
    IrNode *numbers[MAX_UNBOXED_ARGUMENTS];
    for (uint32_t i = 0; i < target.count; i++)
        numbers[i] = (target.takes_double[i] ? speculate_double : speculate_truncated)(g, arguments.items[i],
                                                                                       SAW_DOUBLE);
    IrNode *result = call_anything(g, ir_pointer(&g->fn, target.entry), numbers, target.count);
    return tagged_term(g, result, target.gives_int32 ? TYPE_INT32 : TYPE_VALUE);
}
