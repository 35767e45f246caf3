// date_range.c: formats a range of dates, with ICU's interval patterns.
#include "base/text_search.h"
#include "builtins/intl/date_words.h"

static Value find_range_resource(Isolate *iso, const DateLayout *layout, HourCycle cycle)
{
    // The identifier always has keywords already.
    Value locale = TRY(format_string(iso, "%T;hours=%T", flat_text(layout->formatter->locale),
                                     choice_text(HOUR_CYCLES, cycle)));
    return find_resource(iso, ICU_DATE_RANGE_FORMAT, as_string(locale),
                         TRY_TEXT(iso, skeleton_of_pattern(iso, flat_text(layout->pattern))), 0);
}

// ICU needs the zone only for its name.
static Value calendar_at(Isolate *iso, const DateLayout *layout, ZonedTime when, int index)
{
    if (options_of_pattern(flat_text(layout->pattern)).components[COMPONENT_ZONE_NAME] == NO_CHOICE)
        when = (ZonedTime){when.time + as_int(TRY(offset_of(iso, when))), NULL};
    return find_icu_calendar(iso, layout->formatter->locale, when, index);
}

static bool has_two_dates(const Output *out)
{
    for (uint32_t i = 0; i < part_count(out); i++)
        if (part_at(out, i).detail != PART_shared)
            return true;
    return false;
}

static Value append_both_dates(Output *out, DateLayout *layout, const ZonedTime range[2])
{
    out->detail = PART_startRange;
    TRY(append_date(out, layout, range[0]));
    out->detail = PART_shared;
    TRY(append_part(out, PART_literal, text_utf16(u"\u2009\u2013\u2009", 3)));
    out->detail = PART_endRange;
    return append_date(out, layout, range[1]);
}

Value append_date_range(Output *out, DateLayout *layout, HourCycle cycle, const ZonedTime range[2])
{
    Isolate *iso = out->text.iso;
    const UDateIntervalFormat *formatter =
        TRY_HANDLE(iso, as_pointer(TRY(find_range_resource(iso, layout, cycle))));
    const IcuResource *start = as_pointer(TRY(calendar_at(iso, layout, range[0], 0)));
    const IcuResource *end = as_pointer(TRY(calendar_at(iso, layout, range[1], 1)));
    // Bare offsets stand in for a zone that ICU does not know well, and it refuses a range from one to
    // another.
    if (!text_equals(flat_text(start->text), flat_text(end->text)))
        return append_both_dates(out, layout, range);
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(udtitvfmt_closeResult) UFormattedDateInterval *result = icu.udtitvfmt_openResult(&status);
    icu.udtitvfmt_formatCalendarToResult(formatter, start->handle, end->handle, result, &status);
    TRY(check_icu(iso, status));
    Output both = output_new(iso, true);
    out->detail = both.detail = PART_shared;
    TRY(append_formatted(&both, icu.udtitvfmt_resultAsValue(result, &status), &(FieldContext){0}));
    if (both.text.failed)
        return output_finish(&both);
    if (both.text.is_wide)
        replace_narrow_spaces(both.text.chars, both.text.length);
    return has_two_dates(&both) ? append_output(out, &both) : append_date(out, layout, range[0]);
}
