// unicode_test.c: UTF-8 conversion, and the consistency of the generated tables.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "unicode/properties.h"
#include "unicode/unicode.h"
#include "unicode/utf.h"

#include <cmocka.h>

static Text ascii(const char *chars) { return text_latin1(chars, strlen(chars)); }

static void every_code_point_survives_utf8(void **state)
{
    for (uint32_t c = 0; c <= MAX_CODE_POINT; c++) {
        uint16_t units[2], decoded[2];
        uint8_t bytes[UTF8_MAX_BYTES];
        Text text = text_utf16(units, utf16_encode(c, units));
        size_t size = text_to_utf8(text, bytes, sizeof bytes, NULL);
        assert_int_equal(size, text_utf8_size(text));
        Utf8Measure measure = utf8_measure(bytes, size);
        assert_true(measure.is_well_formed && measure.length == text.length && measure.is_wide == (c > 0xFF));
        utf8_to_utf16(bytes, size, decoded);
        assert_int_equal(text_code_point_at(text_utf16(decoded, text.length), 0),
                         is_surrogate(c) ? REPLACEMENT_CHARACTER : c);
    }
}

static void each_maximal_ill_formed_part_is_replaced(void **state)
{
    static const struct {
        const char *bytes;
        size_t replacements;
    } cases[] = {{"\xC0\x80", 2},         {"\xE0\x9F\x80", 3}, {"\xED\xA0\x80", 3},
                 {"\xF4\x90\x80\x80", 4}, {"\xF0\x9F\x98", 1}, {"\xE2\x82\xE2", 2}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Utf8Measure measure = utf8_measure(cases[i].bytes, strlen(cases[i].bytes));
        assert_false(measure.is_well_formed);
        assert_int_equal(measure.length, cases[i].replacements);
    }
}

static void a_short_buffer_gets_whole_code_points(void **state)
{
    char bytes[3];
    uint32_t read;
    assert_int_equal(text_to_utf8(ascii("ab\xE9"), bytes, sizeof bytes, &read), 2);
    assert_int_equal(read, 2);
}

enum { LONGEST_SAMPLE = 200 };

// Mostly ASCII or mostly not, by turns.
static uint32_t fill_sample(unsigned *seed, uint16_t *out, const uint16_t *choices, size_t choice_count)
{
    uint32_t length = (uint32_t)rand_r(seed) % LONGEST_SAMPLE;
    int rarity = 1 + rand_r(seed) % 2 * 20;
    for (uint32_t i = 0; i < length; i++)
        out[i] = rand_r(seed) % rarity ? 'a' : choices[(size_t)rand_r(seed) % choice_count];
    return length;
}

static void whole_texts_decode_as_their_characters_do(void **state)
{
    static const uint16_t choices[] = {0x7F, 0x80, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2,
                                       0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4};
    for (unsigned seed = 1, round = 0; round < 5000; round++) {
        uint16_t expected[LONGEST_SAMPLE], actual[LONGEST_SAMPLE];
        uint8_t bytes[LONGEST_SAMPLE];
        uint32_t size = fill_sample(&seed, expected, choices, ARRAY_LENGTH(choices)), length = 0;
        for (uint32_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)expected[i];
        for (const uint8_t *cursor = bytes; cursor < bytes + size;) {
            uint32_t c = utf8_decode(&cursor, bytes + size);
            length += utf16_encode(c == UTF8_ILL_FORMED ? REPLACEMENT_CHARACTER : c, expected + length);
        }
        assert_int_equal(utf8_measure(bytes, size).length, length);
        utf8_to_utf16(bytes, size, actual);
        assert_memory_equal(actual, expected, length * sizeof *actual);
    }
}

static void whole_texts_encode_as_their_characters_do(void **state)
{
    static const uint16_t choices[] = {0x7F,   0x80,   0xFF,   0x7FF,  0x800,
                                       0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xFFFF};
    for (unsigned seed = 1, round = 0; round < 5000; round++) {
        uint16_t units[LONGEST_SAMPLE];
        uint8_t narrow[LONGEST_SAMPLE], expected[3 * LONGEST_SAMPLE], actual[sizeof expected];
        bool is_wide = round % 3;
        uint32_t length = fill_sample(&seed, units, choices, is_wide ? ARRAY_LENGTH(choices) : 3), size = 0;
        for (uint32_t i = 0; i < length; i++)
            narrow[i] = (uint8_t)units[i];
        Text text = is_wide ? text_utf16(units, length) : text_latin1(narrow, length);
        for (uint32_t i = 0, c; i < length; i += utf16_width(c)) {
            c = text_code_point_at(text, i);
            size += utf8_encode(is_surrogate(c) ? REPLACEMENT_CHARACTER : c, expected + size);
        }
        assert_int_equal(text_utf8_size(text), size);
        assert_int_equal(text_to_utf8(text, actual, size, NULL), size);
        assert_memory_equal(actual, expected, size);
    }
}

static void case_variants_form_short_cycles(void **state)
{
    for (CaseRules rules = CASE_RULES_LEGACY; rules <= CASE_RULES_FOLDING; rules++) {
        for (uint32_t c = 0; c < 0x20000; c++) {
            uint32_t variant = c, steps = 0;
            while ((variant = unicode_next_case_variant(variant, rules)) != c)
                assert_true(++steps < 4);
        }
    }
}

static void identifiers_agree_with_their_property(void **state)
{
    UnicodeProperty property;
    assert_true(unicode_find_property(ascii(""), ascii("IDC"), &property));
    while (unicode_property_next_range(&property)) {
        assert_true(unicode_is_id_continue(property.first) && unicode_is_id_continue(property.last));
        assert_false(unicode_is_id_continue(property.last + 1));
    }
    assert_true(unicode_is_id_continue(0x200C) && unicode_is_id_continue(0x200D));
    assert_false(unicode_find_property(ascii(""), ascii("ID"), &property));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_survives_utf8),
        cmocka_unit_test(each_maximal_ill_formed_part_is_replaced),
        cmocka_unit_test(a_short_buffer_gets_whole_code_points),
        cmocka_unit_test(whole_texts_decode_as_their_characters_do),
        cmocka_unit_test(whole_texts_encode_as_their_characters_do),
        cmocka_unit_test(case_variants_form_short_cycles),
        cmocka_unit_test(identifiers_agree_with_their_property),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
