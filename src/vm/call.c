// call.c: calling, constructing and resuming from C.
#include "vm/execution.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

// Longer argument lists are copied to the heap.
enum { MAX_STACK_ARGUMENTS = 16 };

Value call_in_other_realm(Isolate *iso, Callable *callee, Args args)
{
    Realm *caller_realm = iso->realm;
    // Proxies and bound functions have no realm of their own to run in.
    if (object_class(&callee->object) != CLASS_Proxy && object_class(&callee->object) != CLASS_BoundFunction)
        iso->realm = callee->realm;
    Value result = callee->entry(iso, args.items[ARGS_RECEIVER], args);
    iso->realm = caller_realm;
    return result;
}

Value call_checked(Isolate *iso, Args args)
{
    // A builtin may call other builtins, as getters or conversions, any number of times.
    if (guard_should_stop(&iso->guard))
        return throw_guard_failure(iso);
    Value callee = args.items[ARGS_CALLEE];
    return LIKELY(is_callable(callee)) ? call_in_place(iso, args) : throw_not_callable(iso, callee);
}

// A constructor with bytecode has `prototype` as its own data property, and notices stores to it.
Shape *learn_instance_shape(Isolate *iso, Object *constructor)
{
    if (object_class(constructor) != CLASS_Function || !(constructor->cell.flags & OBJECT_CONSTRUCTOR))
        return NULL;
    Value prototype = object_peek(iso, constructor, KEY(prototype));
    if (is_hole(prototype) || !is_object(prototype))
        return NULL;
    STORE(iso, (Function *)constructor, instance_shape, shape_instance_root(iso, as_object(prototype)));
    return ((Function *)constructor)->instance_shape;
}

static NOINLINE Value create_first_instance(Isolate *iso, Object *new_target)
{
    Value prototype =
        TRY(get_prototype_from_constructor(iso, from_cell(new_target), INTRINSIC_ObjectPrototype));
    if (!learn_instance_shape(iso, new_target))
        return from_cell(object_new(iso, CLASS_Object, as_object(prototype)));
    return create_this(iso, new_target);
}

Value create_this(Isolate *iso, Object *new_target)
{
    Shape *shape =
        object_class(new_target) == CLASS_Function ? ((Function *)new_target)->instance_shape : NULL;
    if (UNLIKELY(!shape))
        return create_first_instance(iso, new_target);
    return from_cell(object_from_instance_root(iso, shape));
}

static Value receiver_for_construct(Isolate *iso, Value constructor, Value new_target)
{
    const Function *function = as_object_of(constructor, CLASS_Function);
    bool is_base = function && function->code->info->kind != FUNCTION_DERIVED_CONSTRUCTOR;
    return is_base ? create_this(iso, as_object(new_target)) : VALUE_UNDEFINED;
}

static Value finish_construct(Isolate *iso, Args args)
{
    Value result = TRY(call_in_place(iso, args));
    return is_object(result) ? result : args.items[ARGS_RECEIVER];
}

Value construct_in_place(Isolate *iso, Args args)
{
    args.items[ARGS_RECEIVER] =
        TRY(receiver_for_construct(iso, args.items[ARGS_CALLEE], args_new_target(args)));
    return finish_construct(iso, args);
}

static Value with_header(Isolate *iso, Value new_target, Value callee, Value receiver, Args args,
                         Value (*invoke)(Isolate *, Args))
{
    Value on_stack[ARGS_HEADER_WORDS + MAX_STACK_ARGUMENTS];
    Value *words = on_stack;
    if (args.count > MAX_STACK_ARGUMENTS) {
        ValueArray *array = value_array_try_new(iso, (size_t)ARGS_HEADER_WORDS + args.count);
        if (!array)
            return VALUE_EXCEPTION;
        words = array->items;
    }
    Args copy = {words + ARGS_HEADER_WORDS, args.count};
    copy.items[ARGS_NEW_TARGET] = new_target;
    copy.items[ARGS_CALLEE] = callee;
    copy.items[ARGS_RECEIVER] = receiver;
    for (uint32_t i = 0; i < args.count; i++)
        copy.items[i] = args.items[i];
    Value result = invoke(iso, copy);
    KEEP_ALIVE(words);
    return result;
}

Value call(Isolate *iso, Value callee, Value receiver, Args args)
{
    return with_header(iso, VALUE_UNDEFINED, callee, receiver, args, call_checked);
}

Value construct(Isolate *iso, Value constructor, Value new_target, Args args)
{
    if (!is_constructor(constructor))
        return throw_type_error(iso, "%V is not a constructor", constructor);
    // Making the receiver may allocate, so it comes before the copy, which needs no barrier then.
    return with_header(iso, new_target, constructor,
                       TRY(receiver_for_construct(iso, constructor, new_target)), args, finish_construct);
}

Value resume_coroutine(Isolate *iso, Coroutine *coroutine, Value sent)
{
    TRY(check_stack(iso));
    Realm *caller_realm = iso->realm;
    const Code *code = coroutine->function->code;
    iso->realm = coroutine->function->callable.realm;
    coroutine->is_suspended = false;
    Value result = (code->resume ? code->resume : execution.resume)(iso, coroutine, sent);
    iso->realm = caller_realm;
    return result;
}

static bool keep_first_frame(void *context, const StackFrame *frame)
{
    StackFrame *first = context;
    if (!frame->code)
        return true;
    *first = *frame;
    first->args = NO_ARGS;
    return false;
}

bool innermost_frame(Isolate *iso, StackFrame *frame)
{
    frame->code = NULL;
    execution.walk_stack(iso, keep_first_frame, frame);
    return frame->code != NULL;
}
