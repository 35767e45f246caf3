// error.h: making and throwing errors.
//
// A format takes %s (UTF-8), %d, %u, %g (a double, as scripts print it), %% and:
//   %V  a Value, shown without running any script: strings bare, objects as #<Name>
//   %Y  a Value after its type: number 1, string "a", object
//   %K  a Key
//   %T  a Text
#pragma once

#include "vm/string.h"

typedef enum {
    ERROR_PLAIN,
    ERROR_EVAL,
    ERROR_RANGE,
    ERROR_REFERENCE,
    ERROR_SYNTAX,
    ERROR_TYPE,
    ERROR_URI
} ErrorKind;

// Of the current realm, with its stack trace. `message` is a string or undefined. Cannot fail.
Object *error_new(Isolate *iso, ErrorKind kind, Value message);
// #sec-error.prototype.tostring: the first line of a stack trace. Runs scripts.
Value error_to_string(Isolate *iso, Object *error);
Value format_string(Isolate *iso, const char *format, ...);

// All return VALUE_EXCEPTION. They note the place of the throw in the isolate.
COLD Value throw_value(Isolate *iso, Value exception);
COLD Value throw_error(Isolate *iso, ErrorKind kind, const char *format, ...);
#define throw_type_error(iso, ...) throw_error(iso, ERROR_TYPE, __VA_ARGS__)
#define throw_range_error(iso, ...) throw_error(iso, ERROR_RANGE, __VA_ARGS__)
#define throw_reference_error(iso, ...) throw_error(iso, ERROR_REFERENCE, __VA_ARGS__)
#define throw_syntax_error(iso, ...) throw_error(iso, ERROR_SYNTAX, __VA_ARGS__)

// "Method Map.prototype.get called on incompatible receiver #<Object>"
COLD Value throw_incompatible_receiver(Isolate *iso, const char *method, Value receiver);
// "%V is not a function"
COLD Value throw_not_callable(Isolate *iso, Value v);
