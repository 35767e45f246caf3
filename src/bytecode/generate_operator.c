// generate_operator.c: unary, binary and logical operators, as values and as conditions.
//
// A chain such as a + b + c + ... leans left, and is walked without recursion.
#include "base/text_search.h"
#include "bytecode/generator.h"

// Zero, which is OP_Move, stands for none.
typedef struct {
    Opcode value, value_with_int, jump, jump_with_int;
    TokenKind mirror; // the operator that gives the same with the operands swapped
} OperatorInfo;

static const OperatorInfo operators[TOKEN_KIND_COUNT] = {
    [TOKEN_ADD] = {.value = OP_Add, .value_with_int = OP_AddInt},
    [TOKEN_SUB] = {.value = OP_Subtract, .value_with_int = OP_SubtractInt},
    [TOKEN_MUL] = {.value = OP_Multiply, .value_with_int = OP_MultiplyInt, .mirror = TOKEN_MUL},
    [TOKEN_DIV] = {.value = OP_Divide},
    [TOKEN_MOD] = {.value = OP_Remainder},
    [TOKEN_EXP] = {.value = OP_Power},
    [TOKEN_BIT_AND] = {.value = OP_BitAnd, .value_with_int = OP_BitAndInt, .mirror = TOKEN_BIT_AND},
    [TOKEN_BIT_OR] = {.value = OP_BitOr, .value_with_int = OP_BitOrInt, .mirror = TOKEN_BIT_OR},
    [TOKEN_BIT_XOR] = {.value = OP_BitXor, .value_with_int = OP_BitXorInt, .mirror = TOKEN_BIT_XOR},
    [TOKEN_SHL] = {.value = OP_ShiftLeft, .value_with_int = OP_ShiftLeftInt},
    [TOKEN_SAR] = {.value = OP_ShiftRight, .value_with_int = OP_ShiftRightInt},
    [TOKEN_SHR] = {.value = OP_ShiftRightUnsigned, .value_with_int = OP_ShiftRightUnsignedInt},
    [TOKEN_IN] = {.value = OP_In},
    [TOKEN_INSTANCEOF] = {.value = OP_InstanceOf},
    [TOKEN_EQUAL] = {OP_Equal, 0, OP_JumpIfEqual, OP_JumpIfEqualInt, TOKEN_EQUAL},
    [TOKEN_NOT_EQUAL] = {OP_NotEqual, 0, OP_JumpIfNotEqual, OP_JumpIfNotEqualInt, TOKEN_NOT_EQUAL},
    [TOKEN_STRICT_EQUAL] = {OP_StrictEqual, 0, OP_JumpIfStrictEqual, OP_JumpIfStrictEqualInt,
                            TOKEN_STRICT_EQUAL},
    [TOKEN_STRICT_NOT_EQUAL] = {OP_StrictNotEqual, 0, OP_JumpIfNotStrictEqual, OP_JumpIfNotStrictEqualInt,
                                TOKEN_STRICT_NOT_EQUAL},
    [TOKEN_LESS] = {OP_Less, 0, OP_JumpIfLess, OP_JumpIfLessInt, TOKEN_GREATER},
    [TOKEN_GREATER] = {OP_Greater, 0, OP_JumpIfGreater, OP_JumpIfGreaterInt, TOKEN_LESS},
    [TOKEN_LESS_EQUAL] = {OP_LessEqual, 0, OP_JumpIfLessEqual, OP_JumpIfLessEqualInt, TOKEN_GREATER_EQUAL},
    [TOKEN_GREATER_EQUAL] = {OP_GreaterEqual, 0, OP_JumpIfGreaterEqual, OP_JumpIfGreaterEqualInt,
                             TOKEN_LESS_EQUAL},
};

static bool is_equality(TokenKind token) { return token >= TOKEN_EQUAL && token <= TOKEN_STRICT_NOT_EQUAL; }
static bool is_unary(const Node *node, TokenKind token)
{
    return node->kind == NODE_UNARY && node->token == token;
}
static Opcode jump_when(Opcode op, bool when) { return when ? op : negate_jump(op); }

// Puts a literal on the right, where instructions have room for it.
static void normalize(Generator *g, Node *node)
{
    Node *left = node->binary.left;
    bool is_literal = left->kind == NODE_NUMBER ||
                      (is_equality(node->token) && (left->kind == NODE_STRING || left->kind == NODE_NULL ||
                                                    is_undefined_literal(g, left)));
    if (!is_literal || !operators[node->token].mirror || node->flags & NODE_MIRRORED)
        return;
    node->flags |= NODE_MIRRORED;
    node->binary.left = node->binary.right;
    node->binary.right = left;
    node->token = operators[node->token].mirror;
}

static Reg gen_operand_of_typeof(Generator *g, Node *operand)
{
    return operand->kind == NODE_IDENTIFIER ? gen_identifier(g, operand, true, NO_REG)
                                            : gen_expression(g, operand, NO_REG);
}

Reg gen_unary(Generator *g, Node *node, Reg hint)
{
    static const Opcode opcodes[TOKEN_KIND_COUNT] = {[TOKEN_NOT] = OP_Not,
                                                     [TOKEN_BIT_NOT] = OP_BitNot,
                                                     [TOKEN_ADD] = OP_ToNumber,
                                                     [TOKEN_SUB] = OP_Negate,
                                                     [TOKEN_TYPEOF] = OP_TypeOf};
    if (node->token == TOKEN_DELETE)
        return gen_delete(g, node->operand, hint);
    if (node->token == TOKEN_VOID) {
        gen_effect(g, node->operand);
        return gen_load(g, OP_LoadUndefined, hint);
    }
    if (node->token == TOKEN_NOT && node->operand->kind == NODE_NUMBER)
        return gen_load(g, node->operand->number != 0 ? OP_LoadFalse : OP_LoadTrue, hint);
    Reg top = register_top(g);
    Reg operand = node->token == TOKEN_TYPEOF ? gen_operand_of_typeof(g, node->operand)
                                              : gen_expression(g, node->operand, NO_REG);
    Reg result = result_above(g, top, hint);
    locate(g, node);
    EMIT_OP(g, opcodes[node->token], result, operand);
    return result;
}

Reg gen_operation(Generator *g, const Node *node, TokenKind token, Reg left, Node *right, Reg top, Reg hint)
{
    const OperatorInfo *info = &operators[token];
    int32_t operand;
    bool has_int = info->value_with_int && is_int_literal(right, &operand);
    if (!has_int)
        operand = gen_expression(g, right, NO_REG);
    Reg result = result_above(g, top, hint);
    locate(g, node);
    EMIT_OP(g, has_int ? info->value_with_int : info->value, result, left, operand);
    return result;
}

// Conditions

// -1 unless `node` is a string that typeof can give.
static int type_named_by(const Node *node)
{
    static const char *const names[] = {
        [TYPEOF_UNDEFINED] = "undefined", [TYPEOF_OBJECT] = "object",    [TYPEOF_BOOLEAN] = "boolean",
        [TYPEOF_NUMBER] = "number",       [TYPEOF_STRING] = "string",    [TYPEOF_SYMBOL] = "symbol",
        [TYPEOF_BIGINT] = "bigint",       [TYPEOF_FUNCTION] = "function"};
    for (size_t type = 0; node->kind == NODE_STRING && type < ARRAY_LENGTH(names); type++)
        if (text_equals_ascii(node->string.text, names[type]))
            return (int)type;
    return -1;
}

static bool is_type_test(const Node *node)
{
    return is_equality(node->token) && is_unary(node->binary.left, TOKEN_TYPEOF) &&
           type_named_by(node->binary.right) >= 0;
}

static bool is_nullish_test(Generator *g, TokenKind token, const Node *right)
{
    return is_equality(token) && (right->kind == NODE_NULL || is_undefined_literal(g, right));
}

static bool affirms(TokenKind equality) { return equality == TOKEN_EQUAL || equality == TOKEN_STRICT_EQUAL; }

static void gen_compare_and_jump(Generator *g, TokenKind token, uint32_t position, Reg left, Node *right,
                                 bool when, LabelId label)
{
    if (is_nullish_test(g, token, right)) {
        bool is_loose = token == TOKEN_EQUAL || token == TOKEN_NOT_EQUAL;
        Opcode op = is_loose                   ? OP_JumpIfNullish
                    : right->kind == NODE_NULL ? OP_JumpIfNull
                                               : OP_JumpIfUndefined;
        return EMIT_OP(g, jump_when(op, when == affirms(token)), left, label);
    }
    int32_t operand;
    bool has_int = is_int_literal(right, &operand);
    if (!has_int)
        operand = gen_expression(g, right, NO_REG);
    g->out.place.position = position;
    EMIT_OP(g, jump_when(has_int ? operators[token].jump_with_int : operators[token].jump, when), left,
            operand, label);
}

void gen_jump_if_strict_equal(Generator *g, Reg left, Node *right, LabelId label)
{
    Reg top = register_top(g);
    gen_compare_and_jump(g, TOKEN_STRICT_EQUAL, right->position, left, right, true, label);
    release_to(g, top);
}

static void gen_comparison_branch(Generator *g, Node *node, bool when, LabelId label)
{
    normalize(g, node);
    if (is_type_test(node))
        EMIT_OP(g, jump_when(OP_JumpIfTypeOf, when == affirms(node->token)),
                gen_operand_of_typeof(g, node->binary.left->operand), type_named_by(node->binary.right),
                label);
    else
        gen_compare_and_jump(g, node->token, node->position, gen_operand(g, node->binary.left, node->end),
                             node->binary.right, when, label);
}

// Turns the operands of a chain of one logical operator into a list.
static Node *operands_of(Node *node)
{
    TokenKind token = node->token;
    Node *first = NULL;
    for (; node->kind == NODE_LOGICAL && node->token == token; node = node->binary.left) {
        node->binary.right->next = first;
        first = node->binary.right;
    }
    node->next = first;
    return node;
}

static void gen_logical_branch(Generator *g, Node *node, bool when, LabelId label)
{
    bool decisive = node->token == TOKEN_OR;
    LabelId after = new_label(g);
    Node *operand = operands_of(node);
    for (; operand->next; operand = operand->next)
        gen_branch(g, operand, decisive, decisive == when ? label : after);
    gen_branch(g, operand, when, label);
    bind_label(g, after);
}

void gen_branch(Generator *g, Node *node, bool when, LabelId label)
{
    if (generator_must_stop(g))
        return;
    Reg top = register_top(g);
    if (node->kind == NODE_TRUE || node->kind == NODE_FALSE || node->kind == NODE_NUMBER) {
        if (when == (node->kind == NODE_NUMBER ? node->number != 0 : node->kind == NODE_TRUE))
            EMIT(g, Jump, label);
    } else if (is_unary(node, TOKEN_NOT)) {
        gen_branch(g, node->operand, !when, label);
    } else if (node->kind == NODE_LOGICAL && node->token != TOKEN_NULLISH) {
        gen_logical_branch(g, node, when, label);
    } else if (node->kind == NODE_BINARY && operators[node->token].jump) {
        gen_comparison_branch(g, node, when, label);
    } else if (node->kind == NODE_SEQUENCE) {
        gen_branch(g, gen_all_but_last(g, node), when, label);
    } else {
        EMIT_OP(g, jump_when(OP_JumpIfTrue, when), gen_expression(g, node, NO_REG), label);
    }
    release_to(g, top);
}

// Values

static Reg gen_by_branching(Generator *g, Node *node, Reg hint)
{
    Reg result = result_for(g, hint);
    LabelId is_false = new_label(g), done = new_label(g);
    gen_branch(g, node, false, is_false);
    EMIT(g, LoadTrue, result);
    EMIT(g, Jump, done);
    bind_label(g, is_false);
    EMIT(g, LoadFalse, result);
    bind_label(g, done);
    return result;
}

bool is_best_as_branch(Generator *g, Node *node)
{
    if (node->kind != NODE_BINARY)
        return false;
    normalize(g, node);
    return is_type_test(node) || is_nullish_test(g, node->token, node->binary.right);
}

static bool is_private_test(const Node *node) { return node->binary.left->kind == NODE_PRIVATE_NAME; }

Reg gen_binary(Generator *g, Node *node, Reg hint)
{
    if (is_best_as_branch(g, node))
        return gen_by_branching(g, node, hint);
    if (is_private_test(node))
        return gen_private_in(g, node, hint);
    // A left operand is in no list, so its `next` can lead back up.
    Node *step = node;
    for (Node *left; (left = step->binary.left)->kind == NODE_BINARY && !is_best_as_branch(g, left) &&
                     !is_private_test(left);
         step = left)
        left->next = step;
    Reg top = register_top(g), value = gen_operand(g, step->binary.left, step->end);
    for (; step != node && !generator_must_stop(g); step = step->next)
        value = gen_operation(g, step, step->token, value, step->binary.right, top, NO_REG);
    return gen_operation(g, node, node->token, value, node->binary.right, top, hint);
}

Opcode short_circuit_of(TokenKind token)
{
    return token == TOKEN_OR ? OP_JumpIfTrue : token == TOKEN_AND ? OP_JumpIfFalse : OP_JumpIfNotNullish;
}

Reg gen_logical(Generator *g, Node *node, Reg hint)
{
    Reg result = scratch_for(g, hint);
    LabelId done = new_label(g), decided = new_label(g);
    Node *operand = operands_of(node);
    for (; operand->next; operand = operand->next) {
        if (node->token != TOKEN_NULLISH && is_boolean_expression(operand)) {
            gen_branch(g, operand, node->token == TOKEN_OR, decided);
        } else {
            gen_into(g, operand, result);
            EMIT_OP(g, short_circuit_of(node->token), result, done);
        }
    }
    gen_into(g, operand, result);
    EMIT(g, Jump, done);
    bind_label(g, decided);
    gen_load(g, node->token == TOKEN_OR ? OP_LoadTrue : OP_LoadFalse, result);
    bind_label(g, done);
    return result;
}

bool is_boolean_expression(const Node *node)
{
    return is_unary(node, TOKEN_NOT) || (node->kind == NODE_BINARY && operators[node->token].jump);
}

void gen_logical_effect(Generator *g, Node *node)
{
    LabelId done = new_label(g);
    if (node->token == TOKEN_NULLISH)
        EMIT(g, JumpIfNotNullish, gen_expression(g, node->binary.left, NO_REG), done);
    else
        gen_branch(g, node->binary.left, node->token == TOKEN_OR, done);
    gen_effect(g, node->binary.right);
    bind_label(g, done);
}
