// prefix.c: works out which units may stand at each of the first offsets of a match.
#include "regexp/prefix.h"

#include "regexp/analysis.h"

typedef struct {
    const Guard *guard;
    PrefixFilter *filter;
    bool is_unicode;
    uint32_t visits_left; // nested repeats would take exponential time
} PrefixWalk;

// Offsets from the start of the match, one bit each.
typedef uint8_t Offsets;

// Nothing is known from the least of these offsets on.
static Offsets end_prefix(PrefixWalk *walk, Offsets offsets)
{
    uint8_t least = (uint8_t)__builtin_ctz(offsets | 1U << MAX_PREFIX_LENGTH);
    walk->filter->length = MIN(walk->filter->length, least);
    return 0;
}

static Offsets walk_set(PrefixWalk *walk, const CharSet *set, Offsets offsets)
{
    Offsets after = (Offsets)(offsets << 1);
    for (uint32_t i = 0; i < set->ranges.count && set->ranges.items[i].first <= 0xFF; i++)
        for (uint32_t c = set->ranges.items[i].first, last = MIN(set->ranges.items[i].last, 0xFF); c <= last;
             c++)
            walk->filter->offsets[c] |= offsets;
    uint32_t highest = set->ranges.count ? VECTOR_LAST(&set->ranges).last : 0;
    if (highest > 0xFF)
        walk->filter->offsets[ANY_WIDE_UNIT] |= offsets;
    if (highest <= 0xFFFF || !walk->is_unicode)
        return after;
    walk->filter->offsets[ANY_WIDE_UNIT] |= after;
    return (Offsets)(after | after << 1);
}

// Notes what `node` may take if it starts at `offsets`, and returns where it may end.
static Offsets walk_prefix(PrefixWalk *walk, const PatternNode *node, Offsets offsets)
{
    if (!offsets || !walk->visits_left || guard_stack_exhausted(walk->guard))
        return end_prefix(walk, offsets);
    walk->visits_left--;
    Offsets ends = 0;
    switch (node->kind) {
    case PATTERN_SET: return walk_set(walk, node->set, offsets);
    case PATTERN_SEQUENCE:
        for (uint32_t i = 0; i < node->children.count && offsets; i++)
            offsets = walk_prefix(walk, node->children.items[i], offsets);
        return offsets;
    case PATTERN_CHOICE:
        for (uint32_t i = 0; i < node->children.count; i++)
            ends |= walk_prefix(walk, node->children.items[i], offsets);
        return ends;
    case PATTERN_REPEAT:
        for (uint32_t count = 0; count < node->max && offsets; count++) {
            ends |= count >= node->min ? offsets : 0;
            Offsets before = offsets;
            offsets = walk_prefix(walk, node->body, offsets);
            if (offsets == before)
                break;
        }
        return ends | offsets;
    case PATTERN_GROUP: return walk_prefix(walk, node->body, offsets);
    case PATTERN_LOOKAROUND:
    case PATTERN_ASSERTION: return offsets;
    case PATTERN_BACKREFERENCE: return end_prefix(walk, offsets);
    }
    UNREACHABLE();
}

// A guess at how often a unit occurs in text.
static uint32_t commonness(uint32_t c)
{
    switch (c) {
    case ' ':
    case 'e':
    case 't':
    case 'a':
    case 'o':
    case 'i':
    case 'n':
    case 's':
    case 'r': return 16;
    default: return c >= 'a' && c <= 'z' ? 6 : c >= ' ' && c < 0x7F ? 1 : c == '\n' || c == ANY_WIDE_UNIT;
    }
}

// What one offset allows.
typedef struct {
    PrefixProbe probe;
    uint32_t commonness, unit_count, last_unit;
} OffsetSummary;

static void add_to_summary(OffsetSummary *summary, uint32_t c)
{
    summary->commonness += commonness(c);
    summary->unit_count++;
    summary->last_unit = c;
    summary->probe.rows[c % 16] |= (uint8_t)(1 << c / 16 % 8);
    // A wide unit is probed as 0 or as 0xFF.
    if (c == ANY_WIDE_UNIT)
        summary->probe.rows[15] |= 1 << 7;
}

static void choose_probes(PrefixFilter *filter)
{
    OffsetSummary summaries[MAX_PREFIX_LENGTH] = {0};
    for (uint32_t c = 0; c <= ANY_WIDE_UNIT; c++)
        for (uint32_t offsets = filter->offsets[c]; offsets; offsets &= offsets - 1)
            add_to_summary(&summaries[__builtin_ctz(offsets)], c);
    for (int i = 0; i < PREFIX_PROBES; i++) {
        OffsetSummary *best = summaries;
        for (uint8_t offset = 1; offset < filter->length; offset++)
            best = summaries[offset].commonness < best->commonness ? &summaries[offset] : best;
        filter->probes[i] = best->probe;
        filter->probes[i].offset = (uint8_t)(best - summaries);
        if (i == 0 && best->unit_count == 1 && best->last_unit != ANY_WIDE_UNIT &&
            (best->commonness <= 1 || filter->length == 1)) {
            filter->key = (uint8_t)best->last_unit;
            filter->key_offset = (int8_t)(best - summaries);
        }
        best->commonness = UINT32_MAX;
    }
}

// If the pattern's first assertion limits the unit before a match, notes that as offset zero and returns
// true.
static bool note_preceding_units(PrefixFilter *filter, const PatternNode *root)
{
    const PatternNode *first = pattern_first_element(root);
    if (first->kind != PATTERN_ASSERTION ||
        (first->assertion != AT_LINE_START && first->assertion != AT_WORD_BOUNDARY))
        return false;
    NextUnits before = next_units_of_set(first->characters);
    if (first->assertion == AT_WORD_BOUNDARY) {
        before = (NextUnits){
            {~before.latin1[0], ~before.latin1[1], ~before.latin1[2], ~before.latin1[3]}, true, true};
        if (root->is_transparent || next_units_overlap(&root->first, &before))
            return false;
    }
    for (uint32_t c = 0; c < ANY_WIDE_UNIT; c++)
        filter->offsets[c] = before.latin1[c / 64] >> c % 64 & 1;
    filter->offsets[ANY_WIDE_UNIT] = before.wide;
    return true;
}

void prefix_filter_build(const Guard *guard, const PatternNode *root, bool is_unicode, PrefixFilter *filter)
{
    *filter = (PrefixFilter){.length = MAX_PREFIX_LENGTH, .key_offset = -1};
    PrefixWalk walk = {guard, filter, is_unicode, 256 + 4 * MIN(root->size, 1U << 20)};
    filter->lookback = note_preceding_units(filter, root);
    end_prefix(&walk, walk_prefix(&walk, root, (Offsets)(1 << filter->lookback)));
    Offsets within = (Offsets)((1U << filter->length) - 1);
    for (uint32_t c = 0; c <= ANY_WIDE_UNIT; c++)
        filter->offsets[c] &= within;
    choose_probes(filter);
    for (uint32_t c = 0; c <= ANY_WIDE_UNIT; c++)
        filter->offsets[c] |= (Offsets)~within;
}
