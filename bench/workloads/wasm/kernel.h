// What the C kernels share. Each is a module with no imports, whose `run` gives a checksum of its work.
#pragma once

#include <stdint.h>

#define RUN __attribute__((export_name("run"))) uint32_t run(void)

static inline uint32_t next_random(void)
{
    static uint32_t state = 1;
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

static inline uint32_t mix(uint32_t sum, uint32_t value) { return (sum ^ value) * 0x01000193; }
