// number_text_test.c: number parsing and printing, against the C library's exact conversions.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/number_text.h"

#include <cmocka.h>

#ifndef ROUNDS
#define ROUNDS 20000
#endif

static uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

// Positive and finite: any bits, subnormals, powers of two, and short decimals.
static double random_double(uint64_t *state)
{
    uint64_t bits = next_random(state) % 0x7FF0000000000000ULL;
    switch (next_random(state) % 5) {
    case 0: bits >>= 11 + bits % 50; break;
    case 1: bits &= ~0ULL << 52; break;
    case 2: return (double)(bits % 1000000) / (double)small_powers_of_ten[(bits >> 32) % 12];
    }
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void assert_parses_like_libc(const char *text)
{
    uint32_t end;
    char *expected_end;
    double actual = parse_decimal_prefix(&GUARD_UNLIMITED, text_latin1(text, strlen(text)), &end);
    double expected = strtod(text, &expected_end);
    if (actual != expected || text + end != expected_end)
        fail_msg("%s gave %a after %u characters, not %a", text, actual, end, expected);
}

static void parses_edge_cases(void **state)
{
    static const char *const cases[] = {"",
                                        ".",
                                        "1.",
                                        ".5",
                                        "1e",
                                        "1e+",
                                        "e5",
                                        ".e5",
                                        "1.e2",
                                        "0e999999999999999999999",
                                        "1e309",
                                        "1e-400",
                                        "1_0",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "9007199254740993",
                                        "9007199254740993.0000000000000000001",
                                        "1e23",
                                        "2.2250738585072011e-308",
                                        "9999999999999999999e-343",
                                        "0.000000000000000000000000000001e30"};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_parses_like_libc(cases[i]);
    assert_true(parse_radix_digits(&GUARD_UNLIMITED, text_latin1("1_0.2_5e1_0", 11), 10) == 10.25e10);
    assert_true(parse_radix_digits(&GUARD_UNLIMITED, text_latin1("2000_0000_0000_0100_01", 22), 16) ==
                0x200000000000010001p0);
    assert_true(parse_radix_digits(&GUARD_UNLIMITED, text_latin1("zZ", 2), 36) == 1295);
}

static void parses_near_halfway_points(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        Binary value = binary_of(random_double(&seed));
        Decimal halfway;
        decimal_exact(&halfway, (Binary){value.significand * 2 + 1, value.exponent - 1});
        int count = i % 3 ? MIN(halfway.count, 1 + i % 29) : halfway.count;
        char text[900];
        snprintf(text, sizeof text, "0.%.*s%se%d", count, halfway.digits, i % 2 ? "1" : "", halfway.point);
        assert_parses_like_libc(text);
    }
}

static void prints_shortest_text_that_reads_back(void **state)
{
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        double number = random_double(&seed);
        char text[NUMBER_TEXT_SIZE], other[400];
        text[format_number(number, text)] = 0;
        assert_true(strtod(text, NULL) == number);
        Decimal decimal;
        decimal_shortest(&decimal, number);
        if (decimal.count > 1) {
            snprintf(other, sizeof other, "%.*e", decimal.count - 2, number);
            assert_true(strtod(other, NULL) != number);
        }
    }
}

static void rounds_like_exact_digits(void **state)
{
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        double number = random_double(&seed);
        int digits = i % 23;
        Decimal exact;
        decimal_exact(&exact, binary_of(number));
        char text[ROUNDED_NUMBER_TEXT_SIZE], expected[400];
        // The C library rounds a tie to even.
        if (number < 1e21 && exact.count != exact.point + digits + 1) {
            text[format_fixed(number, digits, text)] = 0;
            snprintf(expected, sizeof expected, "%.*f", digits, number);
            assert_string_equal(text, expected);
        }
        if (exact.count != digits + 2) {
            text[format_exponential(number, digits, text)] = 0;
            snprintf(expected, sizeof expected, "%.*e", digits, number);
            assert_memory_equal(text, expected, strcspn(expected, "e") + 2);
        }
    }
}

#define assert_formats(expected, format, ...) \
    do {                                      \
        char text[RADIX_NUMBER_TEXT_SIZE];    \
        text[format(__VA_ARGS__, text)] = 0;  \
        assert_string_equal(text, expected);  \
    } while (0)

static void chooses_the_notation(void **state)
{
    assert_formats("0", format_number, -0.0);
    assert_formats("1e+21", format_number, 1e21);
    assert_formats("100000000000000000000", format_number, 1e20);
    assert_formats("0.000001", format_number, 1e-6);
    assert_formats("-1.5e-7", format_number, -1.5e-7);
    assert_formats("5e-324", format_number, 5e-324);
    assert_formats("-9223372036854775808", format_integer, INT64_MIN);
    assert_formats("3", format_fixed, 2.5, 0);
    assert_formats("-0.00", format_fixed, -1e-9, 2);
    assert_formats("0e+0", format_exponential, 0, AS_MANY_DIGITS_AS_NEEDED);
    assert_formats("1.0e+2", format_precision, 99.9, 2);
    assert_formats("0.00", format_precision, 0, 3);
    assert_formats("-ff.c", format_radix, -255.75, 16);
    assert_formats("0.3lllllllllm", format_radix, 0.1, 36);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_edge_cases),
        cmocka_unit_test(parses_near_halfway_points),
        cmocka_unit_test(prints_shortest_text_that_reads_back),
        cmocka_unit_test(rounds_like_exact_digits),
        cmocka_unit_test(chooses_the_notation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
