// liveness.c: a backward data-flow analysis over instructions, driven by the opcode table.
#include "bytecode/liveness.h"

#include "base/vector.h"

static int operand_with_role(const CodeUnit *pc, Role role)
{
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (info->role[i] == role)
            return i;
    return -1;
}

uint32_t instruction_label_count(const CodeUnit *pc)
{
    return instruction_opcode(pc) == OP_Switch ? instruction_items(pc)[-1]
                                               : operand_with_role(pc, ROLE_LABEL) >= 0;
}

int32_t instruction_label(const CodeUnit *pc, uint32_t index)
{
    if (instruction_opcode(pc) == OP_Switch)
        return read_int32(instruction_items(pc) + 2UL * index);
    return instruction_operand(pc, operand_with_role(pc, ROLE_LABEL));
}

static void add_uses(Bitset live, const CodeUnit *pc)
{
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (info->role[i] == ROLE_USE)
            bitset_add(live, pc[info->offset[i]]);
        if (info->role[i] == ROLE_LIST)
            for (uint32_t item = 0; item < pc[info->offset[i]]; item++)
                bitset_add(live, instruction_items(pc)[item]);
    }
}

// Returns whether the set at `offset` grew.
static bool update(const Liveness *liveness, uint32_t offset, Bitset live)
{
    const CodeUnit *pc = liveness->bytecode->code + offset;
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    bitset_clear(live);
    if (!(info->flow & FLOW_ENDS))
        bitset_copy(live, live_at(liveness, offset + instruction_length(pc)));
    for (uint32_t i = instruction_label_count(pc); i-- > 0;)
        bitset_unite(live, live_at(liveness, offset + (uint32_t)instruction_label(pc, i)));
    if (info->role[0] == ROLE_DEF)
        bitset_remove(live, pc[1]);
    if (info->flow & FLOW_THROWS && liveness->handlers[offset] != NO_HANDLER)
        bitset_unite(live, live_at(liveness, liveness->handlers[offset]));
    add_uses(live, pc);
    return bitset_unite(live_at(liveness, offset), live);
}

static void find_handlers(Arena *arena, Liveness *liveness)
{
    const Bytecode *bytecode = liveness->bytecode;
    size_t size = bytecode->length * sizeof(uint32_t);
    liveness->handlers = memset(arena_alloc_uninitialized(arena, size), 0xFF, size);
    for (uint32_t i = bytecode->handler_count; i-- > 0;) {
        ExceptionHandler handler = bytecode->handlers[i];
        bitset_add(liveness->jump_targets, handler.target);
        for (uint32_t offset = handler.start; offset < handler.end; offset++)
            liveness->handlers[offset] = handler.target;
    }
}

static Bitset assigned_between(Arena *arena, const Bytecode *bytecode, uint32_t start, uint32_t end)
{
    Bitset assigned = bitset_new(arena, bytecode->register_count);
    for (const CodeUnit *pc = bytecode->code + start; pc < bytecode->code + end; pc += instruction_length(pc))
        if (op_info[instruction_opcode(pc)].role[0] == ROLE_DEF)
            bitset_add(assigned, pc[1]);
    return assigned;
}

// `loop_ends` has, by offset, the end of the loop that starts there, or zero.
static void collect_loops(Arena *arena, Liveness *liveness, const uint32_t *loop_ends)
{
    VECTOR(BytecodeLoop) loops = {0};
    BITSET_FOR_EACH(header, liveness->jump_targets) {
        uint32_t end = loop_ends[header];
        if (end)
            ARENA_PUSH(arena, &loops,
                       (BytecodeLoop){header, end, assigned_between(arena, liveness->bytecode, header, end)});
    }
    liveness->loops = loops.items;
    liveness->loop_count = loops.count;
}

Liveness liveness_analyze(Arena *arena, const Bytecode *bytecode)
{
    Bitset scratch = bitset_new(arena, bytecode->register_count);
    Liveness liveness = {
        .bytecode = bytecode,
        .word_count = scratch.word_count,
        .live = ARENA_ARRAY(arena, uint64_t, (size_t)(bytecode->length + 1) * scratch.word_count),
        .jump_targets = bitset_new(arena, bytecode->length),
    };
    find_handlers(arena, &liveness);
    VECTOR(uint32_t) offsets = {0};
    uint32_t *loop_ends = ARENA_ARRAY(arena, uint32_t, bytecode->length);
    for (uint32_t offset = 0, next; offset < bytecode->length; offset = next) {
        const CodeUnit *pc = bytecode->code + offset;
        next = offset + instruction_length(pc);
        ARENA_PUSH(arena, &offsets, offset);
        for (uint32_t i = instruction_label_count(pc); i-- > 0;) {
            uint32_t target = offset + (uint32_t)instruction_label(pc, i);
            bitset_add(liveness.jump_targets, target);
            if (target <= offset)
                loop_ends[target] = next;
        }
    }
    collect_loops(arena, &liveness, loop_ends);
    // Only a change at a loop header reaches an instruction that this pass has already seen.
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = offsets.count; i-- > 0;)
            changed |= update(&liveness, offsets.items[i], scratch) && loop_ends[offsets.items[i]];
    }
    return liveness;
}

const BytecodeLoop *loop_at(const Liveness *liveness, uint32_t offset)
{
    for (uint32_t low = 0, high = liveness->loop_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (liveness->loops[middle].header == offset)
            return &liveness->loops[middle];
        if (liveness->loops[middle].header < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
