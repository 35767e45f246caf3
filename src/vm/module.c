// module.c: makes module records, with all that they declare themselves.
#include "vm/module.h"

#include "vm/own_properties.h"

static void trace_module(void *cell, Tracer *tracer)
{
    trace_slot(tracer, &((Module *)cell)->async_parents.storage);
    trace_slot(tracer, &((Module *)cell)->visited_names.storage);
}

const CellInfo Module_cell = {.references = REFERENCES(Module, realm, promise), .trace = trace_module};

static Module *allocate_module(Isolate *iso, Value name, const ModuleSyntax *syntax)
{
    Object *exports = object_new_dictionary(iso);
    Module *module = cell_new(iso, CELL_Module, sizeof(Module));
    module->realm = iso->realm;
    module->name = name;
    module->exports = exports;
    module->requested = (ValueArray *)&empty_value_array;
    module->syntax = syntax;
    return module;
}

static Value declare_variable(Isolate *iso, Script *script, const ModuleVariable *variable)
{
    Key name = TRY_KEY(text_to_key(iso, variable->name));
    Value value = variable->is_var ? VALUE_UNDEFINED : VALUE_HOLE;
    if (variable->function)
        value = from_cell(closure_new(iso, code_new(iso, script, variable->function), NULL));
    return scope_add(iso, script->module_scope, name,
                     binding_new(iso, value, variable->is_constant ? BINDING_READ_ONLY : 0));
}

static Value declare_export(Isolate *iso, Module *module, uint32_t index)
{
    const ExportEntry *entry = &module->syntax->exports.items[index];
    module->has_star_export |= entry->kind == EXPORT_STAR;
    if (entry->kind == EXPORT_STAR)
        return VALUE_UNDEFINED;
    Value source = from_int((int32_t)index);
    if (entry->kind == EXPORT_LOCAL)
        source = from_cell(scope_find(module->script->module_scope, TRY_KEY(text_to_key(iso, entry->name))));
    Key name = TRY_KEY(text_to_key(iso, entry->export_name));
    return object_add_property(iso, module->exports, name, source, ALL_ATTRIBUTES);
}

Value module_new(Isolate *iso, Script *script)
{
    const ModuleSyntax *syntax = unit_module(script->unit);
    Module *module = allocate_module(iso, script->name, syntax);
    STORE(iso, module, script, script);
    STORE(iso, script, module, from_cell(module));
    STORE(iso, script, module_scope, scope_new(iso));
    ValueArray *requested = value_array_try_new(iso, syntax->requests.count);
    if (!requested)
        return VALUE_EXCEPTION;
    STORE(iso, module, requested, requested);
    for (uint32_t i = 0; i < syntax->variables.count; i++) {
        TRY(poll_interrupts(iso));
        TRY(declare_variable(iso, script, &syntax->variables.items[i]));
    }
    for (uint32_t i = 0; i < syntax->exports.count; i++) {
        TRY(poll_interrupts(iso));
        TRY(declare_export(iso, module, i));
    }
    return from_cell(module);
}

Module *module_new_deferred(Isolate *iso, Value name, Value (*run)(Isolate *iso, Module *module))
{
    static const ModuleSyntax no_syntax = {0};
    Module *module = allocate_module(iso, name, &no_syntax);
    module->run = run;
    return module;
}

Value module_new_synthetic(Isolate *iso, Value name, Object *exports)
{
    Module *module = module_new_deferred(iso, name, NULL);
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, exports, STRING_KEYS));
    for (Value value; !is_hole(value = TRY(property_walk_next(iso, &walk)));)
        TRY(scope_add(iso, module->exports, walk.key, binding_new(iso, value, BINDING_READ_ONLY)));
    module->status = MODULE_EVALUATED;
    return from_cell(module);
}
