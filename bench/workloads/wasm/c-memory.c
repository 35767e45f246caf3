// Memory-bound work: a sieve, a radix sort, a hash table with linear probing, and block moves.
#include "kernel.h"

enum { SIEVE = 30000000, KEYS = 1 << 21, SLOTS = KEYS * 2 };

static uint8_t is_composite[SIEVE];
static uint32_t keys[2][KEYS], table[SLOTS];

static uint32_t count_primes(void)
{
    uint32_t count = 0;
    for (uint32_t i = 2; i < SIEVE; i++) {
        if (is_composite[i])
            continue;
        count++;
        for (uint32_t multiple = 2 * i; multiple < SIEVE; multiple += i)
            is_composite[multiple] = 1;
    }
    return count;
}

static void sort_by_byte(const uint32_t *from, uint32_t *to, int shift)
{
    uint32_t starts[257] = {0};
    for (int i = 0; i < KEYS; i++)
        starts[(from[i] >> shift & 255) + 1]++;
    for (int i = 0; i < 256; i++)
        starts[i + 1] += starts[i];
    for (int i = 0; i < KEYS; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

static uint32_t count_probes(void)
{
    uint32_t probes = 0;
    __builtin_memset(table, 0, sizeof table);
    for (int i = 0; i < KEYS; i++) {
        uint32_t slot = keys[0][i] * 0x9E3779B1 >> 10;
        for (; table[slot] && table[slot] != keys[0][i]; slot = (slot + 1) % SLOTS)
            probes++;
        table[slot] = keys[0][i];
    }
    return probes;
}

RUN
{
    uint32_t sum = count_primes();
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < KEYS; i++)
            keys[0][i] = next_random();
        for (int pass = 0; pass < 4; pass++)
            sort_by_byte(keys[pass & 1], keys[~pass & 1], 8 * pass);
        sum = mix(mix(sum, keys[0][KEYS / 2]), count_probes());
    }
    uint8_t *bytes = (uint8_t *)keys;
    for (int i = 0; i < 10000000; i++)
        __builtin_memmove(bytes + next_random() % 65536, bytes + next_random() % 65536, i % 64);
    return mix(sum, keys[0][1000]);
}
