// entry.c: the ways into and out of the dispatch loop: calls, coroutines, exceptions and a spent budget.
#include "interpreter/entry.h"

#include "interpreter/feedback.h"
#include "interpreter/link.h"
#include "interpreter/tier.h"

static Value refill_budget(Isolate *iso, Code *code)
{
    code->budget = BUDGET_SLICE;
    code->warmth = (uint32_t)MIN((uint64_t)code->warmth + BUDGET_SLICE, UINT32_MAX);
    return poll_interrupts(iso);
}

// Code that is not linked has no budget either.
static NOINLINE Value call_spent_budget(Isolate *iso, Function *function, bool is_resuming)
{
    Code *code = function->code;
    if (!code->body) {
        code = closure_wake(iso, function);
        TRY(code_link(iso, code));
        if (code->budget > 0)
            return poll_interrupts(iso);
    }
    TRY(refill_budget(iso, code));
    if (iso->tier)
        iso->tier->on_hot_function(iso, function, is_resuming);
    return VALUE_UNDEFINED;
}

Value loop_spent_budget(Isolate *iso, Frame *frame)
{
    if (frame->code->budget >= 0)
        return is_exception(poll_interrupts(iso)) ? VALUE_EXCEPTION : VALUE_HOLE;
    TRY(refill_budget(iso, frame->code));
    // What earlier callees left in the room for calls would stay alive for as long as the loop runs.
    char *room = (char *)(frame->registers + frame->code->register_count);
    memset(room, 0, (size_t)((char *)frame_end(frame) - room));
    return iso->tier ? iso->tier->on_hot_loop(iso, frame) : VALUE_HOLE;
}

static ALWAYS_INLINE Value run_call(Isolate *iso, Value receiver, Args args)
{
    Function *function = args_callee(args);
    Code *code = function->code;
    Frame *frame = push_frame(iso, code);
    if (!frame)
        return VALUE_EXCEPTION;
    frame->arguments = args.items;
    frame->argument_count = args.count;
    Value *registers = frame->registers;
    registers[REG_ENVIRONMENT] = from_cell(function->environment);
    registers[REG_NEW_TARGET] = args_new_target(args);
    registers[REG_CALLEE] = from_cell(function);
    registers[REG_THIS] = receiver;
    uint32_t passed = MIN(args.count, code->parameter_count);
    for (uint32_t i = 0; i < code->initialized_count; i++)
        registers[REG_FIRST_PARAMETER + i] = i < passed ? args.items[i] : VALUE_UNDEFINED;
    return interpreter_run(iso, frame, false);
}

Value interpret_call(Isolate *iso, Value receiver, Args args) { return run_call(iso, receiver, args); }

Value interpreter_enter(Isolate *iso, Value receiver, Args args)
{
    Function *function = args_callee(args);
    Code *code = function->code;
    if (code->entry == interpreter_enter && UNLIKELY((code->budget -= code->call_cost) <= 0))
        TRY(call_spent_budget(iso, function, false));
    if (UNLIKELY(code->entry != interpreter_enter)) {
        function->callable.entry = code->entry;
        return code->entry(iso, receiver, args);
    }
    return run_call(iso, receiver, args);
}

void suspend_frame(Isolate *iso, Frame *frame, Coroutine *coroutine)
{
    ValueArray *saved = coroutine->registers;
    uint32_t count = operand_of(OP_Suspend, frame->pc, 3);
    memcpy(saved->items, frame->registers, count * sizeof(Value));
    // The others hold temporaries of earlier statements, which would keep their objects alive.
    for (uint32_t i = count; i < frame->code->register_count; i++)
        saved->items[i] = VALUE_UNDEFINED;
    heap_barrier_range(&iso->heap, saved, saved->items, saved->items + count);
    coroutine->suspended_at = (uint32_t)(frame->pc - frame->code->bytecode);
    coroutine->is_suspended = true;
}

Value interpreter_resume(Isolate *iso, Coroutine *coroutine, Value sent)
{
    Code *code = coroutine->function->code;
    if (!code->resume && UNLIKELY((code->budget -= code->call_cost) <= 0)) {
        TRY(call_spent_budget(iso, coroutine->function, true));
        if (code->resume)
            return code->resume(iso, coroutine, sent);
    }
    Frame *frame = push_frame(iso, code);
    if (!frame)
        return VALUE_EXCEPTION;
    memcpy(frame->registers, coroutine->registers->items, code->register_count * sizeof(Value));
    frame->pc += coroutine->suspended_at;
    if (coroutine->resume_mode == RESUME_THROW) {
        throw_value(iso, sent);
        return interpreter_run(iso, frame, true);
    }
    frame->registers[operand_of(OP_Suspend, frame->pc, 0)] = sent;
    frame->pc += LENGTH_Suspend;
    return interpreter_run(iso, frame, false);
}

bool enter_handler(const Isolate *iso, Frame *frame)
{
    if (!frame->pc || is_terminating(iso))
        return false;
    const Bytecode *bytecode = frame->code->info->bytecode;
    uint32_t offset = (uint32_t)(frame->pc - frame->code->bytecode);
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        const ExceptionHandler *handler = &bytecode->handlers[i];
        if (offset >= handler->start && offset < handler->end) {
            frame->pc = frame->code->bytecode + handler->target;
            if (instruction_opcode(frame->pc) == OP_Catch)
                add_feedback(frame->pc, 1); // it has run, so the JIT compiles it
            return true;
        }
    }
    return false;
}
