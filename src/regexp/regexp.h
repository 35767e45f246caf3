// regexp.h: regular expressions, from pattern text to the positions of a match. Knows no heap.
#pragma once

#include "base/guard.h"
#include "base/text.h"

// In the order that the `flags` property spells them.
enum {
    REGEXP_HAS_INDICES = 1 << 0,
    REGEXP_GLOBAL = 1 << 1,
    REGEXP_IGNORE_CASE = 1 << 2,
    REGEXP_MULTILINE = 1 << 3,
    REGEXP_DOT_ALL = 1 << 4,
    REGEXP_UNICODE = 1 << 5,
    REGEXP_UNICODE_SETS = 1 << 6,
    REGEXP_STICKY = 1 << 7,
    REGEXP_EITHER_UNICODE = REGEXP_UNICODE | REGEXP_UNICODE_SETS,
};
typedef uint8_t RegExpFlags;
#define REGEXP_FLAG_LETTERS "dgimsuvy"

// False for an unknown or repeated letter, and for `u` with `v`.
MUST_USE bool regexp_parse_flags(Text text, RegExpFlags *flags);
// Writes the letters and a terminator.
void regexp_spell_flags(RegExpFlags flags, char letters[sizeof REGEXP_FLAG_LETTERS]);

// Null for a valid pattern. Otherwise the static reason that ends V8's message
// "Invalid regular expression: /PATTERN/FLAGS: REASON". Running out of stack is such a reason.
const char *regexp_check_syntax(Guard *guard, Text pattern, RegExpFlags flags);

typedef struct RegExpProgram RegExpProgram;
typedef struct CodeSpace CodeSpace;

// Null on failure, with a reason as above in `error`. The program is in the guard's counted memory.
RegExpProgram *regexp_compile(Guard *guard, Text pattern, RegExpFlags flags, const char **error);
void regexp_free(Guard *guard, RegExpProgram *program);

// Lets the program compile itself into `space` once it is hot, or on its first attempt if `at_once`.
// The space must outlive the program.
void regexp_allow_native_code(RegExpProgram *program, CodeSpace *space, bool at_once);

// Group 0, the whole match, counts.
uint32_t regexp_group_count(const RegExpProgram *program);
bool regexp_has_group_names(const RegExpProgram *program);
// Empty for a group that has no name. Several groups may share one.
Text regexp_group_name(const RegExpProgram *program, uint32_t group);

typedef enum {
    REGEXP_NO_MATCH,
    REGEXP_MATCH,
    REGEXP_STOPPED,  // the guard asked to stop
    REGEXP_OVERFLOW, // there is no room to backtrack
} RegExpResult;

// Finds the first match at or after `start`, or only at `start` if the program is sticky. On a match,
// `captures` receives the start and end of each group, -1 for one that took no part; otherwise it is left
// alone.
RegExpResult regexp_match(Guard *guard, RegExpProgram *program, Text subject, uint32_t start,
                          int32_t *captures);
