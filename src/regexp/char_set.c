// char_set.c: set algebra on lists of ranges and strings.
#include "regexp/char_set.h"

#include <stdlib.h>

#include "unicode/unicode.h"

void char_set_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last)
{
    if (set->ranges.count && VECTOR_LAST(&set->ranges).last + 1 == first)
        VECTOR_LAST(&set->ranges).last = last;
    else
        ARENA_PUSH(arena, &set->ranges, (CharRange){first, last});
}

void char_set_add_string(Arena *arena, CharSet *set, const uint32_t *code_points, uint32_t length)
{
    if (length == 1) {
        char_set_add_range(arena, set, code_points[0], code_points[0]);
        return;
    }
    ClassString string = {ARENA_ARRAY(arena, uint32_t, length), length};
    for (uint32_t i = 0; i < length; i++)
        string.code_points[i] = code_points[i];
    ARENA_PUSH(arena, &set->strings, string);
}

void char_set_add_all(Arena *arena, CharSet *set, const CharSet *other)
{
    ARENA_RESERVE(arena, &set->ranges, other->ranges.count);
    for (uint32_t i = 0; i < other->ranges.count; i++)
        set->ranges.items[set->ranges.count++] = other->ranges.items[i];
    for (uint32_t i = 0; i < other->strings.count; i++)
        ARENA_PUSH(arena, &set->strings, other->strings.items[i]);
}

static int compare_ranges(const void *a, const void *b)
{
    return (int)((const CharRange *)a)->first - (int)((const CharRange *)b)->first;
}

static int compare_strings(const void *left, const void *right)
{
    const ClassString *a = left, *b = right;
    for (uint32_t i = 0; i < a->length && i < b->length; i++)
        if (a->code_points[i] != b->code_points[i])
            return (int)a->code_points[i] - (int)b->code_points[i];
    return (int)a->length - (int)b->length;
}

static void order_ranges(CharSet *set)
{
    CharRange *ranges = set->ranges.items;
    uint32_t ordered = 1, last = 0;
    while (ordered < set->ranges.count && ranges[ordered - 1].first <= ranges[ordered].first)
        ordered++;
    if (ordered < set->ranges.count)
        qsort(ranges, set->ranges.count, sizeof *ranges, compare_ranges);
    for (uint32_t i = 1; i < set->ranges.count; i++) {
        if (ranges[i].first <= ranges[last].last + 1)
            ranges[last].last = MAX(ranges[last].last, ranges[i].last);
        else
            ranges[++last] = ranges[i];
    }
    set->ranges.count = last + 1;
}

static void order_strings(CharSet *set)
{
    ClassString *strings = set->strings.items;
    qsort(strings, set->strings.count, sizeof *strings, compare_strings);
    uint32_t last = 0;
    for (uint32_t i = 1; i < set->strings.count; i++)
        if (compare_strings(&strings[last], &strings[i]))
            strings[++last] = strings[i];
    set->strings.count = last + 1;
}

void char_set_order(CharSet *set)
{
    if (set->ranges.count > 1)
        order_ranges(set);
    if (set->strings.count > 1)
        order_strings(set);
}

void char_set_invert(Arena *arena, CharSet *set)
{
    char_set_order(set);
    uint32_t count = set->ranges.count, next = 0;
    set->ranges.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        CharRange range = set->ranges.items[i];
        if (range.first > next)
            set->ranges.items[set->ranges.count++] = (CharRange){next, range.first - 1};
        next = range.last + 1;
    }
    if (next <= MAX_CODE_POINT)
        char_set_add_range(arena, set, next, MAX_CODE_POINT);
}

// Keeps the strings whose membership in `other` is as wanted.
static void filter_strings(CharSet *set, const CharSet *other, bool wanted)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->strings.count; i++) {
        ClassString *string = &set->strings.items[i];
        bool found = other->strings.count && bsearch(string, other->strings.items, other->strings.count,
                                                     sizeof *string, compare_strings);
        if (found == wanted)
            set->strings.items[kept++] = *string;
    }
    set->strings.count = kept;
}

static void subtract_ranges(Arena *arena, CharSet *set, const CharSet *other)
{
    char_set_invert(arena, set);
    char_set_add_all(arena, set, &(CharSet){.ranges = other->ranges});
    char_set_invert(arena, set);
}

void char_set_intersect(Arena *arena, CharSet *set, CharSet *other)
{
    char_set_invert(arena, other);
    subtract_ranges(arena, set, other);
    char_set_invert(arena, other);
    filter_strings(set, other, true);
}

void char_set_subtract(Arena *arena, CharSet *set, CharSet *other)
{
    char_set_order(other);
    subtract_ranges(arena, set, other);
    filter_strings(set, other, false);
}

typedef struct {
    Arena *arena;
    CharSet set;
} Variants;

static void add_variant(void *context, uint32_t variant)
{
    Variants *variants = context;
    char_set_add_range(variants->arena, &variants->set, variant, variant);
}

static uint32_t least_case_variant(uint32_t c, CaseRules rules)
{
    uint32_t least = c;
    for (uint32_t variant = c; (variant = unicode_next_case_variant(variant, rules)) != c;)
        least = MIN(least, variant);
    return least;
}

void char_set_close_over_case(Arena *arena, CharSet *set, CaseRules rules)
{
    char_set_order(set);
    Variants variants = {.arena = arena};
    for (uint32_t i = 0; i < set->ranges.count; i++)
        unicode_visit_case_variants(set->ranges.items[i].first, set->ranges.items[i].last, rules, add_variant,
                                    &variants);
    char_set_add_all(arena, set, &variants.set);
    for (uint32_t i = 0; i < set->strings.count; i++) {
        ClassString string = set->strings.items[i];
        for (uint32_t j = 0; j < string.length; j++)
            string.code_points[j] = least_case_variant(string.code_points[j], rules);
    }
    char_set_order(set);
}
