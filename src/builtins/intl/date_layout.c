// date_layout.c: formats dates, asking ICU only for words that it has not been asked for yet.
//
// Offsets and calendar arithmetic are Temporal's, so the two always agree. A field that ICU shows as a plain
// number is written here. The text of any other depends on one small number, such as the month, and is
// remembered by it.
#include <stdlib.h>

#include "base/decimal.h"
#include "base/text_search.h"
#include "builtins/intl/date_words.h"

enum { MEMORY_SIZE = 64 };

// A record.
typedef struct {
    Cell cell;
    Value part, letter, width;
    String *text;       // of a literal; the pattern of a zone's name
    ValueArray *memory; // pairs of a number and its text; null for a plain number
    IcuResource *namer; // of zones; null until it is needed
} Field;

static int32_t hour_number(int32_t letter, int32_t hour)
{
    int32_t count = letter == 'h' || letter == 'K' ? 12 : 24;
    return hour % count || letter == 'H' || letter == 'K' ? hour % count : count;
}

// Eras have short names, whose first letters tell them apart.
static int32_t era_key(const char *name)
{
    return name ? name[0] << 16 | name[1] << 8 | (name[1] ? name[2] : 0) : 0;
}

// The Hebrew months after the leap month change their names or numbers with it.
static int32_t month_key(const LocalDate *d)
{
    return d->month_code * 2 +
           (d->calendar == CALENDAR_HEBREW && d->month != month_code_number(d->month_code));
}

// It is noon for as long as the smallest field that is shown stays at zero.
static int32_t day_period_key(int32_t clock)
{
    int32_t past_hour = clock % MS_PER_HOUR;
    return clock / MS_PER_HOUR + 24 * ((past_hour >= MS_PER_SECOND) + (past_hour >= MS_PER_MINUTE));
}

// The number that a field shows, or that its text depends on.
static int32_t number_of(const LocalDate *d, const Field *field)
{
    int32_t letter = as_int(field->letter), hour = d->clock / MS_PER_HOUR;
    switch ((PartWord)as_int(field->part)) {
    case PART_era: return era_key(d->era.name);
    case PART_year: return as_int(field->width) == 2 && !field->memory ? d->era.year % 100 : d->era.year;
    case PART_yearName: return d->era.year;
    case PART_relatedYear: return is_chinese(d->calendar) ? d->year : civil_from_days(d->days).year;
    case PART_month: return field->memory ? month_key(d) : d->month;
    case PART_day: return d->day;
    case PART_weekday: return weekday_of(d->days);
    case PART_dayPeriod: return letter == 'a' ? hour / 12 : day_period_key(d->clock);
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

static Value remembered_text(const LocalDate *d, const Field *field)
{
    int32_t number = number_of(d, field);
    Value *entry = &field->memory->items[(uint32_t)number % MEMORY_SIZE * 2];
    if (UNLIKELY(!same_bits(entry[0], from_int(number)))) {
        store_value(d->iso, field->memory, &entry[1], TRY(find_date_word(d, as_int(field->part))));
        entry[0] = from_int(number);
    }
    return entry[1];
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
           : is_only_known_to_icu(d, part) ? ask_icu_for_part(d, part, d->days)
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
    Text shown = TRY_TEXT(sample->iso, ask_icu_for_part(sample, part, sample->days));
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
    LocalDate sample = sample_date(iso, layout);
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
