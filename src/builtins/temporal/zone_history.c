// zone_history.c: the offsets that a named time zone has had and will have.
//
// A zone's transitions are read from ICU once, into a table that answers every question with no call to ICU.
// The table reaches to 2050, or, once a script looks beyond that, through a whole 400-year cycle of the final
// rules. Later times are moved back into that cycle.
#include "base/icu.h"
#include "builtins/temporal/zone.h"
#include "vm/error.h"

#define YEAR_IN_SECONDS(year) (((year)-INT64_C(1970)) * DAYS_PER_400_YEARS / 400 * SECONDS_PER_DAY)
#define NEAR_HORIZON YEAR_IN_SECONDS(2050)
#define CYCLE_START YEAR_IN_SECONDS(2200) // every zone is under its final rules by 2100
#define CYCLE_LENGTH ((int64_t)DAYS_PER_400_YEARS * SECONDS_PER_DAY)
#define FAR_HORIZON (CYCLE_START + CYCLE_LENGTH)
// The table goes this far past its horizon, so that it holds the next transition of a zone that has more.
#define MARGIN (INT64_C(800) * SECONDS_PER_DAY)

// Each has another offset than the one before.
typedef struct {
    int64_t start;
    int32_t offset;
} Period;

// In a Bytes cell. The first period starts at INT64_MIN, and an extra one after the last at INT64_MAX.
typedef struct ZoneHistory {
    Cell cell;
    int64_t horizon;
    uint32_t count, capacity;
    uint32_t latest; // the period that was last asked for
    Period periods[];
} ZoneHistory;

#ifdef VT_NO_ICU

static ZoneHistory *read_history(Isolate *iso, const TimeZone *zone, int64_t horizon) { return NULL; }

#else

static ZoneHistory *append_period(Isolate *iso, ZoneHistory *history, Period period)
{
    if (!history || history->count == history->capacity) {
        uint32_t count = history ? history->count : 0, capacity = MAX(16, count * 2);
        ZoneHistory *larger = cell_new(iso, CELL_Bytes, sizeof(ZoneHistory) + capacity * sizeof(Period));
        larger->count = count;
        larger->capacity = capacity;
        if (history)
            memcpy(larger->periods, history->periods, count * sizeof(Period));
        history = larger;
    }
    history->periods[history->count++] = period;
    return history;
}

static int32_t offset_at(UCalendar *calendar, UDate time, UErrorCode *status)
{
    icu.ucal_setMillis(calendar, time, status);
    return (icu.ucal_get(calendar, UCAL_ZONE_OFFSET, status) +
            icu.ucal_get(calendar, UCAL_DST_OFFSET, status)) /
           MS_PER_SECOND;
}

// Null on failure.
static ZoneHistory *read_history(Isolate *iso, const TimeZone *zone, int64_t horizon)
{
    if (!icu_is_available())
        return NULL;
    UChar name[MAX_ZONE_NAME_LENGTH];
    string_write(zone->id, name, true);
    UErrorCode status = U_ZERO_ERROR;
    UCalendar *calendar =
        icu.ucal_open(name, (int32_t)string_length(zone->id), "und", UCAL_GREGORIAN, &status);
    if (U_FAILURE(status))
        return NULL;
    UDate time = (UDate)(YEAR_IN_SECONDS(1000) * MS_PER_SECOND);
    ZoneHistory *history = append_period(iso, NULL, (Period){INT64_MIN, offset_at(calendar, time, &status)});
    while (icu.ucal_getTimeZoneTransitionDate(calendar, UCAL_TZ_TRANSITION_NEXT, &time, &status) &&
           time < (UDate)((horizon + MARGIN) * MS_PER_SECOND)) {
        Period period = {(int64_t)time / MS_PER_SECOND, offset_at(calendar, time, &status)};
        if (period.offset != history->periods[history->count - 1].offset)
            history = append_period(iso, history, period);
    }
    icu.ucal_close(calendar);
    history = append_period(iso, history, (Period){INT64_MAX, 0});
    history->count--;
    history->horizon = horizon;
    return U_SUCCESS(status) ? history : NULL;
}

#endif

static COLD Value load_history(Isolate *iso, TimeZone *zone, int64_t second)
{
    ZoneHistory *history = read_history(iso, zone, second < NEAR_HORIZON ? NEAR_HORIZON : FAR_HORIZON);
    if (!history)
        return throw_range_error(iso, "The rules of time zone %V are not available", from_cell(zone->id));
    STORE(iso, zone, history, history);
    return VALUE_UNDEFINED;
}

static const Period *search(ZoneHistory *history, int64_t second)
{
    const Period *period = &history->periods[history->latest];
    if (second >= period[0].start && second < period[1].start)
        return period;
    period = history->periods;
    for (uint32_t count = history->count; count > 1; count -= count / 2)
        period += period[count / 2].start <= second ? count / 2 : 0;
    history->latest = (uint32_t)(period - history->periods);
    return period;
}

// Where a second lies in the table, after it has been moved back by `shift`.
typedef struct {
    const Period *period;
    int64_t shift;
} Place;

static ALWAYS_INLINE Value locate(Isolate *iso, TimeZone *zone, int64_t second, Place *place)
{
    place->shift = second < FAR_HORIZON ? 0 : (second - CYCLE_START) / CYCLE_LENGTH * CYCLE_LENGTH;
    second -= place->shift;
    if (UNLIKELY(!zone->history || second >= zone->history->horizon))
        TRY(load_history(iso, zone, second));
    place->period = search(zone->history, second);
    return VALUE_UNDEFINED;
}

Value zone_offset_at(Isolate *iso, TimeZone *zone, int64_t epoch_seconds)
{
    if (!is_hole(zone->offset))
        return zone->offset;
    Place place;
    TRY(locate(iso, zone, epoch_seconds, &place));
    return from_int(place.period->offset);
}

Value zone_offsets_for_wall(Isolate *iso, TimeZone *zone, int64_t wall_seconds, WallOffsets *offsets)
{
    if (!is_hole(zone->offset)) {
        *offsets = (WallOffsets){1, as_int(zone->offset), as_int(zone->offset), 0};
        return VALUE_UNDEFINED;
    }
    // No offset reaches a day.
    Place place;
    TRY(locate(iso, zone, wall_seconds - SECONDS_PER_DAY, &place));
    int64_t wall = wall_seconds - place.shift;
    const Period *period = place.period;
    while (wall - period->offset >= period[1].start)
        period++;
    if (wall - period->offset < period->start)
        *offsets = (WallOffsets){0, period[-1].offset, period->offset, period->start + place.shift};
    else if (wall - period[1].offset >= period[1].start)
        *offsets = (WallOffsets){2, period->offset, period[1].offset, period[1].start + place.shift};
    else
        *offsets = (WallOffsets){1, period->offset, period->offset, 0};
    return VALUE_UNDEFINED;
}

Value zone_transition(Isolate *iso, TimeZone *zone, int64_t epoch_seconds, bool is_next)
{
    if (!is_hole(zone->offset))
        return VALUE_NULL;
    Place place;
    TRY(locate(iso, zone, epoch_seconds - !is_next, &place));
    int64_t second = place.period[is_next].start;
    if (second == INT64_MIN || second == INT64_MAX)
        return VALUE_NULL;
    // A transition from before the final rules does not recur.
    return from_int64(second < CYCLE_START - MARGIN ? second : second + place.shift);
}
