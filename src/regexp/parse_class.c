// parse_class.c: character classes, class escapes, and the set expressions of the `v` flag.
//
// Where case is ignored, the `v` flag closes each operand over case before it is combined or inverted.
// Other classes are closed once, as a whole, before the `^` applies.
#include "regexp/parser.h"

typedef struct {
    CharSet set;
    bool may_contain_strings; // by its syntax, whatever it turns out to hold
} ClassValue;

static const CharRange digit_ranges[] = {{'0', '9'}};
static const CharRange word_ranges[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
static const CharRange line_terminator_ranges[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
static const CharRange space_ranges[] = {
    {'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};

static void add_ranges(PatternParser *p, CharSet *set, const CharRange *ranges, uint32_t count)
{
    ARENA_RESERVE(p->arena, &set->ranges, count + 1);
    for (uint32_t i = 0; i < count; i++)
        char_set_add_range(p->arena, set, ranges[i].first, ranges[i].last);
}

void pattern_apply_case(PatternParser *p, CharSet *set)
{
    if (p->flags & REGEXP_IGNORE_CASE && !p->check_only)
        char_set_close_over_case(p->arena, set, p->is_unicode ? CASE_RULES_FOLDING : CASE_RULES_LEGACY);
}

// #sec-wordcharacters
void pattern_add_word_characters(PatternParser *p, CharSet *set)
{
    add_ranges(p, set, word_ranges, ARRAY_LENGTH(word_ranges));
    if (p->is_unicode)
        pattern_apply_case(p, set);
}

void pattern_add_line_terminators(PatternParser *p, CharSet *set)
{
    add_ranges(p, set, line_terminator_ranges, ARRAY_LENGTH(line_terminator_ranges));
}

static Text parse_property_word(PatternParser *p)
{
    uint32_t start = p->position;
    for (uint32_t c; ascii_is_letter(c = pattern_peek(p, 0)) || ascii_is_digit(c) || c == '_';)
        p->position++;
    return text_slice(p->source, start, p->position);
}

static bool parse_property_name(PatternParser *p, UnicodeProperty *property)
{
    if (!pattern_accept(p, '{'))
        return false;
    Text name = {0}, value = parse_property_word(p);
    if (value.length && pattern_accept(p, '=')) {
        name = value;
        value = parse_property_word(p);
    }
    return pattern_accept(p, '}') && unicode_find_property(name, value, property);
}

static void parse_property(PatternParser *p, bool is_negated, bool in_class, ClassValue *value)
{
    bool has_sets = p->flags & REGEXP_UNICODE_SETS;
    UnicodeProperty property;
    if (!parse_property_name(p, &property) || (property.is_of_strings && (is_negated || !has_sets))) {
        pattern_fail(p, in_class ? "Invalid property name in character class" : "Invalid property name");
        return;
    }
    value->may_contain_strings = property.is_of_strings;
    if (p->check_only)
        return;
    while (unicode_property_next_range(&property))
        char_set_add_range(p->arena, &value->set, property.first, property.last);
    while (unicode_property_next_sequence(&property))
        char_set_add_string(p->arena, &value->set, property.sequence, property.sequence_length);
    if (is_negated && !has_sets)
        char_set_invert(p->arena, &value->set);
    pattern_apply_case(p, &value->set);
    if (is_negated && has_sets)
        char_set_invert(p->arena, &value->set);
}

// Starts after the backslash. Fills the empty `value` with a set that is closed over case where that matters.
static bool parse_class_escape(PatternParser *p, bool in_class, ClassValue *value)
{
    uint32_t c = pattern_peek(p, 0);
    if (!is_one_of(c, p->is_unicode ? "dDsSwWpP" : "dDsSwW"))
        return false;
    p->position++;
    bool is_negated = c < 'a';
    switch (c | 0x20) {
    case 'd': add_ranges(p, &value->set, digit_ranges, ARRAY_LENGTH(digit_ranges)); break;
    case 's': add_ranges(p, &value->set, space_ranges, ARRAY_LENGTH(space_ranges)); break;
    case 'w': pattern_add_word_characters(p, &value->set); break;
    default: parse_property(p, is_negated, in_class, value); return true;
    }
    if (is_negated)
        char_set_invert(p->arena, &value->set);
    return true;
}

static void add_class_range(PatternParser *p, CharSet *set, uint32_t first, uint32_t last)
{
    if (first > last)
        pattern_fail(p, "Range out of order in character class");
    else
        char_set_add_range(p->arena, set, first, last);
}

// Takes one character and returns true, or adds the set that an escape names to `escapes`.
static bool parse_class_atom(PatternParser *p, CharSet *escapes, uint32_t *c)
{
    if (!pattern_accept(p, '\\')) {
        *c = pattern_take(p);
        return true;
    }
    ClassValue escape = {0};
    if (parse_class_escape(p, true, &escape)) {
        char_set_add_all(p->arena, escapes, &escape.set);
        return false;
    }
    *c = pattern_parse_character_escape(p, true);
    return true;
}

static bool class_continues(PatternParser *p)
{
    if (pattern_peek(p, 0) == END_OF_PATTERN)
        pattern_fail(p, "Unterminated character class");
    return pattern_may_continue(p) && !pattern_accept(p, ']');
}

static void parse_class_ranges(PatternParser *p, CharSet *set)
{
    CharSet escapes = {0};
    while (class_continues(p)) {
        uint32_t first = '-', last = '-';
        bool first_is_character = parse_class_atom(p, &escapes, &first);
        if (pattern_peek(p, 1) == ']' || pattern_peek(p, 1) == END_OF_PATTERN || !pattern_accept(p, '-')) {
            if (first_is_character)
                add_class_range(p, set, first, first);
        } else if (parse_class_atom(p, &escapes, &last) && first_is_character) {
            add_class_range(p, set, first, last);
        } else if (p->is_unicode) {
            pattern_fail(p, "Invalid character class");
        } else {
            // With a set at either end, Annex B takes the dash for itself.
            add_class_range(p, set, first, first);
            add_class_range(p, set, '-', '-');
            add_class_range(p, set, last, last);
        }
    }
    pattern_apply_case(p, set);
    char_set_add_all(p->arena, set, &escapes);
}

static uint32_t parse_set_character(PatternParser *p)
{
    if (pattern_accept(p, '\\'))
        return pattern_parse_character_escape(p, true);
    uint32_t c = pattern_peek(p, 0);
    if (c == END_OF_PATTERN)
        pattern_fail(p, "Unterminated character class");
    else if (is_one_of(c, "()[]{}/-|"))
        pattern_fail(p, "Invalid character in character class");
    else if (c == pattern_peek(p, 1) && is_one_of(c, "&!#$%*+,.:;<=>?@^`~"))
        pattern_fail(p, "Invalid set operation in character class");
    return p->error ? 0 : pattern_take(p);
}

// Starts after \q.
static void parse_string_disjunction(PatternParser *p, ClassValue *value)
{
    if (!pattern_accept(p, '{'))
        pattern_fail(p, "Invalid escape");
    CodePoints string = {0};
    do {
        string.count = 0;
        while (!is_one_of(pattern_peek(p, 0), "|}") && pattern_may_continue(p))
            ARENA_PUSH(p->arena, &string, parse_set_character(p));
        char_set_add_string(p->arena, &value->set, string.items, string.count);
        value->may_contain_strings |= string.count != 1;
    } while (pattern_accept(p, '|'));
    pattern_accept(p, '}');
    pattern_apply_case(p, &value->set);
}

static void parse_class_contents(PatternParser *p, ClassValue *value);

static bool is_at_operator(const PatternParser *p, uint32_t c)
{
    return pattern_peek(p, 0) == c && pattern_peek(p, 1) == c;
}

// Fills the empty `value`, and returns whether it was a character, which may begin or end a range.
static bool parse_set_operand(PatternParser *p, ClassValue *value, uint32_t *c)
{
    if (pattern_accept(p, '[')) {
        parse_class_contents(p, value);
        return false;
    }
    if (pattern_accept_pair(p, '\\', 'q')) {
        parse_string_disjunction(p, value);
        return false;
    }
    if (pattern_accept(p, '\\')) {
        if (parse_class_escape(p, true, value))
            return false;
        p->position--;
    }
    *c = parse_set_character(p);
    add_class_range(p, &value->set, *c, *c);
    pattern_apply_case(p, &value->set);
    return true;
}

// `value` holds the first operand, and `sign` is `&` or `-`.
static void parse_set_operations(PatternParser *p, ClassValue *value, uint32_t sign)
{
    while (class_continues(p)) {
        if (!pattern_accept_pair(p, sign, sign))
            pattern_fail(p, "Invalid set operation in character class");
        else if (sign == '&' && pattern_peek(p, 0) == '&')
            pattern_fail(p, "Invalid character in character class");
        ClassValue operand = {0};
        uint32_t c;
        parse_set_operand(p, &operand, &c);
        if (sign == '&') {
            char_set_intersect(p->arena, &value->set, &operand.set);
            value->may_contain_strings &= operand.may_contain_strings;
        } else {
            char_set_subtract(p->arena, &value->set, &operand.set);
        }
    }
}

// Starts after the dash, and makes `operand` the range.
static void parse_set_range(PatternParser *p, ClassValue *operand, bool has_first, uint32_t first)
{
    ClassValue end = {0};
    uint32_t last = 0;
    if (!has_first || !parse_set_operand(p, &end, &last))
        pattern_fail(p, "Invalid character class");
    add_class_range(p, &operand->set, first, last);
    pattern_apply_case(p, &operand->set);
}

static void parse_set_expression(PatternParser *p, ClassValue *value)
{
    for (bool is_first = true; class_continues(p); is_first = false) {
        if (!is_first && is_at_operator(p, '-'))
            pattern_fail(p, "Invalid set operation in character class");
        ClassValue operand = {0};
        uint32_t c = 0;
        bool is_character = parse_set_operand(p, &operand, &c);
        if (is_first && (is_at_operator(p, '&') || is_at_operator(p, '-'))) {
            *value = operand;
            parse_set_operations(p, value, pattern_peek(p, 0));
            return;
        }
        if (!is_at_operator(p, '-') && pattern_accept(p, '-'))
            parse_set_range(p, &operand, is_character, c);
        char_set_add_all(p->arena, &value->set, &operand.set);
        value->may_contain_strings |= operand.may_contain_strings;
    }
}

// Starts after the bracket.
static void parse_class_contents(PatternParser *p, ClassValue *value)
{
    bool is_negated = pattern_accept(p, '^');
    if (p->flags & REGEXP_UNICODE_SETS)
        parse_set_expression(p, value);
    else
        parse_class_ranges(p, &value->set);
    if (is_negated && value->may_contain_strings)
        pattern_fail(p, "Negated character class may contain strings");
    if (is_negated)
        char_set_invert(p->arena, &value->set);
}

static void reverse_strings(CharSet *set)
{
    for (uint32_t i = 0; i < set->strings.count; i++) {
        ClassString string = set->strings.items[i];
        for (uint32_t j = 0; j < string.length / 2; j++) {
            uint32_t c = string.code_points[j];
            string.code_points[j] = string.code_points[string.length - 1 - j];
            string.code_points[string.length - 1 - j] = c;
        }
    }
}

// A trie of ordered strings that agree in their first `depth` code points. It tries longer ones first.
static PatternNode *trie_node(PatternParser *p, const ClassString *strings, uint32_t count, uint32_t depth)
{
    PatternNode *choice = pattern_new_node(p, PATTERN_CHOICE);
    bool may_end = strings[0].length == depth;
    for (uint32_t start = may_end, end = start; start < count && pattern_may_continue(p); start = end) {
        uint32_t c = strings[start].code_points[depth];
        while (end < count && strings[end].code_points[depth] == c)
            end++;
        PatternNode *head = pattern_character_node(p, c),
                    *rest = trie_node(p, strings + start, end - start, depth + 1);
        PatternNode *branch = pattern_new_node(p, PATTERN_SEQUENCE);
        ARENA_PUSH(p->arena, &branch->children, p->is_backward ? rest : head);
        ARENA_PUSH(p->arena, &branch->children, p->is_backward ? head : rest);
        ARENA_PUSH(p->arena, &choice->children, branch);
    }
    if (may_end)
        ARENA_PUSH(p->arena, &choice->children, pattern_new_node(p, PATTERN_SEQUENCE));
    return choice;
}

static PatternNode *class_node(PatternParser *p, CharSet *set)
{
    CharSet *characters = ARENA_NEW(p->arena, CharSet);
    characters->ranges = set->ranges;
    PatternNode *single = pattern_set_node(p, characters);
    if (set->strings.count == 0 || p->check_only)
        return single;
    CharSet strings = {.strings = set->strings};
    if (p->is_backward)
        reverse_strings(&strings);
    char_set_order(&strings);
    PatternNode *choice = trie_node(p, strings.strings.items, strings.strings.count, 0);
    ARENA_PUSH(p->arena, &choice->children, single);
    if (strings.strings.items[0].length == 0) {
        // Even a single character is longer than the empty string.
        PatternNode **last = &VECTOR_LAST(&choice->children);
        last[0] = last[-1];
        last[-1] = single;
    }
    return choice;
}

PatternNode *pattern_parse_class(PatternParser *p)
{
    ClassValue value = {0};
    parse_class_contents(p, &value);
    return class_node(p, &value.set);
}

PatternNode *pattern_parse_class_escape(PatternParser *p)
{
    ClassValue value = {0};
    return parse_class_escape(p, false, &value) ? class_node(p, &value.set) : NULL;
}
