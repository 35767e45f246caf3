// variables.c: captured variables and globals, which are constants while they have held only one value.
#include "jit/graph.h"

enum { VARIABLE_CLASSES = ALIAS_FIRST_PROPERTY - ALIAS_FIRST_VARIABLE };

static uint8_t variable_alias(uint32_t number) { return ALIAS_FIRST_VARIABLE + number % VARIABLE_CLASSES; }

static Term *outer_environment(Graph *g, Term *environment, int32_t hops)
{
    for (; hops; hops--) {
        const Environment *known = constant_cell(environment, CELL_Environment);
        if (known)
            environment = constant(g, from_cell(known->parent));
        else if (environment->environment)
            environment = environment->environment;
        else
            environment = tagged_term(
                g, load_word(g, FIELD(environment->node, Environment, parent, ALIAS_IMMUTABLE)), TYPE_ANY);
    }
    return environment;
}

IrAddress scoped_address(IrNode *environment, uint32_t slot)
{
    return ir_at(environment, (int32_t)(offsetof(Environment, slots) + slot * sizeof(Value)),
                 variable_alias(slot));
}

Term *build_get_scoped(Graph *g)
{
    Term *environment = outer_environment(g, input(g, 1), operand(g, 2));
    uint32_t slot = (uint32_t)operand(g, 3);
    const Environment *known = constant_cell(environment, CELL_Environment);
    if (known && current_opcode(g) == OP_GetScopedConstant && !is_hole(known->slots[slot]) &&
        !is_undefined(known->slots[slot]))
        return constant(g, known->slots[slot]);
    return tagged_term(g, load_word(g, scoped_address(environment->node, slot)), TYPE_ANY);
}

void build_set_scoped(Graph *g)
{
    IrNode *environment = outer_environment(g, input(g, 0), operand(g, 1))->node;
    store_term(g, environment, scoped_address(environment, (uint32_t)operand(g, 2)), input(g, 3));
}

static IrAddress watch_binding(Graph *g, Binding *binding)
{
    if (!binding->watchpoint)
        STORE(g->iso, binding, watchpoint, watchpoint_new(g->iso));
    depend_on(g, binding->watchpoint);
    return FIELD(cell_node(g, binding), Binding, value, variable_alias(hash_word((uintptr_t)binding)));
}

// The binding is initialized, and stays so until it is retired.
Term *load_binding(Graph *g, Binding *binding)
{
    IrAddress address = watch_binding(g, binding);
    if (binding->cell.flags & BINDING_REASSIGNED)
        return tagged_term(g, load_word(g, address), TYPE_VALUE);
    ir_note(&g->fn, "constant global");
    return constant(g, binding->value);
}

void store_binding(Graph *g, Binding *binding, Term *value)
{
    IrAddress address = watch_binding(g, binding);
    store_term(g, address.base, address, value);
}

Term *build_get_global(Graph *g)
{
    Binding *binding = resolve_global(g->iso, operand_cache(g, 1));
    return binding && !is_hole(binding->value) ? load_binding(g, binding) : call_slow_path(g);
}

void build_set_global(Graph *g)
{
    Binding *binding = resolve_global(g->iso, operand_cache(g, 1));
    if (binding && binding->cell.flags == BINDING_REASSIGNED)
        store_binding(g, binding, input(g, 0));
    else
        call_slow_path(g);
}
