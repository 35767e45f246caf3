// bitset.h: fixed-size sets of small integers, in an arena.
#pragma once

#include "base/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t word_count;
} Bitset;

#define BITSET_END UINT32_MAX

static inline Bitset bitset_new(Arena *arena, uint32_t size)
{
    uint32_t word_count = (size + 63) / 64;
    return (Bitset){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

static inline bool bitset_has(Bitset set, uint32_t bit) { return set.words[bit / 64] >> (bit % 64) & 1; }
static inline void bitset_add(Bitset set, uint32_t bit) { set.words[bit / 64] |= 1ULL << (bit % 64); }
static inline void bitset_remove(Bitset set, uint32_t bit) { set.words[bit / 64] &= ~(1ULL << (bit % 64)); }
static inline void bitset_clear(Bitset set) { memset(set.words, 0, set.word_count * sizeof(uint64_t)); }
static inline void bitset_copy(Bitset to, Bitset from)
{
    memcpy(to.words, from.words, to.word_count * sizeof(uint64_t));
}

// Returns whether `to` changed.
static inline bool bitset_unite(Bitset to, Bitset from)
{
    uint64_t added = 0;
    for (uint32_t i = 0; i < to.word_count; i++) {
        added |= from.words[i] & ~to.words[i];
        to.words[i] |= from.words[i];
    }
    return added != 0;
}

// The first member at or after `bit`, or BITSET_END.
static inline uint32_t bitset_next(Bitset set, uint32_t bit)
{
    for (uint32_t i = bit / 64; i < set.word_count; i++) {
        uint64_t word = i == bit / 64 ? set.words[i] & ~0ULL << (bit % 64) : set.words[i];
        if (word)
            return i * 64 + (uint32_t)__builtin_ctzll(word);
    }
    return BITSET_END;
}

#define BITSET_FOR_EACH(bit, set) \
    for (uint32_t bit = bitset_next(set, 0); (bit) != BITSET_END; (bit) = bitset_next(set, (bit) + 1))
