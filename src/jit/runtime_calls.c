// runtime_calls.c: the runtime calls that ordinary code makes often enough to deserve more than a slow path.
#include "bytecode/runtime_calls.h"
#include "jit/graph.h"
#include "vm/coroutine.h"

Term *load_prototype_or_null(Graph *g, Term *object)
{
    IrNode *prototype = load_prototype(g, boxed(g, object));
    return tagged_term(
        g, ir_select(&g->fn, test_with(g, IR_EQ, prototype, 0), ir_i64(&g->fn, BITS_NULL), prototype),
        TYPE_OBJECT | TYPE_NULL);
}

static Term *build_get_prototype(Graph *g, Term *term)
{
    Object *known = watchable_object(g, term, KEY(prototype));
    if (known) {
        watch_object(g, known);
        return constant(g, from_object_or_null(object_prototype(known)));
    }
    return load_prototype_or_null(g, term);
}

static Term *build_close_iterator(Graph *g, Term *iterator)
{
    return iterator->iterator_class == CLASS_ArrayIterator ? g->undefined
                                                           : close_collection_iterator(g, iterator);
}

Term *build_runtime_call(Graph *g)
{
    switch (operand(g, 1)) {
    case RUNTIME_GetPrototype: return build_get_prototype(g, list_operand(g).items[0]);
    case RUNTIME_CloseIterator: return build_close_iterator(g, list_operand(g).items[0]);
    case RUNTIME_MarkDelegating:
        ir_store(&g->fn, MEM_U8,
                 FIELD(list_operand(g).items[0]->node, Coroutine, is_delegating, ALIAS_RUNTIME),
                 ir_i32(&g->fn, 1));
        return g->undefined;
    case RUNTIME_NewError: make_cold(g); FALLTHROUGH;
    default: return call_slow_path(g);
    }
}
