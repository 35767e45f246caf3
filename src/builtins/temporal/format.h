// format.h: prints Temporal's records in the ISO 8601 and RFC 9557 forms. Each function gives a string.
#pragma once

#include "builtins/temporal/temporal.h"

// For an annotation or an offset. In the order of the options' values.
typedef enum { SHOW_AUTO, SHOW_NEVER, SHOW_CRITICAL, SHOW_ALWAYS } Show;

// In place of a number of digits after the seconds.
enum { PRECISION_AUTO = -1, PRECISION_MINUTE = -2 };

typedef struct {
    int precision;
    Show calendar, offset, zone;
} Format;

#define DEFAULT_FORMAT ((Format){.precision = PRECISION_AUTO})

// These cut off digits beyond the precision: round first.
Value format_moment(Isolate *iso, const Moment *m, Format format);
Value format_duration(Isolate *iso, const Duration *duration, int precision);

// With seconds only if there are any.
Value format_offset(Isolate *iso, int32_t seconds);
Value format_month_code(Isolate *iso, MonthCode code);
