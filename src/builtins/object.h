// object.h: what Object shares with Reflect, and the methods that the JIT knows by their entries.
#pragma once

#include "builtins/builtins.h"

enum { LIST_STRINGS = 1 << 0, LIST_SYMBOLS = 1 << 1 };

// An array of the object's own keys of these kinds.
Value own_keys_as_array(Isolate *iso, Object *o, int kinds);
// A descriptor object, or undefined. Converts the key.
Value own_property_as_object(Isolate *iso, Object *o, Value key);
// Converts the key, then the descriptor object.
Value define_from_object(Isolate *iso, Object *o, Value key, Value attributes, OnRefusal refusal);
// Fails unless `prototype` is an object or null.
Value require_prototype(Isolate *iso, Value prototype);
static inline Object *as_prototype(Value prototype)
{
    return is_null(prototype) ? NULL : as_object(prototype);
}

Value object_prototype_has_own_property(Isolate *iso, Value receiver, Args args);
Value object_prototype_to_string(Isolate *iso, Value receiver, Args args);

// #sec-proxycreate
Value proxy_new(Isolate *iso, Value target, Value handler);
