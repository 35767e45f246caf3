// symbol.c: Symbol and its prototype.
#include "builtins/primitive.h"
#include "vm/describe.h"
#include "vm/symbol_registry.h"

const ClassInfo SymbolWrapper_class = PRIMITIVE_WRAPPER_CLASS;

// #sec-symbol-description
static Value symbol_constructor(Isolate *iso, Value receiver, Args args)
{
    if (!is_undefined(args_new_target(args)))
        return throw_type_error(iso, "Symbol is not a constructor");
    Value description = arg(args, 0);
    if (!is_undefined(description))
        description = TRY(string_flatten(iso, as_string(TRY(to_string(iso, description)))));
    return from_cell(symbol_new(iso, description, 0));
}

static Value symbol_for_method(Isolate *iso, Value receiver, Args args)
{
    return symbol_for(iso, ROOT_symbol_registry, as_string(TRY(to_string(iso, arg(args, 0)))));
}

static Value symbol_key_for(Isolate *iso, Value receiver, Args args)
{
    Value v = arg(args, 0);
    if (!is_symbol(v))
        return throw_type_error(iso, "%V is not a symbol", v);
    return as_cell(v)->flags & SYMBOL_REGISTERED ? as_symbol(v)->description : VALUE_UNDEFINED;
}

static Value symbol_to_string(Isolate *iso, Value receiver, Args args)
{
    StringBuilder builder = {.iso = iso};
    builder_append_description(&builder, THIS_PRIMITIVE(Symbol, is_symbol, "toString"));
    return builder_finish(&builder);
}

static Value symbol_value_of(Isolate *iso, Value receiver, Args args)
{
    return THIS_PRIMITIVE(Symbol, is_symbol, "valueOf");
}

static Value symbol_description(Isolate *iso, Value receiver, Args args)
{
    return as_symbol(THIS_PRIMITIVE(Symbol, is_symbol, "description"))->description;
}

#define WELL_KNOWN(name) ATOM_VALUE(ATOM_##name, SYM_##name, 0)

static const PropertySpec constructor_properties[] = {
    PROTOTYPE(Symbol),
    METHOD(ATOM_for, symbol_for_method, 1),
    METHOD(ATOM_keyFor, symbol_key_for, 1),
    WELL_KNOWN(asyncIterator),
    WELL_KNOWN(hasInstance),
    WELL_KNOWN(isConcatSpreadable),
    WELL_KNOWN(iterator),
    WELL_KNOWN(match),
    WELL_KNOWN(matchAll),
    WELL_KNOWN(replace),
    WELL_KNOWN(search),
    WELL_KNOWN(species),
    WELL_KNOWN(split),
    WELL_KNOWN(toPrimitive),
    WELL_KNOWN(toStringTag),
    WELL_KNOWN(unscopables),
    WELL_KNOWN(dispose),
    WELL_KNOWN(asyncDispose),
};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Symbol),
    METHOD(ATOM_toString, symbol_to_string, 0),
    METHOD(ATOM_valueOf, symbol_value_of, 0),
    GETTER(ATOM_description, symbol_description),
    TO_STRING_TAG(ATOM_Symbol),
    METHOD_WITH(SYM_toPrimitive, symbol_value_of, 1, CONFIGURABLE, 0),
};

const IntrinsicSpec Symbol_spec = {PROPERTIES(constructor_properties),
                                   AS_CONSTRUCTOR(ATOM_Symbol, symbol_constructor, 0)};
const IntrinsicSpec SymbolPrototype_spec = {PROPERTIES(prototype_properties)};
