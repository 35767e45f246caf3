// generate_call.c: calls, constructions, direct evals and calls of `super`.
#include "bytecode/generator.h"

// Longer lists go through an array, which keeps frames small.
enum { MAX_ARGUMENT_OPERANDS = 255 };

typedef struct {
    Reg *registers;
    uint32_t count;
    Reg array; // if not NO_REG, it holds them all
} Arguments;

static Arguments gen_arguments(Generator *g, const Node *call)
{
    if (call->flags & NODE_HAS_SPREAD || call->call.count > MAX_ARGUMENT_OPERANDS)
        return (Arguments){.array = gen_array(g, call->call.arguments, call->call.count, NO_REG)};
    Arguments arguments = {arena_alloc_uninitialized(g->out.arena, call->call.count * sizeof(Reg)), 0,
                           NO_REG};
    for (Node *argument = call->call.arguments; argument; argument = argument->next)
        arguments.registers[arguments.count++] =
            gen_operand(g, argument, argument->next ? call->end : argument->end);
    return arguments;
}

static void gen_construct(Generator *g, Reg result, Reg constructor, Reg new_target, Arguments arguments)
{
    if (arguments.array != NO_REG)
        EMIT(g, ConstructSpread, result, constructor, new_target, arguments.array);
    else
        EMIT_LIST(g, OP_Construct, arguments.registers, arguments.count, result, constructor, new_target);
}

Reg gen_new(Generator *g, Node *node, Reg hint)
{
    Reg top = register_top(g), constructor = gen_operand(g, node->call.callee, node->end);
    Arguments arguments = gen_arguments(g, node);
    Reg result = result_above(g, top, hint);
    locate(g, node);
    describe_operand(g, node->call.callee);
    gen_construct(g, result, constructor, constructor, arguments);
    return result;
}

// super(...)

void gen_initialize_fields(Generator *g, Reg instance)
{
    if (!function_is(g, TRAIT_INITIALIZES_FIELDS))
        return;
    Reg top = register_top(g), initializer = gen_implicit(g, WORD_FIELD_INITIALIZER, NO_REG);
    EMIT(g, CallMethod, initializer, initializer, instance);
    release_to(g, top);
}

void gen_forwarding_super_call(Generator *g)
{
    Reg instance = new_register(g), parent = CALL_RUNTIME(g, NO_REG, GetPrototype, REG_CALLEE);
    EMIT(g, NewRestArray, instance, 0);
    gen_construct(g, instance, parent, REG_NEW_TARGET, (Arguments){.array = instance});
    gen_initialize_fields(g, instance);
    EMIT(g, Return, instance);
}

static Reg gen_super_call(Generator *g, Node *node, Reg hint)
{
    Reg instance = scratch_for(g, hint), top = register_top(g);
    Reg parent = CALL_RUNTIME(g, NO_REG, GetPrototype, gen_implicit(g, WORD_CALLEE, NO_REG));
    Arguments arguments = gen_arguments(g, node);
    Reg new_target = gen_implicit(g, WORD_NEW_TARGET, NO_REG);
    locate(g, node);
    gen_construct(g, instance, parent, new_target, arguments);
    LabelId is_first = new_label(g);
    EMIT(g, JumpIfHole, gen_implicit(g, WORD_THIS, NO_REG), is_first);
    THROW_FAULT(g, SuperCalledTwice);
    bind_label(g, is_first);
    gen_initialize(g, resolve_name(g, word_of(g, WORD_THIS)), instance);
    gen_initialize_fields(g, instance);
    release_to(g, top);
    return instance;
}

// Calls

typedef struct {
    Reg function, receiver; // NO_REG for an undefined receiver
} Callee;

static Callee gen_callee(Generator *g, Node *node, uint32_t until);

// (a?.b)() still passes its receiver.
static Callee gen_chained_callee(Generator *g, Node *node, uint32_t until)
{
    Reg function = new_register(g), receiver = gen_load(g, OP_LoadUndefined, NO_REG);
    LabelId outer_exit = gen_begin_chain(g);
    Callee callee = gen_callee(g, node->operand, until);
    EMIT(g, Move, function, callee.function);
    EMIT(g, Move, receiver, callee.receiver);
    gen_end_chain(g, outer_exit, OP_LoadUndefined, function);
    return (Callee){function, receiver};
}

static Callee gen_callee(Generator *g, Node *node, uint32_t until)
{
    if (is_member(node)) {
        Target target = gen_target(g, node, until);
        return (Callee){gen_load_target(g, &target, true, NO_REG), target.receiver};
    }
    if (node->kind == NODE_OPTIONAL_CHAIN && is_member(node->operand))
        return gen_chained_callee(g, node, until);
    Variable *variable = node->kind == NODE_IDENTIFIER ? resolve_name(g, node->identifier.name) : NULL;
    if (!variable || !may_be_shadowed(g, variable))
        return (Callee){gen_operand(g, node, until), NO_REG};
    Reg receiver = new_register(g);
    return (Callee){gen_load_variable(g, node, gen_find_holder(g, variable, receiver), false, NO_REG),
                    receiver};
}

// Gives what to call in place of `function`, which may be the realm's eval.
static Reg gen_resolve_eval(Generator *g, Reg function, Arguments arguments)
{
    Reg source = arguments.count ? arguments.registers[0] : gen_load(g, OP_LoadUndefined, NO_REG);
    if (arguments.array != NO_REG)
        EMIT(g, GetElement, source, arguments.array, gen_int(g, 0));
    Reg site = gen_int(g, (int32_t)g->out.eval_sites.count);
    ARENA_PUSH(g->out.arena, &g->out.eval_sites, (EvalSite){g->link.scope, g->traits & TRAITS_LEXICAL});
    return CALL_RUNTIME(g, site, ResolveEval, function, source, REG_CALLEE, site, current_environment(g));
}

static Reg gen_apply_arguments(Generator *g, Node *node, Callee apply, Reg top, Reg hint)
{
    Reg receiver = gen_expression(g, node->call.arguments, NO_REG), result = result_above(g, top, hint);
    locate(g, node);
    describe_operand(g, node->call.callee);
    EMIT(g, ApplyArguments, result, apply.function, apply.receiver, receiver);
    return result;
}

Reg gen_call(Generator *g, Node *node, Reg hint)
{
    if (node->call.callee->kind == NODE_SUPER)
        return gen_super_call(g, node, hint);
    Reg top = register_top(g);
    Callee callee = gen_callee(g, node->call.callee, node->end);
    gen_optional_link(g, node, callee.function);
    if (g->virtual_arguments && is_apply_of_arguments(node) &&
        is_virtual_arguments(g, node->call.arguments->next))
        return gen_apply_arguments(g, node, callee, top, hint);
    Arguments arguments = gen_arguments(g, node);
    locate(g, node);
    if (node->flags & NODE_DIRECT_EVAL)
        callee.function = gen_resolve_eval(g, callee.function, arguments);
    if (arguments.array != NO_REG && callee.receiver == NO_REG)
        callee.receiver = gen_load(g, OP_LoadUndefined, NO_REG);
    Reg result = result_above(g, top, hint);
    describe_operand(g, node->call.callee);
    if (arguments.array != NO_REG)
        EMIT(g, CallSpread, result, callee.function, callee.receiver, arguments.array);
    else
        EMIT_LIST(g, callee.receiver == NO_REG ? OP_Call : OP_CallMethod, arguments.registers,
                  arguments.count, result, callee.function, callee.receiver);
    return result;
}
