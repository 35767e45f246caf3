// years.h: how each family of calendars lays out a year.
//
// Each function finds `number` in an otherwise zeroed year, and fills in the rest.
#pragma once

#include "builtins/temporal/calendar.h"

// `shift` is the ISO year that begins in or with the calendar's year zero.
void lay_out_gregorian(CalendarYear *year, int32_t shift);
void lay_out_indian(CalendarYear *year, int32_t shift);

// `epoch` is the first day of year one.
void lay_out_coptic(CalendarYear *year, int32_t epoch);
void lay_out_hebrew(CalendarYear *year, int32_t epoch);
void lay_out_islamic(CalendarYear *year, int32_t epoch);
void lay_out_persian(CalendarYear *year, int32_t epoch);
// ICU's tables where they reach, and the civil Islamic calendar elsewhere.
void lay_out_umalqura(CalendarYear *year, int32_t epoch);

// Where the days begin whose new moons count.
typedef enum { MERIDIAN_CHINA, MERIDIAN_KOREA } Meridian;
void lay_out_lunisolar(CalendarYear *year, int32_t meridian);

static inline void add_month(CalendarYear *year, int32_t days)
{
    year->days_before[year->month_count + 1] = (uint16_t)(days_in_year(year) + days);
    year->month_count++;
}
