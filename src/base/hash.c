// hash.c: text hashes and the word map.
#include "base/hash.h"

#include "base/os.h"

uint64_t hash_seed = 0x243F6A8885A308D3ULL;

void hash_seed_init(void) { hash_seed = os_random(); }

static ALWAYS_INLINE uint64_t absorb(uint64_t state, uint64_t word)
{
    return hash_mix(state ^ word, hash_seed | 1) + hash_seed;
}

static uint32_t finish(uint64_t state)
{
    uint32_t hash = (uint32_t)(state ^ state >> 32);
    return hash ? hash : 1;
}

// Fewer than eight bytes as a little-endian word, in loads that may overlap.
static ALWAYS_INLINE uint64_t load_tail(const uint8_t *bytes, size_t count)
{
    if (count >= 4) {
        uint32_t low, high;
        memcpy(&low, bytes, 4);
        memcpy(&high, bytes + count - 4, 4);
        return low | (uint64_t)high << 8 * (count - 4);
    }
    if (count == 0)
        return 0;
    return bytes[0] | (uint64_t)bytes[count / 2] << 8 * (count / 2) |
           (uint64_t)bytes[count - 1] << 8 * (count - 1);
}

uint32_t hash_latin1(const uint8_t *chars, size_t length)
{
    uint64_t state = absorb(hash_seed, length);
    for (; length >= 8; chars += 8, length -= 8) {
        uint64_t word;
        memcpy(&word, chars, 8);
        state = absorb(state, word);
    }
    return finish(absorb(state, load_tail(chars, length)));
}

typedef uint16_t Units __attribute__((vector_size(16)));
typedef uint8_t UnitHalves __attribute__((vector_size(8)));

// Units that all fit Latin-1 hash as its bytes do.
static ALWAYS_INLINE uint64_t absorb_units(uint64_t state, Units units)
{
    uint64_t low = (uint64_t) __builtin_convertvector(units, UnitHalves);
    uint64_t high = (uint64_t) __builtin_convertvector(units >> 8, UnitHalves);
    return absorb(high ? absorb(state, high) : state, low);
}

uint32_t hash_utf16(const uint16_t *chars, size_t length)
{
    uint64_t state = absorb(hash_seed, length);
    Units units;
    for (; length >= 8; chars += 8, length -= 8) {
        memcpy(&units, chars, sizeof units);
        state = absorb_units(state, units);
    }
    units = (Units){0};
    for (size_t i = 0; i < length; i++)
        units[i] = chars[i];
    return finish(absorb_units(state, units));
}

uint64_t stable_hash(const void *memory, size_t size)
{
    const uint8_t *bytes = memory;
    uint64_t words[4], lanes[2] = {size, 0x9E3779B97F4A7C15ULL};
    for (size_t done = 0; done < size; done += sizeof words) {
        if (LIKELY(size - done >= sizeof words))
            memcpy(words, bytes + done, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), bytes + done, size - done);
        lanes[0] += hash_mix(words[0] ^ 0xA0761D6478BD642FULL, words[1] ^ lanes[0] ^ 0xE7037ED1A0B428DBULL);
        lanes[1] += hash_mix(words[2] ^ 0x8EBC6AF09C88C6E3ULL, words[3] ^ lanes[1] ^ 0x589965CC75374CC3ULL);
    }
    return hash_mix(lanes[0] ^ 0xE7037ED1A0B428DBULL, 0x8EBC6AF09C88C6E3ULL) + lanes[1];
}

static WordMapEntry *probe(const WordMap *map, uint64_t key)
{
    for (uint32_t i = hash_word(key);; i++) {
        WordMapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->used || entry->key == key)
            return entry;
    }
}

uint64_t *word_map_find(const WordMap *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    WordMapEntry *entry = probe(map, key);
    return entry->used ? &entry->value : NULL;
}

uint64_t *word_map_insert(Arena *arena, WordMap *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity) {
        WordMap old = *map;
        map->capacity = MAX(old.capacity * 2, 8);
        map->entries = ARENA_ARRAY(arena, WordMapEntry, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].used)
                *probe(map, old.entries[i].key) = old.entries[i];
    }
    WordMapEntry *entry = probe(map, key);
    if (!entry->used) {
        *entry = (WordMapEntry){.key = key, .used = true};
        map->count++;
    }
    return &entry->value;
}
