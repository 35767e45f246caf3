// strings.h: strings in each encoding, and strings whose characters the host keeps. None needs a context.
#pragma once

#include "values.h"

typedef enum { VT_UTF8, VT_LATIN1, VT_UTF16 } vt_encoding;

// A string from Latin-1. Throws if it is too long.
VT_API vt_value vt_string_from_latin1(vt_isolate *iso, const uint8_t *bytes, size_t length);
// `left + right`. Throws if that is too long.
VT_API vt_value vt_string_concat(vt_isolate *iso, vt_value left, vt_value right);
// An equal string that is quicker as a property key. Throws if memory is short.
VT_API vt_value vt_string_intern(vt_isolate *iso, vt_value string);

// A string's characters where they lie: `length` bytes of Latin-1, or code units of UTF-16.
typedef struct {
    const void *characters;
    size_t length;
    vt_encoding encoding;
} vt_string_view;

// Valid while the handle is, and the string is not used as a key. Throws if memory is short, and `characters`
// is then null. UTF-16 may still hold nothing above U+00FF.
VT_API vt_string_view vt_string_get_view(vt_isolate *iso, vt_value string);
// Whether all its characters are Latin-1. This may have to read them.
VT_API bool vt_string_fits_latin1(vt_isolate *iso, vt_value string);
// How many bytes it takes in UTF-8.
VT_API size_t vt_string_utf8_length(vt_isolate *iso, vt_value string);

// Writes from the code unit at `start` on, as much as fits, and returns how much that is. `capacity` and the
// result count bytes, or for UTF-16 code units. No terminator is added. Latin-1 keeps the low byte of each
// unit. UTF-8 never splits a character, and has U+FFFD for a lone surrogate. `units_read` may be null.
VT_API size_t vt_string_write(vt_isolate *iso, vt_value string, size_t start, vt_encoding encoding, void *out,
                              size_t capacity, size_t *units_read);

// Is called during a collection, or when the isolate is disposed of. It may not call the engine.
typedef void (*vt_string_release)(void *data);

// A string over the host's Latin-1 or UTF-16, with no copy. The characters may not change until `release`,
// which may be null, is called. Throws if it is too long, and the characters then stay the host's.
VT_API vt_value vt_string_external(vt_isolate *iso, vt_string_view text, vt_string_release release,
                                   void *data);
// Whether the string still has the host's characters: one used as a key may drop them. If so, stores its
// `data`.
VT_API bool vt_string_is_external(vt_value string, void **data);
