// byte_text.h: bytes as base64 or hexadecimal text.
#pragma once

#include "base/guard.h"
#include "base/text.h"

typedef enum { BASE64_STANDARD, BASE64_URL } Base64Alphabet;
// What to do with a last group of fewer than four characters, or with spare bits that are not zero.
typedef enum { LAST_CHUNK_LOOSE, LAST_CHUNK_STRICT, LAST_CHUNK_LEAVE } LastChunk;

// What came before an error is still written.
typedef struct {
    size_t read, written;
    const char *error; // null if there is none
} Decoded;

// Both stop before the first group that does not fit in `room` bytes.
// In a long run of white space it gives an error if the guard says to stop: poll afterwards.
Decoded base64_decode(const Guard *guard, Text text, Base64Alphabet alphabet, LastChunk last_chunk,
                      uint8_t *out, size_t room);
Decoded hex_decode(Text text, uint8_t *out, size_t room);

static inline size_t base64_length(size_t size, bool is_padded)
{
    return is_padded ? (size + 2) / 3 * 4 : (size * 4 + 2) / 3;
}

void base64_encode(const uint8_t *bytes, size_t size, Base64Alphabet alphabet, bool is_padded, char *out);
void hex_encode(const uint8_t *bytes, size_t size, char *out);
