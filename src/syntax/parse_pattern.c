// parse_pattern.c: binding patterns, and the reading of expressions as targets or as parameters.
#include "syntax/parser_internal.h"

static const char bad_target[] = "Invalid destructuring assignment target";
static const char bad_rest[] = "Rest element must be last element";
static const char eval_or_arguments[] = "Unexpected eval or arguments in strict mode";

void to_simple_target(Parser *p, Node *node, const char *message)
{
    switch (node->kind) {
    case NODE_IDENTIFIER:
        if (UNLIKELY(is_eval_or_arguments(node->identifier.name->word)) && is_strict(p))
            fail_on(p, node, eval_or_arguments);
        return mark_assigned(p, node);
    case NODE_MEMBER:
    case NODE_INDEX: return mark_arguments_escaping(p, node);
    case NODE_PRIVATE_MEMBER: return;
    case NODE_CALL:
        // #sec-runtime-errors-for-function-call-assignment-targets
        if (!is_strict(p) && !(node->call.arguments && node->call.arguments->kind == NODE_TEMPLATE_OBJECT))
            return;
        FALLTHROUGH;
    default: fail_on(p, node, message);
    }
}

static bool is_bare(const Node *node, NodeKind kind)
{
    return node->kind == kind && !(node->flags & NODE_PARENTHESIZED);
}
static bool is_bare_literal(const Node *node)
{
    return is_bare(node, NODE_ARRAY) || is_bare(node, NODE_OBJECT);
}

static void to_pattern(Parser *p, Node *pattern, LeafVisitor *visit);

void visit_targets(Parser *p, Node *node, LeafVisitor *visit)
{
    bool has_default = is_bare(node, NODE_ASSIGN) && node->token == TOKEN_ASSIGN;
    Node *target = has_default ? node->binary.left : node;
    if (is_bare_literal(target))
        to_pattern(p, target, visit);
    else
        visit(p, target);
}

static void to_rest_element(Parser *p, Node *spread, bool allows_pattern, LeafVisitor *visit)
{
    if (spread->flags & NODE_TRAILING_COMMA)
        fail_on(p, spread, bad_rest);
    else if (spread->operand->kind == NODE_ASSIGN || (!allows_pattern && is_bare_literal(spread->operand)))
        fail_on(p, spread->operand, bad_target);
    else
        visit_targets(p, spread->operand, visit);
}

static void to_pattern(Parser *p, Node *pattern, LeafVisitor *visit)
{
    if (must_stop(p)) {
        fail_interrupted(p);
        return;
    }
    pattern->flags |= NODE_IS_PATTERN;
    for (Node *item = pattern->list.first; item; item = item->next) {
        if (item->kind == NODE_SPREAD)
            to_rest_element(p, item, pattern->kind == NODE_ARRAY, visit);
        else if (item->kind == NODE_PROPERTY)
            visit_targets(p, item->property.value, visit);
        else if (item->kind != NODE_ELISION)
            visit_targets(p, item, visit);
    }
}

static void visit_assigned_leaf(Parser *p, Node *leaf)
{
    if (leaf->kind == NODE_CALL)
        fail_on(p, leaf, bad_target);
    else
        to_simple_target(p, leaf, bad_target);
}

void to_assignment_target(Parser *p, Node *node, const char *message)
{
    if (is_bare_literal(node))
        to_pattern(p, node, visit_assigned_leaf);
    else
        to_simple_target(p, node, message);
}

const char *strict_binding_flaw(Word word)
{
    if (is_eval_or_arguments(word))
        return eval_or_arguments;
    return is_strict_reserved(word) ? "Unexpected strict mode reserved word" : NULL;
}

static void declare_name(Parser *p, SourceName *name, VariableKind kind, uint32_t start, uint32_t end)
{
    if (UNLIKELY(name->word != WORD_NONE)) {
        const char *flaw = strict_binding_flaw(name->word);
        if (flaw && is_strict(p))
            fail_at(p, start, end, flaw);
        else if (flaw && kind == VARIABLE_PARAMETER)
            defer_error(&p->function->strict_error, start, end, flaw);
        if (name->word == WORD_LET && is_lexical_kind(kind) && p->scope->kind != SCOPE_CATCH)
            fail_at(p, start, end, "let is disallowed as a lexically bound name");
    }
    declare(p, name, kind, start, end);
}

void declare_binding(Parser *p, const Token *token, VariableKind kind)
{
    check_identifier(p, token);
    if (!has_failed(p))
        declare_name(p, token->name, kind, token->start, token->end);
}

static void visit_parameter_leaf(Parser *p, Node *leaf)
{
    if (!is_bare(leaf, NODE_IDENTIFIER)) {
        fail_on(p, leaf, bad_target);
        return;
    }
    p->references.items[leaf->identifier.reference].flags = REFERENCE_CANCELLED;
    declare_name(p, leaf->identifier.name, VARIABLE_PARAMETER, leaf->start, leaf->end);
}

void to_parameter(Parser *p, Node *node)
{
    if (node->kind != NODE_SPREAD)
        visit_targets(p, node, visit_parameter_leaf);
    else if (node->flags & NODE_TRAILING_COMMA)
        fail_on(p, node, "Rest parameter must be last formal parameter");
    else
        to_rest_element(p, node, true, visit_parameter_leaf);
}

static void visit_var_leaf(Parser *p, Node *leaf)
{
    if (leaf->kind == NODE_IDENTIFIER)
        add_reference(p, leaf->identifier.name, leaf->start,
                      REFERENCE_WRITES | REFERENCE_ESCAPES |
                          (p->function->loop_depth ? REFERENCE_REWRITES : 0));
}

void mark_var_initialized(Parser *p, Node *target) { visit_targets(p, target, visit_var_leaf); }

static Node *parse_default(Parser *p, Node *target)
{
    if (!at(p, TOKEN_ASSIGN))
        return target;
    Node *node = take_node(p, NODE_ASSIGN);
    node->start = target->start;
    node->token = TOKEN_ASSIGN;
    node->binary.left = target;
    bool allowed_in = allow_in(p, true);
    node->binary.right = parse_assignment(p);
    allow_in(p, allowed_in);
    return finish_node(p, node);
}

static Node *parse_binding_identifier(Parser *p, VariableKind kind)
{
    Node *node = identifier_node(p, current(p));
    declare_binding(p, current(p), kind);
    advance(p);
    return node;
}

Node *parse_binding_element(Parser *p, VariableKind kind, TokenKind closer)
{
    if (!at(p, TOKEN_ELLIPSIS))
        return parse_default(p, parse_binding_target(p, kind));
    Node *rest = take_node(p, NODE_SPREAD);
    if (closer == TOKEN_RIGHT_BRACE && (at(p, TOKEN_LEFT_BRACE) || at(p, TOKEN_LEFT_BRACKET)))
        fail_here(p, "`...` must be followed by an identifier in declaration contexts");
    rest->operand = parse_binding_target(p, kind);
    finish_node(p, rest);
    if (!at(p, closer))
        fail_on(p, rest,
                closer == TOKEN_RIGHT_PAREN ? "Rest parameter must be last formal parameter" : bad_rest);
    return rest;
}

static Node *parse_binding_property(Parser *p, VariableKind kind)
{
    if (at(p, TOKEN_ELLIPSIS))
        return parse_binding_element(p, kind, TOKEN_RIGHT_BRACE);
    Token token = *current(p);
    Node *node = new_node(p, NODE_PROPERTY, token.start);
    bool is_computed = false;
    node->property.key = parse_property_key(p, &is_computed);
    node->flags = is_computed ? NODE_COMPUTED : 0;
    if (at(p, TOKEN_COLON) || !is_identifier_name(token.kind)) {
        expect(p, TOKEN_COLON);
        node->property.value = parse_default(p, parse_binding_target(p, kind));
    } else {
        declare_binding(p, &token, kind);
        node->property.value = parse_default(p, identifier_node(p, &token));
    }
    return finish_node(p, node);
}

Node *parse_binding_target(Parser *p, VariableKind kind)
{
    if (must_stop(p))
        return fail_interrupted(p);
    if (!at(p, TOKEN_LEFT_BRACKET) && !at(p, TOKEN_LEFT_BRACE))
        return parse_binding_identifier(p, kind);
    bool is_array = at(p, TOKEN_LEFT_BRACKET);
    TokenKind closer = is_array ? TOKEN_RIGHT_BRACKET : TOKEN_RIGHT_BRACE;
    Node *node = take_node(p, is_array ? NODE_ARRAY : NODE_OBJECT);
    NodeList items = {0};
    while (until(p, closer)) {
        if (is_array && at(p, TOKEN_COMMA)) {
            list_add(&items, must_stop(p) ? fail_interrupted(p) : take_node(p, NODE_ELISION));
            continue;
        }
        list_add(&items, is_array ? parse_binding_element(p, kind, closer) : parse_binding_property(p, kind));
        expect_comma_or(p, closer);
    }
    node->flags = NODE_IS_PATTERN | (items.last && items.last->kind == NODE_SPREAD ? NODE_HAS_SPREAD : 0);
    return finish_list(p, node, items);
}
