// list_format.c: Intl.ListFormat.
//
// ICU only joins a short sample, whose gaps then serve a list of any length. So a long list polls, and all
// its memory is counted.
#include "builtins/intl/list_format.h"

// As UListFormatterType orders them.
#define TYPES "conjunction disjunction unit"

// Four elements show the first, a middle and the last gap. Spanish and Hebrew choose the last by the few
// characters that follow it.
enum { SAMPLE_COUNT = 4, SAMPLE_LENGTH = 4 };

Value find_list_resource(Isolate *iso, const ResolvedLocale *locale, UListFormatterType type, Width width)
{
    return find_resource(iso, ICU_LIST_FORMAT, locale->icu_id, ascii_text(""),
                         VARIANT_PAIR((int)type, (int)width));
}

// Finds the text before each element, and after the last. It lies in `result`.
static Value find_gaps(Isolate *iso, const UListFormatter *formatter, int32_t count, Text last,
                       UFormattedList *result, Text gaps[SAMPLE_COUNT + 1])
{
    UChar ending[SAMPLE_LENGTH + 1] = u"x";
    for (uint32_t i = 0; i < MIN(last.length, SAMPLE_LENGTH); i++)
        ending[i] = text_at(last, i);
    const UChar *samples[SAMPLE_COUNT] = {u"x", u"x", u"x", ending};
    int32_t lengths[SAMPLE_COUNT] = {1, 1, 1, (int32_t)MAX(MIN(last.length, SAMPLE_LENGTH), 1)}, length = 0,
            done = 0;
    UErrorCode status = U_ZERO_ERROR;
    icu.ulistfmt_formatStringsToResult(formatter, samples + SAMPLE_COUNT - count,
                                       lengths + SAMPLE_COUNT - count, count, result, &status);
    const UFormattedValue *value = icu.ulistfmt_resultAsValue(result, &status);
    const UChar *chars = icu.ufmtval_getString(value, &length, &status);
    CLOSED(ucfpos_close) UConstrainedFieldPosition *position = icu.ucfpos_open(&status);
    TRY(check_icu(iso, status));
    Text text = text_utf16(chars, (size_t)length);
    for (int32_t found = 0, start, end;
         found < count && icu.ufmtval_nextPosition(value, position, &status);) {
        icu.ucfpos_getIndexes(position, &start, &end, &status);
        if (icu.ucfpos_getCategory(position, &status) == UFIELD_CATEGORY_LIST_SPAN) {
            gaps[found++] = text_slice(text, (uint32_t)done, (uint32_t)start);
            done = end;
        }
    }
    gaps[count] = text_slice(text, (uint32_t)done, text.length);
    return check_icu(iso, status);
}

Value append_list(Output *out, IcuResource *resource, uint32_t count, Text last, AppendElement append,
                  const void *context)
{
    if (count < 2)
        return count ? append(out, context, 0) : VALUE_UNDEFINED;
    Isolate *iso = out->text.iso;
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(ulistfmt_closeResult) UFormattedList *result = icu.ulistfmt_openResult(&status);
    TRY(check_icu(iso, status));
    Text gaps[SAMPLE_COUNT + 1] = {0};
    uint32_t sampled = MIN(count, SAMPLE_COUNT);
    TRY(find_gaps(iso, TRY_HANDLE(iso, resource), (int32_t)sampled, last, result, gaps));
    for (uint32_t i = 0; i < count; i++) {
        TRY(poll_interrupts(iso));
        TRY(append_part(out, PART_literal, gaps[i == count - 1 ? sampled - 1 : MIN(i, SAMPLE_COUNT - 2)]));
        TRY(append(out, context, i));
    }
    return append_part(out, PART_literal, gaps[sampled]);
}

// #sec-Intl.ListFormat
static Value list_format_constructor(Isolate *iso, Value receiver, Args args)
{
    ListFormat *format = as_pointer(TRY(service_object_new(iso, SERVICE_ListFormat, args)));
    Options options;
    TRY(negotiate(iso, SERVICE_ListFormat, args, "Intl.ListFormat", &format->base, &options));
    format->type = TRY_CHOICE(iso, options, ATOM_type, TYPES, ULISTFMT_TYPE_AND);
    format->style = TRY_CHOICE(iso, options, ATOM_style, WIDTHS, WIDTH_LONG);
    STORE(iso, format, base.resource,
          (IcuResource *)as_pointer(
              TRY(find_list_resource(iso, format->base.locale, format->type, format->style))));
    return from_cell(format);
}

// #sec-createstringlistfromiterable
static Value collect_strings(Isolate *iso, Value iterable, ValueList *strings)
{
    if (is_undefined(iterable))
        return VALUE_UNDEFINED;
    IteratorRecord record;
    TRY(get_iterator(iso, iterable, &record));
    for (Value item; !is_hole(item = TRY(iterator_step(iso, record)));) {
        if (!is_string(item)) {
            throw_type_error(iso, "Iterable yielded %V which is not a string", item);
            return iterator_close_after_throw(iso, record.iterator);
        }
        TRY(value_list_push(iso, strings, item));
    }
    return VALUE_UNDEFINED;
}

static Value append_string_element(Output *out, const void *strings, uint32_t index)
{
    builder_append_string(&out->text, as_string(value_list_at(strings, index)));
    return end_part(out, PART_element);
}

// Its variant says whether it gives parts.
static Value format_list(Isolate *iso, Value receiver, Args args)
{
    const ListFormat *format = THIS_INTL(ListFormat);
    ValueList strings = {0};
    TRY(collect_strings(iso, arg(args, 0), &strings));
    Text last =
        TRY_TEXT(iso, strings.count ? value_list_at(&strings, strings.count - 1) : ATOM_STRING(empty));
    Output out = output_new(iso, callee_variant(args));
    TRY(append_list(&out, format->base.resource, strings.count, last, append_string_element, &strings));
    return output_finish(&out);
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const ListFormat *format = THIS_INTL(ListFormat);
    Object *resolved = resolved_options_new(iso, &format->base);
    TRY(put_choice(iso, resolved, ATOM_type, TYPES, format->type));
    TRY(put_choice(iso, resolved, ATOM_style, WIDTHS, format->style));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(ListFormat),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD_VARIANT(ATOM_format, format_list, 1, false),
    METHOD_VARIANT(ATOM_formatToParts, format_list, 1, true),
    TO_STRING_TAG(ATOM_Intl_ListFormat),
};

DEFINE_SERVICE(ListFormat, list_format_constructor, 0);
const ClassInfo ListFormat_class = SERVICE_CLASS(ListFormat, base.bound_function);
