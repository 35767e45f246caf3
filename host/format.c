// format.c: joins the arguments of a console method, with `%s` and the other specifiers.
#include <math.h>

#include "host/inspect.h"

// Whether a script has said how the object becomes a string. An object that throws here has not.
static bool has_scripted_to_string(vt_isolate *iso, vt_value object)
{
    if (vt_kind_of(object) == VT_PROXY)
        return false;
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    vt_value keys[] = {vt_string_new(iso, "toString"), vt_symbol_well_known(iso, "toPrimitive")};
    bool is_scripted = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        vt_value method = vt_object_get(iso, object, keys[i]);
        HostText source = {.iso = iso};
        if (method && vt_is_callable(method) &&
            vt_text_add_value(iso, &source, vt_convert(iso, method, VT_TO_DESCRIPTION)))
            is_scripted |= !span_has(text_span(&source), "[native code]");
        vt_text_free(&source);
    }
    vt_try_end(iso, &ignored);
    return is_scripted;
}

static bool add_json(vt_isolate *iso, HostText *out, vt_value value)
{
    vt_try_catch attempt;
    vt_try_begin(iso, &attempt);
    vt_value json = vt_json_stringify(iso, value), exception = vt_try_exception(iso, &attempt);
    HostText reason = {.iso = iso};
    bool is_cycle = exception && vt_text_add_value(iso, &reason, exception) &&
                    span_has(text_span(&reason), "circular structure");
    vt_text_free(&reason);
    vt_try_end(iso, &attempt);
    if (is_cycle)
        text_add(out, "[Circular]");
    else if (exception)
        vt_throw(iso, exception);
    return is_cycle || vt_text_add_value(iso, out, json);
}

// What `%d`, `%i` or `%f` makes of a value.
static vt_value to_shown_number(vt_isolate *iso, char specifier, vt_value value)
{
    vt_kind kind = vt_kind_of(value);
    if (kind == VT_SYMBOL)
        return vt_number_new(iso, NAN);
    if (specifier == 'd' || (kind == VT_BIGINT && specifier == 'i'))
        return vt_convert(iso, value, VT_TO_NUMERIC);
    vt_value parse =
        vt_object_get_named(iso, vt_host_global(iso), specifier == 'i' ? "parseInt" : "parseFloat");
    return parse ? vt_function_call(iso, parse, vt_undefined(), 1, &value) : NULL;
}

static bool add_specified(vt_isolate *iso, HostText *out, char specifier, vt_value value,
                          InspectSettings settings)
{
    switch (specifier) {
    case 'c': return true;
    case 'j': return add_json(iso, out, value);
    case 'O': break;
    case 'o':
        settings.depth = 4;
        settings.shows_hidden = true;
        break;
    case 's':
        if (vt_is_string(value) || vt_is_callable(value) ||
            (vt_is_object(value) && has_scripted_to_string(iso, value)))
            return vt_text_add_value(iso, out, value);
        settings.depth = 0;
        settings.colors = false;
        break;
    default: value = to_shown_number(iso, specifier, value); settings.colors = false;
    }
    return value && vt_inspect_value(iso, out, value, settings);
}

// Moves `*next` past the arguments that the format uses.
static bool add_formatted(vt_isolate *iso, HostText *out, Span format, const vt_slot **next,
                          const vt_slot *end, InspectSettings settings)
{
    size_t written = 0;
    const char *mark;
    for (size_t i = 0; i + 1 < format.length && !out->failed &&
                       (mark = memchr(format.bytes + i, '%', format.length - 1 - i));
         i++) {
        i = (size_t)(mark - format.bytes);
        char specifier = mark[1];
        if (!(specifier == '%' || (specifier && strchr("sdifjoOc", specifier) && *next < end)))
            continue;
        vt_text_add_span(out, (Span){format.bytes + written, i - written + (specifier == '%')});
        if (specifier != '%' && !add_specified(iso, out, specifier, (*next)++, settings))
            return false;
        written = ++i + 1;
    }
    vt_text_add_span(out, (Span){format.bytes + written, format.length - written});
    return true;
}

bool vt_format_arguments(vt_isolate *iso, HostText *out, uint32_t count, const vt_slot *arguments,
                         bool colors)
{
    InspectSettings settings = DEFAULT_INSPECT_SETTINGS;
    settings.colors = colors;
    const vt_slot *next = arguments, *end = arguments + count;
    bool ok = true;
    if (count > 1 && vt_is_string(next)) {
        HostText format = {.iso = iso};
        ok = vt_text_add_value(iso, &format, next++) && vt_text_check(iso, &format) &&
             add_formatted(iso, out, text_span(&format), &next, end, settings);
        vt_text_free(&format);
    }
    for (; ok && next < end; next++) {
        text_add(out, next > arguments ? " " : "");
        ok = vt_is_string(next) ? vt_text_add_value(iso, out, next)
                                : vt_inspect_value(iso, out, next, settings);
    }
    return ok;
}
