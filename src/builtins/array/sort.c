// sort.c: sort and toSorted.
//
// The values are first copied to a list that no script can reach, and that keeps them alive. They are sorted
// as plain words, in memory that the collector never looks into.
#include "base/radix_sort.h"
#include "base/slices.h"
#include "base/text_search.h"
#include "builtins/array/merge_sort.h"
#include "builtins/array/methods.h"
#include "vm/long_pass.h"

// Shorter lists are sorted on the native stack.
enum { SHORT_LIST = 32 };

Value check_comparator(Isolate *iso, Value v)
{
    return is_undefined(v) || is_callable(v)
               ? v
               : throw_type_error(iso, "The comparison function must be either a function or undefined: %V",
                                  v);
}

static Value precedes_by_comparator(const Ordering *ordering, Value a, Value b)
{
    Isolate *iso = ordering->iso;
    Value words[] = {VALUE_UNDEFINED, from_cell(ordering->context), VALUE_UNDEFINED, a, b};
    TRY(poll_interrupts(iso));
    Value order = TRY(call_in_place(iso, (Args){words + ARGS_HEADER_WORDS, 2}));
    return from_bool(LIKELY(is_int(order)) ? as_int(order) < 0 : TRY_NUMBER(to_number(iso, order)) < 0);
}

// For flat strings.
static Value precedes_as_string(const Ordering *ordering, Value a, Value b)
{
    TRY(poll_interrupts(ordering->iso));
    return from_bool(text_compare(flat_text(as_string(a)), flat_text(as_string(b))) < 0);
}

// For positions in a list of flat strings.
static Value precedes_by_key(const Ordering *ordering, Value a, Value b)
{
    const Value *keys = ordering->context;
    return precedes_as_string(ordering, keys[a.bits], keys[b.bits]);
}

// A key that orders integers as their decimal texts do: the sign, the digits padded to ten, the padding.
enum { MAX_DIGITS = 10, PADDING_BITS = 4, SIGN_BIT = 39 };
static const uint64_t powers_of_ten[MAX_DIGITS] = {1,      10,      100,      1000,      10000,
                                                   100000, 1000000, 10000000, 100000000, 1000000000};

static uint64_t decimal_key(int32_t integer)
{
    uint64_t magnitude = (uint64_t)(integer < 0 ? -(int64_t)integer : integer);
    unsigned digits = 1;
    while (digits < MAX_DIGITS && magnitude >= powers_of_ten[digits])
        digits++;
    return (uint64_t)(integer >= 0) << SIGN_BIT |
           magnitude * powers_of_ten[MAX_DIGITS - digits] << PADDING_BITS | digits;
}

static int32_t integer_of_key(uint64_t key)
{
    unsigned digits = key & ((1 << PADDING_BITS) - 1);
    int64_t magnitude =
        (int64_t)(((key & ~(1ULL << SIGN_BIT)) >> PADDING_BITS) / powers_of_ten[MAX_DIGITS - digits]);
    return (int32_t)(key >> SIGN_BIT ? magnitude : -magnitude);
}

// The next three leave the sorted values in `work`, which has room for twice as many.
static Value sort_integers(Isolate *iso, Args values, Value *work)
{
    FOR_EACH_SLICE(start, end, values.count, &iso->guard)
        for (size_t i = start; i < end; i++)
            work[i].bits = decimal_key(as_int(values.items[i]));
    const uint64_t *sorted = radix_sort(&iso->guard, work, work + values.count, values.count, sizeof *work);
    if (!sorted)
        return poll_interrupts(iso);
    FOR_EACH_SLICE(start, end, values.count, &iso->guard)
        for (size_t i = start; i < end; i++)
            work[i] = from_int(integer_of_key(sorted[i]));
    return poll_interrupts(iso);
}

static Value sort_directly(const Ordering *ordering, Args values, Value *work)
{
    TRY(copy_memory(ordering->iso, work, values.items, values.count * sizeof(Value)));
    return merge_sort(ordering, work, values.count, work + values.count);
}

// Converts each value once.
static Value sort_by_strings(Isolate *iso, Args values, Value *work)
{
    ValueList keys = {0};
    TRY(value_list_reserve(iso, &keys, values.count));
    for (uint32_t i = 0; i < values.count; i++) {
        TRY(poll_interrupts(iso));
        TRY(value_list_push(iso, &keys,
                            TRY(string_flatten(iso, as_string(TRY(to_string(iso, values.items[i])))))));
        work[i].bits = i;
    }
    Ordering ordering = {iso, precedes_by_key, value_list_args(&keys).items};
    TRY(merge_sort(&ordering, work, values.count, work + values.count));
    for (uint32_t i = 0; i < values.count; i++)
        work[i] = values.items[work[i].bits];
    return VALUE_UNDEFINED;
}

static Value sort_by_default(Isolate *iso, Args values, Value *work)
{
    bool all_integers = true, all_strings = true;
    for (uint32_t i = 0; i < values.count; i++) {
        TRY(poll_at(iso, i));
        Value v = values.items[i];
        all_integers &= is_int(v);
        all_strings &= is_string(v) && string_is_flat(as_string(v));
    }
    return all_integers  ? sort_integers(iso, values, work)
           : all_strings ? sort_directly(&(Ordering){iso, precedes_as_string, NULL}, values, work)
                         : sort_by_strings(iso, values, work);
}

Value sort_values(Isolate *iso, ValueList *list, Value comparator)
{
    Args values = value_list_args(list);
    if (values.count < 2)
        return VALUE_UNDEFINED;
    Value short_work[2 * SHORT_LIST], *work = short_work;
    if (values.count > SHORT_LIST) {
        Bytes *bytes = bytes_try_new(iso, 2 * sizeof(Value) * values.count);
        if (!bytes)
            return VALUE_EXCEPTION;
        work = (Value *)bytes->data;
    }
    TRY(is_undefined(comparator)
            ? sort_by_default(iso, values, work)
            : sort_directly(&(Ordering){iso, precedes_by_comparator, as_pointer(comparator)}, values, work));
    memcpy(values.items, work, values.count * sizeof(Value));
    heap_barrier_range(&iso->heap, list->storage, values.items, values.items + values.count);
    return VALUE_UNDEFINED;
}

static Value reserve_for(Isolate *iso, ValueList *values, const Sequence *s)
{
    return value_list_reserve(iso, values, MIN(s->length, s->object->elements->capacity));
}

// #sec-array.prototype.sort
Value array_sort(Isolate *iso, Value receiver, Args args)
{
    Value comparator = TRY(check_comparator(iso, arg(args, 0))), v;
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    ValueList values = {0};
    uint64_t present = 0;
    TRY(reserve_for(iso, &values, &s));
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++, present++)
        if (!is_undefined(v))
            TRY(value_list_push(iso, &values, v));
    TRY(sort_values(iso, &values, comparator));
    bool is_direct = is_editable(iso, &s);
    for (uint64_t k = 0; k < present; k++) {
        v = k < values.count ? value_list_at(&values, (uint32_t)k) : VALUE_UNDEFINED;
        if (is_direct) {
            TRY(poll_at(iso, k));
            elements_store(iso, s.object->elements, (uint32_t)k, v);
        } else {
            TRY(poll_interrupts(iso));
            TRY(set_index(iso, s.object, k, v));
        }
    }
    TRY(delete_elements(iso, &s, present, s.length, 1));
    return from_cell(s.object);
}

// #sec-array.prototype.tosorted
Value array_to_sorted(Isolate *iso, Value receiver, Args args)
{
    Value comparator = TRY(check_comparator(iso, arg(args, 0)));
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Object *result = as_object(TRY(result_array_new(iso, s.length, s.object->elements->capacity)));
    ValueList values = {0};
    TRY(reserve_for(iso, &values, &s));
    for (uint64_t k = 0; k < s.length; k++) {
        TRY(poll_interrupts(iso));
        Value v = TRY(sequence_get(iso, &s, k));
        if (!is_undefined(v))
            TRY(value_list_push(iso, &values, v));
    }
    TRY(sort_values(iso, &values, comparator));
    for (uint64_t k = 0; k < s.length; k++) {
        TRY(poll_interrupts(iso));
        TRY(array_append(iso, result,
                         k < values.count ? value_list_at(&values, (uint32_t)k) : VALUE_UNDEFINED));
    }
    return from_cell(result);
}
