// calendar.h: arithmetic between time values and the fields of the proleptic Gregorian calendar.
#pragma once

#include "base/compiler.h"

enum {
    MS_PER_SECOND = 1000,
    MS_PER_MINUTE = 60 * MS_PER_SECOND,
    MS_PER_HOUR = 60 * MS_PER_MINUTE,
    MS_PER_DAY = 24 * MS_PER_HOUR,
};
#define MAX_TIME_VALUE 8.64e15

// In the order of the Date constructor's arguments. Months count from zero, and weekdays from Sunday.
typedef enum {
    DATE_YEAR,
    DATE_MONTH,
    DATE_DAY,
    DATE_HOUR,
    DATE_MINUTE,
    DATE_SECOND,
    DATE_MILLISECOND,
    DATE_WEEKDAY,
    DATE_FIELD_COUNT,
    DATE_SETTABLE_FIELDS = DATE_WEEKDAY,
} DateField;

typedef struct {
    int32_t field[DATE_FIELD_COUNT];
} DateFields;

extern const char month_names[12][4];

DateFields split_time(int64_t time);
// #sec-makeday, #sec-maketime and #sec-makedate in one. Fields may be out of range, fractional or not finite.
double make_time_value(const double fields[DATE_SETTABLE_FIELDS]);
// #sec-timeclip
double time_clip(double time);
