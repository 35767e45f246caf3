// primitive.h: what the builtins of Boolean, Number, BigInt and Symbol share.
#pragma once

#include "builtins/builtins.h"

#define PRIMITIVE_WRAPPER_CLASS                                             \
    {                                                                       \
        .size = sizeof(PrimitiveWrapper),                                   \
        .gc.references = REFERENCES(PrimitiveWrapper, primitive, primitive) \
    }

static inline Value unwrap_if(Value v, ClassId wrapper_class)
{
    const PrimitiveWrapper *wrapper = as_object_of(v, wrapper_class);
    return wrapper ? wrapper->primitive : v;
}

// The receiver's primitive value, or a TypeError: THIS_PRIMITIVE(Number, is_number, "toFixed").
#define THIS_PRIMITIVE(Type, is_type, method)                                                           \
    ({                                                                                                  \
        Value primitive_ = unwrap_if(receiver, CLASS_##Type##Wrapper);                                  \
        if (UNLIKELY(!is_type(primitive_)))                                                             \
            return throw_type_error(iso, "%s.prototype.%s requires that 'this' be a %s", #Type, method, \
                                    #Type);                                                             \
        primitive_;                                                                                     \
    })

// What a constructor returns: the primitive when called, and a wrapper under `new`.
static inline Value wrap_if_constructing(Isolate *iso, Args args, Value primitive, ClassId class_id,
                                         Intrinsic prototype)
{
    if (is_undefined(args_new_target(args)))
        return primitive;
    PrimitiveWrapper *wrapper =
        as_pointer(TRY(create_from_constructor(iso, args_new_target(args), class_id, prototype)));
    STORE(iso, wrapper, primitive, primitive);
    return from_cell(wrapper);
}

// The argument of toString(), as an int32.
Value to_radix(Isolate *iso, Value v);
// Puts commas between the thousands of a numeral, as the default locale does.
Value group_thousands(Isolate *iso, Text numeral);
