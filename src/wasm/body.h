// body.h: one pass over a function's code that validates it and, given an instance, translates it to SSA.
//
// Invariants:
// - While `fn->current` is null nothing is built, and operands have no nodes. Validation never has a block.
// - After the reader has failed, `fn->current` is not to be trusted; only validated code is translated.
#pragma once

#include "base/bitset.h"
#include "codegen/ir.h"
#include "wasm/reader.h"
#include "wasm/runtime.h"

typedef struct {
    ValType type;
    IrNode *node;
} StackItem;

// Where paths meet. `values` holds the locals, and then what the branches carry.
typedef struct {
    IrBlock *block;
    IrNode **values;
} Target;

typedef enum {
    CONTROL_BLOCK,
    CONTROL_LOOP,
    CONTROL_IF,
    CONTROL_ELSE,
    CONTROL_TRY_TABLE,
    CONTROL_TRY,
    CONTROL_CATCH,
    CONTROL_CATCH_ALL
} ControlKind;

typedef struct {
    ControlKind kind;
    bool is_unreachable;
    Fields parameters, results;
    uint32_t height, initialized_height;
    uint32_t handler;  // the innermost control at or around this one that catches, plus one
    Target label;      // of branches to it
    Target otherwise;  // the else branch, or where an exception goes on to the next clause
    Target landing;    // of exceptions in its body
    IrNode *exception; // once caught
    union {
        const uint8_t *catches; // of a try_table
        uint32_t loop_number;
    };
    uint64_t assigned_before; // the body's, when it opened
} Control;

typedef struct Body {
    WasmReader r;
    WasmModule *module;
    Arena *arena;
    IrFunction *fn;
    WasmInstance *instance; // null while validating
    Isolate *iso;
    const uint8_t *start, *instruction; // of the function's code, and the one being read
    FunctionFacts facts;
    VECTOR(ValType) local_types;
    // Locals are either all SSA values, or all in the frame, `local_stride` bytes apart.
    IrNode **locals;
    uint32_t ssa_local_count, local_stride;
    bool keeps_locals_in_frame;
    bool catches_faults;
    Bitset initialized;
    VECTOR(uint32_t) newly_initialized;
    VECTOR(StackItem) stack;
    VECTOR(Control) controls;
    uint32_t height; // of the innermost control
    uint32_t loop_count, loop_depth;
    const struct Body *caller; // if it is being inlined
    IrNode **results;          // of that, at its end
    uint32_t inlined_size;
    // While validating: see FunctionFacts. The second is for the code since the innermost loop began.
    VECTOR(uint64_t) loop_assignments;
    uint64_t assigned;
} Body;

// Linear memory is ALIAS_VOLATILE.
enum { ALIAS_SIZES = ALIAS_FIRST_FREE, ALIAS_TABLES, ALIAS_FIELDS, ALIAS_GLOBALS, GLOBAL_ALIAS_COUNT = 32 };

// False, with the reader failed, once the isolate is to stop.
static inline bool may_go_on(Body *b)
{
    return require(&b->r, !guard_should_stop(b->arena->guard), "interrupted");
}
static inline bool is_live(const Body *b) { return b->fn->current; }
// A node, unless nothing is being built.
#define BUILD(b, expression) (is_live(b) ? (expression) : NULL)
#define NODES(...) (IrNode *[]){__VA_ARGS__}, sizeof((IrNode *[]){__VA_ARGS__}) / sizeof(IrNode *)

static inline IrType ir_type_of(ValType type)
{
    type = unpacked(type);
    return type >= WASM_V128 && type <= WASM_I32 ? (IrType)(IR_I32 + (WASM_I32 - type)) : IR_I64;
}

static inline IrAccess access_of(ValType type)
{
    return type == WASM_I8 ? MEM_U8 : type == WASM_I16 ? MEM_U16 : MEM_I32 + (ir_type_of(type) - IR_I32);
}

static inline void push(Body *b, ValType type, IrNode *node)
{
    ARENA_PUSH(b->arena, &b->stack, (StackItem){type, node});
}

static inline StackItem pop_any(Body *b)
{
    if (LIKELY(b->stack.count > b->height))
        return VECTOR_POP(&b->stack);
    require(&b->r, VECTOR_LAST(&b->controls).is_unreachable, "type mismatch: too few operands");
    return (StackItem){WASM_BOTTOM, NULL};
}

void require_subtype(Body *b, ValType found, ValType expected);

static inline IrNode *pop(Body *b, ValType expected)
{
    StackItem item = pop_any(b);
    if (UNLIKELY(item.type != expected))
        require_subtype(b, item.type, expected);
    return item.node;
}

static inline IrNode *pointer_node(Body *b, const void *pointer) { return ir_pointer(b->fn, pointer); }
static inline IrNode *null_node(Body *b) { return ir_i64(b->fn, BITS_NULL); }
static inline IrTest test_is_null(Body *b, IrNode *reference)
{
    return ir_test(IR_EQ, reference, null_node(b));
}
static inline IrNode *widened(Body *b, IrNode *integer)
{
    return integer->type == IR_I64 ? integer : ir_convert(b->fn, IR_ZERO_EXTEND, IR_I64, integer);
}
static inline uint32_t code_offset(const Body *b) { return (uint32_t)(b->instruction - b->start); }

// Stack traces know an instruction by its site: its offset, or for one that is inlined a flag, that offset,
// and the offset of the call.
enum { INLINED_SITE = 1 << 28, INLINED_OFFSET_SHIFT = 20 };
enum { MAX_INLINING_OFFSET = (1 << INLINED_OFFSET_SHIFT) - 1, MAX_INLINED_SIZE = 255 };

static inline uint32_t site_here(const Body *b)
{
    return b->caller ? INLINED_SITE | code_offset(b) << INLINED_OFFSET_SHIFT | code_offset(b->caller)
                     : code_offset(b);
}
static inline IrExit *exit_here(Body *b) { return ir_new_exit(b->fn, NULL, 0, site_here(b)); }
static inline void trap_unless(Body *b, IrTest test, Trap trap) { ir_guard(b->fn, test, exit_here(b), trap); }

// The frame's stack area holds the instance, any locals, and then lists of values.
enum { FIRST_LOCAL_OFFSET = 16 };

// body.c
// Gives the reader at the end, with any error. Changes only the facts, so any thread can run it.
WasmReader validate_function(WasmModule *module, const Definition *function, Arena *scratch,
                             FunctionFacts *facts);
void validate_constant(WasmModule *module, WasmReader *r, ValType type, Arena *scratch);
void translate_function(Body *b, const Definition *function);
StackItem pop_reference(Body *b);
// The nodes, in order, while building. They hold until the arena goes.
IrNode **pop_some(Body *b, Fields types);
static inline IrNode **pop_all(Body *b, Fields types) { return types.count ? pop_some(b, types) : NULL; }
static inline void push_all(Body *b, Fields types, IrNode *const *nodes)
{
    for (uint32_t i = 0; i < types.count; i++)
        push(b, types.items[i].type, nodes ? nodes[i] : NULL);
}
IrNode *default_node(Body *b, ValType type);

// validation.c
// Most functions are validated in this much memory, so an arena with such a chunk seldom allocates.
enum { SCRATCH_SIZE = 32 * 1024 };
static inline void arena_reserve(Arena *arena, size_t size)
{
    arena->cursor = arena_alloc_in_new_chunk(arena, size);
}
// For functions whose code has been found. Stops at the first error, which it gives the reader.
void validate_functions(WasmModule *module, struct Worker *worker, Arena *scratch, WasmReader *r);

// control.c
void open_function(Body *b, Fields results);
void translate_control(Body *b, uint8_t opcode);
void end_reachable_code(Body *b);
// The types that a branch carries.
Fields read_label(Body *b, uint32_t *depth);
// Carries the operands on top of the stack, which stay there.
void branch_if(Body *b, uint32_t depth, IrTest test);
bool is_in_try(const Body *b);
// After a call in a `try`.
void check_exception(Body *b);

// compile.c
void begin_code(Body *b, Isolate *iso, Arena *arena, IrFunction *fn);
// These give the entry, or null if the code does not fit. It belongs to the instance of `owner`, or if that
// is null to the isolate.
void *finish_stub(Body *b, WasmFunction *owner);
void *compile_wasm_function(WasmFunction *function);
void *compile_lazy_entry(Isolate *iso);
void keep_instance_alive(Body *b, const WasmInstance *instance);

// inlining.c. Pushes the results, or builds nothing and gives false.
bool try_to_inline(Body *b, uint32_t index, IrNode **arguments);

// boundary.c
void *compile_js_entry(Isolate *iso, const DefinedType *signature);
UnboxedEntry wasm_unboxed_entry(Object *function);
// The body of a function that stands for one of JavaScript's.
void build_import(Body *b, const WasmFunction *function, IrNode *const *arguments);

// calls.c
enum { INTEGER_ARGUMENTS = 6, FLOAT_ARGUMENTS = 8 };
IrNode **receive_arguments(Body *b, Fields parameters, bool checks_stack);
// Calls a WasmFunction, and gives its results. Outside a `try`, its failure is this function's too.
IrNode **call_function(Body *b, IrNode *function, const DefinedType *signature, IrNode *const *arguments);
void translate_call(Body *b, uint8_t opcode);
void return_results(Body *b, Fields results, IrNode *const *nodes);
IrNode *load_from_isolate(Body *b, size_t offset);
// A C function that cannot fail, and one that may trap.
IrNode *call_runtime(Body *b, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                     uint32_t count);
IrNode *call_trapping(Body *b, const void *function, IrType result, IrNode *const *arguments, uint32_t count);
// Room in the frame for so many WasmValues.
IrNode *spill_area(Body *b, uint32_t count);
// Writes the nodes to the frame as WasmValues, and gives their address.
IrNode *spill_values(Body *b, IrNode *const *nodes, uint32_t count);
IrNode **load_values(Body *b, IrNode *address, Fields types);

// numeric.c
void translate_numeric(Body *b, uint8_t opcode);
void translate_truncation(Body *b, ValType from, uint32_t how);
void translate_select(Body *b, bool is_typed);

// accesses.c
typedef struct {
    const Definition *memory;
    uint32_t index, align;
    uint64_t offset;
} MemoryArgument;

MemoryArgument read_memory_argument(Body *b, uint32_t size_shift);
typedef struct {
    IrAddress at;
    bool may_fault; // since nothing has checked it
} MemoryAddress;

MemoryAddress pop_address(Body *b, MemoryArgument argument, uint32_t size_shift);
IrNode *load_from_memory(Body *b, IrAccess access, MemoryAddress address);
void store_to_memory(Body *b, IrAccess access, MemoryAddress address, IrNode *value);
void translate_memory_access(Body *b, uint8_t opcode);
void translate_atomic(Body *b, uint32_t opcode);
IrNode *memory_size(Body *b, const WasmMemory *memory);
// Copies, or fills if `source` is null. Builds nothing and gives false unless the count is a small constant.
bool build_short_move(Body *b, const WasmMemory *target, IrNode *to, const WasmMemory *source,
                      IrNode *from_or_byte, IrNode *count);

// storage.c
static inline void *own_item(Body *b, ExternKind kind, uint32_t index)
{
    return instance_item(b->instance, kind, index);
}
static inline IrNode *item_node(Body *b, ExternKind kind, uint32_t index)
{
    return pointer_node(b, own_item(b, kind, index));
}
void translate_storage(Body *b, uint8_t opcode);
void translate_bulk(Body *b, uint32_t opcode);
uint32_t read_segment_index(Body *b, bool is_data);
IrAddress table_item(Body *b, uint32_t table_index, IrNode *index);
void store_with_barrier(Body *b, IrNode *owner, IrAddress address, ValType type, IrNode *value);

// references.c
void translate_reference(Body *b, uint8_t opcode);
void translate_gc(Body *b, uint32_t opcode);
IrNode *non_null(Body *b, StackItem reference);
IrTest is_defined_subtype(Body *b, IrNode *type, const DefinedType *expected);

// simd.c
void translate_simd(Body *b, uint32_t opcode);
