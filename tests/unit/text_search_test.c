// text_search_test.c: searching and comparing in every mix of widths, against the plainest algorithms.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/text_search.h"

#include <cmocka.h>

enum { MAX_LENGTH = 600 };

// Mostly one letter, so that partial matches are long and searches change their method.
static Text random_text(unsigned *seed, uint16_t *storage, uint32_t max_length, int rarity)
{
    uint32_t length = (uint32_t)rand_r(seed) % max_length;
    bool is_wide = rand_r(seed) % 2;
    for (uint32_t i = 0; i < length; i++) {
        uint16_t unit = rand_r(seed) % rarity ? 'a' : is_wide && rand_r(seed) % 4 == 0 ? 0x161 : 0xE9;
        if (is_wide)
            storage[i] = unit;
        else
            ((uint8_t *)storage)[i] = (uint8_t)unit;
    }
    return (Text){{storage}, length, is_wide};
}

static int plain_compare(Text a, Text b)
{
    for (uint32_t i = 0; i < MIN(a.length, b.length); i++)
        if (text_at(a, i) != text_at(b, i))
            return text_at(a, i) - text_at(b, i);
    return (int)a.length - (int)b.length;
}

static int32_t plain_find(Text text, Text pattern, int32_t from, int step)
{
    for (int32_t i = from; i >= 0 && i <= (int32_t)text.length; i += step)
        if (i + pattern.length <= text.length &&
            !plain_compare(text_slice(text, i, i + pattern.length), pattern))
            return i;
    return TEXT_NOT_FOUND;
}

static void agrees_with_plain_algorithms(void **state)
{
    unsigned seed = 1;
    for (int i = 0; i < 6000; i++) {
        uint16_t text_storage[MAX_LENGTH], pattern_storage[MAX_LENGTH], copy[MAX_LENGTH];
        Text text = random_text(&seed, text_storage, i % 4 ? MAX_LENGTH : 20, i % 2 ? 3 : 200);
        Text pattern = random_text(&seed, pattern_storage, i % 3 ? 100 : 6, i % 2 ? 3 : 60);
        int32_t from = rand_r(&seed) % (int32_t)(text.length + 1);
        assert_int_equal(text_find(&GUARD_UNLIMITED, text, pattern, from),
                         plain_find(text, pattern, from, 1));
        assert_int_equal(text_find_last(&GUARD_UNLIMITED, text, pattern, from),
                         plain_find(text, pattern, from, -1));
        int order = text_compare(text, pattern), expected = plain_compare(text, pattern);
        assert_true((order < 0) == (expected < 0) && (order > 0) == (expected > 0));
        assert_int_equal(text_equals(text, pattern), expected == 0);

        bool to_wide = !text.is_wide || !text_fits_latin1(text);
        text_copy(copy, to_wide, text);
        assert_int_equal(plain_compare(text, (Text){{copy}, text.length, to_wide}), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_plain_algorithms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
