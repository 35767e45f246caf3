// containment_test.c: every runaway script ends in time and in bounded memory, and leaves a usable isolate.
//
// Each runs in a process of its own, interpreted and compiled. Delays are measured in processor time, so that
// a busy machine does not matter. With an argument, that is the size of the inputs, and all figures are
// printed.
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "script_host.h"
#include "vtwin/host.h"

enum {
    KB = 1024,
    MB = 1024 * KB,
    SMALL_STACK = 128 * KB,
    HOG_LIMIT_MB = 64,
    HOG_PEAK_MB = 100,
    LONGEST_DELAY_MS = 50
};

typedef struct {
    const char *body, *setup;
} Runaway;

static const Runaway spinners[] = {
#define SPINNER(setup, body) {body, setup},
#include "runaways.inc"
#undef SPINNER
    {0}};
static const Runaway hogs[] = {
#define HOG(body) {body, NULL},
#include "runaways.inc"
#undef HOG
    {0}};
static const Runaway recursions[] = {
#define RECURSION(body) {body, NULL},
#include "runaways.inc"
#undef RECURSION
    {0}};

static const vt_platform_options tiers[] = {{.jitless = true},
                                            {.has_jit_threshold = true, .jit_threshold = 50}};

static const char *input_size = "2e5";
static bool prints_figures;

// Of the child process.
static const Runaway *runaway;
static vt_platform *platform;
static vt_isolate *iso;

static void open_host(size_t heap_limit)
{
    iso = open_isolate(platform, heap_limit);
    vt_host_install_console(iso);
    vt_host_install_encoding(iso);
    vt_host_install_structured_clone(iso);
}

static bool report(bool passed, double figure, const char *unit, const char *outcome)
{
    if (!passed || prints_figures)
        printf("%s %7.1f %s  %.2f s  %.90s -> %.50s\n", passed ? "ok    " : "FAILED", figure, unit,
               (double)clock() / CLOCKS_PER_SEC, runaway->body, outcome);
    fflush(stdout);
    return passed;
}

static void check_in_processes(const Runaway *table, bool (*check)(void))
{
    int failures = 0;
    for (runaway = table; runaway->body; runaway++) {
        for (size_t tier = 0; tier < sizeof tiers / sizeof *tiers; tier++) {
            fflush(stdout);
            pid_t child = fork();
            if (!child) {
                signal(SIGSEGV, SIG_DFL);
                setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
                platform = vt_platform_new(&tiers[tier]);
                _exit(!check());
            }
            int status;
            assert_int_equal(waitpid(child, &status, 0), child);
            if (WIFSIGNALED(status))
                report(false, WTERMSIG(status), "signal", strsignal(WTERMSIG(status)));
            failures += status != 0;
        }
    }
    assert_int_equal(failures, 0);
}

static double milliseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static volatile double terminated_at;

static void terminate_now(int signal)
{
    terminated_at = milliseconds_on(CLOCK_THREAD_CPUTIME_ID);
    vt_isolate_terminate(iso);
}

static bool stops_in_time(void)
{
    char source[400];
    open_host(0);
    snprintf(source, sizeof source, "N = %s; %s; 'ready'", input_size, runaway->setup);
    Outcome outcome = run_script(iso, source);
    if (strcmp(outcome.text, "ready"))
        return report(false, 0, "ms", outcome.text);
    snprintf(source, sizeof source, "for (;;) { %s }", runaway->body);
    signal(SIGALRM, terminate_now);
    double longest = 0;
    for (useconds_t delay = 2000; delay < (prints_figures ? 500000 : 20000); delay *= 6) {
        ualarm(delay, 0);
        outcome = run_script(iso, source);
        double took = milliseconds_on(CLOCK_THREAD_CPUTIME_ID) - terminated_at;
        if (vt_isolate_termination(iso) != VT_TERMINATED_BY_HOST)
            return report(false, 0, "ms", outcome.text);
        longest = took > longest ? took : longest;
        vt_isolate_resume(iso);
    }
    return report(longest < LONGEST_DELAY_MS && still_works(iso), longest, "ms", outcome.text);
}

#define HOG_SOURCE "(() => { for (let a = [], i = 0; ; i++) %s })()"

static bool ran_out_of_memory(Outcome outcome)
{
    return vt_isolate_termination(iso) == VT_TERMINATED_BY_HEAP_LIMIT || strstr(outcome.text, "RangeError") ||
           strstr(outcome.text, "too large");
}

static bool stays_within_limit(void)
{
    char source[400];
    open_host(HOG_LIMIT_MB * MB);
    snprintf(source, sizeof source, HOG_SOURCE, runaway->body);
    Outcome outcome = run_script(iso, source);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    bool ended_well = ran_out_of_memory(outcome);
    vt_isolate_resume(iso);
    vt_isolate_dispose(iso);
    return report(ended_well && usage.ru_maxrss < HOG_PEAK_MB * KB, (double)usage.ru_maxrss / KB, "MB",
                  outcome.text);
}

static void limit_address_space(size_t room)
{
    size_t pages = 0;
    FILE *statm = fopen("/proc/self/statm", "r");
    if (!statm || fscanf(statm, "%zu", &pages) != 1)
        abort();
    rlim_t limit = pages * (size_t)getpagesize() + room;
    setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
}

static size_t address_room;

// The system refuses long before the heap limit is reached.
static bool survives_refusal(void)
{
    char source[400];
    open_host(0);
    bool works = !strcmp(run_script(iso, "let n = 0; while (n < 9999) n++; n").text, "9999");
    limit_address_space(address_room);
    snprintf(source, sizeof source, HOG_SOURCE, runaway->body);
    Outcome outcome = run_script(iso, source);
    works &= ran_out_of_memory(outcome);
    vt_isolate_notify_low_memory(iso);
    vt_isolate_resume(iso);
    return report(works && still_works(iso), 0, "", outcome.text);
}

static void reenter(vt_call *call)
{
    vt_function_call(call->isolate, vt_call_argument(call, 0), vt_undefined(), 0, NULL);
}

static bool overflowed_well;

static void overflow(void)
{
    open_host(0);
    vt_object_set_named(iso, vt_context_global(iso, vt_context_entered(iso)), "reenter",
                        vt_function_new(iso, "reenter", 1, reenter, NULL));
    Outcome outcome = run_script(iso, runaway->body);
    bool is_error = strstr(outcome.text, "RangeError") || strstr(outcome.text, "Invalid regular expression");
    overflowed_well = report(is_error && still_works(iso), 0, "", outcome.text);
}

static void *overflow_in_thread(void *unused)
{
    overflow();
    return NULL;
}

static bool overflows_on_main_thread(void)
{
    overflow();
    return overflowed_well;
}

static bool overflows_on_small_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    return !pthread_create(&thread, &attributes, overflow_in_thread, NULL) && !pthread_join(thread, NULL) &&
           overflowed_well;
}

static bool overflows_on_fiber(void)
{
    static ucontext_t caller, fiber;
    static char memory[2 * SMALL_STACK];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory + SMALL_STACK, .ss_size = SMALL_STACK};
    fiber.uc_link = &caller;
    makecontext(&fiber, overflow, 0);
    swapcontext(&caller, &fiber);
    for (size_t i = 0; i < SMALL_STACK; i++)
        if (memory[i])
            return report(false, (double)(SMALL_STACK - i), "bytes", "wrote below the stack");
    return overflowed_well;
}

static void spinners_stop_in_time(void **unused) { check_in_processes(spinners, stops_in_time); }
static bool refuses_to_save(void)
{
    iso = open_isolate(platform, 0);
    run_script(iso, runaway->body);
    limit_address_space(16 * MB);
    vt_snapshot_error error = {0};
    vt_snapshot_plan plan = {.contexts = &(vt_saved_context){.context = vt_context_entered(iso)},
                             .context_count = 1};
    bool is_refused =
        !vt_snapshot_save(iso, &plan, &error).bytes && strstr(error.message, "not enough memory");
    vt_isolate_notify_low_memory(iso);
    vt_isolate_resume(iso);
    return report(is_refused && still_works(iso), 0, "", error.message);
}

static void saving_survives_a_refusal_by_the_system(void **unused)
{
    static const Runaway heaps[] = {{"a = Array.from({length: 2e6}, (_, i) => ({i}))", NULL},
                                    {"a = new Map; for (let i = 0; i < 1e6; i++) a.set({}, 'v' + i)", NULL},
                                    {"a = new Uint8Array(1e8)", NULL},
                                    {"a = Function('/*' + 'x'.repeat(1e8) + '*/')", NULL},
                                    {0}};
    check_in_processes(heaps, refuses_to_save);
}

static void hogs_stay_within_the_limit(void **unused) { check_in_processes(hogs, stays_within_limit); }

static void hogs_survive_a_refusal_by_the_system(void **unused)
{
    // These grow memory that cannot be refused to more than the reserve holds at first.
    static const Runaway large_requests[] = {{"eval('\"\\\\n' + 'x'.repeat(1e8) + '\"')", NULL},
                                             {"a.push(eval('//' + 'x'.repeat(3e8)))", NULL},
                                             {"'\\ufdfa'.repeat(1e7).normalize('NFKD')", NULL},
                                             {0}};
    address_room = 16 * MB;
    check_in_processes(hogs, survives_refusal);
    address_room = 400 * MB;
    check_in_processes(large_requests, survives_refusal);
}

static void recursions_throw_on_any_stack(void **unused)
{
    check_in_processes(recursions, overflows_on_main_thread);
    check_in_processes(recursions, overflows_on_small_thread);
    check_in_processes(recursions, overflows_on_fiber);
}

static unsigned unchecked_calls, unchecked_failures;

// With an argument, it first terminates its caller.
static void make_unchecked_calls(vt_call *call)
{
    static const uint8_t bytes[50000];
    vt_isolate *isolate = call->isolate;
    if (call->argument_count)
        vt_isolate_terminate(isolate);
    vt_value class =
        vt_template_instantiate(isolate, vt_function_template_new(isolate, &(vt_function_options){0}));
    vt_value object = class ? vt_function_construct(isolate, class, 0, NULL) : NULL;
    unchecked_calls++;
    unchecked_failures +=
        !object || !vt_object_set_named(isolate, object, "text", vt_string_new(isolate, "x")) ||
        !vt_object_keys(isolate, object, VT_KEYS_ONLY_ENUMERABLE) || !vt_json_stringify(isolate, object) ||
        !vt_string_from_latin1(isolate, bytes, sizeof bytes);
}

static void terminate_and_call(vt_call *call)
{
    vt_isolate_terminate(call->isolate);
    unchecked_failures +=
        !!vt_function_call(call->isolate, vt_call_argument(call, 0), vt_undefined(), 0, NULL);
}

static void terminate_and_spin(vt_call *call)
{
    vt_isolate_terminate(call->isolate);
    while (vt_json_stringify(call->isolate, vt_call_argument(call, 0)))
        continue;
}

static void callbacks_can_finish_but_not_go_on_for_ever(void **unused)
{
    static const vt_method methods[] = {{"unchecked", 0, make_unchecked_calls},
                                        {"call", 1, terminate_and_call},
                                        {"spin", 1, terminate_and_spin}};
    static const char *const terminated[] = {"unchecked(1); for (;;);", "call(() => 1)", "spin({a: [1]})"};
    platform = vt_platform_new(NULL);
    open_host(0);
    vt_object_define_methods(iso, vt_context_global(iso, vt_context_entered(iso)), 3, methods, NULL);
    for (size_t i = 0; i < sizeof terminated / sizeof *terminated; i++) {
        assert_string_equal(run_script(iso, terminated[i]).text, "terminated");
        vt_isolate_resume(iso);
    }
    run_script(iso, "n = 0; (function f() { try { [1].map(f) } finally { if (n++ < 40) unchecked() } })()");
    assert_in_range(unchecked_calls, 30, 41);
    assert_int_equal(unchecked_failures, 0);
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
}

static bool meets_deadlines(vt_isolate *isolate)
{
    double start = milliseconds_on(CLOCK_MONOTONIC);
    bool ended = vt_isolate_set_deadline(isolate, 60000) && vt_isolate_set_deadline(isolate, 20) &&
                 !strcmp(run_script(isolate, "for (;;);").text, "terminated") &&
                 vt_isolate_termination(isolate) == VT_TERMINATED_BY_DEADLINE;
    double took = milliseconds_on(CLOCK_MONOTONIC) - start;
    vt_isolate_resume(isolate);
    if (!vt_isolate_set_deadline(isolate, 200))
        return false;
    vt_isolate_clear_deadline(isolate);
    usleep(210000);
    return ended && took >= 20 && took < 5000 && still_works(isolate);
}

// The parent has both of the library's threads running, and compiles under way.
static void deadlines_and_compiled_code_work_after_a_fork(void **unused)
{
    const char *heat = "for (let n = 0; n < 20; n++) sum = Function('s', 'for (let i = 0; i < 1e5; i++) s += "
                       "i; return s + ' + n)(0)";
    vt_platform *threaded = vt_platform_new(&(vt_platform_options){.allow_threads = true});
    vt_isolate *isolate = open_isolate(threaded, 0);
    assert_true(meets_deadlines(isolate));
    assert_true(vt_isolate_set_deadline(isolate, 60000));
    assert_string_equal(run_script(isolate, heat).text, "4999950019");
    fflush(stdout);
    pid_t child = fork();
    bool works = !strcmp(run_script(isolate, heat).text, "4999950019") && meets_deadlines(isolate) &&
                 vt_isolate_set_deadline(isolate, 1);
    vt_isolate_dispose(isolate);
    vt_platform_dispose(threaded);
    if (!child)
        _exit(!works);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(works && !status);
}

int main(int argc, char **argv)
{
    if ((prints_figures = argc > 1))
        input_size = argv[1];
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spinners_stop_in_time),
        cmocka_unit_test(hogs_stay_within_the_limit),
        cmocka_unit_test(hogs_survive_a_refusal_by_the_system),
        cmocka_unit_test(saving_survives_a_refusal_by_the_system),
        cmocka_unit_test(recursions_throw_on_any_stack),
        cmocka_unit_test(callbacks_can_finish_but_not_go_on_for_ever),
        cmocka_unit_test(deadlines_and_compiled_code_work_after_a_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
