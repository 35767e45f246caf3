// generate_expression.c: the dispatch on kinds of expression, and the simple ones among them.
#include <math.h>

#include "bytecode/generator.h"

bool is_int_literal(const Node *node, int32_t *value)
{
    if (node->kind != NODE_NUMBER || !(node->number >= INT32_MIN && node->number <= INT32_MAX))
        return false;
    *value = (int32_t)node->number;
    return *value == node->number && !(*value == 0 && signbit(node->number));
}

Reg gen_int(Generator *g, int32_t value)
{
    Reg result = new_register(g);
    EMIT(g, LoadInt, result, value);
    return result;
}

static Reg gen_constant_at(Generator *g, int32_t index, Reg hint)
{
    Reg result = result_for(g, hint);
    EMIT(g, LoadConstant, result, index);
    return result;
}

Reg gen_constant(Generator *g, Constant constant, Reg hint)
{
    return gen_constant_at(g, emitter_constant(&g->out, constant), hint);
}

Reg gen_string(Generator *g, Text text, Reg hint)
{
    return gen_constant_at(g, name_constant(g, name_intern(&g->parse->names, text)), hint);
}

static Reg gen_number(Generator *g, const Node *node, Reg hint)
{
    int32_t value;
    if (!is_int_literal(node, &value))
        return gen_constant(g, number_constant(node->number), hint);
    Reg result = result_for(g, hint);
    EMIT(g, LoadInt, result, value);
    return result;
}

static Reg gen_bigint(Generator *g, const Node *node, Reg hint)
{
    Constant constant = string_constant(&g->out, node->string.text);
    constant.kind = CONSTANT_BIGINT;
    return gen_constant(g, constant, hint);
}

Reg gen_runtime_call(Generator *g, Reg hint, RuntimeCall call, const Reg *operands, uint32_t count)
{
    Reg result = result_for(g, hint);
    EMIT_LIST(g, OP_CallRuntime, operands, count, result, call);
    return result;
}

void gen_optional_link(Generator *g, const Node *node, Reg value)
{
    if (node->flags & NODE_OPTIONAL)
        EMIT(g, JumpIfNullish, value, g->chain_exit);
}

LabelId gen_begin_chain(Generator *g)
{
    LabelId outer_exit = g->chain_exit;
    g->chain_exit = new_label(g);
    return outer_exit;
}

void gen_end_chain(Generator *g, LabelId outer_exit, Opcode op, Reg result)
{
    LabelId done = new_label(g);
    EMIT(g, Jump, done);
    bind_label(g, g->chain_exit);
    EMIT_OP(g, op, result);
    bind_label(g, done);
    g->chain_exit = outer_exit;
}

static Reg gen_optional_chain(Generator *g, Node *node, Reg hint)
{
    Reg result = result_for(g, hint);
    LabelId outer_exit = gen_begin_chain(g);
    gen_into(g, node->operand, result);
    gen_end_chain(g, outer_exit, OP_LoadUndefined, result);
    return result;
}

static void gen_into_or_effect(Generator *g, Node *node, Reg result)
{
    if (result == NO_REG)
        gen_effect(g, node);
    else
        gen_into(g, node, result);
}

// With NO_REG, only for its effects.
static Reg gen_conditional(Generator *g, Node *node, Reg result)
{
    LabelId done = new_label(g);
    for (; node->kind == NODE_CONDITIONAL; node = node->branch.otherwise) {
        LabelId otherwise = new_label(g);
        gen_branch(g, node->branch.test, false, otherwise);
        gen_into_or_effect(g, node->branch.then, result);
        EMIT(g, Jump, done);
        bind_label(g, otherwise);
    }
    gen_into_or_effect(g, node, result);
    bind_label(g, done);
    return result;
}

Node *gen_all_but_last(Generator *g, Node *sequence)
{
    Node *item = sequence->list.first;
    for (; item->next; item = item->next)
        gen_effect(g, item);
    return item;
}

static Reg gen_import(Generator *g, Node *node, Reg hint)
{
    Reg specifier = gen_operand(g, node->binary.left, node->end);
    Reg options = node->binary.right ? gen_expression(g, node->binary.right, NO_REG)
                                     : gen_load(g, OP_LoadUndefined, NO_REG);
    locate(g, node);
    return CALL_RUNTIME(g, hint, Import, REG_CALLEE, specifier, options);
}

static Reg gen_await_expression(Generator *g, Node *node, Reg hint)
{
    Reg value = gen_expression(g, node->operand, NO_REG);
    locate(g, node);
    return gen_await(g, value, hint);
}

Reg gen_expression(Generator *g, Node *node, Reg hint)
{
    if (generator_must_stop(g))
        return result_for(g, hint);
    switch (node->kind) {
    case NODE_IDENTIFIER: return gen_identifier(g, node, false, hint);
    case NODE_NUMBER: return gen_number(g, node, hint);
    case NODE_STRING: return gen_string(g, node->string.text, hint);
    case NODE_BIGINT: return gen_bigint(g, node, hint);
    case NODE_NULL: return gen_load(g, OP_LoadNull, hint);
    case NODE_TRUE: return gen_load(g, OP_LoadTrue, hint);
    case NODE_FALSE: return gen_load(g, OP_LoadFalse, hint);
    case NODE_ELISION: return gen_load(g, OP_LoadHole, hint);
    case NODE_REGEXP: return gen_regexp(g, node, hint);
    case NODE_THIS: return gen_this(g, node->start, hint);
    case NODE_NEW_TARGET: return gen_implicit(g, WORD_NEW_TARGET, hint);
    case NODE_IMPORT_META: return CALL_RUNTIME(g, hint, ImportMeta, REG_CALLEE);
    case NODE_IMPORT_CALL: return gen_import(g, node, hint);
    case NODE_TEMPLATE: return gen_template(g, node, hint);
    case NODE_TEMPLATE_OBJECT: return gen_template_object(g, node, hint);
    case NODE_ARRAY: return gen_array(g, node->list.first, node->list.count, hint);
    case NODE_OBJECT: return gen_object(g, node, hint);
    case NODE_FUNCTION:
        return gen_closure(g, node->function,
                           node->function->name ? node->function->name->text : NO_FUNCTION_NAME.text, false,
                           hint);
    case NODE_CLASS:
        return gen_class(
            g, node->class,
            node->class->name ? (FunctionName){node->class->name->text, NO_REG} : NO_FUNCTION_NAME, hint);
    case NODE_MEMBER:
    case NODE_PRIVATE_MEMBER:
    case NODE_INDEX: return gen_member(g, node, hint);
    case NODE_CALL: return gen_call(g, node, hint);
    case NODE_NEW: return gen_new(g, node, hint);
    case NODE_OPTIONAL_CHAIN: return gen_optional_chain(g, node, hint);
    case NODE_UNARY: return gen_unary(g, node, hint);
    case NODE_UPDATE: return gen_update(g, node, true, hint);
    case NODE_BINARY: return gen_binary(g, node, hint);
    case NODE_LOGICAL: return gen_logical(g, node, hint);
    case NODE_ASSIGN: return gen_assignment(g, node, hint);
    case NODE_CONDITIONAL: return gen_conditional(g, node, result_for(g, hint));
    case NODE_SEQUENCE: return gen_expression(g, gen_all_but_last(g, node), hint);
    case NODE_YIELD: return gen_yield(g, node, hint);
    case NODE_AWAIT: return gen_await_expression(g, node, hint);
    default: UNREACHABLE();
    }
}

void gen_into(Generator *g, Node *node, Reg destination)
{
    Reg top = register_top(g);
    gen_move(g, destination, gen_expression(g, node, destination));
    release_to(g, top);
}

void gen_effect(Generator *g, Node *node)
{
    if (generator_must_stop(g))
        return;
    Reg top = register_top(g);
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_STRING: break;
    case NODE_UPDATE: gen_update(g, node, false, NO_REG); break;
    case NODE_LOGICAL: gen_logical_effect(g, node); break;
    case NODE_CONDITIONAL: gen_conditional(g, node, NO_REG); break;
    case NODE_SEQUENCE: gen_effect(g, gen_all_but_last(g, node)); break;
    default: gen_expression(g, node, NO_REG);
    }
    release_to(g, top);
}

Reg gen_stabilize(Generator *g, Reg value, uint32_t start, uint32_t end)
{
    const Variable *variable = variable_in_register(g, value);
    if (!variable || !(variable->flags & VARIABLE_ASSIGNED) ||
        !is_assigned_between(g, variable->name, start, end))
        return value;
    Reg copy = new_register(g);
    EMIT(g, Move, copy, value);
    return copy;
}

Reg gen_operand(Generator *g, Node *node, uint32_t until)
{
    return gen_stabilize(g, gen_expression(g, node, NO_REG), node->end, until);
}
