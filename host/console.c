// console.c: the methods of `console`.
//
// Each context keeps its groups, counters and timers in a Map that its global object holds under a private
// symbol. A method writes its text in one call, so the lines of several threads do not mix.
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/inspect.h"

enum { GROUP_INDENT = 2 };

// Asked each time, since a console from a snapshot was made in another process.
static bool has_colors(FILE *out)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0 && isatty(fileno(out));
}

// Empty if it has none yet and `creates` is false, or after throwing.
static vt_value state_of(vt_isolate *iso, bool creates)
{
    vt_value global = vt_host_global(iso),
             key = vt_symbol_for(iso, VT_PRIVATE_REGISTRY, vt_string_new(iso, "vtwin.console"));
    vt_value state = key ? vt_object_get_private(iso, global, key) : NULL;
    if (state || !key || !creates)
        return state;
    state = vt_map_new(iso);
    return vt_object_set_private(iso, global, key, state) ? state : NULL;
}

// The group depth is kept under null. Counters and timers are under their labels, with a letter before.
static double read_state(vt_isolate *iso, vt_value key, double absent)
{
    vt_value state = state_of(iso, false), value = state ? vt_map_get(iso, state, key) : NULL;
    return value && vt_is_number(value) ? vt_number_value(value) : absent;
}

// NaN removes it.
static void write_state(vt_isolate *iso, vt_value key, double number)
{
    vt_value state = state_of(iso, true);
    if (state && isnan(number))
        vt_collection_delete(iso, state, key);
    else if (state)
        vt_map_set(iso, state, key, vt_number_new(iso, number));
}

// Writes the text as a line unless making it threw, and frees it.
static bool finish_line(vt_isolate *iso, FILE *out, HostText *text, bool ok)
{
    size_t indent = ok ? GROUP_INDENT * (size_t)read_state(iso, vt_null(), 0) : 0;
    if (indent) {
        HostText indented = {.iso = iso, .failed = text->failed};
        vt_text_repeat(&indented, " ", indent);
        vt_text_add_indented(&indented, text_span(text), indent);
        vt_text_free(text);
        *text = indented;
    }
    text_add(text, "\n");
    ok = ok && vt_text_check(iso, text);
    if (ok && out != stdout)
        fflush(stdout);
    if (ok)
        fwrite(text->bytes, 1, text->length, out);
    vt_text_free(text);
    return ok;
}

static bool add_arguments(const vt_call *call, FILE *out, HostText *text, uint32_t first)
{
    if (first >= call->argument_count)
        return true;
    // A lone string has no colour, and is common enough to spare the system call.
    bool is_plain = first + 1 == call->argument_count && vt_is_string(&call->arguments[first]);
    return vt_format_arguments(call->isolate, text, call->argument_count - first, call->arguments + first,
                               !is_plain && has_colors(out));
}

static bool write_arguments(const vt_call *call, FILE *out)
{
    HostText text = {.iso = call->isolate};
    return finish_line(call->isolate, out, &text, add_arguments(call, out, &text, 0));
}

static void console_log(vt_call *call) { write_arguments(call, stdout); }
static void console_error(vt_call *call) { write_arguments(call, stderr); }

static void console_assert(vt_call *call)
{
    if (vt_to_boolean(vt_call_argument(call, 0)))
        return;
    HostText text = {.iso = call->isolate};
    text_add(&text, "Assertion failed");
    text_add(&text, call->argument_count < 2 ? "" : vt_is_string(&call->arguments[1]) ? ": " : " ");
    finish_line(call->isolate, stderr, &text, add_arguments(call, stderr, &text, 1));
}

// The frames of a new error, each after a line break.
static bool add_frames(vt_isolate *iso, HostText *text)
{
    vt_value error = vt_host_error_new(iso, "");
    HostText stack = {.iso = iso};
    bool ok = error && vt_text_add_value(iso, &stack, vt_object_get_named(iso, error, "stack"));
    const char *frames = span_find(text_span(&stack), span_of("\n"));
    if (frames)
        vt_text_add_span(text, (Span){frames, stack.length - (size_t)(frames - stack.bytes)});
    vt_text_free(&stack);
    return ok;
}

static void console_trace(vt_call *call)
{
    HostText text = {.iso = call->isolate};
    text_add(&text, call->argument_count ? "Trace: " : "Trace");
    finish_line(call->isolate, stderr, &text,
                add_arguments(call, stderr, &text, 0) && add_frames(call->isolate, &text));
}

// Leaves `*number` alone unless the option is there. Null stands for no limit.
static bool read_option(vt_isolate *iso, vt_value options, const char *name, double *number)
{
    vt_value value = vt_is_object(options) ? vt_object_get_named(iso, options, name) : vt_undefined();
    if (value && vt_is_null(value))
        *number = INFINITY;
    return value && (vt_is_undefined(value) || vt_is_null(value) || vt_to_number(iso, value, number));
}

static double clamp(double number, double low, double high) { return fmin(fmax(number, low), high); }

static void console_dir(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value options = vt_call_argument(call, 1);
    InspectSettings usual = DEFAULT_INSPECT_SETTINGS;
    double depth = usual.depth, items = usual.max_items, width = (double)usual.line_width,
           colors = has_colors(stdout), hidden = 0, custom = 0;
    if (!read_option(iso, options, "depth", &depth) || !read_option(iso, options, "maxArrayLength", &items) ||
        !read_option(iso, options, "breakLength", &width) || !read_option(iso, options, "colors", &colors) ||
        !read_option(iso, options, "showHidden", &hidden) ||
        !read_option(iso, options, "customInspect", &custom))
        return;
    InspectSettings settings = {(int)clamp(depth, -1, DEEPEST_INSPECTION),
                                (uint32_t)clamp(items, 0, UINT32_MAX),
                                (size_t)clamp(width, 0, INT_MAX),
                                colors == 1,
                                hidden == 1,
                                custom != 1};
    HostText text = {.iso = call->isolate};
    finish_line(iso, stdout, &text, vt_inspect_value(iso, &text, vt_call_argument(call, 0), settings));
}

static void console_table(vt_call *call)
{
    vt_value rows = vt_call_argument(call, 0), columns = vt_call_argument(call, 1);
    HostText text = {.iso = call->isolate};
    if (!vt_is_undefined(columns) && vt_kind_of(columns) != VT_ARRAY)
        vt_throw_error(call->isolate, VT_TYPE_ERROR,
                       "The \"properties\" argument must be an instance of Array");
    else if (!vt_is_object(rows) || vt_is_callable(rows))
        finish_line(call->isolate, stdout, &text,
                    vt_format_arguments(call->isolate, &text, 1, rows, has_colors(stdout)));
    else
        finish_line(call->isolate, stdout, &text, vt_format_table(call->isolate, &text, rows, columns));
}

static void console_group(vt_call *call)
{
    if (!call->argument_count || write_arguments(call, stdout))
        write_state(call->isolate, vt_null(), read_state(call->isolate, vt_null(), 0) + 1);
}

static void console_group_end(vt_call *call)
{
    write_state(call->isolate, vt_null(), fmax(read_state(call->isolate, vt_null(), 0) - 1, 0));
}

static void console_clear(vt_call *call)
{
    if (isatty(STDOUT_FILENO))
        fputs("\033[1;1H\033[0J", stdout);
}

// These only speak to a debugger.
static void console_ignore(vt_call *call) {}

// A counter or a timer, which the first argument names.
typedef struct {
    vt_value label, key;
    double value; // NaN if there is none
} Labelled;

static bool find_labelled(const vt_call *call, const char *letter, Labelled *found)
{
    vt_isolate *iso = call->isolate;
    vt_value label = vt_call_argument(call, 0);
    found->label =
        vt_is_undefined(label) ? vt_string_new(iso, "default") : vt_convert(iso, label, VT_TO_STRING);
    found->key = found->label ? vt_string_concat(iso, vt_string_new(iso, letter), found->label) : NULL;
    found->value = found->key ? read_state(iso, found->key, NAN) : NAN;
    return found->key;
}

static void warn(vt_isolate *iso, const char *before, vt_value label, const char *after)
{
    HostText text = {.iso = iso};
    vt_text_format(&text, "Warning: %s '", before);
    bool ok = vt_text_add_value(iso, &text, label);
    vt_text_format(&text, "' %s", after);
    finish_line(iso, stderr, &text, ok);
}

static void console_count(vt_call *call)
{
    Labelled counter;
    if (!find_labelled(call, "c", &counter))
        return;
    double count = isnan(counter.value) ? 1 : counter.value + 1;
    write_state(call->isolate, counter.key, count);
    HostText text = {.iso = call->isolate};
    bool ok = vt_text_add_value(call->isolate, &text, counter.label);
    vt_text_format(&text, ": %.0f", count);
    finish_line(call->isolate, stdout, &text, ok);
}

static void console_count_reset(vt_call *call)
{
    Labelled counter;
    if (!find_labelled(call, "c", &counter))
        return;
    if (isnan(counter.value))
        warn(call->isolate, "Count for", counter.label, "does not exist");
    write_state(call->isolate, counter.key, NAN);
}

static void console_time(vt_call *call)
{
    Labelled timer;
    if (!find_labelled(call, "t", &timer))
        return;
    if (isnan(timer.value))
        write_state(call->isolate, timer.key, vt_host_milliseconds());
    else
        warn(call->isolate, "Label", timer.label, "already exists for console.time()");
}

// With no floating-point format, whose point the C locale could change.
static void add_duration(HostText *text, double milliseconds)
{
    unsigned long whole = (unsigned long)(milliseconds + 0.5),
                  micro = (unsigned long)(milliseconds * 1000 + 0.5);
    if (whole >= 3600000)
        vt_text_format(text, "%lu:%02lu:%02lu.%03lu (h:mm:ss.mmm)", whole / 3600000, whole / 60000 % 60,
                       whole / 1000 % 60, whole % 1000);
    else if (whole >= 60000)
        vt_text_format(text, "%lu:%02lu.%03lu (m:ss.mmm)", whole / 60000, whole / 1000 % 60, whole % 1000);
    else if (whole >= 1000)
        vt_text_format(text, "%lu.%03lus", whole / 1000, whole % 1000);
    else
        vt_text_format(text, "%lu.%03lums", micro / 1000, micro % 1000);
}

static void report_time(const vt_call *call, bool ends)
{
    Labelled timer;
    if (!find_labelled(call, "t", &timer))
        return;
    if (isnan(timer.value)) {
        warn(call->isolate, "No such label", timer.label,
             ends ? "for console.timeEnd()" : "for console.timeLog()");
        return;
    }
    HostText text = {.iso = call->isolate};
    bool ok = vt_text_add_value(call->isolate, &text, timer.label);
    text_add(&text, ": ");
    add_duration(&text, vt_host_milliseconds() - timer.value);
    text_add(&text, !ends && call->argument_count > 1 ? " " : "");
    if (ends)
        write_state(call->isolate, timer.key, NAN);
    finish_line(call->isolate, stdout, &text, ok && (ends || add_arguments(call, stdout, &text, 1)));
}

static void console_time_log(vt_call *call) { report_time(call, false); }
static void console_time_end(vt_call *call) { report_time(call, true); }

bool vt_host_install_console(vt_isolate *iso)
{
    static const vt_method methods[] = {
        {"log", 0, console_log},
        {"info", 0, console_log},
        {"debug", 0, console_log},
        {"dirxml", 0, console_log},
        {"warn", 0, console_error},
        {"error", 0, console_error},
        {"assert", 0, console_assert},
        {"trace", 0, console_trace},
        {"dir", 0, console_dir},
        {"table", 0, console_table},
        {"clear", 0, console_clear},
        {"group", 0, console_group},
        {"groupCollapsed", 0, console_group},
        {"groupEnd", 0, console_group_end},
        {"count", 0, console_count},
        {"countReset", 0, console_count_reset},
        {"time", 0, console_time},
        {"timeLog", 0, console_time_log},
        {"timeEnd", 0, console_time_end},
        {"timeStamp", 0, console_ignore},
        {"profile", 0, console_ignore},
        {"profileEnd", 0, console_ignore},
    };
    vt_value console =
        vt_host_define_object(iso, vt_host_global(iso), "console", COUNT_OF(methods), methods, NULL);
    return console && vt_host_define_tag(iso, console, "console");
}
