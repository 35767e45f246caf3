// parse_function.c: functions of every form, and their summaries.
//
// The first parse of a source summarizes each function and then frees its tree, unless the function looks as
// if it will be called at once. A later parse keeps the tree of one function, and skips those inside it.
#include "base/limits.h"
#include "syntax/parser_internal.h"

static uint16_t traits_of_form(FunctionForm form)
{
    enum { METHOD = TRAIT_ALLOWS_NEW_TARGET | TRAIT_ALLOWS_SUPER_PROPERTY };
    switch (form) {
    case FORM_ARROW: return 0;
    case FORM_NORMAL: return TRAIT_ALLOWS_NEW_TARGET;
    case FORM_DERIVED_CONSTRUCTOR: return METHOD | TRAIT_ALLOWS_SUPER_CALL;
    case FORM_FIELD_INITIALIZER:
    case FORM_STATIC_BLOCK: return METHOD | TRAIT_BANS_ARGUMENTS;
    default: return METHOD;
    }
}

FunctionNode *new_function(Parser *p, FunctionForm form, uint16_t flags, uint32_t start)
{
    uint16_t inherited = TRAIT_IN_MODULE | (form == FORM_ARROW ? TRAITS_LEXICAL : TRAIT_STRICT);
    FunctionNode *function = ARENA_NEW(p->arena, FunctionNode);
    function->traits.form = form;
    function->traits.flags =
        flags | TRAIT_SIMPLE_PARAMETERS | traits_of_form(form) | (p->function->traits->flags & inherited);
    function->start = start;
    return function;
}

Node *function_node(Parser *p, FunctionNode *function)
{
    Node *node = new_node(p, NODE_FUNCTION, function->start);
    node->function = function;
    return finish_node(p, node);
}

void enter_function(Parser *p, FunctionState *state, FunctionNode *function)
{
    *state = (FunctionState){
        .outer = p->function,
        .traits = &function->traits,
        .await_is_operator = function->traits.flags & TRAIT_ASYNC || function->traits.form == FORM_MODULE,
    };
    p->function = state;
}

// Summaries

static void summarize(Parser *p, FunctionNode *function, Origin origin)
{
    uint32_t count = p->references.count - origin.first_reference;
    FunctionSummary *summary =
        arena_alloc_uninitialized(p->parse->lasting, sizeof(FunctionSummary) + count * sizeof(FreeVariable));
    *summary = (FunctionSummary){
        .traits = function->traits, .start = origin.position, .end = function->end, .free_count = count};
    for (uint32_t i = 0; i < count; i++) {
        const Reference *reference = &p->references.items[origin.first_reference + i];
        bool is_implicit = is_implicit_variable(reference->name->word);
        summary->free[i] = (FreeVariable){is_implicit ? reference->name->word : reference->position,
                                          is_implicit, (reference->flags & REFERENCE_WRITES) != 0};
    }
    while (p->summaries.count && VECTOR_LAST(&p->summaries)->start > summary->start) {
        FunctionSummary *inner = VECTOR_POP(&p->summaries);
        inner->next = summary->first_inner;
        summary->first_inner = inner;
    }
    VECTOR_PUSH(p->guard, &p->summaries, summary);
    function->summary = summary;
}

// Has the effect on the scopes around it that parsing the function would have.
static void skip_function(Parser *p, FunctionNode *function)
{
    const FunctionSummary *summary = p->next_skipped;
    p->next_skipped = summary->next;
    function->summary = summary;
    function->traits = summary->traits;
    function->end = summary->end;
    for (uint32_t i = 0; i < summary->free_count; i++) {
        FreeVariable free = summary->free[i];
        SourceName *name =
            free.is_implicit ? word_name(p, free.where) : scanner_name_at(&p->scanner, free.where);
        uint32_t flags = seen_from_outside(REFERENCE_ESCAPES | (free.is_assigned ? REFERENCE_WRITES : 0));
        VECTOR_PUSH(p->guard, &p->references, (Reference){name, summary->start, flags});
    }
    if (summary->traits.flags & TRAIT_CONTAINS_EVAL)
        p->after_eval = summary->end;
    p->scanner.position = p->scanner.token.end = summary->end;
    advance(p);
}

Node *skip_arrow_function(Parser *p)
{
    FunctionNode *function = new_function(p, FORM_ARROW, 0, current(p)->start);
    skip_function(p, function);
    return function_node(p, function);
}

// What it takes to drop a function's tree afterwards.
typedef struct {
    FunctionState state;
    Origin origin;
    ArenaMark mark;
    bool is_lazy;
} FunctionParse;

static void begin_function(Parser *p, FunctionParse *parse, FunctionNode *function, Origin origin,
                           bool is_eager)
{
    parse->origin = origin;
    parse->mark = arena_mark(p->arena);
    parse->is_lazy = !p->is_reparse && (!is_eager || p->lazy_depth > 0);
    p->lazy_depth += parse->is_lazy;
    enter_function(p, &parse->state, function);
    parse->state.var_scope = function->scope = function->body_scope = open_scope(p, SCOPE_FUNCTION, origin);
}

// A closure can read a parameter at any time, so also after an `apply` has written to the arguments object.
static void escape_arguments_if_parameter_captured(Scope *scope)
{
    bool is_captured = false;
    // The parameters come first.
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        is_captured |= variable->kind == VARIABLE_PARAMETER && variable->flags & VARIABLE_CAPTURED;
        if (is_captured && variable->name->word == WORD_ARGUMENTS)
            variable->flags |= VARIABLE_ESCAPES;
    }
}

static void end_function(Parser *p, FunctionParse *parse, FunctionNode *function)
{
    function->end = p->previous_end;
    if (function->traits.form == FORM_DERIVED_CONSTRUCTOR)
        use_implicit(p, WORD_THIS);
    if (function->body_scope != function->scope) {
        // A `var arguments` starts as the arguments object.
        const Variable *arguments = word_name(p, WORD_ARGUMENTS)->binding;
        bool redeclares_arguments =
            arguments && arguments->scope == function->body_scope && function->traits.form != FORM_ARROW;
        close_scope(p, function->body_scope);
        if (redeclares_arguments)
            use_implicit(p, WORD_ARGUMENTS);
    }
    close_function_scope(p, function->scope, function);
    if (p->function->applies_arguments && !is_strict(p))
        escape_arguments_if_parameter_captured(function->scope);
    leave_function(p);
    if (!p->is_reparse && !has_failed(p))
        summarize(p, function, parse->origin);
    if (parse->is_lazy) {
        p->lazy_depth--;
        arena_rewind(p->arena, parse->mark);
        function->scope = function->body_scope = NULL;
        function->parameters = function->body = NULL;
    }
}

// Parameters and bodies

// #sec-static-semantics-containsexpression
static bool contains_expression(const Node *node)
{
    switch (node->kind) {
    case NODE_ASSIGN: return true;
    case NODE_SPREAD: return contains_expression(node->operand);
    case NODE_PROPERTY: return node->flags & NODE_COMPUTED || contains_expression(node->property.value);
    case NODE_ARRAY:
    case NODE_OBJECT:
        // The recursion is shallower than the one that parsed the pattern.
        for (const Node *item = node->list.first; item; item = item->next)
            if (contains_expression(item))
                return true;
        return false;
    default: return false;
    }
}

// `previous` was the last variable of the scope before the parameter was declared.
static void add_parameter(Parser *p, FunctionNode *function, const Node *parameter, Variable *previous)
{
    FunctionTraits *traits = &function->traits;
    if (parameter->kind != NODE_IDENTIFIER)
        traits->flags &= ~TRAIT_SIMPLE_PARAMETERS;
    if (parameter->kind != NODE_IDENTIFIER && contains_expression(parameter))
        function->scope->kind = SCOPE_PARAMETERS;
    if (parameter->kind != NODE_SPREAD) {
        if (parameter->kind != NODE_ASSIGN && traits->length == traits->parameter_count)
            traits->length++;
        if (++traits->parameter_count > MAX_PARAMETERS)
            fail_on(p, parameter, "Too many parameters in function definition");
    }
    // Only an expression among the parameters can see one that is not yet initialized.
    if (function->scope->kind == SCOPE_PARAMETERS)
        for (Variable *variable = previous ? previous->next : function->scope->first; variable;
             variable = variable->next)
            variable->initialized_at = parameter->end;
}

static void check_accessor_parameters(Parser *p, const FunctionNode *function, NodeList parameters,
                                      uint32_t start)
{
    if (function->traits.form == FORM_GETTER && parameters.count != 0)
        fail_at(p, start, p->previous_end, "Getter must not have any formal parameters.");
    if (function->traits.form == FORM_SETTER && parameters.count != 1)
        fail_at(p, start, p->previous_end, "Setter must have exactly one formal parameter.");
    else if (function->traits.form == FORM_SETTER && parameters.first->kind == NODE_SPREAD)
        fail_at(p, start, p->previous_end, "Setter function argument must not be a rest parameter");
}

static void parse_parameters(Parser *p, FunctionNode *function)
{
    uint32_t start = current(p)->start;
    NodeList parameters = {0};
    p->function->in_parameters = true;
    expect(p, TOKEN_LEFT_PAREN);
    while (until(p, TOKEN_RIGHT_PAREN)) {
        Variable *previous = function->scope->last;
        list_add(&parameters, parse_binding_element(p, VARIABLE_PARAMETER, TOKEN_RIGHT_PAREN));
        add_parameter(p, function, parameters.last, previous);
        expect_comma_or(p, TOKEN_RIGHT_PAREN);
    }
    p->function->in_parameters = false;
    function->parameters = parameters.first;
    check_accessor_parameters(p, function, parameters, start);
}

static void open_body_scope(Parser *p, FunctionNode *function)
{
    if (function->scope->kind == SCOPE_PARAMETERS)
        p->function->var_scope = function->body_scope = open_scope(p, SCOPE_BODY, origin_here(p));
}

static void parse_braced_body(Parser *p, FunctionNode *function)
{
    bool allowed_in = allow_in(p, true);
    expect(p, TOKEN_LEFT_BRACE);
    function->body = parse_body(p, TOKEN_RIGHT_BRACE);
    expect(p, TOKEN_RIGHT_BRACE);
    allow_in(p, allowed_in);
}

// A directive in the body can make the parameters and the name strict after the fact.
static void check_signature(Parser *p, const FunctionNode *function)
{
    if (is_strict(p))
        raise_pending(p, p->function->strict_error);
    if (is_strict(p) || function->traits.form != FORM_NORMAL || !has_trait(p, TRAIT_SIMPLE_PARAMETERS))
        raise_pending(p, p->function->duplicate_parameter);
}

// The parts of a text for the Function constructor must each be well formed on their own.
static void check_dynamic_function(Parser *p, bool is_dynamic, uint32_t expected_end, const char *message)
{
    if (is_dynamic && p->previous_end != expected_end)
        fail_at(p, p->previous_end - 1, p->previous_end, message);
}

static void parse_signature_and_body(Parser *p, FunctionNode *function, PendingError strict_error)
{
    if (p->next_skipped && p->next_skipped->start == current(p)->start)
        return skip_function(p, function);
    if (must_stop(p))
        fail_interrupted(p);
    uint32_t parameters_end = p->dynamic_parameters_end;
    p->dynamic_parameters_end = 0;
    if (parameters_end)
        function->traits.flags &= ~TRAIT_BINDS_OWN_NAME;
    FunctionParse parse;
    begin_function(p, &parse, function, origin_here(p), function->start == p->eager_start);
    parse.state.strict_error = strict_error;
    parse_parameters(p, function);
    check_dynamic_function(p, parameters_end, parameters_end, "Arg string terminates parameters early");
    open_body_scope(p, function);
    parse_braced_body(p, function);
    check_dynamic_function(p, parameters_end, p->scanner.source.length - 1, "Unexpected token '}'");
    check_signature(p, function);
    end_function(p, &parse, function);
}

void parse_function_rest(Parser *p, FunctionNode *function)
{
    parse_signature_and_body(p, function, (PendingError){0});
}

// The forms

static PendingError strict_error_of_name(const Token *token)
{
    Word word = token->kind == TOKEN_IDENTIFIER ? token->name->word : WORD_NONE;
    return (PendingError){token->start, token->end, strict_binding_flaw(word)};
}

// From the "function" to the name.
static FunctionNode *parse_function_keyword(Parser *p, uint32_t start, uint16_t flags)
{
    expect(p, TOKEN_FUNCTION);
    if (accept(p, TOKEN_MUL))
        flags |= TRAIT_GENERATOR;
    return new_function(p, FORM_NORMAL, flags, start);
}

Node *parse_function_expression(Parser *p, uint32_t start, uint16_t flags)
{
    FunctionNode *function = parse_function_keyword(p, start, flags);
    PendingError strict_error = strict_error_of_name(current(p));
    if (!at(p, TOKEN_LEFT_PAREN)) {
        // Whether the name may be "yield" or "await" depends on the function itself.
        FunctionState state;
        enter_function(p, &state, function);
        function->name = parse_identifier(p);
        leave_function(p);
        function->traits.flags |= TRAIT_BINDS_OWN_NAME;
    }
    parse_signature_and_body(p, function, strict_error);
    return function_node(p, function);
}

bool at_async_function(Parser *p)
{
    if (!at_word(p, WORD_ASYNC))
        return false;
    Token next = scanner_peek(&p->scanner);
    return next.kind == TOKEN_FUNCTION && !next.newline_before;
}

Node *parse_function_declaration(Parser *p, bool is_default_export)
{
    Node *node = new_node(p, NODE_FUNCTION_DECLARATION, current(p)->start);
    FunctionNode *function =
        parse_function_keyword(p, node->start, accept_word(p, WORD_ASYNC) ? TRAIT_ASYNC : 0);
    Token token = *current(p);
    if (!at(p, TOKEN_LEFT_PAREN))
        function->name = parse_identifier(p);
    else if (!is_default_export)
        return fail_here(p, "Function statements require a function name");
    node->declared.function = function;
    declare_function(p, node, function->name ? function->name : word_name(p, WORD_DEFAULT_EXPORT),
                     token.start, token.end);
    parse_signature_and_body(p, function, strict_error_of_name(&token));
    return finish_node(p, node);
}

Node *parse_method(Parser *p, const PropertyHead *head, FunctionForm form, uint32_t start)
{
    if (head->form != PROPERTY_METHOD)
        form = head->form == PROPERTY_GETTER ? FORM_GETTER : FORM_SETTER;
    FunctionNode *function = new_function(p, form, head->traits, start);
    parse_function_rest(p, function);
    return function_node(p, function);
}

// The parameters were parsed as an expression of the code around the arrow function.
static void adopt_arrow_parameters(Parser *p, FunctionNode *function, Node *first)
{
    const FunctionState *outer = p->function->outer;
    uint32_t start = function->start;
    if (outer->after_suspension > start)
        fail_at(p, outer->after_suspension - 1, outer->after_suspension + 4,
                text_at(p->scanner.source, outer->after_suspension - 1) == 'y'
                    ? "Yield expression not allowed in formal parameter"
                    : "Illegal await-expression in formal parameters of an async function");
    if (has_trait(p, TRAIT_ASYNC) && outer->after_await_identifier > start)
        fail_at(p, outer->after_await_identifier - 1, outer->after_await_identifier + 4,
                "'await' is not a valid identifier name in an async function");
    function->scope->is_dynamic = outer->after_sloppy_eval > start;
    function->parameters = first;
    for (Node *parameter = first; parameter && !has_failed(p); parameter = parameter->next) {
        Variable *previous = function->scope->last;
        to_parameter(p, parameter);
        add_parameter(p, function, parameter, previous);
    }
}

Node *parse_arrow_function(Parser *p, Node *head, Origin origin)
{
    bool is_list = head->kind == NODE_ARROW_PARAMETERS;
    if (!is_list && head->kind != NODE_IDENTIFIER)
        return fail_at(p, origin.position, p->previous_end, "Malformed arrow function parameter list");
    if (current(p)->newline_before)
        return fail_unexpected(p);
    FunctionNode *function =
        new_function(p, FORM_ARROW, head->flags & NODE_ASYNC ? TRAIT_ASYNC : 0, origin.position);
    FunctionParse parse;
    begin_function(p, &parse, function, origin, head->flags & NODE_EAGER);
    adopt_arrow_parameters(p, function, is_list ? head->list.first : head);
    advance(p);
    open_body_scope(p, function);
    if (at(p, TOKEN_LEFT_BRACE)) {
        parse_braced_body(p, function);
    } else {
        Node *result = function->body = new_node(p, NODE_RETURN, current(p)->start);
        result->operand = parse_assignment(p);
        finish_node(p, result);
    }
    check_signature(p, function);
    end_function(p, &parse, function);
    return function_node(p, function);
}
