// parse_primary.c: identifiers, literals, templates and parentheses.
#include "regexp/regexp.h"
#include "syntax/parser_internal.h"

static bool await_is_reserved(const Parser *p)
{
    return has_trait(p, TRAIT_ASYNC | TRAIT_IN_MODULE) || p->function->traits->form == FORM_STATIC_BLOCK;
}

void check_identifier(Parser *p, const Token *token)
{
    if (UNLIKELY(token->kind != TOKEN_IDENTIFIER)) {
        if (!has_failed(p))
            p->scanner.token = *token;
        fail_unexpected(p);
        return;
    }
    Word word = token->name->word;
    if (LIKELY(word == WORD_NONE))
        return;
    if (word == WORD_AWAIT)
        p->function->after_await_identifier = token->start + 1;
    if (word == WORD_AWAIT && await_is_reserved(p))
        fail_at(p, token->start, token->end, "Unexpected reserved word");
    else if (is_strict_reserved(word) && is_strict(p))
        fail_at(p, token->start, token->end, "Unexpected strict mode reserved word");
    else if (word == WORD_YIELD && has_trait(p, TRAIT_GENERATOR))
        fail_at(p, token->start, token->end, "Unexpected identifier 'yield'");
}

// After a failure the token may be no identifier, yet its users want some name.
static ALWAYS_INLINE SourceName *name_of_token(Parser *p, const Token *token)
{
    return LIKELY(token->kind == TOKEN_IDENTIFIER) ? token->name : word_name(p, WORD_DEFAULT_EXPORT);
}

SourceName *parse_identifier(Parser *p)
{
    SourceName *name = name_of_token(p, current(p));
    check_identifier(p, current(p));
    advance(p);
    return name;
}

Node *identifier_node(Parser *p, const Token *token)
{
    Node *node = new_node(p, NODE_IDENTIFIER, token->start);
    node->end = token->end;
    node->identifier.name = name_of_token(p, token);
    return node;
}

static bool may_alias_arguments(const Parser *p, const SourceName *name)
{
    return name->word == WORD_ARGUMENTS ||
           (!is_strict(p) && name->binding && name->binding->kind == VARIABLE_PARAMETER &&
            name->binding->scope == p->function->var_scope);
}

Node *identifier_reference(Parser *p, const Token *token)
{
    Node *node = identifier_node(p, token);
    SourceName *name = node->identifier.name;
    node->identifier.reference = add_reference(p, name, token->start, REFERENCE_ESCAPES);
    if (UNLIKELY(p->function->follows_apply) && may_alias_arguments(p, name))
        use_implicit(p, WORD_ARGUMENTS);
    if (UNLIKELY(name->word == WORD_ARGUMENTS) && has_trait(p, TRAIT_BANS_ARGUMENTS))
        fail_on(p, node,
                "'arguments' is not allowed in class field initializer or static initialization block");
    return node;
}

static Node *parse_private_name(Parser *p)
{
    SourceName *name = current(p)->name;
    Node *node = take_node(p, NODE_PRIVATE_NAME);
    node->identifier.name = name;
    return node;
}

Node *parse_private_reference(Parser *p)
{
    add_reference(p, current(p)->name, current(p)->start, 0);
    return parse_private_name(p);
}

static Node *parse_literal(Parser *p, NodeKind kind)
{
    const Token *token = current(p);
    if (UNLIKELY(token->flaw) && is_strict(p))
        return fail_here(p, token->flaw);
    Node *node = new_node(p, kind, token->start);
    if (kind == NODE_NUMBER)
        node->number = token->number;
    else
        node->string.text = token->text;
    advance(p);
    return finish_node(p, node);
}

Node *parse_string(Parser *p)
{
    return at(p, TOKEN_STRING) ? parse_literal(p, NODE_STRING) : fail_unexpected(p);
}

static Node *parse_regexp(Parser *p)
{
    uint32_t flags_start = scanner_rescan_regexp(&p->scanner);
    if (has_failed(p))
        return fail_unexpected(p);
    uint32_t start = current(p)->start, end = current(p)->end;
    Text pattern = text_slice(p->scanner.source, start + 1, flags_start - 1);
    RegExpFlags flags;
    if (!regexp_parse_flags(text_slice(p->scanner.source, flags_start, end), &flags))
        return fail_at(p, flags_start, end, "Invalid regular expression flags");
    const char *reason = p->is_reparse ? NULL : regexp_check_syntax(p->guard, pattern, flags);
    if (reason) {
        Text parts[] = {text_slice(p->scanner.source, start, end), text_latin1(reason, strlen(reason))};
        compile_error_set(&p->parse->error, COMPILE_SYNTAX_ERROR, start, end,
                          "Invalid regular expression: %: %", parts);
        return fail_unexpected(p);
    }
    Node *node = take_node(p, NODE_REGEXP);
    node->regexp.flags_start = flags_start;
    return node;
}

Node *parse_template(Parser *p, bool is_tagged)
{
    Node *node = new_node(p, NODE_TEMPLATE, current(p)->start);
    NodeList parts = {0};
    while (at(p, TOKEN_TEMPLATE_SPAN) || at(p, TOKEN_TEMPLATE_TAIL)) {
        Token token = *current(p);
        if (token.flaw && !is_tagged)
            fail_here(p, token.flaw);
        // The range of a string is that of its raw text.
        Node *string = take_node(p, NODE_STRING);
        string->start = token.start + 1;
        string->end = token.end - (token.kind == TOKEN_TEMPLATE_TAIL ? 1 : 2);
        string->string.text = token.text;
        string->flags = token.flaw ? NODE_NOT_COOKED : 0;
        list_add(&parts, string);
        if (token.kind == TOKEN_TEMPLATE_TAIL)
            break;
        list_add(&parts, parse_nested_expression(p));
        if (at(p, TOKEN_RIGHT_BRACE))
            scanner_scan_template(&p->scanner);
        else
            fail_on(p, parts.last, "Missing } in template expression");
    }
    return finish_list(p, node, parts);
}

static Node *parse_spread(Parser *p, Node *owner)
{
    Node *node = take_node(p, NODE_SPREAD);
    node->operand = parse_cover_assignment(p);
    node->flags = at(p, TOKEN_COMMA) ? NODE_TRAILING_COMMA : 0;
    owner->flags |= NODE_HAS_SPREAD;
    return finish_node(p, node);
}

static Node *parse_array(Parser *p)
{
    Node *node = take_node(p, NODE_ARRAY);
    NodeList elements = {0};
    bool allowed_in = allow_in(p, true);
    while (until(p, TOKEN_RIGHT_BRACKET)) {
        if (at(p, TOKEN_COMMA)) {
            list_add(&elements, must_stop(p) ? fail_interrupted(p) : take_node(p, NODE_ELISION));
            continue;
        }
        list_add(&elements, at(p, TOKEN_ELLIPSIS) ? parse_spread(p, node) : parse_cover_assignment(p));
        expect_comma_or(p, TOKEN_RIGHT_BRACKET);
    }
    allow_in(p, allowed_in);
    return finish_list(p, node, elements);
}

bool key_is(const Node *key, const char *text)
{
    return key->kind == NODE_STRING && text_equals_ascii(key->string.text, text);
}

Node *parse_property_key(Parser *p, bool *is_computed)
{
    if (must_stop(p))
        return fail_interrupted(p);
    if (is_identifier_name(current(p)->kind)) {
        SourceName *name = current(p)->name;
        Node *key = take_node(p, NODE_STRING);
        key->string.text = name->text;
        key->string.name = name;
        return key;
    }
    if (at(p, TOKEN_STRING) || at(p, TOKEN_NUMBER) || at(p, TOKEN_BIGINT))
        return parse_primary(p);
    expect(p, TOKEN_LEFT_BRACKET);
    *is_computed = true;
    bool allowed_in = allow_in(p, true);
    Node *key = parse_assignment(p);
    allow_in(p, allowed_in);
    expect(p, TOKEN_RIGHT_BRACKET);
    return key;
}

static bool starts_property_key(TokenKind kind)
{
    return is_identifier_name(kind) || kind == TOKEN_STRING || kind == TOKEN_NUMBER || kind == TOKEN_BIGINT ||
           kind == TOKEN_LEFT_BRACKET || kind == TOKEN_PRIVATE_NAME;
}

PropertyHead parse_property_head(Parser *p, bool in_class)
{
    PropertyHead head = {.form = PROPERTY_VALUE};
    Word word = current(p)->word;
    if (UNLIKELY(word == WORD_ASYNC || word == WORD_GET || word == WORD_SET)) {
        Token next = scanner_peek(&p->scanner);
        if (word == WORD_ASYNC && !next.newline_before &&
            (starts_property_key(next.kind) || next.kind == TOKEN_MUL))
            head.traits = TRAIT_ASYNC;
        else if (word != WORD_ASYNC && starts_property_key(next.kind))
            head.form = word == WORD_GET ? PROPERTY_GETTER : PROPERTY_SETTER;
        if (head.traits || head.form != PROPERTY_VALUE)
            advance(p);
    }
    if (accept(p, TOKEN_MUL))
        head.traits |= TRAIT_GENERATOR;
    head.token = *current(p);
    head.key = in_class && at(p, TOKEN_PRIVATE_NAME) ? parse_private_name(p)
                                                     : parse_property_key(p, &head.is_computed);
    if (head.form == PROPERTY_VALUE && (head.traits || at(p, TOKEN_LEFT_PAREN)))
        head.form = PROPERTY_METHOD;
    return head;
}

static Node *parse_shorthand(Parser *p, const Token *name)
{
    if (!is_identifier_name(name->kind) ||
        !(at(p, TOKEN_COMMA) || at(p, TOKEN_RIGHT_BRACE) || at(p, TOKEN_ASSIGN)))
        return fail_unexpected(p);
    check_identifier(p, name);
    Node *value = identifier_reference(p, name);
    if (!at(p, TOKEN_ASSIGN))
        return value;
    defer_error(&p->unless_pattern, current(p)->start, current(p)->end,
                "Invalid shorthand property initializer");
    Node *node = take_node(p, NODE_ASSIGN);
    node->start = name->start;
    node->token = TOKEN_ASSIGN;
    to_simple_target(p, value, "Invalid destructuring assignment target");
    node->binary.left = value;
    node->binary.right = parse_assignment(p);
    return finish_node(p, node);
}

static Node *parse_property(Parser *p, bool *has_prototype)
{
    Node *node = new_node(p, NODE_PROPERTY, current(p)->start);
    PropertyHead head = parse_property_head(p, false);
    node->property.key = head.key;
    node->property_form = head.form;
    node->flags = head.is_computed ? NODE_COMPUTED : 0;
    if (head.form != PROPERTY_VALUE) {
        node->property.value = parse_method(p, &head, FORM_METHOD, node->start);
    } else if (accept(p, TOKEN_COLON)) {
        if (!head.is_computed && key_is(head.key, "__proto__")) {
            if (*has_prototype)
                defer_error(&p->unless_pattern, head.key->start, head.key->end,
                            "Duplicate __proto__ fields are not allowed in object literals");
            *has_prototype = true;
            node->property_form = PROPERTY_PROTOTYPE;
        }
        node->property.value = parse_cover_assignment(p);
    } else {
        node->property.value = parse_shorthand(p, &head.token);
    }
    return finish_node(p, node);
}

static Node *parse_object(Parser *p)
{
    Node *node = take_node(p, NODE_OBJECT);
    NodeList properties = {0};
    bool has_prototype = false, allowed_in = allow_in(p, true);
    while (until(p, TOKEN_RIGHT_BRACE)) {
        list_add(&properties,
                 at(p, TOKEN_ELLIPSIS) ? parse_spread(p, node) : parse_property(p, &has_prototype));
        expect_comma_or(p, TOKEN_RIGHT_BRACE);
    }
    allow_in(p, allowed_in);
    return finish_list(p, node, properties);
}

// #prod-CoverParenthesizedExpressionAndArrowParameterList
static Node *parse_parenthesized(Parser *p)
{
    uint32_t start = current(p)->start;
    bool is_eager = p->eager_start == start;
    advance(p);
    p->eager_start = current(p)->start;
    NodeList items = {0};
    PendingError unless_arrow = {0};
    bool allowed_in = allow_in(p, true);
    do {
        if (at(p, TOKEN_RIGHT_PAREN)) {
            defer_error(&unless_arrow, current(p)->start, current(p)->end, "Unexpected token ')'");
            break;
        }
        if (at(p, TOKEN_ELLIPSIS))
            defer_error(&unless_arrow, current(p)->start, current(p)->end, "Unexpected token '...'");
        list_add(&items, at(p, TOKEN_ELLIPSIS) ? parse_spread(p, &(Node){0}) : parse_cover_assignment(p));
    } while (accept(p, TOKEN_COMMA));
    allow_in(p, allowed_in);
    expect(p, TOKEN_RIGHT_PAREN);
    if (at(p, TOKEN_ARROW)) {
        Node *head = new_node(p, NODE_ARROW_PARAMETERS, start);
        head->flags = is_eager ? NODE_EAGER : 0;
        return finish_list(p, head, items);
    }
    raise_pending(p, unless_arrow);
    Node *node = items.count == 1 ? items.first : finish_list(p, new_node(p, NODE_SEQUENCE, start), items);
    node->flags |= NODE_PARENTHESIZED;
    return node;
}

Node *parse_primary(Parser *p)
{
    switch (current(p)->kind) {
    case TOKEN_IDENTIFIER: {
        check_identifier(p, current(p));
        Node *node = identifier_reference(p, current(p));
        advance(p);
        return node;
    }
    case TOKEN_THIS: use_implicit(p, WORD_THIS); return take_node(p, NODE_THIS);
    case TOKEN_NULL: return take_node(p, NODE_NULL);
    case TOKEN_TRUE: return take_node(p, NODE_TRUE);
    case TOKEN_FALSE: return take_node(p, NODE_FALSE);
    case TOKEN_NUMBER: return parse_literal(p, NODE_NUMBER);
    case TOKEN_STRING: return parse_literal(p, NODE_STRING);
    case TOKEN_BIGINT: return parse_literal(p, NODE_BIGINT);
    case TOKEN_DIV:
    case TOKEN_DIV_ASSIGN: return parse_regexp(p);
    case TOKEN_TEMPLATE_SPAN:
    case TOKEN_TEMPLATE_TAIL: return parse_template(p, false);
    case TOKEN_LEFT_PAREN: return parse_parenthesized(p);
    case TOKEN_LEFT_BRACKET: return parse_array(p);
    case TOKEN_LEFT_BRACE: return parse_object(p);
    case TOKEN_FUNCTION: return parse_function_expression(p, current(p)->start, 0);
    case TOKEN_CLASS: return parse_class_expression(p);
    default: return fail_unexpected(p);
    }
}
