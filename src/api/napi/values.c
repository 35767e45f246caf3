// values.c: primitives other than strings, dates, and the tests and conversions of any value.
#include <math.h>

#include "api/napi/env.h"
#include "vm/bigint.h"

static napi_status give_constant(napi_env env, vt_value constant, napi_value *result)
{
    ENV_CHECK(result);
    return env_give(env, constant, result);
}

napi_status napi_get_undefined(napi_env env, napi_value *result)
{
    return give_constant(env, vt_undefined(), result);
}

napi_status napi_get_null(napi_env env, napi_value *result) { return give_constant(env, vt_null(), result); }

napi_status napi_get_boolean(napi_env env, bool truth, napi_value *result)
{
    return give_constant(env, vt_boolean(truth), result);
}

napi_status napi_get_global(napi_env env, napi_value *result)
{
    ENV_CHECK(result);
    return env_give(env, vt_context_global(env->isolate, (vt_context)env->context), result);
}

// A handle takes memory too, so a loop that makes nothing else has to end with its script.
static NOINLINE napi_status give_number_in_next_block(napi_env env, vt_slot number, napi_value *result)
{
    if (guard_should_stop(&engine_of(env)->guard))
        REQUIRE_OK(env_refusal(env, false));
    return env_give(env, vt_handle_new(env->isolate, number), result);
}

static ALWAYS_INLINE napi_status give_number(napi_env env, vt_slot number, napi_value *result)
{
    ENV_CHECK(result);
    vt_slot *slot = env->isolate->next_handle;
    if (UNLIKELY(slot == env->isolate->handle_limit))
        return give_number_in_next_block(env, number, result);
    env->isolate->next_handle = slot + 1;
    *slot = number;
    *result = vt_value_to_napi(slot);
    return env_status(env, napi_ok);
}

napi_status napi_create_double(napi_env env, double number, napi_value *result)
{
    return give_number(env, vt_slot_of_number(number), result);
}

napi_status napi_create_int32(napi_env env, int32_t number, napi_value *result)
{
    return give_number(env, vt_slot_of_int32(number), result);
}

napi_status napi_create_uint32(napi_env env, uint32_t number, napi_value *result)
{
    return give_number(env, vt_slot_of_number(number), result);
}

napi_status napi_create_int64(napi_env env, int64_t number, napi_value *result)
{
    return give_number(env, vt_slot_of_number((double)number), result);
}

// The body of a function that reads `value`, which has to pass `test`. `reading` finds it in `v`.
#define READ_VALUE(test, otherwise, reading) \
    ENV_CHECK(value &&result);               \
    Value v = value_of(value);               \
    REQUIRE(test(v), otherwise);             \
    *result = (reading);                     \
    return env_status(env, napi_ok)

static int32_t wrapped_int32(Value number)
{
    return is_int(number) ? as_int(number) : double_to_int32(as_double(number));
}

// Infinities give zero, as NaN does. Other numbers out of range give what they give on Node.
static int64_t truncated_int64(double number)
{
    return !isfinite(number)       ? 0
           : fabs(number) < 0x1p63 ? (int64_t)number
           : number > 0            ? INT64_MAX
                                   : INT64_MIN;
}

napi_status napi_get_value_double(napi_env env, napi_value value, double *result)
{
    READ_VALUE(is_number, napi_number_expected, as_number(v));
}

napi_status napi_get_value_int32(napi_env env, napi_value value, int32_t *result)
{
    READ_VALUE(is_number, napi_number_expected, wrapped_int32(v));
}

napi_status napi_get_value_uint32(napi_env env, napi_value value, uint32_t *result)
{
    READ_VALUE(is_number, napi_number_expected, (uint32_t)wrapped_int32(v));
}

napi_status napi_get_value_int64(napi_env env, napi_value value, int64_t *result)
{
    READ_VALUE(is_number, napi_number_expected, truncated_int64(as_number(v)));
}

napi_status napi_get_value_bool(napi_env env, napi_value value, bool *result)
{
    READ_VALUE(is_boolean, napi_boolean_expected, is_true(v));
}

napi_status napi_create_bigint_int64(napi_env env, int64_t number, napi_value *result)
{
    ENV_ENTER(result);
    return env_give(env, vt_bigint_new(isolate, number), result);
}

napi_status napi_create_bigint_uint64(napi_env env, uint64_t number, napi_value *result)
{
    ENV_ENTER(result);
    return env_give(env, vt_bigint_from_words(isolate, false, 1, &number), result);
}

napi_status napi_create_bigint_words(napi_env env, int sign, size_t count, const uint64_t *words,
                                     napi_value *result)
{
    ENV_ENTER_SCRIPT(words && result && count <= INT32_MAX);
    if (count <= MAX_BIGINT_BITS / 64)
        return env_give(env, vt_bigint_from_words(isolate, sign != 0, count, words), result);
    vt_throw_error(isolate, VT_RANGE_ERROR, "Maximum BigInt size exceeded");
    return env_status(env, napi_pending_exception);
}

napi_status napi_get_value_bigint_int64(napi_env env, napi_value value, int64_t *result, bool *is_exact)
{
    ENV_CHECK(is_exact);
    READ_VALUE(is_bigint, napi_bigint_expected,
               (*is_exact = bigint_fits_int64(as_bigint(v)), bigint_to_int64(as_bigint(v))));
}

napi_status napi_get_value_bigint_uint64(napi_env env, napi_value value, uint64_t *result, bool *is_exact)
{
    ENV_CHECK(is_exact);
    READ_VALUE(is_bigint, napi_bigint_expected,
               (*is_exact = bigint_fits_uint64(as_bigint(v)), bigint_to_uint64(as_bigint(v))));
}

napi_status napi_get_value_bigint_words(napi_env env, napi_value value, int *sign, size_t *count,
                                        uint64_t *words)
{
    ENV_CHECK(value && count);
    REQUIRE(is_bigint(value_of(value)), napi_bigint_expected);
    REQUIRE(!sign == !words, napi_invalid_arg);
    bool is_negative;
    *count = vt_bigint_words(local(value), &is_negative, words ? *count : 0, words);
    SET_OPTIONAL(sign, is_negative);
    return env_status(env, napi_ok);
}

napi_status napi_create_symbol(napi_env env, napi_value description, napi_value *result)
{
    ENV_ENTER(result);
    REQUIRE(!description || is_string(value_of(description)), napi_string_expected);
    return env_give(env, vt_symbol_new(isolate, description ? local(description) : vt_undefined()), result);
}

napi_status node_api_symbol_for(napi_env env, const char *description, size_t length, napi_value *result)
{
    ENV_ENTER(result && is_valid_text(description, length));
    vt_value name = env_string(env, description, length, VT_UTF8);
    return env_give(env, name ? vt_symbol_for(isolate, VT_SCRIPT_REGISTRY, name) : NULL, result);
}

napi_status napi_create_date(napi_env env, double milliseconds, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    return env_give(env, vt_date_new(isolate, milliseconds), result);
}

napi_status napi_get_date_value(napi_env env, napi_value date, double *result)
{
    ENV_ENTER_SCRIPT(date && result);
    REQUIRE(is_object_of(value_of(date), CLASS_Date), napi_date_expected);
    *result = vt_date_value(local(date));
    return env_status(env, napi_ok);
}

napi_status napi_typeof(napi_env env, napi_value value, napi_valuetype *result)
{
    static const uint8_t types[] = {
        [TYPEOF_UNDEFINED] = napi_undefined, [TYPEOF_BOOLEAN] = napi_boolean, [TYPEOF_NUMBER] = napi_number,
        [TYPEOF_STRING] = napi_string,       [TYPEOF_SYMBOL] = napi_symbol,   [TYPEOF_BIGINT] = napi_bigint,
        [TYPEOF_FUNCTION] = napi_function,   [TYPEOF_OBJECT] = napi_object,
    };
    ENV_CHECK(value && result);
    Value v = value_of(value);
    *result = is_null(v) ? napi_null : is_object_of(v, CLASS_External) ? napi_external : types[type_of(v)];
    return env_status(env, napi_ok);
}

#define DEFINE_CLASS_TEST(name, Class)                                                          \
    napi_status name(napi_env env, napi_value value, bool *result)                              \
    {                                                                                           \
        ENV_CHECK(value &&result);                                                              \
        return env_answer(env, (vt_maybe)is_object_of(value_of(value), CLASS_##Class), result); \
    }

DEFINE_CLASS_TEST(napi_is_array, Array)
DEFINE_CLASS_TEST(napi_is_arraybuffer, ArrayBuffer)
DEFINE_CLASS_TEST(napi_is_dataview, DataView)
DEFINE_CLASS_TEST(napi_is_date, Date)
DEFINE_CLASS_TEST(napi_is_error, Error)
DEFINE_CLASS_TEST(napi_is_promise, Promise)
DEFINE_CLASS_TEST(napi_is_typedarray, TypedArray)
DEFINE_CLASS_TEST(node_api_is_sharedarraybuffer, SharedArrayBuffer)

napi_status napi_strict_equals(napi_env env, napi_value a, napi_value b, bool *result)
{
    ENV_ENTER_SCRIPT(a && b && result);
    return env_answer(env, (vt_maybe)vt_strict_equals(isolate, local(a), local(b)), result);
}

napi_status napi_coerce_to_bool(napi_env env, napi_value value, napi_value *result)
{
    ENV_ENTER_SCRIPT(value && result);
    return env_give(env, vt_boolean(vt_to_boolean(local(value))), result);
}

napi_status napi_coerce_to_number(napi_env env, napi_value value, napi_value *result)
{
    ENV_ENTER_SCRIPT(value && result);
    double number;
    REQUIRE(vt_to_number(isolate, local(value), &number), napi_number_expected);
    return env_give(env, vt_number_new(isolate, number), result);
}

napi_status napi_coerce_to_object(napi_env env, napi_value value, napi_value *result)
{
    ENV_ENTER_SCRIPT(value && result);
    REQUIRE_OBJECT(object, value);
    return env_give(env, object, result);
}

napi_status napi_coerce_to_string(napi_env env, napi_value value, napi_value *result)
{
    ENV_ENTER_SCRIPT(value && result);
    vt_value string = vt_convert(isolate, local(value), VT_TO_STRING);
    REQUIRE(string, napi_string_expected);
    return env_give(env, string, result);
}

napi_status napi_run_script(napi_env env, napi_value source, napi_value *result)
{
    ENV_ENTER_SCRIPT(source && result);
    REQUIRE(is_string(value_of(source)), napi_string_expected);
    vt_script script = vt_script_compile(isolate, local(source), NULL);
    vt_value value = script ? vt_script_run(isolate, script) : NULL;
    REQUIRE(value, napi_generic_failure);
    return env_give(env, value, result);
}
