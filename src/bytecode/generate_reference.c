// generate_reference.c: properties, private members and `super`, read, written and deleted.
#include "bytecode/generator.h"
#include "unicode/unicode.h"

static Node *object_of(const Node *node)
{
    return node->kind == NODE_INDEX ? node->binary.left : node->member.object;
}

static bool is_super_member(const Node *node)
{
    return is_member(node) && object_of(node)->kind == NODE_SUPER;
}

SourceName *plain_name_of(Generator *g, Node *key)
{
    if (key->kind != NODE_STRING || (key->string.text.length && ascii_is_digit(text_at(key->string.text, 0))))
        return NULL;
    if (!key->string.name)
        key->string.name = name_intern(&g->parse->names, key->string.text);
    return key->string.name;
}

static SourceName *property_name_of(Generator *g, const Node *node)
{
    return node->kind == NODE_INDEX ? plain_name_of(g, node->binary.right) : node->member.name;
}

static Reg gen_key(Generator *g, const Node *node, uint32_t until)
{
    return node->kind == NODE_INDEX ? gen_operand(g, node->binary.right, until)
                                    : gen_string(g, node->member.name->text, NO_REG);
}

static Target gen_super_target(Generator *g, Node *node, uint32_t until)
{
    Target target = {.node = node, .receiver = gen_this(g, node->start, NO_REG)};
    target.key = gen_key(g, node, until);
    target.object = gen_implicit(g, WORD_HOME_OBJECT, new_register(g));
    CALL_RUNTIME(g, target.object, GetPrototype, target.object);
    return target;
}

Target gen_target(Generator *g, Node *node, uint32_t until)
{
    Target target = {node, NO_REG, NO_REG, NO_REG};
    if (node->kind == NODE_IDENTIFIER) {
        Variable *variable = resolve_name(g, node->identifier.name);
        if (may_be_shadowed(g, variable))
            target.object = gen_find_holder(g, variable, NO_REG);
    } else if (node->kind == NODE_CALL) {
        gen_effect(g, node);
        THROW_FAULT(g, CallAssigned);
    } else if (is_super_member(node)) {
        return gen_super_target(g, node, until);
    } else {
        target.receiver = target.object = gen_operand(g, object_of(node), until);
        gen_optional_link(g, node, target.object);
        if (!property_name_of(g, node))
            target.key = gen_key(g, node, until);
    }
    return target;
}

static bool is_surely_primitive(const Node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_STRING:
    case NODE_TEMPLATE:
    case NODE_UNARY:
    case NODE_UPDATE:
    case NODE_BINARY: return true;
    default: return false;
    }
}

Target gen_updated_target(Generator *g, Node *node, uint32_t until)
{
    Target target = gen_target(g, node, until);
    if (node->kind == NODE_INDEX && !is_surely_primitive(node->binary.right)) {
        Reg key = new_register(g);
        locate(g, node);
        EMIT(g, ToKey, key, target.key, target.object);
        target.key = key;
    }
    return target;
}

// Private members

// The symbol that an object has if it has the member.
static Reg gen_private_symbol(Generator *g, const Variable *variable)
{
    int32_t brand = variable->flags & VARIABLE_STATIC ? SLOT_STATIC_BRAND : SLOT_INSTANCE_BRAND;
    return gen_load_slot(g, variable->depth,
                         variable->kind == VARIABLE_PRIVATE_FIELD ? variable->slot : brand, true, NO_REG);
}

static void gen_check_brand(Generator *g, const Variable *variable, Reg object)
{
    Reg brand = gen_private_symbol(g, variable);
    EMIT(g, GetPrivate, brand, object, brand);
}

static void gen_load_private(Generator *g, SourceName *name, Reg object, Reg result)
{
    const Variable *variable = resolve_name(g, name);
    if (variable->kind == VARIABLE_PRIVATE_FIELD)
        return EMIT(g, GetPrivate, result, object, gen_private_symbol(g, variable));
    gen_check_brand(g, variable, object);
    if (variable->kind == VARIABLE_PRIVATE_METHOD)
        gen_read_variable(g, variable, result);
    else if (variable->kind == VARIABLE_PRIVATE_SETTER)
        THROW_FAULT(g, NoPrivateGetter, gen_string(g, name->text, NO_REG));
    else
        EMIT(g, CallMethod, result, gen_read_variable(g, variable, NO_REG), object);
}

static void gen_store_private(Generator *g, SourceName *name, Reg object, Reg value)
{
    const Variable *variable = resolve_name(g, name);
    if (variable->kind == VARIABLE_PRIVATE_FIELD)
        return EMIT(g, SetPrivate, object, gen_private_symbol(g, variable), value);
    gen_check_brand(g, variable, object);
    if (variable->kind == VARIABLE_PRIVATE_METHOD) {
        THROW_FAULT(g, PrivateMethodAssigned, gen_string(g, name->text, NO_REG));
    } else if (variable->kind == VARIABLE_PRIVATE_GETTER) {
        THROW_FAULT(g, NoPrivateSetter, gen_string(g, name->text, NO_REG));
    } else {
        Reg setter = gen_load_slot(g, variable->depth, variable->slot + 1, true, NO_REG);
        EMIT_LIST(g, OP_CallMethod, &value, 1, setter, setter, object);
    }
}

Reg gen_private_in(Generator *g, Node *node, Reg hint)
{
    Reg top = register_top(g), object = gen_expression(g, node->binary.right, NO_REG);
    Reg symbol = gen_private_symbol(g, resolve_name(g, node->binary.left->identifier.name));
    Reg result = result_above(g, top, hint);
    locate(g, node);
    EMIT(g, In, result, symbol, object);
    return result;
}

// All targets

static void gen_load_property(Generator *g, const Target *target, bool is_callee, Reg result)
{
    if (is_super_member(target->node))
        return EMIT(g, GetSuper, result, target->object, target->key, target->receiver);
    if (target->key != NO_REG)
        return EMIT(g, GetElement, result, target->object, target->key);
    SourceName *name = property_name_of(g, target->node);
    Opcode op = name->word == WORD_LENGTH ? OP_GetLength : is_callee ? OP_GetMethod : OP_GetProperty;
    EMIT_OP(g, op, result, target->object, name_constant(g, name));
}

Reg gen_load_target(Generator *g, const Target *target, bool is_callee, Reg hint)
{
    const Node *node = target->node;
    if (node->kind == NODE_IDENTIFIER)
        return gen_load_variable(g, node, target->object, false, hint);
    Reg result = result_for(g, hint), top = register_top(g);
    locate(g, node);
    if (node->kind == NODE_PRIVATE_MEMBER)
        gen_load_private(g, node->member.name, target->object, result);
    else if (node->kind != NODE_CALL)
        gen_load_property(g, target, is_callee, result);
    release_to(g, top);
    return result;
}

void gen_store_target(Generator *g, const Target *target, Reg value)
{
    const Node *node = target->node;
    Reg top = register_top(g);
    if (node->kind == NODE_IDENTIFIER) {
        gen_assign_variable(g, node, target->object, value);
    } else if (node->kind == NODE_PRIVATE_MEMBER) {
        gen_store_private(g, node->member.name, target->object, value);
    } else if (is_super_member(node)) {
        CALL_RUNTIME(g, NO_REG, SetSuper, target->object, target->key, value, target->receiver,
                     gen_strictness(g));
    } else if (node->kind != NODE_CALL) {
        if (target->key != NO_REG)
            EMIT(g, SetElement, target->object, target->key, value);
        else
            EMIT(g, SetProperty, target->object, value, name_constant(g, property_name_of(g, node)));
        mark_if_strict(g);
    }
    release_to(g, top);
}

static Reg gen_read_virtual_arguments(Generator *g, Node *node, Reg hint)
{
    if (node->kind == NODE_MEMBER)
        return gen_load(g, OP_ArgumentCount, hint);
    Reg top = register_top(g), key = gen_expression(g, node->binary.right, NO_REG);
    Reg result = result_above(g, top, hint);
    locate(g, node);
    EMIT(g, GetArgument, result, key);
    return result;
}

Reg gen_member(Generator *g, Node *node, Reg hint)
{
    if (is_virtual_arguments(g, object_of(node)))
        return gen_read_virtual_arguments(g, node, hint);
    Reg top = register_top(g);
    Target target = gen_target(g, node, node->end);
    // A private member takes further temporaries before it reads the target's.
    return gen_load_target(g, &target, false,
                           node->kind == NODE_PRIVATE_MEMBER ? hint : result_above(g, top, hint));
}

static void gen_delete_member(Generator *g, Node *node, Reg result)
{
    if (is_super_member(node)) {
        gen_super_target(g, node, node->end);
        return THROW_FAULT(g, SuperDeleted);
    }
    Reg object = gen_operand(g, object_of(node), node->end);
    gen_optional_link(g, node, object);
    Reg key = gen_key(g, node, node->end);
    locate(g, node);
    EMIT(g, Delete, result, object, key);
    mark_if_strict(g);
}

Reg gen_delete(Generator *g, Node *operand, Reg hint)
{
    if (operand->kind == NODE_IDENTIFIER)
        return gen_delete_variable(g, operand, hint);
    Reg result = result_for(g, hint);
    if (operand->kind == NODE_OPTIONAL_CHAIN) {
        LabelId outer_exit = gen_begin_chain(g);
        gen_delete(g, operand->operand, result);
        gen_end_chain(g, outer_exit, OP_LoadTrue, result);
    } else if (is_member(operand)) {
        gen_delete_member(g, operand, result);
    } else {
        gen_effect(g, operand);
        EMIT(g, LoadTrue, result);
    }
    return result;
}
