// support.h: helpers that the host features and the shell share.
#pragma once

#include "vtwin.h"
#include "vtwin/host.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Long passes look for a termination after this many bytes or units. A multiple of three, for base64.
enum { HOST_SLICE_SIZE = 3 << 16, MAX_UTF8_PER_UNIT = 3 };

static inline size_t slice_of(size_t size) { return size < HOST_SLICE_SIZE ? size : HOST_SLICE_SIZE; }

// Writes `String(value)`. Throws.
bool vt_host_write(vt_isolate *iso, vt_value value, FILE *out);
// Defines a writable, configurable property that is not enumerable. Throws, as it does if `value` is empty
// because making it threw.
bool vt_host_define(vt_isolate *iso, vt_value object, const char *name, vt_value value);
// Defines such a property as a new object with `methods`, and returns that object. Throws.
vt_value vt_host_define_object(vt_isolate *iso, vt_value owner, const char *name, size_t count,
                               const vt_method *methods, void *data);
// The current context's global object.
vt_value vt_host_global(vt_isolate *iso);
// A host function that returns the milliseconds on a monotonic clock.
void vt_host_now(vt_call *call);
double vt_host_milliseconds(void);
// Gives the object a Symbol.toStringTag. Throws.
bool vt_host_define_tag(vt_isolate *iso, vt_value object, const char *tag);
// Throws a TypeError if the call has no argument.
bool vt_host_require_argument(const vt_call *call, const char *name);

// A new Error with the current stack. Empty on termination.
vt_value vt_host_error_new(vt_isolate *iso, const char *message);

// These stand in for DOMException: each is an Error with its `name` and `code`.
typedef enum { WEB_INVALID_CHARACTER_ERROR = 5, WEB_DATA_CLONE_ERROR = 25 } WebError;
void vt_host_throw_web_error(vt_isolate *iso, WebError code, const char *message);

// base64.c
void vt_host_atob(vt_call *call);
void vt_host_btoa(vt_call *call);
