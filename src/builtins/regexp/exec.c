// exec.c: one match: `lastIndex`, the result array, and the methods `exec` and `test`.
#include "builtins/regexp/regexp.h"

#include "unicode/unicode.h"

enum { RESULT_INDEX, RESULT_INPUT, RESULT_GROUPS, RESULT_SLOT_COUNT };

Value regexp_set_last_index(Isolate *iso, Object *regexp, Value index)
{
    if (object_class(regexp) != CLASS_RegExp || shape_flags_at(regexp->shape, 0) != WRITABLE)
        return object_set(iso, regexp, KEY(lastIndex), index, OR_THROW);
    object_store_slot(iso, regexp, 0, index);
    return VALUE_TRUE;
}

Value regexp_run(Isolate *iso, RegExpObject *regexp, String *subject)
{
    Value last_index = object_slot(&regexp->object, 0);
    uint64_t start =
        is_int(last_index) ? (uint64_t)MAX(as_int(last_index), 0) : TRY_LENGTH(to_length(iso, last_index));
    Pattern *pattern = regexp->pattern;
    if (!(pattern_flags(pattern) & (REGEXP_GLOBAL | REGEXP_STICKY)))
        return pattern_match(iso, pattern, subject, 0);
    bool found =
        start <= string_length(subject) && TRY_BOOL(pattern_match(iso, pattern, subject, (uint32_t)start));
    TRY(regexp_set_last_index(iso, &regexp->object, from_int(found ? last_match_bounds(iso)[1] : 0)));
    return from_bool(found);
}

Value regexp_named_groups(Isolate *iso, const Pattern *pattern, const Value *values)
{
    if (!pattern->group_keys)
        return VALUE_UNDEFINED;
    Object *groups = object_new(iso, CLASS_Object, NULL);
    for (uint32_t group = 1; group < pattern->group_count; group++) {
        if (is_hole(pattern->group_keys->items[group]))
            continue;
        Key key = key_from_word(pattern->group_keys->items[group]);
        if (shape_find(groups->shape, key) == NOT_FOUND)
            TRY(object_add_property(iso, groups, key, values[group], ALL_ATTRIBUTES));
        else if (!is_undefined(values[group]))
            TRY(object_set(iso, groups, key, values[group], OR_THROW));
    }
    return from_cell(groups);
}

// #sec-makematchindicesindexpairarray
static Value make_indices(Isolate *iso, const Pattern *pattern, const int32_t *bounds)
{
    Object *indices = as_object(TRY(array_with_capacity(iso, pattern->group_count)));
    for (uint32_t group = 0; group < pattern->group_count; group++, bounds += 2) {
        Value pair = bounds[0] < 0
                         ? VALUE_UNDEFINED
                         : TRY(array_from_values(iso, ARGS(from_int(bounds[0]), from_int(bounds[1]))));
        TRY(array_append(iso, indices, pair));
    }
    Value groups = TRY(regexp_named_groups(iso, pattern, indices->elements->items));
    TRY(object_add_property(iso, indices, KEY(groups), groups, ALL_ATTRIBUTES));
    return from_cell(indices);
}

static void *make_result_shape(Isolate *iso)
{
    Shape *shape = shape_root(iso, CLASS_Array, intrinsic(iso, INTRINSIC_ArrayPrototype), RESULT_SLOT_COUNT);
    shape = shape_add(iso, shape, KEY(index), ALL_ATTRIBUTES);
    shape = shape_add(iso, shape, KEY(input), ALL_ATTRIBUTES);
    return shape_add(iso, shape, KEY(groups), ALL_ATTRIBUTES);
}

// Of the last match.
static Value make_result(Isolate *iso, const Pattern *pattern, String *subject)
{
    const int32_t *bounds = last_match_bounds(iso);
    Object *result = object_with_shape(iso, realm_cached(iso, CACHE_match_result_shape, make_result_shape));
    Value *slots = object_inline_slots(result);
    slots[RESULT_INDEX] = from_int(bounds[0]);
    slots[RESULT_INPUT] = from_cell(subject);
    slots[RESULT_GROUPS] = VALUE_UNDEFINED;
    TRY(elements_reserve(iso, result, pattern->group_count));
    Elements *elements = result->elements;
    for (uint32_t group = 0; group < pattern->group_count; group++) {
        elements_store(iso, elements, group, TRY(group_value(iso, subject, bounds, group)));
        elements->length++;
    }
    if (pattern->group_keys)
        store_value(iso, result, &slots[RESULT_GROUPS],
                    TRY(regexp_named_groups(iso, pattern, elements->items)));
    if (pattern_flags(pattern) & REGEXP_HAS_INDICES)
        TRY(object_add_property(iso, result, KEY(indices), TRY(make_indices(iso, pattern, bounds)),
                                ALL_ATTRIBUTES));
    return from_cell(result);
}

static Value builtin_exec(Isolate *iso, RegExpObject *regexp, String *subject)
{
    return TRY_BOOL(regexp_run(iso, regexp, subject)) ? make_result(iso, regexp->pattern, subject)
                                                      : VALUE_NULL;
}

Value regexp_exec(Isolate *iso, Object *regexp, String *subject)
{
    Value receiver = from_cell(regexp);
    Value exec =
        as_untouched_regexp(iso, receiver) ? VALUE_UNDEFINED : TRY(object_get(iso, regexp, KEY(exec)));
    if (!is_callable(exec))
        return builtin_exec(iso, THIS_OF(RegExp, "RegExp.prototype.exec"), subject);
    TRY(poll_interrupts(iso));
    Value result = TRY(CALL(iso, exec, receiver, from_cell(subject)));
    return is_object(result) || is_null(result)
               ? result
               : throw_type_error(iso, "RegExp exec method returned something other than an Object or null");
}

uint64_t advance_string_index(const String *subject, uint64_t index, RegExpFlags flags)
{
    if (!(flags & REGEXP_EITHER_UNICODE) || index >= string_length(subject))
        return index + 1;
    return index + utf16_width(text_code_point_at(flat_text(subject), (uint32_t)index));
}

Value regexp_step_past_result(Isolate *iso, Object *regexp, String *subject, Object *result,
                              RegExpFlags flags)
{
    Value matched = TRY(to_string(iso, TRY(get_index(iso, result, 0))));
    if (string_length(as_string(matched)) == 0) {
        uint64_t index = TRY_LENGTH(to_length(iso, TRY(object_get(iso, regexp, KEY(lastIndex)))));
        TRY(regexp_set_last_index(iso, regexp,
                                  from_int64((int64_t)advance_string_index(subject, index, flags))));
    }
    return matched;
}

// #sec-regexp.prototype.exec
Value regexp_prototype_exec(Isolate *iso, Value receiver, Args args)
{
    RegExpObject *regexp = THIS_OF(RegExp, "RegExp.prototype.exec");
    return builtin_exec(iso, regexp, as_string(TRY(to_flat_string(iso, arg(args, 0)))));
}

// #sec-regexp.prototype.test
Value regexp_prototype_test(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.test");
    String *subject = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    if (as_untouched_regexp(iso, receiver))
        return regexp_run(iso, (RegExpObject *)regexp, subject);
    return from_bool(!is_null(TRY(regexp_exec(iso, regexp, subject))));
}
