// cache_update.h: how cached_access.c records what it has learned.
#pragma once

#include "interpreter/cache.h"

// Which half of the megamorphic table an entry belongs in. `in` has none.
typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_DEFINE, ACCESS_UNSHARED } AccessKind;

// First, on every miss.
void cache_note_key(Isolate *iso, PropertyCache *cache, Key key);
void cache_remember(Isolate *iso, PropertyCache *cache, Key key, const CacheEntry *entry, AccessKind access);
