// date.h: Date objects, for the embedding API.
#pragma once

#include "builtins/date/text.h"
#include "vm/object.h"

typedef struct {
    Object object;
    double time; // a time value, or NaN
} Date;

// Of the current realm.
Date *date_new(Isolate *iso, double time);
// "Invalid Date" for NaN. Can fail.
Value time_to_string(Isolate *iso, double time, DateFormat format);

// The isolate's zone as a flat string: what the host chose, or what the system calls its own. Can fail.
Value default_time_zone_name(Isolate *iso);
// Null follows the system, as it is now. True, false for an unknown zone, or a failure.
Value set_default_time_zone(Isolate *iso, const char *name);
