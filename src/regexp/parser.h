// parser.h: the state and helpers that the parts of the pattern parser share.
//
// The first error wins and moves the position to the end, so every loop stops by itself. Parsing
// functions always return a usable node.
#pragma once

#include "base/hash.h"
#include "regexp/tree.h"
#include "unicode/unicode.h"

enum { END_OF_PATTERN = MAX_CODE_POINT + 1 };

// A disjunction that is still being parsed.
typedef struct OpenChoice {
    struct OpenChoice *outer;
    uint32_t start, alternative_start;
} OpenChoice;

typedef struct {
    PatternNode *node;
    Text name;
} NamedReference;

typedef struct {
    Arena *arena;
    Text source;
    uint32_t position;
    RegExpFlags flags; // with the modifiers in force
    bool is_unicode, check_only, is_backward;
    const char *error;
    PatternTree *tree;
    OpenChoice *choice;
    WordMap groups_by_name;
    VECTOR(NamedReference) named_references;
    // What a look through the whole pattern found. Few patterns need one.
    bool is_surveyed, any_group_is_named;
    uint32_t total_groups;
} PatternParser;

static inline void pattern_fail(PatternParser *p, const char *reason)
{
    if (!p->error)
        p->error = reason;
    p->position = p->source.length;
}

// Fails if recursing or going on is not allowed.
static inline bool pattern_may_continue(PatternParser *p)
{
    if (guard_stack_exhausted(p->arena->guard))
        pattern_fail(p, PATTERN_TOO_DEEP);
    else if (guard_should_stop(p->arena->guard))
        pattern_fail(p, PATTERN_TOO_LARGE);
    return !p->error;
}

// A code unit, or END_OF_PATTERN.
static inline uint32_t pattern_peek(const PatternParser *p, uint32_t offset)
{
    return p->position + offset < p->source.length ? text_at(p->source, p->position + offset)
                                                   : END_OF_PATTERN;
}

static inline bool pattern_accept(PatternParser *p, uint32_t c)
{
    bool found = pattern_peek(p, 0) == c;
    p->position += found;
    return found;
}

static inline bool pattern_accept_pair(PatternParser *p, uint32_t first, uint32_t second)
{
    bool found = pattern_peek(p, 0) == first && pattern_peek(p, 1) == second;
    p->position += 2 * found;
    return found;
}

// Takes a source character, of which there must be one.
static inline uint32_t pattern_take(PatternParser *p)
{
    uint32_t c = p->is_unicode ? text_code_point_at(p->source, p->position) : text_at(p->source, p->position);
    p->position += utf16_width(c);
    return c;
}

// parser.c
PatternNode *pattern_new_node(PatternParser *p, PatternKind kind);
PatternNode *pattern_set_node(PatternParser *p, CharSet *set);
// factor.c. Takes one alternative or more.
PatternNode *pattern_choice_node(PatternParser *p, PatternNodes alternatives);
PatternNode *pattern_character_node(PatternParser *p, uint32_t c);
bool pattern_has_named_groups(PatternParser *p);

// parse_escape.c. Each starts after the backslash, or after the `<`.
uint32_t pattern_parse_character_escape(PatternParser *p, bool in_class);
Text pattern_parse_group_name(PatternParser *p);

// parse_class.c
PatternNode *pattern_parse_class(PatternParser *p);
// Null, with nothing consumed, if what follows the backslash names no set.
PatternNode *pattern_parse_class_escape(PatternParser *p);
void pattern_add_word_characters(PatternParser *p, CharSet *set);
void pattern_add_line_terminators(PatternParser *p, CharSet *set);
// Adds the case variants if case is being ignored.
void pattern_apply_case(PatternParser *p, CharSet *set);
