// calendar.c: the table of calendars with their eras, and finding the year that holds a day or a month.
#include <math.h>

#include "base/icu.h"
#include "base/text_search.h"
#include "builtins/temporal/years.h"

// A calendar's eras are listed from the latest. The last has no beginning.
typedef struct {
    const char *name, *alias;
    int32_t year_one;
    int8_t direction;
    CivilDate start; // in the calendar's own years; a zero month stands for the whole year
} Era;

#define ONLY_ERA(name) ((const Era[]){{name, NULL, 1, 1, {0}}, {0}})

static const Era common_eras[] = {{"ce", "ad", 1, 1, {1, 0, 0}}, {"bce", "bc", 0, -1, {0}}, {0}};
static const Era islamic_eras[] = {{"ah", NULL, 1, 1, {1, 0, 0}}, {"bh", NULL, 0, -1, {0}}, {0}};
static const Era roc_eras[] = {{"roc", NULL, 1, 1, {1, 0, 0}}, {"broc", NULL, 0, -1, {0}}, {0}};
static const Era ethiopic_eras[] = {{"am", NULL, 1, 1, {1, 0, 0}}, {"aa", NULL, -5499, 1, {0}}, {0}};
static const Era japanese_eras[] = {
    {"reiwa", NULL, 2019, 1, {2019, 5, 1}},
    {"heisei", NULL, 1989, 1, {1989, 1, 8}},
    {"showa", NULL, 1926, 1, {1926, 12, 25}},
    {"taisho", NULL, 1912, 1, {1912, 7, 30}},
    {"meiji", NULL, 1868, 1, {1873, 1, 1}}, // Japan counted lunar months until then
    {"ce", "ad", 1, 1, {1, 0, 0}},
    {"bce", "bc", 0, -1, {0}},
    {0},
};

// What the calendars of one family share.
typedef struct {
    void (*lay_out)(CalendarYear *year, int32_t parameter);
    double mean_days, mean_months; // in a year
    uint16_t common_days;          // a year with more is a leap year
    bool is_costly;                // to lay out, so that its years are cached
} Family;

static const Family gregorian = {lay_out_gregorian, 365.2425, 12, 365, false},
                    indian = {lay_out_indian, 365.2425, 12, 365, false},
                    coptic = {lay_out_coptic, 365.25, 13, 365, false},
                    persian = {lay_out_persian, 365 + 8.0 / 33, 12, 365, false},
                    islamic = {lay_out_islamic, 354 + 11.0 / 30, 12, 354, false},
                    umalqura = {lay_out_umalqura, 354 + 11.0 / 30, 12, 354, true},
                    hebrew = {lay_out_hebrew, 365.246822, 235.0 / 19, 360, false},
                    lunisolar = {lay_out_lunisolar, 365.24219, 12.368266, 360, true};

// The first day of year one.
enum {
    ISO_EPOCH = -719162,
    BUDDHIST_EPOCH = -917489,
    LUNISOLAR_EPOCH = -719127,
    COPTIC_EPOCH = -615558,
    AMETE_ALEM_EPOCH = -2725242,
    ETHIOPIC_EPOCH = -716367,
    HEBREW_EPOCH = -2092590,
    INDIAN_EPOCH = -690593,
    HIJRA_FRIDAY = -492148,
    HIJRA_THURSDAY = -492149,
    PERSIAN_EPOCH = -492268,
    ROC_EPOCH = -21185,
};

static const struct {
    const char *name, *alias;
    const Family *family;
    int32_t parameter, epoch;
    const Era *eras;
} calendars[CALENDAR_COUNT] = {
    {"iso8601", NULL, &gregorian, 0, ISO_EPOCH, NULL},
    {"buddhist", NULL, &gregorian, -543, BUDDHIST_EPOCH, ONLY_ERA("be")},
    {"chinese", NULL, &lunisolar, MERIDIAN_CHINA, LUNISOLAR_EPOCH, NULL},
    {"coptic", NULL, &coptic, COPTIC_EPOCH, COPTIC_EPOCH, ONLY_ERA("am")},
    {"dangi", NULL, &lunisolar, MERIDIAN_KOREA, LUNISOLAR_EPOCH, NULL},
    {"ethioaa", "ethiopic-amete-alem", &coptic, AMETE_ALEM_EPOCH, AMETE_ALEM_EPOCH, ONLY_ERA("aa")},
    {"ethiopic", NULL, &coptic, ETHIOPIC_EPOCH, ETHIOPIC_EPOCH, ethiopic_eras},
    {"gregory", NULL, &gregorian, 0, ISO_EPOCH, common_eras},
    {"hebrew", NULL, &hebrew, HEBREW_EPOCH, HEBREW_EPOCH, ONLY_ERA("am")},
    {"indian", NULL, &indian, 78, INDIAN_EPOCH, ONLY_ERA("shaka")},
    {"islamic-civil", "islamicc", &islamic, HIJRA_FRIDAY, HIJRA_FRIDAY, islamic_eras},
    {"islamic-tbla", NULL, &islamic, HIJRA_THURSDAY, HIJRA_THURSDAY, islamic_eras},
    {"islamic-umalqura", NULL, &umalqura, HIJRA_FRIDAY, HIJRA_FRIDAY, islamic_eras},
    {"japanese", NULL, &gregorian, 0, ISO_EPOCH, japanese_eras},
    {"persian", NULL, &persian, PERSIAN_EPOCH, PERSIAN_EPOCH, ONLY_ERA("ap")},
    {"roc", NULL, &gregorian, 1911, ROC_EPOCH, roc_eras},
};

const char *calendar_name(CalendarId calendar) { return calendars[calendar].name; }

CalendarId find_calendar(Text name)
{
    for (CalendarId id = 0; id < CALENDAR_COUNT; id++)
        if (text_equals_ascii_caseless(name, calendars[id].name) ||
            (calendars[id].alias && text_equals_ascii_caseless(name, calendars[id].alias)))
            return id != CALENDAR_ISLAMIC_UMALQURA || icu_is_available() ? id : CALENDAR_COUNT;
    return CALENDAR_COUNT;
}

// Large enough for all the years in which a PlainMonthDay looks for its reference date.
enum { CACHED_YEARS = 160 };

typedef struct {
    CalendarYear year;
    uint8_t calendar; // zero while unused
} CachedYear;

typedef struct {
    Cell cell;
    CachedYear entries[CACHED_YEARS];
} YearCache;

static CalendarYear lay_out_year(CalendarId calendar, int32_t number)
{
    CalendarYear year = {.number = number};
    calendars[calendar].family->lay_out(&year, calendars[calendar].parameter);
    return year;
}

CalendarYear calendar_year(Isolate *iso, CalendarId calendar, int32_t number)
{
    if (!calendars[calendar].family->is_costly)
        return lay_out_year(calendar, number);
    if (is_hole(iso->roots[ROOT_calendar_years]))
        iso->roots[ROOT_calendar_years] = from_cell(cell_new(iso, CELL_Bytes, sizeof(YearCache)));
    YearCache *cache = as_pointer(iso->roots[ROOT_calendar_years]);
    CachedYear *entry =
        &cache->entries[floor_modulo(number + (int32_t)calendar * CACHED_YEARS / 4, CACHED_YEARS)];
    if (entry->calendar != calendar || entry->year.number != number)
        *entry = (CachedYear){lay_out_year(calendar, number), calendar};
    return entry->year;
}

CalendarDate calendar_date(Isolate *iso, CalendarId calendar, int32_t days)
{
    int32_t guess =
        (int32_t)floor((days - calendars[calendar].epoch) / calendars[calendar].family->mean_days) + 1;
    CalendarDate date = {.year = calendar_year(iso, calendar, guess)};
    while (days < date.year.first_day)
        date.year = calendar_year(iso, calendar, date.year.number - 1);
    while (days >= date.year.first_day + days_in_year(&date.year))
        date.year = calendar_year(iso, calendar, date.year.number + 1);
    int32_t day_of_year = days - date.year.first_day;
    date.month = day_of_year / 31 + 1;
    while (day_of_year >= date.year.days_before[date.month])
        date.month++;
    date.day = day_of_year - date.year.days_before[date.month - 1] + 1;
    return date;
}

CalendarDate calendar_month(Isolate *iso, CalendarId calendar, const CalendarYear *nearby, int32_t count)
{
    CalendarYear year = *nearby;
    while (count < year.first_month || count >= year.first_month + year.month_count) {
        double years = floor((count - year.first_month) / calendars[calendar].family->mean_months);
        // The year after a common one begins less than a mean year later.
        year = calendar_year(iso, calendar, year.number + (years ? (int32_t)years : 1));
    }
    return (CalendarDate){year, count - year.first_month + 1, 1};
}

bool calendar_has_eras(CalendarId calendar) { return calendars[calendar].eras; }

static bool era_has_begun(const Era *era, int32_t year, int32_t days)
{
    return era->start.month ? days >= iso_days(era->start.year, era->start.month, era->start.day)
                            : year >= era->start.year;
}

EraYear calendar_era(CalendarId calendar, int32_t year, int32_t days)
{
    const Era *era = calendars[calendar].eras;
    if (!era)
        return (EraYear){0};
    while (era[1].name && !era_has_begun(era, year, days))
        era++;
    return (EraYear){era->name, (year - era->year_one) * era->direction + 1};
}

bool year_from_era(CalendarId calendar, Text name, double era_year, double *year)
{
    for (const Era *era = calendars[calendar].eras; era->name; era++) {
        if (text_equals_ascii(name, era->name) || (era->alias && text_equals_ascii(name, era->alias))) {
            *year = era->year_one + (era_year - 1) * era->direction;
            return true;
        }
    }
    return false;
}

bool calendar_has_month(CalendarId calendar, MonthCode code)
{
    const Family *family = calendars[calendar].family;
    int32_t number = month_code_number(code);
    if (number < 1 || number > (int32_t)family->mean_months)
        return false;
    return !month_code_is_leap(code) || family == &lunisolar || (family == &hebrew && number == 5);
}

int32_t month_with_code(CalendarId calendar, const CalendarYear *year, MonthCode code)
{
    int32_t number = month_code_number(code);
    // Adar I becomes Adar, which follows it. A Chinese leap month becomes the month that it repeats.
    if (month_code_is_leap(code) && (year->leap_month == number + 1 || calendar == CALENDAR_HEBREW))
        return number + 1;
    return number + (year->leap_month && number >= year->leap_month);
}

bool is_leap_year(CalendarId calendar, const CalendarYear *year)
{
    return days_in_year(year) > calendars[calendar].family->common_days;
}
