// parse_member.c: member accesses, calls, `new`, `super` and `import` expressions, and async arrow heads.
#include "syntax/parser_internal.h"

// Reading `arguments.length` or an element, and passing it to `apply`, need no arguments object.
static void excuse_arguments(Parser *p, const Node *node, uint32_t flags)
{
    if (is_identifier_word(node, WORD_ARGUMENTS) && !has_failed(p))
        p->references.items[node->identifier.reference].flags = flags;
}

void mark_arguments_escaping(Parser *p, const Node *node)
{
    if (node->kind == NODE_OPTIONAL_CHAIN)
        node = node->operand;
    const Node *object = node->kind == NODE_INDEX    ? node->binary.left
                         : node->kind == NODE_MEMBER ? node->member.object
                                                     : NULL;
    if (object && is_identifier_word(object, WORD_ARGUMENTS))
        use_implicit(p, WORD_ARGUMENTS);
}

// From the "(" on.
static ALWAYS_INLINE void parse_arguments_with(Parser *p, Node *call, Node *parse_item(Parser *))
{
    NodeList arguments = {0};
    bool allowed_in = allow_in(p, true);
    advance(p);
    while (until(p, TOKEN_RIGHT_PAREN)) {
        Node *argument;
        if (UNLIKELY(at(p, TOKEN_ELLIPSIS))) {
            argument = take_node(p, NODE_SPREAD);
            argument->operand = parse_item(p);
            finish_node(p, argument)->flags |= at(p, TOKEN_COMMA) ? NODE_TRAILING_COMMA : 0;
            call->flags |= NODE_HAS_SPREAD;
        } else {
            argument = parse_item(p);
        }
        list_add(&arguments, argument);
        if (!accept(p, TOKEN_COMMA) && !at(p, TOKEN_RIGHT_PAREN))
            fail_at(p, argument->start, argument->end, "missing ) after argument list");
    }
    allow_in(p, allowed_in);
    call->call.arguments = arguments.first;
    call->call.count = arguments.count;
    finish_node(p, call);
}

static void parse_arguments(Parser *p, Node *call) { parse_arguments_with(p, call, parse_assignment); }

static Node *new_call(Parser *p, Node *callee, uint32_t start)
{
    Node *call = new_node(p, NODE_CALL, start);
    call->call.callee = callee;
    bool is_named =
        callee->kind == NODE_IDENTIFIER || callee->kind == NODE_MEMBER || callee->kind == NODE_SUPER;
    call->position = is_named ? callee->position : current(p)->start;
    mark_arguments_escaping(p, callee);
    return call;
}

static Node *parse_call(Parser *p, Node *callee, uint32_t start, uint16_t flags)
{
    Node *call = new_call(p, callee, start);
    call->flags = flags;
    parse_arguments(p, call);
    if (UNLIKELY(is_identifier_word(callee, WORD_EVAL)) && !(flags & NODE_OPTIONAL)) {
        call->flags |= NODE_DIRECT_EVAL;
        note_direct_eval(p, start);
    }
    if (is_apply_of_arguments(call) && p->function->loop_depth == 0) {
        excuse_arguments(p, call->call.arguments->next, REFERENCE_READS_ELEMENTS);
        p->function->applies_arguments = p->function->follows_apply = true;
    }
    return call;
}

static Node *parse_tagged_template(Parser *p, Node *tag, uint32_t start)
{
    Node *call = new_call(p, tag, start);
    Node *object = parse_template(p, true);
    NodeList strings = {0}, arguments = {object, object, 1};
    for (Node *part = object->list.first, *next; part; part = next) {
        next = part->next;
        part->next = NULL;
        list_add(strings.count < arguments.count ? &strings : &arguments, part);
    }
    finish_list(p, object, strings)->kind = NODE_TEMPLATE_OBJECT;
    call->call.arguments = arguments.first;
    call->call.count = arguments.count;
    return finish_node(p, call);
}

// After the "." or "?.".
static ALWAYS_INLINE Node *parse_member_name(Parser *p, Node *object, uint32_t start, uint16_t flags)
{
    SourceName *name = current(p)->name;
    bool is_private = at(p, TOKEN_PRIVATE_NAME) && object->kind != NODE_SUPER;
    if (is_private)
        add_reference(p, name, current(p)->start, 0);
    else if (!is_identifier_name(current(p)->kind))
        return fail_unexpected(p);
    Node *node = take_node(p, is_private ? NODE_PRIVATE_MEMBER : NODE_MEMBER);
    node->start = start;
    node->flags = flags;
    node->member.object = object;
    node->member.name = name;
    if (name->word == WORD_LENGTH && !flags)
        excuse_arguments(p, object, 0);
    return node;
}

static Node *parse_index(Parser *p, Node *object, uint32_t start, uint16_t flags)
{
    if (!flags)
        excuse_arguments(p, object, REFERENCE_READS_ELEMENTS);
    Node *node = take_node(p, NODE_INDEX);
    node->start = start;
    node->flags = flags;
    node->binary.left = object;
    node->binary.right = parse_nested_expression(p);
    expect(p, TOKEN_RIGHT_BRACKET);
    return finish_node(p, node);
}

static Node *parse_optional_link(Parser *p, Node *node, uint32_t start)
{
    advance(p);
    if (at(p, TOKEN_LEFT_PAREN))
        return parse_call(p, node, start, NODE_OPTIONAL);
    if (at(p, TOKEN_LEFT_BRACKET))
        return parse_index(p, node, start, NODE_OPTIONAL);
    if (at(p, TOKEN_TEMPLATE_SPAN) || at(p, TOKEN_TEMPLATE_TAIL))
        return node;
    return parse_member_name(p, node, start, NODE_OPTIONAL);
}

static ALWAYS_INLINE Node *parse_suffixes(Parser *p, Node *node, uint32_t start, bool after_new)
{
    for (bool is_optional = false;;) {
        switch (current(p)->kind) {
        case TOKEN_DOT:
            advance(p);
            node = parse_member_name(p, node, start, 0);
            break;
        case TOKEN_LEFT_BRACKET: node = parse_index(p, node, start, 0); break;
        case TOKEN_LEFT_PAREN:
            if (after_new)
                return node;
            node = parse_call(p, node, start, 0);
            break;
        case TOKEN_QUESTION_DOT:
            if (after_new)
                return fail_here(p, "Invalid optional chain from new expression");
            is_optional = true;
            node = parse_optional_link(p, node, start);
            break;
        case TOKEN_TEMPLATE_SPAN:
        case TOKEN_TEMPLATE_TAIL:
            if (is_optional)
                return fail_here(p, "Invalid tagged template on optional chain");
            node = parse_tagged_template(p, node, start);
            break;
        default:
            if (LIKELY(!is_optional))
                return node;
            Node *chain = new_node(p, NODE_OPTIONAL_CHAIN, start);
            chain->operand = node;
            return finish_node(p, chain);
        }
    }
}

static Node *parse_super(Parser *p, bool after_new)
{
    Node *node = take_node(p, NODE_SUPER);
    if (at(p, TOKEN_LEFT_PAREN) && !after_new && has_trait(p, TRAIT_ALLOWS_SUPER_CALL)) {
        use_implicit(p, WORD_NEW_TARGET);
        use_implicit(p, WORD_CALLEE);
    } else if ((at(p, TOKEN_DOT) || at(p, TOKEN_LEFT_BRACKET)) && has_trait(p, TRAIT_ALLOWS_SUPER_PROPERTY)) {
        use_implicit(p, WORD_HOME_OBJECT);
    } else {
        return fail_on(p, node, "'super' keyword unexpected here");
    }
    use_implicit(p, WORD_THIS);
    return node;
}

static Node *parse_import_expression(Parser *p, bool after_new)
{
    Node *node = take_node(p, NODE_IMPORT_CALL);
    if (accept(p, TOKEN_DOT)) {
        if (!accept_word(p, WORD_META))
            return fail_unexpected(p);
        node->kind = NODE_IMPORT_META;
        finish_node(p, node);
        return has_trait(p, TRAIT_IN_MODULE) ? node
                                             : fail_on(p, node, "Cannot use 'import.meta' outside a module");
    }
    if (!at(p, TOKEN_LEFT_PAREN))
        return has_trait(p, TRAIT_IN_MODULE)
                   ? fail_unexpected(p)
                   : fail_on(p, node, "Cannot use import statement outside a module");
    if (after_new)
        return fail_on(p, node, "Cannot use new with import");
    advance(p);
    if (at(p, TOKEN_RIGHT_PAREN))
        return fail_here(p, "import() requires a specifier");
    bool allowed_in = allow_in(p, true);
    node->binary.left = parse_assignment(p);
    if (accept(p, TOKEN_COMMA) && !at(p, TOKEN_RIGHT_PAREN)) {
        node->binary.right = parse_assignment(p);
        accept(p, TOKEN_COMMA);
    }
    allow_in(p, allowed_in);
    expect(p, TOKEN_RIGHT_PAREN);
    return finish_node(p, node);
}

static Node *parse_async_arrow_parameter(Parser *p, uint32_t start)
{
    Token token = *current(p);
    parse_identifier(p);
    Node *parameter = identifier_reference(p, &token);
    Node *head = new_node(p, NODE_ARROW_PARAMETERS, start);
    head->flags = NODE_ASYNC;
    return finish_list(p, head, (NodeList){parameter, parameter, 1});
}

// An async function, the head of an async arrow function, or something that starts with a plain identifier.
static Node *parse_async(Parser *p)
{
    Token token = *current(p);
    advance(p);
    if (current(p)->newline_before)
        return identifier_reference(p, &token);
    if (at(p, TOKEN_FUNCTION))
        return parse_function_expression(p, token.start, TRAIT_ASYNC);
    if (at(p, TOKEN_IDENTIFIER) && scanner_peek(&p->scanner).kind == TOKEN_ARROW)
        return parse_async_arrow_parameter(p, token.start);
    Node *callee = identifier_reference(p, &token);
    if (!at(p, TOKEN_LEFT_PAREN))
        return callee;
    Node *call = new_call(p, callee, token.start);
    parse_arguments_with(p, call, parse_cover_assignment);
    if (!at(p, TOKEN_ARROW))
        return call;
    p->references.items[callee->identifier.reference].flags = REFERENCE_CANCELLED;
    Node *head = new_node(p, NODE_ARROW_PARAMETERS, token.start);
    head->flags = NODE_ASYNC;
    return finish_list(p, head, (NodeList){call->call.arguments, NULL, call->call.count});
}

static Node *parse_new(Parser *p);

static ALWAYS_INLINE Node *parse_chain(Parser *p, bool after_new)
{
    uint32_t start = current(p)->start;
    Node *node;
    if (at(p, TOKEN_NEW))
        node = parse_new(p);
    else if (UNLIKELY(at(p, TOKEN_SUPER)))
        node = parse_super(p, after_new);
    else if (UNLIKELY(at(p, TOKEN_IMPORT)))
        node = parse_import_expression(p, after_new);
    else if (UNLIKELY(at_word(p, WORD_ASYNC)) && (!after_new || at_async_function(p)))
        node = parse_async(p);
    else
        node = parse_primary(p);
    return parse_suffixes(p, node, start, after_new);
}

static Node *parse_new(Parser *p)
{
    if (must_stop(p))
        return fail_interrupted(p);
    Node *node = take_node(p, NODE_NEW);
    if (accept(p, TOKEN_DOT)) {
        if (!accept_word(p, WORD_TARGET))
            return fail_unexpected(p);
        finish_node(p, node)->kind = NODE_NEW_TARGET;
        use_implicit(p, WORD_NEW_TARGET);
        return has_trait(p, TRAIT_ALLOWS_NEW_TARGET)
                   ? node
                   : fail_on(p, node, "new.target expression is not allowed here");
    }
    node->call.callee = parse_chain(p, true);
    if (at(p, TOKEN_LEFT_PAREN))
        parse_arguments(p, node);
    return finish_node(p, node);
}

Node *parse_left_hand_side(Parser *p) { return parse_chain(p, false); }
