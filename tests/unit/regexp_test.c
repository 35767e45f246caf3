// regexp_test.c: the ways of running a pattern agree on random patterns, and each respects its guard.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "codegen/code.h"
#include "regexp/program.h"

#include <cmocka.h>

enum { MAX_PATTERN = 1 << 14, MAX_SUBJECT = 48, MAX_BOUNDS = 1024, PATTERN_COUNT = 3000 };

#define PICK(seed, list) (list)[(size_t)rand_r(seed) % ARRAY_LENGTH(list)]

static Text ascii(const char *chars) { return text_latin1(chars, strlen(chars)); }

static void append_disjunction(unsigned *seed, char *out, int depth);

static void append_term(unsigned *seed, char *out, int depth)
{
    static const char *const atoms[] = {
        "a", "a", "b", "ab", ".", "\\w", "[^a]", "\\s", "\\u0100", "\\ud83d\\ude00", "\\1"};
    static const char *const assertions[] = {"^", "$", "\\b", "\\B"};
    static const char *const groups[] = {"(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!"};
    static const char *const quantifiers[] = {"",   "",   "",   "",    "*",     "+",      "?",
                                              "*?", "+?", "??", "{2}", "{1,3}", "{2,40}", "{0,35}?"};
    int kind = rand_r(seed) % 10;
    if (kind == 0) {
        strcat(out, PICK(seed, assertions));
        return;
    }
    if (kind < 7 || depth == 0) {
        strcat(out, PICK(seed, atoms));
    } else {
        strcat(out, PICK(seed, groups));
        append_disjunction(seed, out, depth - 1);
        strcat(out, ")");
    }
    strcat(out, PICK(seed, quantifiers));
}

static void append_disjunction(unsigned *seed, char *out, int depth)
{
    for (int terms = rand_r(seed) % 5; terms > 0; terms--) {
        append_term(seed, out, depth);
        if (rand_r(seed) % 4 == 0)
            strcat(out, "|");
    }
}

static Text random_subject(unsigned *seed, uint16_t *storage)
{
    static const uint16_t units[] = {'a', 'a', 'a', 'b', 'b', 'A', ' ', '\n', 0xE1, 0x100, 0xD83D, 0xDE00};
    Text text = {{storage}, (uint32_t)rand_r(seed) % (rand_r(seed) % 4 ? 12 : MAX_SUBJECT), rand_r(seed) % 2};
    for (uint32_t i = 0; i < text.length; i++) {
        if (text.is_wide)
            storage[i] = PICK(seed, units);
        else
            ((uint8_t *)storage)[i] = (uint8_t)PICK(seed, units);
    }
    return text;
}

// Gives a program that must match as the plain one does, or null to skip the pattern.
typedef RegExpProgram *(*MakeVariant)(CodeSpace *space, const RegExpProgram *plain);

static void compare_with_plain_programs(MakeVariant make_variant)
{
    Guard *guard = &GUARD_UNLIMITED;
    CodeSpace space = {.guard = guard};
    static const RegExpFlags flag_sets[] = {
        0, 0, REGEXP_IGNORE_CASE, REGEXP_MULTILINE, REGEXP_UNICODE, REGEXP_STICKY};
    for (unsigned round = 0; round < PATTERN_COUNT; round++) {
        unsigned seed = round;
        char pattern[MAX_PATTERN] = "";
        append_disjunction(&seed, pattern, 2);
        const char *error;
        RegExpProgram *plain = regexp_compile(guard, ascii(pattern), PICK(&seed, flag_sets), &error);
        RegExpProgram *variant = plain ? make_variant(&space, plain) : NULL;
        for (int i = 0; variant && i < 12; i++) {
            uint16_t storage[MAX_SUBJECT];
            Text subject = random_subject(&seed, storage);
            uint32_t start = i % 3 ? 0 : (uint32_t)rand_r(&seed) % (subject.length + 1);
            int32_t expected[MAX_BOUNDS] = {0}, actual[MAX_BOUNDS] = {0};
            if (regexp_match(guard, plain, subject, start, expected) !=
                    regexp_match(guard, variant, subject, start, actual) ||
                memcmp(expected, actual, sizeof actual))
                fail_msg("round %u, subject %d: /%s/", round, i, pattern);
        }
        if (variant)
            regexp_free(guard, variant);
        if (plain)
            regexp_free(guard, plain);
    }
    code_space_destroy(&space);
    assert_int_equal(guard->memory_used, 0);
}

static RegExpProgram *make_memoized(CodeSpace *space, const RegExpProgram *plain)
{
    const char *error;
    return plain->has_backreferences
               ? NULL
               : regexp_compile_program(space->guard, plain->source, plain->flags, true, &error);
}

static void memoizing_changes_no_result(void **state) { compare_with_plain_programs(make_memoized); }

static RegExpProgram *make_unfiltered(CodeSpace *space, const RegExpProgram *plain)
{
    const char *error;
    RegExpProgram *program = regexp_compile(space->guard, plain->source, plain->flags, &error);
    program->prefix = (PrefixFilter){0};
    memset(program->prefix.offsets, UINT8_MAX, sizeof program->prefix.offsets);
    program->max_distance_to_end = REPEAT_UNBOUNDED;
    return program;
}

static void filtering_changes_no_result(void **state) { compare_with_plain_programs(make_unfiltered); }

static RegExpProgram *make_native(CodeSpace *space, const RegExpProgram *plain)
{
    const char *error;
    RegExpProgram *program = regexp_compile(space->guard, plain->source, plain->flags, &error);
    regexp_allow_native_code(program, space, true);
    return program;
}

static void machine_code_changes_no_result(void **state) { compare_with_plain_programs(make_native); }

// Interpreted and then compiled, which must agree.
static RegExpResult match_many_a(Guard *guard, const char *pattern, size_t length, uint32_t interrupts)
{
    const char *error;
    RegExpProgram *program = regexp_compile(guard, ascii(pattern), 0, &error);
    char *subject = memset(malloc(length), 'a', length);
    subject[length - 1] = '!';
    int32_t bounds[MAX_BOUNDS];
    guard_interrupt(guard, interrupts);
    RegExpResult result = regexp_match(guard, program, text_latin1(subject, length), 0, bounds);
    CodeSpace space = {.guard = guard};
    regexp_allow_native_code(program, &space, true);
    assert_int_equal(regexp_match(guard, program, text_latin1(subject, length), 0, bounds), result);
    free(subject);
    regexp_free(guard, program);
    code_space_destroy(&space);
    assert_int_equal(guard->memory_used, 0);
    return result;
}

static void exponential_patterns_finish(void **state)
{
    static const char *const patterns[] = {"^(a+)+$",          "(a|a)*$b",     "(a*)*$b",
                                           "(?:a?){30}a{30}$", "(?=(a|aa)+$)", "a*a*a*a*$b"};
    for (size_t i = 0; i < ARRAY_LENGTH(patterns); i++)
        assert_int_equal(match_many_a(&GUARD_UNLIMITED, patterns[i], 5000, 0), REGEXP_NO_MATCH);
}

static void a_match_stops_when_asked(void **state)
{
    assert_int_equal(match_many_a(&GUARD_UNLIMITED, "^(a+)+\\1$", 100, INTERRUPT_TERMINATE), REGEXP_STOPPED);
}

static void backtracking_respects_the_memory_limit(void **state)
{
    assert_int_equal(match_many_a(&(Guard){.memory_limit = 1 << 20}, "^(a|ab)*$", 1 << 20, 0),
                     REGEXP_OVERFLOW);
}

static void deep_nesting_is_an_error(void **state)
{
    Guard guard = GUARD_UNLIMITED;
    guard.stack_limit = (uintptr_t)__builtin_frame_address(0) - 64 * 1024;
    static char pattern[MAX_PATTERN];
    for (const char *opener = "(["; *opener; opener++) {
        memset(pattern, *opener, sizeof pattern - 1);
        assert_string_equal(regexp_check_syntax(&guard, ascii(pattern), REGEXP_UNICODE_SETS),
                            PATTERN_TOO_DEEP);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memoizing_changes_no_result),
        cmocka_unit_test(filtering_changes_no_result),
        cmocka_unit_test(machine_code_changes_no_result),
        cmocka_unit_test(exponential_patterns_finish),
        cmocka_unit_test(a_match_stops_when_asked),
        cmocka_unit_test(backtracking_respects_the_memory_limit),
        cmocka_unit_test(deep_nesting_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
