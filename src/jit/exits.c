// exits.c: rebuilds interpreter frames when compiled code cannot go on, and learns from the failure.
//
// Invariants:
// - A snapshot locates every register that is live at its instruction. Others come back undefined.
// - No observable effect lies between an instruction's start and its guards, so the interpreter can repeat
// it.
// - No script runs until every frame is complete.
#include <stdio.h>

#include "bytecode/liveness.h"
#include "interpreter/entry.h"
#include "interpreter/slow_paths.h"
#include "jit/array_walk.h"
#include "jit/compiled_code.h"

// Code is discarded after this many failures, and one more for so many bytes, which took longer to compile.
enum { TOLERATED_FAILURES = 2, BYTES_PER_TOLERATED_FAILURE = 256 };

typedef struct {
    Isolate *iso;
    const TakenExit *taken;
    CompiledCode *compiled;
    const FrameArea *area;
    uint32_t next_value;
    Frame *entry; // the outermost frame that was pushed since the last array method
    const Snapshot *innermost;
    Value result; // of the innermost call; a hole if the exit is not after one
} Rebuilder;

uint16_t feedback_digest(CodeUnit *pc)
{
    uint64_t digest = instruction_feedback(pc);
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (info->role[i] == ROLE_SITE) {
            digest += ((CallFeedback *)instruction_data(pc, i))->target.bits;
        } else if (info->role[i] == ROLE_PROP || info->role[i] == ROLE_KEYED) {
            const PropertyCache *cache = instruction_data(pc, i);
            digest += (uintptr_t)cache->first.shape + ((uint64_t)cache->first.state << 8) +
                      ((uint64_t)cache->first.element_types << 16);
            for (uint32_t k = 0; cache->more && k < cache->more->cell.aux; k++)
                digest += (uintptr_t)cache->more->entries[k].shape;
        }
    }
    return (uint16_t)hash_word(digest);
}

static void trace_exit(const CompiledCode *compiled, const Snapshot *snapshot, const char *consequence)
{
    static const char reasons[][12] = {"guard",       "unreached", "loop types", "poll",
                                       "invalidated", "",          "invalidated"};
    Code *code = compiled->frames[snapshot->frame].code;
    SourceLocation place =
        unit_locate(code->script->unit, bytecode_source_position(code->info->bytecode, snapshot->offset));
    fprintf(stderr, "[exit: %s at line %u, column %u, offset %u; %s]\n",
            snapshot->lacks_handler && !is_hole(compiled->iso->exception) ? "exception"
                                                                          : reasons[snapshot->kind],
            place.line + 1, place.column + 1, snapshot->offset, consequence);
}

// The interpreter repeats a failed instruction and widens its feedback. If the same guard fails again with
// the feedback unchanged, the feedback cannot express the case, and the instruction is no longer speculated
// on.
static void learn_from(Isolate *iso, CompiledCode *compiled, Snapshot *snapshot)
{
    Code *code = compiled->frames[snapshot->frame].code;
    CodeUnit *pc = code->bytecode + snapshot->offset;
    if (snapshot->kind == EXIT_GUARD && snapshot->was_taken &&
        snapshot->feedback_digest == feedback_digest(pc))
        add_feedback(pc, FEEDBACK_DISTRUSTED);
    if (snapshot->kind == EXIT_LOOP_TYPES)
        code->jit_flags |= JIT_DISTRUSTS_LOOP_TYPES;
    snapshot->was_taken = true;
    bool is_failure =
        snapshot->kind <= EXIT_LOOP_TYPES || (snapshot->lacks_handler && !is_hole(iso->exception));
    compiled->failures += is_failure;
    bool discards =
        !compiled->is_discarded &&
        (!watchpoint_holds(&compiled->validity) ||
         compiled->failures > TOLERATED_FAILURES + compiled->machine->size / BYTES_PER_TOLERATED_FAILURE);
    if (iso->options.trace_deopt && (is_failure || discards))
        trace_exit(compiled, snapshot, discards ? "discarded" : "kept");
    if (discards)
        discard_compiled_code(iso, compiled);
}

static Value next_value(Rebuilder *r, Form form)
{
    uint64_t bits = exit_value(r->taken, r->next_value++);
    switch (form) {
    case FORM_INT32: return from_int((int32_t)bits);
    case FORM_BOOLEAN: return from_bool((uint32_t)bits);
    case FORM_INT64: return from_int64((int64_t)bits);
    case FORM_DOUBLE: return from_number((DoubleBits){.bits = bits}.number);
    default: return (Value){bits};
    }
}

static Value leave_at_entry(Rebuilder *r)
{
    Isolate *iso = r->iso;
    TRY(check_stack(iso));
    TRY(poll_interrupts(iso));
    Value first = next_value(r, FORM_TAGGED);
    if (r->compiled->entry_kind == ENTRY_RESUME)
        return execution.resume(iso, as_pointer(first), next_value(r, FORM_TAGGED));
    Args args = {r->area->arguments, r->area->argument_count};
    Function *function = args_callee(args);
    function->callable.entry = function->code->entry;
    // Entering again would only come back here if the host has asked for another interrupt.
    return iso->guard.interrupts ? interpret_call(iso, first, args)
                                 : function->callable.entry(iso, first, args);
}

static void restore_outermost_header(Frame *frame, const FrameArea *area)
{
    frame->arguments = area->arguments;
    frame->argument_count = area->argument_count;
    size_t words = ARGS_HEADER_WORDS + MIN(area->argument_count, frame->code->parameter_count);
    memcpy(&frame->registers[REG_NEW_TARGET], area->arguments - ARGS_HEADER_WORDS, words * sizeof(Value));
}

static void link_to_caller(Frame *frame)
{
    const Frame *caller = frame->caller;
    frame->result_register =
        defines_register(caller->pc) ? caller->pc[1] : discarded_result_register(caller->code);
    frame->caller_advance = (uint16_t)instruction_length(caller->pc);
}

static Frame *push_source_frame(Rebuilder *r, const Snapshot *snapshot)
{
    const SourceFrame *source = &r->compiled->frames[snapshot->frame];
    if (!snapshot->parent && r->compiled->entry_kind == ENTRY_LOOP)
        return r->area->interpreted;
    Frame *frame = frame_push(r->iso, source->code);
    if (!frame)
        return NULL;
    for (uint32_t i = 0; i < source->code->register_count; i++)
        frame->registers[i] = VALUE_UNDEFINED;
    frame->registers[REG_CALLEE] = source->callee;
    if (r->entry)
        link_to_caller(frame);
    else
        r->entry = frame;
    if (!snapshot->parent)
        restore_outermost_header(frame, r->area);
    return frame;
}

// Null after throwing.
static Frame *rebuild(Rebuilder *r, const Snapshot *snapshot)
{
    Frame *frame = push_source_frame(r, snapshot);
    if (!frame)
        return NULL;
    const Code *code = frame->code;
    Value *header = NULL;
    frame->pc = code->bytecode + snapshot->offset;
    for (uint32_t i = 0; i < snapshot->slot_count; i++) {
        SnapshotSlot slot = r->compiled->slots[snapshot->first_slot + i];
        if (slot.reg < code->register_count) {
            frame->registers[slot.reg] = next_value(r, slot.form);
            continue;
        }
        uint32_t index = slot.reg - code->register_count;
        if (index == 0) {
            frame->argument_count = r->compiled->frames[snapshot->frame].argument_count;
            header = value_array_new(r->iso, ARGS_HEADER_WORDS + frame->argument_count)->items;
            frame->arguments = header + ARGS_HEADER_WORDS;
        }
        frame->arguments[index] = next_value(r, slot.form);
        if (index < code->parameter_count)
            frame->registers[REG_FIRST_PARAMETER + index] = frame->arguments[index];
    }
    // Compiled code reads the header if a loop of this frame enters it.
    if (header)
        memcpy(header, &frame->registers[REG_NEW_TARGET], ARGS_HEADER_WORDS * sizeof(Value));
    return frame;
}

// Does what the interpreter does once an instruction has its result.
static void complete_instruction(Frame *frame, Value result, Value constructed)
{
    CodeUnit *pc = frame->pc;
    if ((instruction_opcode(pc) == OP_Construct || instruction_opcode(pc) == OP_ConstructSpread) &&
        !is_object(result))
        result = constructed;
    if (defines_register(pc))
        frame->registers[pc[1]] = result;
    frame->pc += has_label(pc) && is_true(result) ? label_distance(pc) : (int32_t)instruction_length(pc);
}

static bool may_be_caught(const CompiledCode *compiled, const Snapshot *snapshot)
{
    const Bytecode *bytecode = compiled->frames[snapshot->frame].code->info->bytecode;
    return find_handler(bytecode, snapshot->offset) ||
           (snapshot->parent && may_be_caught(compiled, &compiled->snapshots[snapshot->parent - 1]));
}

static uint32_t count_values(const CompiledCode *compiled, const Snapshot *snapshot)
{
    return snapshot->slot_count +
           (snapshot->parent ? count_values(compiled, &compiled->snapshots[snapshot->parent - 1]) : 0);
}

// The snapshot that lies within `outer`, or the outermost if that is null. Null within the innermost.
static const Snapshot *next_inwards(const Rebuilder *r, const Snapshot *outer)
{
    const Snapshot *inner = NULL;
    for (const Snapshot *s = r->innermost; s != outer;
         s = s->parent ? &r->compiled->snapshots[s->parent - 1] : NULL)
        inner = s;
    return inner;
}

static Value run_from(Rebuilder *r, const Snapshot *snapshot);

// `frames` are those that wait for the method, and have no interpreter yet. Stack walks must find them.
static Value run_array_walk(Rebuilder *r, const Snapshot *snapshot, Frame *frames)
{
    Isolate *iso = r->iso;
    Value state[WALK_STATE_SIZE];
    for (uint32_t i = 0; i < WALK_STATE_SIZE; i++)
        state[i] = next_value(r, r->compiled->slots[snapshot->first_slot + i].form);
    Activation waiting = {iso->activation, frames};
    iso->activation = frames ? &waiting : iso->activation;
    Value result = snapshot == r->innermost ? r->result : run_from(r, next_inwards(r, snapshot));
    if (!is_exception(result))
        result = finish_array_walk(iso, snapshot->walk, state, result);
    iso->activation = waiting.outer;
    return result;
}

// A loop's own frame belongs to the interpreter that entered the loop, and is left for it to go on with.
static Value run_frames(Rebuilder *r, Frame *entry, Frame *loop_frame, bool throwing)
{
    if (!loop_frame)
        return interpreter_run(r->iso, entry, throwing);
    if (!entry)
        return throwing ? VALUE_EXCEPTION : VALUE_HOLE;
    Value receiver = entry->registers[REG_THIS];
    complete_instruction(loop_frame, TRY(interpreter_run(r->iso, entry, throwing)), receiver);
    return VALUE_HOLE;
}

// Rebuilds the frames from `snapshot` inwards, and runs them. An array method among them is a call in C,
// which divides them into two runs of the interpreter.
static Value run_from(Rebuilder *r, const Snapshot *snapshot)
{
    Isolate *iso = r->iso;
    Frame *before = iso->frame, *frame = NULL;
    Frame *loop_frame =
        !snapshot->parent && r->compiled->entry_kind == ENTRY_LOOP ? r->area->interpreted : NULL;
    for (r->entry = NULL; snapshot && !snapshot->walk; snapshot = next_inwards(r, snapshot)) {
        if (!(frame = rebuild(r, snapshot))) {
            iso->frame = before;
            return VALUE_EXCEPTION;
        }
    }
    Frame *entry = r->entry;
    Value result = snapshot ? run_array_walk(r, snapshot, entry) : r->result;
    if (!snapshot && r->innermost->kind == EXIT_POLL && is_exception(poll_interrupts(iso)))
        result = VALUE_EXCEPTION;
    if (!is_exception(result) && (snapshot || r->innermost->kind == EXIT_AFTER_CALL))
        complete_instruction(frame, result, r->area->outgoing[ARGS_HEADER_WORDS + ARGS_RECEIVER]);
    return run_frames(r, entry, loop_frame, is_exception(result));
}

static Value leave(Rebuilder *r)
{
    if (r->innermost->kind == EXIT_AFTER_CALL)
        r->result.bits = exit_value(r->taken, count_values(r->compiled, r->innermost));
    if (is_exception(r->result) && !may_be_caught(r->compiled, r->innermost))
        return VALUE_EXCEPTION;
    return run_from(r, next_inwards(r, NULL));
}

uint64_t take_exit(const TakenExit *taken)
{
    CompiledCode *compiled = taken->code->owner;
    Snapshot *snapshot = &compiled->snapshots[taken->id];
    Rebuilder r = {compiled->iso, taken, compiled,
                   machine_code_stack_area(taken->code, saved_frame_pointer(taken->registers)),
                   .innermost = snapshot};
    learn_from(r.iso, compiled, snapshot);
    return (snapshot->kind == EXIT_ENTRY ? leave_at_entry(&r) : leave(&r)).bits;
}
