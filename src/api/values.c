// values.c: primitives, tests and conversions.
#include <stdlib.h>

#include "api/api.h"
#include "builtins/json/json.h"
#include "unicode/utf.h"
#include "vm/bigint.h"

_Static_assert(VT_BITS_NULL == BITS_NULL && VT_BITS_FALSE == BITS_FALSE && VT_BITS_TRUE == BITS_TRUE &&
                   VT_BITS_UNDEFINED == BITS_UNDEFINED && VT_BITS_INT32_TAG == INT_TAG &&
                   sizeof(vt_slot) == sizeof(Value),
               "the public header encodes values as the engine does");

Value api_string(Isolate *iso, const char *utf8) { return string_from_utf8(iso, utf8, strlen(utf8)); }

Value api_key(Isolate *iso, const char *utf8)
{
    size_t length = strlen(utf8);
    if (ascii_prefix_length(utf8, length) == length)
        return text_to_key(iso, text_latin1(utf8, length));
    return string_to_key(iso, as_string(TRY(string_from_utf8(iso, utf8, length))));
}

vt_value vt_number_new(vt_isolate *isolate, double number)
{
    return wrap(&api_of(isolate)->engine, from_number(number));
}

double vt_number_value(vt_value number) { return as_number(UNWRAP_IF(is_number, number, "a number")); }

static vt_kind kind_of_object(Value object)
{
    static const uint8_t kinds[CLASS_COUNT] = {
        [CLASS_Proxy] = VT_PROXY,
        [CLASS_Array] = VT_ARRAY,
        [CLASS_Error] = VT_ERROR,
        [CLASS_Date] = VT_DATE,
        [CLASS_RegExp] = VT_REGEXP,
        [CLASS_Map] = VT_MAP,
        [CLASS_Set] = VT_SET,
        [CLASS_Promise] = VT_PROMISE,
        [CLASS_ArrayBuffer] = VT_ARRAY_BUFFER,
        [CLASS_SharedArrayBuffer] = VT_SHARED_ARRAY_BUFFER,
        [CLASS_TypedArray] = VT_TYPED_ARRAY,
        [CLASS_DataView] = VT_DATA_VIEW,
    };
    vt_kind kind = kinds[object_class(as_object(object))];
    return kind ? kind : is_callable(object) ? VT_FUNCTION : VT_OBJECT;
}

vt_kind vt_kind_of(vt_value value)
{
    Value v = UNWRAP(value);
    switch (type_of(v)) {
    case TYPEOF_UNDEFINED: return VT_UNDEFINED;
    case TYPEOF_BOOLEAN: return VT_BOOLEAN;
    case TYPEOF_NUMBER: return VT_NUMBER;
    case TYPEOF_BIGINT: return VT_BIGINT;
    case TYPEOF_STRING: return VT_STRING;
    case TYPEOF_SYMBOL: return VT_SYMBOL;
    default: return is_null(v) ? VT_NULL : kind_of_object(v);
    }
}

bool vt_is_callable(vt_value value) { return is_callable(UNWRAP(value)); }

bool vt_strict_equals(vt_isolate *isolate, vt_value a, vt_value b)
{
    API_ENTER_CONTEXT(isolate);
    return api_maybe(iso, strictly_equal(iso, UNWRAP(a), UNWRAP(b))) == VT_YES;
}

bool vt_to_boolean(vt_value value) { return to_boolean(UNWRAP(value)); }

bool vt_to_number(vt_isolate *isolate, vt_value value, double *result)
{
    API_ENTER_CONTEXT(isolate);
    Value number = to_number(iso, UNWRAP(value));
    if (!api_status(iso, number))
        return false;
    *result = as_number(number);
    return true;
}

bool vt_to_int32(vt_isolate *isolate, vt_value value, int32_t *result)
{
    API_ENTER_CONTEXT(isolate);
    Value number = to_int32(iso, UNWRAP(value));
    if (!api_status(iso, number))
        return false;
    *result = as_int(number);
    return true;
}

// Unlike the implicit conversion, `String(v)` accepts a symbol.
static Value string_of(Isolate *iso, Value v)
{
    return is_symbol(v) ? format_string(iso, "%V", v) : to_string(iso, v);
}

vt_value vt_to_string(vt_isolate *isolate, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, string_of(iso, UNWRAP(value)));
}

vt_value vt_string_from_utf8(vt_isolate *isolate, const char *bytes, size_t length)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, string_from_utf8(iso, bytes, length));
}

vt_value vt_string_new(vt_isolate *isolate, const char *text)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_string(iso, text));
}

vt_value vt_string_from_utf16(vt_isolate *isolate, const uint16_t *units, size_t length)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, length > UINT32_MAX ? throw_invalid_string_length(iso)
                                               : string_from_text(iso, text_utf16(units, length)));
}

size_t vt_string_length(vt_value string) { return string_length(UNWRAP_STRING(string)); }

static Value copy_as_utf8(Isolate *iso, Value v, vt_utf8 *result)
{
    Text text = TRY_TEXT(iso, string_of(iso, v));
    size_t size = text_utf8_size(text);
    result->bytes = malloc(size + 1);
    if (!result->bytes)
        return throw_allocation_failure(iso, size);
    result->length = text_to_utf8(text, result->bytes, size, NULL);
    result->bytes[size] = '\0';
    return VALUE_UNDEFINED;
}

vt_utf8 vt_to_utf8(vt_isolate *isolate, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    vt_utf8 result = {0};
    api_status(iso, copy_as_utf8(iso, UNWRAP(value), &result));
    return result;
}

void vt_utf8_dispose(vt_utf8 text) { free(text.bytes); }

vt_value vt_bigint_new(vt_isolate *isolate, int64_t number)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(bigint_from_int64(iso, number)));
}

int64_t vt_bigint_value(vt_value bigint)
{
    return bigint_to_int64(as_bigint(UNWRAP_IF(is_bigint, bigint, "a BigInt")));
}

vt_value vt_symbol_new(vt_isolate *isolate, vt_value description)
{
    API_ENTER(isolate);
    Value text = UNWRAP(description);
    API_REQUIRE(is_string(text) || is_undefined(text), "'description' is neither a string nor undefined");
    return wrap(iso, from_cell(symbol_new(iso, text, 0)));
}

vt_value vt_json_parse(vt_isolate *isolate, vt_value string)
{
    API_ENTER_CONTEXT(isolate);
    Value flat = string_flatten(iso, UNWRAP_STRING(string));
    return api_handle(iso, is_exception(flat) ? flat : json_parse(iso, flat_text(as_string(flat))));
}

vt_value vt_json_stringify(vt_isolate *isolate, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, json_stringify(iso, UNWRAP(value), VALUE_UNDEFINED, VALUE_UNDEFINED));
}
