// globals.c: print, read, load, quit and the shell's other globals.
#include <string.h>

#include "shell/shell.h"

static void write_arguments(const vt_call *call, FILE *out)
{
    // Keeps the lines of workers apart.
    flockfile(out);
    bool ok = true;
    for (uint32_t i = 0; ok && i < call->argument_count; i++) {
        if (i > 0)
            fputc(' ', out);
        ok = vt_host_write(call->isolate, &call->arguments[i], out);
    }
    if (ok)
        fputc('\n', out);
    funlockfile(out);
}

static void global_print(vt_call *call) { write_arguments(call, stdout); }

static void global_print_err(vt_call *call)
{
    fflush(stdout);
    write_arguments(call, stderr);
}

static vt_value read_binary(vt_isolate *iso, const char *path)
{
    vt_utf8 contents = vt_host_read_file(iso, path);
    vt_value buffer = contents.bytes ? vt_buffer_new(iso, contents.length) : NULL;
    if (buffer && contents.length > 0)
        memcpy(vt_buffer_data(iso, buffer), contents.bytes, contents.length);
    vt_utf8_dispose(contents);
    return buffer;
}

static vt_value load_script(vt_isolate *iso, const char *path) { return source_run_file(iso, path, false); }

static vt_value with_path(vt_isolate *iso, vt_value argument, vt_value (*action)(vt_isolate *, const char *))
{
    vt_utf8 path = path_from(iso, argument);
    vt_value result = path.bytes ? action(iso, path.bytes) : NULL;
    vt_utf8_dispose(path);
    return result;
}

static void global_read(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    bool is_binary = vt_strict_equals(iso, vt_call_argument(call, 1), vt_string_new(iso, "binary"));
    vt_call_return(call,
                   with_path(iso, vt_call_argument(call, 0), is_binary ? read_binary : source_read_string));
}

static void global_load(vt_call *call)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!with_path(call->isolate, &call->arguments[i], load_script))
            return;
    }
}

static void global_load_addon(vt_call *call)
{
    vt_call_return(call, with_path(call->isolate, vt_call_argument(call, 0), addons_load));
}

static void global_quit(vt_call *call)
{
    int32_t code;
    if (vt_to_int32(call->isolate, vt_call_argument(call, 0), &code))
        shell_exit(code);
}

static vt_value script_arguments(vt_isolate *iso, char **words)
{
    vt_value array = vt_array_new(iso, 0, NULL);
    for (uint32_t i = 0; words[i]; i++) {
        vt_value word = vt_string_new(iso, words[i]);
        if (!word || !vt_object_set_index(iso, array, i, word))
            return NULL;
    }
    return array;
}

static bool define_arguments(const Shell *shell)
{
    vt_isolate *iso = shell->iso;
    // test262 expects that the global scope has no `arguments`.
    char **words = shell->options->script_arguments;
    return (shell->options->test262 && !words[0]) ||
           vt_host_define(iso, vt_host_global(iso), "arguments", script_arguments(iso, words));
}

bool globals_install(Shell *shell)
{
    static const vt_method functions[] = {
        {"print", 0, global_print},          {"printErr", 0, global_print_err}, {"read", 1, global_read},
        {"readfile", 1, global_read},        {"load", 1, global_load},          {"quit", 1, global_quit},
        {"loadAddon", 1, global_load_addon},
    };
    vt_isolate *iso = shell->iso;
    vt_value global = vt_host_global(iso);
    if (!vt_object_define_methods(iso, global, COUNT_OF(functions), functions, NULL) ||
        !vt_host_install_console(iso) || !vt_host_install_performance(iso) ||
        !vt_host_install_encoding(iso) || !vt_host_install_structured_clone(iso) ||
        !vt_host_install_queue_microtask(iso))
        return false;
    if (!timers_install(iso) || !workers_install(shell) || !realms_install(iso))
        return false;
    return define_arguments(shell);
}

bool globals_renew(Shell *shell)
{
    // A script may have made `arguments` its own, or frozen the global object.
    vt_try_catch ignored;
    vt_try_begin(shell->iso, &ignored);
    define_arguments(shell);
    vt_try_end(shell->iso, &ignored);
    return vt_host_restart_performance(shell->iso);
}
