// tree.h: a parsed pattern. The flags are already applied: nothing here depends on them.
#pragma once

#include "regexp/char_set.h"
#include "regexp/regexp.h"

// No subject is this long, so larger counts mean the same.
#define REPEAT_UNBOUNDED ((uint32_t)INT32_MAX)

typedef enum {
    PATTERN_SET, // one character
    PATTERN_SEQUENCE,
    PATTERN_CHOICE,
    PATTERN_REPEAT,
    PATTERN_GROUP,
    PATTERN_LOOKAROUND,
    PATTERN_ASSERTION,
    PATTERN_BACKREFERENCE,
} PatternKind;

typedef enum {
    AT_INPUT_START,
    AT_INPUT_END,
    AT_LINE_START,
    AT_LINE_END,
    AT_WORD_BOUNDARY,
    AT_NO_WORD_BOUNDARY,
} Assertion;

// What may stand at some position of the subject. It errs towards too much.
typedef struct {
    uint64_t latin1[4];
    bool wide; // any unit above U+00FF
    bool end;  // the end of the subject
} NextUnits;

typedef struct PatternNode PatternNode;
typedef VECTOR(PatternNode *) PatternNodes;

struct PatternNode {
    PatternKind kind;
    bool is_lazy;                // repeat
    bool is_negative, is_behind; // lookaround
    bool ignores_case;           // backreference

    // These five are filled by pattern_analyze().
    bool may_be_empty;
    bool is_transparent; // besides `first`, the node allows whatever may follow it
    uint32_t size;       // of the subtree once small repeats are unrolled, saturating
    uint32_t max_length; // no match has more units
    NextUnits first;

    uint32_t groups_start, groups_end; // the groups inside a group, repeat or lookaround
    PatternNode *body;                 // of the same three
    union {
        CharSet *set; // ordered, without strings
        PatternNodes children;
        struct {
            uint32_t min, max;
        };
        uint32_t group;
        struct {
            Assertion assertion;
            CharSet *characters; // line terminators, or word characters
        };
    };
};

typedef struct {
    Text name;         // empty if it has none
    uint32_t namesake; // the previous group with that name, or zero
    uint32_t position; // in the pattern
} PatternGroup;

typedef struct {
    PatternNode *root;
    VECTOR(PatternGroup) groups; // with group 0
    bool has_backreferences, has_group_names;
} PatternTree;

// Returns null, or the reason why the pattern is invalid. With `check_only` the tree is not fit to compile.
const char *pattern_parse(Arena *arena, Text pattern, RegExpFlags flags, bool check_only, PatternTree *tree);

#define PATTERN_TOO_DEEP "Stack overflow"
#define PATTERN_TOO_LARGE "Regular expression too large"
