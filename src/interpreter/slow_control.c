// slow_control.c: the slow paths of calls, throws and iteration.
#include "base/limits.h"
#include "interpreter/call_feedback.h"
#include "interpreter/slow_paths.h"
#include "vm/arguments.h"
#include "vm/execution.h"
#include "vm/iteration.h"
#include "vm/realm.h"
#include "vm/typed_array.h"

void update_call_feedback(Isolate *iso, CallFeedback *feedback, Value callee)
{
    Value target = VALUE_UNDEFINED;
    if (is_hole(feedback->target)) {
        target = is_callable(callee) ? callee : VALUE_UNDEFINED;
    } else {
        const Function *before = as_object_of(feedback->target, CLASS_Function),
                       *now = as_object_of(callee, CLASS_Function);
        if (before && now && before->code == now->code)
            target = from_cell(now->code);
    }
    store_value(iso, feedback->body, &feedback->target, target);
}

// Only super() constructs with a new.target other than the constructor.
static bool is_super_call(const CodeUnit *pc)
{
    Opcode op = instruction_opcode(pc);
    return (op == OP_Construct || op == OP_ConstructSpread) &&
           instruction_operand(pc, 1) != instruction_operand(pc, 2);
}

static Value throw_bad_parent(Isolate *iso, Value parent, Text class_name)
{
    Value shown = is_object(parent) && !is_intrinsic(iso, as_object(parent), INTRINSIC_FunctionPrototype)
                      ? parent
                      : VALUE_NULL;
    return class_name.length
               ? throw_type_error(iso, "Super constructor %V of %T is not a constructor", shown, class_name)
               : throw_type_error(iso, "Super constructor %V of anonymous class is not a constructor", shown);
}

Value throw_bad_operand(Isolate *iso, Value operand, const char *complaint)
{
    StackFrame frame;
    if (!innermost_frame(iso, &frame))
        return throw_type_error(iso, "%V is not %s", operand, complaint);
    const FunctionInfo *info = frame.code->info;
    const CodeUnit *pc = info->bytecode->code + frame.offset;
    if (is_super_call(pc))
        return throw_bad_parent(iso, operand, info->name);
    RenderedExpression text;
    bytecode_render_operand(&iso->guard, frame.code->script->unit, info, frame.offset, &text);
    bool iterates = instruction_opcode(pc) == OP_GetIterator || instruction_opcode(pc) == OP_AppendSpread;
    if (iterates && text.callee_length)
        return throw_type_error(iso, "%T is not a function or its return value is not iterable",
                                text_utf16(text.units, text.callee_length));
    if (text.length)
        return throw_type_error(iso, "%T is not %s", text_utf16(text.units, text.length), complaint);
    return iterates ? throw_not_iterable(iso, operand)
                    : throw_type_error(iso, "%V is not %s", operand, complaint);
}

static CallFeedback *feedback_of(CodeUnit *pc)
{
    return instruction_data(pc, instruction_opcode(pc) == OP_Call ? 2 : 3);
}

Value slow_call(Isolate *iso, CodeUnit *pc, Args args)
{
    Value callee = args.items[ARGS_CALLEE];
    record_callee(iso, feedback_of(pc), callee);
    return is_callable(callee) ? call_in_place(iso, args) : throw_bad_operand(iso, callee, "a function");
}

Value slow_construct(Isolate *iso, CodeUnit *pc, Args args)
{
    Value callee = args.items[ARGS_CALLEE];
    record_callee(iso, feedback_of(pc), callee);
    return is_constructor(callee) ? construct_in_place(iso, args)
                                  : throw_bad_operand(iso, callee, "a constructor");
}

Value slow_apply_arguments(Isolate *iso, CodeUnit *pc, const Value *operands, Value callee, Args args)
{
    Value apply = operands[0], function = operands[1], receiver = operands[2];
    bool is_direct = is_builtin(apply, INTRINSIC_FunctionPrototype, ATOM_apply) && is_callable(function);
    record_callee(iso, operand_data(OP_ApplyArguments, pc, 4), is_direct ? function : VALUE_NULL);
    if (is_direct)
        return call(iso, function, receiver, args);
    if (!is_callable(apply))
        return throw_bad_operand(iso, apply, "a function");
    return CALL(iso, apply, function, receiver, TRY(arguments_new(iso, as_pointer(callee), args)));
}

static Value spread_arguments(Isolate *iso, Value array, Args *args)
{
    Elements *e = as_object(array)->elements;
    *args = (Args){e->items, e->length};
    return e->length <= MAX_CALL_ARGUMENTS ? VALUE_UNDEFINED : throw_stack_overflow(iso);
}

Value slow_call_spread(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    Args args;
    TRY(spread_arguments(iso, c, &args));
    return is_callable(a) ? call(iso, a, b, args) : throw_bad_operand(iso, a, "a function");
}

Value slow_construct_spread(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    Args args;
    TRY(spread_arguments(iso, c, &args));
    return is_constructor(a) ? construct(iso, a, b, args) : throw_bad_operand(iso, a, "a constructor");
}

Value slow_throw(Isolate *iso, CodeUnit *pc, Value a) { return throw_value(iso, a); }

Value slow_rethrow(Isolate *iso, CodeUnit *pc, Value a) { return rethrow(iso, a); }

Value slow_jump_if_not_plain_array(Isolate *iso, CodeUnit *pc, Value a)
{
    bool is_plain = is_plain_array(iso, a);
    add_feedback(pc, is_plain ? STEPPED_ARRAY : STEPPED_OTHER);
    return from_bool(!is_plain);
}

Value slow_get_iterator(Isolate *iso, CodeUnit *pc, Value a)
{
    if (is_plain_array(iso, a)) {
        add_feedback(pc, STEPPED_ARRAY);
        return from_cell(array_iterator_new(iso, as_object(a), ITERATE_VALUES));
    }
    add_feedback(pc, STEPPED_OTHER);
    PropertyCache *cache = operand_data(OP_GetIterator, pc, 2);
    Value method = is_nullish(a) ? a : TRY(cached_get(iso, cache, a, SYMBOL_KEY(iterator), a));
    return is_callable(method) ? call_iterator_method(iso, a, method) : throw_bad_operand(iso, a, "iterable");
}

static uint8_t feedback_for_step(Value v, Value next)
{
    const ArrayIterator *iterator = as_object_of(v, CLASS_ArrayIterator);
    if (!iterator || iterator->kind != ITERATE_VALUES ||
        !is_builtin(next, INTRINSIC_ArrayIteratorPrototype, ATOM_next))
        return STEPPED_OTHER;
    if (!iterator->iterated || object_class(iterator->iterated) == CLASS_Array)
        return STEPPED_ARRAY;
    const TypedArray *typed = as_object_of(from_cell(iterator->iterated), CLASS_TypedArray);
    return STEPPED_OTHER | (typed ? (typed->type + 1) << STEPPED_TYPE_SHIFT : 0);
}

Value slow_iterator_step(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    add_feedback(pc, feedback_for_step(a, b));
    return iterator_step(iso, (IteratorRecord){a, b});
}

Value slow_append_spread(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    if (is_nullish(b))
        return throw_bad_operand(iso, b, "iterable");
    return iterate_into_array(iso, b, as_object(a));
}

Value slow_for_in_prepare(Isolate *iso, CodeUnit *pc, Value a) { return for_in_prepare(iso, a); }

Value slow_for_in_next(Isolate *iso, CodeUnit *pc, Value a) { return for_in_next(iso, as_pointer(a)); }
