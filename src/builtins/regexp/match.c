// match.c: the methods behind String's match, matchAll, search and split.
#include "builtins/regexp/regexp.h"

typedef struct {
    Object object;
    Object *regexp; // null once done
    String *subject;
    RegExpFlags flags;
} RegExpStringIterator;

static Value match_all_untouched(Isolate *iso, Pattern *pattern, String *subject)
{
    Object *matches = NULL;
    for (uint32_t index = 0;
         index <= string_length(subject) && TRY_BOOL(pattern_match(iso, pattern, subject, index));) {
        const int32_t *bounds = last_match_bounds(iso);
        matches = matches ? matches : array_new(iso);
        TRY(array_append(iso, matches, TRY(group_value(iso, subject, bounds, 0))));
        index = index_after_match(subject, bounds, pattern_flags(pattern));
    }
    return from_object_or_null(matches);
}

// #sec-regexp.prototype-%symbol.match%
Value regexp_prototype_match(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.@@match");
    String *subject = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    RegExpFlags flags = (RegExpFlags)as_int(TRY(regexp_read_flags(iso, regexp, NULL)));
    if (!(flags & REGEXP_GLOBAL))
        return regexp_exec(iso, regexp, subject);
    TRY(regexp_set_last_index(iso, regexp, from_int(0)));
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    if (untouched && pattern_flags(untouched->pattern) == flags)
        return match_all_untouched(iso, untouched->pattern, subject);
    Object *matches = array_new(iso);
    for (Value result; !is_null(result = TRY(regexp_exec(iso, regexp, subject)));)
        TRY(array_append(iso, matches,
                         TRY(regexp_step_past_result(iso, regexp, subject, as_object(result), flags))));
    return array_length(matches) ? from_cell(matches) : VALUE_NULL;
}

// A copy made by the species constructor, with its flags. It is sticky if `is_splitter`.
static Value copy_by_species(Isolate *iso, Object *regexp, bool is_splitter, RegExpFlags *flags)
{
    Value constructor = TRY(species_constructor(iso, regexp, intrinsic(iso, INTRINSIC_RegExp))), letters;
    *flags = (RegExpFlags)as_int(TRY(regexp_read_flags(iso, regexp, &letters)));
    if (is_splitter && !(*flags & REGEXP_STICKY))
        letters = TRY(string_concat(iso, as_string(letters), latin1_strings['y']));
    return construct(iso, constructor, constructor, ARGS(from_cell(regexp), letters));
}

// #sec-regexp-prototype-%symbol.matchall%
Value regexp_prototype_match_all(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.@@matchAll");
    String *subject = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    RegExpFlags flags = untouched ? pattern_flags(untouched->pattern) : 0;
    Object *copy = untouched ? &regexp_object_new(iso, untouched->pattern)->object
                             : as_object(TRY(copy_by_species(iso, regexp, false, &flags)));
    TRY(regexp_set_last_index(iso, copy, TRY(to_length(iso, TRY(object_get(iso, regexp, KEY(lastIndex)))))));
    RegExpStringIterator *iterator =
        builtin_object_new(iso, CLASS_RegExpStringIterator, INTRINSIC_RegExpStringIteratorPrototype);
    iterator->regexp = copy;
    iterator->subject = subject;
    iterator->flags = flags;
    return from_cell(iterator);
}

static Value iterator_step_match(Isolate *iso, Object *object)
{
    RegExpStringIterator *iterator = (RegExpStringIterator *)object;
    Object *regexp = iterator->regexp;
    if (!regexp)
        return VALUE_HOLE;
    Value result = TRY(regexp_exec(iso, regexp, iterator->subject));
    if (is_null(result) || !(iterator->flags & REGEXP_GLOBAL))
        iterator->regexp = NULL;
    else
        TRY(regexp_step_past_result(iso, regexp, iterator->subject, as_object(result), iterator->flags));
    return is_null(result) ? VALUE_HOLE : result;
}

// #sec-%regexpstringiteratorprototype%.next
static Value iterator_next_match(Isolate *iso, Value receiver, Args args)
{
    Value result =
        TRY(iterator_step_match(iso, THIS_OF(RegExpStringIterator, "%RegExpStringIterator%.prototype.next")));
    return from_cell(iterator_result_new(iso, is_hole(result) ? VALUE_UNDEFINED : result, is_hole(result)));
}

// Sets `lastIndex` unless it has that value, and gives what it had.
static Value exchange_last_index(Isolate *iso, Object *regexp, Value index)
{
    Value previous = TRY(object_get(iso, regexp, KEY(lastIndex)));
    if (!TRY_BOOL(same_value(iso, previous, index)))
        TRY(regexp_set_last_index(iso, regexp, index));
    return previous;
}

// #sec-regexp.prototype-%symbol.search%
Value regexp_prototype_search(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.@@search");
    String *subject = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    if (untouched)
        return from_int(
            TRY_BOOL(pattern_match(iso, untouched->pattern, subject, 0)) ? last_match_bounds(iso)[0] : -1);
    Value previous = TRY(exchange_last_index(iso, regexp, from_int(0)));
    Value result = TRY(regexp_exec(iso, regexp, subject));
    TRY(exchange_last_index(iso, regexp, previous));
    return is_null(result) ? from_int(-1) : object_get(iso, as_object(result), KEY(index));
}

// One search does the work of a sticky attempt at each position.
static Value split_untouched(Isolate *iso, Pattern *pattern, String *subject, uint32_t limit)
{
    RegExpFlags flags = pattern_flags(pattern);
    if (flags & REGEXP_STICKY)
        pattern = as_pointer(TRY(pattern_from_source(iso, pattern->source, flags & ~REGEXP_STICKY)));
    Object *parts = array_new(iso);
    uint32_t length = string_length(subject), start = 0;
    if (length == 0 && TRY_BOOL(pattern_match(iso, pattern, subject, 0)))
        return from_cell(parts);
    for (uint32_t index = 0; index < length && array_length(parts) < limit &&
                             TRY_BOOL(pattern_match(iso, pattern, subject, index));) {
        const int32_t *bounds = last_match_bounds(iso);
        if ((uint32_t)bounds[0] == length)
            break;
        if ((uint32_t)bounds[1] != start) {
            TRY(array_append(iso, parts, TRY(string_slice(iso, subject, start, (uint32_t)bounds[0]))));
            for (uint32_t group = 1; group < pattern->group_count && array_length(parts) < limit; group++)
                TRY(array_append(iso, parts, TRY(group_value(iso, subject, bounds, group))));
            start = (uint32_t)bounds[1];
        }
        index = index_after_match(subject, bounds, flags);
    }
    if (array_length(parts) < limit)
        TRY(array_append(iso, parts, TRY(string_slice(iso, subject, start, length))));
    return from_cell(parts);
}

static Value split_by_exec(Isolate *iso, Object *splitter, RegExpFlags flags, String *subject, uint32_t limit)
{
    Object *parts = array_new(iso);
    uint32_t length = string_length(subject), start = 0;
    if (limit == 0 || (length == 0 && !is_null(TRY(regexp_exec(iso, splitter, subject)))))
        return from_cell(parts);
    for (uint32_t index = 0; index < length && array_length(parts) < limit;) {
        TRY(regexp_set_last_index(iso, splitter, from_int((int32_t)index)));
        Value result = TRY(regexp_exec(iso, splitter, subject));
        uint64_t end = is_null(result)
                           ? start
                           : TRY_LENGTH(to_length(iso, TRY(object_get(iso, splitter, KEY(lastIndex)))));
        if (MIN(end, length) == start) {
            index = (uint32_t)advance_string_index(subject, index, flags);
            continue;
        }
        TRY(array_append(iso, parts, TRY(string_slice(iso, subject, start, index))));
        index = start = (uint32_t)MIN(end, length);
        uint64_t group_count =
            array_length(parts) < limit ? TRY_LENGTH(length_of_array_like(iso, as_object(result))) : 0;
        for (uint64_t group = 1; group < group_count && array_length(parts) < limit; group++) {
            TRY(poll_interrupts(iso));
            TRY(array_append(iso, parts, TRY(get_index(iso, as_object(result), group))));
        }
    }
    if (array_length(parts) < limit)
        TRY(array_append(iso, parts, TRY(string_slice(iso, subject, start, length))));
    return from_cell(parts);
}

// #sec-regexp.prototype-%symbol.split%
Value regexp_prototype_split(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.@@split");
    String *subject = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    Value limit = is_undefined(arg(args, 1)) ? from_int(-1) : arg(args, 1);
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    if (untouched && is_int(limit))
        return split_untouched(iso, untouched->pattern, subject, (uint32_t)as_int(limit));
    RegExpFlags flags = 0;
    Object *splitter = as_object(TRY(copy_by_species(iso, regexp, true, &flags)));
    return split_by_exec(iso, splitter, flags, subject, (uint32_t)as_int(TRY(to_int32(iso, limit))));
}

const ClassInfo RegExpStringIterator_class = {
    .size = sizeof(RegExpStringIterator),
    .gc = {.references = REFERENCES(RegExpStringIterator, regexp, subject)},
    .next = iterator_next_match,
    .step = iterator_step_match,
};

static const PropertySpec iterator_properties[] = {
    METHOD(ATOM_next, iterator_next_match, 0),
    TO_STRING_TAG(ATOM_RegExp_String_Iterator),
};

const IntrinsicSpec RegExpStringIteratorPrototype_spec = {PROPERTIES(iterator_properties),
                                                          .parent = INTRINSIC_IteratorPrototype};
