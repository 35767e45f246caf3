// getters.c: the accessors of moments.
#include "builtins/temporal/convert.h"
#include "builtins/temporal/format.h"
#include "builtins/temporal/methods.h"

// From Monday, which is one.
static int32_t day_of_week(int32_t days) { return weekday_of(days - 1) + 1; }

// A week belongs to the year that holds its Thursday. #sec-temporal-isoweekofyear
static Value get_week(const Moment *m, Getter getter)
{
    enum { THURSDAY = 4 };
    if (m->calendar != CALENDAR_ISO8601)
        return VALUE_UNDEFINED;
    int32_t thursday = m->days + THURSDAY - day_of_week(m->days), year = civil_from_days(thursday).year;
    return from_int(getter == GET_yearOfWeek ? year : (thursday - iso_days(year, 1, 1)) / 7 + 1);
}

static Value get_calendar_field(Isolate *iso, const Moment *m, Getter getter)
{
    CalendarDate date = calendar_date(iso, m->calendar, m->days);
    switch (getter) {
    case GET_year: return from_int(date.year.number);
    case GET_month: return from_int(date.month);
    case GET_monthCode: return format_month_code(iso, code_of_month(&date.year, date.month));
    case GET_day: return from_int(date.day);
    case GET_dayOfYear: return from_int(m->days - date.year.first_day + 1);
    case GET_daysInMonth: return from_int(days_in_month(&date.year, date.month));
    case GET_daysInYear: return from_int(days_in_year(&date.year));
    case GET_monthsInYear: return from_int(date.year.month_count);
    case GET_inLeapYear: return from_bool(is_leap_year(m->calendar, &date.year));
    default: break;
    }
    EraYear era = calendar_era(m->calendar, date.year.number, m->days);
    return !era.name           ? VALUE_UNDEFINED
           : getter == GET_era ? string_from_ascii(iso, era.name)
                               : from_int(era.year);
}

Value moment_get_date(Isolate *iso, Value receiver, Args args)
{
    const Moment *m = THIS_MOMENT;
    Getter getter = callee_detail(args);
    bool is_iso = m->calendar == CALENDAR_ISO8601;
    switch (getter) {
    case GET_year:
        return is_iso ? from_int(civil_from_days(m->days).year) : get_calendar_field(iso, m, getter);
    case GET_month:
        return is_iso ? from_int(civil_from_days(m->days).month) : get_calendar_field(iso, m, getter);
    case GET_day: return is_iso ? from_int(civil_from_days(m->days).day) : get_calendar_field(iso, m, getter);
    case GET_calendarId: return string_from_ascii(iso, calendar_name(m->calendar));
    case GET_dayOfWeek: return from_int(day_of_week(m->days));
    case GET_daysInWeek: return from_int(7);
    case GET_weekOfYear:
    case GET_yearOfWeek: return get_week(m, getter);
    default: return get_calendar_field(iso, m, getter);
    }
}

Value moment_get_time(Isolate *iso, Value receiver, Args args)
{
    return from_int(time_field(THIS_MOMENT->time, callee_detail(args)));
}

static Value get_hours_in_day(Isolate *iso, const Moment *m)
{
    Nanoseconds start, end;
    TRY(find_day_bounds(iso, m, &start, &end));
    return from_number(exact_quotient(end - start, NS_PER_HOUR));
}

Value moment_get_exact(Isolate *iso, Value receiver, Args args)
{
    const Moment *m = THIS_MOMENT;
    switch ((Getter)callee_detail(args)) {
    case GET_epochMilliseconds: return from_int64(ns_to_ms(moment_epoch_ns(m)));
    case GET_epochNanoseconds: return ns_to_bigint(iso, moment_epoch_ns(m));
    case GET_timeZoneId: return from_cell(m->zone->id);
    case GET_offset: return format_offset(iso, m->offset);
    case GET_offsetNanoseconds: return from_int64(m->offset * NS_PER_SECOND);
    default: return get_hours_in_day(iso, m);
    }
}
