// module.h: ECMAScript modules: their records, linking, evaluation, namespaces and import().
//
// A module's variables are Bindings, made with the record. Linking puts each exporter's own Binding into the
// importer's scope, so an import costs what a global costs, and no name is resolved again at run time.
#pragma once

#include "syntax/module_syntax.h"
#include "vm/binding.h"
#include "vm/promise.h"

typedef enum {
    MODULE_UNLINKED,
    MODULE_LINKED,
    MODULE_EVALUATING,
    MODULE_EVALUATING_ASYNC,
    MODULE_EVALUATED,
} ModuleStatus;

typedef struct Module {
    Cell cell;
    Realm *realm;
    Value name;
    Script *script; // null for a synthetic module
    // A dictionary from each export's name to its Binding or, if it comes from another module, to the int32
    // index of its ExportEntry.
    Object *exports;
    ValueArray *requested; // the Module of each request; a hole until the host has found it
    Binding *namespace;    // holds the namespace object; null until that is needed
    Object *meta;
    Value error; // what evaluating it threw; a hole if nothing
    struct Module *cycle_root;
    Promise *promise;        // of its evaluation; null unless that was asked for
    ValueList async_parents; // the modules that wait for this one
    ValueList visited_names; // what the walk numbered `walk` has asked of it
    const ModuleSyntax *syntax;
    // Of a deferred synthetic module: its evaluation, and the host's part in that.
    Value (*run)(Isolate *iso, struct Module *module);
    void (*host_function)(void);
    void *host_data;
    uint64_t walk;        // the last walk of the graph that reached it
    uint64_t async_order; // when it began to wait or await; zero if it does neither now
    uint32_t lowest_reachable_index, pending_dependencies;
    ModuleStatus status;
    bool has_star_export;
} Module;

static inline Module *module_requested(const Module *module, uint32_t request)
{
    return as_pointer(module->requested->items[request]);
}

// A number that no module's `walk` or `async_order` has had, and that is above them all.
static inline uint64_t next_module_number(Isolate *iso) { return ++iso->module_order; }

// For the lists in a Module, whose storage the module refers to.
static inline Value module_list_push(Isolate *iso, Module *module, ValueList *list, Value value)
{
    TRY(value_list_push(iso, list, value));
    heap_barrier(&iso->heap, module, &list->storage, (uintptr_t)list->storage);
    return VALUE_UNDEFINED;
}

// These give a Module of the current realm. The second exports the enumerable own properties of `exports`.
Value module_new(Isolate *iso, Script *script);
Value module_new_synthetic(Isolate *iso, Value name, Object *exports);
// A synthetic module with no exports yet, which `run` evaluates in its turn.
Module *module_new_deferred(Isolate *iso, Value name, Value (*run)(Isolate *iso, Module *module));

// An object with a string for each of the request's attributes.
Value module_request_attributes(Isolate *iso, const ModuleRequest *request);

static inline bool module_has_top_level_await(const Module *module)
{
    return module->script && unit_top_level(module->script->unit)->is_async;
}

// Gives the Module that a request stands for. `attributes` has a string for each import attribute.
typedef Value (*ModuleResolver)(Isolate *iso, void *context, Module *referrer, Value specifier,
                                Object *attributes);
// Finds and links all that `module` needs. After a failure it can be tried again.
Value module_link(Isolate *iso, Module *module, ModuleResolver resolve, void *context);
// #sec-resolveexport: a Binding; or undefined if there is no such export, null if it is ambiguous.
Value module_resolve_export(Isolate *iso, Module *module, Key name);

// #sec-moduleevaluation, of a linked module. Gives a promise.
Value module_evaluate(Isolate *iso, Module *module);

// What holds the module's namespace object. Its properties may be used once the module is linked.
Binding *module_namespace(Isolate *iso, Module *module);
// Of a namespace object. Null if there is no such export, or no script has looked at the object yet.
Binding *namespace_resolved_export(const Object *o, Key key);

// Evaluates a linked module in a job, and gives a promise for its namespace.
Promise *module_import_later(Isolate *iso, Module *module);
// What bytecode calls for import() and import.meta. The operands are the running function and, for the first,
// the specifier and the options.
Value runtime_import(Isolate *iso, Value receiver, Args args);
Value runtime_import_meta(Isolate *iso, Value receiver, Args args);
