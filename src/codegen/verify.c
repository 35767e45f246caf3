// verify.c: checks the structure, types and dominance of a function, in debug builds.
#include "codegen/passes.h"

typedef struct {
    IrFunction *fn;
    bool *defined; // by node id
    bool has_dominators;
    const IrNode *node;
} Verifier;

#define EXPECT(verifier, condition) ((condition) ? (void)0 : fail(verifier, __LINE__, #condition))

static void fail(const Verifier *v, int line, const char *what)
{
    ir_print(v->fn, stderr);
    fprintf(stderr, "at v%u (%s) in b%u\n", v->node->id, ir_op_info[v->node->op].name, v->node->block->index);
    fatal_error(__FILE__, line, what);
}

static void verify_use(const Verifier *v, IrNode *value, const IrBlock *at)
{
    value = ir_resolve(value);
    EXPECT(v, value->type != IR_VOID);
    if (ir_has(value, IR_FLOATING))
        return;
    EXPECT(v, value->block && (v->defined[value->id] || v->node->op == IR_PHI));
    EXPECT(v, !v->has_dominators || ir_dominates(value->block, at));
}

static void verify_types(const Verifier *v, const IrNode *node)
{
    IrNode *const *inputs = node->inputs;
    if (node->input_count)
        EXPECT(v, ir_op_info[node->op].input_types >> inputs[0]->type & 1);
    bool is_arithmetic = node->input_count == 2 && (ir_has(node, IR_PURE) || ir_has(node, IR_CHECK));
    if ((is_arithmetic && node->op != IR_ENCODE_NUMBER && node->op != IR_MACHINE) ||
        ir_has(node, IR_COMPARES))
        EXPECT(v, inputs[0]->type == inputs[1]->type);
    if (ir_has(node, IR_COMPARES))
        EXPECT(v, ir_is_float(inputs[0]->type) == (node->condition >= IR_FEQ));
    if (node->op == IR_SELECT)
        EXPECT(v, inputs[2]->type == inputs[3]->type && !ir_is_float(node->type));
    if (node->op == IR_STORE)
        EXPECT(v, inputs[0]->type == ir_access_type(node->access) && inputs[1]->type == IR_I64);
}

static void verify_block(Verifier *v, const IrBlock *block)
{
    IR_FOR_EACH(phi, block->phis) {
        v->node = phi;
        EXPECT(v, phi->input_count == block->predecessors.count);
        for (uint32_t i = 0; i < phi->input_count; i++) {
            EXPECT(v, phi->inputs[i]->type == phi->type);
            verify_use(v, phi->inputs[i], block->predecessors.items[i]);
        }
        v->defined[phi->id] = true;
    }
    IR_FOR_EACH(node, block->first) {
        v->node = node;
        EXPECT(v, node->block == block && ir_has(node, IR_TERMINATOR) == !node->next);
        for (uint32_t i = 0; i < node->input_count; i++)
            verify_use(v, node->inputs[i], block);
        for (const IrExit *exit = node->exit; exit; exit = exit->parent)
            for (uint32_t i = 0; i < exit->count; i++)
                verify_use(v, exit->values[i], block);
        verify_types(v, node);
        v->defined[node->id] = true;
    }
}

void ir_verify(IrFunction *fn)
{
    IR_FOR_EACH_BLOCK(block, fn) {
        CHECK(block->last && ir_has(block->last, IR_TERMINATOR));
        for (uint32_t i = 0; i < block->successors.count; i++)
            CHECK(block->successors.items[i]->bound);
    }
    Verifier v = {fn, ARENA_ARRAY(fn->arena, bool, fn->node_count), ir_analyze_flow(fn), NULL};
    IR_FOR_EACH_BLOCK(block, fn)
        verify_block(&v, block);
}
