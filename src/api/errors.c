// errors.c: exceptions on their way between the engine and the host, and reports of misuse.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"

void api_misuse(const char *function, const char *cause)
{
    char where[128];
    snprintf(where, sizeof where, "%s()", function);
    os_abort(where, cause);
}

void vt_misuse(const char *call, const char *cause) { api_misuse(call, cause); }

void vt_on_fatal_error(vt_fatal_callback callback) { os_set_fatal_handler(callback); }

static const void *wrap_unless_hole(Isolate *iso, Value value)
{
    return is_hole(value) ? NULL : wrap(iso, value);
}

static Value take_exception(Isolate *iso)
{
    Value exception = iso->exception;
    iso->exception = VALUE_HOLE;
    return exception;
}

static void tell_listener(Isolate *iso, Value exception, Value message)
{
    ApiIsolate *api = api_of_engine(iso);
    if (!api->on_uncaught)
        return;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    api->on_uncaught(&api->public, wrap(iso, exception), wrap(iso, message));
    call_out_end_quietly(iso, &call_out);
}

static bool should_abort(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    if (!api_platform_options(api->platform)->abort_on_uncaught)
        return false;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    bool agrees = !api->on_abort || api->on_abort(&api->public);
    call_out_end_quietly(iso, &call_out);
    return agrees;
}

void api_report_uncaught(Isolate *iso)
{
    Value exception = take_exception(iso);
    if (same_bits(exception, VALUE_TERMINATION))
        return;
    tell_listener(iso, exception, api_message_of_throw(iso, exception));
    if (should_abort(iso))
        os_abort("--abort-on-uncaught-exception", "a script threw an exception that nothing caught");
}

static void leave_for_caller(Isolate *iso, CallOut *call_out)
{
    Value exception = take_exception(iso);
    if (same_bits(call_out->exception, VALUE_TERMINATION))
        return;
    call_out->exception = exception;
    call_out->throw_script = iso->throw_script;
    call_out->throw_position = iso->throw_position;
}

static void catch_in(Isolate *iso, vt_try_catch *try_catch)
{
    Value exception = take_exception(iso), message = api_message_of_throw(iso, exception);
    try_catch->exception.bits = exception.bits;
    try_catch->message.bits = message.bits;
    if (try_catch->is_verbose)
        tell_listener(iso, exception, message);
}

void api_deliver_exception(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    vt_try_catch *try_catch =
        api->try_catch && api->try_catch->owner == api->call_out ? api->try_catch : NULL;
    if (try_catch) {
        vt_try_reset(try_catch);
        try_catch->has_caught = true;
        try_catch->has_terminated = is_terminating(iso);
    }
    if (is_terminating(iso) && api->resumes_itself && !api->call_out)
        api_clear_termination(api);
    if (try_catch && !is_terminating(iso))
        catch_in(iso, try_catch);
    else if (api->call_out)
        leave_for_caller(iso, api->call_out);
    else
        api_report_uncaught(iso);
}

void vt_throw(vt_isolate *isolate, vt_value exception)
{
    API_ENTER_CONTEXT(isolate);
    api_status(iso, throw_value(iso, UNWRAP(exception)));
}

void vt_throw_error(vt_isolate *isolate, vt_error_type type, const char *format, ...)
{
    static const ErrorKind kinds[] = {
        [VT_PLAIN_ERROR] = ERROR_PLAIN,         [VT_RANGE_ERROR] = ERROR_RANGE,
        [VT_REFERENCE_ERROR] = ERROR_REFERENCE, [VT_SYNTAX_ERROR] = ERROR_SYNTAX,
        [VT_TYPE_ERROR] = ERROR_TYPE,
    };
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE((size_t)type < ARRAY_LENGTH(kinds), "'type' is no vt_error_type");
    va_list arguments;
    va_start(arguments, format);
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    va_end(arguments);
    throw_error(iso, kinds[type], "%s", message ? message : format);
    free(message);
    api_deliver_exception(iso);
}

void vt_try_begin(vt_isolate *isolate, vt_try_catch *try_catch)
{
    api_try_begin(API_USE(isolate), try_catch);
}

static void throw_again(vt_isolate *isolate, Value message)
{
    API_ENTER(isolate);
    api_status(iso, api_rethrow_message(iso, message));
}

void vt_try_end(vt_isolate *isolate, vt_try_catch *try_catch)
{
    ApiIsolate *api = API_USE(isolate);
    API_REQUIRE(api->try_catch == try_catch, "'try_catch' is not the innermost one");
    api->try_catch = try_catch->outer;
    if (try_catch->will_rethrow && try_catch->message.bits)
        throw_again(isolate, (Value){try_catch->message.bits});
}

void vt_try_reset(vt_try_catch *try_catch)
{
    try_catch->has_caught = try_catch->has_terminated = false;
    try_catch->exception = try_catch->message = (vt_slot){BITS_HOLE};
}

vt_value vt_try_exception(vt_isolate *isolate, const vt_try_catch *try_catch)
{
    return wrap_unless_hole(&api_of(isolate)->engine, (Value){try_catch->exception.bits});
}

vt_message vt_try_message(vt_isolate *isolate, const vt_try_catch *try_catch)
{
    return wrap_unless_hole(&api_of(isolate)->engine, (Value){try_catch->message.bits});
}

void vt_isolate_on_uncaught(vt_isolate *isolate, vt_uncaught_callback callback)
{
    api_of(isolate)->on_uncaught = callback;
}

void vt_isolate_on_abort(vt_isolate *isolate, vt_abort_callback callback)
{
    api_of(isolate)->on_abort = callback;
}
