// calendar.h: the calendars, as conversions between days since the epoch and years, months and days.
#pragma once

#include "builtins/temporal/units.h"
#include "vm/string.h"

// In the order of their names, but for the first.
typedef enum {
    CALENDAR_ISO8601,
    CALENDAR_BUDDHIST,
    CALENDAR_CHINESE,
    CALENDAR_COPTIC,
    CALENDAR_DANGI,
    CALENDAR_ETHIOAA,
    CALENDAR_ETHIOPIC,
    CALENDAR_GREGORY,
    CALENDAR_HEBREW,
    CALENDAR_INDIAN,
    CALENDAR_ISLAMIC_CIVIL,
    CALENDAR_ISLAMIC_TBLA,
    CALENDAR_ISLAMIC_UMALQURA,
    CALENDAR_JAPANESE,
    CALENDAR_PERSIAN,
    CALENDAR_ROC,
    CALENDAR_COUNT,
} CalendarId;

enum {
    MAX_MONTHS_IN_YEAR = 13,
    MAX_CALENDAR_YEAR = 300000, // in every calendar, a little beyond Temporal's range
    ISO_REFERENCE_YEAR = 1972,  // of a PlainMonthDay
};

// Twice the month's number, plus one for the leap month after it: M05L is 11. Codes sort as months do.
typedef uint8_t MonthCode;
static inline MonthCode month_code(int32_t number, bool is_leap) { return (MonthCode)(number * 2 + is_leap); }
static inline int32_t month_code_number(MonthCode code) { return code / 2; }
static inline bool month_code_is_leap(MonthCode code) { return code & 1; }

// The layout of one year. Months and days count from one.
typedef struct {
    int32_t number;
    int32_t first_day;   // since the epoch
    int32_t first_month; // in a count that runs on through the years
    uint8_t month_count;
    uint8_t leap_month;                           // its place in the year, or zero
    uint16_t days_before[MAX_MONTHS_IN_YEAR + 1]; // each month, and then the next year
} CalendarYear;

typedef struct {
    CalendarYear year;
    int32_t month, day;
} CalendarDate;

typedef struct {
    const char *name; // null if the calendar has no eras
    int32_t year;
} EraYear;

static inline bool is_iso_leap_year(int32_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}
static inline int32_t iso_days_in_month(int32_t year, int32_t month)
{
    return month == 2 ? 28 + is_iso_leap_year(year) : 30 + (month + month / 8) % 2;
}
static inline int32_t iso_days(int32_t year, int32_t month, int32_t day)
{
    return (int32_t)days_from_epoch(year, month - 1) + day - 1;
}

// The canonical name, such as "gregory".
const char *calendar_name(CalendarId calendar);
// Takes any letter case, and aliases. CALENDAR_COUNT if there is none.
CalendarId find_calendar(Text name);

// For days and years up to twice Temporal's range.
CalendarYear calendar_year(Isolate *iso, CalendarId calendar, int32_t number);
CalendarDate calendar_date(Isolate *iso, CalendarId calendar, int32_t days);
// The first day of a month, which is counted as `first_month` is.
CalendarDate calendar_month(Isolate *iso, CalendarId calendar, const CalendarYear *nearby, int32_t count);

bool calendar_has_eras(CalendarId calendar);
EraYear calendar_era(CalendarId calendar, int32_t year, int32_t days);
// False if the calendar has no such era.
bool year_from_era(CalendarId calendar, Text era, double era_year, double *year);
// Whether any year has the month.
bool calendar_has_month(CalendarId calendar, MonthCode code);

static inline int32_t days_in_month(const CalendarYear *year, int32_t month)
{
    return year->days_before[month] - year->days_before[month - 1];
}
static inline int32_t days_in_year(const CalendarYear *year) { return year->days_before[year->month_count]; }
static inline int32_t day_in_month(const CalendarYear *year, int32_t month, int32_t day)
{
    return year->first_day + year->days_before[month - 1] + day - 1;
}

static inline int32_t month_count_of(const CalendarYear *year, int32_t month)
{
    return year->first_month + month - 1;
}

static inline MonthCode code_of_month(const CalendarYear *year, int32_t month)
{
    return month_code(month - (year->leap_month && month >= year->leap_month), month == year->leap_month);
}

// The month with a code, or the one that stands in for a leap month that the year lacks.
int32_t month_with_code(CalendarId calendar, const CalendarYear *year, MonthCode code);
bool is_leap_year(CalendarId calendar, const CalendarYear *year);
