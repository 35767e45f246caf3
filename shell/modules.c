// modules.c: loads modules from files, and keeps each for its context, real path and type.
//
// A module's name is its real path, so a specifier resolves the same way whatever the working directory is.
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "shell/shell.h"

// The modules of one file: a list, of which the tree holds the first.
typedef struct LoadedModule {
    char *path;
    bool is_json;
    vt_persistent *context, *module;
    struct LoadedModule *next;
} LoadedModule;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const LoadedModule *)a)->path, ((const LoadedModule *)b)->path);
}

static void free_loaded(void *first)
{
    for (LoadedModule *loaded = first, *next; loaded; loaded = next) {
        next = loaded->next;
        free(loaded->path);
        free(loaded);
    }
}

void modules_dispose(Shell *shell) { tdestroy(shell->modules, free_loaded); }

static vt_module find_loaded(vt_isolate *iso, char *path, bool is_json)
{
    LoadedModule **first = tfind(&(LoadedModule){.path = path}, &shell_of(iso)->modules, compare_paths);
    for (LoadedModule *loaded = first ? *first : NULL; loaded; loaded = loaded->next) {
        if (loaded->is_json == is_json &&
            vt_handle_is_same(vt_persistent_get(iso, loaded->context), vt_context_current(iso)))
            return vt_persistent_get(iso, loaded->module);
    }
    return NULL;
}

static void remember(vt_isolate *iso, vt_context context, const char *path, bool is_json, vt_module module)
{
    LoadedModule *loaded = allocated(malloc(sizeof(*loaded)));
    *loaded = (LoadedModule){allocated(strdup(path)), is_json, vt_persistent_new(iso, context),
                             vt_persistent_new(iso, module), NULL};
    LoadedModule **first = allocated(tsearch(loaded, &shell_of(iso)->modules, compare_paths));
    if (*first != loaded) {
        loaded->next = (*first)->next;
        (*first)->next = loaded;
    }
}

static void save_file(const void *node, VISIT visit, void *state)
{
    vt_isolate *iso = ((SavedState *)state)->shell->iso;
    if (visit != leaf && visit != postorder)
        return;
    for (const LoadedModule *loaded = *(LoadedModule *const *)node; loaded; loaded = loaded->next) {
        saved_state_put(state, vt_persistent_get(iso, loaded->context));
        saved_state_put(state, vt_persistent_get(iso, loaded->module));
    }
}

void modules_save(SavedState *state) { twalk_r(state->shell->modules, save_file, state); }

void modules_restore(SavedState *state)
{
    vt_isolate *iso = state->shell->iso;
    for (vt_context context; (context = saved_state_take(state));) {
        vt_module module = saved_state_take(state);
        vt_utf8 path = vt_to_utf8(iso, vt_module_name(iso, module));
        remember(iso, context, allocated(path.bytes), !vt_module_script(iso, module), module);
        vt_utf8_dispose(path);
    }
}

static vt_module compile_file(vt_isolate *iso, const char *path, bool is_json)
{
    if (is_json) {
        vt_value source = source_read_string(iso, path);
        return source ? vt_module_new_json(iso, path, source) : NULL;
    }
    vt_utf8 text = source_read(iso, path);
    vt_module module =
        text.bytes ? vt_module_compile_utf8(iso, text.bytes, text.length, &(vt_origin){.name = path}) : NULL;
    vt_utf8_dispose(text);
    return module;
}

static vt_module load_module(vt_isolate *iso, char *real_path, bool is_json)
{
    vt_module module = find_loaded(iso, real_path, is_json);
    if (module)
        return module;
    module = compile_file(iso, real_path, is_json);
    if (module)
        remember(iso, vt_context_current(iso), real_path, is_json, module);
    return module;
}

// Whether the import's attributes ask for JSON.
static vt_maybe wants_json(vt_isolate *iso, vt_value attributes)
{
    vt_value keys = vt_object_own_keys(iso, attributes);
    if (!keys)
        return VT_THROWN;
    if (vt_array_length(keys) == 0)
        return VT_NO;
    vt_value type = vt_object_get_named(iso, attributes, "type");
    if (!type)
        return VT_THROWN;
    if (vt_array_length(keys) > 1 || vt_is_undefined(type))
        vt_throw_error(iso, VT_SYNTAX_ERROR, "The only supported import attribute is 'type'");
    else if (!vt_strict_equals(iso, type, vt_string_new(iso, "json")))
        vt_throw_error(iso, VT_TYPE_ERROR, "The only supported import type is 'json'");
    else
        return VT_YES;
    return VT_THROWN;
}

static vt_module resolve_against(vt_isolate *iso, vt_value specifier, vt_value attributes,
                                 vt_value referrer_name)
{
    vt_maybe is_json = wants_json(iso, attributes);
    if (is_json == VT_THROWN)
        return NULL;
    vt_utf8 wanted = path_from(iso, specifier),
            referrer = wanted.bytes ? vt_to_utf8(iso, referrer_name) : wanted;
    char path[PATH_MAX];
    bool found = wanted.bytes && referrer.bytes && resolve_specifier(iso, wanted.bytes, referrer.bytes, path);
    vt_module module = found ? load_module(iso, path, is_json) : NULL;
    vt_utf8_dispose(wanted);
    vt_utf8_dispose(referrer);
    return module;
}

static vt_module resolve(vt_isolate *iso, vt_value specifier, vt_value attributes, vt_module referrer)
{
    vt_value name = vt_module_name(iso, referrer);
    return name ? resolve_against(iso, specifier, attributes, name) : NULL;
}

static vt_value on_import(vt_isolate *iso, vt_value specifier, vt_value attributes, vt_value referrer_name)
{
    vt_module module = resolve_against(iso, specifier, attributes, referrer_name);
    return module ? vt_module_import(iso, module, resolve) : NULL;
}

static bool set_text(vt_isolate *iso, vt_value object, const char *name, const char *bytes, size_t length)
{
    vt_value text = vt_string_from_utf8(iso, bytes, length);
    return text && vt_object_set_named(iso, object, name, text);
}

static bool set_file_url(vt_isolate *iso, vt_value meta, const char *path)
{
    char url[3 * PATH_MAX + 16] = "file://";
    char *end = url + strlen(url);
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        end +=
            snprintf(end, 4, isalnum(*byte) || strchr("/-._!$&'()*+,:;=@", *byte) ? "%c" : "%%%02X", *byte);
    return set_text(iso, meta, "url", url, (size_t)(end - url));
}

static void on_import_meta(vt_isolate *iso, vt_module module, vt_value meta)
{
    vt_value name = vt_module_name(iso, module);
    vt_utf8 path = name ? vt_to_utf8(iso, name) : (vt_utf8){0};
    if (!path.bytes)
        return;
    size_t folder_length = (size_t)(strrchr(path.bytes, '/') - path.bytes);
    if (set_text(iso, meta, "dirname", path.bytes, folder_length ? folder_length : 1) &&
        vt_object_set_named(iso, meta, "filename", name) && path.length < PATH_MAX)
        set_file_url(iso, meta, path.bytes);
    vt_utf8_dispose(path);
}

void modules_install(Shell *shell)
{
    vt_isolate_on_import(shell->iso, on_import);
    vt_isolate_on_import_meta(shell->iso, on_import_meta);
}

vt_value modules_run_file(vt_isolate *iso, const char *path)
{
    char real_path[PATH_MAX];
    if (!realpath(path, real_path)) {
        vt_throw_error(iso, VT_PLAIN_ERROR, "Cannot read '%s': %s", path, strerror(errno));
        return NULL;
    }
    vt_module module = load_module(iso, real_path, false);
    return module && vt_module_link(iso, module, resolve) ? vt_module_evaluate(iso, module) : NULL;
}
