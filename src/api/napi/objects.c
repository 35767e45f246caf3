// objects.c: objects, arrays and their properties. Assignments fail quietly, as in sloppy code.
#include "api/napi/env.h"

_Static_assert((int)napi_key_writable == VT_KEYS_ONLY_WRITABLE &&
                   (int)napi_key_enumerable == VT_KEYS_ONLY_ENUMERABLE &&
                   (int)napi_key_configurable == VT_KEYS_ONLY_CONFIGURABLE &&
                   (int)napi_key_skip_strings == VT_KEYS_SKIP_STRINGS &&
                   (int)napi_key_skip_symbols == VT_KEYS_SKIP_SYMBOLS,
               "a filter is a set of flags for vt_object_keys()");

napi_status napi_create_object(napi_env env, napi_value *result)
{
    ENV_ENTER(result);
    return env_give(env, vt_object_new(isolate), result);
}

static bool is_property_name(napi_value key) { return is_string(value_of(key)) || is_symbol(value_of(key)); }

napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype, const napi_value *keys,
                                                   const napi_value *values, size_t count, napi_value *result)
{
    ENV_ENTER(result && (count == 0 || (keys && values)));
    for (size_t i = 0; i < count; i++)
        REQUIRE(is_property_name(keys[i]), napi_name_expected);
    bool has_prototype = prototype && is_object(value_of(prototype));
    vt_value object = vt_object_create(isolate, has_prototype ? local(prototype) : vt_null());
    for (size_t i = 0; i < count; i++) {
        REQUIRE(vt_object_define(isolate, object, local(keys[i]), local(values[i]), ALL_ATTRIBUTES),
                napi_pending_exception);
    }
    return env_give(env, object, result);
}

// Node takes the length as an int, and a negative one as zero.
napi_status napi_create_array_with_length(napi_env env, size_t length, napi_value *result)
{
    ENV_ENTER(result);
    return env_give(env, vt_array_with_length(isolate, (uint32_t)MAX((int32_t)length, 0)), result);
}

napi_status napi_create_array(napi_env env, napi_value *result)
{
    return napi_create_array_with_length(env, 0, result);
}

napi_status napi_get_array_length(napi_env env, napi_value array, uint32_t *result)
{
    ENV_ENTER_SCRIPT(array && result);
    REQUIRE(is_array_object(value_of(array)), napi_array_expected);
    *result = vt_array_length(local(array));
    return env_status(env, napi_ok);
}

// A key in any of the three forms that the functions take. The others are null.
typedef struct {
    napi_value value;
    const char *name;
    uint32_t index;
} AnyKey;

typedef enum { GET, SET, HAS, HAS_OWN, DELETE } Operation;

// Addons fill arrays one element at a time.
static Value set_element(Isolate *iso, Object *o, uint32_t index, Value value)
{
    Elements *e = o->elements;
    if (object_class(o) != CLASS_Array || elements_have(e, ELEMENTS_GUARDED) ||
        !prototypes_lack_elements(iso, o))
        return object_set(iso, o, key_from_index(index), value, RETURN_FALSE);
    return index == e->length ? array_append(iso, o, value) : create_index(iso, o, index, value);
}

static ALWAYS_INLINE Value operate(Isolate *iso, Operation operation, Object *o, AnyKey any, napi_value value)
{
    Key key = TRY_KEY(any.value                      ? to_property_key(iso, value_of(any.value))
                      : any.name                     ? api_key(iso, any.name)
                      : any.index <= MAX_ARRAY_INDEX ? key_as_word(key_from_index(any.index))
                                                     : integer_to_key(iso, any.index));
    switch (operation) {
    case GET: return key_is_index(key) ? get_index(iso, o, key_index(key)) : object_get(iso, o, key);
    case SET:
        return key_is_index(key) ? set_element(iso, o, key_index(key), value_of(value))
                                 : object_set(iso, o, key, value_of(value), RETURN_FALSE);
    case HAS: return object_has_property(iso, o, key);
    case HAS_OWN: return has_own_property(iso, o, key);
    case DELETE: return object_delete(iso, o, key, RETURN_FALSE);
    }
    UNREACHABLE();
}

// `result` is a napi_value for GET, and otherwise a bool or null.
static ALWAYS_INLINE napi_status access_property(napi_env env, bool is_valid, Operation operation,
                                                 napi_value target, AnyKey key, napi_value value,
                                                 void *result)
{
    ENV_ENTER_SCRIPT(is_valid && target);
    REQUIRE_OBJECT(object, target);
    REQUIRE(operation != HAS_OWN || is_property_name(key.value), napi_name_expected);
    API_ENTER(isolate);
    Value outcome = operate(iso, operation, as_object((Value){object->bits}), key, value);
    return operation == GET ? env_give(env, api_handle(iso, outcome), result)
                            : env_answer(env, api_maybe(iso, outcome), result);
}

napi_status napi_get_property(napi_env env, napi_value object, napi_value key, napi_value *result)
{
    return access_property(env, key && result, GET, object, (AnyKey){.value = key}, NULL, result);
}

napi_status napi_set_property(napi_env env, napi_value object, napi_value key, napi_value value)
{
    return access_property(env, key && value, SET, object, (AnyKey){.value = key}, value, NULL);
}

napi_status napi_has_property(napi_env env, napi_value object, napi_value key, bool *result)
{
    return access_property(env, key && result, HAS, object, (AnyKey){.value = key}, NULL, result);
}

napi_status napi_has_own_property(napi_env env, napi_value object, napi_value key, bool *result)
{
    return access_property(env, key && result, HAS_OWN, object, (AnyKey){.value = key}, NULL, result);
}

napi_status napi_delete_property(napi_env env, napi_value object, napi_value key, bool *result)
{
    return access_property(env, key, DELETE, object, (AnyKey){.value = key}, NULL, result);
}

napi_status napi_get_named_property(napi_env env, napi_value object, const char *name, napi_value *result)
{
    return access_property(env, name && result, GET, object, (AnyKey){.name = name}, NULL, result);
}

napi_status napi_set_named_property(napi_env env, napi_value object, const char *name, napi_value value)
{
    return access_property(env, name && value, SET, object, (AnyKey){.name = name}, value, NULL);
}

napi_status napi_has_named_property(napi_env env, napi_value object, const char *name, bool *result)
{
    return access_property(env, name && result, HAS, object, (AnyKey){.name = name}, NULL, result);
}

napi_status napi_get_element(napi_env env, napi_value object, uint32_t index, napi_value *result)
{
    return access_property(env, result, GET, object, (AnyKey){.index = index}, NULL, result);
}

napi_status napi_set_element(napi_env env, napi_value object, uint32_t index, napi_value value)
{
    return access_property(env, value, SET, object, (AnyKey){.index = index}, value, NULL);
}

napi_status napi_has_element(napi_env env, napi_value object, uint32_t index, bool *result)
{
    return access_property(env, result, HAS, object, (AnyKey){.index = index}, NULL, result);
}

napi_status napi_delete_element(napi_env env, napi_value object, uint32_t index, bool *result)
{
    return access_property(env, true, DELETE, object, (AnyKey){.index = index}, NULL, result);
}

napi_status napi_get_all_property_names(napi_env env, napi_value target, napi_key_collection_mode mode,
                                        napi_key_filter filter, napi_key_conversion conversion,
                                        napi_value *result)
{
    ENV_ENTER_SCRIPT(target && result);
    REQUIRE_OBJECT(object, target);
    REQUIRE(mode <= napi_key_own_only && conversion <= napi_key_numbers_to_strings, napi_invalid_arg);
    unsigned flags = (filter & (2 * napi_key_skip_symbols - 1)) |
                     (mode == napi_key_include_prototypes ? VT_KEYS_INHERITED : 0) |
                     (conversion == napi_key_keep_numbers ? VT_KEYS_INDICES_AS_NUMBERS : 0);
    return env_give(env, vt_object_keys(isolate, object, flags), result);
}

napi_status napi_get_property_names(napi_env env, napi_value object, napi_value *result)
{
    return napi_get_all_property_names(env, object, napi_key_include_prototypes,
                                       napi_key_enumerable | napi_key_skip_symbols,
                                       napi_key_numbers_to_strings, result);
}

// It runs no trap, so a proxy has none.
napi_status napi_get_prototype(napi_env env, napi_value target, napi_value *result)
{
    ENV_ENTER_SCRIPT(target && result);
    REQUIRE_OBJECT(object, target);
    return env_give(
        env, vt_kind_of(object) == VT_PROXY ? vt_null() : vt_object_get_prototype(isolate, object), result);
}

napi_status node_api_set_prototype(napi_env env, napi_value target, napi_value prototype)
{
    ENV_ENTER_SCRIPT(target && prototype);
    REQUIRE_OBJECT(object, target);
    if (!is_object(value_of(prototype)) && !is_null(value_of(prototype)))
        return env_status(env, napi_ok);
    // Node drops what a trap throws.
    vt_try_catch ignored;
    vt_try_begin(isolate, &ignored);
    vt_maybe is_set = vt_object_set_prototype(isolate, object, local(prototype));
    vt_try_end(isolate, &ignored);
    return env_status(env, is_set == VT_YES ? napi_ok : napi_generic_failure);
}

static napi_status restrict_object(napi_env env, napi_value target, vt_integrity level)
{
    ENV_ENTER_SCRIPT(target);
    REQUIRE_OBJECT(object, target);
    return env_done(env, vt_object_restrict(isolate, object, level));
}

napi_status napi_object_freeze(napi_env env, napi_value object)
{
    return restrict_object(env, object, VT_FROZEN);
}

napi_status napi_object_seal(napi_env env, napi_value object)
{
    return restrict_object(env, object, VT_SEALED);
}

napi_status napi_instanceof(napi_env env, napi_value value, napi_value constructor, bool *result)
{
    ENV_ENTER_SCRIPT(value && result);
    *result = false;
    REQUIRE(constructor, napi_invalid_arg);
    REQUIRE_OBJECT(function, constructor);
    if (!vt_is_callable(function)) {
        napi_throw_type_error(env, "ERR_NAPI_CONS_FUNCTION", "Constructor must be a function");
        return env_status(env, napi_function_expected);
    }
    vt_maybe answer = vt_instance_of(isolate, local(value), function);
    REQUIRE(answer != VT_THROWN, napi_generic_failure);
    return env_answer(env, answer, result);
}
