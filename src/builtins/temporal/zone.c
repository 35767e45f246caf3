// zone.c: finds time zones by their identifiers, and keeps one cell for each.
//
// The table keeps every zone that a script has named. There are some 600 names and 2,879 offsets.
#include "builtins/temporal/zone.h"

#include <stdlib.h>

#include "base/icu.h"
#include "base/text_search.h"
#include "builtins/date/time_zone.h"
#include "builtins/temporal/format.h"
#include "builtins/temporal/parse.h"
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

static Value add_zone(Isolate *iso, uint32_t bucket, Value id, Value primary, Value offset)
{
    ZoneTable *table = zone_table(iso);
    String *interned = as_string(TRY(string_intern(iso, as_string(primary))));
    TimeZone *zone = RECORD_NEW(iso, TimeZone);
    zone->id = as_string(id);
    zone->primary = interned;
    zone->offset = offset;
    zone->next = table->buckets[bucket];
    STORE(iso, table, buckets[bucket], zone);
    return from_cell(zone);
}

Value zone_from_offset(Isolate *iso, int32_t seconds)
{
    uint32_t bucket = (uint32_t)(seconds / 60) % BUCKET_COUNT;
    for (TimeZone *zone = zone_table(iso)->buckets[bucket]; zone; zone = zone->next)
        if (same_bits(zone->offset, from_int(seconds)) && !ascii_is_letter(flat_text(zone->id).latin1[0]))
            return from_cell(zone);
    Value id = TRY(format_offset(iso, seconds));
    return add_zone(iso, bucket, id, id, from_int(seconds));
}

typedef struct {
    char id[MAX_ZONE_NAME_LENGTH + 1], primary[MAX_ZONE_NAME_LENGTH + 1];
} ZoneNames;

#ifdef VT_NO_ICU

static bool find_names(Text name, ZoneNames *names) { return false; }
Value list_primary_zones(Isolate *iso, ValueList *list)
{
    return value_list_push(iso, list, ATOM_STRING(UTC));
}

#else

static bool is_listed(const char *name, const char (*list)[28], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, list[i]) == 0)
            return true;
    return false;
}

// ICU also has Java's abbreviations, and names that IANA has dropped.
static bool is_iana_name(const char *name)
{
    static const char short_names[][28] = {"CET", "EET", "EST", "GMT", "HST", "MET", "MST",
                                           "PRC", "ROC", "ROK", "UCT", "UTC", "WET"};
    static const char dropped[][28] = {"Canada/East-Saskatchewan", "Etc/Unknown", "Factory",
                                       "US/Pacific-New"};
    if (strlen(name) == 3)
        return is_listed(name, short_names, ARRAY_LENGTH(short_names));
    return strncmp(name, "SystemV/", strlen("SystemV/")) != 0 &&
           !is_listed(name, dropped, ARRAY_LENGTH(dropped));
}

// ICU keeps the first name that a zone had. On the right is the one that IANA gives it now, or ECMA-402's.
static const char renamed_zones[][2][32] = {
    {"Africa/Asmera", "Africa/Asmara"},
    {"America/Buenos_Aires", "America/Argentina/Buenos_Aires"},
    {"America/Catamarca", "America/Argentina/Catamarca"},
    {"America/Coral_Harbour", "America/Atikokan"},
    {"America/Cordoba", "America/Argentina/Cordoba"},
    {"America/Godthab", "America/Nuuk"},
    {"America/Indianapolis", "America/Indiana/Indianapolis"},
    {"America/Jujuy", "America/Argentina/Jujuy"},
    {"America/Louisville", "America/Kentucky/Louisville"},
    {"America/Mendoza", "America/Argentina/Mendoza"},
    {"Asia/Calcutta", "Asia/Kolkata"},
    {"Asia/Katmandu", "Asia/Kathmandu"},
    {"Asia/Rangoon", "Asia/Yangon"},
    {"Asia/Saigon", "Asia/Ho_Chi_Minh"},
    {"Atlantic/Faeroe", "Atlantic/Faroe"},
    {"Etc/GMT", "UTC"},
    {"Etc/UTC", "UTC"},
    {"Europe/Kiev", "Europe/Kyiv"},
    {"Pacific/Enderbury", "Pacific/Kanton"},
    {"Pacific/Ponape", "Pacific/Pohnpei"},
    {"Pacific/Truk", "Pacific/Chuuk"},
};

// `id` is one of ICU's.
static bool describe_zone(const char *id, ZoneNames *names)
{
    int32_t length = (int32_t)strlen(id);
    if (length > MAX_ZONE_NAME_LENGTH || !is_iana_name(id))
        return false;
    memcpy(names->id, id, (size_t)length + 1);
    UChar wide[MAX_ZONE_NAME_LENGTH], canonical[MAX_ZONE_NAME_LENGTH];
    text_copy(wide, true, text_latin1(id, (size_t)length));
    UErrorCode status = U_ZERO_ERROR;
    length = icu.ucal_getCanonicalTimeZoneID(wide, length, canonical, MAX_ZONE_NAME_LENGTH, NULL, &status);
    if (U_FAILURE(status))
        return false;
    text_copy(names->primary, false, text_utf16(canonical, (size_t)length));
    names->primary[length] = '\0';
    for (size_t i = 0; i < ARRAY_LENGTH(renamed_zones); i++)
        if (strcmp(names->primary, renamed_zones[i][0]) == 0)
            memcpy(names->primary, renamed_zones[i][1], sizeof renamed_zones[i][1]);
    return true;
}

// Null on failure, which ICU's other functions on enumerations take as empty.
static UEnumeration *open_zone_ids(void)
{
    UErrorCode status = U_ZERO_ERROR;
    return icu.ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_ANY, NULL, NULL, &status);
}

static const char *next_zone_id(UEnumeration *ids)
{
    UErrorCode status = U_ZERO_ERROR;
    return icu.uenum_next(ids, NULL, &status);
}

static bool find_names(Text name, ZoneNames *names)
{
    if (!icu_is_available())
        return false;
    UEnumeration *ids = open_zone_ids();
    const char *id = next_zone_id(ids);
    while (id && !text_equals_ascii_caseless(name, id))
        id = next_zone_id(ids);
    bool is_found = id && describe_zone(id, names);
    icu.uenum_close(ids);
    return is_found;
}

// ICU gives them in order.
static Value append_primary_zones(Isolate *iso, UEnumeration *ids, ValueList *list)
{
    ZoneNames names;
    for (const char *id; (id = next_zone_id(ids));)
        if (describe_zone(id, &names) && strcmp(id, names.primary) == 0)
            TRY(value_list_push(iso, list, TRY(string_from_ascii(iso, id))));
    return VALUE_UNDEFINED;
}

Value list_primary_zones(Isolate *iso, ValueList *list)
{
    UEnumeration *ids = open_zone_ids();
    Value result = append_primary_zones(iso, ids, list);
    icu.uenum_close(ids);
    return result;
}

#endif

static uint32_t bucket_of_name(Text name)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < name.length; i++)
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
        if (text_equals_caseless(identifier, flat_text(zone->id)))
            return from_cell(zone);
    if (text_equals_ascii_caseless(identifier, "UTC"))
        return add_zone(iso, bucket, ATOM_STRING(UTC), ATOM_STRING(UTC), from_int(0));
    ZoneNames names;
    if (!find_names(identifier, &names))
        return VALUE_UNDEFINED;
    return add_zone(iso, bucket, TRY(string_from_ascii(iso, names.id)),
                    TRY(string_from_ascii(iso, names.primary)),
                    strcmp(names.primary, "UTC") == 0 ? from_int(0) : VALUE_HOLE);
}

Value zone_from_identifier(Isolate *iso, Text identifier)
{
    Value zone = TRY(find_zone(iso, identifier));
    return is_undefined(zone) ? throw_range_error(iso, "Invalid time zone specified: %T", identifier) : zone;
}

Value default_zone(Isolate *iso) { return find_zone(iso, text_latin1("UTC", 3)); }
