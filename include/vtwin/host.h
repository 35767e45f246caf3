// host.h: features that scripts expect from their host. They are opt-in, and live in libvtwin_host.
#pragma once

#include <stdio.h>

#include "values.h"

// Gives the current context a `console` that writes to stdout and stderr. Throws.
VT_API bool vt_host_install_console(vt_isolate *iso);
// Gives the current context `performance.now()`. Throws.
VT_API bool vt_host_install_performance(vt_isolate *iso);

// Writes `value` as `console.log` shows it inside an array, on one line. Throws.
VT_API bool vt_host_inspect(vt_isolate *iso, vt_value value, FILE *out);
// Writes an exception to stderr: where it came from, the source line with a caret, its text and its stack.
// It fits vt_isolate_on_uncaught().
VT_API void vt_host_report_exception(vt_isolate *iso, vt_value exception, vt_message message);

// The contents of a file. Throws an Error that names the path and the cause, and `bytes` is then null.
VT_API vt_utf8 vt_host_read_file(vt_isolate *iso, const char *path);
