// types.h: WebAssembly's types. Defined types are interned, so equal types have equal bits.
#pragma once

#include "base/hash.h"

// The code of the binary format in the low byte. A reference has its heap type above that.
typedef uint64_t ValType;
// The code of an abstract heap type, or the address of a DefinedType.
typedef uint64_t HeapType;

// clang-format off
enum {
    WASM_BOTTOM, // what unreachable code finds on the stack
    WASM_REF_NULL = 0x63, WASM_REF = 0x64,
    WASM_I16 = 0x77, WASM_I8, WASM_V128 = 0x7B, WASM_F64, WASM_F32, WASM_I64, WASM_I32,
};
enum {
    HEAP_BOTTOM = 1,
    HEAP_EXN = 0x69, HEAP_ARRAY, HEAP_STRUCT, HEAP_I31, HEAP_EQ, HEAP_ANY, HEAP_EXTERN, HEAP_FUNC,
    HEAP_NONE, HEAP_NO_EXTERN, HEAP_NO_FUNC, HEAP_NO_EXN,
};
// clang-format on

// While a recursion group is described: this plus an index in the group. No address is as high.
#define HEAP_IN_GROUP (1ULL << 52)

typedef enum { DEFINES_ARRAY = 0x5E, DEFINES_STRUCT, DEFINES_FUNCTION } TypeForm;

// Parameters and results are fields too.
typedef struct {
    ValType type;
    uint32_t offset; // in a struct
    bool is_mutable;
} Field;

typedef struct {
    const Field *items;
    uint32_t count;
} Fields;

typedef struct DefinedType {
    uint8_t form;
    bool is_final;
    uint32_t depth; // how many supertypes it has
    uint32_t size;  // of a struct's fields
    const struct DefinedType *super;
    const struct DefinedType **ancestors; // by their depth
    Fields fields, results;               // a function's parameters are its `fields`
    void *js_entry;                       // the Entry of its functions; null until JavaScript first calls one
} DefinedType;

// `(TypeRegistry){.arena.guard = guard}` is empty.
typedef struct {
    Arena arena;
    WordMap groups;
} TypeRegistry;

// A group is described by words: for each type its header, its supertype or zero, and each field.
static inline uint64_t type_header_word(TypeForm form, bool is_final, uint32_t field_count,
                                        uint32_t result_count)
{
    return form | (uint64_t)is_final << 8 | (uint64_t)field_count << 16 | (uint64_t)result_count << 40;
}
static inline uint64_t field_word(ValType type, bool is_mutable) { return type << 1 | is_mutable; }
// The group's `count` types. A supertype comes before its subtypes.
DefinedType *intern_type_group(TypeRegistry *registry, const uint64_t *words, size_t word_count,
                               uint32_t count);

static inline ValType ref_type(HeapType heap, bool is_nullable)
{
    return heap << 8 | (is_nullable ? WASM_REF_NULL : WASM_REF);
}
static inline ValType ref_to(const DefinedType *type, bool is_nullable)
{
    return ref_type((uintptr_t)type, is_nullable);
}
static inline bool is_ref_type(ValType type) { return type > 0xFF; }
static inline bool is_nullable(ValType type) { return (uint8_t)type == WASM_REF_NULL; }
static inline bool is_defaultable(ValType type) { return (uint8_t)type != WASM_REF; }
static inline HeapType heap_type(ValType type) { return type >> 8; }
static inline const DefinedType *as_defined(HeapType heap)
{
    return heap > 0xFF ? (const DefinedType *)heap : NULL;
}
static inline ValType unpacked(ValType type) { return type == WASM_I8 || type == WASM_I16 ? WASM_I32 : type; }
// The logarithm of its size in bytes.
unsigned type_size_shift(ValType type);

// For messages.
const char *value_type_name(ValType type);

// HEAP_ANY, HEAP_FUNC, HEAP_EXTERN or HEAP_EXN.
HeapType top_heap_type(HeapType heap);
bool is_heap_subtype(HeapType sub, HeapType super);
bool is_subtype(ValType sub, ValType super);
bool are_subtypes(Fields sub, Fields super);
// Whether the type may declare the supertype that it does.
bool fits_supertype(const DefinedType *type);
