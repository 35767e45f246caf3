// number.c: Number and its prototype, parseInt, parseFloat, isNaN and isFinite.
#include "builtins/number.h"
#include "builtins/intl/locale_methods.h"

#include <float.h>

#include "builtins/primitive.h"
#include "vm/bigint.h"
#include "vm/long_pass.h"
#include "vm/numeric_text.h"

enum { MAX_FORMAT_DIGITS = 100, LOCALE_FRACTION_DIGITS = 3 };

const ClassInfo NumberWrapper_class = PRIMITIVE_WRAPPER_CLASS;

#define THIS_NUMBER(method) THIS_PRIMITIVE(Number, is_number, method)

Value global_is_finite(Isolate *iso, Value receiver, Args args)
{
    double number = TRY_NUMBER(to_number(iso, arg(args, 0)));
    return from_bool(isfinite(number));
}

Value global_is_nan(Isolate *iso, Value receiver, Args args)
{
    double number = TRY_NUMBER(to_number(iso, arg(args, 0)));
    return from_bool(isnan(number));
}

// #sec-parsefloat-string
static Value parse_float(Isolate *iso, Value receiver, Args args)
{
    Value input = arg(args, 0);
    if (is_number(input))
        return from_number(as_number(input) + 0.0);
    Text text = TRY_TEXT(iso, to_string(iso, input)), rest = skip_leading_space(&iso->guard, text);
    double number = take_decimal(&iso->guard, &rest);
    TRY(poll_if_long(iso, text.length));
    return from_number(number);
}

static double read_integer(const Guard *guard, Text text, uint32_t radix)
{
    if (radix == 1 || radix > 36)
        return NAN;
    text = skip_leading_space(guard, text);
    bool negative = take_sign(&text);
    if ((radix == 0 || radix == 16) && radix_of_prefix(text) == 16) {
        radix = 16;
        text = text_after(text, 2);
    } else if (radix == 0) {
        radix = 10;
    }
    // This many significant digits give Infinity in any radix, so there is no need to read on.
    enum { ENOUGH_DIGITS = 1100 };
    if (text.length > ENOUGH_DIGITS)
        text = skip_leading_zeros(guard, text);
    text.length = count_leading_digits(guard, text_slice(text, 0, MIN(text.length, ENOUGH_DIGITS)), radix);
    double magnitude = text.length ? parse_radix_digits(guard, text, radix) : NAN;
    return negative ? -magnitude : magnitude;
}

Value text_to_integer(Isolate *iso, Text text, uint32_t radix)
{
    uint32_t small;
    if ((radix == 0 || radix == 10) && read_small_integer(text, &small))
        return from_int((int32_t)small);
    double number = read_integer(&iso->guard, text, radix);
    TRY(poll_if_long(iso, text.length));
    return from_number(number);
}

// #sec-parseint-string-radix
static Value parse_int(Isolate *iso, Value receiver, Args args)
{
    Value input = arg(args, 0), radix_argument = arg(args, 1);
    if (is_number(input) && (is_undefined(radix_argument) || same_bits(radix_argument, from_int(10)))) {
        double magnitude = fabs(as_number(input));
        if (magnitude >= 1 && magnitude < 0x1p53)
            return from_int64((int64_t)as_number(input));
    }
    Text text = TRY_TEXT(iso, to_string(iso, input));
    int32_t radix = is_undefined(radix_argument) ? 0 : as_int(TRY(to_int32(iso, radix_argument)));
    return text_to_integer(iso, text, (uint32_t)radix);
}

// #sec-number-constructor-number-value
static Value number_constructor(Isolate *iso, Value receiver, Args args)
{
    Value number = args.count ? TRY(to_numeric(iso, args.items[0])) : from_int(0);
    if (is_bigint(number))
        number = from_number(bigint_to_number(as_bigint(number)));
    return wrap_if_constructing(iso, args, number, CLASS_NumberWrapper, INTRINSIC_NumberPrototype);
}

static bool is_integer_up_to(Value v, double limit)
{
    return is_int(v) || (is_number(v) && fabs(as_double(v)) <= limit && trunc(as_double(v)) == as_double(v));
}

static Value number_is_finite(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_number(arg(args, 0)) && isfinite(as_number(arg(args, 0))));
}

static Value number_is_nan(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_number(arg(args, 0)) && isnan(as_number(arg(args, 0))));
}

static Value number_is_integer(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_integer_up_to(arg(args, 0), DBL_MAX));
}

static Value number_is_safe_integer(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_integer_up_to(arg(args, 0), (double)MAX_SAFE_INTEGER));
}

static Value rounded_string(Isolate *iso, uint32_t (*format)(double, int, char *), double number,
                            double digits)
{
    char text[ROUNDED_NUMBER_TEXT_SIZE];
    return string_from_text(iso, text_latin1(text, format(number, (int)digits, text)));
}

// #sec-number.prototype.toexponential
static Value number_to_exponential(Isolate *iso, Value receiver, Args args)
{
    Value number = THIS_NUMBER("toExponential");
    double digits = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (!isfinite(as_number(number)))
        return number_to_string(iso, number);
    if (digits < 0 || digits > MAX_FORMAT_DIGITS)
        return throw_range_error(iso, "toExponential() argument must be between 0 and 100");
    return rounded_string(iso, format_exponential, as_number(number),
                          is_undefined(arg(args, 0)) ? AS_MANY_DIGITS_AS_NEEDED : digits);
}

// #sec-number.prototype.tofixed
static Value number_to_fixed(Isolate *iso, Value receiver, Args args)
{
    Value number = THIS_NUMBER("toFixed");
    double digits = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (digits < 0 || digits > MAX_FORMAT_DIGITS)
        return throw_range_error(iso, "toFixed() digits argument must be between 0 and 100");
    return rounded_string(iso, format_fixed, as_number(number), digits);
}

// #sec-number.prototype.toprecision
static Value number_to_precision(Isolate *iso, Value receiver, Args args)
{
    Value number = THIS_NUMBER("toPrecision");
    double digits = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (is_undefined(arg(args, 0)) || !isfinite(as_number(number)))
        return number_to_string(iso, number);
    if (digits < 1 || digits > MAX_FORMAT_DIGITS)
        return throw_range_error(iso, "toPrecision() argument must be between 1 and 100");
    return rounded_string(iso, format_precision, as_number(number), digits);
}

Value to_radix(Isolate *iso, Value v)
{
    Value radix = is_undefined(v) ? from_int(10) : TRY(to_integer_or_infinity(iso, v));
    if (!is_int(radix) || as_int(radix) < 2 || as_int(radix) > 36)
        return throw_range_error(iso, "toString() radix argument must be between 2 and 36");
    return radix;
}

// #sec-number.prototype.tostring
static Value number_to_string_method(Isolate *iso, Value receiver, Args args)
{
    Value number = THIS_NUMBER("toString");
    uint32_t radix = (uint32_t)as_int(TRY(to_radix(iso, arg(args, 0))));
    if (radix == 10)
        return number_to_string(iso, number);
    char text[RADIX_NUMBER_TEXT_SIZE];
    return string_from_text(iso, text_latin1(text, format_radix(as_number(number), radix, text)));
}

Value group_thousands(Isolate *iso, Text numeral)
{
    StringBuilder builder = {.iso = iso};
    if (take_sign(&numeral))
        builder_append_unit(&builder, '-');
    uint32_t whole_digits = count_leading_digits(&GUARD_UNLIMITED, numeral, 10);
    for (uint32_t i = 0; i < numeral.length; i++) {
        if (i && i < whole_digits && (whole_digits - i) % 3 == 0)
            builder_append_unit(&builder, ',');
        builder_append_unit(&builder, text_at(numeral, i));
    }
    return builder_finish(&builder);
}

static Value number_to_locale_string(Isolate *iso, Value receiver, Args args)
{
    Value value = THIS_NUMBER("toLocaleString"), localized = intl_format_numeric(iso, value, args);
    if (!is_hole(localized))
        return localized;
    double number = as_number(value);
    if (!isfinite(number))
        return format_string(iso, "%s", isnan(number) ? "NaN" : number < 0 ? "-∞" : "∞");
    char text[RADIX_NUMBER_TEXT_SIZE];
    return group_thousands(iso, text_latin1(text, format_plain(number, LOCALE_FRACTION_DIGITS, text)));
}

static Value number_value_of(Isolate *iso, Value receiver, Args args) { return THIS_NUMBER("valueOf"); }

static void finish_prototype(Isolate *iso, Object *prototype)
{
    ((PrimitiveWrapper *)prototype)->primitive = from_int(0);
}

static const PropertySpec constructor_properties[] = {
    PROTOTYPE(Number),
    METHOD(ATOM_isFinite, number_is_finite, 1),
    METHOD(ATOM_isInteger, number_is_integer, 1),
    METHOD(ATOM_isNaN, number_is_nan, 1),
    METHOD(ATOM_isSafeInteger, number_is_safe_integer, 1),
    INTRINSIC_VALUE(ATOM_parseFloat, INTRINSIC_ParseFloat, HIDDEN),
    INTRINSIC_VALUE(ATOM_parseInt, INTRINSIC_ParseInt, HIDDEN),
    NUMBER_VALUE(ATOM_MAX_VALUE, DBL_MAX),
    NUMBER_VALUE(ATOM_MIN_VALUE, DBL_TRUE_MIN),
    NUMBER_VALUE(ATOM_NaN, NAN),
    NUMBER_VALUE(ATOM_NEGATIVE_INFINITY, -INFINITY),
    NUMBER_VALUE(ATOM_POSITIVE_INFINITY, INFINITY),
    NUMBER_VALUE(ATOM_MAX_SAFE_INTEGER, (double)MAX_SAFE_INTEGER),
    NUMBER_VALUE(ATOM_MIN_SAFE_INTEGER, -(double)MAX_SAFE_INTEGER),
    NUMBER_VALUE(ATOM_EPSILON, DBL_EPSILON),
};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Number),
    METHOD(ATOM_toExponential, number_to_exponential, 1),
    METHOD(ATOM_toFixed, number_to_fixed, 1),
    METHOD(ATOM_toPrecision, number_to_precision, 1),
    METHOD(ATOM_toString, number_to_string_method, 1),
    METHOD(ATOM_valueOf, number_value_of, 0),
    METHOD(ATOM_toLocaleString, number_to_locale_string, 0),
};

const IntrinsicSpec ParseFloat_spec = {AS_FUNCTION(ATOM_parseFloat, parse_float, 1)};
const IntrinsicSpec ParseInt_spec = {AS_FUNCTION(ATOM_parseInt, parse_int, 2)};
const IntrinsicSpec Number_spec = {PROPERTIES(constructor_properties),
                                   AS_CONSTRUCTOR(ATOM_Number, number_constructor, 1)};
const IntrinsicSpec NumberPrototype_spec = {PROPERTIES(prototype_properties), .class_id = CLASS_NumberWrapper,
                                            .finish = finish_prototype};
