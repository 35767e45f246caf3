// format.c: prints Temporal's records in the ISO 8601 and RFC 9557 forms.
#include "builtins/temporal/format.h"

#include "builtins/temporal/rounding.h"

// The longest text has an extended year, nine digits, an offset, a zone's name and a calendar.
typedef struct {
    uint32_t length;
    char chars[96 + MAX_ZONE_NAME_LENGTH];
} Printer;

#define NEW_PRINTER(name) \
    Printer name;         \
    (name).length = 0

static ALWAYS_INLINE void put_char(Printer *p, char c)
{
    ASSERT(p->length < sizeof p->chars);
    p->chars[p->length++] = c;
}

static void put_chars(Printer *p, const void *chars, size_t length)
{
    CHECK(p->length + length < sizeof p->chars);
    memcpy(p->chars + p->length, chars, length);
    p->length += (uint32_t)length;
}

static ALWAYS_INLINE void put_digits(Printer *p, uint64_t number, uint32_t width)
{
    char *digits = p->chars + p->length;
    p->length += width;
    for (; width--; number /= 10)
        digits[width] = (char)('0' + number % 10);
}

static ALWAYS_INLINE void put_pair(Printer *p, char separator, uint32_t number)
{
    put_char(p, separator);
    put_digits(p, number, 2);
}

static void put_number(Printer *p, uint64_t number)
{
    uint32_t width = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        width++;
    put_digits(p, number, width);
}

static Value finish(Isolate *iso, const Printer *p)
{
    return string_from_text(iso, text_latin1(p->chars, p->length));
}

static void put_fraction(Printer *p, uint64_t ns, int precision)
{
    if (precision == PRECISION_AUTO ? ns == 0 : precision == 0)
        return;
    put_char(p, '.');
    put_digits(p, ns, 9);
    if (precision != PRECISION_AUTO)
        p->length -= (uint32_t)(9 - precision);
    else
        while (p->chars[p->length - 1] == '0')
            p->length--;
}

static void put_time(Printer *p, int64_t time, int precision)
{
    uint32_t seconds = (uint32_t)(time / NS_PER_SECOND);
    put_digits(p, seconds / 3600, 2);
    put_pair(p, ':', seconds / 60 % 60);
    if (precision == PRECISION_MINUTE)
        return;
    put_pair(p, ':', seconds % 60);
    put_fraction(p, (uint64_t)(time % NS_PER_SECOND), precision);
}

static void put_offset(Printer *p, int32_t seconds)
{
    put_char(p, seconds < 0 ? '-' : '+');
    put_time(p, MAGNITUDE(seconds) * NS_PER_SECOND, seconds % 60 ? 0 : PRECISION_MINUTE);
}

static void put_year(Printer *p, int32_t year)
{
    if (year >= 0 && year <= 9999) {
        put_digits(p, (uint32_t)year, 4);
    } else {
        put_char(p, year < 0 ? '-' : '+');
        put_digits(p, (uint32_t)MAGNITUDE(year), 6);
    }
}

// Leaves out the reference year or day where the calendar is plainly ISO's.
static void put_date(Printer *p, const Moment *m, Show calendar)
{
    CivilDate date = civil_from_days(m->days);
    bool is_whole = m->calendar != CALENDAR_ISO8601 || calendar >= SHOW_CRITICAL;
    if (is_whole || m->type != TEMPORAL_PlainMonthDay) {
        put_year(p, date.year);
        put_char(p, '-');
    }
    put_digits(p, (uint32_t)date.month, 2);
    if (is_whole || m->type != TEMPORAL_PlainYearMonth)
        put_pair(p, '-', (uint32_t)date.day);
}

static void put_annotation(Printer *p, Show show, const char *prefix, Text value)
{
    put_char(p, '[');
    if (show == SHOW_CRITICAL)
        put_char(p, '!');
    put_chars(p, prefix, strlen(prefix));
    put_chars(p, value.latin1, value.length);
    put_char(p, ']');
}

Value format_moment(Isolate *iso, const Moment *m, Format format)
{
    NEW_PRINTER(p);
    if (m->type != TEMPORAL_PlainTime)
        put_date(&p, m, format.calendar);
    if (type_has_time(m->type)) {
        if (m->type != TEMPORAL_PlainTime)
            put_char(&p, 'T');
        put_time(&p, m->time, format.precision);
    }
    if (m->type == TEMPORAL_Instant)
        put_char(&p, 'Z');
    if (m->zone && format.offset != SHOW_NEVER)
        put_offset(&p, offset_to_the_minute(m->offset));
    if (m->zone && format.zone != SHOW_NEVER)
        put_annotation(&p, format.zone, "", flat_text(m->zone->id));
    if (format.calendar == SHOW_AUTO ? m->calendar != CALENDAR_ISO8601 : format.calendar != SHOW_NEVER) {
        const char *name = calendar_name(m->calendar);
        put_annotation(&p, format.calendar, "u-ca=", text_latin1(name, strlen(name)));
    }
    return finish(iso, &p);
}

// Gives whether it printed any.
static bool put_duration_fields(Printer *p, const Duration *duration, TimeUnit first, TimeUnit last)
{
    uint32_t start = p->length;
    for (TimeUnit unit = first; unit <= last; unit++) {
        if (duration->fields[unit]) {
            put_number(p, (uint64_t)MAGNITUDE(duration->fields[unit]));
            put_char(p, DURATION_LETTERS[unit]);
        }
    }
    return p->length > start;
}

Value format_duration(Isolate *iso, const Duration *duration, int precision)
{
    NEW_PRINTER(p);
    int sign = duration_sign(duration);
    if (sign < 0)
        put_char(&p, '-');
    put_char(&p, 'P');
    put_duration_fields(&p, duration, UNIT_YEAR, UNIT_DAY);
    put_char(&p, 'T');
    bool has_minutes = put_duration_fields(&p, duration, UNIT_HOUR, UNIT_MINUTE);
    Nanoseconds ns = duration_ns_from(duration, UNIT_SECOND) * sign;
    if (ns || sign == 0 || precision != PRECISION_AUTO) {
        Nanoseconds seconds = divide_ns(ns, NS_PER_SECOND);
        put_number(&p, (uint64_t)seconds);
        put_fraction(&p, (uint64_t)(ns - seconds * NS_PER_SECOND), precision);
        put_char(&p, 'S');
    } else if (!has_minutes) {
        p.length--;
    }
    return finish(iso, &p);
}

Value format_offset(Isolate *iso, int32_t seconds)
{
    NEW_PRINTER(p);
    put_offset(&p, seconds);
    return finish(iso, &p);
}

Value format_month_code(Isolate *iso, MonthCode code)
{
    NEW_PRINTER(p);
    put_pair(&p, 'M', (uint32_t)month_code_number(code));
    if (month_code_is_leap(code))
        put_char(&p, 'L');
    return finish(iso, &p);
}
