// unit_cache.c: a table from the hash of a source to its unit.
//
// A source's first compilation leaves only its hash, so what runs once costs no memory. Units hold no cell,
// so the cache keeps no realm alive.
#include "vm/unit_cache.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/text_search.h"

enum { FIRST_CAPACITY = 4, MAX_CAPACITY = 1 << 16 };
enum { MAX_AGE = 8 }; // in full collections since the last use

typedef struct {
    Unit *unit;    // may be null
    uint32_t hash; // zero in a free entry
    uint32_t age;
} Source;

typedef struct UnitCache {
    size_t charged; // for the units, as of the last full collection: they grow as their functions are called
    uint32_t count, capacity;
    Source entries[];
} UnitCache;

static size_t table_size(uint32_t capacity) { return sizeof(UnitCache) + capacity * sizeof(Source); }

static size_t budget(const Isolate *iso) { return MIN(iso->guard.memory_limit / 32, MAX_UNIT_CACHE_SIZE); }

// The entry with this hash, or the free one where it belongs.
static Source *probe(UnitCache *cache, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        Source *entry = &cache->entries[i & (cache->capacity - 1)];
        if (!entry->hash || entry->hash == hash)
            return entry;
    }
}

// Doubles the table, or at its largest forgets the sources that have no unit.
static void make_room(Isolate *iso)
{
    UnitCache *old = iso->unit_cache;
    bool grows = !old || (old->capacity < MAX_CAPACITY && table_size(old->capacity) < budget(iso) / 8);
    uint32_t capacity = old ? old->capacity << grows : FIRST_CAPACITY;
    UnitCache *cache = memset(guard_alloc(&iso->guard, table_size(capacity)), 0, table_size(capacity));
    cache->capacity = capacity;
    iso->unit_cache = cache;
    if (!old)
        return;
    cache->charged = old->charged;
    for (const Source *entry = old->entries; entry < old->entries + old->capacity; entry++) {
        if (entry->unit || (entry->hash && grows)) {
            *probe(cache, entry->hash) = *entry;
            cache->count++;
        }
    }
    guard_free(&iso->guard, old, table_size(old->capacity));
}

static void note_compilation(Isolate *iso, uint32_t hash, Unit *unit)
{
    if (!iso->unit_cache || iso->unit_cache->count >= iso->unit_cache->capacity / 4 * 3) {
        make_room(iso);
        // Units alone fill the table. Starting again is cheaper than making room at every call.
        if (iso->unit_cache->count > iso->unit_cache->capacity / 2)
            return unit_cache_clear(iso);
    }
    UnitCache *cache = iso->unit_cache;
    Source *entry = probe(cache, hash);
    size_t size = unit_size(unit);
    if (!entry->hash) {
        entry->hash = hash;
        cache->count++;
    } else if (!entry->unit && cache->charged + size <= budget(iso)) {
        unit_retain(unit);
        *entry = (Source){.unit = unit, .hash = hash};
        cache->charged += size;
        guard_charge(&iso->guard, size);
    }
}

static bool is_unit_of(const Unit *unit, Text source, UnitGoal goal)
{
    UnitGoal own = unit_goal(unit);
    return own.kind == goal.kind && own.parameters_end == goal.parameters_end &&
           own.with_count == goal.with_count && text_equals(unit_source(unit), source);
}

Unit *unit_cache_compile(Isolate *iso, Text source, UnitGoal goal, CompileError *error)
{
    if (source.length > budget(iso) / 4)
        return unit_new_for_goal(&iso->guard, source, goal, error);
    uint32_t hash =
        source.is_wide ? hash_utf16(source.utf16, source.length) : hash_latin1(source.latin1, source.length);
    hash = MAX(hash + goal.kind, 1);
    Source *entry = iso->unit_cache ? probe(iso->unit_cache, hash) : NULL;
    if (entry && entry->unit && is_unit_of(entry->unit, source, goal)) {
        entry->age = 0;
        unit_retain(entry->unit);
        return entry->unit;
    }
    // This may collect, and so free the table.
    Unit *unit = unit_new_for_goal(&iso->guard, source, goal, error);
    if (unit)
        note_compilation(iso, hash, unit);
    return unit;
}

// Keeps the units that are young enough and fit in `room`.
static void thin_out(Isolate *iso, size_t room)
{
    UnitCache *cache = iso->unit_cache;
    guard_refund(&iso->guard, cache->charged);
    cache->charged = 0;
    for (Source *entry = cache->entries; entry < cache->entries + cache->capacity; entry++) {
        if (!entry->unit)
            continue;
        size_t size = unit_size(entry->unit);
        if (++entry->age <= MAX_AGE && cache->charged + size <= room) {
            cache->charged += size;
        } else {
            unit_release(entry->unit);
            entry->unit = NULL;
        }
    }
    guard_charge(&iso->guard, cache->charged);
}

void unit_cache_age(Isolate *iso)
{
    if (iso->guard.memory_used > iso->guard.memory_limit / 2)
        unit_cache_clear(iso);
    else if (iso->unit_cache)
        thin_out(iso, budget(iso));
}

void unit_cache_clear(Isolate *iso)
{
    if (!iso->unit_cache)
        return;
    thin_out(iso, 0);
    guard_free(&iso->guard, iso->unit_cache, table_size(iso->unit_cache->capacity));
    iso->unit_cache = NULL;
}
