// realms.c: d8's `Realm`: further contexts in the same isolate, known by number. The first context is 0.
#include <stdlib.h>

#include "shell/shell.h"

static size_t add_realm(Shell *shell, vt_context context)
{
    Realms *realms = &shell->realms;
    realms->contexts = make_room(realms->contexts, realms->count, &realms->capacity, sizeof(vt_persistent *));
    realms->contexts[realms->count] = context ? vt_persistent_new(shell->iso, context) : NULL;
    return realms->count++;
}

// The first context joins the list only when a script uses it.
static Realms *realms_of(vt_isolate *iso)
{
    Shell *shell = shell_of(iso);
    if (shell->realms.count == 0)
        add_realm(shell, shell->context);
    return &shell->realms;
}

// Where the realm that the first argument numbers is kept. Throws.
static vt_persistent **realm_argument(const vt_call *call)
{
    Realms *realms = realms_of(call->isolate);
    vt_value argument = vt_call_argument(call, 0);
    double index = vt_is_number(argument) ? vt_number_value(argument) : -1;
    if (index >= 0 && index < (double)realms->count && realms->contexts[(size_t)index])
        return &realms->contexts[(size_t)index];
    vt_throw_error(call->isolate, VT_TYPE_ERROR, "Invalid realm index");
    return NULL;
}

vt_context shell_realm_new(Shell *shell, bool shares_access)
{
    vt_isolate *iso = shell->iso;
    vt_context context = vt_context_new(iso);
    if (shares_access)
        vt_context_set_security_token(iso, context, vt_context_security_token(iso, vt_context_current(iso)));
    vt_context_enter(iso, context);
    bool ok = globals_install(shell);
    vt_context_exit(iso);
    return ok ? context : NULL;
}

static void create(vt_call *call, bool shares_access)
{
    Shell *shell = shell_of(call->isolate);
    realms_of(shell->iso);
    vt_context context = shell_realm_new(shell, shares_access);
    if (context)
        vt_call_return(call, vt_number_new(shell->iso, (double)add_realm(shell, context)));
}

static void realm_create(vt_call *call) { create(call, false); }

static void realm_create_with_access(vt_call *call) { create(call, true); }

static void realm_current(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    Realms *realms = realms_of(iso);
    for (size_t i = 0; i < realms->count; i++) {
        if (realms->contexts[i] &&
            vt_handle_is_same(vt_persistent_get(iso, realms->contexts[i]), vt_context_current(iso)))
            vt_call_return(call, vt_number_new(iso, (double)i));
    }
}

static void realm_global(vt_call *call)
{
    vt_persistent **realm = realm_argument(call);
    if (realm)
        vt_call_return(call, vt_context_global(call->isolate, vt_persistent_get(call->isolate, *realm)));
}

static void realm_eval(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value source = vt_to_string(iso, vt_call_argument(call, 1));
    vt_persistent **realm = source ? realm_argument(call) : NULL;
    if (!realm)
        return;
    vt_context_enter(iso, vt_persistent_get(iso, *realm));
    vt_script script = vt_script_compile(iso, source, &(vt_origin){.name = "[Realm.eval]"});
    if (script)
        vt_call_return(call, vt_script_run(iso, script));
    vt_context_exit(iso);
}

static void realm_dispose(vt_call *call)
{
    vt_persistent **realm = realm_argument(call);
    if (realm == realms_of(call->isolate)->contexts) {
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "The first realm cannot be disposed of");
    } else if (realm) {
        vt_persistent_dispose(call->isolate, *realm);
        *realm = NULL;
    }
}

bool realms_install(vt_isolate *iso)
{
    static const vt_method methods[] = {
        {"create", 0, realm_create},   {"createAllowCrossRealmAccess", 0, realm_create_with_access},
        {"current", 0, realm_current}, {"global", 1, realm_global},
        {"eval", 2, realm_eval},       {"dispose", 1, realm_dispose},
    };
    return vt_host_define_object(iso, vt_host_global(iso), "Realm", COUNT_OF(methods), methods, NULL);
}

void realms_save(SavedState *state)
{
    vt_isolate *iso = state->shell->iso;
    const Realms *realms = &state->shell->realms;
    saved_state_put(state, vt_number_new(iso, (double)realms->count));
    for (size_t i = 0; i < realms->count; i++)
        saved_state_put(state,
                        realms->contexts[i] ? vt_persistent_get(iso, realms->contexts[i]) : vt_undefined());
}

bool realms_restore(SavedState *state)
{
    Shell *shell = state->shell;
    bool ok = true;
    for (size_t left = (size_t)vt_number_value(saved_state_take(state)); left && ok; left--) {
        const void *saved = saved_state_take(state);
        vt_context context = vt_is_undefined(saved) ? NULL : saved;
        add_realm(shell, context);
        if (context) {
            vt_context_enter(shell->iso, context);
            ok = globals_renew(shell);
            vt_context_exit(shell->iso);
        }
    }
    return ok;
}
