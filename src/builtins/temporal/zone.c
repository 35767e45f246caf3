// zone.c: finds time zones by their identifiers, and keeps one cell for each.
//
// The table keeps every zone that a script has named. There are some 600 names and 2,879 offsets.
#include "builtins/temporal/zone.h"

#include "base/os.h"
#include "base/text_search.h"
#include "builtins/date/date.h"
#include "builtins/temporal/format.h"
#include "builtins/temporal/parse.h"
#include "builtins/temporal/zone_names.h"
#include "unicode/unicode.h"
#include "vm/error.h"

enum { BUCKET_COUNT = 64 };

// A record.
typedef struct {
    Cell cell;
    TimeZone *buckets[BUCKET_COUNT];
} ZoneTable;

static ZoneTable *zone_table(Isolate *iso)
{
    if (is_hole(iso->roots[ROOT_time_zones]))
        iso->roots[ROOT_time_zones] = from_cell(RECORD_NEW(iso, ZoneTable));
    return as_pointer(iso->roots[ROOT_time_zones]);
}

// Its period is empty.
static TimeZone *add_zone(Isolate *iso, uint32_t bucket, String *id, String *primary, Value rules)
{
    ZoneTable *table = zone_table(iso);
    TimeZone *zone = RECORD_NEW(iso, TimeZone);
    zone->id = id;
    zone->primary = primary;
    zone->rules = rules;
    set_zone_period(zone, (ZonePeriod){0});
    zone->next = table->buckets[bucket];
    STORE(iso, table, buckets[bucket], zone);
    return zone;
}

Value zone_from_offset(Isolate *iso, int32_t seconds)
{
    uint32_t bucket = (uint32_t)(seconds / 60) % BUCKET_COUNT;
    for (TimeZone *zone = zone_table(iso)->buckets[bucket]; zone; zone = zone->next)
        if (as_int(zone->offset) == seconds && !ascii_is_letter(flat_text(zone->id).latin1[0]))
            return from_cell(zone);
    String *id = as_string(TRY(string_intern(iso, as_string(TRY(format_offset(iso, seconds))))));
    TimeZone *zone = add_zone(iso, bucket, id, id, VALUE_HOLE);
    set_zone_period(zone, (ZonePeriod){{.offset_seconds = seconds}, INT64_MIN, INT64_MAX});
    return from_cell(zone);
}

static Value intern_name(Isolate *iso, const char *name)
{
    return intern_text(iso, text_latin1(name, strlen(name)));
}

// Undefined if there is none.
static Value add_named_zone(Isolate *iso, uint32_t bucket, Text name)
{
    ZoneNames names;
    NameStatus status = is_zone_identifier(name) ? find_zone_names(name, &names) : NAME_INVALID;
    if (status == NAME_INVALID)
        return VALUE_UNDEFINED;
    Value rules = status == NAME_UNLISTED ? TRY(zone_rules_load(iso, names.primary)) : VALUE_HOLE;
    if (status == NAME_UNLISTED && is_hole(rules))
        return VALUE_UNDEFINED;
    String *id = as_string(TRY(intern_name(iso, names.id)));
    return from_cell(add_zone(iso, bucket, id, as_string(TRY(intern_name(iso, names.primary))), rules));
}

// The same in any letter case. Names differ mostly in their ends.
static uint32_t bucket_of_name(Text name)
{
    uint32_t hash = name.length;
    for (uint32_t i = name.length - MIN(name.length, 4); i < name.length; i++)
        hash = hash * 31 + (text_at(name, i) | 0x20U);
    return hash % BUCKET_COUNT;
}

// Undefined if there is none.
static Value find_zone(Isolate *iso, Text identifier)
{
    if (identifier.length > MAX_ZONE_NAME_LENGTH)
        return VALUE_UNDEFINED;
    UtcOffset offset;
    if (parse_utc_offset(identifier, &offset))
        return offset.has_seconds ? VALUE_UNDEFINED
                                  : zone_from_offset(iso, (int32_t)(offset.ns / NS_PER_SECOND));
    uint32_t bucket = bucket_of_name(identifier);
    for (TimeZone *zone = zone_table(iso)->buckets[bucket]; zone; zone = zone->next)
        if (text_equals(identifier, flat_text(zone->id)) ||
            text_equals_caseless(identifier, flat_text(zone->id)))
            return from_cell(zone);
    return add_named_zone(iso, bucket, identifier);
}

Value zone_from_identifier(Isolate *iso, Text identifier)
{
    Value zone = TRY(find_zone(iso, identifier));
    return is_undefined(zone) ? throw_range_error(iso, "Invalid time zone specified: %T", identifier) : zone;
}

// #sec-systemtimezoneidentifier
Value default_zone(Isolate *iso)
{
    Value found = TRY(find_zone(iso, TRY_TEXT(iso, default_time_zone_name(iso))));
    if (is_undefined(found)) {
        ZoneState now = os_time_zone_at((int64_t)(os_wall_clock_milliseconds() / MS_PER_SECOND));
        return zone_from_offset(iso, offset_to_the_minute(now.offset_seconds) % SECONDS_PER_DAY);
    }
    const TimeZone *zone = as_pointer(found);
    return zone->id == zone->primary ? found : zone_from_identifier(iso, flat_text(zone->primary));
}
