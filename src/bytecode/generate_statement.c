// generate_statement.c: the dispatch on kinds of statement, and blocks, `if`, `switch`, `with` and `return`.
#include "bytecode/generator.h"

enum { MIN_TABLE_CASES = 4, MAX_TABLE_ENTRIES_PER_CASE = 16 };

void gen_reset_completion(Generator *g)
{
    if (g->completion != NO_REG)
        EMIT(g, LoadUndefined, g->completion);
}

void gen_statements(Generator *g, Node *first)
{
    for (Node *node = first; node; node = node->next)
        gen_statement(g, node);
}

// What follows a call of super() at the top of a constructor need not check `this`.
static void note_super_call(Generator *g, const Scope *scope, const Node *statement)
{
    if (scope == g->node->body_scope && statement->kind == NODE_EXPRESSION_STATEMENT &&
        statement->operand->kind == NODE_CALL && statement->operand->call.callee->kind == NODE_SUPER) {
        Variable *variable = resolve_name(g, word_of(g, WORD_THIS));
        variable->initialized_at = MIN(variable->initialized_at, statement->end);
    }
}

void gen_scope_body(Generator *g, Scope *scope, Node *first)
{
    Resources *resources = gen_begin_resources(g, scope);
    for (Node *node = first; node; node = node->next) {
        gen_statement(g, node);
        note_super_call(g, scope, node);
    }
    gen_end_resources(g, resources);
}

static void gen_block(Generator *g, Node *node)
{
    OpenScope open = gen_enter_scope(g, node->block.scope);
    gen_hoisted_functions(g, node->block.scope);
    gen_scope_body(g, node->block.scope, node->block.body);
    gen_leave_scope(g, open);
}

static void gen_if(Generator *g, Node *node)
{
    LabelId done = new_label(g);
    for (; node && node->kind == NODE_IF; node = node->branch.otherwise) {
        const Node *then = node->branch.then;
        if (then->kind == NODE_BLOCK && then->block.body && !then->block.body->next)
            then = then->block.body;
        if (then->kind == NODE_BREAK || then->kind == NODE_CONTINUE) {
            gen_branch(g, node->branch.test, true, label_of_jump(g, then));
            continue;
        }
        LabelId otherwise = new_label(g);
        gen_branch(g, node->branch.test, false, otherwise);
        gen_statement(g, node->branch.then);
        if (node->branch.otherwise)
            EMIT(g, Jump, done);
        bind_label(g, otherwise);
    }
    if (node)
        gen_statement(g, node);
    bind_label(g, done);
}

// Emits a jump table if the cases are integers that lie close enough together. `labels` has one for each
// case.
static bool gen_switch_table(Generator *g, Reg subject, const Node *cases, const LabelId *labels,
                             LabelId otherwise)
{
    int64_t lowest = INT32_MAX, highest = INT32_MIN, count = 0;
    int32_t value;
    for (const Node *clause = cases; clause; clause = clause->next) {
        if (!clause->binary.left)
            continue;
        if (!is_int_literal(clause->binary.left, &value))
            return false;
        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
        count++;
    }
    int64_t size = highest - lowest + 1;
    if (count < MIN_TABLE_CASES || size > MIN(count * MAX_TABLE_ENTRIES_PER_CASE, UINT16_MAX))
        return false;
    LabelId *table = ARENA_ARRAY(g->out.arena, LabelId, size);
    for (const Node *clause = cases; clause; clause = clause->next, labels++)
        if (clause->binary.left && is_int_literal(clause->binary.left, &value) && !table[value - lowest])
            table[value - lowest] = *labels;
    // No case has the first label, which is the epilogue's.
    for (int64_t i = 0; i < size; i++)
        table[i] = table[i] ? table[i] : otherwise;
    emitter_add_switch(&g->out, subject, (int32_t)lowest, table, (uint32_t)size);
    return true;
}

static void gen_switch_dispatch(Generator *g, const Node *node, Reg subject, const LabelId *labels,
                                LabelId otherwise)
{
    if (!gen_switch_table(g, subject, node->block.body, labels, otherwise)) {
        // A test runs before any of the scope's declarations.
        node->block.scope->clause_start = UINT32_MAX;
        for (Node *clause = node->block.body; clause; clause = clause->next, labels++)
            if (clause->binary.left)
                gen_jump_if_strict_equal(g, subject, clause->binary.left, *labels);
    }
    EMIT(g, Jump, otherwise);
}

static void gen_switch(Generator *g, Node *node)
{
    Reg subject = gen_expression(g, node->block.subject, NO_REG);
    Control control;
    push_control(g, &control, CONTROL_SWITCH);
    VECTOR(LabelId) labels = {0};
    LabelId otherwise = control.break_label;
    for (const Node *clause = node->block.body; clause; clause = clause->next) {
        ARENA_PUSH(g->out.arena, &labels, new_label(g));
        if (clause->binary.left)
            subject = gen_stabilize(g, subject, clause->start, clause->binary.left->end);
        else
            otherwise = VECTOR_LAST(&labels);
    }
    OpenScope open = gen_enter_scope(g, node->block.scope);
    gen_hoisted_functions(g, node->block.scope);
    gen_switch_dispatch(g, node, subject, labels.items, otherwise);
    const LabelId *label = labels.items;
    for (Node *clause = node->block.body; clause; clause = clause->next) {
        bind_label(g, *label++);
        node->block.scope->clause_start = clause->start;
        gen_statements(g, clause->binary.right);
    }
    gen_leave_scope(g, open);
    pop_control(g);
    bind_label(g, control.break_label);
}

static void gen_with(Generator *g, Node *node)
{
    Reg subject = gen_expression(g, node->block.subject, NO_REG);
    locate(g, node);
    Reg object = CALL_RUNTIME(g, NO_REG, ToObject, subject);
    OpenScope open = gen_enter_scope(g, node->block.scope);
    gen_store_slot(g, node->block.scope->depth, SLOT_DYNAMIC_OBJECT, object);
    gen_statement(g, node->block.body);
    gen_leave_scope(g, open);
}

static void gen_labelled(Generator *g, Node *node)
{
    Control control;
    push_control(g, &control, CONTROL_LABEL);
    control.name = node->label.name;
    gen_statement(g, node->label.body);
    pop_control(g);
    bind_label(g, control.break_label);
}

// Each arm of a conditional returns by itself, which saves a jump and often a move.
static void gen_return_statement(Generator *g, Node *value)
{
    for (Reg top = register_top(g); value && value->kind == NODE_CONDITIONAL && !generator_must_stop(g);
         value = value->branch.otherwise) {
        LabelId otherwise = new_label(g);
        gen_branch(g, value->branch.test, false, otherwise);
        gen_return_statement(g, value->branch.then);
        release_to(g, top);
        bind_label(g, otherwise);
    }
    if (!value)
        return gen_return(g, NO_REG);
    Reg result = gen_expression(g, value, NO_REG);
    gen_return(g, function_is(g, TRAIT_ASYNC) && function_is(g, TRAIT_GENERATOR)
                      ? gen_await(g, result, NO_REG)
                      : result);
}

static void gen_throw(Generator *g, Node *node)
{
    Reg exception = gen_expression(g, node->operand, NO_REG);
    locate(g, node);
    EMIT(g, Throw, exception);
}

// The function itself was made on entry to its scope.
static void gen_function_declaration(Generator *g, const Node *node)
{
    const Variable *outer = node->declared.outer_var;
    if (!outer)
        return;
    Reg function = gen_read_variable(g, node->declared.variable, NO_REG);
    if (outer->flags & VARIABLE_GLOBAL)
        gen_store_outside(g, outer, function, true);
    else
        gen_initialize(g, outer, function);
}

// These give undefined unless something inside them gives a value.
static bool always_has_value(NodeKind kind)
{
    return (kind >= NODE_IF && kind <= NODE_WITH) || kind == NODE_TRY;
}

void gen_statement(Generator *g, Node *node)
{
    if (generator_must_stop(g))
        return;
    Reg top = register_top(g);
    locate(g, node);
    if (always_has_value(node->kind))
        gen_reset_completion(g);
    switch (node->kind) {
    case NODE_EXPRESSION_STATEMENT:
        if (g->completion == NO_REG)
            gen_effect(g, node->operand);
        else
            gen_into(g, node->operand, g->completion);
        break;
    case NODE_EMPTY: break;
    case NODE_DECLARATION: gen_declaration(g, node); break;
    case NODE_FUNCTION_DECLARATION: gen_function_declaration(g, node); break;
    case NODE_BLOCK: gen_block(g, node); break;
    case NODE_IF: gen_if(g, node); break;
    case NODE_WHILE:
    case NODE_DO_WHILE:
    case NODE_FOR: gen_counting_loop(g, node); break;
    case NODE_FOR_IN: gen_for_in(g, node); break;
    case NODE_FOR_OF: gen_for_of(g, node); break;
    case NODE_SWITCH: gen_switch(g, node); break;
    case NODE_WITH: gen_with(g, node); break;
    case NODE_LABELLED: gen_labelled(g, node); break;
    case NODE_BREAK:
    case NODE_CONTINUE: EMIT(g, Jump, label_of_jump(g, node)); break;
    case NODE_RETURN: gen_return_statement(g, node->operand); break;
    case NODE_THROW: gen_throw(g, node); break;
    case NODE_TRY: gen_try(g, node); break;
    default: UNREACHABLE();
    }
    release_to(g, top);
}
