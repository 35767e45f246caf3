// parse.c: reads dates: the specification's format, and the loose English ones that browsers accept.
//
// Text is first read as far as it follows #sec-date-time-string-format. If it departs from that before a `T`,
// the rest is read loosely: each number goes to the time, the offset or the date, whichever wants one.
#include <math.h>
#include <string.h>

#include "builtins/date/calendar.h"
#include "builtins/date/text.h"
#include "unicode/unicode.h"

typedef enum {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_SPACE,
    TOKEN_MONTH,
    TOKEN_ZONE,     // the value is its offset in hours
    TOKEN_MERIDIEM, // the value is 0 or 12
    TOKEN_T,
    TOKEN_WORD,
    TOKEN_IGNORED,
} TokenKind;

typedef struct {
    TokenKind kind;
    int32_t value;
    uint32_t length;
} Token;

enum { ABSENT = -1, MAX_DIGITS = 9, DATE_PARTS = 3, TIME_PARTS = 4, DEFAULT_PART = 1 };

typedef struct {
    Guard *guard;
    Text text;
    uint32_t position;
    Token next;

    int32_t date[DATE_PARTS], date_count; // in the order written
    int32_t named_month;
    bool is_iso;
    int32_t time[TIME_PARTS], time_count;
    int32_t meridiem;
    int32_t offset_sign, offset_hour, offset_minute; // local time while the sign is zero
    bool has_number;
} DateParser;

static const struct {
    char name[4];
    uint8_t kind;
    int8_t value;
} keywords[] = {
    {"am", TOKEN_MERIDIEM, 0}, {"pm", TOKEN_MERIDIEM, 12}, {"t", TOKEN_T, 0},       {"z", TOKEN_ZONE, 0},
    {"ut", TOKEN_ZONE, 0},     {"utc", TOKEN_ZONE, 0},     {"gmt", TOKEN_ZONE, 0},  {"edt", TOKEN_ZONE, -4},
    {"est", TOKEN_ZONE, -5},   {"cdt", TOKEN_ZONE, -5},    {"cst", TOKEN_ZONE, -6}, {"mdt", TOKEN_ZONE, -6},
    {"mst", TOKEN_ZONE, -7},   {"pdt", TOKEN_ZONE, -7},    {"pst", TOKEN_ZONE, -8},
};

// Zero at the end.
static uint16_t current_char(const DateParser *p)
{
    return p->position < p->text.length && !guard_should_stop(p->guard) ? text_at(p->text, p->position) : 0;
}

static bool is_between(int32_t value, int32_t low, int32_t high) { return value >= low && value <= high; }
static bool is_word_char(uint16_t c) { return c >= 'A' && !unicode_is_space(c); }

static Token scan_number(DateParser *p)
{
    Token token = {TOKEN_NUMBER, 0, 0};
    for (int significant = 0; is_between(current_char(p), '0', '9'); p->position++, token.length++) {
        if (significant < MAX_DIGITS)
            token.value = token.value * 10 + (text_at(p->text, p->position) - '0');
        significant += token.value != 0;
    }
    return token;
}

// A month is known by its first three letters.
static Token scan_word(DateParser *p)
{
    char prefix[4] = {0};
    uint32_t length = 0;
    for (uint16_t c; is_word_char(c = current_char(p)); p->position++, length++)
        if (length < 3)
            prefix[length] = c < 0x80 ? (char)(c | 0x20) : '?';
    for (size_t i = 0; length <= 3 && i < ARRAY_LENGTH(keywords); i++)
        if (!strcmp(prefix, keywords[i].name))
            return (Token){keywords[i].kind, keywords[i].value, length};
    for (int month = 0; month < 12; month++)
        if (prefix[0] == (month_names[month][0] | 0x20) && !strcmp(prefix + 1, month_names[month] + 1))
            return (Token){TOKEN_MONTH, month + 1, length};
    return (Token){TOKEN_WORD, 0, length};
}

static void skip_comment(DateParser *p)
{
    uint16_t c;
    for (uint32_t depth = 1; depth && (c = current_char(p)); p->position++)
        depth += (c == '(') - (c == ')');
}

static Token scan_token(DateParser *p)
{
    uint16_t c = current_char(p);
    if (!c)
        return (Token){TOKEN_END, 0, 0};
    if (is_between(c, '0', '9'))
        return scan_number(p);
    if (is_word_char(c))
        return scan_word(p);
    p->position++;
    if (c == ':' || c == '-' || c == '+' || c == '.' || c == ')')
        return (Token){TOKEN_SYMBOL, c, 1};
    if (c == '(')
        skip_comment(p);
    return (Token){unicode_is_space_or_line_terminator(c) ? TOKEN_SPACE : TOKEN_IGNORED, 0, 1};
}

static Token take(DateParser *p)
{
    Token token = p->next;
    p->next = scan_token(p);
    return token;
}

static bool is_symbol(Token token, char symbol)
{
    return token.kind == TOKEN_SYMBOL && token.value == symbol;
}
static int32_t sign_of(Token token) { return is_symbol(token, '+') - is_symbol(token, '-'); }
static bool is_z(Token token) { return token.kind == TOKEN_ZONE && token.length == 1; }

static bool accept_symbol(DateParser *p, char symbol)
{
    if (!is_symbol(p->next, symbol))
        return false;
    take(p);
    return true;
}

static bool accept_digits(DateParser *p, uint32_t length, int32_t low, int32_t high, int32_t *value)
{
    if (p->next.kind != TOKEN_NUMBER || p->next.length != length || !is_between(p->next.value, low, high))
        return false;
    *value = take(p).value;
    return true;
}

static bool accept_fraction(DateParser *p, int32_t *milliseconds)
{
    if (p->next.kind != TOKEN_NUMBER)
        return false;
    Token token = take(p);
    for (uint32_t length = token.length; length < 3; length++)
        token.value *= 10;
    for (uint32_t length = MIN(token.length, MAX_DIGITS); length > 3; length--)
        token.value /= 10;
    *milliseconds = token.value;
    return true;
}

static void set_zone(DateParser *p, int32_t hours)
{
    p->offset_sign = hours < 0 ? -1 : 1;
    p->offset_hour = hours * p->offset_sign;
    p->offset_minute = 0;
}

static bool read_iso_year(DateParser *p)
{
    int32_t sign = sign_of(p->next);
    if (!sign)
        return accept_digits(p, 4, 0, 9999, &p->date[0]);
    take(p);
    if (!accept_digits(p, 6, 0, 999999, &p->date[0]))
        return false;
    p->date[0] *= sign;
    return p->date[0] || sign > 0;
}

// False where the text departs from the format, with the parts read so far kept.
static bool read_iso_date(DateParser *p)
{
    static const int32_t highest[DATE_PARTS] = {0, 12, 31};
    if (!read_iso_year(p))
        return false;
    for (p->date_count = 1; p->date_count < DATE_PARTS && accept_symbol(p, '-'); p->date_count++)
        if (!accept_digits(p, 2, 1, highest[p->date_count], &p->date[p->date_count]))
            return false;
    return p->next.kind == TOKEN_END || p->next.kind == TOKEN_T;
}

static bool read_iso_offset(DateParser *p)
{
    if (is_z(p->next))
        set_zone(p, take(p).value);
    else if (sign_of(p->next)) {
        p->offset_sign = sign_of(take(p));
        if (!accept_digits(p, 4, 0, 2359, &p->offset_hour))
            return accept_digits(p, 2, 0, 23, &p->offset_hour) && accept_symbol(p, ':') &&
                   accept_digits(p, 2, 0, 59, &p->offset_minute);
        p->offset_minute = p->offset_hour % 100;
        p->offset_hour /= 100;
    }
    return p->offset_minute < 60;
}

static bool read_iso_time(DateParser *p)
{
    if (take(p).kind == TOKEN_END) {
        set_zone(p, 0);
        return true;
    }
    if (!accept_digits(p, 2, 0, 24, &p->time[0]) || !accept_symbol(p, ':') ||
        !accept_digits(p, 2, 0, 59, &p->time[1]))
        return false;
    if (accept_symbol(p, ':')) {
        if (!accept_digits(p, 2, 0, 59, &p->time[2]))
            return false;
        if (accept_symbol(p, '.') &&
            ((p->time[0] == 24 && p->next.value) || !accept_fraction(p, &p->time[3])))
            return false;
    }
    return read_iso_offset(p) && p->next.kind == TOKEN_END;
}

static bool add_time_part(DateParser *p, int32_t value)
{
    if (p->time_count == TIME_PARTS)
        return false;
    p->time[p->time_count++] = value;
    return true;
}

static bool time_wants(const DateParser *p, int32_t value)
{
    return is_between(p->time_count, 1, TIME_PARTS - 1) &&
           value < (p->time_count == TIME_PARTS - 1 ? 1000 : 60);
}

static void end_time(DateParser *p, int32_t last_part)
{
    add_time_part(p, last_part);
    p->time_count = TIME_PARTS;
}

static bool read_number_before_colon(DateParser *p, int32_t value)
{
    if (accept_symbol(p, ':'))
        return !p->time_count && add_time_part(p, value) && add_time_part(p, 0);
    accept_symbol(p, '.');
    return add_time_part(p, value);
}

static bool read_loose_number(DateParser *p, int32_t value)
{
    p->has_number = true;
    if (accept_symbol(p, ':'))
        return read_number_before_colon(p, value);
    if (accept_symbol(p, '.') && time_wants(p, value)) {
        add_time_part(p, value);
        if (!accept_fraction(p, &value))
            return false;
        end_time(p, value);
    } else if (p->offset_hour != ABSENT && p->offset_minute == ABSENT && value < 60) {
        p->offset_minute = value;
    } else if (time_wants(p, value)) {
        end_time(p, value);
        return p->next.kind == TOKEN_END || p->next.kind == TOKEN_SPACE || is_z(p->next) || sign_of(p->next);
    } else {
        if (p->date_count == DATE_PARTS)
            return false;
        p->date[p->date_count++] = value;
        accept_symbol(p, '-');
    }
    return true;
}

static bool read_loose_word(DateParser *p, Token word)
{
    if (word.kind == TOKEN_MERIDIEM && p->time_count) {
        p->meridiem = word.value;
    } else if (word.kind == TOKEN_MONTH) {
        p->named_month = word.value;
        accept_symbol(p, '-');
    } else if (word.kind == TOKEN_ZONE && p->has_number) {
        set_zone(p, word.value);
    } else {
        // Weekdays and any other words may come first.
        return !p->has_number && p->next.kind != TOKEN_NUMBER;
    }
    return true;
}

static bool read_loose_offset(DateParser *p, int32_t sign)
{
    Token number = p->next.kind == TOKEN_NUMBER ? take(p) : (Token){0};
    p->offset_sign = sign;
    p->has_number = true;
    bool has_minutes_apart = is_symbol(p->next, ':');
    bool is_hours = has_minutes_apart || number.length <= 2;
    p->offset_hour = is_hours ? number.value : number.value / 100;
    p->offset_minute = has_minutes_apart ? ABSENT : is_hours ? 0 : number.value % 100;
    return has_minutes_apart || is_between((int32_t)number.length, 1, 4);
}

static bool read_loose_token(DateParser *p, Token token)
{
    if (token.kind == TOKEN_NUMBER)
        return read_loose_number(p, token.value);
    if (is_between(token.kind, TOKEN_MONTH, TOKEN_WORD))
        return read_loose_word(p, token);
    bool is_utc = !p->offset_hour && !p->offset_minute;
    if (sign_of(token) && (is_utc || p->time_count))
        return read_loose_offset(p, sign_of(token));
    return !p->has_number || !(sign_of(token) || is_symbol(token, ')'));
}

static bool read_text(DateParser *p)
{
    take(p);
    if ((p->is_iso = read_iso_date(p)))
        return read_iso_time(p);
    p->has_number = p->date_count > 0;
    while (p->next.kind != TOKEN_END)
        if (!read_loose_token(p, take(p)))
            return false;
    return p->date_count > 0;
}

// A first number that can be a day is not the year.
static bool resolve_date(DateParser *p, double *fields)
{
    for (int i = p->date_count; i < DATE_PARTS; i++)
        p->date[i] = DEFAULT_PART;
    bool is_year_first = p->is_iso || !is_between(p->date[0], 1, 31);
    int32_t year = p->date[is_year_first ? 0 : p->named_month ? 1 : 2];
    int32_t month = p->named_month ? p->named_month : p->date[is_year_first];
    int32_t day = p->date[is_year_first + !p->named_month];
    if (!p->is_iso && is_between(year, 0, 99))
        year += year < 50 ? 2000 : 1900;
    fields[DATE_YEAR] = year;
    fields[DATE_MONTH] = month - 1;
    fields[DATE_DAY] = day;
    return is_between(month, 1, 12) && is_between(day, 1, 31);
}

static bool resolve_time(DateParser *p, double *fields)
{
    int32_t *time = p->time;
    if (p->meridiem != ABSENT) {
        if (time[0] > 12)
            return false;
        time[0] = time[0] % 12 + p->meridiem;
    }
    for (int i = 0; i < TIME_PARTS; i++)
        fields[DATE_HOUR + i] = time[i];
    if (time[0] == 24)
        return !time[1] && !time[2] && !time[3];
    return time[0] < 24 && time[1] < 60 && time[2] < 60 && time[3] < 1000;
}

// What toISOString() gives for the years 0 to 9999, which is most of what is ever parsed.
static bool read_canonical(Text text, double *fields)
{
    static const uint8_t form[] = "0000-00-00T00:00:00.000Z";
    if (text.is_wide || text.length != sizeof form - 1)
        return false;
    uint32_t field = DATE_YEAR, value = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        uint32_t digit = text.latin1[i] - (uint32_t)'0';
        if (form[i] == '0' ? digit > 9 : text.latin1[i] != (uint8_t)form[i])
            return false;
        if (form[i] != '0')
            fields[field++] = value;
        value = form[i] == '0' ? value * 10 + digit : 0;
    }
    fields[DATE_MONTH]--;
    return fields[DATE_MONTH] >= 0 && fields[DATE_MONTH] < 12 && fields[DATE_DAY] >= 1 &&
           fields[DATE_DAY] <= 31 && fields[DATE_HOUR] < 24 && fields[DATE_MINUTE] < 60 &&
           fields[DATE_SECOND] < 60;
}

double parse_date(Guard *guard, TimeZoneCache *zone, Text text)
{
    double fields[DATE_SETTABLE_FIELDS];
    if (read_canonical(text, fields))
        return make_time_value(fields);
    DateParser p = {
        .guard = guard, .text = text, .meridiem = ABSENT, .offset_hour = ABSENT, .offset_minute = ABSENT};
    if (!read_text(&p) || !resolve_date(&p, fields) || !resolve_time(&p, fields))
        return NAN;
    double time = make_time_value(fields);
    if (!p.offset_sign)
        return time_clip(local_to_utc(zone, time));
    double offset = (double)p.offset_hour * MS_PER_HOUR + MAX(p.offset_minute, 0) * MS_PER_MINUTE;
    return time_clip(time - p.offset_sign * offset);
}
