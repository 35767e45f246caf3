// text.h: dates as text, in both directions.
#pragma once

#include "base/guard.h"
#include "base/text.h"
#include "builtins/date/time_zone.h"

// A time value, or NaN. Stops early, with any result, if the guard says so.
double parse_date(Guard *guard, TimeZoneCache *zone, Text text);

typedef enum {
    FORMAT_DATE = 1 << 0,
    FORMAT_TIME = 1 << 1,
    FORMAT_LOCALE = 1 << 2, // with either or both of the above, in the manner of en-US
    FORMAT_UTC = 1 << 3,
    FORMAT_ISO = 1 << 4,
} DateFormat;

typedef struct {
    char chars[112];
    uint32_t length;
} DateText;

void format_date(DateText *out, TimeZoneCache *zone, int64_t time, DateFormat format);
