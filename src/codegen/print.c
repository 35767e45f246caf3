// print.c: the SSA form as text.
#include <inttypes.h>

#include "codegen/passes.h"

#define AS_NAME(name, ...) #name,
static const char condition_names[][12] = {IR_CONDITIONS(AS_NAME)};
static const char type_names[][5] = {"void", "i32", "i64", "f32", "f64", "v128"};
static const char access_names[][5] = {"i8", "u8", "i16", "u16", "i32", "i64", "f32", "f64", "v128"};

static void print_values(IrNode *const *values, uint32_t count, FILE *out)
{
    for (uint32_t i = 0; i < count; i++) {
        const IrNode *value = ir_resolve(values[i]);
        if (value->op == IR_STACK_ADDRESS)
            fprintf(out, " stack+%" PRId64, value->immediate);
        else if (value->op == IR_VECTOR_CONSTANT)
            fprintf(out, " %#" PRIx64 ":%#" PRIx64, value->halves[1], value->halves[0]);
        else if (!ir_is_constant(value))
            fprintf(out, " v%u", value->id);
        else if (value->type == IR_F64)
            fprintf(out, " %g", ir_f64_value(value));
        else
            fprintf(out, value->type == IR_I32 ? " %" PRId64 : " %#" PRIx64, value->immediate);
    }
}

static void print_node(const IrNode *node, FILE *out)
{
    fputs("    ", out);
    if (node->type != IR_VOID)
        fprintf(out, "v%u:%s = ", node->id, type_names[node->type]);
    fputs(ir_op_info[node->op].name, out);
    if (ir_has(node, IR_COMPARES))
        fprintf(out, " %s", condition_names[node->condition]);
    print_values(node->inputs, node->input_count, out);
    if (node->op == IR_LOAD || node->op == IR_STORE)
        fprintf(out, " <<%u %+" PRId64 " %s class %u", node->scale, node->immediate,
                access_names[node->access], node->alias);
    if (node->op == IR_PARAMETER || node->op == IR_ALLOCATE)
        fprintf(out, " #%" PRId64, node->immediate);
    for (const IrExit *exit = node->exit; exit; exit = exit->parent) {
        fprintf(out, " [exit %u:", exit->id);
        print_values(exit->values, exit->count, out);
        fputc(']', out);
    }
    for (uint32_t i = 0; ir_has(node, IR_TERMINATOR) && i < node->block->successors.count; i++)
        fprintf(out, " b%u", node->block->successors.items[i]->index);
    fputc('\n', out);
}

void ir_print(const IrFunction *fn, FILE *out)
{
    IR_FOR_EACH_BLOCK(block, fn) {
        fprintf(out, "b%u:%s%s", block->index, block->cold ? " cold" : "", block->loop_end ? " loop" : "");
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            fprintf(out, "%s b%u", i ? "" : " from", block->predecessors.items[i]->index);
        fputc('\n', out);
        IR_FOR_EACH(phi, block->phis)
            print_node(phi, out);
        IR_FOR_EACH(node, block->first)
            print_node(node, out);
    }
}
