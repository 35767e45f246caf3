// passes.h: the steps between a built IrFunction and register allocation, in the order in which they run.
#pragma once

#include <stdio.h>

#include "codegen/ir.h"

#define IR_FOR_EACH_BLOCK(block, fn)                 \
    for (IrBlock **at_ = (fn)->blocks.items, *block; \
         at_ < (fn)->blocks.items + (fn)->blocks.count && (block = *at_); at_++)
#define IR_FOR_EACH(node, list) for (IrNode *node = (list); node; node = node->next)

// Visits the parts of `exit` that have not been visited under `mark`.
#define IR_FOR_EACH_NEW_EXIT(part, exit, mark)                                                     \
    for (IrExit *part = (exit); part && part->visited != (mark) && (part->visited = (mark), true); \
         part = part->parent)

static inline IrNode *ir_resolve(IrNode *node)
{
    while (node->replacement)
        node = node->replacement;
    return node;
}

IrBlock *ir_common_dominator(IrBlock *a, IrBlock *b);
// For a load or store.
static inline bool ir_may_fault(const IrNode *access) { return access->tag & IR_TAG_IS_ACCESS; }

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b)
{
    return b->tree_start - a->tree_start < a->tree_size;
}
static inline IrTest ir_test_of(const IrNode *node)
{
    return (IrTest){node->condition, node->inputs[0], node->inputs[1]};
}

// Only a function with a guard can be so large that a pass must give up when its isolate is stopped.
static inline bool ir_should_stop(const IrFunction *fn) { return fn->guard && guard_should_stop(fn->guard); }

static inline const IrBlock *ir_innermost_loop(const IrBlock *block)
{
    return block->loop_end ? block : block->loop;
}

// ir.c
IrNode *ir_new_node(IrFunction *fn, IrOp op, IrType type, uint32_t input_count);
void ir_append(IrBlock *block, IrNode *node);
IrType ir_access_type(IrAccess access);

// fold.c. Brings `node` into its canonical form, and returns an existing node with the same value, if any.
IrNode *ir_fold(IrFunction *fn, IrNode *node);

// flow.c. Finds cold blocks too.
void ir_find_loops(IrFunction *fn);
// That, and dominators. Returns false if a loop has a second entry, in which case
// the dominators are not valid.
bool ir_analyze_flow(IrFunction *fn);
uint32_t ir_predecessor_index(IrBlock *block, const IrBlock *predecessor);
void ir_remove_edge(IrBlock *from, IrBlock *to);
// Afterwards, a block with several successors is the only predecessor of each.
void ir_split_critical_edges(IrFunction *fn);

// value_numbering.c
void ir_remove_redundant_phis(IrFunction *fn);
void ir_number_values(IrFunction *fn);

// ranges.c. Needs resolved inputs and valid dominators, as value numbering leaves them.
void ir_remove_checks_by_range(IrFunction *fn);

// escape.c
void ir_elide_allocations(IrFunction *fn);

// dead_code.c. Applies replacements, removes unused nodes, counts uses and marks folded loads.
void ir_remove_dead_code(IrFunction *fn);

// print.c
void ir_print(const IrFunction *fn, FILE *out);
// verify.c. Aborts if the function is malformed.
void ir_verify(IrFunction *fn);
