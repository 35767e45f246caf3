// literals.inc: the handlers that make closures, literals and arguments objects.
// clang-format off

HANDLER(NewClosure) { GIVE(from_cell(closure_new(iso, *(Code **)DATA(1), as_pointer(R(2))))); }

HANDLER(NewObject)
{
    Shape *shape = as_pointer(((SlotCache *)DATA(3))->value);
    if (UNLIKELY(!shape))
        LIST_HANDLER(slow_new_object)
    Object *o = object_with_shape(iso, shape);
    gather((Value *)(o + 1), regs, pc + LENGTH_NewObject, LIST_COUNT);
    GIVE_AFTER_LIST(from_cell(o));
}

HANDLER(Concatenate) LIST_HANDLER(slow_concatenate)
HANDLER(NewArray) LIST_HANDLER(slow_new_array)
HANDLER(NewConstantArray) { GIVE(SLOW(slow_new_constant_array)); }

HANDLER(AppendElement)
{
    SLOW(slow_append_element, R(0), R(1));
    NEXT();
}

HANDLER(AppendSpread)
{
    SLOW(slow_append_spread, R(0), R(1));
    NEXT();
}

HANDLER(NewRegExp) { GIVE(SLOW(slow_new_regexp)); }
HANDLER(GetTemplateObject) { GIVE(SLOW(slow_get_template_object)); }

HANDLER(NewArguments) { GIVE(SLOW(slow_new_arguments, regs[REG_CALLEE], frame_arguments(FRAME))); }
HANDLER(NewMappedArguments) { GIVE(SLOW(slow_new_mapped_arguments, R(1), regs[REG_CALLEE], frame_arguments(FRAME))); }
HANDLER(NewRestArray) { GIVE(SLOW(slow_new_rest_array, regs[REG_CALLEE], frame_arguments(FRAME))); }
HANDLER(ArgumentCount) { GIVE(from_int((int32_t)FRAME->argument_count)); }

HANDLER(GetArgument)
{
    Args args = frame_arguments(FRAME);
    if (LIKELY(is_int(R(1)) && (uint32_t)as_int(R(1)) < args.count))
        GIVE(args.items[as_int(R(1))]);
    GIVE(SLOW(slow_get_argument, R(1), regs[REG_CALLEE], args));
}
