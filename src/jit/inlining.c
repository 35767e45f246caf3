// inlining.c: decides which calls to inline, and builds the callee's bytecode in place of them.
//
// Sizes are in units of bytecode. A tiny callee takes no more code than its call would.
#include "jit/graph.h"

enum {
    TINY_UNITS = 40,
    SMALL_UNITS = 130,
    MAX_UNITS = 260,
    MAX_UNITS_IN_LOOP = 500,
    BUDGET_UNITS = 700,
    SMALL_BUDGET_NODES = 5000,
    TINY_BUDGET_NODES = 20000,
    MAX_DEPTH = 8,
    MAX_INLINED_ARGUMENTS = 32,
};

static uint32_t count_activations(const Scope *scope, const Code *code)
{
    uint32_t count = 0;
    for (; scope; scope = scope->caller)
        count += scope->code == code && !scope->walk;
    return count;
}

bool should_inline(Graph *g, const Code *code, CallTerms call)
{
    const FunctionInfo *info = code->info;
    const Scope *scope = g->scope;
    if (!code->body || info->is_async || info->is_generator || code->script->realm != g->realm ||
        scope->depth >= MAX_DEPTH || call.arguments.count > MAX_INLINED_ARGUMENTS ||
        (g->fn.current && g->fn.current->cold))
        return false;
    const Bytecode *bytecode = info->bytecode;
    uint32_t units = bytecode->length;
    if (count_activations(scope, code) > (units <= TINY_UNITS))
        return false;
    if (units <= TINY_UNITS)
        return g->fn.node_count < TINY_BUDGET_NODES && analysis_of(g, code);
    bool is_warm = code->warmth || code->compiled || code->budget < BUDGET_SLICE / 2;
    // The smaller the callee, the more of its time is the call.
    bool fits = units <= SMALL_UNITS ? g->fn.node_count < SMALL_BUDGET_NODES
                                     : g->inlined_units + units <= BUDGET_UNITS;
    return is_warm && units <= (scope->loop_depth ? MAX_UNITS_IN_LOOP : MAX_UNITS) && fits &&
           analysis_of(g, code);
}

static Term *environment_of(Graph *g, Term *closure)
{
    const Function *function = constant_object(closure, CLASS_Function);
    if (function)
        return constant(g, from_cell(function->environment));
    return closure->environment
               ? closure->environment
               : tagged_term(g, load_word(g, FIELD(closure->node, Function, environment, ALIAS_IMMUTABLE)),
                             TYPE_ANY);
}

Term *inline_call(Graph *g, Code *code, CallTerms call)
{
    Scope *caller = g->scope;
    ir_note(&g->fn, "inlining");
    g->last_merge.phi = NULL;
    IrExit *caller_exit = snapshot(g, EXIT_INLINING);
    const Function *function = constant_object(call.callee, CLASS_Function);
    Scope *scope = begin_function(g, code,
                                  (SourceFrame){code, function ? from_cell(function) : VALUE_UNDEFINED,
                                                (uint16_t)call.arguments.count, call.new_target,
                                                !call.new_target && call.receiver != g->undefined});
    scope->caller_exit = caller_exit;
    scope->call = call;
    scope->depth = caller->depth + 1;
    scope->loop_depth = caller->loop_depth;
    scope->registers[REG_ENVIRONMENT] = environment_of(g, call.callee);
    scope->registers[REG_NEW_TARGET] = call.new_target ? call.new_target : g->undefined;
    scope->registers[REG_CALLEE] = call.callee;
    scope->registers[REG_THIS] = call.receiver;
    for (uint32_t i = 0; i < MIN(call.arguments.count, code->parameter_count); i++)
        scope->registers[REG_FIRST_PARAMETER + i] = call.arguments.items[i];
    if (scope->analysis->bytecode->length > SMALL_UNITS)
        g->inlined_units += scope->analysis->bytecode->length;
    build_body(g);
    g->scope = caller;
    if (g->gave_up)
        ir_suspend(&g->fn);
    return meet(g, &scope->returns);
}
