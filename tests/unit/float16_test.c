// float16_test.c: every binary16 value, and every boundary between two of them.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/float16.h"

static void every_value_survives_a_round_trip(void **state)
{
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        double number = float16_to_double((uint16_t)half);
        assert_int_equal(float16_from_double(number), isnan(number) ? FLOAT16_NAN : half);
    }
}

static void ties_go_to_even(void **state)
{
    for (uint16_t half = 0; half < FLOAT16_INFINITY; half++) {
        double next = half + 1 == FLOAT16_INFINITY ? 65536 : float16_to_double(half + 1);
        double middle = (float16_to_double(half) + next) / 2;
        assert_int_equal(float16_from_double(middle), half + half % 2);
        assert_int_equal(float16_from_double(nextafter(middle, 0)), half);
        assert_int_equal(float16_from_double(nextafter(middle, INFINITY)), half + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_survives_a_round_trip),
        cmocka_unit_test(ties_go_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
