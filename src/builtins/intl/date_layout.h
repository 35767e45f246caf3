// date_layout.h: a date pattern made ready to format with, in any time zone.
#pragma once

#include "builtins/intl/date_pattern.h"

// A record.
typedef struct DateLayout {
    Cell cell;
    String *pattern, *digits; // in UTF-16
    IcuResource *formatter;   // which the names come from
    ValueArray *fields;
    Value calendar; // a CalendarId
} DateLayout;

// Gives a DateLayout that all with the same locale and options share.
Value find_date_layout(Isolate *iso, const DateTimeFormat *format, const DateOptions *date);

// `zone` is null for a wall clock's time that has none.
typedef struct {
    int64_t time;
    TimeZone *zone;
} ZonedTime;

// #sec-formatdatetimepattern
Value append_date(Output *out, DateLayout *layout, ZonedTime when);
// #sec-partitiondatetimerangepattern. Both have the same zone.
Value append_date_range(Output *out, DateLayout *layout, HourCycle cycle, const ZonedTime range[2]);
