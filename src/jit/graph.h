// graph.h: the state of the pass that turns bytecode and its feedback into SSA, and the parts of that pass.
//
// Invariants:
// - No collection runs during the pass, so cells may be held anywhere.
// - An instruction's guards come before its effects, and a distrusted instruction has none.
// - A guard that always fails makes what follows unreachable. Building may go on there, and is dropped.
// - Only handlers that have run are compiled. An exception for any other leaves for the interpreter.
#pragma once

#include "bytecode/liveness.h"
#include "interpreter/slow_paths.h"
#include "jit/compiled_code.h"
#include "vm/iteration.h"
#include "vm/operators.h"
#include "vm/realm.h"

// TYPE_INT32 and TYPE_DOUBLE tell how a tagged number is held.
enum {
    TYPE_INT32 = 1 << 0,
    TYPE_DOUBLE = 1 << 1,
    TYPE_STRING = 1 << 2,
    TYPE_SYMBOL = 1 << 3,
    TYPE_BIGINT = 1 << 4,
    TYPE_OBJECT = 1 << 5,
    TYPE_BOOLEAN = 1 << 6,
    TYPE_UNDEFINED = 1 << 7,
    TYPE_NULL = 1 << 8,
    TYPE_HOLE = 1 << 9,
    TYPE_NUMBER = TYPE_INT32 | TYPE_DOUBLE,
    TYPE_CELL = TYPE_STRING | TYPE_SYMBOL | TYPE_BIGINT | TYPE_OBJECT,
    TYPE_NULLISH = TYPE_UNDEFINED | TYPE_NULL,
    TYPE_ODDBALL = TYPE_BOOLEAN | TYPE_NULLISH,
    TYPE_VALUE = TYPE_NUMBER | TYPE_CELL | TYPE_ODDBALL,
    TYPE_ANY = TYPE_VALUE | TYPE_HOLE, // the engine's own cells too
};
typedef uint16_t TypeSet;

enum {
    ALIAS_SHAPE = ALIAS_FIRST_FREE,
    ALIAS_SLOTS,         // an object's pointer to its slots, and their count
    ALIAS_ELEMENTS,      // its pointer to its elements, their capacity and restrictions
    ALIAS_ELEMENT_KINDS, // the flags that a store of an element may set
    ALIAS_LENGTH,
    ALIAS_ITEMS,
    ALIAS_TYPED_ITEMS,
    ALIAS_STRING,
    ALIAS_ITERATOR,
    ALIAS_DATE_FIELDS,
    ALIAS_STACK,
    ALIAS_RUNTIME, // whatever else only calls change
    ALIAS_FIRST_VARIABLE = 16,
    ALIAS_FIRST_PROPERTY = 36,
};
_Static_assert(ALIAS_RUNTIME < ALIAS_FIRST_VARIABLE, "the classes are distinct");
#define WRITES(alias) (1ULL << (alias))
#define WRITES_ELEMENTS \
    (WRITES(ALIAS_ELEMENTS) | WRITES(ALIAS_ELEMENT_KINDS) | WRITES(ALIAS_LENGTH) | WRITES(ALIAS_ITEMS))

// The form that a loop's variable needs, from the narrowest to the widest. A word is an int32 or a uint32.
typedef enum { LEVEL_NONE, LEVEL_INT32, LEVEL_WORD, LEVEL_DOUBLE, LEVEL_TAGGED } Level;

enum { MAX_CANDIDATES = 1 + POLYMORPHIC_ENTRIES, MAX_EXACT_BITS = 53 };

// A JavaScript value in SSA.
typedef struct Term {
    IrNode *node;
    uint8_t form;
    uint8_t bits;           // of a FORM_INT64: its magnitude is at most two to this power
    uint8_t hope;           // the Level that it would need if tagged loop variables were numbers
    bool often_whole;       // a double that is boxed as an int32 where it can be
    uint8_t iterator_class; // of one that was made here for a loop or pattern; otherwise zero
    bool is_word;           // a FORM_INT64 that is at LEVEL_WORD
    bool is_impure;         // a double that may be any NaN
    uint8_t candidate_count;
    TypeSet type;
    uint16_t saved_in;  // plus one: the coroutine's register that it was loaded from, and still lies in
    struct Fact *facts; // newest first; some may belong to other paths
    union {
        IrNode *low_word;    // of a FORM_INT64, or null to take it from the node
        IrNode *code_unit;   // of a string that has just one
        const void *pattern; // that a regular expression was made with here
        Value *candidates;   // it is one of these
    };
    struct Terms *items;      // of an array made here, when it was; or of one that only this iterator reaches
    Code *code;               // of a closure made here
    struct Term *environment; // that closure's, or the parent of an environment made here
    IrNode *for_in;           // the ForInState whose latest name it is
    union {                   // by `type`, for a value made here
        IrNode *length;       // of a string
        struct BigIntBounds *bounds; // of a BigInt
        struct CallTerms *bound;     // of a bound function: what it calls, and with what
    };
} Term;

// Something learned about a term, which holds on the paths that pass where it was learned.
typedef struct Fact {
    struct Fact *earlier, *next_of_term;
    uint32_t depth; // how many facts lead up to it
    uint32_t epoch; // in which the term had `shape`
    TypeSet type;
    Shape *shape;
} Fact;

// What is known at a point.
typedef struct {
    Fact *facts;
    uint32_t epoch; // changes whenever an object's shape may have
    IrNode *newest; // the last cell allocated, if nothing can have been since
} Knowledge;

// A path that waits, in an open block, to be merged with others.
typedef struct Edge {
    struct Edge *next;
    IrBlock *block;
    IrNode *last; // of the block, before it was merged
    Knowledge knowledge;
    Term *values[]; // the registers, or one result
} Edge;

// Paths that meet again within one instruction. A zeroed one is empty.
typedef struct {
    Edge *edges;
} Join;

typedef struct Terms {
    uint32_t count;
    Term **items;
} Terms;

typedef struct CallTerms {
    Term *callee, *receiver;
    Term *new_target; // null in a plain call
    Terms arguments;
} CallTerms;

// The function whose bytecode is being built: the compiled one, or one inlined in it.
typedef struct Scope {
    struct Scope *caller;
    Code *code;
    const Analysis *analysis;
    Term **registers;
    Edge **pending; // by instruction
    struct OpenLoop *loop;
    CodeUnit *pc;
    const CodeUnit *literal_end; // just past the latest array literal
    IrExit *guard_exit;          // of this instruction, once it has one
    IrExit *caller_exit;
    uint16_t frame, depth, loop_depth;
    uint8_t walk;   // a WalkKind, if the scope is that of an array method
    CallTerms call; // if inlined
    Join returns;
} Scope;

typedef struct {
    uint8_t level, hope;
    bool speculates; // that it enters the loop at `hope`
} LoopHint;

// What outlasts an attempt to build the graph.
typedef struct {
    Isolate *iso;
    Arena arena;
    Function *function;
    EntryKind entry_kind;
    const Frame *frame;
    uint64_t *alarm;
    uint32_t attempt;
    WordMap analyses;   // by FunctionInfo
    WordMap loop_hints; // by the address of the header: one for each register
} Compilation;

typedef struct {
    IrFunction fn;
    Isolate *iso;
    Realm *realm;
    Compilation *compilation;
    Scope *scope;
    Knowledge knowledge;
    VECTOR(Fact *) path; // the facts that hold, by depth
    uint32_t last_epoch;
    uint32_t inlined_units;
    uint32_t outgoing_words; // the most that a call has passed so far
    bool has_calls, must_retry, gave_up;
    Term *undefined;
    WordMap constants;    // the term for each value
    WordMap dependencies; // watchpoints
    VECTOR(SourceFrame) frames;
    VECTOR(Snapshot) snapshots;
    VECTOR(SnapshotSlot) slots;
    Bitset scratch_registers;
    struct {
        Edge *edges;
        uint32_t index;
        Term *phi;
    } last_merge; // if it had just one phi
} Graph;

#define NODES(...) (IrNode *[]){__VA_ARGS__}, sizeof((IrNode *[]){__VA_ARGS__}) / sizeof(IrNode *)
#define FIELD(base, Type, field, alias) ir_at(base, offsetof(Type, field), alias)

static inline bool is_reachable(const Graph *g) { return g->fn.current; }
static inline Opcode current_opcode(const Graph *g) { return instruction_opcode(g->scope->pc); }
static inline int32_t operand(const Graph *g, int index) { return instruction_operand(g->scope->pc, index); }
static inline void *operand_cache(const Graph *g, int index) { return instruction_data(g->scope->pc, index); }
static inline Term *input(const Graph *g, int index) { return g->scope->registers[operand(g, index)]; }
static inline void give(Graph *g, Term *result) { g->scope->registers[g->scope->pc[1]] = result; }
static inline uint32_t current_offset(const Graph *g)
{
    return (uint32_t)(g->scope->pc - g->scope->code->bytecode);
}
static inline uint8_t feedback(const Graph *g)
{
    return instruction_feedback(g->scope->pc) & ~FEEDBACK_DISTRUSTED;
}
static inline IrNode *isolate_node(const Graph *g) { return g->fn.heap_base; }

static inline bool may_speculate(const Graph *g)
{
    return !(instruction_feedback(g->scope->pc) & FEEDBACK_DISTRUSTED) &&
           g->compilation->function->code->deopt_count < MAX_DISCARDS_FOR_GUARDS;
}

static inline IrNode *load_word(Graph *g, IrAddress address) { return ir_load(&g->fn, MEM_I64, address); }
static inline IrNode *load_int(Graph *g, IrAddress address) { return ir_load(&g->fn, MEM_I32, address); }
static inline IrNode *load_byte(Graph *g, IrAddress address) { return ir_load(&g->fn, MEM_U8, address); }
static inline IrTest test_with(Graph *g, IrCondition condition, IrNode *a, uint64_t b)
{
    return ir_test_immediate(&g->fn, condition, a, (int64_t)b);
}
static inline IrNode *apply(Graph *g, IrOp op, IrNode *a, uint64_t b)
{
    return ir_binary_immediate(&g->fn, op, a, (int64_t)b);
}

// terms.c: constants, what is known, and changes of form.
Term *new_term(Graph *g, IrNode *node, Form form, TypeSet type);
static inline Term *tagged_term(Graph *g, IrNode *node, TypeSet type)
{
    return new_term(g, node, FORM_TAGGED, type);
}
static inline Term *int_term(Graph *g, IrNode *node) { return new_term(g, node, FORM_INT32, TYPE_INT32); }
static inline Term *double_term(Graph *g, IrNode *node)
{
    return new_term(g, node, FORM_DOUBLE, TYPE_NUMBER);
}
static inline Term *boolean_term(Graph *g, IrNode *node)
{
    return new_term(g, node, FORM_BOOLEAN, TYPE_BOOLEAN);
}
Term *int64_term(Graph *g, IrNode *node, IrNode *low_word, uint32_t bits);
Term *uint32_term(Graph *g, IrNode *node);
Term *constant(Graph *g, Value value);
static inline IrNode *cell_node(Graph *g, const void *cell) { return constant(g, from_cell(cell))->node; }
// The cell that the term always is, or null.
void *constant_cell(const Term *term, CellKind kind);
void *constant_object(const Term *term, ClassId class_id);
void depend_on(Graph *g, Watchpoint *watchpoint);
// If it holds, the code depends on it from now on.
bool assume(Graph *g, Assumption assumption);

TypeSet type_set(const Graph *g, const Term *term);
static inline bool is_known(const Graph *g, const Term *term, TypeSet type)
{
    return !(type_set(g, term) & ~type);
}
static inline bool may_be(const Graph *g, const Term *term, TypeSet type) { return type_set(g, term) & type; }
// Null if unknown.
Shape *known_shape(const Graph *g, const Term *term);
void learn_type(Graph *g, Term *term, TypeSet type);
void learn_shape(Graph *g, Term *term, Shape *shape);
void forget_shapes(Graph *g);
void restore_knowledge(Graph *g, Knowledge knowledge);

IrNode *boxed(Graph *g, Term *term);
// A double that is safe to box.
IrNode *pure_double(Graph *g, Term *term);
// For int32, number, cell, or one type without a cell.
IrTest type_test(Graph *g, Term *term, TypeSet type);
// For a term that is a cell.
IrTest kind_test(Graph *g, Term *term, CellKind kind);
// These guard whatever is not known.
void expect_type(Graph *g, Term *term, TypeSet type);
void expect_class(Graph *g, Term *term, ClassId class_id);
void expect_shape(Graph *g, Term *term, Shape *shape);
Term *expect_constant(Graph *g, Term *term, Value value);
IrNode *expect_int32(Graph *g, Term *term);
IrNode *expect_double(Graph *g, Term *term);
// Gives it in 64 bits.
IrNode *expect_word(Graph *g, Term *term);
// For a double, such as a computed index.
IrNode *expect_whole_int32(Graph *g, IrNode *number);
// With no guard. Sends all but numbers that equal an int32 to `other`.
IrNode *int32_of_number(Graph *g, Term *term, Join *other);
// ToNumber and ToInt32, for what the SAW_ bits in `seen` allow.
IrNode *speculate_double(Graph *g, Term *term, uint8_t seen);
IrNode *speculate_truncated(Graph *g, Term *term, uint8_t seen);
// For a term that is known to be an int32 or is a FORM_INT64.
IrNode *as_int64(Graph *g, Term *term);
static inline bool is_integer(const Graph *g, const Term *term)
{
    return term->form == FORM_INT64 || is_known(g, term, TYPE_INT32);
}

// snapshots.c: exits, and the calls that need one.
IrExit *snapshot(Graph *g, ExitKind kind);
IrExit *entry_snapshot(Graph *g, IrNode *const *values, uint32_t count);
IrExit *guard_exit(Graph *g);
void guard(Graph *g, IrTest test);
bool builds_unreached_code(const Graph *g);
// Zero while the code is valid, and then all ones.
IrNode *load_alarm(Graph *g);
// For an instruction that has never run. Returns true if it now ends the path.
bool leave_if_unreached(Graph *g);
// A call that may do anything. It must be the instruction's last step, and give the instruction's result.
IrNode *call_anything(Graph *g, IrNode *target, IrNode *const *arguments, uint32_t count);
// One that may fail or allocate, but runs no script and changes no shape.
IrNode *call_fallible(Graph *g, const void *function, uint64_t writes, IrNode *const *arguments,
                      uint32_t count);
// One that cannot fail either. The second is for rare paths: see ir_call_preserving().
IrNode *call_helper(Graph *g, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                    uint32_t count);
IrNode *call_rarely(Graph *g, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                    uint32_t count);
// A helper that only makes a value.
IrNode *call_if_used(Graph *g, const void *function, IrNode *const *arguments, uint32_t count);

// merges.c: paths that part and meet.
// Ends the path. The result may be null if no path to the join has one.
void join(Graph *g, Join *to, Term *result);
void join_if(Graph *g, IrTest test, Join *to, Term *result);
// The same, for a path that is rarely taken.
void join_rarely_if(Graph *g, IrTest test, Join *to);
// Goes on if the test holds. Otherwise it joins `miss`, or fails a guard if that is null.
void require(Graph *g, IrTest test, Join *miss);
// Sends the term to `to` unless it has the type, which is one that expect_type() takes.
void join_unless_type(Graph *g, Term *term, TypeSet type, Join *to);
// Goes on where the paths meet, after the current one has ended. Gives their result.
Term *meet(Graph *g, Join *paths);
void make_cold(Graph *g);
Edge *end_path(Graph *g, Edge *others, Term *const *values, uint32_t count);
// Merges the values that `live` names, or all if it is null, into `merged`.
void merge_edges(Graph *g, Edge *edges, Term **merged, uint32_t count, const Bitset *live);
// Builds the current instruction separately on each path that was just merged, if `value` is known on some.
// Otherwise builds it once.
void build_on_each_path(Graph *g, Term *value, void (*build)(Graph *g));
IrNode *in_form(Graph *g, Term *term, Form form);
Level level_of(const Graph *g, const Term *term);

// control.c: jumps and loops.
void jump_to(Graph *g, uint32_t offset);
// Builds all that the pending jumps of the scope reach, from its start on.
void build_body(Graph *g);
void build_switch(Graph *g);
// For loops that are not in the bytecode. `key` names the loop across attempts.
LoopHint *loop_hints(Graph *g, const void *key, uint32_t count);
Term *new_loop_phi(Graph *g, IrBlock *header, Level level, Term *entering);
void enter_loop_header(Graph *g, IrBlock *header);
void close_loop_phi(Graph *g, Term *phi, Term *value, LoopHint *hint);

// instructions.c
void build_instruction(Graph *g);
// Calls the interpreter's slow path, and gives its result.
Term *call_slow_path(Graph *g);
Terms list_operand(Graph *g);
Terms join_lists(Graph *g, Terms first, Terms second);

// entries.c
void build_graph(Graph *g);
// Null if the function is too large.
const Analysis *analysis_of(Graph *g, const Code *code);
Scope *begin_function(Graph *g, Code *code, SourceFrame frame);
void build_return(Graph *g, Term *result);
void build_suspend(Graph *g);

// arithmetic.c
Term *build_arithmetic(Graph *g);
Term *build_conversion(Graph *g);
Term *build_power(Graph *g, IrNode *base, IrNode *exponent);

// tests.c: instructions that jump or give a boolean.
typedef struct {
    Join yes, no;
} Decision;
// Ends the instruction: the paths so far have decided, and the current one does by `test`.
void conclude(Graph *g, Decision *decision, IrTest test);
void conclude_with(Graph *g, Decision *decision, bool outcome);
// By a slow path's result, to which any negation has been applied.
void conclude_by_slow_path(Graph *g, Decision *decision);
// Ends the path at one of the two joins, with no guard.
void decide_truth(Graph *g, Decision *decision, Term *value);
IrNode *load_prototype(Graph *g, IrNode *object);
void build_truth_test(Graph *g);
void build_type_test(Graph *g);
void build_typeof_test(Graph *g);
void build_instance_of(Graph *g);

// comparisons.c
void build_comparison(Graph *g);

// variables.c
IrAddress scoped_address(IrNode *environment, uint32_t slot);
Term *build_get_scoped(Graph *g);
void build_set_scoped(Graph *g);
Term *build_get_global(Graph *g);
void build_set_global(Graph *g);
Term *load_binding(Graph *g, Binding *binding);
void store_binding(Graph *g, Binding *binding, Term *value);

// allocation.c
// With the barrier, if it needs one.
void store_term(Graph *g, IrNode *owner, IrAddress slot, Term *value);
// The same for a field that nothing has read, and that is still zero.
void initialize_field(Graph *g, IrAddress slot, Term *value);
// These two must be small. The first still needs its entry.
Term *allocate_callable(Graph *g, Shape *shape, uint8_t flags, Realm *realm);
Term *allocate_value_array(Graph *g, Terms items);
Term *allocate_object(Graph *g, Shape *shape);
// For the root of a tree of shapes, which from now on has as many inline slots as it has needed.
Term *allocate_instance(Graph *g, Shape *root);
Term *build_allocation(Graph *g);
Term *allocate_array(Graph *g, Terms items);
Term *allocate_pair(Graph *g, Term *first, Term *second);
// For `new Array(length)`. Null unless that is a small constant.
Term *allocate_holes(Graph *g, Term *length);
// For an array that has the shared empty elements.
void allocate_first_element(Graph *g, Term *array, Term *value);

// properties.c. `key` is null where the instruction has a name.
Term *build_get_named(Graph *g, PropertyCache *cache, Term *base, Term *key, Term *receiver);
void build_set_named(Graph *g, PropertyCache *cache, Term *base, Term *key, Term *value);

// Zero unless the term is always the same key, and that is no index.
Key constant_name(const Term *term);
uint8_t property_alias(Key key);
IrAddress slot_address(Graph *g, IrNode *object, const Shape *shape, uint32_t slot);
Term *load_slot(Graph *g, IrNode *object, const Shape *shape, uint32_t slot);
Term *load_array_length(Graph *g, Term *array);

// constant_objects.c. Null or false, with nothing built, unless the term is an object that can be watched.
Object *watchable_object(Graph *g, Term *term, Key key);
void watch_object(Graph *g, Object *object);
Term *load_watched_property(Graph *g, Term *base, Key key);
bool store_watched_property(Graph *g, Term *base, Key key, Term *value);

// elements.c
Term *build_get_element(Graph *g);
void build_set_element(Graph *g);
Term *build_in(Graph *g);
IrNode *load_elements(Graph *g, IrNode *object);
IrAddress item_address(IrNode *elements, IrNode *index);
// Guards that it is an array to which elements can be added, and whose holes read as undefined.
bool expect_plain_array(Graph *g, Term *array);
// For a plain array, at an index up to its length. A null index stands for the length.
void add_element(Graph *g, Term *array, IrNode *index, Term *value);
// For a plain array whose length is within its capacity. Has no guard.
void append_element(Graph *g, Term *array, Term *value);
IrNode *load_string_length(Graph *g, Term *string);
// At an index within the string.
IrNode *load_code_unit(Graph *g, Term *string, IrNode *index);
Term *string_of_code_unit(Graph *g, IrNode *unit);

// typed_arrays.c
Term *load_typed_length(Graph *g, Term *array);
// Null, with nothing built, unless it is `byteLength` or `byteOffset`.
Term *build_view_getter(Graph *g, Atom name, Term *view, ClassId class_id);
// Of a DataView too. Guards that it is an int32.
IrNode *load_fast_length(Graph *g, Term *array);
bool is_compilable_element_type(uint32_t type);
IrAccess element_access(uint32_t type);
Term *element_term(Graph *g, uint32_t type, IrNode *element);
IrNode *convert_to_element(Graph *g, uint32_t type, Term *value);
// At an index below its fast length.
Term *load_present_element(Graph *g, Term *array, uint32_t type, IrNode *index);
// For an array known to be of this type. An index out of bounds is tolerated if the feedback has seen one.
Term *load_typed_element(Graph *g, Term *array, uint32_t type, IrNode *index);
void store_typed_element(Graph *g, Term *array, uint32_t type, IrNode *index, Term *value);
IrTest element_type_test(Graph *g, Term *array, uint32_t type);

// calls.c
Term *build_call_instruction(Graph *g);
void build_method_call(Graph *g);
Term *build_apply_arguments(Graph *g);
Term *build_call(Graph *g, CallTerms call);
Code *known_code(const Term *callee);
bool is_known_callable(const Term *term);
// A call that assumes nothing of its callee.
Term *enter_unknown(Graph *g, CallTerms call);
// Writes the terms to the frame's outgoing area, after room for a header, and gives their address.
IrNode *pass_list(Graph *g, Terms list);
// For stack traces, innermost first, after the arguments. Gives where they start.
uint16_t pass_inlined_receivers(Graph *g);
// The running function's own arguments, as the two words of an Args.
void pass_own_arguments(Graph *g, IrNode **items, IrNode **count);
Term *build_get_argument(Graph *g);

// inlining.c
bool should_inline(Graph *g, const Code *code, CallTerms call);
Term *inline_call(Graph *g, Code *code, CallTerms call);

// intrinsics.c, object_intrinsics.c and math.c. Null, with nothing built, for a call that they do not cover.
static inline Term *argument(const Graph *g, CallTerms call, uint32_t index)
{
    return index < call.arguments.count ? call.arguments.items[index] : g->undefined;
}
Term *build_object_intrinsic(Graph *g, const NativeFunction *function, CallTerms call);
// The call that `f.call(...)` makes.
CallTerms split_off_receiver(const Graph *g, CallTerms call);
Term *build_intrinsic(Graph *g, const NativeFunction *function, CallTerms call);
Term *build_math_intrinsic(Graph *g, Atom name, CallTerms call);

// bound_functions.c
// Null, with nothing built, unless the target is known.
Term *build_bind(Graph *g, CallTerms call);
// The call that a bound function makes if given no arguments. Null if that is not known.
const CallTerms *known_binding(Graph *g, const Term *callee);

// primitives.c
// Sends any other value to `other`.
Term *string_of_string_or_number(Graph *g, Term *value, Join *other);
Term *build_concatenation(Graph *g);
// Guards that it is a string.
Term *number_of_string(Graph *g, Term *string);
// Negative, zero or positive, for two strings or two BigInts.
IrNode *order_of_cells(Graph *g, TypeSet type, Term *left, Term *right);
Term *build_primitive_intrinsic(Graph *g, const NativeFunction *function, CallTerms call);

// regexps.c
Term *build_new_regexp(Graph *g);
// Null, with nothing built, unless the pattern is known and ignores `lastIndex`.
Term *build_regexp_test(Graph *g, Term *regexp, Term *subject);

// bigints.c
// Sends the result to `done` if both are BigInts.
void try_bigint_operation(Graph *g, BinaryOperator op, Term *left, Term *right, Join *done);
// Guards that both are.
Term *build_bigint_operation(Graph *g, BinaryOperator op, Term *left, Term *right);
Term *bigint_of_word(Graph *g, IrNode *word, bool is_signed);
// Modulo 2^64. Guards that the term is a BigInt.
IrNode *word_of_bigint(Graph *g, Term *term);
// These two give null, with nothing built, for what they do not cover.
Term *number_of_bigint(Graph *g, Term *term);
Term *build_bigint_intrinsic(Graph *g, Atom name, Terms arguments);

// array_callbacks.c. Null, with nothing built, for a call that it does not cover.
Term *build_array_callback_method(Graph *g, Atom name, CallTerms call);

// data_views.c. The same.
Term *build_data_view_method(Graph *g, Atom name, CallTerms call);

// dates.c. The same.
Term *build_date_method(Graph *g, const NativeFunction *function, Term *date);

// wasm_calls.c. The same.
Term *build_wasm_call(Graph *g, Object *function, Terms arguments);

// spread.c
// Guards that an array made here still has the items that it was made with. False if that is not worth
// trying.
bool expect_known_list(Graph *g, Term *array, Terms *list);
void build_append(Graph *g);
Term *build_spread_call(Graph *g);

// runtime_calls.c
Term *load_prototype_or_null(Graph *g, Term *object);
Term *build_runtime_call(Graph *g);

// iteration.c
void build_plain_array_test(Graph *g);
Term *build_get_iterator(Graph *g);
// These two give null if the realm has never run such an iterator.
Term *build_array_iterator(Graph *g, Term *array, IterationKind kind);
Term *build_next_call(Graph *g, Term *iterator, ClassId class_id);
Term *build_iterator_step(Graph *g);

// collection_iteration.c. The first gives null likewise.
Term *build_collection_iterator(Graph *g, Term *collection, ClassId class_id, IterationKind kind);
Term *step_collection(Graph *g, Term *iterator, ClassId class_id);
// Any other iterator gets the slow path.
Term *close_collection_iterator(Graph *g, Term *iterator);

// for_in.c
Term *build_for_in_next(Graph *g);
// For a key from for-in. Goes on if `base` has the property in the slot of the key's position.
void join_unless_enumerated(Graph *g, Term *base, Term *key, Join *to);
Term *build_get_enumerated(Graph *g);
