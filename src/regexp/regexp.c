// regexp.c: flags, and the life of a program, from compiling through turning hot to being freed.
#include "codegen/code.h"
#include "regexp/native.h"

// In steps of the interpreter: what an attempt costs beyond its steps, and what compiling has to win back.
enum { ATTEMPT_COST = 8, BASE_PATIENCE = 4000, PATIENCE_PER_INSTRUCTION = 400 };

bool regexp_parse_flags(Text text, RegExpFlags *flags)
{
    static const char letters[] = REGEXP_FLAG_LETTERS;
    *flags = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        uint16_t c = text_at(text, i);
        const char *letter = c < 0x80 ? memchr(letters, c, sizeof letters - 1) : NULL;
        if (!letter || *flags >> (letter - letters) & 1)
            return false;
        *flags |= (RegExpFlags)(1 << (letter - letters));
    }
    return (*flags & REGEXP_EITHER_UNICODE) != REGEXP_EITHER_UNICODE;
}

void regexp_spell_flags(RegExpFlags flags, char letters[sizeof REGEXP_FLAG_LETTERS])
{
    for (uint32_t remaining = flags; remaining; remaining &= remaining - 1)
        *letters++ = REGEXP_FLAG_LETTERS[__builtin_ctz(remaining)];
    *letters = 0;
}

const char *regexp_check_syntax(Guard *guard, Text pattern, RegExpFlags flags)
{
    Arena arena = {.guard = guard};
    PatternTree tree;
    const char *error = pattern_parse(&arena, pattern, flags, true, &tree);
    arena_free(&arena);
    return error;
}

RegExpProgram *regexp_compile(Guard *guard, Text pattern, RegExpFlags flags, const char **error)
{
    return regexp_compile_program(guard, pattern, flags, false, error);
}

static int32_t attempt_while_warming(Matcher *m, int32_t start)
{
    bool is_wide = m->subject.is_wide;
    RegExpTier *tier = &m->program->tiers[is_wide];
    RegExpAttempt *interpret = is_wide ? matcher_attempt_utf16 : matcher_attempt_latin1;
    if (tier->patience <= 0) {
        tier->code = regexp_compile_native(m->program->code_space, m->program, is_wide);
        tier->attempt = tier->code ? (RegExpAttempt *)tier->code->entry : interpret;
        return tier->attempt(m, start);
    }
    int64_t steps_left = m->budget + m->fuel;
    int32_t outcome = interpret(m, start);
    tier->patience -= ATTEMPT_COST + steps_left - (m->budget + m->fuel);
    return outcome;
}

void regexp_allow_native_code(RegExpProgram *program, CodeSpace *space, bool at_once)
{
    program->code_space = space;
    int64_t patience =
        at_once ? 0 : BASE_PATIENCE + (int64_t)program->instruction_count * PATIENCE_PER_INSTRUCTION;
    program->tiers[0] = program->tiers[1] =
        (RegExpTier){.attempt = attempt_while_warming, .patience = patience};
}

void regexp_free(Guard *guard, RegExpProgram *program)
{
    for (size_t i = 0; i < ARRAY_LENGTH(program->tiers); i++)
        if (program->tiers[i].code)
            machine_code_free(program->code_space, program->tiers[i].code);
    if (program->memoized)
        guard_free(guard, program->memoized, program->memoized->size);
    guard_free(guard, program, program->size);
}

uint32_t regexp_group_count(const RegExpProgram *program) { return program->group_count; }

bool regexp_has_group_names(const RegExpProgram *program) { return program->group_names; }

Text regexp_group_name(const RegExpProgram *program, uint32_t group)
{
    return program->group_names ? program->group_names[group] : (Text){0};
}
