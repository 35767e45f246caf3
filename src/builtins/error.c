// error.c: Error and the constructors that derive from it.
#include "builtins/builtins.h"

#include "vm/stack_trace.h"

// A constructor's variant is its prototype. Frames of subclass constructors stay out of the trace.
static Value create_error(Isolate *iso, Args args, Value message)
{
    Value new_target = args_new_target(args);
    Intrinsic prototype = callee_variant(args);
    Object *error = is_undefined(new_target) || as_pointer(new_target) == args_callee(args)
                        ? builtin_object_new(iso, CLASS_Error, prototype)
                        : as_object(TRY(create_from_constructor(iso, new_target, CLASS_Error, prototype)));
    error_add_stack(iso, error, new_target);
    if (!is_undefined(message))
        TRY(object_add_property(iso, error, KEY(message), TRY(to_string(iso, message)), HIDDEN));
    return from_cell(error);
}

// #sec-installerrorcause
static Value install_cause(Isolate *iso, Value error, Value options)
{
    if (is_object(options) && TRY_BOOL(object_has_property(iso, as_object(options), KEY(cause)))) {
        Value cause = TRY(object_get(iso, as_object(options), KEY(cause)));
        TRY(object_add_property(iso, as_object(error), KEY(cause), cause, HIDDEN));
    }
    return error;
}

// #sec-error-message and #sec-nativeerror
static Value error_constructor(Isolate *iso, Value receiver, Args args)
{
    return install_cause(iso, TRY(create_error(iso, args, arg(args, 0))), arg(args, 1));
}

// #sec-aggregate-error
static Value aggregate_error_constructor(Isolate *iso, Value receiver, Args args)
{
    Value error = TRY(install_cause(iso, TRY(create_error(iso, args, arg(args, 1))), arg(args, 2)));
    Object *errors = array_new(iso);
    TRY(iterate_into_array(iso, arg(args, 0), errors));
    TRY(object_add_property(iso, as_object(error), KEY(errors), from_cell(errors), HIDDEN));
    return error;
}

// #sec-suppressederror
static Value suppressed_error_constructor(Isolate *iso, Value receiver, Args args)
{
    Value error = TRY(create_error(iso, args, arg(args, 2)));
    TRY(object_add_property(iso, as_object(error), KEY(error), arg(args, 0), HIDDEN));
    TRY(object_add_property(iso, as_object(error), KEY(suppressed), arg(args, 1), HIDDEN));
    return error;
}

static Value capture_stack_trace(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(arg(args, 0)) || is_object_of(arg(args, 0), CLASS_Proxy))
        return throw_type_error(iso, "Invalid argument %V", arg(args, 0));
    TRY(object_capture_stack(iso, as_object(arg(args, 0)), arg(args, 1)));
    return VALUE_UNDEFINED;
}

// #sec-error.iserror
static Value is_error(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_object_of(arg(args, 0), CLASS_Error));
}

static Value error_prototype_to_string(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(receiver))
        return throw_incompatible_receiver(iso, "Error.prototype.toString", receiver);
    return error_to_string(iso, as_object(receiver));
}

static const PropertySpec error_properties[] = {
    PROTOTYPE(Error),
    METHOD(ATOM_captureStackTrace, capture_stack_trace, 2),
    METHOD(ATOM_isError, is_error, 1),
    {.key = ATOM_stackTraceLimit,
     .kind = SPEC_NUMBER,
     .attributes = ALL_ATTRIBUTES,
     .constant = DEFAULT_STACK_TRACE_LIMIT},
};

static const PropertySpec error_prototype_properties[] = {
    CONSTRUCTOR(Error),
    ATOM_VALUE(ATOM_name, ATOM_Error, HIDDEN),
    ATOM_VALUE(ATOM_message, ATOM_empty, HIDDEN),
    METHOD(ATOM_toString, error_prototype_to_string, 0),
};

const IntrinsicSpec Error_spec = {AS_CONSTRUCTOR(ATOM_Error, error_constructor, 1),
                                  .variant = INTRINSIC_ErrorPrototype, PROPERTIES(error_properties)};
const IntrinsicSpec ErrorPrototype_spec = {PROPERTIES(error_prototype_properties)};

#define DERIVED_ERROR(Name, atom, constructor, length)                                                       \
    static const PropertySpec Name##_properties[] = {PROTOTYPE(Name)};                                       \
    static const PropertySpec Name##_prototype_properties[] = {                                              \
        CONSTRUCTOR(Name), ATOM_VALUE(ATOM_name, atom, HIDDEN),                                              \
        ATOM_VALUE(ATOM_message, ATOM_empty, HIDDEN)};                                                       \
    const IntrinsicSpec Name##_spec = {AS_CONSTRUCTOR(atom, constructor, length), .parent = INTRINSIC_Error, \
                                       .variant = INTRINSIC_##Name##Prototype,                               \
                                       PROPERTIES(Name##_properties)};                                       \
    const IntrinsicSpec Name##Prototype_spec = {.parent = INTRINSIC_ErrorPrototype,                          \
                                                PROPERTIES(Name##_prototype_properties)}

DERIVED_ERROR(EvalError, ATOM_EvalError, error_constructor, 1);
DERIVED_ERROR(RangeError, ATOM_RangeError, error_constructor, 1);
DERIVED_ERROR(ReferenceError, ATOM_ReferenceError, error_constructor, 1);
DERIVED_ERROR(SyntaxError, ATOM_SyntaxError, error_constructor, 1);
DERIVED_ERROR(TypeError, ATOM_TypeError, error_constructor, 1);
DERIVED_ERROR(CompileError, ATOM_CompileError, error_constructor, 1);
DERIVED_ERROR(LinkError, ATOM_LinkError, error_constructor, 1);
DERIVED_ERROR(RuntimeError, ATOM_RuntimeError, error_constructor, 1);
DERIVED_ERROR(UriError, ATOM_URIError, error_constructor, 1);
DERIVED_ERROR(AggregateError, ATOM_AggregateError, aggregate_error_constructor, 2);
DERIVED_ERROR(SuppressedError, ATOM_SuppressedError, suppressed_error_constructor, 3);
