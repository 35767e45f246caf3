// merge_sort.c: natural runs, extended by binary insertion and merged in the order of Munro and Wild's
// Powersort ("Nearly-Optimal Mergesorts", 2018).
//
// Every index is bounded by counting, never by what the comparisons say.
#include "builtins/array/merge_sort.h"

// Inputs under twice this length are one run. A merge gallops once one side has won this often in a row.
enum { MIN_RUN = 32, GALLOP_AFTER = 7 };

#define PRECEDES(a, b) TRY_BOOL(ordering->precedes(ordering, a, b))

static void reverse(Value *items, size_t count)
{
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        Value lower = items[low];
        items[low] = items[high];
        items[high] = lower;
    }
}

// Gives the length of the leading run. A strictly descending one is reversed, which keeps stability.
static Value take_run(const Ordering *ordering, Value *items, size_t count)
{
    if (count < 2)
        return from_int64((int64_t)count);
    bool descends = PRECEDES(items[1], items[0]);
    size_t length = 2;
    while (length < count && PRECEDES(items[length], items[length - 1]) == descends)
        length++;
    if (descends)
        reverse(items, length);
    return from_int64((int64_t)length);
}

static Value insert_rest(const Ordering *ordering, Value *items, size_t sorted, size_t count)
{
    for (; sorted < count; sorted++) {
        Value item = items[sorted];
        size_t low = 0, high = sorted;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            bool precedes = PRECEDES(item, items[middle]);
            high = precedes ? middle : high;
            low = precedes ? low : middle + 1;
        }
        memmove(items + low + 1, items + low, (sorted - low) * sizeof(Value));
        items[low] = item;
    }
    return VALUE_UNDEFINED;
}

// A sorted run that a merge consumes from one end, in the direction of `step`.
typedef struct {
    Value *next;
    size_t left;
} Run;

// Whether an item of the staying run must be output before one of the saved run.
static ALWAYS_INLINE Value overtakes(const Ordering *ordering, Value staying, Value saved, ptrdiff_t step)
{
    return step > 0 ? ordering->precedes(ordering, staying, saved)
                    : ordering->precedes(ordering, saved, staying);
}

// Gives how many items of `run` are output before `rival`, by doubling and then halving.
static Value gallop(const Ordering *ordering, Run run, bool is_staying, Value rival, ptrdiff_t step)
{
    size_t low = 0, high = run.left;
    for (size_t stride = 1; low < high; stride *= 2) {
        size_t probe = high == run.left && stride <= high - low ? low + stride - 1 : low + (high - low) / 2;
        Value item = run.next[(ptrdiff_t)probe * step];
        if (TRY_BOOL(overtakes(ordering, is_staying ? item : rival, is_staying ? rival : item, step)) ==
            is_staying)
            low = probe + 1;
        else
            high = probe;
    }
    return from_int64((int64_t)low);
}

static ALWAYS_INLINE Value *emit(Value *out, Run *run, size_t count, ptrdiff_t step)
{
    run->left -= count;
    for (; count > 0; count--, out += step, run->next += step)
        *out = *run->next;
    return out;
}

// Each comparison waits for the last, so the cells that items point to would miss the cache one by one.
static ALWAYS_INLINE void prefetch_ahead(Run run, ptrdiff_t step)
{
    enum { DISTANCE = 6 };
    if (run.left > DISTANCE) {
        const char *cell = as_pointer(run.next[DISTANCE * step]);
        __builtin_prefetch(cell);
        __builtin_prefetch(cell + 4 * sizeof(Value));
    }
}

// Merges into the space that `saved` was copied from, which lies just before `staying`.
static ALWAYS_INLINE Value merge_towards(const Ordering *ordering, Run saved, Run staying, ptrdiff_t step)
{
    Value *out = staying.next - (ptrdiff_t)saved.left * step;
    size_t streak = 0;
    for (bool last_stayed = false; saved.left && staying.left;) {
        prefetch_ahead(saved, step);
        prefetch_ahead(staying, step);
        bool stays = TRY_BOOL(overtakes(ordering, *staying.next, *saved.next, step));
        *out = stays ? *staying.next : *saved.next;
        out += step;
        staying.next += stays * step;
        staying.left -= stays;
        saved.next += !stays * step;
        saved.left -= !stays;
        streak = (stays == last_stayed) * streak + 1;
        last_stayed = stays;
        if (LIKELY(streak < GALLOP_AFTER) || !saved.left || !staying.left)
            continue;
        size_t count = (size_t)as_number(
            TRY(gallop(ordering, stays ? staying : saved, stays, stays ? *saved.next : *staying.next, step)));
        out = stays ? emit(out, &staying, count, step) : emit(out, &saved, count, step);
        streak = 0;
    }
    emit(out, &saved, saved.left, step);
    return VALUE_UNDEFINED;
}

// Saves the shorter run, and merges from its end.
static Value merge(const Ordering *ordering, Value *items, size_t first, size_t second, Value *scratch)
{
    if (!PRECEDES(items[first], items[first - 1]))
        return VALUE_UNDEFINED;
    if (first <= second) {
        memcpy(scratch, items, first * sizeof(Value));
        return merge_towards(ordering, (Run){scratch, first}, (Run){items + first, second}, 1);
    }
    memcpy(scratch, items + first, second * sizeof(Value));
    return merge_towards(ordering, (Run){scratch + second - 1, second}, (Run){items + first - 1, first}, -1);
}

// Between MIN_RUN and twice that, and such that the number of runs is just under a power of two.
static size_t shortest_run(size_t count)
{
    bool has_remainder = false;
    for (; count >= 2 * MIN_RUN; count /= 2)
        has_remainder |= count & 1;
    return count + has_remainder;
}

// Gives the end of the sorted run that it makes at `start`.
static Value make_run(const Ordering *ordering, Value *items, size_t start, size_t count)
{
    size_t natural = (size_t)as_number(TRY(take_run(ordering, items + start, count - start)));
    size_t wanted = MIN(shortest_run(count), count - start);
    TRY(insert_rest(ordering, items + start, natural, wanted));
    return from_int64((int64_t)(start + MAX(natural, wanted)));
}

// The depth, in a perfect halving of [0, count), of the boundary between the middles of two adjacent runs.
static unsigned boundary_depth(size_t start, size_t middle, size_t end, size_t count)
{
    uint64_t scale = ((1ULL << 62) + count - 1) / count;
    return (unsigned)__builtin_clzll((start + middle) * scale ^ (middle + end) * scale);
}

Value merge_sort(const Ordering *ordering, Value *items, size_t count, Value *scratch)
{
    // Runs that wait to be merged. Their depths increase, so 64 is enough.
    size_t starts[64], pending = 0;
    uint8_t depths[64];
    size_t start = 0, end = (size_t)as_number(TRY(make_run(ordering, items, 0, count)));
    while (end < count || pending) {
        size_t next_end = end < count ? (size_t)as_number(TRY(make_run(ordering, items, end, count))) : end;
        unsigned depth = end < count ? boundary_depth(start, end, next_end, count) : 0;
        while (pending && depths[pending - 1] >= depth) {
            size_t previous = starts[--pending];
            TRY(merge(ordering, items + previous, start - previous, end - start, scratch));
            start = previous;
        }
        if (end < count) {
            starts[pending] = start;
            depths[pending++] = (uint8_t)depth;
            start = end;
            end = next_end;
        }
    }
    return VALUE_UNDEFINED;
}
