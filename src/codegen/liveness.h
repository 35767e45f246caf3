// liveness.h: where each value is live and where it is used, for the register allocator.
//
// Positions number the nodes in the order of the function's blocks, cold ones in their place.
#pragma once

#include "base/bitset.h"
#include "codegen/passes.h"

#define NEVER UINT32_MAX

typedef struct UsePosition {
    uint32_t position;
    struct UsePosition *next;
} UsePosition;

// Values that share a spill slot: phis that feed each other and are never live together.
typedef struct SlotGroup {
    uint32_t start, end; // covers every position at which a member is live
    uint32_t slot;       // NEVER until it is needed
    uint32_t size;
    struct LiveValue *first;
} SlotGroup;

typedef struct LiveValue {
    IrNode *node;
    uint32_t start, end;
    // Its place in the live sets of these blocks; NEVER if it is used only in its own. Others have it
    // elsewhere.
    uint32_t bit, first_block, last_block;
    struct LiveValue *next_with_bit; // a ring, in the order of the blocks
    UsePosition *uses;               // in hot blocks, by instructions that want it in a register; ascending
    UsePosition *next_use;           // the allocator's cursor in `uses`
    struct LiveValue *phi;           // a phi that it flows into
    SlotGroup *group;
    struct LiveValue *next_in_group;
    uint32_t last_use; // in the block being allocated; NEVER if it lives on
    uint8_t reg;       // where it is now
    uint8_t preferred; // where it, or the call that takes it, would best have it
} LiveValue;

typedef struct {
    uint32_t start, end;
    Bitset live_in, live_out; // a block's phis are not live into it
    uint32_t edge;            // if it ends in a jump: which predecessor of its target it is
} LiveBlock;

typedef struct {
    LiveValue **values;                 // by node id; null for nodes without a used result
    LiveBlock *blocks;                  // by index
    VECTOR(LiveValue *) by_bit;         // one of each ring
    VECTOR(LiveValue *) wide_constants; // those that are worth keeping in a register
    uint32_t *calls_before;             // by position: how many hot calls precede it
} Liveness;

// False if the function is too large. The result means nothing once ir_should_stop().
MUST_USE bool ir_analyze_liveness(Liveness *liveness, IrFunction *fn);

static inline bool has_bit_in(const LiveValue *value, const IrBlock *block)
{
    return value->bit != NEVER && block->index >= value->first_block && block->index <= value->last_block;
}

static inline bool is_live_in(const Liveness *live, const IrBlock *block, const LiveValue *value)
{
    return has_bit_in(value, block) && bitset_has(live->blocks[block->index].live_in, value->bit);
}

static inline bool is_live_out(const Liveness *live, const IrBlock *block, const LiveValue *value)
{
    return has_bit_in(value, block) && bitset_has(live->blocks[block->index].live_out, value->bit);
}

// For a member of one of the block's sets. Quick if blocks are asked for in order.
static inline LiveValue *value_with_bit(Liveness *live, const IrBlock *block, uint32_t bit)
{
    LiveValue **value = &live->by_bit.items[bit];
    while (!has_bit_in(*value, block))
        *value = (*value)->next_with_bit;
    return *value;
}
