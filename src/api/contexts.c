// contexts.c: contexts, the host's fields in them, and the globals that every context of an isolate gets.
#include "api/snapshots.h"

#define UNWRAP_REALM(handle) ((Realm *)as_pointer(UNWRAP(handle)))

static const char *const console_methods[] = {
    "assert", "clear",   "count",          "countReset", "debug", "dir", "dirxml",
    "error",  "group",   "groupCollapsed", "groupEnd",   "info",  "log", "table",
    "time",   "timeEnd", "timeLog",        "trace",      "warn",
};

// The function's data is the index of its name.
static void call_console_method(vt_call *call)
{
    vt_console_callback callback = api_of(call->isolate)->on_console;
    if (callback)
        callback(console_methods[(uintptr_t)call->data], call);
}

static void make_console(vt_value key, vt_access *access)
{
    vt_isolate *isolate = access->call.isolate;
    vt_value console = vt_object_new(isolate);
    for (size_t i = 0; i < ARRAY_LENGTH(console_methods); i++) {
        const char *name = console_methods[i];
        if (!vt_object_define_methods(isolate, console, 1, &(vt_method){name, 0, call_console_method},
                                      (void *)i))
            return;
    }
    vt_call_return(&access->call, console);
}

void vt_isolate_on_console(vt_isolate *isolate, vt_console_callback callback)
{
    api_of(isolate)->on_console = callback;
}

static void collect_garbage(vt_call *call) { vt_isolate_collect_garbage(call->isolate); }

const void *const api_own_references[OWN_REFERENCE_COUNT] = {call_console_method, make_console,
                                                             collect_garbage};

vt_context api_furnish_context(vt_isolate *isolate, vt_context context)
{
    static const vt_native_property console = {
        .get = make_console, .attributes = VT_WRITABLE | VT_CONFIGURABLE, .is_lazy = true};
    if (!context)
        return NULL;
    const vt_platform_options *options = api_platform_options(api_of(isolate)->platform);
    if (options->forbid_eval)
        vt_context_allow_eval(context, false);
    if (!options->expose_gc && !api_of(isolate)->on_console)
        return context;

    // A global template may have these names already, or refuse them.
    vt_try_catch ignored;
    vt_try_begin(isolate, &ignored);
    vt_context_enter(isolate, context);
    vt_value global = vt_context_global(isolate, context), name = vt_string_new(isolate, "console");
    if (options->expose_gc)
        vt_object_define_methods(isolate, global, 1, &(vt_method){"gc", 0, collect_garbage}, NULL);
    if (api_of(isolate)->on_console && name && vt_object_has(isolate, global, name) == VT_NO)
        vt_object_define_native(isolate, global, name, &console);
    vt_context_exit(isolate);
    vt_try_end(isolate, &ignored);
    return context;
}

static vt_context bare_context_new(vt_isolate *isolate)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(realm_new(iso)));
}

vt_context vt_context_new(vt_isolate *isolate)
{
    API_USE(isolate);
    return api_furnish_context(isolate, bare_context_new(isolate));
}

void vt_context_enter(vt_isolate *isolate, vt_context context)
{
    ApiIsolate *api = API_USE(isolate);
    Realm *realm = UNWRAP_REALM(context);
    API_REQUIRE(is_of_isolate(api, (vt_value)context), "'context' belongs to another isolate");
    VECTOR_PUSH(&api->engine.guard, &api->contexts, (ContextEntry){realm, api->engine.realm});
    api->engine.realm = realm;
}

void vt_context_exit(vt_isolate *isolate)
{
    ApiIsolate *api = API_USE(isolate);
    API_REQUIRE(api->contexts.count > 0, "no context was entered");
    api->engine.realm = VECTOR_POP(&api->contexts).previous;
}

vt_context vt_context_entered(vt_isolate *isolate)
{
    ApiIsolate *api = API_USE(isolate);
    return api->contexts.count ? wrap(&api->engine, from_cell(VECTOR_LAST(&api->contexts).entered)) : NULL;
}

vt_value vt_context_global(vt_isolate *isolate, vt_context context)
{
    return wrap(&api_of(isolate)->engine, from_cell(UNWRAP_REALM(context)->global));
}

void vt_context_allow_eval(vt_context context, bool is_allowed)
{
    UNWRAP_REALM(context)->forbids_eval = !is_allowed;
}

bool vt_context_allows_eval(vt_context context) { return !UNWRAP_REALM(context)->forbids_eval; }

static const ValueArray *fields_of(const Realm *realm)
{
    Value fields = realm->caches[CACHE_host_data];
    return is_hole(fields) ? &empty_value_array : as_pointer(fields);
}

static Value field_at(const Realm *realm, uint32_t index)
{
    const ValueArray *fields = fields_of(realm);
    return index < value_array_count(fields) && !is_hole(fields->items[index]) ? fields->items[index]
                                                                               : VALUE_UNDEFINED;
}

static void store_field(Isolate *iso, Realm *realm, uint32_t index, Value value)
{
    const ValueArray *old = fields_of(realm);
    if (index >= value_array_count(old)) {
        ValueArray *grown = value_array_new(iso, index + 1);
        for (uint32_t i = 0; i < value_array_count(old); i++)
            store_value(iso, grown, &grown->items[i], old->items[i]);
        STORE(iso, realm, caches[CACHE_host_data], from_cell(grown));
    }
    ValueArray *fields = as_pointer(realm->caches[CACHE_host_data]);
    store_value(iso, fields, &fields->items[index], value);
}

uint32_t vt_context_field_count(vt_context context)
{
    return value_array_count(fields_of(UNWRAP_REALM(context)));
}

void vt_context_set_field(vt_isolate *isolate, vt_context context, uint32_t index, const void *handle)
{
    API_ENTER(isolate);
    API_REQUIRE(index < VT_CONTEXT_FIELD_LIMIT, "'index' is too large");
    store_field(iso, UNWRAP_REALM(context), index, UNWRAP(handle));
}

vt_value vt_context_get_field(vt_isolate *isolate, vt_context context, uint32_t index)
{
    return wrap(&api_of(isolate)->engine, field_at(UNWRAP_REALM(context), index));
}

void vt_context_set_pointer(vt_isolate *isolate, vt_context context, uint32_t index, void *pointer)
{
    API_ENTER(isolate);
    API_REQUIRE(index < VT_CONTEXT_FIELD_LIMIT, "'index' is too large");
    API_REQUIRE((uintptr_t)pointer < POINTER_LIMIT, "'pointer' has tag bits");
    store_field(iso, UNWRAP_REALM(context), index, box_pointer(pointer));
}

void *vt_context_get_pointer(vt_context context, uint32_t index)
{
    return unbox_pointer(field_at(UNWRAP_REALM(context), index));
}
