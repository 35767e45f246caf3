// emitter.c: encodes instructions from the table of opcodes, and assembles the finished bytecode.
#include "bytecode/emitter.h"

void emitter_reset(Emitter *e)
{
    e->code.count = e->constants.count = e->constant_names.count = e->labels.count = e->fixups.count = 0;
    e->handlers.count = e->eval_sites.count = e->registers.count = 0;
    e->places.bytes.count = e->places.checkpoints.count = 0;
    e->places.last = e->place = (Place){0};
    e->register_count = e->longest_list = e->last_instruction = e->last_boundary = e->throw_count = 0;
    e->starts_undefined = e->written = e->read_unwritten = 0;
    e->is_reachable = true;
}

static ALWAYS_INLINE RegisterMask mask_of(Reg reg)
{
    return reg < MASKED_REGISTERS ? (RegisterMask)1 << reg : 0;
}

static void write_int32(CodeUnit *units, int32_t value) { memcpy(units, &value, sizeof value); }

static void use_label(Emitter *e, LabelId id, const CodeUnit *operand)
{
    LabelState *label = &e->labels.items[id];
    label->written = label->is_used ? label->written & e->written : e->written;
    label->is_used = true;
    ARENA_PUSH(e->arena, &e->fixups, (Fixup){id, e->last_instruction, (uint32_t)(operand - e->code.items)});
}

static CodeUnit *begin_instruction(Emitter *e, Opcode op, uint32_t item_count)
{
    const OpInfo *info = &op_info[op];
    uint32_t length = info->length + info->item_units * item_count;
    ARENA_RESERVE(e->arena, &e->code, length);
    e->last_instruction = e->code.count;
    e->code.count += length;
    if (info->flow & FLOW_THROWS) {
        e->throw_count++;
        e->place.offset = e->last_instruction;
        places_add(e->arena, &e->places, e->place);
        e->place.operand_end = 0;
    }
    e->is_reachable = !(info->flow & FLOW_ENDS);
    CodeUnit *pc = e->code.items + e->last_instruction;
    *pc = op;
    return pc;
}

void emitter_add(Emitter *e, Opcode op, const int32_t *operands, const Reg *list, uint32_t count)
{
    if (!e->is_reachable) {
        e->place.operand_end = 0;
        return;
    }
    const uint8_t *roles = op_info[op].role;
    CodeUnit *out = begin_instruction(e, op, count) + 1;
    RegisterMask read = 0, written = 0;
    for (int i = 0; i < MAX_OPERANDS && roles[i] != ROLE_NONE; i++) {
        switch (roles[i]) {
        case ROLE_DEF: written = mask_of(*out++ = (CodeUnit)*operands++); break;
        case ROLE_USE: read |= mask_of(*out++ = (CodeUnit)*operands++); break;
        case ROLE_U16: *out++ = (CodeUnit)*operands++; break;
        case ROLE_LIST:
            *out++ = (CodeUnit)count;
            for (uint32_t item = 0; item < count; item++)
                read |= mask_of(*out++ = (CodeUnit)list[item]);
            e->longest_list = MAX(e->longest_list, count);
            break;
        case ROLE_LABEL: use_label(e, *operands, out); FALLTHROUGH;
        default:
            write_int32(out, roles[i] == ROLE_KEYED || roles[i] == ROLE_SITE || roles[i] == ROLE_SLOT
                                 ? 0
                                 : *operands++);
            out += 2;
        }
    }
    e->read_unwritten |= read & ~e->written;
    e->written |= written;
}

void emitter_add_switch(Emitter *e, Reg value, int32_t first, const LabelId *labels, uint32_t count)
{
    if (!e->is_reachable)
        return;
    CodeUnit *pc = begin_instruction(e, OP_Switch, count);
    pc[1] = (CodeUnit)value;
    write_int32(pc + 2, first);
    pc[LENGTH_Switch - 1] = (CodeUnit)count;
    for (size_t i = 0; i < count; i++)
        use_label(e, labels[i], pc + LENGTH_Switch + 2 * i);
    e->read_unwritten |= mask_of(value) & ~e->written;
}

void emitter_mark_strict(Emitter *e)
{
    if (e->is_reachable)
        e->code.items[e->last_instruction] |= INSTRUCTION_STRICT;
}

LabelId emitter_new_label(Emitter *e)
{
    ARENA_PUSH(e->arena, &e->labels, (LabelState){0});
    return (LabelId)e->labels.count - 1;
}

static bool ends_with_jump_to(const Emitter *e, LabelId id)
{
    return e->last_boundary <= e->last_instruction && e->last_instruction < e->code.count &&
           e->code.items[e->last_instruction] == OP_Jump && VECTOR_LAST(&e->fixups).label == id;
}

void emitter_bind(Emitter *e, LabelId id)
{
    LabelState *label = &e->labels.items[id];
    if (label->is_used) {
        e->written = e->is_reachable ? e->written & label->written : label->written;
        if (ends_with_jump_to(e, id)) {
            e->code.count = e->last_instruction;
            e->fixups.count--;
        }
        e->is_reachable = true;
    }
    label->is_bound = true;
    label->offset = e->code.count;
    if (e->is_reachable)
        e->last_boundary = e->code.count;
}

TryRange emitter_begin_try(Emitter *e)
{
    e->last_boundary = e->code.count;
    return (TryRange){e->code.count, e->throw_count, -1, e->written};
}

void emitter_end_try(Emitter *e, TryRange *range)
{
    if (e->throw_count == range->outer_throw_count)
        return;
    e->throw_count = range->outer_throw_count;
    e->last_boundary = e->code.count;
    range->handler = (int32_t)e->handlers.count;
    ARENA_PUSH(e->arena, &e->handlers, (ExceptionHandler){range->start, e->code.count, 0});
}

void emitter_catch(Emitter *e, const TryRange *range, Reg exception)
{
    if (range->handler < 0)
        return;
    e->handlers.items[range->handler].target = e->last_boundary = e->code.count;
    e->written = range->written;
    e->is_reachable = true;
    emitter_add(e, OP_Catch, &exception, NULL, 0);
}

static int32_t add_constant(Emitter *e, Constant constant, SourceName *name)
{
    ARENA_PUSH(e->arena, &e->constants, constant);
    ARENA_PUSH(e->arena, &e->constant_names, name);
    return (int32_t)e->constants.count - 1;
}

int32_t emitter_constant(Emitter *e, Constant constant) { return add_constant(e, constant, NULL); }

int32_t emitter_name(Emitter *e, SourceName *name)
{
    if (name->constant_hint >= e->constants.count || e->constant_names.items[name->constant_hint] != name)
        name->constant_hint = (uint32_t)add_constant(e, string_constant(e, name->text), name);
    return (int32_t)name->constant_hint;
}

// Last to first, so that a jump forwards to a Jump forwards can go straight to where that one leads.
static void resolve_labels(Emitter *e)
{
    for (uint32_t i = e->fixups.count; i-- > 0;) {
        Fixup fixup = e->fixups.items[i];
        ASSERT(e->labels.items[fixup.label].is_bound);
        uint32_t target = e->labels.items[fixup.label].offset;
        const CodeUnit *next = e->code.items + target;
        if (target > fixup.instruction && *next == OP_Jump && read_int32(next + 1) > 0)
            target += (uint32_t)read_int32(next + 1);
        write_int32(e->code.items + fixup.operand, (int32_t)(target - fixup.instruction));
    }
}

static void *keep(Emitter *e, const void *items, size_t size)
{
    return size ? memcpy(arena_alloc_uninitialized(e->parse->lasting, size), items, size) : NULL;
}

const Bytecode *emitter_finish(Emitter *e, uint32_t parameter_count, uint32_t position)
{
    resolve_labels(e);
    CodeUnit prologue[MASKED_REGISTERS * LENGTH_LoadUndefined];
    uint32_t shift = 0;
    Reg reg = 0;
    for (RegisterMask needed = e->starts_undefined & e->read_unwritten; needed; needed >>= 1, reg++) {
        if (needed & 1) {
            prologue[shift++] = OP_LoadUndefined;
            prologue[shift++] = (CodeUnit)reg;
        }
    }
    for (uint32_t i = 0; i < e->handlers.count; i++) {
        ExceptionHandler *handler = &e->handlers.items[i];
        *handler = (ExceptionHandler){handler->start + shift, handler->end + shift, handler->target + shift};
    }
    Arena *lasting = e->parse->lasting;
    Bytecode *bytecode = ARENA_NEW(lasting, Bytecode);
    CodeUnit *code = arena_alloc_uninitialized(lasting, (shift + e->code.count) * sizeof(CodeUnit));
    memcpy(code, prologue, shift * sizeof(CodeUnit));
    memcpy(code + shift, e->code.items, e->code.count * sizeof(CodeUnit));
    *bytecode = (Bytecode){
        .code = code,
        .constants = keep(e, e->constants.items, e->constants.count * sizeof(Constant)),
        .handlers = keep(e, e->handlers.items, e->handlers.count * sizeof(ExceptionHandler)),
        .length = shift + e->code.count,
        .constant_count = e->constants.count,
        .handler_count = e->handlers.count,
        .register_count = (uint16_t)e->register_count,
        .parameter_count = (uint16_t)parameter_count,
        .longest_list = (uint16_t)e->longest_list,
        .eval_site_count = e->eval_sites.count,
        .places_size = places_size(&e->places),
        .places = places_finish(lasting, &e->places, shift, position),
        .eval_sites = keep(e, e->eval_sites.items, e->eval_sites.count * sizeof(EvalSite)),
    };
    return bytecode;
}
