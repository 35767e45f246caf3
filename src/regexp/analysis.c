// analysis.c: the units that may begin each node, its lengths, and its anchors.
#include "regexp/analysis.h"

#include "unicode/unicode.h"

NextUnits next_units_of_set(const CharSet *set)
{
    NextUnits units = {.wide = set->ranges.count && VECTOR_LAST(&set->ranges).last > 0xFF};
    for (uint32_t i = 0; i < set->ranges.count && set->ranges.items[i].first <= 0xFF; i++) {
        uint32_t first = set->ranges.items[i].first, last = MIN(set->ranges.items[i].last, 0xFF);
        for (uint32_t word = first / 64; word <= last / 64; word++)
            units.latin1[word] |= ~0ULL << (word == first / 64 ? first % 64 : 0) &
                                  ~0ULL >> (word == last / 64 ? 63 - last % 64 : 0);
    }
    return units;
}

void next_units_add(NextUnits *units, const NextUnits *other)
{
    for (size_t i = 0; i < ARRAY_LENGTH(units->latin1); i++)
        units->latin1[i] |= other->latin1[i];
    units->wide |= other->wide;
    units->end |= other->end;
}

bool next_units_overlap(const NextUnits *a, const NextUnits *b)
{
    for (size_t i = 0; i < ARRAY_LENGTH(a->latin1); i++)
        if (a->latin1[i] & b->latin1[i])
            return true;
    return (a->wide && b->wide) || (a->end && b->end);
}

NextUnits next_units_before(const PatternNode *node, const NextUnits *follow)
{
    NextUnits units = node->first;
    if (node->is_transparent)
        next_units_add(&units, follow);
    return units;
}

static void set_size(PatternNode *node, uint64_t size) { node->size = (uint32_t)MIN(size, UINT32_MAX); }

static void set_max_length(PatternNode *node, uint64_t length)
{
    node->max_length = (uint32_t)MIN(length, REPEAT_UNBOUNDED);
}

static bool analyze_children(const Guard *guard, PatternNode *node)
{
    bool is_sequence = node->kind == PATTERN_SEQUENCE;
    node->may_be_empty = node->is_transparent = is_sequence;
    for (uint32_t i = 0; i < node->children.count; i++) {
        PatternNode *child = node->children.items[i];
        if (!pattern_analyze(guard, child))
            return false;
        if (!is_sequence || node->is_transparent)
            next_units_add(&node->first, &child->first);
        if (child->may_be_empty != is_sequence)
            node->may_be_empty = !is_sequence;
        if (child->is_transparent != is_sequence)
            node->is_transparent = !is_sequence;
        set_size(node, (uint64_t)node->size + child->size);
        set_max_length(node, is_sequence ? node->max_length + child->max_length
                                         : MAX(node->max_length, child->max_length));
    }
    return true;
}

static bool analyze_wrapper(const Guard *guard, PatternNode *node)
{
    PatternNode *body = node->body;
    if (!pattern_analyze(guard, body))
        return false;
    bool is_optional = node->kind == PATTERN_REPEAT && node->min == 0;
    node->first = body->first;
    node->may_be_empty = body->may_be_empty || is_optional || node->kind == PATTERN_LOOKAROUND;
    node->is_transparent = body->is_transparent || is_optional;
    if (node->kind == PATTERN_LOOKAROUND && (node->is_negative || node->is_behind || body->is_transparent)) {
        node->first = (NextUnits){0};
        node->is_transparent = true;
    }
    if (node->kind != PATTERN_LOOKAROUND)
        set_max_length(node, (uint64_t)body->max_length * (node->kind == PATTERN_REPEAT ? node->max : 1));
    uint64_t copies = node->kind == PATTERN_REPEAT && body->kind != PATTERN_SET ? repeat_copies(node) : 1;
    set_size(node, 1 + body->size * (copies * body->size <= MAX_UNROLLED_SIZE ? copies : 1));
    return true;
}

bool pattern_analyze(const Guard *guard, PatternNode *node)
{
    if (guard_stack_exhausted(guard))
        return false;
    node->size = 1;
    switch (node->kind) {
    case PATTERN_SET:
        node->first = next_units_of_set(node->set);
        node->max_length = node->first.wide ? 2 : 1;
        return true;
    case PATTERN_SEQUENCE:
    case PATTERN_CHOICE: return analyze_children(guard, node);
    case PATTERN_REPEAT:
    case PATTERN_GROUP:
    case PATTERN_LOOKAROUND: return analyze_wrapper(guard, node);
    case PATTERN_ASSERTION:
        node->may_be_empty = true;
        node->is_transparent = node->assertion != AT_INPUT_END && node->assertion != AT_LINE_END;
        if (!node->is_transparent) {
            node->first = next_units_of_set(node->characters);
            node->first.end = true;
        }
        return true;
    case PATTERN_BACKREFERENCE:
        node->may_be_empty = node->is_transparent = true;
        node->first = ANY_NEXT_UNIT;
        node->max_length = REPEAT_UNBOUNDED;
        return true;
    }
    UNREACHABLE();
}

bool pattern_is_anchored(const Guard *guard, const PatternNode *node, Assertion anchor)
{
    if (guard_stack_exhausted(guard))
        return false;
    switch (node->kind) {
    case PATTERN_ASSERTION: return node->assertion == anchor;
    case PATTERN_SEQUENCE: {
        uint32_t count = node->children.count;
        return count && pattern_is_anchored(
                            guard, node->children.items[anchor == AT_INPUT_START ? 0 : count - 1], anchor);
    }
    case PATTERN_GROUP: return pattern_is_anchored(guard, node->body, anchor);
    case PATTERN_CHOICE:
        for (uint32_t i = 0; i < node->children.count; i++)
            if (!pattern_is_anchored(guard, node->children.items[i], anchor))
                return false;
        return true;
    default: return false;
    }
}

const PatternNode *pattern_first_element(const PatternNode *node)
{
    while (node->kind == PATTERN_GROUP || (node->kind == PATTERN_SEQUENCE && node->children.count))
        node = node->kind == PATTERN_GROUP ? node->body : node->children.items[0];
    return node;
}
