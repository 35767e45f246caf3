// generate_control.c: jumps that leave statements, and the cleanups that they pass on their way.
//
// A cleanup is a `finally` block, the disposal of resources, or the closing of an iterator. A jump out of its
// range goes to an entry of its own after the range, which runs the cleanup and then takes the jump further.
#include "bytecode/generator.h"

enum { CAME_NORMALLY, CAME_BY_THROW, CAME_BY_FIRST_EXIT };

void push_control(Generator *g, Control *control, ControlKind kind)
{
    *control = (Control){
        .outer = g->control, .kind = kind, .break_label = new_label(g), .continue_label = new_label(g)};
    g->control = control;
}

static LabelId entry_for(Generator *g, Control *cleanup, Control *target, LabelId destination)
{
    for (uint32_t i = 0; i < cleanup->exits.count; i++)
        if (cleanup->exits.items[i].destination == destination)
            return cleanup->exits.items[i].entry;
    ARENA_PUSH(g->out.arena, &cleanup->exits, (Exit){target, destination, new_label(g)});
    return VECTOR_LAST(&cleanup->exits).entry;
}

static Control *cleanup_before(const Generator *g, const Control *target)
{
    for (Control *control = g->control; control != target; control = control->outer)
        if (control->kind == CONTROL_CLEANUP)
            return control;
    return NULL;
}

// Where to jump first, on the way to `destination`.
static LabelId way_out(Generator *g, Control *target, LabelId destination)
{
    Control *cleanup = cleanup_before(g, target);
    return cleanup ? entry_for(g, cleanup, target, destination) : destination;
}

LabelId label_of_jump(Generator *g, const Node *node)
{
    bool is_break = node->kind == NODE_BREAK;
    Control *target = g->control, *outermost_loop = NULL;
    for (;; target = target->outer) {
        if (target->kind == CONTROL_LOOP)
            outermost_loop = target;
        if (node->label.name ? target->name == node->label.name
                             : outermost_loop || (is_break && target->kind == CONTROL_SWITCH))
            break;
    }
    return is_break ? way_out(g, target, target->break_label)
                    : way_out(g, outermost_loop, outermost_loop->continue_label);
}

void gen_return(Generator *g, Reg value)
{
    Control *cleanup = cleanup_before(g, NULL);
    Reg carrier = cleanup ? cleanup->value : g->result;
    if (carrier == NO_REG)
        return EMIT_OP(g, value == NO_REG ? OP_ReturnUndefined : OP_Return, value);
    if (value == NO_REG)
        EMIT(g, LoadUndefined, carrier);
    else
        gen_move(g, carrier, value);
    EMIT(g, Jump, way_out(g, NULL, g->epilogue));
}

static void gen_resume_exit(Generator *g, const Cleanup *cleanup, Exit exit)
{
    if (exit.target)
        EMIT(g, Jump, way_out(g, exit.target, exit.destination));
    else
        gen_return(g, cleanup->control.value);
}

static void begin_cleanup(Generator *g, Cleanup *cleanup, Reg value)
{
    push_control(g, &cleanup->control, CONTROL_CLEANUP);
    cleanup->control.value = value;
    cleanup->range = emitter_begin_try(&g->out);
}

static void end_cleanup_range(Generator *g, Cleanup *cleanup)
{
    emitter_end_try(&g->out, &cleanup->range);
    pop_control(g);
}

// Cleanups that are generated once, for all the ways to reach them

static void begin_finally(Generator *g, Cleanup *cleanup)
{
    cleanup->token = new_register(g);
    begin_cleanup(g, cleanup, gen_load(g, OP_LoadUndefined, NO_REG));
}

// The cleanup's own code comes between this and end_finally().
static void enter_finally(Generator *g, Cleanup *cleanup)
{
    end_cleanup_range(g, cleanup);
    LabelId start = new_label(g);
    cleanup->completes_normally = g->out.is_reachable;
    EMIT(g, LoadInt, cleanup->token, CAME_NORMALLY);
    EMIT(g, Jump, start);
    for (uint32_t i = 0; i < cleanup->control.exits.count; i++) {
        bind_label(g, cleanup->control.exits.items[i].entry);
        EMIT(g, LoadInt, cleanup->token, CAME_BY_FIRST_EXIT + (int32_t)i);
        EMIT(g, Jump, start);
    }
    emitter_catch(&g->out, &cleanup->range, cleanup->control.value);
    EMIT(g, LoadInt, cleanup->token, CAME_BY_THROW);
    bind_label(g, start);
}

static void end_finally(Generator *g, const Cleanup *cleanup)
{
    LabelId done = new_label(g);
    if (cleanup->completes_normally)
        EMIT(g, JumpIfStrictEqualInt, cleanup->token, CAME_NORMALLY, done);
    for (uint32_t i = 0; i < cleanup->control.exits.count; i++) {
        LabelId other = new_label(g);
        EMIT(g, JumpIfNotStrictEqualInt, cleanup->token, CAME_BY_FIRST_EXIT + (int32_t)i, other);
        gen_resume_exit(g, cleanup, cleanup->control.exits.items[i]);
        bind_label(g, other);
    }
    EMIT(g, Rethrow, cleanup->control.value);
    bind_label(g, done);
    release_to(g, cleanup->token);
}

static void gen_try_catch(Generator *g, Node *body, Node *handler)
{
    TryRange range = emitter_begin_try(&g->out);
    gen_statement(g, body);
    emitter_end_try(&g->out, &range);
    LabelId done = new_label(g);
    EMIT(g, Jump, done);
    Reg exception = new_register(g);
    emitter_catch(&g->out, &range, exception);
    gen_reset_completion(g);
    OpenScope open = gen_enter_scope(g, handler->block.scope);
    if (handler->block.subject)
        gen_bind(g, handler->block.subject, exception, true, NULL);
    gen_statement(g, handler->block.body);
    gen_leave_scope(g, open);
    release_to(g, exception);
    bind_label(g, done);
}

// Its value counts only if it jumps out.
static void gen_finalizer(Generator *g, Node *block)
{
    if (g->completion == NO_REG)
        return gen_statement(g, block);
    Reg saved = new_register(g);
    EMIT(g, Move, saved, g->completion);
    gen_reset_completion(g);
    gen_statement(g, block);
    EMIT(g, Move, g->completion, saved);
}

void gen_try(Generator *g, Node *node)
{
    if (!node->attempt.finalizer)
        return gen_try_catch(g, node->attempt.body, node->attempt.handler);
    Cleanup cleanup;
    begin_finally(g, &cleanup);
    if (node->attempt.handler)
        gen_try_catch(g, node->attempt.body, node->attempt.handler);
    else
        gen_statement(g, node->attempt.body);
    enter_finally(g, &cleanup);
    gen_finalizer(g, node->attempt.finalizer);
    end_finally(g, &cleanup);
}

// Resources

Resources *gen_begin_resources(Generator *g, const Scope *scope)
{
    if (!scope || !scope->has_using)
        return NULL;
    Resources *resources = ARENA_NEW(g->out.arena, Resources);
    resources->outer = g->resources;
    resources->is_async = scope->has_await_using;
    resources->stack = CALL_RUNTIME(g, NO_REG, NewDisposeScope);
    begin_finally(g, &resources->cleanup);
    return g->resources = resources;
}

void gen_add_resource(Generator *g, DeclarationForm form, Reg value)
{
    const Reg operands[] = {g->resources->stack, value};
    gen_runtime_call(g, NO_REG, form == DECLARE_USING ? RUNTIME_AddDisposable : RUNTIME_AddAsyncDisposable,
                     operands, 2);
}

static void gen_dispose_async(Generator *g, Reg stack, Reg error)
{
    LabelId next = new_label(g), done = new_label(g);
    bind_label(g, next);
    Reg pending = CALL_RUNTIME(g, NO_REG, DisposeAsync, stack, error);
    EMIT(g, JumpIfHole, pending, done);
    EMIT(g, LoadHole, error);
    TryRange range = emitter_begin_try(&g->out);
    gen_await(g, pending, pending);
    emitter_end_try(&g->out, &range);
    EMIT(g, Jump, next);
    emitter_catch(&g->out, &range, error);
    EMIT(g, Jump, next);
    bind_label(g, done);
}

void gen_end_resources(Generator *g, Resources *resources)
{
    if (!resources)
        return;
    Cleanup *cleanup = &resources->cleanup;
    enter_finally(g, cleanup);
    LabelId dispose = new_label(g);
    Reg error = gen_load(g, OP_LoadHole, NO_REG);
    EMIT(g, JumpIfNotStrictEqualInt, cleanup->token, CAME_BY_THROW, dispose);
    EMIT(g, Move, error, cleanup->control.value);
    bind_label(g, dispose);
    if (resources->is_async)
        gen_dispose_async(g, resources->stack, error);
    else
        CALL_RUNTIME(g, error, Dispose, resources->stack, error);
    end_finally(g, cleanup);
    g->resources = resources->outer;
}

// Iterators

Reg gen_get_named(Generator *g, Reg object, const char *name, Reg hint)
{
    Reg result = result_for(g, hint);
    EMIT(g, GetProperty, result, object,
         name_constant(g, name_intern(&g->parse->names, text_latin1(name, strlen(name)))));
    return result;
}

Iterator gen_get_iterator(Generator *g, Reg iterable, const Node *source, bool is_async)
{
    Reg object = new_register(g);
    if (source)
        describe_operand(g, source);
    if (is_async)
        CALL_RUNTIME(g, object, GetAsyncIterator, iterable);
    else
        EMIT(g, GetIterator, object, iterable);
    return (Iterator){object, gen_get_named(g, object, "next", NO_REG), NO_REG, is_async};
}

void gen_check_iterator_result(Generator *g, Reg result)
{
    Reg top = register_top(g);
    LabelId is_object = new_label(g);
    EMIT(g, JumpIfObject, result, is_object);
    THROW_FAULT(g, IteratorResult, result);
    bind_label(g, is_object);
    release_to(g, top);
}

void gen_close_iterator(Generator *g, const Iterator *iterator)
{
    LabelId done = new_label(g);
    Reg result = new_register(g);
    if (iterator->done != NO_REG)
        EMIT(g, JumpIfTrue, iterator->done, done);
    if (iterator->is_async) {
        EMIT(g, JumpIfNullish, gen_get_named(g, iterator->object, "return", result), done);
        EMIT(g, CallMethod, result, result, iterator->object);
        gen_check_iterator_result(g, gen_await(g, result, result));
    } else {
        CALL_RUNTIME(g, result, CloseIterator, iterator->object);
    }
    bind_label(g, done);
    release_to(g, result);
}

void gen_begin_closing(Generator *g, Cleanup *cleanup) { begin_cleanup(g, cleanup, new_register(g)); }

void gen_end_closing(Generator *g, Cleanup *cleanup, const Iterator *iterator)
{
    end_cleanup_range(g, cleanup);
    for (uint32_t i = 0; i < cleanup->control.exits.count; i++) {
        bind_label(g, cleanup->control.exits.items[i].entry);
        gen_close_iterator(g, iterator);
        gen_resume_exit(g, cleanup, cleanup->control.exits.items[i]);
    }
    // The first exception wins over any that closing throws.
    emitter_catch(&g->out, &cleanup->range, cleanup->control.value);
    TryRange closing = emitter_begin_try(&g->out);
    gen_close_iterator(g, iterator);
    emitter_end_try(&g->out, &closing);
    EMIT(g, Rethrow, cleanup->control.value);
    emitter_catch(&g->out, &closing, new_register(g));
    EMIT(g, Rethrow, cleanup->control.value);
}
