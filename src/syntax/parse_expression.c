// parse_expression.c: operators, from the comma down to the unary ones.
#include "syntax/parser_internal.h"

void note_suspension(Parser *p, const char *message_in_parameters)
{
    if (p->function->in_parameters)
        fail_here(p, message_in_parameters);
    p->function->after_suspension = current(p)->start + 1;
    if (p->function->traits->form == FORM_MODULE)
        p->function->traits->flags |= TRAIT_ASYNC;
}

static Node *parse_unary(Parser *p);

static void check_delete(Parser *p, const Node *node)
{
    const Node *operand = node->operand->kind == NODE_OPTIONAL_CHAIN ? node->operand->operand : node->operand;
    if (operand->kind == NODE_IDENTIFIER && is_strict(p))
        fail_on(p, operand, "Delete of an unqualified identifier in strict mode.");
    if (operand->kind == NODE_PRIVATE_MEMBER)
        fail_on(p, operand, "Private fields can not be deleted");
    mark_arguments_escaping(p, operand);
}

static Node *parse_prefixed(Parser *p, NodeKind kind)
{
    if (must_stop(p))
        return fail_interrupted(p);
    if (kind == NODE_AWAIT)
        note_suspension(p, "Illegal await-expression in formal parameters of an async function");
    TokenKind token = current(p)->kind;
    Node *node = take_node(p, kind);
    node->token = token;
    if (token == TOKEN_NOT)
        p->eager_start = current(p)->start;
    node->operand = parse_unary(p);
    if (kind == NODE_UPDATE) {
        node->flags |= NODE_PREFIX;
        to_simple_target(p, node->operand, "Invalid left-hand side expression in prefix operation");
    } else if (at(p, TOKEN_EXP)) {
        fail_at(
            p, node->start, current(p)->end,
            "Unary operator used immediately before exponentiation expression. Parenthesis must be used to "
            "disambiguate operator precedence");
    } else if (token == TOKEN_DELETE) {
        check_delete(p, node);
    } else if (token == TOKEN_SUB && node->operand->kind == NODE_NUMBER) {
        node->kind = NODE_NUMBER;
        node->number = -node->operand->number;
    }
    return finish_node(p, node);
}

static Node *parse_unary(Parser *p)
{
    switch (current(p)->kind) {
    case TOKEN_NOT:
    case TOKEN_BIT_NOT:
    case TOKEN_ADD:
    case TOKEN_SUB:
    case TOKEN_TYPEOF:
    case TOKEN_VOID:
    case TOKEN_DELETE: return parse_prefixed(p, NODE_UNARY);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return parse_prefixed(p, NODE_UPDATE);
    default: break;
    }
    if (UNLIKELY(at_word(p, WORD_AWAIT)) && p->function->await_is_operator)
        return parse_prefixed(p, NODE_AWAIT);
    uint32_t start = current(p)->start;
    Node *operand = parse_left_hand_side(p);
    if (!(at(p, TOKEN_INCREMENT) || at(p, TOKEN_DECREMENT)) || current(p)->newline_before)
        return operand;
    Node *node = new_node(p, NODE_UPDATE, start);
    node->token = current(p)->kind;
    node->operand = operand;
    advance(p);
    to_simple_target(p, operand, "Invalid left-hand side expression in postfix operation");
    return finish_node(p, node);
}

static ALWAYS_INLINE int current_precedence(const Parser *p)
{
    return at(p, TOKEN_IN) && !p->allows_in ? 0 : token_precedence[current(p)->kind];
}

// Whether `operand` mixes "??" with "&&" or "||" across `operator`.
static bool needs_parentheses(TokenKind token, const Node *operand)
{
    return operand->kind == NODE_LOGICAL && !(operand->flags & NODE_PARENTHESIZED) &&
           (operand->token == TOKEN_NULLISH) != (token == TOKEN_NULLISH);
}

static Node *parse_binary(Parser *p, int lowest);

static Node *parse_operators(Parser *p, Node *left, uint32_t start, int lowest)
{
    for (int precedence; (precedence = current_precedence(p)) >= lowest;) {
        if (must_stop(p))
            return fail_interrupted(p);
        TokenKind token = current(p)->kind;
        Node *node = take_node(p, is_logical_operator(token) ? NODE_LOGICAL : NODE_BINARY);
        node->token = token;
        node->start = start;
        node->binary.left = left;
        node->binary.right = parse_binary(p, token == TOKEN_EXP ? precedence : precedence + 1);
        if (node->kind == NODE_LOGICAL &&
            (needs_parentheses(token, left) || needs_parentheses(token, node->binary.right)))
            fail_naming(p, node->position, node->position + 2, "Unexpected token '%'",
                        text_latin1(token_spelling[token], 2));
        left = finish_node(p, node);
    }
    return left;
}

static ALWAYS_INLINE Node *parse_operand_and_operators(Parser *p, int lowest)
{
    uint32_t start = current(p)->start;
    Node *left;
    if (UNLIKELY(at(p, TOKEN_PRIVATE_NAME))) {
        if (!p->allows_in || lowest > token_precedence[TOKEN_IN] ||
            scanner_peek(&p->scanner).kind != TOKEN_IN)
            return fail_unexpected(p);
        left = parse_private_reference(p);
    } else {
        left = parse_unary(p);
    }
    return token_precedence[current(p)->kind] < lowest ? left : parse_operators(p, left, start, lowest);
}

static Node *parse_binary(Parser *p, int lowest) { return parse_operand_and_operators(p, lowest); }

static Node *parse_conditional(Parser *p, Node *test, uint32_t start)
{
    Node *node = take_node(p, NODE_CONDITIONAL);
    node->start = start;
    node->branch.test = test;
    bool allowed_in = allow_in(p, true);
    node->branch.then = parse_assignment(p);
    allow_in(p, allowed_in);
    expect(p, TOKEN_COLON);
    node->branch.otherwise = parse_assignment(p);
    return finish_node(p, node);
}

static bool at_operand_of_yield(const Parser *p)
{
    switch (current(p)->kind) {
    case TOKEN_END:
    case TOKEN_SEMICOLON:
    case TOKEN_RIGHT_BRACE:
    case TOKEN_RIGHT_BRACKET:
    case TOKEN_RIGHT_PAREN:
    case TOKEN_COLON:
    case TOKEN_COMMA:
    case TOKEN_IN: return false;
    default: return !current(p)->newline_before;
    }
}

static Node *parse_yield(Parser *p)
{
    note_suspension(p, "Yield expression not allowed in formal parameter");
    Node *node = take_node(p, NODE_YIELD);
    if (at_operand_of_yield(p)) {
        if (accept(p, TOKEN_MUL))
            node->flags |= NODE_DELEGATES;
        node->operand = parse_assignment(p);
    }
    return finish_node(p, node);
}

static bool may_become_pattern(const Node *node)
{
    return (node->kind == NODE_ARRAY || node->kind == NODE_OBJECT) && !(node->flags & NODE_PARENTHESIZED);
}

static Node *parse_assignment_to(Parser *p, Node *target, uint32_t start)
{
    static const char message[] = "Invalid left-hand side in assignment";
    TokenKind token = current(p)->kind;
    Node *node = take_node(p, NODE_ASSIGN);
    if (token == TOKEN_ASSIGN)
        to_assignment_target(p, target, message);
    else if (target->kind == NODE_CALL && is_logical_operator(binary_operator_of(token)))
        fail_on(p, target, message);
    else
        to_simple_target(p, target, message);
    node->token = token;
    node->start = start;
    node->binary.left = target;
    node->binary.right = parse_assignment(p);
    return finish_node(p, node);
}

// Leaves `unless_pattern` set only for a literal that its caller may still turn into a pattern.
static ALWAYS_INLINE Node *parse_assignment_or_cover(Parser *p)
{
    if (must_stop(p))
        return fail_interrupted(p);
    if (UNLIKELY(at_word(p, WORD_YIELD)) && has_trait(p, TRAIT_GENERATOR))
        return parse_yield(p);
    Origin origin = origin_here(p);
    if (p->next_skipped && p->next_skipped->start == origin.position)
        return skip_arrow_function(p);
    Node *node = parse_operand_and_operators(p, 1);
    TokenKind next = current(p)->kind;
    if (UNLIKELY(p->unless_pattern.message)) {
        bool is_pattern_now = next == TOKEN_ASSIGN && may_become_pattern(node);
        if (is_pattern_now || (next == TOKEN_ARROW && node->kind == NODE_ARROW_PARAMETERS))
            p->unless_pattern.message = NULL;
        else if (!may_become_pattern(node) || next == TOKEN_QUESTION)
            raise_pending(p, p->unless_pattern);
    }
    if (next == TOKEN_QUESTION)
        return parse_conditional(p, node, origin.position);
    if (next == TOKEN_ARROW)
        return parse_arrow_function(p, node, origin);
    return is_assignment_operator(next) ? parse_assignment_to(p, node, origin.position) : node;
}

Node *parse_cover_assignment(Parser *p)
{
    if (LIKELY(!p->unless_pattern.message))
        return parse_assignment_or_cover(p);
    PendingError earlier = p->unless_pattern;
    p->unless_pattern.message = NULL;
    Node *node = parse_cover_assignment(p);
    p->unless_pattern = earlier;
    return node;
}

Node *parse_assignment(Parser *p)
{
    PendingError earlier = p->unless_pattern;
    p->unless_pattern.message = NULL;
    Node *node = parse_assignment_or_cover(p);
    raise_pending(p, p->unless_pattern);
    p->unless_pattern = earlier;
    return node;
}

Node *parse_sequence_after(Parser *p, Node *first, uint32_t start)
{
    if (!at(p, TOKEN_COMMA))
        return first;
    NodeList items = {first, first, 1};
    while (accept(p, TOKEN_COMMA))
        list_add(&items, parse_assignment(p));
    return finish_list(p, new_node(p, NODE_SEQUENCE, start), items);
}

Node *parse_expression(Parser *p)
{
    uint32_t start = current(p)->start;
    return parse_sequence_after(p, parse_assignment(p), start);
}

Node *parse_nested_expression(Parser *p)
{
    bool allowed_in = allow_in(p, true);
    Node *node = parse_expression(p);
    allow_in(p, allowed_in);
    return node;
}
