// arithmetic.c: adds spans of time to moments, and finds the spans between them.
//
// Nothing here counts month by month: the time taken does not grow with the span.
#include "builtins/temporal/arithmetic.h"

#include "builtins/temporal/fields.h"

static int32_t constrained_day(const CalendarDate *month, int32_t day)
{
    return day_in_month(&month->year, month->month, MIN(day, days_in_month(&month->year, month->month)));
}

// Gives the day as an int32.
static Value add_months(Isolate *iso, CalendarId calendar, int32_t days, int64_t years, int64_t months,
                        Overflow overflow)
{
    CalendarDate date = calendar_date(iso, calendar, days);
    int64_t nearby_year = date.year.number + years + months / MAX_MONTHS_IN_YEAR;
    if (MAGNITUDE(nearby_year) > MAX_CALENDAR_YEAR)
        return throw_range_error(iso, "Adding %g years and %g months leaves the supported range",
                                 (double)years, (double)months);
    if (years) {
        MonthCode code = code_of_month(&date.year, date.month);
        date.year = calendar_year(iso, calendar, date.year.number + (int32_t)years);
        date.month = TRY_INT(find_month(iso, calendar, &date.year, code, overflow));
    }
    CalendarDate month =
        calendar_month(iso, calendar, &date.year, month_count_of(&date.year, date.month) + (int32_t)months);
    if (overflow == OVERFLOW_REJECT && date.day > days_in_month(&month.year, month.month))
        return throw_range_error(iso, "Month %d of the year %d has no day %d", month.month, month.year.number,
                                 date.day);
    return from_int(constrained_day(&month, date.day));
}

Value add_to_date(Isolate *iso, CalendarId calendar, int32_t days, const DateSpan *span, Overflow overflow)
{
    const int64_t *fields = span->fields;
    if (fields[UNIT_YEAR] || fields[UNIT_MONTH])
        days = TRY_INT(add_months(iso, calendar, days, fields[UNIT_YEAR], fields[UNIT_MONTH], overflow));
    int64_t result = days + fields[UNIT_WEEK] * 7 + fields[UNIT_DAY];
    TRY(check_date(iso, result));
    return from_int((int32_t)result);
}

// #sec-temporal-addzoneddatetime
static Value add_in_zone(Isolate *iso, Moment *m, const Span *span, Overflow overflow)
{
    if (date_span_sign(&span->date)) {
        m->days = TRY_INT(add_to_date(iso, m->calendar, m->days, &span->date, overflow));
        TRY(resolve_wall_time(iso, m, PICK_COMPATIBLE));
    }
    return span->time ? set_epoch_ns(iso, m, moment_epoch_ns(m) + span->time) : VALUE_UNDEFINED;
}

Value add_span(Isolate *iso, Moment *m, const Span *span, Overflow overflow)
{
    if (m->zone)
        return add_in_zone(iso, m, span, overflow);
    DateSpan date = span->date;
    date.fields[UNIT_DAY] += ns_to_days(m->time + span->time);
    m->time = time_of_day(m->time + span->time);
    m->days = TRY_INT(add_to_date(iso, m->calendar, m->days, &date, overflow));
    return VALUE_UNDEFINED;
}

// Moves `date` by as many whole years as do not pass `end`, and gives their number. Its day may then not
// exist.
static int32_t skip_years(Isolate *iso, CalendarId calendar, CalendarDate *date, const CalendarDate *end,
                          int sign)
{
    MonthCode code = code_of_month(&date->year, date->month),
              end_code = code_of_month(&end->year, end->month);
    int32_t month = month_with_code(calendar, &end->year, code), days_past = date->day - end->day;
    // A leap month that the last year lacks must fit both as it is and as the month that stands in for it.
    bool passes = sign * (code != end_code ? code - end_code : days_past) > 0 ||
                  sign * (month != end->month ? month - end->month : days_past) > 0;
    int32_t years = end->year.number - date->year.number;
    if (years == 0)
        return 0;
    date->year = passes ? calendar_year(iso, calendar, end->year.number - sign) : end->year;
    date->month = month_with_code(calendar, &date->year, code);
    return passes ? years - sign : years;
}

// #sec-temporal-calendardateuntil
static DateSpan dates_between(Isolate *iso, CalendarId calendar, int32_t from, int32_t to, TimeUnit largest)
{
    int32_t days = to - from, sign = SIGN(days);
    if (largest >= UNIT_WEEK || days == 0)
        return largest == UNIT_WEEK ? (DateSpan){{0, 0, days / 7, days % 7}} : (DateSpan){{0, 0, 0, days}};
    CalendarDate date = calendar_date(iso, calendar, from), end = calendar_date(iso, calendar, to);
    int32_t years = largest == UNIT_YEAR ? skip_years(iso, calendar, &date, &end, sign) : 0;
    int32_t first_month = month_count_of(&date.year, date.month);
    int32_t months = month_count_of(&end.year, end.month) - first_month;
    if (sign * (date.day - end.day) > 0)
        months -= sign;
    CalendarDate last_month = calendar_month(iso, calendar, &end.year, first_month + months);
    return (DateSpan){{years, months, 0, to - constrained_day(&last_month, date.day)}};
}

Value span_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit largest, Span *span)
{
    *span = (Span){.time = moment_epoch_ns(to) - moment_epoch_ns(from)};
    if (!is_date_unit(largest) || from->days == to->days)
        return VALUE_UNDEFINED;
    // The whole days end on the last day on which the first time of day does not pass the end. A transition
    // can move that back further. #sec-temporal-differencezoneddatetime
    int sign = SIGN(span->time);
    int32_t last_day = SIGN(to->time - from->time) == -sign ? to->days - sign : to->days;
    for (;; last_day -= sign) {
        Moment middle = *from;
        middle.days = last_day;
        if (middle.zone)
            TRY(resolve_wall_time(iso, &middle, PICK_COMPATIBLE));
        span->time = moment_epoch_ns(to) - moment_epoch_ns(&middle);
        if (SIGN(span->time) != -sign)
            break;
    }
    span->date = dates_between(iso, from->calendar, from->days, last_day, largest);
    return VALUE_UNDEFINED;
}
