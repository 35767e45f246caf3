// unicode.h: classes of code points, surrogates, case mapping and normalization, by Unicode 17.
#pragma once

#include "base/text.h"
#include "base/vector.h"

enum {
    MAX_CODE_POINT = 0x10FFFF,
    REPLACEMENT_CHARACTER = 0xFFFD,
    CAPITAL_SIGMA = 0x3A3,  // the one letter whose small form depends on its neighbours
    MAX_CASE_EXPANSION = 3, // the most code points that one becomes in another case
};

static inline bool is_lead_surrogate(uint32_t c) { return (c & ~0x3FFU) == 0xD800; }
static inline bool is_trail_surrogate(uint32_t c) { return (c & ~0x3FFU) == 0xDC00; }
static inline bool is_surrogate(uint32_t c) { return (c & ~0x7FFU) == 0xD800; }
static inline uint16_t lead_surrogate_of(uint32_t c) { return (uint16_t)(0xD800 + ((c - 0x10000) >> 10)); }
static inline uint16_t trail_surrogate_of(uint32_t c) { return (uint16_t)(0xDC00 + (c & 0x3FF)); }
static inline uint32_t combine_surrogates(uint32_t lead, uint32_t trail)
{
    return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00);
}

// How many code units `c` takes.
static inline uint32_t utf16_width(uint32_t c) { return c > 0xFFFF ? 2 : 1; }

// Returns the number of units written.
static inline uint32_t utf16_encode(uint32_t c, uint16_t *out)
{
    if (c <= 0xFFFF) {
        out[0] = (uint16_t)c;
        return 1;
    }
    out[0] = lead_surrogate_of(c);
    out[1] = trail_surrogate_of(c);
    return 2;
}

// The code point that starts at `index`. A lone surrogate stands for itself.
static inline uint32_t text_code_point_at(Text text, uint32_t index)
{
    uint32_t c = text_at(text, index);
    if (is_lead_surrogate(c) && index + 1 < text.length && is_trail_surrogate(text.utf16[index + 1]))
        return combine_surrogates(c, text.utf16[index + 1]);
    return c;
}

// The code point that ends just before `index`.
static inline uint32_t text_code_point_before(Text text, uint32_t index)
{
    uint32_t c = text_at(text, index - 1);
    if (is_trail_surrogate(c) && index > 1 && is_lead_surrogate(text.utf16[index - 2]))
        return combine_surrogates(text.utf16[index - 2], c);
    return c;
}

// Whether `index` lies between the halves of a surrogate pair.
static inline bool text_splits_pair(Text text, uint32_t index)
{
    return index > 0 && index < text.length && is_trail_surrogate(text_at(text, index)) &&
           is_lead_surrogate(text.utf16[index - 1]);
}

static inline bool ascii_is_digit(uint32_t c) { return c - '0' < 10; }
static inline bool ascii_is_letter(uint32_t c) { return (c | 0x20) - 'a' < 26; }

static inline bool is_one_of(uint32_t c, const char *ascii) { return c && c < 0x80 && strchr(ascii, (int)c); }

// -1 if `c` is no hexadecimal digit.
static inline int ascii_hex_value(uint32_t c)
{
    if (ascii_is_digit(c))
        return (int)(c - '0');
    return (c | 0x20) - 'a' < 6 ? (int)((c | 0x20) - 'a' + 10) : -1;
}

// IdentifierStartChar and IdentifierPartChar, so `$` and `_` count.
bool unicode_is_id_start(uint32_t c);
bool unicode_is_id_continue(uint32_t c);

// The WhiteSpace production, which leaves out line terminators.
static inline bool unicode_is_space(uint32_t c)
{
    if (c < 0x1680)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0xA0;
    return c == 0x1680 || c - 0x2000 <= 0xA || c == 0x202F || c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

static inline bool unicode_is_line_terminator(uint32_t c)
{
    return c == '\n' || c == '\r' || (c | 1) == 0x2029;
}

// What `trim` and the number parsers skip.
static inline bool unicode_is_space_or_line_terminator(uint32_t c)
{
    return unicode_is_space(c) || unicode_is_line_terminator(c);
}

// Full case mapping without regard to language. Both return the number of code points written.
uint32_t unicode_to_upper(uint32_t c, uint32_t out[MAX_CASE_EXPANSION]);
// Takes the code point's place in its text, since a sigma that ends a word has its own form.
uint32_t unicode_to_lower(Text text, uint32_t index, uint32_t out[MAX_CASE_EXPANSION]);

typedef enum { NORMAL_FORM_NFC, NORMAL_FORM_NFD, NORMAL_FORM_NFKC, NORMAL_FORM_NFKD } NormalForm;
typedef VECTOR(uint32_t) CodePoints;

// A quick test: false means only that the text has to be normalized to find out.
bool unicode_is_surely_normalized(Text text, NormalForm form);
// Fills the empty vector `out`, which the caller frees. False if the guard asked to stop.
MUST_USE bool unicode_normalize(Guard *guard, Text text, NormalForm form, CodePoints *out);
