// parse.c: reads the ISO 8601 and RFC 9557 forms. #sec-temporal-iso8601grammar
//
// A function that gives false may leave the reader anywhere.
#include "builtins/temporal/parse.h"

#include "base/text_search.h"
#include "unicode/unicode.h"

typedef struct {
    Text text;
    uint32_t at;
} Reader;

// Zero at the end.
static ALWAYS_INLINE uint16_t peek(const Reader *r)
{
    return r->at < r->text.length ? text_at(r->text, r->at) : 0;
}
static bool at_end(const Reader *r) { return r->at == r->text.length; }
static bool at_sign(const Reader *r) { return peek(r) == '+' || peek(r) == '-'; }
static Text read_since(const Reader *r, uint32_t start) { return text_slice(r->text, start, r->at); }

static ALWAYS_INLINE bool accept(Reader *r, char c)
{
    bool matches = peek(r) == c;
    r->at += matches;
    return matches;
}

static bool accept_letter(Reader *r, char upper)
{
    return accept(r, upper) || accept(r, (char)(upper | 0x20));
}

// 1 if there is none.
static int read_sign(Reader *r) { return !accept(r, '+') && accept(r, '-') ? -1 : 1; }

// Exactly `count` digits.
static ALWAYS_INLINE bool read_number(Reader *r, int count, int32_t min, int32_t max, int32_t *number)
{
    int32_t value = 0;
    for (int i = 0; i < count; i++, r->at++) {
        uint16_t c = peek(r);
        if (!ascii_is_digit(c))
            return false;
        value = value * 10 + (c - '0');
    }
    *number = value;
    return value >= min && value <= max;
}

static bool at_fraction(const Reader *r) { return peek(r) == '.' || peek(r) == ','; }

// In billionths, from the separator on.
static bool read_fraction(Reader *r, int64_t *fraction)
{
    uint32_t start = ++r->at;
    *fraction = 0;
    for (int32_t weight = NS_PER_SECOND / 10; weight && ascii_is_digit(peek(r)); weight /= 10, r->at++)
        *fraction += (int64_t)(peek(r) - '0') * weight;
    return r->at > start;
}

static bool read_year(Reader *r, int32_t *year)
{
    if (!at_sign(r))
        return read_number(r, 4, 0, 9999, year);
    int sign = read_sign(r);
    if (!read_number(r, 6, sign < 0, 999999, year))
        return false;
    *year *= sign;
    return true;
}

static bool read_day(Reader *r, int32_t year, int32_t month, ParsedTime *parsed)
{
    int32_t day;
    if (!read_number(r, 2, 1, iso_days_in_month(year, month), &day))
        return false;
    parsed->days = iso_days(year, month, day);
    return true;
}

static bool read_date(Reader *r, ParsedTime *parsed)
{
    int32_t year, month;
    if (!read_year(r, &year))
        return false;
    bool is_extended = accept(r, '-');
    return read_number(r, 2, 1, 12, &month) && (!is_extended || accept(r, '-')) &&
           read_day(r, year, month, parsed);
}

static bool read_year_month(Reader *r, ParsedTime *parsed)
{
    int32_t year, month;
    if (!read_year(r, &year))
        return false;
    accept(r, '-');
    if (!read_number(r, 2, 1, 12, &month))
        return false;
    parsed->days = iso_days(year, month, 1);
    return true;
}

static bool read_month_day(Reader *r, ParsedTime *parsed)
{
    int32_t month;
    if ((accept(r, '-') && !accept(r, '-')) || !read_number(r, 2, 1, 12, &month))
        return false;
    accept(r, '-');
    return read_day(r, ISO_REFERENCE_YEAR, month, parsed);
}

// Hours, then perhaps minutes, seconds and a fraction: a time of day, or an offset after its sign.
static bool read_clock(Reader *r, int32_t max_second, UtcOffset *clock)
{
    int32_t hour, minute = 0, second = 0;
    int64_t fraction = 0;
    if (!read_number(r, 2, 0, 23, &hour))
        return false;
    bool is_extended = accept(r, ':'), has_minutes = is_extended || ascii_is_digit(peek(r));
    if (has_minutes && !read_number(r, 2, 0, 59, &minute))
        return false;
    clock->has_seconds = is_extended ? accept(r, ':') : ascii_is_digit(peek(r));
    if (clock->has_seconds &&
        (!read_number(r, 2, 0, max_second, &second) || (at_fraction(r) && !read_fraction(r, &fraction))))
        return false;
    clock->ns = hour * NS_PER_HOUR + minute * NS_PER_MINUTE + MIN(second, 59) * NS_PER_SECOND + fraction;
    return true;
}

static bool read_offset(Reader *r, UtcOffset *offset)
{
    if (!at_sign(r))
        return false;
    int sign = read_sign(r);
    if (!read_clock(r, 59, offset))
        return false;
    offset->ns *= sign;
    return true;
}

static bool read_time_and_offset(Reader *r, ParsedTime *parsed)
{
    enum { LEAP_SECOND = 60 };
    UtcOffset clock;
    if (!read_clock(r, LEAP_SECOND, &clock))
        return false;
    parsed->time = clock.ns;
    parsed->has_time = true;
    parsed->is_utc = accept_letter(r, 'Z');
    parsed->has_offset = !parsed->is_utc && at_sign(r);
    return !parsed->has_offset || read_offset(r, &parsed->offset);
}

static bool read_date_time(Reader *r, ParsedTime *parsed)
{
    return read_date(r, parsed) &&
           (!(accept_letter(r, 'T') || accept(r, ' ')) || read_time_and_offset(r, parsed));
}

typedef bool ReadForm(Reader *r, ParsedTime *parsed);

static bool is_all(Text text, ReadForm *read)
{
    Reader r = {text, 0};
    return read(&r, &(ParsedTime){0}) && at_end(&r);
}

// One that could be a date needs its T.
static bool read_time(Reader *r, ParsedTime *parsed)
{
    bool is_marked = accept_letter(r, 'T');
    return read_time_and_offset(r, parsed) && !parsed->is_utc &&
           (is_marked ||
            !(is_all(read_since(r, 0), read_month_day) || is_all(read_since(r, 0), read_year_month)));
}

static bool starts_zone_name(uint16_t c) { return ascii_is_letter(c) || c == '.' || c == '_'; }
static bool continues_zone_name(uint16_t c)
{
    return starts_zone_name(c) || ascii_is_digit(c) || c == '-' || c == '+';
}
static bool starts_key(uint16_t c) { return (c >= 'a' && c <= 'z') || c == '_'; }
static bool continues_key(uint16_t c) { return starts_key(c) || ascii_is_digit(c) || c == '-'; }
static bool is_alphanumeric(uint16_t c) { return ascii_is_letter(c) || ascii_is_digit(c); }

static ALWAYS_INLINE bool read_word(Reader *r, bool (*starts)(uint16_t), bool (*continues)(uint16_t))
{
    if (!starts(peek(r)))
        return false;
    while (continues(peek(r)))
        r->at++;
    return true;
}

static bool read_zone_identifier(Reader *r)
{
    UtcOffset offset;
    if (at_sign(r))
        return read_offset(r, &offset) && !offset.has_seconds;
    while (read_word(r, starts_zone_name, continues_zone_name))
        if (!accept(r, '/'))
            return true;
    return false;
}

// Reads nothing if there is none.
static void read_zone_annotation(Reader *r, ParsedTime *parsed)
{
    Reader ahead = *r;
    if (!accept(&ahead, '['))
        return;
    accept(&ahead, '!');
    uint32_t start = ahead.at;
    if (read_zone_identifier(&ahead) && peek(&ahead) == ']') {
        parsed->zone = read_since(&ahead, start);
        r->at = ahead.at + 1;
    }
}

// key=value]
static bool read_annotation(Reader *r, Text *key, Text *value)
{
    uint32_t start = r->at;
    if (!read_word(r, starts_key, continues_key))
        return false;
    *key = read_since(r, start);
    if (!accept(r, '='))
        return false;
    start = r->at;
    do {
        if (!read_word(r, is_alphanumeric, is_alphanumeric))
            return false;
    } while (accept(r, '-'));
    *value = read_since(r, start);
    return accept(r, ']');
}

// An annotation marked with ! must be understood, and must not be contradicted.
static bool read_annotations(Reader *r, ParsedTime *parsed)
{
    read_zone_annotation(r, parsed);
    bool is_calendar_critical = false;
    while (accept(r, '[')) {
        bool is_critical = accept(r, '!');
        Text key, value;
        if (!read_annotation(r, &key, &value))
            return false;
        bool is_calendar = text_equals_ascii(key, "u-ca");
        if (is_calendar && !parsed->calendar.length) {
            parsed->calendar = value;
            is_calendar_critical = is_critical;
        } else if (is_critical || (is_calendar && is_calendar_critical)) {
            return false;
        }
    }
    return true;
}

bool parse_iso(Text text, unsigned forms, ParsedTime *parsed)
{
    static ReadForm *const readers[] = {read_date_time, read_time, read_year_month, read_month_day};
    for (unsigned i = 0; i < ARRAY_LENGTH(readers); i++) {
        IsoForm form = 1U << i;
        if (!(forms & form))
            continue;
        Reader r = {text, 0};
        *parsed = (ParsedTime){0};
        if (!readers[i](&r, parsed) || !(at_end(&r) || (read_annotations(&r, parsed) && at_end(&r))))
            continue;
        // Only a whole ISO date says which month or day of another calendar is meant.
        return form < FORM_YEAR_MONTH || !parsed->calendar.length ||
               find_calendar(parsed->calendar) == CALENDAR_ISO8601;
    }
    return false;
}

bool parse_utc_offset(Text text, UtcOffset *offset)
{
    Reader r = {text, 0};
    return read_offset(&r, offset) && at_end(&r);
}

bool is_zone_identifier(Text text)
{
    Reader r = {text, 0};
    return read_zone_identifier(&r) && at_end(&r);
}

bool parse_month_code(Text text, MonthCode *code)
{
    Reader r = {text, 0};
    int32_t number;
    if (!accept(&r, 'M') || !read_number(&r, 2, 0, 99, &number))
        return false;
    *code = month_code(number, accept(&r, 'L'));
    return *code && at_end(&r);
}

// A number and its letter, for a unit from `*unit` to `last`. Moves `*unit` past the units that it fills.
static bool read_duration_part(Reader *r, TimeUnit *unit, TimeUnit last, Duration *duration)
{
    if (!ascii_is_digit(peek(r)))
        return false;
    // Exact up to 2^53, beyond which no duration is valid.
    double whole = 0;
    for (; ascii_is_digit(peek(r)); r->at++)
        whole = whole * 10 + (peek(r) - '0');
    int64_t fraction = 0;
    bool has_fraction = at_fraction(r);
    if (has_fraction && (is_date_unit(last) || !read_fraction(r, &fraction)))
        return false;
    while (*unit <= last && !accept_letter(r, DURATION_LETTERS[*unit]))
        ++*unit;
    if (*unit > last)
        return false;
    duration->fields[(*unit)++] = whole;
    if (has_fraction)
        for (int64_t ns = fraction * (unit_length(*unit - 1) / NS_PER_SECOND); *unit < UNIT_COUNT; ++*unit) {
            int64_t count = ns / unit_length(*unit);
            duration->fields[*unit] = (double)count;
            ns -= count * unit_length(*unit);
        }
    return true;
}

// One or more.
static bool read_duration_parts(Reader *r, TimeUnit first, TimeUnit last, Duration *duration)
{
    do {
        if (!read_duration_part(r, &first, last, duration))
            return false;
    } while (ascii_is_digit(peek(r)));
    return true;
}

bool parse_duration(Text text, Duration *duration)
{
    Reader r = {text, 0};
    *duration = (Duration){0};
    int sign = read_sign(&r);
    if (!accept_letter(&r, 'P'))
        return false;
    bool has_date = ascii_is_digit(peek(&r));
    if (has_date && !read_duration_parts(&r, UNIT_YEAR, UNIT_DAY, duration))
        return false;
    if (accept_letter(&r, 'T') ? !read_duration_parts(&r, UNIT_HOUR, UNIT_SECOND, duration) : !has_date)
        return false;
    if (sign < 0)
        negate_duration(duration);
    return at_end(&r);
}
