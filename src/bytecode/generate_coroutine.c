// generate_coroutine.c: `await`, `yield` and `yield*`. vm/coroutine.h has the protocol.
#include "bytecode/generator.h"

enum { RESUMED_BY_NEXT, RESUMED_BY_THROW, RESUMED_BY_RETURN };

Reg gen_await(Generator *g, Reg value, Reg hint)
{
    Reg top = register_top(g), promise = CALL_RUNTIME(g, NO_REG, Await, g->coroutine, value);
    Reg result = result_above(g, top, hint);
    EMIT(g, Suspend, result, g->coroutine, promise, top);
    return result;
}

static void gen_await_if_async(Generator *g, Reg value)
{
    if (function_is(g, TRAIT_ASYNC))
        gen_await(g, value, value);
}

// Goes on only if the generator is resumed to return, with the value to return in `received`.
static void gen_suspend(Generator *g, Reg value, Reg received, LabelId resumed)
{
    LabelId returning = new_label(g);
    if (function_is(g, TRAIT_ASYNC))
        value = CALL_RUNTIME(g, received, AsyncYield, g->coroutine, value);
    EMIT(g, Suspend, received, g->coroutine, value, register_top(g));
    EMIT(g, JumpIfResumedToReturn, g->coroutine, returning);
    EMIT(g, Jump, resumed);
    bind_label(g, returning);
    gen_await_if_async(g, received);
}

// Leaves in `method` the one of `iterator` that matches how the generator was resumed.
static void gen_delegated_method(Generator *g, const Iterator *iterator, Reg mode, Reg received, Reg method)
{
    LabelId found = new_label(g), returning = new_label(g);
    EMIT(g, Move, method, iterator->next);
    EMIT(g, JumpIfStrictEqualInt, mode, RESUMED_BY_NEXT, found);
    EMIT(g, JumpIfStrictEqualInt, mode, RESUMED_BY_RETURN, returning);
    EMIT(g, JumpIfNotNullish, gen_get_named(g, iterator->object, "throw", method), found);
    gen_close_iterator(g, iterator);
    THROW_FAULT(g, NoThrowMethod);
    bind_label(g, returning);
    EMIT(g, JumpIfNotNullish, gen_get_named(g, iterator->object, "return", method), found);
    gen_await_if_async(g, received);
    gen_return(g, received);
    bind_label(g, found);
}

// Passes the inner result on, and jumps to `next` with `mode` and `received` set.
static void gen_delegated_suspend(Generator *g, Reg inner, Reg mode, Reg received, LabelId next)
{
    if (function_is(g, TRAIT_ASYNC))
        gen_get_named(g, inner, "value", inner);
    else
        CALL_RUNTIME(g, NO_REG, MarkDelegating, g->coroutine);
    EMIT(g, LoadInt, mode, RESUMED_BY_NEXT);
    TryRange range = emitter_begin_try(&g->out);
    gen_suspend(g, inner, received, next);
    emitter_end_try(&g->out, &range);
    EMIT(g, LoadInt, mode, RESUMED_BY_RETURN);
    EMIT(g, Jump, next);
    emitter_catch(&g->out, &range, received);
    EMIT(g, LoadInt, mode, RESUMED_BY_THROW);
    EMIT(g, Jump, next);
}

// #sec-generator-function-definitions-runtime-semantics-evaluation
static void gen_delegation(Generator *g, Node *node, Reg result)
{
    Reg iterable = gen_expression(g, node->operand, NO_REG);
    locate(g, node);
    Iterator iterator = gen_get_iterator(g, iterable, NULL, function_is(g, TRAIT_ASYNC));
    Reg mode = gen_int(g, RESUMED_BY_NEXT), received = gen_load(g, OP_LoadUndefined, NO_REG),
        inner = new_register(g);
    LabelId next = new_label(g), finished = new_label(g), done = new_label(g);
    bind_label(g, next);
    gen_delegated_method(g, &iterator, mode, received, inner);
    EMIT_LIST(g, OP_CallMethod, &received, 1, inner, inner, iterator.object);
    gen_await_if_async(g, inner);
    gen_check_iterator_result(g, inner);
    EMIT(g, JumpIfTrue, gen_get_named(g, inner, "done", NO_REG), finished);
    gen_delegated_suspend(g, inner, mode, received, next);
    bind_label(g, finished);
    gen_get_named(g, inner, "value", result);
    EMIT(g, JumpIfNotStrictEqualInt, mode, RESUMED_BY_RETURN, done);
    gen_return(g, result);
    bind_label(g, done);
}

static void gen_plain_yield(Generator *g, Node *node, Reg result)
{
    Reg value =
        node->operand ? gen_expression(g, node->operand, result) : gen_load(g, OP_LoadUndefined, result);
    locate(g, node);
    if (function_is(g, TRAIT_ASYNC))
        value = gen_await(g, value, result);
    LabelId resumed = new_label(g);
    gen_suspend(g, value, result, resumed);
    gen_return(g, result);
    bind_label(g, resumed);
}

Reg gen_yield(Generator *g, Node *node, Reg hint)
{
    Reg result = scratch_for(g, hint), top = register_top(g);
    if (node->flags & NODE_DELEGATES)
        gen_delegation(g, node, result);
    else
        gen_plain_yield(g, node, result);
    release_to(g, top);
    return result;
}
