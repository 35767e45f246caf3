// uri.c: percent encoding: the four URI functions, and Annex B's escape and unescape.
#include "builtins/uri.h"

#include "base/slices.h"
#include "base/text_search.h"
#include "unicode/unicode.h"
#include "unicode/utf.h"

static Value throw_malformed(Isolate *iso) { return throw_error(iso, ERROR_URI, "URI malformed"); }

static void append_hex(StringBuilder *out, uint32_t value, int digits)
{
    while (digits--)
        builder_append_unit(out, (uint16_t) "0123456789ABCDEF"[value >> 4 * digits & 0xF]);
}

// The number that `digits` hexadecimal digits at `index` spell, or -1.
static int32_t read_hex(Text text, uint32_t index, uint32_t digits)
{
    int32_t value = 0;
    for (uint32_t i = index; i < index + digits; i++) {
        int digit = i < text.length ? ascii_hex_value(text_at(text, i)) : -1;
        if (digit < 0)
            return -1;
        value = value * 16 + digit;
    }
    return value;
}

// Of the ASCII characters other than letters and digits: the functions that leave each alone.
enum { KEPT_BY_ESCAPE = 1 << 0, KEPT_IN_COMPONENT = 1 << 1, RESERVED = 1 << 2 };
// clang-format off
static const uint8_t punctuation[0x80] = {
    ['-'] = KEPT_IN_COMPONENT | KEPT_BY_ESCAPE, ['_'] = KEPT_IN_COMPONENT | KEPT_BY_ESCAPE,
    ['.'] = KEPT_IN_COMPONENT | KEPT_BY_ESCAPE, ['*'] = KEPT_IN_COMPONENT | KEPT_BY_ESCAPE,
    ['!'] = KEPT_IN_COMPONENT, ['~'] = KEPT_IN_COMPONENT, ['\''] = KEPT_IN_COMPONENT,
    ['('] = KEPT_IN_COMPONENT, [')'] = KEPT_IN_COMPONENT,
    ['@'] = RESERVED | KEPT_BY_ESCAPE, ['+'] = RESERVED | KEPT_BY_ESCAPE, ['/'] = RESERVED | KEPT_BY_ESCAPE,
    [';'] = RESERVED, ['?'] = RESERVED, [':'] = RESERVED, ['&'] = RESERVED,
    ['='] = RESERVED, ['$'] = RESERVED, [','] = RESERVED, ['#'] = RESERVED,
};
// clang-format on

static bool is_punctuation(uint32_t c, uint8_t kinds) { return c < 0x80 && punctuation[c] & kinds; }

static bool is_unescaped(uint32_t c, uint8_t kinds)
{
    // One branch, since letters and digits alternate unpredictably.
    return (int)ascii_is_letter(c) | (int)ascii_is_digit(c) |
           ((c < 0x80) & !!(punctuation[c & 0x7F] & kinds));
}

static bool is_not_percent(uint32_t c, uint8_t unused) { return c != '%'; }

// Copies narrow text while it `is_plain`, as far as the builder has room. Returns where it stopped.
static ALWAYS_INLINE uint32_t copy_run(StringBuilder *out, Text text, uint32_t i,
                                       bool (*is_plain)(uint32_t, uint8_t), uint8_t kinds)
{
    if (text.is_wide || out->is_wide)
        return i;
    uint8_t *chars = out->chars;
    uint32_t length = out->length, end = i + MIN(MIN(text.length - i, out->capacity - length), SLICE_LENGTH);
    for (; i < end && is_plain(text.latin1[i], kinds); i++)
        chars[length++] = text.latin1[i];
    out->length = length;
    return i;
}

// #sec-encode
static Value encode(Isolate *iso, Value v, uint8_t kept)
{
    Text text = TRY_TEXT(iso, to_string(iso, v));
    StringBuilder out = {.iso = iso};
    builder_reserve(&out, text.length, false);
    for (uint32_t i = 0, c; (i = copy_run(&out, text, i, is_unescaped, kept)) < text.length && !out.failed;
         i += utf16_width(c)) {
        TRY(poll_interrupts(iso));
        c = text_code_point_at(text, i);
        if (is_unescaped(c, kept)) {
            builder_append_unit(&out, (uint16_t)c);
            continue;
        }
        if (is_surrogate(c))
            return throw_malformed(iso);
        uint8_t bytes[UTF8_MAX_BYTES];
        for (uint32_t j = 0, count = utf8_encode(c, bytes); j < count; j++) {
            builder_append_unit(&out, '%');
            append_hex(&out, bytes[j], 2);
        }
    }
    return builder_finish(&out);
}

// Reads the escapes of one code point and advances, or gives UTF8_ILL_FORMED.
static uint32_t read_escaped_code_point(Text text, uint32_t *index)
{
    uint8_t bytes[UTF8_MAX_BYTES];
    uint32_t count = 0;
    for (uint32_t i = *index; count < UTF8_MAX_BYTES && i < text.length && text_at(text, i) == '%'; i += 3) {
        int32_t byte = read_hex(text, i + 1, 2);
        if (byte < 0 || (count && (byte & 0xC0) != 0x80))
            break;
        bytes[count++] = (uint8_t)byte;
    }
    if (count == 0)
        return UTF8_ILL_FORMED;
    const uint8_t *cursor = bytes;
    uint32_t c = utf8_decode(&cursor, bytes + count);
    *index += 3 * (uint32_t)(cursor - bytes);
    return c;
}

// #sec-decode
static Value decode(Isolate *iso, Value v, uint8_t preserved)
{
    Text text = TRY_TEXT(iso, to_string(iso, v));
    StringBuilder out = {.iso = iso};
    builder_reserve(&out, text.length, false);
    for (uint32_t i = 0; (i = copy_run(&out, text, i, is_not_percent, 0)) < text.length && !out.failed;) {
        TRY(poll_interrupts(iso));
        if (text_at(text, i) != '%') {
            int32_t found = text_find_unit(text, '%', i);
            uint32_t end = found == TEXT_NOT_FOUND ? text.length : (uint32_t)found;
            builder_append_text(&out, text_slice(text, i, end));
            i = end;
            continue;
        }
        int32_t byte = read_hex(text, i + 1, 2);
        if (byte >= 0 && byte < 0x80 && !is_punctuation((uint32_t)byte, preserved)) {
            builder_append_unit(&out, (uint16_t)byte);
            i += 3;
            continue;
        }
        uint32_t start = i, c = read_escaped_code_point(text, &i);
        if (c == UTF8_ILL_FORMED)
            return throw_malformed(iso);
        if (is_punctuation(c, preserved))
            builder_append_text(&out, text_slice(text, start, i));
        else
            builder_append_code_point(&out, c);
    }
    return builder_finish(&out);
}

Value global_encode_uri(Isolate *iso, Value receiver, Args args)
{
    return encode(iso, arg(args, 0), KEPT_IN_COMPONENT | RESERVED);
}

Value global_encode_uri_component(Isolate *iso, Value receiver, Args args)
{
    return encode(iso, arg(args, 0), KEPT_IN_COMPONENT);
}

Value global_decode_uri(Isolate *iso, Value receiver, Args args)
{
    return decode(iso, arg(args, 0), RESERVED);
}

Value global_decode_uri_component(Isolate *iso, Value receiver, Args args)
{
    return decode(iso, arg(args, 0), 0);
}

// #sec-escape-string
Value global_escape(Isolate *iso, Value receiver, Args args)
{
    Text text = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    StringBuilder out = {.iso = iso};
    for (uint32_t i = 0; i < text.length && !out.failed; i++) {
        TRY(poll_interrupts(iso));
        uint16_t unit = text_at(text, i);
        if (is_unescaped(unit, KEPT_BY_ESCAPE)) {
            builder_append_unit(&out, unit);
        } else {
            builder_append_ascii(&out, unit > 0xFF ? "%u" : "%");
            append_hex(&out, unit, unit > 0xFF ? 4 : 2);
        }
    }
    return builder_finish(&out);
}

// #sec-unescape-string
Value global_unescape(Isolate *iso, Value receiver, Args args)
{
    Text text = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    StringBuilder out = {.iso = iso};
    for (uint32_t i = 0; i < text.length && !out.failed;) {
        TRY(poll_interrupts(iso));
        uint16_t unit = text_at(text, i++);
        bool is_long = i < text.length && text_at(text, i) == 'u';
        int32_t escaped = unit == '%' ? read_hex(text, i + is_long, is_long ? 4 : 2) : -1;
        if (escaped >= 0)
            i += is_long ? 5 : 2;
        builder_append_unit(&out, escaped >= 0 ? (uint16_t)escaped : unit);
    }
    return builder_finish(&out);
}
