// calls.inc: the handlers of calls and returns.
// clang-format off

#define FILL_CALL_HEADER(next, new_target, callee, receiver) \
    do { \
        (next)->registers[REG_NEW_TARGET] = (new_target); \
        (next)->registers[REG_CALLEE] = (callee); \
        (next)->registers[REG_THIS] = (receiver); \
    } while (0)

#define OUTGOING_ARGS(next, count) ((Args){(next)->registers + REG_FIRST_PARAMETER, (uint32_t)(count)})

// Goes on in the callee, if it is a Function that the loop can run. `pc` is saved already.
#define TRY_TO_ENTER(next, callee, count, result, length) \
    do { \
        Frame *entered = enter_callee(iso, FRAME, next, as_pointer(callee), count); \
        if (LIKELY(entered)) { \
            entered->result_register = (result); \
            entered->caller_advance = (uint16_t)(length); \
            regs = entered->registers; \
            pc = entered->code->bytecode; \
            DISPATCH(); \
        } \
    } while (0)

#define GIVE_AFTER_LIST(value) \
    do { \
        Value given = (value); \
        R(0) = given; \
        ADVANCE(op_info[op].length + (size_t)LIST_COUNT); \
    } while (0)

#define CALL_HANDLER(receiver, site) \
    { \
        Value callee = R(1); \
        size_t count = LIST_COUNT; \
        Frame *next = OUTGOING_FRAME; \
        FRAME->pc = pc; \
        record_callee(iso, DATA(site), callee); \
        FILL_CALL_HEADER(next, VALUE_UNDEFINED, callee, receiver); \
        gather(next->registers + REG_FIRST_PARAMETER, regs, pc + op_info[op].length, count); \
        if (LIKELY(is_object_of(callee, CLASS_Function))) \
            TRY_TO_ENTER(next, callee, count, pc[1], op_info[op].length + count); \
        if (guard_stop_is_requested(&iso->guard)) \
            CHECKED(throw_guard_failure(iso)); \
        Args args = OUTGOING_ARGS(next, count); \
        GIVE_AFTER_LIST(CHECKED(LIKELY(is_callable(callee)) ? call_in_place(iso, args) : slow_call(iso, pc, args))); \
    }

HANDLER(Call) CALL_HANDLER(VALUE_UNDEFINED, 2)
HANDLER(CallMethod) CALL_HANDLER(R(2), 3)

HANDLER(Construct)
{
    Value callee = R(1), receiver = VALUE_UNDEFINED;
    const Function *function = as_object_of(callee, CLASS_Function);
    bool is_script_constructor = function && is_constructor(callee);
    FRAME->pc = pc;
    if (is_script_constructor && function->code->info->kind != FUNCTION_DERIVED_CONSTRUCTOR) {
        Shape *shape = same_bits(R(2), callee) ? function->instance_shape : NULL;
        receiver = LIKELY(shape && !shape->slack_countdown) ? from_cell(object_with_shape(iso, shape)) : CHECKED(create_this(iso, as_object(R(2))));
    }
    size_t count = LIST_COUNT;
    Frame *next = OUTGOING_FRAME;
    FILL_CALL_HEADER(next, R(2), callee, receiver);
    gather(next->registers + REG_FIRST_PARAMETER, regs, pc + LENGTH_Construct, count);
    if (!is_script_constructor)
        GIVE_AFTER_LIST(SLOW(slow_construct, OUTGOING_ARGS(next, count)));
    record_callee(iso, DATA(3), callee);
    TRY_TO_ENTER(next, callee, count, pc[1], LENGTH_Construct + count);
    Value returned = CHECKED(call_in_place(iso, OUTGOING_ARGS(next, count)));
    GIVE_AFTER_LIST(is_object(returned) ? returned : receiver);
}

HANDLER(ApplyArguments)
{
    Value *operands = OUTGOING_FRAME->registers;
    operands[0] = R(1);
    operands[1] = R(2);
    operands[2] = R(3);
    GIVE(SLOW(slow_apply_arguments, operands, regs[REG_CALLEE], frame_arguments(FRAME)));
}

HANDLER(CallSpread) { GIVE(SLOW(slow_call_spread, R(1), R(2), R(3))); }
HANDLER(ConstructSpread) { GIVE(SLOW(slow_construct_spread, R(1), R(2), R(3))); }

// For a slow path whose only register operands are a list.
#define LIST_HANDLER(function) \
    { \
        Args list = OUTGOING_ARGS(OUTGOING_FRAME, LIST_COUNT); \
        gather(list.items, regs, pc + op_info[op].length, list.count); \
        GIVE_AFTER_LIST(SLOW(function, list)); \
    }

HANDLER(CallRuntime) LIST_HANDLER(slow_call_runtime)

#define RETURN(value) \
    do { \
        result = (value); \
        const Frame *done = FRAME; \
        if (UNLIKELY(!done->caller_advance)) \
            goto leave; \
        if (UNLIKELY(!is_undefined(regs[REG_NEW_TARGET])) && !is_object(result)) \
            result = regs[REG_THIS]; \
        iso->frame = done->caller; \
        regs = done->caller->registers; \
        pc = FRAME->pc + done->caller_advance; \
        regs[done->result_register] = result; \
        DISPATCH(); \
    } while (0)

HANDLER(Return) { RETURN(R(0)); }
HANDLER(ReturnUndefined) { RETURN(VALUE_UNDEFINED); }

HANDLER(Suspend)
{
    FRAME->pc = pc;
    suspend_frame(iso, FRAME, as_pointer(R(1)));
    RETURN(R(2));
}
