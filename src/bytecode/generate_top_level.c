// generate_top_level.c: declares the variables of a script, module or eval that live outside it.
#include "bytecode/generator.h"

// The scope that receives the variables of a sloppy direct eval, or null for the global object.
static const ScopeInfo *callers_var_scope(const Generator *g)
{
    const ScopeInfo *scope = g->function->outer.scope;
    while (scope && !(is_var_scope(scope->kind) && scope->nearest_dynamic == scope))
        scope = scope->parent.scope;
    return scope;
}

// #sec-evaldeclarationinstantiation
static bool clashes_with_caller(const Generator *g, const SourceName *name, const ScopeInfo *var_scope)
{
    for (const ScopeInfo *scope = g->function->outer.scope; scope; scope = scope->parent.scope) {
        const BindingInfo *binding = scope_info_find(scope, name);
        if (binding && is_lexical_kind(binding->kind))
            return true;
        if (scope == var_scope)
            return binding && scope->kind == SCOPE_PARAMETERS && binding->kind != VARIABLE_FUNCTION_NAME;
    }
    return false;
}

static const BindingInfo *callers_variable(const ScopeInfo *var_scope, const SourceName *name)
{
    const BindingInfo *binding = scope_info_find(var_scope, name);
    return binding && binding->kind != VARIABLE_FUNCTION_NAME ? binding : NULL;
}

static Reg gen_deletable(Generator *g)
{
    return gen_load(g, g->node->traits.form == FORM_SCRIPT ? OP_LoadFalse : OP_LoadTrue, NO_REG);
}

void gen_store_outside(Generator *g, const Variable *variable, Reg value, bool is_from_block)
{
    const ScopeInfo *var_scope = callers_var_scope(g);
    if (is_from_block && clashes_with_caller(g, variable->name, var_scope))
        return;
    const BindingInfo *binding = var_scope ? callers_variable(var_scope, variable->name) : NULL;
    if (binding)
        return gen_store_slot(g, var_scope->depth, (int32_t)binding->slot, value);
    Reg name = gen_string(g, variable->name->text, NO_REG);
    if (var_scope)
        EMIT(g, SetElement, gen_load_slot(g, var_scope->depth, SLOT_DYNAMIC_OBJECT, true, NO_REG), name,
             value);
    else if (is_from_block)
        CALL_RUNTIME(g, NO_REG, HoistToGlobal, name, value);
    else
        CALL_RUNTIME(g, NO_REG, DefineGlobalFunction, name, value, gen_deletable(g));
}

static GlobalForm global_form_of(const Variable *variable)
{
    if (variable->kind != VARIABLE_VAR)
        return variable->kind == VARIABLE_CONST ? GLOBAL_CONST : GLOBAL_LET;
    if (variable->flags & VARIABLE_FUNCTION)
        return GLOBAL_FUNCTION;
    return variable->flags & VARIABLE_ANNEX_B ? GLOBAL_BLOCK_FUNCTION : GLOBAL_VAR;
}

static void gen_declare_in_caller(Generator *g, const ScopeInfo *var_scope, const Variable *variable)
{
    if (callers_variable(var_scope, variable->name))
        return;
    Reg top = register_top(g);
    CALL_RUNTIME(g, NO_REG, DeclareVariable,
                 gen_load_slot(g, var_scope->depth, SLOT_DYNAMIC_OBJECT, true, NO_REG),
                 gen_string(g, variable->name->text, NO_REG));
    release_to(g, top);
}

static void gen_script_declarations(Generator *g)
{
    const ScopeInfo *var_scope = callers_var_scope(g);
    VECTOR(const Variable *) globals = {0};
    for (const Variable *variable = g->node->scope->first; variable && !generator_must_stop(g);
         variable = variable->next) {
        if (!(variable->flags & VARIABLE_GLOBAL))
            continue;
        if (clashes_with_caller(g, variable->name, var_scope)) {
            if (!(variable->flags & VARIABLE_ANNEX_B))
                compile_error_set(&g->parse->error, COMPILE_SYNTAX_ERROR, 0, 0,
                                  "Identifier '%' has already been declared", &variable->name->text);
        } else if (var_scope) {
            gen_declare_in_caller(g, var_scope, variable);
        } else {
            ARENA_PUSH(g->out.arena, &globals, variable);
        }
    }
    if (globals.count == 0)
        return;
    Constant *items = new_constants(&g->out, 2UL * globals.count);
    for (size_t i = 0; i < globals.count && !generator_must_stop(g); i++) {
        items[2 * i] = string_constant(&g->out, globals.items[i]->name->text);
        items[2 * i + 1] = number_constant(global_form_of(globals.items[i]));
    }
    if (generator_must_stop(g))
        return;
    Reg top = register_top(g);
    CALL_RUNTIME(g, NO_REG, DeclareGlobals,
                 gen_constant(g, list_of_constants(items, 2 * globals.count), NO_REG), gen_deletable(g));
    release_to(g, top);
}

// Linking the module makes these variables and their closures, so there is no code.
static void describe_module_variables(Generator *g)
{
    ModuleSyntax *module = g->parse->module;
    Scope *scope = g->node->scope;
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        if (variable->kind == VARIABLE_IMPORT)
            continue;
        variable->slot = (int32_t)module->variables.count;
        ARENA_PUSH(
            g->parse->lasting, &module->variables,
            (ModuleVariable){.name = string_constant(&g->out, variable->name->text).text,
                             .is_var = variable->kind == VARIABLE_VAR || variable->flags & VARIABLE_FUNCTION,
                             .is_constant = variable->kind == VARIABLE_CONST});
    }
    for (Node *node = scope->functions; node; node = node->declared.function->next_hoisted) {
        Variable *variable = node->declared.variable;
        Text name =
            name_from_identifier(&(Node){.kind = NODE_IDENTIFIER, .identifier.name = variable->name}).text;
        module->variables.items[variable->slot].function =
            &gen_function_info(g, node->declared.function, name, false)->info;
    }
    scope->functions = NULL;
}

void gen_top_level_declarations(Generator *g)
{
    if (g->node->traits.form == FORM_MODULE)
        describe_module_variables(g);
    else
        gen_script_declarations(g);
}
