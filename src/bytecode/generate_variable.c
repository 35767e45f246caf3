// generate_variable.c: reads and writes variables, with the checks that each use needs.
//
// Every name resolves here, once and for all. Where a `with` or a sloppy eval may shadow it, the bytecode
// asks their objects first.
#include "base/text_search.h"
#include "bytecode/generator.h"

enum { MAX_ASSIGNMENTS_SEARCHED = 32 };
#define ALWAYS_CHECKED UINT32_MAX

static Variable *import_outer_variable(Generator *g, SourceName *name)
{
    Variable *variable = ARENA_NEW(g->out.arena, Variable);
    variable->name = name;
    ScopeLink link = g->function->outer;
    const BindingInfo *binding = scope_link_resolve(&link, name);
    if (!binding) {
        variable->flags = VARIABLE_GLOBAL;
        return variable;
    }
    variable->kind = binding->kind;
    variable->flags = binding->flags;
    variable->slot = (int32_t)binding->slot;
    variable->depth = link.scope->depth;
    // A closure that is made after a declaration has run can never see its dead zone.
    bool is_in_order = !link.is_hoisted && !link.is_foreign && !(binding->flags & VARIABLE_IN_SWITCH);
    variable->initialized_at =
        is_in_order || !binding->initialized_at ? binding->initialized_at : ALWAYS_CHECKED;
    return variable;
}

Variable *resolve_name(Generator *g, SourceName *name)
{
    if (!name->binding) {
        name->binding = import_outer_variable(g, name);
        ARENA_PUSH(g->out.arena, &g->outer_names, name);
    }
    return name->binding;
}

bool is_assigned_between(const Generator *g, const SourceName *name, uint32_t start, uint32_t end)
{
    const Assignment *assignments = g->parse->assignments.items;
    uint32_t count = g->parse->assignments.count, first = 0;
    for (uint32_t high = count; first < high;) {
        uint32_t middle = (first + high) / 2;
        if (assignments[middle].position <= start)
            first = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = first; i < count && assignments[i].position <= end; i++)
        if (assignments[i].name == name || i - first == MAX_ASSIGNMENTS_SEARCHED)
            return true;
    return false;
}

static bool scope_may_shadow(const ScopeInfo *dynamic, const Variable *variable)
{
    // The name of a function expression lies just outside what an eval in the function declares.
    return dynamic && dynamic->depth + (variable->kind == VARIABLE_FUNCTION_NAME) > variable->depth;
}

static const ScopeInfo *nearest_dynamic(const ScopeInfo *scope)
{
    return scope ? scope->nearest_dynamic : NULL;
}

bool may_be_shadowed(const Generator *g, const Variable *variable)
{
    return scope_may_shadow(nearest_dynamic(g->link.scope), variable);
}

bool is_undefined_literal(Generator *g, const Node *node)
{
    if (node->kind == NODE_UNARY)
        return node->token == TOKEN_VOID && node->operand->kind == NODE_NUMBER;
    if (!is_identifier_word(node, WORD_UNDEFINED))
        return false;
    const Variable *variable = resolve_name(g, node->identifier.name);
    const ModuleSyntax *module = g->unit->enclosing_module;
    return variable->flags & VARIABLE_GLOBAL && !may_be_shadowed(g, variable) &&
           !(module && module->shadows_undefined);
}

static bool needs_check(const Variable *variable, uint32_t position)
{
    if (position < variable->initialized_at)
        return true;
    return variable->flags & VARIABLE_IN_SWITCH && variable->initialized_at <= variable->scope->clause_start;
}

static bool is_writable(const Variable *variable)
{
    return variable->kind != VARIABLE_CONST && variable->kind != VARIABLE_FUNCTION_NAME;
}

Reg assignable_register(Generator *g, const Node *node)
{
    if (node->kind != NODE_IDENTIFIER)
        return NO_REG;
    const Variable *variable = resolve_name(g, node->identifier.name);
    bool is_plain =
        is_writable(variable) && !needs_check(variable, node->start) && !may_be_shadowed(g, variable);
    return is_plain ? register_of(variable) : NO_REG;
}

Reg gen_find_holder(Generator *g, Variable *variable, Reg receiver)
{
    Reg holder = new_register(g), top = register_top(g), found = new_register(g);
    Reg name = gen_string(g, variable->name->text, NO_REG);
    LabelId done = new_label(g);
    for (const ScopeInfo *scope = nearest_dynamic(g->link.scope);
         scope_may_shadow(scope, variable) && !generator_must_stop(g);
         scope = nearest_dynamic(scope->parent.scope)) {
        gen_load_slot(g, scope->depth, SLOT_DYNAMIC_OBJECT, true, holder);
        if (receiver != NO_REG && scope->kind == SCOPE_WITH)
            EMIT(g, Move, receiver, holder);
        else if (receiver != NO_REG)
            EMIT(g, LoadUndefined, receiver);
        EMIT(g, JumpIfTrue, CALL_RUNTIME(g, found, HasBinding, holder, name), done);
    }
    EMIT(g, LoadUndefined, holder);
    if (receiver != NO_REG)
        EMIT(g, LoadUndefined, receiver);
    bind_label(g, done);
    release_to(g, top);
    return holder;
}

Reg gen_read_variable(Generator *g, const Variable *variable, Reg hint)
{
    if (variable->reg)
        return variable->reg;
    return gen_load_slot(g, variable->depth, variable->slot, !(variable->flags & VARIABLE_REWRITTEN), hint);
}

static Reg gen_read_checked(Generator *g, const Variable *variable, SourceName *name, uint32_t position,
                            Reg hint)
{
    if (!needs_check(variable, position))
        return gen_read_variable(g, variable, hint);
    Reg value = gen_read_variable(g, variable, variable->reg ? NO_REG : scratch_for(g, hint));
    g->out.place.position = position;
    EMIT(g, CheckInitialized, value, name_constant(g, name));
    return value;
}

static Reg gen_load_declared(Generator *g, const Node *node, bool allows_absence, Reg hint)
{
    SourceName *name = node->identifier.name;
    const Variable *variable = resolve_name(g, name);
    if (!(variable->flags & VARIABLE_GLOBAL))
        return gen_read_checked(g, variable, name, node->start, hint);
    Reg result = result_for(g, hint);
    locate(g, node);
    EMIT_OP(g, allows_absence ? OP_GetGlobalOrUndefined : OP_GetGlobal, result, name_constant(g, name));
    return result;
}

Reg gen_load_variable(Generator *g, const Node *node, Reg holder, bool allows_absence, Reg hint)
{
    if (holder == NO_REG)
        return gen_load_declared(g, node, allows_absence, hint);
    Reg result = result_for(g, hint), top = register_top(g);
    LabelId declared = new_label(g), done = new_label(g);
    EMIT(g, JumpIfUndefined, holder, declared);
    CALL_RUNTIME(g, result, GetBinding, holder, gen_string(g, node->identifier.name->text, NO_REG),
                 gen_strictness(g));
    EMIT(g, Jump, done);
    bind_label(g, declared);
    gen_move(g, result, gen_load_declared(g, node, allows_absence, result));
    bind_label(g, done);
    release_to(g, top);
    return result;
}

Reg gen_identifier(Generator *g, const Node *node, bool allows_absence, Reg hint)
{
    Variable *variable = resolve_name(g, node->identifier.name);
    if (UNLIKELY(may_be_shadowed(g, variable))) {
        locate(g, node);
        return gen_load_variable(g, node, gen_find_holder(g, variable, NO_REG), allows_absence, hint);
    }
    if (UNLIKELY(variable->name->word == WORD_UNDEFINED) && is_undefined_literal(g, node))
        return gen_load(g, OP_LoadUndefined, hint);
    return gen_load_declared(g, node, allows_absence, hint);
}

void gen_initialize(Generator *g, const Variable *variable, Reg value)
{
    if (variable->flags & VARIABLE_GLOBAL)
        EMIT(g, InitGlobal, value, name_constant(g, variable->name));
    else if (variable->flags & VARIABLE_CAPTURED)
        gen_store_slot(g, variable->depth, variable->slot, value);
    if (variable->reg)
        gen_move(g, variable->reg, value);
}

// An import shares the exporter's binding, so the binding cannot say that it is read-only.
static bool is_import(const Generator *g, const SourceName *name)
{
    const ModuleSyntax *module = g->unit->enclosing_module;
    for (uint32_t i = 0; module && i < module->imports.count; i++)
        if (text_equals(module->imports.items[i].local_name, name->text))
            return true;
    return false;
}

static void gen_assign_declared(Generator *g, const Node *node, Reg value)
{
    SourceName *name = node->identifier.name;
    const Variable *variable = resolve_name(g, name);
    if (variable->flags & VARIABLE_GLOBAL) {
        if (is_import(g, name))
            THROW_FAULT(g, ConstantAssigned);
        EMIT(g, SetGlobal, value, name_constant(g, name));
        return mark_if_strict(g);
    }
    if (needs_check(variable, node->start))
        gen_read_checked(g, variable, name, node->start, NO_REG);
    if (is_writable(variable))
        gen_initialize(g, variable, value);
    else if (variable->kind == VARIABLE_CONST || function_is(g, TRAIT_STRICT))
        THROW_FAULT(g, ConstantAssigned);
}

void gen_assign_variable(Generator *g, const Node *node, Reg holder, Reg value)
{
    if (holder == NO_REG)
        return gen_assign_declared(g, node, value);
    LabelId declared = new_label(g), done = new_label(g);
    EMIT(g, JumpIfUndefined, holder, declared);
    CALL_RUNTIME(g, NO_REG, SetBinding, holder, gen_string(g, node->identifier.name->text, NO_REG), value,
                 gen_strictness(g));
    EMIT(g, Jump, done);
    bind_label(g, declared);
    gen_assign_declared(g, node, value);
    bind_label(g, done);
}

Reg gen_delete_variable(Generator *g, const Node *node, Reg hint)
{
    Variable *variable = resolve_name(g, node->identifier.name);
    Reg result = result_for(g, hint), name = gen_string(g, variable->name->text, NO_REG);
    LabelId declared = new_label(g), done = new_label(g);
    if (may_be_shadowed(g, variable)) {
        Reg holder = gen_find_holder(g, variable, NO_REG);
        EMIT(g, JumpIfUndefined, holder, declared);
        EMIT(g, Delete, result, holder, name);
        EMIT(g, Jump, done);
    }
    bind_label(g, declared);
    if (variable->flags & VARIABLE_GLOBAL)
        CALL_RUNTIME(g, result, DeleteGlobal, name);
    else
        EMIT(g, LoadFalse, result);
    bind_label(g, done);
    return result;
}

Reg gen_implicit(Generator *g, Word word, Reg hint)
{
    return gen_read_variable(g, resolve_name(g, word_of(g, word)), hint);
}

Reg gen_this(Generator *g, uint32_t position, Reg hint)
{
    const Variable *variable = resolve_name(g, word_of(g, WORD_THIS));
    // Only a module declares none.
    if (variable->flags & VARIABLE_GLOBAL)
        return gen_load(g, OP_LoadUndefined, hint);
    if (position >= variable->initialized_at)
        return gen_read_variable(g, variable, hint);
    return gen_read_checked(g, variable, name_intern(&g->parse->names, text_latin1("this", 4)), position,
                            hint);
}
