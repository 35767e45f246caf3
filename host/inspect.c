// inspect.c: shows any value on one line, in Node's notation.
//
// Functions that return false have thrown.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "host/support.h"

enum { MAX_DEPTH = 2, MAX_ITEMS = 100 };

typedef struct {
    vt_isolate *iso;
    FILE *out;
    vt_value ancestors[MAX_DEPTH + 1];
    int depth;
} Inspector;

// A bracketed list that is being written.
typedef struct {
    const char *opening; // is written before the first item
    bool has_items;
} List;

static bool show(Inspector *in, vt_value value);

static bool write_text(Inspector *in, vt_value value)
{
    return value && vt_host_write(in->iso, value, in->out);
}

static void begin_item(Inspector *in, List *list)
{
    fputs(list->has_items ? ", " : list->opening, in->out);
    list->has_items = true;
}

static void write_quoted(Inspector *in, vt_utf8 text)
{
    static const char escaped[] = "\b\t\n\f\r\\", letters[] = "btnfr\\";
    char quote = memchr(text.bytes, '\'', text.length) && !memchr(text.bytes, '"', text.length) ? '"' : '\'';
    fputc(quote, in->out);
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        const char *special = byte ? strchr(escaped, byte) : NULL;
        if (special || byte == quote)
            fprintf(in->out, "\\%c", special ? letters[special - escaped] : quote);
        else if ((unsigned char)byte < ' ' || byte == 0x7F)
            fprintf(in->out, "\\x%02X", (unsigned)byte);
        else
            fputc(byte, in->out);
    }
    fputc(quote, in->out);
}

static bool is_identifier(vt_utf8 text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!isalnum((unsigned char)text.bytes[i]) && text.bytes[i] != '_')
            return false;
    }
    return text.length > 0 && !isdigit((unsigned char)text.bytes[0]);
}

static bool show_string(Inspector *in, vt_value string, bool is_key)
{
    vt_utf8 text = vt_to_utf8(in->iso, string);
    if (!text.bytes)
        return false;
    if (is_key && is_identifier(text))
        fputs(text.bytes, in->out);
    else
        write_quoted(in, text);
    vt_utf8_dispose(text);
    return true;
}

static bool show_property(Inspector *in, const vt_property *property)
{
    if (property->value)
        return show(in, property->value);
    bool gets = !vt_is_undefined(property->getter), sets = !vt_is_undefined(property->setter);
    fputs(gets && sets ? "[Getter/Setter]" : gets ? "[Getter]" : "[Setter]", in->out);
    return true;
}

static bool is_index(Inspector *in, vt_value key)
{
    double number;
    return vt_is_string(key) && vt_string_length(key) > 0 && vt_to_number(in->iso, key, &number) &&
           number >= 0 && number == floor(number);
}

static bool show_named_property(Inspector *in, List *list, vt_value object, vt_value key)
{
    vt_property property;
    vt_maybe found = vt_object_get_own(in->iso, object, key, &property);
    if (found != VT_YES || !(property.attributes & VT_ENUMERABLE))
        return found != VT_THROWN;
    begin_item(in, list);
    if (!(vt_is_string(key) ? show_string(in, key, true) : write_text(in, key)))
        return false;
    fputs(": ", in->out);
    return show_property(in, &property);
}

static bool show_properties(Inspector *in, List *list, vt_value object, bool skip_indices)
{
    vt_value keys = vt_object_own_keys(in->iso, object);
    bool ok = keys;
    for (uint32_t i = 0; ok && i < vt_array_length(keys); i++) {
        vt_scope scope = vt_scope_open(in->iso);
        vt_value key = vt_object_get_index(in->iso, keys, i);
        ok = key && ((skip_indices && is_index(in, key)) || show_named_property(in, list, object, key));
        vt_scope_close(in->iso, scope);
    }
    return ok;
}

static void write_count(Inspector *in, List *list, const char *format_start, uint32_t count, const char *noun,
                        const char *end)
{
    if (count == 0)
        return;
    begin_item(in, list);
    fprintf(in->out, "%s%u %s%s%s", format_start, count, noun, count == 1 ? "" : "s", end);
}

static bool show_pair(Inspector *in, vt_value pair)
{
    if (!vt_is_object(pair))
        return show(in, pair);
    if (!show(in, vt_object_get_index(in->iso, pair, 0)))
        return false;
    fputs(" => ", in->out);
    return show(in, vt_object_get_index(in->iso, pair, 1));
}

static bool show_elements(Inspector *in, List *list, vt_value array, uint32_t length, bool are_pairs)
{
    uint32_t holes = 0, index = 0;
    for (; index < length && index < MAX_ITEMS; index++) {
        vt_property element;
        vt_maybe found = vt_object_get_own(in->iso, array, vt_int32_new(in->iso, (int32_t)index), &element);
        if (found == VT_THROWN)
            return false;
        if (found == VT_NO) {
            holes++;
            continue;
        }
        write_count(in, list, "<", holes, "empty item", ">");
        holes = 0;
        begin_item(in, list);
        if (!(are_pairs ? show_pair(in, element.value) : show_property(in, &element)))
            return false;
    }
    write_count(in, list, "<", holes, "empty item", ">");
    write_count(in, list, "... ", length - index, "more item", "");
    return true;
}

static bool show_promise_state(Inspector *in, List *list, vt_value promise)
{
    static const char *const marks[] = {
        [VT_PENDING] = "<pending>", [VT_FULFILLED] = "", [VT_REJECTED] = "<rejected> "};
    vt_promise_state state = vt_promise_get_state(promise);
    begin_item(in, list);
    fputs(marks[state], in->out);
    return state == VT_PENDING || show(in, vt_promise_get_result(in->iso, promise));
}

// The name of the object's constructor.
static vt_utf8 class_name(Inspector *in, vt_value object)
{
    vt_value prototype = vt_object_get_prototype(in->iso, object);
    if (prototype && vt_is_null(prototype))
        return vt_to_utf8(in->iso, vt_string_new(in->iso, "[Object: null prototype]"));
    vt_value name = prototype ? vt_object_get_named(in->iso, prototype, "constructor") : NULL;
    if (name && vt_is_object(name))
        name = vt_object_get_named(in->iso, name, "name");
    if (name && (!vt_is_string(name) || vt_string_length(name) == 0))
        name = vt_string_new(in->iso, "Object");
    return name ? vt_to_utf8(in->iso, name) : (vt_utf8){0};
}

static bool show_container(Inspector *in, vt_value object, vt_kind kind, const char *name)
{
    bool is_indexed = kind == VT_ARRAY || kind == VT_TYPED_ARRAY;
    vt_value items = object;
    double length = 0;
    if (kind == VT_MAP || kind == VT_SET)
        items = vt_array_from_iterable(in->iso, object);
    bool has_length = is_indexed || items != object;
    if (has_length) {
        vt_value count = items ? vt_object_get_named(in->iso, items, "length") : NULL;
        if (!count || !vt_to_number(in->iso, count, &length))
            return false;
    }
    uint32_t count = (uint32_t)fmin(fmax(length, 0), UINT32_MAX);
    if (strcmp(name, is_indexed ? "Array" : "Object") != 0)
        fprintf(in->out, has_length ? "%s(%u) " : "%s ", name, count);

    List list = {is_indexed ? "[ " : "{ ", false};
    if (!show_elements(in, &list, items, count, kind == VT_MAP) ||
        (kind == VT_PROMISE && !show_promise_state(in, &list, object)) ||
        (count <= MAX_ITEMS && !show_properties(in, &list, object, is_indexed)))
        return false;
    fputs(list.has_items ? (is_indexed ? " ]" : " }") : (is_indexed ? "[]" : "{}"), in->out);
    return true;
}

static bool show_function(Inspector *in, vt_value function)
{
    vt_value name = vt_object_get_named(in->iso, function, "name");
    if (!name)
        return false;
    bool is_named = vt_is_string(name) && vt_string_length(name) > 0;
    fputs(is_named ? "[Function: " : "[Function (anonymous)", in->out);
    if (is_named && !write_text(in, name))
        return false;
    fputc(']', in->out);
    return true;
}

static bool show_error(Inspector *in, vt_value error)
{
    vt_value stack = vt_object_get_named(in->iso, error, "stack");
    return stack && write_text(in, vt_is_string(stack) ? stack : error);
}

static bool show_date(Inspector *in, vt_value date)
{
    vt_value to_json = vt_object_get_named(in->iso, date, "toJSON");
    vt_value text = to_json ? vt_function_call(in->iso, to_json, date, 0, NULL) : NULL;
    return text && write_text(in, vt_is_string(text) ? text : date);
}

// For objects that have a notation of their own, which their properties follow.
static bool show_special(Inspector *in, vt_value object, bool (*show_base)(Inspector *, vt_value))
{
    List list = {" { ", false};
    if (!show_base(in, object) || !show_properties(in, &list, object, false))
        return false;
    fputs(list.has_items ? " }" : "", in->out);
    return true;
}

static bool show_contents(Inspector *in, vt_value object, const char *name)
{
    vt_kind kind = vt_kind_of(object);
    switch (kind) {
    case VT_FUNCTION: return show_special(in, object, show_function);
    case VT_ERROR: return show_special(in, object, show_error);
    case VT_DATE: return show_special(in, object, show_date);
    case VT_REGEXP: return show_special(in, object, write_text);
    default: return show_container(in, object, kind, name);
    }
}

static bool show_object(Inspector *in, vt_value object)
{
    for (int i = 0; i < in->depth; i++) {
        if (vt_handle_is_same(in->ancestors[i], object)) {
            fputs("[Circular]", in->out);
            return true;
        }
    }
    vt_utf8 name = class_name(in, object);
    bool ok = name.bytes;
    if (ok && in->depth > MAX_DEPTH) {
        fprintf(in->out, name.bytes[0] == '[' ? "%s" : "[%s]", name.bytes);
    } else if (ok) {
        in->ancestors[in->depth++] = object;
        ok = show_contents(in, object, name.bytes);
        in->depth--;
    }
    vt_utf8_dispose(name);
    return ok;
}

// `value` is empty if getting it threw.
static bool show(Inspector *in, vt_value value)
{
    if (!value)
        return false;
    vt_kind kind = vt_kind_of(value);
    if (kind >= VT_OBJECT)
        return show_object(in, value);
    if (kind == VT_STRING)
        return show_string(in, value, false);
    if (kind == VT_NUMBER && vt_number_value(value) == 0 && signbit(vt_number_value(value)))
        fputc('-', in->out);
    if (!write_text(in, value))
        return false;
    if (kind == VT_BIGINT)
        fputc('n', in->out);
    return true;
}

bool vt_host_inspect(vt_isolate *iso, vt_value value, FILE *out)
{
    vt_scope scope = vt_scope_open(iso);
    bool ok = show(&(Inspector){.iso = iso, .out = out}, value);
    vt_scope_close(iso, scope);
    return ok;
}
