// convert.c: the specification's type conversions, past the cases that convert.h settles inline.
#include "base/decimal.h"
#include "vm/bigint.h"
#include "vm/long_pass.h"
#include "vm/numeric_text.h"
#include "vm/realm.h"

Value type_name(TypeOf type)
{
    static const uint16_t names[] = {
        [TYPEOF_UNDEFINED] = ATOM_undefined, [TYPEOF_OBJECT] = ATOM_object, [TYPEOF_BOOLEAN] = ATOM_boolean,
        [TYPEOF_NUMBER] = ATOM_number,       [TYPEOF_STRING] = ATOM_string, [TYPEOF_SYMBOL] = ATOM_symbol,
        [TYPEOF_FUNCTION] = ATOM_function,   [TYPEOF_BIGINT] = ATOM_bigint,
    };
    return atom_value(names[type]);
}

int32_t huge_double_to_int32(double d)
{
    // An infinity or NaN reads as a multiple of 2^32 too.
    Binary value = binary_of(d);
    uint32_t magnitude = value.exponent < 32 ? (uint32_t)(value.significand << value.exponent) : 0;
    return (int32_t)(d < 0 ? -magnitude : magnitude);
}

static Value throw_no_primitive(Isolate *iso)
{
    return throw_type_error(iso, "Cannot convert object to primitive value");
}

// #sec-ordinarytoprimitive
Value ordinary_to_primitive(Isolate *iso, Object *object, PrimitiveHint hint)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        Key name = (hint == HINT_STRING) == (attempt == 0) ? KEY(toString) : KEY(valueOf);
        Value method = TRY(object_get(iso, object, name));
        if (!is_callable(method))
            continue;
        Value result = TRY(CALL(iso, method, from_cell(object)));
        if (!is_object(result))
            return result;
    }
    return throw_no_primitive(iso);
}

// #sec-toprimitive
Value to_primitive(Isolate *iso, Value v, PrimitiveHint hint)
{
    static const uint16_t hints[] = {
        [HINT_DEFAULT] = ATOM_default, [HINT_NUMBER] = ATOM_number, [HINT_STRING] = ATOM_string};
    if (!is_object(v))
        return v;
    Value method = TRY(get_method(iso, v, SYMBOL_KEY(toPrimitive)));
    if (is_undefined(method))
        return ordinary_to_primitive(iso, as_object(v), hint);
    Value result = TRY(CALL(iso, method, v, atom_value(hints[hint])));
    return is_object(result) ? throw_no_primitive(iso) : result;
}

double read_numeral(const Guard *guard, Text text)
{
    text = trim_space(guard, text);
    if (!text.length)
        return 0;
    uint32_t radix = radix_of_prefix(text);
    if (radix) {
        Text digits = text_after(text, 2);
        return is_all_digits(guard, digits, radix) ? parse_radix_digits(guard, digits, radix) : NAN;
    }
    double number = take_decimal(guard, &text);
    return text.length ? NAN : number;
}

// #sec-stringtonumber
Value text_to_number(Isolate *iso, Text text)
{
    uint32_t small;
    if (read_small_integer(text, &small))
        return from_int((int32_t)small);
    double number = read_numeral(&iso->guard, text);
    TRY(poll_if_long(iso, text.length));
    return from_number(number);
}

Value to_number_slow(Isolate *iso, Value v)
{
    if (!is_cell(v))
        return is_number(v) ? v : is_undefined(v) ? VALUE_NAN : from_int(is_true(v));
    switch (as_cell(v)->kind) {
    case CELL_String: return text_to_number(iso, TRY_TEXT(iso, v));
    case CELL_Symbol: return throw_type_error(iso, "Cannot convert a Symbol value to a number");
    case CELL_BigInt: return throw_type_error(iso, "Cannot convert a BigInt value to a number");
    default: return to_number(iso, TRY(to_primitive(iso, v, HINT_NUMBER)));
    }
}

Value to_numeric(Isolate *iso, Value v)
{
    if (is_object(v))
        v = TRY(to_primitive(iso, v, HINT_NUMBER));
    return is_bigint(v) ? v : to_number(iso, v);
}

Value to_string_slow(Isolate *iso, Value v)
{
    if (is_number(v))
        return number_to_string(iso, v);
    if (!is_cell(v))
        return atom_value(is_undefined(v) ? ATOM_undefined
                          : is_null(v)    ? ATOM_null
                          : is_true(v)    ? ATOM_true
                                          : ATOM_false);
    switch (as_cell(v)->kind) {
    case CELL_String: return v;
    case CELL_Symbol: return throw_type_error(iso, "Cannot convert a Symbol value to a string");
    case CELL_BigInt: return bigint_to_string(iso, as_bigint(v), 10);
    default: return to_string(iso, TRY(to_primitive(iso, v, HINT_STRING)));
    }
}

Value to_object_slow(Isolate *iso, Value v)
{
    static const uint8_t wrappers[] = {
        [TYPEOF_BOOLEAN] = CLASS_BooleanWrapper, [TYPEOF_NUMBER] = CLASS_NumberWrapper,
        [TYPEOF_STRING] = CLASS_StringWrapper,   [TYPEOF_SYMBOL] = CLASS_SymbolWrapper,
        [TYPEOF_BIGINT] = CLASS_BigIntWrapper,
    };
    if (is_object(v))
        return v;
    if (is_nullish(v))
        return throw_type_error(iso, "Cannot convert undefined or null to object");
    PrimitiveWrapper *wrapper = object_new(iso, wrappers[type_of(v)], primitive_prototype(iso, v));
    STORE(iso, wrapper, primitive, v);
    return from_cell(wrapper);
}

Value to_property_key_slow(Isolate *iso, Value v)
{
    if (is_object(v))
        v = TRY(to_primitive(iso, v, HINT_STRING));
    if (is_symbol(v))
        return v;
    if (is_number(v)) {
        double number = as_number(v);
        if (number >= 0 && number <= MAX_ARRAY_INDEX && (uint32_t)number == number)
            return key_as_word(key_from_index((uint32_t)number));
    }
    return string_to_key(iso, as_string(TRY(to_string(iso, v))));
}

// #sec-tobigint
Value to_bigint(Isolate *iso, Value v)
{
    v = TRY(to_primitive(iso, v, HINT_NUMBER));
    if (is_bigint(v))
        return v;
    if (is_boolean(v))
        return from_cell(bigint_from_int64(iso, is_true(v)));
    if (!is_string(v))
        return throw_type_error(iso, "Cannot convert %V to a BigInt", v);
    Value parsed = TRY(bigint_from_text(iso, TRY_TEXT(iso, v)));
    return is_undefined(parsed) ? throw_syntax_error(iso, "Cannot convert %V to a BigInt", v) : parsed;
}

Value to_integer_or_infinity(Isolate *iso, Value v)
{
    if (is_int(v))
        return v;
    double number = TRY_NUMBER(to_number(iso, v));
    return isnan(number) ? from_int(0) : from_number(trunc(number) + 0.0);
}

Value to_length(Isolate *iso, Value v)
{
    if (is_int(v))
        return as_int(v) < 0 ? from_int(0) : v;
    double integer = TRY_NUMBER(to_integer_or_infinity(iso, v));
    return from_number(integer <= 0 ? 0 : MIN(integer, (double)MAX_SAFE_INTEGER));
}

Value to_index(Isolate *iso, Value v, const char *message)
{
    Value integer = TRY(to_integer_or_infinity(iso, v));
    double index = as_number(integer);
    return index >= 0 && index <= (double)MAX_SAFE_INTEGER ? integer : throw_range_error(iso, message, v);
}

Value to_relative_index(Isolate *iso, Value v, uint64_t length, uint64_t if_undefined)
{
    if (is_undefined(v))
        return from_int64((int64_t)if_undefined);
    int64_t end = (int64_t)length, index = as_int(v);
    if (!is_int(v)) {
        double integer = TRY_NUMBER(to_integer_or_infinity(iso, v));
        index = (int64_t)MAX(MIN(integer, 0x1p60), -0x1p60);
    }
    return from_int64(index < 0 ? MAX(end + index, 0) : MIN(index, end));
}
