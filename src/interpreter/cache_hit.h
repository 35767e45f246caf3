// cache_hit.h: finding a cache's entry for a shape, and carrying out the handlers that call nothing.
#pragma once

#include "interpreter/cache.h"
#include "vm/typed_array.h"

// The second word of any cell that a script can hold: a shape only if it is an object. See vm/string.h.
static ALWAYS_INLINE const Shape *shape_word(Value cell) { return ((const Object *)as_pointer(cell))->shape; }
static ALWAYS_INLINE Value *word_at(void *cell, uint32_t offset) { return (Value *)((char *)cell + offset); }

// Among the site's own entries. The caller has checked the key.
static ALWAYS_INLINE const CacheEntry *find_site_entry(const PropertyCache *cache, const Shape *shape)
{
    if (cache->first.shape == shape)
        return &cache->first;
    const PolymorphicCache *more = cache->more;
    for (uint32_t i = 0; more && i < more->cell.aux; i++)
        if (more->entries[i].shape == shape)
            return &more->entries[i];
    return NULL;
}

static ALWAYS_INLINE const CacheEntry *find_megamorphic_entry(const MegamorphicEntry *half,
                                                              const Shape *shape, Key key)
{
    const MegamorphicEntry *candidate = &half[megamorphic_index(shape, key)];
    return candidate->entry.shape == shape && same_key(candidate->key, key) ? &candidate->entry : NULL;
}

// The entry may have a fired watchpoint.
static ALWAYS_INLINE const CacheEntry *find_entry(const Isolate *iso, const PropertyCache *cache,
                                                  const Shape *shape, Key key, bool is_store)
{
    if (!(cache->first.state & CACHE_MEGAMORPHIC))
        return same_key(cache->key, key) ? find_site_entry(cache, shape) : NULL;
    const MegamorphicCache *shared = iso->megamorphic_cache;
    return find_megamorphic_entry(is_store ? shared->stores : shared->loads, shape, key);
}

// A hole if the entry is out of date, or has a getter to call.
static ALWAYS_INLINE Value load_by_entry(const CacheEntry *entry, Value start)
{
    Object *o = as_pointer(start);
    if (entry->handler == GET_INLINE)
        return *word_at(o, entry->offset);
    if (entry->handler == GET_OUTLINE)
        return *word_at(o->slots, entry->offset);
    if (UNLIKELY(!watchpoint_holds(entry->watchpoint)))
        return VALUE_HOLE;
    if (entry->handler == GET_CONSTANT)
        return entry->target;
    switch (entry->handler) {
    case GET_INHERITED: return object_slot(as_pointer(entry->target), entry->offset);
    case GET_BINDING: return ((const Binding *)as_pointer(entry->target))->value;
    case GET_ARRAY_LENGTH: return from_int64(array_length(o));
    case GET_STRING_LENGTH: return from_int((int32_t)string_length(as_pointer(start)));
    case GET_TYPED_LENGTH: return from_int64((int64_t)typed_array_length(as_pointer(start)));
    default: return VALUE_HOLE;
    }
}

// For an entry that load_by_entry() gave a hole for: its getter, undefined if the property has none, or a
// hole.
static ALWAYS_INLINE Value getter_of_entry(const CacheEntry *entry, Value start)
{
    if (entry->handler == GET_OWN_ACCESSOR)
        return ((const Accessor *)as_pointer(object_slot(as_pointer(start), entry->offset)))->getter;
    return entry->handler == GET_ACCESSOR && watchpoint_holds(entry->watchpoint) ? entry->target : VALUE_HOLE;
}

static ALWAYS_INLINE void take_shape(Isolate *iso, Object *o, Value shape)
{
    o->shape = as_pointer(shape);
    heap_barrier(&iso->heap, o, &o->shape, shape.bits);
}

// False if the entry is out of date, or has a setter to call.
static ALWAYS_INLINE bool store_by_entry(Isolate *iso, const CacheEntry *entry, Object *o, Value value)
{
    if (entry->handler == SET_INLINE) {
        store_value(iso, o, word_at(o, entry->offset), value);
        return true;
    }
    if (entry->handler == SET_OUTLINE) {
        store_value(iso, o->slots, word_at(o->slots, entry->offset), value);
        return true;
    }
    if (UNLIKELY(!watchpoint_holds(entry->watchpoint)) || entry->handler == SET_ACCESSOR)
        return false;
    // Growing the slots may collect, which may empty the entry.
    Value target = entry->target;
    uint32_t offset = entry->offset;
    if (entry->handler == SET_BINDING) {
        binding_store(iso, as_pointer(target), value);
        return true;
    }
    void *owner = o;
    if (entry->handler == ADD_OUTLINE) {
        if (offset > value_array_count(o->slots) * sizeof(Value))
            grow_slots_to_offset(iso, o, offset);
        owner = o->slots;
    }
    store_value(iso, owner, word_at(owner, offset), value);
    take_shape(iso, o, target);
    return true;
}
