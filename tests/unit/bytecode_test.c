// bytecode_test.c: any text gives an error or bytecode that keeps the instruction set's invariants.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "../fuzz/bytecode_checks.h"

// It has a type of the same name.
#define SourceLocation CmockaSourceLocation
#include <cmocka.h>
#undef SourceLocation

enum { MUTANT_COUNT = 20000, MAX_SOURCE = 1024, THREAD_COUNT = 4 };

// Tokens are separated by spaces, so that a mutation can move whole ones.
static const char *const samples[] = {
    "function f ( a , b = a , ... c ) { var x ; for ( let i = 0 ; i < a ; i ++ ) x = ( ) => i + b ; return x "
    "; }",
    "function * g ( a ) { try { for ( const [ x , y = yield ] of a ) yield * x ; } finally { if ( a ) return "
    "1 ; } }",
    "async function h ( a ) { for await ( x of a ) { await using r = x ; if ( await r ) break ; } return a "
    "?. b ( ) ; }",
    "class A extends B { #p = 1 ; static { super . x ; } get #q ( ) { } constructor ( ) { super ( ) ; this . "
    "#q ; } }",
    "function w ( o ) { with ( o ) { l : while ( x ) switch ( y ) { case 1 : continue l ; default : eval ( z "
    ") ; } } }",
    "x = function ( { a , [ k ] : b , ... r } ) { return `t${ arguments [ 0 ] }` + /a/g + { a , m ( ) { } , "
    "... r } ; }",
    "x = async ( a , [ b ] = [ ] ) => { do { a ||= b ? 1n : delete a . c ; } while ( typeof a == 'number' ) "
    "; }",
    "import d , { e as f } from 'm' ; export default function ( ) { return f ( import . meta ) ; } export { "
    "d } ;",
};

static Text ascii(const char *chars) { return text_latin1(chars, strlen(chars)); }

// Zero for a syntax error.
static uint32_t compile_whole(Text source, UnitKind kind)
{
    Guard guard = GUARD_UNLIMITED;
    CompileError error;
    Unit *unit = unit_new(&guard, source, kind, &error);
    uint32_t length = unit ? compile_tree(&guard, unit, unit_top_level(unit)) : 0;
    if (unit)
        unit_release(unit);
    else
        assert_true(error.status == COMPILE_SYNTAX_ERROR && error.start <= error.end &&
                    error.end <= source.length);
    assert_int_equal(guard.memory_used, 0);
    return length;
}

static UnitKind kind_of(const char *source) { return strstr(source, "export") ? UNIT_MODULE : UNIT_SCRIPT; }

static void both_widths_compile_alike(void **state)
{
    for (size_t i = 0; i < ARRAY_LENGTH(samples); i++) {
        uint16_t wide[MAX_SOURCE];
        Text source = ascii(samples[i]);
        assert_int_not_equal(compile_whole(source, kind_of(samples[i])), 0);
        for (uint32_t length = 0; length < source.length; length++) {
            wide[length] = source.latin1[length];
            assert_int_equal(compile_whole(text_utf16(wide, length + 1), kind_of(samples[i])),
                             compile_whole(text_slice(source, 0, length + 1), kind_of(samples[i])));
        }
    }
}

static const char *token_after(const char *text, int count)
{
    for (; count > 0 && strchr(text, ' '); count--)
        text = strchr(text, ' ') + 1;
    return text;
}

// Replaces a few tokens of one sample by a few of another.
static void mutants_fail_cleanly_or_compile_whole(void **state)
{
    unsigned seed = 1, compiled = 0;
    for (int i = 0; i < MUTANT_COUNT; i++) {
        const char *host = samples[(size_t)rand_r(&seed) % ARRAY_LENGTH(samples)];
        const char *cut = token_after(host, rand_r(&seed) % 45);
        const char *graft =
            token_after(samples[(size_t)rand_r(&seed) % ARRAY_LENGTH(samples)], rand_r(&seed) % 45);
        char source[MAX_SOURCE] = "";
        strncat(source, host, (size_t)(cut - host));
        strncat(source, graft, (size_t)(token_after(graft, rand_r(&seed) % 5) - graft));
        strcat(source, token_after(cut, rand_r(&seed) % 4));
        compiled += compile_whole(ascii(source), kind_of(source)) != 0;
    }
    assert_true(compiled > MUTANT_COUNT / 20);
}

static void nesting_meets_the_stack_limit(void **state)
{
    // How each source starts, and what it then repeats.
    static const char *const nests[][2] = {
        {"", "("},       {"", "["},
        {"", "{"},       {"", "!"},
        {"", "a="},      {"", "a=>"},
        {"", "new "},    {"", "`${"},
        {"", "a?a:"},    {"", "a**"},
        {"", "if(a)"},   {"", "f("},
        {"", "for(;;)"}, {"", "function f(){"},
        {"x=", "{a:"},   {"x=", "class extends "},
        {"var ", "["},   {"a", ".b()"},
    };
    enum { DEPTH = 20000, STACK_BUDGET = 128 * 1024 };
    for (size_t i = 0; i < ARRAY_LENGTH(nests); i++) {
        size_t first = strlen(nests[i][0]), size = strlen(nests[i][1]);
        char *source = memcpy(malloc(first + DEPTH * size), nests[i][0], first);
        for (size_t level = 0; level < DEPTH; level++)
            memcpy(source + first + level * size, nests[i][1], size);
        Guard guard = GUARD_UNLIMITED;
        guard.stack_limit = (uintptr_t)__builtin_frame_address(0) - STACK_BUDGET;
        CompileError error;
        assert_null(unit_new(&guard, text_latin1(source, first + DEPTH * size), UNIT_SCRIPT, &error));
        assert_int_equal(error.status, COMPILE_TOO_DEEP);
        assert_int_equal(guard.memory_used, 0);
        free(source);
    }
}

static void a_stopped_compile_can_be_repeated(void **state)
{
    Guard guard = GUARD_UNLIMITED;
    CompileError error;
    Unit *unit = unit_new(&guard, ascii("x = () => 1"), UNIT_SCRIPT, &error);
    FunctionInfo *arrow = unit_top_level(unit)->bytecode->constants[0].function;
    guard_interrupt(&guard, INTERRUPT_TERMINATE);
    assert_null(unit_compile_function(&guard, unit, arrow));
    assert_null(unit_new(&guard, ascii("1"), UNIT_SCRIPT, &error));
    assert_int_equal(error.status, COMPILE_STOPPED);
    guard.interrupts = 0;
    assert_non_null(unit_compile_function(&guard, unit, arrow));
    unit_release(unit);
}

static void *compile_on_thread(void *unit)
{
    compile_tree(&GUARD_UNLIMITED, unit, unit_top_level(unit));
    return NULL;
}

static void threads_share_a_unit(void **state)
{
    for (size_t i = 0; i < ARRAY_LENGTH(samples); i++) {
        CompileError error;
        Unit *unit = unit_new(&GUARD_UNLIMITED, ascii(samples[i]), kind_of(samples[i]), &error);
        pthread_t threads[THREAD_COUNT];
        for (int t = 0; t < THREAD_COUNT; t++)
            assert_int_equal(pthread_create(&threads[t], NULL, compile_on_thread, unit), 0);
        for (int t = 0; t < THREAD_COUNT; t++)
            pthread_join(threads[t], NULL);
        unit_release(unit);
    }
}

static void both_ways_of_locating_agree(void **state)
{
    Text source = ascii("a\nb;\r\n\r\n\n c\rd\n");
    CompileError error;
    Unit *unit = unit_new(&GUARD_UNLIMITED, source, UNIT_SCRIPT, &error);
    for (uint32_t position = 0; position <= source.length; position++) {
        SourceLocation by_table = unit_locate(unit, position),
                       by_scan = source_locate(&GUARD_UNLIMITED, source, position);
        assert_memory_equal(&by_table, &by_scan, sizeof by_table);
    }
    assert_int_equal(source_locate(&GUARD_UNLIMITED, source, 10).line, 4);
    assert_int_equal(source_locate(&GUARD_UNLIMITED, source, 10).column, 1);
    unit_release(unit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_widths_compile_alike),
        cmocka_unit_test(mutants_fail_cleanly_or_compile_whole),
        cmocka_unit_test(nesting_meets_the_stack_limit),
        cmocka_unit_test(a_stopped_compile_can_be_repeated),
        cmocka_unit_test(threads_share_a_unit),
        cmocka_unit_test(both_ways_of_locating_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
