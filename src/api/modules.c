// modules.c: modules, and the host's part in import() and import.meta.
#include "api/api.h"
#include "builtins/json/json.h"
#include "vm/module.h"

#define UNWRAP_MODULE(handle) ((Module *)as_pointer(UNWRAP(handle)))

static Value record_of(Isolate *iso, Value script) { return module_new(iso, as_pointer(TRY(script))); }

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

vt_value vt_module_evaluate(vt_isolate *isolate, vt_module module)
{
    API_ENTER_CONTEXT(isolate);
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
