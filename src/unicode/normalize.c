// normalize.c: the four normalization forms of UAX #15.
//
// While the text is being worked on, each item holds its combining class above its code point. The tables
// number the classes consecutively, since only their order matters.
#include <stdlib.h>

#include "unicode/tables.h"
#include "unicode/unicode.h"

// Each packed decomposition is the distance from the code point before it in the block, twice its
// length plus one if it is for compatibility only, and each part's distance from the part before.
typedef struct {
    uint32_t first, offset;
} DecompositionBlock;

// A composition is the first, second and resulting code point, 21 bits each.
#include "unicode/generated/normalization.inc"

enum {
    CODE_POINT_BITS = 21,
    CODE_POINT_MASK = (1 << CODE_POINT_BITS) - 1,
    FIRST_DECOMPOSABLE = 0xA0,
    FIRST_COMBINING_MARK = 0x300,
    MAX_DECOMPOSITION_LENGTH = 18,
    MAX_INSERTION_SORT = 32,
    SYLLABLE_BASE = 0xAC00,
    LEADING_BASE = 0x1100,
    VOWEL_BASE = 0x1161,
    TRAILING_BASE = 0x11A7,
    LEADING_COUNT = 19,
    VOWEL_COUNT = 21,
    TRAILING_COUNT = 28,
    SYLLABLE_COUNT = LEADING_COUNT * VOWEL_COUNT * TRAILING_COUNT,
};

static uint32_t class_of(uint32_t item) { return item >> CODE_POINT_BITS; }

// Text tends to stay in one script, so the gap between unstable code points that was last hit is tried first.
static bool is_stable_in_nfc(Text text)
{
    const uint32_t *boundaries = unstable_in_nfc_boundaries, count = ARRAY_LENGTH(unstable_in_nfc_boundaries);
    uint32_t gap_start = 0, gap_end = 0;
    for (uint32_t i = 0, c; i < text.length; i += utf16_width(c)) {
        c = text_code_point_at(text, i);
        if (c < FIRST_COMBINING_MARK || (c >= gap_start && c < gap_end))
            continue;
        uint32_t passed = boundaries_seek(boundaries, count, c);
        if (passed % 2)
            return false;
        gap_start = boundaries[passed - 1];
        gap_end = passed < count ? boundaries[passed] : UINT32_MAX;
    }
    return true;
}

bool unicode_is_surely_normalized(Text text, NormalForm form)
{
    if (form == NORMAL_FORM_NFC)
        return !text.is_wide || is_stable_in_nfc(text);
    for (uint32_t i = 0; i < text.length; i++)
        if (text_at(text, i) >= FIRST_DECOMPOSABLE)
            return false;
    return true;
}

static uint32_t decompose_syllable(uint32_t index, uint32_t *parts)
{
    parts[0] = LEADING_BASE + index / TRAILING_COUNT / VOWEL_COUNT;
    parts[1] = VOWEL_BASE + index / TRAILING_COUNT % VOWEL_COUNT;
    parts[2] = TRAILING_BASE + index % TRAILING_COUNT;
    return parts[2] == TRAILING_BASE ? 2 : 3;
}

static int compare_block(const void *key, const void *entry)
{
    const DecompositionBlock *block = entry;
    uint32_t c = *(const uint32_t *)key;
    return c < block[0].first ? -1 : c >= block[1].first;
}

// One level of decomposition. Returns the number of parts, or zero.
static uint32_t find_decomposition(uint32_t c, bool compatibility, uint32_t *parts)
{
    if (c < FIRST_DECOMPOSABLE)
        return 0;
    if (c - SYLLABLE_BASE < SYLLABLE_COUNT)
        return decompose_syllable(c - SYLLABLE_BASE, parts);
    const DecompositionBlock *block = bsearch(
        &c, decomposition_blocks, ARRAY_LENGTH(decomposition_blocks) - 1, sizeof *block, compare_block);
    const char *cursor = packed_decompositions + block[0].offset,
               *end = packed_decompositions + block[1].offset;
    for (uint32_t current = block->first, part = 0;
         cursor < end && (current += unpack_number(&cursor)) <= c;) {
        uint32_t header = unpack_number(&cursor), length = header / 2;
        for (uint32_t i = 0; i < length; i++)
            parts[i] = part += (uint32_t)unpack_signed_number(&cursor);
        if (current == c)
            return header % 2 && !compatibility ? 0 : length;
    }
    return 0;
}

// The data bounds the recursion at four levels.
static void decompose(Guard *guard, uint32_t c, bool compatibility, CodePoints *out)
{
    uint32_t parts[MAX_DECOMPOSITION_LENGTH];
    uint32_t length = find_decomposition(c, compatibility, parts);
    for (uint32_t i = 0; i < length; i++)
        decompose(guard, parts[i], compatibility, out);
    if (length)
        return;
    if (c >= FIRST_COMBINING_MARK)
        c |= (uint32_t)code_runs_value(combining_class_runs, ARRAY_LENGTH(combining_class_runs), c)
             << CODE_POINT_BITS;
    VECTOR_PUSH(guard, out, c);
}

// Where in the output some code points were last decomposed. Text repeats few of them, and a search is slow.
typedef struct {
    uint32_t code_point, start, end;
} Precedent;

enum { PRECEDENT_COUNT = 64 };

static void decompose_again(Guard *guard, uint32_t c, bool compatibility, CodePoints *out,
                            Precedent *precedents)
{
    Precedent *last = &precedents[c % PRECEDENT_COUNT];
    if (last->code_point == c) {
        VECTOR_RESERVE(guard, out, last->end - last->start);
        for (uint32_t i = last->start; i < last->end; i++)
            out->items[out->count++] = out->items[i];
        return;
    }
    uint32_t start = out->count;
    decompose(guard, c, compatibility, out);
    *last = (Precedent){c, start, out->count};
}

static void counting_sort_marks(Guard *guard, uint32_t *marks, uint32_t count)
{
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[class_of(marks[i]) + 1]++;
    for (uint32_t i = 1; i < ARRAY_LENGTH(starts); i++)
        starts[i] += starts[i - 1];
    size_t size = count * sizeof *marks;
    uint32_t *unsorted = memcpy(guard_alloc(guard, size), marks, size);
    for (uint32_t i = 0; i < count; i++)
        marks[starts[class_of(unsorted[i])]++] = unsorted[i];
    guard_free(guard, unsorted, size);
}

static void insertion_sort_marks(uint32_t *marks, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        uint32_t mark = marks[i], j = i;
        for (; j > 0 && class_of(marks[j - 1]) > class_of(mark); j--)
            marks[j] = marks[j - 1];
        marks[j] = mark;
    }
}

static void order_marks(Guard *guard, CodePoints *text)
{
    for (uint32_t start = 0, end; start < text->count; start = end + 1) {
        for (end = start; end < text->count && class_of(text->items[end]);)
            end++;
        if (end - start > MAX_INSERTION_SORT)
            counting_sort_marks(guard, text->items + start, end - start);
        else
            insertion_sort_marks(text->items + start, end - start);
    }
}

static int compare_composition(const void *key, const void *entry)
{
    uint64_t wanted = *(const uint64_t *)key, pair = *(const uint64_t *)entry >> CODE_POINT_BITS;
    return (wanted > pair) - (wanted < pair);
}

// Zero if the two do not compose.
static uint32_t compose_pair(uint32_t first, uint32_t second)
{
    if (second < FIRST_COMBINING_MARK)
        return 0;
    if (first - LEADING_BASE < LEADING_COUNT && second - VOWEL_BASE < VOWEL_COUNT)
        return SYLLABLE_BASE + ((first - LEADING_BASE) * VOWEL_COUNT + second - VOWEL_BASE) * TRAILING_COUNT;
    if (first - SYLLABLE_BASE < SYLLABLE_COUNT && (first - SYLLABLE_BASE) % TRAILING_COUNT == 0 &&
        second - (TRAILING_BASE + 1) < TRAILING_COUNT - 1)
        return first + second - TRAILING_BASE;
    uint64_t pair = (uint64_t)first << CODE_POINT_BITS | second;
    const uint64_t *found =
        bsearch(&pair, compositions, ARRAY_LENGTH(compositions), sizeof pair, compare_composition);
    return found ? (uint32_t)(*found & CODE_POINT_MASK) : 0;
}

static void compose(CodePoints *text)
{
    uint32_t *starter = NULL, *out = text->items;
    for (uint32_t i = 0; i < text->count; i++) {
        uint32_t item = text->items[i];
        bool reaches_starter = starter && (starter + 1 == out || class_of(out[-1]) < class_of(item));
        uint32_t composed = reaches_starter ? compose_pair(*starter, item & CODE_POINT_MASK) : 0;
        if (composed) {
            *starter = composed;
            continue;
        }
        if (class_of(item) == 0)
            starter = out;
        *out++ = item;
    }
    text->count = (uint32_t)(out - text->items);
}

bool unicode_normalize(Guard *guard, Text text, NormalForm form, CodePoints *out)
{
    Precedent precedents[PRECEDENT_COUNT] = {0};
    for (uint32_t i = 0; i < text.length;) {
        if (guard_should_stop(guard))
            return false;
        uint32_t c = text_code_point_at(text, i);
        if (c < FIRST_DECOMPOSABLE)
            VECTOR_PUSH(guard, out, c);
        else
            decompose_again(guard, c, form == NORMAL_FORM_NFKC || form == NORMAL_FORM_NFKD, out, precedents);
        i += utf16_width(c);
    }
    order_marks(guard, out);
    if (form == NORMAL_FORM_NFC || form == NORMAL_FORM_NFKC)
        compose(out);
    for (uint32_t i = 0; i < out->count; i++)
        out->items[i] &= CODE_POINT_MASK;
    return true;
}
