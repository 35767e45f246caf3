// fields.h: property bags such as {year, month, day}: reading them, merging them, and making moments of them.
#pragma once

#include "builtins/temporal/moment.h"

// In the order in which they are read, that of their names.
typedef enum {
    FIELD_day,
    FIELD_era,
    FIELD_eraYear,
    FIELD_hour,
    FIELD_microsecond,
    FIELD_millisecond,
    FIELD_minute,
    FIELD_month,
    FIELD_monthCode,
    FIELD_nanosecond,
    FIELD_offset,
    FIELD_second,
    FIELD_timeZone,
    FIELD_year,
    FIELD_COUNT
} Field;

typedef uint32_t FieldSet;
#define FIELD_BIT(name) (1U << FIELD_##name)

typedef struct {
    FieldSet present;
    double numbers[FIELD_COUNT]; // whole; a MonthCode, an offset in nanoseconds; zero where absent
    Value era;                   // a flat string
    TimeZone *zone;
} Fields;

// For each unit from hours down.
extern const uint8_t time_fields[UNIT_COUNT];
Atom field_name(Field field);
// What a property bag for this type may have, apart from an era.
FieldSet fields_of_type(TemporalType type);

// #sec-temporal-preparecalendarfields. A time zone is required only if `needs_zone`.
Value read_fields(Isolate *iso, Object *bag, CalendarId calendar, FieldSet wanted, bool needs_zone,
                  Fields *fields);
// Adds those of a moment that `fields` neither has nor overrides. #sec-temporal-calendarmergefields
void inherit_fields(Isolate *iso, Fields *fields, const Moment *m);

// Sets the day and time of `m` as its type and calendar have them, but does not place it in its zone.
Value moment_from_fields(Isolate *iso, Moment *m, const Fields *fields, Overflow overflow);
// The same for a constructor: from the numbers of an ISO date and time, none of which may overflow.
Value moment_from_iso_fields(Isolate *iso, Moment *m, const Fields *fields);
// Gives the place in the year of a month that the calendar has.
Value find_month(Isolate *iso, CalendarId calendar, const CalendarYear *year, MonthCode code,
                 Overflow overflow);
// Moves the day of a PlainYearMonth or PlainMonthDay to the reference date that stands for it.
Value move_to_reference_date(Isolate *iso, Moment *m);

// #sec-temporal-totemporaltimezoneidentifier: gives a TimeZone.
Value to_zone(Isolate *iso, Value v);
// These give a CalendarId. #sec-temporal-canonicalizecalendar, #sec-temporal-totemporalcalendaridentifier
Value calendar_from_name(Isolate *iso, Text name);
Value to_calendar(Isolate *iso, Value v);
