// module.h: a module's validated source, which isolates share, and the tables that one isolate has of it.
//
// Types are interned for each isolate, so each reads the sections that declare things for itself. Only the
// first to see a source reads its code.
#pragma once

#include "base/vector.h"
#include "wasm/types.h"

struct Worker;

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
} Span;

typedef enum {
    EXTERN_FUNCTION,
    EXTERN_TABLE,
    EXTERN_MEMORY,
    EXTERN_GLOBAL,
    EXTERN_TAG,
    EXTERN_KIND_COUNT
} ExternKind;

enum { WASM_PAGE_SIZE = 65536 };

// In elements or pages.
typedef struct {
    uint64_t initial, maximum;
    bool has_maximum, is_64, is_shared;
} Limits;

static inline ValType address_type(Limits limits) { return limits.is_64 ? WASM_I64 : WASM_I32; }

// An entry of an index space. Each kind uses the fields that it needs.
typedef struct {
    const DefinedType *signature; // of a function or tag
    ValType type;                 // of a global, or a table's elements
    Limits limits;
    Span code; // a function's body, or a constant expression; empty if there is none
    bool is_mutable;
    bool is_referenced; // a function that `ref.func` may name
} Definition;

// An import or export.
typedef struct {
    Span module, name;
    ExternKind kind;
    uint32_t index;
} Linkage;

typedef enum { SEGMENT_ACTIVE, SEGMENT_PASSIVE, SEGMENT_DECLARED } SegmentMode;

typedef struct {
    SegmentMode mode;
    uint32_t target; // a table or memory
    Span offset, content;
    // Of an element segment. Its content is `count` expressions, or function indices.
    ValType type;
    uint32_t count;
    bool has_expressions;
} Segment;

typedef struct {
    Span name, content;
} CustomSection;

// What validating a function's code found.
typedef struct {
    // From malloc. For each loop, the locals that it may set: a bit stands for all with its index modulo 64.
    uint64_t *loop_assignments;
    uint32_t local_count, branch_count;
    bool is_valid, has_calls, has_tail_calls;
} FunctionFacts;

// Reference counted, and in no isolate's account. Once it is valid it never changes.
typedef struct WasmSource {
    _Atomic size_t references;
    FunctionFacts *facts; // by function index
    uint32_t function_count;
    Span bytes;            // these two point into `storage`
    Span string_constants; // the module from which globals import their own names; null bytes if none does
    bool has_string_builtins, has_tail_calls, is_valid;
    uint8_t storage[];
} WasmSource;

// `(WasmModule){.arena.guard = guard, .source = source}` is empty.
typedef struct {
    Arena arena;
    WasmSource *source;
    VECTOR(const DefinedType *) types;
    VECTOR(Definition) spaces[EXTERN_KIND_COUNT];
    uint32_t import_counts[EXTERN_KIND_COUNT];
    VECTOR(Linkage) imports, exports;
    VECTOR(Segment) elements, data;
    VECTOR(CustomSection) custom_sections;
    uint32_t start, data_count;
    bool has_start, has_data_count;
    Span module_name, *function_names; // the names are null until a stack trace needs them
    const Definition *failed_function; // where the error is, if in one
} WasmModule;

// Reads the binary format. After a failure it is at its end, and reads give zero.
typedef struct {
    const uint8_t *next, *end;
    const char *error; // the first
    const uint8_t *error_at;
    ValType expected_type, found_type; // if it is a mismatch between two
} WasmReader;

static inline WasmReader reader_of(Span span)
{
    return (WasmReader){.next = span.bytes, .end = span.size ? span.bytes + span.size : span.bytes};
}

// False, with the reader's error set, if the source is invalid or the guard says to stop. `worker` may be
// null.
bool wasm_decode(WasmModule *module, TypeRegistry *registry, struct Worker *worker, WasmReader *reader);

static inline bool span_equals(Span a, Span b)
{
    return a.size == b.size && !memcmp(a.bytes, b.bytes, a.size);
}
static inline Span span_of(const char *ascii)
{
    return (Span){(const uint8_t *)ascii, (uint32_t)strlen(ascii)};
}
