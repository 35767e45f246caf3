// runtime.h: the objects that WebAssembly code works on, and the C functions that it calls.
//
// Invariants:
// - A reference is a Value: null, an int32 for an i31, or any other value.
// - Code is compiled for one instance, whose objects it embeds. The instance keeps them alive, and each
//   frame through which it can be entered keeps it alive.
// - Code fails by leaving an exception in the isolate and taking an exit. That leaves every frame up to a
//   call in a `try`, which tests for the exception, or up to JavaScript, which gets VALUE_EXCEPTION.
// - A memory never moves.
#pragma once

#include "codegen/code.h"
#include "vm/array_buffer.h"
#include "vm/realm.h"
#include "vm/wasm_bridge.h"
#include "wasm/module.h"

typedef union {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    Value ref;
    uint64_t halves[2];
} WasmValue;

// An isolate has one, made when it first needs it.
typedef struct {
    Object object;
    Shape *object_shape;
    struct WasmTag *js_tag;
    TypeRegistry types;
    // For arguments and results that no register takes. Nothing allocates while they are here.
    WasmValue *transfer;
    void *lazy_entry; // the code of a function until its first call; null until the first instance
} WasmState;

typedef struct {
    Object object;
    WasmModule module; // has a reference to its source
} WasmModuleObject;

typedef struct {
    Object object;
    WasmModuleObject *owner;
    Realm *realm;
    ValueArray *spaces[EXTERN_KIND_COUNT]; // a function is a hole until it is needed
    ValueArray *elements;                  // a ValueArray for each segment, empty once it is dropped
    Bytes *data_sizes;                     // a uint32_t for each segment, zero once it is dropped
    Object *exports;
    Isolate *iso;
    const WasmModule *module;
    VECTOR(MachineCode *) code;
} WasmInstance;

typedef struct {
    Callable callable;
    WasmInstance *instance;
    Value imported; // the JavaScript function that it stands for, or a hole
    const DefinedType *signature;
    void *code;          // called with the function as IR_CALLEE_PARAMETER
    void *unboxed_entry; // null until compiled JavaScript needs it
    uint32_t index;
} WasmFunction;

typedef struct {
    Object object;
    ArrayBuffer *buffer; // always there, since it is what counts towards the heap limit
    BackingStore *store;
    Limits limits;
} WasmMemory;

typedef struct {
    Object object;
    ValueArray *items;
    uint64_t length;
    ValType type;
    Limits limits;
} WasmTable;

typedef struct {
    Object object;
    ValType type;
    WasmValue value;
    bool is_mutable;
} WasmGlobal;

typedef struct WasmTag {
    Object object;
    const DefinedType *signature;
} WasmTag;

typedef struct {
    Object object;
    WasmTag *tag;
    Value stack; // a hole unless it was asked for
    WasmValue values[];
} WasmException;

// A struct or an array.
typedef struct {
    Object object;
    const DefinedType *type;
    uint64_t length;
    uint8_t data[];
} WasmObject;

// The exnref of a thrown null, which must not look like a null reference.
#define THROWN_NULL VALUE_TERMINATION

typedef enum {
    TRAP_NONE, // a failure passes through
    TRAP_UNREACHABLE,
    TRAP_MEMORY_BOUNDS,
    TRAP_TABLE_BOUNDS,
    TRAP_ARRAY_BOUNDS,
    TRAP_ARRAY_SIZE,
    TRAP_DIVIDE_BY_ZERO,
    TRAP_REMAINDER_BY_ZERO,
    TRAP_DIVISION_OVERFLOW,
    TRAP_CONVERSION,
    TRAP_SIGNATURE,
    TRAP_NULL,
    TRAP_CAST,
    TRAP_UNALIGNED,
    TRAP_CANNOT_WAIT,
    TRAP_STRING_BOUNDS,
    TRAP_CODE_POINT,
    TRAP_STACK,
} Trap;

static inline void *instance_item(const WasmInstance *instance, ExternKind kind, uint32_t index)
{
    return as_pointer(instance->spaces[kind]->items[index]);
}

static inline bool is_in_range(uint64_t start, uint64_t count, uint64_t length)
{
    return start <= length && count <= length - start;
}

// state.c
WasmState *wasm_state(Isolate *iso);
// An object whose class ends in a flexible array. Null after throwing.
void *wasm_sized_object_new(Isolate *iso, Shape *shape, size_t size);

// exceptions.c
// `prototype` is that of CompileError, LinkError or RuntimeError.
COLD Value throw_wasm_error(Isolate *iso, Intrinsic prototype, Value message);
COLD Value wasm_trap(Isolate *iso, Trap trap);
// For code whose owner is a WasmFunction. An exit's id is a site: see body.h.
ExitHandler wasm_take_exit;
// Gives the exception object.
Value wasm_exception_new(Isolate *iso, Object *prototype, WasmTag *tag, const WasmValue *values);
void wasm_throw(Isolate *iso, WasmTag *tag, const WasmValue *values);
void wasm_throw_ref(Isolate *iso, Value exception);
// Takes the isolate's exception, or gives a hole if WebAssembly cannot catch it.
Value wasm_catch(Isolate *iso);
// Null unless the exception has the tag.
const WasmValue *wasm_payload(Isolate *iso, Value exception, const WasmTag *tag);

// memory.c. A length to grow by is in pages, and the result the old length or -1.
Value wasm_memory_new(Isolate *iso, Object *prototype, Limits limits);
// Another object for a shared memory. A hole unless the store is that of one with these limits.
Value wasm_memory_share(Isolate *iso, BackingStore *store, Limits limits);
int64_t wasm_memory_grow(Isolate *iso, WasmMemory *memory, uint64_t pages);
// Replaces the buffer unless it is of that kind already. A resizable one needs a maximum.
ArrayBuffer *wasm_memory_convert_buffer(Isolate *iso, WasmMemory *memory, bool is_resizable);
bool wasm_grow_buffer(Isolate *iso, ArrayBuffer *buffer, size_t byte_length);
// Whether every 32-bit index, with an offset below WASM_GUARD_SIZE, is either in the memory or faults.
bool wasm_memory_has_guard_pages(const WasmMemory *memory);
enum { WASM_GUARD_SIZE = 64 << 20 };
// Up to date, even if another thread has grown the memory.
ArrayBuffer *wasm_memory_buffer(Isolate *iso, WasmMemory *memory);
void wasm_memory_copy(WasmMemory *target, uint64_t to, const WasmMemory *source, uint64_t from,
                      uint64_t count, Isolate *iso);
void wasm_memory_fill(WasmMemory *target, uint64_t to, uint32_t byte, uint64_t count, Isolate *iso);
void wasm_memory_init(WasmMemory *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                      WasmInstance *instance);
typedef enum {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE
} AtomicOp;
// Gives the old value.
uint64_t wasm_atomic(void *address, uint32_t size_shift, AtomicOp op, uint64_t value, uint64_t expected);
void wasm_fence(void);
int32_t wasm_wait(Isolate *iso, WasmMemory *memory, uint64_t offset, uint64_t expected, int64_t nanoseconds,
                  uint32_t is_wide);
int32_t wasm_notify(Isolate *iso, WasmMemory *memory, uint64_t offset, uint32_t count);

// tables.c
Value wasm_table_new(Isolate *iso, Object *prototype, ValType type, Limits limits, Value initial);
int64_t wasm_table_grow(Isolate *iso, WasmTable *table, uint64_t count, Value value);
void wasm_table_fill(WasmTable *target, uint64_t to, Value value, uint64_t count, Isolate *iso);
void wasm_table_copy(WasmTable *target, uint64_t to, const WasmTable *source, uint64_t from, uint64_t count,
                     Isolate *iso);
void wasm_table_init(WasmTable *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                     WasmInstance *instance);

// objects.c. Those that make an object give null after a trap, and zero its data.
WasmObject *wasm_object_new(Isolate *iso, const DefinedType *type, uint32_t length);
void wasm_store_field(Isolate *iso, WasmObject *object, size_t offset, ValType type, const WasmValue *value);
void wasm_array_fill(WasmObject *target, uint64_t to, const WasmValue *value, uint64_t count, Isolate *iso);
void wasm_array_copy(WasmObject *target, uint64_t to, const WasmObject *source, uint64_t from, uint64_t count,
                     Isolate *iso);
// From a data segment, or an element segment if the array holds references.
void wasm_array_init(WasmObject *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                     WasmInstance *instance);

// values.c
// For a reference that is not null, in the hierarchy of `heap`.
uint32_t wasm_has_heap_type(Value reference, HeapType heap);
// Makes whole numbers int32s, so that those in range are i31s.
Value wasm_internalize(Value reference);
enum { TRUNCATE_UNSIGNED = 1 << 0, TRUNCATE_TO_64 = 1 << 1, TRUNCATE_SATURATES = 1 << 2 };
uint64_t wasm_truncate(Isolate *iso, double number, uint32_t how);
// These two can fail.
Value wasm_from_js(Isolate *iso, Value value, ValType type, WasmValue *result);
Value wasm_to_js(Isolate *iso, const WasmValue *value, ValType type);
// The first for compiled code, which takes the value's first word.
uint64_t wasm_word_from_js(Isolate *iso, Value value, ValType type);
WasmValue wasm_default_value(ValType type);
bool wasm_crosses_to_js(ValType type);
COLD Value throw_incompatible_type(Isolate *iso);

// functions.c
// Made on first use.
WasmFunction *wasm_function_at(WasmInstance *instance, uint32_t index);
WasmFunction *wasm_function_new(WasmInstance *instance, uint32_t index, Value imported);
// Compiles it. Null after a failure.
void *wasm_resolve(WasmFunction *function);
// Gives the state its `lazy_entry`. Can fail.
Value wasm_prepare_to_run(Isolate *iso);
static inline const Definition *function_definition(const WasmFunction *function)
{
    return &function->instance->module->spaces[EXTERN_FUNCTION].items[function->index];
}
// For several results. The second overwrites the values.
Value wasm_results_to_js(Isolate *iso, const WasmValue *values, const DefinedType *signature);
Value wasm_results_from_js(Isolate *iso, Value iterable, const DefinedType *signature, WasmValue *values);
bool wasm_signature_crosses_to_js(const DefinedType *signature);

// names.c
Value span_to_string(Isolate *iso, Span span);
// Its bytes are null if the module gives none.
Span wasm_function_name(WasmModule *module, uint32_t index);
void wasm_announce_code(const WasmFunction *function, const MachineCode *code);

// sources.c
typedef struct {
    bool has_string_builtins;
    Span string_constants;
} CompileOptions;

// These two give a module. `caller` is for messages.
Value wasm_compile_bytes(Isolate *iso, Span bytes, CompileOptions options, const char *caller);
Value wasm_module_from_source(Isolate *iso, WasmSource *source);
// True or false. Can fail.
Value wasm_validate_bytes(Isolate *iso, Span bytes, CompileOptions options);
static inline WasmSource *wasm_source_retain(WasmSource *source)
{
    source->references++;
    return source;
}
// Takes null.
void wasm_source_release(WasmSource *source);

// js_modules.c. Throws the CompileError if the host forbids compiling.
Value wasm_check_permission(Isolate *iso, const char *caller);

// js_strings.c
// Whether the engine provides the import, as the module was compiled.
bool is_builtin_import(const WasmModule *module, const Linkage *import);
bool builtin_import_has_its_type(const WasmModule *module, TypeRegistry *registry, const Linkage *import);
// Can fail.
Value builtin_import_value(Isolate *iso, const Linkage *import);

// instance.c
Value wasm_instantiate(Isolate *iso, Object *prototype, WasmModuleObject *owner, Value imports);
// constants.c. Leaves the reader after the expression. Can fail.
Value wasm_evaluate(WasmInstance *instance, WasmReader *r, WasmValue *result);
