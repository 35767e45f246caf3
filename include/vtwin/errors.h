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

// Catches exceptions between vt_try_begin() and vt_try_end(). Put it on the stack. Its fields are the
// engine's.
typedef struct vt_try_catch {
    struct vt_try_catch *outer;
    const void *owner;
    vt_slot exception, message;
    bool has_caught;
} vt_try_catch;

// Starts catching. Try-catches end in the reverse order.
VT_API void vt_try_begin(vt_isolate *iso, vt_try_catch *try_catch);
// Stops catching, and drops what was caught. Termination cannot be dropped: see vt_isolate_resume().
VT_API void vt_try_end(vt_isolate *iso, vt_try_catch *try_catch);
// The last exception that was caught. Empty if there is none, or if the script was terminated.
VT_API vt_value vt_try_exception(vt_isolate *iso, const vt_try_catch *try_catch);
// Where that exception was thrown. Empty if that is unknown.
VT_API vt_message vt_try_message(vt_isolate *iso, const vt_try_catch *try_catch);

// Where `exception` was made, if it is an error object that knows. Otherwise empty.
VT_API vt_message vt_message_of_error(vt_isolate *iso, vt_value exception);

// A place in source text.
typedef struct {
    vt_value script_name;
    vt_value source_line; // without its line terminator
    int32_t line;         // the first is 1, shifted by the script's origin
    uint32_t column;      // in UTF-16 code units of `source_line`; the first is 0
} vt_location;

// Fills `location`. Throws if memory is short.
VT_API bool vt_message_location(vt_isolate *iso, vt_message message, vt_location *location);

// Is told of each exception that nothing catches, those of jobs too. `message` may be empty.
typedef void (*vt_uncaught_callback)(vt_isolate *iso, vt_value exception, vt_message message);

// Without a callback such exceptions are dropped.
VT_API void vt_isolate_on_uncaught(vt_isolate *iso, vt_uncaught_callback callback);
