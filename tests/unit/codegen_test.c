// codegen_test.c: random programs give the same results compiled as they do evaluated.
//
// A program is a tree of statements over a few dozen variables, which is more than there are registers. One
// walk evaluates it and another builds its SSA form, so the builder's folding is under test too.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "codegen/code.h"

enum { PER_TYPE = 10, VARIABLE_COUNT = 3 * PER_TYPE, MEMORY_WORDS = 8, CASE_COUNT = 3 };

typedef enum {
    CONSTANT,
    BINARY,
    UNARY,
    CHECKED,
    SET,
    SELECT,
    LOAD,
    STORE,
    CALL,
    PRESERVING_CALL,
    GUARD,
    IF,
    LOOP,
    SWITCH,
    KIND_COUNT
} Kind;

typedef struct Statement {
    Kind kind;
    IrOp op;
    IrCondition condition;
    int to, a, b, left, right; // variables; the last two are compared
    uint64_t number;
    struct Statement *bodies[CASE_COUNT], *next;
} Statement;

typedef struct {
    uint64_t values[VARIABLE_COUNT], memory[MEMORY_WORDS];
    uint64_t exit_tag;
} State;

typedef struct {
    IrNode *of[VARIABLE_COUNT];
} Variables;

typedef struct {
    Arena arena;
    uint64_t seed;
    IrFunction fn;
    IrNode *state;
    Variables variables;
} Test;

static uint64_t random_below(Test *t, uint64_t limit)
{
    t->seed += 0x9E3779B97F4A7C15ULL;
    return hash_mix(t->seed, t->seed ^ 0xD1B54A32D192ED03ULL) % limit;
}

static IrType type_of(int variable) { return (IrType[]){IR_I32, IR_I64, IR_F64}[variable / PER_TYPE]; }
static IrAccess access_of(IrType type) { return MEM_I32 + (type - IR_I32); }
static int random_like(Test *t, int variable)
{
    return variable / PER_TYPE * PER_TYPE + (int)random_below(t, PER_TYPE);
}
static double as_double(uint64_t bits)
{
    return (union {
               uint64_t bits;
               double value;
           }){bits}
        .value;
}
static uint64_t as_bits(double value)
{
    return (union {
               double value;
               uint64_t bits;
           }){value}
        .bits;
}
static int64_t as_signed(IrType type, uint64_t bits)
{
    return type == IR_I32 ? (int32_t)bits : (int64_t)bits;
}

static uint64_t random_value(Test *t, IrType type)
{
    static const int64_t edges[] = {0, 1, -1, 2, 7, 255, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MIN};
    uint64_t bits = random_below(t, 2) ? (uint64_t)edges[random_below(t, ARRAY_LENGTH(edges))]
                                       : random_below(t, UINT64_MAX) >> random_below(t, 64);
    return type == IR_F64 ? as_bits((double)(int32_t)bits / 4) : type == IR_I32 ? (uint32_t)bits : bits;
}

static IrOp random_op(Test *t, Kind kind, IrType type)
{
    static const IrOp float_unary[] = {IR_NEG, IR_ABS, IR_FLOOR, IR_CEIL, IR_TRUNC, IR_INT_TO_FLOAT};
    static const IrOp wide_unary[] = {IR_NEG, IR_CLZ, IR_ZERO_EXTEND, IR_SIGN_EXTEND};
    if (kind == CHECKED)
        return IR_CHECKED_ADD + random_below(t, 3);
    if (kind == BINARY)
        return IR_ADD + random_below(t, (type == IR_F64 ? IR_DIV : IR_ROR) - IR_ADD + 1);
    if (type == IR_F64)
        return float_unary[random_below(t, ARRAY_LENGTH(float_unary))];
    return type == IR_I64       ? wide_unary[random_below(t, ARRAY_LENGTH(wide_unary))]
           : random_below(t, 2) ? IR_WRAP
                                : IR_CLZ;
}

static Statement *random_statements(Test *t, int depth)
{
    Statement *list = NULL;
    for (uint64_t count = 1 + random_below(t, 9); count; count--) {
        Statement *s = ARENA_NEW(&t->arena, Statement);
        s->kind = random_below(t, 3) ? random_below(t, depth ? KIND_COUNT : IF) : BINARY;
        if ((s->kind == GUARD || s->kind == CHECKED) && random_below(t, 4))
            s->kind = CONSTANT;
        bool needs_i32 = s->kind == SET || s->kind == CHECKED || s->kind == SWITCH;
        s->to = (int)random_below(t, needs_i32           ? PER_TYPE
                                     : s->kind == SELECT ? 2 * PER_TYPE
                                                         : VARIABLE_COUNT);
        s->to = s->kind == CALL || s->kind == PRESERVING_CALL ? random_like(t, PER_TYPE) : s->to;
        s->op = random_op(t, s->kind, type_of(s->to));
        s->a = random_like(t, s->op == IR_WRAP                                      ? PER_TYPE
                              : s->op >= IR_ZERO_EXTEND && s->op <= IR_INT_TO_FLOAT ? 0
                                                                                    : s->to);
        s->a = s->kind == UNARY ? s->a : random_like(t, s->to);
        s->b = random_like(t, s->to);
        s->left = (int)random_below(t, VARIABLE_COUNT);
        s->right = random_like(t, s->left);
        s->condition = type_of(s->left) == IR_F64 ? IR_FEQ + random_below(t, IR_CONDITION_COUNT - IR_FEQ)
                                                  : random_below(t, IR_FEQ);
        s->number = s->kind == CONSTANT ? random_value(t, type_of(s->to)) : 1 + random_below(t, 1000);
        for (int i = 0; s->kind >= IF && i < CASE_COUNT; i++)
            s->bodies[i] = random_statements(t, depth - 1);
        s->next = list;
        list = s;
    }
    return list;
}

static bool evaluate_test(const Statement *s, const State *state)
{
    uint64_t a = state->values[s->left], b = state->values[s->right];
    int64_t sa = as_signed(type_of(s->left), a), sb = as_signed(type_of(s->left), b);
    double x = as_double(a), y = as_double(b);
    bool outcomes[] = {a == b,    sa<sb, sa> sb, a<b, a> b, !(a & b),        x == y,
                       x<y, x> y, x <= y,        x >= y,    x == x && y == y};
    return outcomes[s->condition / 2] != s->condition % 2;
}

static uint64_t evaluate_float(IrOp op, uint64_t a, uint64_t b)
{
    double x = as_double(a), y = as_double(b);
    double results[] = {[IR_ADD] = x + y,      [IR_SUB] = x - y,
                        [IR_MUL] = x * y,      [IR_DIV] = x / y,
                        [IR_NEG] = -x,         [IR_ABS] = fabs(x),
                        [IR_FLOOR] = floor(x), [IR_CEIL] = ceil(x),
                        [IR_TRUNC] = trunc(x), [IR_INT_TO_FLOAT] = (int32_t)a};
    return as_bits(results[op]);
}

static bool is_division(IrOp op) { return op >= IR_DIV && op <= IR_UREM; }

static uint64_t evaluate_integer(IrOp op, IrType type, uint64_t a, uint64_t b)
{
    unsigned width = type == IR_I32 ? 32 : 64, count = b % width;
    uint64_t divisor = (b & 0xFFFF) + 1;
    uint64_t results[] = {[IR_ADD] = a + b,
                          [IR_SUB] = a - b,
                          [IR_MUL] = a * b,
                          [IR_DIV] = (uint64_t)(as_signed(type, a) / (int64_t)divisor),
                          [IR_REM] = (uint64_t)(as_signed(type, a) % (int64_t)divisor),
                          [IR_UDIV] = a / divisor,
                          [IR_UREM] = a % divisor,
                          [IR_AND] = a & b,
                          [IR_OR] = a | b,
                          [IR_XOR] = a ^ b,
                          [IR_SHL] = a << count,
                          [IR_SHR] = a >> count,
                          [IR_SAR] = (uint64_t)(as_signed(type, a) >> count),
                          [IR_ROR] = a >> count | a << (width - count) % width,
                          [IR_NEG] = -a,
                          [IR_CLZ] = a ? __builtin_clzll(a) - (64 - width) : width,
                          [IR_ZERO_EXTEND] = a,
                          [IR_SIGN_EXTEND] = (uint64_t)(int32_t)a,
                          [IR_WRAP] = a};
    return type == IR_I32 ? (uint32_t)results[op] : results[op];
}

static uint64_t callee(State *state, uint64_t a, uint64_t b)
{
    // The formatting disturbs caller-saved registers of both kinds.
    char text[32];
    return state->memory[a % MEMORY_WORDS] +=
           a * 3 + b + (uint64_t)snprintf(text, sizeof text, "%g", (double)(b & 7));
}

// Floats are stored only at the end, since the bits of a NaN may differ. Returns false after an exit.
static bool evaluate(const Statement *s, State *state)
{
    for (; s; s = s->next) {
        uint64_t *to = &state->values[s->to], a = state->values[s->a], b = state->values[s->b];
        IrType type = type_of(s->to);
        bool holds = evaluate_test(s, state), goes_on = true;
        switch (s->kind) {
        case CONSTANT: *to = s->number; break;
        case BINARY:
        case UNARY:
            *to = type == IR_F64 ? evaluate_float(s->op, a, b) : evaluate_integer(s->op, type, a, b);
            break;
        case CHECKED: {
            int64_t exact = (int64_t)evaluate_integer(IR_ADD + (s->op - IR_CHECKED_ADD), IR_I64,
                                                      (uint64_t)(int32_t)a, (uint64_t)(int32_t)b);
            if (exact != (int32_t)exact)
                return !(state->exit_tag = s->number);
            *to = (uint32_t)exact;
            break;
        }
        case SET: *to = holds; break;
        case SELECT: *to = holds ? a : b; break;
        case LOAD:
            *to = type == IR_F64   ? *to
                  : type == IR_I32 ? (uint8_t)state->memory[a % MEMORY_WORDS]
                                   : state->memory[a % MEMORY_WORDS];
            break;
        case STORE:
            type == IR_F64 ? NULL : memcpy(&state->memory[a % MEMORY_WORDS], &b, type == IR_I32 ? 2 : 8);
            break;
        case CALL:
        case PRESERVING_CALL: *to = callee(state, a, b); break;
        case GUARD:
            if (!holds)
                return !(state->exit_tag = s->number);
            break;
        case IF: goes_on = evaluate(s->bodies[!holds], state); break;
        case SWITCH: goes_on = evaluate(s->bodies[a % CASE_COUNT], state); break;
        default:
            for (uint64_t i = 0; i <= s->number % 3 && goes_on; i++)
                goes_on = evaluate(s->bodies[0], state);
        }
        if (!goes_on)
            return false;
    }
    return true;
}

static void build(Test *t, const Statement *s);

static IrExit *exit_here(Test *t)
{
    IrExit *exit = ir_new_exit(&t->fn, NULL, VARIABLE_COUNT, 0);
    memcpy(exit->values, t->variables.of, sizeof t->variables);
    return exit;
}

static Variables new_phis(Test *t, IrBlock *block)
{
    Variables phis;
    for (int i = 0; i < VARIABLE_COUNT; i++)
        phis.of[i] = ir_phi(&t->fn, block, type_of(i), 2);
    return phis;
}

static void feed_phis(Test *t, const Variables *phis)
{
    for (int i = 0; t->fn.current && i < VARIABLE_COUNT; i++)
        ir_add_phi_input(&t->fn, phis->of[i], t->variables.of[i]);
}

static void build_choice(Test *t, const Statement *s, IrTest test)
{
    IrBlock *arms[CASE_COUNT], *merge = ir_new_block(&t->fn);
    for (int i = 0; i < CASE_COUNT; i++)
        arms[i] = random_below(t, 4) ? ir_new_block(&t->fn) : ir_new_cold_block(&t->fn);
    if (s->kind == IF)
        ir_branch(&t->fn, test, arms[0], arms[1]);
    else
        ir_switch(&t->fn, ir_binary_immediate(&t->fn, IR_UREM, t->variables.of[s->a], CASE_COUNT), arms,
                  CASE_COUNT);
    Variables before = t->variables, phis = new_phis(t, merge);
    for (int i = 0; i < CASE_COUNT; i++) {
        ir_bind(&t->fn, arms[i]);
        t->variables = before;
        build(t, s->bodies[i]);
        feed_phis(t, &phis);
        ir_jump(&t->fn, merge);
    }
    ir_bind(&t->fn, merge);
    t->variables = phis;
}

static void build_loop(Test *t, const Statement *s)
{
    IrFunction *fn = &t->fn;
    IrBlock *header = ir_new_block(fn), *again = ir_new_block(fn), *after = ir_new_block(fn);
    Variables phis = new_phis(t, header);
    IrNode *counter = ir_phi(fn, header, IR_I32, 2);
    feed_phis(t, &phis);
    ir_add_phi_input(fn, counter, ir_i32(fn, (int32_t)(s->number % 3)));
    ir_bind(fn, header);
    t->variables = phis;
    build(t, s->bodies[0]);
    ir_branch(fn, ir_test_immediate(fn, IR_GT, counter, 0), again, after);
    ir_bind(fn, again);
    feed_phis(t, &phis);
    if (fn->current)
        ir_add_phi_input(fn, counter, ir_binary_immediate(fn, IR_SUB, counter, 1));
    ir_jump(fn, header);
    ir_bind(fn, after);
}

static IrAddress memory_word(Test *t, IrNode *index)
{
    return (IrAddress){t->state, ir_binary_immediate(&t->fn, IR_AND, index, MEMORY_WORDS - 1),
                       offsetof(State, memory), 3, 1};
}

static void build(Test *t, const Statement *s)
{
    IrFunction *fn = &t->fn;
    for (; s && fn->current; s = s->next) {
        IrNode **to = &t->variables.of[s->to], *a = t->variables.of[s->a], *b = t->variables.of[s->b];
        IrType type = type_of(s->to);
        IrTest test = {s->condition, t->variables.of[s->left], t->variables.of[s->right]};
        IrCall call = {ir_pointer(fn, callee), IR_I64, .writes = ALIAS_ALL};
        switch (s->kind) {
        case CONSTANT: *to = ir_constant(fn, type, (int64_t)s->number); break;
        case BINARY:
            if (type != IR_F64 && is_division(s->op))
                b = ir_binary_immediate(fn, IR_ADD, ir_binary_immediate(fn, IR_AND, b, 0xFFFF), 1);
            *to = ir_binary(fn, s->op, a, b);
            break;
        case UNARY: *to = ir_convert(fn, s->op, type, a); break;
        case CHECKED:
            *to = ir_checked(fn, s->op, a, b, exit_here(t), (uint32_t)s->number);
            ir_keep_alive(fn, *to);
            break;
        case SET: *to = ir_set(fn, test); break;
        case SELECT: *to = ir_select(fn, test, a, b); break;
        case LOAD:
            *to = type == IR_F64 ? *to : ir_load(fn, type == IR_I32 ? MEM_U8 : MEM_I64, memory_word(t, a));
            break;
        case STORE:
            type == IR_F64 ? (void)0 : ir_store(fn, type == IR_I32 ? MEM_U16 : MEM_I64, memory_word(t, a), b);
            break;
        case CALL: *to = ir_call(fn, call, (IrNode *[]){t->state, a, b}, 3); break;
        case PRESERVING_CALL: *to = ir_call_preserving(fn, call, (IrNode *[]){t->state, a, b}, 3); break;
        case GUARD: ir_guard(fn, test, exit_here(t), (uint32_t)s->number); break;
        case LOOP: build_loop(t, s); break;
        default: build_choice(t, s, test);
        }
    }
}

static uint64_t record_exit(const TakenExit *exit)
{
    State *state = exit->code->owner;
    for (uint32_t i = 0; i < VARIABLE_COUNT; i++)
        state->values[i] = exit_value(exit, i);
    return exit->tag;
}

static MachineCode *compile(Test *t, CodeSpace *space, const Statement *program, State *state)
{
    IrFunction *fn = &t->fn;
    ir_init(fn, &t->arena);
    t->state = ir_parameter(fn, IR_I64, 0);
    for (int i = 0; i < VARIABLE_COUNT; i++)
        t->variables.of[i] = ir_load(fn, access_of(type_of(i)), ir_at(t->state, 8 * i, 2));
    build(t, program);
    for (int i = 0; i < VARIABLE_COUNT; i++)
        ir_store(fn, access_of(type_of(i)), ir_at(t->state, 8 * i, 2), t->variables.of[i]);
    ir_return(fn, ir_i64(fn, 0));
    return codegen_compile(space, fn, (CodegenOptions){record_exit, state, NULL});
}

static void normalize(State *state)
{
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        if (type_of(i) == IR_I32)
            state->values[i] = (uint32_t)state->values[i];
        else if (type_of(i) == IR_F64 && isnan(as_double(state->values[i])))
            state->values[i] = as_bits(NAN);
    }
}

static void compiled_programs_match_the_evaluator(void **unused)
{
    enum { PROGRAMS = 1500, RUNS = 6 };
    Guard guard = GUARD_UNLIMITED;
    CodeSpace space = {.guard = &guard};
    if (!code_space_open(&space))
        skip();
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Test t = {.arena = {.guard = &guard}, .seed = seed << 32};
        const Statement *program = random_statements(&t, seed % 4);
        State actual;
        MachineCode *code = compile(&t, &space, program, &actual);
        assert_ptr_equal(code_space_find(&space, (uintptr_t)code->entry + 1), code);
        for (int run = 0; run < RUNS; run++) {
            State expected = {0};
            for (int i = 0; i < VARIABLE_COUNT; i++)
                expected.values[i] = random_value(&t, type_of(i));
            actual = expected;
            evaluate(program, &expected);
            actual.exit_tag = ((uint64_t(*)(State *))code->entry)(&actual);
            normalize(&expected);
            normalize(&actual);
            if (memcmp(&expected, &actual, sizeof actual))
                fail_msg("program %d differs", (int)seed);
        }
        if (seed % 3)
            machine_code_free(&space, code);
        arena_free(&t.arena);
    }
    code_space_destroy(&space);
    assert_int_equal(guard.memory_used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(compiled_programs_match_the_evaluator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
