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
    uint32_t bit;          // in the live sets; NEVER if it is used only in its own block
    UsePosition *uses;     // in hot blocks, by instructions that want it in a register; ascending
    UsePosition *next_use; // the allocator's cursor in `uses`
    struct LiveValue *phi; // a phi that it flows into
    SlotGroup *group;
    struct LiveValue *next_in_group;
    uint32_t last_use; // in the block being allocated; NEVER if it lives on
    uint8_t reg;       // where it is now
    uint8_t preferred; // where it, or the call that takes it, would best have it
} LiveValue;

typedef struct {
    uint32_t start, end;
    Bitset live_in, live_out; // a block's phis are not live into it
} LiveBlock;

typedef struct {
    LiveValue **values; // by node id; null for nodes without a used result
    LiveBlock *blocks;  // by index
    VECTOR(LiveValue *) by_bit;
    VECTOR(LiveValue *) wide_constants; // those that are worth keeping in a register
    uint32_t *calls_before;             // by position: how many hot calls precede it
} Liveness;

// False if the function is too large.
MUST_USE bool ir_analyze_liveness(Liveness *liveness, IrFunction *fn);

static inline bool is_live_in(Bitset set, const LiveValue *value)
{
    return value->bit != NEVER && bitset_has(set, value->bit);
}
