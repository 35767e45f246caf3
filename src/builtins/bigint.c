// bigint.c: BigInt and its prototype.
#include "vm/bigint.h"
#include "builtins/intl/locale_methods.h"
#include "builtins/primitive.h"

const ClassInfo BigIntWrapper_class = PRIMITIVE_WRAPPER_CLASS;

#define THIS_BIGINT(method) as_bigint(THIS_PRIMITIVE(BigInt, is_bigint, method))

// #sec-bigint-constructor-number-value
static Value bigint_constructor(Isolate *iso, Value receiver, Args args)
{
    if (!is_undefined(args_new_target(args)))
        return throw_type_error(iso, "BigInt is not a constructor");
    Value primitive = TRY(to_primitive(iso, arg(args, 0), HINT_NUMBER));
    return is_number(primitive) ? bigint_from_number(iso, as_number(primitive)) : to_bigint(iso, primitive);
}

// #sec-bigint.asintn and #sec-bigint.asuintn. The variant tells whether the result is signed.
static Value bigint_as_n_bits(Isolate *iso, Value receiver, Args args)
{
    uint64_t bits =
        TRY_LENGTH(to_index(iso, arg(args, 0), "Invalid value: not (convertible to) a safe integer"));
    return bigint_wrap(iso, as_bigint(TRY(to_bigint(iso, arg(args, 1)))), bits, callee_variant(args));
}

static Value bigint_to_string_method(Isolate *iso, Value receiver, Args args)
{
    BigInt *x = THIS_BIGINT("toString");
    return bigint_to_string(iso, x, (uint32_t)as_int(TRY(to_radix(iso, arg(args, 0)))));
}

static Value bigint_to_locale_string(Isolate *iso, Value receiver, Args args)
{
    BigInt *x = THIS_BIGINT("toLocaleString");
    Value localized = intl_format_numeric(iso, from_cell(x), args);
    return is_hole(localized) ? group_thousands(iso, TRY_TEXT(iso, bigint_to_string(iso, x, 10))) : localized;
}

static Value bigint_value_of(Isolate *iso, Value receiver, Args args)
{
    return from_cell(THIS_BIGINT("valueOf"));
}

static const PropertySpec constructor_properties[] = {
    PROTOTYPE(BigInt),
    METHOD_VARIANT(ATOM_asUintN, bigint_as_n_bits, 2, false),
    METHOD_VARIANT(ATOM_asIntN, bigint_as_n_bits, 2, true),
};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(BigInt),
    METHOD(ATOM_toLocaleString, bigint_to_locale_string, 0),
    METHOD(ATOM_toString, bigint_to_string_method, 0),
    METHOD(ATOM_valueOf, bigint_value_of, 0),
    TO_STRING_TAG(ATOM_BigInt),
};

const IntrinsicSpec BigInt_spec = {PROPERTIES(constructor_properties),
                                   AS_CONSTRUCTOR(ATOM_BigInt, bigint_constructor, 1)};
const IntrinsicSpec BigIntPrototype_spec = {PROPERTIES(prototype_properties)};
