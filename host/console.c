// console.c: `console.log` and its siblings.
#include <math.h>
#include <string.h>

#include "host/support.h"

static bool write_argument(vt_isolate *iso, vt_value value, FILE *out)
{
    return vt_is_string(value) ? vt_host_write(iso, value, out) : vt_host_inspect(iso, value, out);
}

static bool write_number(vt_isolate *iso, vt_value value, bool as_integer, FILE *out)
{
    vt_kind kind = vt_kind_of(value);
    if (kind == VT_BIGINT)
        return vt_host_inspect(iso, value, out);
    double number = NAN;
    if (kind != VT_SYMBOL && !vt_to_number(iso, value, &number))
        return false;
    return vt_host_inspect(iso, vt_number_new(iso, as_integer ? trunc(number) : number), out);
}

static bool write_specified(vt_isolate *iso, char specifier, vt_value value, FILE *out)
{
    switch (specifier) {
    case 's': return write_argument(iso, value, out);
    case 'o':
    case 'O': return vt_host_inspect(iso, value, out);
    case 'j': value = vt_json_stringify(iso, value); return value && vt_host_write(iso, value, out);
    case 'c': return true;
    default: return write_number(iso, value, specifier == 'i', out);
    }
}

// Writes the argument at *next as a format, and moves *next past the arguments that it uses.
static bool write_formatted(const vt_call *call, uint32_t *next, FILE *out)
{
    vt_utf8 format = vt_to_utf8(call->isolate, &call->arguments[(*next)++]);
    bool ok = format.bytes;
    for (size_t i = 0; ok && i < format.length; i++) {
        const char *at = &format.bytes[i];
        if (at[0] == '%' && at[1] && strchr("sdifjoOc", at[1]) && *next < call->argument_count) {
            ok = write_specified(call->isolate, at[1], &call->arguments[(*next)++], out);
            i++;
        } else {
            fputc(at[0], out);
            i += at[0] == '%' && at[1] == '%';
        }
    }
    vt_utf8_dispose(format);
    return ok;
}

static void write_line(const vt_call *call, uint32_t first, FILE *out)
{
    uint32_t next = first;
    bool has_format = call->argument_count > first + 1 && vt_is_string(&call->arguments[first]);
    if (has_format && !write_formatted(call, &next, out))
        return;
    for (; next < call->argument_count; next++) {
        if (next > first)
            fputc(' ', out);
        if (!write_argument(call->isolate, &call->arguments[next], out))
            return;
    }
    fputc('\n', out);
}

static void console_log(vt_call *call) { write_line(call, 0, stdout); }

static void console_error(vt_call *call)
{
    fflush(stdout);
    write_line(call, 0, stderr);
}

static void console_assert(vt_call *call)
{
    if (vt_to_boolean(vt_call_argument(call, 0)))
        return;
    fflush(stdout);
    fputs(call->argument_count > 1 ? "Assertion failed: " : "Assertion failed", stderr);
    write_line(call, 1, stderr);
}

bool vt_host_install_console(vt_isolate *iso)
{
    static const vt_method methods[] = {
        {"log", 0, console_log},    {"info", 0, console_log},    {"debug", 0, console_log},
        {"warn", 0, console_error}, {"error", 0, console_error}, {"assert", 0, console_assert},
    };
    return vt_host_define_object(iso, vt_host_global(iso), "console", COUNT_OF(methods), methods, NULL);
}
