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
        cmocka_unit_test(case_variants_form_short_cycles),
        cmocka_unit_test(identifiers_agree_with_their_property),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
