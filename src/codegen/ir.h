// ir.h: machine-level SSA and its builder. It knows the heap's allocator and barrier, and no language.
//
// A client builds an IrFunction block by block and passes it to codegen_compile().
//
// Invariants:
// - Blocks are laid out in the order in which they are bound, cold ones last. A block is bound after at
//   least one jump to it; otherwise it is unreachable, and what is built in it is dropped.
// - A phi has one input for each predecessor, in the order in which the jumps were built.
// - Memory is divided into alias classes. Accesses in different classes never overlap.
#pragma once

#include "base/hash.h"
#include "base/vector.h"
#include "codegen/ops.h"

typedef struct IrBlock IrBlock;
typedef struct IrNode IrNode;

// The values that a failed check reports: those of the outermost parent first.
typedef struct IrExit {
    struct IrExit *parent;
    IrNode **values;
    uint32_t count;
    uint32_t id;      // the client's
    bool is_recipe;   // it holds the steps that make the elided cells of its parents
    uint32_t visited; // lets a pass see a shared exit once
} IrExit;

// Immutable memory never changes once it can be read, and volatile memory is read anew each time. Sets of
// classes are bit masks.
enum { ALIAS_IMMUTABLE, ALIAS_VOLATILE = 63, ALIAS_FIRST_FREE = 1, ALIAS_CLASS_COUNT = 64 };
#define ALIAS_ALL (~0ULL)

struct IrNode {
    uint8_t op, type;
    union {
        struct {
            uint8_t condition, operand_type; // the type is also that of a conversion's input
        };
        struct {
            uint8_t access, scale; // the index is shifted left by `scale`
        };
        uint8_t entry_offset; // see IrCall
    };
    uint8_t alias;
    union {
        bool initializing; // a store to memory that no earlier load can have read
        bool is_optional;  // a call that only makes its result
    };
    bool is_shared; // an allocation that may be reached through other pointers by now
    bool folded;    // a load or shift that its one user performs as part of an operand
    uint32_t id;
    uint32_t input_count;
    uint32_t use_count;
    uint32_t tag; // the client's, for a check, a call, or an access that may fault
    union {
        int64_t immediate;      // a constant's bits (IR_I32 is sign-extended), or an offset, index or size
        uint64_t writes;        // a call's alias classes
        const uint64_t *halves; // of a vector constant
        uint32_t *cases;        // a switch's successor for each index; `tag` counts them
    };
    IrExit *exit;
    IrBlock *block;
    IrNode *next;
    IrNode *replacement;
    IrNode **inputs;
};

typedef VECTOR(IrBlock *) IrBlockList;

struct IrBlock {
    IrNode *phis, *first, *last;
    IrBlockList predecessors, successors;
    uint32_t index;      // in the function's list
    uint32_t last_found; // by ir_predecessor_index()
    bool cold, bound;
    // The rest is set by ir_analyze_flow().
    IrBlock *loop_end; // of a loop header: the last block of its loop
    IrBlock *loop;     // the header of the innermost loop around this block, itself excluded
    bool is_dead_end;  // it lies among a loop's blocks, but only leads out of the function
    bool is_doomed;    // it only leads to exits
    IrBlock *dominator;
    uint32_t tree_start, tree_size; // the blocks that it dominates, numbered consecutively
};

typedef struct {
    Arena *arena;
    IrBlockList blocks;
    IrBlock *current; // null where code is unreachable
    uint32_t node_count;
    uint32_t stack_area_size;
    bool has_vectors; // spill slots are then twice as large, and exits can have no values
    bool allocates;
    bool is_optimized;         // by the client, or before it, so that numbering values would find little
    bool checks_stack;         // before it touches its frame, which may therefore be large
    bool has_compiled_callers; // only, so 32-bit parameters arrive zero-extended
    uint32_t visit;            // the last mark used for IrExit.visited
    WordMap constants[IR_F64 + 1], stack_addresses, vector_constants;
    // For ir_allocate() and ir_barrier(): the Heap lies `heap_offset` bytes past this constant.
    IrNode *heap_base;
    int32_t heap_offset;
    bool keeps_notes;
    VECTOR(const char *) notes;
    // For ir_poll() and ir_check_stack(), and to stop compiling. The function gives false to have the poll's
    // exit taken.
    Guard *guard;
    bool (*handle_interrupts)(Guard *guard);
} IrFunction;

typedef struct {
    IrCondition condition;
    IrNode *a, *b;
} IrTest;

// base + (index << scale) + offset. The index may be null; an IR_I32 index is unsigned.
typedef struct {
    IrNode *base, *index;
    int32_t offset;
    uint8_t scale, alias;
} IrAddress;

static inline IrTest ir_test(IrCondition condition, IrNode *a, IrNode *b)
{
    return (IrTest){condition, a, b};
}
static inline IrTest ir_not(IrTest test) { return (IrTest){test.condition ^ 1, test.a, test.b}; }
static inline bool ir_is_constant(const IrNode *node) { return node->op == IR_CONSTANT; }
static inline bool ir_has(const IrNode *node, int flags)
{
    return (ir_op_info[node->op].flags & flags) == flags;
}

static inline IrAddress ir_at(IrNode *base, int32_t offset, uint8_t alias)
{
    return (IrAddress){.base = base, .offset = offset, .alias = alias};
}

// Starts with the entry block bound.
void ir_init(IrFunction *fn, Arena *arena);

void ir_add_note(IrFunction *fn, const char *optimization);
// Records that an optimization has applied, for diagnostics. The program generator must reach each.
static inline void ir_note(IrFunction *fn, const char *optimization)
{
    if (UNLIKELY(fn->keeps_notes))
        ir_add_note(fn, optimization);
}

IrNode *ir_constant(IrFunction *fn, IrType type, int64_t bits);
static inline IrNode *ir_i32(IrFunction *fn, int32_t value) { return ir_constant(fn, IR_I32, value); }
static inline IrNode *ir_i64(IrFunction *fn, uint64_t value)
{
    return ir_constant(fn, IR_I64, (int64_t)value);
}
static inline IrNode *ir_pointer(IrFunction *fn, const void *pointer)
{
    return ir_i64(fn, (uintptr_t)pointer);
}
IrNode *ir_f64(IrFunction *fn, double value);
double ir_f64_value(const IrNode *constant);

// Parameters come before all else. `index` counts integers and floats apart; all are passed in registers.
IrNode *ir_parameter(IrFunction *fn, IrType type, uint32_t index);
// The index of the parameter that is the target of a call with an `entry_offset`.
enum { IR_CALLEE_PARAMETER = 6 };
// The address of `offset` in the function's stack area, which grows to hold `size` bytes there.
IrNode *ir_stack_address(IrFunction *fn, uint32_t offset, uint32_t size);

IrNode *ir_unary(IrFunction *fn, IrOp op, IrNode *a);
IrNode *ir_convert(IrFunction *fn, IrOp op, IrType to, IrNode *a);
IrNode *ir_binary(IrFunction *fn, IrOp op, IrNode *a, IrNode *b);
IrNode *ir_binary_immediate(IrFunction *fn, IrOp op, IrNode *a, int64_t b);
IrTest ir_test_immediate(IrFunction *fn, IrCondition condition, IrNode *a, int64_t b);
// An upper bound on an integer, read as unsigned.
uint64_t ir_upper_bound(const IrNode *node);
typedef enum { TEST_FAILS, TEST_HOLDS, TEST_UNKNOWN } TestOutcome;
// Decides the test if it can, and otherwise may simplify it.
TestOutcome ir_fold_test(IrFunction *fn, IrTest *test);
// The IR_F64 in a NaN-boxed word: its low half if it is at least `tag`, unsigned, and else its sum with
// `tag`.
IrNode *ir_decode_number(IrFunction *fn, IrNode *word, uint64_t tag);
// The reverse, for a float whose word is below `tag` and shares a bit with it.
IrNode *ir_encode_number(IrFunction *fn, IrNode *number, uint64_t tag);
// An IR_I32 that is one or zero.
IrNode *ir_set(IrFunction *fn, IrTest test);
// For integers, without a branch.
IrNode *ir_select(IrFunction *fn, IrTest test, IrNode *if_true, IrNode *if_false);

IrNode *ir_load(IrFunction *fn, IrAccess access, IrAddress address);
void ir_store(IrFunction *fn, IrAccess access, IrAddress address, IrNode *value);
// A store to memory that no earlier load can have read, which therefore leaves other loads valid.
void ir_initialize(IrFunction *fn, IrAccess access, IrAddress address, IrNode *value);

// The load or store that was just built is never removed, and a fault in it takes an exit with this id.
void ir_allow_fault(IrFunction *fn, uint32_t exit_id);

// Its `count` values are for the caller to fill in.
IrExit *ir_new_exit(IrFunction *fn, IrExit *parent, uint32_t count, uint32_t id);
// Takes the exit unless the test holds. An exit ends the function: see ExitHandler. The tag has 16 bits.
void ir_guard(IrFunction *fn, IrTest test, IrExit *exit, uint32_t tag);
// Takes the exit on signed overflow. It is removed if the result is unused.
IrNode *ir_checked(IrFunction *fn, IrOp op, IrNode *a, IrNode *b, IrExit *exit, uint32_t tag);

// Calls `fn->handle_interrupts` if the guard has any, which disturbs no register. The exit has no values.
void ir_poll(IrFunction *fn, IrExit *exit, uint32_t tag);
// Takes the exit, which has no values, if the frame passes the guard's limit. Follows the parameters.
void ir_check_stack(IrFunction *fn, IrExit *exit, uint32_t tag);

// Bits of a tag that the client's own number stays below.
enum {
    IR_TAG_IS_ACCESS = 1 << 29,
    IR_TAG_FOLLOWS_EXIT = 1 << 30, // if the compiled callee takes an exit, the caller returns its result too
};

typedef struct {
    IrNode *target;
    IrType result;
    uint64_t writes;
    uint32_t tag;         // if not zero, machine_code_call_tag() finds it by the return address
    bool is_optional;     // it is dropped if its result is unused
    uint8_t entry_offset; // if not zero, the target is a record with the address of compiled code there
} IrCall;

enum { IR_MAX_PRESERVING_ARGUMENTS = 3 };

// A call by the C convention, with as many arguments as fit in registers.
IrNode *ir_call(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count);
// A slower but shorter call that disturbs no register, for rare paths. Only integers pass either way.
IrNode *ir_call_preserving(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count);
// heap_alloc(), for a multiple of 8 up to HEAP_MAX_INLINE_SIZE. The cell is stored to before any exit names
// it. If its first word is initialized with a constant, as ALIAS_IMMUTABLE, loads of that word's parts fold.
IrNode *ir_allocate(IrFunction *fn, uint32_t size);
// heap_barrier().
void ir_barrier(IrFunction *fn, IrNode *owner, IrAddress slot, IrNode *value);
void ir_keep_alive(IrFunction *fn, IrNode *value);

IrBlock *ir_new_block(IrFunction *fn);
IrBlock *ir_new_cold_block(IrFunction *fn);
// Goes on building in `block`, into which the current block falls if it has not ended.
void ir_bind(IrFunction *fn, IrBlock *block);
// Leaves the current block open, and returns it. Assigning it to `fn->current` takes it up again.
IrBlock *ir_suspend(IrFunction *fn);
// Has room for `capacity` inputs, and grows past that.
IrNode *ir_phi(IrFunction *fn, IrBlock *block, IrType type, uint32_t capacity);
void ir_add_phi_input(IrFunction *fn, IrNode *phi, IrNode *input);

void ir_jump(IrFunction *fn, IrBlock *target);
void ir_branch(IrFunction *fn, IrTest test, IrBlock *if_true, IrBlock *if_false);
// Goes on in a new block if the test fails.
void ir_jump_if(IrFunction *fn, IrTest test, IrBlock *target);
// The index must be below `count`.
void ir_switch(IrFunction *fn, IrNode *index, IrBlock *const *targets, uint32_t count);
// The value may be null.
void ir_return(IrFunction *fn, IrNode *value);
// Leaves the function for another, whose result is its own. The arguments are those of ir_call().
void ir_tail_call(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count);
void ir_exit(IrFunction *fn, IrExit *exit, uint32_t tag);

// For a block that merges one value: every jump to it brings that value, and binding it gives the phi.
void ir_jump_with(IrFunction *fn, IrBlock *target, IrNode *value);
void ir_jump_with_if(IrFunction *fn, IrTest test, IrBlock *target, IrNode *value);
IrNode *ir_bind_value(IrFunction *fn, IrBlock *block, IrType type);
