// host.h: features that scripts expect from their host. They are opt-in, and live in libvtwin_host.
#pragma once

#include <stdio.h>

#include "values.h"

// Each of these gives the current context one feature.

// A `console` that writes to stdout and stderr, in colour on a terminal unless NO_COLOR is set. Throws.
VT_API bool vt_host_install_console(vt_isolate *iso);
// `performance.now()` and `performance.timeOrigin`. Throws.
VT_API bool vt_host_install_performance(vt_isolate *iso);
// Moves their origin to this moment, as a context from a snapshot needs. Does nothing if it has none. Throws.
VT_API bool vt_host_restart_performance(vt_isolate *iso);

// `TextEncoder`, `TextDecoder`, `atob` and `btoa`. Throws.
VT_API bool vt_host_install_encoding(vt_isolate *iso);
// `structuredClone`. Throws.
VT_API bool vt_host_install_structured_clone(vt_isolate *iso);
// `queueMicrotask`. Throws.
VT_API bool vt_host_install_queue_microtask(vt_isolate *iso);

// A copy of a value on its way to another isolate or thread. It belongs to no isolate.
typedef struct vt_parcel vt_parcel;

// `transfers` is undefined, an iterable of ArrayBuffers, or an object whose `transfer` is one. Those are
// detached, and their memory moves with no copy; SharedArrayBuffers are shared. Throws a DataCloneError, and
// gives null.
VT_API vt_parcel *vt_host_pack(vt_isolate *iso, vt_value value, vt_value transfers);
// The value, in the current context. Once for each parcel. Throws.
VT_API vt_value vt_host_unpack(vt_isolate *iso, vt_parcel *parcel);
// The bytes that it holds, with those of transferred buffers.
VT_API size_t vt_parcel_size(const vt_parcel *parcel);
// Null is ignored.
VT_API void vt_parcel_dispose(vt_parcel *parcel);

// Zero is the default of each field.
typedef struct {
    bool colors;       // for a terminal
    int levels;        // of objects that are opened; 3 by default
    size_t line_width; // 80 by default
} vt_inspect_options;

// Writes `value` as `console.dir` does, with no line break after it. Throws.
VT_API bool vt_host_inspect_with(vt_isolate *iso, vt_value value, FILE *out,
                                 const vt_inspect_options *options);
// The same with the default options.
VT_API bool vt_host_inspect(vt_isolate *iso, vt_value value, FILE *out);
// Writes an exception to stderr: where it came from, the source line with a caret, its text and its stack.
// It fits vt_isolate_on_uncaught().
VT_API void vt_host_report_exception(vt_isolate *iso, vt_value exception, vt_message message);

// The contents of a file. Throws an Error that names the path and the cause, and `bytes` is then null.
VT_API vt_utf8 vt_host_read_file(vt_isolate *iso, const char *path);
