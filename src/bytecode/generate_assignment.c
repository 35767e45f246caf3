// generate_assignment.c: assignments, updates, declarations and destructuring.
#include "bytecode/generator.h"

enum { MAX_EXCLUDED_KEY_OPERANDS = 64 };

// Destructuring

static Node *target_of(Node *element)
{
    return element->kind == NODE_ASSIGN ? element->binary.left : element;
}

Node *gen_default(Generator *g, Node *element, Reg value)
{
    if (element->kind != NODE_ASSIGN)
        return element;
    Reg top = register_top(g);
    LabelId defined = new_label(g);
    EMIT(g, JumpIfNotUndefined, value, defined);
    gen_move(g, value,
             gen_named(g, element->binary.right, name_from_identifier(element->binary.left), value));
    bind_label(g, defined);
    release_to(g, top);
    return element->binary.left;
}

// One element of a pattern. Its reference is evaluated before its value is fetched.
typedef struct {
    Node *element;
    Target target; // has no node for a pattern or an initialization
    Reg value;     // where to fetch to
    Reg top;
    bool is_initialization;
} Element;

// The register of the variable that `target` initializes, if nothing can see it before it has its value.
static Reg unobservable_register(Generator *g, const Node *target)
{
    if (target->kind != NODE_IDENTIFIER)
        return NO_REG;
    const Variable *variable = resolve_name(g, target->identifier.name);
    return variable->flags & (VARIABLE_USED_EARLY | VARIABLE_IN_SWITCH) ? NO_REG : register_of(variable);
}

static Element begin_element(Generator *g, Node *node, bool is_initialization)
{
    Element element = {.element = node, .top = register_top(g), .is_initialization = is_initialization};
    Node *target = target_of(node);
    if (!is_initialization && !is_pattern(target))
        element.target = gen_target(g, target, node->end);
    element.value = result_for(g, is_initialization ? unobservable_register(g, target) : NO_REG);
    return element;
}

static void end_element(Generator *g, const Element *element)
{
    Node *target = gen_default(g, element->element, element->value);
    if (element->target.node)
        gen_store_target(g, &element->target, element->value);
    else
        gen_bind(g, target, element->value, element->is_initialization, NULL);
    release_to(g, element->top);
}

static void gen_require_coercible(Generator *g, const Node *pattern, Reg value, const Node *source)
{
    Reg top = register_top(g);
    LabelId is_coercible = new_label(g);
    EMIT(g, JumpIfNotNullish, value, is_coercible);
    const Node *first = pattern->list.first;
    Reg text =
        source ? gen_string(g, text_slice(g->parse->source, source->start, source->end), NO_REG) : value;
    locate(g, first ? first : pattern);
    if (first && first->kind == NODE_PROPERTY && first->property.key->kind == NODE_STRING)
        THROW_FAULT(g, CannotDestructureProperty, gen_expression(g, first->property.key, NO_REG), text,
                    value);
    else
        THROW_FAULT(g, CannotDestructure, text, value);
    bind_label(g, is_coercible);
    release_to(g, top);
}

// The keys that a rest element leaves out: in registers, or if they are many in an array.
typedef struct {
    Reg operands[2 + MAX_EXCLUDED_KEY_OPERANDS];
    uint32_t count;
    Reg array;
} Exclusions;

static void gen_rest_properties(Generator *g, Node *rest, Reg source, Exclusions *excluded,
                                bool is_initialization)
{
    Element element = begin_element(g, rest->operand, is_initialization);
    EMIT(g, NewObject, element.value, emitter_constant(&g->out, list_of_constants(NULL, 0)), 0);
    excluded->operands[0] = element.value;
    excluded->operands[1] = source;
    if (excluded->array != NO_REG)
        CALL_RUNTIME(g, NO_REG, CopyPropertiesExceptList, element.value, source, excluded->array);
    else
        gen_runtime_call(g, NO_REG, RUNTIME_CopyProperties, excluded->operands, 2 + excluded->count);
    end_element(g, &element);
}

static void gen_object_pattern(Generator *g, Node *pattern, Reg source, bool is_initialization)
{
    Exclusions *excluded = pattern->flags & NODE_HAS_SPREAD ? ARENA_NEW(g->out.arena, Exclusions) : NULL;
    if (excluded)
        excluded->array =
            pattern->list.count > MAX_EXCLUDED_KEY_OPERANDS ? gen_array(g, NULL, 0, NO_REG) : NO_REG;
    for (Node *property = pattern->list.first; property; property = property->next) {
        if (property->kind == NODE_SPREAD)
            return gen_rest_properties(g, property, source, excluded, is_initialization);
        Reg top = register_top(g);
        SourceName *name = plain_name_of(g, property->property.key);
        Reg key = !name || excluded ? gen_property_key(g, property) : NO_REG;
        Element element = begin_element(g, property->property.value, is_initialization);
        locate(g, property);
        if (name)
            EMIT(g, GetProperty, element.value, source, name_constant(g, name));
        else
            EMIT(g, GetElement, element.value, source, key);
        end_element(g, &element);
        if (excluded && excluded->array == NO_REG) {
            excluded->operands[2 + excluded->count++] = key;
            continue;
        }
        if (excluded)
            EMIT(g, AppendElement, excluded->array, key);
        release_to(g, top);
    }
}

// Leaves undefined at the end. While a step runs the iterator counts as done, so that its own failure does
// not close it.
static void gen_next_element(Generator *g, const Iterator *iterator, Reg value, bool is_skipped)
{
    LabelId exhausted = new_label(g), done = new_label(g);
    EMIT(g, JumpIfTrue, iterator->done, exhausted);
    EMIT(g, LoadTrue, iterator->done);
    if (is_skipped)
        CALL_RUNTIME(g, value, SkipIteratorValue, iterator->object, iterator->next);
    else
        EMIT(g, IteratorStep, value, iterator->object, iterator->next);
    EMIT(g, JumpIfHole, value, exhausted);
    EMIT(g, LoadFalse, iterator->done);
    EMIT(g, Jump, done);
    bind_label(g, exhausted);
    EMIT(g, LoadUndefined, value);
    bind_label(g, done);
}

static void gen_rest_elements(Generator *g, const Iterator *iterator, Reg array)
{
    LabelId next = new_label(g), done = new_label(g);
    Reg value = new_register(g);
    EMIT(g, NewArray, array);
    EMIT(g, JumpIfTrue, iterator->done, done);
    EMIT(g, LoadTrue, iterator->done);
    bind_label(g, next);
    EMIT(g, IteratorStep, value, iterator->object, iterator->next);
    EMIT(g, JumpIfHole, value, done);
    EMIT(g, AppendElement, array, value);
    EMIT(g, Jump, next);
    bind_label(g, done);
}

static void gen_iterating_pattern(Generator *g, Node *pattern, Reg value, bool is_initialization,
                                  const Node *source, LabelId done)
{
    locate(g, pattern);
    Iterator iterator = gen_get_iterator(g, value, source, false);
    iterator.done = gen_load(g, OP_LoadFalse, NO_REG);
    Reg skipped = new_register(g);
    Cleanup cleanup;
    gen_begin_closing(g, &cleanup);
    for (Node *item = pattern->list.first; item; item = item->next) {
        if (item->kind == NODE_ELISION) {
            gen_next_element(g, &iterator, skipped, true);
            continue;
        }
        Element element =
            begin_element(g, item->kind == NODE_SPREAD ? item->operand : item, is_initialization);
        if (item->kind == NODE_SPREAD)
            gen_rest_elements(g, &iterator, element.value);
        else
            gen_next_element(g, &iterator, element.value, false);
        end_element(g, &element);
    }
    LabelId finished = new_label(g);
    EMIT(g, Jump, finished);
    gen_end_closing(g, &cleanup, &iterator);
    bind_label(g, finished);
    gen_close_iterator(g, &iterator);
    bind_label(g, done);
}

// Whether storing the elements runs no script, which could change the array or the iteration protocol.
static bool has_only_quiet_targets(Generator *g, const Node *pattern, bool is_initialization)
{
    for (const Node *item = pattern->list.first; item; item = item->next) {
        if (item->kind == NODE_ELISION)
            continue;
        if (item->kind != NODE_IDENTIFIER)
            return false;
        const Variable *variable = resolve_name(g, item->identifier.name);
        if (!is_initialization && (variable->flags & VARIABLE_GLOBAL || may_be_shadowed(g, variable)))
            return false;
    }
    return true;
}

static void gen_array_pattern(Generator *g, Node *pattern, Reg value, bool is_initialization,
                              const Node *source)
{
    LabelId iterate = new_label(g), done = new_label(g);
    if (has_only_quiet_targets(g, pattern, is_initialization)) {
        EMIT(g, JumpIfNotPlainArray, value, iterate);
        int32_t index = 0;
        for (Node *item = pattern->list.first; item; item = item->next, index++) {
            if (item->kind == NODE_ELISION)
                continue;
            Element element = begin_element(g, item, is_initialization);
            EMIT(g, GetElement, element.value, value, gen_int(g, index));
            end_element(g, &element);
        }
        EMIT(g, Jump, done);
    }
    bind_label(g, iterate);
    gen_iterating_pattern(g, pattern, value, is_initialization, source, done);
}

void gen_bind(Generator *g, Node *target, Reg value, bool is_initialization, const Node *source)
{
    if (generator_must_stop(g))
        return;
    Reg top = register_top(g);
    if (target->kind == NODE_ARRAY) {
        gen_array_pattern(g, target, value, is_initialization, source);
    } else if (target->kind == NODE_OBJECT) {
        gen_require_coercible(g, target, value, source);
        gen_object_pattern(g, target, value, is_initialization);
    } else if (is_initialization) {
        gen_initialize(g, resolve_name(g, target->identifier.name), value);
    } else {
        Target reference = gen_target(g, target, target->end);
        gen_store_target(g, &reference, value);
    }
    release_to(g, top);
}

// Assignments

// The value of an assignment must not reach a variable before the store has succeeded.
static Reg hint_before_store(const Generator *g, Reg hint)
{
    return hint != NO_REG && variable_in_register(g, hint) ? NO_REG : hint;
}

// `node` is an assignment, or the declarator of a `var`.
static Reg gen_plain_assignment(Generator *g, Node *node, Reg hint)
{
    Node *left = node->binary.left, *right = node->binary.right;
    if (is_pattern(left)) {
        Reg value = scratch_for(g, hint);
        gen_into(g, right, value);
        gen_bind(g, left, value, false, right);
        return value;
    }
    Reg variable = assignable_register(g, left);
    if (variable != NO_REG) {
        gen_initialize(g, left->identifier.name->binding,
                       gen_named(g, right, name_from_identifier(left), variable));
        return variable;
    }
    if (left->kind == NODE_MEMBER && right->kind == NODE_FUNCTION && !right->function->name)
        right->function->assigned_to = left;
    Target target = gen_target(g, left, node->end);
    Reg value = gen_named(g, right, name_from_identifier(left), hint_before_store(g, hint));
    locate(g, node);
    gen_store_target(g, &target, value);
    return value;
}

static Reg gen_logical_assignment(Generator *g, Node *node, Reg hint)
{
    Node *left = node->binary.left;
    Reg variable = assignable_register(g, left),
        result = variable != NO_REG ? variable : scratch_for(g, hint);
    Target target = gen_updated_target(g, left, node->end);
    LabelId done = new_label(g);
    gen_move(g, result, gen_load_target(g, &target, false, result));
    EMIT_OP(g, short_circuit_of(binary_operator_of(node->token)), result, done);
    gen_move(g, result, gen_named(g, node->binary.right, name_from_identifier(left), result));
    locate(g, node);
    gen_store_target(g, &target, result);
    bind_label(g, done);
    return result;
}

Reg gen_assignment(Generator *g, Node *node, Reg hint)
{
    if (node->token == TOKEN_ASSIGN)
        return gen_plain_assignment(g, node, hint);
    TokenKind token = binary_operator_of(node->token);
    if (is_logical_operator(token))
        return gen_logical_assignment(g, node, hint);
    Node *left = node->binary.left, *right = node->binary.right;
    Reg variable = assignable_register(g, left);
    Target target = gen_updated_target(g, left, node->end);
    Reg top = register_top(g);
    Reg old = gen_stabilize(g, gen_load_target(g, &target, false, NO_REG), right->start, node->end);
    Reg value = gen_operation(g, node, token, old, right, top,
                              variable != NO_REG ? variable : hint_before_store(g, hint));
    gen_store_target(g, &target, value);
    return value;
}

Reg gen_update(Generator *g, Node *node, bool needs_value, Reg hint)
{
    Reg old = needs_value && !(node->flags & NODE_PREFIX) ? scratch_for(g, hint) : NO_REG;
    Reg updated = result_for(g, assignable_register(g, node->operand));
    Target target = gen_updated_target(g, node->operand, node->operand->end);
    Reg value = gen_load_target(g, &target, false, NO_REG);
    locate(g, node);
    if (old != NO_REG)
        EMIT(g, ToNumeric, old, value);
    EMIT_OP(g, node->token == TOKEN_INCREMENT ? OP_Increment : OP_Decrement, updated,
            old != NO_REG ? old : value);
    gen_store_target(g, &target, updated);
    return old != NO_REG ? old : updated;
}

// Declarations

static void gen_lexical_declarator(Generator *g, Node *node, DeclarationForm form)
{
    Node *target = node->binary.left, *initializer = node->binary.right;
    Reg hint = unobservable_register(g, target);
    // Until it has its value, the variable's register is as good as a temporary.
    Variable *variable = hint == NO_REG ? NULL : variable_in_register(g, hint);
    if (variable)
        g->out.registers.items[hint] = NULL;
    Reg value = initializer ? gen_named(g, initializer, name_from_identifier(target), hint)
                            : gen_load(g, OP_LoadUndefined, hint);
    if (variable)
        g->out.registers.items[hint] = variable;
    locate(g, node);
    if (form >= DECLARE_USING)
        gen_add_resource(g, form, value);
    gen_bind(g, target, gen_stabilize(g, value, target->start, target->end), true, initializer);
}

void gen_declaration(Generator *g, Node *node)
{
    Reg top = register_top(g);
    for (Node *declarator = node->list.first; declarator; declarator = declarator->next, release_to(g, top)) {
        if (node->declaration_form != DECLARE_VAR)
            gen_lexical_declarator(g, declarator, node->declaration_form);
        else if (declarator->binary.right)
            gen_plain_assignment(g, declarator, NO_REG);
    }
}
