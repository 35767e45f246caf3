// resolve_fields.c: finds the day and time that a set of fields names in a calendar.
//
// A missing field is a TypeError, and all of those come before the RangeError for a bad or conflicting one.
#include <math.h>

#include "builtins/temporal/fields.h"
#include "builtins/temporal/format.h"

static bool has(const Fields *fields, Field field) { return fields->present >> field & 1; }
static bool has_year(const Fields *fields) { return has(fields, FIELD_year) || has(fields, FIELD_era); }
static MonthCode given_code(const Fields *fields) { return (MonthCode)fields->numbers[FIELD_monthCode]; }

// Gives an int32.
static Value regulate(Isolate *iso, const Fields *fields, Field field, int32_t min, int32_t max,
                      Overflow overflow)
{
    double number = fields->numbers[field];
    if (number >= min && number <= max)
        return from_int((int32_t)number);
    if (overflow == OVERFLOW_CONSTRAIN)
        return from_int(number < min ? min : max);
    return throw_range_error(iso, "%K must be from %d to %d, not %g", atom_key(field_name(field)), min, max,
                             number);
}

static Value resolve_time(Isolate *iso, Moment *m, const Fields *fields, Overflow overflow)
{
    m->time = 0;
    for (TimeUnit unit = UNIT_HOUR; unit < UNIT_COUNT; unit++)
        m->time += TRY_INT(regulate(iso, fields, time_fields[unit], 0, unit_radix(unit) - 1, overflow)) *
                   unit_length(unit);
    return VALUE_UNDEFINED;
}

static Value check_presence(Isolate *iso, const Moment *m, const Fields *fields)
{
    // Outside the ISO calendar, a month's number means nothing without its year.
    bool needs_year =
        m->type != TEMPORAL_PlainMonthDay || (m->calendar != CALENDAR_ISO8601 && has(fields, FIELD_month));
    if (has(fields, FIELD_era) != has(fields, FIELD_eraYear))
        return throw_type_error(iso, "The properties era and eraYear must be given together");
    if (needs_year && !has_year(fields))
        return throw_type_error(iso, "The property year is required");
    if (m->type != TEMPORAL_PlainYearMonth && !has(fields, FIELD_day))
        return throw_type_error(iso, "The property day is required");
    if (!has(fields, FIELD_month) && !has(fields, FIELD_monthCode))
        return throw_type_error(iso, "The property month or monthCode is required");
    return VALUE_UNDEFINED;
}

// This and the next give an int32.
static Value check_year(Isolate *iso, double year)
{
    if (fabs(year) > MAX_CALENDAR_YEAR)
        return throw_range_error(iso, "The year %g is outside the supported range", year);
    return from_int((int32_t)year);
}

static Value resolve_year(Isolate *iso, const Moment *m, const Fields *fields)
{
    double year = fields->numbers[FIELD_year];
    if (has(fields, FIELD_era)) {
        if (!year_from_era(m->calendar, flat_text(as_string(fields->era)), fields->numbers[FIELD_eraYear],
                           &year))
            return throw_range_error(iso, "Calendar %s has no era %V", calendar_name(m->calendar),
                                     fields->era);
        if (has(fields, FIELD_year) && year != fields->numbers[FIELD_year])
            return throw_range_error(iso, "year %g does not agree with eraYear %g of era %V",
                                     fields->numbers[FIELD_year], fields->numbers[FIELD_eraYear],
                                     fields->era);
    }
    // Here the year only says whether February has 29 days.
    if (m->type == TEMPORAL_PlainMonthDay && m->calendar == CALENDAR_ISO8601)
        return from_int(has_year(fields) ? (int32_t)fmod(year, 400) : ISO_REFERENCE_YEAR);
    return check_year(iso, year);
}

// Gives the month's place in the year.
static Value resolve_month(Isolate *iso, CalendarId calendar, const CalendarYear *year, const Fields *fields,
                           Overflow overflow)
{
    if (!has(fields, FIELD_monthCode))
        return regulate(iso, fields, FIELD_month, 1, year->month_count, overflow);
    int32_t month = TRY_INT(find_month(iso, calendar, year, given_code(fields), overflow));
    if (has(fields, FIELD_month) && fields->numbers[FIELD_month] != month)
        return throw_range_error(iso, "month %g does not agree with monthCode %V",
                                 fields->numbers[FIELD_month],
                                 TRY(format_month_code(iso, given_code(fields))));
    return from_int(month);
}

Value find_month(Isolate *iso, CalendarId calendar, const CalendarYear *year, MonthCode code,
                 Overflow overflow)
{
    int32_t month = month_with_code(calendar, year, code);
    if (overflow == OVERFLOW_REJECT && code_of_month(year, month) != code)
        return throw_range_error(iso, "The year %d has no month %V", year->number,
                                 TRY(format_month_code(iso, code)));
    return from_int(month);
}

// A reference date is the latest that fits up to 1972, or else the earliest up to 2035.
enum {
    FIRST_REFERENCE_DAY = -25567,
    LAST_EARLY_REFERENCE_DAY = 1095,
    LAST_REFERENCE_DAY = 24105,
    NO_DAY = INT32_MIN
};

// Goes through the years from the one that holds `start`, towards `end`. Notes the longest such month on the
// way.
static int32_t search_years(Isolate *iso, CalendarId calendar, MonthCode code, int32_t day, int32_t start,
                            int32_t end, int32_t *longest)
{
    int32_t first = MIN(start, end), last = MAX(start, end);
    for (CalendarYear year = calendar_date(iso, calendar, start).year;
         year.first_day <= last && year.first_day + days_in_year(&year) > first;
         year = calendar_year(iso, calendar, year.number + SIGN(end - start))) {
        int32_t month = month_with_code(calendar, &year, code), days = day_in_month(&year, month, day);
        if (code_of_month(&year, month) != code)
            continue;
        *longest = MAX(*longest, days_in_month(&year, month));
        if (day <= days_in_month(&year, month) && days >= first && days <= last)
            return days;
    }
    return NO_DAY;
}

static int32_t find_reference_date(Isolate *iso, CalendarId calendar, MonthCode code, int32_t day,
                                   int32_t *longest)
{
    int32_t days =
        search_years(iso, calendar, code, day, LAST_EARLY_REFERENCE_DAY, FIRST_REFERENCE_DAY, longest);
    return days != NO_DAY ? days
                          : search_years(iso, calendar, code, day, LAST_EARLY_REFERENCE_DAY + 1,
                                         LAST_REFERENCE_DAY, longest);
}

// #sec-temporal-calendarmonthdaytoisoreferencedate
static Value set_month_day(Isolate *iso, Moment *m, MonthCode code, double given_day, Overflow overflow)
{
    enum { LONGER_THAN_ANY_MONTH = 32 };
    int32_t day = (int32_t)MIN(given_day, LONGER_THAN_ANY_MONTH), longest = 0;
    m->days = find_reference_date(iso, m->calendar, code, day, &longest);
    if (m->days != NO_DAY)
        return VALUE_UNDEFINED;
    if (overflow == OVERFLOW_REJECT)
        return throw_range_error(iso, "Calendar %s has no day %g in month %V", calendar_name(m->calendar),
                                 given_day, TRY(format_month_code(iso, code)));
    // Some Chinese leap months are too rare to have a reference date, or one with 30 days.
    if (month_code_is_leap(code) && longest < 30)
        return set_month_day(iso, m, month_code(month_code_number(code), false), day, overflow);
    m->days = find_reference_date(iso, m->calendar, code, longest, &longest);
    return VALUE_UNDEFINED;
}

// #sec-temporal-calendarresolvefields and #sec-temporal-calendardatetoiso
static Value resolve_date(Isolate *iso, Moment *m, const Fields *fields, Overflow overflow)
{
    TRY(check_presence(iso, m, fields));
    int32_t year_number = TRY_INT(resolve_year(iso, m, fields));
    if (has(fields, FIELD_monthCode) && !calendar_has_month(m->calendar, given_code(fields)))
        return throw_range_error(iso, "Calendar %s has no month %V", calendar_name(m->calendar),
                                 TRY(format_month_code(iso, given_code(fields))));
    if (!has_year(fields) && m->calendar != CALENDAR_ISO8601)
        return set_month_day(iso, m, given_code(fields), fields->numbers[FIELD_day], overflow);
    CalendarYear year = calendar_year(iso, m->calendar, year_number);
    int32_t month = TRY_INT(resolve_month(iso, m->calendar, &year, fields, overflow));
    int32_t day = m->type == TEMPORAL_PlainYearMonth
                      ? 1
                      : TRY_INT(regulate(iso, fields, FIELD_day, 1, days_in_month(&year, month), overflow));
    m->days = day_in_month(&year, month, day);
    if (m->type != TEMPORAL_PlainMonthDay)
        return m->type == TEMPORAL_PlainYearMonth ? check_limits(iso, m) : check_date(iso, m->days);
    // Some part of the year must be in range.
    TRY(check_date(iso, year.first_day < 0 ? year.first_day + days_in_year(&year) - 1 : year.first_day));
    return set_month_day(iso, m, code_of_month(&year, month), day, overflow);
}

Value moment_from_fields(Isolate *iso, Moment *m, const Fields *fields, Overflow overflow)
{
    if (type_has_calendar(m->type))
        TRY(resolve_date(iso, m, fields, overflow));
    return type_has_time(m->type) ? resolve_time(iso, m, fields, overflow) : VALUE_UNDEFINED;
}

Value moment_from_iso_fields(Isolate *iso, Moment *m, const Fields *fields)
{
    if (type_has_calendar(m->type)) {
        int32_t year = TRY_INT(check_year(iso, fields->numbers[FIELD_year]));
        int32_t month = TRY_INT(regulate(iso, fields, FIELD_month, 1, 12, OVERFLOW_REJECT));
        int32_t day =
            TRY_INT(regulate(iso, fields, FIELD_day, 1, iso_days_in_month(year, month), OVERFLOW_REJECT));
        m->days = iso_days(year, month, day);
    }
    return type_has_time(m->type) ? resolve_time(iso, m, fields, OVERFLOW_REJECT) : VALUE_UNDEFINED;
}

Value move_to_reference_date(Isolate *iso, Moment *m)
{
    // An ISO month and day needs no year, so any will do.
    if (m->type == TEMPORAL_PlainYearMonth || m->calendar != CALENDAR_ISO8601)
        TRY(check_limits(iso, m));
    CalendarDate date = calendar_date(iso, m->calendar, m->days);
    if (m->type == TEMPORAL_PlainMonthDay)
        return set_month_day(iso, m, code_of_month(&date.year, date.month), date.day, OVERFLOW_CONSTRAIN);
    m->days -= date.day - 1;
    return check_limits(iso, m);
}
