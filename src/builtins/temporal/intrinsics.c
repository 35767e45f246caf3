// intrinsics.c: the properties of Temporal, of its constructors and of their prototypes.
#include "builtins/temporal/methods.h"

Value throw_wrong_temporal_receiver(Isolate *iso, Value receiver, Args args)
{
    return throw_type_error(iso, "Method %s.prototype.%V called on incompatible receiver %V",
                            temporal_type_name(callee_type(args)), callee_name(args), receiver);
}

#define METHOD_OF(T, name, entry, length) METHOD_VARIANT(ATOM_##name, entry, length, VARIANT(T, 0))
#define GETTER_OF(T, name, entry, detail) ACCESSOR_VARIANT(ATOM_##name, entry, NULL, VARIANT(T, detail))
#define DATE_GETTER(T, name) GETTER_OF(T, name, moment_get_date, GET_##name)
#define EXACT_GETTER(T, name) GETTER_OF(T, name, moment_get_exact, GET_##name)
#define TO_TYPE(T, Other) METHOD_VARIANT(ATOM_to##Other, moment_to_type, 0, VARIANT(T, TEMPORAL_##Other))

#define YEAR_MONTH_GETTERS(T)                                                                       \
    DATE_GETTER(T, calendarId), DATE_GETTER(T, era), DATE_GETTER(T, eraYear), DATE_GETTER(T, year), \
        DATE_GETTER(T, month), DATE_GETTER(T, monthCode), DATE_GETTER(T, daysInMonth),              \
        DATE_GETTER(T, daysInYear), DATE_GETTER(T, monthsInYear), DATE_GETTER(T, inLeapYear)

#define DATE_MEMBERS(T)                                                                               \
    YEAR_MONTH_GETTERS(T), DATE_GETTER(T, day), DATE_GETTER(T, dayOfWeek), DATE_GETTER(T, dayOfYear), \
        DATE_GETTER(T, weekOfYear), DATE_GETTER(T, yearOfWeek), DATE_GETTER(T, daysInWeek),           \
        METHOD_OF(T, withCalendar, moment_with_calendar, 1)

#define TIME_GETTERS(T)                                                                                 \
    GETTER_OF(T, hour, moment_get_time, UNIT_HOUR), GETTER_OF(T, minute, moment_get_time, UNIT_MINUTE), \
        GETTER_OF(T, second, moment_get_time, UNIT_SECOND),                                             \
        GETTER_OF(T, millisecond, moment_get_time, UNIT_MILLISECOND),                                   \
        GETTER_OF(T, microsecond, moment_get_time, UNIT_MICROSECOND),                                   \
        GETTER_OF(T, nanosecond, moment_get_time, UNIT_NANOSECOND)

#define DATE_TIME_MEMBERS(T)                                                                    \
    DATE_MEMBERS(T), TIME_GETTERS(T), METHOD_OF(T, with, moment_with, 1),                       \
        METHOD_OF(T, withPlainTime, moment_with_time, 0), METHOD_OF(T, round, moment_round, 1), \
        TO_TYPE(T, PlainDate), TO_TYPE(T, PlainTime)

#define BOTH_WAYS(T, forward, backward, entry)                     \
    METHOD_VARIANT(ATOM_##forward, entry, 1, VARIANT(T, FORWARD)), \
        METHOD_VARIANT(ATOM_##backward, entry, 1, VARIANT(T, BACKWARD))
#define ARITHMETIC(T) BOTH_WAYS(T, add, subtract, moment_add), BOTH_WAYS(T, until, since, moment_until)

#define COMMON_MEMBERS(T, to_string)                                                            \
    METHOD_OF(T, toString, to_string, 0), METHOD_OF(T, toLocaleString, temporal_to_locale, 0),  \
        METHOD_OF(T, toJSON, temporal_to_json, 0), METHOD_OF(T, valueOf, temporal_value_of, 0), \
        TO_STRING_TAG(ATOM_Temporal_##T)
#define MOMENT_MEMBERS(T) METHOD_OF(T, equals, moment_equals, 1), COMMON_MEMBERS(T, moment_to_string)

#define FROM_AND_COMPARE(T) METHOD_OF(T, from, moment_from, 1), METHOD_OF(T, compare, moment_compare, 2)

// After T_members. The rest are the constructor's properties.
#define DEFINE_TYPE(T, constructor, length, ...)                                                            \
    static const PropertySpec T##_statics[] = {PROTOTYPE(T), __VA_ARGS__};                                  \
    const IntrinsicSpec T##_spec = {PROPERTIES(T##_statics), AS_CONSTRUCTOR(ATOM_##T, constructor, length), \
                                    .variant = VARIANT(T, 0)};                                              \
    const IntrinsicSpec T##Prototype_spec = {PROPERTIES(T##_members)}

static const PropertySpec Instant_members[] = {
    CONSTRUCTOR(Instant),
    EXACT_GETTER(Instant, epochMilliseconds),
    EXACT_GETTER(Instant, epochNanoseconds),
    METHOD_OF(Instant, round, moment_round, 1),
    METHOD_OF(Instant, toZonedDateTimeISO, moment_with_zone, 1),
    ARITHMETIC(Instant),
    MOMENT_MEMBERS(Instant),
};
DEFINE_TYPE(Instant, exact_constructor, 1, FROM_AND_COMPARE(Instant),
            METHOD(ATOM_fromEpochMilliseconds, instant_from_milliseconds, 1),
            METHOD(ATOM_fromEpochNanoseconds, instant_from_nanoseconds, 1));

static const PropertySpec ZonedDateTime_members[] = {
    CONSTRUCTOR(ZonedDateTime),
    EXACT_GETTER(ZonedDateTime, timeZoneId),
    EXACT_GETTER(ZonedDateTime, epochMilliseconds),
    EXACT_GETTER(ZonedDateTime, epochNanoseconds),
    EXACT_GETTER(ZonedDateTime, hoursInDay),
    EXACT_GETTER(ZonedDateTime, offsetNanoseconds),
    EXACT_GETTER(ZonedDateTime, offset),
    DATE_TIME_MEMBERS(ZonedDateTime),
    METHOD_OF(ZonedDateTime, withTimeZone, moment_with_zone, 1),
    METHOD_OF(ZonedDateTime, startOfDay, moment_start_of_day, 0),
    METHOD_OF(ZonedDateTime, getTimeZoneTransition, moment_transition, 1),
    TO_TYPE(ZonedDateTime, Instant),
    TO_TYPE(ZonedDateTime, PlainDateTime),
    ARITHMETIC(ZonedDateTime),
    MOMENT_MEMBERS(ZonedDateTime),
};
DEFINE_TYPE(ZonedDateTime, exact_constructor, 2, FROM_AND_COMPARE(ZonedDateTime));

static const PropertySpec PlainDateTime_members[] = {
    CONSTRUCTOR(PlainDateTime),
    DATE_TIME_MEMBERS(PlainDateTime),
    METHOD_OF(PlainDateTime, toZonedDateTime, moment_to_zoned, 1),
    ARITHMETIC(PlainDateTime),
    MOMENT_MEMBERS(PlainDateTime),
};
DEFINE_TYPE(PlainDateTime, plain_constructor, 3, FROM_AND_COMPARE(PlainDateTime));

static const PropertySpec PlainDate_members[] = {
    CONSTRUCTOR(PlainDate),
    DATE_MEMBERS(PlainDate),
    METHOD_OF(PlainDate, with, moment_with, 1),
    METHOD_OF(PlainDate, toPlainDateTime, moment_with_time, 0),
    METHOD_OF(PlainDate, toZonedDateTime, moment_to_zoned, 1),
    TO_TYPE(PlainDate, PlainYearMonth),
    TO_TYPE(PlainDate, PlainMonthDay),
    ARITHMETIC(PlainDate),
    MOMENT_MEMBERS(PlainDate),
};
DEFINE_TYPE(PlainDate, plain_constructor, 3, FROM_AND_COMPARE(PlainDate));

static const PropertySpec PlainTime_members[] = {
    CONSTRUCTOR(PlainTime),
    TIME_GETTERS(PlainTime),
    METHOD_OF(PlainTime, with, moment_with, 1),
    METHOD_OF(PlainTime, round, moment_round, 1),
    ARITHMETIC(PlainTime),
    MOMENT_MEMBERS(PlainTime),
};
DEFINE_TYPE(PlainTime, plain_constructor, 0, FROM_AND_COMPARE(PlainTime));

static const PropertySpec PlainYearMonth_members[] = {
    CONSTRUCTOR(PlainYearMonth),
    YEAR_MONTH_GETTERS(PlainYearMonth),
    METHOD_OF(PlainYearMonth, with, moment_with, 1),
    METHOD_OF(PlainYearMonth, toPlainDate, moment_to_date, 1),
    ARITHMETIC(PlainYearMonth),
    MOMENT_MEMBERS(PlainYearMonth),
};
DEFINE_TYPE(PlainYearMonth, plain_constructor, 2, FROM_AND_COMPARE(PlainYearMonth));

static const PropertySpec PlainMonthDay_members[] = {
    CONSTRUCTOR(PlainMonthDay),
    DATE_GETTER(PlainMonthDay, calendarId),
    DATE_GETTER(PlainMonthDay, monthCode),
    DATE_GETTER(PlainMonthDay, day),
    METHOD_OF(PlainMonthDay, with, moment_with, 1),
    METHOD_OF(PlainMonthDay, toPlainDate, moment_to_date, 1),
    MOMENT_MEMBERS(PlainMonthDay),
};
DEFINE_TYPE(PlainMonthDay, plain_constructor, 2, METHOD_OF(PlainMonthDay, from, moment_from, 1));

static const PropertySpec Duration_members[] = {
    CONSTRUCTOR(Duration),
    GETTER_OF(Duration, years, duration_get, UNIT_YEAR),
    GETTER_OF(Duration, months, duration_get, UNIT_MONTH),
    GETTER_OF(Duration, weeks, duration_get, UNIT_WEEK),
    GETTER_OF(Duration, days, duration_get, UNIT_DAY),
    GETTER_OF(Duration, hours, duration_get, UNIT_HOUR),
    GETTER_OF(Duration, minutes, duration_get, UNIT_MINUTE),
    GETTER_OF(Duration, seconds, duration_get, UNIT_SECOND),
    GETTER_OF(Duration, milliseconds, duration_get, UNIT_MILLISECOND),
    GETTER_OF(Duration, microseconds, duration_get, UNIT_MICROSECOND),
    GETTER_OF(Duration, nanoseconds, duration_get, UNIT_NANOSECOND),
    GETTER_OF(Duration, sign, duration_get_sign, 0),
    GETTER_OF(Duration, blank, duration_get_blank, 0),
    METHOD_OF(Duration, with, duration_with, 1),
    METHOD_OF(Duration, negated, duration_negated, 0),
    METHOD_OF(Duration, abs, duration_abs, 0),
    BOTH_WAYS(Duration, add, subtract, duration_add),
    METHOD_OF(Duration, round, duration_round, 1),
    METHOD_OF(Duration, total, duration_total, 1),
    COMMON_MEMBERS(Duration, duration_to_string),
};
DEFINE_TYPE(Duration, duration_constructor, 0, METHOD(ATOM_from, duration_from, 1),
            METHOD(ATOM_compare, duration_compare, 2));

static const PropertySpec now_properties[] = {
    METHOD(ATOM_timeZoneId, temporal_now_zone, 0),
    METHOD_OF(Instant, instant, temporal_now, 0),
    METHOD_OF(ZonedDateTime, zonedDateTimeISO, temporal_now, 0),
    METHOD_OF(PlainDateTime, plainDateTimeISO, temporal_now, 0),
    METHOD_OF(PlainDate, plainDateISO, temporal_now, 0),
    METHOD_OF(PlainTime, plainTimeISO, temporal_now, 0),
    TO_STRING_TAG(ATOM_Temporal_Now),
};
const IntrinsicSpec Now_spec = {PROPERTIES(now_properties)};

#define MEMBER(name) INTRINSIC_VALUE(ATOM_##name, INTRINSIC_##name, HIDDEN)

static const PropertySpec temporal_properties[] = {
    MEMBER(Now),           MEMBER(PlainDate),
    MEMBER(PlainTime),     MEMBER(PlainDateTime),
    MEMBER(ZonedDateTime), MEMBER(Duration),
    MEMBER(Instant),       MEMBER(PlainYearMonth),
    MEMBER(PlainMonthDay), TO_STRING_TAG(ATOM_Temporal),
};
const IntrinsicSpec Temporal_spec = {PROPERTIES(temporal_properties)};
