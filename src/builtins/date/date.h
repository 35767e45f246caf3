// date.h: Date objects, for the embedding API and the JIT.
#pragma once

#include "builtins/date/calendar.h"
#include "builtins/date/text.h"
#include "vm/function.h"

// A variant of the field getters and setters is a DateField, perhaps with this.
enum { DATE_IN_UTC = 1 << 4, DATE_FIELD_MASK = DATE_IN_UTC - 1 };

// Names the zone that a date's fields were worked out for. The isolate's zone gets a new one when it changes.
enum { FIELDS_ABSENT, FIELDS_IN_UTC, FIELDS_IN_FIRST_ZONE };

typedef struct {
    Object object;
    double time; // a time value, or NaN
    // Programs read one field after another of the same date.
    uint32_t fields_zone;
    int32_t year;
    uint16_t millisecond;
    uint8_t month, day, hour, minute, second, weekday;
} Date;

// For a valid date.
void date_work_out_fields(Isolate *iso, Date *date, uint32_t zone);
bool is_date_field_getter(const NativeFunction *function);

// Of the current realm.
Date *date_new(Isolate *iso, double time);
// "Invalid Date" for NaN. Can fail.
Value time_to_string(Isolate *iso, double time, DateFormat format);

// The isolate's zone as a flat string: what the host chose, or what the system calls its own. Can fail.
Value default_time_zone_name(Isolate *iso);
// Null follows the system, as it is now. True, false for an unknown zone, or a failure.
Value set_default_time_zone(Isolate *iso, const char *name);
