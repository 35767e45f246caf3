// shape.h: which properties an object has, where they lie, and what its prototype is.
//
// Shared shapes form transition trees and never change. A dictionary shape belongs to one object and
// changes in place, unless a cache has seen it: then its object first moves to a copy. So whatever was
// learned about a shape, after shape_mark_cached(), holds for every object that still has it.
//
// Prototypes and intrinsics always have dictionary shapes. A property's slot is its index in the table.
#pragma once

#include "vm/string.h"
#include "vm/watchpoint.h"

enum {
    WRITABLE = 1 << 0,
    ENUMERABLE = 1 << 1,
    CONFIGURABLE = 1 << 2,
    ALL_ATTRIBUTES = WRITABLE | ENUMERABLE | CONFIGURABLE,
    HIDDEN = WRITABLE | CONFIGURABLE, // as builtin methods are

    PROPERTY_ACCESSOR = 1 << 3, // the slot holds an Accessor
    PROPERTY_BINDING = 1 << 4,  // the slot holds a Binding, which holds the value
    PROPERTY_LAZY = 1 << 5,     // the slot holds the index of a PropertySpec, until the first look-up
    PROPERTY_WATCHED = 1 << 6,  // stores are never cached; on a prototype, not written since it was defined
    PROPERTY_INDIRECT = PROPERTY_ACCESSOR | PROPERTY_BINDING | PROPERTY_LAZY,
};

// Keys in order of addition, then their flags, then, in a large table, a hash index. A deleted key is zero.
// A chain of shapes shares one table, each seeing only its first `count` entries. A dictionary may share one
// with other contexts from its snapshot: see shape_own_table().
typedef struct {
    Cell cell;
    uint32_t count, capacity;
    uint32_t index_mask, deleted;
    uint64_t filter; // a bit for each key, picked by its hash: most searches for an absent key end here
    Key keys[];
} PropertyTable;

// In the flags of a shape's cell. Its subkind is the class of its objects.
enum {
    SHAPE_DICTIONARY = 1 << 0,
    SHAPE_CACHED = 1 << 1, // something relies on the properties that it has
    SHAPE_NOT_EXTENSIBLE = 1 << 2,
    SHAPE_EXOTIC = 1 << 3,        // the class has ExoticMethods
    SHAPE_LAZY_FUNCTION = 1 << 4, // length, name and prototype are not made yet
    SHAPE_PLAIN_CHAIN = 1 << 5,   // the prototype is null, or a realm's Array.prototype or Object.prototype
    SHAPE_BINDINGS = 1 << 6,      // data properties are kept in Bindings, as on a global object
    SHAPE_IRREGULAR = 1 << 7,     // some property may be other than plain data with all attributes
};

// What a prototype or intrinsic has beyond other objects. A record.
typedef struct {
    Cell cell;
    Watchpoint
        *chain; // fires on any change to this object or its prototypes but a store to an unwatched property
    WeakList *roots;     // the empty shapes that have this prototype
    Shape *created_root; // of the objects that Object.create() makes with it; null until then
    Realm *realm;        // of an intrinsic
    Value intrinsic;     // its number
} PrototypeInfo;

struct Shape {
    Cell cell; // `aux` is the number of properties, deleted ones included
    Object *prototype;
    PropertyTable *table;
    Shape *parent;
    PrototypeInfo *info;
    ValueArray *enumerable_names; // see shape_enumerable_names()
    Cell *transitions;            // weak: null, a Shape or a WeakList
    Key added_key;                // with `added_flags`, the transition from the parent
    uint32_t added_hash;
    uint8_t added_flags;
    uint8_t first_inline_word; // of the object
    uint8_t inline_count;
    uint8_t slack_countdown; // of a constructor's root: objects to make before `inline_count` shrinks to fit
    bool absence_cached;     // something relies on the properties that it lacks
    bool is_abandoned;       // a dictionary shape that its object has left
};

enum { MAX_INLINE_SLOTS = 64, MAX_SHARED_PROPERTIES = 1024, NOT_FOUND = -1 };

static ALWAYS_INLINE uint32_t shape_count(const Shape *shape) { return shape->cell.aux; }
static ALWAYS_INLINE bool shape_has(const Shape *shape, uint8_t flags) { return shape->cell.flags & flags; }
static ALWAYS_INLINE uint8_t *table_flags(const PropertyTable *table)
{
    return (uint8_t *)(table->keys + table->capacity);
}
static ALWAYS_INLINE Key shape_key_at(const Shape *shape, uint32_t slot) { return shape->table->keys[slot]; }
static ALWAYS_INLINE uint8_t shape_flags_at(const Shape *shape, uint32_t slot)
{
    return table_flags(shape->table)[slot];
}
static ALWAYS_INLINE size_t shape_object_size(const Shape *shape)
{
    return (size_t)(shape->first_inline_word + shape->inline_count) * sizeof(Value);
}

static inline void shape_mark_cached(Shape *shape)
{
    shape->cell.flags |= SHAPE_CACHED;
    shape->absence_cached = true;
}

// The slot, or NOT_FOUND.
int32_t shape_find(const Shape *shape, Key key);

// The empty shape for a class, a prototype (or null) and a number of inline slots.
Shape *shape_root(Isolate *iso, uint8_t class_id, Object *prototype, uint32_t inline_count);
// The shared shape with one more property. `shape` is shared, lacks `key`, and is under
// MAX_SHARED_PROPERTIES.
Shape *shape_add(Isolate *iso, Shape *shape, Key key, uint8_t flags);
// The same if it exists already, else null. Never allocates.
Shape *shape_find_transition(const Shape *shape, Key key, uint8_t flags);

// The enumerable string keys in order, cached in the shape. Null after throwing.
ValueArray *shape_enumerable_names(Isolate *iso, Shape *shape);

// Holds while no prototype of this shape changes. See PrototypeInfo.
Watchpoint *shape_prototype_watchpoint(Isolate *iso, const Shape *shape);
// The `chain` of an object that has a PrototypeInfo. While it holds, its watched properties keep their
// values.
Watchpoint *prototype_watchpoint(Isolate *iso, Object *prototype);
