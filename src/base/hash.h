// hash.h: seeded hashes, and a map from words to words in an arena.
#pragma once

#include "base/arena.h"

// Random, so that a script cannot choose collisions. Set once by hash_seed_init(), then only read.
extern uint64_t hash_seed;
void hash_seed_init(void);

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint32_t hash_word(uint64_t word)
{
    return (uint32_t)hash_mix(word ^ hash_seed, 0x9E3779B97F4A7C15ULL);
}

// Equal text hashes equally in both widths. Never zero.
uint32_t hash_latin1(const uint8_t *chars, size_t length);
uint32_t hash_utf16(const uint16_t *chars, size_t length);
// Has no seed, so another process can check it. Not for keys that a script chooses.
uint64_t stable_hash(const void *memory, size_t size);

typedef struct {
    uint64_t key, value;
    bool used;
} WordMapEntry;

// A zeroed map is empty.
typedef struct {
    WordMapEntry *entries;
    uint32_t count, capacity;
} WordMap;

// Null if `key` is absent. The pointer holds until the next insertion.
uint64_t *word_map_find(const WordMap *map, uint64_t key);
// Adds `key` with the value zero if it is absent.
uint64_t *word_map_insert(Arena *arena, WordMap *map, uint64_t key);
