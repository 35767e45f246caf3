// elements.c: access by computed keys: dense elements, characters, and the choice among typed arrays.
#include "jit/graph.h"
#include "jit/helpers.h"
#include "vm/object_internal.h"
#include "vm/typed_array.h"

enum {
    MAX_ELEMENT_TYPES_PER_SITE = 4,
    ACCESSED_BY_INDEX = ACCESSED_DENSE | ACCESSED_MISSING | ACCESSED_TYPED | ACCESSED_STRING
};

typedef struct {
    Term *base, *key;
    Term *value; // null for a load
    IrNode *index;
    uint8_t seen;
    uint16_t element_types;
    Join done;
} ElementAccess;

IrNode *load_elements(Graph *g, IrNode *object)
{
    return load_word(g, FIELD(object, Object, elements, ALIAS_ELEMENTS));
}
IrAddress item_address(IrNode *elements, IrNode *index)
{
    return (IrAddress){elements, index, offsetof(Elements, items), 3, ALIAS_ITEMS};
}

static IrTest within_capacity(Graph *g, IrNode *elements, IrNode *index)
{
    return ir_test(IR_BELOW, index, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS)));
}

static IrTest lacks_restriction(Graph *g, IrNode *elements, uint8_t flags)
{
    return test_with(g, IR_NO_BITS, load_byte(g, FIELD(elements, Cell, flags, ALIAS_ELEMENTS)), flags);
}

bool expect_plain_array(Graph *g, Term *array)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_array_shape]);
    if (!shape || !assume(g, ASSUME_NO_INHERITED_ELEMENTS))
        return false;
    expect_shape(g, array, shape);
    guard(g, lacks_restriction(g, load_elements(g, boxed(g, array)), ELEMENTS_GUARDED));
    return true;
}

static void store_item(Graph *g, IrNode *elements, IrNode *index, Term *value)
{
    IrFunction *fn = &g->fn;
    IrNode *bits = boxed(g, value);
    IrAddress slot = item_address(elements, index);
    ir_store(fn, MEM_I64, slot, bits);
    if (is_known(g, value, TYPE_INT32))
        return;
    Join new_kind = {0}, done = {0};
    if (value->form == FORM_TAGGED || value->often_whole)
        join_if(g, test_with(g, IR_ABOVE_EQ, bits, INT_TAG), &done, NULL);
    if (may_be(g, value, TYPE_CELL)) {
        IrNode *shift =
            ir_convert(fn, IR_ZERO_EXTEND, IR_I64, load_int(g, FIELD(elements, Cell, aux, ALIAS_ELEMENTS)));
        ir_barrier(fn, ir_binary(fn, IR_SUB, elements, apply(g, IR_SHL, shift, 3)), slot, bits);
    }
    IrNode *kind = ir_select(fn, type_test(g, value, TYPE_NUMBER), ir_i32(fn, ELEMENTS_DOUBLE),
                             ir_i32(fn, ELEMENTS_ANY));
    join_rarely_if(g,
                   ir_test(IR_NO_BITS, load_byte(g, FIELD(elements, Cell, flags, ALIAS_ELEMENT_KINDS)), kind),
                   &new_kind);
    join(g, &done, NULL);
    meet(g, &new_kind);
    IrAddress flags = FIELD(elements, Cell, flags, ALIAS_ELEMENT_KINDS);
    ir_store(fn, MEM_U8, flags,
             ir_binary(fn, IR_OR, load_byte(g, FIELD(elements, Cell, flags, ALIAS_VOLATILE)), kind));
    join(g, &done, NULL);
    meet(g, &done);
}

void add_element(Graph *g, Term *array, IrNode *index, Term *value)
{
    IrFunction *fn = &g->fn;
    Join no_room = {0}, done = {0};
    IrNode *elements = load_elements(g, boxed(g, array));
    IrAddress length_field = FIELD(elements, Elements, length, ALIAS_LENGTH);
    IrNode *length = load_int(g, length_field);
    index = index ? index : length;
    join_rarely_if(g, ir_not(within_capacity(g, elements, index)), &no_room);
    Join within = {0};
    if (index != length) {
        join_if(g, ir_test(IR_BELOW, index, length), &within, NULL);
        join_rarely_if(g, ir_test(IR_NE, index, length), &no_room);
    }
    ir_store(fn, MEM_I32, length_field, apply(g, IR_ADD, index, 1));
    join(g, &within, NULL);
    meet(g, &within);
    store_item(g, elements, index, value);
    join(g, &done, NULL);
    meet(g, &no_room);
    Join not_first = {0};
    join_if(g, ir_test(IR_NE, elements, cell_node(g, &empty_elements)), &not_first, NULL);
    join_if(g, test_with(g, IR_NE, index, 0), &not_first, NULL);
    allocate_first_element(g, array, value);
    join(g, &done, NULL);
    meet(g, &not_first);
    IrNode *added = call_fallible(g, jit_add_element, WRITES_ELEMENTS,
                                  NODES(isolate_node(g), boxed(g, array), index, boxed(g, value)));
    guard(g, test_with(g, IR_EQ, added, BITS_TRUE));
    join(g, &done, NULL);
    meet(g, &done);
}

void append_element(Graph *g, Term *array, Term *value)
{
    Join no_room = {0}, done = {0};
    IrNode *elements = load_elements(g, boxed(g, array));
    IrAddress length_field = FIELD(elements, Elements, length, ALIAS_LENGTH);
    IrNode *length = load_int(g, length_field);
    join_rarely_if(g, ir_not(within_capacity(g, elements, length)), &no_room);
    ir_store(&g->fn, MEM_I32, length_field, apply(g, IR_ADD, length, 1));
    store_item(g, elements, length, value);
    join(g, &done, NULL);
    meet(g, &no_room);
    call_fallible(g, array_append_slow, WRITES_ELEMENTS,
                  NODES(isolate_node(g), boxed(g, array), boxed(g, value)));
    join(g, &done, NULL);
    meet(g, &done);
}

IrNode *load_string_length(Graph *g, Term *string)
{
    const String *known = constant_cell(string, CELL_String);
    if (string->type == TYPE_STRING && string->length)
        return string->length;
    return known ? ir_i32(&g->fn, (int32_t)string_length(known))
                 : load_int(g, FIELD(boxed(g, string), Cell, aux, ALIAS_IMMUTABLE));
}

IrNode *load_code_unit(Graph *g, Term *string, IrNode *index)
{
    IrFunction *fn = &g->fn;
    const String *known = constant_cell(string, CELL_String);
    if (known && string_is_flat(known) && ir_is_constant(index) &&
        (uint64_t)index->immediate < string_length(known))
        return ir_i32(fn, text_at(flat_text(known), (uint32_t)index->immediate));
    if (string->type == TYPE_STRING && string->code_unit)
        return string->code_unit;
    IrNode *cell = boxed(g, string);
    IrAddress flags = FIELD(cell, Cell, flags, ALIAS_STRING),
              chars = FIELD(cell, String, chars, ALIAS_STRING);
    Join other = {0}, rope = {0}, done = {0};
    join_if(g, test_with(g, IR_ANY_BITS, load_byte(g, flags), STRING_ROPE | STRING_WIDE), &other, NULL);
    join(g, &done, int_term(g, load_byte(g, (IrAddress){load_word(g, chars), index, 0, 0, ALIAS_IMMUTABLE})));
    meet(g, &other);
    make_cold(g);
    join_if(g, test_with(g, IR_ANY_BITS, load_byte(g, flags), STRING_ROPE), &rope, NULL);
    join(g, &done,
         int_term(g, ir_load(fn, MEM_U16, (IrAddress){load_word(g, chars), index, 0, 1, ALIAS_IMMUTABLE})));
    meet(g, &rope);
    IrNode *unit =
        call_fallible(g, jit_code_unit_of_rope, WRITES(ALIAS_STRING), NODES(isolate_node(g), cell, index));
    join(g, &done, tagged_term(g, unit, TYPE_INT32));
    return expect_int32(g, meet(g, &done));
}

Term *string_of_code_unit(Graph *g, IrNode *unit)
{
    Join wide = {0}, done = {0};
    join_rarely_if(g, test_with(g, IR_ABOVE, unit, UINT8_MAX), &wide);
    join(g, &done,
         tagged_term(
             g, load_word(g, (IrAddress){ir_pointer(&g->fn, latin1_strings), unit, 0, 3, ALIAS_IMMUTABLE}),
             TYPE_STRING));
    meet(g, &wide);
    IrNode *made = call_rarely(g, string_from_wide_code_unit, IR_I64, 0, NODES(isolate_node(g), unit));
    made->is_optional = true;
    join(g, &done, tagged_term(g, made, TYPE_STRING));
    Term *string = tagged_term(g, boxed(g, meet(g, &done)), TYPE_STRING);
    string->length = ir_i32(&g->fn, 1);
    string->code_unit = unit;
    return string;
}

static void access_present_element(Graph *g, ElementAccess *a, Join *miss)
{
    IrNode *elements = load_elements(g, boxed(g, a->base));
    require(g, within_capacity(g, elements, a->index), miss);
    if (a->value)
        require(g, lacks_restriction(g, elements, ELEMENTS_FROZEN), miss);
    IrNode *item = load_word(g, item_address(elements, a->index));
    require(g, test_with(g, IR_NE, item, BITS_HOLE), miss);
    if (a->value)
        store_item(g, elements, a->index, a->value);
    join(g, &a->done, a->value ? NULL : tagged_term(g, item, TYPE_VALUE));
}

// Guards that the object's missing elements read as undefined.
static void expect_plain_elements(Graph *g, Term *object)
{
    IrNode *cell = boxed(g, object), *prototype = load_prototype(g, cell);
    Object *plain[] = {g->realm->intrinsics[INTRINSIC_ArrayPrototype],
                       g->realm->intrinsics[INTRINSIC_ObjectPrototype]};
    Join is_plain = {0};
    guard(g, test_with(g, IR_BELOW_EQ, load_byte(g, FIELD(cell, Cell, subkind, ALIAS_IMMUTABLE)),
                       CLASS_Arguments));
    guard(g, lacks_restriction(g, load_elements(g, cell), ELEMENTS_SPARSE));
    for (size_t i = 0; i < ARRAY_LENGTH(plain); i++)
        if (plain[i] && assume(g, ASSUME_NO_INHERITED_ELEMENTS))
            join_if(g, ir_test(IR_EQ, prototype, cell_node(g, plain[i])), &is_plain, NULL);
    guard(g, test_with(g, IR_EQ, prototype, 0));
    join(g, &is_plain, NULL);
    meet(g, &is_plain);
}

static void access_dense(Graph *g, ElementAccess *a)
{
    bool may_be_missing = a->seen & ACCESSED_MISSING;
    if (a->value && may_be_missing && expect_plain_array(g, a->base)) {
        add_element(g, a->base, a->index, a->value);
        join(g, &a->done, NULL);
        return;
    }
    Join missing = {0};
    expect_type(g, a->base, TYPE_OBJECT);
    access_present_element(g, a, may_be_missing ? &missing : NULL);
    meet(g, &missing);
    if (!is_reachable(g))
        return;
    guard(g, test_with(g, IR_GE, a->index, 0));
    if (a->value)
        call_slow_path(g);
    else
        expect_plain_elements(g, a->base);
    join(g, &a->done, a->value ? NULL : g->undefined);
}

// A negative index is left to `miss`, or fails a guard if that is null.
static void access_string(Graph *g, ElementAccess *a, Join *miss)
{
    IrTest is_within = ir_test(IR_BELOW, a->index, load_string_length(g, a->base));
    Join outside = {0};
    require(g, is_within, miss || a->seen & ACCESSED_MISSING ? &outside : NULL);
    join(g, &a->done, string_of_code_unit(g, load_code_unit(g, a->base, a->index)));
    meet(g, &outside);
    if (!is_reachable(g))
        return;
    make_cold(g);
    require(g, test_with(g, IR_GE, a->index, 0), miss);
    join(g, &a->done, assume(g, ASSUME_NO_INHERITED_ELEMENTS) ? g->undefined : call_slow_path(g));
}

static void access_typed(Graph *g, ElementAccess *a)
{
    const TypedArray *known = constant_object(a->base, CLASS_TypedArray);
    for (uint32_t types = known && a->element_types >> known->type & 1 ? 1U << known->type : a->element_types;
         types; types &= types - 1) {
        uint32_t type = (uint32_t)__builtin_ctz(types);
        Join other = {0};
        require(g, element_type_test(g, a->base, type), types & (types - 1) ? &other : NULL);
        if (a->value)
            store_typed_element(g, a->base, type, a->index, a->value);
        join(g, &a->done, a->value ? NULL : load_typed_element(g, a->base, type, a->index));
        meet(g, &other);
    }
}

static void access_by_feedback(Graph *g, ElementAccess *a)
{
    bool is_dense = a->seen & ACCESSED_DENSE || !(a->seen & (ACCESSED_TYPED | ACCESSED_STRING));
    a->index = expect_int32(g, a->key);
    if (a->seen & ACCESSED_STRING) {
        Join other = {0};
        if (is_dense || a->seen & ACCESSED_TYPED)
            join_unless_type(g, a->base, TYPE_STRING, &other);
        expect_type(g, a->base, TYPE_STRING);
        access_string(g, a, NULL);
        meet(g, &other);
    }
    if (a->seen & ACCESSED_TYPED) {
        Join other = {0};
        if (is_dense) {
            expect_type(g, a->base, TYPE_OBJECT);
            require(g,
                    test_with(g, IR_EQ,
                              load_byte(g, FIELD(boxed(g, a->base), Cell, subkind, ALIAS_IMMUTABLE)),
                              CLASS_TypedArray),
                    &other);
        } else {
            expect_class(g, a->base, CLASS_TypedArray);
        }
        access_typed(g, a);
        meet(g, &other);
    }
    if (is_dense)
        access_dense(g, a);
}

static bool can_speculate_on(const Graph *g, const ElementAccess *a)
{
    for (uint32_t type = 0; type < ELEMENT_TYPE_COUNT; type++)
        if (a->element_types >> type & 1 && !is_compilable_element_type(type))
            return false;
    return may_speculate(g) && a->seen && !(a->seen & ~ACCESSED_BY_INDEX) &&
           __builtin_popcount(a->element_types) <= MAX_ELEMENT_TYPES_PER_SITE;
}

static Term *number_of_number_or_boolean(Graph *g, Term *value, Join *other)
{
    Join not_number = {0}, done = {0};
    join_unless_type(g, value, TYPE_NUMBER, &not_number);
    join(g, &done, value);
    meet(g, &not_number);
    join_unless_type(g, value, TYPE_BOOLEAN, other);
    join(g, &done, int_term(g, ir_set(&g->fn, test_with(g, IR_EQ, boxed(g, value), BITS_TRUE))));
    return meet(g, &done);
}

// For the first type of element that the site has seen.
static void access_typed_element(Graph *g, ElementAccess *a, Join *miss)
{
    uint32_t type = (uint32_t)__builtin_ctz(a->element_types);
    IrNode *class_id = load_byte(g, FIELD(boxed(g, a->base), Cell, subkind, ALIAS_IMMUTABLE));
    require(g, test_with(g, IR_EQ, class_id, CLASS_TypedArray), miss);
    require(g, element_type_test(g, a->base, type), miss);
    require(g, ir_test(IR_BELOW, a->index, load_fast_length(g, a->base)), miss);
    Term *number = a->value ? number_of_number_or_boolean(g, a->value, miss) : NULL;
    if (number && is_reachable(g))
        store_typed_element(g, a->base, type, a->index, number);
    join(g, &a->done, a->value ? NULL : load_present_element(g, a->base, type, a->index));
}

// Goes on for whatever `access` does not cover.
static void try_by_index(Graph *g, ElementAccess *a, TypeSet base_type,
                         void (*access)(Graph *, ElementAccess *, Join *))
{
    Join miss = {0};
    join_unless_type(g, a->base, base_type, &miss);
    a->index = int32_of_number(g, a->key, &miss);
    if (is_reachable(g))
        access(g, a, &miss);
    meet(g, &miss);
}

static void access_cautiously(Graph *g, ElementAccess *a)
{
    if (a->seen & ACCESSED_DENSE || !a->seen)
        try_by_index(g, a, TYPE_OBJECT, access_present_element);
    if (a->seen & ACCESSED_STRING)
        try_by_index(g, a, TYPE_STRING, access_string);
    uint32_t type = (uint32_t)__builtin_ffs(a->element_types) - 1;
    if (a->seen & ACCESSED_TYPED && may_speculate(g) && is_compilable_element_type(type) &&
        !element_is_bigint(type))
        try_by_index(g, a, TYPE_OBJECT, access_typed_element);
    Term *result = call_slow_path(g);
    join(g, &a->done, a->value ? NULL : result);
}

static Term *build_element_access(Graph *g, Term *base, Term *key, Term *value)
{
    PropertyCache *cache = operand_cache(g, 3);
    ElementAccess a = {base, key, value, .seen = feedback(g), .element_types = cache->first.element_types};
    if (!a.seen && leave_if_unreached(g))
        return g->undefined;
    if (a.seen == ACCESSED_NAME && !value)
        return build_get_named(g, cache, base, key, base);
    if (a.seen == ACCESSED_NAME) {
        build_set_named(g, cache, base, key, value);
        return NULL;
    }
    if (can_speculate_on(g, &a))
        access_by_feedback(g, &a);
    else
        access_cautiously(g, &a);
    return meet(g, &a.done);
}

Term *build_get_element(Graph *g) { return build_element_access(g, input(g, 1), input(g, 2), NULL); }
void build_set_element(Graph *g) { build_element_access(g, input(g, 0), input(g, 1), input(g, 2)); }

// Null if it takes more than the shape and its prototypes, which are watched, to tell.
static Term *has_statically(Graph *g, const Shape *shape, Key key)
{
    if (!shape || !key.bits || key_is_private(key) ||
        shape_has(shape, SHAPE_DICTIONARY | SHAPE_EXOTIC | SHAPE_LAZY_FUNCTION))
        return NULL;
    if (shape_find(shape, key) != NOT_FOUND)
        return constant(g, VALUE_TRUE);
    Lookup found = shape->prototype ? lookup_name(g->iso, shape->prototype, key) : (Lookup){0};
    if (found.holder && found.slot == NOT_FOUND)
        return NULL;
    depend_on(g, shape_prototype_watchpoint(g->iso, shape));
    return constant(g, from_bool(found.holder));
}

Term *build_in(Graph *g)
{
    Term *key = input(g, 1), *base = input(g, 2),
         *known = has_statically(g, known_shape(g, base), constant_name(key));
    if (known)
        return known;
    if (feedback(g) == ACCESSED_NAME)
        return build_get_named(g, operand_cache(g, 3), base, key, base);
    if (!feedback(g) || feedback(g) & ~(ACCESSED_DENSE | ACCESSED_MISSING) || !may_speculate(g))
        return call_slow_path(g);
    ElementAccess a = {base, key, .index = expect_int32(g, key)};
    Join missing = {0}, done = {0};
    expect_type(g, base, TYPE_OBJECT);
    access_present_element(g, &a, feedback(g) & ACCESSED_MISSING ? &missing : NULL);
    meet(g, &a.done);
    join(g, &done, constant(g, VALUE_TRUE));
    meet(g, &missing);
    if (is_reachable(g))
        join(g, &done, call_slow_path(g));
    return meet(g, &done);
}
