// date.h: Date objects, for the embedding API.
#pragma once

#include "vm/object.h"

typedef struct {
    Object object;
    double time; // a time value, or NaN
} Date;

// Of the current realm.
Date *date_new(Isolate *iso, double time);
