// liveness.c: register liveness by backward data flow over instructions, and the extent of each loop.
#include "bytecode/liveness.h"

const ExceptionHandler *find_handler(const Bytecode *bytecode, uint32_t offset)
{
    for (uint32_t i = 0; i < bytecode->handler_count; i++)
        if (offset >= bytecode->handlers[i].start && offset < bytecode->handlers[i].end)
            return &bytecode->handlers[i];
    return NULL;
}

void find_live_across(const Analysis *analysis, uint32_t offset, Bitset live)
{
    const Bytecode *bytecode = analysis->bytecode;
    const CodeUnit *pc = bytecode->code + offset;
    uint8_t flow = op_info[instruction_opcode(pc)].flow;
    uint32_t next = offset + instruction_length(pc);
    for (uint32_t i = 0; i < live.word_count; i++)
        live.words[i] = flow & FLOW_ENDS ? 0 : live_before(analysis, next).words[i];
    if (has_label(pc))
        bitset_unite(live, live_before(analysis, offset + (uint32_t)label_distance(pc)));
    for (size_t i = 0; instruction_opcode(pc) == OP_Switch && i < instruction_items(pc)[-1]; i++)
        bitset_unite(live,
                     live_before(analysis, offset + (uint32_t)read_int32(instruction_items(pc) + 2 * i)));
    if (defines_register(pc))
        bitset_remove(live, pc[1]);
    const ExceptionHandler *handler = flow & FLOW_THROWS ? find_handler(bytecode, offset) : NULL;
    if (handler)
        bitset_unite(live, live_before(analysis, handler->target));
}

static void add_uses(const CodeUnit *pc, Bitset live)
{
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    for (int i = 0; i < MAX_OPERANDS && info->role[i]; i++)
        if (info->role[i] == ROLE_USE)
            bitset_add(live, pc[info->offset[i]]);
    for (uint32_t i = 0; info->item_units == 1 && i < instruction_items(pc)[-1]; i++)
        bitset_add(live, instruction_items(pc)[i]);
}

static void solve_liveness(Arena *arena, Analysis *analysis, const uint32_t *offsets, uint32_t count)
{
    const Bytecode *bytecode = analysis->bytecode;
    Bitset live = bitset_new(arena, bytecode->register_count);
    for (bool changed = true; changed; changed &= analysis->has_loops || bytecode->handler_count) {
        changed = false;
        for (uint32_t i = count; i-- > 0;) {
            find_live_across(analysis, offsets[i], live);
            add_uses(bytecode->code + offsets[i], live);
            changed |= bitset_unite(live_before(analysis, offsets[i]), live);
        }
    }
}

static void note_jump_back(Arena *arena, Analysis *analysis, uint32_t header, uint32_t end)
{
    Loop **loop = &analysis->loops[analysis->indices[header]];
    if (!*loop) {
        *loop = ARENA_NEW(arena, Loop);
        (*loop)->assigned = bitset_new(arena, analysis->bytecode->register_count);
    }
    (*loop)->end = end;
    analysis->has_loops = true;
}

// The compiler may put another array in the literal's register.
static bool appends_to_literal(const CodeUnit *pc)
{
    return instruction_opcode(pc) == OP_AppendElement || instruction_opcode(pc) == OP_AppendSpread;
}

// From the last instruction to the first, so that an inner loop is complete when its outer one takes it in.
static void describe_loops(Analysis *analysis, const uint32_t *offsets, uint32_t count)
{
    for (uint32_t header = count; header-- > 0;) {
        Loop *loop = analysis->loops[header];
        for (uint32_t i = header; loop && offsets[i] < loop->end;) {
            const Loop *inner = i > header ? analysis->loops[i] : NULL;
            const CodeUnit *pc = analysis->bytecode->code + offsets[i];
            if (inner) {
                loop->has_inner_loop = true;
                loop->end = MAX(loop->end, inner->end);
                bitset_unite(loop->assigned, inner->assigned);
            } else if (defines_register(pc) || appends_to_literal(pc)) {
                bitset_add(loop->assigned, pc[1]);
            }
            i = inner ? analysis->indices[inner->end] : i + 1;
        }
    }
}

static bool reads_arguments(Opcode op) { return op >= OP_NewArguments && op <= OP_ApplyArguments; }

Analysis *analyze_bytecode(Arena *arena, const Bytecode *bytecode)
{
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    size_t table_size = (bytecode->length + 1) * sizeof(uint32_t);
    uint32_t *offsets = arena_alloc_uninitialized(arena, table_size), count = 0;
    *analysis = (Analysis){.bytecode = bytecode,
                           .indices = arena_alloc_uninitialized(arena, table_size),
                           .word_count = (bytecode->register_count + 63U) / 64};
    for (uint32_t offset = 0;; offset += instruction_length(bytecode->code + offset)) {
        analysis->indices[offset] = count;
        offsets[count] = offset;
        if (offset == bytecode->length)
            break;
        count++;
    }
    analysis->loops = ARENA_ARRAY(arena, Loop *, count + 1);
    analysis->live_words = ARENA_ARRAY(arena, uint64_t, (size_t)(count + 1) * analysis->word_count);
    for (uint32_t i = 0; i < count; i++) {
        const CodeUnit *pc = bytecode->code + offsets[i];
        analysis->reads_arguments |= reads_arguments(instruction_opcode(pc));
        if (has_label(pc) && label_distance(pc) <= 0)
            note_jump_back(arena, analysis, offsets[i] + (uint32_t)label_distance(pc), offsets[i + 1]);
    }
    if (analysis->has_loops)
        describe_loops(analysis, offsets, count);
    solve_liveness(arena, analysis, offsets, count);
    return analysis;
}
