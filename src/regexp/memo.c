// memo.c: remembers the states in which matching has failed, so that none is explored twice.
//
// Without backreferences, whether the rest of a pattern matches depends only on the instruction, the
// position, the counters of the enclosing loops, and which of those loops have taken nothing in their current
// iteration. Inside a lookaround "the rest" ends with its body. A state is noted only once it has failed, so
// one that led to the end of a lookaround is explored again.
#include "regexp/matcher.h"

static uint32_t extend_state(Matcher *m, uint32_t state, uint32_t value)
{
    uint64_t *longer = word_map_insert(&m->memo->arena, &m->memo->states, (uint64_t)state << 32 | value);
    if (!*longer)
        *longer = m->program->instruction_count + m->memo->states.count;
    return (uint32_t)*longer;
}

uint32_t memo_state(Matcher *m, const RegExpInstruction *instruction, int32_t position)
{
    const LoopScope *scopes = m->program->scopes;
    uint32_t state = (uint32_t)(instruction - m->program->instructions), empty_loops = 0;
    for (const LoopScope *scope = scopes + instruction->a; scope != scopes; scope = scopes + scope->outer) {
        if (scope->counter)
            state = extend_state(m, state, (uint32_t)m->registers[scope->counter]);
        // If a loop has taken nothing then neither have those inside it, so their number says which they are.
        empty_loops += scope->entry_position && m->registers[scope->entry_position] == position;
    }
    return empty_loops ? extend_state(m, state, empty_loops) : state;
}

static uint64_t failure_key(uint32_t state, int32_t position)
{
    return (uint64_t)state << 32 | (uint32_t)position / 64;
}

bool memo_has_failed(const Memo *memo, uint32_t state, int32_t position)
{
    const uint64_t *bits = word_map_find(&memo->failures, failure_key(state, position));
    return bits && *bits >> position % 64 & 1;
}

void memo_note_failure(Memo *memo, uint32_t state, int32_t position)
{
    *word_map_insert(&memo->arena, &memo->failures, failure_key(state, position)) |= 1ULL << position % 64;
}
