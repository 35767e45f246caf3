// date_layout.c: formats dates, asking ICU only for words that it has not been asked for yet.
//
// Offsets and calendar arithmetic are Temporal's, so the two always agree. A field that ICU shows as a plain
// number is written here. The text of any other depends on one small number, such as the month, and is
// remembered by it.
#include "builtins/intl/date_layout.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/text_search.h"

// 2019-06-15T13:04:05.678: in the first year of a Japanese era, which is not written as a number.
#define SAMPLE_TIME INT64_C(1560603845678)

enum { MEMORY_SIZE = 64, YEAR_CYCLE = 60 };

// A record.
typedef struct {
    Cell cell;
    Value part, letter, width;
    String *text;       // of a literal; the pattern of a zone's name
    ValueArray *memory; // pairs of a number and its text; null for a plain number
    IcuResource *namer; // of zones; null until it is needed
} Field;

typedef struct {
    Isolate *iso;
    DateLayout *layout;
    CalendarId calendar;
    int64_t time;                          // on the wall clock
    int32_t days, clock, year, month, day; // `clock` is in milliseconds
    MonthCode month_code;
    EraYear era;
} LocalDate;

static bool is_chinese(CalendarId calendar)
{
    return calendar == CALENDAR_CHINESE || calendar == CALENDAR_DANGI;
}

static LocalDate local_date(Isolate *iso, DateLayout *layout, int64_t time)
{
    LocalDate d = {.iso = iso, .layout = layout, .calendar = as_int(layout->calendar), .time = time};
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
    // The Chinese cycle that began in 1984 follows one that began in 4.
    d.era =
        is_chinese(d.calendar)
            ? (EraYear){NULL, (int32_t)(d.year - 4 - floor_divide(d.year - 4, YEAR_CYCLE) * YEAR_CYCLE) + 1}
            : calendar_era(d.calendar, d.year, d.days);
    return d;
}

static int32_t hour_number(int32_t letter, int32_t hour)
{
    int32_t count = letter == 'h' || letter == 'K' ? 12 : 24;
    return hour % count || letter == 'H' || letter == 'K' ? hour % count : count;
}

// Eras have short names, whose first letters tell them apart.
static int32_t era_number(const char *name)
{
    return name ? name[0] << 16 | name[1] << 8 | (name[1] ? name[2] : 0) : 0;
}

// The number that a field shows, or that its text depends on.
static int32_t number_of(const LocalDate *d, const Field *field)
{
    int32_t letter = as_int(field->letter), hour = d->clock / MS_PER_HOUR;
    switch ((PartWord)as_int(field->part)) {
    case PART_era: return era_number(d->era.name);
    case PART_year: return as_int(field->width) == 2 && !field->memory ? d->era.year % 100 : d->era.year;
    case PART_yearName: return d->era.year;
    case PART_relatedYear: return is_chinese(d->calendar) ? d->year : civil_from_days(d->days).year;
    // The Hebrew months after the leap month change their names or numbers with it.
    case PART_month:
        return !field->memory ? d->month
                              : d->month_code * 2 + (d->calendar == CALENDAR_HEBREW &&
                                                     d->month != month_code_number(d->month_code));
    case PART_day: return d->day;
    case PART_weekday: return weekday_of(d->days);
    // It is noon for as long as the smallest field that is shown stays at zero.
    case PART_dayPeriod:
        return letter == 'a' ? hour / 12
                             : hour + 24 * (d->clock % MS_PER_HOUR < MS_PER_SECOND   ? 0
                                            : d->clock % MS_PER_HOUR < MS_PER_MINUTE ? 1
                                                                                     : 2);
    case PART_hour: return hour_number(letter, hour);
    case PART_minute: return d->clock / MS_PER_MINUTE % 60;
    case PART_second: return d->clock / MS_PER_SECOND % 60;
    case PART_fractionalSecond:
        return d->clock % MS_PER_SECOND / (int32_t)small_powers_of_ten[3 - MIN(as_int(field->width), 3)];
    default: return d->days;
    }
}

static void append_digits(StringBuilder *text, const DateLayout *layout, int32_t number, int32_t width)
{
    Text digits = flat_text(layout->digits);
    uint32_t units = digits.length / 10;
    char ascii[20];
    int32_t count = (int32_t)write_digits((uint64_t)abs(number), ascii);
    if (number < 0)
        builder_append_unit(text, '-');
    for (int32_t i = MIN(count - width, 0); i < count; i++)
        for (uint32_t j = 0; j < units; j++)
            builder_append_unit(text, digits.utf16[(i < 0 ? 0 : (uint32_t)ascii[i] - '0') * units + j]);
}

static Value without_narrow_spaces(Isolate *iso, Text text)
{
    String *wide = as_string(TRY(widen(iso, text)));
    replace_narrow_spaces((UChar *)wide->chars, text.length);
    return string_from_text(iso, flat_text(wide));
}

// The field's text when ICU formats a wall clock's time.
static Value ask_icu(Isolate *iso, const DateLayout *layout, const Field *field, int64_t time)
{
    const UDateFormat *formatter = TRY_HANDLE(iso, layout->formatter);
    UErrorCode opened = U_ZERO_ERROR;
    CLOSED(ufieldpositer_close) UFieldPositionIterator *positions = icu.ufieldpositer_open(&opened);
    TRY(check_icu(iso, opened));
    Text text = TRY_TEXT(iso, ICU_STRING(iso, icu.udat_formatForFields(formatter, (double)time, buffer,
                                                                       capacity, positions, &status)));
    for (int32_t found, start, end; (found = icu.ufieldpositer_next(positions, &start, &end)) >= 0;)
        if (date_part_of_field(found) == (PartWord)as_int(field->part))
            return without_narrow_spaces(iso, text_slice(text, (uint32_t)start, (uint32_t)end));
    return ATOM_STRING(empty);
}

// A time at which ICU surely shows the same text for the field. Its calendars differ from Temporal's by a day
// here and there, and by much more in the far past.
static int64_t time_to_ask_for(const LocalDate *d, PartWord part)
{
    bool has_leap_months = is_chinese(d->calendar) || d->calendar == CALENDAR_HEBREW;
    LocalDate sample = local_date(d->iso, d->layout, SAMPLE_TIME);
    CalendarYear year =
        calendar_year(d->iso, d->calendar,
                      part == PART_day || (part == PART_month && !has_leap_months) ? sample.year : d->year);
    int32_t days = d->days, month = 1;
    if (part == PART_day) {
        while (month < year.month_count && days_in_month(&year, month) < d->day)
            month++;
        days = day_in_month(&year, month, d->day);
    } else if (part == PART_month) {
        days = day_in_month(&year, d->month, days_in_month(&year, d->month) / 2);
    } else if (part == PART_era && d->era.name == sample.era.name) {
        days = sample.days;
    } else if (part != PART_weekday && part != PART_dayPeriod && part != PART_unknown &&
               d->calendar != CALENDAR_JAPANESE) {
        days = year.first_day + days_in_year(&year) / 2;
    }
    return (int64_t)days * MS_PER_DAY + d->clock;
}

// ICU 72 knows no era before the Hijra, and calls some others ERA0 and ERA1. Their codes serve instead.
static NOINLINE Value find_text(const LocalDate *d, const Field *field)
{
    PartWord part = as_int(field->part);
    Value string = TRY(ask_icu(d->iso, d->layout, field, time_to_ask_for(d, part)));
    const char *era = part == PART_era ? d->era.name : NULL;
    if (!era ||
        (strcmp(era, "bh") != 0 && find_choice("ERA0 ERA1", flat_text(as_string(string))) == NO_CHOICE))
        return string;
    char capitals[] = {(char)(era[0] - 'a' + 'A'), (char)(era[1] - 'a' + 'A')};
    return string_from_text(d->iso, text_latin1(capitals, sizeof capitals));
}

static Value remembered_text(const LocalDate *d, const Field *field)
{
    int32_t number = number_of(d, field);
    Value *entry = &field->memory->items[(uint32_t)number % MEMORY_SIZE * 2];
    if (UNLIKELY(!same_bits(entry[0], from_int(number)))) {
        store_value(d->iso, field->memory, &entry[1], TRY(find_text(d, field)));
        entry[0] = from_int(number);
    }
    return entry[1];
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

static Value zone_name(Isolate *iso, const DateLayout *layout, Field *field, ZonedTime when)
{
    String *locale = layout->formatter->locale;
    if (!field->namer)
        STORE(iso, field, namer, TRY_RESOURCE(iso, ICU_DATE_FORMAT, locale, flat_text(field->text), 0));
    const UDateFormat *namer = TRY_HANDLE(iso, field->namer);
    const IcuResource *calendar = as_pointer(TRY(find_icu_calendar(iso, locale, when, 0)));
    return ICU_STRING(iso, icu.udat_formatCalendar(namer, calendar->handle, buffer, capacity, NULL, &status));
}

// Before Japan took up the Gregorian calendar, ICU has eras where Temporal has none.
static bool is_only_known_to_icu(const LocalDate *d, PartWord part)
{
    return d->calendar == CALENDAR_JAPANESE && (part == PART_era || part == PART_year) &&
           (!strcmp(d->era.name, "ce") || !strcmp(d->era.name, "bce"));
}

// A hole for a plain number.
static Value text_of(const LocalDate *d, Field *field, ZonedTime when)
{
    PartWord part = as_int(field->part);
    return part == PART_literal            ? from_cell(field->text)
           : part == PART_timeZoneName     ? zone_name(d->iso, d->layout, field, when)
           : is_only_known_to_icu(d, part) ? ask_icu(d->iso, d->layout, field, d->time)
           : field->memory                 ? remembered_text(d, field)
                                           : VALUE_HOLE;
}

Value append_date(Output *out, DateLayout *layout, ZonedTime when)
{
    Isolate *iso = out->text.iso;
    LocalDate d = local_date(iso, layout, when.time + as_int(TRY(offset_of(iso, when))));
    for (uint32_t i = 0; i < value_array_count(layout->fields); i++) {
        Field *field = as_pointer(layout->fields->items[i]);
        Value text = TRY(text_of(&d, field, when));
        if (is_hole(text))
            append_digits(&out->text, layout, number_of(&d, field), as_int(field->width));
        else
            builder_append_text(&out->text, flat_text(as_string(text)));
        TRY(end_part(out, as_int(field->part)));
    }
    return VALUE_UNDEFINED;
}

// Some locales write days or years in numerals of their own, and leap months have a mark.
static Value is_plain_number(const LocalDate *sample, const Field *field)
{
    PartWord part = as_int(field->part);
    if (part == PART_hour || part == PART_minute || part == PART_second || part == PART_fractionalSecond)
        return VALUE_TRUE;
    if (part != PART_year && part != PART_relatedYear && part != PART_day &&
        (part != PART_month || is_chinese(sample->calendar) || sample->calendar == CALENDAR_HEBREW))
        return VALUE_FALSE;
    StringBuilder own = {.iso = sample->iso};
    append_digits(&own, sample->layout, number_of(sample, field), as_int(field->width));
    Text shown = TRY_TEXT(sample->iso, ask_icu(sample->iso, sample->layout, field, sample->time));
    return from_bool(text_equals(TRY_TEXT(sample->iso, builder_finish(&own)), shown));
}

static Value field_new(const LocalDate *sample, PatternItem item, Text text)
{
    Isolate *iso = sample->iso;
    Field *field = RECORD_NEW(iso, Field);
    PartWord part = item.width ? date_part_of_letter(item.unit) : PART_literal;
    field->part = from_int(part);
    field->letter = from_int(item.unit);
    field->width = from_int((int32_t)item.width);
    STORE(iso, field, text, as_string(TRY(string_from_text(iso, text))));
    if (part != PART_literal && part != PART_timeZoneName && !TRY_BOOL(is_plain_number(sample, field)))
        STORE(iso, field, memory, value_array_new(iso, 2 * MEMORY_SIZE));
    return from_cell(field);
}

static Value make_fields(Isolate *iso, DateLayout *layout)
{
    LocalDate sample = local_date(iso, layout, SAMPLE_TIME);
    PatternReader reader = {.pattern = flat_text(layout->pattern)};
    ValueList fields = {0};
    for (PatternItem item; read_pattern_item(&reader, &item);) {
        Text text = text_slice(reader.pattern, reader.index - MAX(item.width, 1), reader.index);
        Field *last = fields.count ? as_pointer(value_list_at(&fields, fields.count - 1)) : NULL;
        if (!item.width && last && as_int(last->part) == PART_literal)
            STORE(iso, last, text, as_string(TRY(format_string(iso, "%T%T", flat_text(last->text), text))));
        else
            TRY(value_list_push(iso, &fields, TRY(field_new(&sample, item, text))));
    }
    STORE(iso, layout, fields, exact_array(iso, &fields));
    return from_cell(layout);
}

static Value layout_new(Isolate *iso, const DateTimeFormat *format, const DateOptions *date)
{
    const ResolvedLocale *locale = format->base.locale;
    DateLayout *layout = RECORD_NEW(iso, DateLayout);
    layout->calendar = from_int(format->calendar == CALENDAR_ISO8601 ? CALENDAR_GREGORY : format->calendar);
    STORE(iso, layout, formatter, (IcuResource *)as_pointer(TRY(find_date_resource(iso, locale, date))));
    STORE(iso, layout, pattern,
          as_string(TRY(pattern_of_resource(iso, layout->formatter, date->hour_cycle))));
    STORE(iso, layout, digits, as_string(TRY(numbering_system_digits(iso, locale))));
    return make_fields(iso, layout);
}

Value find_date_layout(Isolate *iso, const DateTimeFormat *format, const DateOptions *date)
{
    Key key = cache_key(iso, "layout %T %T", flat_text(format->base.locale->icu_id),
                        text_latin1(date, sizeof *date));
    return CACHED(iso, key, layout_new(iso, format, date));
}
