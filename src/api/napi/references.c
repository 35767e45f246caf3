// references.c: references and finalizers, and what is built on them: wraps, externals, type tags, instance
// data and deferred promises.
//
// Invariants:
// - A reference is on its environment's `finalizing_references` while it has something to do at the end, and
//   otherwise on `references`.
// - A finalizer may run scripts, so it waits for a task, or see env_check_garbage(). Only an experimental
// addon's, which has promised not
//   to, runs as a weak callback.
#include <stdlib.h>

#include "api/napi/env.h"

struct napi_ref__ {
    Link link;
    Event event;
    napi_env env;
    vt_persistent *target; // null once it is gone; weak while `count` is zero
    Finalizer finalizer;
    uint32_t count;
    bool is_addons;  // the addon deletes it; otherwise it goes with its target
    bool is_due;     // `event` has been posted
    bool is_buffers; // see env_detach_at_end()
};

// A cell of Bytes, under a private symbol of the wrapped object.
typedef struct {
    Cell cell;
    void *pointer;
    napi_ref reference; // null if it has none
} Wrap;

// Likewise for a type tag.
typedef struct {
    Cell cell;
    napi_type_tag tag;
} TypeTag;

// Null if the object has none.
static void *private_record(Value object, Atom symbol)
{
    return is_object(object) ? as_pointer(object_get_private(as_object(object), atom_key(symbol))) : NULL;
}

// Throws.
static void *add_private_record(napi_env env, napi_value object, Atom symbol, size_t size)
{
    API_ENTER(env->isolate);
    void *record = cell_new(iso, CELL_Bytes, size);
    Value added = object_set_private(iso, as_object(value_of(object)), atom_key(symbol), from_cell(record));
    return api_status(iso, added) ? record : NULL;
}

// A hole if it is gone, which it may be before the weak callback has run.
static Value peek_target(napi_ref reference)
{
    return reference->target ? (Value){((const vt_slot *)reference->target)->bits} : VALUE_HOLE;
}

static bool has_target(napi_ref reference) { return !is_hole(peek_target(reference)); }

// The object may outlive the reference, and its wrap then must not lead there.
static void drop_target(napi_ref reference)
{
    Wrap *wrap = has_target(reference) ? private_record(peek_target(reference), SYM_addon_wrap) : NULL;
    if (wrap && wrap->reference == reference)
        wrap->reference = NULL;
    vt_persistent_dispose(reference->env->isolate, reference->target);
    reference->target = NULL;
}

static void reference_free(napi_ref reference)
{
    drop_target(reference);
    list_remove(&reference->link);
    reference->finalizer.callback = NULL;
    reference->is_addons = false;
    if (!reference->is_due)
        env_free(reference->env, reference, sizeof *reference);
}

// Takes the finalizer out. The reference may be gone afterwards.
static Finalizer retire(napi_ref reference)
{
    Finalizer finalizer = reference->finalizer;
    if (!reference->is_addons) {
        reference_free(reference);
        return finalizer;
    }
    reference->finalizer.callback = NULL;
    list_remove(&reference->link);
    list_append(&reference->env->references, &reference->link);
    return finalizer;
}

static void run_finalizer(napi_env env, Finalizer finalizer)
{
    if (!finalizer.callback)
        return;
    Turn turn = turn_begin(env);
    finalizer.callback(env, finalizer.data, finalizer.hint);
    turn_end(env, turn);
}

static void finalize_due_reference(Event *event)
{
    napi_ref reference = CONTAINER_OF(event, struct napi_ref__, event);
    napi_env env = reference->env;
    reference->is_due = false;
    run_finalizer(env, retire(reference));
}

static void on_target_dead(vt_isolate *isolate, const vt_weak_info *info)
{
    napi_ref reference = info->data;
    napi_env env = reference->env;
    drop_target(reference);
    if (reference->finalizer.callback && env->version != EXPERIMENTAL_NAPI_VERSION) {
        reference->is_due = true;
        reference->event = (Event){.run = finalize_due_reference, .garbage = sizeof *reference};
        group_post(env->group, &reference->event);
        return;
    }
    Finalizer finalizer = retire(reference);
    if (finalizer.callback)
        finalizer.callback(env, finalizer.data, finalizer.hint);
}

static bool can_be_weak(Value v) { return is_object(v) || is_symbol(v); }

// A primitive is let go of at once.
static void weaken(napi_ref reference)
{
    if (can_be_weak(peek_target(reference)))
        vt_persistent_make_weak(reference->env->isolate, reference->target, on_target_dead, reference);
    else
        drop_target(reference);
}

// `target` may be empty.
static napi_ref reference_new(napi_env env, vt_value target, struct napi_ref__ fields)
{
    napi_ref reference = env_alloc(env, sizeof *reference);
    *reference = fields;
    reference->env = env;
    reference->target = target ? vt_persistent_new(env->isolate, target) : NULL;
    bool has_ending = fields.finalizer.callback || fields.is_buffers;
    list_append(has_ending ? &env->finalizing_references : &env->references, &reference->link);
    if (has_ending)
        env_check_garbage(env);
    if (target && fields.count == 0)
        weaken(reference);
    return reference;
}

// With `result` the reference is the addon's. Null if there is no need for one.
static napi_ref watch(napi_env env, vt_value target, Finalizer finalizer, napi_ref *result)
{
    if (!finalizer.callback && !result)
        return NULL;
    napi_ref reference =
        reference_new(env, target, (struct napi_ref__){.finalizer = finalizer, .is_addons = result});
    SET_OPTIONAL(result, reference);
    return reference;
}

void env_detach_at_end(napi_env env, vt_value buffer)
{
    reference_new(env, buffer, (struct napi_ref__){.is_buffers = true});
}

// Empty if it is gone.
static vt_value target_of(napi_ref reference)
{
    return reference->target ? vt_persistent_get(reference->env->isolate, reference->target) : NULL;
}

bool env_finalize_newest(napi_env env)
{
    if (list_is_empty(&env->finalizing_references))
        return false;
    napi_ref reference = CONTAINER_OF(env->finalizing_references.previous, struct napi_ref__, link);
    vt_scope scope = vt_scope_open(env->isolate);
    vt_value buffer = reference->is_buffers ? target_of(reference) : NULL;
    drop_target(reference);
    run_finalizer(env, retire(reference));
    if (buffer)
        vt_buffer_detach(env->isolate, buffer);
    vt_scope_close(env->isolate, scope);
    return true;
}

void env_free_references(napi_env env)
{
    for (Link *link = env->references.next, *next; link != &env->references; link = next) {
        next = link->next;
        reference_free(CONTAINER_OF(link, struct napi_ref__, link));
    }
}

napi_status napi_create_reference(napi_env env, napi_value value, uint32_t count, napi_ref *result)
{
    ENV_CHECK(value && result && (env->version >= LATEST_NAPI_VERSION || can_be_weak(value_of(value))));
    *result = reference_new(env, local(value), (struct napi_ref__){.count = count, .is_addons = true});
    return env_status(env, napi_ok);
}

// The destructors of an addon's statics come here after the environment, and with it the reference, is gone.
napi_status napi_delete_reference(napi_env env, napi_ref reference)
{
    if (env && !env->group)
        return napi_ok;
    ENV_CHECK(reference);
    reference_free(reference);
    return env_status(env, napi_ok);
}

napi_status napi_reference_ref(napi_env env, napi_ref reference, uint32_t *result)
{
    ENV_CHECK(reference);
    if (has_target(reference) && reference->count++ == 0)
        vt_persistent_make_strong(env->isolate, reference->target);
    SET_OPTIONAL(result, has_target(reference) ? reference->count : 0);
    return env_status(env, napi_ok);
}

napi_status napi_reference_unref(napi_env env, napi_ref reference, uint32_t *result)
{
    ENV_CHECK(reference);
    REQUIRE(reference->count > 0, napi_generic_failure);
    if (--reference->count == 0 && reference->target)
        weaken(reference);
    SET_OPTIONAL(result, reference->count);
    return env_status(env, napi_ok);
}

napi_status napi_get_reference_value(napi_env env, napi_ref reference, napi_value *result)
{
    ENV_CHECK(reference && result);
    *result = vt_value_to_napi(target_of(reference));
    return env_status(env, napi_ok);
}

napi_status napi_add_finalizer(napi_env env, napi_value object, void *data, napi_finalize finalize,
                               void *hint, napi_ref *result)
{
    ENV_CHECK(object && is_object(value_of(object)) && finalize);
    watch(env, local(object), (Finalizer){finalize, data, hint}, result);
    return env_status(env, napi_ok);
}

napi_status napi_wrap(napi_env env, napi_value object, void *pointer, napi_finalize finalize, void *hint,
                      napi_ref *result)
{
    ENV_ENTER_SCRIPT(object && is_object(value_of(object)) &&
                     !private_record(value_of(object), SYM_addon_wrap) && (finalize || !result));
    Wrap *wrap = add_private_record(env, object, SYM_addon_wrap, sizeof(Wrap));
    REQUIRE(wrap, napi_pending_exception);
    wrap->pointer = pointer;
    wrap->reference = watch(env, local(object), (Finalizer){finalize, pointer, hint}, result);
    return env_status(env, napi_ok);
}

napi_status napi_unwrap(napi_env env, napi_value object, void **result)
{
    ENV_ENTER_SCRIPT(object && result);
    const Wrap *wrap = private_record(value_of(object), SYM_addon_wrap);
    REQUIRE(wrap, napi_invalid_arg);
    *result = wrap->pointer;
    return env_status(env, napi_ok);
}

napi_status napi_remove_wrap(napi_env env, napi_value object, void **result)
{
    ENV_ENTER_SCRIPT(object);
    const Wrap *wrap = private_record(value_of(object), SYM_addon_wrap);
    REQUIRE(wrap, napi_invalid_arg);
    SET_OPTIONAL(result, wrap->pointer);
    if (wrap->reference)
        retire(wrap->reference);
    return env_done(env,
                    vt_object_set_private(isolate, local(object), atom_handle(env, SYM_addon_wrap), NULL));
}

napi_status napi_create_external(napi_env env, void *pointer, napi_finalize finalize, void *hint,
                                 napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    vt_value external = vt_external_new(isolate, pointer);
    vt_object_restrict(isolate, external, VT_NOT_EXTENSIBLE);
    watch(env, external, (Finalizer){finalize, pointer, hint}, NULL);
    return env_give(env, external, result);
}

napi_status napi_get_value_external(napi_env env, napi_value external, void **result)
{
    ENV_CHECK(external && result && is_object_of(value_of(external), CLASS_External));
    *result = vt_external_value(local(external));
    return env_status(env, napi_ok);
}

napi_status napi_type_tag_object(napi_env env, napi_value target, const napi_type_tag *tag)
{
    ENV_ENTER_SCRIPT(target);
    vt_value object = env_to_object(env, target);
    REQUIRE(object, napi_pending_exception);
    REQUIRE(tag && !private_record((Value){object->bits}, SYM_addon_tag), napi_invalid_arg);
    TypeTag *record = add_private_record(env, vt_value_to_napi(object), SYM_addon_tag, sizeof(TypeTag));
    if (record)
        record->tag = *tag;
    return env_done(env, record);
}

napi_status napi_check_object_type_tag(napi_env env, napi_value target, const napi_type_tag *tag,
                                       bool *result)
{
    ENV_ENTER_SCRIPT(target);
    vt_value object = env_to_object(env, target);
    REQUIRE(object, napi_pending_exception);
    REQUIRE(tag && result, napi_invalid_arg);
    const TypeTag *record = private_record((Value){object->bits}, SYM_addon_tag);
    *result = record && record->tag.lower == tag->lower && record->tag.upper == tag->upper;
    return env_status(env, napi_ok);
}

// The finalizer of the data that it replaces never runs.
napi_status napi_set_instance_data(napi_env env, void *data, napi_finalize finalize, void *hint)
{
    ENV_CHECK(true);
    if (env->instance_data)
        reference_free(env->instance_data);
    env->instance_data =
        reference_new(env, NULL, (struct napi_ref__){.finalizer = {finalize, data, hint}, .is_addons = true});
    return env_status(env, napi_ok);
}

napi_status napi_get_instance_data(napi_env env, void **result)
{
    ENV_CHECK(result);
    *result = env->instance_data ? env->instance_data->finalizer.data : NULL;
    return env_status(env, napi_ok);
}

// A napi_deferred is a reference to its promise.
napi_status napi_create_promise(napi_env env, napi_deferred *deferred, napi_value *result)
{
    ENV_ENTER_SCRIPT(deferred && result);
    vt_value promise = vt_promise_new(isolate);
    *deferred = (napi_deferred)reference_new(env, promise, (struct napi_ref__){.count = 1});
    return env_give(env, promise, result);
}

static napi_status settle(napi_env env, napi_deferred deferred, napi_value value, bool is_rejection)
{
    ENV_ENTER_SCRIPT(deferred && value);
    vt_value promise = target_of((napi_ref)deferred);
    reference_free((napi_ref)deferred);
    if (is_rejection)
        vt_promise_reject(isolate, promise, local(value));
    return env_done(env, is_rejection || vt_promise_resolve(isolate, promise, local(value)));
}

napi_status napi_resolve_deferred(napi_env env, napi_deferred deferred, napi_value value)
{
    return settle(env, deferred, value, false);
}

napi_status napi_reject_deferred(napi_env env, napi_deferred deferred, napi_value reason)
{
    return settle(env, deferred, reason, true);
}

// Its memory is not the isolate's, which it may outlive.
struct Finalization {
    Event event;
    AddonGroup *group;
    napi_env env;
    Finalizer finalizer;
};

static void finalization_free(Finalization *finalization)
{
    group_release(finalization->group);
    free(finalization);
}

static void run_finalization(Event *event)
{
    Finalization *finalization = CONTAINER_OF(event, Finalization, event);
    run_finalizer(finalization->env, finalization->finalizer);
    finalization_free(finalization);
}

Finalization *finalization_new(napi_env env, Finalizer finalizer, size_t size)
{
    env_check_garbage(env);
    Finalization *finalization = malloc(sizeof *finalization);
    if (finalization)
        *finalization = (Finalization){{.run = run_finalization, .garbage = sizeof *finalization + size},
                                       group_retain(env->group),
                                       env,
                                       finalizer};
    return finalization;
}

void finalization_post(Finalization *finalization, bool runs_without_env)
{
    if (group_post(finalization->group, &finalization->event))
        return;
    if (runs_without_env)
        finalization->finalizer.callback(NULL, finalization->finalizer.data, finalization->finalizer.hint);
    finalization_free(finalization);
}

napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize, void *data, void *hint)
{
    ENV_CHECK(true);
    Finalization *finalization = finalization_new(env, (Finalizer){finalize, data, hint}, 0);
    REQUIRE(finalization, napi_generic_failure);
    finalization_post(finalization, false);
    return env_status(env, napi_ok);
}
