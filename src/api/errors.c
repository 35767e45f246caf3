// errors.c: exceptions on their way between the engine and the host, and reports of misuse.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "vm/stack_trace.h"

// What a vt_message refers to. A record. Most are never read, so they start with only a script and a
// position.
typedef struct {
    Cell cell;
    Script *script;
    Value position;
    Value name, source_line, line, column; // holes until it is located
} Message;

void api_misuse(const char *function, const char *cause)
{
    fprintf(stderr, "vtwin: %s(): %s\n", function, cause);
    abort();
}

// A hole if `script` is null.
static Value message_new(Isolate *iso, Script *script, uint32_t position)
{
    if (!script)
        return VALUE_HOLE;
    Message *message = RECORD_NEW(iso, Message);
    message->script = script;
    message->position = from_int((int32_t)position);
    return from_cell(message);
}

static Value locate(Isolate *iso, Message *message, Text source, SourceLocation place, Value name,
                    int32_t line_offset)
{
    STORE(iso, message, name, is_string(name) ? name : TRY(api_string(iso, "<anonymous>")));
    STORE(iso, message, source_line,
          TRY(string_from_text(iso, text_slice(source, place.line_start, place.line_end))));
    message->line = from_int((int32_t)(place.line + 1 + (uint32_t)line_offset));
    message->column = from_int((int32_t)place.column);
    return VALUE_UNDEFINED;
}

Value api_throw_compile_error(Isolate *iso, const CompileError *error, Text source, Value name,
                              int32_t line_offset)
{
    if (error->status != COMPILE_SYNTAX_ERROR)
        return throw_guard_failure(iso);
    Value exception = from_cell(error_new(iso, ERROR_SYNTAX, TRY(api_string(iso, error->message))));
    Message *message = RECORD_NEW(iso, Message);
    TRY(locate(iso, message, source, source_locate(source, error->start), name, line_offset));
    TRY(object_set_private(iso, as_object(exception), SYMBOL_KEY(compile_location), from_cell(message)));
    return throw_value(iso, exception);
}

// A hole unless `exception` is from api_throw_compile_error().
static Value compile_location(Value exception)
{
    return is_object(exception) ? object_get_private(as_object(exception), SYMBOL_KEY(compile_location))
                                : VALUE_HOLE;
}

// For the exception that was thrown last.
static Value message_of_throw(Isolate *iso, Value exception)
{
    Value known = compile_location(exception);
    return is_hole(known) ? message_new(iso, iso->throw_script, iso->throw_position) : known;
}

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

void api_report_uncaught(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    Value exception = take_exception(iso);
    if (!api->on_uncaught || same_bits(exception, VALUE_TERMINATION))
        return;
    Value message = message_of_throw(iso, exception);
    CallOut call_out;
    call_out_begin(iso, &call_out);
    api->on_uncaught(&api->public, wrap(iso, exception), wrap_unless_hole(iso, message));
    call_out_end_quietly(iso, &call_out);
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

void api_deliver_exception(Isolate *iso)
{
    ApiIsolate *api = api_of_engine(iso);
    vt_try_catch *try_catch =
        api->try_catch && api->try_catch->owner == api->call_out ? api->try_catch : NULL;
    if (try_catch) {
        try_catch->has_caught = true;
        try_catch->exception = try_catch->message = (vt_slot){BITS_HOLE};
    }
    if (try_catch && !is_terminating(iso)) {
        Value exception = take_exception(iso);
        try_catch->exception.bits = exception.bits;
        try_catch->message.bits = message_of_throw(iso, exception).bits;
    } else if (api->call_out) {
        leave_for_caller(iso, api->call_out);
    } else {
        api_report_uncaught(iso);
    }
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
    ApiIsolate *api = api_of(isolate);
    *try_catch = (vt_try_catch){.outer = api->try_catch, .owner = api->call_out};
    api->try_catch = try_catch;
}

void vt_try_end(vt_isolate *isolate, vt_try_catch *try_catch)
{
    ApiIsolate *api = api_of(isolate);
    API_REQUIRE(api->try_catch == try_catch, "'try_catch' is not the innermost one");
    api->try_catch = try_catch->outer;
}

vt_value vt_try_exception(vt_isolate *isolate, const vt_try_catch *try_catch)
{
    return wrap_unless_hole(&api_of(isolate)->engine, (Value){try_catch->exception.bits});
}

vt_message vt_try_message(vt_isolate *isolate, const vt_try_catch *try_catch)
{
    return wrap_unless_hole(&api_of(isolate)->engine, (Value){try_catch->message.bits});
}

vt_message vt_message_of_error(vt_isolate *isolate, vt_value exception)
{
    API_ENTER(isolate);
    Value message = compile_location(UNWRAP(exception));
    const CapturedFrame *frame = error_frames(UNWRAP(exception));
    if (is_hole(message) && frame)
        message = message_new(iso, frame->code->script, captured_position(frame));
    return wrap_unless_hole(iso, message);
}

bool vt_message_location(vt_isolate *isolate, vt_message message, vt_location *location)
{
    API_ENTER_CONTEXT(isolate);
    Message *place = as_pointer(UNWRAP(message));
    if (is_hole(place->line)) {
        const Script *script = place->script;
        SourceLocation found = unit_locate(script->unit, (uint32_t)as_int(place->position));
        if (!api_status(
                iso, locate(iso, place, unit_source(script->unit), found, script->name, script->line_offset)))
            return false;
    }
    *location = (vt_location){wrap(iso, place->name), wrap(iso, place->source_line), as_int(place->line),
                              (uint32_t)as_int(place->column)};
    return true;
}

void vt_isolate_on_uncaught(vt_isolate *isolate, vt_uncaught_callback callback)
{
    api_of(isolate)->on_uncaught = callback;
}
