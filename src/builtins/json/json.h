// json.h: JSON text to values and back.
#pragma once

#include "builtins/builtins.h"

Value json_parse(Isolate *iso, Text text);
// A string, or undefined for a value that has no JSON form.
Value json_stringify(Isolate *iso, Value value, Value replacer, Value space);

// #sec-json-parse-record. A record.
typedef struct {
    Cell cell;
    Value value;
    Object *children; // null for a primitive; else a private twin of the value, with a record in each place
    Value start, end; // of a primitive in the text; int32s
} JsonRecord;

// Gives a JsonRecord.
Value json_parse_with_records(Isolate *iso, Text text);
