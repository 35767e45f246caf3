// radix_sort.c: least significant byte first, with insertion sort for short inputs.
#include "base/radix_sort.h"

#include "base/slices.h"

enum { BUCKETS = 256, INSERTION_KEYS_PER_BYTE = 16, POLL_MASK = 0xFFFF };

static ALWAYS_INLINE uint64_t key_at(const void *keys, size_t index, size_t size)
{
    switch (size) {
    case 1: return ((const uint8_t *)keys)[index];
    case 2: return ((const uint16_t *)keys)[index];
    case 4: return ((const uint32_t *)keys)[index];
    default: return ((const uint64_t *)keys)[index];
    }
}

static ALWAYS_INLINE void put_key(void *keys, size_t index, size_t size, uint64_t key)
{
    switch (size) {
    case 1: ((uint8_t *)keys)[index] = (uint8_t)key; break;
    case 2: ((uint16_t *)keys)[index] = (uint16_t)key; break;
    case 4: ((uint32_t *)keys)[index] = (uint32_t)key; break;
    default: ((uint64_t *)keys)[index] = key; break;
    }
}

static ALWAYS_INLINE void insertion_sort(void *keys, size_t count, size_t size)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = key_at(keys, i, size);
        size_t place = i;
        for (; place > 0 && key_at(keys, place - 1, size) > key; place--)
            put_key(keys, place, size, key_at(keys, place - 1, size));
        put_key(keys, place, size, key);
    }
}

// Orders the keys by the byte at bit `shift`, keeping the order of equal ones. False if it must stop.
static ALWAYS_INLINE bool distribute(const Guard *guard, const void *from, void *to, size_t count,
                                     size_t size, unsigned shift)
{
    size_t places[BUCKETS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!(i & POLL_MASK) && guard_should_stop(guard))
            return false;
        places[key_at(from, i, size) >> shift & (BUCKETS - 1)]++;
    }
    for (size_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
        size_t bucket_size = places[bucket];
        places[bucket] = total;
        total += bucket_size;
    }
    for (size_t i = 0; i < count; i++) {
        if (!(i & POLL_MASK) && guard_should_stop(guard))
            return false;
        uint64_t key = key_at(from, i, size);
        put_key(to, places[key >> shift & (BUCKETS - 1)]++, size, key);
    }
    return true;
}

static ALWAYS_INLINE void *sort_keys(const Guard *guard, void *keys, void *scratch, size_t count, size_t size)
{
    if (count <= INSERTION_KEYS_PER_BYTE * size) {
        insertion_sort(keys, count, size);
        return keys;
    }
    uint64_t varying_bits = 0;
    FOR_EACH_SLICE(start, end, count, guard) {
        // Distributing would otherwise fault in all the huge pages of the scratch between two polls.
        put_key(scratch, start, size, 0);
        for (size_t i = start; i < end; i++)
            varying_bits |= key_at(keys, i, size) ^ key_at(keys, 0, size);
    }
    if (guard_should_stop(guard))
        return NULL;
    for (unsigned shift = 0; shift < 8 * size; shift += 8) {
        if (!(varying_bits >> shift & (BUCKETS - 1)))
            continue;
        if (!distribute(guard, keys, scratch, count, size, shift))
            return NULL;
        void *sorted = scratch;
        scratch = keys;
        keys = sorted;
    }
    return keys;
}

void *radix_sort(const Guard *guard, void *keys, void *scratch, size_t count, size_t key_size)
{
    switch (key_size) {
    case 1: return sort_keys(guard, keys, scratch, count, 1);
    case 2: return sort_keys(guard, keys, scratch, count, 2);
    case 4: return sort_keys(guard, keys, scratch, count, 4);
    default: return sort_keys(guard, keys, scratch, count, 8);
    }
}
