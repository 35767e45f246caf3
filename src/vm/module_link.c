// module_link.c: finds the modules of a graph, and binds each import to the export that it names.
//
// Linking runs no script, so the order within a cycle cannot be seen: a graph is linked as a list, and all of
// it becomes linked at once.
#include "vm/module.h"

// Whether this walk has asked the module for this name before.
static Value note_visit(Isolate *iso, Module *module, Key name, uint64_t walk)
{
    if (module->walk != walk)
        module->visited_names.count = 0;
    module->walk = walk;
    for (uint32_t i = 0; i < module->visited_names.count; i++) {
        if (same_bits(value_list_at(&module->visited_names, i), key_as_word(name)))
            return VALUE_TRUE;
    }
    TRY(module_list_push(iso, module, &module->visited_names, key_as_word(name)));
    return VALUE_FALSE;
}

static Value resolve_export(Isolate *iso, Module *module, Key name, uint64_t walk);

static Value resolve_through_stars(Isolate *iso, Module *module, Key name, uint64_t walk)
{
    Value found = VALUE_UNDEFINED;
    for (uint32_t i = 0; i < module->syntax->exports.count; i++) {
        const ExportEntry *entry = &module->syntax->exports.items[i];
        if (entry->kind != EXPORT_STAR)
            continue;
        Value resolution = TRY(resolve_export(iso, module_requested(module, entry->request), name, walk));
        if (is_undefined(resolution))
            continue;
        if (is_null(resolution) || (!is_undefined(found) && !same_bits(found, resolution)))
            return VALUE_NULL;
        found = resolution;
    }
    return found;
}

static Value resolve_export(Isolate *iso, Module *module, Key name, uint64_t walk)
{
    Value own = object_get_private(module->exports, name);
    if (!is_hole(own) && !is_int(own))
        return own;
    TRY(check_stack(iso));
    TRY(poll_interrupts(iso));
    if (TRY_BOOL(note_visit(iso, module, name, walk)))
        return VALUE_UNDEFINED;
    if (is_hole(own))
        return module->has_star_export && !same_key(name, KEY(default))
                   ? resolve_through_stars(iso, module, name, walk)
                   : VALUE_UNDEFINED;
    const ExportEntry *entry = &module->syntax->exports.items[as_int(own)];
    Module *source = module_requested(module, entry->request);
    if (entry->kind == EXPORT_NAMESPACE)
        return from_cell(module_namespace(iso, source));
    return resolve_export(iso, source, TRY_KEY(text_to_key(iso, entry->name)), walk);
}

Value module_resolve_export(Isolate *iso, Module *module, Key name)
{
    return resolve_export(iso, module, name, next_module_number(iso));
}

static Value fail_at(Isolate *iso, const Module *module, uint32_t position)
{
    iso->throw_script = module->script;
    iso->throw_position = position;
    return VALUE_EXCEPTION;
}

// The Binding of what `module` takes from one of its requests, or a SyntaxError at `position`.
static Value require_export(Isolate *iso, Module *module, uint32_t request, Text name, uint32_t position)
{
    Key key = TRY_KEY(text_to_key(iso, name));
    Value resolution = TRY(module_resolve_export(iso, module_requested(module, request), key));
    if (!is_nullish(resolution))
        return resolution;
    throw_syntax_error(iso,
                       is_null(resolution)
                           ? "The requested module '%T' contains conflicting star exports for name '%K'"
                           : "The requested module '%T' does not provide an export named '%K'",
                       module->syntax->requests.items[request].specifier, key);
    return fail_at(iso, module, position);
}

static Value bind_import(Isolate *iso, Module *module, const ImportEntry *entry)
{
    Object *scope = module->script->module_scope;
    Key name = TRY_KEY(text_to_key(iso, entry->local_name));
    if (scope_find(scope, name))
        return VALUE_UNDEFINED; // by an earlier attempt
    Binding *binding = entry->is_namespace
                           ? module_namespace(iso, module_requested(module, entry->request))
                           : as_pointer(TRY(require_export(iso, module, entry->request, entry->import_name,
                                                           entry->position)));
    return scope_add(iso, scope, name, binding);
}

// #sec-source-text-module-record-initialize-environment, less what module_new() has done.
static Value bind_imports(Isolate *iso, Module *module)
{
    const ModuleSyntax *syntax = module->syntax;
    for (uint32_t i = 0; i < syntax->imports.count; i++) {
        TRY(poll_interrupts(iso));
        TRY(bind_import(iso, module, &syntax->imports.items[i]));
    }
    for (uint32_t i = 0; i < syntax->exports.count; i++) {
        const ExportEntry *entry = &syntax->exports.items[i];
        TRY(poll_interrupts(iso));
        if (entry->kind == EXPORT_INDIRECT)
            TRY(require_export(iso, module, entry->request, entry->name, entry->position));
    }
    return VALUE_UNDEFINED;
}

Value module_request_attributes(Isolate *iso, const ModuleRequest *request)
{
    Object *attributes = object_new_dictionary(iso);
    for (uint32_t i = 0; i < request->attributes.count; i++) {
        const ImportAttribute *attribute = &request->attributes.items[i];
        Key key = TRY_KEY(text_to_key(iso, attribute->key));
        TRY(create_data_property(iso, attributes, key, TRY(string_from_text(iso, attribute->value)),
                                 OR_THROW));
    }
    return from_cell(attributes);
}

// The unlinked modules that one module needs, each after the first that asked for it.
typedef struct {
    ModuleResolver resolve;
    void *context;
    ValueList modules;
    uint64_t walk;
} Graph;

static Value add_to_graph(Isolate *iso, Graph *graph, Module *module)
{
    if (module->status != MODULE_UNLINKED || module->walk == graph->walk)
        return VALUE_UNDEFINED;
    module->walk = graph->walk;
    return value_list_push(iso, &graph->modules, from_cell(module));
}

static Value load_request(Isolate *iso, Graph *graph, Module *module, uint32_t index)
{
    if (!module_requested(module, index)) {
        const ModuleRequest *request = &module->syntax->requests.items[index];
        Value specifier = TRY(string_from_text(iso, request->specifier));
        Object *attributes = as_object(TRY(module_request_attributes(iso, request)));
        iso->throw_script = NULL;
        Value found = graph->resolve(iso, graph->context, module, specifier, attributes);
        if (is_exception(found))
            return iso->throw_script ? found : fail_at(iso, module, request->position);
        store_value(iso, module->requested, &module->requested->items[index], found);
    }
    return add_to_graph(iso, graph, module_requested(module, index));
}

Value module_link(Isolate *iso, Module *module, ModuleResolver resolve, void *context)
{
    Graph graph = {resolve, context, .walk = next_module_number(iso)};
    TRY(add_to_graph(iso, &graph, module));
    for (uint32_t i = 0; i < graph.modules.count; i++) {
        Module *member = as_pointer(value_list_at(&graph.modules, i));
        for (uint32_t request = 0; request < member->syntax->requests.count; request++) {
            TRY(poll_interrupts(iso));
            TRY(load_request(iso, &graph, member, request));
        }
    }
    // Dependencies first, so that an error is reported nearest to its cause.
    for (uint32_t i = graph.modules.count; i-- > 0;)
        TRY(bind_imports(iso, as_pointer(value_list_at(&graph.modules, i))));
    for (uint32_t i = 0; i < graph.modules.count; i++) {
        Module *member = as_pointer(value_list_at(&graph.modules, i));
        member->status = MAX(member->status, MODULE_LINKED);
    }
    return VALUE_UNDEFINED;
}
