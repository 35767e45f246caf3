// number_layout.c: formats plain numbers, percentages and amounts of money without calling ICU.
//
// Such a result is a prefix, grouped digits and a suffix, and only the sign chooses among the affixes. All of
// that is learned once, from what ICU makes of a few samples. A locale whose samples do not fit stays with
// ICU.
#include <math.h>

#include "base/decimal.h"
#include "builtins/intl/number.h"

enum { MAX_AFFIX_LENGTH = 12, MIN_GROUP_SIZE = 3, SAMPLE_DIGITS = 12 };
enum { IS_NEGATIVE = 1, IS_ZERO = 2, SIGN_KINDS = 4 };

typedef struct {
    uint8_t length, types[MAX_AFFIX_LENGTH];
    uint16_t units[MAX_AFFIX_LENGTH];
} Affix;

// In a Bytes cell.
typedef struct {
    Affix prefixes[SIGN_KINDS], suffixes[SIGN_KINDS];
    uint16_t digits[10], group, decimal;
    uint8_t last_group_size, group_size; // the second is for all other groups
    int32_t least_grouped;               // the fewest digits that get a separator
} NumberLayout;

NumberFormat *number_format_new(Isolate *iso, ResolvedLocale *locale, NumberOptions options)
{
    NumberFormat *format = object_new(iso, CLASS_NumberFormat, NULL);
    STORE(iso, format, base.locale, locale);
    format->options = options;
    return format;
}

static bool extend_affix(Affix *affix, Part part)
{
    if (affix->length + part.text.length > MAX_AFFIX_LENGTH)
        return false;
    for (uint32_t i = 0; i < part.text.length; i++) {
        affix->types[affix->length] = part.type;
        affix->units[affix->length++] = text_at(part.text, i);
    }
    return true;
}

// Learns from one sample, and gives the number of its groups, or zero if it does not fit.
static int32_t read_sample(NumberLayout *layout, int sign_kind, const Output *sample)
{
    Affix *prefix = &layout->prefixes[sign_kind], *suffix = &layout->suffixes[sign_kind];
    prefix->length = suffix->length = 0;
    int32_t groups = 0;
    for (uint32_t i = 0; i < part_count(sample); i++) {
        Part part = part_at(sample, i);
        if (part.type == PART_integer && groups++) {
            layout->group_size = layout->last_group_size;
            layout->last_group_size = (uint8_t)part.text.length;
        } else if (part.type == PART_group || part.type == PART_decimal) {
            if (part.text.length != 1)
                return 0;
            *(part.type == PART_group ? &layout->group : &layout->decimal) = text_at(part.text, 0);
        } else if (part.type != PART_integer && part.type != PART_fraction &&
                   !extend_affix(groups ? suffix : prefix, part)) {
            return 0;
        }
    }
    return groups;
}

static Value take_sample(Isolate *iso, NumberFormat *format, double number, NumberLayout *layout)
{
    Output sample = output_new(iso, true);
    double scale = format->options.style == STYLE_PERCENT ? 100 : 1;
    TRY(append_number_with_icu(&sample, format, (IntlNumber){number / scale, NULL}));
    if (sample.text.failed)
        return output_finish(&sample);
    return from_int(
        read_sample(layout, (signbit(number) ? IS_NEGATIVE : 0) | (number ? 0 : IS_ZERO), &sample));
}

// Gives a Bytes cell, or false.
static Value learn_layout(Isolate *iso, NumberFormat *sampler)
{
    Text digits = TRY_TEXT(iso, numbering_system_digits(iso, sampler->base.locale));
    if (digits.length != 10)
        return VALUE_FALSE;
    Bytes *bytes = bytes_try_new(iso, sizeof(NumberLayout));
    if (!bytes)
        return VALUE_EXCEPTION;
    NumberLayout *layout = (NumberLayout *)bytes->data;
    memcpy(layout->digits, digits.chars, sizeof layout->digits);
    layout->least_grouped = INT32_MAX;
    for (int count = 1; count < SAMPLE_DIGITS && layout->least_grouped == INT32_MAX; count++)
        if (as_int(TRY(take_sample(iso, sampler, (double)small_powers_of_ten[count - 1], layout))) > 1)
            layout->least_grouped = count;
    // The large ones come last, so that their groups are those that stay.
    double large = (double)small_powers_of_ten[SAMPLE_DIGITS],
           samples[SIGN_KINDS] = {0.0, -0.0, large, -large};
    for (int i = 0; i < SIGN_KINDS; i++)
        if (!as_int(TRY(take_sample(iso, sampler, samples[i], layout))))
            return VALUE_FALSE;
    return layout->least_grouped > MIN_GROUP_SIZE ? from_cell(bytes) : VALUE_FALSE;
}

static NOINLINE Value find_layout(Isolate *iso, const NumberFormat *format)
{
    NumberOptions options = format->options;
    // Names of units and currencies have plural forms.
    bool has_name = options.style == STYLE_UNIT ||
                    (options.style == STYLE_CURRENCY && options.currency_display == CURRENCY_NAME);
    if (has_name || options.notation != NOTATION_STANDARD || options.digits.increment != 1 ||
        options.digits.priority != PRIORITY_AUTO || options.digits.integer_digits > MIN_GROUP_SIZE)
        return VALUE_FALSE;
    options.digits = default_number_options().digits;
    options.digits.fraction = (DigitRange){1, 1};
    IcuResource *resource =
        as_pointer(TRY(find_number_resource(iso, ICU_NUMBER_FORMAT, format->base.locale, &options)));
    if (is_hole(resource->derived))
        STORE(iso, resource, derived,
              TRY(learn_layout(iso, number_format_new(iso, format->base.locale, options))));
    return resource->derived;
}

// Keeps at most `kept` digits, which may be fewer than none.
static void round_decimal(Decimal *d, int kept, RoundingMode mode, bool is_negative)
{
    if (kept >= d->count || !d->count)
        return;
    int past_half = kept < 0 ? -1 : d->digits[kept] == '5' ? d->count > kept + 1 : d->digits[kept] - '5';
    bool rounds_up = rounds_away_from_zero(mode, is_negative, past_half, kept > 0 && d->digits[kept - 1] & 1);
    d->count = MAX(kept, 0);
    while (d->count && d->digits[d->count - 1] == (rounds_up ? '9' : '0'))
        d->count--;
    if (rounds_up && d->count) {
        d->digits[d->count - 1]++;
    } else if (rounds_up) {
        d->digits[d->count++] = '1';
        d->point += 1 - MIN(kept, 0);
    }
}

// Gives the number of digits after the point. Zero gets one before it.
static int round_for_display(Decimal *d, const DigitOptions *options, bool is_negative)
{
    bool counts_fraction = options->fraction.maximum != NO_DIGITS;
    round_decimal(d, counts_fraction ? d->point + options->fraction.maximum : options->significant.maximum,
                  options->mode, is_negative);
    if (!d->count)
        d->point = 1;
    int needed = MAX(d->count - d->point, 0);
    if (!needed && options->strips_zeros)
        return 0;
    return MAX(needed, counts_fraction ? options->fraction.minimum : options->significant.minimum - d->point);
}

static Value append_affix(Output *out, const Affix *affix)
{
    for (int i = 0; i < affix->length; i++) {
        builder_append_unit(&out->text, affix->units[i]);
        TRY(end_part(out, affix->types[i]));
    }
    return VALUE_UNDEFINED;
}

// `count` digits from `first`, which counts from the first significant one.
static Value append_digits(Output *out, const NumberLayout *layout, const Decimal *d, int first, int count,
                           PartWord type)
{
    for (int i = first; i < first + count; i++)
        builder_append_unit(&out->text, layout->digits[i >= 0 && i < d->count ? d->digits[i] - '0' : 0]);
    return end_part(out, type);
}

static Value append_separator(Output *out, uint16_t separator, PartWord type)
{
    builder_append_unit(&out->text, separator);
    return end_part(out, type);
}

static Value append_integer(Output *out, const NumberLayout *layout, const Decimal *d, int count)
{
    for (bool is_grouped = count >= layout->least_grouped; is_grouped && count > layout->last_group_size;) {
        int size = (count - layout->last_group_size - 1) % layout->group_size + 1;
        TRY(append_digits(out, layout, d, d->point - count, size, PART_integer));
        TRY(append_separator(out, layout->group, PART_group));
        count -= size;
    }
    return append_digits(out, layout, d, d->point - count, count, PART_integer);
}

Value append_number(Output *out, NumberFormat *format, IntlNumber number)
{
    Isolate *iso = out->text.iso;
    if (UNLIKELY(is_hole(format->layout)))
        STORE(iso, format, layout, TRY(find_layout(iso, format)));
    if (!is_cell(format->layout) || number.digits || !isfinite(number.number))
        return append_number_with_icu(out, format, number);
    const NumberLayout *layout = (const NumberLayout *)((Bytes *)as_pointer(format->layout))->data;
    Decimal d;
    decimal_shortest(&d, fabs(number.number));
    d.point += format->options.style == STYLE_PERCENT ? 2 : 0;
    int fraction_digits = round_for_display(&d, &format->options.digits, signbit(number.number));
    int sign_kind = (signbit(number.number) ? IS_NEGATIVE : 0) | (d.count ? 0 : IS_ZERO);
    TRY(append_affix(out, &layout->prefixes[sign_kind]));
    TRY(append_integer(out, layout, &d, MAX(d.point, format->options.digits.integer_digits)));
    if (fraction_digits) {
        TRY(append_separator(out, layout->decimal, PART_decimal));
        TRY(append_digits(out, layout, &d, d.point, fraction_digits, PART_fraction));
    }
    return append_affix(out, &layout->suffixes[sign_kind]);
}
