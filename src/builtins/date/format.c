// format.c: prints time values.
#include <stdlib.h>

#include "builtins/date/calendar.h"
#include "builtins/date/text.h"

static const char weekday_names[7][4] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

typedef struct {
    DateText *text;
    const TimeZoneCache *zone;
    int64_t time;
    int32_t offset;
    DateFields fields;
} Printer;

static void put_char(DateText *text, char c)
{
    if (text->length < sizeof text->chars)
        text->chars[text->length++] = c;
}

static void put_string(DateText *text, const char *string)
{
    while (*string)
        put_char(text, *string++);
}

static void put_digits(DateText *text, int32_t number, int width)
{
    char digits[10];
    int count = 0;
    for (uint32_t rest = (uint32_t)abs(number); rest || count < width; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count)
        put_char(text, digits[--count]);
}

static void put_signed_digits(DateText *text, int32_t number, int width)
{
    put_char(text, number < 0 ? '-' : '+');
    put_digits(text, number, width);
}

static void put_offset(DateText *text, int32_t offset, const char *separator)
{
    put_string(text, offset <= -MS_PER_MINUTE ? "GMT-" : "GMT+");
    put_digits(text, offset / MS_PER_HOUR, 2);
    put_string(text, separator);
    put_digits(text, offset / MS_PER_MINUTE % 60, 2);
}

static void put_zone_name(const Printer *printer)
{
    const char *name = time_zone_name(printer->zone, printer->time);
    if (name)
        put_string(printer->text, name);
    else
        put_offset(printer->text, printer->offset, ":");
}

// Each letter of a pattern stands for a field, and other characters for themselves.
static void put_pattern(const Printer *printer, const char *pattern)
{
    DateText *text = printer->text;
    const int32_t *field = printer->fields.field;
    int32_t year = field[DATE_YEAR];
    for (; *pattern; pattern++) {
        switch (*pattern) {
        case 'Y': year < 0 ? put_signed_digits(text, year, 4) : put_digits(text, year, 4); break;
        case 'I': year<0 || year> 9999 ? put_signed_digits(text, year, 6) : put_digits(text, year, 4); break;
        case 'y': put_digits(text, year > 0 ? year : 1 - year, 1); break;
        case 'b': put_string(text, month_names[field[DATE_MONTH]]); break;
        case 'N': put_digits(text, field[DATE_MONTH] + 1, 2); break;
        case 'n': put_digits(text, field[DATE_MONTH] + 1, 1); break;
        case 'D': put_digits(text, field[DATE_DAY], 2); break;
        case 'd': put_digits(text, field[DATE_DAY], 1); break;
        case 'w': put_string(text, weekday_names[field[DATE_WEEKDAY]]); break;
        case 'H': put_digits(text, field[DATE_HOUR], 2); break;
        case 'h': put_digits(text, (field[DATE_HOUR] + 11) % 12 + 1, 1); break;
        case 'p': put_string(text, field[DATE_HOUR] < 12 ? "AM" : "PM"); break;
        case 'm': put_digits(text, field[DATE_MINUTE], 2); break;
        case 's': put_digits(text, field[DATE_SECOND], 2); break;
        case 'f': put_digits(text, field[DATE_MILLISECOND], 3); break;
        case 'o': put_offset(text, printer->offset, ""); break;
        case 'z': put_zone_name(printer); break;
        default: put_char(text, *pattern);
        }
    }
}

static const char *pattern_of(DateFormat format)
{
    switch ((int)format) {
    case FORMAT_DATE: return "w b D Y";
    case FORMAT_TIME: return "H:m:s o (z)";
    case FORMAT_DATE | FORMAT_TIME: return "w b D Y H:m:s o (z)";
    case FORMAT_LOCALE | FORMAT_DATE: return "n/d/y";
    case FORMAT_LOCALE | FORMAT_TIME: return "h:m:s p";
    case FORMAT_LOCALE | FORMAT_DATE | FORMAT_TIME: return "n/d/y, h:m:s p";
    case FORMAT_UTC: return "w, D b Y H:m:s GMT";
    default: return "I-N-DTH:m:s.fZ";
    }
}

void format_date(DateText *out, TimeZoneCache *zone, int64_t time, DateFormat format)
{
    int32_t offset = format & (FORMAT_UTC | FORMAT_ISO) ? 0 : local_offset(zone, time);
    out->length = 0;
    put_pattern(&(Printer){out, zone, time, offset, split_time(time + offset)}, pattern_of(format));
}
