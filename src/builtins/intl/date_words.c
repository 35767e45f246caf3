// date_words.c: asks ICU for the words in a date.
//
// Its calendars differ from Temporal's by a day here and there, and by much more in the far past. So it is
// asked about a recent day that has the same word.
#include "builtins/intl/date_words.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text_search.h"

// 2019-06-15T13:04:05.678
#define SAMPLE_TIME INT64_C(1560603845678)

enum { YEAR_CYCLE = 60, CYCLE_START = 1984 };
// In China and in Korea.
enum { YEAR_WITH_LEAP_MONTH = 2020, MONTH_BEFORE_LEAP = 4 };

LocalDate local_date(Isolate *iso, const DateLayout *layout, int64_t time)
{
    LocalDate d = {.iso = iso, .layout = layout, .calendar = as_int(layout->calendar)};
    d.days = (int32_t)floor_divide(time, MS_PER_DAY);
    d.clock = (int32_t)(time - (int64_t)d.days * MS_PER_DAY);
    if (d.calendar == CALENDAR_GREGORY) {
        CivilDate civil = civil_from_days(d.days);
        d.year = civil.year, d.month = civil.month, d.day = civil.day;
        d.month_code = month_code(d.month, false);
    } else {
        CalendarDate date = calendar_date(iso, d.calendar, d.days);
        d.year = date.year.number, d.month = date.month, d.day = date.day;
        d.month_code = code_of_month(&date.year, date.month);
    }
    d.era = is_chinese(d.calendar)
                ? (EraYear){NULL, ((d.year - CYCLE_START) % YEAR_CYCLE + YEAR_CYCLE) % YEAR_CYCLE + 1}
                : calendar_era(d.calendar, d.year, d.days);
    return d;
}

LocalDate sample_date(Isolate *iso, const DateLayout *layout) { return local_date(iso, layout, SAMPLE_TIME); }

static Value without_narrow_spaces(Isolate *iso, Text text)
{
    String *wide = as_string(TRY(widen(iso, text)));
    replace_narrow_spaces((UChar *)wide->chars, text.length);
    return string_from_text(iso, flat_text(wide));
}

Value ask_icu_for_part(const LocalDate *date, PartWord part, int32_t days)
{
    Isolate *iso = date->iso;
    const UDateFormat *formatter = TRY_HANDLE(iso, date->layout->formatter);
    UErrorCode opened = U_ZERO_ERROR;
    CLOSED(ufieldpositer_close) UFieldPositionIterator *positions = icu.ufieldpositer_open(&opened);
    TRY(check_icu(iso, opened));
    double time = (double)days * MS_PER_DAY + date->clock;
    Text text = TRY_TEXT(iso, ICU_STRING(iso, icu.udat_formatForFields(formatter, time, buffer, capacity,
                                                                       positions, &status)));
    for (int32_t found, start, end; (found = icu.ufieldpositer_next(positions, &start, &end)) >= 0;)
        if (date_part_of_field(found) == part)
            return without_narrow_spaces(iso, text_slice(text, (uint32_t)start, (uint32_t)end));
    return ATOM_STRING(empty);
}

static Value month_in_year(const LocalDate *d, int32_t year_number, MonthCode code)
{
    CalendarYear year = calendar_year(d->iso, d->calendar, year_number);
    int32_t month = month_with_code(d->calendar, &year, code);
    return ask_icu_for_part(d, PART_month, day_in_month(&year, month, days_in_month(&year, month) / 2));
}

// Some months have not been repeated for centuries. Each is marked as the one of a known year is.
static Value chinese_leap_month(const LocalDate *d)
{
    Isolate *iso = d->iso;
    Value name =
        TRY(month_in_year(d, YEAR_WITH_LEAP_MONTH, month_code(month_code_number(d->month_code), false)));
    Text plain = TRY_TEXT(iso, month_in_year(d, YEAR_WITH_LEAP_MONTH, month_code(MONTH_BEFORE_LEAP, false)));
    Text marked = TRY_TEXT(iso, month_in_year(d, YEAR_WITH_LEAP_MONTH, month_code(MONTH_BEFORE_LEAP, true)));
    int32_t start = text_find(&GUARD_UNLIMITED, marked, plain, 0);
    if (start == TEXT_NOT_FOUND)
        return name;
    return format_string(iso, "%T%T%T", text_slice(marked, 0, (uint32_t)start), TRY_TEXT(iso, name),
                         text_slice(marked, (uint32_t)start + plain.length, marked.length));
}

static Value month_word(const LocalDate *d, const LocalDate *sample)
{
    if (is_chinese(d->calendar) && month_code_is_leap(d->month_code))
        return chinese_leap_month(d);
    // The sample's Hebrew year has a leap month, and the next has none.
    bool needs_common_year = d->calendar == CALENDAR_HEBREW && d->month == month_code_number(d->month_code);
    return month_in_year(d, sample->year + needs_common_year, d->month_code);
}

static Value day_word(const LocalDate *d, const LocalDate *sample)
{
    CalendarYear year = calendar_year(d->iso, d->calendar, sample->year);
    int32_t month = 1;
    while (month < year.month_count && days_in_month(&year, month) < d->day)
        month++;
    return ask_icu_for_part(d, PART_day, day_in_month(&year, month, d->day));
}

// Or that of its era. Japanese eras start in the middle of years.
static Value year_word(const LocalDate *d, PartWord part)
{
    bool is_cyclic = is_chinese(d->calendar) && part != PART_relatedYear;
    CalendarYear year =
        calendar_year(d->iso, d->calendar, is_cyclic ? CYCLE_START + d->era.year - 1 : d->year);
    return ask_icu_for_part(
        d, part, d->calendar == CALENDAR_JAPANESE ? d->days : year.first_day + days_in_year(&year) / 2);
}

// ICU 72 knows no era before the Hijra, and calls some others ERA0 and ERA1. Their codes serve instead.
static Value era_word(const LocalDate *d, const LocalDate *sample)
{
    const char *code = d->era.name;
    Value word =
        TRY(code == sample->era.name ? ask_icu_for_part(d, PART_era, sample->days) : year_word(d, PART_era));
    if (!code ||
        (strcmp(code, "bh") != 0 && find_choice("ERA0 ERA1", flat_text(as_string(word))) == NO_CHOICE))
        return word;
    char capitals[] = {(char)(code[0] - 'a' + 'A'), (char)(code[1] - 'a' + 'A')};
    return string_from_text(d->iso, text_latin1(capitals, sizeof capitals));
}

Value find_date_word(const LocalDate *date, PartWord part)
{
    LocalDate sample = sample_date(date->iso, date->layout);
    switch (part) {
    case PART_era: return era_word(date, &sample);
    case PART_year:
    case PART_yearName:
    case PART_relatedYear: return year_word(date, part);
    case PART_month: return month_word(date, &sample);
    case PART_day: return day_word(date, &sample);
    case PART_weekday:
    case PART_dayPeriod: return ask_icu_for_part(date, part, sample.days + (date->days - sample.days) % 7);
    default: return ask_icu_for_part(date, part, date->days);
    }
}

Value offset_of(Isolate *iso, ZonedTime when)
{
    Value seconds =
        when.zone ? TRY(zone_offset_at(iso, when.zone, floor_divide(when.time, MS_PER_SECOND))) : from_int(0);
    return from_int(as_int(seconds) * MS_PER_SECOND);
}

// Gives the resource, or a hole if its offset is not this one.
static Value calendar_with_offset(Isolate *iso, String *locale, Text zone, ZonedTime when, int32_t offset,
                                  int index)
{
    IcuResource *resource = TRY_RESOURCE(iso, ICU_CALENDAR, locale, zone, index);
    UCalendar *calendar = TRY_HANDLE(iso, resource);
    UErrorCode status = U_ZERO_ERROR;
    icu.ucal_setMillis(calendar, (double)when.time, &status);
    int32_t found =
        icu.ucal_get(calendar, UCAL_ZONE_OFFSET, &status) + icu.ucal_get(calendar, UCAL_DST_OFFSET, &status);
    TRY(check_icu(iso, status));
    return found == offset ? from_cell(resource) : VALUE_HOLE;
}

// ICU's copy of the zone's history may be older than the system's. A bare offset is better than a wrong name.
Value find_icu_calendar(Isolate *iso, String *locale, ZonedTime when, int index)
{
    int32_t offset = as_int(TRY(offset_of(iso, when))), seconds = abs(offset) / MS_PER_SECOND;
    Text name = when.zone ? flat_text(when.zone->primary) : ascii_text("UTC");
    Value named =
        text_at(name, 0) >= 'A' ? calendar_with_offset(iso, locale, name, when, offset, index) : VALUE_HOLE;
    if (!is_hole(named))
        return named;
    char fixed[sizeof "GMT+2147483647:00:00"];
    snprintf(fixed, sizeof fixed, "GMT%c%02d:%02d:%02d", offset < 0 ? '-' : '+', seconds / 3600,
             seconds / 60 % 60, seconds % 60);
    Value unnamed = calendar_with_offset(iso, locale, ascii_text(fixed), when, offset, index);
    return is_hole(unnamed) ? throw_icu_error(iso, U_INTERNAL_PROGRAM_ERROR) : unnamed;
}
