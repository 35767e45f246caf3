// collate.c: compares decomposed text level by level.
#include "unicode/collate.h"

#include "unicode/unicode.h"

typedef enum { LEVEL_LETTER, LEVEL_ACCENT, LEVEL_CASE, LEVEL_COUNT } Level;

// Reads the text itself if it has nothing to decompose.
typedef struct {
    Text text;
    CodePoints decomposed;
    uint32_t index;
} Reader;

static const char punctuation_order[] = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

static bool is_accent(uint32_t c) { return c >= 0x300 && c <= 0x36F; }

static uint32_t to_small(uint32_t c)
{
    uint16_t units[2];
    uint32_t small[MAX_CASE_EXPANSION];
    unicode_to_lower(text_utf16(units, utf16_encode(c, units)), 0, small);
    return small[0];
}

// Zero for what this level ignores.
static ALWAYS_INLINE uint32_t weight_of(uint32_t c, Level level)
{
    if (is_accent(c))
        return level == LEVEL_ACCENT ? c : 0;
    if (c < '\t' || (c > '\r' && c < ' ') || (c >= 0x7F && c < 0xA0))
        return 0;
    uint32_t small = ascii_is_letter(c) ? c | 0x20 : c < 0x80 ? c : to_small(c);
    if (level != LEVEL_LETTER)
        return 1 + (level == LEVEL_CASE && small != c);
    if (c >= 0x80 || ascii_is_letter(c) || ascii_is_digit(c))
        return small;
    return (uint32_t)(strchr(punctuation_order, (int)c) - punctuation_order) + 1;
}

// Zero at the end.
static ALWAYS_INLINE uint32_t next_weight(Reader *reader, Level level)
{
    const uint32_t *items = reader->decomposed.items;
    uint32_t weight = 0, length = items ? reader->decomposed.count : reader->text.length;
    for (; !weight && reader->index < length; reader->index++)
        weight = weight_of(items ? items[reader->index] : text_at(reader->text, reader->index), level);
    return weight;
}

static bool open_reader(Guard *guard, Reader *reader)
{
    return unicode_is_surely_normalized(reader->text, NORMAL_FORM_NFD) ||
           unicode_normalize(guard, reader->text, NORMAL_FORM_NFD, &reader->decomposed);
}

static int compare_level(Guard *guard, Reader *a, Reader *b, Level level)
{
    a->index = b->index = 0;
    for (;;) {
        uint32_t left = next_weight(a, level), right = next_weight(b, level);
        if (left != right || !left || guard_should_stop(guard))
            return (left > right) - (left < right);
    }
}

// Zero unless the texts differ in a letter while both are still ASCII, as most do.
static int compare_ascii_letters(Text a, Text b)
{
    for (uint32_t i = 0; i < a.length && i < b.length && (text_at(a, i) | text_at(b, i)) < 0x80; i++) {
        if (text_at(a, i) == text_at(b, i))
            continue;
        uint32_t left = weight_of(text_at(a, i), LEVEL_LETTER),
                 right = weight_of(text_at(b, i), LEVEL_LETTER);
        if (left != right)
            return left && right ? (left > right) - (left < right) : 0;
    }
    return 0;
}

int unicode_collate(Guard *guard, Text a, Text b)
{
    Reader left = {.text = a}, right = {.text = b};
    int order = compare_ascii_letters(a, b);
    if (order)
        return order;
    if (open_reader(guard, &left) && open_reader(guard, &right))
        for (Level level = 0; level < LEVEL_COUNT && !order; level++)
            order = compare_level(guard, &left, &right, level);
    VECTOR_FREE(guard, &left.decomposed);
    VECTOR_FREE(guard, &right.decomposed);
    return order;
}
