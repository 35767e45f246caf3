// wire_format.h: V8's format for structured serialization, as its output shows it.
//
// A value is a tag and what that needs. Integers are in base 128, lowest digit first; a signed one has its
// sign in the lowest bit. Objects are numbered in the order in which they begin. A container ends with a tag
// and counts, which the reader checks. A view follows its buffer directly.
#pragma once

#include "api/api.h"

enum { WIRE_VERSION = 15, OLDEST_WIRE_VERSION = 13, FIRST_VERSION_WITH_VIEW_FLAGS = 14 };

typedef enum {
    TAG_VERSION = 0xFF,
    TAG_PADDING = 0, // aligns the characters of a wide string
    TAG_OBJECT_COUNT = '?',
    TAG_HOLE = '-',
    TAG_UNDEFINED = '_',
    TAG_NULL = '0',
    TAG_TRUE = 'T',
    TAG_FALSE = 'F',
    TAG_INT32 = 'I',
    TAG_UINT32 = 'U',
    TAG_DOUBLE = 'N',
    TAG_BIGINT = 'Z', // twice its bytes plus its sign, then the bytes
    TAG_UTF8 = 'S',
    TAG_LATIN1 = '"',
    TAG_UTF16 = 'c',
    TAG_REFERENCE = '^',
    TAG_OBJECT = 'o',
    TAG_OBJECT_END = '{',
    TAG_SPARSE_ARRAY = 'a',
    TAG_SPARSE_ARRAY_END = '@',
    TAG_DENSE_ARRAY = 'A',
    TAG_DENSE_ARRAY_END = '$',
    TAG_DATE = 'D',
    TAG_TRUE_OBJECT = 'y',
    TAG_FALSE_OBJECT = 'x',
    TAG_NUMBER_OBJECT = 'n',
    TAG_BIGINT_OBJECT = 'z',
    TAG_STRING_OBJECT = 's',
    TAG_REGEXP = 'R',
    TAG_MAP = ';',
    TAG_MAP_END = ':',
    TAG_SET = '\'',
    TAG_SET_END = ',',
    TAG_BUFFER = 'B',
    TAG_RESIZABLE_BUFFER = '~',
    TAG_TRANSFERRED_BUFFER = 't',
    TAG_SHARED_BUFFER = 'u',
    TAG_WASM_MEMORY = 'm', // its greatest pages as an int32, whether it is 64-bit, then a shared buffer
    TAG_WASM_MODULE = 'w', // the host's number for it
    TAG_VIEW = 'V',        // its type, offset, bytes and flags
    TAG_HOST_OBJECT = '\\',
    TAG_ERROR = 'r', // an optional kind, then these fields
    TAG_ERROR_MESSAGE = 'm',
    TAG_ERROR_STACK = 's',
    TAG_ERROR_CAUSE = 'c',
    TAG_ERROR_END = '.',
} WireTag;

// In the order of vt_view_type, and of ErrorKind from ERROR_EVAL on.
#define VIEW_TYPE_TAGS "bBCwWdDfFhqQ?"
#define ERROR_KIND_TAGS "ERFSTU"

enum { VIEW_TRACKS_LENGTH = 1 << 0, VIEW_OF_RESIZABLE_BUFFER = 1 << 1 };

// What a serializer or deserializer keeps between calls. A record, which a persistent handle holds.
typedef struct {
    Cell cell;
    Value objects;   // a Map to their numbers when writing; an array when reading
    Value transfers; // a Map from buffers to their numbers when writing, and the reverse when reading
} WireTables;

// Needs no context: the tables have no prototype.
WireTables *wire_tables_new(vt_isolate *isolate, ClassId objects_class, vt_persistent **holder);

// Calls a host's callback, whose handles end with it. `result` may use them, and is not used if it has
// thrown.
#define CALL_HOST(iso, result)                       \
    ({                                               \
        CallOut call_out_;                           \
        call_out_begin(iso, &call_out_);             \
        Value host_result_ = (result);               \
        call_out_end(iso, &call_out_, host_result_); \
    })
