// threads_test.c: isolates on threads and fibers, and very many isolates and contexts. It also runs under
// TSan.
#include <ucontext.h>

#include "api_fixture.h"

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

enum { THREADS = 3 };

// Gives how many of the threads returned something other than null.
static int run_threads(void *(*work)(void *), void *argument)
{
    pthread_t threads[THREADS];
    int succeeded = 0;
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, argument), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        succeeded += result != NULL;
    }
    return succeeded;
}

static bool holds(vt_isolate *isolate, const char *source)
{
    vt_value result = run_in(isolate, source);
    return result && vt_to_boolean(result);
}

static void *use_own_isolates(void *shared_platform)
{
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        vt_isolate *own = open_isolate(shared_platform, NULL);
        ok = holds(own, "const counts = new Map;"
                        "for (let i = 0; i < 20000; i++) {"
                        "  const key = JSON.parse(JSON.stringify({k: `k${i % 7}`})).k.replace(/\\d/, 'é$&');"
                        "  counts.set(key, (counts.get(key) ?? 0n) + 1n);"
                        "}"
                        "counts.size == 7 && new Date(0).toString() && Math.random() < 1 && Error().stack");
        vt_isolate_dispose(own);
    }
    return ok ? shared_platform : NULL;
}

static void test_isolates_run_in_parallel(void **state)
{
    vt_platform *shared = vt_platform_new(&(vt_platform_options){.allow_threads = true});
    assert_int_equal(run_threads(use_own_isolates, shared), THREADS);
    vt_platform_dispose(shared);
}

static void give_way(vt_call *call)
{
    vt_value kept = vt_string_new(iso, "a local handle");
    vt_visit *visit = vt_isolate_step_out(iso);
    usleep(50);
    vt_isolate_step_in(iso, visit);
    vt_call_return(call, kept);
}

// Each thread's objects are known only to its own frames while the others collect, and compile the same code.
static void *take_turns(void *context)
{
    vt_isolate_lock(iso);
    vt_scope scope = vt_scope_open(iso);
    vt_context_enter(iso, vt_persistent_get(iso, context));
    bool ok = holds(iso, "work()");
    vt_context_exit(iso);
    vt_scope_close(iso, scope);
    vt_isolate_unlock(iso);
    return ok ? context : NULL;
}

static void collect(vt_call *call) { vt_isolate_collect_garbage(iso); }

static void test_scripts_take_turns_on_one_isolate(void **state)
{
    vt_isolate_lock(iso);
    define("giveWay", give_way, NULL);
    define("collect", collect, NULL);
    run("var total = 0;"
        "function step(i) {"
        "  const mine = [{i}, {toString: () => i % 50 ? 'a local handle' : (collect(), giveWay())}];"
        "  total++;"
        "  return mine.map(x => x).join() == '[object Object],a local handle' && mine[0].i == i;"
        "}"
        "function work() { for (let i = 0; i < 2000; i++) if (!step(i)) return false; return true }");
    vt_persistent *context = vt_persistent_new(iso, vt_context_current(iso));
    vt_visit *visit = vt_isolate_step_out(iso);
    assert_false(vt_isolate_is_locked(iso));
    assert_int_equal(run_threads(take_turns, context), THREADS);
    vt_isolate_step_in(iso, visit);
    assert_text(run("total"), "6000");
    vt_isolate_unlock(iso);
}

static void count(vt_isolate *isolate, void *total) { ++*(int *)total; }

static void *post_many(void *total)
{
    bool ok = true;
    for (int i = 0; i < 500; i++)
        ok &= vt_isolate_post_task(iso, (vt_task){.run = count, .data = total}, i % 3) &&
              vt_isolate_interrupt(iso, count, total);
    return ok ? total : NULL;
}

static void test_any_thread_can_post(void **state)
{
    int total = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, post_many, &total), 0);
    while (total < 1000)
        assert_true(vt_isolate_run_task(iso, VT_WAIT_FOREVER));
    pthread_join(thread, NULL);
}

static bool fiber_overflowed;

static void overflow_on_fiber(void)
{
    fiber_overflowed = holds(iso, "var depth = 0; function f() { depth++; [0].map(f) }"
                                  "try { f() } catch (error) { error instanceof RangeError }");
}

static int depth_on_fiber(size_t size)
{
    ucontext_t home, fiber;
    void *stack = malloc(size);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    fiber.uc_link = &home;
    makecontext(&fiber, overflow_on_fiber, 0);
    vt_isolate_set_stack(iso, stack, size);
    swapcontext(&home, &fiber);
    vt_isolate_set_stack(iso, NULL, 0);
    free(stack);
    assert_true(fiber_overflowed);
    return (int)vt_number_value(run("depth"));
}

static void test_a_fiber_gets_the_stack_that_it_has(void **state)
{
    if (IS_SANITIZED)
        skip(); // the sanitizers would have to be told of each switch
    assert_true(depth_on_fiber(512 << 10) > 4 * depth_on_fiber(96 << 10));
}

static const char one_line[] = "JSON.stringify([1, 2, 3].map(x => x * 2)).length == 7";

static void test_ten_thousand_isolates(void **state)
{
    int wanted = IS_SANITIZED ? 100 : 10000;
    vt_platform *quick = vt_platform_new(NULL);
    vt_isolate **all = calloc((size_t)wanted, sizeof(*all));
    for (int i = 0; i < wanted; i++)
        assert_true(holds(all[i] = open_isolate(quick, NULL), one_line));
    for (int i = 0; i < wanted; i++) {
        assert_true(holds(all[i], one_line));
        vt_isolate_dispose(all[i]);
    }
    free(all);
    vt_platform_dispose(quick);
}

static void test_dropped_contexts_are_freed(void **state)
{
    int wanted = IS_SANITIZED ? 4000 : 100000;
    vt_platform *quick = vt_platform_new(NULL);
    vt_isolate *own = open_isolate(quick, NULL);
    size_t early = 0, peak = 0;
    for (int i = 0; i < wanted; i++) {
        vt_scope scope = vt_scope_open(own);
        vt_context_enter(own, vt_context_new(own));
        assert_true(holds(own, one_line));
        vt_context_exit(own);
        vt_scope_close(own, scope);
        peak = vt_isolate_memory_used(own) > peak ? vt_isolate_memory_used(own) : peak;
        if (i == wanted / 10) {
            vt_isolate_notify_low_memory(own);
            early = vt_isolate_memory_used(own);
        }
    }
    vt_isolate_notify_low_memory(own);
    print_message("bytes after a tenth %zu, at the end %zu, at the peak %zu\n", early,
                  vt_isolate_memory_used(own), peak);
    assert_true(vt_isolate_memory_used(own) < early + (256 << 10) && peak < 64 << 20);
    vt_isolate_dispose(own);
    vt_platform_dispose(quick);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(test_isolates_run_in_parallel), API_TEST(test_scripts_take_turns_on_one_isolate),
        API_TEST(test_any_thread_can_post),      API_TEST(test_a_fiber_gets_the_stack_that_it_has),
        API_TEST(test_ten_thousand_isolates),    API_TEST(test_dropped_contexts_are_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
