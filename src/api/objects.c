// objects.c: objects, arrays and their properties.
#include "api/api.h"
#include "vm/iteration.h"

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

static Value own_keys_array(Isolate *iso, Object *o)
{
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    Object *array = as_object(TRY(array_with_capacity(iso, keys.count)));
    for (uint32_t i = 0; i < keys.count; i++)
        TRY(array_append(iso, array, key_to_value(iso, key_from_word(value_list_at(&keys, i)))));
    return from_cell(array);
}

vt_value vt_object_own_keys(vt_isolate *isolate, vt_value object)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, own_keys_array(iso, UNWRAP_OBJECT(object)));
}

vt_value vt_object_get_prototype(vt_isolate *isolate, vt_value object)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, object_get_prototype(iso, UNWRAP_OBJECT(object)));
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
