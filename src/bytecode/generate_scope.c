// generate_scope.c: gives the variables of a scope their registers and slots.
#include "bytecode/generator.h"

// Further variables live in environments. Larger frames would cost every call, and the JIT's analyses.
enum { MAX_VARIABLE_REGISTERS = 1000, MAX_COPY_REGISTERS = 64, MAX_ENVIRONMENT_DEPTH = UINT16_MAX };

static bool needs_place(const Variable *variable)
{
    if (variable->flags & VARIABLE_GLOBAL)
        return false;
    return variable->kind != VARIABLE_FUNCTION_NAME || variable->flags & VARIABLE_USED;
}

static bool may_hold_hole(const Variable *variable)
{
    return variable->initialized_at && variable->flags & (VARIABLE_USED_EARLY | VARIABLE_IN_SWITCH);
}

// While only its own function writes a captured variable, a register can save that function the loads.
static bool deserves_copy(const Generator *g, const Variable *variable)
{
    bool is_safe = !(variable->flags & VARIABLE_WRITTEN_ELSEWHERE) && variable->kind < VARIABLE_PRIVATE_FIELD;
    return is_safe && variable->flags & VARIABLE_USED_HERE &&
           (variable->reg || register_top(g) < MAX_COPY_REGISTERS);
}

static void give_register(Generator *g, Variable *variable)
{
    if (!variable->reg) {
        Reg reg = variable->reg = new_register(g);
        if (may_hold_hole(variable))
            EMIT(g, LoadHole, reg);
        else if (variable->kind == VARIABLE_VAR && reg < MASKED_REGISTERS &&
                 variable->scope == g->node->scope)
            g->out.starts_undefined |= (RegisterMask)1 << reg;
        else if (variable->kind == VARIABLE_VAR)
            EMIT(g, LoadUndefined, reg);
    }
    g->out.registers.items[variable->reg] = variable;
}

// Of the captured variables, those with or those without a dead zone.
static void give_slots(Scope *scope, bool with_dead_zone)
{
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        if (variable->flags & VARIABLE_CAPTURED && (variable->initialized_at != 0) == with_dead_zone) {
            variable->slot = (int32_t)scope->slot_count;
            scope->slot_count += variable->kind >= VARIABLE_PRIVATE_GETTER ? 2 : 1;
        }
    }
}

static void make_environment(Generator *g, Scope *scope)
{
    scope->slot_count = scope->reserved_slots + scope->is_dynamic;
    give_slots(scope, false);
    uint32_t undefined_count = scope->slot_count;
    give_slots(scope, true);
    if (scope->slot_count == 0)
        return;
    Reg environment = new_register(g);
    EMIT(g, NewEnvironment, environment, current_environment(g), (int32_t)scope->slot_count,
         (int32_t)undefined_count);
    ARENA_PUSH(g->out.arena, &g->environments, environment);
    g->link = (ScopeLink){.scope = scope_info_new(g->parse->lasting, scope, g->link, g->parse->source)};
    if (g->link.scope->depth > MAX_ENVIRONMENT_DEPTH)
        compile_error_set(&g->parse->error, COMPILE_TOO_DEEP, scope->start, scope->start, "", NULL);
}

OpenScope gen_enter_scope(Generator *g, Scope *scope)
{
    OpenScope open = {scope, g->link, register_top(g)};
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        if (!needs_place(variable))
            continue;
        if (!variable->reg && register_top(g) >= MAX_VARIABLE_REGISTERS)
            variable->flags |= VARIABLE_CAPTURED;
        if (!(variable->flags & VARIABLE_CAPTURED) || deserves_copy(g, variable))
            give_register(g, variable);
        else
            variable->reg = 0;
        variable->shadowed = variable->name->binding;
        variable->name->binding = variable;
    }
    make_environment(g, scope);
    scope->depth = scope_depth(g->link.scope);
    for (Variable *variable = scope->first; variable; variable = variable->next)
        variable->depth = scope->depth;
    if (scope->is_dynamic && scope->kind != SCOPE_WITH) {
        Reg top = register_top(g);
        gen_store_slot(g, scope->depth, SLOT_DYNAMIC_OBJECT, CALL_RUNTIME(g, NO_REG, NewVariableObject));
        release_to(g, top);
    }
    return open;
}

void gen_unbind_scope(Generator *g, OpenScope open)
{
    for (Variable *variable = open.scope->first; variable; variable = variable->next) {
        if (needs_place(variable)) {
            variable->name->binding = variable->shadowed;
            variable->reg = 0;
        }
    }
    g->environments.count -= open.scope->slot_count > 0;
    g->link = open.outer;
}

void gen_leave_scope(Generator *g, OpenScope open)
{
    gen_unbind_scope(g, open);
    release_to(g, open.top);
}

OpenScope gen_enter_hidden_scope(Generator *g, const Word *words, uint32_t count)
{
    Scope *scope = ARENA_NEW(g->out.arena, Scope);
    for (uint32_t i = count; i-- > 0;) {
        Variable *variable = ARENA_NEW(g->out.arena, Variable);
        *variable = (Variable){.name = word_of(g, words[i]),
                               .scope = scope,
                               .next = scope->first,
                               .kind = VARIABLE_IMPLICIT,
                               .flags = VARIABLE_CAPTURED};
        scope->first = variable;
    }
    return gen_enter_scope(g, scope);
}

void gen_hoisted_functions(Generator *g, const Scope *scope)
{
    for (Node *node = scope->functions; node && !generator_must_stop(g);
         node = node->declared.function->next_hoisted) {
        const Variable *variable = node->declared.variable;
        Reg top = register_top(g);
        Reg hint = register_of(variable);
        Reg closure =
            gen_closure(g, node->declared.function, variable->name->text, scope->slot_count > 0, hint);
        locate(g, node);
        if (variable->flags & VARIABLE_GLOBAL)
            gen_store_outside(g, variable, closure, false);
        else
            gen_initialize(g, variable, closure);
        release_to(g, top);
    }
}

typedef struct {
    Reg environment;
    int32_t hops;
} Route;

static Route route_to(const Generator *g, uint32_t depth)
{
    uint32_t outer_depth = scope_depth(g->function->outer.scope);
    if (depth >= outer_depth)
        return (Route){g->environments.items[depth - outer_depth], 0};
    return (Route){REG_ENVIRONMENT, (int32_t)(outer_depth - depth)};
}

Reg gen_load_slot(Generator *g, uint32_t depth, int32_t slot, bool is_constant, Reg hint)
{
    Route route = route_to(g, depth);
    Reg result = result_for(g, hint);
    EMIT_OP(g, is_constant ? OP_GetScopedConstant : OP_GetScoped, result, route.environment, route.hops,
            slot);
    return result;
}

void gen_store_slot(Generator *g, uint32_t depth, int32_t slot, Reg value)
{
    Route route = route_to(g, depth);
    EMIT(g, SetScoped, route.environment, route.hops, slot, value);
}
