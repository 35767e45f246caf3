// calendar.h: arithmetic between time values and the fields of the proleptic Gregorian calendar.
#pragma once

#include "base/compiler.h"

enum {
    MS_PER_SECOND = 1000,
    MS_PER_MINUTE = 60 * MS_PER_SECOND,
    MS_PER_HOUR = 60 * MS_PER_MINUTE,
    MS_PER_DAY = 24 * MS_PER_HOUR,
    DAYS_PER_400_YEARS = 146097,
    EPOCH_WEEKDAY = 4,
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

// Here months count from one.
typedef struct {
    int32_t year, month, day;
} CivilDate;

extern const char month_names[12][4];

// For a positive `b`.
static inline int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t floor_modulo(int64_t a, int64_t b) { return a - floor_divide(a, b) * b; }

// To the first day of a month. That counts from zero, and may lie outside the year.
int64_t days_from_epoch(int64_t year, int64_t month);
CivilDate civil_from_days(int64_t days);
static inline int32_t weekday_of(int64_t days) { return (int32_t)floor_modulo(days + EPOCH_WEEKDAY, 7); }

DateFields split_time(int64_t time);
// #sec-makeday, #sec-maketime and #sec-makedate in one. Fields may be out of range, fractional or not finite.
double make_time_value(const double fields[DATE_SETTABLE_FIELDS]);
// #sec-timeclip
double time_clip(double time);
