// property.h: the internal methods of objects, and the specification's operations built on them.
//
// Where the specification has a Boolean result, these give true, false or a failure: see TRY_BOOL.
#pragma once

#include "vm/convert.h"
#include "vm/elements.h"
#include "vm/error.h"

// An object or null.
Value object_get_prototype(Isolate *iso, Object *o);
Value object_set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal);
Value object_is_extensible(Isolate *iso, Object *o);
Value object_prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal);
// True if it exists; then `descriptor` is complete.
Value object_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor);
Value object_define_own_property(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                 OnRefusal refusal);
Value object_has_property(Isolate *iso, Object *o, Key key);
Value object_get_with_receiver(Isolate *iso, Object *o, Key key, Value receiver);
Value object_set_with_receiver(Isolate *iso, Object *o, Key key, Value value, Value receiver,
                               OnRefusal refusal);
Value object_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal);
// Appends the keys, as words.
Value object_own_keys(Isolate *iso, Object *o, ValueList *keys);

// The ordinary algorithms, for exotic objects to build on. They see only what the object stores.
Value ordinary_set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal);
Value ordinary_prevent_extensions(Isolate *iso, Object *o);
Value ordinary_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor);
Value ordinary_define_own_property(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                   OnRefusal refusal);
Value ordinary_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal);
Value ordinary_own_keys(Isolate *iso, Object *o, ValueList *keys);
// #sec-ordinaryset, which asks the object's own class for the property.
Value ordinary_set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal);
// #sec-iscompatiblepropertydescriptor. `current` is null for an absent property.
Value is_compatible_descriptor(Isolate *iso, bool extensible, const PropertyDescriptor *descriptor,
                               const PropertyDescriptor *current);

// False, or a TypeError with this message.
#define REFUSE(iso, refusal, ...) ((refusal) == OR_THROW ? throw_type_error(iso, __VA_ARGS__) : VALUE_FALSE)

static inline Value object_get(Isolate *iso, Object *o, Key key)
{
    return object_get_with_receiver(iso, o, key, from_cell(o));
}

static inline Value object_set(Isolate *iso, Object *o, Key key, Value value, OnRefusal refusal)
{
    return object_set_with_receiver(iso, o, key, value, from_cell(o), refusal);
}

// As `v[key]` does, for any value.
Value get_property(Isolate *iso, Value v, Key key);
Value set_property(Isolate *iso, Value v, Key key, Value value, OnRefusal refusal);
// The prototype that look-ups on a primitive start from.
Object *primitive_prototype(Isolate *iso, Value v);
// #sec-getmethod
Value get_method(Isolate *iso, Value v, Key key);
Value has_own_property(Isolate *iso, Object *o, Key key);
Value create_data_property(Isolate *iso, Object *o, Key key, Value value, OnRefusal refusal);
// Defines a data property, or throws.
Value define_value(Isolate *iso, Object *o, Key key, Value value, uint8_t attributes);

// For indices up to 2^53 - 1, quick on dense elements. The last three throw on refusal.
Value get_index(Isolate *iso, Object *o, uint64_t index);
Value has_index(Isolate *iso, Object *o, uint64_t index);
Value set_index(Isolate *iso, Object *o, uint64_t index, Value value);
Value create_index(Isolate *iso, Object *o, uint64_t index, Value value);
Value delete_index(Isolate *iso, Object *o, uint64_t index);

// The value under a private symbol, or a hole. Setting adds it if need be.
Value object_get_private(const Object *o, Key key);
Value object_set_private(Isolate *iso, Object *o, Key key, Value value);

// An own or inherited data property, or a hole. Runs no script, so messages can use it.
Value object_peek(Isolate *iso, Object *o, Key key);

typedef enum { INTEGRITY_SEALED, INTEGRITY_FROZEN } IntegrityLevel;
// #sec-setintegritylevel; throws on refusal.
Value set_integrity_level(Isolate *iso, Object *o, IntegrityLevel level);
