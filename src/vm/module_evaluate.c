// module_evaluate.c: runs each module of a graph once, after its dependencies, with cycles and top-level
// await.
//
// The walk is Tarjan's search for strongly connected components, as in the specification. The members of a
// component finish together, and their `cycle_root` then stands for all of them.
#include <stdlib.h>

#include "vm/module.h"

static bool has_failed(const Module *module) { return !is_hole(module->error); }
static Module *root_of(Module *module) { return module->cycle_root ? module->cycle_root : module; }
static Module *module_at(const ValueList *list, uint32_t index)
{
    return as_pointer(value_list_at(list, index));
}

static Value run_top_level(Isolate *iso, Script *script)
{
    return CALL(iso, from_cell(closure_new(iso, code_new(iso, script, unit_top_level(script->unit)), NULL)),
                VALUE_UNDEFINED);
}

// Gives a promise if the module has a top-level await.
static Value execute(Isolate *iso, Module *module)
{
    Realm *outer = iso->realm;
    iso->realm = module->realm;
    Value result = module->script ? run_top_level(iso, module->script) : module->run(iso, module);
    iso->realm = outer;
    return result;
}

// `error` is a hole if the module succeeded.
static void finish(Isolate *iso, Module *module, Value error)
{
    module->status = MODULE_EVALUATED;
    module->async_order = 0;
    STORE(iso, module, error, error);
    if (module->promise && is_hole(error))
        promise_fulfill(iso, module->promise, VALUE_UNDEFINED);
    else if (module->promise)
        promise_reject(iso, module->promise, error);
}

// #sec-async-module-execution-rejected
static Value reject_with_ancestors(Isolate *iso, Module *failed, Value error)
{
    ValueList stack = {0};
    TRY(value_list_push(iso, &stack, from_cell(failed)));
    while (stack.count > 0) {
        Module *module = module_at(&stack, stack.count - 1);
        stack.count--;
        if (module->status == MODULE_EVALUATED)
            continue;
        finish(iso, module, error);
        for (uint32_t i = module->async_parents.count; i-- > 0;)
            TRY(value_list_push(iso, &stack, value_list_at(&module->async_parents, i)));
    }
    return VALUE_UNDEFINED;
}

// Appends the modules that waited only for `finished`.
static Value release_parents(Isolate *iso, const Module *finished, ValueList *ready)
{
    for (uint32_t i = 0; i < finished->async_parents.count; i++) {
        Module *parent = module_at(&finished->async_parents, i);
        if (!has_failed(parent) && !has_failed(root_of(parent)) && --parent->pending_dependencies == 0)
            TRY(value_list_push(iso, ready, from_cell(parent)));
    }
    return VALUE_UNDEFINED;
}

static int compare_async_order(const void *a, const void *b)
{
    return (*(Module *const *)a)->async_order < (*(Module *const *)b)->async_order ? -1 : 1;
}

// #sec-gather-available-ancestors, in the order in which they must run.
static Value gather_available_ancestors(Isolate *iso, const Module *finished, ValueList *ready)
{
    TRY(release_parents(iso, finished, ready));
    for (uint32_t i = 0; i < ready->count; i++) {
        if (!module_has_top_level_await(module_at(ready, i)))
            TRY(release_parents(iso, module_at(ready, i), ready));
    }
    if (ready->count > 1) {
        Value *items = ready->storage->items;
        qsort(items, ready->count, sizeof(Value), compare_async_order);
        heap_barrier_range(&iso->heap, ready->storage, items, items + ready->count);
    }
    return VALUE_UNDEFINED;
}

static Value execute_async(Isolate *iso, Module *module);

static Module *module_of_handler(Args args)
{
    return as_pointer(((NativeFunction *)args_callee(args))->data);
}

// #sec-async-module-execution-fulfilled
static Value on_async_fulfilled(Isolate *iso, Value receiver, Args args)
{
    Module *module = module_of_handler(args);
    if (module->status == MODULE_EVALUATED)
        return VALUE_UNDEFINED;
    finish(iso, module, VALUE_HOLE);
    ValueList ready = {0};
    TRY(gather_available_ancestors(iso, module, &ready));
    for (uint32_t i = 0; i < ready.count; i++) {
        Module *next = module_at(&ready, i);
        if (next->status == MODULE_EVALUATED)
            continue;
        if (is_exception(module_has_top_level_await(next) ? execute_async(iso, next) : execute(iso, next)))
            TRY(reject_with_ancestors(iso, next, TRY(catch_exception(iso))));
        else if (!module_has_top_level_await(next))
            finish(iso, next, VALUE_HOLE);
    }
    return VALUE_UNDEFINED;
}

static Value on_async_rejected(Isolate *iso, Value receiver, Args args)
{
    return reject_with_ancestors(iso, module_of_handler(args), arg(args, 0));
}

// #sec-execute-async-module
static Value execute_async(Isolate *iso, Module *module)
{
    Promise *promise = as_pointer(TRY(execute(iso, module)));
    promise_then(iso, promise,
                 from_cell(native_function_new(iso, on_async_fulfilled, ATOM_empty, 0, from_cell(module))),
                 from_cell(native_function_new(iso, on_async_rejected, ATOM_empty, 0, from_cell(module))),
                 NULL);
    return VALUE_UNDEFINED;
}

// The modules that have been entered and whose component is not complete. A module's index is its place here.
typedef ValueList OpenModules;

static Value note_dependency(Isolate *iso, Module *module, Module *required)
{
    if (required->status == MODULE_EVALUATING) {
        module->lowest_reachable_index =
            MIN(module->lowest_reachable_index, required->lowest_reachable_index);
    } else {
        required = root_of(required);
        if (has_failed(required))
            return throw_value(iso, required->error);
    }
    if (!required->async_order)
        return VALUE_UNDEFINED;
    module->pending_dependencies++;
    return module_list_push(iso, required, &required->async_parents, from_cell(module));
}

static void close_component(Isolate *iso, OpenModules *open, uint32_t root_index)
{
    for (uint32_t i = root_index; i < open->count; i++) {
        Module *member = module_at(open, i);
        member->status = member->async_order ? MODULE_EVALUATING_ASYNC : MODULE_EVALUATED;
        STORE(iso, member, cycle_root, module_at(open, root_index));
    }
    open->count = root_index;
}

// #sec-innermoduleevaluation
static Value evaluate_inner(Isolate *iso, Module *module, OpenModules *open)
{
    if (module->status != MODULE_LINKED)
        return has_failed(module) ? throw_value(iso, module->error) : VALUE_UNDEFINED;
    TRY(check_stack(iso));
    uint32_t index = module->lowest_reachable_index = open->count;
    TRY(value_list_push(iso, open, from_cell(module)));
    module->status = MODULE_EVALUATING;
    for (uint32_t i = 0; i < module->syntax->requests.count; i++) {
        TRY(evaluate_inner(iso, module_requested(module, i), open));
        TRY(note_dependency(iso, module, module_requested(module, i)));
    }
    if (module->pending_dependencies > 0 || module_has_top_level_await(module))
        module->async_order = next_module_number(iso);
    if (module->pending_dependencies == 0)
        TRY(module->async_order ? execute_async(iso, module) : execute(iso, module));
    if (module->lowest_reachable_index == index)
        close_component(iso, open, index);
    return VALUE_UNDEFINED;
}

// Modules that were terminated stay failed, with an error that scripts can see.
static Value fail_open_modules(Isolate *iso, Module *root, const OpenModules *open)
{
    Value error =
        is_terminating(iso) ? from_cell(error_new(iso, ERROR_PLAIN, VALUE_UNDEFINED)) : catch_exception(iso);
    for (uint32_t i = 0; i < open->count; i++)
        finish(iso, module_at(open, i), error);
    if (root->promise->state == PROMISE_PENDING)
        finish(iso, root, error);
    return is_terminating(iso) ? VALUE_EXCEPTION : VALUE_UNDEFINED;
}

Value module_evaluate(Isolate *iso, Module *module)
{
    ASSERT(module->status != MODULE_UNLINKED);
    module = root_of(module);
    if (module->promise)
        return from_cell(module->promise);
    if (module->status == MODULE_EVALUATING)
        return throw_type_error(iso, "The module '%V' is being evaluated", module->name);
    STORE(iso, module, promise, promise_new(iso));
    OpenModules open = {0};
    if (is_exception(evaluate_inner(iso, module, &open)))
        TRY(fail_open_modules(iso, module, &open));
    else if (module->status == MODULE_EVALUATED)
        promise_fulfill(iso, module->promise, VALUE_UNDEFINED);
    return from_cell(module->promise);
}
