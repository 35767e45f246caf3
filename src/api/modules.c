// modules.c: modules, and the host's part in import() and import.meta.
#include "api/compile.h"
#include "builtins/json/json.h"
#include "vm/module.h"

#define UNWRAP_MODULE(handle) ((Module *)as_pointer(UNWRAP(handle)))

static Value record_of(Isolate *iso, Value script)
{
    return module_new(iso, script_bind(iso, as_pointer(TRY(script))));
}

vt_module vt_module_compile(vt_isolate *isolate, vt_value source, const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, record_of(iso, api_compile(iso, UNIT_MODULE, UNWRAP_STRING(source), origin)));
}

vt_module vt_module_compile_utf8(vt_isolate *isolate, const char *bytes, size_t length,
                                 const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, record_of(iso, api_compile_utf8(iso, UNIT_MODULE, bytes, length, origin)));
}

vt_module vt_module_from_unit(vt_isolate *isolate, vt_unit *unit, const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(unit_module(UNWRAP_UNIT(unit)), "'unit' is not that of a module");
    unit_retain((Unit *)unit);
    return api_handle(iso, record_of(iso, api_adopt_unit(iso, (Unit *)unit, origin)));
}

static Value synthetic_record(Isolate *iso, const char *name, Object *exports)
{
    return module_new_synthetic(iso, name ? TRY(api_string(iso, name)) : VALUE_UNDEFINED, exports);
}

vt_module vt_module_new_synthetic(vt_isolate *isolate, const char *name, vt_value exports)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, synthetic_record(iso, name, UNWRAP_OBJECT(exports)));
}

static Value json_record(Isolate *iso, const char *name, Value source)
{
    Value value = TRY(json_parse(iso, TRY_TEXT(iso, source)));
    Object *exports = object_new_dictionary(iso);
    TRY(object_add_property(iso, exports, KEY(default), value, ALL_ATTRIBUTES));
    return synthetic_record(iso, name, exports);
}

vt_module vt_module_new_json(vt_isolate *isolate, const char *name, vt_value source)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, json_record(iso, name, from_cell(UNWRAP_STRING(source))));
}

static Value ask_host_to_evaluate(Isolate *iso, Module *module)
{
    CallOut call_out;
    call_out_begin(iso, &call_out);
    ((vt_evaluate_callback)module->host_function)(public_of(iso), wrap(iso, from_cell(module)),
                                                  module->host_data);
    return call_out_end(iso, &call_out, VALUE_UNDEFINED);
}

static Value add_exports(Isolate *iso, Module *module, const vt_value *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Key name = TRY_KEY(string_to_key(iso, UNWRAP_STRING(names[i])));
        if (!scope_find(module->exports, name))
            TRY(scope_add(iso, module->exports, name, binding_new(iso, VALUE_UNDEFINED, 0)));
    }
    return from_cell(module);
}

vt_module vt_module_new_deferred(vt_isolate *isolate, vt_value name, const vt_value *export_names,
                                 size_t count, vt_evaluate_callback evaluate, void *data)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(evaluate, "'evaluate' is null");
    Module *module = module_new_deferred(iso, UNWRAP(name), ask_host_to_evaluate);
    module->host_function = (void (*)(void))evaluate;
    module->host_data = data;
    return api_handle(iso, add_exports(iso, module, export_names, count));
}

static Value set_export(Isolate *iso, Module *module, String *name, Value value)
{
    Binding *binding = scope_find(module->exports, TRY_KEY(string_to_key(iso, name)));
    if (!binding)
        return throw_reference_error(iso, "Export '%V' is not defined in module", from_cell(name));
    binding_store(iso, binding, value);
    return VALUE_UNDEFINED;
}

bool vt_module_set_export(vt_isolate *isolate, vt_module module, vt_value name, vt_value value)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(!UNWRAP_MODULE(module)->script, "'module' is not synthetic");
    return api_status(iso, set_export(iso, UNWRAP_MODULE(module), UNWRAP_STRING(name), UNWRAP(value)));
}

vt_script vt_module_script(vt_isolate *isolate, vt_module module)
{
    Script *script = UNWRAP_MODULE(module)->script;
    return script ? wrap(&api_of(isolate)->engine, from_cell(script)) : NULL;
}

uint32_t vt_module_hash(vt_isolate *isolate, vt_module module)
{
    API_ENTER(isolate);
    return object_hash(iso, UNWRAP_MODULE(module)->exports);
}

vt_module_state vt_module_status(vt_isolate *isolate, vt_module module)
{
    _Static_assert(VT_MODULE_AWAITING == (int)MODULE_EVALUATING_ASYNC &&
                       VT_MODULE_EVALUATED == (int)MODULE_EVALUATED,
                   "the states match");
    const Module *record = UNWRAP_MODULE(module);
    return is_hole(record->error) ? (vt_module_state)record->status : VT_MODULE_FAILED;
}

vt_value vt_module_exception(vt_isolate *isolate, vt_module module)
{
    Value error = UNWRAP_MODULE(module)->error;
    return is_hole(error) ? NULL : wrap(&api_of(isolate)->engine, error);
}

bool vt_module_has_await(vt_isolate *isolate, vt_module module)
{
    return module_has_top_level_await(UNWRAP_MODULE(module));
}

size_t vt_module_request_count(vt_isolate *isolate, vt_module module)
{
    return UNWRAP_MODULE(module)->syntax->requests.count;
}

static Value describe_request(Isolate *iso, const ModuleRequest *request, vt_module_request *out)
{
    out->specifier = wrap(iso, TRY(string_from_text(iso, request->specifier)));
    out->attributes = wrap(iso, TRY(module_request_attributes(iso, request)));
    out->offset = request->position;
    return VALUE_UNDEFINED;
}

bool vt_module_request_at(vt_isolate *isolate, vt_module module, size_t index, vt_module_request *request)
{
    API_ENTER_CONTEXT(isolate);
    const ModuleSyntax *syntax = UNWRAP_MODULE(module)->syntax;
    API_REQUIRE(index < syntax->requests.count, "'index' is out of range");
    return api_status(iso, describe_request(iso, &syntax->requests.items[index], request));
}

vt_value vt_module_name(vt_isolate *isolate, vt_module module)
{
    return wrap(&api_of(isolate)->engine, UNWRAP_MODULE(module)->name);
}

// `context` points to the host's callback.
static Value ask_host_to_resolve(Isolate *iso, void *context, Module *referrer, Value specifier,
                                 Object *attributes)
{
    CallOut call_out;
    call_out_begin(iso, &call_out);
    vt_module found =
        (*(vt_resolve_callback *)context)(public_of(iso), wrap(iso, specifier),
                                          wrap(iso, from_cell(attributes)), wrap(iso, from_cell(referrer)));
    Value module = TRY(call_out_end(iso, &call_out, found ? UNWRAP(found) : VALUE_HOLE));
    return is_hole(module) ? throw_error(iso, ERROR_PLAIN, "Cannot find module '%V'", specifier) : module;
}

bool vt_module_link(vt_isolate *isolate, vt_module module, vt_resolve_callback resolve)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(resolve, "'resolve' is null");
    return api_status(iso, module_link(iso, UNWRAP_MODULE(module), ask_host_to_resolve, &resolve));
}

#define REQUIRE_LINKED(handle)                                    \
    API_REQUIRE(UNWRAP_MODULE(handle)->status != MODULE_UNLINKED, \
                "the module is not linked: call vt_module_link() first")

static Value graph_has_await(Isolate *iso, Module *root)
{
    ValueList found = {0};
    root->walk = next_module_number(iso);
    TRY(value_list_push(iso, &found, from_cell(root)));
    for (uint32_t i = 0; i < found.count; i++) {
        const Module *module = as_pointer(value_list_at(&found, i));
        if (module_has_top_level_await(module))
            return VALUE_TRUE;
        for (uint32_t request = 0; request < module->syntax->requests.count; request++) {
            Module *next = module_requested(module, request);
            if (next->walk != root->walk)
                TRY(value_list_push(iso, &found, from_cell(next)));
            next->walk = root->walk;
        }
    }
    return VALUE_FALSE;
}

vt_maybe vt_module_graph_has_await(vt_isolate *isolate, vt_module module)
{
    API_ENTER_CONTEXT(isolate);
    REQUIRE_LINKED(module);
    return api_maybe(iso, graph_has_await(iso, UNWRAP_MODULE(module)));
}

vt_value vt_module_evaluate(vt_isolate *isolate, vt_module module)
{
    API_ENTER_SCRIPT(isolate);
    REQUIRE_LINKED(module);
    return api_handle(iso, module_evaluate(iso, UNWRAP_MODULE(module)));
}

vt_value vt_module_namespace(vt_isolate *isolate, vt_module module)
{
    API_ENTER_CONTEXT(isolate);
    REQUIRE_LINKED(module);
    return wrap(iso, module_namespace(iso, UNWRAP_MODULE(module))->value);
}

vt_value vt_module_import(vt_isolate *isolate, vt_module module, vt_resolve_callback resolve)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(resolve, "'resolve' is null");
    if (!api_status(iso, module_link(iso, UNWRAP_MODULE(module), ask_host_to_resolve, &resolve)))
        return NULL;
    return wrap(iso, from_cell(module_import_later(iso, UNWRAP_MODULE(module))));
}

void vt_isolate_on_import(vt_isolate *isolate, vt_import_callback callback)
{
    api_of(isolate)->on_import = callback;
}

Value api_import_module(Isolate *iso, Value specifier, Object *attributes, Value referrer_name)
{
    ApiIsolate *api = api_of_engine(iso);
    if (!api->on_import)
        return VALUE_HOLE;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    vt_value promise = api->on_import(&api->public, wrap(iso, specifier), wrap(iso, from_cell(attributes)),
                                      wrap(iso, referrer_name));
    Value result = TRY(call_out_end(iso, &call_out, promise ? UNWRAP(promise) : VALUE_HOLE));
    return is_hole(result) || is_object_of(result, CLASS_Promise) ? result : to_promise(iso, result);
}

void vt_isolate_on_import_meta(vt_isolate *isolate, vt_import_meta_callback callback)
{
    api_of(isolate)->on_import_meta = callback;
}

Value api_init_import_meta(Isolate *iso, Value module, Object *meta)
{
    ApiIsolate *api = api_of_engine(iso);
    if (!api->on_import_meta)
        return VALUE_UNDEFINED;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    api->on_import_meta(&api->public, wrap(iso, module), wrap(iso, from_cell(meta)));
    return call_out_end(iso, &call_out, VALUE_UNDEFINED);
}
