// string.c: the String constructor, and the methods that pick, cut and extend by position.
#include "builtins/intl/locale_methods.h"
#include "builtins/string/methods.h"

#include "base/text_search.h"
#include "unicode/unicode.h"
#include "vm/long_pass.h"
#include "vm/numeric_text.h"

Value throw_nullish_string_receiver(Isolate *iso, Args args)
{
    return throw_type_error(iso, "String.prototype.%V called on null or undefined", callee_name(args));
}

Value coerce_string_receiver(Isolate *iso, Value receiver, Args args)
{
    return is_nullish(receiver) ? throw_nullish_string_receiver(iso, args) : to_flat_string(iso, receiver);
}

// #sec-string-constructor-string-value
static Value string_constructor(Isolate *iso, Value receiver, Args args)
{
    Value value = args.count ? args.items[0] : ATOM_STRING(empty), new_target = args_new_target(args);
    if (is_undefined(new_target))
        return is_symbol(value) ? format_string(iso, "%V", value) : to_string(iso, value);
    value = TRY(to_string(iso, value));
    PrimitiveWrapper *wrapper = as_pointer(
        TRY(create_from_constructor(iso, new_target, CLASS_StringWrapper, INTRINSIC_StringPrototype)));
    wrapper->primitive = value;
    return from_cell(wrapper);
}

// #sec-string.fromcharcode
static Value string_from_char_code(Isolate *iso, Value receiver, Args args)
{
    if (args.count == 1)
        return from_cell(string_from_code_unit(iso, (uint16_t)TRY_INDEX(to_int32(iso, args.items[0]))));
    StringBuilder out = {.iso = iso};
    builder_reserve(&out, args.count, false);
    for (uint32_t i = 0; i < args.count; i++)
        builder_append_unit(&out, (uint16_t)TRY_INDEX(to_int32(iso, args.items[i])));
    return builder_finish(&out);
}

static Value to_code_point(Isolate *iso, Value v)
{
    double number = TRY_NUMBER(to_number(iso, v));
    if (number >= 0 && number <= MAX_CODE_POINT && number == (int32_t)number)
        return from_int((int32_t)number);
    return throw_range_error(iso, "Invalid code point %V", v);
}

// #sec-string.fromcodepoint
static Value string_from_code_points(Isolate *iso, Value receiver, Args args)
{
    if (args.count == 1)
        return string_from_code_point(iso, TRY_INDEX(to_code_point(iso, args.items[0])));
    StringBuilder out = {.iso = iso};
    for (uint32_t i = 0; i < args.count; i++)
        builder_append_code_point(&out, TRY_INDEX(to_code_point(iso, args.items[i])));
    return builder_finish(&out);
}

// #sec-string.raw
static Value string_raw(Isolate *iso, Value receiver, Args args)
{
    Object *cooked = as_object(TRY(to_object(iso, arg(args, 0))));
    Object *literals = as_object(TRY(to_object(iso, TRY(object_get(iso, cooked, KEY(raw))))));
    uint64_t count = TRY_LENGTH(length_of_array_like(iso, literals));
    StringBuilder out = {.iso = iso};
    for (uint64_t i = 0; i < count && !out.failed; i++) {
        TRY(poll_interrupts(iso));
        if (i > 0 && i < args.count)
            builder_append_string(&out, as_string(TRY(to_string(iso, args.items[i]))));
        builder_append_string(&out, as_string(TRY(to_string(iso, TRY(get_index(iso, literals, i))))));
    }
    return builder_finish(&out);
}

// #sec-thisstringvalue
static Value string_value_of(Isolate *iso, Value receiver, Args args)
{
    if (is_string(receiver))
        return receiver;
    if (is_object_of(receiver, CLASS_StringWrapper))
        return ((PrimitiveWrapper *)as_pointer(receiver))->primitive;
    return throw_type_error(iso, "String.prototype.%V requires that 'this' be a String", callee_name(args));
}

// An integer argument as an int32. No string is long enough to tell it from a greater one.
static ALWAYS_INLINE Value to_position(Isolate *iso, Value v)
{
    if (LIKELY(is_int(v)))
        return v;
    double position = TRY_NUMBER(to_integer_or_infinity(iso, v));
    return from_int((int32_t)MIN(MAX(position, INT32_MIN), INT32_MAX));
}

// #sec-string.prototype.at
static Value string_at(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    int32_t relative = as_int(TRY(to_position(iso, arg(args, 0))));
    uint32_t index = (uint32_t)relative + (relative < 0 ? text.length : 0);
    return index < text.length ? from_cell(string_from_code_unit(iso, text_at(text, index)))
                               : VALUE_UNDEFINED;
}

// #sec-string.prototype.charat
static Value string_char_at(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    uint32_t index = TRY_INDEX(to_position(iso, arg(args, 0)));
    return index < text.length ? from_cell(string_from_code_unit(iso, text_at(text, index)))
                               : ATOM_STRING(empty);
}

// #sec-string.prototype.charcodeat
static Value string_char_code_at(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    uint32_t index = TRY_INDEX(to_position(iso, arg(args, 0)));
    return index < text.length ? from_int(text_at(text, index)) : VALUE_NAN;
}

// #sec-string.prototype.codepointat
static Value string_code_point_at(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    uint32_t index = TRY_INDEX(to_position(iso, arg(args, 0)));
    return index < text.length ? from_int((int32_t)text_code_point_at(text, index)) : VALUE_UNDEFINED;
}

// #sec-string.prototype.concat
static Value string_prototype_concat(Isolate *iso, Value receiver, Args args)
{
    Value result = is_string(receiver) ? receiver : from_cell(THIS_STRING());
    for (uint32_t i = 0; i < args.count; i++)
        result = TRY(string_concat(iso, as_string(result), as_string(TRY(to_string(iso, args.items[i])))));
    return result;
}

// Negative counts from the end.
static ALWAYS_INLINE Value to_slice_index(Isolate *iso, Value v, uint32_t length, uint32_t if_undefined)
{
    int32_t index = is_undefined(v) ? (int32_t)if_undefined : as_int(TRY(to_position(iso, v)));
    return from_int(index < 0 ? MAX(index + (int32_t)length, 0) : MIN(index, (int32_t)length));
}

// #sec-string.prototype.slice
static Value string_prototype_slice(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    uint32_t length = string_length(string), start = TRY_INDEX(to_slice_index(iso, arg(args, 0), length, 0));
    uint32_t end = TRY_INDEX(to_slice_index(iso, arg(args, 1), length, length));
    return string_slice(iso, string, start, MAX(start, end));
}

// #sec-string.prototype.substring
static Value string_substring(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    uint32_t length = string_length(string),
             start = TRY_INDEX(to_clamped_index(iso, arg(args, 0), length, 0));
    uint32_t end = TRY_INDEX(to_clamped_index(iso, arg(args, 1), length, length));
    return string_slice(iso, string, MIN(start, end), MAX(start, end));
}

// #sec-string.prototype.substr
static Value string_substr(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    uint32_t start = TRY_INDEX(to_slice_index(iso, arg(args, 0), string_length(string), 0));
    uint32_t rest = string_length(string) - start;
    return string_slice(iso, string, start,
                        start + TRY_INDEX(to_clamped_index(iso, arg(args, 1), rest, rest)));
}

// #sec-trimstring
static Value string_trim(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    Text text = flat_text(string);
    Text kept = callee_variant(args) & AT_END ? skip_trailing_space(&iso->guard, text) : text;
    uint32_t end = kept.length;
    if (callee_variant(args) & AT_START)
        kept = skip_leading_space(&iso->guard, kept);
    TRY(poll_if_long(iso, text.length));
    return string_slice(iso, string, end - kept.length, end);
}

// Writes `length` units of the non-empty `filler`, over and over.
static Value fill_with_text(Isolate *iso, uint8_t *out, bool is_wide, size_t length, Text filler)
{
    filler = text_slice(filler, 0, (uint32_t)MIN(filler.length, length));
    TRY(copy_text(iso, out, is_wide, filler));
    for (size_t size = length << is_wide, done = (size_t)filler.length << is_wide; done < size; done *= 2)
        TRY(copy_memory(iso, out + done, out, MIN(done, size - done)));
    return VALUE_UNDEFINED;
}

// #sec-stringpaddingbuiltinsimpl
static Value string_pad(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    Text text = flat_text(string);
    int32_t length = as_int(TRY(to_position(iso, arg(args, 0))));
    if (length <= (int32_t)text.length)
        return from_cell(string);
    Text filler =
        is_undefined(arg(args, 1)) ? text_latin1(" ", 1) : TRY_TEXT(iso, to_string(iso, arg(args, 1)));
    if (filler.length == 0)
        return from_cell(string);
    bool is_wide = text.is_wide || filler.is_wide, at_start = callee_variant(args) == AT_START;
    size_t padding = (uint32_t)length - text.length;
    uint8_t *out;
    Value result = TRY(string_allocate(iso, (size_t)length, is_wide, (void **)&out));
    TRY(copy_text(iso, out + (at_start ? padding << is_wide : 0), is_wide, text));
    TRY(fill_with_text(iso, out + (at_start ? 0 : (size_t)text.length << is_wide), is_wide, padding, filler));
    return result;
}

// A repetition this long is a rope of shared halves, which costs nothing unless its characters are read.
enum { MIN_REPEATED_ROPE_LENGTH = 1 << 16 };

static Value repeat_string(Isolate *iso, String *string, uint32_t count)
{
    Text text = flat_text(string);
    if (count == 1)
        return from_cell(string);
    if (count * text.length >= MIN_REPEATED_ROPE_LENGTH) {
        String *half = as_string(TRY(repeat_string(iso, string, count / 2)));
        Value doubled = TRY(string_concat(iso, half, half));
        return count % 2 ? string_concat(iso, as_string(doubled), string) : doubled;
    }
    uint8_t *out;
    Value result = TRY(string_allocate(iso, count * text.length, text.is_wide, (void **)&out));
    TRY(fill_with_text(iso, out, text.is_wide, count * text.length, text));
    return result;
}

// #sec-string.prototype.repeat
static Value string_repeat(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    double count = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (count < 0 || __builtin_isinf(count))
        return throw_range_error(iso, "Invalid count value: %V", arg(args, 0));
    double length = count * string_length(string);
    if (length > MAX_STRING_LENGTH)
        return throw_invalid_string_length(iso);
    return length == 0 ? ATOM_STRING(empty) : repeat_string(iso, string, (uint32_t)count);
}

// Annex B's methods: each with its element, and the attribute that takes its argument.
static const struct {
    uint16_t method;
    char tag[7], attribute[7];
} html_markup[] = {
    {ATOM_anchor, "a", "name"},      {ATOM_big, "big", ""},
    {ATOM_blink, "blink", ""},       {ATOM_bold, "b", ""},
    {ATOM_fixed, "tt", ""},          {ATOM_fontcolor, "font", "color"},
    {ATOM_fontsize, "font", "size"}, {ATOM_italics, "i", ""},
    {ATOM_link, "a", "href"},        {ATOM_small, "small", ""},
    {ATOM_strike, "strike", ""},     {ATOM_sub, "sub", ""},
    {ATOM_sup, "sup", ""},
};

// #sec-createhtml
static Value string_create_html(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    size_t row = 0;
    while (!same_bits(atom_value(html_markup[row].method), callee_name(args)))
        row++;
    const char *tag = html_markup[row].tag, *attribute = html_markup[row].attribute;
    StringBuilder out = {.iso = iso};
    builder_append_unit(&out, '<');
    builder_append_ascii(&out, tag);
    if (*attribute) {
        Text value = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
        builder_append_unit(&out, ' ');
        builder_append_ascii(&out, attribute);
        builder_append_ascii(&out, "=\"");
        for (uint32_t i = 0; i < value.length && !out.failed; i++) {
            TRY(poll_at(iso, i));
            builder_append_text(&out, text_at(value, i) == '"' ? text_latin1("&quot;", 6)
                                                               : text_slice(value, i, i + 1));
        }
        builder_append_unit(&out, '"');
    }
    builder_append_unit(&out, '>');
    builder_append_text(&out, text);
    builder_append_ascii(&out, "</");
    builder_append_ascii(&out, tag);
    builder_append_unit(&out, '>');
    return builder_finish(&out);
}

static void finish_prototype(Isolate *iso, Object *prototype)
{
    ((PrimitiveWrapper *)prototype)->primitive = ATOM_STRING(empty);
}

static const PropertySpec constructor_properties[] = {
    PROTOTYPE(String),
    METHOD(ATOM_fromCharCode, string_from_char_code, 1),
    METHOD(ATOM_fromCodePoint, string_from_code_points, 1),
    METHOD(ATOM_raw, string_raw, 1),
};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(String),
    METHOD(ATOM_anchor, string_create_html, 1),
    METHOD(ATOM_at, string_at, 1),
    METHOD(ATOM_big, string_create_html, 0),
    METHOD(ATOM_blink, string_create_html, 0),
    METHOD(ATOM_bold, string_create_html, 0),
    METHOD(ATOM_charAt, string_char_at, 1),
    METHOD(ATOM_charCodeAt, string_char_code_at, 1),
    METHOD(ATOM_codePointAt, string_code_point_at, 1),
    METHOD(ATOM_concat, string_prototype_concat, 1),
    METHOD_VARIANT(ATOM_endsWith, string_has_affix, 1, AT_END),
    METHOD(ATOM_fontcolor, string_create_html, 1),
    METHOD(ATOM_fontsize, string_create_html, 1),
    METHOD(ATOM_fixed, string_create_html, 0),
    METHOD(ATOM_includes, string_includes, 1),
    METHOD(ATOM_indexOf, string_index_of, 1),
    METHOD(ATOM_isWellFormed, string_is_well_formed, 0),
    METHOD(ATOM_italics, string_create_html, 0),
    METHOD(ATOM_lastIndexOf, string_last_index_of, 1),
    METHOD(ATOM_link, string_create_html, 1),
    METHOD(ATOM_localeCompare, intl_locale_compare, 1),
    METHOD(ATOM_match, string_match, 1),
    METHOD(ATOM_matchAll, string_match_all, 1),
    METHOD(ATOM_normalize, string_normalize, 0),
    METHOD_VARIANT(ATOM_padEnd, string_pad, 1, AT_END),
    METHOD_VARIANT(ATOM_padStart, string_pad, 1, AT_START),
    METHOD(ATOM_repeat, string_repeat, 1),
    METHOD_VARIANT(ATOM_replace, string_replace, 2, false),
    METHOD_VARIANT(ATOM_replaceAll, string_replace, 2, true),
    METHOD(ATOM_search, string_search, 1),
    METHOD(ATOM_slice, string_prototype_slice, 2),
    METHOD(ATOM_small, string_create_html, 0),
    METHOD(ATOM_split, string_split, 2),
    METHOD(ATOM_strike, string_create_html, 0),
    METHOD(ATOM_sub, string_create_html, 0),
    METHOD(ATOM_substr, string_substr, 2),
    METHOD(ATOM_substring, string_substring, 2),
    METHOD(ATOM_sup, string_create_html, 0),
    METHOD_VARIANT(ATOM_startsWith, string_has_affix, 1, AT_START),
    METHOD(ATOM_toString, string_value_of, 0),
    METHOD(ATOM_toWellFormed, string_to_well_formed, 0),
    METHOD_VARIANT(ATOM_trim, string_trim, 0, AT_START | AT_END),
    METHOD_VARIANT(ATOM_trimStart, string_trim, 0, AT_START),
    ALIAS(ATOM_trimLeft, ATOM_trimStart),
    METHOD_VARIANT(ATOM_trimEnd, string_trim, 0, AT_END),
    ALIAS(ATOM_trimRight, ATOM_trimEnd),
    METHOD_VARIANT(ATOM_toLocaleLowerCase, string_change_locale_case, 0, false),
    METHOD_VARIANT(ATOM_toLocaleUpperCase, string_change_locale_case, 0, true),
    METHOD_VARIANT(ATOM_toLowerCase, string_change_case, 0, false),
    METHOD_VARIANT(ATOM_toUpperCase, string_change_case, 0, true),
    METHOD(ATOM_valueOf, string_value_of, 0),
    METHOD(SYM_iterator, string_iterator, 0),
};

const IntrinsicSpec String_spec = {AS_CONSTRUCTOR(ATOM_String, string_constructor, 1),
                                   PROPERTIES(constructor_properties)};
const IntrinsicSpec StringPrototype_spec = {PROPERTIES(prototype_properties), .class_id = CLASS_StringWrapper,
                                            .finish = finish_prototype};
