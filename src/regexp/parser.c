// parser.c: the structure of a pattern: alternatives, groups, quantifiers and references.
// #sec-patterns, #sec-regular-expressions-patterns
#include "regexp/parser.h"

#include "base/limits.h"

static PatternNode *parse_disjunction(PatternParser *p);

PatternNode *pattern_new_node(PatternParser *p, PatternKind kind)
{
    PatternNode *node = ARENA_NEW(p->arena, PatternNode);
    node->kind = kind;
    return node;
}

PatternNode *pattern_set_node(PatternParser *p, CharSet *set)
{
    PatternNode *node = pattern_new_node(p, PATTERN_SET);
    char_set_order(set);
    node->set = set;
    return node;
}

PatternNode *pattern_character_node(PatternParser *p, uint32_t c)
{
    CharSet *set = ARENA_NEW(p->arena, CharSet);
    char_set_add_range(p->arena, set, c, c);
    pattern_apply_case(p, set);
    return pattern_set_node(p, set);
}

static PatternNode *failed_node(PatternParser *p, const char *reason)
{
    pattern_fail(p, reason);
    return pattern_new_node(p, PATTERN_SEQUENCE);
}

// What \1 and \k mean depends on groups that may come later.
static void survey_groups(PatternParser *p)
{
    if (p->is_surveyed)
        return;
    p->is_surveyed = true;
    PatternParser scan = {.source = p->source};
    for (uint32_t class_depth = 0; scan.position < scan.source.length;) {
        uint32_t c = pattern_take(&scan);
        if (c == '\\') {
            scan.position++;
        } else if (c == '[') {
            class_depth = p->flags & REGEXP_UNICODE_SETS ? class_depth + 1 : 1;
        } else if (class_depth) {
            class_depth -= c == ']';
        } else if (c == '(') {
            bool is_named = pattern_accept_pair(&scan, '?', '<') && !is_one_of(pattern_peek(&scan, 0), "=!");
            p->any_group_is_named |= is_named;
            p->total_groups +=
                is_named || (text_at(scan.source, scan.position - 1) == '(' && pattern_peek(&scan, 0) != '?');
        }
    }
}

bool pattern_has_named_groups(PatternParser *p)
{
    survey_groups(p);
    return p->any_group_is_named;
}

// Where the last group with this name is noted: zero so far if there is none.
static uint64_t *group_slot(PatternParser *p, Text name)
{
    for (uint64_t key = hash_utf16(name.utf16, name.length);; key += 1ULL << 32) {
        uint64_t *slot = word_map_insert(p->arena, &p->groups_by_name, key);
        Text known = p->tree->groups.items[*slot].name;
        if (!*slot || (known.length == name.length && !memcmp(known.utf16, name.utf16, 2 * name.length)))
            return slot;
    }
}

static bool is_in_earlier_alternative(const PatternParser *p, uint32_t position)
{
    const OpenChoice *choice = p->choice;
    while (position < choice->start)
        choice = choice->outer;
    return position < choice->alternative_start;
}

static uint32_t declare_group(PatternParser *p, uint32_t position, Text name)
{
    PatternGroup group = {.name = name, .position = position};
    uint32_t index = p->tree->groups.count;
    if (index > MAX_REGEXP_GROUPS)
        pattern_fail(p, "Too many captures");
    if (name.length) {
        uint64_t *slot = group_slot(p, name);
        group.namesake = (uint32_t)*slot;
        *slot = index;
        p->tree->has_group_names = true;
        if (group.namesake && !is_in_earlier_alternative(p, p->tree->groups.items[group.namesake].position))
            pattern_fail(p, "Duplicate capture group name");
    }
    ARENA_PUSH(p->arena, &p->tree->groups, group);
    return index;
}

static PatternNode *parse_group_body(PatternParser *p)
{
    PatternNode *body = parse_disjunction(p);
    if (!pattern_accept(p, ')'))
        pattern_fail(p, "Unterminated group");
    return body;
}

static PatternNode *parse_capturing_group(PatternParser *p, uint32_t position, Text name)
{
    PatternNode *node = pattern_new_node(p, PATTERN_GROUP);
    node->group = node->groups_start = declare_group(p, position, name);
    node->body = parse_group_body(p);
    node->groups_end = p->tree->groups.count;
    return node;
}

static PatternNode *parse_lookaround(PatternParser *p, bool is_behind)
{
    PatternNode *node = pattern_new_node(p, PATTERN_LOOKAROUND);
    node->is_behind = is_behind;
    node->is_negative = pattern_take(p) == '!';
    bool was_backward = p->is_backward;
    p->is_backward = is_behind;
    node->groups_start = p->tree->groups.count;
    node->body = parse_group_body(p);
    node->groups_end = p->tree->groups.count;
    p->is_backward = was_backward;
    return node;
}

static void parse_modifiers(PatternParser *p)
{
    RegExpFlags seen = 0;
    bool is_removing = false;
    while (!p->error && !pattern_accept(p, ':')) {
        uint32_t c = pattern_peek(p, 0);
        RegExpFlags flag = c == 'i'   ? REGEXP_IGNORE_CASE
                           : c == 'm' ? REGEXP_MULTILINE
                           : c == 's' ? REGEXP_DOT_ALL
                                      : 0;
        if (pattern_accept(p, '-')) {
            if (is_removing)
                pattern_fail(p, "Multiple dashes in flag group");
            is_removing = true;
        } else if (!flag || seen & flag) {
            pattern_fail(p, flag ? "Repeated flag in flag group" : "Invalid group");
        } else {
            p->position++;
            seen |= flag;
            p->flags = is_removing ? p->flags & ~flag : p->flags | flag;
        }
    }
    if (is_removing && !seen)
        pattern_fail(p, "Invalid flag group");
}

// Starts after the parenthesis.
static PatternNode *parse_group(PatternParser *p, bool *is_quantifiable)
{
    uint32_t position = p->position - 1;
    if (!pattern_accept(p, '?'))
        return parse_capturing_group(p, position, (Text){0});
    bool has_angle = pattern_accept(p, '<');
    if (is_one_of(pattern_peek(p, 0), "=!")) {
        *is_quantifiable = !has_angle && !p->is_unicode;
        return parse_lookaround(p, has_angle);
    }
    if (has_angle)
        return parse_capturing_group(p, position, pattern_parse_group_name(p));
    RegExpFlags outer_flags = p->flags;
    parse_modifiers(p);
    PatternNode *body = parse_group_body(p);
    p->flags = outer_flags;
    return body;
}

static uint32_t parse_decimal(PatternParser *p)
{
    uint64_t value = 0;
    while (ascii_is_digit(pattern_peek(p, 0))) {
        value = value * 10 + (pattern_take(p) - '0');
        value = MIN(value, REPEAT_UNBOUNDED);
    }
    return (uint32_t)value;
}

static PatternNode *backreference_node(PatternParser *p, uint32_t group)
{
    PatternNode *node = pattern_new_node(p, PATTERN_BACKREFERENCE);
    node->group = group;
    node->ignores_case = p->flags & REGEXP_IGNORE_CASE;
    p->tree->has_backreferences = true;
    return node;
}

static PatternNode *parse_named_reference(PatternParser *p)
{
    if (!pattern_accept_pair(p, 'k', '<'))
        return failed_node(p, "Invalid named reference");
    PatternNode *node = backreference_node(p, 0);
    ARENA_PUSH(p->arena, &p->named_references, (NamedReference){node, pattern_parse_group_name(p)});
    return node;
}

// Starts after the backslash.
static PatternNode *parse_atom_escape(PatternParser *p)
{
    uint32_t c = pattern_peek(p, 0), start = p->position;
    if (c >= '1' && c <= '9') {
        survey_groups(p);
        uint32_t group = parse_decimal(p);
        if (group <= p->total_groups)
            return backreference_node(p, group);
        if (p->is_unicode)
            return failed_node(p, "Invalid escape");
        p->position = start;
    }
    if (c == 'k' && (p->is_unicode || pattern_has_named_groups(p)))
        return parse_named_reference(p);
    PatternNode *node = pattern_parse_class_escape(p);
    return node ? node : pattern_character_node(p, pattern_parse_character_escape(p, false));
}

// Consumes nothing unless a whole {n}, {n,} or {n,m} is there.
static bool parse_braces(PatternParser *p, uint32_t *min, uint32_t *max)
{
    uint32_t start = p->position;
    if (pattern_accept(p, '{') && ascii_is_digit(pattern_peek(p, 0))) {
        *min = *max = parse_decimal(p);
        if (pattern_accept(p, ','))
            *max = ascii_is_digit(pattern_peek(p, 0)) ? parse_decimal(p) : REPEAT_UNBOUNDED;
        if (pattern_accept(p, '}'))
            return true;
    }
    p->position = start;
    return false;
}

static bool parse_quantifier(PatternParser *p, uint32_t *min, uint32_t *max)
{
    uint32_t c = pattern_peek(p, 0);
    if (c == '*' || c == '+' || c == '?') {
        p->position++;
        *min = c == '+';
        *max = c == '?' ? 1 : REPEAT_UNBOUNDED;
        return true;
    }
    if (c != '{')
        return false;
    bool found = parse_braces(p, min, max);
    if (!found && p->is_unicode)
        pattern_fail(p, "Incomplete quantifier");
    if (found && *min > *max)
        pattern_fail(p, "numbers out of order in {} quantifier");
    return found;
}

static PatternNode *dot_node(PatternParser *p)
{
    CharSet *set = ARENA_NEW(p->arena, CharSet);
    if (!(p->flags & REGEXP_DOT_ALL))
        pattern_add_line_terminators(p, set);
    char_set_invert(p->arena, set);
    return pattern_set_node(p, set);
}

static PatternNode *parse_atom(PatternParser *p, bool *is_quantifiable)
{
    uint32_t min, max;
    if (parse_braces(p, &min, &max))
        return failed_node(p, "Nothing to repeat");
    uint32_t c = pattern_take(p);
    switch (c) {
    case '(': return parse_group(p, is_quantifiable);
    case '[': return pattern_parse_class(p);
    case '\\': return parse_atom_escape(p);
    case '.': return dot_node(p);
    case '*':
    case '+':
    case '?': return failed_node(p, "Nothing to repeat");
    case '{':
    case '}':
    case ']':
        if (p->is_unicode)
            return failed_node(p, "Lone quantifier brackets");
        FALLTHROUGH;
    default: return pattern_character_node(p, c);
    }
}

// Null if no assertion is next.
static PatternNode *parse_assertion(PatternParser *p)
{
    bool is_multiline = p->flags & REGEXP_MULTILINE;
    Assertion assertion;
    if (pattern_accept(p, '^'))
        assertion = is_multiline ? AT_LINE_START : AT_INPUT_START;
    else if (pattern_accept(p, '$'))
        assertion = is_multiline ? AT_LINE_END : AT_INPUT_END;
    else if (pattern_accept_pair(p, '\\', 'b'))
        assertion = AT_WORD_BOUNDARY;
    else if (pattern_accept_pair(p, '\\', 'B'))
        assertion = AT_NO_WORD_BOUNDARY;
    else
        return NULL;
    PatternNode *node = pattern_new_node(p, PATTERN_ASSERTION);
    node->assertion = assertion;
    node->characters = ARENA_NEW(p->arena, CharSet);
    if (assertion == AT_LINE_START || assertion == AT_LINE_END)
        pattern_add_line_terminators(p, node->characters);
    else if (assertion == AT_WORD_BOUNDARY || assertion == AT_NO_WORD_BOUNDARY)
        pattern_add_word_characters(p, node->characters);
    return node;
}

static PatternNode *parse_term(PatternParser *p)
{
    PatternNode *assertion = parse_assertion(p);
    if (assertion)
        return assertion;
    uint32_t groups_start = p->tree->groups.count, min, max;
    bool is_quantifiable = true;
    PatternNode *atom = parse_atom(p, &is_quantifiable);
    if (!parse_quantifier(p, &min, &max))
        return atom;
    if (!is_quantifiable)
        return failed_node(p, "Invalid quantifier");
    PatternNode *node = pattern_new_node(p, PATTERN_REPEAT);
    node->min = min;
    node->max = max;
    node->is_lazy = pattern_accept(p, '?');
    node->body = atom;
    node->groups_start = groups_start;
    node->groups_end = p->tree->groups.count;
    return node;
}

static PatternNode *parse_alternative(PatternParser *p)
{
    PatternNode *node = pattern_new_node(p, PATTERN_SEQUENCE);
    for (uint32_t c;
         (c = pattern_peek(p, 0)) != END_OF_PATTERN && c != '|' && c != ')' && pattern_may_continue(p);)
        ARENA_PUSH(p->arena, &node->children, parse_term(p));
    return node->children.count == 1 ? node->children.items[0] : node;
}

static PatternNode *parse_disjunction(PatternParser *p)
{
    OpenChoice choice = {.outer = p->choice, .start = p->position};
    p->choice = &choice;
    PatternNodes alternatives = {0};
    do {
        choice.alternative_start = p->position;
        PatternNode *next = parse_alternative(p);
        // Neighbours of one character each are one set, which leaves nothing to backtrack to.
        if (next->kind == PATTERN_SET && alternatives.count &&
            VECTOR_LAST(&alternatives)->kind == PATTERN_SET)
            char_set_add_all(p->arena, VECTOR_LAST(&alternatives)->set, next->set);
        else
            ARENA_PUSH(p->arena, &alternatives, next);
    } while (pattern_accept(p, '|') && pattern_may_continue(p));
    p->choice = choice.outer;
    for (uint32_t i = 0; i < alternatives.count; i++)
        if (alternatives.items[i]->kind == PATTERN_SET)
            char_set_order(alternatives.items[i]->set);
    return pattern_choice_node(p, alternatives);
}

// A reference to a name that several groups share refers to each in turn: all but one are empty.
static void resolve_named_reference(PatternParser *p, NamedReference reference)
{
    uint32_t group = (uint32_t)*group_slot(p, reference.name);
    if (!group)
        pattern_fail(p, "Invalid named capture referenced");
    PatternNode model = *reference.node;
    *reference.node = (PatternNode){.kind = PATTERN_SEQUENCE};
    for (; group && !p->check_only; group = p->tree->groups.items[group].namesake) {
        PatternNode *node = ARENA_NEW(p->arena, PatternNode);
        *node = model;
        node->group = group;
        ARENA_PUSH(p->arena, &reference.node->children, node);
    }
}

const char *pattern_parse(Arena *arena, Text pattern, RegExpFlags flags, bool check_only, PatternTree *tree)
{
    PatternParser p = {.arena = arena,
                       .source = pattern,
                       .flags = flags,
                       .is_unicode = flags & REGEXP_EITHER_UNICODE,
                       .check_only = check_only,
                       .tree = tree};
    *tree = (PatternTree){0};
    declare_group(&p, 0, (Text){0});
    tree->root = parse_disjunction(&p);
    if (p.position < pattern.length)
        pattern_fail(&p, "Unmatched ')'");
    for (uint32_t i = 0; i < p.named_references.count && pattern_may_continue(&p); i++)
        resolve_named_reference(&p, p.named_references.items[i]);
    return p.error;
}
