// date_pattern.c: finds the pattern for a set of options, and the options that a pattern stands for.
#include "builtins/intl/date_pattern.h"

#include "base/text_search.h"

// By HourCycle.
static const char hour_letters[] = "KhHk";

#define NAMES "narrow short long"
#define NUMBERS "2-digit numeric"
enum { NUMERIC = 1 };

// `symbols` has the skeleton for each choice.
static const struct {
    uint16_t name;
    uint8_t part;
    Choices choices, symbols;
} components[COMPONENT_COUNT] = {
    {ATOM_weekday, PART_weekday, NAMES, "EEEEE E EEEE"},
    {ATOM_era, PART_era, NAMES, "GGGGG G GGGG"},
    {ATOM_year, PART_year, NUMBERS, "yy y"},
    {ATOM_month, PART_month, NUMBERS " " NAMES, "MM M MMMMM MMM MMMM"},
    {ATOM_day, PART_day, NUMBERS, "dd d"},
    {ATOM_dayPeriod, PART_dayPeriod, NAMES, "BBBBB B BBBB"},
    {ATOM_hour, PART_hour, NUMBERS, "hh h"},
    {ATOM_minute, PART_minute, NUMBERS, "mm m"},
    {ATOM_second, PART_second, NUMBERS, "ss s"},
    {ATOM_fractionalSecondDigits, PART_fractionalSecond, NULL, "S SS SSS"},
    {ATOM_timeZoneName, PART_timeZoneName, "short long shortOffset longOffset shortGeneric longGeneric",
     "z zzzz O OOOO v vvvv"},
};

Value read_components(Isolate *iso, Options options, DateOptions *date)
{
    for (int i = 0; i < COMPONENT_COUNT; i++)
        date->components[i] =
            (int8_t)(i == COMPONENT_FRACTION
                         ? as_int(TRY(number_option(iso, options, components[i].name, 1, 3, 0))) - 1
                         : TRY_CHOICE(iso, options, components[i].name, components[i].choices, NO_CHOICE));
    return VALUE_UNDEFINED;
}

Value put_components(Isolate *iso, Object *resolved, const DateOptions *date)
{
    for (int i = 0; i < COMPONENT_COUNT; i++) {
        int8_t choice = date->components[i];
        if (choice != NO_CHOICE)
            TRY(put_option(iso, resolved, components[i].name,
                           i == COMPONENT_FRACTION ? from_int(choice + 1)
                                                   : choice_string(iso, components[i].choices, choice)));
    }
    return VALUE_UNDEFINED;
}

uint32_t given_components(const DateOptions *date)
{
    uint32_t given = 0;
    for (int i = 0; i < COMPONENT_COUNT; i++)
        given |= (uint32_t)(date->components[i] != NO_CHOICE) << i;
    return given;
}

void change_components(DateOptions *date, uint32_t kept, uint32_t implied)
{
    for (int i = 0; i < COMPONENT_COUNT; i++) {
        if (!(kept >> i & 1))
            date->components[i] = NO_CHOICE;
        if (implied >> i & 1 && date->components[i] == NO_CHOICE)
            date->components[i] = i == COMPONENT_ZONE_NAME ? 0 : NUMERIC;
    }
}

bool read_pattern_item(PatternReader *reader, PatternItem *item)
{
    Text pattern = reader->pattern;
    while (reader->index < pattern.length) {
        uint16_t unit = text_at(pattern, reader->index++);
        bool is_letter = !reader->is_quoted && (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z';
        bool is_doubled = reader->index < pattern.length && text_at(pattern, reader->index) == unit;
        if (unit == '\'' && !is_doubled) {
            reader->is_quoted = !reader->is_quoted;
            continue;
        }
        reader->index += unit == '\'';
        *item = (PatternItem){unit, is_letter};
        for (; is_letter && reader->index < pattern.length && text_at(pattern, reader->index) == unit;
             reader->index++)
            item->width++;
        return true;
    }
    return false;
}

static int choice_of_item(Component component, PatternItem item)
{
    int name = item.width == 5 ? 0 : item.width == 4 ? 2 : 1, number = item.width != 2;
    switch (component) {
    case COMPONENT_WEEKDAY:
    case COMPONENT_ERA: return name;
    case COMPONENT_DAY_PERIOD: return item.unit == 'a' ? NO_CHOICE : name;
    case COMPONENT_MONTH: return item.width <= 2 ? number : 2 + name;
    case COMPONENT_FRACTION: return (int)item.width - 1;
    case COMPONENT_ZONE_NAME: return (item.unit == 'z' ? 0 : item.unit == 'O' ? 2 : 4) + (item.width == 4);
    default: return number;
    }
}

DateOptions options_of_pattern(Text pattern)
{
    DateOptions date;
    memset(&date, NO_CHOICE, sizeof date);
    PatternReader reader = {.pattern = pattern};
    for (PatternItem item; read_pattern_item(&reader, &item);) {
        PartWord part = item.width ? date_part_of_letter(item.unit) : PART_literal;
        if (part == PART_hour)
            date.hour_cycle = (int8_t)(strchr(hour_letters, item.unit) - hour_letters);
        if (part == PART_relatedYear || part == PART_yearName)
            date.components[COMPONENT_YEAR] = NUMERIC;
        for (Component i = 0; i < COMPONENT_COUNT; i++)
            if (components[i].part == part)
                date.components[i] = (int8_t)choice_of_item(i, item);
    }
    return date;
}

static Value find_generator(Isolate *iso, const ResolvedLocale *locale)
{
    return use_resource(iso, TRY_RESOURCE(iso, ICU_PATTERN_GENERATOR, locale->icu_id, ascii_text(""), 0));
}

static Value ask_hour_cycle(Isolate *iso, const ResolvedLocale *locale)
{
    const IcuResource *generator = as_pointer(TRY(find_generator(iso, locale)));
    UErrorCode status = U_ZERO_ERROR;
    // UDateFormatHourCycle is in the same order.
    Value cycle = from_int(icu.udatpg_getDefaultHourCycle(generator->handle, &status));
    return U_SUCCESS(status) ? cycle : from_int(CYCLE_H23);
}

Value default_hour_cycle(Isolate *iso, const ResolvedLocale *locale)
{
    return CACHED(iso, cache_key(iso, "hours %T", flat_text(locale->icu_id)), ask_hour_cycle(iso, locale));
}

static bool has_twelve_hours(int cycle) { return cycle <= CYCLE_H12; }

static Value pattern_for_components(Isolate *iso, const ResolvedLocale *locale, const DateOptions *date)
{
    UChar skeleton[COMPONENT_COUNT * sizeof "EEEEE"];
    int32_t length = 0;
    for (int i = 0; i < COMPONENT_COUNT; i++) {
        if (date->components[i] == NO_CHOICE)
            continue;
        Text symbols = choice_text(components[i].symbols, date->components[i]);
        for (uint32_t j = 0; j < symbols.length; j++)
            skeleton[length++] =
                i == COMPONENT_HOUR ? (UChar)hour_letters[date->hour_cycle] : symbols.latin1[j];
    }
    const IcuResource *generator = as_pointer(TRY(find_generator(iso, locale)));
    return ICU_STRING(iso, icu.udatpg_getBestPatternWithOptions(generator->handle, skeleton, length,
                                                                UDATPG_MATCH_HOUR_FIELD_LENGTH, buffer,
                                                                capacity, &status));
}

static Value unchanged_pattern(Isolate *iso, IcuResource *resource)
{
    const UDateFormat *format = TRY_HANDLE(iso, resource);
    return ICU_STRING(iso, icu.udat_toPattern(format, false, buffer, capacity, &status));
}

static Value resource_for_pattern(Isolate *iso, const ResolvedLocale *locale, Value pattern)
{
    return find_resource(iso, ICU_DATE_FORMAT, locale->icu_id, TRY_TEXT(iso, pattern), 0);
}

static Value resource_for_styles(Isolate *iso, const ResolvedLocale *locale, int date_style, int time_style)
{
    return find_resource(iso, ICU_DATE_FORMAT, locale->icu_id, ascii_text(""),
                         VARIANT_PAIR(date_style + 1, time_style + 1));
}

// A style has the locale's own number of hours. For the other, its time is replaced, and its date is kept.
Value find_date_resource(Isolate *iso, const ResolvedLocale *locale, const DateOptions *date)
{
    if (date->date_style == NO_CHOICE && date->time_style == NO_CHOICE)
        return resource_for_pattern(iso, locale, pattern_for_components(iso, locale, date));
    Value styled = TRY(resource_for_styles(iso, locale, date->date_style, date->time_style));
    Text whole = TRY_TEXT(iso, unchanged_pattern(iso, as_pointer(styled)));
    DateOptions found = options_of_pattern(whole);
    if (found.hour_cycle == NO_CHOICE ||
        has_twelve_hours(found.hour_cycle) == has_twelve_hours(date->hour_cycle))
        return styled;
    Text old_time = TRY_TEXT(iso, unchanged_pattern(iso, as_pointer(TRY(resource_for_styles(
                                                             iso, locale, NO_CHOICE, date->time_style)))));
    int32_t start = text_find(&GUARD_UNLIMITED, whole, old_time, 0);
    if (start == TEXT_NOT_FOUND) {
        start = 0;
        old_time = whole;
    }
    found = options_of_pattern(old_time);
    found.hour_cycle = date->hour_cycle;
    found.components[COMPONENT_DAY_PERIOD] = NO_CHOICE;
    Text time = TRY_TEXT(iso, pattern_for_components(iso, locale, &found));
    return resource_for_pattern(
        iso, locale,
        format_string(iso, "%T%T%T", text_slice(whole, 0, (uint32_t)start), time,
                      text_slice(whole, (uint32_t)start + old_time.length, whole.length)));
}

Value pattern_of_resource(Isolate *iso, IcuResource *resource, HourCycle cycle)
{
    String *pattern = as_string(TRY(widen(iso, TRY_TEXT(iso, unchanged_pattern(iso, resource)))));
    UChar *chars = (UChar *)pattern->chars;
    replace_narrow_spaces(chars, string_length(pattern));
    PatternReader reader = {.pattern = flat_text(pattern)};
    for (PatternItem item; read_pattern_item(&reader, &item);)
        if (item.width && date_part_of_letter(item.unit) == PART_hour)
            for (uint32_t i = reader.index - item.width; i < reader.index; i++)
                chars[i] = (UChar)hour_letters[cycle];
    return from_cell(pattern);
}

Value skeleton_of_pattern(Isolate *iso, Text pattern)
{
    return ICU_STRING(
        iso, icu.udatpg_getSkeleton(NULL, pattern.utf16, (int32_t)pattern.length, buffer, capacity, &status));
}
