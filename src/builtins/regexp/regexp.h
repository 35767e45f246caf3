// regexp.h: what the RegExp builtins share with each other and with String's.
//
// Each method has a path by the specification, through `exec` and result objects, and one for untouched
// objects, which reads the bounds of each match directly.
#pragma once

#include "builtins/builtins.h"
#include "vm/regexp_object.h"

// The object, if no script could tell which of its properties a builtin reads; otherwise null.
static ALWAYS_INLINE RegExpObject *as_untouched_regexp(Isolate *iso, Value v)
{
    RegExpObject *regexp = as_object_of(v, CLASS_RegExp);
    bool is_untouched = regexp &&
                        same_bits(from_cell(regexp->object.shape), iso->realm->caches[CACHE_regexp_shape]) &&
                        assumption_holds(iso, ASSUME_REGEXP) && is_int(*(Value *)(regexp + 1));
    return is_untouched ? regexp : NULL;
}

// Any object is a receiver for most methods.
#define THIS_OBJECT(method)                    \
    (is_object(receiver) ? as_object(receiver) \
                         : as_object(TRY(throw_incompatible_receiver(iso, method, receiver))))

// A group of a match: a string, or undefined.
static inline Value group_value(Isolate *iso, String *subject, const int32_t *bounds, uint32_t group)
{
    int32_t start = bounds[2 * group], end = bounds[2 * group + 1];
    return start < 0 ? VALUE_UNDEFINED : string_slice(iso, subject, (uint32_t)start, (uint32_t)end);
}

// Gives a flat string.
static inline Value to_flat_string(Isolate *iso, Value v)
{
    return string_flatten(iso, as_string(TRY(to_string(iso, v))));
}

// regexp.c
// #sec-isregexp: true, false or a failure.
Value is_regexp(Isolate *iso, Value v);
// #sec-regexpcreate
Value regexp_create(Isolate *iso, Value source, RegExpFlags flags);
// The flags whose letters are in the string that the `flags` property gives, as an int32.
Value regexp_read_flags(Isolate *iso, Object *regexp, Value *string);

// exec.c. Subjects are flat.
Value regexp_set_last_index(Isolate *iso, Object *regexp, Value index);
// #sec-regexpbuiltinexec up to its result: true, false or a failure. It runs `regexp->pattern`.
Value regexp_run(Isolate *iso, RegExpObject *regexp, String *subject);
// #sec-regexpexec
Value regexp_exec(Isolate *iso, Object *regexp, String *subject);
// The `groups` of a match whose groups have these values.
Value regexp_named_groups(Isolate *iso, const Pattern *pattern, const Value *values);
// #sec-advancestringindex
uint64_t advance_string_index(const String *subject, uint64_t index, RegExpFlags flags);
// Where a global search goes on after a match. It may lie past the end.
static inline uint32_t index_after_match(const String *subject, const int32_t *bounds, RegExpFlags flags)
{
    return bounds[0] < bounds[1] ? (uint32_t)bounds[1]
                                 : (uint32_t)advance_string_index(subject, (uint32_t)bounds[1], flags);
}
// Gives the matched string of a result, after moving `lastIndex` on if that is empty.
Value regexp_step_past_result(Isolate *iso, Object *regexp, String *subject, Object *result,
                              RegExpFlags flags);
Value regexp_prototype_exec(Isolate *iso, Value receiver, Args args);
Value regexp_prototype_test(Isolate *iso, Value receiver, Args args);

// The methods under well-known symbols. They read no header of `args`.
Value regexp_prototype_match(Isolate *iso, Value receiver, Args args);
Value regexp_prototype_match_all(Isolate *iso, Value receiver, Args args);
Value regexp_prototype_replace(Isolate *iso, Value receiver, Args args);
Value regexp_prototype_search(Isolate *iso, Value receiver, Args args);
Value regexp_prototype_split(Isolate *iso, Value receiver, Args args);

// escape.c
Value regexp_escape(Isolate *iso, Value receiver, Args args);
// #sec-escaperegexppattern
Value regexp_escape_source(Isolate *iso, String *source);
