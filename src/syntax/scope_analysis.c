// scope_analysis.c: declares variables, and learns how each is used as its scope closes.
//
// Closing a scope resolves the references made inside it and leaves one reference for each name that it does
// not declare. So the cost is linear in the source for any usual depth of nesting.
#include "syntax/parser_internal.h"

Scope *open_scope(Parser *p, ScopeKind kind, Origin origin)
{
    Scope *scope = ARENA_NEW(p->arena, Scope);
    scope->kind = kind;
    scope->start = origin.position;
    scope->parent = p->scope;
    scope->nesting = p->scope ? p->scope->nesting + 1 : 0;
    scope->first_reference = origin.first_reference;
    scope->first_block_function = p->block_functions.count;
    return p->scope = scope;
}

static Variable *variable_in(const Scope *scope, const SourceName *name)
{
    return name->binding && name->binding->scope == scope ? name->binding : NULL;
}

// `link` is the place for it among the declarations of its name, which go from inner to outer.
static Variable *add_variable(Parser *p, Scope *scope, SourceName *name, VariableKind kind, Variable **link)
{
    Variable *variable = ARENA_NEW(p->arena, Variable);
    variable->name = name;
    variable->scope = scope;
    variable->kind = kind;
    variable->shadowed = *link;
    *link = variable;
    *(scope->last ? &scope->last->next : &scope->first) = variable;
    return scope->last = variable;
}

static void note_write(Variable *variable)
{
    variable->flags |= variable->flags & VARIABLE_WRITTEN ? VARIABLE_REWRITTEN : VARIABLE_WRITTEN;
}

static void fail_redeclared(Parser *p, const SourceName *name, uint32_t start, uint32_t end)
{
    fail_naming(p, start, end, "Identifier '%' has already been declared", name->text);
}

static Variable *declare_var(Parser *p, SourceName *name, uint32_t start, uint32_t end)
{
    Scope *scope = p->function->var_scope;
    Variable **link = &name->binding;
    for (; *link && (*link)->scope->nesting > scope->nesting; link = &(*link)->shadowed)
        if ((*link)->kind != VARIABLE_CATCH)
            fail_redeclared(p, name, start, end);
    Variable *variable =
        *link && (*link)->scope == scope ? *link : add_variable(p, scope, name, VARIABLE_VAR, link);
    if (is_lexical_kind(variable->kind))
        fail_redeclared(p, name, start, end);
    variable->last_var_position = start + 1;
    return variable;
}

// Whether a lexical declaration in the current scope clashes with an earlier declaration outside it.
static bool clashes_with_outer(const Parser *p, const SourceName *name)
{
    const Scope *scope = p->scope;
    bool shares_parent_names = scope->kind == SCOPE_BODY || scope->kind == SCOPE_CATCH_BODY;
    const Variable *outer = name->binding;
    if (outer && shares_parent_names && outer->scope == scope->parent)
        return true;
    // A `var` inside this scope was hoisted past it.
    while (outer && outer->scope->nesting > p->function->var_scope->nesting)
        outer = outer->shadowed;
    return outer && outer->last_var_position > scope->start;
}

Variable *declare(Parser *p, SourceName *name, VariableKind kind, uint32_t start, uint32_t end)
{
    if (kind == VARIABLE_VAR)
        return declare_var(p, name, start, end);
    Variable *variable = variable_in(p->scope, name);
    if (variable && kind == VARIABLE_PARAMETER)
        defer_error(&p->function->duplicate_parameter, start, end,
                    "Duplicate parameter name not allowed in this context");
    else if (variable || (is_lexical_kind(kind) && clashes_with_outer(p, name)))
        fail_redeclared(p, name, start, end);
    if (!variable)
        variable = add_variable(p, p->scope, name, kind, &name->binding);
    if (kind == VARIABLE_PARAMETER || kind == VARIABLE_CATCH)
        note_write(variable);
    return variable;
}

void declare_function(Parser *p, Node *declaration, SourceName *name, uint32_t name_start, uint32_t name_end)
{
    Scope *scope = p->scope;
    bool is_lexical = !is_var_scope(scope->kind) || p->function->traits->form == FORM_MODULE;
    bool is_plain = !(declaration->declared.function->traits.flags & (TRAIT_ASYNC | TRAIT_GENERATOR));
    // #sec-block-level-function-declarations-web-legacy-compatibility-semantics
    bool is_legacy = is_lexical && is_plain && !is_strict(p);
    Variable *variable = variable_in(scope, name);
    if (!(is_legacy && variable && variable->flags & VARIABLE_PLAIN_FUNCTION))
        variable =
            declare(p, name, is_lexical ? VARIABLE_BLOCK_FUNCTION : VARIABLE_VAR, name_start, name_end);
    variable->flags |= VARIABLE_FUNCTION | (is_legacy ? VARIABLE_PLAIN_FUNCTION : 0);
    note_write(variable);
    *(scope->last_function ? &scope->last_function->declared.function->next_hoisted : &scope->functions) =
        declaration;
    scope->last_function = declaration;
    declaration->declared.variable = variable;
    if (is_legacy)
        VECTOR_PUSH(p->guard, &p->block_functions, declaration);
}

void mark_initialized(Parser *p, Variable *previous, bool has_value)
{
    for (Variable *variable = previous ? previous->next : p->scope->first; variable;
         variable = variable->next) {
        variable->initialized_at = p->previous_end;
        if (has_value)
            note_write(variable);
    }
}

void mark_assigned(Parser *p, const Node *identifier)
{
    Reference *reference = &p->references.items[identifier->identifier.reference];
    reference->flags |= REFERENCE_WRITES | (p->function->loop_depth ? REFERENCE_REWRITES : 0);
    if (p->lazy_depth == 0)
        VECTOR_PUSH(p->guard, &p->parse->assignments, (Assignment){reference->name, p->previous_end});
}

void use_implicit(Parser *p, Word word)
{
    add_reference(p, word_name(p, word), p->previous_end, REFERENCE_ESCAPES);
}

void note_direct_eval(Parser *p, uint32_t position)
{
    p->after_eval = position + 1;
    for (int word = WORD_THIS; word <= WORD_ARGUMENTS; word++)
        use_implicit(p, word);
    if (!is_strict(p)) {
        p->function->after_sloppy_eval = position + 1;
        p->function->var_scope->is_dynamic = p->function->var_scope->kind != SCOPE_TOP_LEVEL;
    }
}

// Drops the functions in inner blocks that a declaration of `scope` keeps from being hoisted past it.
static void filter_block_functions(Parser *p, const Scope *scope)
{
    uint32_t kept = scope->first_block_function;
    for (uint32_t i = kept; i < p->block_functions.count; i++) {
        Node *declaration = p->block_functions.items[i];
        const Variable *own = declaration->declared.variable, *other = variable_in(scope, own->name);
        if (!other || other == own || !is_lexical_kind(other->kind))
            p->block_functions.items[kept++] = declaration;
    }
    p->block_functions.count = kept;
}

static void hoist_block_functions(Parser *p, Scope *scope)
{
    FunctionForm form = p->function->traits->form;
    for (uint32_t i = scope->first_block_function; i < p->block_functions.count; i++) {
        Node *declaration = p->block_functions.items[i];
        SourceName *name = declaration->declared.variable->name;
        Variable *variable = variable_in(scope, name);
        const Variable *parameter =
            scope->kind == SCOPE_BODY && !variable ? variable_in(scope->parent, name) : variable;
        if (variable && scope->kind == SCOPE_BODY && variable->shadowed &&
            variable->shadowed->scope == scope->parent)
            parameter = variable->shadowed;
        if (parameter && parameter->kind == VARIABLE_PARAMETER)
            continue;
        if (name->word == WORD_ARGUMENTS && form != FORM_ARROW && !is_top_level_form(form))
            continue;
        if (!variable) {
            variable = add_variable(p, scope, name, VARIABLE_VAR, &name->binding);
            variable->flags = VARIABLE_ANNEX_B;
        }
        variable->flags |= VARIABLE_WRITTEN | VARIABLE_REWRITTEN | VARIABLE_ASSIGNED;
        declaration->declared.outer_var = variable;
    }
    p->block_functions.count = scope->first_block_function;
}

static void apply_reference(Variable *variable, const Reference *reference)
{
    variable->flags |= VARIABLE_USED;
    if (reference->flags & REFERENCE_FROM_INNER)
        variable->flags |= VARIABLE_CAPTURED;
    if (reference->flags & REFERENCE_FROM_HERE)
        variable->flags |= VARIABLE_USED_HERE;
    if (reference->flags & REFERENCE_INNER_WRITES)
        variable->flags |= VARIABLE_WRITTEN_ELSEWHERE;
    if (reference->flags & REFERENCE_ESCAPES)
        variable->flags |= VARIABLE_ESCAPES;
    if (reference->flags & REFERENCE_READS_ELEMENTS)
        variable->flags |= VARIABLE_ELEMENTS_READ;
    if (reference->position < variable->initialized_at)
        variable->flags |= VARIABLE_USED_EARLY;
    if (reference->flags & REFERENCE_WRITES && variable->kind != VARIABLE_CONST) {
        note_write(variable);
        variable->flags |=
            VARIABLE_ASSIGNED | (reference->flags & REFERENCE_REWRITES ? VARIABLE_REWRITTEN : 0);
    }
}

static void merge_reference(Reference *into, const Reference *other)
{
    if (into->flags & other->flags & REFERENCE_WRITES)
        into->flags |= REFERENCE_REWRITES;
    into->flags |= other->flags;
    into->position = MIN(into->position, other->position);
}

// Whether `function` itself supplies the implicit variable.
static bool supplies(const FunctionNode *function, Word word)
{
    FunctionForm form = function->traits.form;
    if (has_lexical_this(form) || form == FORM_MODULE)
        return false;
    return is_top_level_form(form) ? word == WORD_THIS : true;
}

// `function` is null unless `scope` is its outermost.
static void resolve_references(Parser *p, Scope *scope, FunctionNode *function)
{
    Reference *references = p->references.items;
    uint32_t first = scope->first_reference, kept = first;
    for (uint32_t i = first; i < p->references.count; i++) {
        Reference reference = references[i];
        SourceName *name = reference.name;
        if (reference.flags & REFERENCE_CANCELLED)
            continue;
        Variable *variable = variable_in(scope, name);
        if (!variable && function && is_implicit_variable(name->word) && supplies(function, name->word)) {
            if (name->word == WORD_HOME_OBJECT) {
                if (function->traits.flags & TRAIT_ALLOWS_SUPER_PROPERTY)
                    function->traits.flags |= TRAIT_USES_HOME_OBJECT;
                continue;
            }
            variable = add_variable(p, scope, name, VARIABLE_IMPLICIT, &name->binding);
        }
        if (variable) {
            apply_reference(variable, &reference);
            continue;
        }
        if (function)
            reference.flags = seen_from_outside(reference.flags);
        uint32_t hint = name->reference_hint;
        if (hint >= first && hint < kept && references[hint].name == name) {
            merge_reference(&references[hint], &reference);
        } else {
            name->reference_hint = kept;
            references[kept++] = reference;
        }
    }
    p->references.count = kept;
}

static bool lives_elsewhere(const Parser *p, const Variable *variable)
{
    if (variable->scope->kind != SCOPE_TOP_LEVEL || variable->kind == VARIABLE_IMPLICIT)
        return false;
    FunctionForm form = p->function->traits->form;
    return form == FORM_SCRIPT || form == FORM_MODULE || (variable->kind == VARIABLE_VAR && !is_strict(p));
}

static void release_variables(Parser *p, Scope *scope)
{
    bool contains_eval = p->after_eval > scope->start;
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        variable->name->binding = variable->shadowed;
        if (contains_eval)
            variable->flags |= VARIABLE_USED | VARIABLE_USED_EARLY | VARIABLE_CAPTURED | VARIABLE_ESCAPES |
                               (variable->kind == VARIABLE_CONST
                                    ? 0
                                    : VARIABLE_REWRITTEN | VARIABLE_ASSIGNED | VARIABLE_WRITTEN_ELSEWHERE);
        if (scope->kind == SCOPE_SWITCH && variable->initialized_at)
            variable->flags |= VARIABLE_IN_SWITCH;
        if (lives_elsewhere(p, variable))
            variable->flags = (variable->flags & ~VARIABLE_CAPTURED) | VARIABLE_GLOBAL;
    }
    p->scope = scope->parent;
}

static void settle_block_functions(Parser *p, Scope *scope)
{
    if (LIKELY(p->block_functions.count == scope->first_block_function))
        return;
    if (scope->first)
        filter_block_functions(p, scope);
    if (is_var_scope(scope->kind))
        hoist_block_functions(p, scope);
}

void close_scope(Parser *p, Scope *scope)
{
    settle_block_functions(p, scope);
    if (scope->first && !has_failed(p))
        resolve_references(p, scope, NULL);
    release_variables(p, scope);
}

void close_function_scope(Parser *p, Scope *scope, FunctionNode *function)
{
    if (guard_should_stop(p->guard))
        fail_interrupted(p);
    settle_block_functions(p, scope);
    SourceName *name = function->name;
    if (function->traits.flags & TRAIT_BINDS_OWN_NAME && !variable_in(scope, name) &&
        name->word != WORD_ARGUMENTS)
        add_variable(p, scope, name, VARIABLE_FUNCTION_NAME, &name->binding);
    if (p->after_eval > scope->start)
        function->traits.flags |= TRAIT_CONTAINS_EVAL;
    if (!has_failed(p))
        resolve_references(p, scope, function);
    release_variables(p, scope);
}
