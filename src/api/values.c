// values.c: primitives, tests and conversions.
#include <math.h>
#include <stdlib.h>

#include "api/api.h"
#include "base/text_search.h"
#include "builtins/json/json.h"
#include "unicode/utf.h"
#include "vm/bigint.h"
#include "vm/symbol_registry.h"

_Static_assert(VT_BITS_NULL == BITS_NULL && VT_BITS_FALSE == BITS_FALSE && VT_BITS_TRUE == BITS_TRUE &&
                   VT_BITS_UNDEFINED == BITS_UNDEFINED && VT_BITS_INT32_TAG == INT_TAG &&
                   sizeof(vt_slot) == sizeof(Value),
               "the public header encodes values as the engine does");

// Only converting an object can run a script.
#define API_ENTER_FOR(isolate, handle)                    \
    API_ENTER(isolate);                                   \
    API_REQUIRE(iso->realm || !is_object(UNWRAP(handle)), \
                "there is no current context: call vt_context_enter() first")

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
        [CLASS_WeakMap] = VT_WEAK_MAP,
        [CLASS_WeakSet] = VT_WEAK_SET,
        [CLASS_WeakRef] = VT_WEAK_REF,
        [CLASS_MapIterator] = VT_MAP_ITERATOR,
        [CLASS_SetIterator] = VT_SET_ITERATOR,
        [CLASS_Generator] = VT_GENERATOR,
        [CLASS_AsyncGenerator] = VT_GENERATOR,
        [CLASS_Arguments] = VT_ARGUMENTS,
        [CLASS_MappedArguments] = VT_ARGUMENTS,
        [CLASS_ModuleNamespace] = VT_MODULE_NAMESPACE,
        [CLASS_BooleanWrapper... CLASS_BigIntWrapper] = VT_WRAPPER,
        [CLASS_External] = VT_EXTERNAL,
        [CLASS_WasmModule] = VT_WASM_MODULE,
        [CLASS_WasmMemory] = VT_WASM_MEMORY,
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
    API_ENTER(isolate);
    return api_maybe(iso, strictly_equal(iso, UNWRAP(a), UNWRAP(b))) == VT_YES;
}

bool vt_same_value(vt_isolate *isolate, vt_value a, vt_value b)
{
    API_ENTER(isolate);
    return api_maybe(iso, same_value(iso, UNWRAP(a), UNWRAP(b))) == VT_YES;
}

vt_maybe vt_loose_equals(vt_isolate *isolate, vt_value a, vt_value b)
{
    API_ENTER_CONTEXT(isolate);
    return api_maybe(iso, loosely_equal(iso, UNWRAP(a), UNWRAP(b)));
}

vt_maybe vt_instance_of(vt_isolate *isolate, vt_value value, vt_value constructor)
{
    API_ENTER_CONTEXT(isolate);
    return api_maybe(iso, instance_of(iso, UNWRAP(value), UNWRAP(constructor)));
}

vt_value vt_type_of(vt_isolate *isolate, vt_value value)
{
    return wrap(&api_of(isolate)->engine, type_name(type_of(UNWRAP(value))));
}

bool vt_is_int32(vt_value value)
{
    Value v = UNWRAP(value);
    return is_int(v) || (is_number(v) && is_int(from_number(as_double(v))));
}

bool vt_is_uint32(vt_value value)
{
    Value v = UNWRAP(value);
    return is_number(v) && !signbit(as_number(v)) && (uint32_t)double_to_int32(as_number(v)) == as_number(v);
}

uint32_t vt_identity_hash(vt_isolate *isolate, vt_value value)
{
    API_ENTER(isolate);
    Value v = UNWRAP(value);
    if (is_string(v))
        return api_status(iso, string_flatten(iso, as_string(v))) ? string_hash(as_string(v)) : 1;
    return is_symbol(v) ? as_symbol(v)->hash : object_hash(iso, UNWRAP_OBJECT(value));
}

bool vt_to_boolean(vt_value value) { return to_boolean(UNWRAP(value)); }

bool vt_to_number(vt_isolate *isolate, vt_value value, double *result)
{
    API_ENTER_FOR(isolate, value);
    Value number = to_number(iso, UNWRAP(value));
    if (!api_status(iso, number))
        return false;
    *result = as_number(number);
    return true;
}

bool vt_to_int32(vt_isolate *isolate, vt_value value, int32_t *result)
{
    API_ENTER_FOR(isolate, value);
    Value number = to_int32(iso, UNWRAP(value));
    if (!api_status(iso, number))
        return false;
    *result = as_int(number);
    return true;
}

bool vt_to_uint32(vt_isolate *isolate, vt_value value, uint32_t *result)
{
    API_ENTER_FOR(isolate, value);
    Value number = to_int32(iso, UNWRAP(value));
    if (!api_status(iso, number))
        return false;
    *result = (uint32_t)as_int(number);
    return true;
}

bool vt_to_int64(vt_isolate *isolate, vt_value value, int64_t *result)
{
    API_ENTER_FOR(isolate, value);
    Value whole = to_integer_or_infinity(iso, UNWRAP(value));
    if (!api_status(iso, whole))
        return false;
    double number = as_number(whole);
    *result = number >= 0x1p63 ? INT64_MAX : number < -0x1p63 ? INT64_MIN : (int64_t)number;
    return true;
}

static Value to_array_index(Isolate *iso, Value v)
{
    Key key = TRY_KEY(to_property_key(iso, v));
    return key_is_index(key) ? from_int64(key_index(key)) : VALUE_UNDEFINED;
}

vt_value vt_convert(vt_isolate *isolate, vt_value value, vt_conversion conversion)
{
    API_ENTER_CONTEXT(isolate);
    Value v = UNWRAP(value);
    switch (conversion) {
    case VT_TO_PRIMITIVE: return api_handle(iso, to_primitive(iso, v, HINT_DEFAULT));
    case VT_TO_NUMERIC: return api_handle(iso, to_numeric(iso, v));
    case VT_TO_INTEGER: return api_handle(iso, to_integer_or_infinity(iso, v));
    case VT_TO_BIGINT: return api_handle(iso, to_bigint(iso, v));
    case VT_TO_STRING: return api_handle(iso, to_string(iso, v));
    case VT_TO_DESCRIPTION: return api_handle(iso, format_string(iso, "%V", v));
    case VT_TO_OBJECT: return api_handle(iso, to_object(iso, v));
    case VT_TO_ARRAY_INDEX: return api_handle(iso, to_array_index(iso, v));
    }
    api_misuse(__func__, "'conversion' is unknown");
}

static bool is_wrapper(Value v) { return is_object(v) && kind_of_object(v) == VT_WRAPPER; }

vt_value vt_wrapper_value(vt_isolate *isolate, vt_value wrapper)
{
    const PrimitiveWrapper *object = as_pointer(UNWRAP_IF(is_wrapper, wrapper, "a primitive's wrapper"));
    return wrap(&api_of(isolate)->engine, object->primitive);
}

// Unlike the implicit conversion, `String(v)` accepts a symbol.
static Value string_of(Isolate *iso, Value v)
{
    return is_symbol(v) ? format_string(iso, "%V", v) : to_string(iso, v);
}

vt_value vt_to_string(vt_isolate *isolate, vt_value value)
{
    API_ENTER_FOR(isolate, value);
    return api_handle(iso, string_of(iso, UNWRAP(value)));
}

vt_value vt_string_from_utf8(vt_isolate *isolate, const char *bytes, size_t length)
{
    API_ENTER(isolate);
    return api_handle(iso, string_from_utf8(iso, bytes, length));
}

vt_value vt_string_new(vt_isolate *isolate, const char *text)
{
    API_ENTER(isolate);
    return api_handle(iso, api_string(iso, text));
}

vt_value vt_string_from_utf16(vt_isolate *isolate, const uint16_t *units, size_t length)
{
    API_ENTER(isolate);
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
    API_ENTER_FOR(isolate, value);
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

vt_value vt_bigint_from_words(vt_isolate *isolate, bool is_negative, size_t count, const uint64_t *words)
{
    API_ENTER(isolate);
    return api_handle(iso, bigint_from_limbs(iso, is_negative, words, count));
}

size_t vt_bigint_words(vt_value bigint, bool *is_negative, size_t capacity, uint64_t *words)
{
    const BigInt *x = as_bigint(UNWRAP_IF(is_bigint, bigint, "a BigInt"));
    *is_negative = bigint_is_negative(x);
    for (size_t i = 0; i < MIN(capacity, bigint_length(x)); i++)
        words[i] = x->limbs[i];
    return bigint_length(x);
}

static bool is_description(Value v) { return is_string(v) || is_undefined(v); }

vt_value vt_symbol_new(vt_isolate *isolate, vt_value description)
{
    API_ENTER(isolate);
    return wrap(
        iso, from_cell(symbol_new(iso, UNWRAP_IF(is_description, description, "a string or undefined"), 0)));
}

vt_value vt_private_new(vt_isolate *isolate, vt_value description)
{
    API_ENTER(isolate);
    Value text = UNWRAP_IF(is_description, description, "a string or undefined");
    return wrap(iso, from_cell(symbol_new(iso, text, SYMBOL_PRIVATE)));
}

vt_value vt_symbol_description(vt_isolate *isolate, vt_value symbol)
{
    return wrap(&api_of(isolate)->engine, as_symbol(UNWRAP_IF(is_symbol, symbol, "a symbol"))->description);
}

vt_value vt_symbol_well_known(vt_isolate *isolate, const char *name)
{
    for (Atom atom = SYM_asyncDispose; atom <= SYM_unscopables; atom++) {
        Text description = flat_text(as_string(atoms[atom].symbol.description));
        if (text_equals_ascii(text_slice(description, strlen("Symbol."), description.length), name))
            return wrap(&api_of(isolate)->engine, atom_value(atom));
    }
    return NULL;
}

vt_value vt_symbol_for(vt_isolate *isolate, vt_registry registry, vt_value name)
{
    static const uint8_t roots[] = {[VT_SCRIPT_REGISTRY] = ROOT_symbol_registry,
                                    [VT_HOST_REGISTRY] = ROOT_host_symbol_registry,
                                    [VT_PRIVATE_REGISTRY] = ROOT_private_symbol_registry};
    API_ENTER(isolate);
    API_REQUIRE(registry < ARRAY_LENGTH(roots), "'registry' is unknown");
    return api_handle(iso, symbol_for(iso, roots[registry], UNWRAP_STRING(name)));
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

vt_value vt_json_stringify_indented(vt_isolate *isolate, vt_value value, vt_value gap)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, json_stringify(iso, UNWRAP(value), VALUE_UNDEFINED, UNWRAP(gap)));
}
