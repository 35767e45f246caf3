// dead_code.c: keeps the nodes that effects need, and readies them for instruction selection.
//
// Every IR_I32 is held zero-extended, so extensions vanish here. From now on an operation's width is that of
// its own node, not of its inputs.
#include "codegen/passes.h"

typedef struct {
    IrFunction *fn;
    IrNode **pending;
    uint32_t pending_count;
} Marker;

static bool has_effect(const IrNode *node)
{
    if (node->op == IR_LOAD)
        return ir_may_fault(node);
    return ir_has(node, IR_EFFECT) &&
           !((node->op == IR_CALL || node->op == IR_CALL_PRESERVING) && node->is_optional);
}

static void mark_use(Marker *marker, IrNode **use)
{
    IrNode *node = ir_resolve(*use);
    if (node->op == IR_ZERO_EXTEND)
        node = ir_resolve(node->inputs[0]);
    *use = node;
    if (!node->use_count++ && node->input_count && !has_effect(node))
        marker->pending[marker->pending_count++] = node;
}

static void mark_inputs(Marker *marker, IrNode *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        mark_use(marker, &node->inputs[i]);
    IR_FOR_EACH_NEW_EXIT(exit, node->exit, marker->fn->visit)
        for (uint32_t i = 0; i < exit->count; i++)
            mark_use(marker, &exit->values[i]);
}

static bool fits_narrow_load(const IrNode *load, const IrNode *user)
{
    const IrNode *other = user->inputs[1];
    bool is_signed = user->condition >= IR_LT && user->condition <= IR_LE;
    return load->access == MEM_U8 && ir_is_constant(other) && (uint64_t)other->immediate <= UINT8_MAX &&
           !is_signed;
}

// Whether `user` can take the load just before it as a memory operand.
static bool can_fold(const IrNode *load, const IrNode *user)
{
    if (load->op != IR_LOAD || load->use_count != 1)
        return false;
    if (ir_has(user, IR_COMPARES)) {
        if (load->type != user->operand_type || ir_is_float(load->type))
            return false;
        if (load->access < MEM_I32)
            return user->inputs[0] == load && fits_narrow_load(load, user);
        return user->inputs[0] == load || user->inputs[1] == load;
    }
    bool takes_memory = ir_has(user, IR_COMMUTATIVE) || user->op == IR_SUB || user->op == IR_CHECKED_SUB;
    return takes_memory && user->inputs[1] == load && load->access >= MEM_I32 && load->type == user->type;
}

// Whether `user` can take the shift just before it as the scale of an address.
static bool can_scale(const IrNode *shift, const IrNode *user)
{
    return shift->op == IR_SHL && shift->use_count == 1 && user->op == IR_ADD && user->inputs[1] == shift &&
           shift->type == user->type && ir_is_constant(shift->inputs[1]) &&
           (uint64_t)shift->inputs[1]->immediate <= 3;
}

// Only a second operand is folded. An addition of a constant to a scaled value is worth the exchange too.
static bool try_to_fold(IrNode *operand, IrNode *user)
{
    bool may_exchange = ir_has(user, IR_COMMUTATIVE) && user->inputs[0] == operand &&
                        (operand->op == IR_SHL || !ir_is_constant(user->inputs[1]));
    if (!may_exchange)
        return can_fold(operand, user) || can_scale(operand, user);
    user->inputs[0] = user->inputs[1];
    user->inputs[1] = operand;
    if (can_fold(operand, user) || can_scale(operand, user))
        return true;
    user->inputs[1] = user->inputs[0];
    user->inputs[0] = operand;
    return false;
}

static void sweep(IrNode **link)
{
    IrNode *previous = NULL;
    for (IrNode *node; (node = *link);) {
        if (node->op == IR_KEEP_ALIVE ? !node->input_count : !node->use_count && !has_effect(node)) {
            *link = node->next;
            continue;
        }
        if (previous)
            previous->folded = try_to_fold(previous, node);
        previous = node;
        link = &node->next;
    }
}

void ir_remove_dead_code(IrFunction *fn)
{
    Marker marker = {fn, arena_alloc_uninitialized(fn->arena, fn->node_count * sizeof(IrNode *)), 0};
    fn->visit++;
    IR_FOR_EACH_BLOCK(block, fn) {
        IR_FOR_EACH(node, block->first) {
            if (has_effect(node))
                mark_inputs(&marker, node);
            while (marker.pending_count)
                mark_inputs(&marker, marker.pending[--marker.pending_count]);
        }
    }
    IR_FOR_EACH_BLOCK(block, fn) {
        sweep(&block->phis);
        sweep(&block->first);
    }
}
