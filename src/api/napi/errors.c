// errors.c: statuses, errors, and the exception that is pending in an environment.
#include <stdio.h>

#include "api/napi/env.h"

napi_status napi_get_last_error_info(napi_env env, const napi_extended_error_info **result)
{
    static const char *const messages[] = {
        [napi_invalid_arg] = "Invalid argument",
        [napi_object_expected] = "An object was expected",
        [napi_string_expected] = "A string was expected",
        [napi_name_expected] = "A string or symbol was expected",
        [napi_function_expected] = "A function was expected",
        [napi_number_expected] = "A number was expected",
        [napi_boolean_expected] = "A boolean was expected",
        [napi_array_expected] = "An array was expected",
        [napi_generic_failure] = "Unknown failure",
        [napi_pending_exception] = "An exception is pending",
        [napi_escape_called_twice] = "napi_escape_handle already called on scope",
        [napi_handle_scope_mismatch] = "Invalid handle scope usage",
        [napi_callback_scope_mismatch] = "Invalid callback scope usage",
        [napi_bigint_expected] = "A bigint was expected",
        [napi_date_expected] = "A date was expected",
        [napi_arraybuffer_expected] = "An arraybuffer was expected",
        [napi_detachable_arraybuffer_expected] = "A detachable arraybuffer was expected",
        [napi_cannot_run_js] = "Cannot run JavaScript",
    };
    ENV_CHECK(result);
    env->last_error.error_message = messages[env->last_error.error_code];
    *result = &env->last_error;
    return napi_ok;
}

// It needs no allocation that could fail.
static vt_value termination_error(vt_isolate *isolate, Realm *realm)
{
    API_ENTER(isolate);
    Realm *current = iso->realm;
    iso->realm = realm;
    Object *error = error_new(iso, ERROR_PLAIN, ATOM_STRING(script_terminated));
    iso->realm = current;
    return wrap(iso, from_cell(error));
}

void env_set_exception(napi_env env, vt_value exception)
{
    if (!exception && env->exception)
        return;
    vt_persistent_dispose(env->isolate, env->exception);
    env->exception =
        vt_persistent_new(env->isolate, exception ? exception : termination_error(env->isolate, env->realm));
}

vt_value env_take_exception(napi_env env)
{
    vt_value exception = env->exception ? vt_persistent_get(env->isolate, env->exception) : NULL;
    vt_persistent_dispose(env->isolate, env->exception);
    env->exception = NULL;
    return exception;
}

napi_status env_refusal(napi_env env, bool may_run_script)
{
    AddonGroup *group = env->group;
    if (may_run_script && env->exception)
        return napi_pending_exception;
    bool is_closing = may_run_script && group->is_closing;
    if (guard_should_stop(&engine_of(env)->guard) &&
        (is_closing || group->calls_after_termination >= MAX_ADDON_CALLS_AFTER_TERMINATION)) {
        // With an exception pending, C++ and Rust bindings make no error of their own, which could fail too.
        env_set_exception(env, NULL);
        return napi_pending_exception;
    }
    if (is_closing)
        return env->version >= LATEST_NAPI_VERSION ? napi_cannot_run_js : napi_pending_exception;
    group->calls_after_termination++;
    return napi_ok;
}

void env_report_uncaught(napi_env env, vt_value exception)
{
    if (env->group->is_closing || vt_isolate_termination(env->isolate))
        return;
    vt_message message = vt_message_of_error(env->isolate, exception);
    API_ENTER(env->isolate);
    api_rethrow_message(iso, UNWRAP(message));
    api_report_uncaught(iso);
}

napi_status napi_is_exception_pending(napi_env env, bool *result)
{
    ENV_CHECK(result);
    return env_answer(env, env->exception ? VT_YES : VT_NO, result);
}

napi_status napi_get_and_clear_last_exception(napi_env env, napi_value *result)
{
    ENV_CHECK(result);
    return env_give(env, env->exception ? env_take_exception(env) : vt_undefined(), result);
}

// Bindings abort if they cannot throw, so this works even when no script can run.
napi_status napi_throw(napi_env env, napi_value exception)
{
    ENV_CHECK(true);
    REQUIRE(!env->exception || vt_isolate_termination(env->isolate), napi_pending_exception);
    REQUIRE(exception, napi_invalid_arg);
    env_set_exception(env, local(exception));
    return env_status(env, napi_ok);
}

// `code` may be empty. Throws.
static vt_value error_with_code(napi_env env, vt_error_type type, vt_value code, vt_value message)
{
    vt_value error = vt_error_new(env->isolate, type, message, NULL);
    if (!error || !code)
        return error;
    return vt_object_try_set(env->isolate, error, atom_handle(env, ATOM_code), code, NULL) != VT_THROWN
               ? error
               : NULL;
}

static napi_status create_error(napi_env env, vt_error_type type, napi_value code, napi_value message,
                                napi_value *result)
{
    ENV_ENTER(message && result);
    REQUIRE(is_string(value_of(message)) && (!code || is_string(value_of(code))), napi_string_expected);
    return env_give(env, error_with_code(env, type, local(code), local(message)), result);
}

static napi_status throw_new_error(napi_env env, vt_error_type type, const char *code, const char *message)
{
    ENV_CHECK(true);
    if (vt_isolate_termination(env->isolate)) {
        env_set_exception(env, NULL);
        return env_status(env, napi_ok);
    }
    ENV_ENTER_SCRIPT(message);
    vt_value text = vt_string_new(isolate, message), name = code ? vt_string_new(isolate, code) : NULL;
    vt_value error = text ? error_with_code(env, type, name, text) : NULL;
    if (error)
        env_set_exception(env, error);
    return env_done(env, error);
}

#define DEFINE_ERROR_FUNCTIONS(type, create, throw)                                           \
    napi_status create(napi_env env, napi_value code, napi_value message, napi_value *result) \
    {                                                                                         \
        return create_error(env, type, code, message, result);                                \
    }                                                                                         \
    napi_status throw(napi_env env, const char *code, const char *message)                    \
    {                                                                                         \
        return throw_new_error(env, type, code, message);                                     \
    }

DEFINE_ERROR_FUNCTIONS(VT_PLAIN_ERROR, napi_create_error, napi_throw_error)
DEFINE_ERROR_FUNCTIONS(VT_TYPE_ERROR, napi_create_type_error, napi_throw_type_error)
DEFINE_ERROR_FUNCTIONS(VT_RANGE_ERROR, napi_create_range_error, napi_throw_range_error)
DEFINE_ERROR_FUNCTIONS(VT_SYNTAX_ERROR, node_api_create_syntax_error, node_api_throw_syntax_error)

napi_status napi_fatal_exception(napi_env env, napi_value exception)
{
    ENV_ENTER_SCRIPT(exception);
    env_report_uncaught(env, local(exception));
    // The host may have answered by terminating the script.
    if (vt_isolate_termination(isolate))
        env_set_exception(env, NULL);
    return env_status(env, napi_ok);
}

enum { FATAL_TEXT_CAPACITY = 1024 };

static const char *terminated_text(char copy[FATAL_TEXT_CAPACITY], const char *text, size_t length)
{
    snprintf(copy, FATAL_TEXT_CAPACITY, "%.*s", (int)MIN(length, FATAL_TEXT_CAPACITY), text ? text : "");
    return copy;
}

void napi_fatal_error(const char *location, size_t location_length, const char *message,
                      size_t message_length)
{
    char where[FATAL_TEXT_CAPACITY], cause[FATAL_TEXT_CAPACITY];
    os_abort(terminated_text(where, location, location_length),
             terminated_text(cause, message, message_length));
}
