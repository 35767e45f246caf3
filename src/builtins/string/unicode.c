// unicode.c: String's methods that depend on Unicode's data: case, normalization and order.
#include "unicode/unicode.h"

#include "base/text_search.h"
#include "builtins/intl/locale_methods.h"
#include "builtins/string/methods.h"
#include "unicode/collate.h"
#include "unicode/utf.h"
#include "vm/long_pass.h"

enum { RECENT_MAPPINGS = 64 };

typedef uint8_t ByteGroup __attribute__((vector_size(8), aligned(1)));

// Whether a Latin-1 character, or each of a group, is a letter of the case that starts at `first`, 'A' or
// 'a'. The accented ones follow 0x7F later, with a sign for multiplying or dividing among them.
#define HAS_CASE(Type, c, first)    \
    (((Type)((c) - (first)) < 26) | \
     (((Type)((c) - (uint8_t)((first) + 0x7F)) < 31) & ((c) != (uint8_t)((first) + 0x96))))

static uint8_t flip_case(uint8_t c, uint8_t first) { return HAS_CASE(uint8_t, c, first) ? c ^ 0x20 : c; }

// The capitals of these three are not one Latin-1 character.
static bool has_odd_small_letter(Text text)
{
    enum { MICRO_SIGN = 0xB5, SHARP_S = 0xDF, Y_WITH_DIAERESIS = 0xFF };
    uint32_t start = (uint32_t)ascii_prefix_length(text.latin1, text.length);
    return start < text.length && (text_find_unit(text, MICRO_SIGN, start) != TEXT_NOT_FOUND ||
                                   text_find_unit(text, SHARP_S, start) != TEXT_NOT_FOUND ||
                                   text_find_unit(text, Y_WITH_DIAERESIS, start) != TEXT_NOT_FOUND);
}

// Flips the case of the letters from `first` on. Gives `string` itself if it has none.
static Value change_latin1_case(Isolate *iso, String *string, uint8_t first)
{
    Text text = flat_text(string);
    uint32_t i = 0;
    for (; i + sizeof(ByteGroup) <= text.length &&
           !(uint64_t)HAS_CASE(ByteGroup, *(const ByteGroup *)(text.latin1 + i), first);
         i += sizeof(ByteGroup))
        TRY(poll_at(iso, i / sizeof(ByteGroup)));
    while (i < text.length && !HAS_CASE(uint8_t, text.latin1[i], first))
        i++;
    if (i == text.length)
        return from_cell(string);
    if (text.length == 1)
        return from_cell(latin1_strings[text.latin1[0] ^ 0x20]);
    uint8_t *out;
    Value result = TRY(string_allocate(iso, text.length, false, (void **)&out));
    for (i = 0; i + sizeof(ByteGroup) <= text.length; i += sizeof(ByteGroup)) {
        TRY(poll_at(iso, i / sizeof(ByteGroup)));
        ByteGroup group = *(const ByteGroup *)(text.latin1 + i);
        *(ByteGroup *)(out + i) = group ^ ((ByteGroup)HAS_CASE(ByteGroup, group, first) & 0x20);
    }
    for (; i < text.length; i++)
        out[i] = flip_case(text.latin1[i], first);
    return result;
}

// #sec-string.prototype.tolowercase, #sec-string.prototype.touppercase
Value string_change_case(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    Text text = flat_text(string);
    bool to_upper = callee_variant(args);
    uint8_t first = to_upper ? 'a' : 'A';
    if (!text.is_wide && !(to_upper && has_odd_small_letter(text)))
        return change_latin1_case(iso, string, first);
    StringBuilder out = {.iso = iso};
    builder_reserve(&out, text.length, false);
    // Text draws on few letters, so the tables are seldom searched.
    struct {
        uint16_t from, to;
    } recent[RECENT_MAPPINGS] = {0};
    for (uint32_t i = 0, c; i < text.length && !out.failed; i += utf16_width(c)) {
        c = text_code_point_at(text, i);
        if (c < 0x80) {
            TRY(poll_at(iso, i));
            builder_append_unit(&out, flip_case((uint8_t)c, first));
            continue;
        }
        TRY(poll_interrupts(iso));
        if (recent[c % RECENT_MAPPINGS].from == c) {
            builder_append_unit(&out, recent[c % RECENT_MAPPINGS].to);
            continue;
        }
        uint32_t mapped[MAX_CASE_EXPANSION],
            count = to_upper ? unicode_to_upper(c, mapped) : unicode_to_lower(text, i, mapped);
        if (count == 1 && c <= 0xFFFF && c != CAPITAL_SIGMA) {
            recent[c % RECENT_MAPPINGS].from = (uint16_t)c;
            recent[c % RECENT_MAPPINGS].to = (uint16_t)mapped[0];
        }
        for (uint32_t j = 0; j < count; j++)
            builder_append_code_point(&out, mapped[j]);
    }
    return builder_finish(&out);
}

static Value to_normal_form(Isolate *iso, Value v)
{
    static const char names[][sizeof "NFKC"] = {[NORMAL_FORM_NFC] = "NFC",
                                                [NORMAL_FORM_NFD] = "NFD",
                                                [NORMAL_FORM_NFKC] = "NFKC",
                                                [NORMAL_FORM_NFKD] = "NFKD"};
    if (is_undefined(v))
        return from_int(NORMAL_FORM_NFC);
    Text name = TRY_TEXT(iso, to_string(iso, v));
    for (size_t form = 0; form < ARRAY_LENGTH(names); form++)
        if (text_equals_ascii(name, names[form]))
            return from_int((int32_t)form);
    return throw_range_error(iso, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

// #sec-string.prototype.normalize
Value string_normalize(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    NormalForm form = TRY_INDEX(to_normal_form(iso, arg(args, 0)));
    if (unicode_is_surely_normalized(flat_text(string), form))
        return from_cell(string);
    CodePoints normalized = {0};
    StringBuilder out = {.iso = iso};
    if (unicode_normalize(&iso->guard, flat_text(string), form, &normalized))
        for (uint32_t i = 0; i < normalized.count && !out.failed && !pass_should_stop(&iso->guard, i); i++)
            builder_append_code_point(&out, normalized.items[i]);
    VECTOR_FREE(&iso->guard, &normalized);
    TRY(poll_interrupts(iso));
    return builder_finish(&out);
}

// #sup-string.prototype.tolocalelowercase, #sup-string.prototype.tolocaleuppercase
Value string_change_locale_case(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    Value localized = intl_change_case(iso, string, callee_variant(args), args);
    return is_hole(localized) ? string_change_case(iso, from_cell(string), args) : localized;
}

// #sec-string.prototype.localecompare
Value string_locale_compare(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    String *other = as_string(TRY(string_flatten(iso, as_string(TRY(to_string(iso, arg(args, 0)))))));
    Value localized = intl_compare_strings(iso, string, other, args_from(args, 1));
    if (!is_hole(localized))
        return localized;
    int order = unicode_collate(&iso->guard, flat_text(string), flat_text(other));
    TRY(poll_interrupts(iso));
    return from_int(order);
}

// Gives the length if there is none.
static Value find_lone_surrogate(Isolate *iso, Text text, uint32_t from)
{
    for (uint32_t i = from, c; text.is_wide && i < text.length; i += utf16_width(c)) {
        TRY(poll_at(iso, i / 2));
        if (is_surrogate(c = text_code_point_at(text, i)))
            return from_int((int32_t)i);
    }
    return from_int((int32_t)text.length);
}

// #sec-string.prototype.iswellformed
Value string_is_well_formed(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING());
    return from_bool(TRY_INDEX(find_lone_surrogate(iso, text, 0)) == text.length);
}

// #sec-string.prototype.towellformed
Value string_to_well_formed(Isolate *iso, Value receiver, Args args)
{
    String *string = THIS_STRING();
    Text text = flat_text(string);
    uint32_t lone = TRY_INDEX(find_lone_surrogate(iso, text, 0));
    if (lone == text.length)
        return from_cell(string);
    uint16_t *out;
    Value result = TRY(string_allocate(iso, text.length, true, (void **)&out));
    TRY(copy_text(iso, out, true, text));
    for (; lone < text.length; lone = TRY_INDEX(find_lone_surrogate(iso, text, lone + 1)))
        out[lone] = REPLACEMENT_CHARACTER;
    return result;
}
