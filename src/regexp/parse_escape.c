// parse_escape.c: escapes that stand for one character, and group names.
#include "regexp/parser.h"

// Consumes nothing unless all the digits are there.
static bool parse_hex_digits(PatternParser *p, uint32_t count, uint32_t *value)
{
    *value = 0;
    for (uint32_t i = 0; i < count; i++) {
        int digit = ascii_hex_value(pattern_peek(p, i));
        if (digit < 0)
            return false;
        *value = *value * 16 + (uint32_t)digit;
    }
    p->position += count;
    return true;
}

static bool parse_braced_code_point(PatternParser *p, uint32_t *c)
{
    uint32_t start = p->position, digit;
    for (*c = 0; *c <= MAX_CODE_POINT && parse_hex_digits(p, 1, &digit);)
        *c = *c * 16 + digit;
    return p->position > start && *c <= MAX_CODE_POINT && pattern_accept(p, '}');
}

// Starts after the `u`.
static bool parse_unicode_escape(PatternParser *p, bool is_unicode, uint32_t *c)
{
    if (is_unicode && pattern_accept(p, '{'))
        return parse_braced_code_point(p, c);
    if (!parse_hex_digits(p, 4, c))
        return false;
    uint32_t end = p->position, trail;
    if (is_unicode && is_lead_surrogate(*c) && pattern_accept_pair(p, '\\', 'u') &&
        parse_hex_digits(p, 4, &trail) && is_trail_surrogate(trail))
        *c = combine_surrogates(*c, trail);
    else
        p->position = end;
    return true;
}

// Annex B lets a malformed escape stand for `fallback`.
static uint32_t malformed_escape(PatternParser *p, const char *reason, uint32_t fallback)
{
    if (p->is_unicode)
        pattern_fail(p, reason);
    return fallback;
}

static uint32_t parse_control_escape(PatternParser *p, bool in_class)
{
    uint32_t c = pattern_peek(p, 0);
    if (ascii_is_letter(c) || (in_class && !p->is_unicode && (ascii_is_digit(c) || c == '_')))
        return pattern_take(p) % 32;
    p->position--;
    return malformed_escape(p, "Invalid Unicode escape", '\\');
}

static uint32_t parse_octal_escape(PatternParser *p, uint32_t value)
{
    if (value == 0 && !ascii_is_digit(pattern_peek(p, 0)))
        return 0;
    for (int digits = 1; digits < 3 && value < 32 && pattern_peek(p, 0) - '0' < 8; digits++)
        value = value * 8 + (pattern_take(p) - '0');
    return malformed_escape(p, "Invalid decimal escape", value);
}

static uint32_t identity_escape(PatternParser *p, uint32_t c, bool in_class)
{
    if (is_one_of(c, "^$\\.*+?()[]{}|/") || (in_class && c == '-'))
        return c;
    if (in_class && p->flags & REGEXP_UNICODE_SETS && is_one_of(c, "&!#%,:;<=>@`~"))
        return c;
    if (c == 'k' && pattern_has_named_groups(p))
        pattern_fail(p, "Invalid escape");
    return malformed_escape(p, "Invalid escape", c);
}

uint32_t pattern_parse_character_escape(PatternParser *p, bool in_class)
{
    if (pattern_peek(p, 0) == END_OF_PATTERN) {
        pattern_fail(p, "\\ at end of pattern");
        return 0;
    }
    uint32_t c = pattern_take(p), value;
    switch (c) {
    case 'b': return '\b'; // outside a class it is an assertion, and does not come here
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'c': return parse_control_escape(p, in_class);
    case '0' ... '7': return parse_octal_escape(p, c - '0');
    case 'x': return parse_hex_digits(p, 2, &value) ? value : malformed_escape(p, "Invalid escape", c);
    case 'u':
        return parse_unicode_escape(p, p->is_unicode, &value)
                   ? value
                   : malformed_escape(p, "Invalid Unicode escape", c);
    default: return identity_escape(p, c, in_class);
    }
}

// A name is made of code points whatever the flags.
static uint32_t parse_name_character(PatternParser *p)
{
    uint32_t c = 0;
    if (pattern_accept_pair(p, '\\', 'u')) {
        if (!parse_unicode_escape(p, true, &c))
            pattern_fail(p, "Invalid Unicode escape");
    } else if (p->position < p->source.length) {
        c = text_code_point_at(p->source, p->position);
        p->position += utf16_width(c);
    }
    return c;
}

Text pattern_parse_group_name(PatternParser *p)
{
    VECTOR(uint16_t) name = {0};
    do {
        uint32_t c = parse_name_character(p);
        if (!(name.count ? unicode_is_id_continue(c) : unicode_is_id_start(c)))
            pattern_fail(p, "Invalid capture group name");
        ARENA_RESERVE(p->arena, &name, 2);
        name.count += utf16_encode(c, name.items + name.count);
    } while (!p->error && !pattern_accept(p, '>'));
    return text_utf16(name.items, name.count);
}
