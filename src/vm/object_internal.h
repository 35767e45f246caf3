// object_internal.h: how the parts of the object model change objects. Other code uses vm/property.h.
//
// The functions on named properties also serve the dictionary of sparse elements, whose keys are indices.
#pragma once

#include "vm/binding.h"
#include "vm/function.h"
#include "vm/intrinsics.h"
#include "vm/property_table.h"

// shape.c

// The shared shape of functions whose properties are not made yet.
Shape *shape_lazy_function_root(Isolate *iso, ClassId class_id, Object *prototype);
// A root of its own for a constructor's instances, which starts with room to spare.
Shape *shape_instance_root(Isolate *iso, Object *prototype);
// Ends the countdown: shrinks the whole tree to the slots that it uses.
void shape_shrink_tree(Isolate *iso, Shape *root);
// Hashes the keys of its transitions again, and puts them in order.
void shape_rehash_transitions(Shape *shape);
// A shape for one object, with this table and no transitions.
Shape *shape_new_dictionary(Isolate *iso, const Shape *model, PropertyTable *table);
void shape_set_prototype(Isolate *iso, Shape *shape, Object *prototype);
// The shared shape that is not extensible, and whose properties lack the attributes in `removed`.
Shape *shape_restrict(Isolate *iso, Shape *shape, uint8_t removed);
// Whether that has made it from its parent.
static inline bool shape_is_restriction(const Shape *shape)
{
    return !shape_has(shape, SHAPE_DICTIONARY) && same_key(shape->added_key, key_from_index(0));
}
void table_remove_attributes(PropertyTable *table, uint8_t removed);

// object.c

// Counts down the root's slack.
Object *object_from_instance_root(Isolate *iso, Shape *root);
void object_make_dictionary(Isolate *iso, Object *o);
void object_make_prototype(Isolate *iso, Object *o);
// Before a store by a computed name: an object that keeps getting new ones is probably a map.
void object_expect_computed_key(Isolate *iso, Object *o, Key key);
// Makes `o->slots` hold at least `count` words. Can fail only for more than MAX_SHARED_PROPERTIES.
Value object_reserve_slots(Isolate *iso, Object *o, uint32_t count);
// Stores into a data property, whatever its attributes.
void object_write(Isolate *iso, Object *o, uint32_t slot, Value value);
// `value` is an Accessor if `flags` says so.
void object_redefine(Isolate *iso, Object *o, uint32_t slot, Value value, uint8_t flags);
void object_remove(Isolate *iso, Object *o, uint32_t slot);
void object_change_prototype(Isolate *iso, Object *o, Object *prototype);
// Makes it not extensible, and takes these attributes from its named properties.
void object_restrict(Isolate *iso, Object *o, uint8_t removed);
int32_t object_find_lazily(Isolate *iso, Object *o, Key key);

// The slot of an own named property, which is then not lazy, or NOT_FOUND.
static ALWAYS_INLINE int32_t object_find(Isolate *iso, Object *o, Key key)
{
    int32_t slot = shape_find_inline(o->shape, key);
    bool is_lazy = slot == NOT_FOUND ? shape_has(o->shape, SHAPE_LAZY_FUNCTION)
                                     : shape_flags_at(o->shape, slot) & PROPERTY_LAZY;
    return UNLIKELY(is_lazy) ? object_find_lazily(iso, o, key) : slot;
}

// The value of a data property.
static ALWAYS_INLINE Value object_read(const Object *o, uint32_t slot)
{
    Value word = object_slot(o, slot);
    return UNLIKELY(shape_flags_at(o->shape, slot) & PROPERTY_BINDING) ? ((Binding *)as_pointer(word))->value
                                                                       : word;
}

// The class's methods, if they take over for this key.
static ALWAYS_INLINE const ExoticMethods *exotic_for_key(const Object *o, Key key)
{
    // Nearly every chain ends at Object.prototype, which claims no key.
    if (LIKELY(!shape_has(o->shape, SHAPE_EXOTIC)) || object_class(o) == CLASS_ImmutablePrototype)
        return NULL;
    if (object_class(o) == CLASS_Array)
        return same_key(key, KEY(length)) ? Array_class.exotic : NULL;
    const ExoticMethods *exotic = object_classes[object_class(o)]->exotic;
    bool is_claimed =
        exotic->claims_key ? exotic->claims_key(key) : exotic->claims_key_of && exotic->claims_key_of(o, key);
    return is_claimed && !key_is_private(key) ? exotic : NULL;
}

// Where a look-up of a name along the prototypes ends: at a property, at an object whose class claims the key
// (with no slot), or nowhere (with no holder).
typedef struct {
    Object *holder;
    int32_t slot;
    uint8_t flags;
} Lookup;

Lookup lookup_name(Isolate *iso, Object *start, Key key);

// binding.c

void binding_retire(Binding *binding);

// elements.c

uint8_t dense_attributes(const Elements *e);
// Sets flags on the object's elements, which may be shared and empty.
void elements_add_flags(Isolate *iso, Object *o, uint8_t flags);
// Whether dense elements may grow to hold this index.
bool elements_can_reach(const Elements *e, uint32_t index);
// Adds an element that the object lacks. `value` is an Accessor if `flags` says so. These can fail.
Value elements_add(Isolate *iso, Object *o, uint32_t index, Value value, uint8_t flags);
Value elements_make_sparse(Isolate *iso, Object *o);
// Deletes from the end down to `length`, stopping at an element that is not configurable, and sets the
// length.
Value elements_set_length(Isolate *iso, Object *o, uint32_t length);
// Appends the indices in order.
Value elements_append_keys(Isolate *iso, Object *o, ValueList *keys);

// property.c

// #sec-ordinarysetwithowndescriptor
Value set_with_descriptor(Isolate *iso, const PropertyDescriptor *descriptor, Key key, Value value,
                          Value receiver, OnRefusal refusal);

// ordinary.c

// Appends the strings, then the symbols.
Value append_named_keys(Isolate *iso, Object *o, ValueList *keys);

// realm.c and assumptions.c

// False if it was computed as a hole, which removes it.
bool materialize_property(Isolate *iso, Object *o, uint32_t slot);
bool intrinsic_starts_with(Intrinsic id, Key key);
// Before an intrinsic changes. `key` is any index for elements, and zero for its prototype or all its
// properties.
void break_assumptions(const PrototypeInfo *info, Key key);
