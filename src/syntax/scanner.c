// scanner.c: white space, comments, punctuators, and the plain forms of identifiers and literals.
//
// The hot code is written once, over a constant `wide`, and compiled for both widths of source.
#include "syntax/scanner.h"

#include "unicode/unicode.h"

enum { END_OF_SOURCE = 0x110000, MAX_FAST_DIGITS = 9 };

static ALWAYS_INLINE uint32_t unit_at(Text source, uint32_t position, bool wide)
{
    if (UNLIKELY(position >= source.length))
        return END_OF_SOURCE;
    return wide ? source.utf16[position] : source.latin1[position];
}

Window window_near_end(Text text, uint32_t position)
{
    union {
        uint8_t bytes[WINDOW_SIZE];
        Window window;
    } result = {{0}};
    for (uint32_t i = 0; position + i < text.length; i++)
        result.bytes[i] = (uint8_t)MIN(text_at(text, position + i), 0xFF);
    return result.window;
}

void scanner_halt(Scanner *scanner)
{
    uint32_t end = scanner->source.length;
    scanner->position = end;
    scanner->token = (Token){.kind = TOKEN_END, .start = end, .end = end};
}

void scanner_fail(Scanner *scanner, uint32_t start, uint32_t end, const char *message)
{
    compile_error_set(scanner->error, COMPILE_SYNTAX_ERROR, start, MIN(end, scanner->source.length), message,
                      NULL);
    scanner_halt(scanner);
}

void scanner_stop(Scanner *scanner)
{
    compile_error_set(scanner->error, COMPILE_STOPPED, scanner->token.start, scanner->token.start, "", NULL);
    scanner_halt(scanner);
}

static ALWAYS_INLINE void finish_token(Scanner *scanner, TokenKind kind, uint32_t end)
{
    scanner->token.kind = kind;
    scanner->token.end = scanner->position = end;
}

// What may be a line terminator, or the end of the source.
static ALWAYS_INLINE WindowMask may_end_line(Window window) { return (window <= '\r') | (window == 0xFF); }

// Returns the position of the line terminator, or the end of the source if scanning has to stop.
static NOINLINE uint32_t skip_line(Scanner *scanner, uint32_t position)
{
    Text source = scanner->source;
    for (;; position++) {
        if (scanner_must_stop(scanner)) {
            scanner_stop(scanner);
            return source.length;
        }
        ADVANCE_UNTIL(source, position, window, may_end_line(window));
        if (position >= source.length || unicode_is_line_terminator(text_at(source, position)))
            return position;
    }
}

// Returns the position after the comment, or zero if it has no end.
static NOINLINE uint32_t skip_block_comment(Scanner *scanner, uint32_t position)
{
    Text source = scanner->source;
    for (;; position++) {
        ADVANCE_UNTIL(source, position, window, (window == '*') | may_end_line(window));
        if (scanner_must_stop(scanner)) {
            scanner_stop(scanner);
            return source.length;
        }
        if (position + 1 >= source.length)
            return 0;
        uint16_t c = text_at(source, position);
        if (c == '*' && text_at(source, position + 1) == '/')
            return position + 2;
        if (unicode_is_line_terminator(c))
            scanner->token.newline_before = true;
    }
}

static ALWAYS_INLINE WindowMask ends_plain_identifier(Window window)
{
    return ((window | 0x20) - 'a' >= 26) & (window - '0' >= 10) & (window != '_') & (window != '$');
}

// Whether an escape or a letter of another alphabet may start with `c`.
static ALWAYS_INLINE bool may_continue_identifier(uint32_t c)
{
    return c == '\\' || (c >= 0x80 && c != END_OF_SOURCE);
}

static ALWAYS_INLINE void scan_identifier(Scanner *scanner, Text source, uint32_t start, bool wide)
{
    Window first = window_at(source, start);
    uint32_t end = start + first_set(ends_plain_identifier(first));
    if (end == start + WINDOW_SIZE)
        ADVANCE_UNTIL(source, end, window, ends_plain_identifier(window));
    if (UNLIKELY(may_continue_identifier(unit_at(source, end, wide))))
        return scan_escaped_identifier(scanner);
    Text text = text_slice(source, start, end);
    SourceName *name = text.length <= WINDOW_SIZE
                           ? name_intern_short(scanner->names, text, window_prefix(first, text.length))
                           : name_intern(scanner->names, text);
    scanner->token.name = name;
    scanner->token.word = name->word;
    finish_token(scanner, name->token, end);
}

static ALWAYS_INLINE void scan_string(Scanner *scanner, Text source, uint32_t start, uint32_t quote,
                                      bool wide)
{
    uint32_t end = start + 1;
    ADVANCE_UNTIL(source, end, window, (window == (uint8_t)quote) | (window == '\\') | (window <= '\r'));
    if (unit_at(source, end, wide) != quote)
        return scan_escaped_string(scanner);
    scanner->token.flaw = NULL;
    scanner->token.text = text_slice(source, start + 1, end);
    finish_token(scanner, TOKEN_STRING, end + 1);
}

static ALWAYS_INLINE void scan_digits(Scanner *scanner, Text source, uint32_t start, bool wide)
{
    uint32_t end = start, value = 0, c;
    for (; ascii_is_digit(c = unit_at(source, end, wide)); end++)
        value = value * 10 + (c - '0');
    bool has_leading_zero = end - start > 1 && unit_at(source, start, wide) == '0';
    if (end - start > MAX_FAST_DIGITS || has_leading_zero || ascii_is_letter(c) || c == '.' || c == '_' ||
        c == '$' || may_continue_identifier(c))
        return scan_number(scanner);
    scanner->token.flaw = NULL;
    scanner->token.number = value;
    finish_token(scanner, TOKEN_NUMBER, end);
}

static bool looking_at(Text source, uint32_t position, const char *expected)
{
    for (; *expected; expected++, position++)
        if (unit_at(source, position, source.is_wide) != (uint8_t)*expected)
            return false;
    return true;
}

#define AHEAD(distance) unit_at(source, position + (distance), wide)
#define TOKEN(kind, length) finish_token(scanner, TOKEN_##kind, position + (length))
// An operator of `length` characters, or its compound assignment.
#define OPERATOR(kind, length) \
    (AHEAD(length) == '=' ? TOKEN(kind##_ASSIGN, (length) + 1) : TOKEN(kind, length))

// Only for the characters that start nothing but operators.
static ALWAYS_INLINE void scan_operator(Scanner *scanner, Text source, uint32_t position, uint32_t c,
                                        bool wide)
{
    uint32_t next = AHEAD(1);
    switch (c) {
    case '!':
        if (next != '=')
            return TOKEN(NOT, 1);
        return AHEAD(2) == '=' ? TOKEN(STRICT_NOT_EQUAL, 3) : TOKEN(NOT_EQUAL, 2);
    case '+': return next == '+' ? TOKEN(INCREMENT, 2) : OPERATOR(ADD, 1);
    case '-': return next == '-' ? TOKEN(DECREMENT, 2) : OPERATOR(SUB, 1);
    case '*': return next == '*' ? OPERATOR(EXP, 2) : OPERATOR(MUL, 1);
    case '/': return OPERATOR(DIV, 1);
    case '%': return OPERATOR(MOD, 1);
    case '^': return OPERATOR(BIT_XOR, 1);
    case '&': return next == '&' ? OPERATOR(AND, 2) : OPERATOR(BIT_AND, 1);
    case '|': return next == '|' ? OPERATOR(OR, 2) : OPERATOR(BIT_OR, 1);
    case '<':
        if (next == '<')
            return OPERATOR(SHL, 2);
        return next == '=' ? TOKEN(LESS_EQUAL, 2) : TOKEN(LESS, 1);
    case '>':
        if (next == '>')
            return AHEAD(2) == '>' ? OPERATOR(SHR, 3) : OPERATOR(SAR, 2);
        return next == '=' ? TOKEN(GREATER_EQUAL, 2) : TOKEN(GREATER, 1);
    default:
        if (next == '?')
            return OPERATOR(NULLISH, 2);
        return next == '.' && !ascii_is_digit(AHEAD(2)) ? TOKEN(QUESTION_DOT, 2) : TOKEN(QUESTION, 1);
    }
}

// #sec-html-like-comments, #sec-hashbang
static bool starts_odd_comment(const Scanner *scanner, uint32_t position)
{
    Text source = scanner->source;
    if (position == 0 && looking_at(source, 0, "#!"))
        return true;
    if (!scanner->allows_html_comments)
        return false;
    bool starts_line = scanner->token.newline_before || scanner->position == 0;
    return looking_at(source, position, "<!--") || (starts_line && looking_at(source, position, "-->"));
}

static ALWAYS_INLINE void scan_token(Scanner *scanner, bool wide)
{
    Text source = scanner->source;
    source.is_wide = wide;
    uint32_t position = scanner->position;
    scanner->token.newline_before = false;
    scanner->token.word = WORD_NONE;
    for (;;) {
        position += AHEAD(0) == ' ';
        uint32_t c = AHEAD(0);
        scanner->token.start = position;
        switch (c) {
        case 'a' ... 'z':
        case 'A' ... 'Z':
        case '_':
        case '$': return scan_identifier(scanner, source, position, wide);
        case '\n':
        case '\r': scanner->token.newline_before = true; FALLTHROUGH;
        case ' ':
        case '\t':
        case '\v':
        case '\f':
            if (scanner_must_stop(scanner))
                return scanner_stop(scanner);
            position++;
            ADVANCE_UNTIL(source, position, window, (window != ' ') & (window != '\t'));
            continue;
        case '0' ... '9': return scan_digits(scanner, source, position, wide);
        case '"':
        case '\'': return scan_string(scanner, source, position, c, wide);
        case '`': return scanner_scan_template(scanner);
        case '(': return TOKEN(LEFT_PAREN, 1);
        case ')': return TOKEN(RIGHT_PAREN, 1);
        case '[': return TOKEN(LEFT_BRACKET, 1);
        case ']': return TOKEN(RIGHT_BRACKET, 1);
        case '{': return TOKEN(LEFT_BRACE, 1);
        case '}': return TOKEN(RIGHT_BRACE, 1);
        case ';': return TOKEN(SEMICOLON, 1);
        case ',': return TOKEN(COMMA, 1);
        case ':': return TOKEN(COLON, 1);
        case '~': return TOKEN(BIT_NOT, 1);
        case '.':
            if (ascii_is_digit(AHEAD(1)))
                return scan_number(scanner);
            return AHEAD(1) == '.' && AHEAD(2) == '.' ? TOKEN(ELLIPSIS, 3) : TOKEN(DOT, 1);
        case '=':
            if (AHEAD(1) == '=')
                return AHEAD(2) == '=' ? TOKEN(STRICT_EQUAL, 3) : TOKEN(EQUAL, 2);
            return AHEAD(1) == '>' ? TOKEN(ARROW, 2) : TOKEN(ASSIGN, 1);
        case '/':
            if (AHEAD(1) == '/') {
                uint32_t end = skip_line(scanner, position + 2);
                if (UNLIKELY(AHEAD(2) == '#' || AHEAD(2) == '@'))
                    scan_magic_comment(scanner, text_slice(source, position + 3, end));
                position = end;
                continue;
            }
            if (AHEAD(1) != '*')
                return scan_operator(scanner, source, position, c, wide);
            if (!(position = skip_block_comment(scanner, position + 2)))
                return scanner_fail(scanner, scanner->token.start, source.length, INVALID_TOKEN_MESSAGE);
            continue;
        case '#':
        case '<':
        case '-':
            if (UNLIKELY(AHEAD(1) == '!' || AHEAD(2) == '>') && starts_odd_comment(scanner, position)) {
                position = skip_line(scanner, position);
                continue;
            }
            if (c == '#')
                return scan_escaped_identifier(scanner);
            FALLTHROUGH;
        case '!':
        case '+':
        case '*':
        case '%':
        case '^':
        case '&':
        case '|':
        case '>':
        case '?': return scan_operator(scanner, source, position, c, wide);
        default:
            if (c == END_OF_SOURCE)
                return scanner_halt(scanner);
            if (!unicode_is_space_or_line_terminator(c))
                return scan_escaped_identifier(scanner);
            if (scanner_must_stop(scanner))
                return scanner_stop(scanner);
            scanner->token.newline_before |= unicode_is_line_terminator(c);
            position++;
        }
    }
}

static NOINLINE void scan_wide_token(Scanner *scanner) { scan_token(scanner, true); }

void scanner_next(Scanner *scanner)
{
    if (scanner->source.is_wide)
        scan_wide_token(scanner);
    else
        scan_token(scanner, false);
}

// Scans `count` tokens from `position`, and puts the scanner back.
static Token scan_aside(Scanner *scanner, uint32_t position, int count)
{
    Token current = scanner->token;
    uint32_t resume = scanner->position;
    scanner->position = position;
    while (count--)
        scanner_next(scanner);
    Token found = scanner->token;
    if (scanner->error->status == COMPILE_OK) {
        scanner->token = current;
        scanner->position = resume;
    }
    return found;
}

Token scanner_peek(Scanner *scanner) { return scan_aside(scanner, scanner->position, 1); }
Token scanner_peek_second(Scanner *scanner) { return scan_aside(scanner, scanner->position, 2); }
SourceName *scanner_name_at(Scanner *scanner, uint32_t position)
{
    Token token = scan_aside(scanner, position, 1);
    // If scanning has been stopped, any name will do.
    return token.kind == TOKEN_END ? name_intern(scanner->names, text_latin1("_", 1)) : token.name;
}
