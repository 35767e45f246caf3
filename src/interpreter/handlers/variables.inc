// variables.inc: the handlers of constants, registers, environments and globals.
// clang-format off

HANDLER(Move) { GIVE(R(1)); }
HANDLER(LoadInt) { GIVE(from_int(OPERAND(1))); }
HANDLER(LoadConstant) { GIVE(*(Value *)DATA(1)); }
HANDLER(LoadUndefined) { GIVE(VALUE_UNDEFINED); }
HANDLER(LoadNull) { GIVE(VALUE_NULL); }
HANDLER(LoadTrue) { GIVE(VALUE_TRUE); }
HANDLER(LoadFalse) { GIVE(VALUE_FALSE); }
HANDLER(LoadHole) { GIVE(VALUE_HOLE); }

HANDLER(CheckInitialized)
{
    if (UNLIKELY(is_hole(R(0))))
        SLOW(slow_check_initialized, R(0));
    NEXT();
}

HANDLER(CoerceThis) { GIVE(LIKELY(is_object(R(1))) ? R(1) : slow_coerce_this(iso, pc, R(1))); }

HANDLER(NewEnvironment) { GIVE(slow_new_environment(iso, pc, R(1))); }
HANDLER(CopyEnvironment) { GIVE(slow_copy_environment(iso, pc, R(1))); }

// The environment that the operands at `first` and after it name.
#define ENVIRONMENT(first) \
    ({ \
        Environment *outer = as_pointer(R(first)); \
        for (int hops = OPERAND((first) + 1); hops; hops--) \
            outer = outer->parent; \
        outer; \
    })

HANDLER(GetScoped) { GIVE(ENVIRONMENT(1)->slots[(uint32_t)OPERAND(3)]); }
HANDLER(GetScopedConstant) { GIVE(ENVIRONMENT(1)->slots[(uint32_t)OPERAND(3)]); }

HANDLER(SetScoped)
{
    Environment *environment = ENVIRONMENT(0);
    store_value(iso, environment, &environment->slots[(uint32_t)OPERAND(2)], R(3));
    NEXT();
}

#define GLOBAL_LOAD \
    { \
        Value value = ((GlobalCache *)DATA(1))->binding->value; \
        GIVE(LIKELY(!is_hole(value)) ? value : SLOW(slow_get_global)); \
    }

HANDLER(GetGlobal) GLOBAL_LOAD
HANDLER(GetGlobalOrUndefined) GLOBAL_LOAD

HANDLER(SetGlobal)
{
    Binding *binding = ((GlobalCache *)DATA(1))->binding;
    if (LIKELY(binding->cell.flags == BINDING_REASSIGNED))
        store_value(iso, binding, &binding->value, R(0));
    else
        SLOW(slow_set_global, R(0));
    NEXT();
}

HANDLER(InitGlobal)
{
    slow_init_global(iso, pc, R(0));
    NEXT();
}
