// parse_class.c: classes, their members and their private names.
//
// The initializers of all instance fields form one function, and those of the static ones another. Neither
// has text of its own, so their trees are kept whenever that of the class is.
#include "syntax/parser_internal.h"

static VariableKind private_kind_of(PropertyForm form)
{
    switch (form) {
    case PROPERTY_GETTER: return VARIABLE_PRIVATE_GETTER;
    case PROPERTY_SETTER: return VARIABLE_PRIVATE_SETTER;
    case PROPERTY_METHOD: return VARIABLE_PRIVATE_METHOD;
    default: return VARIABLE_PRIVATE_FIELD;
    }
}

static FunctionNode *initializer_for(Parser *p, ClassNode *class, const Node *member)
{
    FunctionNode **initializer =
        member->flags & NODE_STATIC ? &class->static_initializer : &class->instance_initializer;
    if (!*initializer) {
        FunctionNode *function = *initializer = new_function(p, FORM_FIELD_INITIALIZER, 0, member->start);
        function->class = class;
        function->end = member->start;
        function->scope = function->body_scope = open_scope(p, SCOPE_FUNCTION, origin_here(p));
        p->scope = p->scope->parent;
    }
    return *initializer;
}

static void declare_private(Parser *p, ClassNode *class, const Node *member)
{
    const Node *key = member->property.key;
    SourceName *name = key->identifier.name;
    if (text_equals_ascii(name->text, "#constructor"))
        fail_on(p, key, "Classes may not have a field named 'constructor'");
    VariableKind kind = private_kind_of(member->property_form);
    uint16_t placement = member->flags & NODE_STATIC ? VARIABLE_STATIC : 0;
    Variable *other = name->binding;
    bool completes_pair = other && other->scope == p->scope &&
                          (other->flags & VARIABLE_STATIC) == placement &&
                          ((kind == VARIABLE_PRIVATE_GETTER && other->kind == VARIABLE_PRIVATE_SETTER) ||
                           (kind == VARIABLE_PRIVATE_SETTER && other->kind == VARIABLE_PRIVATE_GETTER));
    if (completes_pair)
        other->kind = VARIABLE_PRIVATE_ACCESSORS;
    else
        declare(p, name, kind, key->start, key->end)->flags |= VARIABLE_CAPTURED | placement;
    if (kind != VARIABLE_PRIVATE_FIELD) {
        *(placement ? &class->has_static_brand : &class->has_instance_brand) = true;
        initializer_for(p, class, member);
    }
}

// Reopens the scope of a field initializer for one more piece of it.
static void resume_initializer(Parser *p, FunctionState *state, FunctionNode *function)
{
    Scope *scope = function->scope;
    enter_function(p, state, function);
    state->var_scope = p->scope = scope;
    scope->start = current(p)->start;
    scope->first_reference = p->references.count;
    scope->first_block_function = p->block_functions.count;
    for (Variable *variable = scope->first; variable; variable = variable->next) {
        variable->shadowed = variable->name->binding;
        variable->name->binding = variable;
    }
}

static void parse_field(Parser *p, ClassNode *class, Node *member)
{
    FunctionNode *function = initializer_for(p, class, member);
    if (accept(p, TOKEN_ASSIGN)) {
        FunctionState state;
        resume_initializer(p, &state, function);
        bool allowed_in = allow_in(p, true);
        member->property.value = parse_assignment(p);
        allow_in(p, allowed_in);
        close_function_scope(p, function->scope, function);
        leave_function(p);
    }
    consume_semicolon(p);
}

static void parse_static_block(Parser *p, ClassNode *class, Node *member)
{
    member->property_form = PROPERTY_STATIC_BLOCK;
    FunctionNode *initializer = initializer_for(p, class, member);
    FunctionState outer_state, state;
    resume_initializer(p, &outer_state, initializer);
    FunctionNode *function = new_function(p, FORM_STATIC_BLOCK, 0, member->start);
    enter_function(p, &state, function);
    state.var_scope = function->scope = function->body_scope = open_scope(p, SCOPE_FUNCTION, origin_here(p));
    bool allowed_in = allow_in(p, true);
    advance(p);
    function->body = parse_body(p, TOKEN_RIGHT_BRACE);
    expect(p, TOKEN_RIGHT_BRACE);
    allow_in(p, allowed_in);
    function->end = p->previous_end;
    close_function_scope(p, function->scope, function);
    leave_function(p);
    member->property.value = function_node(p, function);
    close_function_scope(p, initializer->scope, initializer);
    leave_function(p);
}

static FunctionForm constructor_form(const ClassNode *class)
{
    return class->heritage ? FORM_DERIVED_CONSTRUCTOR : FORM_BASE_CONSTRUCTOR;
}

static void parse_constructor(Parser *p, ClassNode *class, const PropertyHead *head, uint32_t start)
{
    if (head->form != PROPERTY_METHOD)
        fail_on(p, head->key, "Class constructor may not be an accessor");
    else if (head->traits & TRAIT_GENERATOR)
        fail_on(p, head->key, "Class constructor may not be a generator");
    else if (head->traits)
        fail_on(p, head->key, "Class constructor may not be an async method");
    else if (class->constructor)
        fail_on(p, head->key, "A class may only have one constructor");
    else
        class->constructor = parse_method(p, head, constructor_form(class), start)->function;
}

static bool at_static_modifier(Parser *p)
{
    if (!at_word(p, WORD_STATIC))
        return false;
    TokenKind next = scanner_peek(&p->scanner).kind;
    return next != TOKEN_LEFT_PAREN && next != TOKEN_ASSIGN && next != TOKEN_SEMICOLON &&
           next != TOKEN_RIGHT_BRACE;
}

// Null for the constructor.
static Node *parse_member(Parser *p, ClassNode *class)
{
    bool is_static = at_static_modifier(p) && accept_word(p, WORD_STATIC);
    Node *member = new_node(p, NODE_PROPERTY, current(p)->start);
    member->flags = is_static ? NODE_STATIC : 0;
    if (is_static && at(p, TOKEN_LEFT_BRACE)) {
        parse_static_block(p, class, member);
        return finish_node(p, member);
    }
    PropertyHead head = parse_property_head(p, true);
    member->property.key = head.key;
    member->property_form = head.form == PROPERTY_VALUE ? PROPERTY_FIELD : head.form;
    member->flags |= head.is_computed ? NODE_COMPUTED : 0;
    bool is_constructor = !head.is_computed && key_is(head.key, "constructor");
    if (is_static && !head.is_computed && key_is(head.key, "prototype"))
        fail_on(p, head.key, "Classes may not have a static property named 'prototype'");
    if (head.key->kind == NODE_PRIVATE_NAME)
        declare_private(p, class, member);
    if (member->property_form == PROPERTY_FIELD) {
        if (is_constructor)
            fail_on(p, head.key, "Classes may not have a field named 'constructor'");
        parse_field(p, class, member);
    } else if (is_constructor && !is_static) {
        parse_constructor(p, class, &head, member->start);
        return NULL;
    } else {
        member->property.value = parse_method(p, &head, FORM_METHOD, member->start);
    }
    return finish_node(p, member);
}

static void reserve_slots(ClassNode *class)
{
    uint32_t count = class->has_instance_brand || class->has_static_brand ? BRAND_SLOT_COUNT : 0;
    for (Node *member = class->members; member; member = member->next)
        if (member->property_form == PROPERTY_FIELD && member->flags & NODE_COMPUTED)
            member->property.key_slot = count++;
    class->body_scope->reserved_slots = count;
}

static void parse_class_body(Parser *p, ClassNode *class)
{
    class->body_scope = open_scope(p, SCOPE_CLASS_BODY, origin_here(p));
    NodeList members = {0};
    expect(p, TOKEN_LEFT_BRACE);
    while (until(p, TOKEN_RIGHT_BRACE)) {
        if (must_stop(p))
            fail_interrupted(p);
        Node *member = accept(p, TOKEN_SEMICOLON) ? NULL : parse_member(p, class);
        if (member)
            list_add(&members, member);
    }
    class->members = members.first;
    reserve_slots(class);
    if (!class->constructor) {
        class->constructor = new_function(p, constructor_form(class), 0, 0);
        class->constructor->scope = class->constructor->body_scope = ARENA_NEW(p->arena, Scope);
        class->constructor->is_default_constructor = true;
    }
    close_scope(p, class->body_scope);
}

// `name` receives the token of its name, if it has one.
static Node *parse_class(Parser *p, bool needs_name, Token *name)
{
    if (must_stop(p))
        return fail_interrupted(p);
    uint16_t *flags = &p->function->traits->flags, was_strict = *flags & TRAIT_STRICT;
    *flags |= TRAIT_STRICT;
    Node *node = take_node(p, NODE_CLASS);
    ClassNode *class = node->class = ARENA_NEW(p->arena, ClassNode);
    class->name_scope = open_scope(p, SCOPE_BLOCK, origin_here(p));
    if (needs_name || !(at(p, TOKEN_EXTENDS) || at(p, TOKEN_LEFT_BRACE))) {
        *name = *current(p);
        declare_binding(p, name, VARIABLE_CONST);
        class->name = parse_identifier(p);
    }
    if (accept(p, TOKEN_EXTENDS)) {
        PendingError earlier = p->unless_pattern;
        p->unless_pattern.message = NULL;
        class->heritage = parse_left_hand_side(p);
        raise_pending(p, p->unless_pattern);
        p->unless_pattern = earlier;
    }
    parse_class_body(p, class);
    mark_initialized(p, NULL, true);
    close_scope(p, class->name_scope);
    *flags = (*flags & ~TRAIT_STRICT) | was_strict;
    class->constructor->start = node->start;
    class->constructor->end = p->previous_end;
    return finish_node(p, node);
}

Node *parse_class_expression(Parser *p) { return parse_class(p, false, &(Token){0}); }

Node *parse_class_declaration(Parser *p, bool is_default_export)
{
    Token name = {.kind = TOKEN_END, .start = current(p)->start, .end = current(p)->end};
    Node *class = parse_class(p, !is_default_export, &name);
    return implied_declaration(p, &name, class);
}
