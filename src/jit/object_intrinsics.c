// object_intrinsics.c: the methods of Object and of the collections, and bound functions, in compiled code.
#include "jit/graph.h"
#include "jit/helpers.h"
#include "vm/collection.h"
#include "vm/iteration.h"
#include "vm/property_table.h"
#include "vm/weak_table.h"

// A hole if the answer takes more than a look at the shape or the dense elements.
static Value peek_own_property(Value base, Value key)
{
    if (!is_object(base))
        return VALUE_HOLE;
    const Object *o = as_object(base);
    if (is_int(key))
        return is_hole(dense_element_or_hole(o, (uint64_t)as_int(key))) ? VALUE_HOLE : VALUE_TRUE;
    if (!is_name(key) || shape_has(o->shape, SHAPE_EXOTIC | SHAPE_LAZY_FUNCTION))
        return VALUE_HOLE;
    return from_bool(shape_find_inline(o->shape, key_from_word(key)) != NOT_FOUND);
}

static Term *enter_builtin(Graph *g, CallTerms call, TypeSet type)
{
    Term *result = enter_unknown(g, call);
    result->type = type;
    return result;
}

static Term *build_has_own(Graph *g, CallTerms call, Term *base, Term *key)
{
    Join done = {0}, unlisted = {0}, unknown = {0};
    if (key->for_in) {
        join_unless_enumerated(g, base, key, &unlisted);
        join(g, &done, constant(g, VALUE_TRUE));
        meet(g, &unlisted);
    }
    IrNode *answer = call_helper(g, peek_own_property, IR_I64, 0, NODES(boxed(g, base), boxed(g, key)));
    join_rarely_if(g, test_with(g, IR_EQ, answer, BITS_HOLE), &unknown);
    join(g, &done, tagged_term(g, answer, TYPE_BOOLEAN));
    meet(g, &unknown);
    join(g, &done, enter_builtin(g, call, TYPE_BOOLEAN));
    return meet(g, &done);
}

// Object(value)
static Term *build_to_object(Graph *g, CallTerms call)
{
    Join primitive = {0}, done = {0};
    join_unless_type(g, argument(g, call, 0), TYPE_OBJECT, &primitive);
    join(g, &done, argument(g, call, 0));
    meet(g, &primitive);
    if (is_reachable(g))
        join(g, &done, enter_builtin(g, call, TYPE_OBJECT));
    return meet(g, &done);
}

static Term *build_collection_method(Graph *g, CallTerms call, ClassId class_id, Atom name)
{
    if (name != ATOM_get && name != ATOM_has && name != ATOM_size && name != ATOM_set && name != ATOM_add &&
        name != ATOM_delete)
        return NULL;
    expect_class(g, call.receiver, class_id);
    IrNode *collection = boxed(g, call.receiver), *key = boxed(g, argument(g, call, 0)),
           *iso = isolate_node(g);
    uint64_t reads = WRITES(ALIAS_STRING), changes = reads | WRITES(ALIAS_RUNTIME);
    switch (name) {
    case ATOM_get:
        return tagged_term(g, call_fallible(g, map_get, reads, NODES(iso, collection, key)), TYPE_VALUE);
    case ATOM_has:
        return tagged_term(g, call_fallible(g, collection_has, reads, NODES(iso, collection, key)),
                           TYPE_BOOLEAN);
    case ATOM_delete:
        return tagged_term(g, call_fallible(g, collection_delete, changes, NODES(iso, collection, key)),
                           TYPE_BOOLEAN);
    case ATOM_set:
        call_fallible(g, map_set, changes, NODES(iso, collection, key, boxed(g, argument(g, call, 1))));
        return call.receiver;
    case ATOM_add: call_fallible(g, set_add, changes, NODES(iso, collection, key)); return call.receiver;
    default: {
        IrNode *table = load_word(g, FIELD(collection, KeyedCollection, table, ALIAS_RUNTIME));
        return int_term(g, load_int(g, FIELD(table, Cell, aux, ALIAS_RUNTIME)));
    }
    }
}

static Term *build_weak_look_up(Graph *g, CallTerms call, ClassId class_id, Atom name)
{
    if (name != ATOM_get && name != ATOM_has)
        return NULL;
    expect_class(g, call.receiver, class_id);
    IrNode *value = call_helper(g, weak_collection_get, IR_I64, 0,
                                NODES(boxed(g, call.receiver), boxed(g, argument(g, call, 0))));
    IrTest is_present = test_with(g, IR_NE, value, BITS_HOLE);
    return name == ATOM_has
               ? boolean_term(g, ir_set(&g->fn, is_present))
               : tagged_term(g, ir_select(&g->fn, is_present, value, boxed(g, g->undefined)), TYPE_VALUE);
}

Term *build_object_intrinsic(Graph *g, const NativeFunction *function, CallTerms call)
{
    Atom name = function->name;
    switch (function->home) {
    case INTRINSIC_Object:
        return name == ATOM_hasOwn   ? build_has_own(g, call, argument(g, call, 0), argument(g, call, 1))
               : name == ATOM_Object ? build_to_object(g, call)
                                     : NULL;
    case INTRINSIC_ObjectPrototype:
        return name == ATOM_hasOwnProperty ? build_has_own(g, call, call.receiver, argument(g, call, 0))
                                           : NULL;
    case INTRINSIC_Boolean:
        return boolean_term(g,
                            call_helper(g, jit_to_boolean, IR_I32, 0, NODES(boxed(g, argument(g, call, 0)))));
    case INTRINSIC_ArrayValues: return build_array_iterator(g, call.receiver);
    case INTRINSIC_ArrayIteratorPrototype: return build_next_call(g, call.receiver, CLASS_ArrayIterator);
    case INTRINSIC_MapIteratorPrototype: return build_next_call(g, call.receiver, CLASS_MapIterator);
    case INTRINSIC_SetIteratorPrototype: return build_next_call(g, call.receiver, CLASS_SetIterator);
    case INTRINSIC_MapPrototype: return build_collection_method(g, call, CLASS_Map, name);
    case INTRINSIC_SetPrototype: return build_collection_method(g, call, CLASS_Set, name);
    case INTRINSIC_WeakMapPrototype: return build_weak_look_up(g, call, CLASS_WeakMap, name);
    case INTRINSIC_WeakSetPrototype: return build_weak_look_up(g, call, CLASS_WeakSet, name);
    default: return NULL;
    }
}

Term *build_bound_call(Graph *g, const BoundFunction *bound, CallTerms call)
{
    enum { MAX_BOUND_ARGUMENTS = 8 };
    uint32_t bound_count = value_array_count(bound->arguments), count = bound_count + call.arguments.count;
    if (bound_count > MAX_BOUND_ARGUMENTS || object_class(bound->target) != CLASS_Function)
        return enter_unknown(g, call);
    Terms all = {count, ARENA_ARRAY(g->fn.arena, Term *, count)};
    for (uint32_t i = 0; i < count; i++)
        all.items[i] =
            i < bound_count ? constant(g, bound->arguments->items[i]) : call.arguments.items[i - bound_count];
    return build_call(
        g, (CallTerms){constant(g, from_cell(bound->target)), constant(g, bound->receiver), NULL, all});
}
