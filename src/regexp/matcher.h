// matcher.h: the state of one search, and the services that an attempt calls on.
#pragma once

#include "base/hash.h"
#include "regexp/program.h"

typedef struct {
    uint32_t instruction; // the one that pushed the entry
    int32_t position;     // or the value to restore
    int32_t extra;
} BacktrackEntry;

// An attempt returns where the match ends, or one of these.
enum {
    ATTEMPT_FAILED = -1,
    ATTEMPT_STOPPED = -2,
    ATTEMPT_OVERFLOWED = -3,
    ATTEMPT_OVER_BUDGET = -4,
};

typedef struct {
    Arena arena;
    WordMap states;   // (state, register value) to a longer state
    WordMap failures; // (state, position / 64) to a bit for each position
} Memo;

enum { INLINE_STACK_ENTRIES = 256 };

struct Matcher {
    Guard *guard;
    RegExpProgram *program;
    Text subject;
    int32_t *registers;
    BacktrackEntry *stack, *stack_end;
    bool stack_is_allocated;
    int32_t start;          // of the current attempt; compiled code may go on to later ones by itself
    int32_t failed_through; // no attempt that starts up to here can succeed, if the current one fails
    int64_t fuel;           // steps until the next poll
    int64_t budget;         // steps until the search is given up for a memoized one
    Memo *memo;
};

// Starts at instruction 1.
int32_t matcher_attempt_latin1(Matcher *m, int32_t start);
int32_t matcher_attempt_utf16(Matcher *m, int32_t start);

// Makes room for at least one entry from each instruction. Returns the new top, or null.
BacktrackEntry *matcher_grow_stack(Matcher *m, const BacktrackEntry *top);
// For when the fuel is negative. Returns zero, or what the attempt must return.
int32_t matcher_refuel(Matcher *m);
// For `c` above U+00FF.
bool wide_set_contains(const RegExpProgram *program, uint32_t set, uint32_t c);
// Each returns the position after what the instruction takes, or -1.
int32_t matcher_take_backreference(Matcher *m, const RegExpInstruction *instruction, int32_t position);
int32_t matcher_take_code_point(const Matcher *m, uint32_t set, int32_t position);
int32_t matcher_take_code_point_before(const Matcher *m, uint32_t set, int32_t position);

// Names the state of the machine at a MEMO instruction, but for its position.
uint32_t memo_state(Matcher *m, const RegExpInstruction *instruction, int32_t position);
bool memo_has_failed(const Memo *memo, uint32_t state, int32_t position);
void memo_note_failure(Memo *memo, uint32_t state, int32_t position);
