// calendar.c: arithmetic between time values and the fields of the proleptic Gregorian calendar.
//
// Years are counted from March, which puts the leap day last and makes month lengths a linear formula.
#include "builtins/date/calendar.h"

#include <math.h>

enum {
    DAYS_FROM_MARCH_0_TO_EPOCH = 719468,
    // V8's bounds. They lie far outside the range of time values, and keep the arithmetic exact.
    MAX_YEAR = 1000000,
    MAX_MONTH = 10000000,
};

const char month_names[12][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

static int32_t days_before_year_of_era(int32_t year) { return year * 365 + year / 4 - year / 100; }
static int32_t days_before_month_from_march(int32_t month) { return (153 * month + 2) / 5; }

int64_t days_from_epoch(int64_t year, int64_t month)
{
    int64_t months = year * 12 + month - 2;
    int64_t era = floor_divide(months, 400 * 12);
    int32_t month_of_era = (int32_t)(months - era * 400 * 12);
    return era * DAYS_PER_400_YEARS + days_before_year_of_era(month_of_era / 12) +
           days_before_month_from_march(month_of_era % 12) - DAYS_FROM_MARCH_0_TO_EPOCH;
}

CivilDate civil_from_days(int64_t days)
{
    int64_t era = floor_divide(days + DAYS_FROM_MARCH_0_TO_EPOCH, DAYS_PER_400_YEARS);
    int32_t day_of_era = (int32_t)(days + DAYS_FROM_MARCH_0_TO_EPOCH - era * DAYS_PER_400_YEARS);
    int32_t leap_days = day_of_era / 1460 - day_of_era / 36524 + day_of_era / (DAYS_PER_400_YEARS - 1);
    int32_t year_of_era = (day_of_era - leap_days) / 365;
    int32_t day_of_year = day_of_era - days_before_year_of_era(year_of_era);
    int32_t month = (5 * day_of_year + 2) / 153;
    return (CivilDate){(int32_t)(era * 400) + year_of_era + (month + 2) / 12, (month + 2) % 12 + 1,
                       day_of_year - days_before_month_from_march(month) + 1};
}

DateFields split_time(int64_t time)
{
    int64_t days = floor_divide(time, MS_PER_DAY);
    int32_t ms = (int32_t)(time - days * MS_PER_DAY);
    CivilDate date = civil_from_days(days);
    return (DateFields){{
        [DATE_YEAR] = date.year,
        [DATE_MONTH] = date.month - 1,
        [DATE_DAY] = date.day,
        [DATE_HOUR] = ms / MS_PER_HOUR,
        [DATE_MINUTE] = ms / MS_PER_MINUTE % 60,
        [DATE_SECOND] = ms / MS_PER_SECOND % 60,
        [DATE_MILLISECOND] = ms % MS_PER_SECOND,
        [DATE_WEEKDAY] = weekday_of(days),
    }};
}

double make_time_value(const double fields[DATE_SETTABLE_FIELDS])
{
    if (!(fabs(fields[DATE_YEAR]) <= MAX_YEAR && fabs(fields[DATE_MONTH]) <= MAX_MONTH))
        return NAN;
    double first_day = (double)days_from_epoch((int64_t)fields[DATE_YEAR], (int64_t)fields[DATE_MONTH]);
    double day = first_day + trunc(fields[DATE_DAY]) - 1;
    double time = trunc(fields[DATE_HOUR]) * MS_PER_HOUR + trunc(fields[DATE_MINUTE]) * MS_PER_MINUTE +
                  trunc(fields[DATE_SECOND]) * MS_PER_SECOND + trunc(fields[DATE_MILLISECOND]);
    double value = day * MS_PER_DAY + time;
    return isfinite(value) ? value : NAN;
}

double time_clip(double time) { return fabs(time) <= MAX_TIME_VALUE ? (double)(int64_t)time : NAN; }
