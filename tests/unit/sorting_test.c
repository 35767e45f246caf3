// sorting_test.c: the merge sort and the radix sort, on inputs of many lengths and shapes.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/radix_sort.h"
#include "builtins/array/merge_sort.h"

enum { ROUNDS = 300, MAX_COUNT = 3000 };

typedef struct {
    uint64_t random_state, comparisons;
} Run;

static uint64_t next_random(Run *run)
{
    run->random_state = run->random_state * 6364136223846793005ULL + 1442695040888963407ULL;
    return run->random_state ^ run->random_state >> 29;
}

// The key is in the top half of an item, and its first position in the bottom half.
static Value precedes_by_key(const Ordering *ordering, Value a, Value b)
{
    ((Run *)ordering->context)->comparisons++;
    return from_bool(a.bits >> 32 < b.bits >> 32);
}

static Value precedes_at_random(const Ordering *ordering, Value a, Value b)
{
    return from_bool(next_random((Run *)ordering->context) % 16 < (a.bits >> 32) % 17);
}

// Ascending, descending and random stretches.
static Value *make_items(Run *run, size_t count)
{
    Value *items = malloc(count * sizeof *items + 1);
    uint64_t key = 0, step = 0, range = 1 + next_random(run) % 5000, stretch = 1 + next_random(run) % 400;
    for (size_t i = 0; i < count; i++) {
        if (next_random(run) % stretch == 0)
            step = next_random(run) % 4;
        key = step == 3 ? next_random(run) : key + step - 1;
        items[i].bits = key % range << 32 | i;
    }
    return items;
}

static void sort_and_check(bool is_consistent)
{
    Run run = {1, 0};
    for (int round = 0; round < ROUNDS; round++) {
        size_t count = round < 100 ? (size_t)round : next_random(&run) % MAX_COUNT;
        Value *items = make_items(&run, count), *scratch = malloc(count / 2 * sizeof *scratch + 1);
        Ordering ordering = {NULL, is_consistent ? precedes_by_key : precedes_at_random, &run};
        assert_false(is_exception(merge_sort(&ordering, items, count, scratch)));
        bool seen[MAX_COUNT] = {0};
        for (size_t i = 0; i < count; i++) {
            assert_false(seen[(uint32_t)items[i].bits]);
            seen[(uint32_t)items[i].bits] = true;
            assert_true(!is_consistent || i == 0 || items[i - 1].bits < items[i].bits);
        }
        free(items);
        free(scratch);
    }
}

static void merge_sort_is_stable(void **state) { sort_and_check(true); }
static void merge_sort_survives_inconsistent_answers(void **state) { sort_and_check(false); }

static void merge_sort_gallops_over_long_runs(void **state)
{
    static Value items[MAX_COUNT], scratch[MAX_COUNT / 2];
    for (size_t i = 0; i < MAX_COUNT; i++)
        items[i].bits = (i + MAX_COUNT / 3) % MAX_COUNT << 32;
    Run run = {0};
    merge_sort(&(Ordering){NULL, precedes_by_key, &run}, items, MAX_COUNT, scratch);
    assert_in_range(run.comparisons, MAX_COUNT, MAX_COUNT + 50);
}

static int compare_words(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void radix_sort_agrees_with_qsort(void **state)
{
    static uint64_t expected[MAX_COUNT], keys[MAX_COUNT], scratch[MAX_COUNT];
    Guard guard = GUARD_UNLIMITED;
    Run run = {2, 0};
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = (size_t)1 << round % 4, count = next_random(&run) % (round % 3 ? 200 : MAX_COUNT);
        uint64_t mask = UINT64_MAX >> (64 - 8 * size) & (round % 5 ? UINT64_MAX : 0xFF00FF0000FF00FF);
        for (size_t i = 0; i < count; i++) {
            expected[i] = next_random(&run) & mask;
            memcpy((char *)keys + i * size, &expected[i], size);
        }
        qsort(expected, count, sizeof *expected, compare_words);
        const char *sorted = radix_sort(&guard, keys, scratch, count, size);
        for (size_t i = 0; i < count; i++)
            assert_memory_equal(sorted + i * size, &expected[i], size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merge_sort_is_stable),
        cmocka_unit_test(merge_sort_survives_inconsistent_answers),
        cmocka_unit_test(merge_sort_gallops_over_long_runs),
        cmocka_unit_test(radix_sort_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
