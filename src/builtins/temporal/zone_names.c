// zone_names.c: which names time zones have, and which of them name the same zone.
//
// ICU lists the names and their aliases. Tables here turn its view into that of
// #sec-use-of-iana-time-zone-database.
#include "builtins/temporal/zone_names.h"

#include "base/icu.h"
#include "base/text_search.h"
#include "builtins/options.h"

// ICU also has Java's abbreviations and names that IANA has dropped, and the system's folder has other files.
static bool is_iana_name(const char *name)
{
    Text text = text_latin1(name, strlen(name));
    if (text.length == 3)
        return find_choice("CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET", text) != NO_CHOICE;
    return *name >= 'A' && *name <= 'Z' && !strstr(name, "SystemV/") &&
           find_choice("Canada/East-Saskatchewan Etc/Unknown Factory US/Pacific-New", text) == NO_CHOICE;
}

static const char successors[][2][32] = {
    // ICU keeps the first name that a zone had.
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
    {"Europe/Kiev", "Europe/Kyiv"},
    {"Pacific/Enderbury", "Pacific/Kanton"},
    {"Pacific/Ponape", "Pacific/Pohnpei"},
    {"Pacific/Truk", "Pacific/Chuuk"},
    // Links in IANA's release 2024b that ICU 72 has as zones of their own.
    {"America/Montreal", "America/Toronto"},
    {"America/Nipigon", "America/Toronto"},
    {"America/Pangnirtung", "America/Iqaluit"},
    {"America/Rainy_River", "America/Winnipeg"},
    {"America/Santa_Isabel", "America/Tijuana"},
    {"America/Thunder_Bay", "America/Toronto"},
    {"America/Yellowknife", "America/Edmonton"},
    {"Asia/Choibalsan", "Asia/Ulaanbaatar"},
    {"Australia/Currie", "Australia/Hobart"},
    {"CET", "Europe/Brussels"},
    {"CST6CDT", "America/Chicago"},
    {"EET", "Europe/Athens"},
    {"EST", "America/Panama"},
    {"EST5EDT", "America/New_York"},
    {"Europe/Uzhgorod", "Europe/Kyiv"},
    {"Europe/Zaporozhye", "Europe/Kyiv"},
    {"HST", "Pacific/Honolulu"},
    {"MET", "Europe/Brussels"},
    {"MST", "America/Phoenix"},
    {"MST7MDT", "America/Denver"},
    {"PST8PDT", "America/Los_Angeles"},
    {"Pacific/Johnston", "Pacific/Honolulu"},
    {"WET", "Europe/Lisbon"},
    // ECMA-402 keeps a link within its country, and has one name for UTC.
    {"Antarctica/South_Pole", "Antarctica/McMurdo"},
    {"Etc/GMT", "UTC"},
    {"Etc/UTC", "UTC"},
    {"GMT", "UTC"},
};

// Gives whether the name has a successor.
static bool update_name(char name[ZONE_NAME_SIZE])
{
    for (size_t i = 0; i < ARRAY_LENGTH(successors); i++) {
        if (strcmp(name, successors[i][0]) == 0) {
            memcpy(name, successors[i][1], sizeof successors[i][1]);
            return true;
        }
    }
    return false;
}

static void copy_name(char name[ZONE_NAME_SIZE], Text text)
{
    text_copy(name, false, text);
    name[text.length] = '\0';
}

// As far as the tables here know. Gives whether they know the primary name.
static bool start_names(ZoneNames *names, Text id)
{
    copy_name(names->id, id);
    copy_name(names->primary, id);
    return update_name(names->primary);
}

#ifdef VT_NO_ICU

static bool find_listed_names(Text name, ZoneNames *names) { return false; }

#else

// `id` is one of ICU's.
static bool describe_zone(const char *id, ZoneNames *names)
{
    Text text = text_latin1(id, strlen(id));
    if (text.length > MAX_ZONE_NAME_LENGTH || !is_iana_name(id))
        return false;
    if (start_names(names, text))
        return true;
    UChar wide[MAX_ZONE_NAME_LENGTH], canonical[MAX_ZONE_NAME_LENGTH];
    text_copy(wide, true, text);
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = icu.ucal_getCanonicalTimeZoneID(wide, (int32_t)text.length, canonical,
                                                     MAX_ZONE_NAME_LENGTH, NULL, &status);
    if (U_FAILURE(status))
        return false;
    copy_name(names->primary, text_utf16(canonical, (size_t)length));
    update_name(names->primary);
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

static bool find_listed_names(Text name, ZoneNames *names)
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

NameStatus find_zone_names(Text name, ZoneNames *names)
{
    // The usual zones of servers need no ICU.
    static const char utc_names[][8] = {"UTC", "Etc/UTC"};
    for (size_t i = 0; i < ARRAY_LENGTH(utc_names); i++) {
        if (text_equals_ascii_caseless(name, utc_names[i])) {
            start_names(names, text_latin1(utc_names[i], name.length));
            return NAME_LISTED;
        }
    }
    if (find_listed_names(name, names))
        return NAME_LISTED;
    start_names(names, name);
    return is_iana_name(names->id) ? NAME_UNLISTED : NAME_INVALID;
}
