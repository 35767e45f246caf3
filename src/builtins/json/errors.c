// errors.c: says where JSON text is wrong, in V8's words.
//
// The parser gives up on a long run of spaces or digits at a termination, so that comes before any error.
#include "base/text_search.h"
#include "builtins/json/syntax.h"
#include "vm/long_pass.h"

enum { CONTEXT_LENGTH = 10 }; // shown on each side of an unexpected token

Value throw_json_error(Isolate *iso, Text text, uint32_t position, const char *problem)
{
    uint32_t line = 1, line_start = 0;
    TRY(poll_if_long(iso, text.length));
    for (uint32_t i = 0; i < position; i++) {
        TRY(poll_at(iso, i));
        uint16_t c = text_at(text, i);
        if (c == '\n' || (c == '\r' && (i + 1 == position || text_at(text, i + 1) != '\n'))) {
            line++;
            line_start = i + 1;
        }
    }
    return throw_syntax_error(iso, "%s JSON at position %u (line %u column %u)", problem, position, line,
                              position - line_start + 1);
}

// What a value turns into when it is passed for JSON text by mistake.
static bool is_converted_value(Text text)
{
    return text_equals_ascii(text, "undefined") || text_equals_ascii(text, "NaN") ||
           text_equals_ascii(text, "Infinity") || text_equals_ascii(text, "[object Object]");
}

Value throw_unexpected_json_token(Isolate *iso, Text text, uint32_t position)
{
    TRY(poll_if_long(iso, text.length));
    if (position == text.length)
        return throw_syntax_error(iso, "Unexpected end of JSON input");
    uint16_t c = text_at(text, position);
    if (c == '"' || c == '-' || ascii_is_digit(c))
        return throw_json_error(iso, text, position,
                                c == '"' ? "Unexpected string in" : "Unexpected number in");
    if (is_converted_value(text))
        return throw_syntax_error(iso, "\"%T\" is not valid JSON", text);
    bool is_long = text.length > 2 * CONTEXT_LENGTH;
    bool cuts_start = is_long && position >= CONTEXT_LENGTH,
         cuts_end = is_long && position + CONTEXT_LENGTH < text.length;
    Text context = text_slice(text, cuts_start ? position - CONTEXT_LENGTH : 0,
                              cuts_end ? position + CONTEXT_LENGTH : text.length);
    return throw_syntax_error(iso, "Unexpected token '%T', %s\"%T\"%s is not valid JSON",
                              text_slice(text, position, position + 1), cuts_start ? "..." : "", context,
                              cuts_end ? "..." : "");
}
