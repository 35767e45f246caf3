// search.c: at, indexOf, lastIndexOf and includes.
#include "builtins/array/methods.h"
#include "vm/long_pass.h"

// #sec-array.prototype.at
Value array_at(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value v = arg(args, 0);
    double relative = is_int(v) ? as_int(v) : TRY_NUMBER(to_integer_or_infinity(iso, v));
    double index = relative >= 0 ? relative : (double)s.length + relative;
    return index < 0 || index >= (double)s.length ? VALUE_UNDEFINED : sequence_get(iso, &s, (uint64_t)index);
}

Value search_range(Isolate *iso, Args args, uint64_t length, uint64_t *start, uint64_t *end)
{
    *start = 0;
    *end = length;
    if (args.count < 2 || !length)
        return VALUE_UNDEFINED;
    if (method_kind(args) != SEARCH_LAST) {
        *start = TRY_LENGTH(relative_index(iso, args.items[1], length, 0));
        return VALUE_UNDEFINED;
    }
    double last = TRY_NUMBER(to_integer_or_infinity(iso, args.items[1]));
    *end = (uint64_t)(last >= 0 ? MIN(last + 1, (double)length) : MAX((double)length + last + 1, 0));
    return VALUE_UNDEFINED;
}

// The values that match a wanted one. Most kinds have only a few spellings, so a search compares words.
typedef struct {
    Value wanted;
    Value spellings[3];
    bool needs_contents; // other cells may match too
} Needle;

static Needle needle_for(Value wanted, bool is_includes)
{
    Needle needle = {wanted, {wanted, wanted, wanted}, is_string(wanted) || is_bigint(wanted)};
    if (is_undefined(wanted) && is_includes)
        needle.spellings[1] = VALUE_HOLE;
    if (!is_number(wanted))
        return needle;
    double number = as_number(wanted) + 0.0;
    if (number == number) {
        needle.spellings[0] = from_number(number);
        needle.spellings[1] = from_double(number);
        needle.spellings[2] = from_double(number == 0 ? -0.0 : number);
    } else {
        // Arithmetic gives NaNs of either sign. No element is ever an exception.
        needle.spellings[0] = needle.spellings[1] = is_includes ? VALUE_NAN : VALUE_EXCEPTION;
        needle.spellings[2] = is_includes ? from_double(-as_double(VALUE_NAN)) : VALUE_EXCEPTION;
    }
    return needle;
}

static ALWAYS_INLINE bool is_spelling(const Needle *needle, Value v)
{
    return (unsigned)same_bits(v, needle->spellings[0]) | same_bits(v, needle->spellings[1]) |
           same_bits(v, needle->spellings[2]);
}

enum { SHORT_STRING_LENGTH = 64 };

// True, false or a failure. Takes a hole.
static ALWAYS_INLINE Value matches(Isolate *iso, const Needle *needle, Value v)
{
    if (is_spelling(needle, v))
        return VALUE_TRUE;
    if (!needle->needs_contents || !is_reference(v.bits))
        return VALUE_FALSE;
    // Strings and BigInts both keep their length in `aux`.
    const Cell *a = as_cell(v), *b = as_cell(needle->wanted);
    if (a->aux != b->aux || a->kind != b->kind ||
        (a->kind == CELL_String && a->flags & b->flags & STRING_INTERNED))
        return VALUE_FALSE;
    if (a->kind == CELL_String && !((a->flags | b->flags) & (STRING_ROPE | STRING_WIDE)) &&
        a->aux <= SHORT_STRING_LENGTH)
        return from_bool(bytes_equal(as_string(v)->chars, as_string(needle->wanted)->chars, a->aux));
    TRY(poll_interrupts(iso));
    return strictly_equal(iso, v, needle->wanted);
}

static int64_t find_word(const Value *items, size_t start, size_t end, Value word)
{
    size_t i = start;
    for (; i + 4 <= end; i += 4)
        if (same_bits(items[i], word) || same_bits(items[i + 1], word) || same_bits(items[i + 2], word) ||
            same_bits(items[i + 3], word))
            break;
    for (; i < end; i++)
        if (same_bits(items[i], word))
            return (int64_t)i;
    return -1;
}

// The index or -1, or a failure.
static Value search_items(Isolate *iso, const Elements *e, size_t start, size_t end, const Needle *needle,
                          int kind)
{
    bool has_one_spelling = is_number(needle->wanted)
                                ? !elements_have(e, ELEMENTS_DOUBLE | ELEMENTS_ANY)
                                : !needle->needs_contents && !is_undefined(needle->wanted);
    if (has_one_spelling && kind != SEARCH_LAST)
        return from_int64(find_word(e->items, start, end, needle->spellings[0]));
    size_t step = kind == SEARCH_LAST ? SIZE_MAX : 1;
    for (size_t i = kind == SEARCH_LAST ? end - 1 : start, left = end - start; left; i += step, left--) {
        TRY(poll_at(iso, left));
        if (TRY_BOOL(matches(iso, needle, e->items[i])))
            return from_index(i);
    }
    return from_int(-1);
}

static Value search_properties(Isolate *iso, Sequence *s, uint64_t start, uint64_t end, const Needle *needle,
                               int kind)
{
    Value v;
    if (kind == SEARCH_LAST) {
        for (uint64_t k = end; !is_hole(v = TRY(sequence_previous(iso, s, &k)));)
            if (TRY_BOOL(matches(iso, needle, v)))
                return from_index(k);
        return from_int(-1);
    }
    for (uint64_t k = start; k < end; k++) {
        TRY(poll_interrupts(iso));
        v = TRY(kind == SEARCH_INCLUDES ? sequence_get(iso, s, k) : sequence_find(iso, s, k));
        if (TRY_BOOL(matches(iso, needle, v)))
            return from_index(k);
        if (is_hole(v) || is_undefined(v))
            k += sequence_gap(iso, s, k, 1, end - k - 1);
    }
    return from_int(-1);
}

// #sec-array.prototype.indexof, #sec-array.prototype.lastindexof and #sec-array.prototype.includes
Value array_search(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    uint64_t start, end;
    TRY(open_sequence(iso, receiver, args, &s));
    TRY(search_range(iso, args, s.length, &start, &end));
    int kind = method_kind(args);
    Needle needle = needle_for(arg(args, 0), kind == SEARCH_INCLUDES);
    Value index = TRY(is_dense_up_to(iso, s.object, end)
                          ? search_items(iso, s.object->elements, start, end, &needle, kind)
                          : search_properties(iso, &s, start, end, &needle, kind));
    return kind == SEARCH_INCLUDES ? from_bool(as_number(index) >= 0) : index;
}
