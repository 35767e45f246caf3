// slow_variables.c: the slow paths of environments, globals and `this`.
#include "bytecode/runtime_calls.h"
#include "interpreter/slow_paths.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

static Value throw_uninitialized(Isolate *iso, Key name)
{
    if (same_key(name, KEY(this)))
        return throw_reference_error(iso, SUPER_NOT_CALLED_MESSAGE);
    return throw_reference_error(iso, "Cannot access '%K' before initialization", name);
}

Value slow_check_initialized(Isolate *iso, CodeUnit *pc, Value a)
{
    return is_hole(a) ? throw_uninitialized(iso, key_from_word(instruction_constant(pc, 1)))
                      : VALUE_UNDEFINED;
}

Value slow_coerce_this(Isolate *iso, CodeUnit *pc, Value a)
{
    add_feedback(pc, SAW_ODDBALL);
    return is_nullish(a) ? from_cell(iso->realm->global) : to_object(iso, a);
}

Value slow_new_environment(Isolate *iso, CodeUnit *pc, Value a)
{
    Environment *environment =
        environment_new(iso, as_pointer(a), (uint32_t)operand_of(OP_NewEnvironment, pc, 2));
    for (int32_t i = operand_of(OP_NewEnvironment, pc, 3); i-- > 0;)
        environment->slots[i] = VALUE_UNDEFINED;
    return from_cell(environment);
}

Value slow_copy_environment(Isolate *iso, CodeUnit *pc, Value a)
{
    const Environment *original = as_pointer(a);
    Environment *copy = environment_new(iso, original->parent, original->cell.aux);
    for (uint32_t i = 0; i < original->cell.aux; i++)
        copy->slots[i] = original->slots[i];
    return from_cell(copy);
}

static Binding *find_lexical(const Isolate *iso, const GlobalCache *cache)
{
    const Object *module_scope = cache->code->script->module_scope;
    Binding *binding = module_scope ? scope_find(module_scope, cache->name) : NULL;
    return binding ? binding : scope_find(iso->realm->lexicals, cache->name);
}

Binding *resolve_global(Isolate *iso, GlobalCache *cache)
{
    if (!(cache->binding->cell.flags & BINDING_RETIRED))
        return cache->binding;
    Binding *binding = find_lexical(iso, cache);
    if (!binding) {
        Object *global = iso->realm->global;
        int32_t slot =
            exotic_for_key(global, cache->name) ? NOT_FOUND : object_find(iso, global, cache->name);
        if (slot == NOT_FOUND || !(shape_flags_at(global->shape, (uint32_t)slot) & PROPERTY_BINDING))
            return NULL;
        binding = as_pointer(object_slot(global, (uint32_t)slot));
    }
    cache->binding = binding;
    code_body_barrier(iso, (CodeBody *)cache->code->body);
    return binding;
}

static Value throw_undeclared(Isolate *iso, Key name)
{
    return throw_reference_error(iso, "%K is not defined", name);
}

Value slow_get_global(Isolate *iso, CodeUnit *pc)
{
    GlobalCache *cache = operand_data(OP_GetGlobal, pc, 1);
    const Binding *binding = resolve_global(iso, cache);
    if (binding)
        return is_hole(binding->value) ? throw_uninitialized(iso, cache->name) : binding->value;
    if (TRY_BOOL(object_has_property(iso, iso->realm->global, cache->name)))
        return object_get(iso, iso->realm->global, cache->name);
    return instruction_opcode(pc) == OP_GetGlobal ? throw_undeclared(iso, cache->name) : VALUE_UNDEFINED;
}

Value slow_set_global(Isolate *iso, CodeUnit *pc, Value a)
{
    GlobalCache *cache = operand_data(OP_SetGlobal, pc, 1);
    Binding *binding = resolve_global(iso, cache);
    if (binding && is_hole(binding->value))
        return throw_uninitialized(iso, cache->name);
    if (binding && !(binding->cell.flags & BINDING_READ_ONLY)) {
        binding_store(iso, binding, a);
        return VALUE_UNDEFINED;
    }
    if (binding && find_lexical(iso, cache))
        return throw_type_error(iso, "Assignment to constant variable.");
    if (instruction_is_strict(pc) && !TRY_BOOL(object_has_property(iso, iso->realm->global, cache->name)))
        return throw_undeclared(iso, cache->name);
    return object_set(iso, iso->realm->global, cache->name, a,
                      instruction_is_strict(pc) ? OR_THROW : RETURN_FALSE);
}

Value slow_init_global(Isolate *iso, CodeUnit *pc, Value a)
{
    binding_store(iso, resolve_global(iso, operand_data(OP_InitGlobal, pc, 1)), a);
    return VALUE_UNDEFINED;
}
