// inspect.c: shows any value as Node's util.inspect does.
//
// Each object first gets a heading. If it has contents and is not too deep, they become a list of entries,
// which inspect_layout.c arranges. Getters of the object's own are named, not called.
#include "host/inspect.h"

#include <ctype.h>
#include <math.h>

enum {
    MAX_STRING_UNITS = 10000,
    MIN_SPLIT_STRING_UNITS = 16,
    MAX_LEVELS_ON_ONE_LINE = 3,
    INDENT_STEP = 2,
};

typedef struct {
    vt_isolate *iso;
    InspectSettings settings;
    size_t indent;
    int level;        // how many objects are open
    int latest_level; // that of the object that was opened last
    vt_value open[DEEPEST_INSPECTION + 1];
    vt_value cycles; // a Map from each object that a cycle leads back to, to its number
    vt_value custom_key;
} Inspector;

// An object that is being shown.
typedef struct {
    vt_value object, keys;
    vt_kind kind;
    ClassNames names;
    Layout layout;
    size_t size;    // of an array, a view or a collection
    vt_value items; // of a collection or its iterator
    bool are_pairs;
    bool has_contents; // other than its keys
} Subject;

typedef enum {
    STYLE_NUMBER,
    STYLE_STRING,
    STYLE_SPECIAL,
    STYLE_NULL,
    STYLE_UNDEFINED,
    STYLE_DATE,
    STYLE_REGEXP
} Style;

static void begin_style(const Inspector *in, HostText *out, Style style)
{
    static const uint8_t codes[] = {33, 32, 36, 1, 90, 35, 31};
    if (in->settings.colors)
        vt_text_format(out, "\033[%dm", codes[style]);
}

static void end_style(const Inspector *in, HostText *out, Style style)
{
    if (in->settings.colors)
        text_add(out, style == STYLE_NULL ? "\033[22m" : "\033[39m");
}

static void add_styled(const Inspector *in, HostText *out, Style style, Span span)
{
    begin_style(in, out, style);
    vt_text_add_span(out, span);
    end_style(in, out, style);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static bool show_string(Inspector *in, HostText *out, vt_value string, bool may_split)
{
    vt_string_view text = vt_string_get_view(in->iso, string);
    size_t length = text.length < MAX_STRING_UNITS ? text.length : MAX_STRING_UNITS, start = 0;
    bool splits =
        may_split && length > MIN_SPLIT_STRING_UNITS && length + in->indent + 4 > in->settings.line_width;
    do {
        size_t end = splits ? start + 1 : length;
        while (end < length && view_unit(text, end - 1) != '\n')
            end++;
        if (start) {
            text_add(out, " +\n");
            vt_text_repeat(out, " ", in->indent + INDENT_STEP);
        }
        begin_style(in, out, STYLE_STRING);
        vt_add_quoted(out, text, start, end);
        end_style(in, out, STYLE_STRING);
        start = end;
    } while (start < length);
    if (length < text.length)
        vt_text_format(out, "... %zu more character%s", text.length - length, plural(text.length - length));
    return text.characters;
}

static bool show_primitive(Inspector *in, HostText *out, vt_value value)
{
    vt_kind kind = vt_kind_of(value);
    if (kind == VT_STRING)
        return show_string(in, out, value, true);
    Style style = kind == VT_UNDEFINED ? STYLE_UNDEFINED
                  : kind == VT_NULL    ? STYLE_NULL
                  : kind == VT_SYMBOL  ? STYLE_STRING
                                       : STYLE_NUMBER;
    begin_style(in, out, style);
    text_add(out,
             kind == VT_NUMBER && vt_number_value(value) == 0 && signbit(vt_number_value(value)) ? "-" : "");
    bool ok = vt_text_add_value(in->iso, out, value);
    text_add(out, kind == VT_BIGINT ? "n" : "");
    end_style(in, out, style);
    return ok;
}

static bool show(Inspector *in, HostText *out, vt_value value);

// `value` is empty if getting it threw.
static bool show_inner(Inspector *in, Subject *s, vt_value value)
{
    in->indent += INDENT_STEP;
    bool ok = value && show(in, &s->layout.entries.text, value);
    in->indent -= INDENT_STEP;
    return ok;
}

static HostText *entry_of(Subject *s) { return &s->layout.entries.text; }

static bool end_entry(Subject *s)
{
    vt_list_end_item(&s->layout.entries);
    return true;
}

static bool show_property_value(Inspector *in, Subject *s, const vt_property *property)
{
    if (property->value)
        return show_inner(in, s, property->value);
    bool gets = !vt_is_undefined(property->getter), sets = !vt_is_undefined(property->setter);
    add_styled(in, entry_of(s), STYLE_SPECIAL,
               span_of(gets && sets ? "[Getter/Setter]"
                       : gets       ? "[Getter]"
                       : sets       ? "[Setter]"
                                    : "undefined"));
    return true;
}

static bool is_identifier(vt_string_view text)
{
    for (size_t i = 0; i < text.length; i++) {
        uint16_t c = view_unit(text, i);
        if (c > 'z' || !(c == '_' || (i ? isalnum(c) : isalpha(c))))
            return false;
    }
    return text.length > 0;
}

static bool show_key(Inspector *in, HostText *out, vt_value key, bool is_enumerable)
{
    bool is_name = vt_is_string(key),
         is_proto = is_name && vt_strict_equals(in->iso, key, vt_string_new(in->iso, "__proto__"));
    text_add(out, !is_enumerable || is_proto ? "[" : "");
    bool ok = !is_name ? show_primitive(in, out, key)
              : !is_proto && is_identifier(vt_string_get_view(in->iso, key))
                  ? vt_text_add_value(in->iso, out, key)
                  : show_string(in, out, key, false);
    text_add(out, !is_enumerable || is_proto ? "]: " : ": ");
    return ok;
}

// An error's heading has most likely said these already.
static bool repeats_heading(Inspector *in, const Subject *s, vt_value key, vt_value value)
{
    if (s->kind != VT_ERROR || !value || !vt_is_string(value) || !vt_is_string(key) ||
        in->settings.shows_hidden)
        return false;
    HostText name = {.iso = in->iso}, text = {.iso = in->iso};
    vt_text_add_value(in->iso, &name, key);
    vt_text_add_value(in->iso, &text, value);
    bool repeats = span_is(text_span(&name), "stack") ||
                   ((span_is(text_span(&name), "name") || span_is(text_span(&name), "message")) &&
                    span_find(text_span(&s->layout.base), text_span(&text)));
    vt_text_free(&name);
    vt_text_free(&text);
    return repeats;
}

static bool list_property(Inspector *in, Subject *s, vt_value key)
{
    vt_property property;
    vt_maybe found = vt_object_get_own(in->iso, s->object, key, &property);
    if (found != VT_YES)
        return found == VT_NO;
    return show_key(in, entry_of(s), key, property.attributes & VT_ENUMERABLE) &&
           show_property_value(in, s, &property) && end_entry(s);
}

static bool list_properties(Inspector *in, Subject *s)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < vt_array_length(s->keys); i++) {
        vt_scope scope = vt_scope_open(in->iso);
        ok = list_property(in, s, vt_object_get_index(in->iso, s->keys, i)) &&
             vt_text_check(in->iso, entry_of(s));
        vt_scope_close(in->iso, scope);
    }
    return ok;
}

static void list_rest(Subject *s, size_t count)
{
    if (count) {
        vt_text_format(entry_of(s), "... %zu more item%s", count, plural(count));
        end_entry(s);
    }
}

// The next index that the array has, from `index` on. `*indices` lists them, once one was missing.
static bool skip_holes(Inspector *in, const Subject *s, vt_value *indices, uint32_t *position, size_t *index)
{
    if (!*indices &&
        !(*indices = vt_object_keys(in->iso, s->object, VT_KEYS_SKIP_SYMBOLS | VT_KEYS_INDICES_AS_NUMBERS)))
        return false;
    for (; *position < vt_array_length(*indices); ++*position) {
        vt_value key = vt_object_get_index(in->iso, *indices, *position);
        if (vt_is_number(key) && vt_number_value(key) > (double)*index &&
            vt_number_value(key) < (double)s->size) {
            *index = (size_t)vt_number_value(key);
            return true;
        }
    }
    *index = s->size;
    return true;
}

static bool list_elements(Inspector *in, Subject *s)
{
    vt_value indices = NULL;
    uint32_t position = 0;
    size_t index = 0;
    while (index < s->size && list_count(&s->layout.entries) < in->settings.max_items &&
           !entry_of(s)->failed) {
        vt_property element;
        vt_maybe found =
            vt_object_get_own(in->iso, s->object, vt_number_new(in->iso, (double)index), &element);
        size_t first = index;
        if (found == VT_THROWN ||
            !(found ? show_property_value(in, s, &element) : skip_holes(in, s, &indices, &position, &index)))
            return false;
        if (found) {
            index++;
        } else {
            begin_style(in, entry_of(s), STYLE_UNDEFINED);
            vt_text_format(entry_of(s), "<%zu empty item%s>", index - first, plural(index - first));
            end_style(in, entry_of(s), STYLE_UNDEFINED);
        }
        s->layout.has_text_items |= !found || !element.value ||
                                    !(vt_is_number(element.value) || vt_kind_of(element.value) == VT_BIGINT);
        end_entry(s);
    }
    list_rest(s, s->size - index);
    return true;
}

static bool list_items(Inspector *in, Subject *s)
{
    uint32_t step = s->are_pairs ? 2 : 1, count = vt_array_length(s->items) / step, shown = 0;
    for (; shown < count && shown < in->settings.max_items && !entry_of(s)->failed; shown++) {
        vt_value pair[] = {vt_object_get_index(in->iso, s->items, shown * step),
                           vt_object_get_index(in->iso, s->items, shown * step + step - 1)};
        if (!show_inner(in, s, s->are_pairs && s->kind != VT_MAP ? vt_array_new(in->iso, 2, pair) : pair[0]))
            return false;
        if (s->kind == VT_MAP) {
            text_add(entry_of(s), " => ");
            if (!show_inner(in, s, pair[1]))
                return false;
        }
        end_entry(s);
    }
    list_rest(s, s->size - shown);
    return true;
}

static bool list_slot(Inspector *in, Subject *s, const char *name, vt_value value)
{
    vt_text_format(entry_of(s), "[%s]: ", name);
    return show_inner(in, s, value) && end_entry(s);
}

static bool list_mark(Inspector *in, Subject *s, const char *mark)
{
    add_styled(in, entry_of(s), STYLE_SPECIAL, span_of(mark));
    return end_entry(s);
}

static bool list_bytes(Inspector *in, Subject *s)
{
    size_t size = vt_buffer_size(s->object),
           shown = size < in->settings.max_items ? size : in->settings.max_items;
    if (vt_buffer_flags(s->object) & VT_BUFFER_DETACHED) {
        list_mark(in, s, "(detached)");
    } else {
        const uint8_t *bytes = vt_buffer_data(in->iso, s->object);
        add_styled(in, entry_of(s), STYLE_SPECIAL, span_of("[Uint8Contents]"));
        text_add(entry_of(s), ": <");
        for (size_t i = 0; i < shown && !entry_of(s)->failed; i++)
            vt_text_format(entry_of(s), i ? " %02x" : "%02x", bytes[i]);
        if (shown < size)
            vt_text_format(entry_of(s), " ... %zu more byte%s", size - shown, plural(size - shown));
        text_add(entry_of(s), ">");
        end_entry(s);
    }
    return list_slot(in, s, "byteLength", vt_number_new(in->iso, (double)size));
}

static bool list_contents(Inspector *in, Subject *s)
{
    vt_isolate *iso = in->iso;
    switch (s->kind) {
    case VT_ARRAY:
    case VT_TYPED_ARRAY: return list_elements(in, s);
    case VT_ARRAY_BUFFER:
    case VT_SHARED_ARRAY_BUFFER: return list_bytes(in, s);
    case VT_WEAK_MAP:
    case VT_WEAK_SET: return list_mark(in, s, "<items unknown>");
    case VT_DATA_VIEW: {
        vt_view_info view = vt_view_describe(s->object);
        return list_slot(in, s, "byteLength", vt_number_new(iso, (double)view.byte_length)) &&
               list_slot(in, s, "byteOffset", vt_number_new(iso, (double)view.byte_offset)) &&
               list_slot(in, s, "buffer", vt_view_buffer(iso, s->object));
    }
    case VT_PROMISE:
        if (vt_promise_get_state(s->object) == VT_PENDING)
            return list_mark(in, s, "<pending>");
        if (vt_promise_get_state(s->object) == VT_REJECTED) {
            add_styled(in, entry_of(s), STYLE_SPECIAL, span_of("<rejected>"));
            text_add(entry_of(s), " ");
        }
        return show_inner(in, s, vt_promise_get_result(iso, s->object)) && end_entry(s);
    default: return !s->items || list_items(in, s);
    }
}

// Whether the object is just what its kind suggests, so that its class need not be named.
static bool is_plain(const Subject *s, const char *class_name)
{
    return span_is(text_span(&s->names.constructor), class_name) && !s->names.tag.length;
}

static void open_sized(Subject *s, const char *fallback, size_t size)
{
    char text[32];
    snprintf(text, sizeof text, "(%zu)", size);
    s->size = size;
    s->has_contents = size > 0;
    s->layout.is_list = s->kind == VT_ARRAY || s->kind == VT_TYPED_ARRAY;
    if (s->kind != VT_ARRAY || !is_plain(s, "Array"))
        vt_add_class_prefix(&s->layout.opening, &s->names, fallback, text);
}

static bool open_iterator(Inspector *in, Subject *s)
{
    if (!(s->items = vt_collection_entries(in->iso, s->object, SIZE_MAX, &s->are_pairs)))
        return false;
    s->size = vt_array_length(s->items) >> s->are_pairs;
    s->has_contents = true;
    vt_text_format(&s->layout.opening, "[%s %s] ", s->kind == VT_MAP_ITERATOR ? "Map" : "Set",
                   s->are_pairs ? "Entries" : "Iterator");
    return true;
}

static bool add_regexp(vt_isolate *iso, HostText *out, vt_value regexp)
{
    static const uint16_t flags[] = {VT_REGEXP_HAS_INDICES,  VT_REGEXP_GLOBAL,  VT_REGEXP_IGNORE_CASE,
                                     VT_REGEXP_MULTILINE,    VT_REGEXP_DOT_ALL, VT_REGEXP_UNICODE,
                                     VT_REGEXP_UNICODE_SETS, VT_REGEXP_STICKY};
    text_add(out, "/");
    bool ok = vt_text_add_value(iso, out, vt_regexp_source(iso, regexp));
    text_add(out, "/");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        vt_text_add_span(out, (Span){&"dgimsuvy"[i], !!(vt_regexp_flags(regexp) & flags[i])});
    return ok;
}

static bool add_wrapper(Inspector *in, Subject *s)
{
    static const char *const types[] = {[VT_BOOLEAN] = "Boolean",
                                        [VT_NUMBER] = "Number",
                                        [VT_BIGINT] = "BigInt",
                                        [VT_STRING] = "String",
                                        [VT_SYMBOL] = "Symbol"};
    vt_value primitive = vt_wrapper_value(in->iso, s->object);
    const char *type = types[vt_kind_of(primitive)];
    Span constructor =
        s->names.lacks_prototype ? span_of("null prototype") : text_span(&s->names.constructor);
    vt_text_format(&s->layout.base, "[%s", type);
    if (!span_is(constructor, type))
        vt_text_format(&s->layout.base, " (%.*s)", (int)constructor.length, constructor.bytes);
    text_add(&s->layout.base, ": ");
    bool ok = show_primitive(in, &s->layout.base, primitive);
    text_add(&s->layout.base, "]");
    return ok;
}

// Leaves out the keys that the heading repeats, and adds those that matter though they are not enumerable.
static bool open_error(Inspector *in, Subject *s)
{
    vt_isolate *iso = in->iso;
    HostText heading = {.iso = in->iso};
    bool ok = vt_add_error_base(iso, &heading, s->object, &s->names);
    vt_text_add_indented(&s->layout.base, text_span(&heading), in->indent);
    vt_text_free(&heading);
    vt_value kept = vt_array_new(iso, 0, NULL);
    for (uint32_t i = 0, count = vt_array_length(s->keys); ok && i < count + 2; i++) {
        vt_value key = i < count ? vt_object_get_index(iso, s->keys, i)
                                 : vt_string_new(iso, i == count ? "cause" : "errors");
        vt_property own;
        vt_maybe found = vt_object_get_own(iso, s->object, key, &own);
        ok = found != VT_THROWN;
        if (found == VT_YES && (i < count ? !repeats_heading(in, s, key, own.value ? own.value : key)
                                          : !(own.attributes & VT_ENUMERABLE) && !in->settings.shows_hidden))
            ok = vt_object_define(iso, kept, vt_number_new(iso, vt_array_length(kept)), key, VT_ENUMERABLE);
    }
    s->keys = kept;
    return ok;
}

// Writes the base or the opening, but for its bracket.
static bool make_heading(Inspector *in, Subject *s)
{
    vt_isolate *iso = in->iso;
    HostText *base = &s->layout.base;
    switch (s->kind) {
    case VT_ARRAY: open_sized(s, "Array", vt_array_length(s->object)); return true;
    case VT_TYPED_ARRAY: open_sized(s, "TypedArray", vt_view_describe(s->object).length); return true;
    case VT_MAP:
    case VT_SET:
        open_sized(s, s->kind == VT_MAP ? "Map" : "Set", vt_collection_size(s->object));
        return (s->items = vt_collection_entries(iso, s->object, in->settings.max_items, &s->are_pairs));
    case VT_MAP_ITERATOR:
    case VT_SET_ITERATOR: return open_iterator(in, s);
    case VT_ARGUMENTS: text_add(&s->layout.opening, "[Arguments] "); return true;
    case VT_FUNCTION: return vt_add_function_base(iso, base, s->object, &s->names);
    case VT_ERROR: return open_error(in, s);
    case VT_WRAPPER: return add_wrapper(in, s);
    case VT_EXTERNAL:
        vt_text_format(base, "[External: %zx]", (size_t)vt_external_value(s->object));
        return true;
    case VT_DATE:
    case VT_REGEXP: {
        const char *type = s->kind == VT_DATE ? "Date" : "RegExp";
        if (!is_plain(s, type))
            vt_add_class_prefix(base, &s->names, type, "");
        return s->kind == VT_DATE ? vt_text_add_value(iso, base, vt_date_to_iso_string(iso, s->object))
                                  : add_regexp(iso, base, s->object);
    }
    default:
        s->has_contents = s->kind == VT_PROMISE || s->kind == VT_WEAK_MAP || s->kind == VT_WEAK_SET ||
                          s->kind == VT_DATA_VIEW || s->kind == VT_ARRAY_BUFFER ||
                          s->kind == VT_SHARED_ARRAY_BUFFER;
        if (!is_plain(s, "Object"))
            vt_add_class_prefix(&s->layout.opening, &s->names,
                                s->kind == VT_MODULE_NAMESPACE ? "Module" : "Object", "");
        return true;
    }
}

static void show_empty(Inspector *in, HostText *out, const Subject *s)
{
    Span base = text_span(&s->layout.base);
    if (!base.length)
        vt_text_format(out, "%.*s%s", (int)s->layout.opening.length, text_span(&s->layout.opening).bytes,
                       s->layout.closing);
    else if (s->kind == VT_ERROR || s->kind == VT_WRAPPER)
        vt_text_add_span(out, base);
    else
        add_styled(in, out,
                   s->kind == VT_DATE     ? STYLE_DATE
                   : s->kind == VT_REGEXP ? STYLE_REGEXP
                                          : STYLE_SPECIAL,
                   base);
}

static void show_name_only(Inspector *in, HostText *out, const Subject *s)
{
    HostText prefix = {.iso = in->iso};
    vt_add_class_prefix(&prefix, &s->names, s->kind == VT_ARRAY ? "Array" : "Object", "");
    begin_style(in, out, STYLE_SPECIAL);
    vt_text_format(out, s->names.lacks_prototype ? "%.*s" : "[%.*s]", (int)prefix.length - !prefix.failed,
                   text_span(&prefix).bytes);
    end_style(in, out, STYLE_SPECIAL);
    vt_text_free(&prefix);
}

// Zero unless a cycle leads back to the object.
static int cycle_number(Inspector *in, vt_value object)
{
    vt_value number = vt_map_get(in->iso, in->cycles, object);
    return number && vt_is_number(number) ? (int)vt_number_value(number) : 0;
}

static bool show_opened(Inspector *in, HostText *out, Subject *s)
{
    in->latest_level = in->level;
    in->open[in->level++] = s->object;
    bool ok = list_contents(in, s) && list_properties(in, s);
    in->level--;
    if (!ok)
        return false;
    // Alignment is judged by as many elements as there are entries.
    s->layout.has_text_items |= list_count(&s->layout.entries) > s->size;
    s->layout.is_deep = in->latest_level - in->level >= MAX_LEVELS_ON_ONE_LINE;
    int number = cycle_number(in, s->object);
    if (number) {
        HostText base = {.iso = in->iso};
        begin_style(in, &base, STYLE_SPECIAL);
        vt_text_format(&base, "<ref *%d>", number);
        end_style(in, &base, STYLE_SPECIAL);
        text_add(&base, s->layout.base.length ? " " : "");
        vt_text_add_span(&base, text_span(&s->layout.base));
        vt_text_free(&s->layout.base);
        s->layout.base = base;
    }
    if (!entry_of(s)->failed)
        vt_layout_write(out, &s->layout, in->indent, &in->settings);
    return true;
}

static bool show_subject(Inspector *in, HostText *out, Subject *s)
{
    bool has_indices = s->kind == VT_ARRAY || s->kind == VT_TYPED_ARRAY ||
                       (s->kind == VT_WRAPPER && vt_is_string(vt_wrapper_value(in->iso, s->object)));
    s->keys = vt_object_keys(in->iso, s->object,
                             (in->settings.shows_hidden ? 0 : VT_KEYS_ONLY_ENUMERABLE) |
                                 (has_indices ? VT_KEYS_SKIP_INDICES : 0));
    if (!s->keys || !vt_read_class_names(in->iso, s->object, &s->names) || !make_heading(in, s))
        return false;
    text_add(&s->layout.opening, s->layout.is_list ? "[" : "{");
    s->layout.closing = s->layout.is_list ? "]" : "}";
    if (!s->has_contents && !vt_array_length(s->keys))
        show_empty(in, out, s);
    else if (in->level > in->settings.depth)
        show_name_only(in, out, s);
    else
        return show_opened(in, out, s);
    return true;
}

static bool show_object(Inspector *in, HostText *out, vt_value object)
{
    for (int i = 0; i < in->level; i++) {
        if (!vt_handle_is_same(in->open[i], object))
            continue;
        if (!cycle_number(in, object) &&
            !vt_map_set(in->iso, in->cycles, object,
                        vt_number_new(in->iso, (double)vt_collection_size(in->cycles) + 1)))
            return false;
        begin_style(in, out, STYLE_SPECIAL);
        vt_text_format(out, "[Circular *%d]", cycle_number(in, object));
        end_style(in, out, STYLE_SPECIAL);
        return true;
    }
    const HostText empty = {.iso = in->iso};
    Subject s = {.object = object,
                 .kind = vt_kind_of(object),
                 .names = {.constructor = empty, .tag = empty},
                 .layout = {.base = empty, .opening = empty, .entries = empty_list(in->iso)}};
    bool ok = show_subject(in, out, &s);
    out->failed |= s.layout.entries.text.failed || s.layout.base.failed || s.layout.opening.failed ||
                   s.names.constructor.failed || s.names.tag.failed;
    vt_text_free(&s.names.constructor);
    vt_text_free(&s.names.tag);
    vt_text_free(&s.layout.base);
    vt_text_free(&s.layout.opening);
    vt_list_free(&s.layout.entries);
    return ok;
}

// What the object's own way of being shown gives, or else the object. `receiver` may be a proxy of it.
static vt_value apply_custom(Inspector *in, vt_value object, vt_value receiver)
{
    vt_isolate *iso = in->iso;
    vt_value method =
        in->settings.ignores_custom ? vt_undefined() : vt_object_get(iso, object, in->custom_key);
    if (!method || !vt_is_callable(method))
        return method ? object : NULL;
    vt_value arguments[] = {vt_int32_new(iso, in->settings.depth - in->level), vt_object_new(iso)};
    if (!vt_object_set_named(iso, arguments[1], "colors", vt_boolean(in->settings.colors)))
        return NULL;
    return vt_function_call(iso, method, receiver, COUNT_OF(arguments), arguments);
}

// A proxy is shown by its target, so that no trap runs.
static bool show(Inspector *in, HostText *out, vt_value value)
{
    if (!vt_is_object(value))
        return show_primitive(in, out, value);
    if (vt_isolate_termination(in->iso) || !vt_text_check(in->iso, out))
        return false;
    vt_scope scope = vt_scope_open(in->iso);
    vt_value target = value;
    while (vt_kind_of(target) == VT_PROXY)
        target = vt_proxy_target(in->iso, target);
    vt_value shown = vt_is_null(target) ? target : apply_custom(in, target, value);
    bool ok = shown;
    if (vt_is_null(target)) {
        add_styled(in, out, STYLE_SPECIAL, span_of("<Revoked Proxy>"));
    } else if (ok && (vt_handle_is_same(shown, target) || vt_handle_is_same(shown, value))) {
        text_add(out, target != value ? "Proxy(" : "");
        ok = show_object(in, out, target);
        text_add(out, target != value ? ")" : "");
    } else if (ok && vt_is_object(shown) && vt_kind_of(shown) != VT_PROXY) {
        ok = show_object(in, out, shown);
    } else if (ok) {
        HostText text = {.iso = in->iso};
        ok = vt_text_add_value(in->iso, &text, shown);
        vt_text_add_indented(out, text_span(&text), in->indent);
        vt_text_free(&text);
    }
    vt_scope_close(in->iso, scope);
    return ok;
}

bool vt_inspect_value(vt_isolate *iso, HostText *out, vt_value value, InspectSettings settings)
{
    vt_scope scope = vt_scope_open(iso);
    Inspector in = {.iso = iso, .settings = settings};
    if (settings.depth > DEEPEST_INSPECTION)
        in.settings.depth = DEEPEST_INSPECTION;
    bool ok = true;
    if (vt_is_object(value)) {
        in.cycles = vt_map_new(iso);
        ok = (in.custom_key =
                  vt_symbol_for(iso, VT_SCRIPT_REGISTRY, vt_string_new(iso, "nodejs.util.inspect.custom")));
    }
    ok = ok && show(&in, out, value) && vt_text_check(iso, out);
    vt_scope_close(iso, scope);
    return ok;
}

bool vt_host_inspect_with(vt_isolate *iso, vt_value value, FILE *out, const vt_inspect_options *options)
{
    InspectSettings settings = DEFAULT_INSPECT_SETTINGS;
    settings.colors = options->colors;
    settings.depth = options->levels ? options->levels - 1 : settings.depth;
    settings.line_width = options->line_width ? options->line_width : settings.line_width;
    HostText text = {.iso = iso};
    bool ok = vt_inspect_value(iso, &text, value, settings);
    if (ok)
        fwrite(text_span(&text).bytes, 1, text.length, out);
    vt_text_free(&text);
    return ok;
}

bool vt_host_inspect(vt_isolate *iso, vt_value value, FILE *out)
{
    return vt_host_inspect_with(iso, value, out, &(vt_inspect_options){0});
}
