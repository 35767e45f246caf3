// test262.c: the `$262` object that test262 asks of a host. Its agents are in agents.c.
#include "shell/shell.h"

static void test262_create_realm(vt_call *call)
{
    Shell *shell = shell_of(call->isolate);
    vt_context realm = shell_realm_new(shell, true);
    if (!realm)
        return;
    vt_context_enter(shell->iso, realm);
    vt_call_return(call, test262_install(shell));
    vt_context_exit(shell->iso);
}

static void test262_detach_array_buffer(vt_call *call)
{
    vt_value buffer = vt_call_argument(call, 0);
    if (vt_kind_of(buffer) == VT_ARRAY_BUFFER)
        vt_buffer_detach(call->isolate, buffer);
    else
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "Only an ArrayBuffer can be detached");
}

static void test262_eval_script(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value source = vt_to_string(iso, vt_call_argument(call, 0));
    vt_script script = source ? vt_script_compile(iso, source, &(vt_origin){.name = "[evalScript]"}) : NULL;
    if (script)
        vt_call_return(call, vt_script_run(iso, script));
}

static void test262_gc(vt_call *call)
{
    vt_isolate_collect_garbage(call->isolate);
    shell_of(call->isolate)->wants_collection = true;
}

vt_value test262_install(Shell *shell)
{
    static const vt_method methods[] = {
        {"createRealm", 0, test262_create_realm},
        {"detachArrayBuffer", 1, test262_detach_array_buffer},
        {"evalScript", 1, test262_eval_script},
        {"gc", 0, test262_gc},
    };
    vt_value global = vt_host_global(shell->iso);
    vt_value object = vt_host_define_object(shell->iso, global, "$262", COUNT_OF(methods), methods, NULL);
    return object && vt_host_define(shell->iso, object, "global", global) && agents_install(shell, object)
               ? object
               : NULL;
}
