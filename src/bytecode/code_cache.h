// code_cache.h: a unit as bytes, without its source.
//
// Loading checks a checksum, the engine's version and the source, and is safe on any bytes. It does not
// verify bytecode: running a cache trusts whoever made it.
#pragma once

#include "bytecode/unit.h"

typedef enum { CACHE_ACCEPTED, CACHE_DAMAGED, CACHE_OTHER_ENGINE, CACHE_OTHER_SOURCE } CodeCacheStatus;

// Gives malloc memory; or null for the unit of a direct eval, or if the stack runs out.
uint8_t *code_cache_save(const Guard *guard, const Unit *unit, size_t *size);
// Null unless `status` becomes CACHE_ACCEPTED.
Unit *code_cache_load(Guard *guard, const uint8_t *bytes, size_t size, Text source, UnitGoal goal,
                      CodeCacheStatus *status);

// All that can be checked without the source.
CodeCacheStatus code_cache_check(const uint8_t *bytes, size_t size);
uint32_t code_cache_version(void);
// Writes the size and the checksum of a cache into its header. Does nothing if it is too short to have one.
void code_cache_seal(uint8_t *bytes, size_t size);
