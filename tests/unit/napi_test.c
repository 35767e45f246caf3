// napi_test.c: Node-API as a host uses it, with no hooks. tests/napi has what addons see of it.
#include "vtwin/napi.h"

#include "api_fixture.h"

#define assert_ok(call) assert_int_equal(call, napi_ok)

// What the callbacks have done, a letter for each.
static char story[16];

static void tell(const void *letter) { strncat(story, letter, sizeof story - strlen(story) - 1); }
static void tell_finalized(napi_env env, void *data, void *letter) { tell(env ? letter : "0"); }
static void tell_cleaned(void *letter) { tell(letter); }
static void execute(napi_env env, void *data) { tell("x"); }
static void complete(napi_env env, napi_status status, void *data) { tell(status == napi_ok ? "c" : "C"); }

static napi_env open_env(void)
{
    story[0] = '\0';
    return vt_napi_env_new(iso, NULL);
}

static void publish(const char *name, napi_value value)
{
    assert_true(vt_object_set_named(iso, global(), name, vt_value_from_napi(value)));
}

static void publish_function(napi_env env, const char *name, napi_callback callback)
{
    napi_value function;
    assert_ok(napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, NULL, &function));
    publish(name, function);
}

static void queue_work(napi_env env)
{
    napi_async_work work;
    assert_ok(
        napi_create_async_work(env, NULL, vt_value_to_napi(string("w")), execute, complete, NULL, &work));
    assert_ok(napi_queue_async_work(env, work));
}

static void runs_work_as_tasks(void **state)
{
    napi_env env = open_env();
    queue_work(env);
    assert_string_equal(story, "");
    while (vt_napi_is_busy(env))
        assert_true(vt_isolate_run_tasks(iso, VT_WAIT_FOREVER));
    assert_string_equal(story, "xc");
    struct uv_loop_s *loop;
    assert_int_equal(napi_get_uv_event_loop(env, &loop), napi_generic_failure);

    queue_work(env);
    vt_napi_env_dispose(env);
    vt_isolate_run_tasks(iso, VT_DO_NOT_WAIT);
    assert_string_equal(story, "xcC");
}

static void works_in_its_own_context(void **state)
{
    napi_env env = open_env();
    vt_context_enter(iso, vt_context_new(iso));
    napi_value object;
    assert_ok(napi_create_object(env, &object));
    assert_int_equal(napi_coerce_to_object(env, vt_value_to_napi(vt_null()), &(napi_value){0}),
                     napi_object_expected);
    assert_int_equal(uncaught_count, 0);
    assert_int_equal(vt_instance_of(iso, vt_value_from_napi(object), run("Object")), VT_NO);
    vt_context_exit(iso);
    assert_int_equal(vt_instance_of(iso, vt_value_from_napi(object), run("Object")), VT_YES);
}

static napi_value leave_scope_open(napi_env env, napi_callback_info info)
{
    napi_value result;
    assert_ok(napi_open_handle_scope(env, &(napi_handle_scope){0}));
    assert_ok(napi_create_int32(env, 7, &result));
    return result;
}

static void closes_the_scopes_that_a_callback_leaves(void **state)
{
    publish_function(open_env(), "careless", leave_scope_open);
    size_t depth = iso->scope_depth;
    assert_text(run("careless() + careless()"), "14");
    assert_int_equal(iso->scope_depth, depth);
}

static void leaves_nothing_dangling(void **state)
{
    static char bytes[] = "bytes", characters[] = "characters that are not copied";
    napi_env env = open_env();
    napi_value buffer, text;
    publish_function(env, "stale", leave_scope_open);
    assert_ok(napi_create_external_buffer(env, 5, bytes, tell_finalized, "b", &buffer));
    assert_ok(node_api_create_external_string_latin1(env, characters, NAPI_AUTO_LENGTH, tell_finalized, "s",
                                                     &text, NULL));
    publish("buffer", buffer);
    publish("text", text);
    assert_ok(napi_add_env_cleanup_hook(env, tell_cleaned, "h"));
    vt_napi_env_dispose(env);
    assert_string_equal(story, "hb");
    vt_isolate_collect_garbage(iso);
    assert_text(run("[buffer.length, text.length]"), "0,30");
    assert_throws(run("stale()"), "Error: The addon's environment has been disposed of");

    tear_down(state);
    assert_string_equal(story, "hb0");
    set_up(state);
}

static void ends_with_its_isolate(void **state)
{
    napi_env env = open_env();
    assert_ok(napi_wrap(env, vt_value_to_napi(global()), NULL, tell_finalized, "w", NULL));
    assert_ok(napi_add_env_cleanup_hook(env, tell_cleaned, "h"));
    queue_work(env);
    tear_down(state);
    assert_string_equal(story, "Chw");
    set_up(state);
}

static napi_value swallow_termination(napi_env env, napi_callback_info info)
{
    napi_value value;
    vt_isolate_terminate(iso);
    assert_ok(napi_create_object(env, &value));
    assert_int_equal(napi_run_script(env, vt_value_to_napi(string("for (;;);")), &value),
                     napi_generic_failure);
    assert_ok(napi_get_and_clear_last_exception(env, &value));
    assert_int_equal(vt_kind_of(vt_value_from_napi(value)), VT_ERROR);
    return value;
}

static void outlasts_a_termination(void **state)
{
    napi_env env = open_env();
    publish_function(env, "swallow", swallow_termination);
    publish_function(env, "seven", leave_scope_open);
    queue_work(env);
    assert_null(run("try { swallow() } finally { globalThis.ran = true }"));
    assert_false(vt_isolate_run_tasks(iso, VT_DO_NOT_WAIT));
    vt_isolate_resume(iso);
    while (vt_napi_is_busy(env))
        assert_true(vt_isolate_run_tasks(iso, VT_WAIT_FOREVER));
    assert_string_equal(story, "xc");
    assert_text(run("[seven(), typeof ran]"), "7,undefined");
}

static void names_a_file_that_is_missing(void **state)
{
    assert_throws(vt_napi_load(open_env(), "absent.node"),
                  "Error: Cannot load the addon 'absent.node': No such file or directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(runs_work_as_tasks),
        API_TEST(works_in_its_own_context),
        API_TEST(closes_the_scopes_that_a_callback_leaves),
        API_TEST(leaves_nothing_dangling),
        API_TEST(ends_with_its_isolate),
        API_TEST(outlasts_a_termination),
        API_TEST(names_a_file_that_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
