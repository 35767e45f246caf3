// builtins.h: what a file of builtins starts from.
//
// A builtin is an Entry. A constructor is called with an undefined receiver, and finds new.target in its
// arguments. A file ends with its PropertySpec tables and IntrinsicSpecs, in the order that V8 lists them.
#pragma once

#include "base/limits.h"
#include "vm/iteration.h"
#include "vm/operations.h"
#include "vm/operators.h"
#include "vm/realm.h"
#include "vm/string_builder.h"

// The `data` of the running native function, and the variant that its table gave it.
static inline Value callee_data(Args args) { return ((NativeFunction *)args_callee(args))->data; }
static inline int callee_variant(Args args) { return as_int(callee_data(args)); }
// For messages.
static inline Value callee_name(Args args) { return atom_value(((NativeFunction *)args_callee(args))->name); }

// The receiver's struct, or a TypeError that names the method: THIS_OF(Map, "Map.prototype.get").
#define THIS_OF(Class, method)                                         \
    ({                                                                 \
        if (UNLIKELY(!is_object_of(receiver, CLASS_##Class)))          \
            return throw_incompatible_receiver(iso, method, receiver); \
        as_pointer(receiver);                                          \
    })

static inline Value require_callable(Isolate *iso, Value v)
{
    return is_callable(v) ? v : throw_not_callable(iso, v);
}

// Gives new.target.
static inline Value require_new(Isolate *iso, Args args, const char *constructor)
{
    Value new_target = args_new_target(args);
    return is_undefined(new_target) ? throw_type_error(iso, "Constructor %s requires 'new'", constructor)
                                    : new_target;
}

// For [Symbol.species] getters and [Symbol.iterator] methods.
Value return_receiver(Isolate *iso, Value receiver, Args args);
