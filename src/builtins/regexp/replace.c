// replace.c: the method behind String's replace and replaceAll for patterns.
#include "builtins/regexp/replacement.h"

enum { INLINE_BOUNDS = 128 };

// Makes the `groups` object only if the replacement could look at it.
static Value add_match(Isolate *iso, Replacement *replacement, const Pattern *pattern, const int32_t *bounds)
{
    ReplacedMatch match = {(uint32_t)bounds[0], pattern->group_count, .bounds = bounds,
                           .named_groups = VALUE_UNDEFINED};
    if (!pattern->group_keys || replacement->is_literal)
        return replacement_add(replacement, &match);
    ValueList values = {0};
    for (uint32_t group = 0; group < pattern->group_count; group++)
        TRY(value_list_push(iso, &values, TRY(group_value(iso, replacement->subject, bounds, group))));
    match.bounds = NULL;
    match.values = values.storage->items;
    match.named_groups = TRY(regexp_named_groups(iso, pattern, match.values));
    return replacement_add(replacement, &match);
}

static Value replace_all_with_string(Isolate *iso, Replacement *replacement, Pattern *pattern)
{
    String *subject = replacement->subject;
    for (uint32_t index = 0;
         index <= string_length(subject) && TRY_BOOL(pattern_match(iso, pattern, subject, index));) {
        const int32_t *bounds = last_match_bounds(iso);
        index = index_after_match(subject, bounds, pattern_flags(pattern));
        TRY(add_match(iso, replacement, pattern, bounds));
    }
    return VALUE_UNDEFINED;
}

// All matching comes before the first call, as the legacy statics can tell.
static Value replace_all_with_function(Isolate *iso, Replacement *replacement, Pattern *pattern)
{
    String *subject = replacement->subject;
    int32_t inline_bounds[INLINE_BOUNDS], *found = inline_bounds;
    size_t count = 0, capacity = INLINE_BOUNDS;
    for (uint32_t index = 0;
         index <= string_length(subject) && TRY_BOOL(pattern_match(iso, pattern, subject, index));) {
        size_t needed = count + 2 * pattern->group_count;
        if (needed > capacity) {
            Bytes *grown = bytes_try_new(iso, (capacity = 2 * needed) * sizeof *found);
            if (!grown)
                return VALUE_EXCEPTION;
            found = memcpy(grown->data, found, count * sizeof *found);
        }
        memcpy(found + count, last_match_bounds(iso), (needed - count) * sizeof *found);
        index = index_after_match(subject, found + count, pattern_flags(pattern));
        count = needed;
    }
    for (size_t i = 0; i < count; i += 2 * pattern->group_count)
        TRY(add_match(iso, replacement, pattern, found + i));
    return VALUE_UNDEFINED;
}

static Value replace_untouched(Isolate *iso, Replacement *replacement, RegExpObject *regexp)
{
    Pattern *pattern = regexp->pattern;
    if (!(pattern_flags(pattern) & REGEXP_GLOBAL)) {
        bool found = TRY_BOOL(regexp_run(iso, regexp, replacement->subject));
        return found ? add_match(iso, replacement, pattern, last_match_bounds(iso)) : VALUE_UNDEFINED;
    }
    object_store_slot(iso, &regexp->object, 0, from_int(0));
    return is_string(replacement->with) ? replace_all_with_string(iso, replacement, pattern)
                                        : replace_all_with_function(iso, replacement, pattern);
}

static Value add_result(Isolate *iso, Replacement *replacement, Object *result)
{
    uint64_t group_count = TRY_LENGTH(length_of_array_like(iso, result));
    ValueList values = {0};
    TRY(value_list_push(iso, &values, TRY(to_flat_string(iso, TRY(get_index(iso, result, 0))))));
    double position = TRY_NUMBER(to_integer_or_infinity(iso, TRY(object_get(iso, result, KEY(index)))));
    for (uint64_t group = 1; group < group_count; group++) {
        TRY(poll_interrupts(iso));
        Value value = TRY(get_index(iso, result, group));
        TRY(value_list_push(iso, &values, is_undefined(value) ? value : TRY(to_flat_string(iso, value))));
    }
    Value named_groups = TRY(object_get(iso, result, KEY(groups)));
    if (is_string(replacement->with) && !is_undefined(named_groups))
        named_groups = TRY(to_object(iso, named_groups));
    position = MIN(MAX(position, 0), string_length(replacement->subject));
    return replacement_add(replacement,
                           &(ReplacedMatch){(uint32_t)position, values.count, .values = values.storage->items,
                                            .named_groups = named_groups});
}

static Value replace_by_exec(Isolate *iso, Replacement *replacement, Object *regexp)
{
    RegExpFlags flags = (RegExpFlags)as_int(TRY(regexp_read_flags(iso, regexp, NULL)));
    if (flags & REGEXP_GLOBAL)
        TRY(regexp_set_last_index(iso, regexp, from_int(0)));
    ValueList results = {0};
    for (Value result; !is_null(result = TRY(regexp_exec(iso, regexp, replacement->subject)));) {
        TRY(value_list_push(iso, &results, result));
        if (!(flags & REGEXP_GLOBAL))
            break;
        TRY(regexp_step_past_result(iso, regexp, replacement->subject, as_object(result), flags));
    }
    for (uint32_t i = 0; i < results.count; i++)
        TRY(add_result(iso, replacement, as_object(value_list_at(&results, i))));
    return VALUE_UNDEFINED;
}

// #sec-regexp.prototype-%symbol.replace%
Value regexp_prototype_replace(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.@@replace");
    Replacement replacement;
    TRY(replacement_start(iso, &replacement, as_string(TRY(to_flat_string(iso, arg(args, 0)))),
                          arg(args, 1)));
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    TRY(untouched ? replace_untouched(iso, &replacement, untouched)
                  : replace_by_exec(iso, &replacement, regexp));
    return replacement_finish(&replacement);
}
