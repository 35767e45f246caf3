// regexp.c: flags, and the life of a program.
#include "regexp/program.h"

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

void regexp_free(Guard *guard, RegExpProgram *program)
{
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
