// generate_function.c: closures, and what a function does before and after its statements.
#include "base/text_search.h"
#include "bytecode/generator.h"

enum { MAX_INFERRED_NAME_LENGTH = 128 };

bool generator_must_stop(Generator *g)
{
    Guard *guard = g->parse->guard;
    if (UNLIKELY(guard_stack_exhausted(guard) || guard_should_stop(guard)))
        compile_error_set(&g->parse->error, guard_should_stop(guard) ? COMPILE_STOPPED : COMPILE_TOO_DEEP, 0,
                          0, "", NULL);
    if (LIKELY(g->parse->error.status == COMPILE_OK))
        return false;
    // The loops that are still under way then emit nothing, and so need no more memory.
    g->out.is_reachable = false;
    return true;
}

// Closures

// The names in a chain of members, without "prototype". It is built from its end.
static Text infer_name(Generator *g, const Node *target)
{
    uint8_t buffer[MAX_INFERRED_NAME_LENGTH], *end = buffer + sizeof buffer, *start = end;
    while (target && (target->kind == NODE_MEMBER || target->kind == NODE_IDENTIFIER)) {
        Text part = target->kind == NODE_MEMBER ? target->member.name->text : target->identifier.name->text;
        target = target->kind == NODE_MEMBER ? target->member.object : NULL;
        if (text_equals_ascii(part, "prototype"))
            continue;
        if (part.length >= (size_t)(start - buffer) || !text_fits_latin1(part))
            break;
        if (start < end)
            *--start = '.';
        text_copy(start -= part.length, false, part);
    }
    return string_constant(&g->out, text_latin1(start, (size_t)(end - start))).text;
}

UnitFunction *gen_function_info(Generator *g, FunctionNode *node, Text name, bool is_hoisted)
{
    if (node->traits.form == FORM_ARROW)
        node->traits.flags |= g->function->traits & TRAIT_INITIALIZES_FIELDS;
    ScopeLink outer = g->link;
    outer.is_hoisted |= is_hoisted;
    UnitFunction *function =
        unit_function_new(g->parse->lasting, node, string_constant(&g->out, name).text, outer);
    function->info.inferred_name = infer_name(g, node->assigned_to);
    if (node->scope)
        ARENA_PUSH(g->out.arena, &g->kept, (KeptFunction){function, node});
    return function;
}

Reg gen_closure(Generator *g, FunctionNode *node, Text name, bool is_hoisted, Reg hint)
{
    Constant constant = {.kind = CONSTANT_FUNCTION,
                         .function = &gen_function_info(g, node, name, is_hoisted)->info};
    Reg result = result_for(g, hint);
    EMIT(g, NewClosure, result, emitter_constant(&g->out, constant), current_environment(g));
    return result;
}

bool is_anonymous_function(const Node *node)
{
    return (node->kind == NODE_FUNCTION && !node->function->name) ||
           (node->kind == NODE_CLASS && !node->class->name);
}

FunctionName name_from_identifier(const Node *target)
{
    if (target->kind != NODE_IDENTIFIER || target->flags & NODE_PARENTHESIZED)
        return NO_FUNCTION_NAME;
    const SourceName *name = target->identifier.name;
    // "*default*" without its stars.
    return (FunctionName){name->word == WORD_DEFAULT_EXPORT ? text_slice(name->text, 1, name->text.length - 1)
                                                            : name->text,
                          NO_REG};
}

Reg gen_named(Generator *g, Node *node, FunctionName name, Reg hint)
{
    if (!is_anonymous_function(node))
        return gen_expression(g, node, hint);
    if (node->kind == NODE_CLASS)
        return gen_class(g, node->class, name, hint);
    Reg closure = gen_closure(g, node->function, name.text, false, hint);
    if (name.key != NO_REG)
        CALL_RUNTIME(g, NO_REG, SetFunctionName, closure, name.key);
    return closure;
}

// The arguments object

typedef enum { ARGUMENTS_NONE, ARGUMENTS_VIRTUAL, ARGUMENTS_UNMAPPED, ARGUMENTS_MAPPED } ArgumentsForm;

static Variable *find_arguments(const FunctionNode *node)
{
    if (node->traits.form == FORM_ARROW || is_top_level_form(node->traits.form))
        return NULL;
    for (Variable *variable = node->scope->first; variable; variable = variable->next)
        if (variable->name->word == WORD_ARGUMENTS)
            return (variable->kind == VARIABLE_IMPLICIT || variable->kind == VARIABLE_VAR) &&
                           !(variable->flags & VARIABLE_FUNCTION)
                       ? variable
                       : NULL;
    return NULL;
}

static bool writes_parameters(const FunctionNode *node)
{
    for (const Variable *variable = node->scope->first; variable; variable = variable->next)
        if (variable->kind == VARIABLE_PARAMETER && variable->flags & (VARIABLE_ASSIGNED | VARIABLE_FUNCTION))
            return true;
    return !(node->traits.flags & TRAIT_SIMPLE_PARAMETERS);
}

static ArgumentsForm choose_arguments_form(const Generator *g, const Variable *arguments)
{
    if (!arguments)
        return ARGUMENTS_NONE;
    bool is_only_read = !(arguments->flags & (VARIABLE_ESCAPES | VARIABLE_ASSIGNED)) &&
                        !(arguments->flags & VARIABLE_ELEMENTS_READ && writes_parameters(g->node));
    if (is_only_read && !(arguments->flags & VARIABLE_CAPTURED) &&
        !function_is(g, TRAIT_ASYNC | TRAIT_GENERATOR))
        return ARGUMENTS_VIRTUAL;
    bool is_mapped =
        !function_is(g, TRAIT_STRICT) && function_is(g, TRAIT_SIMPLE_PARAMETERS) && g->node->parameters;
    return is_mapped && !is_only_read ? ARGUMENTS_MAPPED : ARGUMENTS_UNMAPPED;
}

static Reg gen_mapped_arguments(Generator *g)
{
    uint32_t count = g->node->traits.parameter_count, index = 0;
    Constant *slots = new_constants(&g->out, count);
    // Of parameters with one name, only the last is mapped.
    Constant **by_slot = ARENA_ARRAY(g->out.arena, Constant *, g->node->scope->slot_count);
    for (const Node *parameter = g->node->parameters; parameter; parameter = parameter->next, index++) {
        int32_t slot = parameter->identifier.name->binding->slot;
        if (by_slot[slot])
            by_slot[slot]->number = -1;
        *(by_slot[slot] = &slots[index]) = number_constant(slot);
    }
    Reg result = new_register(g);
    EMIT(g, NewMappedArguments, result, current_environment(g),
         emitter_constant(&g->out, list_of_constants(slots, count)));
    return result;
}

// The prologue

static Reg incoming_register(const Generator *g, const Variable *variable)
{
    if (variable->kind == VARIABLE_FUNCTION_NAME)
        return REG_CALLEE;
    switch (variable->kind == VARIABLE_IMPLICIT ? variable->name->word : WORD_NONE) {
    case WORD_THIS: return g->node->traits.form == FORM_DERIVED_CONSTRUCTOR ? 0 : REG_THIS;
    case WORD_NEW_TARGET: return REG_NEW_TARGET;
    case WORD_CALLEE: return REG_CALLEE;
    default: return 0;
    }
}

// Leaves in its incoming register whatever can stay there.
static void place_incoming_variables(Generator *g, ArgumentsForm form)
{
    const FunctionNode *node = g->node;
    for (Variable *variable = node->scope->first; variable; variable = variable->next) {
        variable->reg = incoming_register(g, variable);
        variable->name->binding = variable;
        if (variable->name->word == WORD_THIS && !variable->reg) {
            variable->initialized_at = UINT32_MAX;
            variable->flags |= VARIABLE_USED_EARLY | VARIABLE_WRITTEN_ELSEWHERE;
        }
        if (variable->kind == VARIABLE_PARAMETER && form == ARGUMENTS_MAPPED)
            variable->flags |= VARIABLE_CAPTURED | VARIABLE_REWRITTEN | VARIABLE_WRITTEN_ELSEWHERE;
    }
    Reg reg = REG_FIRST_PARAMETER;
    for (const Node *parameter = node->parameters; parameter; parameter = parameter->next, reg++) {
        const Node *target = parameter->kind == NODE_ASSIGN ? parameter->binary.left : parameter;
        if (target->kind == NODE_IDENTIFIER &&
            !(target->identifier.name->binding->flags & VARIABLE_USED_EARLY))
            target->identifier.name->binding->reg = reg;
    }
    for (Variable *variable = node->scope->first; variable; variable = variable->next)
        variable->name->binding = NULL;
}

static void gen_implicit_variables(Generator *g)
{
    for (const Variable *variable = g->node->scope->first; variable; variable = variable->next) {
        Reg incoming = incoming_register(g, variable);
        if (incoming == REG_THIS &&
            (!function_is(g, TRAIT_STRICT) || is_top_level_form(g->node->traits.form)))
            EMIT(g, CoerceThis, REG_THIS, REG_THIS);
        if (incoming && variable->flags & VARIABLE_CAPTURED)
            gen_initialize(g, variable, incoming);
    }
}

// Of plain parameters with one name, the last has the register.
static bool needs_store(const Variable *parameter, Reg incoming)
{
    return parameter->flags & VARIABLE_CAPTURED && (!parameter->reg || parameter->reg == incoming);
}

static void gen_parameters(Generator *g)
{
    Reg top = register_top(g), rest = NO_REG, reg = REG_FIRST_PARAMETER;
    for (const Node *parameter = g->node->parameters; parameter; parameter = parameter->next)
        if (parameter->kind == NODE_SPREAD)
            EMIT(g, NewRestArray, rest = new_register(g), (int32_t)g->node->traits.parameter_count);
    for (Node *parameter = g->node->parameters; parameter; parameter = parameter->next, reg++) {
        if (parameter->kind == NODE_SPREAD)
            gen_bind(g, parameter->operand, rest, true, NULL);
        else if (!function_is(g, TRAIT_SIMPLE_PARAMETERS) ||
                 needs_store(parameter->identifier.name->binding, reg))
            gen_bind(g, gen_default(g, parameter, reg), reg, true, NULL);
    }
    release_to(g, top);
}

static OpenScope gen_enter_function_scope(Generator *g)
{
    Variable *arguments = find_arguments(g->node);
    ArgumentsForm form = choose_arguments_form(g, arguments);
    if (arguments && arguments->flags & VARIABLE_WRITTEN)
        arguments->flags |= VARIABLE_REWRITTEN;
    place_incoming_variables(g, form);
    OpenScope open = gen_enter_scope(g, g->node->scope);
    gen_implicit_variables(g);
    Reg top = register_top(g);
    if (form == ARGUMENTS_VIRTUAL)
        g->virtual_arguments = arguments;
    else if (form != ARGUMENTS_NONE)
        gen_initialize(g, arguments,
                       form == ARGUMENTS_MAPPED ? gen_mapped_arguments(g)
                                                : gen_load(g, OP_NewArguments, NO_REG));
    release_to(g, top);
    return open;
}

// The parameter, or `arguments`, whose value a `var` in a separate body starts with.
static const Variable *redeclared_parameter(const Generator *g, const Variable *variable,
                                            const Variable *outer)
{
    bool is_redeclared = variable->kind == VARIABLE_VAR && outer && outer->scope == g->node->scope;
    return is_redeclared && outer->kind != VARIABLE_FUNCTION_NAME ? outer : NULL;
}

static OpenScope gen_enter_body_scope(Generator *g)
{
    Scope *scope = g->node->body_scope;
    for (Variable *variable = scope->first; variable; variable = variable->next)
        if (redeclared_parameter(g, variable, variable->name->binding))
            variable->flags |= VARIABLE_REWRITTEN;
    OpenScope open = gen_enter_scope(g, scope);
    Reg top = register_top(g);
    for (const Variable *variable = scope->first; variable; variable = variable->next, release_to(g, top))
        if (redeclared_parameter(g, variable, variable->shadowed))
            gen_initialize(g, variable, gen_read_variable(g, variable->shadowed, NO_REG));
    return open;
}

static void gen_check_constructed(Generator *g)
{
    Reg top = register_top(g);
    LabelId constructed = new_label(g);
    EMIT(g, JumpIfNotUndefined, REG_NEW_TARGET, constructed);
    if (g->function->info.name.length)
        THROW_FAULT(g, ClassCalled, gen_string(g, g->function->info.name, NO_REG));
    else
        THROW_FAULT(g, AnonymousClassCalled);
    bind_label(g, constructed);
    release_to(g, top);
}

// Bodies

static void gen_return_this(Generator *g, uint32_t position, LabelId if_missing)
{
    const Variable *variable = resolve_name(g, word_of(g, WORD_THIS));
    Reg receiver = gen_read_variable(g, variable, NO_REG);
    if (position < variable->initialized_at)
        EMIT(g, JumpIfHole, receiver, if_missing);
    EMIT(g, Return, receiver);
}

static void gen_derived_epilogue(Generator *g)
{
    LabelId returns_this = new_label(g), returns_primitive = new_label(g), lacks_this = new_label(g);
    gen_return_this(g, g->node->end - 1, lacks_this);
    bind_label(g, g->epilogue);
    EMIT(g, JumpIfUndefined, g->result, returns_this);
    EMIT(g, JumpIfNotObject, g->result, returns_primitive);
    EMIT(g, Return, g->result);
    bind_label(g, returns_primitive);
    THROW_FAULT(g, ConstructorResult);
    bind_label(g, returns_this);
    gen_return_this(g, g->node->start, lacks_this);
    bind_label(g, lacks_this);
    THROW_FAULT(g, SuperNotCalled);
}

static void gen_body(Generator *g)
{
    FunctionNode *node = g->node;
    if (is_top_level_form(node->traits.form))
        gen_top_level_declarations(g);
    gen_hoisted_functions(g, node->body_scope);
    if (function_is(g, TRAIT_GENERATOR)) {
        CALL_RUNTIME(g, g->coroutine, NewCoroutine, REG_CALLEE);
        Reg ignored = new_register(g);
        EMIT(g, Suspend, ignored, g->coroutine, g->coroutine, register_top(g));
    }
    if (node->class)
        gen_field_initializer_body(g);
    gen_scope_body(g, node->body_scope, node->body);
    if (node->traits.form != FORM_DERIVED_CONSTRUCTOR)
        gen_return(g, g->completion);
}

static void gen_scopes_and_body(Generator *g)
{
    FunctionNode *node = g->node;
    OpenScope open = gen_enter_function_scope(g);
    if (node->traits.form == FORM_BASE_CONSTRUCTOR)
        gen_initialize_fields(g, REG_THIS);
    gen_parameters(g);
    if (node->body_scope == node->scope) {
        gen_body(g);
    } else {
        OpenScope body = gen_enter_body_scope(g);
        gen_body(g);
        gen_leave_scope(g, body);
    }
    if (node->traits.form == FORM_DERIVED_CONSTRUCTOR)
        gen_derived_epilogue(g);
    gen_leave_scope(g, open);
}

static void gen_async_function(Generator *g)
{
    CALL_RUNTIME(g, g->coroutine, NewCoroutine, REG_CALLEE);
    TryRange range = emitter_begin_try(&g->out);
    gen_scopes_and_body(g);
    emitter_end_try(&g->out, &range);
    bind_label(g, g->epilogue);
    EMIT(g, Return, CALL_RUNTIME(g, g->result, AsyncResolve, g->coroutine, g->result));
    emitter_catch(&g->out, &range, g->result);
    EMIT(g, Return, CALL_RUNTIME(g, g->result, AsyncReject, g->coroutine, g->result));
}

static void begin_function(Generator *g, const UnitFunction *function, FunctionNode *node)
{
    emitter_reset(&g->out);
    g->function = function;
    g->traits = function->traits;
    g->node = node;
    g->link = function->outer;
    g->virtual_arguments = NULL;
    g->environments.count = 0;
    ARENA_PUSH(g->out.arena, &g->environments, REG_ENVIRONMENT);
    while (g->outer_names.count)
        VECTOR_POP(&g->outer_names)->binding = NULL;
    for (uint32_t i = 0; i < REG_FIRST_PARAMETER + node->traits.parameter_count; i++)
        new_register(g);
    FunctionForm form = node->traits.form;
    bool is_plain_async = function_is(g, TRAIT_ASYNC) && !function_is(g, TRAIT_GENERATOR);
    g->out.place.position = node->start;
    g->coroutine = function_is(g, TRAIT_ASYNC | TRAIT_GENERATOR) ? new_register(g) : NO_REG;
    g->result = is_plain_async || form == FORM_DERIVED_CONSTRUCTOR ? new_register(g) : NO_REG;
    g->completion =
        is_top_level_form(form) && form != FORM_MODULE ? gen_load(g, OP_LoadUndefined, NO_REG) : NO_REG;
    g->epilogue = new_label(g);
}

static const Bytecode *generate_one(Generator *g, const UnitFunction *function, FunctionNode *node)
{
    begin_function(g, function, node);
    if (is_class_constructor_form(node->traits.form))
        gen_check_constructed(g);
    if (node->is_default_constructor && node->traits.form == FORM_DERIVED_CONSTRUCTOR)
        gen_forwarding_super_call(g);
    else if (function_is(g, TRAIT_ASYNC) && !function_is(g, TRAIT_GENERATOR))
        gen_async_function(g);
    else
        gen_scopes_and_body(g);
    if (g->out.register_count > MAX_REGISTERS)
        compile_error_set(&g->parse->error, COMPILE_TOO_DEEP, node->start, node->start, "", NULL);
    return generator_must_stop(g) ? NULL : emitter_finish(&g->out, node->traits.parameter_count, node->start);
}

const Bytecode *generate_bytecode(const Unit *unit, Parse *parse, const UnitFunction *function,
                                  FunctionNode *node)
{
    Generator generator = {
        .out = {.parse = parse, .arena = &parse->tree_arena}, .unit = unit, .parse = parse};
    const Bytecode *bytecode = generate_one(&generator, function, node);
    while (generator.kept.count && parse->error.status == COMPILE_OK) {
        KeptFunction inner = VECTOR_POP(&generator.kept);
        inner.function->info.bytecode = generate_one(&generator, inner.function, inner.node);
    }
    return parse->error.status == COMPILE_OK ? bytecode : NULL;
}
