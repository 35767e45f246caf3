// object_intrinsics.c: the methods of Object and the collections in compiled code.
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

static Term *build_create(Graph *g, CallTerms call)
{
    Term *prototype = argument(g, call, 0);
    Object *known = constant_cell(prototype, CELL_Object);
    if (call.arguments.count != 1 || (known ? !known->shape->info : !is_known(g, prototype, TYPE_NULL)))
        return NULL;
    return allocate_instance(g, object_new_like_siblings(g->iso, known)->shape);
}

static Term *build_same_value(Graph *g, Term *a, Term *b)
{
    IrFunction *fn = &g->fn;
    Join done = {0}, other = {0};
    join_unless_type(g, a, TYPE_NUMBER, &other);
    join_unless_type(g, b, TYPE_NUMBER, &other);
    IrNode *x = expect_double(g, a), *y = expect_double(g, b);
    join_if(g, ir_test(IR_UNORDERED, x, x), &done, boolean_term(g, ir_set(fn, ir_test(IR_UNORDERED, y, y))));
    IrTest has_same_bits =
        ir_test(IR_EQ, ir_convert(fn, IR_BITCAST, IR_I64, x), ir_convert(fn, IR_BITCAST, IR_I64, y));
    join(g, &done, boolean_term(g, ir_set(fn, has_same_bits)));
    meet(g, &other);
    IrNode *left = boxed(g, a), *right = boxed(g, b);
    join_if(g, ir_test(IR_EQ, left, right), &done, constant(g, VALUE_TRUE));
    IrNode *same = call_fallible(g, same_value, WRITES(ALIAS_STRING), NODES(isolate_node(g), left, right));
    join(g, &done, boolean_term(g, ir_set(fn, test_with(g, IR_EQ, same, BITS_TRUE))));
    return meet(g, &done);
}

// An exotic object may have its own idea of its prototype.
static Term *build_prototype_of(Graph *g, CallTerms call, Term *object)
{
    Join other = {0}, done = {0};
    join_unless_type(g, object, TYPE_OBJECT, &other);
    IrNode *class_id = load_byte(g, FIELD(boxed(g, object), Cell, subkind, ALIAS_IMMUTABLE));
    join_if(g, test_with(g, IR_ABOVE, class_id, CLASS_BoundFunction), &other, NULL);
    join(g, &done, load_prototype_or_null(g, object));
    meet(g, &other);
    join(g, &done, enter_builtin(g, call, TYPE_OBJECT | TYPE_NULL));
    return meet(g, &done);
}

static Term *build_object_function(Graph *g, CallTerms call, Atom name)
{
    switch (name) {
    case ATOM_Object: return build_to_object(g, call);
    case ATOM_create: return build_create(g, call);
    case ATOM_getPrototypeOf: return build_prototype_of(g, call, argument(g, call, 0));
    case ATOM_hasOwn: return build_has_own(g, call, argument(g, call, 0), argument(g, call, 1));
    case ATOM_is: return build_same_value(g, argument(g, call, 0), argument(g, call, 1));
    default: return NULL;
    }
}

static Term *build_collection_method(Graph *g, CallTerms call, ClassId class_id, Atom name)
{
    if (name == ATOM_keys || name == ATOM_values || name == ATOM_entries)
        return build_collection_iterator(g, call.receiver, class_id,
                                         name == ATOM_keys     ? ITERATE_KEYS
                                         : name == ATOM_values ? ITERATE_VALUES
                                                               : ITERATE_ENTRIES);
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
    case INTRINSIC_Object: return build_object_function(g, call, name);
    case INTRINSIC_ObjectPrototype:
        if (name == ATOM___proto__ && function->role == ROLE_GETTER)
            return build_prototype_of(g, call, call.receiver);
        return name == ATOM_hasOwnProperty ? build_has_own(g, call, call.receiver, argument(g, call, 0))
                                           : NULL;
    case INTRINSIC_DatePrototype: return build_date_method(g, function, call.receiver);
    case INTRINSIC_Boolean:
        return boolean_term(g,
                            call_helper(g, jit_to_boolean, IR_I32, 0, NODES(boxed(g, argument(g, call, 0)))));
    case INTRINSIC_ArrayValues: return build_array_iterator(g, call.receiver, ITERATE_VALUES);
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
