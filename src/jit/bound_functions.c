// bound_functions.c: makes bound functions in line, and calls their targets directly where those are known.
#include "builtins/function.h"
#include "jit/graph.h"

enum { MAX_BOUND_ARGUMENTS = 8 };

static Term *constant_property(Graph *g, Term *object, Key key, TypeSet type)
{
    const Object *known = constant_cell(object, CELL_Object);
    Term *value =
        known && shape_find(known->shape, key) != NOT_FOUND ? load_watched_property(g, object, key) : NULL;
    return value && ir_is_constant(value->node) && is_known(g, value, type) ? value : NULL;
}

// False unless binding the target reads nothing but what is known here. See BoundFunction.
static bool find_length_and_name(Graph *g, Term *target, Term **length, Term **name)
{
    const Shape *shape = known_shape(g, target);
    if (shape && shape_has(shape, SHAPE_LAZY_FUNCTION)) {
        *length = *name = constant(g, VALUE_HOLE);
    } else {
        *length = constant_property(g, target, KEY(length), TYPE_INT32);
        *name = constant_property(g, target, KEY(name), TYPE_STRING);
        if (!*length || !*name)
            return false;
        shape = ((const Object *)constant_cell(target, CELL_Object))->shape;
    }
    return shape->prototype == g->realm->intrinsics[INTRINSIC_FunctionPrototype];
}

Term *build_bind(Graph *g, CallTerms call)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_bound_function_shape]);
    const Code *code = known_code(call.receiver);
    Term *length, *name;
    CallTerms *bound = ARENA_NEW(g->fn.arena, CallTerms);
    *bound = split_off_receiver(g, call);
    if (!shape || !code || bound->arguments.count > MAX_BOUND_ARGUMENTS ||
        !find_length_and_name(g, call.receiver, &length, &name))
        return NULL;
    Term *list = allocate_value_array(g, bound->arguments),
         *function = allocate_callable(g, shape, code->cell.flags, g->realm);
    IrNode *cell = function->node;
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, Callable, entry, ALIAS_RUNTIME),
                  ir_pointer(&g->fn, call_bound_function));
    initialize_field(g, FIELD(cell, BoundFunction, target, ALIAS_IMMUTABLE), bound->callee);
    initialize_field(g, FIELD(cell, BoundFunction, receiver, ALIAS_IMMUTABLE), bound->receiver);
    initialize_field(g, FIELD(cell, BoundFunction, arguments, ALIAS_IMMUTABLE), list);
    initialize_field(g, FIELD(cell, BoundFunction, target_length, ALIAS_IMMUTABLE), length);
    initialize_field(g, FIELD(cell, BoundFunction, target_name, ALIAS_IMMUTABLE), name);
    ir_note(&g->fn, "inline bind");
    function->bound = bound;
    return function;
}

const CallTerms *known_binding(Graph *g, const Term *callee)
{
    const BoundFunction *function = constant_object(callee, CLASS_BoundFunction);
    if (!function)
        return callee->type == TYPE_OBJECT ? callee->bound : NULL;
    uint32_t count = value_array_count(function->arguments);
    // Libraries turn methods into functions with `call.bind(method)`. Nothing else here may lead to a chain.
    bool is_uncurried = object_class(function->target) == CLASS_NativeFunction && !count &&
                        !is_object_of(function->receiver, CLASS_BoundFunction);
    if (count > MAX_BOUND_ARGUMENTS || (object_class(function->target) != CLASS_Function && !is_uncurried))
        return NULL;
    CallTerms *bound = ARENA_NEW(g->fn.arena, CallTerms);
    *bound = (CallTerms){constant(g, from_cell(function->target)),
                         constant(g, function->receiver),
                         NULL,
                         {count, ARENA_ARRAY(g->fn.arena, Term *, count)}};
    for (uint32_t i = 0; i < count; i++)
        bound->arguments.items[i] = constant(g, function->arguments->items[i]);
    return bound;
}
