// byte_text.c: base64 (RFC 4648) and hexadecimal, decoded as #sec-frombase64 and #sec-fromhex require.
#include "base/byte_text.h"
#include "base/slices.h"

static const char base64_digits[][65] = {
    [BASE64_STANDARD] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    [BASE64_URL] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
};

// Each digit's value plus one, so that all other characters are zero.
#define RUN_2(first, value) [first] = (value) + 1, [(first) + 1] = (value) + 2
#define RUN_6(first, value) \
    RUN_2(first, value), RUN_2((first) + 2, (value) + 2), RUN_2((first) + 4, (value) + 4)
#define RUN_10(first, value) \
    RUN_6(first, value), RUN_2((first) + 6, (value) + 6), RUN_2((first) + 8, (value) + 8)
#define RUN_26(first, value) \
    RUN_10(first, value), RUN_10((first) + 10, (value) + 10), RUN_6((first) + 20, (value) + 20)
#define ALPHANUMERIC_VALUES RUN_26('A', 0), RUN_26('a', 26), RUN_10('0', 52)

static const uint8_t base64_values[][256] = {
    [BASE64_STANDARD] = {ALPHANUMERIC_VALUES, ['+'] = 63, ['/'] = 64},
    [BASE64_URL] = {ALPHANUMERIC_VALUES, ['-'] = 63, ['_'] = 64},
};
static const uint8_t hex_values[256] = {RUN_10('0', 0), RUN_6('A', 10), RUN_6('a', 10)};

static const char invalid_base64[] = "Found a character that cannot be part of a valid base64 string.";
static const char lone_character[] =
    "The base64 input terminates with a single character, excluding padding (=).";
static const char invalid_hex[] = "Input string must contain hex characters in even length";

// Negative for a character that is no digit.
static inline int digit_value(const uint8_t *values, uint16_t unit)
{
    return unit > 0xFF ? -1 : values[unit] - 1;
}

static bool is_whitespace(uint32_t unit)
{
    return unit == ' ' || unit == '\t' || unit == '\n' || unit == '\f' || unit == '\r';
}

static Decoded failure(Decoded done, const char *error)
{
    done.error = error;
    return done;
}

// Writes the bytes of a group of two to four digits.
static inline size_t write_group(uint8_t *out, uint32_t bits, unsigned digits)
{
    bits <<= 6 * (4 - digits);
    out[0] = (uint8_t)(bits >> 16);
    if (digits > 2)
        out[1] = (uint8_t)(bits >> 8);
    if (digits > 3)
        out[2] = (uint8_t)bits;
    return digits - 1;
}

// Decodes whole groups of narrow text for as long as nothing else comes between.
static Decoded decode_groups(Text text, const uint8_t *values, Decoded done, uint8_t *out, size_t room)
{
    for (; !text.is_wide && done.read + 4 <= text.length && done.written + 3 <= room; done.read += 4) {
        const uint8_t *in = text.latin1 + done.read;
        uint32_t bits = (values[in[0]] - 1U) << 18 | (values[in[1]] - 1U) << 12 | (values[in[2]] - 1U) << 6 |
                        (values[in[3]] - 1U);
        if (bits >> 24)
            break;
        done.written += write_group(out + done.written, bits, 4);
    }
    return done;
}

// After fewer than four digits, with `index` at the end of the text or at a padding character.
static Decoded decode_last_group(const Guard *guard, Text text, uint32_t index, uint32_t bits,
                                 unsigned digits, LastChunk last_chunk, Decoded done, uint8_t *out)
{
    unsigned padding = 0;
    for (; digits >= 2 && digits + padding < 4 && index < text.length && text_at(text, index) == '=';
         padding++)
        index = end_of_run(guard, text, index + 1, is_whitespace);
    if (index < text.length)
        return failure(done, invalid_base64);
    if (digits > 0 && digits + padding < 4) {
        if (last_chunk == LAST_CHUNK_LEAVE)
            return done;
        if (digits == 1 || padding || last_chunk == LAST_CHUNK_STRICT)
            return failure(done, padding ? invalid_base64 : lone_character);
    }
    if (last_chunk == LAST_CHUNK_STRICT && bits & ((1U << 6 * digits % 8) - 1))
        return failure(done, "The base64 input terminates with non-zero padding bits.");
    if (digits)
        done.written += write_group(out + done.written, bits, digits);
    done.read = text.length;
    return done;
}

Decoded base64_decode(const Guard *guard, Text text, Base64Alphabet alphabet, LastChunk last_chunk,
                      uint8_t *out, size_t room)
{
    const uint8_t *values = base64_values[alphabet];
    Decoded done = {0};
    while ((done = decode_groups(text, values, done, out, room)).written < room) {
        uint32_t index = (uint32_t)done.read, bits = 0;
        for (unsigned digits = 0; digits < 4; digits++) {
            index = end_of_run(guard, text, index, is_whitespace);
            if (index == text.length || text_at(text, index) == '=')
                return decode_last_group(guard, text, index, bits, digits, last_chunk, done, out);
            int value = digit_value(values, text_at(text, index++));
            if (value < 0)
                return failure(done, invalid_base64);
            if (digits > room - done.written)
                return done;
            bits = bits << 6 | (uint32_t)value;
        }
        done.written += write_group(out + done.written, bits, 4);
        done.read = index;
    }
    return done;
}

Decoded hex_decode(Text text, uint8_t *out, size_t room)
{
    Decoded done = {0};
    if (text.length % 2)
        return failure(done, invalid_hex);
    for (; done.read < text.length && done.written < room; done.read += 2) {
        int high = digit_value(hex_values, text_at(text, (uint32_t)done.read));
        int low = digit_value(hex_values, text_at(text, (uint32_t)done.read + 1));
        if ((high | low) < 0)
            return failure(done, invalid_hex);
        out[done.written++] = (uint8_t)(high << 4 | low);
    }
    return done;
}

void base64_encode(const uint8_t *bytes, size_t size, Base64Alphabet alphabet, bool is_padded, char *out)
{
    const char *digits = base64_digits[alphabet];
    for (; size >= 3; size -= 3, bytes += 3, out += 4) {
        uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
        out[0] = digits[bits >> 18];
        out[1] = digits[bits >> 12 & 63];
        out[2] = digits[bits >> 6 & 63];
        out[3] = digits[bits & 63];
    }
    if (!size)
        return;
    uint32_t bits = (uint32_t)bytes[0] << 16 | (size > 1 ? (uint32_t)bytes[1] << 8 : 0);
    for (size_t i = 0; i < base64_length(size, is_padded); i++)
        out[i] = (char)(i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
}

void hex_encode(const uint8_t *bytes, size_t size, char *out)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = bytes[i];
        out[2 * i] = digits[byte >> 4];
        out[2 * i + 1] = digits[byte & 15];
    }
}
