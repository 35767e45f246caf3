// parse_declaration.c: variable declarations, and the `for` loops whose heads may hold one.
#include "syntax/parser_internal.h"

static bool is_identifier_on_same_line(Token token)
{
    return token.kind == TOKEN_IDENTIFIER && !token.newline_before;
}

static bool at_let_declaration(Parser *p)
{
    TokenKind next = scanner_peek(&p->scanner).kind;
    return next == TOKEN_IDENTIFIER || next == TOKEN_LEFT_BRACKET || next == TOKEN_LEFT_BRACE ||
           next == TOKEN_ESCAPED_KEYWORD;
}

static bool allows_using(const Parser *p)
{
    return p->scope->kind != SCOPE_SWITCH &&
           (p->scope->kind != SCOPE_TOP_LEVEL || p->function->traits->form == FORM_MODULE);
}

static bool at_using_declaration(Parser *p, bool in_loop_head)
{
    Token next = scanner_peek(&p->scanner);
    if (!is_identifier_on_same_line(next))
        return false;
    // In `for (using of ...` the first word is the target.
    return !(in_loop_head && next.word == WORD_OF) || scanner_peek_second(&p->scanner).kind == TOKEN_ASSIGN;
}

static bool at_await_using_declaration(Parser *p)
{
    if (!p->function->await_is_operator)
        return false;
    Token next = scanner_peek(&p->scanner);
    return next.word == WORD_USING && !next.newline_before &&
           is_identifier_on_same_line(scanner_peek_second(&p->scanner));
}

bool at_declaration(Parser *p, DeclarationForm *form, bool in_loop_head)
{
    if (at(p, TOKEN_VAR) || at(p, TOKEN_CONST)) {
        *form = at(p, TOKEN_VAR) ? DECLARE_VAR : DECLARE_CONST;
        return true;
    }
    switch (current(p)->word) {
    case WORD_LET: *form = DECLARE_LET; return at_let_declaration(p);
    case WORD_USING:
        *form = DECLARE_USING;
        return (in_loop_head || allows_using(p)) && at_using_declaration(p, in_loop_head);
    case WORD_AWAIT:
        *form = DECLARE_AWAIT_USING;
        return (in_loop_head || allows_using(p)) && at_await_using_declaration(p);
    default: return false;
    }
}

static bool at_in_or_of(const Parser *p) { return at(p, TOKEN_IN) || at_word(p, WORD_OF); }

static Node *parse_declarator(Parser *p, DeclarationForm form, bool in_loop_head)
{
    Node *node = new_node(p, NODE_DECLARATOR, current(p)->start);
    if (form >= DECLARE_USING && !at(p, TOKEN_IDENTIFIER))
        return fail_unexpected(p);
    Variable *previous = p->scope->last;
    Node *target = node->binary.left = parse_binding_target(p, form == DECLARE_VAR   ? VARIABLE_VAR
                                                               : form == DECLARE_LET ? VARIABLE_LET
                                                                                     : VARIABLE_CONST);
    if (accept(p, TOKEN_ASSIGN)) {
        node->position = current(p)->start;
        node->binary.right = parse_assignment(p);
    } else if (in_loop_head && at_in_or_of(p)) {
        return finish_node(p, node);
    } else if (is_pattern(target)) {
        fail_on(p, target, "Missing initializer in destructuring declaration");
    } else if (form >= DECLARE_CONST) {
        fail_on(p, target,
                form == DECLARE_CONST ? "Missing initializer in const declaration"
                                      : "Missing initializer in using declaration");
    }
    if (form != DECLARE_VAR)
        mark_initialized(p, previous, node->binary.right);
    else if (node->binary.right)
        mark_var_initialized(p, target);
    return finish_node(p, node);
}

static void begin_using(Parser *p, DeclarationForm form)
{
    Scope *scope = p->scope;

    scope->has_using = true;
    if (form == DECLARE_AWAIT_USING) {
        scope->has_await_using = true;
        note_suspension(p, NULL);
        advance(p);
    }
}

Node *parse_declaration(Parser *p, DeclarationForm form, bool in_loop_head)
{
    Node *node = new_node(p, NODE_DECLARATION, current(p)->start);
    node->declaration_form = form;
    if (form >= DECLARE_USING)
        begin_using(p, form);
    advance(p);
    NodeList declarators = {0};
    do
        list_add(&declarators, parse_declarator(p, form, in_loop_head));
    while (accept(p, TOKEN_COMMA));
    return finish_list(p, node, declarators);
}

Node *implied_declaration(Parser *p, const Token *name, Node *value)
{
    Node *declarator = new_node(p, NODE_DECLARATOR, value->start);
    Node *target = declarator->binary.left = identifier_node(p, name);
    declarator->binary.right = value;
    Variable *previous = p->scope->last;
    declare(p, target->identifier.name, VARIABLE_LET, name->start, name->end);
    mark_initialized(p, previous, true);
    Node *node = new_node(p, NODE_DECLARATION, value->start);
    node->declaration_form = DECLARE_LET;
    return finish_list(p, node, (NodeList){finish_node(p, declarator), declarator, 1});
}

static void check_each_declaration(Parser *p, const Node *declaration, bool is_of)
{
    const Node *declarator = declaration->list.first;
    Text kind = is_of ? text_latin1("for-of", 6) : text_latin1("for-in", 6);
    if (has_failed(p))
        return;
    // #sec-initializers-in-forin-statement-heads
    bool allows_initializer = !is_of && !is_strict(p) && declaration->declaration_form == DECLARE_VAR &&
                              !is_pattern(declarator->binary.left);
    if (declarator->next)
        fail_naming(p, declarator->start, declaration->end,
                    "Invalid left-hand side in % loop: Must have a single binding.", kind);
    else if (declarator->binary.right && !allows_initializer)
        fail_naming(p, declarator->start, declarator->end,
                    "% loop variable declaration may not have an initializer.", kind);
    else if (!is_of && declaration->declaration_form >= DECLARE_USING)
        fail_on(p, declaration, "Invalid 'using' in for-in loop");
    else if (declaration->declaration_form == DECLARE_VAR)
        mark_var_initialized(p, declarator->binary.left);
}

// From the `in` or `of` to the ")".
static void parse_each_head(Parser *p, Node *node)
{
    Loop *loop = node->loop;
    bool is_of = !at(p, TOKEN_IN);
    node->kind = is_of ? NODE_FOR_OF : NODE_FOR_IN;
    if (loop->head->kind == NODE_DECLARATION)
        check_each_declaration(p, loop->head, is_of);
    else
        to_assignment_target(p, loop->head, "Invalid left-hand side in for-loop");
    advance(p);
    loop->test = is_of ? parse_assignment(p) : parse_expression(p);
    if (loop->scope)
        mark_initialized(p, NULL, true);
}

static void parse_counting_head(Parser *p, Loop *loop)
{
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_SEMICOLON))
        loop->test = parse_expression(p);
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_RIGHT_PAREN))
        loop->update = parse_expression(p);
}

static Node *parse_head_expression(Parser *p, bool is_async)
{
    Token first = *current(p);
    PendingError earlier = p->unless_pattern;
    p->unless_pattern.message = NULL;
    Node *head = parse_cover_assignment(p);
    if (!at_in_or_of(p))
        raise_pending(p, p->unless_pattern);
    p->unless_pattern = earlier;
    if (at_word(p, WORD_OF) && first.word == WORD_LET)
        fail_at(p, first.start, first.end, "The left-hand side of a for-of loop may not be 'let'.");
    if (at_word(p, WORD_OF) && first.word == WORD_ASYNC && head->kind == NODE_IDENTIFIER && !is_async)
        fail_at(p, first.start, first.end, "The left-hand side of a for-of loop may not be 'async'.");
    return parse_sequence_after(p, head, first.start);
}

Node *parse_for(Parser *p)
{
    Node *node = begin_loop(p, NODE_FOR);
    Loop *loop = node->loop;
    if (at_word(p, WORD_AWAIT) && p->function->await_is_operator) {
        note_suspension(p, NULL);
        advance(p);
        node->flags |= NODE_ASYNC;
    }
    expect(p, TOKEN_LEFT_PAREN);
    DeclarationForm form;
    bool allowed_in = allow_in(p, false);
    p->function->loop_depth++;
    if (at_declaration(p, &form, true)) {
        if (form != DECLARE_VAR)
            loop->scope = open_scope(p, SCOPE_BLOCK, origin_here(p));
        loop->head = parse_declaration(p, form, true);
    } else if (!at(p, TOKEN_SEMICOLON)) {
        loop->head = parse_head_expression(p, node->flags & NODE_ASYNC);
    }
    allow_in(p, allowed_in);
    if (node->flags & NODE_ASYNC && !at_word(p, WORD_OF))
        fail_unexpected(p);
    if (at_in_or_of(p))
        parse_each_head(p, node);
    else
        parse_counting_head(p, loop);
    expect(p, TOKEN_RIGHT_PAREN);
    loop->body = parse_loop_body(p);
    p->function->loop_depth--;
    if (loop->scope)
        close_scope(p, loop->scope);
    return finish_node(p, node);
}
