// embedding_test.c: weak handles, the collector's callbacks, contexts, messages, jobs, tasks and flags.
#include "api_fixture.h"

static char trail[256];

// Appends its data to the trail.
static void note(vt_isolate *isolate, void *text) { strncat(trail, text, sizeof(trail) - strlen(trail) - 1); }
static void note_dropped(void *text) { note(NULL, "dropped"); }

static void assert_trail(const char *expected)
{
    assert_string_equal(trail, expected);
    trail[0] = '\0';
}

static void note_death(vt_isolate *isolate, const vt_weak_info *info)
{
    assert_null(vt_persistent_get(isolate, info->persistent));
    note(isolate, info->pointers[0] ? info->pointers[0] : info->data);
    vt_persistent_dispose(isolate, info->persistent);
}

static vt_persistent *watch(vt_value value, char *label)
{
    vt_persistent *persistent = vt_persistent_new(iso, value);
    vt_persistent_make_weak(iso, persistent, note_death, label);
    return persistent;
}

static void test_weak_handles(void **state)
{
    vt_scope scope = vt_scope_open(iso);
    vt_template shape = vt_object_template_new(iso, NULL);
    vt_object_template_set_field_count(iso, shape, 1);
    vt_value wrapper = vt_template_instantiate(iso, shape);
    vt_object_set_pointer(wrapper, 0, "field");
    watch(wrapper, "data");
    vt_persistent *held = watch(run("globalThis.held = {}"), "held"),
                  *restored = watch(run("[1]"), "restored");
    assert_string_equal(vt_persistent_make_strong(iso, restored), "restored");
    vt_persistent_dispose(iso, watch(vt_object_new(iso), "withdrawn"));
    vt_scope_close(iso, scope);

    vt_isolate_collect_garbage(iso);
    assert_trail("field");
    assert_true(vt_persistent_is_weak(held) && !vt_persistent_is_weak(restored));
    assert_text(vt_persistent_get(iso, restored), "1");
    vt_isolate_finalize_weak(iso);
    assert_trail("held");
    assert_int_equal(vt_isolate_statistics(iso).persistent_count, 1);
}

static void count_death(vt_isolate *isolate, const vt_weak_info *info)
{
    ++*(int *)info->data;
    vt_persistent_dispose(isolate, info->persistent);
}

static void watch_argument(vt_call *call)
{
    vt_persistent_make_weak(iso, vt_persistent_new(iso, vt_call_argument(call, 0)), count_death, call->data);
}

static void test_weak_callbacks_run_while_a_script_does(void **state)
{
    int deaths = 0;
    define("watch", watch_argument, &deaths);
    run("for (let i = 0; i < 30000; i++) watch({})");
    assert_true(deaths > 0);
    vt_isolate_finalize_weak(iso);
    assert_int_equal(deaths, 30000);
}

static void note_collection(vt_isolate *isolate, vt_collection collection, bool has_ended)
{
    note(isolate, collection == VT_YOUNG_COLLECTION ? "y" : has_ended ? ")" : "(");
}

static void test_collection_callback_and_statistics(void **state)
{
    vt_isolate_notify_low_memory(iso);
    vt_heap_statistics before = vt_isolate_statistics(iso);
    run("var kept = new Array(1e5).fill(0.5)");
    vt_isolate_collect_garbage(iso);
    vt_isolate_on_collection(iso, note_collection);
    vt_isolate_collect_garbage(iso);
    vt_isolate_on_collection(iso, NULL);
    assert_trail("()");
    assert_int_equal(vt_isolate_adjust_external_memory(iso, 100), 100);
    vt_heap_statistics after = vt_isolate_statistics(iso);
    assert_true(after.cells > before.cells + 800000 && after.cells <= after.blocks &&
                after.blocks <= after.counted);
    assert_true(after.full_collections >= before.full_collections + 2 && after.external == 100);
}

static size_t raise_once(vt_isolate *isolate, size_t limit)
{
    vt_isolate_on_heap_limit(isolate, NULL);
    return 2 * limit;
}

static void test_heap_limit_callback(void **state)
{
    vt_platform *quick = vt_platform_new(NULL);
    vt_isolate *small =
        open_isolate(quick, &(vt_isolate_options){.heap_limit = 4 << 20, .resumes_itself = true});
    vt_platform_dispose(quick);
    vt_isolate_on_heap_limit(small, raise_once);
    vt_try_catch try_catch;
    vt_try_begin(small, &try_catch);
    assert_null(run_in(small, "(() => { for (let list;;) list = {list} })()"));
    assert_true(try_catch.has_terminated && vt_isolate_statistics(small).limit == 8 << 20);
    vt_try_end(small, &try_catch);
    assert_non_null(run_in(small, "Array.from({length: 20000}, () => ({}))"));
    vt_isolate_dispose(small);
}

static void *allocate_counted(size_t size, void *total)
{
    if (size > 1000000)
        return NULL;
    *(size_t *)total += size;
    return calloc(1, size);
}

static void release_counted(void *bytes, size_t size, void *total)
{
    *(size_t *)total -= size;
    free(bytes);
}

static void test_allocator(void **state)
{
    size_t total = 0;
    vt_isolate *other = open_isolate(
        platform, &(vt_isolate_options){.allocator = {allocate_counted, release_counted, &total}});
    run_in(other, "var kept = new Uint8Array(100000)");
    assert_int_equal(total, 100000);
    assert_true(
        vt_to_boolean(run_in(other, "try { new ArrayBuffer(2e6) } catch (e) { e instanceof RangeError }")));
    vt_isolate_dispose(other);
    assert_int_equal(total, 0);
}

static void test_context_fields_and_eval(void **state)
{
    vt_context context = vt_context_current(iso);
    assert_true(vt_handle_is_same(context, vt_context_entered(iso)));
    vt_context_set_field(iso, context, 1, run("['kept']"));
    vt_context_set_pointer(iso, context, 5, trail + 1);
    vt_isolate_collect_garbage(iso);
    assert_int_equal(vt_context_field_count(context), 6);
    assert_text(vt_context_get_field(iso, context, 1), "kept");
    assert_text(vt_context_get_field(iso, context, 0), "undefined");
    assert_ptr_equal(vt_context_get_pointer(context, 5), trail + 1);
    assert_null(vt_context_get_pointer(context, 1));

    vt_context_allow_eval(context, false);
    assert_text(run("[() => eval('1'), () => (0, eval)('1'), () => Function('')]"
                    ".map(f => { try { f() } catch (e) { return e.name } })"),
                "EvalError,EvalError,EvalError");
}

static void note_console(const char *method, vt_call *call) { note(iso, (void *)method); }

static void test_console_callback(void **state)
{
    assert_text(run("typeof console"), "undefined");
    vt_isolate_on_console(iso, note_console);
    vt_context_enter(iso, vt_context_new_from_template(iso, vt_object_template_new(iso, NULL)));
    assert_text(run("console.log(1); console.groupEnd(); console === console"), "true");
    assert_trail("loggroupEnd");
}

static void test_flags(void **state)
{
    vt_platform_options options = {.trace_gc = true};
    const char *good[] = {"--expose_gc", "--no-trace-gc", "--max-old-space-size=64", "--jit-threshold=0",
                          "--disallow-code-generation-from-strings"};
    const char *bad[] = {
        "", "--", "jitless", "--jitless2", "--jit-threshold=", "--jit-threshold=-1", "--max-heap-size=1x"};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        assert_true(vt_platform_parse_flag(&options, good[i]));
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_false(vt_platform_parse_flag(&options, bad[i]));
    assert_true(!options.trace_gc && options.has_jit_threshold && !options.jitless);

    vt_platform *flagged = vt_platform_new(&options);
    vt_isolate *other = open_isolate(flagged, NULL);
    assert_non_null(run_in(other, "gc()"));
    assert_null(run_in(other, "eval('1')"));
    assert_int_equal(vt_isolate_statistics(other).limit, 64 << 20);
    vt_isolate_dispose(other);
    vt_platform_dispose(flagged);
}

static void test_rethrow_and_verbose(void **state)
{
    vt_try_catch outer, inner;
    vt_try_begin(iso, &outer);
    vt_try_begin(iso, &inner);
    inner.is_verbose = inner.will_rethrow = true;
    run("function fail() { throw new Error('here') }\nfail()");
    vt_try_end(iso, &inner);
    assert_true(outer.has_caught && !outer.has_terminated && uncaught_count == 1);

    vt_message message = vt_try_message(iso, &outer);
    vt_location place;
    assert_text(vt_message_text(iso, message), "Uncaught Error: here");
    assert_int_equal(vt_message_location(iso, message, &place), VT_YES);
    assert_true(place.line == 11 && place.column == 18 && place.end_column == 19 && place.script_id > 0);
    assert_int_equal(vt_stack_length(vt_message_stack(iso, message)), 2);

    run("1;\na wrong");
    assert_int_equal(vt_message_location(iso, vt_try_message(iso, &outer), &place), VT_YES);
    assert_true(place.column == 2 && place.end_column == 7 && place.position == 5 &&
                place.end_position == 10);
    vt_try_reset(&outer);
    assert_true(!outer.has_caught && !vt_try_exception(iso, &outer));
    vt_try_end(iso, &outer);
    assert_int_equal(vt_message_location(iso, vt_message_of_error(iso, vt_null()), &place), VT_NO);
}

static void note_stack(vt_isolate *isolate, void *data)
{
    vt_stack stack = vt_stack_current(isolate, 2);
    for (uint32_t i = 0; i < vt_stack_length(stack); i++) {
        vt_frame frame;
        assert_true(vt_stack_frame(isolate, stack, i, &frame));
        vt_utf8 name = vt_to_utf8(isolate, frame.function_name);
        char text[64];
        snprintf(text, sizeof text, "%s%s:%d;", frame.is_constructor ? "new " : "", name.bytes, frame.line);
        note(isolate, text);
        vt_utf8_dispose(name);
    }
}

static void interrupt_once(vt_call *call)
{
    if (!*(bool *)call->data)
        vt_isolate_interrupt(iso, note_stack, NULL);
    *(bool *)call->data = true;
    vt_call_return(call, vt_boolean(trail[0]));
}

static void test_an_interrupt_sees_the_stack(void **state)
{
    bool was_asked = false;
    define("done", interrupt_once, &was_asked);
    run("function spin() { while (!done()); }\nfunction Outer() { spin() }\nnew Outer");
    assert_trail("spin:11;new Outer:12;");
}

static void note_job(vt_isolate *isolate, void *data)
{
    assert_true(vt_isolate_is_running_jobs(isolate) && vt_isolate_run_jobs(isolate));
    note(isolate, data);
}

static void test_job_policies(void **state)
{
    vt_job_enqueue_action(iso, note_job, "a");
    vt_job_enqueue(iso, run("() => { throw 1 }"));
    vt_job_enqueue_action(iso, note_job, "b");
    assert_trail("");
    vt_isolate_set_job_policy(iso, VT_JOBS_AUTOMATIC);
    run("1");
    assert_trail("ab");
    assert_int_equal(uncaught_count, 1);

    vt_isolate_set_job_policy(iso, VT_JOBS_SCOPED);
    vt_job_scope_open(iso);
    vt_job_scope_open(iso);
    vt_job_enqueue_action(iso, note_job, "c");
    run("1");
    vt_job_scope_close(iso);
    assert_trail("");
    vt_job_scope_close(iso);
    assert_trail("c");
}

static void post(char *text, double delay)
{
    assert_true(vt_isolate_post_task(iso, (vt_task){note, note_dropped, text}, delay));
}

static void test_tasks(void **state)
{
    assert_true(vt_isolate_next_task_delay(iso) == -1 && !vt_isolate_run_task(iso, VT_WAIT_IF_SCHEDULED));
    vt_isolate_on_post(iso, note, "!");
    post("late", 100);
    vt_isolate_on_post(iso, NULL, NULL);
    char *letters[] = {"a", "b", "c", "d", "e", "f"};
    for (int i = 0; i < 6; i++)
        post(letters[i], 0);
    assert_true(vt_isolate_run_task(iso, VT_DO_NOT_WAIT));
    assert_trail("!a");
    while (vt_isolate_run_tasks(iso, VT_WAIT_IF_SCHEDULED))
        continue;
    assert_trail("bcdeflate");

    vt_value wait = run("Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value");
    assert_true(vt_isolate_run_task(iso, VT_WAIT_FOREVER));
    assert_text(vt_promise_get_result(iso, wait), "timed-out");

    vt_isolate *other = vt_isolate_new(platform, NULL);
    vt_isolate_post_task(other, (vt_task){note, note_dropped, "ran"}, 0);
    vt_isolate_dispose(other);
    assert_trail("dropped");
}

static void *make_object(void *unused)
{
    vt_object_new(iso);
    return NULL;
}

static void use_wrong_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, make_object, NULL);
    pthread_join(thread, NULL);
}

static void use_wrong_isolate(void) { vt_to_string(open_isolate(platform, NULL), vt_object_new(iso)); }

static void dispose_of_isolate_twice(void)
{
    vt_isolate_dispose(iso);
    vt_isolate_dispose(iso);
}

static void use_disposed_isolate(void)
{
    vt_isolate_dispose(iso);
    vt_context_new(iso);
}

static void dispose_of_handle_twice(void)
{
    vt_persistent *persistent = vt_persistent_new(iso, vt_null());
    vt_persistent_dispose(iso, persistent);
    vt_persistent_dispose(iso, persistent);
}

static void allocate_in_collection(vt_isolate *isolate, vt_collection collection, bool has_ended)
{
    vt_object_new(isolate);
}

static void use_collection_callback(void)
{
    vt_isolate_on_collection(iso, allocate_in_collection);
    vt_isolate_collect_garbage(iso);
}

static void throw_under_abort_flag(void)
{
    run_in(open_isolate(vt_platform_new(&(vt_platform_options){.abort_on_uncaught = true}), NULL), "throw 1");
}

static void write_fatal(const char *where, const char *cause)
{
    printf("handled %s", where);
    fflush(stdout);
}

static void misuse_with_handler(void)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(STDERR_FILENO);
    vt_on_fatal_error(write_fatal);
    vt_misuse("Binding", "a cause");
}

static void test_misuse_is_named(void **state)
{
    assert_misuse(use_wrong_thread, "vt_object_new(): another thread is using the isolate");
    assert_misuse(use_wrong_isolate, "vt_to_string(): 'value' belongs to another isolate");
    assert_misuse(dispose_of_isolate_twice, "vt_isolate_dispose(): the isolate has been disposed of already");
    assert_misuse(use_disposed_isolate, "vt_context_new(): the isolate has been disposed of");
    assert_misuse(dispose_of_handle_twice, "has been disposed of already");
    assert_misuse(use_collection_callback, "vt_object_new(): a collection or heap-limit callback");
    assert_misuse(throw_under_abort_flag, "nothing caught");
    assert_misuse(misuse_with_handler, "handled Binding()");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(test_weak_handles),
        API_TEST(test_weak_callbacks_run_while_a_script_does),
        API_TEST(test_collection_callback_and_statistics),
        API_TEST(test_heap_limit_callback),
        API_TEST(test_allocator),
        API_TEST(test_context_fields_and_eval),
        API_TEST(test_console_callback),
        API_TEST(test_flags),
        API_TEST(test_rethrow_and_verbose),
        API_TEST(test_an_interrupt_sees_the_stack),
        API_TEST(test_job_policies),
        API_TEST(test_tasks),
        API_TEST(test_misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
