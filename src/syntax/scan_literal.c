// scan_literal.c: numbers, templates, regular expressions, and whatever holds an escape.
#include "syntax/scanner.h"

#include "base/number_text.h"
#include "base/slices.h"
#include "base/text_search.h"
#include "unicode/unicode.h"

enum {
    NO_CHAR = 0x110000,
    LAST_CODE_POINT = 0x10FFFF,
    ZERO_WIDTH_NON_JOINER = 0x200C,
    ZERO_WIDTH_JOINER = 0x200D
};

static uint32_t peek_at(const Scanner *scanner, uint32_t distance)
{
    uint32_t position = scanner->position + distance;
    return position < scanner->source.length ? text_at(scanner->source, position) : NO_CHAR;
}

static uint32_t peek(const Scanner *scanner) { return peek_at(scanner, 0); }

static uint32_t peek_code_point(const Scanner *scanner)
{
    return peek(scanner) == NO_CHAR ? NO_CHAR : text_code_point_at(scanner->source, scanner->position);
}

static bool take(Scanner *scanner, uint32_t c)
{
    if (peek(scanner) != c)
        return false;
    scanner->position++;
    return true;
}

static void begin(Scanner *scanner, uint32_t skipped)
{
    scanner->position = scanner->token.start + skipped;
    scanner->token.flaw = NULL;
    scanner->buffer->count = 0;
}

static void finish(Scanner *scanner, TokenKind kind)
{
    scanner->token.kind = kind;
    scanner->token.end = scanner->position;
}

static void fail(Scanner *scanner, const char *message)
{
    scanner_fail(scanner, scanner->token.start, MAX(scanner->position, scanner->token.start + 1), message);
}

static void buffer_add(Scanner *scanner, uint32_t c)
{
    VECTOR_RESERVE(scanner->names->arena->guard, scanner->buffer, 2);
    scanner->buffer->count += utf16_encode(c, scanner->buffer->items + scanner->buffer->count);
}

// A lasting copy of the buffer, as narrow as can be.
static Text buffer_text(Scanner *scanner)
{
    Arena *arena = scanner->names->arena;
    Text units = text_utf16(scanner->buffer->items, scanner->buffer->count);
    bool is_wide = !text_fits_latin1(units);
    void *chars = arena_alloc_uninitialized(arena, (size_t)units.length << is_wide);
    // A copy is cut short only if the parse is about to be.
    bool is_whole = copy_text_in_slices(arena->guard, chars, is_wide, units);
    return (Text){{chars}, is_whole ? units.length : 1, is_wide};
}

// Escapes

// NO_CHAR unless there are `count` digits.
static uint32_t scan_hex_digits(Scanner *scanner, int count)
{
    uint32_t value = 0;
    for (; count > 0; count--, scanner->position++) {
        int digit = ascii_hex_value(peek(scanner));
        if (digit < 0)
            return NO_CHAR;
        value = value * 16 + (uint32_t)digit;
    }
    return value;
}

// After "\u". Returns null, or what is wrong.
static const char *scan_unicode_escape(Scanner *scanner, uint32_t *value)
{
    static const char malformed[] = "Invalid Unicode escape sequence";
    if (!take(scanner, '{'))
        return (*value = scan_hex_digits(scanner, 4)) == NO_CHAR ? malformed : NULL;
    if ((*value = scan_hex_digits(scanner, 1)) == NO_CHAR)
        return malformed;
    for (uint32_t digit; (digit = scan_hex_digits(scanner, 1)) != NO_CHAR;)
        if ((*value = *value * 16 + digit) > LAST_CODE_POINT)
            return "Undefined Unicode code-point";
    return take(scanner, '}') ? NULL : malformed;
}

// After the first digit.
static uint32_t scan_digit_escape(Scanner *scanner, uint32_t first, bool in_template)
{
    if (first >= '8') {
        scanner->token.flaw = in_template ? "\\8 and \\9 are not allowed in template strings."
                                          : "\\8 and \\9 are not allowed in strict mode.";
        return first;
    }
    if (first != '0' || ascii_is_digit(peek(scanner)))
        scanner->token.flaw = in_template ? "Octal escape sequences are not allowed in template strings"
                                          : "Octal escape sequences are not allowed in strict mode.";
    uint32_t value = first - '0';
    for (int more = first <= '3' ? 2 : 1; more > 0 && peek(scanner) - '0' < 8; more--, scanner->position++)
        value = value * 8 + (peek(scanner) - '0');
    return value;
}

// After the backslash. Adds the value to the buffer, or returns what is wrong.
static const char *scan_escape(Scanner *scanner, bool in_template)
{
    uint32_t c = peek(scanner);
    if (c == NO_CHAR)
        return NULL;
    scanner->position++;
    if (unicode_is_line_terminator(c)) {
        if (c == '\r')
            take(scanner, '\n');
        return NULL;
    }
    const char *problem = NULL;
    switch (c) {
    case 'b': c = '\b'; break;
    case 'f': c = '\f'; break;
    case 'n': c = '\n'; break;
    case 'r': c = '\r'; break;
    case 't': c = '\t'; break;
    case 'v': c = '\v'; break;
    case '0' ... '9': c = scan_digit_escape(scanner, c, in_template); break;
    case 'u': problem = scan_unicode_escape(scanner, &c); break;
    case 'x':
        if ((c = scan_hex_digits(scanner, 2)) == NO_CHAR)
            problem = "Invalid hexadecimal escape sequence";
        break;
    default: break;
    }
    if (!problem)
        buffer_add(scanner, c);
    return problem;
}

// Identifiers

static bool is_identifier_start(uint32_t c)
{
    return c < 0x80 ? ascii_is_letter(c) || c == '$' || c == '_' : c != NO_CHAR && unicode_is_id_start(c);
}

static bool is_identifier_part(uint32_t c)
{
    if (c < 0x80)
        return is_identifier_start(c) || ascii_is_digit(c);
    return c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER ||
           (c != NO_CHAR && unicode_is_id_continue(c));
}

void scan_escaped_identifier(Scanner *scanner)
{
    begin(scanner, 0);
    bool is_private = take(scanner, '#'), has_escape = false;
    if (is_private)
        buffer_add(scanner, '#');
    for (bool is_first = true;; is_first = false) {
        if (scanner_must_stop(scanner))
            return scanner_stop(scanner);
        uint32_t c = peek_code_point(scanner);
        bool is_escape = take(scanner, '\\');
        const char *problem = NULL;
        if (is_escape)
            problem = take(scanner, 'u') ? scan_unicode_escape(scanner, &c) : INVALID_TOKEN_MESSAGE;
        if (problem)
            return fail(scanner, problem);
        if (!(is_first ? is_identifier_start(c) : is_identifier_part(c))) {
            if (is_first || is_escape)
                return fail(scanner, is_escape ? "Invalid Unicode escape sequence" : INVALID_TOKEN_MESSAGE);
            break;
        }
        if (!is_escape)
            scanner->position += utf16_width(c);
        has_escape |= is_escape;
        buffer_add(scanner, c);
    }
    Text text = has_escape ? buffer_text(scanner)
                           : text_slice(scanner->source, scanner->token.start, scanner->position);
    SourceName *name = scanner->token.name = name_intern(scanner->names, text);
    scanner->token.word = has_escape ? WORD_NONE : name->word;
    if (is_private)
        finish(scanner, TOKEN_PRIVATE_NAME);
    else
        finish(scanner, has_escape && name->token != TOKEN_IDENTIFIER ? TOKEN_ESCAPED_KEYWORD : name->token);
}

// Strings and templates

void scan_escaped_string(Scanner *scanner)
{
    uint32_t quote = text_at(scanner->source, scanner->token.start);
    for (begin(scanner, 1); !take(scanner, quote);) {
        if (scanner_must_stop(scanner))
            return scanner_stop(scanner);
        uint32_t c = peek(scanner), start = scanner->position;
        if (c == NO_CHAR || c == '\n' || c == '\r')
            return fail(scanner, INVALID_TOKEN_MESSAGE);
        scanner->position++;
        if (c != '\\') {
            buffer_add(scanner, c);
            continue;
        }
        const char *problem = scan_escape(scanner, false);
        if (problem)
            return scanner_fail(scanner, start, scanner->position, problem);
    }
    scanner->token.text = buffer_text(scanner);
    finish(scanner, TOKEN_STRING);
}

void scanner_scan_template(Scanner *scanner)
{
    begin(scanner, 1);
    bool is_verbatim = true;
    uint32_t c;
    while ((c = peek(scanner)) != '`' && !(c == '$' && peek_at(scanner, 1) == '{')) {
        if (c == NO_CHAR)
            return fail(scanner, "Unexpected end of input");
        if (scanner_must_stop(scanner))
            return scanner_stop(scanner);
        if (is_verbatim && (c == '\\' || c == '\r')) {
            // Nothing was buffered so far, so start again.
            is_verbatim = false;
            begin(scanner, 1);
            continue;
        }
        scanner->position++;
        if (is_verbatim)
            continue;
        if (c == '\\') {
            const char *problem = scan_escape(scanner, true);
            if (problem)
                scanner->token.flaw = problem;
            continue;
        }
        if (c == '\r')
            take(scanner, '\n');
        buffer_add(scanner, c == '\r' ? '\n' : c);
    }
    scanner->token.text = is_verbatim
                              ? text_slice(scanner->source, scanner->token.start + 1, scanner->position)
                              : buffer_text(scanner);
    scanner->position += c == '`' ? 1 : 2;
    finish(scanner, c == '`' ? TOKEN_TEMPLATE_TAIL : TOKEN_TEMPLATE_SPAN);
}

Text template_raw_text(Arena *arena, Text text)
{
    uint32_t index = 0;
    while (index < text.length && text_at(text, index) != '\r')
        index++;
    if (index == text.length)
        return text;
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, text.length);
    uint32_t count = 0;
    for (index = 0; index < text.length; index++) {
        uint16_t c = text_at(text, index);
        if (c != '\n' || index == 0 || text_at(text, index - 1) != '\r')
            units[count++] = c == '\r' ? '\n' : c;
    }
    return text_utf16(units, count);
}

// Regular expressions

uint32_t scanner_rescan_regexp(Scanner *scanner)
{
    begin(scanner, 1);
    for (bool in_class = false; in_class || !take(scanner, '/'); scanner->position++) {
        bool is_escaped = take(scanner, '\\');
        uint32_t c = peek(scanner);
        if (c == NO_CHAR || unicode_is_line_terminator(c)) {
            fail(scanner, "Invalid regular expression: missing /");
            return 0;
        }
        if (scanner_must_stop(scanner)) {
            scanner_stop(scanner);
            return 0;
        }
        if (!is_escaped && (c == '[' || c == ']'))
            in_class = c == '[';
    }
    uint32_t flags_start = scanner->position;
    for (uint32_t c; is_identifier_part(c = peek_code_point(scanner));)
        scanner->position += utf16_width(c);
    scanner->token.end = scanner->position;
    return flags_start;
}

// Comments

static bool take_prefix(Text *text, const char *prefix)
{
    uint32_t length = (uint32_t)strlen(prefix);
    if (text->length < length || !text_equals_ascii(text_slice(*text, 0, length), prefix))
        return false;
    *text = text_slice(*text, length, text->length);
    return true;
}

void scan_magic_comment(Scanner *scanner, Text comment)
{
    Text *url = take_prefix(&comment, " sourceURL=")          ? &scanner->urls->source
                : take_prefix(&comment, " sourceMappingURL=") ? &scanner->urls->source_map
                                                              : NULL;
    if (!url)
        return;
    uint32_t start = 0, end = comment.length;
    while (start < end && unicode_is_space(text_at(comment, start)))
        start++;
    while (start < end && unicode_is_space(text_at(comment, end - 1)))
        end--;
    *url = text_slice(comment, start, end);
    for (uint32_t i = start; i < end; i++)
        if (unicode_is_space(text_at(comment, i)))
            *url = (Text){0};
}

// Numbers

static bool is_digit_of(uint32_t c, int radix)
{
    int value = ascii_hex_value(c);
    return value >= 0 && value < radix;
}

// Buffers one or more digits, without their separators. Returns null, or what is wrong.
static const char *scan_digit_run(Scanner *scanner, int radix)
{
    if (!is_digit_of(peek(scanner), radix))
        return INVALID_TOKEN_MESSAGE;
    while (is_digit_of(peek(scanner), radix) && !scanner_must_stop(scanner)) {
        buffer_add(scanner, peek(scanner));
        scanner->position++;
        if (take(scanner, '_') && !is_digit_of(peek(scanner), radix))
            return peek(scanner) == '_' ? "Only one underscore is allowed as numeric separator"
                                        : "Numeric separators are not allowed at the end of numeric literals";
    }
    return NULL;
}

static bool take_into_buffer(Scanner *scanner, uint32_t c)
{
    if (!take(scanner, c))
        return false;
    buffer_add(scanner, c);
    return true;
}

static const char *scan_fraction_and_exponent(Scanner *scanner)
{
    const char *problem = NULL;
    if (take_into_buffer(scanner, '.') && ascii_is_digit(peek(scanner)))
        problem = scan_digit_run(scanner, 10);
    if (problem || !(take_into_buffer(scanner, 'e') || take_into_buffer(scanner, 'E')))
        return problem;
    if (!take(scanner, '+'))
        take_into_buffer(scanner, '-');
    return scan_digit_run(scanner, 10);
}

// A run of digits that starts with zero. Returns its radix.
static int scan_legacy_digits(Scanner *scanner)
{
    int radix = 8;
    for (uint32_t c; ascii_is_digit(c = peek(scanner)) && !scanner_must_stop(scanner); scanner->position++) {
        buffer_add(scanner, c);
        radix = c >= '8' ? 10 : radix;
    }
    scanner->token.flaw = radix == 8 ? "Octal literals are not allowed in strict mode."
                                     : "Decimals with leading zeros are not allowed in strict mode.";
    return radix;
}

static int radix_of_prefix(uint32_t c)
{
    switch (c | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 10;
    }
}

void scan_number(Scanner *scanner)
{
    begin(scanner, 0);
    uint32_t first = peek(scanner), second = peek_at(scanner, 1), prefix_length = 0;
    int radix = first == '0' ? radix_of_prefix(second) : 10;
    const char *problem = NULL;
    if (radix != 10) {
        prefix_length = 2;
        take_into_buffer(scanner, first);
        take_into_buffer(scanner, second);
    }
    if (first == '0' && ascii_is_digit(second))
        radix = scan_legacy_digits(scanner);
    else if (first == '0' && second == '_')
        problem = "Numeric separator can not be used after leading 0";
    else if (first != '.')
        problem = scan_digit_run(scanner, radix);

    bool is_bigint = !problem && !scanner->token.flaw && take(scanner, 'n');
    if (!problem && !is_bigint && radix == 10)
        problem = scan_fraction_and_exponent(scanner);
    uint32_t next = peek_code_point(scanner);
    if (!problem && (is_identifier_start(next) || ascii_is_digit(next) || next == '\\'))
        problem = INVALID_TOKEN_MESSAGE;
    if (scanner_must_stop(scanner))
        return scanner_stop(scanner);
    if (problem)
        return fail(scanner, problem);

    finish(scanner, is_bigint ? TOKEN_BIGINT : TOKEN_NUMBER);
    Text digits = text_utf16(scanner->buffer->items + prefix_length, scanner->buffer->count - prefix_length);
    if (is_bigint)
        scanner->token.text = buffer_text(scanner);
    else
        scanner->token.number = parse_radix_digits(scanner->names->arena->guard, digits, (uint32_t)radix);
    if (scanner_must_stop(scanner))
        scanner_stop(scanner);
}
