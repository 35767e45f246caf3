// bigint_text.c: BigInts to text and back.
//
// GMP cannot poll, so a long number is split in halves until each piece converts in a few milliseconds. A
// radix that is a power of two takes linear time, and needs no splitting.
#include "vm/bigint_layout.h"
#include "vm/long_pass.h"
#include "vm/numeric_text.h"

enum {
    MAX_PIECE_DIGITS = 100000,
    SMALL_DIGITS = 512, // this many need no memory from the heap
};

static bool should_split(size_t digits, uint32_t radix)
{
    return digits > MAX_PIECE_DIGITS && radix & (radix - 1);
}

static Value radix_power(Isolate *iso, uint32_t radix, size_t exponent)
{
    return bigint_binary(iso, OPERATOR_POWER, bigint_from_uint64(iso, radix),
                         bigint_from_uint64(iso, exponent));
}

// Writes digit values up to `end`, where zeros lie already. There is room for `count`, which is enough.
static Value write_digit_values(Isolate *iso, const BigInt *x, uint32_t radix, uint8_t *end, size_t count)
{
    uint32_t length = bigint_length(x);
    if (!length)
        return VALUE_UNDEFINED;
    if (should_split(count, radix)) {
        const BigInt *low,
            *high = TRY_BIGINT(bigint_divide(iso, x, TRY_BIGINT(radix_power(iso, radix, count / 2)), &low));
        TRY(write_digit_values(iso, high, radix, end - count / 2, count - count / 2));
        return write_digit_values(iso, low, radix, end, count / 2);
    }
    // GMP destroys its input, and wants room for the largest number of as many limbs.
    uint8_t small[SMALL_DIGITS];
    size_t size = count + LIMB_BITS + 2;
    Bytes *large = size > sizeof small ? bytes_try_new(iso, size) : NULL;
    if (size > sizeof small && !large)
        return VALUE_EXCEPTION;
    uint8_t *digits = large ? large->data : small;
    BigInt *copy = TRY_BIGINT(bigint_allocate(iso, length + 1));
    mpn_copyi(copy->limbs, x->limbs, length);
    TRY(prepare_for_gmp(iso, length));
    size_t written = mpn_get_str(digits, (int)radix, copy->limbs, length), kept = MIN(written, count);
    memcpy(end - kept, digits + written - kept, kept);
    return VALUE_UNDEFINED;
}

Value bigint_to_string(Isolate *iso, const BigInt *x, uint32_t radix)
{
    if (bigint_is_zero(x) || (radix == 10 && bigint_fits_int64(x))) {
        char digits[NUMBER_TEXT_SIZE];
        return string_from_text(iso, text_latin1(digits, format_integer(bigint_to_int64(x), digits)));
    }
    size_t count = mpn_sizeinbase(x->limbs, bigint_length(x), (int)radix); // may be one too many
    uint8_t *chars;
    String *s = as_string(TRY(string_allocate(iso, count + 1, false, (void **)&chars)));
    TRY(write_digit_values(iso, x, radix, chars + 1 + count, count));
    uint32_t first = 1;
    while (!chars[first])
        first++;
    for (size_t i = first; i <= count; i++)
        chars[i] = (uint8_t)digit_character(chars[i]);
    if (bigint_is_negative(x))
        chars[--first] = '-';
    return string_slice(iso, s, first, (uint32_t)count + 1);
}

static Value read_digits(Isolate *iso, Text digits, uint32_t radix)
{
    if (should_split(digits.length, radix)) {
        uint32_t middle = digits.length / 2;
        BigInt *high = TRY_BIGINT(read_digits(iso, text_slice(digits, 0, middle), radix));
        BigInt *scale = TRY_BIGINT(radix_power(iso, radix, digits.length - middle));
        high = TRY_BIGINT(bigint_binary(iso, OPERATOR_MULTIPLY, high, scale));
        return bigint_binary(iso, OPERATOR_ADD, high,
                             TRY_BIGINT(read_digits(iso, text_after(digits, middle), radix)));
    }
    uint8_t small[SMALL_DIGITS];
    Bytes *large = digits.length > sizeof small ? bytes_try_new(iso, digits.length) : NULL;
    if (digits.length > sizeof small && !large)
        return VALUE_EXCEPTION;
    uint8_t *values = large ? large->data : small;
    for (uint32_t i = 0; i < digits.length; i++)
        values[i] = (uint8_t)digit_value(text_at(digits, i));
    uint64_t max_bits = (uint64_t)digits.length * (uint64_t)(32 - __builtin_clz(radix - 1));
    BigInt *x = TRY_BIGINT(bigint_allocate(iso, max_bits / LIMB_BITS + 2));
    TRY(prepare_for_gmp(iso, bigint_length(x)));
    x->cell.aux = (uint32_t)mpn_set_str(x->limbs, values, digits.length, (int)radix);
    return bigint_finish(iso, x, false);
}

Value bigint_from_text(Isolate *iso, Text text)
{
    uint32_t length = text.length;
    text = trim_space(&iso->guard, text);
    TRY(poll_if_long(iso, length));
    if (!text.length)
        return from_cell(bigint_from_uint64(iso, 0));
    uint32_t radix = radix_of_prefix(text);
    bool negative = take_sign(&text);
    if (radix)
        text = text_after(text, 2);
    else
        radix = 10;
    bool is_numeral = is_all_digits(&iso->guard, text, radix);
    text = skip_leading_zeros(&iso->guard, text);
    TRY(poll_if_long(iso, length));
    if (!is_numeral)
        return VALUE_UNDEFINED;
    text = text_after(text, text.length > 1 && text_at(text, 0) == '0');
    if ((uint64_t)(text.length - 1) * (uint64_t)(31 - __builtin_clz(radix)) >= MAX_BIGINT_BITS)
        return throw_bigint_too_big(iso);
    return bigint_finish(iso, TRY_BIGINT(read_digits(iso, text, radix)), negative);
}
