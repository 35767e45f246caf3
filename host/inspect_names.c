// inspect_names.c: how Node spells strings, classes, functions and errors.
#include "host/inspect.h"

enum { MAX_PROTOTYPES = 1000 }; // a proxy can make a chain endless

static char choose_quote(vt_string_view text, size_t start, size_t end)
{
    bool has_single = false, has_double = false, has_template = false;
    for (size_t i = start; i < end; i++) {
        uint16_t c = view_unit(text, i);
        has_single |= c == '\'';
        has_double |= c == '"';
        has_template |= c == '`' || (c == '$' && i + 1 < end && view_unit(text, i + 1) == '{');
    }
    return !has_single ? '\'' : !has_double ? '"' : !has_template ? '`' : '\'';
}

static void add_code_point(HostText *out, uint32_t c)
{
    static const unsigned char marks[] = {0, 0xC0, 0xE0, 0xF0};
    char bytes[4];
    size_t more = (size_t)(c > 0x7F) + (c > 0x7FF) + (c > 0xFFFF);
    for (size_t i = more; i > 0; i--, c >>= 6)
        bytes[i] = (char)(0x80 | (c & 0x3F));
    bytes[0] = (char)(marks[more] | c);
    vt_text_add_span(out, (Span){bytes, more + 1});
}

void vt_add_quoted(HostText *out, vt_string_view text, size_t start, size_t end)
{
    static const char escaped[] = "\b\t\n\f\r\\", letters[] = "btnfr\\";
    char quote = choose_quote(text, start, end);
    add_code_point(out, (uint32_t)quote);
    for (size_t i = start; i < end; i++) {
        uint32_t c = view_unit(text, i), next = i + 1 < end ? view_unit(text, i + 1) : 0;
        const char *special = c && c <= '\\' ? strchr(escaped, (int)c) : NULL;
        if (special || c == (uint32_t)quote) {
            vt_text_format(out, "\\%c", special ? letters[special - escaped] : quote);
        } else if (c < ' ' || (c >= 0x7F && c <= 0x9F)) {
            vt_text_format(out, "\\x%02X", c);
        } else if (c >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            add_code_point(out, 0x10000 + ((c & 0x3FF) << 10) + (next & 0x3FF));
            i++;
        } else if (c >> 11 == 0xD800 >> 11) {
            vt_text_format(out, "\\u%x", c);
        } else {
            add_code_point(out, c);
        }
    }
    add_code_point(out, (uint32_t)quote);
}

// Appends the property if it is a string.
static bool add_string_property(vt_isolate *iso, HostText *out, vt_value object, const char *name)
{
    vt_value value = vt_object_get_named(iso, object, name);
    return value && (!vt_is_string(value) || vt_text_add_value(iso, out, value));
}

// Appends the name of the constructor that `holder` has, if `object` is an instance of it.
static bool add_own_constructor(vt_isolate *iso, HostText *out, vt_value holder, vt_value object)
{
    vt_property own;
    vt_maybe found = vt_object_get_own(iso, holder, vt_string_new(iso, "constructor"), &own);
    if (found != VT_YES || !own.value || !vt_is_callable(own.value))
        return found != VT_THROWN;
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    vt_maybe is_instance = vt_instance_of(iso, object, own.value);
    vt_try_end(iso, &ignored);
    return is_instance != VT_YES || add_string_property(iso, out, own.value, "name");
}

static bool read_constructor(vt_isolate *iso, vt_value object, ClassNames *names)
{
    int steps = 0;
    for (vt_value holder = object; !vt_is_null(holder) && steps < MAX_PROTOTYPES; steps++) {
        if (!add_own_constructor(iso, &names->constructor, holder, object))
            return false;
        if (names->constructor.length)
            return true;
        if (!(holder = vt_object_get_prototype(iso, holder)))
            return false;
    }
    names->lacks_prototype = steps == 1;
    for (int i = 1; i < steps && i <= 3; i++)
        text_add(&names->constructor, "Object <");
    if (steps > 1)
        text_add(&names->constructor, steps > 4 ? "Complex prototype" : "[Object: null prototype] {}");
    for (int i = 1; i < steps && i <= 3; i++)
        text_add(&names->constructor, i == 1 ? ">" : " {}>");
    return true;
}

bool vt_read_class_names(vt_isolate *iso, vt_value object, ClassNames *names)
{
    vt_value key = vt_symbol_well_known(iso, "toStringTag");
    vt_value tag = read_constructor(iso, object, names) ? vt_object_get(iso, object, key) : NULL;
    if (!tag || !vt_is_string(tag))
        return tag;
    vt_property own;
    vt_maybe is_own = vt_object_get_own(iso, object, key, &own);
    if (is_own == VT_NO || (is_own == VT_YES && !(own.attributes & VT_ENUMERABLE)))
        vt_text_add_value(iso, &names->tag, tag);
    if (span_find(text_span(&names->constructor), text_span(&names->tag)))
        names->tag.length = 0;
    return is_own != VT_THROWN;
}

static void add_tag(HostText *out, const ClassNames *names, const char *before, const char *after)
{
    if (names->tag.length)
        vt_text_format(out, "%s[%.*s]%s", before, (int)names->tag.length, names->tag.bytes, after);
}

void vt_add_class_prefix(HostText *out, const ClassNames *names, const char *fallback, const char *size)
{
    if (names->lacks_prototype) {
        vt_text_format(out, "[%s%s: null prototype] ", fallback, size);
    } else {
        vt_text_add_span(out, text_span(&names->constructor));
        vt_text_format(out, "%s ", size);
    }
    if (!span_is(text_span(&names->tag), fallback) || !names->lacks_prototype)
        add_tag(out, names, "", " ");
}

static bool add_class_base(vt_isolate *iso, HostText *out, vt_value class, Span name, const ClassNames *names)
{
    text_add(out, "[class ");
    vt_text_add_span(out, name.length ? name : span_of("(anonymous)"));
    add_tag(out, names, " ", "");
    HostText parent_name = {.iso = iso};
    vt_value parent = vt_object_get_prototype(iso, class);
    bool ok = parent && (vt_is_null(parent) || add_string_property(iso, &parent_name, parent, "name"));
    text_add(out, names->lacks_prototype ? " extends [null prototype]"
                  : parent_name.length   ? " extends "
                                         : "");
    vt_text_add_span(out, text_span(&parent_name));
    text_add(out, "]");
    vt_text_free(&parent_name);
    return ok;
}

static void add_plain_function_base(HostText *out, unsigned traits, Span name, const ClassNames *names)
{
    static const char *const types[] = {"Function", "AsyncFunction", "GeneratorFunction",
                                        "AsyncGeneratorFunction"};
    const char *type = types[!!(traits & VT_FUNCTION_IS_ASYNC) + 2 * !!(traits & VT_FUNCTION_IS_GENERATOR)];
    vt_text_format(out, "[%s%s%s", type, names->lacks_prototype ? " (null prototype)" : "",
                   name.length ? ": " : " (anonymous)");
    vt_text_add_span(out, name);
    text_add(out, "]");
    if (!names->lacks_prototype && !span_is(text_span(&names->constructor), type)) {
        text_add(out, " ");
        vt_text_add_span(out, text_span(&names->constructor));
    }
    add_tag(out, names, " ", "");
}

bool vt_add_function_base(vt_isolate *iso, HostText *out, vt_value function, const ClassNames *names)
{
    HostText name = {.iso = iso};
    unsigned traits = vt_function_traits(function);
    bool ok = add_string_property(iso, &name, function, "name");
    if (ok && traits & VT_FUNCTION_IS_CLASS)
        ok = add_class_base(iso, out, function, text_span(&name), names);
    else
        add_plain_function_base(out, traits, text_span(&name), names);
    vt_text_free(&name);
    return ok;
}

static bool ends_with_error(Span name)
{
    return name.length >= 5 && !memcmp(name.bytes + name.length - 5, "Error", 5);
}

// A subclass that sets no `name` has its parent's at the start of the stack. Its own is shown instead.
static Span add_subclass_name(HostText *out, Span stack, Span name, Span constructor)
{
    bool starts_with_name =
        stack.length >= name.length && span_equals((Span){stack.bytes, name.length}, name) &&
        (stack.length == name.length || stack.bytes[name.length] == ':' || stack.bytes[name.length] == '\n');
    if (!starts_with_name || !ends_with_error(name) || !constructor.length || span_equals(name, constructor))
        return stack;
    vt_text_add_span(out, constructor);
    if (!span_find(constructor, name))
        vt_text_format(out, " [%.*s]", (int)name.length, name.bytes);
    return (Span){stack.bytes + name.length, stack.length - name.length};
}

bool vt_add_error_base(vt_isolate *iso, HostText *out, vt_value error, const ClassNames *names)
{
    HostText stack = {.iso = iso}, name = {.iso = iso}, message = {.iso = iso};
    bool ok = add_string_property(iso, &stack, error, "stack") &&
              add_string_property(iso, &name, error, "name") &&
              add_string_property(iso, &message, error, "message");
    if (!stack.length) {
        vt_text_add_span(&stack, name.length ? text_span(&name) : span_of("Error"));
        text_add(&stack, message.length ? ": " : "");
        vt_text_add_span(&stack, text_span(&message));
    }
    bool has_frames = span_has(text_span(&stack), "\n    at");
    text_add(out, has_frames ? "" : "[");
    vt_text_add_span(
        out, add_subclass_name(out, text_span(&stack), text_span(&name), text_span(&names->constructor)));
    text_add(out, has_frames ? "" : "]");
    out->failed |= stack.failed;
    vt_text_free(&stack);
    vt_text_free(&name);
    vt_text_free(&message);
    return ok;
}
