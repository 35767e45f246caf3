// cache.c: keeps entries in inline caches and the megamorphic table, and drops those that have died.
#include "interpreter/cache_update.h"

#include "interpreter/cache_hit.h"

#define STAND_IN                                            \
    {                                                       \
        .cell = {.kind = CELL_Shape, .gc = GC_STATIC_CELL } \
    }
const Shape primitive_shapes[TYPEOF_FUNCTION] = {STAND_IN, STAND_IN, STAND_IN, STAND_IN,
                                                 STAND_IN, STAND_IN, STAND_IN};

static void assign(CacheEntry *to, const CacheEntry *from)
{
    to->shape = from->shape;
    to->offset = from->offset;
    to->handler = from->handler;
    to->target = from->target;
    to->watchpoint = from->watchpoint;
}

static bool can_replace(const CacheEntry *entry)
{
    return !entry->shape || entry->shape->is_abandoned || !watchpoint_holds(entry->watchpoint);
}

// Null if the site has no room left.
static CacheEntry *entry_to_fill(Isolate *iso, PropertyCache *cache, const Shape *shape)
{
    const CacheEntry *same_shape = find_site_entry(cache, shape);
    if (same_shape)
        return (CacheEntry *)same_shape;
    if (can_replace(&cache->first))
        return &cache->first;
    if (!cache->more) {
        cache->more = cell_new(iso, CELL_PolymorphicCache, sizeof(PolymorphicCache));
        code_body_barrier(iso, cache->body);
    }
    PolymorphicCache *more = cache->more;
    for (uint32_t i = 0; i < more->cell.aux; i++)
        if (can_replace(&more->entries[i]))
            return &more->entries[i];
    return more->cell.aux < POLYMORPHIC_ENTRIES ? &more->entries[more->cell.aux++] : NULL;
}

static void become_megamorphic(Isolate *iso, PropertyCache *cache)
{
    if (!iso->megamorphic_cache)
        iso->megamorphic_cache = guard_try_calloc(&iso->guard, sizeof(MegamorphicCache));
    if (!iso->megamorphic_cache) {
        cache->first.state |= CACHE_INCOMPLETE;
        return;
    }
    assign(&cache->first, &(CacheEntry){0});
    cache->more = NULL;
    cache->first.state |= CACHE_MEGAMORPHIC;
}

void cache_note_key(Isolate *iso, PropertyCache *cache, Key key)
{
    cache->first.state |= CACHE_RAN;
    if (!cache->key.bits) {
        cache->key = key;
        code_body_barrier(iso, cache->body);
    } else if (!same_key(cache->key, key) && !(cache->first.state & CACHE_MEGAMORPHIC)) {
        become_megamorphic(iso, cache);
    }
}

// Whether an access by this entry depends on the realm: through a primitive's prototype, or a global's guard.
static bool depends_on_realm(const CacheEntry *entry)
{
    bool is_inherited = entry->watchpoint != &unbreakable_watchpoint;
    const Shape *shape = entry->shape;
    while (is_inherited && shape->prototype && !shape_has(shape, SHAPE_BINDINGS))
        shape = shape->prototype->shape;
    return shape->cell.gc & GC_STATIC || shape_has(shape, SHAPE_BINDINGS);
}

void cache_remember(Isolate *iso, PropertyCache *cache, Key key, const CacheEntry *entry, AccessKind access)
{
    if (!(cache->first.state & CACHE_MEGAMORPHIC) && same_key(cache->key, key)) {
        CacheEntry *place = entry_to_fill(iso, cache, entry->shape);
        if (place) {
            assign(place, entry);
            heap_barrier_cell(&iso->heap, place == &cache->first ? (void *)cache->body : cache->more);
            return;
        }
        become_megamorphic(iso, cache);
    }
    MegamorphicCache *shared = iso->megamorphic_cache;
    if (!shared || access == ACCESS_UNSHARED || depends_on_realm(entry))
        return;
    uint32_t index = access == ACCESS_DEFINE ? megamorphic_definition_index(entry->shape, key)
                                             : megamorphic_index(entry->shape, key);
    (access == ACCESS_LOAD ? shared->loads : shared->stores)[index] = (MegamorphicEntry){key, *entry};
    shared->has_young_cells = true;
}

void trace_cache_entry(const CacheEntry *entry, Tracer *tracer)
{
    trace_slot(tracer, &entry->shape);
    trace_slots(tracer, &entry->target, 2);
}

void clear_cache_entry_if_dead(const Heap *heap, CacheEntry *entry)
{
    if (entry->shape && (!heap_is_live(heap, entry->shape) || !heap_is_live(heap, entry->watchpoint) ||
                         (is_reference(entry->target.bits) && !heap_is_live(heap, as_cell(entry->target)))))
        assign(entry, &(CacheEntry){0});
}

static void sweep_half(const Heap *heap, MegamorphicEntry *half)
{
    for (MegamorphicEntry *e = half; e < half + MEGAMORPHIC_ENTRIES; e++) {
        if (e->entry.shape && !heap_is_live(heap, key_name(e->key)))
            e->entry.shape = NULL;
        clear_cache_entry_if_dead(heap, &e->entry);
    }
}

void sweep_megamorphic_cache(Isolate *iso, Collection collection)
{
    MegamorphicCache *shared = iso->megamorphic_cache;
    if (!shared || (collection == COLLECT_YOUNG && !shared->has_young_cells))
        return;
    sweep_half(&iso->heap, shared->loads);
    sweep_half(&iso->heap, shared->stores);
    shared->has_young_cells = false;
}

static void trace_polymorphic(void *cell, Tracer *tracer)
{
    PolymorphicCache *more = cell;
    if (trace_defer_weak(tracer, cell))
        return;
    for (uint32_t i = 0; i < more->cell.aux; i++)
        trace_cache_entry(&more->entries[i], tracer);
}

static void clear_polymorphic(Isolate *iso, void *cell)
{
    PolymorphicCache *more = cell;
    for (uint32_t i = 0; i < more->cell.aux; i++)
        clear_cache_entry_if_dead(&iso->heap, &more->entries[i]);
}

const CellInfo PolymorphicCache_cell = {.trace = trace_polymorphic, .clear_weak = clear_polymorphic};
