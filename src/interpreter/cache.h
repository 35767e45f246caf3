// cache.h: inline caches for property access. They are data, which the interpreter and the JIT both read.
//
// An entry applies to a receiver with its shape while its watchpoint holds. Entries are weak: a full
// collection empties those that refer to anything dead.
#pragma once

#include "interpreter/link.h"

typedef enum {
    HANDLER_NONE,
    // Own data properties. `offset` is in bytes, from the object or from its `slots` cell.
    GET_INLINE,
    GET_OUTLINE,
    GET_CONSTANT,     // `target` is the value: inherited, undefined if absent, or the result of `in`
    GET_INHERITED,    // slot `offset` of the prototype `target`
    GET_ACCESSOR,     // calls the inherited getter `target`
    GET_OWN_ACCESSOR, // calls the getter, if any, of the Accessor in slot `offset`
    GET_BINDING,      // the value of the Binding `target`
    GET_ARRAY_LENGTH,
    GET_STRING_LENGTH,
    GET_TYPED_LENGTH, // typed_array_length()
    SET_INLINE,
    SET_OUTLINE,
    // Store at `offset`, then take the shape `target`. The `slots` cell may have to grow first.
    ADD_INLINE,
    ADD_OUTLINE,
    SET_ACCESSOR, // calls the inherited setter `target`
    SET_BINDING,  // binding_store() to `target`
} Handler;

typedef struct {
    Shape *shape; // null in an empty entry
    uint32_t offset;
    uint8_t handler;
    // These two are used in a cache's first entry only, for the whole cache.
    uint8_t state;
    uint16_t element_types; // a bit for each ElementType
    Value target;
    Watchpoint *watchpoint; // never null in an entry that has a shape
} CacheEntry;

enum {
    CACHE_MEGAMORPHIC = 1 << 0, // too many shapes, or more than one key
    CACHE_INCOMPLETE = 1 << 1,  // it met a case that no handler covers
    CACHE_RAN = 1 << 2,
};

enum { POLYMORPHIC_ENTRIES = 5 };

// `cell.aux` entries are in use.
typedef struct {
    Cell cell;
    CacheEntry entries[POLYMORPHIC_ENTRIES];
} PolymorphicCache;

typedef struct {
    CacheEntry first;
    PolymorphicCache *more; // null until needed
    // A PROP operand's name; a KEYED operand's first name, or zero. InstanceOf caches its look-up of
    // [Symbol.hasInstance] on the constructor.
    Key key;
    CodeBody *body;
} PropertyCache;

// Stand-ins for the shapes of primitives: static cells, indexed by TypeOf.
extern const Shape primitive_shapes[TYPEOF_FUNCTION];

static inline Shape *receiver_shape(Value v)
{
    return is_object(v) ? as_object(v)->shape : (Shape *)&primitive_shapes[type_of(v)];
}

// Shared by all megamorphic sites: loads in one half, stores in the other.
typedef struct {
    Key key;
    CacheEntry entry;
} MegamorphicEntry;

enum { MEGAMORPHIC_BITS = 12, MEGAMORPHIC_ENTRIES = 1 << MEGAMORPHIC_BITS };

// Made when a site first becomes megamorphic, and then kept.
typedef struct MegamorphicCache {
    MegamorphicEntry loads[MEGAMORPHIC_ENTRIES], stores[MEGAMORPHIC_ENTRIES];
    bool has_young_cells;
} MegamorphicCache;

static ALWAYS_INLINE uint32_t megamorphic_index(const Shape *shape, Key key)
{
    return (uint32_t)(((uintptr_t)shape + key.bits) * 0x9E3779B1U) >> (32 - MEGAMORPHIC_BITS);
}

// A definition ignores prototypes, so its entry lies beside the place of a store's.
static ALWAYS_INLINE uint32_t megamorphic_definition_index(const Shape *shape, Key key)
{
    return megamorphic_index(shape, key) ^ 1;
}

// These try the cache, and on a miss do the access in full and update it. `key` is no index.
Value cached_get(Isolate *iso, PropertyCache *cache, Value start, Key key, Value receiver);
Value cached_set(Isolate *iso, PropertyCache *cache, Value receiver, Key key, Value value, OnRefusal refusal);
Value cached_define(Isolate *iso, PropertyCache *cache, Object *object, Key key, Value value);
Value cached_has(Isolate *iso, PropertyCache *cache, Object *object, Key key);

// Makes room in `o->slots` for the word at this byte offset.
void grow_slots_to_offset(Isolate *iso, Object *o, uint32_t offset);

// False if the object has the private symbol already.
Value cached_add_private(Isolate *iso, PropertyCache *cache, Object *object, Key key, Value value);

// For the collector.
void trace_cache_entry(const CacheEntry *entry, Tracer *tracer);
void clear_cache_entry_if_dead(const Heap *heap, CacheEntry *entry);
void sweep_megamorphic_cache(Isolate *iso, Collection collection);
