// segmenter.c: Intl.Segmenter, its Segments and their iterators.
//
// Segmenters of one locale and granularity share one of ICU's break iterators. Segments take turns at it: one
// whose turn has passed gives it its text again.
//
// ICU sees only a window of a long text. It cannot poll, and for scripts without spaces it takes uncounted
// memory in proportion to what it sees.
#include "builtins/intl/service.h"
#include "vm/long_pass.h"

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

// A boundary counts if the window has this much text on both sides of it, or all that there is.
enum { CONTEXT_LENGTH = 2048, WINDOW_REACH = 8 * CONTEXT_LENGTH };

typedef struct {
    uint32_t start, end;
} Span;

static Value move_window(Isolate *iso, Segments *segments, Span span, bool is_anchored)
{
    IcuResource *resource = segments->segmenter->base.resource;
    Text text = text_slice(flat_text(segments->string), span.start, span.end);
    bool is_usable = text.is_wide && text.length == string_length(segments->string);
    STORE(iso, segments, window, is_usable ? segments->string : as_string(TRY(widen(iso, text))));
    segments->window_start = span.start;
    segments->is_anchored = is_anchored || !span.start;
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaks = TRY_HANDLE(iso, resource);
    segments->turn = ++resource->state;
    icu.ubrk_setText(breaks, segments->window->chars, (int32_t)text.length, &status);
    return check_icu(iso, status);
}

// Leaves the break iterator at the segment's end. False if the window is too small to be sure.
static bool find_in_window(const Segments *segments, uint32_t position, bool is_start, Span *segment)
{
    UBreakIterator *breaks = segments->segmenter->base.resource->handle;
    int32_t start = (int32_t)(position - segments->window_start),
            length = (int32_t)string_length(segments->window);
    if (start < 0 || start >= length)
        return false;
    if (!is_start)
        start = icu.ubrk_preceding(breaks, icu.ubrk_following(breaks, start));
    int32_t end =
        icu.ubrk_current(breaks) == start ? icu.ubrk_next(breaks) : icu.ubrk_following(breaks, start);
    // ICU finds no boundary only if it has run out of memory.
    if (start < 0 || end <= start) {
        start = (int32_t)(position - segments->window_start);
        end = length;
    }
    *segment = (Span){segments->window_start + (uint32_t)start, segments->window_start + (uint32_t)end};
    return (segments->is_anchored || start >= CONTEXT_LENGTH) &&
           (end + CONTEXT_LENGTH <= length ||
            segments->window_start + (uint32_t)length == string_length(segments->string));
}

// #sec-findboundary, in both directions. `is_start` says that `position` is known to be a boundary.
static Value find_segment(Isolate *iso, Segments *segments, uint32_t position, bool is_start, Span *segment)
{
    // A window that grew for one long segment is not used again.
    bool has_window = segments->turn && segments->turn == segments->segmenter->base.resource->state &&
                      string_length(segments->window) <= 2 * WINDOW_REACH;
    for (uint32_t reach = WINDOW_REACH; !has_window || !find_in_window(segments, position, is_start, segment);
         reach *= 2) {
        TRY(poll_if_long(iso, reach));
        Span span = {is_start ? position : position - MIN(position, reach),
                     MIN(position + reach, string_length(segments->string))};
        TRY(move_window(iso, segments, span, is_start));
        has_window = true;
    }
    return VALUE_UNDEFINED;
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

// #sec-createsegmentdataobject, for the segment that was found last.
static Value segment_data(Isolate *iso, const Segments *segments, Span segment)
{
    const Segmenter *segmenter = segments->segmenter;
    bool has_words = segmenter->granularity == WORD;
    bool is_word =
        has_words && icu.ubrk_getRuleStatus(segmenter->base.resource->handle) >= UBRK_WORD_NONE_LIMIT;
    Value values[] = {TRY(string_slice(iso, segments->string, segment.start, segment.end)),
                      from_int((int32_t)segment.start), from_cell(segments->string), from_bool(is_word)};
    return from_cell(result_new(iso, has_words ? RESULT_WORD : RESULT_SEGMENT,
                                (Args){values, ARRAY_LENGTH(values) - !has_words}));
}

// #sec-%intlsegmentsprototype%.containing
static Value segments_containing(Isolate *iso, Value receiver, Args args)
{
    Segments *segments = THIS_OF(Segments, "%Segments.prototype%.containing");
    double position = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    if (position < 0 || position >= string_length(segments->string))
        return VALUE_UNDEFINED;
    Span segment;
    TRY(find_segment(iso, segments, (uint32_t)position, false, &segment));
    return segment_data(iso, segments, segment);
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
    Segments *segments = iterator->segments;
    if (iterator->index == string_length(segments->string))
        return VALUE_HOLE;
    Span segment = {iterator->index, iterator->index + 1};
    if (!is_lone_character(segments, segment.start))
        TRY(find_segment(iso, segments, segment.start, true, &segment));
    iterator->index = segment.end;
    return segment_data(iso, segments, segment);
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
                                  .gc.references = REFERENCES(Segments, segmenter, window)};
const ClassInfo SegmentIterator_class = {.size = sizeof(SegmentIterator),
                                         .gc.references = REFERENCES(SegmentIterator, segments, segments),
                                         .next = iterator_next,
                                         .step = step};
