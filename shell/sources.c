// sources.c: reads source files and runs scripts.
#include <stdlib.h>
#include <string.h>

#include "shell/shell.h"

static bool starts_with(vt_utf8 text, const char *prefix)
{
    return strncmp(text.bytes, prefix, strlen(prefix)) == 0;
}

vt_utf8 path_from(vt_isolate *iso, vt_value value)
{
    vt_value string = vt_convert(iso, value, VT_TO_STRING);
    bool is_long = string && vt_string_length(string) >= PATH_MAX;
    vt_utf8 path = string && !is_long ? vt_to_utf8(iso, string) : (vt_utf8){0};
    if (!is_long && (!path.bytes || strlen(path.bytes) == path.length))
        return path;
    vt_utf8_dispose(path);
    vt_throw_error(iso, VT_TYPE_ERROR,
                   is_long ? "The path is too long" : "A path cannot contain a null character");
    return (vt_utf8){0};
}

vt_utf8 source_read(vt_isolate *iso, const char *path)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    vt_utf8 text = vt_host_read_file(iso, path);
    if (!text.bytes)
        return text;
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF")) {
        vt_utf8_dispose(text);
        vt_throw_error(iso, VT_PLAIN_ERROR, "Cannot read '%s': It is UTF-16, not UTF-8", path);
        return (vt_utf8){0};
    }
    if (starts_with(text, byte_order_mark)) {
        text.length -= strlen(byte_order_mark);
        memmove(text.bytes, text.bytes + strlen(byte_order_mark), text.length + 1);
    }
    return text;
}

vt_value source_read_string(vt_isolate *iso, const char *path)
{
    vt_utf8 text = source_read(iso, path);
    vt_value string = text.bytes ? vt_string_from_utf8(iso, text.bytes, text.length) : NULL;
    vt_utf8_dispose(text);
    return string;
}

vt_value source_run(vt_isolate *iso, const char *bytes, size_t length, vt_origin origin)
{
    vt_script script = vt_script_compile_utf8(iso, bytes, length, &origin);
    return script ? vt_script_run(iso, script) : NULL;
}

// The directive gets a line of its own, so that columns stay as they are.
static vt_script compile_strict(vt_isolate *iso, vt_utf8 text, const char *path)
{
    static const char directive[] = "\"use strict\";\n";
    size_t added = sizeof(directive) - 1;
    char *source = malloc(added + text.length);
    if (!source) {
        vt_throw_error(iso, VT_RANGE_ERROR, "'%s' is too large", path);
        return NULL;
    }
    memcpy(source, directive, added);
    memcpy(source + added, text.bytes, text.length);
    if (starts_with(text, "#!"))
        memset(source + added, '/', 2);
    vt_script script = vt_script_compile_utf8(iso, source, added + text.length,
                                              &(vt_origin){.name = path, .line_offset = -1});
    free(source);
    return script;
}

vt_value source_run_file(vt_isolate *iso, const char *path, bool strict)
{
    vt_utf8 text = source_read(iso, path);
    if (!text.bytes)
        return NULL;
    vt_script script = strict
                           ? compile_strict(iso, text, path)
                           : vt_script_compile_utf8(iso, text.bytes, text.length, &(vt_origin){.name = path});
    vt_utf8_dispose(text);
    return script ? vt_script_run(iso, script) : NULL;
}
