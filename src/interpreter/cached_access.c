// cached_access.c: property access through an inline cache, and choosing a handler when it misses.
#include "base/limits.h"
#include "interpreter/cache_hit.h"
#include "interpreter/cache_update.h"
#include "vm/host_object.h"
#include "vm/module.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

void grow_slots_to_offset(Isolate *iso, Object *o, uint32_t offset)
{
    object_reserve_slots(iso, o, offset / sizeof(Value));
}

static CacheEntry entry_for(Shape *shape, Handler handler)
{
    return (CacheEntry){
        .shape = shape, .handler = handler, .watchpoint = (Watchpoint *)&unbreakable_watchpoint};
}

// The handler after `inline_handler` is its twin for the slots cell.
static CacheEntry slot_entry(Shape *shape, uint32_t slot, Handler inline_handler)
{
    bool is_inline = slot < shape->inline_count;
    CacheEntry entry = entry_for(shape, inline_handler + !is_inline);
    entry.offset = (uint32_t)((is_inline ? shape->first_inline_word + slot : 1 + slot - shape->inline_count) *
                              sizeof(Value));
    return entry;
}

// For an entry that relies on the object lacking the key, and on its prototypes.
static CacheEntry inherited_entry(Isolate *iso, Object *o, Handler handler, Value target)
{
    shape_mark_cached(o->shape);
    CacheEntry entry = entry_for(o->shape, handler);
    entry.target = target;
    entry.watchpoint = shape_prototype_watchpoint(iso, o->shape);
    return entry;
}

static CacheEntry own_entry(Object *o, Lookup found, Handler inline_handler, Handler binding_handler)
{
    o->shape->cell.flags |= SHAPE_CACHED;
    if (!(found.flags & PROPERTY_INDIRECT))
        return slot_entry(o->shape, (uint32_t)found.slot, inline_handler);
    bool is_binding = found.flags & PROPERTY_BINDING;
    CacheEntry entry = entry_for(o->shape, is_binding ? binding_handler : GET_OWN_ACCESSOR);
    entry.offset = (uint32_t)found.slot;
    entry.target = is_binding ? object_slot(o, (uint32_t)found.slot) : VALUE_HOLE;
    return entry;
}

static bool is_claimed(Lookup found) { return found.holder && found.slot == NOT_FOUND; }

static void choose_inherited_load(CacheEntry *entry, Lookup found, Value start, Value receiver)
{
    entry->handler = GET_CONSTANT;
    entry->target = found.holder ? object_slot(found.holder, (uint32_t)found.slot) : VALUE_UNDEFINED;
    if (found.flags & PROPERTY_ACCESSOR && is_native_data(as_pointer(entry->target))) {
        entry->handler = HANDLER_NONE;
    } else if (found.flags & PROPERTY_ACCESSOR) {
        entry->target = ((Accessor *)as_pointer(entry->target))->getter;
        if (!is_undefined(entry->target))
            entry->handler = GET_ACCESSOR;
        if (is_builtin(entry->target, INTRINSIC_TypedArrayPrototype, ATOM_length) &&
            is_object_of(start, CLASS_TypedArray) && same_bits(start, receiver))
            entry->handler = GET_TYPED_LENGTH;
    } else if (found.flags & PROPERTY_BINDING) {
        entry->handler = GET_BINDING;
    } else if (found.holder && !(found.flags & PROPERTY_WATCHED)) {
        entry->handler = GET_INHERITED;
        entry->target = from_cell(found.holder);
        entry->offset = (uint32_t)found.slot;
    }
}

// For a key that the object's class claims.
static CacheEntry claimed_entry(Object *o, Key key)
{
    Binding *exported = object_class(o) == CLASS_ModuleNamespace ? namespace_resolved_export(o, key) : NULL;
    CacheEntry entry = entry_for(o->shape, exported                         ? GET_BINDING
                                           : object_class(o) == CLASS_Array ? GET_ARRAY_LENGTH
                                                                            : HANDLER_NONE);
    if (exported)
        entry.target = from_cell(exported);
    return entry;
}

// HANDLER_NONE if no handler covers the case.
static CacheEntry choose_load(Isolate *iso, Value start, Key key, Value receiver)
{
    if (is_string(start) && same_key(key, KEY(length)))
        return entry_for(receiver_shape(start), GET_STRING_LENGTH);
    Object *first = is_object(start) ? as_object(start) : primitive_prototype(iso, start);
    Lookup found = lookup_name(iso, first, key);
    bool is_own = same_bits(from_cell(found.holder), start);
    if (is_claimed(found))
        return is_own ? claimed_entry(first, key) : entry_for(first->shape, HANDLER_NONE);
    if (is_own)
        return own_entry(first, found, GET_INLINE, GET_BINDING);
    CacheEntry entry = is_object(start) ? inherited_entry(iso, first, HANDLER_NONE, VALUE_HOLE)
                                        : entry_for(receiver_shape(start), HANDLER_NONE);
    if (!is_object(start))
        entry.watchpoint = prototype_watchpoint(iso, first);
    choose_inherited_load(&entry, found, start, receiver);
    return entry;
}

static ALWAYS_INLINE Value try_load(Isolate *iso, const CacheEntry *entry, Value start, Value receiver)
{
    if (!entry || UNLIKELY(!same_bits(start, receiver) &&
                           (entry->handler == GET_TYPED_LENGTH || entry->handler == GET_OWN_ACCESSOR)))
        return VALUE_HOLE;
    Value value = load_by_entry(entry, start);
    if (LIKELY(!is_hole(value)))
        return value;
    Value getter = getter_of_entry(entry, start);
    return is_hole(getter) || is_undefined(getter) ? getter : CALL(iso, getter, receiver);
}

static bool is_never_cached(const Object *o, Key key)
{
    return (object_class(o) == CLASS_Proxy || object_class(o) == CLASS_GuardedObject) &&
           exotic_for_key(o, key);
}

static NOINLINE Value get_after_miss(Isolate *iso, PropertyCache *cache, Value start, Key key, Value receiver)
{
    if (cache->first.state & CACHE_INCOMPLETE && is_object(start) && is_never_cached(as_object(start), key))
        return object_classes[object_class(as_object(start))]->exotic->get(iso, as_object(start), key,
                                                                           receiver);
    cache_note_key(iso, cache, key);
    CacheEntry entry = is_nullish(start) ? (CacheEntry){0} : choose_load(iso, start, key, receiver);
    if (entry.handler != HANDLER_NONE) {
        cache_remember(iso, cache, key, &entry, ACCESS_LOAD);
        Value value = try_load(iso, &entry, start, receiver);
        if (!is_hole(value))
            return value;
    }
    cache->first.state |= CACHE_INCOMPLETE;
    return is_object(start) ? object_get_with_receiver(iso, as_object(start), key, receiver)
                            : get_property(iso, start, key);
}

Value cached_get(Isolate *iso, PropertyCache *cache, Value start, Key key, Value receiver)
{
    // The shared table has no entries for primitives, but it has for their prototypes.
    if (UNLIKELY(!is_object(start)) && cache->first.state & CACHE_MEGAMORPHIC && !is_nullish(start)) {
        if (is_string(start) && same_key(key, KEY(length)))
            return from_int((int32_t)string_length(as_string(start)));
        start = from_cell(primitive_prototype(iso, start));
    }
    Value value = try_load(iso, find_entry(iso, cache, receiver_shape(start), key, false), start, receiver);
    return is_hole(value) ? get_after_miss(iso, cache, start, key, receiver) : value;
}

// Adds a property that the object lacks, and remembers the transition if it is one between shared shapes.
static Value add_and_remember(Isolate *iso, PropertyCache *cache, Object *o, Key key, Value value,
                              uint8_t flags, AccessKind access)
{
    function_materialize(iso, o);
    Shape *before = o->shape;
    TRY(object_add_property(iso, o, key, value, flags));
    if (o->shape->parent != before) {
        cache->first.state |= CACHE_INCOMPLETE;
        return VALUE_TRUE;
    }
    CacheEntry entry = slot_entry(before, shape_count(before), ADD_INLINE);
    entry.target = from_cell(o->shape);
    if (access == ACCESS_STORE)
        entry.watchpoint = shape_prototype_watchpoint(iso, before);
    cache_remember(iso, cache, key, &entry, access);
    return VALUE_TRUE;
}

static Value write_and_remember(Isolate *iso, PropertyCache *cache, Lookup found, Key key, Value value,
                                AccessKind access)
{
    object_write(iso, found.holder, (uint32_t)found.slot, value);
    if (shape_flags_at(found.holder->shape, (uint32_t)found.slot) & PROPERTY_WATCHED) {
        cache->first.state |= CACHE_INCOMPLETE;
    } else {
        CacheEntry entry = own_entry(found.holder, found, SET_INLINE, SET_BINDING);
        cache_remember(iso, cache, key, &entry, access);
    }
    return VALUE_TRUE;
}

static NOINLINE Value set_after_miss(Isolate *iso, PropertyCache *cache, Value receiver, Key key, Value value,
                                     OnRefusal refusal)
{
    cache_note_key(iso, cache, key);
    if (!is_object(receiver)) {
        cache->first.state |= CACHE_INCOMPLETE;
        return set_property(iso, receiver, key, value, refusal);
    }
    Object *o = as_object(receiver);
    // The entry for adding to a function is for the shape that it has with its own properties.
    if (shape_has(o->shape, SHAPE_LAZY_FUNCTION)) {
        function_materialize(iso, o);
        return cached_set(iso, cache, receiver, key, value, refusal);
    }
    Lookup found = lookup_name(iso, o, key);
    if (found.holder == o && found.flags & WRITABLE)
        return write_and_remember(iso, cache, found, key, value, ACCESS_STORE);
    if ((!found.holder || found.flags & WRITABLE) && !shape_has(o->shape, SHAPE_NOT_EXTENSIBLE))
        return add_and_remember(iso, cache, o, key, value, ALL_ATTRIBUTES, ACCESS_STORE);
    Value setter = found.holder != o && found.flags & PROPERTY_ACCESSOR
                       ? ((Accessor *)as_pointer(object_slot(found.holder, (uint32_t)found.slot)))->setter
                       : VALUE_UNDEFINED;
    if (is_undefined(setter)) {
        cache->first.state |= CACHE_INCOMPLETE;
    } else {
        CacheEntry entry = inherited_entry(iso, o, SET_ACCESSOR, setter);
        cache_remember(iso, cache, key, &entry, ACCESS_STORE);
    }
    return object_set(iso, o, key, value, refusal);
}

Value cached_set(Isolate *iso, PropertyCache *cache, Value receiver, Key key, Value value, OnRefusal refusal)
{
    const CacheEntry *entry =
        is_object(receiver) ? find_entry(iso, cache, as_object(receiver)->shape, key, true) : NULL;
    if (entry && store_by_entry(iso, entry, as_object(receiver), value))
        return VALUE_TRUE;
    if (!entry || !watchpoint_holds(entry->watchpoint))
        return set_after_miss(iso, cache, receiver, key, value, refusal);
    TRY(CALL(iso, entry->target, receiver, value));
    return VALUE_TRUE;
}

static const CacheEntry *find_unshared_entry(const PropertyCache *cache, const Object *o, Key key)
{
    return same_key(cache->key, key) ? find_site_entry(cache, o->shape) : NULL;
}

static const CacheEntry *find_definition(const Isolate *iso, const PropertyCache *cache, const Object *o,
                                         Key key)
{
    if (!(cache->first.state & CACHE_MEGAMORPHIC))
        return find_unshared_entry(cache, o, key);
    const MegamorphicEntry *shared =
        &iso->megamorphic_cache->stores[megamorphic_definition_index(o->shape, key)];
    return shared->entry.shape == o->shape && same_key(shared->key, key) ? &shared->entry : NULL;
}

Value cached_define(Isolate *iso, PropertyCache *cache, Object *object, Key key, Value value)
{
    const CacheEntry *entry = find_definition(iso, cache, object, key);
    if (entry && store_by_entry(iso, entry, object, value))
        return VALUE_TRUE;
    cache_note_key(iso, cache, key);
    if (!exotic_for_key(object, key)) {
        int32_t slot = object_find(iso, object, key);
        if (slot == NOT_FOUND && !shape_has(object->shape, SHAPE_NOT_EXTENSIBLE))
            return add_and_remember(iso, cache, object, key, value, ALL_ATTRIBUTES, ACCESS_DEFINE);
        if (slot != NOT_FOUND && shape_flags_at(object->shape, (uint32_t)slot) == ALL_ATTRIBUTES)
            return write_and_remember(iso, cache, (Lookup){object, slot, ALL_ATTRIBUTES}, key, value,
                                      ACCESS_DEFINE);
    }
    cache->first.state |= CACHE_INCOMPLETE;
    return create_data_property(iso, object, key, value, OR_THROW);
}

Value cached_add_private(Isolate *iso, PropertyCache *cache, Object *object, Key key, Value value)
{
    const CacheEntry *entry = find_definition(iso, cache, object, key);
    if (entry && store_by_entry(iso, entry, object, value))
        return VALUE_TRUE;
    if (shape_find(object->shape, key) != NOT_FOUND)
        return VALUE_FALSE;
    cache_note_key(iso, cache, key);
    return add_and_remember(iso, cache, object, key, value, WRITABLE, ACCESS_DEFINE);
}

Value cached_has(Isolate *iso, PropertyCache *cache, Object *object, Key key)
{
    const CacheEntry *hit = find_unshared_entry(cache, object, key);
    if (hit && watchpoint_holds(hit->watchpoint))
        return hit->target;
    cache_note_key(iso, cache, key);
    Lookup found = lookup_name(iso, object, key);
    if (is_claimed(found)) {
        cache->first.state |= CACHE_INCOMPLETE;
        return object_has_property(iso, object, key);
    }
    if (!(cache->first.state & CACHE_MEGAMORPHIC)) {
        CacheEntry entry = inherited_entry(iso, object, GET_CONSTANT, from_bool(found.holder));
        cache_remember(iso, cache, key, &entry, ACCESS_UNSHARED);
    }
    return from_bool(found.holder);
}
