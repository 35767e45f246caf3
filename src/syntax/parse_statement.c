// parse_statement.c: statements, other than variable declarations and `for`.
#include "syntax/parser_internal.h"

static Node *parse_items(Parser *p, NodeList items, TokenKind closer)
{
    while (!at(p, closer) && !at(p, TOKEN_END))
        list_add(&items, parse_statement_item(p));
    return items.first;
}

static bool is_use_strict(const Node *string)
{
    return string->end - string->start == sizeof("use strict") + 1 && key_is(string, "use strict");
}

// #sec-directive-prologues-and-the-use-strict-directive
Node *parse_body(Parser *p, TokenKind closer)
{
    NodeList items = {0};
    PendingError octal = {0};
    while (at(p, TOKEN_STRING)) {
        defer_error(&octal, current(p)->start, current(p)->end, current(p)->flaw);
        Node *statement = parse_statement(p);
        list_add(&items, statement);
        if (statement->kind != NODE_EXPRESSION_STATEMENT || statement->operand->kind != NODE_STRING)
            break;
        if (!is_use_strict(statement->operand))
            continue;
        if (!has_trait(p, TRAIT_SIMPLE_PARAMETERS))
            fail_on(p, statement->operand,
                    "Illegal 'use strict' directive in function with non-simple parameter list");
        p->function->traits->flags |= TRAIT_STRICT;
        raise_pending(p, octal);
    }
    return parse_items(p, items, closer);
}

static Node *parse_block(Parser *p, ScopeKind kind)
{
    Node *node = new_node(p, NODE_BLOCK, current(p)->start);
    node->block.scope = open_scope(p, kind, origin_here(p));
    expect(p, TOKEN_LEFT_BRACE);
    node->block.body = parse_items(p, (NodeList){0}, TOKEN_RIGHT_BRACE);
    expect(p, TOKEN_RIGHT_BRACE);
    close_scope(p, node->block.scope);
    return finish_node(p, node);
}

static Node *parse_condition(Parser *p)
{
    expect(p, TOKEN_LEFT_PAREN);
    Node *condition = parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    return condition;
}

static Node *fail_misplaced_function(Parser *p)
{
    return fail_here(
        p, is_strict(p)
               ? "In strict mode code, functions can only be declared at top level or inside a block."
               : "In non-strict mode code, functions can only be declared at top level, inside a "
                 "block, or as the body of an if statement.");
}

// Where only Annex B allows one.
static Node *parse_legacy_function(Parser *p)
{
    if (is_strict(p))
        return fail_misplaced_function(p);
    if (scanner_peek(&p->scanner).kind == TOKEN_MUL)
        return fail_here(p, "Generators can only be declared at the top level or inside a block.");
    return parse_function_declaration(p, false);
}

// #sec-functiondeclarations-in-ifstatement-statement-clauses
static Node *parse_if_clause(Parser *p)
{
    if (!at(p, TOKEN_FUNCTION))
        return parse_statement(p);
    Node *block = new_node(p, NODE_BLOCK, current(p)->start);
    block->block.scope = open_scope(p, SCOPE_BLOCK, origin_here(p));
    block->block.body = parse_legacy_function(p);
    close_scope(p, block->block.scope);
    return finish_node(p, block);
}

// A chain of `else if` takes no stack.
static Node *parse_if(Parser *p)
{
    Node *first = NULL, **link = &first;
    do {
        Node *node = *link = take_node(p, NODE_IF);
        node->branch.test = parse_condition(p);
        node->branch.then = parse_if_clause(p);
        finish_node(p, node);
        if (!accept(p, TOKEN_ELSE))
            return first;
        link = &node->branch.otherwise;
    } while (at(p, TOKEN_IF));
    *link = parse_if_clause(p);
    return first;
}

Node *begin_loop(Parser *p, NodeKind kind)
{
    uint32_t start = current(p)->start;
    for (Label *label = p->function->labels; label && label->body_start == start; label = label->outer) {
        label->is_loop = true;
        start = label->start;
    }
    Node *node = take_node(p, kind);
    node->loop = ARENA_NEW(p->arena, Loop);
    return node;
}

Node *parse_loop_body(Parser *p)
{
    p->function->breakable_depth++;
    Node *body = parse_statement(p);
    p->function->breakable_depth--;
    return body;
}

static Node *parse_while(Parser *p, NodeKind kind)
{
    Node *node = begin_loop(p, kind);
    p->function->loop_depth++;
    if (kind == NODE_WHILE) {
        node->loop->test = parse_condition(p);
        node->loop->body = parse_loop_body(p);
    } else {
        node->loop->body = parse_loop_body(p);
        expect(p, TOKEN_WHILE);
        node->loop->test = parse_condition(p);
        accept(p, TOKEN_SEMICOLON);
    }
    p->function->loop_depth--;
    return finish_node(p, node);
}

static bool at_end_of_statement(const Parser *p)
{
    return at(p, TOKEN_SEMICOLON) || at(p, TOKEN_RIGHT_BRACE) || at(p, TOKEN_END) ||
           current(p)->newline_before;
}

static const Label *find_label(const Parser *p, const SourceName *name)
{
    const Label *label = p->function->labels;
    while (label && label->name != name)
        label = label->outer;
    return label;
}

static Node *parse_jump(Parser *p, NodeKind kind)
{
    Node *node = take_node(p, kind);
    if (!at_end_of_statement(p)) {
        uint32_t start = current(p)->start;
        SourceName *name = node->label.name = parse_identifier(p);
        const Label *label = find_label(p, name);
        if (!label)
            fail_naming(p, start, p->previous_end, "Undefined label '%'", name->text);
        else if (kind == NODE_CONTINUE && !label->is_loop)
            fail_naming(p, start, p->previous_end,
                        "Illegal continue statement: '%' does not denote an iteration statement", name->text);
    } else if (kind == NODE_BREAK && p->function->breakable_depth == 0) {
        fail_on(p, node, "Illegal break statement");
    } else if (kind == NODE_CONTINUE && p->function->loop_depth == 0) {
        fail_on(p, node, "Illegal continue statement: no surrounding iteration statement");
    }
    consume_semicolon(p);
    return finish_node(p, node);
}

static Node *parse_return(Parser *p)
{
    FunctionForm form = p->function->traits->form;
    if (is_top_level_form(form) || form == FORM_STATIC_BLOCK)
        return fail_here(p, "Illegal return statement");
    Node *node = take_node(p, NODE_RETURN);
    bool followed_apply = p->function->follows_apply;
    if (!at_end_of_statement(p))
        node->operand = parse_expression(p);
    if (p->function->try_depth == 0)
        p->function->follows_apply = followed_apply;
    consume_semicolon(p);
    return finish_node(p, node);
}

static Node *parse_throw(Parser *p)
{
    Node *node = take_node(p, NODE_THROW);
    if (current(p)->newline_before)
        return fail_on(p, node, "Illegal newline after throw");
    node->operand = parse_expression(p);
    consume_semicolon(p);
    return finish_node(p, node);
}

static Node *parse_catch(Parser *p)
{
    Node *node = take_node(p, NODE_CATCH);
    node->block.scope = open_scope(p, SCOPE_CATCH, origin_here(p));
    if (accept(p, TOKEN_LEFT_PAREN)) {
        bool is_simple = at(p, TOKEN_IDENTIFIER);
        node->block.subject = parse_binding_target(p, is_simple ? VARIABLE_CATCH : VARIABLE_LET);
        if (!is_simple)
            mark_initialized(p, NULL, true);
        expect(p, TOKEN_RIGHT_PAREN);
    }
    node->block.body = parse_block(p, SCOPE_CATCH_BODY);
    close_scope(p, node->block.scope);
    return finish_node(p, node);
}

static Node *parse_try(Parser *p)
{
    Node *node = take_node(p, NODE_TRY);
    p->function->try_depth++;
    node->attempt.body = parse_block(p, SCOPE_BLOCK);
    if (at(p, TOKEN_CATCH))
        node->attempt.handler = parse_catch(p);
    p->function->try_depth--;
    if (accept(p, TOKEN_FINALLY))
        node->attempt.finalizer = parse_block(p, SCOPE_BLOCK);
    else if (!node->attempt.handler)
        fail_here(p, "Missing catch or finally after try");
    return finish_node(p, node);
}

static Node *parse_case(Parser *p, bool *has_default)
{
    Node *node = new_node(p, NODE_CASE, current(p)->start);
    if (at(p, TOKEN_DEFAULT)) {
        if (*has_default)
            fail_here(p, "More than one default clause in switch statement");
        *has_default = true;
        advance(p);
    } else {
        expect(p, TOKEN_CASE);
        node->binary.left = parse_expression(p);
    }
    expect(p, TOKEN_COLON);
    NodeList items = {0};
    while (!at(p, TOKEN_CASE) && !at(p, TOKEN_DEFAULT) && !at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END))
        list_add(&items, parse_statement_item(p));
    node->binary.right = items.first;
    return finish_node(p, node);
}

static Node *parse_switch(Parser *p)
{
    Node *node = take_node(p, NODE_SWITCH);
    node->block.subject = parse_condition(p);
    node->block.scope = open_scope(p, SCOPE_SWITCH, origin_here(p));
    NodeList cases = {0};
    bool has_default = false;
    p->function->breakable_depth++;
    expect(p, TOKEN_LEFT_BRACE);
    while (until(p, TOKEN_RIGHT_BRACE))
        list_add(&cases, parse_case(p, &has_default));
    p->function->breakable_depth--;
    close_scope(p, node->block.scope);
    node->block.body = cases.first;
    return finish_node(p, node);
}

static Node *parse_with(Parser *p)
{
    if (is_strict(p))
        return fail_here(p, "Strict mode code may not include a with statement");
    Node *node = take_node(p, NODE_WITH);
    node->block.subject = parse_condition(p);
    node->block.scope = open_scope(p, SCOPE_WITH, origin_here(p));
    node->block.scope->is_dynamic = true;
    node->block.body = parse_statement(p);
    // The object may have a property named "arguments".
    const Reference *references = p->references.items;
    for (uint32_t i = node->block.scope->first_reference; i < p->references.count; i++) {
        if (references[i].name->word == WORD_ARGUMENTS) {
            use_implicit(p, WORD_ARGUMENTS);
            break;
        }
    }
    close_scope(p, node->block.scope);
    return finish_node(p, node);
}

static Node *parse_statement_allowing(Parser *p, bool allows_labelled_function);

// After the label itself, which was parsed as an expression.
static Node *parse_labelled(Parser *p, Node *node, bool allows_function)
{
    SourceName *name = node->identifier.name;
    p->references.items[node->identifier.reference].flags = REFERENCE_CANCELLED;
    if (find_label(p, name))
        return fail_naming(p, node->start, node->end, "Label '%' has already been declared", name->text);
    advance(p);
    Label label = {p->function->labels, name, node->start, current(p)->start, false};
    p->function->labels = &label;
    node->kind = NODE_LABELLED;
    node->label.name = name;
    node->label.body = allows_function && at(p, TOKEN_FUNCTION)
                           ? parse_legacy_function(p)
                           : parse_statement_allowing(p, allows_function);
    p->function->labels = label.outer;
    return finish_node(p, node);
}

static Node *parse_expression_statement(Parser *p, bool allows_labelled_function)
{
    if (UNLIKELY(at_word(p, WORD_LET))) {
        Token next = scanner_peek(&p->scanner);
        if (next.kind == TOKEN_LEFT_BRACKET ||
            (!next.newline_before && (next.kind == TOKEN_IDENTIFIER || next.kind == TOKEN_LEFT_BRACE)))
            return fail_here(p, "Lexical declaration cannot appear in a single-statement context");
    }
    if (UNLIKELY(at_async_function(p)))
        return fail_here(p, "Async functions can only be declared at the top level or inside a block.");
    uint32_t start = current(p)->start;
    Node *expression = parse_expression(p);
    if (at(p, TOKEN_COLON) && expression->kind == NODE_IDENTIFIER &&
        !(expression->flags & NODE_PARENTHESIZED))
        return parse_labelled(p, expression, allows_labelled_function);
    Node *node = new_node(p, NODE_EXPRESSION_STATEMENT, start);
    node->operand = expression;
    consume_semicolon(p);
    return finish_node(p, node);
}

static Node *parse_declaration_statement(Parser *p, DeclarationForm form)
{
    Node *node = parse_declaration(p, form, false);
    consume_semicolon(p);
    return node;
}

static Node *parse_statement_allowing(Parser *p, bool allows_labelled_function)
{
    if (must_stop(p))
        return fail_interrupted(p);
    switch (current(p)->kind) {
    case TOKEN_LEFT_BRACE: return parse_block(p, SCOPE_BLOCK);
    case TOKEN_SEMICOLON: return take_node(p, NODE_EMPTY);
    case TOKEN_VAR: return parse_declaration_statement(p, DECLARE_VAR);
    case TOKEN_IF: return parse_if(p);
    case TOKEN_WHILE: return parse_while(p, NODE_WHILE);
    case TOKEN_DO: return parse_while(p, NODE_DO_WHILE);
    case TOKEN_FOR: return parse_for(p);
    case TOKEN_BREAK: return parse_jump(p, NODE_BREAK);
    case TOKEN_CONTINUE: return parse_jump(p, NODE_CONTINUE);
    case TOKEN_RETURN: return parse_return(p);
    case TOKEN_THROW: return parse_throw(p);
    case TOKEN_TRY: return parse_try(p);
    case TOKEN_SWITCH: return parse_switch(p);
    case TOKEN_WITH: return parse_with(p);
    case TOKEN_FUNCTION: return fail_misplaced_function(p);
    case TOKEN_CLASS: return fail_unexpected(p);
    case TOKEN_DEBUGGER: {
        Node *node = take_node(p, NODE_EMPTY);
        consume_semicolon(p);
        return node;
    }
    default: return parse_expression_statement(p, allows_labelled_function);
    }
}

Node *parse_statement(Parser *p) { return parse_statement_allowing(p, false); }

Node *parse_statement_item(Parser *p)
{
    if (at(p, TOKEN_FUNCTION) || (at_word(p, WORD_ASYNC) && at_async_function(p)))
        return parse_function_declaration(p, false);
    if (at(p, TOKEN_CLASS))
        return parse_class_declaration(p, false);
    DeclarationForm form;
    if (at_declaration(p, &form, false))
        return parse_declaration_statement(p, form);
    return parse_statement_allowing(p, true);
}
