// moment.c: checks moments, places them in time zones, and makes objects of them.
#include "builtins/temporal/moment.h"

#include "builtins/temporal/format.h"

const ClassInfo TemporalMoment_class = {
    .size = sizeof(TemporalMoment), .gc.references = REFERENCES(TemporalMoment, moment.zone, moment.zone)};
const ClassInfo TemporalDuration_class = {.size = sizeof(TemporalDuration)};

_Static_assert(INTRINSIC_Duration == INTRINSIC_Instant + 2 * TEMPORAL_Duration,
               "types index their intrinsics");

const char *temporal_type_name(TemporalType type)
{
    static const char names[][24] = {
        "Temporal.Instant",   "Temporal.ZonedDateTime",  "Temporal.PlainDateTime", "Temporal.PlainDate",
        "Temporal.PlainTime", "Temporal.PlainYearMonth", "Temporal.PlainMonthDay", "Temporal.Duration"};
    return names[type];
}

Value temporal_object_new(Isolate *iso, TemporalType type, Value new_target)
{
    ClassId class_id = type == TEMPORAL_Duration ? CLASS_TemporalDuration : CLASS_TemporalMoment;
    if (is_hole(new_target))
        return from_cell(builtin_object_new(iso, class_id, temporal_prototype(type)));
    return create_from_constructor(iso, new_target, class_id, temporal_prototype(type));
}

static COLD Value throw_out_of_range(Isolate *iso, TemporalType type, int64_t days, int64_t time)
{
    enum { MAX_PRINTABLE_DAYS = 360000000 };
    if (MAGNITUDE(days) > MAX_PRINTABLE_DAYS)
        return throw_range_error(iso, "A date %g days from 1970 is outside the supported range",
                                 (double)days);
    Moment m = {.type = type, .days = (int32_t)days, .time = time};
    return throw_range_error(iso, "%V is outside the supported range",
                             TRY(format_moment(iso, &m, DEFAULT_FORMAT)));
}

Value check_date(Isolate *iso, int64_t days)
{
    return is_valid_date(days) ? VALUE_UNDEFINED : throw_out_of_range(iso, TEMPORAL_PlainDate, days, 0);
}

Value check_date_time(Isolate *iso, int64_t days, int64_t time)
{
    return is_valid_date(days - (days < 0 && time == 0))
               ? VALUE_UNDEFINED
               : throw_out_of_range(iso, TEMPORAL_PlainDateTime, days, time);
}

static Value check_epoch_ns(Isolate *iso, Nanoseconds ns)
{
    return is_valid_epoch_ns(ns) ? VALUE_UNDEFINED
                                 : throw_out_of_range(iso, TEMPORAL_Instant, ns_to_days(ns), time_of_day(ns));
}

Value check_limits(Isolate *iso, const Moment *m)
{
    // The limits are -271821-04-19 and +275760-09-13.
    enum { FIRST_MONTH_START = -MAX_EPOCH_DAYS - 19, LAST_MONTH_END = MAX_EPOCH_DAYS + 17 };
    if (LIKELY(MAGNITUDE(m->days) < MAX_EPOCH_DAYS - 1))
        return VALUE_UNDEFINED;
    switch (m->type) {
    case TEMPORAL_Instant:
    case TEMPORAL_ZonedDateTime: return check_epoch_ns(iso, moment_epoch_ns(m));
    case TEMPORAL_PlainDateTime: return check_date_time(iso, m->days, m->time);
    case TEMPORAL_PlainYearMonth:
        return m->days >= FIRST_MONTH_START && m->days <= LAST_MONTH_END
                   ? VALUE_UNDEFINED
                   : throw_out_of_range(iso, m->type, m->days, 0);
    default: return check_date(iso, m->days);
    }
}

Value moment_construct(Isolate *iso, const Moment *m, Value new_target)
{
    TRY(check_limits(iso, m));
    TemporalMoment *object = as_pointer(TRY(temporal_object_new(iso, m->type, new_target)));
    object->moment = *m;
    return from_cell(object);
}

Value instant_new(Isolate *iso, Nanoseconds epoch_ns)
{
    Moment m = {.type = TEMPORAL_Instant};
    TRY(set_epoch_ns(iso, &m, epoch_ns));
    return moment_new(iso, &m);
}

Moment moment_as(const Moment *m, TemporalType type)
{
    return (Moment){.type = type,
                    .days = type == TEMPORAL_PlainTime ? 0 : m->days,
                    .time = type_has_time(type) ? m->time : 0,
                    .calendar = type_has_calendar(type) ? m->calendar : CALENDAR_ISO8601};
}

static void set_wall_ns(Moment *m, Nanoseconds wall_ns)
{
    m->days = (int32_t)ns_to_days(wall_ns);
    m->time = (int64_t)(wall_ns - days_to_ns(m->days));
}

void round_wall_time(Moment *m, Rounding rounding)
{
    set_wall_ns(m, days_to_ns(m->days) + round_time(m->time, rounding));
    if (m->type == TEMPORAL_PlainTime)
        m->days = 0;
}

Value set_epoch_ns(Isolate *iso, Moment *m, Nanoseconds epoch_ns)
{
    TRY(check_epoch_ns(iso, epoch_ns));
    m->offset = m->zone ? TRY_INT(zone_offset_at(iso, m->zone, ns_to_seconds(epoch_ns))) : 0;
    set_wall_ns(m, epoch_ns + m->offset * NS_PER_SECOND);
    return VALUE_UNDEFINED;
}

static Value use_offset(Isolate *iso, Moment *m, int32_t offset)
{
    m->offset = offset;
    return check_limits(iso, m);
}

// #sec-temporal-getpossibleepochnanoseconds
static Value possible_offsets(Isolate *iso, Moment *m, WallOffsets *offsets)
{
    TRY(zone_offsets_for_wall(iso, m->zone, (int64_t)m->days * SECONDS_PER_DAY + m->time / NS_PER_SECOND,
                              offsets));
    if (offsets->count == 2)
        TRY(use_offset(iso, m, offsets->after));
    return offsets->count ? use_offset(iso, m, offsets->before) : VALUE_UNDEFINED;
}

static Value describe_wall_time(Isolate *iso, const Moment *m)
{
    Moment wall = moment_as(m, TEMPORAL_PlainDateTime);
    return format_moment(iso, &wall, DEFAULT_FORMAT);
}

// #sec-temporal-disambiguatepossibleepochnanoseconds, after possible_offsets().
static Value disambiguate(Isolate *iso, Moment *m, const WallOffsets *offsets, Disambiguation disambiguation)
{
    if (offsets->count != 1 && disambiguation == PICK_REJECT)
        return throw_range_error(iso, "%V %s in time zone %V", TRY(describe_wall_time(iso, m)),
                                 offsets->count ? "occurs twice" : "does not occur", from_cell(m->zone->id));
    if (offsets->count)
        return disambiguation == PICK_LATER ? use_offset(iso, m, offsets->after) : VALUE_UNDEFINED;
    int32_t offset = disambiguation == PICK_EARLIER ? offsets->after : offsets->before;
    return set_epoch_ns(iso, m, moment_wall_ns(m) - offset * NS_PER_SECOND);
}

Value resolve_wall_time(Isolate *iso, Moment *m, Disambiguation disambiguation)
{
    WallOffsets offsets;
    TRY(possible_offsets(iso, m, &offsets));
    return disambiguate(iso, m, &offsets, disambiguation);
}

static bool offset_matches(UtcOffset given, int32_t offset)
{
    return given.ns == (given.has_seconds ? offset : offset_to_the_minute(offset)) * NS_PER_SECOND;
}

Value resolve_with_offset(Isolate *iso, Moment *m, UtcOffset offset, Resolution resolution)
{
    if (resolution.offset == OFFSET_IGNORE)
        return resolve_wall_time(iso, m, resolution.disambiguation);
    if (resolution.offset == OFFSET_USE)
        return set_epoch_ns(iso, m, moment_wall_ns(m) - offset.ns);
    if (MAGNITUDE(m->days) > MAX_EPOCH_DAYS)
        return throw_out_of_range(iso, TEMPORAL_PlainDateTime, m->days, m->time);
    WallOffsets offsets;
    TRY(possible_offsets(iso, m, &offsets));
    if (offsets.count && offset_matches(offset, offsets.before))
        return VALUE_UNDEFINED;
    if (offsets.count && offset_matches(offset, offsets.after))
        return use_offset(iso, m, offsets.after);
    if (resolution.offset == OFFSET_REJECT)
        return throw_range_error(iso, "Offset %V is invalid for %V in time zone %V",
                                 TRY(format_offset(iso, (int32_t)(offset.ns / NS_PER_SECOND))),
                                 TRY(describe_wall_time(iso, m)), from_cell(m->zone->id));
    return disambiguate(iso, m, &offsets, resolution.disambiguation);
}

Value resolve_start_of_day(Isolate *iso, Moment *m)
{
    m->time = 0;
    WallOffsets offsets;
    TRY(possible_offsets(iso, m, &offsets));
    return offsets.count ? VALUE_UNDEFINED
                         : set_epoch_ns(iso, m, (Nanoseconds)offsets.transition * NS_PER_SECOND);
}

Value find_day_bounds(Isolate *iso, const Moment *m, Nanoseconds *start, Nanoseconds *end)
{
    Moment today = *m, tomorrow = *m;
    tomorrow.days++;
    TRY(resolve_start_of_day(iso, &today));
    TRY(resolve_start_of_day(iso, &tomorrow));
    *start = moment_epoch_ns(&today);
    *end = moment_epoch_ns(&tomorrow);
    return VALUE_UNDEFINED;
}
