// messages.c: where an exception came from, and stack traces.
//
// A vt_stack is a ValueArray of CapturedFrames.
#include "api/api.h"
#include "vm/long_pass.h"
#include "vm/stack_trace.h"

// What a vt_message refers to. A record. Most are never read, so they start with only a script and a
// position.
typedef struct {
    Cell cell;
    Value exception;
    Script *script;               // null if the place is unknown, or the source did not compile
    Value position, end_position; // int32s
    Value name, source_line;      // these and the int32s below are holes until it is located
    Value line, column, column_offset;
} Message;

#define UNWRAP_MESSAGE(handle) ((Message *)as_pointer(UNWRAP(handle)))

static Message *message_new(Isolate *iso, Value exception, Script *script, uint32_t position)
{
    Message *message = RECORD_NEW(iso, Message);
    message->exception = exception;
    message->script = script;
    message->position = from_int((int32_t)position);
    message->end_position = from_int((int32_t)position + 1);
    return message;
}

static Value locate(Isolate *iso, Message *message, Text source, SourceLocation place, Value name,
                    int32_t line_offset, int32_t column_offset)
{
    STORE(iso, message, name, name);
    STORE(iso, message, source_line,
          TRY(string_from_text(iso, text_slice(source, place.line_start, place.line_end))));
    message->line = from_int((int32_t)(place.line + 1 + (uint32_t)line_offset));
    message->column = from_int((int32_t)place.column);
    message->column_offset = from_int(place.line == 0 ? column_offset : 0);
    return VALUE_UNDEFINED;
}

Value api_throw_compile_error(Isolate *iso, const CompileError *error, Text source, Value name,
                              int32_t line_offset, int32_t column_offset)
{
    if (error->status != COMPILE_SYNTAX_ERROR)
        return throw_guard_failure(iso);
    Value exception = from_cell(error_new(iso, ERROR_SYNTAX, TRY(api_string(iso, error->message))));
    Message *message = message_new(iso, exception, NULL, error->start);
    message->end_position = from_int((int32_t)MAX(error->end, error->start));
    SourceLocation place = source_locate(&iso->guard, source, error->start);
    TRY(poll_if_long(iso, source.length));
    TRY(locate(iso, message, source, place, name, line_offset, column_offset));
    TRY(object_set_private(iso, as_object(exception), SYMBOL_KEY(compile_location), from_cell(message)));
    return throw_value(iso, exception);
}

// An exception from api_throw_compile_error() has a better place than this one.
static Value message_at(Isolate *iso, Value exception, Script *script, uint32_t position)
{
    Value known = is_object(exception)
                      ? object_get_private(as_object(exception), SYMBOL_KEY(compile_location))
                      : VALUE_HOLE;
    return is_hole(known) ? from_cell(message_new(iso, exception, script, position)) : known;
}

Value api_message_of_throw(Isolate *iso, Value exception)
{
    return message_at(iso, exception, iso->throw_script, iso->throw_position);
}

Value api_rethrow_message(Isolate *iso, Value message)
{
    const Message *thrown = as_pointer(message);
    iso->throw_script = thrown->script;
    iso->throw_position = (uint32_t)as_int(thrown->position);
    return rethrow(iso, thrown->exception);
}

vt_message vt_message_of_error(vt_isolate *isolate, vt_value exception)
{
    API_ENTER(isolate);
    const CapturedFrame *frame = error_frames(UNWRAP(exception));
    while (frame && !frame->code)
        frame = frame->caller;
    return wrap(iso, message_at(iso, UNWRAP(exception), frame ? frame->code->script : NULL,
                                frame ? captured_position(frame) : 0));
}

vt_value vt_message_text(vt_isolate *isolate, vt_message message)
{
    API_ENTER(isolate);
    return api_handle(iso, format_string(iso, "Uncaught %V", UNWRAP_MESSAGE(message)->exception));
}

vt_maybe vt_message_location(vt_isolate *isolate, vt_message message, vt_location *location)
{
    API_ENTER(isolate);
    Message *place = UNWRAP_MESSAGE(message);
    const Script *script = place->script;
    uint32_t position = (uint32_t)as_int(place->position), end = (uint32_t)as_int(place->end_position);
    if (is_hole(place->line)) {
        if (!script)
            return VT_NO;
        if (!api_status(iso,
                        locate(iso, place, unit_source(script->unit), unit_locate(script->unit, position),
                               script->name, script->line_offset, script->column_offset)))
            return VT_THROWN;
    }
    *location = (vt_location){
        .script_name = wrap(iso, place->name),
        .source_line = wrap(iso, place->source_line),
        .line = as_int(place->line),
        .column = (uint32_t)as_int(place->column),
        .end_column = (uint32_t)as_int(place->column) + (end - position),
        .column_offset = as_int(place->column_offset),
        .position = position,
        .end_position = end,
        .script_id = script ? script->id : 0,
    };
    return VT_YES;
}

// Empty after throwing.
static vt_stack stack_new(Isolate *iso, const CapturedFrame *innermost)
{
    size_t count = 0;
    for (const CapturedFrame *frame = innermost; frame; frame = frame->caller)
        count++;
    ValueArray *frames = value_array_try_new(iso, count);
    if (!frames)
        return api_handle(iso, VALUE_EXCEPTION);
    for (Value *item = frames->items; innermost; innermost = innermost->caller)
        store_value(iso, frames, item++, from_cell(innermost));
    return wrap(iso, from_cell(frames));
}

vt_stack vt_stack_current(vt_isolate *isolate, uint32_t limit)
{
    API_ENTER(isolate);
    return stack_new(iso, limit && iso->realm ? capture_frames(iso, limit, VALUE_UNDEFINED) : NULL);
}

static vt_stack stack_of(Isolate *iso, Value exception)
{
    const CapturedFrame *frames = error_frames(exception);
    return frames || is_object_of(exception, CLASS_Error) ? stack_new(iso, frames) : NULL;
}

vt_stack vt_stack_of_error(vt_isolate *isolate, vt_value exception)
{
    API_ENTER(isolate);
    return stack_of(iso, UNWRAP(exception));
}

vt_stack vt_message_stack(vt_isolate *isolate, vt_message message)
{
    API_ENTER(isolate);
    return stack_of(iso, UNWRAP_MESSAGE(message)->exception);
}

uint32_t vt_stack_length(vt_stack stack) { return value_array_count(as_pointer(UNWRAP(stack))); }

bool vt_stack_frame(vt_isolate *isolate, vt_stack stack, uint32_t index, vt_frame *frame)
{
    API_ENTER(isolate);
    const ValueArray *frames = as_pointer(UNWRAP(stack));
    API_REQUIRE(index < value_array_count(frames), "the stack has no frame at 'index'");
    const CapturedFrame *call = as_pointer(frames->items[index]);
    const Script *script = call->code ? call->code->script : NULL;
    Value name = captured_function_name(iso, call);
    if (!api_status(iso, name))
        return false;
    LineAndColumn place = captured_line_and_column(call);
    *frame = (vt_frame){
        .function_name = is_string(name) ? wrap(iso, name) : NULL,
        .script_name = wrap(iso, captured_file_name(iso, call)),
        .line = place.line,
        .column = place.column,
        .position = captured_position(call),
        .script_id = script ? script->id : 0,
        .is_constructor = call->cell.flags & FRAME_IS_CONSTRUCT,
        .is_eval = script && script->eval_origin,
        .is_wasm = !script,
    };
    return true;
}
