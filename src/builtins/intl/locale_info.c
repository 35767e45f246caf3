// locale_info.c: reads a locale's preferences from CLDR's supplemental data.
#include "builtins/intl/locale_info.h"

typedef struct {
    char chars[4];
} Region;

static Region region_of(const LanguageId *id)
{
    LanguageId only = {0};
    TagText text = {0};
    Region region;
    SET_SUBTAG(only.region, ascii_text(id->region));
    print_language_id(&only, true, &text);
    SET_SUBTAG(region.chars, tag_text(&text));
    return region;
}

// #sec-canonicalunicodesubdivision. Empty if there is none.
static Region region_of_subdivision(const LanguageTag *tag, const char *key)
{
    Text value;
    if (!find_keyword(tag, key, &value) || !value.length)
        return (Region){""};
    Text region = text_slice(value, 0, value.latin1[0] <= '9' ? 3 : 2);
    if (!is_region_subtag(region) || value.length == region.length || value.length > region.length + 4)
        return (Region){""};
    LanguageTag holder = {.id.language = "und"};
    SET_SUBTAG(holder.id.region, region);
    canonicalize_tag(&holder);
    return region_of(&holder.id);
}

static Region home_region(const LanguageTag *tag)
{
    Region region = tag->id.region[0] ? region_of(&tag->id) : region_of_subdivision(tag, "sd");
    if (region.chars[0])
        return region;
    LanguageId likely = tag->id;
    add_likely_subtags(&likely);
    return region_of(&likely);
}

// #sec-regionpreference: the table's entry for the first region that has one. It may name the language too.
static UResourceBundle *open_regional_data(const LanguageTag *tag, const char *table)
{
    Region regions[] = {region_of_subdivision(tag, "rg"), home_region(tag), {"001"}};
    UResourceBundle *entry = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(regions) && !entry; i++) {
        TagText name = {0};
        tag_append(&name, ascii_text(tag->id.language));
        tag_append(&name, ascii_text("_"));
        tag_append(&name, ascii_text(regions[i].chars));
        entry = open_data(NULL, "supplementalData", table, name.chars, NULL);
        if (!entry)
            entry = open_data(NULL, "supplementalData", table, regions[i].chars, NULL);
    }
    return entry;
}

static Value calendars_of(Isolate *iso, const LanguageTag *tag)
{
    CLOSED(ures_close) UResourceBundle *names = open_regional_data(tag, "calendarPreferenceData");
    Object *calendars = array_new(iso);
    for (int32_t i = 0; i < icu.ures_getSize(names); i++) {
        TagText name = {0};
        tag_append(&name, data_text_at(names, i));
        const char *type = icu.uloc_toUnicodeLocaleType("ca", name.chars);
        if (type && find_calendar(ascii_text(type)) != CALENDAR_COUNT)
            TRY(array_append(iso, calendars, TRY(string_from_ascii(iso, type))));
    }
    return from_cell(calendars);
}

static UResourceBundle *open_hour_letters(const LanguageTag *tag, const char *key)
{
    CLOSED(ures_close) UResourceBundle *entry = open_regional_data(tag, "timeData");
    return icu.ures_getByKey(entry, key, NULL, &(UErrorCode){U_ZERO_ERROR});
}

static int cycle_of_letter(Text letters)
{
    return letters.length ? find_choice("K h H k", text_slice(letters, 0, 1)) : NO_CHOICE;
}

static Value hour_cycles_of(Isolate *iso, const LanguageTag *tag)
{
    CLOSED(ures_close) UResourceBundle *preferred = open_hour_letters(tag, "preferred");
    int cycle = cycle_of_letter(data_text(preferred));
    return array_from_values(
        iso, ARGS(TRY(choice_string(iso, HOUR_CYCLES, cycle == NO_CHOICE ? CYCLE_H23 : cycle))));
}

HourCycle twelve_hour_cycle(const String *tag)
{
    LanguageTag parsed;
    reparse_tag(tag, &parsed);
    CLOSED(ures_close) UResourceBundle *allowed = open_hour_letters(&parsed, "allowed");
    for (int32_t i = 0; i < icu.ures_getSize(allowed); i++) {
        int cycle = cycle_of_letter(data_text_at(allowed, i));
        if (cycle == CYCLE_H11 || cycle == CYCLE_H12)
            return cycle;
    }
    return CYCLE_H12;
}

// The ICU locale that a service would use, or the root.
static Value find_data_locale(Isolate *iso, Service service, String *tag, TagText *id)
{
    LanguageTag matched = {.id.language = "root"};
    uint32_t length = (uint32_t)as_int(TRY(match_locale(iso, service, tag)));
    if (parse_language_tag(text_slice(flat_text(tag), 0, length), &matched))
        to_icu_locale(&matched, id);
    else
        tag_append(id, ascii_text("root"));
    return VALUE_UNDEFINED;
}

static Value collations_of(Isolate *iso, String *tag)
{
    TagText id = {0};
    ValueList names = {0};
    TRY(find_data_locale(iso, SERVICE_Collator, tag, &id));
    TRY(list_collations(iso, id.chars, &names));
    return sorted_array(iso, &names);
}

static Value numbering_systems_of(Isolate *iso, String *tag)
{
    TagText id = {0};
    TRY(find_data_locale(iso, SERVICE_NumberFormat, tag, &id));
    return array_from_values(iso, ARGS(TRY(default_keyword_value(iso, KEYWORD_NUMBERING_SYSTEM, id.chars))));
}

static Value time_zones_of(Isolate *iso, const LanguageTag *tag)
{
    Region region = region_of(&tag->id);
    if (!region.chars[0])
        return VALUE_UNDEFINED;
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close)
    UEnumeration *names =
        icu.ucal_openTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL, region.chars, NULL, &status);
    ValueList zones = {0};
    for (const char *name; (name = icu.uenum_next(names, NULL, &status));) {
        const TimeZone *zone = as_pointer(TRY(zone_from_identifier(iso, ascii_text(name))));
        TRY(value_list_push(iso, &zones, from_cell(zone->primary)));
    }
    TRY(check_icu(iso, status));
    return sorted_array(iso, &zones);
}

static Value text_info_of(Isolate *iso, LanguageId id)
{
    if (!id.script[0])
        add_likely_subtags(&id);
    int32_t script = icu.u_getPropertyValueEnum(UCHAR_SCRIPT, id.script);
    // The scripts that say nothing of a direction, such as Zyyy and those for private use, have no sample.
    bool is_known = script != UCHAR_INVALID_CODE && script != USCRIPT_COMMON && script != USCRIPT_INHERITED &&
                    icu.uscript_getSampleString(script, NULL, 0, &(UErrorCode){U_ZERO_ERROR}) &&
                    script != USCRIPT_UNKNOWN;
    Object *info = plain_object_new(iso);
    TRY(put_option(iso, info, ATOM_direction,
                   is_known ? choice_string(iso, "ltr rtl", icu.uscript_isRightToLeft(script))
                            : VALUE_UNDEFINED));
    return from_cell(info);
}

// ICU counts from Sunday.
static int32_t iso_weekday(int32_t day) { return (day + 5) % 7 + 1; }

static Value week_info_of(Isolate *iso, const LanguageTag *tag)
{
    enum { FIRST_DAY = 0, WEEKEND_START = 2, WEEKEND_END = 4 };
    CLOSED(ures_close) UResourceBundle *entry = open_regional_data(tag, "weekData");
    UErrorCode status = U_ZERO_ERROR;
    const int32_t *week = icu.ures_getIntVector(entry, &(int32_t){0}, &status);
    TRY(check_icu(iso, status));
    Text name;
    int chosen =
        find_keyword(tag, keyword_key(KEYWORD_FIRST_DAY), &name) ? find_choice(WEEKDAYS, name) : NO_CHOICE;
    Object *info = plain_object_new(iso), *weekend = array_new(iso);
    int32_t start = iso_weekday(week[WEEKEND_START]), end = iso_weekday(week[WEEKEND_END]);
    for (int32_t day = 1; day <= 7; day++)
        if ((day - start + 7) % 7 <= (end - start + 7) % 7)
            TRY(array_append(iso, weekend, from_int(day)));
    TRY(put_option(iso, info, ATOM_firstDay,
                   from_int(chosen == NO_CHOICE ? iso_weekday(week[FIRST_DAY]) : chosen + 1)));
    TRY(put_option(iso, info, ATOM_weekend, from_cell(weekend)));
    return from_cell(info);
}

Value locale_info(Isolate *iso, String *tag, LocaleInfo info)
{
    LanguageTag parsed;
    reparse_tag(tag, &parsed);
    Text value;
    if (info < INFO_TIME_ZONES && find_keyword(&parsed, keyword_key((Keyword)info), &value))
        return array_from_values(iso, ARGS(TRY(string_from_text(iso, value))));
    switch (info) {
    case INFO_CALENDARS: return calendars_of(iso, &parsed);
    case INFO_COLLATIONS: return collations_of(iso, tag);
    case INFO_HOUR_CYCLES: return hour_cycles_of(iso, &parsed);
    case INFO_NUMBERING_SYSTEMS: return numbering_systems_of(iso, tag);
    case INFO_TIME_ZONES: return time_zones_of(iso, &parsed);
    case INFO_TEXT: return text_info_of(iso, parsed.id);
    case INFO_WEEK: return week_info_of(iso, &parsed);
    }
    UNREACHABLE();
}
