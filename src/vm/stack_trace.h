// stack_trace.h: the frames that an error remembers, and its `stack` property.
//
// Capturing copies a few words for each frame. Names, lines and text are worked out when `stack` is first
// read.
#pragma once

#include "vm/execution.h"
#include "vm/string_builder.h"

enum { DEFAULT_STACK_TRACE_LIMIT = 10 };

// In `cell.flags`.
enum {
    FRAME_IS_CONSTRUCT = 1 << 0,
    FRAME_IS_ASYNC = 1 << 1,  // it awaits the frame before it
    FRAME_IS_STRICT = 1 << 2, // it or a frame inside it is: call sites hide its function and receiver
};

// A record.
typedef struct CapturedFrame {
    Cell cell;
    struct CapturedFrame *caller;
    Code *code; // null in WebAssembly: see StackFrame
    Value callee, receiver;
    Value offset; // an int32
} CapturedFrame;

// CLASS_CallSite.
typedef struct {
    Object object;
    CapturedFrame *frame;
} CallSite;

// The innermost `limit` frames outside the latest call of `boundary`, which may be undefined. Null if none.
CapturedFrame *capture_frames(Isolate *iso, uint32_t limit, Value boundary);
// Gives a new error its `stack`, as deep as Error.stackTraceLimit says.
void error_add_stack(Isolate *iso, Object *error, Value boundary);
// The same for any object, as Error.captureStackTrace does. Can fail.
Value object_capture_stack(Isolate *iso, Object *o, Value boundary);
// The innermost frame that the value remembers, or null.
CapturedFrame *error_frames(Value error);

static inline uint32_t captured_position(const CapturedFrame *frame)
{
    uint32_t offset = (uint32_t)as_int(frame->offset);
    return frame->code ? bytecode_source_position(frame->code->info->bytecode, offset) : offset;
}

// Counted from one, with the script's offsets.
typedef struct {
    int32_t line, column;
} LineAndColumn;

LineAndColumn script_line_and_column(const Script *script, uint32_t position);

// A module is one line, with a column for each byte.
LineAndColumn captured_line_and_column(const CapturedFrame *frame);
// The name of its script, or the URL of its module.
Value captured_file_name(Isolate *iso, const CapturedFrame *frame);

// Whether the function was called neither on an object nor with `new`.
bool captured_is_top_level(const CapturedFrame *frame);
// These give a string, or null if there is none. They run no script.
Value captured_function_name(Isolate *iso, const CapturedFrame *frame);
Value captured_method_name(Isolate *iso, const CapturedFrame *frame);
Value captured_type_name(Isolate *iso, const CapturedFrame *frame);
// "eval at load (file.js:3:5)", for a script that has an origin.
void builder_append_eval_origin(StringBuilder *builder, const Script *script);
// The name that evaluated code gives itself in a `//# sourceURL=` comment. Empty if it has none.
Text script_source_url(const Script *script);
// A line of a stack trace, without its "    at ".
void builder_append_frame(StringBuilder *builder, const CapturedFrame *frame);
