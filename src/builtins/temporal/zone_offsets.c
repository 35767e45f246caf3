// zone_offsets.c: the offsets that a time zone has had and will have.
//
// Every question is answered by moving the zone's period. Most fall in the period of the one before.
#include "base/icu.h"
#include "base/text_search.h"
#include "builtins/temporal/zone.h"
#include "vm/error.h"

#ifdef VT_NO_ICU

static bool ask_icu(const TimeZone *zone, int64_t second, ZonePeriod *period) { return false; }

#else

static int64_t find_transition(const UCalendar *calendar, UTimeZoneTransitionType type, int64_t if_none,
                               UErrorCode *status)
{
    UDate time;
    return icu.ucal_getTimeZoneTransitionDate(calendar, type, &time, status) ? (int64_t)time / MS_PER_SECOND
                                                                             : if_none;
}

static bool ask_icu(const TimeZone *zone, int64_t second, ZonePeriod *period)
{
    if (!icu_is_available())
        return false;
    UChar name[MAX_ZONE_NAME_LENGTH];
    text_copy(name, true, flat_text(zone->primary));
    UErrorCode status = U_ZERO_ERROR;
    UCalendar *calendar =
        icu.ucal_open(name, (int32_t)string_length(zone->primary), "und", UCAL_GREGORIAN, &status);
    if (U_FAILURE(status))
        return false;
    icu.ucal_setMillis(calendar, (UDate)(second * MS_PER_SECOND), &status);
    int32_t offset =
        icu.ucal_get(calendar, UCAL_ZONE_OFFSET, &status) + icu.ucal_get(calendar, UCAL_DST_OFFSET, &status);
    *period =
        (ZonePeriod){{.offset_seconds = offset / MS_PER_SECOND},
                     find_transition(calendar, UCAL_TZ_TRANSITION_PREVIOUS_INCLUSIVE, INT64_MIN, &status),
                     find_transition(calendar, UCAL_TZ_TRANSITION_NEXT, INT64_MAX, &status)};
    icu.ucal_close(calendar);
    return U_SUCCESS(status);
}

#endif

static int64_t period_start(const TimeZone *zone) { return (int64_t)as_double(zone->start); }
static int64_t period_end(const TimeZone *zone) { return (int64_t)as_double(zone->end); }

// By the primary name, so that equal zones have equal rules.
static COLD Value load_rules(Isolate *iso, TimeZone *zone)
{
    char name[ZONE_NAME_SIZE] = "";
    text_copy(name, false, flat_text(zone->primary));
    Value rules = TRY(zone_rules_load(iso, name));
    STORE(iso, zone, rules, is_hole(rules) ? VALUE_NULL : rules);
    return VALUE_UNDEFINED;
}

static NOINLINE Value move_period(Isolate *iso, TimeZone *zone, int64_t second)
{
    if (is_hole(zone->rules))
        TRY(load_rules(iso, zone));
    ZonePeriod period;
    if (!is_null(zone->rules))
        period = zone_period_at(as_pointer(zone->rules), second);
    else if (!ask_icu(zone, second, &period))
        return throw_range_error(iso, "The rules of time zone %V are not available", from_cell(zone->id));
    set_zone_period(zone, period);
    return zone->offset;
}

Value zone_offset_at(Isolate *iso, TimeZone *zone, int64_t epoch_seconds)
{
    return LIKELY(epoch_seconds >= period_start(zone) && epoch_seconds < period_end(zone))
               ? zone->offset
               : move_period(iso, zone, epoch_seconds);
}

Value zone_offsets_for_wall(Isolate *iso, TimeZone *zone, int64_t wall_seconds, WallOffsets *offsets)
{
    *offsets = (WallOffsets){0};
    // No offset reaches a day.
    for (int64_t from = wall_seconds - SECONDS_PER_DAY; from < wall_seconds + SECONDS_PER_DAY;
         from = period_end(zone)) {
        int32_t offset = as_int(TRY(zone_offset_at(iso, zone, from)));
        int64_t exact = wall_seconds - offset;
        if (offsets->count == 0 && exact < period_start(zone)) {
            *offsets = (WallOffsets){0, offsets->before, offset, period_start(zone)};
            break;
        }
        if (offsets->count == 0)
            offsets->before = offset;
        if (exact >= period_start(zone) && exact < period_end(zone)) {
            offsets->count = MIN(offsets->count + 1, 2);
            offsets->after = offset;
        }
    }
    return VALUE_UNDEFINED;
}

Value zone_transition(Isolate *iso, TimeZone *zone, int64_t epoch_seconds, bool is_next)
{
    Value offset = TRY(zone_offset_at(iso, zone, epoch_seconds - !is_next));
    // A period may differ from its neighbour only in its name.
    for (;;) {
        int64_t second = is_next ? period_end(zone) : period_start(zone);
        if (MAGNITUDE(second) > (int64_t)MAX_EPOCH_DAYS * SECONDS_PER_DAY)
            return VALUE_NULL;
        if (!same_bits(TRY(zone_offset_at(iso, zone, second - !is_next)), offset))
            return from_int64(second);
        TRY(poll_interrupts(iso));
    }
}
