// support.c: helpers that the host features and the shell share.
#include "host/support.h"

bool vt_host_write(vt_isolate *iso, vt_value value, FILE *out)
{
    vt_value string = vt_is_string(value) ? value : vt_to_string(iso, value);
    if (!string)
        return false;
    char bytes[4096];
    for (size_t done = 0, length = vt_string_length(string), read; done < length; done += read) {
        fwrite(bytes, 1, vt_string_write(iso, string, done, VT_UTF8, bytes, sizeof bytes, &read), out);
        if (!read || (done && vt_isolate_termination(iso)))
            return false;
    }
    return true;
}

bool vt_host_define(vt_isolate *iso, vt_value object, const char *name, vt_value value)
{
    vt_value key = value ? vt_string_new(iso, name) : NULL;
    return key && vt_object_define(iso, object, key, value, VT_WRITABLE | VT_CONFIGURABLE);
}

vt_value vt_host_define_object(vt_isolate *iso, vt_value owner, const char *name, size_t count,
                               const vt_method *methods, void *data)
{
    vt_value object = vt_object_new(iso);
    bool ok = vt_object_define_methods(iso, object, count, methods, data) &&
              vt_host_define(iso, owner, name, object);
    return ok ? object : NULL;
}

vt_value vt_host_global(vt_isolate *iso) { return vt_context_global(iso, vt_context_current(iso)); }

bool vt_host_define_tag(vt_isolate *iso, vt_value object, const char *tag)
{
    return vt_object_define(iso, object, vt_symbol_well_known(iso, "toStringTag"), vt_string_new(iso, tag),
                            VT_CONFIGURABLE);
}

bool vt_host_require_argument(const vt_call *call, const char *name)
{
    if (!call->argument_count)
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "The \"%s\" argument must be specified", name);
    return call->argument_count;
}

vt_value vt_host_error_new(vt_isolate *iso, const char *message)
{
    vt_try_catch attempt;
    vt_try_begin(iso, &attempt);
    vt_throw_error(iso, VT_PLAIN_ERROR, "%s", message);
    vt_value error = vt_try_exception(iso, &attempt);
    vt_try_end(iso, &attempt);
    return error;
}

void vt_host_throw_web_error(vt_isolate *iso, WebError code, const char *message)
{
    vt_value error = vt_host_error_new(iso, message);
    const char *name = code == WEB_DATA_CLONE_ERROR ? "DataCloneError" : "InvalidCharacterError";
    if (error && vt_host_define(iso, error, "name", vt_string_new(iso, name)) &&
        vt_host_define(iso, error, "code", vt_int32_new(iso, code)))
        vt_throw(iso, error);
}
