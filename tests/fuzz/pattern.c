// pattern.c: a pattern compiles if its syntax is valid, and its bytecode and its machine code match alike.
//
// The input is "FLAGS/PATTERN", maybe followed by a line with the subject.
#include <signal.h>
#include <sys/time.h>

#include "base/text_search.h"
#include "codegen/code.h"
#include "regexp/regexp.h"
#include "target.h"

// A backreference can make a match take exponential time, which is no fault.
enum { MATCH_MICROSECONDS = 50000 };

static Guard guard;

static void stop_matching(int signal_number) { guard_interrupt(&guard, INTERRUPT_TERMINATE); }

static void set_timer(long microseconds)
{
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = stop_matching, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static void compare_matches(RegExpProgram *program, CodeSpace *space, Text subject)
{
    size_t count = 2UL * regexp_group_count(program);
    int32_t *captures = calloc(2 * count, sizeof(int32_t));
    set_timer(MATCH_MICROSECONDS);
    RegExpResult interpreted = regexp_match(&guard, program, subject, 0, captures);
    regexp_allow_native_code(program, space, true);
    RegExpResult native = regexp_match(&guard, program, subject, 0, captures + count);
    set_timer(0);
    if (interpreted <= REGEXP_MATCH && native <= REGEXP_MATCH)
        CHECK(interpreted == native && memcmp(captures, captures + count, count * sizeof(int32_t)) == 0);
    free(captures);
}

static void try_pattern(Text pattern, RegExpFlags flags, Text subject)
{
    guard = LIMITED_GUARD();
    const char *syntax_error = regexp_check_syntax(&guard, pattern, flags), *error = NULL;
    RegExpProgram *program = regexp_compile(&guard, pattern, flags, &error);
    CHECK(program ? !syntax_error : error != NULL);
    if (program) {
        CodeSpace space = {.guard = &guard};
        compare_matches(program, &space, subject);
        regexp_free(&guard, program);
        code_space_destroy(&space);
    }
    CHECK(guard.memory_used == 0);
}

// Returns what precedes `separator`, and leaves what follows it.
static Text cut(Text *text, uint16_t separator)
{
    int32_t found = text_find_unit(*text, separator, 0);
    uint32_t end = found < 0 ? text->length : (uint32_t)found;
    Text head = text_slice(*text, 0, end);
    *text = text_slice(*text, MIN(end + 1, text->length), text->length);
    return head;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text input = decode_input(data, size), rest = input;
    RegExpFlags flags;
    if (regexp_parse_flags(cut(&rest, '/'), &flags)) {
        Text pattern = cut(&rest, '\n');
        try_pattern(pattern, flags, rest);
    }
    free((void *)input.chars);
    return 0;
}
