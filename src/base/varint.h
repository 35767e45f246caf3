// varint.h: unsigned integers in one to five bytes, seven bits in each, lowest first.
#pragma once

#include "base/compiler.h"

enum { MAX_VARINT_BYTES = 5 };

// Returns the end of what it wrote.
static inline uint8_t *varint_write(uint8_t *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

// Only for bytes that the engine wrote itself.
static inline uint32_t varint_read(const uint8_t **in)
{
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}
