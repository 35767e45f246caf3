// generate_loop.c: loops.
//
// A loop with a small test has it twice: once on the way in, and once at the bottom, so that an iteration
// takes one jump.
#include "bytecode/generator.h"

enum { MAX_REPEATED_NODES = 24 };

// Whether `node` is small, and may be generated twice: it holds no function and no literal with an identity.
static bool is_repeatable(const Node *node, int *budget)
{
    if (--*budget < 0)
        return false;
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_STRING:
    case NODE_NULL:
    case NODE_TRUE:
    case NODE_FALSE:
    case NODE_IDENTIFIER:
    case NODE_THIS: return true;
    case NODE_MEMBER:
    case NODE_PRIVATE_MEMBER: return is_repeatable(node->member.object, budget);
    case NODE_UNARY:
    case NODE_UPDATE: return is_repeatable(node->operand, budget);
    case NODE_INDEX:
    case NODE_BINARY:
    case NODE_LOGICAL:
    case NODE_ASSIGN:
        return is_repeatable(node->binary.left, budget) && is_repeatable(node->binary.right, budget);
    default: return false;
    }
}

// Closures made in one iteration keep that iteration's variables.
static void gen_next_environment(Generator *g, const Loop *loop)
{
    if (loop->scope && loop->scope->slot_count && loop->head->declaration_form == DECLARE_LET)
        EMIT(g, CopyEnvironment, current_environment(g), current_environment(g));
}

static void gen_repeat(Generator *g, const Loop *loop, bool tests_first)
{
    Control control;
    push_control(g, &control, CONTROL_LOOP);
    LabelId header = new_label(g);
    bool tests_last = loop->test && (!tests_first || is_repeatable(loop->test, &(int){MAX_REPEATED_NODES}));
    if (tests_last && tests_first)
        gen_branch(g, loop->test, false, control.break_label);
    bind_label(g, header);
    if (loop->test && !tests_last)
        gen_branch(g, loop->test, false, control.break_label);
    gen_statement(g, loop->body);
    bind_label(g, control.continue_label);
    gen_next_environment(g, loop);
    if (loop->update)
        gen_effect(g, loop->update);
    if (tests_last)
        gen_branch(g, loop->test, true, header);
    else
        EMIT(g, Jump, header);
    pop_control(g);
    bind_label(g, control.break_label);
}

// A loop with no declaration in its head has a scope with nothing in it.
static OpenScope gen_enter_head(Generator *g, const Loop *loop)
{
    return gen_enter_scope(g, loop->scope ? loop->scope : ARENA_NEW(g->out.arena, Scope));
}

void gen_counting_loop(Generator *g, Node *node)
{
    const Loop *loop = node->loop;
    OpenScope open = gen_enter_head(g, loop);
    Resources *resources = gen_begin_resources(g, loop->scope);
    if (loop->head && loop->head->kind == NODE_DECLARATION)
        gen_declaration(g, loop->head);
    else if (loop->head)
        gen_effect(g, loop->head);
    gen_next_environment(g, loop);
    gen_repeat(g, loop, node->kind != NODE_DO_WHILE);
    gen_end_resources(g, resources);
    gen_leave_scope(g, open);
}

// What a for-in or for-of runs over. The loop's own variables are in their dead zone.
static Reg gen_subject(Generator *g, const Loop *loop)
{
    bool is_visible = false;
    for (const Variable *variable = loop->scope ? loop->scope->first : NULL; variable;
         variable = variable->next)
        is_visible |= (variable->flags & VARIABLE_USED_EARLY) != 0;
    if (!is_visible)
        return gen_expression(g, loop->test, NO_REG);
    Reg subject = new_register(g);
    OpenScope open = gen_enter_head(g, loop);
    gen_into(g, loop->test, subject);
    gen_leave_scope(g, open);
    return subject;
}

// A register for each iteration's value. If it can be, it is the register of the loop's variable.
static Reg new_item_register(Generator *g, const Loop *loop)
{
    Reg item = new_register(g);
    if (!loop->scope || is_pattern(loop->head->list.first->binary.left))
        return item;
    Variable *variable = loop->scope->first;
    if (!(variable->flags & VARIABLE_USED_EARLY))
        variable->reg = item;
    return item;
}

static void gen_iteration(Generator *g, const Loop *loop, Reg item)
{
    OpenScope open = gen_enter_head(g, loop);
    Resources *resources = gen_begin_resources(g, loop->scope);
    if (resources)
        gen_add_resource(g, loop->head->declaration_form, item);
    Node *target = loop->head->kind == NODE_DECLARATION ? loop->head->list.first->binary.left : loop->head;
    locate(g, target);
    gen_bind(g, target, item, loop->scope, NULL);
    gen_statement(g, loop->body);
    gen_end_resources(g, resources);
    gen_leave_scope(g, open);
}

void gen_for_in(Generator *g, Node *node)
{
    const Loop *loop = node->loop;
    if (loop->head->kind == NODE_DECLARATION && !loop->scope)
        gen_declaration(g, loop->head);
    Reg top = register_top(g), subject = gen_subject(g, loop), state = result_above(g, top, NO_REG);
    locate(g, loop->test);
    EMIT(g, ForInPrepare, state, subject);
    Reg key = new_item_register(g, loop);
    Control control;
    push_control(g, &control, CONTROL_LOOP);
    LabelId header = new_label(g);
    bind_label(g, header);
    EMIT(g, ForInNext, key, state);
    EMIT(g, JumpIfHole, key, control.break_label);
    gen_iteration(g, loop, key);
    bind_label(g, control.continue_label);
    EMIT(g, Jump, header);
    pop_control(g);
    bind_label(g, control.break_label);
}

// A builtin `next` is stepped without a result object. Any other is called here, where it can be inlined.
static void gen_step(Generator *g, const Iterator *iterator, Reg item, LabelId done)
{
    LabelId call = new_label(g), has_item = new_label(g);
    if (!iterator->is_async) {
        EMIT(g, JumpIfScriptFunction, iterator->next, call);
        EMIT(g, IteratorStep, item, iterator->object, iterator->next);
        EMIT(g, JumpIfNotHole, item, has_item);
        EMIT(g, Jump, done);
    }
    bind_label(g, call);
    Reg result = new_register(g);
    EMIT(g, CallMethod, result, iterator->next, iterator->object);
    if (iterator->is_async)
        gen_await(g, result, result);
    gen_check_iterator_result(g, result);
    EMIT(g, JumpIfTrue, gen_get_named(g, result, "done", item), done);
    gen_get_named(g, result, "value", item);
    bind_label(g, has_item);
    release_to(g, result);
}

void gen_for_of(Generator *g, Node *node)
{
    const Loop *loop = node->loop;
    Reg subject = gen_subject(g, loop);
    locate(g, loop->test);
    Iterator iterator = gen_get_iterator(g, subject, loop->test, node->flags & NODE_ASYNC);
    Reg item = new_item_register(g, loop);
    LabelId header = new_label(g), done = new_label(g);
    bind_label(g, header);
    gen_step(g, &iterator, item, done);
    Cleanup cleanup;
    Control control;
    gen_begin_closing(g, &cleanup);
    push_control(g, &control, CONTROL_LOOP);
    gen_iteration(g, loop, item);
    bind_label(g, control.continue_label);
    EMIT(g, Jump, header);
    pop_control(g);
    locate(g, loop->test);
    gen_end_closing(g, &cleanup, &iterator);
    bind_label(g, control.break_label);
    gen_close_iterator(g, &iterator);
    bind_label(g, done);
}
