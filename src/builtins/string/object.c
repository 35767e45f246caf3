// object.c: String objects, which show their characters as properties, and string iterators.
#include "builtins/string/methods.h"

#include "unicode/unicode.h"
#include "vm/iteration.h"
#include "vm/long_pass.h"

static String *wrapped_string(const Object *o) { return as_string(((const PrimitiveWrapper *)o)->primitive); }

static bool claims_key(Key key) { return key_is_index(key) || same_key(key, KEY(length)); }

// For a key that the class claims.
static bool is_fixed_key(const Object *o, Key key)
{
    return !key_is_index(key) || key_index(key) < string_length(wrapped_string(o));
}

// #sec-string-exotic-objects-getownproperty-p
static Value wrapper_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    if (!is_fixed_key(o, key))
        return ordinary_get_own_property(iso, o, key, descriptor);
    String *string = wrapped_string(o);
    if (key_is_index(key)) {
        uint16_t unit = text_at(TRY_TEXT(iso, from_cell(string)), key_index(key));
        *descriptor = data_descriptor(from_cell(string_from_code_unit(iso, unit)), ENUMERABLE);
    } else {
        *descriptor = data_descriptor(from_int((int32_t)string_length(string)), 0);
    }
    return VALUE_TRUE;
}

// #sec-string-exotic-objects-defineownproperty-p-desc
static Value wrapper_define_own_property(Isolate *iso, Object *o, Key key,
                                         const PropertyDescriptor *descriptor, OnRefusal refusal)
{
    if (!is_fixed_key(o, key))
        return ordinary_define_own_property(iso, o, key, descriptor, refusal);
    PropertyDescriptor current;
    TRY(wrapper_get_own_property(iso, o, key, &current));
    if (TRY_BOOL(is_compatible_descriptor(iso, false, descriptor, &current)))
        return VALUE_TRUE;
    return REFUSE(iso, refusal, "Cannot redefine property: %K", key);
}

static Value wrapper_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    if (is_fixed_key(o, key))
        return REFUSE(iso, refusal, "Cannot delete property '%K' of [object String]", key);
    return ordinary_delete(iso, o, key, refusal);
}

// #sec-string-exotic-objects-ownpropertykeys
static Value wrapper_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    ValueList stored = {0};
    TRY(ordinary_own_keys(iso, o, &stored));
    uint32_t length = string_length(wrapped_string(o)), next = 0;
    TRY(value_list_reserve(iso, keys, (size_t)length + stored.count + 1));
    for (uint32_t i = 0; i < length; i++) {
        TRY(poll_at(iso, i));
        TRY(value_list_push(iso, keys, key_as_word(key_from_index(i))));
    }
    while (next < stored.count && key_is_index(key_from_word(value_list_at(&stored, next))))
        TRY(value_list_push(iso, keys, value_list_at(&stored, next++)));
    TRY(value_list_push(iso, keys, key_as_word(KEY(length))));
    while (next < stored.count)
        TRY(value_list_push(iso, keys, value_list_at(&stored, next++)));
    return VALUE_UNDEFINED;
}

static const ExoticMethods wrapper_methods = {
    .claims_key = claims_key,
    .get_own_property = wrapper_get_own_property,
    .define_own_property = wrapper_define_own_property,
    .delete_property = wrapper_delete,
    .own_keys = wrapper_own_keys,
};

const ClassInfo StringWrapper_class = {
    .size = sizeof(PrimitiveWrapper),
    .gc = {.references = REFERENCES(PrimitiveWrapper, primitive, primitive)},
    .exotic = &wrapper_methods,
};

static void *make_iterator_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_StringIterator, intrinsic(iso, INTRINSIC_StringIteratorPrototype), 0);
}

// #sec-string.prototype-%symbol.iterator%
Value string_iterator(Isolate *iso, Value receiver, Args args)
{
    if (is_nullish(receiver))
        return throw_type_error(iso, "String.prototype[Symbol.iterator] called on null or undefined");
    String *string = THIS_STRING();
    StringIterator *iterator =
        object_with_shape(iso, realm_cached(iso, CACHE_string_iterator_shape, make_iterator_shape));
    iterator->string = string;
    return from_cell(iterator);
}

static Value string_iterator_step(Isolate *iso, Object *object)
{
    StringIterator *iterator = (StringIterator *)object;
    if (iterator->index == string_length(iterator->string))
        return VALUE_HOLE;
    uint32_t c = text_code_point_at(flat_text(iterator->string), iterator->index);
    iterator->index += utf16_width(c);
    return c <= 0xFF ? from_cell(latin1_strings[c]) : string_from_code_point(iso, c);
}

static Value drain_string_iterator(Isolate *iso, Object *object, Object *array)
{
    StringIterator *iterator = (StringIterator *)object;
    Text text = flat_text(iterator->string), rest = text_slice(text, iterator->index, text.length);
    if (text.is_wide)
        return VALUE_UNDEFINED;
    iterator->index = text.length;
    return array_append_code_units(iso, array, rest);
}

// #sec-%stringiteratorprototype%.next
static Value string_iterator_next(Isolate *iso, Value receiver, Args args)
{
    Value value = TRY(string_iterator_step(iso, THIS_OF(StringIterator, "String Iterator.prototype.next")));
    return from_cell(iterator_result_new(iso, is_hole(value) ? VALUE_UNDEFINED : value, is_hole(value)));
}

const ClassInfo StringIterator_class = {
    .size = sizeof(StringIterator),
    .gc = {.references = REFERENCES(StringIterator, string, string)},
    .next = string_iterator_next,
    .step = string_iterator_step,
    .drain = drain_string_iterator,
};

static const PropertySpec iterator_properties[] = {
    METHOD(ATOM_next, string_iterator_next, 0),
    TO_STRING_TAG(ATOM_String_Iterator),
};

const IntrinsicSpec StringIteratorPrototype_spec = {PROPERTIES(iterator_properties),
                                                    .parent = INTRINSIC_IteratorPrototype};
