// search.c: finds the positions worth an attempt, and decides how the attempts are run.
//
// A search that takes more steps than its budget starts again with the memoized program. The budget is linear
// in the subject's length, so the whole search is no worse than a memoized one.
#include "base/text_search.h"
#include "regexp/matcher.h"
#include "unicode/unicode.h"

enum {
    INLINE_REGISTERS = 64,

    FUEL_PER_POLL = 1 << 13,
    BASE_BUDGET = 1 << 16,
    BUDGET_PER_UNIT = 64, // and one more for each instruction
};

int32_t matcher_refuel(Matcher *m)
{
    m->budget -= FUEL_PER_POLL - m->fuel;
    m->fuel = FUEL_PER_POLL;
    if (guard_should_stop(m->guard))
        return ATTEMPT_STOPPED;
    return m->budget < 0 && !m->program->has_backreferences && !m->program->is_memoized ? ATTEMPT_OVER_BUDGET
                                                                                        : 0;
}

static ALWAYS_INLINE uint32_t allowed_offsets(const PrefixFilter *filter, Text subject, bool is_wide,
                                              uint32_t index)
{
    uint32_t c = is_wide ? subject.utf16[index] : subject.latin1[index];
    return c <= 0xFF ? filter->latin1[c] : filter->wide;
}

static ALWAYS_INLINE bool passes_filter(const PrefixFilter *filter, Text subject, bool is_wide,
                                        uint32_t start)
{
    if (subject.length - start < filter->length)
        return false;
    for (uint32_t offset = 0; offset < filter->length; offset++)
        if (!(allowed_offsets(filter, subject, is_wide, start + offset) >> offset & 1))
            return false;
    return true;
}

// The first position from `start` on that passes the filter, or -1.
static ALWAYS_INLINE int32_t find_candidate(const PrefixFilter *filter, Text subject, bool is_wide,
                                            uint32_t start)
{
    if (filter->length == 0)
        return (int32_t)start;
    if (filter->key_offset >= 0) {
        for (; start + filter->length <= subject.length; start++) {
            int32_t found = text_find_unit(subject, filter->key, start + (uint32_t)filter->key_offset);
            if (found == TEXT_NOT_FOUND)
                break;
            start = (uint32_t)(found - filter->key_offset);
            if (passes_filter(filter, subject, is_wide, start))
                return (int32_t)start;
        }
        return -1;
    }
    // Shift-and (Baeza-Yates and Gonnet): bit k says that the last k + 1 units could begin a match.
    uint32_t state = 0, complete = 1U << (filter->length - 1);
    for (uint32_t i = start; i < subject.length; i++) {
        state = (2 * state + 1) & allowed_offsets(filter, subject, is_wide, i);
        if (state & complete)
            return (int32_t)(i + 1 - filter->length);
    }
    return -1;
}

static bool tries_one_position(const RegExpProgram *program)
{
    return program->is_anchored || program->flags & REGEXP_STICKY;
}

// Returns as an attempt does, and leaves `start` where the last attempt began.
static ALWAYS_INLINE int32_t attempt_each(Matcher *m, bool is_wide, int32_t *start)
{
    const RegExpProgram *program = m->program;
    const RegExpTier *tier = &program->tiers[is_wide];
    if (tries_one_position(program))
        return tier->attempt(m, *start);
    int32_t earliest = (int32_t)m->subject.length - (int32_t)program->max_distance_to_end;
    for (uint32_t from = (uint32_t)MAX(*start, earliest); from <= m->subject.length;
         from = (uint32_t)m->failed_through + 1) {
        int32_t candidate = find_candidate(&program->prefix, m->subject, is_wide, from);
        if (candidate < 0)
            break;
        *start = m->failed_through = candidate;
        if (is_wide && program->flags & REGEXP_EITHER_UNICODE &&
            text_splits_pair(m->subject, (uint32_t)candidate))
            continue;
        int32_t outcome = tier->attempt(m, candidate);
        if (outcome != ATTEMPT_FAILED || (UNLIKELY(--m->fuel < 0) && (outcome = matcher_refuel(m)) < 0))
            return outcome;
    }
    return ATTEMPT_FAILED;
}

static int32_t search(Guard *guard, RegExpProgram *program, Memo *memo, Text subject, int32_t *start,
                      int32_t *captures)
{
    int32_t inline_registers[INLINE_REGISTERS];
    BacktrackEntry inline_stack[INLINE_STACK_ENTRIES];
    size_t register_size = program->register_count * sizeof(int32_t);
    Matcher m = {
        .guard = guard,
        .program = program,
        .subject = subject,
        .registers =
            register_size <= sizeof inline_registers ? inline_registers : guard_alloc(guard, register_size),
        .stack = inline_stack,
        .stack_end = inline_stack + INLINE_STACK_ENTRIES,
        .fuel = FUEL_PER_POLL,
        .budget = BASE_BUDGET + (int64_t)(subject.length - (uint32_t)*start) *
                                    (BUDGET_PER_UNIT + program->instruction_count),
        .memo = memo,
    };
    size_t group_size = 2 * program->group_count * sizeof(int32_t);
    if (program->register_count > 2)
        memset(m.registers, -1, register_size);
    m.registers[0] = -1;
    int32_t end = subject.is_wide ? attempt_each(&m, true, start) : attempt_each(&m, false, start);
    if (end >= 0) {
        if (program->group_count > 1)
            memcpy(captures, m.registers, group_size);
        captures[0] = *start;
        captures[1] = end;
    }
    if (m.registers != inline_registers)
        guard_free(guard, m.registers, register_size);
    if (m.stack_is_allocated)
        guard_free(guard, m.stack, (size_t)(m.stack_end - m.stack) * sizeof *m.stack);
    return end;
}

static COLD int32_t search_memoized(Guard *guard, RegExpProgram *program, Text subject, int32_t start,
                                    int32_t *captures)
{
    const char *error;
    if (!program->memoized)
        program->memoized = regexp_compile_program(guard, program->source, program->flags, true, &error);
    if (!program->memoized)
        return guard_should_stop(guard) ? ATTEMPT_STOPPED : ATTEMPT_OVERFLOWED;
    Memo memo = {.arena = {.guard = guard}};
    int32_t outcome = search(guard, program->memoized, &memo, subject, &start, captures);
    arena_free(&memo.arena);
    return outcome;
}

RegExpResult regexp_match(Guard *guard, RegExpProgram *program, Text subject, uint32_t start,
                          int32_t *captures)
{
    ASSERT(start <= subject.length);
    if (subject.is_wide && program->flags & REGEXP_EITHER_UNICODE && text_splits_pair(subject, start))
        start--;
    // Most calls of a tokenizer's patterns end here, before anything is set up.
    if (tries_one_position(program) && !passes_filter(&program->prefix, subject, subject.is_wide, start))
        return REGEXP_NO_MATCH;
    int32_t position = (int32_t)start;
    int32_t outcome = UNLIKELY(program->is_memoized)
                          ? ATTEMPT_OVER_BUDGET
                          : search(guard, program, NULL, subject, &position, captures);
    if (outcome == ATTEMPT_OVER_BUDGET)
        outcome = search_memoized(guard, program, subject, position, captures);
    if (outcome >= ATTEMPT_FAILED)
        return outcome >= 0 ? REGEXP_MATCH : REGEXP_NO_MATCH;
    return outcome == ATTEMPT_STOPPED ? REGEXP_STOPPED : REGEXP_OVERFLOW;
}
