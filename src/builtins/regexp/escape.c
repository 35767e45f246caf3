// escape.c: text made safe to stand in a pattern, and a pattern made safe to stand between slashes.
#include <stdio.h>

#include "builtins/regexp/regexp.h"
#include "unicode/unicode.h"

// As \n where there is such a form, else by its number.
static void append_escape(StringBuilder *out, uint32_t c)
{
    char escape[sizeof "\\uffff"];
    if (c >= '\t' && c <= '\r')
        snprintf(escape, sizeof escape, "\\%c", "tnvfr"[c - '\t']);
    else
        snprintf(escape, sizeof escape, c <= 0xFF ? "\\x%02x" : "\\u%04x", (uint16_t)c);
    builder_append_ascii(out, escape);
}

// #sec-regexp.escape
Value regexp_escape(Isolate *iso, Value receiver, Args args)
{
    if (!is_string(arg(args, 0)))
        return throw_type_error(iso, "input argument must be a string");
    Text text = TRY_TEXT(iso, arg(args, 0));
    StringBuilder out = {.iso = iso};
    for (uint32_t i = 0, c; i < text.length && !out.failed; i += utf16_width(c)) {
        TRY(poll_interrupts(iso));
        c = text_code_point_at(text, i);
        if ((i == 0 && (ascii_is_letter(c) || ascii_is_digit(c))) || is_one_of(c, ",-=<>#&!%:;@~'`\"") ||
            unicode_is_space_or_line_terminator(c) || is_surrogate(c)) {
            append_escape(&out, c);
            continue;
        }
        if (is_one_of(c, "^$\\.*+?()[]{}|/"))
            builder_append_unit(&out, '\\');
        builder_append_code_point(&out, c);
    }
    return builder_finish(&out);
}

Value regexp_escape_source(Isolate *iso, String *source)
{
    Text text = flat_text(source);
    if (text.length == 0)
        return string_from_ascii(iso, "(?:)");
    StringBuilder out = {.iso = iso};
    bool in_class = false;
    for (uint32_t i = 0; i < text.length && !out.failed; i++) {
        uint16_t c = text_at(text, i);
        bool is_escaped = c == '\\';
        if (is_escaped)
            c = text_at(text, ++i);
        else if (c == '[' || c == ']')
            in_class = c == '[';
        if (unicode_is_line_terminator(c)) {
            append_escape(&out, c);
            continue;
        }
        if (is_escaped || (c == '/' && !in_class))
            builder_append_unit(&out, '\\');
        builder_append_unit(&out, c);
    }
    return builder_finish(&out);
}
