// module_namespace.c: module namespace objects.
//
// The exports are resolved when a script first looks at the object, so making one never walks the graph.
#include <stdlib.h>

#include "base/text_search.h"
#include "vm/module.h"
#include "vm/object_internal.h"
#include "vm/operators.h"

typedef struct {
    Object object;
    Module *module;
    Object *bindings; // a scope, in the order of the keys; null until first needed
} ModuleNamespace;

Binding *module_namespace(Isolate *iso, Module *module)
{
    if (!module->namespace) {
        ModuleNamespace *namespace = object_new(iso, CLASS_ModuleNamespace, NULL);
        namespace->module = module;
        // A shape of its own lets inline caches tell it from other namespaces.
        object_make_dictionary(iso, &namespace->object);
        object_add_property(iso, &namespace->object, SYMBOL_KEY(toStringTag), ATOM_STRING(Module), 0);
        ordinary_prevent_extensions(iso, &namespace->object);
        STORE(iso, module, namespace, binding_new(iso, from_cell(namespace), BINDING_READ_ONLY));
    }
    return module->namespace;
}

// #sec-getexportednames, as flat strings. Repeats, and names that will not resolve, may be among them.
static Value collect_names(Isolate *iso, Module *module, uint64_t walk, ValueList *names)
{
    if (module->walk == walk)
        return VALUE_UNDEFINED;
    module->walk = walk;
    TRY(check_stack(iso));
    TRY(poll_interrupts(iso));
    const Shape *exports = module->exports->shape;
    for (uint32_t slot = 0; slot < shape_count(exports); slot++)
        TRY(value_list_push(iso, names, key_to_value(iso, shape_key_at(exports, slot))));
    for (uint32_t i = 0; i < module->syntax->exports.count; i++) {
        const ExportEntry *entry = &module->syntax->exports.items[i];
        if (entry->kind == EXPORT_STAR)
            TRY(collect_names(iso, module_requested(module, entry->request), walk, names));
    }
    return VALUE_UNDEFINED;
}

static int compare_names(const void *a, const void *b)
{
    return text_compare(flat_text(*(String *const *)a), flat_text(*(String *const *)b));
}

static Value resolve_bindings(Isolate *iso, Module *module)
{
    ValueList names = {0};
    TRY(collect_names(iso, module, next_module_number(iso), &names));
    if (names.count > 1) {
        Value *items = names.storage->items;
        qsort(items, names.count, sizeof(Value), compare_names);
        heap_barrier_range(&iso->heap, names.storage, items, items + names.count);
    }
    Object *bindings = scope_new(iso);
    for (uint32_t i = 0; i < names.count; i++) {
        TRY(poll_interrupts(iso));
        Key name = TRY_KEY(string_to_key(iso, as_string(value_list_at(&names, i))));
        Value resolution =
            scope_find(bindings, name) ? VALUE_UNDEFINED : TRY(module_resolve_export(iso, module, name));
        if (!is_nullish(resolution))
            TRY(scope_add(iso, bindings, name, as_pointer(resolution)));
    }
    return from_cell(bindings);
}

static Value bindings_of(Isolate *iso, Object *o)
{
    ModuleNamespace *namespace = (ModuleNamespace *)o;
    if (!namespace->bindings)
        STORE(iso, namespace, bindings, as_object(TRY(resolve_bindings(iso, namespace->module))));
    return from_cell(namespace->bindings);
}

Binding *namespace_resolved_export(const Object *o, Key key)
{
    const Object *bindings = ((const ModuleNamespace *)o)->bindings;
    return bindings ? scope_find(bindings, key) : NULL;
}

static bool namespace_claims_key(Key key) { return !key_is_symbol(key); }

static Value namespace_has_property(Isolate *iso, Object *o, Key key)
{
    return from_bool(scope_find(as_object(TRY(bindings_of(iso, o))), key));
}

static Value namespace_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    const Binding *binding = scope_find(as_object(TRY(bindings_of(iso, o))), key);
    if (!binding)
        return VALUE_FALSE;
    if (is_hole(binding->value))
        return throw_reference_error(iso, "Cannot access '%K' before initialization", key);
    *descriptor = data_descriptor(binding->value, WRITABLE | ENUMERABLE);
    return VALUE_TRUE;
}

static Value namespace_get(Isolate *iso, Object *o, Key key, Value receiver)
{
    PropertyDescriptor descriptor;
    return TRY_BOOL(namespace_get_own_property(iso, o, key, &descriptor)) ? descriptor.value
                                                                          : VALUE_UNDEFINED;
}

static Value namespace_define_own_property(Isolate *iso, Object *o, Key key,
                                           const PropertyDescriptor *descriptor, OnRefusal refusal)
{
    PropertyDescriptor current;
    bool is_unchanged =
        TRY_BOOL(namespace_get_own_property(iso, o, key, &current)) && !is_accessor_descriptor(descriptor) &&
        !((descriptor->attributes ^ current.attributes) & descriptor->present) &&
        (is_hole(descriptor->value) || TRY_BOOL(same_value(iso, descriptor->value, current.value)));
    return is_unchanged ? VALUE_TRUE : REFUSE(iso, refusal, "Cannot redefine property: %K", key);
}

static Value namespace_set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    return REFUSE(iso, refusal, "Cannot assign to property '%K' of [object Module]", key);
}

static Value namespace_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    if (TRY_BOOL(namespace_has_property(iso, o, key)))
        return REFUSE(iso, refusal, "Cannot delete property '%K' of [object Module]", key);
    return VALUE_TRUE;
}

static Value namespace_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    const Shape *names = as_object(TRY(bindings_of(iso, o)))->shape;
    for (uint32_t slot = 0; slot < shape_count(names); slot++)
        TRY(value_list_push(iso, keys, key_as_word(shape_key_at(names, slot))));
    return ordinary_own_keys(iso, o, keys);
}

static const ExoticMethods namespace_methods = {
    .claims_key = namespace_claims_key,
    .get_own_property = namespace_get_own_property,
    .define_own_property = namespace_define_own_property,
    .has_property = namespace_has_property,
    .get = namespace_get,
    .set = namespace_set,
    .delete_property = namespace_delete,
    .own_keys = namespace_own_keys,
};

const ClassInfo ModuleNamespace_class = {
    .size = sizeof(ModuleNamespace),
    .gc.references = REFERENCES(ModuleNamespace, module, bindings),
    .exotic = &namespace_methods,
};
