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
