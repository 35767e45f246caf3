// keywords.c: the -u- keywords that options can set, and the values that each locale has for them.
#include "base/text_search.h"
#include "builtins/intl/service.h"

static const struct {
    char key[3];
    uint16_t option;
    Choices choices; // null if ICU's data has them
} keywords[KEYWORD_COUNT] = {
    [KEYWORD_CALENDAR] = {"ca", ATOM_calendar, NULL},
    [KEYWORD_COLLATION] = {"co", ATOM_collation, NULL},
    [KEYWORD_FIRST_DAY] = {"fw", ATOM_firstDayOfWeek, NULL},
    [KEYWORD_HOUR_CYCLE] = {"hc", ATOM_hourCycle, HOUR_CYCLES},
    [KEYWORD_CASE_FIRST] = {"kf", ATOM_caseFirst, CASE_ORDERS},
    [KEYWORD_NUMERIC] = {"kn", ATOM_numeric, "true false"},
    [KEYWORD_NUMBERING_SYSTEM] = {"nu", ATOM_numberingSystem, NULL},
};

const char *keyword_key(Keyword keyword) { return keywords[keyword].key; }
Atom keyword_option_name(Keyword keyword) { return keywords[keyword].option; }

static Value intern_ascii(Isolate *iso, const char *ascii) { return intern_text(iso, ascii_text(ascii)); }

Value read_keyword_option(Isolate *iso, Options options, Keyword keyword)
{
    Atom name = keywords[keyword].option;
    Value value = TRY((keyword == KEYWORD_NUMERIC ? boolean_option : string_option)(iso, options, name));
    if (!is_string(value))
        return is_undefined(value) ? VALUE_HOLE : to_string(iso, value);
    Text text = flat_text(as_string(value));
    if (keywords[keyword].choices)
        return find_choice(keywords[keyword].choices, text) == NO_CHOICE
                   ? throw_bad_option(iso, options, name, value)
                   : value;
    int weekday = keyword == KEYWORD_FIRST_DAY ? find_choice("0 1 2 3 4 5 6 7", text) : NO_CHOICE;
    if (weekday != NO_CHOICE)
        return choice_string(iso, WEEKDAYS, (weekday + 6) % 7);
    TagText lower;
    if (!tag_from_text(&lower, text) || !is_keyword_value(tag_text(&lower)))
        return throw_range_error(iso, "Invalid %K : %V", atom_key(name), value);
    return intern_text(iso, tag_text(&lower));
}

Value list_collations(Isolate *iso, const char *locale, ValueList *list)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close)
    UEnumeration *names = locale ? icu.ucol_getKeywordValuesForLocale("collation", locale, false, &status)
                                 : icu.ucol_getKeywordValues("collation", &status);
    for (const char *name; (name = icu.uenum_next(names, NULL, &status));) {
        name = icu.uloc_toUnicodeLocaleType("co", name);
        if (name && find_choice("standard search", ascii_text(name)) == NO_CHOICE)
            TRY(value_list_push(iso, list, TRY(intern_ascii(iso, name))));
    }
    return check_icu(iso, status);
}

static bool has_simple_digits(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(unumsys_close) UNumberingSystem *system = icu.unumsys_openByName(name, &status);
    return U_SUCCESS(status) && !icu.unumsys_isAlgorithmic(system);
}

Value list_numbering_systems(Isolate *iso, ValueList *list)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close) UEnumeration *names = icu.unumsys_openAvailableNames(&status);
    for (const char *name; (name = icu.uenum_next(names, NULL, &status));)
        if (has_simple_digits(name))
            TRY(value_list_push(iso, list, TRY(intern_ascii(iso, name))));
    return check_icu(iso, status);
}

Value numbering_system_digits(Isolate *iso, const ResolvedLocale *locale)
{
    TagText name = terminated(as_string(locale->values[KEYWORD_NUMBERING_SYSTEM]));
    UErrorCode opened = U_ZERO_ERROR;
    CLOSED(unumsys_close) UNumberingSystem *system = icu.unumsys_openByName(name.chars, &opened);
    TRY(check_icu(iso, opened));
    return widen(
        iso, TRY_TEXT(iso, ICU_STRING(iso, icu.unumsys_getDescription(system, buffer, capacity, &status))));
}

static Value supported_collation(Isolate *iso, const char *locale, Value name)
{
    ValueList names = {0};
    TRY(list_collations(iso, locale, &names));
    for (uint32_t i = 0; i < names.count; i++)
        if (same_bits(value_list_at(&names, i), name))
            return name;
    return VALUE_HOLE;
}

// The two Islamic calendars that depend on sighting the moon give way to the one that is closest to them.
static Value supported_calendar(Isolate *iso, Text name)
{
    CalendarId calendar =
        find_choice("islamic islamic-rgsa", name) == NO_CHOICE ? find_calendar(name) : CALENDAR_ISLAMIC_TBLA;
    return calendar == CALENDAR_COUNT ? VALUE_HOLE : intern_ascii(iso, calendar_name(calendar));
}

Value supported_keyword_value(Isolate *iso, Keyword keyword, const char *locale, Text value)
{
    Value name = TRY(value.length ? intern_text(iso, value) : ATOM_STRING(true));
    TagText text = terminated(as_string(name));
    switch (keyword) {
    case KEYWORD_CALENDAR: return supported_calendar(iso, value);
    case KEYWORD_COLLATION: return supported_collation(iso, locale, name);
    case KEYWORD_NUMBERING_SYSTEM: return has_simple_digits(text.chars) ? name : VALUE_HOLE;
    default: return find_choice(keywords[keyword].choices, tag_text(&text)) == NO_CHOICE ? VALUE_HOLE : name;
    }
}

static Value default_calendar(Isolate *iso, const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close)
    UEnumeration *names = icu.ucal_getKeywordValuesForLocale("calendar", locale, true, &status);
    const char *name = icu.uenum_next(names, NULL, &status);
    name = name ? icu.uloc_toUnicodeLocaleType("ca", name) : NULL;
    Value calendar = name ? supported_calendar(iso, ascii_text(name)) : VALUE_HOLE;
    return is_hole(calendar) ? intern_ascii(iso, calendar_name(CALENDAR_GREGORY)) : calendar;
}

static Value default_numbering_system(Isolate *iso, const char *locale)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(unumsys_close) UNumberingSystem *system = icu.unumsys_open(locale, &status);
    bool is_simple = U_SUCCESS(status) && !icu.unumsys_isAlgorithmic(system);
    return intern_ascii(iso, is_simple ? icu.unumsys_getName(system) : "latn");
}

Value default_keyword_value(Isolate *iso, Keyword keyword, const char *locale)
{
    return keyword == KEYWORD_CALENDAR           ? default_calendar(iso, locale)
           : keyword == KEYWORD_NUMBERING_SYSTEM ? default_numbering_system(iso, locale)
                                                 : VALUE_HOLE;
}
