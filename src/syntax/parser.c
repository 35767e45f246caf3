// parser.c: the parser's entry points, and how it fails.
#include "syntax/parser_internal.h"

static Node *halt(Parser *p)
{
    scanner_halt(&p->scanner);
    return new_node(p, NODE_INVALID, p->previous_end);
}

Node *fail_at(Parser *p, uint32_t start, uint32_t end, const char *message)
{
    compile_error_set(&p->parse->error, COMPILE_SYNTAX_ERROR, start, end, message, NULL);
    return halt(p);
}

Node *fail_naming(Parser *p, uint32_t start, uint32_t end, const char *format, Text name)
{
    compile_error_set(&p->parse->error, COMPILE_SYNTAX_ERROR, start, end, format, &name);
    return halt(p);
}

Node *fail_interrupted(Parser *p)
{
    CompileStatus status = guard_should_stop(p->guard) ? COMPILE_STOPPED : COMPILE_TOO_DEEP;
    compile_error_set(&p->parse->error, status, current(p)->start, current(p)->end, "", NULL);
    return halt(p);
}

Node *fail_unexpected(Parser *p)
{
    const Token *token = current(p);
    Text text = text_slice(p->scanner.source, token->start, token->end);
    switch (token->kind) {
    case TOKEN_END: return fail_here(p, "Unexpected end of input");
    case TOKEN_NUMBER:
    case TOKEN_BIGINT: return fail_here(p, "Unexpected number");
    case TOKEN_STRING: return fail_here(p, "Unexpected string");
    case TOKEN_TEMPLATE_SPAN:
    case TOKEN_TEMPLATE_TAIL: return fail_here(p, "Unexpected template string");
    case TOKEN_ESCAPED_KEYWORD: return fail_here(p, "Keyword must not contain escaped characters");
    case TOKEN_ENUM: return fail_here(p, "Unexpected reserved word");
    case TOKEN_IDENTIFIER:
    case TOKEN_PRIVATE_NAME:
        if (token->name->word == WORD_AWAIT)
            return fail_here(p, "Unexpected reserved word");
        if (is_strict(p) && is_strict_reserved(token->name->word))
            return fail_here(p, "Unexpected strict mode reserved word");
        return fail_naming(p, token->start, token->end, "Unexpected identifier '%'", text);
    default: return fail_naming(p, token->start, token->end, "Unexpected token '%'", text);
    }
}

// #sec-automatic-semicolon-insertion
void consume_semicolon(Parser *p)
{
    if (accept(p, TOKEN_SEMICOLON) || at(p, TOKEN_RIGHT_BRACE) || at(p, TOKEN_END) ||
        current(p)->newline_before)
        return;
    uint32_t await_start = p->function->after_await_identifier - 1;
    if (p->function->after_await_identifier && p->previous_end == await_start + strlen("await"))
        fail_at(p, await_start, p->previous_end,
                "await is only valid in async functions and the top level bodies of modules");
    fail_unexpected(p);
}

static void start(Parser *p, Parse *parse, uint16_t flags, uint32_t position, uint32_t end)
{
    parse->tree_arena.guard = parse->name_arena.guard = parse->guard;
    parse->names.arena = &parse->name_arena;
    p->scanner = (Scanner){
        .buffer = &parse->literal_buffer,
        .source = text_slice(parse->source, 0, end),
        .position = position,
        .allows_html_comments = !(flags & TRAIT_IN_MODULE),
        .names = &parse->names,
        .error = &parse->error,
        .urls = &parse->urls,
    };
    p->parse = parse;
    p->arena = &parse->tree_arena;
    p->guard = parse->guard;
    p->exported_names.arena = p->request_keys.arena = &parse->name_arena;
    p->allows_in = true;
    p->eager_start = UINT32_MAX;
    advance(p);
}

static FunctionNode *finish(Parser *p, FunctionNode *function)
{
    VECTOR_FREE(p->guard, &p->references);
    VECTOR_FREE(p->guard, &p->summaries);
    VECTOR_FREE(p->guard, &p->block_functions);
    return has_failed(p) ? NULL : function;
}

static void check_private_names_declared(Parser *p, const ScopeInfo *outer)
{
    for (uint32_t i = 0; i < p->references.count; i++) {
        const Reference *reference = &p->references.items[i];
        if (name_is_private(reference->name) &&
            !scope_link_resolve(&(ScopeLink){.scope = outer}, reference->name))
            fail_naming(p, reference->position, reference->position + reference->name->text.length,
                        "Private field '%' must be declared in an enclosing class", reference->name->text);
    }
}

static FunctionNode *parse_whole_source(Parser *p, Parse *parse, FunctionForm form, uint16_t flags,
                                        const ScopeInfo *outer)
{
    start(p, parse, flags, 0, parse->source.length);
    FunctionNode *function = ARENA_NEW(p->arena, FunctionNode);
    function->traits = (FunctionTraits){.form = form, .flags = flags | TRAIT_SIMPLE_PARAMETERS};
    function->end = parse->source.length;
    FunctionState state;
    enter_function(p, &state, function);
    state.var_scope = function->scope = function->body_scope = open_scope(p, SCOPE_TOP_LEVEL, (Origin){0, 0});
    function->body = form == FORM_MODULE ? parse_module_body(p) : parse_body(p, TOKEN_END);
    close_function_scope(p, function->scope, function);
    check_private_names_declared(p, outer);
    return finish(p, function);
}

FunctionNode *parse_top_level(Parse *parse, FunctionForm form, uint16_t flags, const ScopeInfo *outer)
{
    if (form == FORM_MODULE)
        flags |= TRAIT_STRICT | TRAIT_IN_MODULE;
    return parse_whole_source(&(Parser){0}, parse, form, flags, outer);
}

FunctionNode *parse_dynamic_function(Parse *parse, uint32_t parameters_end)
{
    return parse_whole_source(&(Parser){.dynamic_parameters_end = parameters_end}, parse, FORM_INDIRECT_EVAL,
                              0, NULL);
}

FunctionNode *parse_summarized_function(Parse *parse, const FunctionSummary *summary, Text name)
{
    Parser parser = {.is_reparse = true}, *p = &parser;
    start(p, parse, summary->traits.flags, summary->start, summary->end);
    // Stands for the code around the function, whose rules an arrow function follows.
    FunctionNode outer = {
        .traits = {.form = FORM_SCRIPT, .flags = summary->traits.flags & (TRAITS_LEXICAL | TRAIT_IN_MODULE)}};
    FunctionState state;
    enter_function(p, &state, &outer);
    state.var_scope = open_scope(p, SCOPE_TOP_LEVEL, origin_here(p));
    p->next_skipped = summary->first_inner;
    if (summary->traits.form == FORM_ARROW) {
        Node *arrow = parse_assignment(p);
        return finish(p, arrow->function);
    }
    FunctionNode *function = new_function(p, summary->traits.form, summary->traits.flags, summary->start);
    if (summary->traits.flags & TRAIT_BINDS_OWN_NAME)
        function->name = name_intern(&parse->names, name);
    parse_function_rest(p, function);
    return finish(p, function);
}

Node *parse_fragment(Parse *parse, uint16_t traits)
{
    Parser parser = {0}, *p = &parser;
    start(p, parse, traits, 0, parse->source.length);
    FunctionNode outer = {.traits = {.form = FORM_NORMAL, .flags = traits}};
    FunctionState state;
    enter_function(p, &state, &outer);
    state.var_scope = open_scope(p, SCOPE_FUNCTION, origin_here(p));
    Node *node = parse_expression(p);
    return finish(p, &outer) ? node : NULL;
}

void parse_free(Parse *parse)
{
    VECTOR_FREE(parse->guard, &parse->assignments);
    VECTOR_FREE(parse->guard, &parse->literal_buffer);
    arena_free(&parse->tree_arena);
    arena_free(&parse->name_arena);
}
