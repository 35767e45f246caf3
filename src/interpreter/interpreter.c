// interpreter.c: the dispatch loop. The handlers are in handlers/, by topic.
//
// Invariants:
// - Only `pc`, `regs` and `iso` live from one handler to the next, so that they stay in registers.
// - A handler saves `pc` in its frame before it calls anything that can throw or walk the stack.
// - A call from bytecode to bytecode pushes a frame and goes on in the same loop.
#include "interpreter/cache_hit.h"
#include "interpreter/call_feedback.h"
#include "interpreter/entry.h"
#include "interpreter/slow_paths.h"
#include "vm/iteration.h"
#include "vm/operators.h"
#include "vm/realm.h"
#include "vm/typed_element.h"

#define FRAME ((Frame *)regs - 1)

// A handler never runs off its end, so the loop only gives `op` a scope.
#define HANDLER(name) handle_##name : for (__attribute__((unused)) const Opcode op = OP_##name;;)
#define OPERAND(index) operand_of(op, pc, index)
#define DATA(index) operand_data(op, pc, index)
#define R(index) regs[pc[op_info[op].offset[index]]]
#define LIST_COUNT ((uint32_t)pc[op_info[op].length - 1])
#define LIST_ITEM(index) regs[pc[op_info[op].length + (index)]]

#define DISPATCH() goto *handlers[*(const uint8_t *)pc]
#define ADVANCE(units) \
    do {               \
        pc += (units); \
        DISPATCH();    \
    } while (0)
#define NEXT() ADVANCE(op_info[op].length)

// Writes the DEF operand and goes on.
#define GIVE(value)            \
    do {                       \
        Value given = (value); \
        R(0) = given;          \
        NEXT();                \
    } while (0)

// Evaluates something that can fail.
#define CHECKED(call)              \
    ({                             \
        FRAME->pc = pc;            \
        Value checked = (call);    \
        if (is_exception(checked)) \
            goto unwind;           \
        checked;                   \
    })
// One of these can take long, and code may have any number of them without a loop or a call, so each polls.
#define SLOW(function, ...)                                                 \
    CHECKED(guard_stop_is_requested(&iso->guard) ? throw_guard_failure(iso) \
                                                 : function(iso, pc, ##__VA_ARGS__))

#define JUMP(label)                                                                              \
    do {                                                                                         \
        ptrdiff_t distance = (label);                                                            \
        pc += distance;                                                                          \
        if (distance <= 0 &&                                                                     \
            UNLIKELY((FRAME->code->budget += (int32_t)distance - 1) < 0 || has_interrupts(iso))) \
            goto loop_is_hot;                                                                    \
        DISPATCH();                                                                              \
    } while (0)

// The label of a conditional jump is its last operand.
#define JUMP_IF(condition)                                 \
    do {                                                   \
        if (condition)                                     \
            JUMP(read_int32(pc + op_info[op].length - 2)); \
        NEXT();                                            \
    } while (0)

// Where a call from this frame lays out its callee's frame and arguments.
#define OUTGOING_FRAME ((Frame *)(regs + FRAME->code->register_count))

// The budget alone would poll too seldom where a few instructions call a slow builtin.
static ALWAYS_INLINE bool has_interrupts(Isolate *iso)
{
    return UNLIKELY(atomic_load_explicit(&iso->guard.interrupts, memory_order_relaxed));
}

static ALWAYS_INLINE bool both_int(Value a, Value b) { return (a.bits & b.bits) >= INT_TAG; }
static ALWAYS_INLINE bool both_numbers(Value a, Value b) { return is_number(a) && is_number(b); }

static ALWAYS_INLINE bool test_truth(CodeUnit *pc, Value v)
{
    if (v.bits <= BITS_UNDEFINED && !is_true(v))
        return false;
    if (is_true(v) || is_object(v)) {
        add_feedback(pc, is_true(v) ? TESTED_TRUE : TESTED_OBJECT);
        return true;
    }
    add_feedback(pc, is_int(v) ? TESTED_INT32 : is_string(v) ? TESTED_STRING : TESTED_OTHER);
    return to_boolean(v);
}

// Keeps the compiler from turning a loop over a few words into a call or a vector loop, which cost more.
#define KEEP_SCALAR(variable) __asm__("" : "+r"(variable))

static ALWAYS_INLINE void gather(Value *to, const Value *regs, const CodeUnit *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        KEEP_SCALAR(i);
        to[i] = regs[list[i]];
    }
}

// Turns the outgoing frame, whose callee is a Function, into the callee's own. Null if the call has to go
// through its entry instead.
static ALWAYS_INLINE Frame *enter_callee(Isolate *iso, Frame *caller, Frame *next, const Function *function,
                                         size_t count)
{
    Code *code = function->code;
    if (UNLIKELY(code->entry != interpreter_enter || function->callable.realm != iso->realm ||
                 (code->budget -= code->call_cost) <= 0))
        return NULL;
    Value *arguments = next->registers + REG_FIRST_PARAMETER;
    Frame *frame = UNLIKELY(count > code->parameter_count) ? (Frame *)(arguments + count) : next;
    if (UNLIKELY(!frame_fits(iso, frame, code)))
        return NULL;
    size_t filled = count;
    if (UNLIKELY(frame != next)) {
        filled = code->parameter_count;
        frame->arguments = arguments;
        for (size_t i = REG_NEW_TARGET; i < REG_FIRST_PARAMETER + filled; i++) {
            KEEP_SCALAR(i);
            frame->registers[i] = next->registers[i];
        }
    }
    for (; UNLIKELY(filled < code->initialized_count); filled++) {
        KEEP_SCALAR(filled);
        frame->registers[REG_FIRST_PARAMETER + filled] = VALUE_UNDEFINED;
    }
    frame->registers[REG_ENVIRONMENT] = from_cell(function->environment);
    frame->caller = caller;
    frame->code = code;
    frame->argument_count = (uint32_t)count;
    iso->frame = frame;
    return frame;
}

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity): it is all the
// handlers.
Value interpreter_run(Isolate *iso, Frame *entry, bool throwing)
{
#define AS_LABEL(name, ...) &&handle_##name,
    static const void *const handlers[OP_COUNT] = {OPCODES(AS_LABEL)};
    Activation activation = {iso->activation, entry};
    iso->activation = &activation;
    Value *regs = iso->frame->registers;
    CodeUnit *pc = FRAME->pc;
    Value result;
    if (throwing)
        goto unwind;
    DISPATCH();

#include "interpreter/handlers/arithmetic.inc"
#include "interpreter/handlers/calls.inc"
#include "interpreter/handlers/control.inc"
#include "interpreter/handlers/literals.inc"
#include "interpreter/handlers/properties.inc"
#include "interpreter/handlers/variables.inc"

loop_is_hot:
    FRAME->pc = pc;
    result = loop_spent_budget(iso, FRAME);
    if (is_exception(result))
        goto unwind;
    if (!is_hole(result))
        RETURN(result);
    pc = FRAME->pc;
    DISPATCH();

unwind:
    while (!enter_handler(iso, FRAME)) {
        result = VALUE_EXCEPTION;
        if (!FRAME->caller_advance)
            goto leave;
        iso->frame = FRAME->caller;
        regs = iso->frame->registers;
    }
    pc = FRAME->pc;
    DISPATCH();

leave:
    iso->frame = FRAME->caller;
    iso->activation = activation.outer;
    return result;
}
