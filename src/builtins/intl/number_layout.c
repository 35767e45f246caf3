// number_layout.c: formats numbers without calling ICU, from what ICU made of others like them.
//
// A result is a prefix, grouped digits and a suffix. The digits and separators are learned once, from
// samples. The affixes depend only on a number's kind: its sign, its plural category and, if it is compact,
// its magnitude. They are learned from the first number of each kind, and only if ICU shows the same digits
// for it.
#include <math.h>

#include "base/text_search.h"
#include "builtins/intl/number.h"
#include "builtins/intl/plural_forms.h"

enum { MIN_GROUP_SIZE = 3, SAMPLE_DIGITS = 12, MAX_COMPACT_DIGITS = 18 };
// Exactly one may have a compact form of its own, such as "mille".
enum { SIGN_KINDS = 4, EXACTLY_ONE = PLURAL_CATEGORY_COUNT, PLURAL_KINDS };

// A Bytes cell.
typedef struct {
    Cell cell;
    uint16_t digits[10], group, decimal;
    uint8_t last_group_size, group_size;           // the second is for all other groups
    int32_t least_grouped;                         // the fewest digits that get a separator
    uint8_t hidden_digits[MAX_COMPACT_DIGITS + 1]; // by the number of digits before the point
} Symbols;

// A record.
typedef struct {
    Cell cell;
    Symbols *symbols;
    PluralForms *plurals; // null if the affixes have no words
    // By kind: a hole until it is met, false if it stays with ICU, else pairs of a PartWord and its text. One
    // pair, of PART_integer, stands for the digits.
    ValueArray *affixes;
} NumberLayout;

NumberFormat *number_format_new(Isolate *iso, ResolvedLocale *locale, NumberOptions options)
{
    NumberFormat *format = object_new(iso, CLASS_NumberFormat, NULL);
    STORE(iso, format, base.locale, locale);
    format->options = options;
    return format;
}

static bool is_compact(const NumberFormat *format) { return format->options.notation == NOTATION_COMPACT; }

static Value take_sample(Isolate *iso, NumberFormat *format, double number, Output *sample)
{
    *sample = output_new(iso, true);
    TRY(append_number_with_icu(sample, format, (IntlNumber){number, NULL}));
    return sample->text.failed ? output_finish(sample) : VALUE_UNDEFINED;
}

// Learns the separators from a number with this many digits. Gives whether it has a group separator.
static Value learn_separators(Isolate *iso, NumberFormat *sampler, int digit_count, Symbols *symbols)
{
    Output sample;
    TRY(take_sample(iso, sampler,
                    3 * pow(10, digit_count - (sampler->options.style == STYLE_PERCENT ? 3 : 1)), &sample));
    bool is_grouped = false;
    for (uint32_t i = 0; i < part_count(&sample); i++) {
        Part part = part_at(&sample, i);
        is_grouped |= part.type == PART_group;
        if (part.type == PART_integer && is_grouped) {
            symbols->group_size = symbols->last_group_size;
            symbols->last_group_size = (uint8_t)part.text.length;
        } else if (part.type == PART_group || part.type == PART_decimal) {
            *(part.type == PART_group ? &symbols->group : &symbols->decimal) =
                part.text.length == 1 ? text_at(part.text, 0) : 0;
        }
    }
    return from_bool(is_grouped);
}

// Gives whether they are simple enough.
static Value learn_symbols(Isolate *iso, const NumberFormat *format, Symbols *symbols)
{
    Text digits = TRY_TEXT(iso, numbering_system_digits(iso, format->base.locale));
    if (digits.length != ARRAY_LENGTH(symbols->digits))
        return VALUE_FALSE;
    memcpy(symbols->digits, digits.chars, sizeof symbols->digits);
    NumberFormat *sampler = number_format_new(iso, format->base.locale, format->options);
    sampler->options.notation = NOTATION_STANDARD;
    sampler->options.digits = default_number_options().digits;
    sampler->options.digits.fraction = (DigitRange){1, 1};
    symbols->least_grouped = INT32_MAX;
    if (!TRY_BOOL(learn_separators(iso, sampler, SAMPLE_DIGITS, symbols)))
        return from_bool(symbols->decimal);
    symbols->least_grouped = symbols->last_group_size + 1;
    for (Symbols ignored = {0}; symbols->least_grouped < SAMPLE_DIGITS &&
                                !TRY_BOOL(learn_separators(iso, sampler, symbols->least_grouped, &ignored));)
        symbols->least_grouped++;
    return from_bool(symbols->decimal && symbols->group && symbols->group_size &&
                     symbols->last_group_size >= MIN_GROUP_SIZE);
}

static Value learn_hidden_digits(Isolate *iso, const NumberFormat *format, Symbols *symbols)
{
    NumberFormat *sampler = number_format_new(iso, format->base.locale, format->options);
    sampler->options.digits = default_number_options().digits;
    for (int count = 1; count <= MAX_COMPACT_DIGITS; count++) {
        Output sample;
        TRY(take_sample(iso, sampler, 3 * (double)small_powers_of_ten[count - 1], &sample));
        symbols->hidden_digits[count] = (uint8_t)count;
        for (uint32_t i = 0; i < part_count(&sample); i++)
            if (part_at(&sample, i).type == PART_integer)
                symbols->hidden_digits[count] -= (uint8_t)part_at(&sample, i).text.length;
    }
    return VALUE_UNDEFINED;
}

// Gives a NumberLayout, or false.
static Value layout_new(Isolate *iso, const NumberFormat *format)
{
    const NumberOptions *options = &format->options;
    bool has_name = options->style == STYLE_UNIT ||
                    (options->style == STYLE_CURRENCY && options->currency_display == CURRENCY_NAME);
    // ICU treats a compact percentage as a unit.
    bool is_simple = is_compact(format) ? !has_name && options->style != STYLE_PERCENT
                                        : options->notation == NOTATION_STANDARD;
    if (!is_simple || !can_round_digits(&options->digits) || options->digits.integer_digits > MIN_GROUP_SIZE)
        return VALUE_FALSE;
    Symbols *symbols = (Symbols *)bytes_try_new(iso, sizeof(Symbols) - sizeof(Cell));
    if (!symbols)
        return VALUE_EXCEPTION;
    Value plurals = has_name || is_compact(format)
                        ? TRY(find_plural_forms(iso, format->base.locale, UPLURAL_TYPE_CARDINAL))
                        : VALUE_HOLE;
    if (same_bits(plurals, VALUE_FALSE) || !TRY_BOOL(learn_symbols(iso, format, symbols)))
        return VALUE_FALSE;
    if (is_compact(format))
        TRY(learn_hidden_digits(iso, format, symbols));
    ValueArray *affixes =
        value_array_new(iso, SIGN_KINDS * PLURAL_KINDS * (is_compact(format) ? MAX_COMPACT_DIGITS + 1 : 1));
    NumberLayout *layout = RECORD_NEW(iso, NumberLayout);
    layout->symbols = symbols;
    layout->plurals = as_pointer(plurals);
    layout->affixes = affixes;
    return from_cell(layout);
}

// Rounding may carry into a magnitude that hides more digits. Gives the number of digits before the point
// with those that are hidden, or NO_CHOICE if there are too many.
static int round_compactly(ShownDigits *shown, const Symbols *symbols, const DigitOptions *options)
{
    int *point = &shown->magnitude.point, count = MAX(*point, 1);
    if (count >= MAX_COMPACT_DIGITS)
        return NO_CHOICE;
    *point -= symbols->hidden_digits[count];
    round_digits(shown, options);
    int rounded_count = MAX(*point + symbols->hidden_digits[count], 1);
    if (symbols->hidden_digits[rounded_count] != symbols->hidden_digits[count]) {
        *point = rounded_count - symbols->hidden_digits[rounded_count];
        round_digits(shown, options);
    }
    return rounded_count;
}

// Rounds the number, and gives its kind, or NO_CHOICE.
static int classify(const NumberFormat *format, const NumberLayout *layout, ShownDigits *shown)
{
    int magnitude = 0;
    if (is_compact(format))
        magnitude = round_compactly(shown, layout->symbols, &format->options.digits);
    else
        round_digits(shown, &format->options.digits);
    int plural = layout->plurals && magnitude != NO_CHOICE ? plural_category(layout->plurals, shown) : 0;
    if (magnitude == NO_CHOICE || plural == NO_CHOICE)
        return NO_CHOICE;
    const Decimal *d = &shown->magnitude;
    if (is_compact(format) && d->count == 1 && d->point == 1 && d->digits[0] == '1')
        plural = EXACTLY_ONE;
    return (magnitude * PLURAL_KINDS + plural) * SIGN_KINDS + 2 * !d->count + shown->is_negative;
}

static Value append_digits(Output *out, const Symbols *symbols, const ShownDigits *shown, int first,
                           int count, PartWord type)
{
    for (int i = first; i < first + count; i++)
        builder_append_unit(&out->text, symbols->digits[digit_at(shown, i)]);
    return end_part(out, type);
}

static Value append_separator(Output *out, uint16_t separator, PartWord type)
{
    builder_append_unit(&out->text, separator);
    return end_part(out, type);
}

static Value append_numeral(Output *out, const NumberFormat *format, const Symbols *symbols,
                            const ShownDigits *shown)
{
    int point = shown->magnitude.point, count = MAX(point, format->options.digits.integer_digits);
    for (bool is_grouped = count >= symbols->least_grouped; is_grouped && count > symbols->last_group_size;) {
        int size = (count - symbols->last_group_size - 1) % symbols->group_size + 1;
        TRY(append_digits(out, symbols, shown, point - count, size, PART_integer));
        TRY(append_separator(out, symbols->group, PART_group));
        count -= size;
    }
    TRY(append_digits(out, symbols, shown, point - count, count, PART_integer));
    if (!shown->fraction_count)
        return VALUE_UNDEFINED;
    TRY(append_separator(out, symbols->decimal, PART_decimal));
    return append_digits(out, symbols, shown, point, shown->fraction_count, PART_fraction);
}

static NOINLINE Value learn_affixes(Isolate *iso, NumberFormat *format, const Symbols *symbols, double number,
                                    const ShownDigits *shown)
{
    Output sample, ours = output_new(iso, false), theirs = output_new(iso, false);
    TRY(take_sample(iso, format, number, &sample));
    TRY(append_numeral(&ours, format, symbols, shown));
    ValueList pairs = {0};
    for (uint32_t i = 0; i < part_count(&sample); i++) {
        Part part = part_at(&sample, i);
        bool is_numeral = part.type >= PART_integer && part.type <= PART_fraction;
        if (!is_numeral || !theirs.text.length) {
            TRY(value_list_push(iso, &pairs, from_int(part.type)));
            TRY(value_list_push(iso, &pairs, TRY(string_from_text(iso, part.text))));
        }
        if (is_numeral)
            builder_append_text(&theirs.text, part.text);
    }
    bool is_same = text_equals(TRY_TEXT(iso, output_finish(&ours)), TRY_TEXT(iso, output_finish(&theirs)));
    return is_same ? from_cell(exact_array(iso, &pairs)) : VALUE_FALSE;
}

static NOINLINE Value find_layout(Isolate *iso, NumberFormat *format)
{
    IcuResource *resource = as_pointer(TRY(number_format_resource(iso, format)));
    if (is_hole(resource->derived))
        STORE(iso, resource, derived, TRY(layout_new(iso, format)));
    return resource->derived;
}

Value append_number(Output *out, NumberFormat *format, IntlNumber number)
{
    Isolate *iso = out->text.iso;
    if (UNLIKELY(is_hole(format->layout)))
        STORE(iso, format, layout, TRY(find_layout(iso, format)));
    if (!is_cell(format->layout) || number.digits || !isfinite(number.number))
        return append_number_with_icu(out, format, number);
    const NumberLayout *layout = as_pointer(format->layout);
    ShownDigits shown;
    set_digits(&shown, number.number, format->options.style == STYLE_PERCENT ? 2 : 0);
    int kind = classify(format, layout, &shown);
    if (kind != NO_CHOICE && UNLIKELY(is_hole(layout->affixes->items[kind])))
        STORE(iso, layout->affixes, items[kind],
              TRY(learn_affixes(iso, format, layout->symbols, number.number, &shown)));
    if (kind == NO_CHOICE || !is_cell(layout->affixes->items[kind]))
        return append_number_with_icu(out, format, number);
    const ValueArray *pairs = as_pointer(layout->affixes->items[kind]);
    for (const Value *pair = pairs->items; pair < pairs->items + value_array_count(pairs); pair += 2)
        TRY(as_int(pair[0]) == PART_integer
                ? append_numeral(out, format, layout->symbols, &shown)
                : append_part(out, as_int(pair[0]), flat_text(as_string(pair[1]))));
    return VALUE_UNDEFINED;
}
