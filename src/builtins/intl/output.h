// output.h: formatted text that becomes either a string or an array of parts, by the same code.
#pragma once

#include "builtins/intl/service.h"

// clang-format off
#define PART_TYPES(X) \
    X(literal) X(element) X(integer) X(group) X(decimal) X(fraction) X(minusSign) X(plusSign) X(percentSign) \
    X(currency) X(unit) X(compact) X(exponentSeparator) X(exponentMinusSign) X(exponentInteger) X(nan) \
    X(infinity) X(approximatelySign) X(weekday) X(era) X(relatedYear) X(yearName) X(dayPeriod) \
    X(fractionalSecond) X(timeZoneName) X(unknown) \
    /* Units, as TimeUnit orders them. */ \
    X(year) X(month) X(week) X(day) X(hour) X(minute) X(second) X(millisecond) X(microsecond) X(nanosecond) \
    X(quarter) \
    /* Sources. */ \
    X(startRange) X(endRange) X(shared)
// clang-format on
#define AS_PART_TYPE(name) PART_##name,

// Every word that a part can hold: its type, and its detail, which is a unit or a source.
typedef enum { PART_TYPES(AS_PART_TYPE) PART_WORD_COUNT, NO_DETAIL = PART_literal } PartWord;
_Static_assert((int)PART_WORD_COUNT <= (int)MAX_PART_WORDS, "the cache has room for each");

typedef struct {
    StringBuilder text;
    bool has_parts;
    PartWord detail; // of the parts that follow
    ValueList marks; // for each part: where it ends, then its type and detail
} Output;

static inline Output output_new(Isolate *iso, bool has_parts)
{
    return (Output){{.iso = iso}, .has_parts = has_parts};
}

static inline Text output_text(const Output *out)
{
    return (Text){{out->text.chars}, out->text.length, out->text.is_wide};
}

Value output_add_mark(Output *out, PartWord type);
// Makes a part of the text since the last, or adds it to that if they are alike. Can fail.
static inline Value end_part(Output *out, PartWord type)
{
    return out->has_parts ? output_add_mark(out, type) : VALUE_UNDEFINED;
}
static inline Value append_part(Output *out, PartWord type, Text text)
{
    builder_append_text(&out->text, text);
    return end_part(out, type);
}
Value append_output(Output *out, const Output *other);
Value output_finish(Output *out);

typedef struct {
    Text text;
    PartWord type, detail;
} Part;

static inline uint32_t part_count(const Output *out) { return out->marks.count / 2; }
Part part_at(const Output *out, uint32_t index);
const char *part_word(PartWord word);

// What ICU's fields leave unsaid about the numbers in a result.
typedef struct {
    double numbers[2]; // the second is the end of a range
    bool percent_is_unit;
    PartWord unit; // the detail of the parts of a relative time's number
} FieldContext;

// A span of a range gives its parts their source. Others keep the detail that `out` has.
Value append_formatted(Output *out, const UFormattedValue *value, const FieldContext *context);
// Makes ordinary spaces of the narrow ones that ICU puts into times, as V8 does: too many scripts parse them.
void replace_narrow_spaces(UChar *chars, uint32_t length);
PartWord date_part_of_field(UDateFormatField field);
// Of a letter in a date pattern.
PartWord date_part_of_letter(uint16_t letter);
