// segmenter.c: Intl.Segmenter, its Segments and their iterators.
//
// Segmenters of one locale and granularity share one of ICU's break iterators. Segments take turns at it: one
// whose turn has passed gives it its text again.
#include "builtins/intl/service.h"

#define GRANULARITIES "grapheme word sentence"
enum { GRAPHEME, WORD, SENTENCE };

// #sec-intl.segmenter
static Value segmenter_constructor(Isolate *iso, Value receiver, Args args)
{
    static const uint8_t types[] = {UBRK_CHARACTER, UBRK_WORD, UBRK_SENTENCE};
    Segmenter *segmenter = as_pointer(TRY(service_object_new(iso, SERVICE_Segmenter, args)));
    Options options;
    TRY(negotiate(iso, SERVICE_Segmenter, args, "Intl.Segmenter", &segmenter->base, &options));
    segmenter->granularity = TRY_CHOICE(iso, options, ATOM_granularity, GRANULARITIES, GRAPHEME);
    STORE(iso, segmenter, base.resource,
          TRY_RESOURCE(iso, ICU_BREAK_ITERATOR, segmenter->base.locale->icu_id, ascii_text(""),
                       types[segmenter->granularity]));
    return from_cell(segmenter);
}

static Value segmenter_segment(Isolate *iso, Value receiver, Args args)
{
    Segmenter *segmenter = THIS_INTL(Segmenter);
    String *string = as_string(TRY(string_flatten(iso, as_string(TRY(to_string(iso, arg(args, 0)))))));
    Segments *segments = builtin_object_new(iso, CLASS_Segments, INTRINSIC_SegmentsPrototype);
    segments->segmenter = segmenter;
    segments->string = string;
    return from_cell(segments);
}

// Gives the resource, with this text in its break iterator.
static Value take_turn(Isolate *iso, Segments *segments)
{
    IcuResource *resource = segments->segmenter->base.resource;
    if (LIKELY(resource->handle && resource->state == segments->turn && segments->turn))
        return from_cell(resource);
    Text text = flat_text(segments->string);
    if (!segments->wide_string)
        STORE(iso, segments, wide_string, text.is_wide ? segments->string : as_string(TRY(widen(iso, text))));
    UErrorCode status = U_ZERO_ERROR;
    icu.ubrk_setText(TRY_HANDLE(iso, resource), segments->wide_string->chars, (int32_t)text.length, &status);
    TRY(check_icu(iso, status));
    segments->turn = ++resource->state;
    return from_cell(resource);
}

// Below the combining marks, only a carriage return joins what follows it.
static bool is_lone_character(const Segments *segments, uint32_t index)
{
    enum { FIRST_COMBINING_MARK = 0x300 };
    Text text = flat_text(segments->string);
    uint16_t c = text_at(text, index), next = index + 1 < text.length ? text_at(text, index + 1) : 0;
    return segments->segmenter->granularity == GRAPHEME && c < FIRST_COMBINING_MARK &&
           next < FIRST_COMBINING_MARK && c != '\r';
}

// #sec-createsegmentdataobject, for the segment that starts at `*index`. Moves that to its end.
static Value take_segment(Isolate *iso, Segments *segments, uint32_t *index)
{
    uint32_t start = *index, end = start + 1;
    Value is_word = VALUE_HOLE;
    if (!is_lone_character(segments, start)) {
        UBreakIterator *breaks = ((IcuResource *)as_pointer(TRY(take_turn(iso, segments))))->handle;
        end = (uint32_t)(icu.ubrk_current(breaks) == (int32_t)start
                             ? icu.ubrk_next(breaks)
                             : icu.ubrk_following(breaks, (int32_t)start));
        if (segments->segmenter->granularity == WORD)
            is_word = from_bool(icu.ubrk_getRuleStatus(breaks) >= UBRK_WORD_NONE_LIMIT);
        if (end <= start || end > string_length(segments->string))
            return throw_icu_error(iso, U_MEMORY_ALLOCATION_ERROR);
    }
    *index = end;
    Value values[] = {TRY(string_slice(iso, segments->string, start, end)), from_int((int32_t)start),
                      from_cell(segments->string), is_word};
    return from_cell(result_new(iso, is_hole(is_word) ? RESULT_SEGMENT : RESULT_WORD,
                                (Args){values, ARRAY_LENGTH(values) - is_hole(is_word)}));
}

// #sec-%intlsegmentsprototype%.containing
static Value segments_containing(Isolate *iso, Value receiver, Args args)
{
    Segments *segments = THIS_OF(Segments, "%Segments.prototype%.containing");
    double position = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (position < 0 || position >= string_length(segments->string))
        return VALUE_UNDEFINED;
    UBreakIterator *breaks = ((IcuResource *)as_pointer(TRY(take_turn(iso, segments))))->handle;
    uint32_t start = (uint32_t)icu.ubrk_preceding(breaks, icu.ubrk_following(breaks, (int32_t)position));
    return take_segment(iso, segments, &start);
}

static Value segments_iterator(Isolate *iso, Value receiver, Args args)
{
    Segments *segments = THIS_OF(Segments, "%Segments.prototype%[Symbol.iterator]");
    SegmentIterator *iterator =
        builtin_object_new(iso, CLASS_SegmentIterator, INTRINSIC_SegmentIteratorPrototype);
    iterator->segments = segments;
    return from_cell(iterator);
}

static Value step(Isolate *iso, Object *object)
{
    SegmentIterator *iterator = (SegmentIterator *)object;
    return iterator->index < string_length(iterator->segments->string)
               ? take_segment(iso, iterator->segments, &iterator->index)
               : VALUE_HOLE;
}

static Value iterator_next(Isolate *iso, Value receiver, Args args)
{
    Value segment = TRY(step(iso, THIS_OF(SegmentIterator, "%SegmentIterator%.prototype.next")));
    return from_cell(
        iterator_result_new(iso, is_hole(segment) ? VALUE_UNDEFINED : segment, is_hole(segment)));
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const Segmenter *segmenter = THIS_INTL(Segmenter);
    Object *resolved = resolved_options_new(iso, &segmenter->base);
    TRY(put_choice(iso, resolved, ATOM_granularity, GRANULARITIES, segmenter->granularity));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Segmenter),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD(ATOM_segment, segmenter_segment, 1),
    TO_STRING_TAG(ATOM_Intl_Segmenter),
};
static const PropertySpec segments_properties[] = {
    METHOD(ATOM_containing, segments_containing, 1),
    METHOD(SYM_iterator, segments_iterator, 0),
};
static const PropertySpec iterator_properties[] = {
    METHOD(ATOM_next, iterator_next, 0),
    TO_STRING_TAG(ATOM_Segmenter_String_Iterator),
};

DEFINE_SERVICE(Segmenter, segmenter_constructor, 0);
const IntrinsicSpec SegmentsPrototype_spec = {PROPERTIES(segments_properties)};
const IntrinsicSpec SegmentIteratorPrototype_spec = {PROPERTIES(iterator_properties),
                                                     .parent = INTRINSIC_IteratorPrototype};

const ClassInfo Segmenter_class = SERVICE_CLASS(Segmenter, base.bound_function);
const ClassInfo Segments_class = {.size = sizeof(Segments),
                                  .gc.references = REFERENCES(Segments, segmenter, wide_string)};
const ClassInfo SegmentIterator_class = {.size = sizeof(SegmentIterator),
                                         .gc.references = REFERENCES(SegmentIterator, segments, segments),
                                         .next = iterator_next,
                                         .step = step};
