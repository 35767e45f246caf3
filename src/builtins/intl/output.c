// output.c: collects parts, and turns ICU's nested fields into them.
#include "builtins/intl/output.h"

#include <math.h>

#define AS_WORD(name) #name,
static const char words[][sizeof "exponentSeparator"] = {PART_TYPES(AS_WORD)};

const char *part_word(PartWord word) { return words[word]; }

static uint32_t end_of_part(const Output *out, uint32_t index)
{
    return (uint32_t)as_int(value_list_at(&out->marks, 2 * index));
}

Part part_at(const Output *out, uint32_t index)
{
    int32_t kind = as_int(value_list_at(&out->marks, 2 * index + 1));
    return (Part){
        text_slice(output_text(out), index ? end_of_part(out, index - 1) : 0, end_of_part(out, index)),
        kind >> 8, kind & 0xFF};
}

Value output_add_mark(Output *out, PartWord type)
{
    ValueList *marks = &out->marks;
    uint32_t count = part_count(out);
    Value kind = from_int(VARIANT_PAIR((int32_t)type, (int32_t)out->detail));
    // Only an element of a list can be empty.
    if (type != PART_element && out->text.length == (count ? end_of_part(out, count - 1) : 0))
        return VALUE_UNDEFINED;
    if (type != PART_element && count && same_bits(value_list_at(marks, marks->count - 1), kind))
        marks->count -= 2;
    else if (!marks->storage)
        TRY(value_list_reserve(out->text.iso, marks, 30));
    TRY(value_list_push(out->text.iso, marks, from_int((int32_t)out->text.length)));
    return value_list_push(out->text.iso, marks, kind);
}

Value append_output(Output *out, const Output *other)
{
    if (!out->has_parts)
        return append_part(out, PART_literal, output_text(other));
    PartWord detail = out->detail;
    for (uint32_t i = 0; i < part_count(other); i++) {
        Part part = part_at(other, i);
        out->detail = part.detail;
        TRY(append_part(out, part.type, part.text));
    }
    out->detail = detail;
    return VALUE_UNDEFINED;
}

static Value word_string(Isolate *iso, PartWord word)
{
    IntlCache *cache = intl_cache(iso);
    if (is_hole(cache->part_words[word]))
        STORE(iso, cache, part_words[word], TRY(intern_text(iso, ascii_text(words[word]))));
    return cache->part_words[word];
}

static Value part_object(Isolate *iso, Part part)
{
    Value type = TRY(word_string(iso, part.type)), value = TRY(string_from_text(iso, part.text));
    if (part.detail == NO_DETAIL)
        return from_cell(result_new(iso, RESULT_PART, ARGS(type, value)));
    return from_cell(result_new(iso, part.detail >= PART_startRange ? RESULT_SOURCE_PART : RESULT_UNIT_PART,
                                ARGS(type, value, TRY(word_string(iso, part.detail)))));
}

Value output_finish(Output *out)
{
    if (!out->has_parts || out->text.failed)
        return builder_finish(&out->text);
    Isolate *iso = out->text.iso;
    Object *parts = as_object(TRY(array_with_capacity(iso, part_count(out))));
    for (uint32_t i = 0; i < part_count(out); i++) {
        TRY(poll_interrupts(iso));
        TRY(array_append(iso, parts, TRY(part_object(iso, part_at(out, i)))));
    }
    return from_cell(parts);
}

static PartWord number_part(int32_t field, double number, const FieldContext *context)
{
    switch (field) {
    case UNUM_INTEGER_FIELD: return isnan(number) ? PART_nan : isinf(number) ? PART_infinity : PART_integer;
    case UNUM_FRACTION_FIELD: return PART_fraction;
    case UNUM_DECIMAL_SEPARATOR_FIELD: return PART_decimal;
    case UNUM_GROUPING_SEPARATOR_FIELD: return PART_group;
    case UNUM_EXPONENT_SYMBOL_FIELD: return PART_exponentSeparator;
    case UNUM_EXPONENT_SIGN_FIELD: return PART_exponentMinusSign;
    case UNUM_EXPONENT_FIELD: return PART_exponentInteger;
    case UNUM_CURRENCY_FIELD: return PART_currency;
    case UNUM_PERCENT_FIELD: return context->percent_is_unit ? PART_unit : PART_percentSign;
    case UNUM_SIGN_FIELD: return signbit(number) ? PART_minusSign : PART_plusSign;
    case UNUM_MEASURE_UNIT_FIELD: return PART_unit;
    case UNUM_COMPACT_FIELD: return PART_compact;
    case UNUM_APPROXIMATELY_SIGN_FIELD: return PART_approximatelySign;
    default: return PART_unknown;
    }
}

// The field and the detail of one code unit.
typedef struct {
    uint8_t category, field, detail;
} Paint;

static Value paint_fields(Isolate *iso, const UFormattedValue *value, const FieldContext *context,
                          Paint *paints)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(ucfpos_close) UConstrainedFieldPosition *position = icu.ucfpos_open(&status);
    while (U_SUCCESS(status) && icu.ufmtval_nextPosition(value, position, &status)) {
        int32_t category = icu.ucfpos_getCategory(position, &status),
                field = icu.ucfpos_getField(position, &status);
        int32_t start = 0, end = 0;
        icu.ucfpos_getIndexes(position, &start, &end, &status);
        for (Paint *paint = paints + start; paint < paints + end; paint++) {
            if (category == UFIELD_CATEGORY_NUMBER_RANGE_SPAN ||
                category == UFIELD_CATEGORY_DATE_INTERVAL_SPAN)
                paint->detail = field ? PART_endRange : PART_startRange;
            else if (category == UFIELD_CATEGORY_RELATIVE_DATETIME)
                paint->detail = field == UDAT_REL_NUMERIC_FIELD ? context->unit : paint->detail;
            // An integer's field includes its group separators.
            else if (!paint->category || field != UNUM_INTEGER_FIELD)
                *paint = (Paint){(uint8_t)category, (uint8_t)field, paint->detail};
        }
    }
    return check_icu(iso, status);
}

static PartWord painted_type(Paint paint, const FieldContext *context)
{
    if (paint.category == UFIELD_CATEGORY_NUMBER)
        return number_part(paint.field, context->numbers[paint.detail == PART_endRange], context);
    return paint.category == UFIELD_CATEGORY_DATE ? date_part_of_field(paint.field) : PART_literal;
}

Value append_formatted(Output *out, const UFormattedValue *value, const FieldContext *context)
{
    Isolate *iso = out->text.iso;
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    const UChar *chars = icu.ufmtval_getString(value, &length, &status);
    TRY(check_icu(iso, status));
    Text text = text_utf16(chars, (size_t)length);
    if (!out->has_parts)
        return append_part(out, PART_literal, text);
    Bytes *bytes = bytes_try_new(iso, text.length * sizeof(Paint));
    if (!bytes)
        return VALUE_EXCEPTION;
    Paint *paints = (Paint *)bytes->data;
    TRY(paint_fields(iso, value, context, paints));
    PartWord detail = out->detail;
    for (uint32_t start = 0, end = 0; start < text.length; start = end) {
        while (end < text.length && !memcmp(&paints[end], &paints[start], sizeof(Paint)))
            end++;
        out->detail = paints[start].detail ? paints[start].detail : detail;
        TRY(append_part(out, painted_type(paints[start], context), text_slice(text, start, end)));
    }
    out->detail = detail;
    return VALUE_UNDEFINED;
}

void replace_narrow_spaces(UChar *chars, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        if (chars[i] == u'\u202F')
            chars[i] = ' ';
}

// ICU reports this field, but its headers call it internal.
enum { RELATED_YEAR_FIELD = UDAT_AM_PM_MIDNIGHT_NOON_FIELD - 1 };

PartWord date_part_of_field(UDateFormatField field)
{
    switch ((int)field) {
    case UDAT_ERA_FIELD: return PART_era;
    case UDAT_YEAR_FIELD:
    case UDAT_YEAR_WOY_FIELD:
    case UDAT_EXTENDED_YEAR_FIELD: return PART_year;
    case UDAT_YEAR_NAME_FIELD: return PART_yearName;
    case RELATED_YEAR_FIELD: return PART_relatedYear;
    case UDAT_MONTH_FIELD:
    case UDAT_STANDALONE_MONTH_FIELD: return PART_month;
    case UDAT_DATE_FIELD: return PART_day;
    case UDAT_DAY_OF_WEEK_FIELD:
    case UDAT_DOW_LOCAL_FIELD:
    case UDAT_STANDALONE_DAY_FIELD: return PART_weekday;
    case UDAT_AM_PM_FIELD:
    case UDAT_AM_PM_MIDNIGHT_NOON_FIELD:
    case UDAT_FLEXIBLE_DAY_PERIOD_FIELD: return PART_dayPeriod;
    case UDAT_HOUR_OF_DAY1_FIELD:
    case UDAT_HOUR_OF_DAY0_FIELD:
    case UDAT_HOUR1_FIELD:
    case UDAT_HOUR0_FIELD: return PART_hour;
    case UDAT_MINUTE_FIELD: return PART_minute;
    case UDAT_SECOND_FIELD: return PART_second;
    case UDAT_FRACTIONAL_SECOND_FIELD: return PART_fractionalSecond;
    case UDAT_TIMEZONE_FIELD:
    case UDAT_TIMEZONE_GENERIC_FIELD:
    case UDAT_TIMEZONE_LOCALIZED_GMT_OFFSET_FIELD: return PART_timeZoneName;
    default: return PART_unknown;
    }
}

PartWord date_part_of_letter(uint16_t letter)
{
    // In the order of UDateFormatField.
    static const char letters[] = "GyMdkHmsSEDFwWahKzYeugAZvcLQqVUOXxrbB";
    const char *found = strchr(letters, letter);
    return found ? date_part_of_field((UDateFormatField)(found - letters)) : PART_unknown;
}
