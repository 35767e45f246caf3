// text.h: a borrowed run of Latin-1 or UTF-16 code units.
#pragma once

#include "base/compiler.h"

typedef struct {
    union {
        const void *chars;
        const uint8_t *latin1;
        const uint16_t *utf16;
    };
    uint32_t length;
    bool is_wide; // wide text may still hold nothing above U+00FF
} Text;

static inline Text text_latin1(const void *chars, size_t length)
{
    return (Text){{chars}, (uint32_t)length, false};
}
static inline Text text_utf16(const uint16_t *chars, size_t length)
{
    return (Text){{chars}, (uint32_t)length, true};
}

static inline uint16_t text_at(Text text, uint32_t index)
{
    ASSERT(index < text.length);
    return text.is_wide ? text.utf16[index] : text.latin1[index];
}

static inline Text text_slice(Text text, uint32_t start, uint32_t end)
{
    ASSERT(start <= end && end <= text.length);
    return (Text){{text.latin1 + ((size_t)start << text.is_wide)}, end - start, text.is_wide};
}
