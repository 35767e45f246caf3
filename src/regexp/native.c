// native.c: translates a program to the SSA form of codegen.
//
// Where the newest backtrack entry always comes from one instruction, its owner, that entry is held in
// variables, and failing jumps straight to the owner. It goes to memory only when another is pushed or paths
// with different owners meet. So most patterns never dispatch on an entry, and many never store one.
//
// Invariants:
// - On reaching an instruction, the newest entry is in variables exactly if its site knows the owner.
// - Between loop heads no instruction runs twice, so room on the stack is checked only at loop heads.
#include "regexp/native.h"

#include "base/bitset.h"
#include "base/slices.h"
#include "codegen/code.h"
#include "unicode/unicode.h"

enum {
    MAX_NATIVE_INSTRUCTIONS = 4096, // beyond this, compiling would hold up a script for too long
    MAX_INLINE_RANGES = 10,
    MAX_UNROLLED_TAKES = 8,
    ALIAS_MATCHER = 1,
    OWNER_UNKNOWN = -1,
    OWNER_UNREACHED = -2,
};

// SAVED and EXTRA are the words of the entry that is held in variables.
typedef enum { POSITION, TOP, SAVED, EXTRA, VARIABLE_COUNT } Variable;

// A block that merges some of the variables.
typedef struct {
    IrBlock *block;
    IrNode *phis[VARIABLE_COUNT];
    uint8_t variables;
} Junction;

typedef struct {
    int32_t owner;
    uint32_t sources;     // how many ways lead here
    int32_t entry_number; // among the instructions that push
    bool is_loop_head;
    Junction start, resume;
    Junction retry; // of a run: tests what follows the characters taken so far
} Site;

typedef struct {
    IrFunction *fn;
    const RegExpProgram *program;
    bool is_wide;
    uint32_t entry_count; // how many instructions push
    Site *sites;
    Junction attempt, dispatch;
    IrBlock *exit;  // merges the result
    Bitset waiting; // junctions with a way in and no code: starts, then resumes, then the dispatch
    IrNode *matcher, *chars, *length, *registers, *tables;
    IrNode *variables[VARIABLE_COUNT];
    int32_t owner;
} Translator;

static bool pushes_entry(const RegExpInstruction *instruction)
{
    switch (instruction->opcode) {
    case RE_RUN:
    case RE_SPLIT:
    case RE_SAVE: return !(instruction->flags & RE_FINAL);
    case RE_EXHAUSTED:
    case RE_LAZY_RUN:
    case RE_CLEAR:
    case RE_COUNT_RESET:
    case RE_COUNT: return true;
    default: return false;
    }
}

// Fills `next`, and returns how many there are. The second is the one that a test may branch off to.
static uint32_t find_successors(const RegExpInstruction *instruction, uint32_t pc, uint32_t next[2])
{
    RegExpOpcode opcode = instruction->opcode;
    next[0] = opcode == RE_SPLIT || opcode == RE_JUMP ? instruction->a : pc + 1;
    next[1] = opcode == RE_SPLIT ? instruction->b : instruction->a;
    return opcode == RE_MATCH || opcode == RE_FAIL            ? 0
           : opcode == RE_SPLIT || opcode == RE_JUMP_IF_BELOW ? 2
                                                              : 1;
}

static bool merge_owner(Site *site, int32_t owner)
{
    int32_t before = site->owner;
    site->owner = before == OWNER_UNREACHED || before == owner ? owner : OWNER_UNKNOWN;
    return site->owner != before;
}

static bool propagate_owner(Translator *t, uint32_t pc)
{
    const RegExpInstruction *instruction = &t->program->instructions[pc];
    Site *site = &t->sites[pc];
    uint32_t next[2], count = site->owner == OWNER_UNREACHED ? 0 : find_successors(instruction, pc, next);
    bool changed = false;
    if (count && (instruction->opcode == RE_LOOK_ENTER || instruction->opcode == RE_LOOK_LEAVE))
        changed |= merge_owner(&t->sites[next[0]], OWNER_UNKNOWN);
    else if (count)
        changed |= merge_owner(&t->sites[next[0]], pushes_entry(instruction) ? (int32_t)pc : site->owner);
    if (count == 2) {
        // A branch has no place to store an entry, so both its ends must agree.
        changed |= merge_owner(&t->sites[next[1]], site->owner);
        changed |= merge_owner(site, t->sites[next[1]].owner);
    }
    return changed;
}

static uint8_t entry_variables(int32_t owner) { return owner > 0 ? 1 << SAVED | 1 << EXTRA : 0; }

static void analyze_sites(Translator *t)
{
    uint32_t count = t->program->instruction_count;
    for (uint32_t pc = 0; pc < count; pc++)
        t->sites[pc].owner = pc ? OWNER_UNREACHED : OWNER_UNKNOWN;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < count; pc++)
            changed |= propagate_owner(t, pc);
    }
    for (uint32_t pc = 0; pc < count; pc++) {
        const RegExpInstruction *instruction = &t->program->instructions[pc];
        uint32_t next[2];
        for (uint32_t i = find_successors(instruction, pc, next); i-- > 0;) {
            // A choice that is pushed is also reached by resuming.
            t->sites[next[i]].sources += 1 + (i == 1 && pushes_entry(instruction));
            t->sites[next[i]].is_loop_head |= next[i] <= pc;
        }
        t->sites[pc].entry_number = (int32_t)t->entry_count;
        t->entry_count += pushes_entry(instruction);
        t->sites[pc].start.variables = 1 << POSITION | 1 << TOP | entry_variables(t->sites[pc].owner);
        t->sites[pc].resume.variables = pc ? 1 << TOP | entry_variables((int32_t)pc) : 0;
        t->sites[pc].retry.variables = 1 << TOP | entry_variables(1);
    }
    t->attempt.variables = 1 << POSITION;
    t->dispatch.variables = 1 << TOP;
}

static IrBlock *block_of(Translator *t, Junction *junction)
{
    if (!junction->block)
        junction->block = ir_new_block(t->fn);
    return junction->block;
}

// Gives the current values to the edges that were just added.
static void bring_variables(Translator *t, Junction *junction)
{
    for (Variable v = 0; v < VARIABLE_COUNT; v++) {
        if (!(junction->variables >> v & 1))
            continue;
        if (!junction->phis[v])
            junction->phis[v] = ir_phi(t->fn, junction->block, t->variables[v]->type, 2);
        while (junction->phis[v]->input_count < junction->block->predecessors.count)
            ir_add_phi_input(t->fn, junction->phis[v], t->variables[v]);
    }
}

static void jump_to(Translator *t, Junction *junction)
{
    ir_jump(t->fn, block_of(t, junction));
    bring_variables(t, junction);
}

static void jump_to_if(Translator *t, IrTest test, Junction *junction)
{
    ir_jump_if(t->fn, test, block_of(t, junction));
    bring_variables(t, junction);
}

// With `is_complete`, all ways in exist already and bring the same values.
static void bind_junction(Translator *t, Junction *junction, bool is_complete)
{
    jump_to(t, junction);
    ir_bind(t->fn, junction->block);
    if (!t->fn->current)
        return;
    for (Variable v = 0; v < VARIABLE_COUNT; v++)
        if (junction->phis[v])
            t->variables[v] = is_complete ? junction->phis[v]->inputs[0] : junction->phis[v];
    if (is_complete)
        junction->block->phis = NULL;
}

static Junction *start_of(Translator *t, uint32_t pc)
{
    bitset_add(t->waiting, pc);
    return &t->sites[pc].start;
}

static Junction *resume_of(Translator *t, uint32_t pc)
{
    bitset_add(t->waiting, t->program->instruction_count + pc);
    return &t->sites[pc].resume;
}

static Junction *failure(Translator *t)
{
    if (t->owner != OWNER_UNKNOWN)
        return resume_of(t, (uint32_t)t->owner);
    bitset_add(t->waiting, 2 * t->program->instruction_count);
    return &t->dispatch;
}

static void require(Translator *t, IrTest test) { jump_to_if(t, ir_not(test), failure(t)); }

static IrNode *add(Translator *t, IrNode *a, int64_t b) { return ir_binary_immediate(t->fn, IR_ADD, a, b); }

static IrTest compare(Translator *t, IrCondition condition, IrNode *a, int64_t b)
{
    return ir_test_immediate(t->fn, condition, a, b);
}

static void advance(Translator *t, Variable v, int64_t distance)
{
    t->variables[v] = add(t, t->variables[v], distance);
}

#define MATCHER_FIELD(t, field) ir_at((t)->matcher, offsetof(Matcher, field), ALIAS_MATCHER)
#define ENTRY_FIELD(t, field) ir_at((t)->variables[TOP], offsetof(BacktrackEntry, field), ALIAS_MATCHER)

static IrAddress register_address(Translator *t, uint32_t index)
{
    return ir_at(t->registers, (int32_t)(index * sizeof(int32_t)), ALIAS_MATCHER);
}

static IrNode *load_register(Translator *t, uint32_t index)
{
    return ir_load(t->fn, MEM_I32, register_address(t, index));
}

static void store_register(Translator *t, uint32_t index, IrNode *value)
{
    ir_store(t->fn, MEM_I32, register_address(t, index), value);
}

static IrNode *call_helper(Translator *t, const void *helper, IrType result, IrNode *a, IrNode *b, IrNode *c)
{
    IrCall call = {.target = ir_pointer(t->fn, helper), .result = result, .writes = ALIAS_ALL};
    return ir_call_preserving(t->fn, call, (IrNode *[]){a, b, c}, c ? 3 : b ? 2 : 1);
}

static bool entry_has_extra(const Translator *t, int32_t owner)
{
    RegExpOpcode opcode = t->program->instructions[owner].opcode;
    return opcode == RE_RUN || opcode == RE_LAZY_RUN || opcode == RE_CLEAR;
}

static void store_entry(Translator *t)
{
    if (t->owner == OWNER_UNKNOWN)
        return;
    ir_store(t->fn, MEM_I32, ENTRY_FIELD(t, instruction), ir_i32(t->fn, t->sites[t->owner].entry_number));
    if (t->owner > 0)
        ir_store(t->fn, MEM_I32, ENTRY_FIELD(t, position), t->variables[SAVED]);
    if (entry_has_extra(t, t->owner))
        ir_store(t->fn, MEM_I32, ENTRY_FIELD(t, extra), t->variables[EXTRA]);
    advance(t, TOP, sizeof(BacktrackEntry));
    t->owner = OWNER_UNKNOWN;
}

static void load_entry(Translator *t)
{
    advance(t, TOP, -(int64_t)sizeof(BacktrackEntry));
    t->variables[SAVED] = ir_load(t->fn, MEM_I32, ENTRY_FIELD(t, position));
    t->variables[EXTRA] = ir_load(t->fn, MEM_I32, ENTRY_FIELD(t, extra));
}

// `extra` may be null.
static void push_entry(Translator *t, uint32_t pc, IrNode *saved, IrNode *extra)
{
    store_entry(t);
    t->owner = (int32_t)pc;
    t->variables[SAVED] = saved;
    t->variables[EXTRA] = extra ? extra : ir_i32(t->fn, 0);
}

// Drops the entry of the instruction at `pc`, which leaves things as they were before it.
static void drop_entry(Translator *t, uint32_t pc)
{
    t->owner = t->sites[pc].owner;
    if (t->owner != OWNER_UNKNOWN)
        load_entry(t);
}

static IrNode *spend_fuel(Translator *t, IrNode *amount)
{
    IrNode *fuel = ir_binary(t->fn, IR_SUB, ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, fuel)), amount);
    ir_store(t->fn, MEM_I64, MATCHER_FIELD(t, fuel), fuel);
    return fuel;
}

static void spend_fuel_since(Translator *t, IrNode *start, IrNode *end)
{
    spend_fuel(t, ir_convert(t->fn, IR_ZERO_EXTEND, IR_I64, ir_binary(t->fn, IR_SUB, end, start)));
}

static void emit_poll(Translator *t)
{
    IrBlock *empty = ir_new_cold_block(t->fn), *done = ir_new_block(t->fn);
    ir_branch(t->fn, compare(t, IR_LT, spend_fuel(t, ir_i64(t->fn, 1)), 0), empty, done);
    ir_bind(t->fn, empty);
    IrNode *outcome = call_helper(t, matcher_refuel, IR_I32, t->matcher, NULL, NULL);
    ir_jump_with_if(t->fn, compare(t, IR_LT, outcome, 0), t->exit, outcome);
    ir_bind(t->fn, done);
}

static void emit_stack_check(Translator *t)
{
    Junction done = {.variables = 1 << TOP};
    IrBlock *full = ir_new_cold_block(t->fn);
    IrNode *needed = add(t, t->variables[TOP], t->entry_count * sizeof(BacktrackEntry));
    ir_branch(t->fn, ir_test(IR_ABOVE, needed, ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, stack_end))), full,
              block_of(t, &done));
    bring_variables(t, &done);
    ir_bind(t->fn, full);
    t->variables[TOP] = call_helper(t, matcher_grow_stack, IR_I64, t->matcher, t->variables[TOP], NULL);
    ir_jump_with_if(t->fn, compare(t, IR_EQ, t->variables[TOP], 0), t->exit,
                    ir_i32(t->fn, ATTEMPT_OVERFLOWED));
    bind_junction(t, &done, false);
}

static IrNode *load_unit(Translator *t, IrNode *position, int32_t offset)
{
    IrAddress address = {t->chars, position, offset * (1 + t->is_wide), t->is_wide, ALIAS_MATCHER};
    return ir_load(t->fn, t->is_wide ? MEM_U16 : MEM_U8, address);
}

static IrTest test_range(Translator *t, IrNode *unit, uint32_t first, uint32_t last)
{
    return first == last ? compare(t, IR_EQ, unit, first)
                         : compare(t, IR_BELOW_EQ, add(t, unit, -(int64_t)first), last - first);
}

// How a set looks from U+0000 to U+00FF: where membership changes, if it does so at most twice.
typedef struct {
    bool has_zero;
    uint32_t change_count, changes[2];
} SetOutline;

static SetOutline outline_set(const RegExpProgram *program, uint32_t set)
{
    const uint8_t *table = set_table(program, set), mask = set_mask(set);
    SetOutline outline = {.has_zero = table[0] & mask, .changes = {SET_TABLE_SIZE, SET_TABLE_SIZE}};
    for (uint32_t c = 1; c < SET_TABLE_SIZE && outline.change_count <= 2; c++)
        if ((table[c] ^ table[c - 1]) & mask && outline.change_count++ < 2)
            outline.changes[outline.change_count - 1] = c;
    return outline;
}

static IrTest test_latin1(Translator *t, IrNode *unit, uint32_t set, SetOutline outline)
{
    if (outline.change_count > 2) {
        IrAddress row = {t->tables, unit, (int32_t)(set_table(t->program, set) - t->program->set_tables), 0,
                         ALIAS_MATCHER};
        return compare(t, IR_ANY_BITS, ir_load(t->fn, MEM_U8, row), set_mask(set));
    }
    IrTest differs = outline.change_count ? test_range(t, unit, outline.changes[0], outline.changes[1] - 1)
                                          : compare(t, IR_NE, ir_i32(t->fn, 0), 0);
    return outline.has_zero ? ir_not(differs) : differs;
}

static int32_t wide_set_has(const RegExpProgram *program, uint32_t set, uint32_t c)
{
    return wide_set_contains(program, set, c);
}

static void branch_on_wide_unit(Translator *t, IrNode *unit, uint32_t set, IrBlock *yes, IrBlock *no)
{
    WideRanges wide = t->program->wide_sets[set];
    const CharRange *ranges = t->program->ranges + wide.start;
    if (wide.count > MAX_INLINE_RANGES) {
        IrCall call = {.target = ir_pointer(t->fn, wide_set_has), .result = IR_I32};
        IrNode *arguments[] = {ir_pointer(t->fn, t->program), ir_i32(t->fn, (int32_t)set), unit};
        ir_jump_if(t->fn, compare(t, IR_NE, ir_call_preserving(t->fn, call, arguments, 3), 0), yes);
    }
    for (uint32_t i = 0; wide.count <= MAX_INLINE_RANGES && i < wide.count; i++) {
        ir_jump_if(t->fn, compare(t, IR_BELOW, unit, ranges[i].first), no);
        ir_jump_if(t->fn, compare(t, IR_BELOW_EQ, unit, ranges[i].last), yes);
    }
    ir_jump(t->fn, no);
}

// Goes on if the unit is in the set.
static void check_unit(Translator *t, IrNode *unit, uint32_t set, Junction *otherwise)
{
    SetOutline outline = outline_set(t->program, set);
    WideRanges wide = t->program->wide_sets[set];
    const CharRange *first = t->program->ranges + wide.start;
    bool has_all_wide = wide.count && first->first <= SET_TABLE_SIZE && first->last >= 0xFFFF;
    // A range test gives for wide units what it gives for U+0000.
    if (!t->is_wide || (outline.change_count <= 2 && (outline.has_zero ? has_all_wide : wide.count == 0))) {
        jump_to_if(t, ir_not(test_latin1(t, unit, set, outline)), otherwise);
        return;
    }
    IrBlock *yes = ir_new_block(t->fn), *no = block_of(t, otherwise), *is_wide = ir_new_cold_block(t->fn);
    ir_jump_if(t->fn, compare(t, IR_ABOVE, unit, 0xFF), has_all_wide ? yes : wide.count ? is_wide : no);
    ir_branch(t->fn, test_latin1(t, unit, set, outline), yes, no);
    ir_bind(t->fn, is_wide);
    branch_on_wide_unit(t, unit, set, yes, no);
    bring_variables(t, otherwise);
    ir_bind(t->fn, yes);
}

// Goes on if a unit of the set is at `position`, or the end of the subject is and that is allowed.
static void check_next(Translator *t, IrNode *position, uint32_t set, bool allows_end, Junction *otherwise)
{
    if (set == SET_OF_EVERYTHING && allows_end)
        return;
    Junction done = {0};
    jump_to_if(t, ir_test(IR_GE, position, t->length), allows_end ? &done : otherwise);
    check_unit(t, load_unit(t, position, 0), set, otherwise);
    if (allows_end)
        bind_junction(t, &done, false);
}

static bool takes_code_points(const Translator *t, const RegExpInstruction *instruction)
{
    return t->is_wide && instruction->flags & RE_CODE_POINTS;
}

// Returns the position after one character of the instruction's set, which lies before `position` for
// STEP_BACK.
static IrNode *take_character(Translator *t, const RegExpInstruction *instruction, IrNode *position,
                              Junction *otherwise)
{
    bool is_backward = instruction->opcode == RE_STEP_BACK;
    jump_to_if(t, is_backward ? compare(t, IR_EQ, position, 0) : ir_test(IR_GE, position, t->length),
               otherwise);
    IrNode *unit = load_unit(t, position, -is_backward);
    if (!takes_code_points(t, instruction)) {
        check_unit(t, unit, instruction->set, otherwise);
        return add(t, position, is_backward ? -1 : 1);
    }
    IrBlock *surrogate = ir_new_cold_block(t->fn), *done = ir_new_block(t->fn);
    ir_jump_if(t->fn, test_range(t, unit, 0xD800, 0xDFFF), surrogate);
    check_unit(t, unit, instruction->set, otherwise);
    ir_jump_with(t->fn, done, add(t, position, is_backward ? -1 : 1));
    ir_bind(t->fn, surrogate);
    IrNode *after = call_helper(t, is_backward ? matcher_take_code_point_before : matcher_take_code_point,
                                IR_I32, t->matcher, ir_i32(t->fn, (int32_t)instruction->set), position);
    jump_to_if(t, compare(t, IR_LT, after, 0), otherwise);
    ir_jump_with(t->fn, done, after);
    return ir_bind_value(t->fn, done, IR_I32);
}

static bool takes_one_unit(const Translator *t, const RegExpInstruction *instruction)
{
    return instruction->opcode == RE_UNIT || instruction->opcode == RE_SET ||
           (instruction->opcode == RE_CODE_POINT && !t->is_wide);
}

// Neighbours that take one unit each share a bounds check. Returns how many there are.
static uint32_t emit_units(Translator *t, uint32_t pc)
{
    const RegExpInstruction *instructions = t->program->instructions + pc;
    uint32_t count = 1;
    while (takes_one_unit(t, &instructions[count]) && t->sites[pc + count].sources == 1)
        count++;
    IrNode *position = t->variables[POSITION];
    require(t, ir_test(IR_LT, add(t, position, count - 1), t->length));
    for (uint32_t i = 0; i < count; i++) {
        IrNode *unit = load_unit(t, position, (int32_t)i);
        if (instructions[i].opcode == RE_UNIT)
            require(t, compare(t, IR_EQ, unit, instructions[i].a));
        else
            check_unit(t, unit, instructions[i].set, failure(t));
    }
    advance(t, POSITION, count);
    return count;
}

// Takes up to `count` characters. Returns how many it could not, if the count is bounded.
static IrNode *emit_scan(Translator *t, const RegExpInstruction *instruction, uint32_t count)
{
    IrNode *start = t->variables[POSITION], *extra = t->variables[EXTRA];
    bool is_bounded = count != REPEAT_UNBOUNDED;
    Junction loop = {.variables = 1 << POSITION | is_bounded << EXTRA}, done = loop;
    t->variables[EXTRA] = ir_i32(t->fn, (int32_t)count);
    bind_junction(t, &loop, false);
    if (is_bounded)
        jump_to_if(t, compare(t, IR_EQ, t->variables[EXTRA], 0), &done);
    t->variables[POSITION] = take_character(t, instruction, t->variables[POSITION], &done);
    advance(t, EXTRA, -1);
    jump_to(t, &loop);
    bind_junction(t, &done, true);
    if (count > MAX_UNROLLED_TAKES)
        spend_fuel_since(t, start, t->variables[POSITION]);
    IrNode *remaining = t->variables[EXTRA];
    t->variables[EXTRA] = extra;
    return remaining;
}

static void emit_run(Translator *t, const RegExpInstruction *instruction, uint32_t pc)
{
    if (instruction->a > MAX_UNROLLED_TAKES)
        require(t, compare(t, IR_EQ, emit_scan(t, instruction, instruction->a), 0));
    for (uint32_t i = 0; instruction->a <= MAX_UNROLLED_TAKES && i < instruction->a; i++)
        t->variables[POSITION] = take_character(t, instruction, t->variables[POSITION], failure(t));
    uint32_t optional =
        instruction->b == REPEAT_UNBOUNDED ? REPEAT_UNBOUNDED : instruction->b - instruction->a;
    IrNode *extra = instruction->opcode == RE_RUN ? t->variables[POSITION] : ir_i32(t->fn, (int32_t)optional);
    if (instruction->opcode == RE_RUN && optional)
        emit_scan(t, instruction, optional);
    if (instruction->flags & RE_LEADS)
        ir_store(t->fn, MEM_I32, MATCHER_FIELD(t, failed_through), t->variables[POSITION]);
    if (!pushes_entry(instruction))
        return;
    push_entry(t, pc, t->variables[POSITION], extra);
    bind_junction(t, &t->sites[pc].retry, false);
    t->variables[POSITION] = t->variables[SAVED];
    check_next(t, t->variables[POSITION], instruction->other, instruction->flags & RE_OTHER_AT_END,
               failure(t));
}

// It goes all the way to `least` if the script must stop.
static int32_t step_back_over_code_point(const Matcher *m, int32_t position, int32_t least)
{
    if (position - least > SLICE_LENGTH && guard_should_stop(m->guard))
        return least;
    return position - (int32_t)utf16_width(text_code_point_before(m->subject, (uint32_t)position));
}

// Gives back one character, or takes one more, until what follows the run may match.
static void emit_run_resume(Translator *t, const RegExpInstruction *instruction, uint32_t pc)
{
    Junction loop = {.variables = 1 << SAVED | (instruction->opcode == RE_LAZY_RUN) << EXTRA},
             spent = {.variables = 1 << SAVED};
    // The dispatch also names runs that turned out never to be reached.
    if (!block_of(t, &t->sites[pc].retry)->bound)
        return;
    emit_poll(t);
    IrNode *start = t->variables[SAVED];
    bind_junction(t, &loop, false);
    IrNode *position = t->variables[SAVED];
    if (instruction->opcode == RE_RUN) {
        jump_to_if(t, ir_test(IR_LE, position, t->variables[EXTRA]), &spent);
        t->variables[SAVED] =
            takes_code_points(t, instruction)
                ? call_helper(t, step_back_over_code_point, IR_I32, t->matcher, position, t->variables[EXTRA])
                : add(t, position, -1);
    } else {
        if (instruction->b != REPEAT_UNBOUNDED)
            jump_to_if(t, compare(t, IR_EQ, t->variables[EXTRA], 0), &spent);
        t->variables[SAVED] = take_character(t, instruction, position, &spent);
        advance(t, EXTRA, -(instruction->b != REPEAT_UNBOUNDED));
    }
    check_next(t, t->variables[SAVED], instruction->other, instruction->flags & RE_OTHER_AT_END, &loop);
    if (instruction->opcode == RE_LAZY_RUN)
        spend_fuel_since(t, start, t->variables[SAVED]);
    jump_to(t, &t->sites[pc].retry);
    bind_junction(t, &spent, true);
    if (instruction->opcode == RE_LAZY_RUN)
        spend_fuel_since(t, start, t->variables[SAVED]);
}

// One if a unit of the set lies before the position, or at it; else zero.
static IrNode *emit_neighbour_test(Translator *t, uint32_t set, bool is_before)
{
    RegExpInstruction step = {.opcode = is_before ? RE_STEP_BACK : RE_SET, .set = set};
    Junction absent = {0};
    IrBlock *done = ir_new_block(t->fn);
    take_character(t, &step, t->variables[POSITION], &absent);
    ir_jump_with(t->fn, done, ir_i32(t->fn, 1));
    bind_junction(t, &absent, true);
    ir_jump_with(t->fn, done, ir_i32(t->fn, 0));
    return ir_bind_value(t->fn, done, IR_I32);
}

static void emit_assertion(Translator *t, const RegExpInstruction *instruction)
{
    IrNode *position = t->variables[POSITION];
    Junction done = {0};
    switch (instruction->opcode) {
    case RE_INPUT_START: require(t, compare(t, IR_EQ, position, 0)); return;
    case RE_PEEK:
        check_next(t, position, instruction->set, instruction->flags & RE_SET_AT_END, failure(t));
        return;
    case RE_WORD_BOUNDARY: {
        IrNode *before = emit_neighbour_test(t, instruction->set, true);
        require(t, ir_test(instruction->a ? IR_NE : IR_EQ, before,
                           emit_neighbour_test(t, instruction->set, false)));
        return;
    }
    case RE_LINE_START:
        jump_to_if(t, compare(t, IR_EQ, position, 0), &done);
        check_unit(t, load_unit(t, position, -1), instruction->set, failure(t));
        break;
    case RE_PROGRESS:
        if (instruction->c)
            jump_to_if(t, compare(t, IR_BELOW, load_register(t, instruction->b), instruction->c), &done);
        require(t, ir_test(IR_NE, load_register(t, instruction->a), position));
        break;
    default: UNREACHABLE();
    }
    bind_junction(t, &done, true);
}

static void emit_register_write(Translator *t, const RegExpInstruction *instruction, uint32_t pc)
{
    bool is_clear = instruction->opcode == RE_CLEAR;
    IrNode *value = instruction->opcode == RE_SAVE ? t->variables[POSITION] : ir_i32(t->fn, -is_clear);
    if (pushes_entry(instruction))
        push_entry(t, pc, load_register(t, instruction->a),
                   is_clear ? load_register(t, instruction->a + 1) : NULL);
    if (instruction->opcode == RE_COUNT)
        value = ir_binary(t->fn, IR_ADD, t->variables[SAVED],
                          ir_set(t->fn, compare(t, IR_BELOW, t->variables[SAVED], instruction->b)));
    store_register(t, instruction->a, value);
    if (is_clear)
        store_register(t, instruction->a + 1, value);
}

static void emit_look(Translator *t, const RegExpInstruction *instruction)
{
    IrNode *bottom = ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, stack));
    if (instruction->opcode == RE_LOOK_ENTER) {
        store_entry(t);
        store_register(t, instruction->a, t->variables[POSITION]);
        store_register(
            t, instruction->a + 1,
            ir_convert(t->fn, IR_WRAP, IR_I32, ir_binary(t->fn, IR_SUB, t->variables[TOP], bottom)));
        return;
    }
    t->variables[POSITION] = load_register(t, instruction->a);
    t->variables[TOP] =
        ir_binary(t->fn, IR_ADD, bottom,
                  ir_convert(t->fn, IR_ZERO_EXTEND, IR_I64, load_register(t, instruction->a + 1)));
    t->owner = OWNER_UNKNOWN;
}

// The first unit usually decides, and is often all there is, as with a quotation mark.
static void emit_backreference(Translator *t, const RegExpInstruction *instruction)
{
    Junction general = {.variables = 1 << POSITION}, done = general;
    IrNode *position = t->variables[POSITION];
    if (!(instruction->flags & (RE_BACKWARD | RE_IGNORE_CASE)) && !takes_code_points(t, instruction)) {
        IrNode *start = load_register(t, instruction->a), *end = load_register(t, instruction->a + 1);
        jump_to_if(t, compare(t, IR_LT, start, 0), &general);
        jump_to_if(t, ir_test(IR_LE, end, start), &general);
        require(t, ir_test(IR_LT, position, t->length));
        require(t, ir_test(IR_EQ, load_unit(t, start, 0), load_unit(t, position, 0)));
        jump_to_if(t, ir_test(IR_NE, add(t, start, 1), end), &general);
        advance(t, POSITION, 1);
        jump_to(t, &done);
    }
    bind_junction(t, &general, true);
    t->variables[POSITION] = call_helper(t, matcher_take_backreference, IR_I32, t->matcher,
                                         ir_pointer(t->fn, instruction), position);
    require(t, compare(t, IR_GE, t->variables[POSITION], 0));
    bind_junction(t, &done, false);
}

// Returns the instruction that comes next, unless this one has ended the block.
static uint32_t emit_instruction(Translator *t, uint32_t pc)
{
    const RegExpInstruction *instruction = &t->program->instructions[pc];
    IrNode *position = t->variables[POSITION];
    if (takes_one_unit(t, instruction))
        return pc + emit_units(t, pc);
    switch (instruction->opcode) {
    case RE_MATCH: ir_jump_with(t->fn, t->exit, position); break;
    case RE_FAIL: jump_to(t, failure(t)); break;
    case RE_CODE_POINT:
    case RE_STEP_BACK: t->variables[POSITION] = take_character(t, instruction, position, failure(t)); break;
    case RE_RUN:
    case RE_LAZY_RUN: emit_run(t, instruction, pc); break;
    case RE_SPLIT:
        check_next(t, position, instruction->set, instruction->flags & RE_SET_AT_END,
                   start_of(t, instruction->b));
        if (pushes_entry(instruction))
            push_entry(t, pc, position, NULL);
        return instruction->a;
    case RE_JUMP: return instruction->a;
    case RE_JUMP_IF_BELOW:
        jump_to_if(t, compare(t, IR_BELOW, load_register(t, instruction->b), instruction->c),
                   start_of(t, instruction->a));
        break;
    case RE_SAVE:
    case RE_CLEAR:
    case RE_COUNT_RESET:
    case RE_COUNT: emit_register_write(t, instruction, pc); break;
    case RE_LOOK_ENTER:
    case RE_LOOK_LEAVE: emit_look(t, instruction); break;
    case RE_BACKREFERENCE: emit_backreference(t, instruction); break;
    default: emit_assertion(t, instruction); break;
    }
    return pc + 1;
}

// Goes on to `pc`, and translates from there for as long as no other way leads in.
static void continue_at(Translator *t, uint32_t pc)
{
    for (; t->fn->current; pc = emit_instruction(t, pc)) {
        if (t->sites[pc].owner == OWNER_UNKNOWN)
            store_entry(t);
        if (t->sites[pc].sources > 1) {
            jump_to(t, start_of(t, pc));
            return;
        }
    }
}

static void emit_start(Translator *t, uint32_t pc)
{
    Site *site = &t->sites[pc];
    bind_junction(t, &site->start, site->sources == 1);
    t->owner = site->owner;
    if (site->is_loop_head) {
        emit_poll(t);
        emit_stack_check(t);
    }
    continue_at(t, emit_instruction(t, pc));
}

// Where a match could start at the very next position, trying it is quicker than going back to the search.
static void emit_next_attempt(Translator *t)
{
    const RegExpProgram *program = t->program;
    IrNode *failed = ir_i32(t->fn, ATTEMPT_FAILED);
    if (program_tries_one_position(program) || program->prefix.lookback) {
        ir_jump_with(t->fn, t->exit, failed);
        return;
    }
    IrNode *next = add(t, ir_load(t->fn, MEM_I32, MATCHER_FIELD(t, failed_through)), 1);
    ir_jump_with_if(t->fn, ir_test(IR_GE, next, t->length), t->exit, failed);
    IrNode *unit = load_unit(t, next, 0);
    ir_jump_with_if(t->fn, compare(t, IR_ABOVE, unit, 0xFF), t->exit, failed);
    IrAddress offsets = {ir_pointer(t->fn, program->prefix.offsets), unit, .alias = ALIAS_MATCHER};
    ir_jump_with_if(t->fn, compare(t, IR_NO_BITS, ir_load(t->fn, MEM_U8, offsets), 1), t->exit, failed);
    ir_store(t->fn, MEM_I32, MATCHER_FIELD(t, start), next);
    ir_store(t->fn, MEM_I32, MATCHER_FIELD(t, failed_through), next);
    emit_poll(t);
    t->variables[POSITION] = next;
    jump_to(t, &t->attempt);
}

static void emit_resume(Translator *t, uint32_t pc)
{
    const RegExpInstruction *instruction = &t->program->instructions[pc];
    bind_junction(t, &t->sites[pc].resume, false);
    switch (instruction->opcode) {
    case RE_EXHAUSTED: emit_next_attempt(t); return;
    case RE_SPLIT:
        t->variables[POSITION] = t->variables[SAVED];
        drop_entry(t, pc);
        continue_at(t, instruction->b);
        return;
    case RE_RUN:
    case RE_LAZY_RUN: emit_run_resume(t, instruction, pc); break;
    case RE_CLEAR: store_register(t, instruction->a + 1, t->variables[EXTRA]); FALLTHROUGH;
    default: store_register(t, instruction->a, t->variables[SAVED]); break;
    }
    drop_entry(t, pc);
    jump_to(t, failure(t));
}

static void emit_dispatch(Translator *t)
{
    bind_junction(t, &t->dispatch, false);
    emit_poll(t);
    load_entry(t);
    IrBlock **targets = ARENA_ARRAY(t->fn->arena, IrBlock *, t->entry_count);
    for (uint32_t pc = 0; pc < t->program->instruction_count; pc++)
        if (pushes_entry(&t->program->instructions[pc]))
            targets[t->sites[pc].entry_number] = block_of(t, resume_of(t, pc));
    ir_switch(t->fn, ir_load(t->fn, MEM_I32, ENTRY_FIELD(t, instruction)), targets, t->entry_count);
    for (uint32_t pc = 0; pc < t->program->instruction_count; pc++)
        if (t->sites[pc].resume.block)
            bring_variables(t, &t->sites[pc].resume);
}

// A block may be bound only once something jumps to it, so the order follows the code that exists.
static void emit_waiting_junctions(Translator *t)
{
    uint32_t count = t->program->instruction_count;
    for (uint32_t id; (id = bitset_next(t->waiting, 0)) != BITSET_END;) {
        bitset_remove(t->waiting, id);
        const Junction *junction = id < count       ? &t->sites[id].start
                                   : id < 2 * count ? &t->sites[id - count].resume
                                                    : &t->dispatch;
        if (!junction->block || junction->block->bound || !junction->block->predecessors.count)
            continue;
        if (id < count)
            emit_start(t, id);
        else if (id < 2 * count)
            emit_resume(t, id - count);
        else
            emit_dispatch(t);
    }
}

static void emit_attempt(Translator *t)
{
    t->matcher = ir_parameter(t->fn, IR_I64, 0);
    t->variables[POSITION] = ir_parameter(t->fn, IR_I32, 1);
    t->variables[SAVED] = t->variables[EXTRA] = ir_i32(t->fn, 0);
    t->chars = ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, subject.chars));
    t->length = ir_load(t->fn, MEM_I32, MATCHER_FIELD(t, subject.length));
    t->registers = ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, registers));
    t->tables =
        ir_load(t->fn, MEM_I64,
                ir_at(ir_pointer(t->fn, t->program), offsetof(RegExpProgram, set_tables), ALIAS_MATCHER));
    t->exit = ir_new_block(t->fn);
    bind_junction(t, &t->attempt, false);
    t->variables[TOP] = ir_load(t->fn, MEM_I64, MATCHER_FIELD(t, stack));
    if (t->entry_count > INLINE_STACK_ENTRIES)
        emit_stack_check(t);
    continue_at(t, 1);
    emit_waiting_junctions(t);
    ir_return(t->fn, ir_bind_value(t->fn, t->exit, IR_I32));
}

MachineCode *regexp_compile_native(CodeSpace *space, const RegExpProgram *program, bool is_wide)
{
    uint32_t count = program->instruction_count;
    if (count > MAX_NATIVE_INSTRUCTIONS || !code_space_open(space))
        return NULL;
    Arena arena = {.guard = space->guard};
    IrFunction fn;
    ir_init(&fn, &arena);
    Translator t = {.fn = &fn,
                    .program = program,
                    .is_wide = is_wide,
                    .sites = ARENA_ARRAY(&arena, Site, count),
                    .waiting = bitset_new(&arena, 2 * count + 1)};
    analyze_sites(&t);
    emit_attempt(&t);
    MachineCode *code = codegen_compile(space, &fn, (CodegenOptions){0});
    arena_free(&arena);
    if (code)
        machine_code_announce(space, code, "RegExp", program->source, 0);
    return code;
}
