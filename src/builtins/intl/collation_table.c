// collation_table.c: derives the table from a collator, and compares with it.
#include "builtins/intl/collation_table.h"

#include <stdlib.h>

// Marks each character that changes its weight, or that of another, by following it.
static Value exclude_contractions(Isolate *iso, const UCollator *collator, bool *is_excluded)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uset_close) USet *contractions = icu.uset_openEmpty();
    if (!contractions)
        return throw_icu_error(iso, U_MEMORY_ALLOCATION_ERROR);
    icu.ucol_getContractionsAndExpansions(collator, contractions, NULL, true, &status);
    for (int32_t i = 0, count = icu.uset_getItemCount(contractions); i < count && U_SUCCESS(status); i++) {
        UChar units[64];
        UChar32 first, last;
        int32_t length =
            icu.uset_getItem(contractions, i, &first, &last, units, ARRAY_LENGTH(units), &status);
        for (int32_t j = 1; j < length && U_SUCCESS(status); j++)
            if (units[j] < TABLE_CHARACTERS)
                is_excluded[units[j]] = true;
    }
    return check_icu(iso, status);
}

// The weight must come first, before any accent.
static bool has_one_primary(UCollationElements *elements, UChar c, UErrorCode *status)
{
    enum { CONTINUATION = 0xC0 }; // marks the rest of a weight that needs two elements
    icu.ucol_setText(elements, &c, 1, status);
    uint32_t element = (uint32_t)icu.ucol_next(elements, status);
    if (element == (uint32_t)UCOL_NULLORDER || !(element >> 16))
        return false;
    while ((element = (uint32_t)icu.ucol_next(elements, status)) != (uint32_t)UCOL_NULLORDER)
        if (element >> 16 && (element & CONTINUATION) != CONTINUATION)
            return false;
    return true;
}

static int compare_characters(const void *a, const void *b, void *collator)
{
    return icu.ucol_strcoll(collator, a, 1, b, 1);
}

// Gives their number. A collator that ignores punctuation makes it equal to nothing.
static Value list_simple_characters(Isolate *iso, const UCollator *collator, UChar *characters)
{
    bool is_excluded[TABLE_CHARACTERS] = {0};
    TRY(exclude_contractions(iso, collator, is_excluded));
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(ucol_closeElements)
    UCollationElements *elements = icu.ucol_openElements(collator, u"", 0, &status);
    int32_t count = 0;
    for (UChar c = 0; c < TABLE_CHARACTERS && U_SUCCESS(status); c++)
        if (!is_excluded[c] && has_one_primary(elements, c, &status) &&
            icu.ucol_strcoll(collator, &c, 1, u"", 0))
            characters[count++] = c;
    TRY(check_icu(iso, status));
    return from_int(count);
}

// `field` is the offset of a member of Rank.
static void assign_ranks(CollationTable *table, size_t field, UCollator *collator, const UChar *sorted,
                         size_t count)
{
    uint16_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        rank += !i || compare_characters(&sorted[i - 1], &sorted[i], collator);
        *(uint16_t *)((char *)&table->ranks[sorted[i]] + field) = rank;
    }
}

static void assign_latin1_letters(CollationTable *table, const UChar *sorted, size_t count)
{
    memset(table->latin1_letters, NOT_A_LETTER, sizeof table->latin1_letters);
    uint16_t letter = 0, last_rank = 0;
    for (const UChar *c = sorted; c < sorted + count; c++) {
        if (*c > UINT8_MAX || (table->is_numeric && *c >= '0' && *c <= '9'))
            continue;
        letter += table->ranks[*c].letter != last_rank;
        last_rank = table->ranks[*c].letter;
        table->latin1_letters[*c] = (uint8_t)MIN(letter, NOT_A_LETTER);
    }
}

Value collation_table_new(Isolate *iso, UCollator *collator)
{
    CollationTable *table = (CollationTable *)bytes_try_new(iso, sizeof(CollationTable) - sizeof(Cell));
    if (!table)
        return VALUE_EXCEPTION;
    UChar sorted[TABLE_CHARACTERS];
    size_t count = (size_t)as_int(TRY(list_simple_characters(iso, collator, sorted)));
    qsort_r(sorted, count, sizeof *sorted, compare_characters, collator);
    assign_ranks(table, offsetof(Rank, full), collator, sorted, count);
    UErrorCode status = U_ZERO_ERROR;
    table->is_numeric = icu.ucol_getAttribute(collator, UCOL_NUMERIC_COLLATION, &status) == UCOL_ON;
    CLOSED(ucol_close) UCollator *weaker = icu.ucol_clone(collator, &status);
    icu.ucol_setAttribute(weaker, UCOL_CASE_LEVEL, UCOL_OFF, &status);
    if (icu.ucol_getAttribute(collator, UCOL_STRENGTH, &status) > UCOL_SECONDARY)
        icu.ucol_setAttribute(weaker, UCOL_STRENGTH, UCOL_SECONDARY, &status);
    TRY(check_icu(iso, status));
    assign_ranks(table, offsetof(Rank, accent), weaker, sorted, count);
    icu.ucol_setAttribute(weaker, UCOL_STRENGTH, UCOL_PRIMARY, &status);
    assign_ranks(table, offsetof(Rank, letter), weaker, sorted, count);
    assign_latin1_letters(table, sorted, count);
    TRY(check_icu(iso, status));
    return from_cell(table);
}

static ALWAYS_INLINE Rank rank_at(const CollationTable *table, Text text, uint32_t index)
{
    uint16_t c = text_at(text, index);
    return c < TABLE_CHARACTERS ? table->ranks[c] : (Rank){0};
}

// Whether nothing from `index` on can join what precedes it.
static ALWAYS_INLINE bool is_boundary(const CollationTable *table, Text text, uint32_t index)
{
    return index == text.length || rank_at(table, text, index).letter;
}

static ALWAYS_INLINE bool is_digit_at(Text text, uint32_t index)
{
    return index < text.length && text_at(text, index) >= '0' && text_at(text, index) <= '9';
}

// Moves past the run, and gives its value, or -1 if it is too long or may go on in other digits.
static ALWAYS_INLINE int64_t take_run(const CollationTable *table, Text text, uint32_t *index)
{
    enum { MAX_RUN = 18 };
    int64_t value = 0;
    for (uint32_t start = *index; is_digit_at(text, *index); ++*index) {
        if (*index - start == MAX_RUN)
            return -1;
        value = value * 10 + text_at(text, *index) - '0';
    }
    return is_boundary(table, text, *index) ? value : -1;
}

static ALWAYS_INLINE uint32_t common_prefix_length(Text a, Text b)
{
    uint32_t i = 0, shorter = MIN(a.length, b.length);
    if (!a.is_wide && !b.is_wide) {
        for (uint64_t x, y; i + sizeof x <= shorter; i += sizeof x) {
            memcpy(&x, a.latin1 + i, sizeof x);
            memcpy(&y, b.latin1 + i, sizeof y);
            if (x != y)
                return i + (uint32_t)__builtin_ctzll(x ^ y) / 8;
        }
    }
    while (i < shorter && text_at(a, i) == text_at(b, i))
        i++;
    return i;
}

// A simple character never joins those before it, so a common prefix needs no look, but for digits at its
// end.
static ALWAYS_INLINE int compare_by_ranks(const CollationTable *table, Text a, Text b, bool is_numeric)
{
    uint32_t i = common_prefix_length(a, b);
    while (is_numeric && i && is_digit_at(a, i - 1))
        i--;
    if (is_numeric && i && text_at(a, i - 1) >= TABLE_CHARACTERS)
        return ORDER_UNKNOWN;
    uint32_t j = i;
    int tie_breaker = 0;
    bool accents_differ = false;
    while (i < a.length && j < b.length) {
        if (is_numeric && is_digit_at(a, i) && is_digit_at(b, j)) {
            int64_t x = take_run(table, a, &i), y = take_run(table, b, &j);
            if (x != y || x < 0)
                return x < 0 || y < 0 ? ORDER_UNKNOWN : x < y ? -1 : 1;
            continue;
        }
        Rank x = rank_at(table, a, i++), y = rank_at(table, b, j++);
        if (UNLIKELY(!x.letter || !y.letter))
            return ORDER_UNKNOWN;
        if (x.letter != y.letter)
            return is_boundary(table, a, i) && is_boundary(table, b, j) ? 1 - 2 * (x.letter < y.letter)
                                                                        : ORDER_UNKNOWN;
        accents_differ |= x.accent != y.accent;
        if (!tie_breaker)
            tie_breaker = (x.full > y.full) - (x.full < y.full);
    }
    if (!is_boundary(table, a, i) || !is_boundary(table, b, j))
        return ORDER_UNKNOWN;
    return i < a.length ? 1 : j < b.length ? -1 : accents_differ ? ORDER_UNKNOWN : tie_breaker;
}

static NOINLINE int compare_any_text(const CollationTable *table, const String *a, const String *b)
{
    return compare_by_ranks(table, flat_text(a), flat_text(b), table->is_numeric);
}

int collation_table_compare(const CollationTable *table, const String *a, const String *b)
{
    // This does not poll.
    enum { MAX_LENGTH = 1 << 14 };
    if (UNLIKELY(MIN(string_length(a), string_length(b)) > MAX_LENGTH))
        return ORDER_UNKNOWN;
    if (UNLIKELY((a->cell.flags | b->cell.flags) & STRING_WIDE || table->is_numeric))
        return compare_any_text(table, a, b);
    return compare_by_ranks(table, text_latin1(a->chars, string_length(a)),
                            text_latin1(b->chars, string_length(b)), false);
}
