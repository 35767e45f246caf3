// guarded_objects.c: the internal methods of objects with interceptors or access checks, and of global
// objects.
//
// A global object with no interceptor claims no key in its own realm, so it is as fast as any other there.
// Elements of these objects are always sparse, so that no fast path reads past the guard.
#include "api/template.h"
#include "vm/object_internal.h"
#include "vm/operations.h"

typedef enum { HOOK_GET, HOOK_SET, HOOK_QUERY, HOOK_REMOVE, HOOK_DEFINE, HOOK_DESCRIBE } Hook;

// One access to a key, as interceptors are told of it.
typedef struct {
    Object *holder;
    Key key;
    Value receiver, value;
    const PropertyDescriptor *definition;
    OnRefusal refusal;
} Request;

static const Template no_template = {0};

static const Template *template_of(const Object *o)
{
    const Object *template = ((const HostObject *)o)->template;
    return template ? (const Template *)template : &no_template;
}

static const Interceptors *interceptors_of(const Object *o)
{
    return (const Interceptors *)template_of(o)->interceptors->data;
}

static bool is_global(const Object *o) { return shape_has(o->shape, SHAPE_BINDINGS); }

static bool needs_check(const Object *o)
{
    const HostObject *object = (const HostObject *)o;
    return is_global(o) ? object->iso->realm != object->callable.realm : template_of(o)->access_check != NULL;
}

static bool has_interceptor(const Object *o, Key key)
{
    const Template *template = template_of(o);
    if (key_is_index(key))
        return template->intercepts_indices;
    return template->intercepts_names && !(key_is_symbol(key) && interceptors_of(o)->named.ignores_symbols);
}

static bool claims_key(const Object *o, Key key) { return needs_check(o) || has_interceptor(o, key); }

static Value security_token(const Realm *realm)
{
    Value token = realm->caches[CACHE_security_token];
    return is_hole(token) ? from_cell(realm->global) : token;
}

static Value may_access(Isolate *iso, Object *o)
{
    if (!needs_check(o) ||
        (is_global(o) && same_bits(security_token(iso->realm), security_token(((Callable *)o)->realm))))
        return VALUE_TRUE;
    const Template *template = template_of(o);
    if (!template->access_check)
        return VALUE_FALSE;
    Value context = from_cell(iso->realm), object = from_cell(o);
    TRY(check_stack(iso));
    CallOut call_out;
    call_out_begin(iso, &call_out);
    bool allowed = template->access_check((vt_context)&context, (vt_value)&object,
                                          (vt_value) & template->access_check_value);
    return call_out_end(iso, &call_out, from_bool(allowed));
}

static Value check_access(Isolate *iso, Object *o)
{
    return TRY_BOOL(may_access(iso, o)) ? VALUE_TRUE : throw_type_error(iso, "no access");
}

// Whether a script would find the key if the object had no interceptor.
static Value is_stored(Isolate *iso, Object *o, Key key)
{
    PropertyDescriptor own;
    if (TRY_BOOL(ordinary_get_own_property(iso, o, key, &own)))
        return VALUE_TRUE;
    return object_prototype(o) ? object_has_property(iso, object_prototype(o), key) : VALUE_FALSE;
}

#define CALLBACK_OF(o, key, member) \
    (key_is_index(key) ? (bool)interceptors_of(o)->indexed.member : (bool)interceptors_of(o)->named.member)

// The two kinds of interceptor differ only in the type of their key.
#define RUN_HOOK(callbacks, key)                                                                              \
    (hook == HOOK_GET ? (callbacks).get ? (callbacks).get(key, access) : VT_DECLINED                          \
     : hook == HOOK_SET                                                                                       \
         ? (callbacks).set ? (callbacks).set(key, (vt_value)&request->value, access) : VT_DECLINED            \
     : hook == HOOK_QUERY   ? (callbacks).query ? (callbacks).query(key, access) : VT_DECLINED                \
     : hook == HOOK_REMOVE  ? (callbacks).remove ? (callbacks).remove(key, access) : VT_DECLINED              \
     : hook == HOOK_DEFINE  ? (callbacks).define ? (callbacks).define(key, &definition, access) : VT_DECLINED \
     : (callbacks).describe ? (callbacks).describe(key, access)                                               \
                            : VT_DECLINED)

static vt_value handle_unless_hole(const Value *value) { return is_hole(*value) ? NULL : (vt_value)value; }

static vt_intercepted run_hook(Hook hook, const Request *request, vt_access *access)
{
    const Interceptors *interceptors = interceptors_of(request->holder);
    const PropertyDescriptor *given = request->definition;
    vt_definition definition = {0};
    if (given)
        definition = (vt_definition){handle_unless_hole(&given->value), handle_unless_hole(&given->getter),
                                     handle_unless_hole(&given->setter), given->attributes & given->present,
                                     given->present};
    if (key_is_index(request->key))
        return RUN_HOOK(interceptors->indexed, key_index(request->key));
    return RUN_HOOK(interceptors->named, (vt_value)&request->key);
}

static vt_access access_for(Isolate *iso, const Request *request, Value result)
{
    const Template *template = template_of(request->holder);
    const Interceptors *interceptors = interceptors_of(request->holder);
    bool is_indexed = key_is_index(request->key);
    return access_to(iso, (const Value *)&request->holder, &request->receiver,
                     is_indexed ? &template->indexed_value : &template->named_value,
                     is_indexed ? interceptors->indexed.data.pointer : interceptors->named.data.pointer,
                     result, request->refusal);
}

// The callback's result, or a hole if it declined or there is none.
static Value intercept(Isolate *iso, Hook hook, const Request *request)
{
    Object *o = request->holder;
    if (!has_interceptor(o, request->key))
        return VALUE_HOLE;
    TRY(check_stack(iso));
    if (CALLBACK_OF(o, request->key, is_fallback) && TRY_BOOL(is_stored(iso, o, request->key)))
        return VALUE_HOLE;
    vt_access access = access_for(iso, request,
                                  hook == HOOK_GET || hook == HOOK_DESCRIBE ? VALUE_UNDEFINED
                                  : hook == HOOK_QUERY                      ? from_int(0)
                                                                            : VALUE_TRUE);
    CallOut call_out;
    call_out_begin(iso, &call_out);
    bool intercepted = run_hook(hook, request, &access) == VT_INTERCEPTED;
    return call_out_end(iso, &call_out, intercepted ? (Value){access.call.result.bits} : VALUE_HOLE);
}

// The attributes that the interceptor gives the key, or a hole. With no query, a key exists if it has a
// value.
static Value intercepted_attributes(Isolate *iso, const Request *request)
{
    if (!has_interceptor(request->holder, request->key))
        return VALUE_HOLE;
    if (CALLBACK_OF(request->holder, request->key, query)) {
        Value lacking = TRY(intercept(iso, HOOK_QUERY, request));
        return is_hole(lacking) ? lacking : from_int(~as_int(TRY(to_int32(iso, lacking))) & ALL_ATTRIBUTES);
    }
    if (is_hole(TRY(intercept(iso, HOOK_GET, request))))
        return VALUE_HOLE;
    return from_int(CALLBACK_OF(request->holder, request->key, enumerate) ? ALL_ATTRIBUTES : HIDDEN);
}

static Value complete_descriptor(Isolate *iso, Value description, PropertyDescriptor *descriptor)
{
    PropertyDescriptor given;
    TRY(to_property_descriptor(iso, description, &given));
    uint8_t attributes = given.attributes & given.present;
    if (is_accessor_descriptor(&given))
        *descriptor = accessor_descriptor(is_hole(given.getter) ? VALUE_UNDEFINED : given.getter,
                                          is_hole(given.setter) ? VALUE_UNDEFINED : given.setter, attributes);
    else
        *descriptor = data_descriptor(is_hole(given.value) ? VALUE_UNDEFINED : given.value, attributes);
    return VALUE_TRUE;
}

static Value get_own(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    TRY(check_access(iso, o));
    Request request = {o, key, .receiver = from_cell(o)};
    Value description = TRY(intercept(iso, HOOK_DESCRIBE, &request));
    if (!is_hole(description))
        return complete_descriptor(iso, description, descriptor);
    Value attributes = TRY(intercepted_attributes(iso, &request));
    if (is_hole(attributes))
        return ordinary_get_own_property(iso, o, key, descriptor);
    *descriptor = data_descriptor(TRY(object_get(iso, o, key)), (uint8_t)as_int(attributes));
    return VALUE_TRUE;
}

static Value define_own(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                        OnRefusal refusal)
{
    TRY(check_access(iso, o));
    Request request = {o, key, from_cell(o), descriptor->value, descriptor, refusal};
    // An object with no definer hears of a new value through its setter.
    bool as_store = has_interceptor(o, key) && !CALLBACK_OF(o, key, define) && !is_hole(descriptor->value);
    if (!is_hole(TRY(intercept(iso, as_store ? HOOK_SET : HOOK_DEFINE, &request))))
        return VALUE_TRUE;
    return ordinary_define_own_property(iso, o, key, descriptor, refusal);
}

static Value has(Isolate *iso, Object *o, Key key)
{
    TRY(check_access(iso, o));
    TRY(check_stack(iso));
    return is_hole(TRY(intercepted_attributes(iso, &(Request){o, key, .receiver = from_cell(o)})))
               ? is_stored(iso, o, key)
               : VALUE_TRUE;
}

static Value get(Isolate *iso, Object *o, Key key, Value receiver)
{
    TRY(check_access(iso, o));
    Value value = TRY(intercept(iso, HOOK_GET, &(Request){o, key, .receiver = receiver}));
    if (!is_hole(value))
        return value;
    PropertyDescriptor own;
    if (TRY_BOOL(ordinary_get_own_property(iso, o, key, &own)))
        return !is_accessor_descriptor(&own) ? own.value
               : is_undefined(own.getter)    ? own.getter
                                             : CALL(iso, own.getter, receiver);
    TRY(check_stack(iso));
    return object_prototype(o) ? object_get_with_receiver(iso, object_prototype(o), key, receiver)
                               : VALUE_UNDEFINED;
}

// An assignment that the interceptor has declined: it is not asked again when the value is stored.
static Value set_stored(Isolate *iso, Object *o, Key key, Value value, OnRefusal refusal)
{
    PropertyDescriptor found = data_descriptor(VALUE_UNDEFINED, ALL_ATTRIBUTES);
    bool is_own = TRY_BOOL(ordinary_get_own_property(iso, o, key, &found));
    for (Object *p = object_prototype(o); p && !is_own; p = object_prototype(p)) {
        if (object_class(p) == CLASS_Proxy)
            return object_set_with_receiver(iso, p, key, value, from_cell(o), refusal);
        if (TRY_BOOL(object_get_own_property(iso, p, key, &found)))
            break;
    }
    if (is_accessor_descriptor(&found) || !(found.attributes & WRITABLE))
        return set_with_descriptor(iso, &found, key, value, from_cell(o), refusal);
    PropertyDescriptor wanted =
        is_own ? (PropertyDescriptor){.value = value} : data_descriptor(value, ALL_ATTRIBUTES);
    return ordinary_define_own_property(iso, o, key, &wanted, refusal);
}

static Value set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    TRY(check_access(iso, o));
    if (!same_bits(receiver, from_cell(o)))
        return ordinary_set(iso, o, key, value, receiver, refusal);
    if (!is_hole(TRY(intercept(iso, HOOK_SET, &(Request){o, key, receiver, value, NULL, refusal}))))
        return VALUE_TRUE;
    return set_stored(iso, o, key, value, refusal);
}

static Value delete_own(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    TRY(check_access(iso, o));
    Value is_gone = TRY(intercept(iso, HOOK_REMOVE, &(Request){o, key, from_cell(o), .refusal = refusal}));
    if (is_hole(is_gone))
        return ordinary_delete(iso, o, key, refusal);
    return to_boolean(is_gone) ? VALUE_TRUE
                               : REFUSE(iso, refusal, "Cannot delete property '%K' of %V", key, from_cell(o));
}

// Appends what an enumerator lists that the object does not store. `sample` picks the interceptor.
static Value append_enumerated(Isolate *iso, Object *o, Key sample, ValueList *keys)
{
    if (!has_interceptor(o, sample) || !CALLBACK_OF(o, sample, enumerate))
        return VALUE_UNDEFINED;
    Request request = {o, sample, .receiver = from_cell(o)};
    vt_access access = access_for(iso, &request, VALUE_UNDEFINED);
    TRY(check_stack(iso));
    CallOut call_out;
    call_out_begin(iso, &call_out);
    (key_is_index(sample) ? interceptors_of(o)->indexed.enumerate
                          : interceptors_of(o)->named.enumerate)(&access);
    Value array = TRY(call_out_end(iso, &call_out, (Value){access.call.result.bits}));
    uint64_t length = is_object(array) ? TRY_LENGTH(length_of_array_like(iso, as_object(array))) : 0;
    for (uint64_t i = 0; i < length; i++) {
        TRY(poll_interrupts(iso));
        Value word = TRY(to_property_key(iso, TRY(get_index(iso, as_object(array), i))));
        PropertyDescriptor own;
        if (!key_is_private(key_from_word(word)) &&
            !TRY_BOOL(ordinary_get_own_property(iso, o, key_from_word(word), &own)))
            TRY(value_list_push(iso, keys, word));
    }
    return VALUE_UNDEFINED;
}

static Value own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    TRY(check_access(iso, o));
    TRY(elements_append_keys(iso, o, keys));
    TRY(append_enumerated(iso, o, key_from_index(0), keys));
    TRY(append_named_keys(iso, o, keys));
    return append_enumerated(iso, o, KEY(empty), keys);
}

static Value get_prototype(Isolate *iso, Object *o)
{
    return TRY_BOOL(may_access(iso, o)) ? from_object_or_null(object_prototype(o)) : VALUE_NULL;
}

static Value set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    TRY(check_access(iso, o));
    if (template_of(o)->has_fixed_prototype && prototype != object_prototype(o))
        return REFUSE(iso, refusal, "Immutable prototype object '%V' cannot have their prototype set",
                      from_cell(o));
    return ordinary_set_prototype(iso, o, prototype, refusal);
}

static Value prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal)
{
    TRY(check_access(iso, o));
    return template_of(o)->interceptors ? REFUSE(iso, refusal, "Cannot prevent extensions")
                                        : ordinary_prevent_extensions(iso, o);
}

static const ExoticMethods guarded_methods = {
    .claims_key_of = claims_key,
    .get_own_property = get_own,
    .define_own_property = define_own,
    .has_property = has,
    .get = get,
    .set = set,
    .delete_property = delete_own,
    .own_keys = own_keys,
    .get_prototype = get_prototype,
    .set_prototype = set_prototype,
    .prevent_extensions = prevent_extensions,
};

const ClassInfo GuardedObject_class = {.size = sizeof(HostObject),
                                       .gc.references = REFERENCES(HostObject, callable.realm, fields),
                                       .exotic = &guarded_methods};

void vt_context_set_security_token(vt_isolate *isolate, vt_context context, vt_value token)
{
    Realm *realm = as_pointer(UNWRAP(context));
    STORE(&api_of(isolate)->engine, realm, caches[CACHE_security_token], token ? UNWRAP(token) : VALUE_HOLE);
}

vt_value vt_context_security_token(vt_isolate *isolate, vt_context context)
{
    return vt_handle_new(isolate, (vt_slot){security_token(as_pointer(UNWRAP(context))).bits});
}
