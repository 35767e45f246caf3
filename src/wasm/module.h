// module.h: a decoded and validated module. It points into its bytes, which must outlive it.
#pragma once

#include "base/vector.h"
#include "wasm/types.h"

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

// `(WasmModule){.arena.guard = guard}` is empty.
typedef struct {
    Arena arena;
    Span bytes;
    VECTOR(const DefinedType *) types;
    VECTOR(Definition) spaces[EXTERN_KIND_COUNT];
    uint32_t import_counts[EXTERN_KIND_COUNT];
    VECTOR(Linkage) imports, exports;
    VECTOR(Segment) elements, data;
    VECTOR(CustomSection) custom_sections;
    uint32_t start, data_count;
    bool has_start, has_data_count;
} WasmModule;

// Reads the binary format. After a failure it is at its end, and reads give zero.
typedef struct {
    const uint8_t *next, *end;
    const char *error; // the first
    const uint8_t *error_at;
} WasmReader;

static inline WasmReader reader_of(Span span)
{
    return (WasmReader){span.bytes, span.bytes + span.size, NULL, NULL};
}

// `module->bytes` is set. False with the reader's error set if they are no valid module, or the guard says to
// stop.
bool wasm_decode(WasmModule *module, TypeRegistry *registry, WasmReader *reader);
