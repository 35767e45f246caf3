// assembler.c: instruction encoding, jump shortening and the final copy into executable memory.
#include "codegen/x64/assembler.h"

enum { MAX_INSTRUCTION_SIZE = 24, SHORT_JUMP_SIZE = 2, LOOP_ALIGNMENT = 16 };
enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum {
    MOD_INDIRECT = 0x00,
    MOD_DISP8 = 0x40,
    MOD_DISP32 = 0x80,
    MOD_REGISTER = 0xC0,
    RM_SIB = 4,
    RM_RELATIVE = 5
};

static uint8_t *begin_instruction(Assembler *as)
{
    ARENA_RESERVE(as->arena, &as->bytes, MAX_INSTRUCTION_SIZE);
    return as->bytes.items + as->bytes.count;
}

// There is always room to write a whole word.
static uint8_t *put(uint8_t *at, uint64_t value, uint32_t size)
{
    memcpy(at, &value, sizeof value);
    return at + size;
}

void asm_bytes(Assembler *as, uint64_t value, uint32_t size)
{
    put(begin_instruction(as), value, size);
    as->bytes.count += size;
}

static void add_reference(Assembler *as, uint32_t at, OperandKind kind, int64_t target,
                          uint32_t trailing_bytes)
{
    ARENA_PUSH(as->arena, &as->references,
               (Reference){{at, as->gaps.count}, kind, (uint8_t)trailing_bytes, target});
}

static uint8_t *put_memory_operand(uint8_t *at, uint32_t reg_field, Operand operand)
{
    if (operand.base == NO_REGISTER) {
        *at++ = (uint8_t)(reg_field | RM_SIB);
        *at++ = (uint8_t)(operand.scale << 6 | (operand.index == NO_REGISTER ? RSP : operand.index & 7) << 3 |
                          RBP);
        return put(at, (uint64_t)operand.offset, 4);
    }
    uint32_t base = operand.base & 7;
    uint32_t mod = !operand.offset && base != RBP ? MOD_INDIRECT
                   : fits_int8(operand.offset)    ? MOD_DISP8
                                                  : MOD_DISP32;
    if (operand.index != NO_REGISTER || base == RSP) {
        *at++ = (uint8_t)(mod | reg_field | RM_SIB);
        *at++ = (uint8_t)(operand.scale << 6 | (operand.index == NO_REGISTER ? RSP : operand.index & 7) << 3 |
                          base);
    } else {
        *at++ = (uint8_t)(mod | reg_field | base);
    }
    return put(at, (uint64_t)operand.offset, mod == MOD_INDIRECT ? 0 : mod == MOD_DISP8 ? 1 : 4);
}

void asm_with_immediate(Assembler *as, uint32_t encoding, uint32_t flags, uint32_t reg, Operand operand,
                        int64_t immediate, uint32_t immediate_size)
{
    uint8_t *at = begin_instruction(as);
    uint32_t prefix = encoding >> 24, reg_field = (reg & 7) << 3;
    if (operand.tag)
        ARENA_PUSH(as->arena, &as->sites, (Site){{as->bytes.count + 1, as->gaps.count}, operand.tag});
    if (prefix)
        *at++ = (uint8_t)(prefix == PREFIX_66 >> 24 ? prefix : prefix | 0x80);
    uint32_t rex = (flags & WIDE ? REX_W : 0) | (reg & 8 ? REX_R : 0) | (operand.index & 8 ? REX_X : 0) |
                   (operand.base & 8 ? REX_B : 0);
    if (rex ||
        (flags & BYTE_REGISTERS && (reg >= RSP || (operand.kind == OPERAND_REGISTER && operand.base >= RSP))))
        *at++ = (uint8_t)(REX | rex);
    if (encoding & 0xFF0000)
        *at++ = (uint8_t)(encoding >> 16);
    if (encoding & 0xFF00)
        *at++ = (uint8_t)(encoding >> 8);
    *at++ = (uint8_t)encoding;
    if (operand.kind == OPERAND_REGISTER) {
        *at++ = (uint8_t)(MOD_REGISTER | reg_field | (operand.base & 7));
    } else if (operand.kind == OPERAND_MEMORY) {
        at = put_memory_operand(at, reg_field, operand);
    } else {
        *at++ = (uint8_t)(reg_field | RM_RELATIVE);
        add_reference(as, (uint32_t)(at - as->bytes.items), operand.kind, operand.offset, immediate_size);
        at += 4;
    }
    as->bytes.count = (uint32_t)(put(at, (uint64_t)immediate, immediate_size) - as->bytes.items);
}

void asm_alu_immediate(Assembler *as, Encoding encoding, uint32_t flags, Operand operand, int32_t immediate)
{
    bool is_short = fits_int8(immediate);
    asm_with_immediate(as, is_short ? X_ALU_SHORT : X_ALU_IMMEDIATE, flags, encoding >> 3, operand, immediate,
                       is_short ? 1 : 4);
}

static void put_opcode_with_register(Assembler *as, uint8_t opcode, uint32_t rex, Register reg)
{
    if (rex || reg & 8)
        asm_bytes(as, REX | rex | (reg & 8 ? REX_B : 0), 1);
    asm_bytes(as, opcode | (reg & 7), 1);
}

void asm_stack_op(Assembler *as, uint8_t opcode, Register reg)
{
    put_opcode_with_register(as, opcode, 0, reg);
}

void asm_swap_bytes(Assembler *as, uint32_t flags, Register reg)
{
    enum { BSWAP = 0xC80F };
    asm_bytes(as, (BSWAP | (reg & 7) << 8) << 8 | REX | (flags & WIDE ? REX_W : 0) | (reg & 8 ? REX_B : 0),
              3);
}

void asm_load_immediate(Assembler *as, Register reg, uint64_t value)
{
    enum { MOV_IMMEDIATE = 0xB8 };
    if (value > UINT32_MAX && fits_int32((int64_t)value)) {
        asm_with_immediate(as, X_STORE_IMMEDIATE, WIDE, 0, in_register(reg), (int64_t)value, 4);
        return;
    }
    put_opcode_with_register(as, MOV_IMMEDIATE, value > UINT32_MAX ? REX_W : 0, reg);
    asm_bytes(as, value, value > UINT32_MAX ? 8 : 4);
}

void asm_call(Assembler *as, const void *target)
{
    enum { CALL_RELATIVE = 0xE8 };
    if (!code_space_reaches(as->space, (uintptr_t)target)) {
        asm_op(as, X_INDIRECT, 0, INDIRECT_CALL, asm_constant(as, (uintptr_t)target));
        return;
    }
    add_reference(as, as->bytes.count + 1, OPERAND_ABSOLUTE, (intptr_t)target, 0);
    asm_bytes(as, CALL_RELATIVE, 5);
}

static Operand data_operand(uint64_t number)
{
    return (Operand){OPERAND_DATA, NO_REGISTER, NO_REGISTER, .offset = (int64_t)number};
}

Operand asm_constant(Assembler *as, uint64_t bits)
{
    uint64_t *count = word_map_insert(as->arena, &as->data_numbers, bits);
    if (!*count) {
        ARENA_PUSH(as->arena, &as->data, (DataWord){bits, false});
        *count = as->data.count;
    }
    return data_operand(*count - 1);
}

Operand asm_vector_constant(Assembler *as, const uint64_t halves[2])
{
    uint64_t *count = word_map_insert(as->arena, &as->vector_numbers, (uintptr_t)halves);
    if (!*count) {
        if (as->data.count % 2)
            ARENA_PUSH(as->arena, &as->data, (DataWord){0});
        for (int i = 0; i < 2; i++)
            ARENA_PUSH(as->arena, &as->data, (DataWord){halves[i], false});
        *count = as->data.count;
    }
    return data_operand(*count - 2);
}

Operand asm_label_address(Assembler *as, Label label)
{
    ARENA_PUSH(as->arena, &as->data, (DataWord){label, true});
    return data_operand(as->data.count - 1);
}

Label asm_new_label(Assembler *as)
{
    ARENA_PUSH(as->arena, &as->labels, (LabelInfo){.alias = as->labels.count});
    return as->labels.count - 1;
}

static Label resolve(const Assembler *as, Label label)
{
    // Halves the path on the way, so that a long chain is followed only once.
    for (LabelInfo *labels = as->labels.items; labels[label].alias != label;)
        label = labels[label].alias = labels[labels[label].alias].alias;
    return label;
}

// The label bound last, if nothing has been added since.
static LabelInfo *label_here(const Assembler *as)
{
    LabelInfo *label = as->bound.count ? &as->labels.items[VECTOR_LAST(&as->bound)] : NULL;
    return label && label->point.bytes == as->bytes.count && label->point.gaps == as->gaps.count ? label
                                                                                                 : NULL;
}

// The gap `back` places from the end, if no bytes follow it.
static Gap *trailing_gap(const Assembler *as, uint32_t back, GapKind kind)
{
    Gap *gap = as->gaps.count >= back ? &as->gaps.items[as->gaps.count - back] : NULL;
    return gap && gap->bytes == as->bytes.count && gap->kind == kind ? gap : NULL;
}

// Whether a label is bound after the first `gaps` gaps and before the end.
static bool has_label_within(const Assembler *as, uint32_t gaps)
{
    return as->bound.count && as->labels.items[VECTOR_LAST(&as->bound)].point.gaps > gaps;
}

void asm_bind(Assembler *as, Label label)
{
    for (Gap *last; (last = trailing_gap(as, 1, GAP_JUMP)) && !has_label_within(as, as->gaps.count - 1);) {
        Gap *before = trailing_gap(as, 2, GAP_JUMP);
        if (resolve(as, last->target) != label) {
            if (!before || last->condition != CC_ALWAYS || before->condition == CC_ALWAYS ||
                resolve(as, before->target) != label || has_label_within(as, as->gaps.count - 2))
                break;
            before->condition ^= 1;
            before->target = last->target;
        }
        as->gaps.count--;
    }
    as->labels.items[label].point = asm_here(as);
    ARENA_PUSH(as->arena, &as->bound, label);
}

void asm_jump(Assembler *as, ConditionCode condition, Label target)
{
    if (condition == CC_ALWAYS) {
        LabelInfo *label;
        while ((label = label_here(as)) && resolve(as, target) != label->alias) {
            label->alias = target;
            as->bound.count--;
        }
        const Gap *last = trailing_gap(as, 1, GAP_JUMP);
        if (!label && ((last && last->condition == CC_ALWAYS) || trailing_gap(as, 1, GAP_EPILOGUE)))
            return;
    }
    ARENA_PUSH(as->arena, &as->gaps, (Gap){as->bytes.count, GAP_JUMP, condition, SHORT_JUMP_SIZE, target, 0});
}

void asm_gap(Assembler *as, GapKind kind)
{
    ARENA_PUSH(as->arena, &as->gaps, (Gap){.bytes = as->bytes.count, .kind = kind});
}

uint32_t asm_cut(Assembler *as, uint32_t start, uint8_t *buffer)
{
    uint32_t size = as->bytes.count - start;
    memcpy(buffer, as->bytes.items + start, size);
    as->bytes.count = start;
    return size;
}

uint32_t asm_offset(const Assembler *as, CodePoint point)
{
    return as->prologue_size + point.bytes + (point.gaps ? as->gaps.items[point.gaps - 1].shift : 0);
}

static uint32_t label_offset(const Assembler *as, Label label)
{
    return asm_offset(as, as->labels.items[resolve(as, label)].point);
}

static int32_t jump_distance(const Assembler *as, const Gap *gap)
{
    return (int32_t)(label_offset(as, gap->target) - (as->prologue_size + gap->bytes + gap->shift));
}

static void measure_gaps(Assembler *as)
{
    uint32_t shift = 0;
    for (uint32_t i = 0; i < as->gaps.count; i++) {
        Gap *gap = &as->gaps.items[i];
        if (gap->kind == GAP_ALIGN)
            gap->size = -(as->prologue_size + gap->bytes + shift) % LOOP_ALIGNMENT;
        else if (gap->kind != GAP_JUMP)
            gap->size = (uint8_t)(as->epilogue_size - (gap->kind == GAP_EPILOGUE_WITHOUT_RETURN));
        gap->shift = shift += gap->size;
    }
}

static uint32_t data_offset(const Assembler *as) { return (uint32_t)ALIGN_UP(as->instruction_size, 16); }

// Jumps start short and only ever grow.
uint32_t asm_lay_out(Assembler *as)
{
    for (bool grew = true; grew;) {
        grew = false;
        measure_gaps(as);
        for (uint32_t i = 0; i < as->gaps.count; i++) {
            Gap *gap = &as->gaps.items[i];
            if (gap->kind == GAP_JUMP && gap->size == SHORT_JUMP_SIZE && !fits_int8(jump_distance(as, gap))) {
                gap->size = gap->condition == CC_ALWAYS ? 5 : 6;
                grew = true;
            }
        }
    }
    as->instruction_size = asm_offset(as, asm_here(as));
    return data_offset(as) + as->data.count * 8;
}

static void write_padding(uint8_t *at, uint32_t size)
{
    static const char nops[][9] = {"\x90",
                                   "\x66\x90",
                                   "\x0F\x1F\x00",
                                   "\x0F\x1F\x40\x00",
                                   "\x0F\x1F\x44\x00\x00",
                                   "\x66\x0F\x1F\x44\x00\x00",
                                   "\x0F\x1F\x80\x00\x00\x00\x00",
                                   "\x0F\x1F\x84\x00\x00\x00\x00\x00"};
    for (uint32_t step; size; at += step, size -= step) {
        step = MIN(size, ARRAY_LENGTH(nops));
        memcpy(at, nops[step - 1], step);
    }
}

static void write_jump(const Assembler *as, const Gap *gap, uint8_t *at)
{
    int32_t distance = jump_distance(as, gap);
    if (gap->size == SHORT_JUMP_SIZE) {
        at[0] = gap->condition == CC_ALWAYS ? 0xEB : 0x70 | gap->condition;
        at[1] = (uint8_t)distance;
        return;
    }
    at[0] = gap->condition == CC_ALWAYS ? 0xE9 : 0x0F;
    at[1] = 0x80 | gap->condition;
    memcpy(at + gap->size - 4, &distance, 4);
}

static void write_instructions(const Assembler *as, uint8_t *at)
{
    at = mempcpy(at, as->prologue, as->prologue_size);
    uint32_t copied = 0;
    for (uint32_t i = 0; i < as->gaps.count; at += as->gaps.items[i++].size) {
        const Gap *gap = &as->gaps.items[i];
        at = mempcpy(at, as->bytes.items + copied, gap->bytes - copied);
        copied = gap->bytes;
        if (gap->kind == GAP_JUMP)
            write_jump(as, gap, at);
        else if (gap->kind == GAP_ALIGN)
            write_padding(at, gap->size);
        else
            memcpy(at, as->epilogue, gap->size);
    }
    memcpy(at, as->bytes.items + copied, as->bytes.count - copied);
}

uint8_t *asm_install(const Assembler *as, CodeSpace *space, uint32_t size)
{
    uint8_t *code = code_space_claim(space, size);
    if (!code)
        return NULL;
    write_instructions(as, code);
    uint64_t *data = (uint64_t *)(code + data_offset(as));
    for (uint32_t i = 0; i < as->data.count; i++) {
        DataWord word = as->data.items[i];
        data[i] = word.is_label ? (uintptr_t)code + label_offset(as, (Label)word.bits) : word.bits;
    }
    for (uint32_t i = 0; i < as->references.count; i++) {
        const Reference *reference = &as->references.items[i];
        uint8_t *at = code + asm_offset(as, reference->point);
        intptr_t target =
            reference->kind == OPERAND_DATA ? (intptr_t)&data[reference->target] : reference->target;
        int32_t distance = (int32_t)(target - (intptr_t)(at + 4 + reference->trailing_bytes));
        memcpy(at, &distance, 4);
    }
    return code_space_seal(space, code, size) ? code : NULL;
}
