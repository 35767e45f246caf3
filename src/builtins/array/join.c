// join.c: join and toLocaleString. An object that is being joined already gives the empty string.
#include "base/text_search.h"
#include "builtins/array/methods.h"
#include "vm/long_pass.h"

// A record; ROOT_join_stack is the innermost.
typedef struct Joining {
    Cell cell;
    Object *object;
    struct Joining *outer;
} Joining;

static bool is_being_joined(const Isolate *iso, const Object *o)
{
    for (const Joining *joining = as_pointer(iso->roots[ROOT_join_stack]); joining; joining = joining->outer)
        if (joining->object == o)
            return true;
    return false;
}

// The caller of the join restores the root.
static void note_joining(Isolate *iso, Object *o)
{
    Joining *outer = as_pointer(iso->roots[ROOT_join_stack]);
    if (outer && outer->object == o)
        return;
    Joining *joining = RECORD_NEW(iso, Joining);
    joining->object = o;
    joining->outer = outer;
    iso->roots[ROOT_join_stack] = from_cell(joining);
}

static ALWAYS_INLINE Value write_piece(Isolate *iso, char **out, bool is_wide, const String *piece)
{
    char *to = *out;
    *out += (size_t)string_length(piece) << is_wide;
    return string_is_flat(piece) ? copy_text(iso, to, is_wide, flat_text(piece))
                                 : terminate_unless(iso, string_write(&iso->guard, piece, to, is_wide));
}

// Writes the result in one piece if all items are strings. Gives a hole otherwise.
static Value join_strings(Isolate *iso, const Value *items, uint32_t count, String *separator)
{
    size_t length = (size_t)string_length(separator) * (count - 1);
    uint8_t flags = separator->cell.flags;
    for (uint32_t i = 0; i < count; i++) {
        TRY(poll_at(iso, i));
        if (is_hole(items[i]) || !is_string(items[i]))
            return VALUE_HOLE;
        length += string_length(as_string(items[i]));
        flags |= as_cell(items[i])->flags;
    }
    if (count == 1)
        return items[0];
    bool is_wide = flags & STRING_WIDE;
    void *chars;
    Value result = TRY(string_allocate(iso, length, is_wide, &chars));
    char *out = chars;
    for (uint32_t i = 0; i < count; i++) {
        TRY(poll_if_long(iso, length + count));
        if (i)
            TRY(write_piece(iso, &out, is_wide, separator));
        TRY(write_piece(iso, &out, is_wide, as_string(items[i])));
    }
    return result;
}

static Value append_separators(StringBuilder *builder, Text separator, uint64_t count)
{
    if (!separator.length || (count > 1 && !builder_reserve(builder, count * separator.length, false)))
        return VALUE_UNDEFINED;
    for (; count > 0; count--) {
        if (separator.length == 1)
            builder_append_unit(builder, text_at(separator, 0));
        else
            builder_append_text(builder, separator);
        TRY(poll_interrupts(builder->iso));
    }
    return VALUE_UNDEFINED;
}

static Value append_element(StringBuilder *builder, Object *o, Value v, Args args)
{
    Isolate *iso = builder->iso;
    bool is_locale = method_kind(args) == JOIN_LOCALE_STRINGS;
    if (is_locale || is_object(v))
        note_joining(iso, o);
    if (is_locale)
        v = TRY(CALL(iso, TRY(get_property(iso, v, KEY(toLocaleString))), v, arg(args, 0), arg(args, 1)));
    if (is_number(v))
        builder_append_number(builder, as_number(v));
    else
        builder_append_string(builder, as_string(TRY(to_string(iso, v))));
    return VALUE_UNDEFINED;
}

static Value join_elements(Isolate *iso, Sequence *s, Text separator, Args args)
{
    StringBuilder builder = {.iso = iso};
    for (uint64_t k = 0; k < s->length && !builder.failed; k++) {
        TRY(poll_interrupts(iso));
        Value v = TRY(sequence_get(iso, s, k));
        uint64_t gap = is_undefined(v) ? sequence_gap(iso, s, k, 1, s->length - k - 1) : 0;
        if (!is_nullish(v))
            TRY(append_element(&builder, s->object, v, args));
        k += gap;
        TRY(append_separators(&builder, separator, gap + (k + 1 < s->length)));
    }
    return builder_finish(&builder);
}

// #sec-array.prototype.join and #sec-array.prototype.tolocalestring
Value array_join(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    bool is_plain = method_kind(args) == JOIN_STRINGS;
    String *separator = is_plain && !is_undefined(arg(args, 0))
                            ? as_string(TRY(to_string(iso, args.items[0])))
                            : string_from_code_unit(iso, ',');
    TRY(string_flatten(iso, separator));
    if (!s.length || is_being_joined(iso, s.object))
        return ATOM_STRING(empty);
    const Elements *e = s.object->elements;
    Value result = is_plain && s.length <= e->capacity
                       ? join_strings(iso, e->items, (uint32_t)s.length, separator)
                       : VALUE_HOLE;
    if (!is_hole(result))
        return result;
    Value outer = iso->roots[ROOT_join_stack];
    result = join_elements(iso, &s, flat_text(separator), args);
    iso->roots[ROOT_join_stack] = outer;
    return result;
}
