// objects.c: objects, arrays and their properties.
#include "api/api.h"
#include "builtins/object.h"
#include "vm/collection.h"
#include "vm/describe.h"
#include "vm/object_internal.h"

_Static_assert((int)VT_WRITABLE == WRITABLE && (int)VT_ENUMERABLE == ENUMERABLE &&
                   (int)VT_CONFIGURABLE == CONFIGURABLE,
               "the public attributes are the engine's");

// Evaluates `operation` with `key_` set, unless making the key from `key_word` failed.
#define WITH_KEY(key_word, operation)              \
    ({                                             \
        Value word_ = (key_word);                  \
        Key key_ = key_from_word(word_);           \
        is_exception(word_) ? word_ : (operation); \
    })

vt_value vt_object_new(vt_isolate *isolate)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(plain_object_new(iso)));
}

vt_value vt_object_get(vt_isolate *isolate, vt_value object, vt_value key)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso,
                      WITH_KEY(to_property_key(iso, UNWRAP(key)), get_property(iso, UNWRAP(object), key_)));
}

vt_value vt_object_get_named(vt_isolate *isolate, vt_value object, const char *name)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, WITH_KEY(api_key(iso, name), get_property(iso, UNWRAP(object), key_)));
}

vt_value vt_object_get_index(vt_isolate *isolate, vt_value object, uint32_t index)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, get_index(iso, UNWRAP_OBJECT(object), index));
}

bool vt_object_set(vt_isolate *isolate, vt_value object, vt_value key, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return api_status(
        iso, WITH_KEY(to_property_key(iso, UNWRAP(key)), object_set(iso, o, key_, UNWRAP(value), OR_THROW)));
}

bool vt_object_set_named(vt_isolate *isolate, vt_value object, const char *name, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return api_status(iso, WITH_KEY(api_key(iso, name), object_set(iso, o, key_, UNWRAP(value), OR_THROW)));
}

bool vt_object_set_index(vt_isolate *isolate, vt_value object, uint32_t index, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    return api_status(iso, set_index(iso, UNWRAP_OBJECT(object), index, UNWRAP(value)));
}

vt_maybe vt_object_try_set(vt_isolate *isolate, vt_value object, vt_value key, vt_value value,
                           vt_value receiver)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    Value target = receiver ? UNWRAP(receiver) : from_cell(o);
    return api_maybe(iso,
                     WITH_KEY(to_property_key(iso, UNWRAP(key)),
                              object_set_with_receiver(iso, o, key_, UNWRAP(value), target, RETURN_FALSE)));
}

vt_value vt_object_get_with_receiver(vt_isolate *isolate, vt_value object, vt_value key, vt_value receiver)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return api_handle(iso, WITH_KEY(to_property_key(iso, UNWRAP(key)),
                                    object_get_with_receiver(iso, o, key_, UNWRAP(receiver))));
}

vt_maybe vt_object_has(vt_isolate *isolate, vt_value object, vt_value key)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return api_maybe(iso, WITH_KEY(to_property_key(iso, UNWRAP(key)), object_has_property(iso, o, key_)));
}

vt_maybe vt_object_delete(vt_isolate *isolate, vt_value object, vt_value key)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return api_maybe(iso,
                     WITH_KEY(to_property_key(iso, UNWRAP(key)), object_delete(iso, o, key_, RETURN_FALSE)));
}

bool vt_object_define(vt_isolate *isolate, vt_value object, vt_value key, vt_value value, unsigned attributes)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(attributes <= ALL_ATTRIBUTES, "'attributes' has an unknown bit");
    Object *o = UNWRAP_OBJECT(object);
    return api_status(iso, WITH_KEY(to_property_key(iso, UNWRAP(key)),
                                    define_value(iso, o, key_, UNWRAP(value), (uint8_t)attributes)));
}

typedef Value DescribeOwn(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor);

static vt_maybe describe_own(Isolate *iso, DescribeOwn *describe, Object *o, Value key, vt_property *property)
{
    PropertyDescriptor own = {0};
    vt_maybe found = api_maybe(iso, WITH_KEY(to_property_key(iso, key), describe(iso, o, key_, &own)));
    if (found != VT_YES)
        return found;
    *property = (vt_property){.attributes = own.attributes & ALL_ATTRIBUTES};
    if (is_accessor_descriptor(&own)) {
        property->getter = wrap(iso, own.getter);
        property->setter = wrap(iso, own.setter);
    } else {
        property->value = wrap(iso, own.value);
    }
    return VT_YES;
}

vt_maybe vt_object_get_own(vt_isolate *isolate, vt_value object, vt_value key, vt_property *property)
{
    API_ENTER_CONTEXT(isolate);
    return describe_own(iso, object_get_own_property, UNWRAP_OBJECT(object), UNWRAP(key), property);
}

vt_maybe vt_object_get_stored(vt_isolate *isolate, vt_value object, vt_value key, vt_property *property)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    return describe_own(
        iso, object_class(o) == CLASS_GuardedObject ? ordinary_get_own_property : object_get_own_property, o,
        UNWRAP(key), property);
}

static bool is_accessor_function(Value v) { return is_undefined(v) || is_callable(v); }

vt_maybe vt_object_define_property(vt_isolate *isolate, vt_value object, vt_value key,
                                   const vt_property *property, unsigned specified)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    PropertyDescriptor descriptor = {.attributes = property->attributes & specified & ALL_ATTRIBUTES,
                                     .present = specified & ALL_ATTRIBUTES};
    if (property->value)
        descriptor.value = UNWRAP(property->value);
    if (property->getter)
        descriptor.getter = UNWRAP_IF(is_accessor_function, property->getter, "a function or undefined");
    if (property->setter)
        descriptor.setter = UNWRAP_IF(is_accessor_function, property->setter, "a function or undefined");
    API_REQUIRE(!is_data_descriptor(&descriptor) || !is_accessor_descriptor(&descriptor),
                "'property' mixes accessors with a value or VT_WRITABLE");
    return api_maybe(iso, WITH_KEY(to_property_key(iso, UNWRAP(key)),
                                   object_define_own_property(iso, o, key_, &descriptor, RETURN_FALSE)));
}

vt_value vt_object_get_descriptor(vt_isolate *isolate, vt_value object, vt_value key)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, own_property_as_object(iso, UNWRAP_OBJECT(object), UNWRAP(key)));
}

static Value is_wanted_key(Isolate *iso, Object *o, Key key, unsigned flags)
{
    unsigned skipped_by = key_is_symbol(key)
                              ? VT_KEYS_SKIP_SYMBOLS
                              : VT_KEYS_SKIP_STRINGS | (key_is_index(key) ? VT_KEYS_SKIP_INDICES : 0);
    unsigned required = flags & ALL_ATTRIBUTES;
    if (flags & skipped_by || !required)
        return from_bool(!(flags & skipped_by));
    PropertyDescriptor own;
    if (!TRY_BOOL(object_get_own_property(iso, o, key, &own)))
        return VALUE_FALSE;
    return from_bool(!(required & ~own.attributes & ~(is_accessor_descriptor(&own) ? WRITABLE : 0)));
}

// `seen` is null unless there are prototypes to come.
static Value append_keys(Isolate *iso, Object *o, unsigned flags, KeyedCollection *seen, Object *result)
{
    ValueList keys = {0};
    // An array may have millions of indices, and has no other key that it does not store but `length`.
    bool stores_the_rest = object_class(o) == CLASS_TypedArray ||
                           (object_class(o) == CLASS_Array && flags & VT_KEYS_ONLY_ENUMERABLE && !seen);
    TRY(flags & VT_KEYS_SKIP_INDICES && stores_the_rest ? append_named_keys(iso, o, &keys)
                                                        : object_own_keys(iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&keys, i));
        if ((seen && !TRY_BOOL(set_add(iso, seen, key_as_word(key)))) ||
            !TRY_BOOL(is_wanted_key(iso, o, key, flags)))
            continue;
        bool as_number = key_is_index(key) && flags & VT_KEYS_INDICES_AS_NUMBERS;
        TRY(array_append(iso, result, as_number ? from_int64(key_index(key)) : key_to_value(iso, key)));
    }
    return VALUE_UNDEFINED;
}

static Value list_keys(Isolate *iso, Value object, unsigned flags)
{
    Object *result = array_new(iso);
    KeyedCollection *seen = flags & VT_KEYS_INHERITED ? set_new(iso) : NULL;
    while (!is_null(object)) {
        TRY(poll_interrupts(iso));
        TRY(append_keys(iso, as_object(object), flags, seen, result));
        object = seen ? TRY(object_get_prototype(iso, as_object(object))) : VALUE_NULL;
    }
    return from_cell(result);
}

vt_value vt_object_keys(vt_isolate *isolate, vt_value object, unsigned flags)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, list_keys(iso, from_cell(UNWRAP_OBJECT(object)), flags));
}

vt_value vt_object_own_keys(vt_isolate *isolate, vt_value object)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, own_keys_as_array(iso, UNWRAP_OBJECT(object), LIST_STRINGS | LIST_SYMBOLS));
}

vt_value vt_object_get_prototype(vt_isolate *isolate, vt_value object)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, object_get_prototype(iso, UNWRAP_OBJECT(object)));
}

static bool can_be_prototype(Value v) { return is_object(v) || is_null(v); }
#define UNWRAP_PROTOTYPE(handle) as_prototype(UNWRAP_IF(can_be_prototype, handle, "an object or null"))

vt_maybe vt_object_set_prototype(vt_isolate *isolate, vt_value object, vt_value prototype)
{
    API_ENTER_CONTEXT(isolate);
    return api_maybe(
        iso, object_set_prototype(iso, UNWRAP_OBJECT(object), UNWRAP_PROTOTYPE(prototype), RETURN_FALSE));
}

vt_value vt_object_create(vt_isolate *isolate, vt_value prototype)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(object_new(iso, CLASS_Object, UNWRAP_PROTOTYPE(prototype))));
}

static Value clone_object(Isolate *iso, Object *o)
{
    Object *copy =
        object_new(iso, object_class(o) == CLASS_Array ? CLASS_Array : CLASS_Object, object_prototype(o));
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&keys, i));
        PropertyDescriptor own;
        if (TRY_BOOL(object_get_own_property(iso, o, key, &own)))
            TRY(object_define_own_property(iso, copy, key, &own, OR_THROW));
    }
    return from_cell(copy);
}

vt_value vt_object_clone(vt_isolate *isolate, vt_value object)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, clone_object(iso, UNWRAP_OBJECT(object)));
}

bool vt_object_restrict(vt_isolate *isolate, vt_value object, vt_integrity level)
{
    API_ENTER_CONTEXT(isolate);
    Object *o = UNWRAP_OBJECT(object);
    if (level == VT_NOT_EXTENSIBLE)
        return api_status(iso, object_prevent_extensions(iso, o, OR_THROW));
    return api_status(iso,
                      set_integrity_level(iso, o, level == VT_SEALED ? INTEGRITY_SEALED : INTEGRITY_FROZEN));
}

vt_context vt_object_context(vt_isolate *isolate, vt_value object)
{
    API_ENTER(isolate);
    Realm *realm = object_realm(iso, UNWRAP_OBJECT(object));
    return realm ? wrap(iso, from_cell(realm)) : NULL;
}

vt_value vt_object_constructor_name(vt_isolate *isolate, vt_value object)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(object_constructor_name(iso, UNWRAP_OBJECT(object))));
}

vt_value vt_object_tag_string(vt_isolate *isolate, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, object_prototype_to_string(iso, UNWRAP(value), NO_ARGS));
}

static bool is_private(Value v) { return is_symbol(v) && as_cell(v)->flags & SYMBOL_PRIVATE; }
#define UNWRAP_PRIVATE(handle) key_from_word(UNWRAP_IF(is_private, handle, "a private symbol"))

vt_value vt_object_get_private(vt_isolate *isolate, vt_value object, vt_value symbol)
{
    Value value = object_get_private(UNWRAP_OBJECT(object), UNWRAP_PRIVATE(symbol));
    return is_hole(value) ? NULL : wrap(&api_of(isolate)->engine, value);
}

bool vt_object_set_private(vt_isolate *isolate, vt_value object, vt_value symbol, vt_value value)
{
    API_ENTER(isolate);
    Object *o = UNWRAP_OBJECT(object);
    Key key = UNWRAP_PRIVATE(symbol);
    if (value)
        return api_status(iso, object_set_private(iso, o, key, UNWRAP(value)));
    int32_t slot = shape_find(o->shape, key);
    if (slot != NOT_FOUND)
        object_remove(iso, o, (uint32_t)slot);
    return true;
}

vt_value vt_array_with_length(vt_isolate *isolate, uint32_t length)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, array_with_length(iso, length));
}

vt_value vt_array_new(vt_isolate *isolate, size_t count, const vt_value *values)
{
    API_ENTER_CONTEXT(isolate);
    Value array = array_with_capacity(iso, count);
    for (size_t i = 0; i < count && !is_exception(array); i++) {
        if (is_exception(array_append(iso, as_object(array), UNWRAP(values[i]))))
            array = VALUE_EXCEPTION;
    }
    return api_handle(iso, array);
}

uint32_t vt_array_length(vt_value array)
{
    return array_length(as_object(UNWRAP_IF(is_array_object, array, "an array")));
}

vt_value vt_array_from_iterable(vt_isolate *isolate, vt_value iterable)
{
    API_ENTER_CONTEXT(isolate);
    Object *array = array_new(iso);
    return api_status(iso, iterate_into_array(iso, UNWRAP(iterable), array)) ? wrap(iso, from_cell(array))
                                                                             : NULL;
}
