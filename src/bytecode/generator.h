// generator.h: the state and the small steps that the bytecode generator's files share.
//
// Invariants:
// - A function that takes a `hint` returns the register that holds its result: the hint, a variable's own
//   register, or a temporary that it leaves taken. NO_REG is no hint.
// - A hint may be a variable that the expression reads, or that a handler may look at. So only the last
//   instruction on each path writes it; code that needs more uses scratch_for().
// - A variable's register serves as an operand only while nothing can assign to it: see gen_operand().
// - Each environment of the function has its own register, so leaving a scope takes no instruction.
#pragma once

#include "bytecode/emitter.h"

// A jump that leaves a cleanup's range, and goes on after the cleanup.
typedef struct {
    struct Control *target; // null for a return
    LabelId destination, entry;
} Exit;

typedef enum { CONTROL_LOOP, CONTROL_SWITCH, CONTROL_LABEL, CONTROL_CLEANUP } ControlKind;

typedef struct Control {
    struct Control *outer;
    ControlKind kind;
    const SourceName *name;
    LabelId break_label, continue_label;
    Reg value; // of a cleanup: what is being returned or thrown
    VECTOR(Exit) exits;
} Control;

typedef struct {
    UnitFunction *function;
    FunctionNode *node;
} KeptFunction;

typedef struct {
    Emitter out;
    const Unit *unit;
    Parse *parse;
    VECTOR(KeptFunction) kept;        // inner functions that wait for their turn
    VECTOR(SourceName *) outer_names; // bound to variables outside the function
    VECTOR(Reg) environments;         // the first is REG_ENVIRONMENT; then those of the open scopes
    const UnitFunction *function;
    FunctionNode *node;
    ScopeLink link;
    uint16_t traits; // the function's; all of a class is strict
    Control *control;
    struct Resources *resources;
    const Variable *virtual_arguments; // `arguments`, if it needs no object
    Reg coroutine;
    Reg completion; // the value of a script or eval so far
    Reg result;     // if not NO_REG, a return puts its value here and jumps to `epilogue`
    LabelId epilogue, chain_exit;
} Generator;

#define EMIT(g, op, ...) emitter_add(&(g)->out, OP_##op, (const int32_t[]){__VA_ARGS__}, NULL, 0)
#define EMIT_OP(g, op, ...) emitter_add(&(g)->out, op, (const int32_t[]){__VA_ARGS__}, NULL, 0)
#define EMIT_LIST(g, op, list, count, ...) \
    emitter_add(&(g)->out, op, (const int32_t[]){__VA_ARGS__}, list, count)
#define CALL_RUNTIME(g, hint, name, ...)                                                       \
    ({                                                                                         \
        const Reg operands_[] = {NO_REG, __VA_ARGS__};                                         \
        gen_runtime_call(g, hint, RUNTIME_##name, operands_ + 1, ARRAY_LENGTH(operands_) - 1); \
    })
#define THROW_FAULT(g, name, ...) \
    EMIT(g, Throw, CALL_RUNTIME(g, NO_REG, NewError, gen_int(g, FAULT_##name), __VA_ARGS__))

static inline bool function_is(const Generator *g, uint16_t trait) { return g->traits & trait; }
static inline SourceName *word_of(Generator *g, Word word) { return name_of_word(&g->parse->names, word); }

// Where errors in the instructions that follow are reported.
static inline void locate(Generator *g, const Node *node) { g->out.place.position = node->position; }
// What the next instruction that can throw should call its operand.
static inline void describe_operand(Generator *g, const Node *node)
{
    g->out.place.operand_start = node->start;
    g->out.place.operand_end = node->end;
}

static inline void mark_if_strict(Generator *g)
{
    if (function_is(g, TRAIT_STRICT))
        emitter_mark_strict(&g->out);
}

static inline LabelId new_label(Generator *g) { return emitter_new_label(&g->out); }
static inline void bind_label(Generator *g, LabelId label) { emitter_bind(&g->out, label); }
static inline int32_t name_constant(Generator *g, SourceName *name) { return emitter_name(&g->out, name); }

static inline Reg register_top(const Generator *g) { return (Reg)g->out.registers.count; }
static inline void release_to(Generator *g, Reg top) { g->out.registers.count = (uint32_t)top; }
static inline Variable *variable_in_register(const Generator *g, Reg reg)
{
    return reg < register_top(g) ? g->out.registers.items[reg] : NULL;
}

static inline Reg register_of(const Variable *variable) { return variable->reg ? variable->reg : NO_REG; }

static inline Reg new_register(Generator *g)
{
    ARENA_PUSH(g->out.arena, &g->out.registers, NULL);
    g->out.register_count = MAX(g->out.register_count, g->out.registers.count);
    return register_top(g) - 1;
}

// For a result that one instruction writes.
static inline Reg result_for(Generator *g, Reg hint) { return hint == NO_REG ? new_register(g) : hint; }
// The same, once the temporaries from `top` on are only that instruction's operands.
static inline Reg result_above(Generator *g, Reg top, Reg hint)
{
    release_to(g, top);
    return result_for(g, hint);
}
// For a result that is built in steps.
static inline Reg scratch_for(Generator *g, Reg hint)
{
    return hint == NO_REG || variable_in_register(g, hint) ? new_register(g) : hint;
}

static inline void gen_move(Generator *g, Reg to, Reg from)
{
    if (to != from)
        EMIT(g, Move, to, from);
}

// An instruction with no other operand, such as LoadUndefined.
static inline Reg gen_load(Generator *g, Opcode op, Reg hint)
{
    Reg result = result_for(g, hint);
    EMIT_OP(g, op, result);
    return result;
}

static inline Reg gen_strictness(Generator *g)
{
    return gen_load(g, function_is(g, TRAIT_STRICT) ? OP_LoadTrue : OP_LoadFalse, NO_REG);
}

static inline bool is_virtual_arguments(const Generator *g, const Node *node)
{
    return g->virtual_arguments && node->kind == NODE_IDENTIFIER &&
           node->identifier.name->binding == g->virtual_arguments;
}

static inline Reg current_environment(const Generator *g) { return VECTOR_LAST(&g->environments); }

// generate_function.c
typedef struct {
    Text text; // the name, unless `key` is a register
    Reg key;
} FunctionName;

#define NO_FUNCTION_NAME ((FunctionName){{{""}, 0, false}, NO_REG})

// Every recursion checks this, and gives up if it is true.
bool generator_must_stop(Generator *g);
UnitFunction *gen_function_info(Generator *g, FunctionNode *node, Text name, bool is_hoisted);
Reg gen_closure(Generator *g, FunctionNode *node, Text name, bool is_hoisted, Reg hint);
// Any expression. It takes the name if it is an anonymous function or class.
Reg gen_named(Generator *g, Node *node, FunctionName name, Reg hint);
bool is_anonymous_function(const Node *node);
FunctionName name_from_identifier(const Node *target);

// generate_scope.c
typedef struct {
    Scope *scope;
    ScopeLink outer;
    Reg top;
} OpenScope;

// Binds its names, and places and initializes its variables. A variable's `reg` may be set beforehand to a
// register that holds its value already.
OpenScope gen_enter_scope(Generator *g, Scope *scope);
void gen_leave_scope(Generator *g, OpenScope open);
// The same, but its registers stay taken.
void gen_unbind_scope(Generator *g, OpenScope open);
// A scope that holds only these implicit variables, in this order, for a closure to capture.
OpenScope gen_enter_hidden_scope(Generator *g, const Word *words, uint32_t count);
void gen_hoisted_functions(Generator *g, const Scope *scope);
Reg gen_load_slot(Generator *g, uint32_t depth, int32_t slot, bool is_constant, Reg hint);
void gen_store_slot(Generator *g, uint32_t depth, int32_t slot, Reg value);

// generate_variable.c
// Never null: a name that no scope declares gives a VARIABLE_GLOBAL.
Variable *resolve_name(Generator *g, SourceName *name);
bool is_assigned_between(const Generator *g, const SourceName *name, uint32_t start, uint32_t end);
// Whether a `with` or an eval may have put something else in front of the variable.
bool may_be_shadowed(const Generator *g, const Variable *variable);
bool is_undefined_literal(Generator *g, const Node *node);
// The variable's register if an assignment at `node` needs no checks, so that its value can go straight
// there.
Reg assignable_register(Generator *g, const Node *node);
// Gives the object that has the name, or undefined. Sets `receiver`, unless that is NO_REG, for a call.
Reg gen_find_holder(Generator *g, Variable *variable, Reg receiver);
// `holder` is what gen_find_holder() gave, or NO_REG.
Reg gen_load_variable(Generator *g, const Node *node, Reg holder, bool allows_absence, Reg hint);
void gen_assign_variable(Generator *g, const Node *node, Reg holder, Reg value);
Reg gen_identifier(Generator *g, const Node *node, bool allows_absence, Reg hint);
Reg gen_delete_variable(Generator *g, const Node *node, Reg hint);
// With no checks.
Reg gen_read_variable(Generator *g, const Variable *variable, Reg hint);
void gen_initialize(Generator *g, const Variable *variable, Reg value);
Reg gen_implicit(Generator *g, Word word, Reg hint);
Reg gen_this(Generator *g, uint32_t position, Reg hint);

// generate_top_level.c
void gen_top_level_declarations(Generator *g);
// Stores a hoisted function in a variable that is VARIABLE_GLOBAL.
void gen_store_outside(Generator *g, const Variable *variable, Reg value, bool is_from_block);

// generate_expression.c
Reg gen_expression(Generator *g, Node *node, Reg hint);
void gen_into(Generator *g, Node *node, Reg destination);
void gen_effect(Generator *g, Node *node);
// The register keeps the value while the source up to `until` runs.
Reg gen_operand(Generator *g, Node *node, uint32_t until);
// `value`, or a copy if it is a variable that the source from `start` to `end` may assign.
Reg gen_stabilize(Generator *g, Reg value, uint32_t start, uint32_t end);
// Returns the last item of a sequence.
Node *gen_all_but_last(Generator *g, Node *sequence);
Reg gen_int(Generator *g, int32_t value);
Reg gen_string(Generator *g, Text text, Reg hint);
Reg gen_constant(Generator *g, Constant constant, Reg hint);
Reg gen_runtime_call(Generator *g, Reg hint, RuntimeCall call, const Reg *operands, uint32_t count);
bool is_int_literal(const Node *node, int32_t *value);
// Jumps out of the optional chain if `node` follows "?." and `value` is nullish.
void gen_optional_link(Generator *g, const Node *node, Reg value);
// Returns the outer chain's exit, for gen_end_chain(), which gives `result` a value by `op` on the short
// path.
LabelId gen_begin_chain(Generator *g);
void gen_end_chain(Generator *g, LabelId outer_exit, Opcode op, Reg result);

// generate_operator.c
Reg gen_unary(Generator *g, Node *node, Reg hint);
Reg gen_binary(Generator *g, Node *node, Reg hint);
// `left` is in a register that `right` cannot change. Temporaries from `top` on are released.
Reg gen_operation(Generator *g, const Node *node, TokenKind token, Reg left, Node *right, Reg top, Reg hint);
Reg gen_logical(Generator *g, Node *node, Reg hint);
void gen_logical_effect(Generator *g, Node *node);
// A comparison or a negation.
bool is_boolean_expression(const Node *node);
// A test that has a jump of its own, but no instruction that gives its value.
bool is_best_as_branch(Generator *g, Node *node);
// The jump that skips the right side of a logical operator.
Opcode short_circuit_of(TokenKind token);
// Jumps if the truth of `node` is `when`, and otherwise goes on.
void gen_branch(Generator *g, Node *node, bool when, LabelId label);
void gen_jump_if_strict_equal(Generator *g, Reg left, Node *right, LabelId label);

// generate_reference.c
// An evaluated reference. What the registers hold depends on the kind of `node`.
typedef struct {
    Node *node;
    Reg object, key, receiver;
} Target;

// Its registers hold while the source up to `until` runs.
Target gen_target(Generator *g, Node *node, uint32_t until);
// For a target that is read and then written, whose key must be converted only once.
Target gen_updated_target(Generator *g, Node *node, uint32_t until);
Reg gen_load_target(Generator *g, const Target *target, bool is_callee, Reg hint);
void gen_store_target(Generator *g, const Target *target, Reg value);
Reg gen_member(Generator *g, Node *node, Reg hint);
Reg gen_delete(Generator *g, Node *operand, Reg hint);
Reg gen_private_in(Generator *g, Node *node, Reg hint);
// The name, if `key` is a string that a PROP operand can hold.
SourceName *plain_name_of(Generator *g, Node *key);

// generate_assignment.c
Reg gen_assignment(Generator *g, Node *node, Reg hint);
Reg gen_update(Generator *g, Node *node, bool needs_value, Reg hint);
// `source` is where the value came from, for messages, or null. Nothing in `target` may change `value`.
void gen_bind(Generator *g, Node *target, Reg value, bool is_initialization, const Node *source);
// Replaces an undefined `value` by the default, if `element` has one. Returns the element's target.
Node *gen_default(Generator *g, Node *element, Reg value);
void gen_declaration(Generator *g, Node *node);

// generate_call.c
Reg gen_call(Generator *g, Node *node, Reg hint);
Reg gen_new(Generator *g, Node *node, Reg hint);
// Constructs the parent class with an array of arguments, for a default constructor.
void gen_forwarding_super_call(Generator *g);
void gen_initialize_fields(Generator *g, Reg instance);

// generate_literal.c
Reg gen_array(Generator *g, Node *elements, uint32_t count, Reg hint);
Reg gen_object(Generator *g, Node *node, Reg hint);
Reg gen_template(Generator *g, Node *node, Reg hint);
Reg gen_template_object(Generator *g, const Node *node, Reg hint);
Reg gen_regexp(Generator *g, const Node *node, Reg hint);
// In a register of its own, converted.
Reg gen_property_key(Generator *g, const Node *property);
Reg gen_closure_with_home(Generator *g, FunctionNode *function, Text name, Reg home);
// A method or accessor of `home`.
Reg gen_method(Generator *g, const Node *property, Reg home);
void gen_define_method(Generator *g, const Node *property, Reg home, MethodFlags flags);
// Evaluates `value`, which may be null, and defines it. `key` is NO_REG if the property's is not computed.
void gen_define_value(Generator *g, const Node *property, Reg object, Reg key);

// generate_class.c
Reg gen_class(Generator *g, ClassNode *class, FunctionName name, Reg hint);
void gen_field_initializer_body(Generator *g);

// generate_statement.c
void gen_statements(Generator *g, Node *first);
void gen_statement(Generator *g, Node *node);
// The statements of a scope that has been entered, and the disposal of its resources.
void gen_scope_body(Generator *g, Scope *scope, Node *first);
void gen_reset_completion(Generator *g);

// generate_loop.c
void gen_counting_loop(Generator *g, Node *node);
void gen_for_in(Generator *g, Node *node);
void gen_for_of(Generator *g, Node *node);

// generate_control.c
void push_control(Generator *g, Control *control, ControlKind kind);
static inline void pop_control(Generator *g) { g->control = g->control->outer; }
// Where a `break` or `continue` jumps.
LabelId label_of_jump(Generator *g, const Node *node);
// NO_REG returns undefined.
void gen_return(Generator *g, Reg value);
void gen_try(Generator *g, Node *node);

// A range of code, and what runs however control leaves it.
typedef struct {
    Control control;
    TryRange range;
    Reg token; // which way control came
    bool completes_normally;
} Cleanup;

typedef struct Resources {
    struct Resources *outer;
    Cleanup cleanup;
    Reg stack;
    bool is_async;
} Resources;

// Null, which gen_end_resources() accepts, unless there is a scope and it has a `using` declaration.
Resources *gen_begin_resources(Generator *g, const Scope *scope);
void gen_add_resource(Generator *g, DeclarationForm form, Reg value);
void gen_end_resources(Generator *g, Resources *resources);

typedef struct {
    Reg object, next;
    Reg done; // if not NO_REG, closing is skipped while this is true
    bool is_async;
} Iterator;

Iterator gen_get_iterator(Generator *g, Reg iterable, const Node *source, bool is_async);
void gen_close_iterator(Generator *g, const Iterator *iterator);
void gen_check_iterator_result(Generator *g, Reg result);
// Code between these two closes the iterator if it throws or jumps out.
void gen_begin_closing(Generator *g, Cleanup *cleanup);
// Control must not reach this point, nor does it come out of it.
void gen_end_closing(Generator *g, Cleanup *cleanup, const Iterator *iterator);
Reg gen_get_named(Generator *g, Reg object, const char *name, Reg hint);

// generate_coroutine.c
Reg gen_await(Generator *g, Reg value, Reg hint);
Reg gen_yield(Generator *g, Node *node, Reg hint);
