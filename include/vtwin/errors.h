// errors.h: throwing and catching exceptions, and where they came from.
#pragma once

#include "handles.h"

// The constructors of errors.
typedef enum {
    VT_PLAIN_ERROR,
    VT_RANGE_ERROR,
    VT_REFERENCE_ERROR,
    VT_SYNTAX_ERROR,
    VT_TYPE_ERROR
} vt_error_type;

// Throws `exception`. A host function should then return.
VT_API void vt_throw(vt_isolate *iso, vt_value exception);
// Throws a new error, whose message is formatted as printf() formats it.
VT_API void vt_throw_error(vt_isolate *iso, vt_error_type type, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Catches exceptions between vt_try_begin() and vt_try_end(). Put it on the stack.
typedef struct vt_try_catch {
    bool has_caught;     // an exception, or a termination
    bool has_terminated; // the latter
    bool is_verbose;     // set this to have the uncaught-exception callback told of what is caught
    bool will_rethrow;   // set this to have vt_try_end() throw it again, from its first place
    // The rest is the engine's.
    struct vt_try_catch *outer;
    const void *owner;
    vt_slot exception, message;
} vt_try_catch;

// Starts catching. Try-catches end in the reverse order.
VT_API void vt_try_begin(vt_isolate *iso, vt_try_catch *try_catch);
// Stops catching, and drops what was caught. Termination cannot be dropped: see vt_isolate_resume().
VT_API void vt_try_end(vt_isolate *iso, vt_try_catch *try_catch);
// Forgets what was caught.
VT_API void vt_try_reset(vt_try_catch *try_catch);
// The last exception that was caught. Empty if there is none, or if the script was terminated.
VT_API vt_value vt_try_exception(vt_isolate *iso, const vt_try_catch *try_catch);
// Its message. Empty if the exception is.
VT_API vt_message vt_try_message(vt_isolate *iso, const vt_try_catch *try_catch);

// A message for any value. It knows a place only if `exception` is an error that remembers where it was made.
VT_API vt_message vt_message_of_error(vt_isolate *iso, vt_value exception);
// "Uncaught " and the exception, shown without running any script. Throws if memory is short.
VT_API vt_value vt_message_text(vt_isolate *iso, vt_message message);

// A place in source text. Columns and positions count UTF-16 code units, from zero.
typedef struct {
    vt_value script_name;            // undefined if it has none
    vt_value source_line;            // without its line terminator
    int32_t line;                    // the first is 1, shifted by the script's origin
    uint32_t column, end_column;     // in `source_line`
    int32_t column_offset;           // what the script's origin adds to them on this line
    uint32_t position, end_position; // in the whole source
    int32_t script_id;               // zero for a source that did not compile
} vt_location;

// Fills `location`, if the message knows where its exception was thrown. Throws if memory is short.
VT_API vt_maybe vt_message_location(vt_isolate *iso, vt_message message, vt_location *location);

// The innermost `limit` calls of JavaScript functions that are running now. Throws if memory is short.
VT_API vt_stack vt_stack_current(vt_isolate *iso, uint32_t limit);
// The calls that an error remembers. Empty for any other value.
VT_API vt_stack vt_stack_of_error(vt_isolate *iso, vt_value exception);
// The same for the exception of a message.
VT_API vt_stack vt_message_stack(vt_isolate *iso, vt_message message);
// How many frames it has.
VT_API uint32_t vt_stack_length(vt_stack stack);

// One call in a stack.
typedef struct {
    vt_value function_name; // a string, or an empty handle if it has none
    vt_value script_name;   // undefined if it has none
    int32_t line, column;   // both from 1, shifted by the script's origin
    uint32_t position;
    int32_t script_id;
    bool is_constructor, is_eval;
    bool is_wasm; // its module is then one line with a column for each byte, and has no script id
} vt_frame;

// Fills `frame`. The innermost has the index 0. Throws if memory is short.
VT_API bool vt_stack_frame(vt_isolate *iso, vt_stack stack, uint32_t index, vt_frame *frame);

// Is told of each exception that nothing catches, those of jobs too.
typedef void (*vt_uncaught_callback)(vt_isolate *iso, vt_value exception, vt_message message);

// Without a callback such exceptions are dropped.
VT_API void vt_isolate_on_uncaught(vt_isolate *iso, vt_uncaught_callback callback);

// On a platform with `abort_on_uncaught`, such an exception aborts the process unless this callback returns
// false.
typedef bool (*vt_abort_callback)(vt_isolate *iso);

// Sets that callback. Null removes it.
VT_API void vt_isolate_on_abort(vt_isolate *iso, vt_abort_callback callback);
