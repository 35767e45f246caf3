// own_properties.h: walks and copies the enumerable own properties of an object, by its shape where it can.
#pragma once

#include "vm/function.h"

// Whether its shape and elements tell all about the object's enumerable properties.
static inline bool stores_its_properties(const Object *o)
{
    return !shape_has(o->shape, SHAPE_EXOTIC) || object_class(o) == CLASS_Array ||
           object_class(o) == CLASS_ImmutablePrototype;
}

static inline bool lacks_elements(const Object *o)
{
    return o->elements->length == 0 && !elements_have(o->elements, ELEMENTS_SPARSE);
}

// Whether its shape alone does.
static inline bool has_only_named_properties(const Object *o)
{
    return stores_its_properties(o) && lacks_elements(o);
}

// Lives on the native stack. The keys are fixed at the start; each is checked again when its turn comes.
typedef struct {
    Object *object;
    Shape *shape; // a shared shape that lists the keys, or null if `keys` does
    ValueList keys;
    Args excluded; // keys to skip, as words; may be set after the start
    uint32_t position;
    bool wants_symbols, passed_symbol, in_symbols;
    Key key; // of the latest property
} PropertyWalk;

typedef enum { STRING_KEYS, STRING_AND_SYMBOL_KEYS } KeyKinds;

Value property_walk_start(Isolate *iso, PropertyWalk *walk, Object *o, KeyKinds kinds);
// The next value, or a hole at the end. Polls.
Value property_walk_next(Isolate *iso, PropertyWalk *walk);

// Appends the enumerable own string keys, as words.
Value enumerable_own_keys(Isolate *iso, Object *o, ValueList *keys);
// Object.assign for one source.
Value assign_properties(Isolate *iso, Object *target, Value source);
