// case.c: upper and lower case, and the variants that a pattern treats as equal.
#include <stdlib.h>

#include "unicode/properties.h"
#include "unicode/tables.h"
#include "unicode/unicode.h"

typedef struct {
    uint16_t from, to[MAX_CASE_EXPANSION];
} CaseExpansion;

#include "unicode/generated/case.inc"

enum {
    CAPITAL_I_WITH_DOT = 0x130,
    COMBINING_DOT_ABOVE = 0x307,

    FINAL_SIGMA = 0x3C2,
    GREEK_EXTENDED = 0x1F00,
};

static int compare_expansion(const void *key, const void *entry)
{
    return (int)*(const uint32_t *)key - ((const CaseExpansion *)entry)->from;
}

uint32_t unicode_to_upper(uint32_t c, uint32_t out[MAX_CASE_EXPANSION])
{
    if (c < 0x80) {
        out[0] = ascii_is_letter(c) ? c & ~0x20U : c;
        return 1;
    }
    out[0] = c + (uint32_t)code_runs_value(upper_runs, ARRAY_LENGTH(upper_runs), c);
    // Only in Greek Extended does a letter have both a single capital and an expansion.
    if (out[0] != c && c >> 8 != GREEK_EXTENDED >> 8)
        return 1;
    const CaseExpansion *expansion =
        bsearch(&c, upper_expansions, ARRAY_LENGTH(upper_expansions), sizeof *expansion, compare_expansion);
    if (!expansion)
        return 1;
    for (uint32_t i = 0; i < MAX_CASE_EXPANSION; i++)
        out[i] = expansion->to[i];
    return out[2] ? 3 : 2;
}

// Whether the nearest code point on that side of `index` that is not case-ignorable is cased.
static bool has_cased_neighbour(Text text, uint32_t index, bool forward)
{
    while (index != (forward ? text.length : 0)) {
        uint32_t c = forward ? text_code_point_at(text, index) : text_code_point_before(text, index);
        if (!boundaries_contain(case_ignorable_boundaries, ARRAY_LENGTH(case_ignorable_boundaries), c))
            return boundaries_contain(cased_boundaries, ARRAY_LENGTH(cased_boundaries), c);
        index = forward ? index + utf16_width(c) : index - utf16_width(c);
    }
    return false;
}

uint32_t unicode_to_lower(Text text, uint32_t index, uint32_t out[MAX_CASE_EXPANSION])
{
    uint32_t c = text_code_point_at(text, index);
    if (c == CAPITAL_I_WITH_DOT) {
        out[0] = 'i';
        out[1] = COMBINING_DOT_ABOVE;
        return 2;
    }
    if (c < 0x80)
        out[0] = ascii_is_letter(c) ? c | 0x20 : c;
    else if (c == CAPITAL_SIGMA && has_cased_neighbour(text, index, false) &&
             !has_cased_neighbour(text, index + 1, true))
        out[0] = FINAL_SIGMA;
    else
        out[0] = c + (uint32_t)code_runs_value(lower_runs, ARRAY_LENGTH(lower_runs), c);
    return 1;
}

static const CodeRun *orbit_runs(CaseRules rules, uint32_t *count)
{
    *count = rules == CASE_RULES_FOLDING ? ARRAY_LENGTH(folding_orbit_runs) : ARRAY_LENGTH(legacy_orbit_runs);
    return rules == CASE_RULES_FOLDING ? folding_orbit_runs : legacy_orbit_runs;
}

// In a run whose value is zero, neighbours pair off.
static uint32_t next_in_orbit(const CodeRun *run, uint32_t c)
{
    return run->value ? c + (uint32_t)run->value : run->first + ((c - run->first) ^ 1);
}

uint32_t unicode_next_case_variant(uint32_t c, CaseRules rules)
{
    if (c < 0x80 && (rules == CASE_RULES_LEGACY || !ascii_is_letter(c)))
        return ascii_is_letter(c) ? c ^ 0x20 : c;
    uint32_t count;
    const CodeRun *runs = orbit_runs(rules, &count);
    const CodeRun *run = code_runs_find(runs, count, c);
    return run ? next_in_orbit(run, c) : c;
}

void unicode_visit_case_variants(uint32_t first, uint32_t last, CaseRules rules,
                                 void (*visit)(void *context, uint32_t variant), void *context)
{
    uint32_t count;
    const CodeRun *runs = orbit_runs(rules, &count);
    for (uint32_t i = code_runs_seek(runs, count, first); i < count && runs[i].first <= last; i++) {
        uint32_t run_first = runs[i].first, run_last = run_first + runs[i].span;
        for (uint32_t c = MAX(first, run_first); c <= MIN(last, run_last); c++) {
            if ((c - run_first) & runs[i].alternate)
                continue;
            // Where the cycle comes back into the range, that member's own turn carries on.
            for (uint32_t variant = next_in_orbit(&runs[i], c); variant < first || variant > last;
                 variant = unicode_next_case_variant(variant, rules))
                visit(context, variant);
        }
    }
}
