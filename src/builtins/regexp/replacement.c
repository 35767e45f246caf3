// replacement.c: replacer functions and `$` templates, for strings and patterns alike.
#include "builtins/regexp/replacement.h"

#include "base/text_search.h"
#include "unicode/unicode.h"

enum {
    INLINE_ARGUMENTS = 16,
    MIN_SHARED_LENGTH = 256, // a tail this long is joined on and not copied, if it is most of the result
};

Value replacement_start(Isolate *iso, Replacement *replacement, String *subject, Value with)
{
    bool is_function = is_callable(with);
    if (!is_function)
        with = TRY(to_flat_string(iso, with));
    *replacement = (Replacement){
        .builder = {.iso = iso},
        .subject = subject,
        .with = with,
        .is_literal = !is_function && text_find_unit(flat_text(as_string(with)), '$', 0) == TEXT_NOT_FOUND,
    };
    return VALUE_UNDEFINED;
}

static Text group_text(const Replacement *replacement, const ReplacedMatch *match, uint32_t group)
{
    Text subject = flat_text(replacement->subject);
    if (!match->bounds)
        return is_undefined(match->values[group]) ? text_slice(subject, 0, 0)
                                                  : flat_text(as_string(match->values[group]));
    const int32_t *bounds = match->bounds + 2 * group;
    return bounds[0] < 0 ? text_slice(subject, 0, 0)
                         : text_slice(subject, (uint32_t)bounds[0], (uint32_t)bounds[1]);
}

static Value call_replacer(Replacement *replacement, const ReplacedMatch *match)
{
    Isolate *iso = replacement->builder.iso;
    uint32_t count = match->group_count + 2 + !is_undefined(match->named_groups);
    Value inline_words[ARGS_HEADER_WORDS + INLINE_ARGUMENTS];
    ValueArray *storage = NULL;
    if (count > INLINE_ARGUMENTS && !(storage = value_array_try_new(iso, ARGS_HEADER_WORDS + count)))
        return VALUE_EXCEPTION;
    Value *items = (storage ? storage->items : inline_words) + ARGS_HEADER_WORDS;
    for (uint32_t group = 0; group < match->group_count; group++) {
        items[group] = match->bounds ? TRY(group_value(iso, replacement->subject, match->bounds, group))
                                     : match->values[group];
        if (storage)
            heap_barrier(&iso->heap, storage, &items[group], items[group].bits);
    }
    items[ARGS_NEW_TARGET] = items[ARGS_RECEIVER] = VALUE_UNDEFINED;
    items[ARGS_CALLEE] = replacement->with;
    items[count - 1] = match->named_groups;
    items[match->group_count] = from_int((int32_t)match->position);
    items[match->group_count + 1] = from_cell(replacement->subject);
    if (storage)
        heap_barrier_cell(&iso->heap, storage);
    return to_string(iso, TRY(call_in_place(iso, (Args){items, count})));
}

// The three that follow take the template from after a `$`, and give how many of its units they used.

static uint32_t append_numbered_group(const Replacement *replacement, const ReplacedMatch *match, Text rest,
                                      StringBuilder *out)
{
    uint32_t group = text_at(rest, 0) - '0', digits = 1;
    if (rest.length > 1 && ascii_is_digit(text_at(rest, 1)) &&
        10 * group + text_at(rest, 1) - '0' < match->group_count)
        group = 10 * group + text_at(rest, digits++) - '0';
    if (group == 0 || group >= match->group_count)
        return 0;
    builder_append_text(out, group_text(replacement, match, group));
    return digits;
}

static Value append_named_group(const ReplacedMatch *match, Text rest, StringBuilder *out)
{
    int32_t end = is_undefined(match->named_groups) ? TEXT_NOT_FOUND : text_find_unit(rest, '>', 1);
    if (end == TEXT_NOT_FOUND)
        return from_int(0);
    Key name = TRY_KEY(text_to_key(out->iso, text_slice(rest, 1, (uint32_t)end)));
    Value value = TRY(object_get(out->iso, as_object(match->named_groups), name));
    if (!is_undefined(value))
        builder_append_string(out, as_string(TRY(to_string(out->iso, value))));
    return from_int(end + 1);
}

static Value append_reference(const Replacement *replacement, const ReplacedMatch *match, Text rest,
                              StringBuilder *out)
{
    Text subject = flat_text(replacement->subject), matched = group_text(replacement, match, 0);
    switch (rest.length ? text_at(rest, 0) : 0) {
    case '$': builder_append_unit(out, '$'); break;
    case '&': builder_append_text(out, matched); break;
    case '`': builder_append_text(out, text_slice(subject, 0, match->position)); break;
    case '\'':
        builder_append_text(
            out, text_slice(subject, MIN(match->position + matched.length, subject.length), subject.length));
        break;
    case '0' ... '9': return from_int((int32_t)append_numbered_group(replacement, match, rest, out));
    case '<': return append_named_group(match, rest, out);
    default: return from_int(0);
    }
    return from_int(1);
}

// #sec-getsubstitution
static Value append_substitution(const Replacement *replacement, const ReplacedMatch *match,
                                 StringBuilder *out)
{
    Text template = flat_text(as_string(replacement->with));
    for (uint32_t i = 0; i < template.length && !out->failed;) {
        uint16_t unit = text_at(template, i++);
        uint32_t used = 0;
        TRY(poll_interrupts(out->iso));
        if (unit == '$')
            used = (uint32_t)as_int(
                TRY(append_reference(replacement, match, text_slice(template, i, template.length), out)));
        if (!used)
            builder_append_unit(out, unit);
        i += used;
    }
    return VALUE_UNDEFINED;
}

static Value append_replacement(Replacement *replacement, const ReplacedMatch *match, StringBuilder *out)
{
    if (replacement->is_literal)
        builder_append_text(out, flat_text(as_string(replacement->with)));
    else if (is_string(replacement->with))
        TRY(append_substitution(replacement, match, out));
    else
        builder_append_string(out, as_string(TRY(call_replacer(replacement, match))));
    return out->failed ? builder_finish(out) : VALUE_UNDEFINED;
}

Value replacement_add(Replacement *replacement, const ReplacedMatch *match)
{
    StringBuilder *out = &replacement->builder;
    TRY(poll_interrupts(out->iso));
    if (match->position < replacement->copied)
        return append_replacement(replacement, match, &(StringBuilder){.iso = out->iso});
    builder_append_text(out,
                        text_slice(flat_text(replacement->subject), replacement->copied, match->position));
    replacement->copied = match->position + group_text(replacement, match, 0).length;
    replacement->has_replaced = true;
    return append_replacement(replacement, match, out);
}

Value replacement_finish(Replacement *replacement)
{
    if (!replacement->has_replaced)
        return from_cell(replacement->subject);
    StringBuilder *out = &replacement->builder;
    uint32_t length = string_length(replacement->subject), start = MIN(replacement->copied, length);
    if (out->length == 0 || length - start >= MAX(MIN_SHARED_LENGTH, out->length)) {
        Value tail = TRY(string_slice(out->iso, replacement->subject, start, length));
        return out->length ? string_concat(out->iso, as_string(TRY(builder_finish(out))), as_string(tail))
                           : tail;
    }
    builder_append_text(out, text_slice(flat_text(replacement->subject), start, length));
    return builder_finish(out);
}
