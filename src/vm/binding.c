// binding.c: bindings, and the scopes that name them.
#include "vm/object_internal.h"
#include "vm/realm.h"

Binding *binding_new(Isolate *iso, Value value, uint8_t flags)
{
    Binding *binding = cell_new(iso, CELL_Binding, sizeof(Binding));
    binding->cell.flags = flags;
    binding->value = value;
    return binding;
}

static void fire(Binding *binding)
{
    watchpoint_fire(binding->watchpoint);
    binding->watchpoint = NULL;
}

void binding_store(Isolate *iso, Binding *binding, Value value)
{
    if (!(binding->cell.flags & BINDING_REASSIGNED) && !same_bits(binding->value, value)) {
        fire(binding);
        if (!is_hole(binding->value) && !is_undefined(binding->value))
            binding->cell.flags |= BINDING_REASSIGNED;
    }
    STORE(iso, binding, value, value);
}

void binding_retire(Binding *binding)
{
    binding->cell.flags |= BINDING_RETIRED;
    binding->value = VALUE_HOLE;
    fire(binding);
}

Object *scope_new(Isolate *iso) { return object_new_dictionary(iso); }

Binding *scope_find(const Object *scope, Key name) { return as_pointer(object_get_private(scope, name)); }

Value scope_add(Isolate *iso, Object *scope, Key name, Binding *binding)
{
    return object_add_property(iso, scope, name, from_cell(binding), ALL_ATTRIBUTES);
}

Value declare_global_lexical(Isolate *iso, Key name, bool is_constant)
{
    // Redefining the property gives it a new binding, so that code which cached the old one looks again.
    Object *global = iso->realm->global;
    int32_t slot = object_find(iso, global, name);
    if (slot != NOT_FOUND && shape_flags_at(global->shape, slot) & PROPERTY_BINDING)
        object_redefine(iso, global, (uint32_t)slot, object_read(global, slot),
                        shape_flags_at(global->shape, slot) & ALL_ATTRIBUTES);
    return scope_add(iso, iso->realm->lexicals, name,
                     binding_new(iso, VALUE_HOLE, is_constant ? BINDING_READ_ONLY : 0));
}

const CellInfo Binding_cell = {.references = REFERENCES(Binding, value, watchpoint)};
