// module_import.c: import() and import.meta, which ask the host.
#include "vm/jobs.h"
#include "vm/module.h"
#include "vm/own_properties.h"

// Its data is the module.
static Value resolve_with_namespace(Isolate *iso, Value receiver, Args args)
{
    return module_namespace(iso, as_pointer(((NativeFunction *)args_callee(args))->data))->value;
}

// The job of #sec-ContinueDynamicImport. Its data is the module, and its argument the promise of the import.
static Value evaluate_imported(Isolate *iso, Value receiver, Args args)
{
    Value module = ((NativeFunction *)args_callee(args))->data;
    Promise *imported = as_pointer(arg(args, 0));
    Value evaluated = module_evaluate(iso, as_pointer(module));
    if (is_exception(evaluated))
        return promise_reject_with_exception(iso, imported);
    Value on_fulfilled = from_cell(native_function_new(iso, resolve_with_namespace, ATOM_empty, 0, module));
    promise_then(iso, as_pointer(evaluated), on_fulfilled, VALUE_UNDEFINED, imported);
    return VALUE_UNDEFINED;
}

Promise *module_import_later(Isolate *iso, Module *module)
{
    Promise *imported = promise_new(iso);
    Value job = from_cell(native_function_new(iso, evaluate_imported, ATOM_empty, 1, from_cell(module)));
    enqueue_job(iso, iso->realm, JOB_CALL, job, from_cell(imported), VALUE_HOLE);
    return imported;
}

// Copies `options.with`.
static Value read_attributes(Isolate *iso, Value options, Object *attributes)
{
    if (is_undefined(options))
        return VALUE_UNDEFINED;
    if (!is_object(options))
        return throw_type_error(iso, "The second argument of import() must be an object");
    Value given = TRY(get_property(iso, options, KEY(with)));
    if (is_undefined(given))
        return VALUE_UNDEFINED;
    if (!is_object(given))
        return throw_type_error(iso, "The 'options.with' must be an object");
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, as_object(given), STRING_KEYS));
    bool are_strings = true;
    for (Value value; !is_hole(value = TRY(property_walk_next(iso, &walk)));) {
        are_strings &= is_string(value);
        TRY(create_data_property(iso, attributes, walk.key, value, OR_THROW));
    }
    return are_strings ? VALUE_UNDEFINED : throw_type_error(iso, "Import attribute value must be a string");
}

static Value ask_host_to_import(Isolate *iso, Script *script, Value specifier, Value options)
{
    specifier = TRY(to_string(iso, specifier));
    Object *attributes = object_new_dictionary(iso);
    TRY(read_attributes(iso, options, attributes));
    while (script->eval_origin)
        script = script->eval_origin;
    Value promise = iso->host->import_module
                        ? TRY(iso->host->import_module(iso, specifier, attributes, script->name))
                        : VALUE_HOLE;
    return is_hole(promise) ? throw_type_error(iso, "The host does not support import()") : promise;
}

static Script *script_of(Value function) { return ((Function *)as_pointer(function))->code->script; }

// #sec-evaluate-import-call
Value runtime_import(Isolate *iso, Value receiver, Args args)
{
    Value promise = ask_host_to_import(iso, script_of(args.items[0]), arg(args, 1), arg(args, 2));
    return is_exception(promise) ? promise_reject_with_exception(iso, promise_new(iso)) : promise;
}

Value runtime_import_meta(Isolate *iso, Value receiver, Args args)
{
    const Script *script = script_of(args.items[0]);
    Module *module = as_pointer(script->module);
    if (!module->meta) {
        Object *meta = object_new(iso, CLASS_Object, NULL);
        if (iso->host->init_import_meta)
            TRY(iso->host->init_import_meta(iso, script->module, meta));
        STORE(iso, module, meta, meta);
    }
    return from_cell(module->meta);
}
