// run_file.c: runs a script file, gives it `console` and a `readfile` function, and reports its exception.
#include "vtwin.h"
#include "vtwin/host.h"

static vt_value read_text(vt_isolate *iso, const char *path)
{
    vt_utf8 contents = vt_host_read_file(iso, path);
    vt_value text = contents.bytes ? vt_string_from_utf8(iso, contents.bytes, contents.length) : NULL;
    vt_utf8_dispose(contents);
    return text;
}

// readfile(path). If a step throws, returning is enough to pass the exception to the script.
static void readfile(vt_call *call)
{
    vt_utf8 path = vt_to_utf8(call->isolate, vt_call_argument(call, 0));
    if (path.bytes)
        vt_call_return(call, read_text(call->isolate, path.bytes));
    vt_utf8_dispose(path);
}

static bool run_file(vt_isolate *iso, const char *path)
{
    vt_value global = vt_context_global(iso, vt_context_current(iso));
    if (!vt_host_install_console(iso) ||
        !vt_object_set_named(iso, global, "readfile", vt_function_new(iso, "readfile", 1, readfile, NULL)))
        return false;
    vt_value source = read_text(iso, path);
    vt_script script = source ? vt_script_compile(iso, source, &(vt_origin){.name = path}) : NULL;
    return script && vt_script_run(iso, script) && vt_isolate_run_jobs(iso);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: %s FILE\n", argv[0]);
        return 2;
    }
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = platform ? vt_isolate_new(platform, NULL) : NULL;
    if (!iso)
        return 1;
    vt_scope scope = vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));

    vt_try_catch try_catch;
    vt_try_begin(iso, &try_catch);
    bool succeeded = run_file(iso, argv[1]);
    vt_value exception = vt_try_exception(iso, &try_catch);
    if (exception)
        vt_host_report_exception(iso, exception, vt_try_message(iso, &try_catch));
    vt_try_end(iso, &try_catch);

    vt_context_exit(iso);
    vt_scope_close(iso, scope);
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return succeeded ? 0 : 1;
}
