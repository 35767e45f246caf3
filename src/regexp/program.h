// program.h: a compiled pattern: instructions for a backtracking machine, and what a search can skip by.
//
// The machine has a position in the subject, registers, and a stack of entries. To fail is to pop an entry
// and let the instruction that pushed it resume: it either undoes a write and fails again, or takes its next
// choice. Registers 2g and 2g + 1 hold the bounds of group g, and others follow.
//
// Invariants:
// - An attempt that fails leaves every group unset, but for those that each match sets anew.
// - Under the `u` and `v` flags the position is never inside a surrogate pair between two characters.
#pragma once

#include "regexp/prefix.h"

#define REGEXP_OPCODES(X)                                                                              \
    X(EXHAUSTED)     /* instruction 0, which the bottom entry names: the attempt has failed */         \
    X(MATCH)         /* the attempt has succeeded */                                                   \
    X(FAIL)          /* */                                                                             \
    X(UNIT)          /* takes the code unit `a` */                                                     \
    X(SET)           /* takes a code unit in `set` */                                                  \
    X(CODE_POINT)    /* takes a code point in `set` */                                                 \
    X(STEP_BACK)     /* takes the character before the position, if it is in `set` */                  \
    X(RUN)           /* takes from `a` to `b` characters in `set`, most first, up to one in `other` */ \
    X(LAZY_RUN)      /* the same, fewest first */                                                      \
    X(SPLIT)         /* goes to `a` if `set` is next; failing that, to `b` if `other` is */            \
    X(JUMP)          /* to `a` */                                                                      \
    X(INPUT_START)   /* */                                                                             \
    X(LINE_START)    /* after a unit in `set`, or at the start */                                      \
    X(PEEK)          /* `set` is next */                                                               \
    X(WORD_BOUNDARY) /* `set` is on exactly one side if `a` is 1, else on both or neither */           \
    X(SAVE)          /* register `a` receives the position */                                          \
    X(CLEAR)         /* unsets registers `a` and `a` + 1 */                                            \
    X(PROGRESS)      /* fails where register `a` is the position, unless counter `b` is below `c` */   \
    X(COUNT_RESET)   /* register `a` receives zero */                                                  \
    X(COUNT)         /* adds one to register `a`, up to `b` */                                         \
    X(JUMP_IF_BELOW) /* to `a` if register `b` is below `c` */                                         \
    X(LOOK_ENTER)    /* registers `a` and `a` + 1 receive the position and the stack's height */       \
    X(LOOK_LEAVE)    /* restores both */                                                               \
    X(BACKREFERENCE) /* takes again the text between registers `a` and `a` + 1 */                      \
    X(MEMO)          /* fails if this state has failed before; `a` is the innermost loop scope */

#define AS_REGEXP_OPCODE(name) RE_##name,
typedef enum { REGEXP_OPCODES(AS_REGEXP_OPCODE) } RegExpOpcode;

enum {
    RE_SET_AT_END = 1 << 0,   // as a test of what is next, `set` also allows the end of the subject
    RE_OTHER_AT_END = 1 << 1, // and so for `other`
    RE_CODE_POINTS = 1 << 2,  // characters are code points
    RE_FINAL = 1 << 3,        // pushes no entry: no other choice can succeed, or nothing needs undoing
    RE_LEADS = 1 << 4, // a run that begins the pattern: if the attempt fails, so would any within the run
    RE_BACKWARD = 1 << 5,
    RE_IGNORE_CASE = 1 << 6,
};

enum { SET_OF_EVERYTHING = 0, SETS_PER_TABLE = 8, SET_TABLE_SIZE = 256 };

typedef struct {
    uint8_t opcode, flags;
    uint32_t set;
    union {
        uint32_t other, c;
    };
    uint32_t a, b;
} RegExpInstruction;

// The part of a set above U+00FF.
typedef struct {
    uint32_t start, count;
} WideRanges;

// A loop whose registers bear on what can match inside it. Zero stands for no scope and for no register.
typedef struct {
    uint32_t outer, counter, entry_position;
} LoopScope;

typedef struct Matcher Matcher;
typedef struct MachineCode MachineCode;
typedef int32_t RegExpAttempt(Matcher *m, int32_t start);

// How a program runs on subjects of one width.
typedef struct {
    RegExpAttempt *attempt;
    MachineCode *code;
    int64_t patience; // steps left to interpret before compiling
} RegExpTier;

// One allocation holds this and all its arrays.
struct RegExpProgram {
    size_t size;
    RegExpFlags flags;
    bool is_anchored; // matches only at the start of the subject
    bool has_backreferences, is_memoized;
    uint32_t max_distance_to_end; // from the start of a match to the end of the subject
    uint32_t group_count, register_count, instruction_count;
    uint32_t fuel_per_poll; // less for a long program, in which one step can go a long way
    const RegExpInstruction *instructions;
    const uint8_t *set_tables; // for U+0000 to U+00FF; eight sets share a table, a bit each
    const WideRanges *wide_sets;
    const CharRange *ranges;
    const LoopScope *scopes;
    const Text *group_names; // null if no group has one
    Text source;
    RegExpProgram *memoized; // made when a match first runs over its budget
    CodeSpace *code_space;
    RegExpTier tiers[2]; // indexed by `is_wide`
    PrefixFilter prefix;
};

static inline bool program_tries_one_position(const RegExpProgram *program)
{
    return program->is_anchored || program->flags & REGEXP_STICKY;
}

static inline const uint8_t *set_table(const RegExpProgram *program, uint32_t set)
{
    return program->set_tables + set / SETS_PER_TABLE * SET_TABLE_SIZE;
}

static inline uint8_t set_mask(uint32_t set) { return (uint8_t)(1 << set % SETS_PER_TABLE); }

// With `is_memoized`, every choice is preceded by MEMO.
RegExpProgram *regexp_compile_program(Guard *guard, Text pattern, RegExpFlags flags, bool is_memoized,
                                      const char **error);
