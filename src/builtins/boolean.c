// boolean.c: Boolean and its prototype.
#include "builtins/primitive.h"

const ClassInfo BooleanWrapper_class = PRIMITIVE_WRAPPER_CLASS;

// #sec-boolean-constructor-boolean-value
static Value boolean_constructor(Isolate *iso, Value receiver, Args args)
{
    Value truth = from_bool(to_boolean(arg(args, 0)));
    return wrap_if_constructing(iso, args, truth, CLASS_BooleanWrapper, INTRINSIC_BooleanPrototype);
}

static Value boolean_to_string(Isolate *iso, Value receiver, Args args)
{
    return to_string(iso, THIS_PRIMITIVE(Boolean, is_boolean, "toString"));
}

static Value boolean_value_of(Isolate *iso, Value receiver, Args args)
{
    return THIS_PRIMITIVE(Boolean, is_boolean, "valueOf");
}

static void finish_prototype(Isolate *iso, Object *prototype)
{
    ((PrimitiveWrapper *)prototype)->primitive = VALUE_FALSE;
}

static const PropertySpec constructor_properties[] = {PROTOTYPE(Boolean)};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Boolean),
    METHOD(ATOM_toString, boolean_to_string, 0),
    METHOD(ATOM_valueOf, boolean_value_of, 0),
};

const IntrinsicSpec Boolean_spec = {PROPERTIES(constructor_properties),
                                    AS_CONSTRUCTOR(ATOM_Boolean, boolean_constructor, 1)};
const IntrinsicSpec BooleanPrototype_spec = {PROPERTIES(prototype_properties),
                                             .class_id = CLASS_BooleanWrapper, .finish = finish_prototype};
