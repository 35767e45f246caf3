// date_words.h: the fields of a date in a layout's calendar, and ICU's words for them.
#pragma once

#include "builtins/intl/date_layout.h"

typedef struct {
    Isolate *iso;
    const DateLayout *layout;
    CalendarId calendar;
    int32_t days, clock; // since the epoch, and milliseconds since midnight
    int32_t year, month, day;
    MonthCode month_code;
    EraYear era; // a Chinese year has its place in the cycle
} LocalDate;

static inline bool is_chinese(CalendarId calendar)
{
    return calendar == CALENDAR_CHINESE || calendar == CALENDAR_DANGI;
}

// Of a wall clock's time.
LocalDate local_date(Isolate *iso, const DateLayout *layout, int64_t time);
// One on which ICU's calendars agree with Temporal's. Its Japanese year is a first, which is not written as a
// number.
LocalDate sample_date(Isolate *iso, const DateLayout *layout);

// What ICU shows for the part on some day, at the time of `date`.
Value ask_icu_for_part(const LocalDate *date, PartWord part, int32_t days);
// The text of the part, even where ICU would count the date differently.
Value find_date_word(const LocalDate *date, PartWord part);

// Gives the offset in milliseconds, as an int32.
Value offset_of(Isolate *iso, ZonedTime when);
// Gives an ICU_CALENDAR that is in use and set to the time. There are two for each zone, by `index`.
Value find_icu_calendar(Isolate *iso, String *locale, ZonedTime when, int index);
