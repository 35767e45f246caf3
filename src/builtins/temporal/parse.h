// parse.h: reads the ISO 8601 and RFC 9557 forms of dates, times, offsets and durations.
//
// These check the grammar only, give false where it does not match, and throw nothing. Callers bound the
// length of the text: see temporal_text().
#pragma once

#include "builtins/temporal/temporal.h"

typedef enum {
    FORM_DATE_TIME = 1 << 0, // the time is optional
    FORM_TIME = 1 << 1,
    FORM_YEAR_MONTH = 1 << 2,
    FORM_MONTH_DAY = 1 << 3,
    FORM_ANY = (1 << 4) - 1,
} IsoForm;

typedef struct {
    int64_t ns;
    bool has_seconds;
} UtcOffset;

// What the text leaves out is zero or empty. A month and day with no year lie in ISO_REFERENCE_YEAR.
typedef struct {
    int32_t days;
    int64_t time;
    UtcOffset offset;
    bool has_time, has_offset, is_utc; // `is_utc` is the letter Z, which sets no `has_offset`
    Text zone, calendar;               // from the annotations
} ParsedTime;

// `forms` has a bit for each IsoForm to try.
bool parse_iso(Text text, unsigned forms, ParsedTime *parsed);
bool parse_utc_offset(Text text, UtcOffset *offset);
// Whether the text has the form of an IANA name, or of an offset in minutes.
bool is_zone_identifier(Text text);
bool parse_month_code(Text text, MonthCode *code);
// The fields may be too large to be valid.
bool parse_duration(Text text, Duration *duration);
