// functions.c: an addon's functions and classes, and its calls to scripts' functions.
#include "api/napi/env.h"

_Static_assert((int)napi_writable == WRITABLE && (int)napi_enumerable == ENUMERABLE &&
                   (int)napi_configurable == CONFIGURABLE,
               "the attributes are the engine's");

// CLASS_AddonFunction. Unlike a template's function it has no vt_call, which addons could not read.
typedef struct {
    Callable callable;
    napi_env env;
    Object *owner; // a method's class, whose instances alone it accepts; else null
    napi_callback callback;
    void *data;
} AddonFunction;

const ClassInfo AddonFunction_class = {.size = sizeof(AddonFunction),
                                       .gc.references = REFERENCES(AddonFunction, callable.realm, owner)};

struct napi_callback_info__ {
    Value receiver; // converted to an object when it is asked for
    Args args;
};

// After a callback that left an exception or garbage, or while scopes are open.
static NOINLINE Value end_callback_with_care(Isolate *iso, napi_env env, CallOut *call_out, napi_value handle)
{
    // An addon that throws may return a handle that it never set.
    Value result = handle && !env->exception ? value_of(handle) : VALUE_UNDEFINED;
    vt_value pending = env_take_exception(env);
    Value exception = pending ? (Value){pending->bits} : VALUE_HOLE;
    env_drop_scopes(env, call_out);
    if (env->has_garbage)
        env_collect_garbage(env);
    TRY(call_out_end(iso, call_out, result));
    if (is_hole(exception))
        return result;
    env->group->calls_after_termination = 0;
    TRY(poll_interrupts(iso));
    return throw_value(iso, exception);
}

static ALWAYS_INLINE Value run_callback(Isolate *iso, const AddonFunction *function, Value receiver,
                                        Args args)
{
    napi_env env = function->env;
    if (UNLIKELY(!env->group))
        return throw_error(iso, ERROR_PLAIN, "The addon's environment has been disposed of");
    struct napi_callback_info__ info = {receiver, args};
    CallOut call_out;
    call_out_begin(iso, &call_out);
    env_status(env, napi_ok);
    napi_value handle = function->callback(env, &info);
    if (UNLIKELY((uintptr_t)env->exception | env->scopes.count | env->has_garbage))
        return end_callback_with_care(iso, env, &call_out, handle);
    return call_out_end(iso, &call_out, handle ? value_of(handle) : VALUE_UNDEFINED);
}

// A class marks its instances, so that a method is never given another class's wrapped pointer.
static NOINLINE Value construct_instance(Isolate *iso, AddonFunction *function, Args args)
{
    Value prototype =
        TRY(get_prototype_from_constructor(iso, args_new_target(args), INTRINSIC_ObjectPrototype));
    Object *instance = object_new_like_siblings(iso, as_object(prototype));
    TRY(object_set_private(iso, instance, SYMBOL_KEY(addon_maker), from_cell(function)));
    Value result = TRY(run_callback(iso, function, from_cell(instance), args));
    return is_object(result) ? result : from_cell(instance);
}

static Value enter_addon_function(Isolate *iso, Value receiver, Args args)
{
    if (UNLIKELY(!is_undefined(args_new_target(args))))
        return construct_instance(iso, args_callee(args), args);
    return run_callback(iso, args_callee(args), receiver, args);
}

static Value enter_addon_method(Isolate *iso, Value receiver, Args args)
{
    const AddonFunction *method = args_callee(args);
    Value maker =
        is_object(receiver) ? object_get_private(as_object(receiver), SYMBOL_KEY(addon_maker)) : VALUE_HOLE;
    if (!same_bits(maker, from_cell(method->owner)))
        return throw_type_error(iso, "Illegal invocation");
    return run_callback(iso, method, receiver, args);
}

vt_value env_function_new(napi_env env, vt_value name, napi_callback callback, void *data, vt_value owner)
{
    API_ENTER(env->isolate);
    Object *prototype = plain_object_new(iso);
    AddonFunction *function = builtin_object_new(iso, CLASS_AddonFunction, INTRINSIC_FunctionPrototype);
    Object *object = &function->callable.object;
    object->cell.flags |= OBJECT_CALLABLE | OBJECT_CONSTRUCTOR;
    function->callable.entry = owner ? enter_addon_method : enter_addon_function;
    function->callable.realm = iso->realm;
    function->env = env;
    function->owner = owner ? UNWRAP_OBJECT(owner) : NULL;
    function->callback = callback;
    function->data = data;
    object_add_property(iso, object, KEY(length), from_int(0), CONFIGURABLE);
    object_add_property(iso, object, KEY(name), name ? UNWRAP(name) : ATOM_STRING(empty), CONFIGURABLE);
    object_add_property(iso, object, KEY(prototype), from_cell(prototype), WRITABLE);
    object_add_property(iso, prototype, KEY(constructor), from_cell(function), HIDDEN);
    return wrap(iso, from_cell(function));
}

napi_status napi_create_function(napi_env env, const char *name, size_t length, napi_callback callback,
                                 void *data, napi_value *result)
{
    ENV_ENTER_SCRIPT(result && callback && (!name || is_valid_text(name, length)));
    vt_value text = env_string(env, name, name ? length : 0, VT_UTF8);
    return env_give(env, text ? env_function_new(env, text, callback, data, NULL) : NULL, result);
}

// `owner` is the class whose prototype `object` is, or empty.
static napi_status define_property(napi_env env, vt_value object, const napi_property_descriptor *row,
                                   vt_value owner)
{
    vt_value key = row->utf8name ? vt_string_new(env->isolate, row->utf8name) : local(row->name);
    REQUIRE(key || !row->utf8name, napi_pending_exception);
    REQUIRE(key && (vt_is_string(key) || vt_kind_of(key) == VT_SYMBOL), napi_name_expected);
    vt_property property = {.attributes = row->attributes & ALL_ATTRIBUTES};
    unsigned specified = ALL_ATTRIBUTES;
    if (row->getter || row->setter) {
        property.getter = row->getter ? env_function_new(env, NULL, row->getter, row->data, NULL) : NULL;
        property.setter = row->setter ? env_function_new(env, NULL, row->setter, row->data, NULL) : NULL;
        specified &= ~VT_WRITABLE;
    } else if (row->method) {
        property.value =
            env_function_new(env, owner && vt_is_string(key) ? key : NULL, row->method, row->data, owner);
    } else {
        property.value = row->value ? local(row->value) : vt_undefined();
    }
    vt_maybe is_defined = vt_object_define_property(env->isolate, object, key, &property, specified);
    REQUIRE(is_defined != VT_NO,
            row->method && !row->getter && !row->setter ? napi_generic_failure : napi_invalid_arg);
    return env_answer(env, is_defined, NULL);
}

napi_status napi_define_properties(napi_env env, napi_value target, size_t count,
                                   const napi_property_descriptor *properties)
{
    ENV_ENTER_SCRIPT(target && (properties || count == 0));
    REQUIRE_OBJECT(object, target);
    for (size_t i = 0; i < count; i++)
        REQUIRE_OK(define_property(env, object, &properties[i], NULL));
    return env_status(env, napi_ok);
}

// As on Node, the prototype lists `constructor` after its other properties.
napi_status napi_define_class(napi_env env, const char *name, size_t length, napi_callback callback,
                              void *data, size_t count, const napi_property_descriptor *properties,
                              napi_value *result)
{
    ENV_ENTER_SCRIPT(result && callback && (properties || count == 0) && name && is_valid_text(name, length));
    vt_value text = env_string(env, name, length, VT_UTF8);
    REQUIRE(text, napi_pending_exception);
    vt_value constructor = env_function_new(env, text, callback, data, NULL),
             prototype = vt_object_new(isolate);
    for (size_t i = 0; i < count; i++) {
        bool is_static = properties[i].attributes & napi_static;
        REQUIRE_OK(define_property(env, is_static ? constructor : prototype, &properties[i],
                                   is_static ? NULL : constructor));
    }
    vt_value key = atom_handle(env, ATOM_constructor);
    if (vt_object_get_own(isolate, prototype, key, &(vt_property){0}) == VT_NO)
        vt_object_define(isolate, prototype, key, constructor, HIDDEN);
    vt_object_try_set(isolate, constructor, atom_handle(env, ATOM_prototype), prototype, NULL);
    return env_give(env, constructor, result);
}

static NOINLINE napi_status convert_receiver(napi_env env, napi_callback_info info)
{
    API_ENTER(env->isolate);
    info->receiver =
        is_nullish(info->receiver) ? from_cell(env->realm->global) : to_object(iso, info->receiver);
    return env_status(env, napi_ok);
}

napi_status napi_get_cb_info(napi_env env, napi_callback_info info, size_t *count, napi_value *arguments,
                             napi_value *receiver, void **data)
{
    ENV_CHECK(info && (count || !arguments));
    Args args = info->args;
    for (size_t i = 0, wanted = arguments ? *count : 0; i < wanted; i++)
        arguments[i] = vt_value_to_napi(i < args.count ? (vt_value)&args.items[i] : vt_undefined());
    SET_OPTIONAL(count, args.count);
    SET_OPTIONAL(data, ((const AddonFunction *)args_callee(args))->data);
    SET_OPTIONAL(receiver, (napi_value)&info->receiver);
    return receiver && !is_object(info->receiver) ? convert_receiver(env, info) : env_status(env, napi_ok);
}

napi_status napi_get_new_target(napi_env env, napi_callback_info info, napi_value *result)
{
    ENV_CHECK(info && result);
    Value *target = &info->args.items[ARGS_NEW_TARGET];
    *result = is_undefined(*target) ? NULL : (napi_value)target;
    return env_status(env, napi_ok);
}

static bool are_values(size_t count, const napi_value *values)
{
    for (size_t i = 0; i < count; i++) {
        if (!values || !values[i])
            return false;
    }
    return true;
}

static bool is_function(napi_value value) { return value && is_callable(value_of(value)); }

napi_status napi_call_function(napi_env env, napi_value receiver, napi_value function, size_t count,
                               const napi_value *arguments, napi_value *result)
{
    ENV_ENTER_SCRIPT(receiver && is_function(function) && are_values(count, arguments));
    return env_give(
        env, vt_function_call(isolate, local(function), local(receiver), count, (const vt_value *)arguments),
        result);
}

napi_status napi_new_instance(napi_env env, napi_value constructor, size_t count, const napi_value *arguments,
                              napi_value *result)
{
    ENV_ENTER_SCRIPT(result && is_function(constructor) && are_values(count, arguments));
    return env_give(
        env, vt_function_construct(isolate, local(constructor), count, (const vt_value *)arguments), result);
}

// Jobs run when the outermost callback scope closes, unless a script or a task is beneath it.
static void close_callback_scope(napi_env env, bool has_failed)
{
    if (--env->group->callback_depth == 0 && !has_failed && !env->group->is_closing &&
        !api_of(env->isolate)->call_out)
        vt_isolate_run_jobs(env->isolate);
}

napi_status napi_make_callback(napi_env env, napi_async_context context, napi_value receiver,
                               napi_value function, size_t count, const napi_value *arguments,
                               napi_value *result)
{
    ENV_ENTER_SCRIPT(receiver && are_values(count, arguments));
    REQUIRE_OBJECT(object, receiver);
    REQUIRE(is_function(function), napi_invalid_arg);
    env->group->callback_depth++;
    vt_value value = vt_function_call(isolate, local(function), object, count, (const vt_value *)arguments);
    close_callback_scope(env, !value);
    return env_give(env, value, result);
}

// No async hooks listen, so a context and a callback scope carry nothing: any pointer but null will do.
napi_status napi_async_init(napi_env env, napi_value resource, napi_value name, napi_async_context *result)
{
    ENV_ENTER(name && result);
    REQUIRE_OK(env_check_resource(env, resource, name));
    *result = (napi_async_context)env;
    return env_status(env, napi_ok);
}

napi_status napi_async_destroy(napi_env env, napi_async_context context)
{
    ENV_CHECK(context);
    return env_status(env, napi_ok);
}

napi_status napi_open_callback_scope(napi_env env, napi_value resource, napi_async_context context,
                                     napi_callback_scope *result)
{
    ENV_CHECK(result);
    env->group->callback_depth++;
    *result = (napi_callback_scope)env;
    return env_status(env, napi_ok);
}

napi_status napi_close_callback_scope(napi_env env, napi_callback_scope scope)
{
    ENV_CHECK(scope);
    REQUIRE(env->group->callback_depth > 0, napi_callback_scope_mismatch);
    close_callback_scope(env, false);
    return env_status(env, napi_ok);
}
