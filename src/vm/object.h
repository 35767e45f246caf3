// object.h: the layout of objects, and making them.
#pragma once

#include "vm/classes.h"

typedef struct Elements Elements;

// `cell.subkind` is the class and `cell.aux` the identity hash, or zero. The class's fields follow, then
// the inline slots. `slots` and `elements` are never null.
struct Object {
    Cell cell;
    Shape *shape;
    ValueArray *slots;
    Elements *elements;
};

// Never changed once it is stored. An absent function is undefined.
typedef struct {
    Cell cell;
    Value getter, setter;
} Accessor;

// Boolean, Number, String, Symbol and BigInt objects.
typedef struct {
    Object object;
    Value primitive;
} PrimitiveWrapper;

extern const Elements empty_elements;

static ALWAYS_INLINE ClassId object_class(const Object *o) { return (ClassId)o->cell.subkind; }
static ALWAYS_INLINE Object *object_prototype(const Object *o) { return o->shape->prototype; }

static ALWAYS_INLINE bool is_object_of(Value v, ClassId class_id)
{
    return is_cell(v) && as_cell(v)->kind == CELL_Object && as_cell(v)->subkind == class_id;
}

// The object's struct, or null if `v` is of another class.
static ALWAYS_INLINE void *as_object_of(Value v, ClassId class_id)
{
    return is_object_of(v, class_id) ? as_pointer(v) : NULL;
}

static ALWAYS_INLINE Value *object_inline_slots(const Object *o)
{
    return (Value *)o + o->shape->first_inline_word;
}

// The raw word: see PROPERTY_INDIRECT.
static ALWAYS_INLINE Value object_slot(const Object *o, uint32_t slot)
{
    uint32_t inline_count = o->shape->inline_count;
    return slot < inline_count ? object_inline_slots(o)[slot] : o->slots->items[slot - inline_count];
}

// A raw store, for a property that is neither indirect nor watched.
static ALWAYS_INLINE void object_store_slot(Isolate *iso, Object *o, uint32_t slot, Value value)
{
    uint32_t inline_count = o->shape->inline_count;
    if (slot < inline_count)
        store_value(iso, o, &object_inline_slots(o)[slot], value);
    else
        store_value(iso, o->slots, &o->slots->items[slot - inline_count], value);
}

// Returns the class's struct, with its fields zeroed. The shape's properties all fit inline, and the caller
// fills them.
static ALWAYS_INLINE void *object_with_shape(Isolate *iso, Shape *shape)
{
    Object *o = heap_alloc(&iso->heap, shape_object_size(shape));
    o->cell = (Cell){.kind = CELL_Object, .subkind = shape->cell.subkind};
    o->shape = shape;
    o->slots = (ValueArray *)&empty_value_array;
    o->elements = (Elements *)&empty_elements;
    return o;
}

// `prototype` may be null. See vm/realm.h for objects of the builtin prototypes.
void *object_new(Isolate *iso, ClassId class_id, Object *prototype);
// A plain object, sized by what became of the first ones made this way with this prototype.
Object *object_new_like_siblings(Isolate *iso, Object *prototype);
// With no prototype, and in dictionary mode from the start.
Object *object_new_dictionary(Isolate *iso);
Accessor *accessor_new(Isolate *iso, Value getter, Value setter);

// Adds a named property that the object lacks, whatever its class or extensibility. `value` is an Accessor
// if `flags` says so. Fails only when a dictionary cannot grow, so never on a new object with a few
// properties.
Value object_add_property(Isolate *iso, Object *o, Key key, Value value, uint8_t flags);

uint32_t object_assign_hash(Isolate *iso, Object *o);
static inline uint32_t object_hash(Isolate *iso, Object *o)
{
    return o->cell.aux ? o->cell.aux : object_assign_hash(iso, o);
}
