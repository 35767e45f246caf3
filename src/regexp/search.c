// search.c: finds the positions worth an attempt, and decides how the attempts are run.
//
// A search that takes more steps than its budget starts again with the memoized program. The budget is linear
// in the subject's length, so the whole search is no worse than a memoized one.
#include "base/slices.h"
#include "regexp/matcher.h"
#include "unicode/unicode.h"

enum {
    FEW_REGISTERS = 12,
    INLINE_REGISTERS = 64,

    BASE_BUDGET = 1 << 16,
    BUDGET_PER_UNIT = 64, // and one more for each instruction
};

int32_t matcher_refuel(Matcher *m)
{
    m->budget -= m->program->fuel_per_poll - m->fuel;
    m->fuel = m->program->fuel_per_poll;
    if (guard_should_stop(m->guard))
        return ATTEMPT_STOPPED;
    return m->budget < 0 && !m->program->has_backreferences && !m->program->is_memoized ? ATTEMPT_OVER_BUDGET
                                                                                        : 0;
}

static ALWAYS_INLINE bool is_inside_character(const RegExpProgram *program, Text subject, uint32_t index)
{
    return subject.is_wide && program->flags & REGEXP_EITHER_UNICODE && text_splits_pair(subject, index);
}

// The first position from `from` on that is worth an attempt, or -1.
static ALWAYS_INLINE int32_t find_candidate(const RegExpProgram *program, Text subject, uint32_t from)
{
    int32_t candidate = from <= subject.length ? prefix_filter_find(&program->prefix, subject, from) : -1;
    return candidate + (candidate > 0 && is_inside_character(program, subject, (uint32_t)candidate));
}

// Starts at a candidate, and returns as an attempt does.
static ALWAYS_INLINE int32_t attempt_each(Matcher *m)
{
    const RegExpProgram *program = m->program;
    do {
        m->failed_through = m->start;
        int32_t outcome = program->tiers[m->subject.is_wide].attempt(m, m->start);
        if (outcome != ATTEMPT_FAILED || program_tries_one_position(program))
            return outcome;
        if (UNLIKELY(--m->fuel < 0) && (outcome = matcher_refuel(m)) < 0)
            return outcome;
    } while ((m->start = find_candidate(program, m->subject, (uint32_t)m->failed_through + 1)) >= 0);
    return ATTEMPT_FAILED;
}

// Leaves `start` where the last attempt began.
static ALWAYS_INLINE int32_t search(Guard *guard, RegExpProgram *program, Memo *memo, Text subject,
                                    int32_t *start, int32_t *captures)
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
        .start = *start,
        .fuel = program->fuel_per_poll,
        .budget = BASE_BUDGET + (int64_t)(subject.length - (uint32_t)*start) *
                                    (BUDGET_PER_UNIT + program->instruction_count),
        .memo = memo,
    };
    // A fixed size needs no call.
    if (program->register_count <= FEW_REGISTERS)
        memset(inline_registers, -1, FEW_REGISTERS * sizeof(int32_t));
    else
        memset(m.registers, -1, register_size);
    int32_t end = attempt_each(&m);
    *start = m.start;
    if (end >= 0) {
        for (uint32_t i = 2; i < 2 * program->group_count; i++)
            captures[i] = m.registers[i];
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
    int32_t position = (int32_t)start - is_inside_character(program, subject, start);
    if (!program_tries_one_position(program)) {
        int32_t earliest = (int32_t)subject.length - (int32_t)program->max_distance_to_end;
        position = find_candidate(program, subject, (uint32_t)MAX(position, earliest));
    } else if (!prefix_filter_may_start(&program->prefix, subject, (uint32_t)position)) {
        position = -1;
    }
    // Most searches that fail end here, before anything is set up.
    if (position < 0)
        return REGEXP_NO_MATCH;
    int32_t outcome = UNLIKELY(program->is_memoized)
                          ? ATTEMPT_OVER_BUDGET
                          : search(guard, program, NULL, subject, &position, captures);
    if (outcome == ATTEMPT_OVER_BUDGET)
        outcome = search_memoized(guard, program, subject, position, captures);
    // A long run may have given up.
    if (UNLIKELY(subject.length > SLICE_LENGTH) && guard_should_stop(guard))
        return REGEXP_STOPPED;
    if (outcome >= ATTEMPT_FAILED)
        return outcome >= 0 ? REGEXP_MATCH : REGEXP_NO_MATCH;
    return outcome == ATTEMPT_STOPPED ? REGEXP_STOPPED : REGEXP_OVERFLOW;
}
