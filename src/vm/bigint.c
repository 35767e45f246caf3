// bigint.c: BigInt arithmetic as sign and magnitude, on GMP's mpn layer. Text is in bigint_text.c.
#include <math.h>

#include "base/decimal.h"
#include "base/hash.h"
#include "vm/bigint_layout.h"
#include "vm/long_pass.h"

// A result's size is known only to within this many limbs before it is computed.
enum { SPARE_LIMBS = 4 };

_Static_assert(sizeof(BigInt) + (SHORT_BIGINT_LIMBS + SPARE_LIMBS) * sizeof(uint64_t) <= HEAP_MAX_INLINE_SIZE,
               "a short result can always be allocated");

const CellInfo BigInt_cell = {0};

bool bigint_is_zero(const BigInt *x) { return bigint_length(x) == 0; }

Value throw_bigint_too_big(Isolate *iso) { return throw_range_error(iso, "Maximum BigInt size exceeded"); }

Value bigint_allocate(Isolate *iso, uint64_t length)
{
    if (length > MAX_LIMBS + SPARE_LIMBS)
        return throw_bigint_too_big(iso);
    size_t size = sizeof(BigInt) + MAX(length, 1) * sizeof(uint64_t);
    BigInt *x = cell_try_new(iso, CELL_BigInt, size);
    if (!x)
        return throw_allocation_failure(iso, size);
    x->cell.aux = (uint32_t)length;
    x->sign = 1;
    return from_cell(x);
}

Value bigint_finish(Isolate *iso, BigInt *x, bool negative)
{
    uint32_t length = bigint_length(x);
    while (length && !x->limbs[length - 1])
        length--;
    x->cell.aux = length;
    x->sign = negative && length ? -1 : 1;
    return length > MAX_LIMBS ? throw_bigint_too_big(iso) : from_cell(x);
}

Value prepare_for_gmp(Isolate *iso, uint64_t length)
{
    uintptr_t scratch = MIN(length * 32 * sizeof(uint64_t), MAX_BIGINT_STACK);
    if ((uintptr_t)__builtin_frame_address(0) - scratch < iso->guard.stack_limit)
        return throw_stack_overflow(iso);
    return poll_interrupts(iso);
}

static ALWAYS_INLINE BigInt *from_magnitude(Isolate *iso, bool negative, __uint128_t magnitude)
{
    uint64_t high = (uint64_t)(magnitude >> LIMB_BITS);
    BigInt *x;
    if (high) {
        x = cell_new(iso, CELL_BigInt, sizeof(BigInt) + 2 * sizeof(uint64_t));
        x->limbs[1] = high;
    } else {
        x = cell_new(iso, CELL_BigInt, sizeof(BigInt) + sizeof(uint64_t));
    }
    x->cell.aux = high ? 2 : magnitude != 0;
    x->sign = negative && magnitude ? -1 : 1;
    x->limbs[0] = (uint64_t)magnitude;
    return x;
}

static BigInt *from_int128(Isolate *iso, __int128_t value)
{
    return from_magnitude(iso, value < 0, value < 0 ? -(__uint128_t)value : (__uint128_t)value);
}

BigInt *bigint_from_int64(Isolate *iso, int64_t value)
{
    return from_magnitude(iso, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

BigInt *bigint_from_uint64(Isolate *iso, uint64_t value) { return from_magnitude(iso, false, value); }

Value bigint_from_limbs(Isolate *iso, bool negative, const uint64_t *limbs, size_t count)
{
    while (count && !limbs[count - 1])
        count--;
    BigInt *x = TRY_BIGINT(bigint_allocate(iso, count));
    if (count)
        memcpy(x->limbs, limbs, count * sizeof(uint64_t));
    return bigint_finish(iso, x, negative);
}

static int compare_magnitudes(const BigInt *a, const BigInt *b)
{
    if (bigint_length(a) != bigint_length(b))
        return bigint_length(a) < bigint_length(b) ? -1 : 1;
    return mpn_cmp(a->limbs, b->limbs, bigint_length(a));
}

int bigint_compare(const BigInt *a, const BigInt *b)
{
    return (int)a->sign * (a->sign == b->sign ? compare_magnitudes(a, b) : 1);
}

uint32_t bigint_hash(const BigInt *x)
{
    if (bigint_length(x) <= 1)
        return hash_word(bigint_to_uint64(x));
    return hash_latin1((const uint8_t *)x->limbs, bigint_length(x) * sizeof(uint64_t)) + (uint32_t)x->sign;
}

static bool has_bits_below(const BigInt *x, uint64_t position)
{
    return !bigint_is_zero(x) && mpn_scan1(x->limbs, 0) < position;
}

// The first 64 bits of a magnitude that is not zero. The last is set if any later one is.
static uint64_t leading_bits(const BigInt *x)
{
    uint32_t length = bigint_length(x);
    int zeros = __builtin_clzll(x->limbs[length - 1]);
    if (length == 1)
        return x->limbs[0] << zeros;
    __uint128_t top = (__uint128_t)x->limbs[length - 1] << LIMB_BITS | x->limbs[length - 2];
    return (uint64_t)(top << zeros >> LIMB_BITS) | has_bits_below(x, bigint_bit_length(x) - LIMB_BITS);
}

double bigint_to_number(const BigInt *x)
{
    if (bigint_length(x) <= 1)
        return (double)x->sign * (double)x->limbs[0];
    return (double)x->sign * ldexp((double)leading_bits(x), (int)bigint_bit_length(x) - LIMB_BITS);
}

int bigint_compare_to_number(const BigInt *a, double number)
{
    if (bigint_is_zero(a) || isinf(number))
        return (number < 0) - (number > 0);
    int sign = (int)a->sign;
    if (sign * number < 1)
        return sign;
    Binary other = binary_of(number);
    int64_t excess = (int64_t)bigint_bit_length(a) - (other.exponent + SIGNIFICAND_BITS);
    if (excess)
        return excess < 0 ? -sign : sign;
    uint64_t ours = leading_bits(a), theirs = other.significand << (LIMB_BITS - SIGNIFICAND_BITS);
    return sign * ((ours > theirs) - (ours < theirs));
}

// `subtract` flips the sign of `b`.
static Value add(Isolate *iso, const BigInt *a, const BigInt *b, bool subtract)
{
    bool a_negative = bigint_is_negative(a), b_negative = bigint_is_negative(b) != subtract;
    bool is_sum = a_negative == b_negative;
    bool b_is_larger = is_sum ? bigint_length(a) < bigint_length(b) : compare_magnitudes(a, b) < 0;
    const BigInt *larger = b_is_larger ? b : a, *smaller = b_is_larger ? a : b;
    uint32_t length = bigint_length(larger);
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, length + is_sum));
    if (is_sum)
        result->limbs[length] =
            mpn_add(result->limbs, larger->limbs, length, smaller->limbs, bigint_length(smaller));
    else
        mpn_sub(result->limbs, larger->limbs, length, smaller->limbs, bigint_length(smaller));
    return bigint_finish(iso, result, b_is_larger ? b_negative : a_negative);
}

static Value multiply(Isolate *iso, const BigInt *a, const BigInt *b)
{
    if (bigint_length(a) < bigint_length(b))
        return multiply(iso, b, a);
    if (bigint_is_zero(b))
        return from_cell(b);
    uint32_t a_length = bigint_length(a), b_length = bigint_length(b);
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, a_length + b_length));
    if (a_length > SHORT_BIGINT_LIMBS)
        TRY(prepare_for_gmp(iso, b_length));
    if (b_length == 1)
        result->limbs[a_length] = mpn_mul_1(result->limbs, a->limbs, a_length, b->limbs[0]);
    else if (a == b)
        mpn_sqr(result->limbs, a->limbs, a_length);
    else
        mpn_mul(result->limbs, a->limbs, a_length, b->limbs, b_length);
    return bigint_finish(iso, result, a->sign != b->sign);
}

Value bigint_divide(Isolate *iso, const BigInt *dividend, const BigInt *divisor, const BigInt **remainder)
{
    uint32_t length = bigint_length(dividend), divisor_length = bigint_length(divisor);
    *remainder = dividend;
    if (length < divisor_length)
        return from_cell(bigint_from_uint64(iso, 0));
    BigInt *quotient = TRY_BIGINT(bigint_allocate(iso, length - divisor_length + 1));
    BigInt *rest = TRY_BIGINT(bigint_allocate(iso, divisor_length));
    TRY(prepare_for_gmp(iso, length));
    mpn_tdiv_qr(quotient->limbs, rest->limbs, 0, dividend->limbs, length, divisor->limbs, divisor_length);
    *remainder = TRY_BIGINT(bigint_finish(iso, rest, bigint_is_negative(dividend)));
    return bigint_finish(iso, quotient, dividend->sign != divisor->sign);
}

static Value divide(Isolate *iso, BinaryOperator op, const BigInt *a, const BigInt *b)
{
    if (bigint_is_zero(b))
        return throw_range_error(iso, "Division by zero");
    if (op == OPERATOR_REMAINDER && bigint_length(b) == 1)
        return from_cell(
            from_magnitude(iso, bigint_is_negative(a), mpn_mod_1(a->limbs, bigint_length(a), b->limbs[0])));
    const BigInt *remainder;
    Value quotient = TRY(bigint_divide(iso, a, b, &remainder));
    return op == OPERATOR_DIVIDE ? quotient : from_cell(remainder);
}

static Value shift_left(Isolate *iso, const BigInt *x, uint64_t count)
{
    if (bigint_is_zero(x))
        return from_cell(x);
    uint32_t length = bigint_length(x);
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, length + count / LIMB_BITS + 1));
    uint64_t *to = result->limbs + count / LIMB_BITS;
    if (count % LIMB_BITS)
        to[length] = mpn_lshift(to, x->limbs, length, count % LIMB_BITS);
    else
        mpn_copyi(to, x->limbs, length);
    return bigint_finish(iso, result, bigint_is_negative(x));
}

// Rounds towards minus infinity.
static Value shift_right(Isolate *iso, const BigInt *x, uint64_t count)
{
    bool negative = bigint_is_negative(x);
    if (count >= bigint_bit_length(x))
        return from_cell(bigint_from_int64(iso, -negative));
    uint32_t length = bigint_length(x) - (uint32_t)(count / LIMB_BITS);
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, length + negative));
    if (count % LIMB_BITS)
        mpn_rshift(result->limbs, x->limbs + count / LIMB_BITS, length, count % LIMB_BITS);
    else
        mpn_copyi(result->limbs, x->limbs + count / LIMB_BITS, length);
    if (negative && has_bits_below(x, count))
        result->limbs[length] = mpn_add_1(result->limbs, result->limbs, length, 1);
    return bigint_finish(iso, result, negative);
}

static uint64_t saturated_magnitude(const BigInt *x)
{
    return bigint_length(x) > 1 ? UINT64_MAX : x->limbs[0];
}

static Value power(Isolate *iso, const BigInt *base, const BigInt *exponent)
{
    if (bigint_is_negative(exponent))
        return throw_range_error(iso, "Exponent must be positive");
    uint64_t count = saturated_magnitude(exponent), bits = bigint_bit_length(base);
    bool negative = bigint_is_negative(base) && exponent->limbs[0] & 1;
    if (count == 0 || bits <= 1)
        return from_cell(from_magnitude(iso, negative, count == 0 || bits == 1));
    if (count >= MAX_BIGINT_BITS || (bits - 1) * count >= MAX_BIGINT_BITS)
        return throw_bigint_too_big(iso);
    if (!has_bits_below(base, bits - 1))
        return shift_left(iso, from_magnitude(iso, negative, 1), (bits - 1) * count);
    const BigInt *result = base;
    for (int bit = 62 - __builtin_clzll(count); bit >= 0; bit--) {
        result = TRY_BIGINT(multiply(iso, result, result));
        if (count >> bit & 1)
            result = TRY_BIGINT(multiply(iso, result, base));
    }
    return from_cell(result);
}

// Converts between a magnitude and two's complement, a limb at a time from the lowest.
typedef struct {
    uint64_t mask, carry;
} Complement;

static ALWAYS_INLINE Complement complement_if(bool negative)
{
    return (Complement){-(uint64_t)negative, negative};
}

static ALWAYS_INLINE uint64_t complement_next(Complement *state, uint64_t limb)
{
    uint64_t result = (limb ^ state->mask) + state->carry;
    state->carry &= result == 0;
    return result;
}

static ALWAYS_INLINE uint64_t limb_at(const BigInt *x, uint64_t index)
{
    return index < bigint_length(x) ? x->limbs[index] : 0;
}

#define COMBINE_BITS(op, a, b) \
    ((op) == OPERATOR_BIT_AND ? (a) & (b) : (op) == OPERATOR_BIT_OR ? (a) | (b) : (a) ^ (b))

static Value combine_bits(Isolate *iso, BinaryOperator op, const BigInt *a, const BigInt *b)
{
    bool a_negative = bigint_is_negative(a), b_negative = bigint_is_negative(b);
    bool negative = COMBINE_BITS(op, a_negative, b_negative);
    uint32_t length = MAX(bigint_length(a), bigint_length(b)) + negative;
    if (op == OPERATOR_BIT_AND && !a_negative)
        length = MIN(length, bigint_length(a));
    if (op == OPERATOR_BIT_AND && !b_negative)
        length = MIN(length, bigint_length(b));
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, length));
    Complement from_a = complement_if(a_negative), from_b = complement_if(b_negative),
               back = complement_if(negative);
    for (uint32_t i = 0; i < length; i++) {
        uint64_t x = complement_next(&from_a, limb_at(a, i)), y = complement_next(&from_b, limb_at(b, i));
        result->limbs[i] = complement_next(&back, COMBINE_BITS(op, x, y));
    }
    return bigint_finish(iso, result, negative);
}

static ALWAYS_INLINE __int128_t small_value(const BigInt *x)
{
    return bigint_is_negative(x) ? -(__int128_t)x->limbs[0] : x->limbs[0];
}

// For operands of at most one limb. Null for what needs the general path.
static ALWAYS_INLINE BigInt *apply_to_small(Isolate *iso, BinaryOperator op, const BigInt *a, const BigInt *b)
{
    uint64_t x = a->limbs[0], y = b->limbs[0];
    bool is_short_shift = y < LIMB_BITS && !bigint_is_negative(b);
    switch (op) {
    case OPERATOR_ADD: return from_int128(iso, small_value(a) + small_value(b));
    case OPERATOR_SUBTRACT: return from_int128(iso, small_value(a) - small_value(b));
    case OPERATOR_MULTIPLY: return from_magnitude(iso, a->sign != b->sign, (__uint128_t)x * y);
    case OPERATOR_DIVIDE: return y ? from_magnitude(iso, a->sign != b->sign, x / y) : NULL;
    case OPERATOR_REMAINDER: return y ? from_magnitude(iso, bigint_is_negative(a), x % y) : NULL;
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR: return from_int128(iso, COMBINE_BITS(op, small_value(a), small_value(b)));
    case OPERATOR_SHIFT_LEFT:
        return is_short_shift ? from_magnitude(iso, bigint_is_negative(a), (__uint128_t)x << y) : NULL;
    case OPERATOR_SHIFT_RIGHT: return is_short_shift ? from_int128(iso, small_value(a) >> y) : NULL;
    default: return NULL;
    }
}

Value bigint_binary(Isolate *iso, BinaryOperator op, const BigInt *left, const BigInt *right)
{
    BigInt *small =
        (bigint_length(left) | bigint_length(right)) <= 1 ? apply_to_small(iso, op, left, right) : NULL;
    if (small)
        return from_cell(small);
    TRY(poll_if_long(iso, (size_t)bigint_length(left) + bigint_length(right)));
    switch (op) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT: return add(iso, left, right, op == OPERATOR_SUBTRACT);
    case OPERATOR_MULTIPLY: return multiply(iso, left, right);
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER: return divide(iso, op, left, right);
    case OPERATOR_POWER: return power(iso, left, right);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        if ((op == OPERATOR_SHIFT_LEFT) != bigint_is_negative(right))
            return shift_left(iso, left, saturated_magnitude(right));
        return shift_right(iso, left, saturated_magnitude(right));
    case OPERATOR_SHIFT_RIGHT_UNSIGNED:
        return throw_type_error(iso, "BigInts have no unsigned right shift, use >> instead");
    default: return combine_bits(iso, op, left, right);
    }
}

Value bigint_unary(Isolate *iso, UnaryOperator op, const BigInt *operand)
{
    if (op == OPERATOR_NEGATE)
        return bigint_from_limbs(iso, !bigint_is_negative(operand), operand->limbs, bigint_length(operand));
    if (op == OPERATOR_BIT_NOT)
        return bigint_binary(iso, OPERATOR_SUBTRACT, bigint_from_int64(iso, -1), operand);
    int step = op == OPERATOR_INCREMENT ? 1 : -1;
    if (bigint_length(operand) <= 1)
        return from_cell(from_int128(iso, small_value(operand) + step));
    return add(iso, operand, bigint_from_int64(iso, step), false);
}

Value bigint_wrap(Isolate *iso, const BigInt *x, uint64_t bits, bool is_signed)
{
    if (bits > bigint_bit_length(x) && (is_signed || !bigint_is_negative(x)))
        return from_cell(x);
    if (bits == 0)
        return from_cell(bigint_from_uint64(iso, 0));
    uint64_t length = (bits + LIMB_BITS - 1) / LIMB_BITS, unused = length * LIMB_BITS - bits;
    if (length == 1) {
        uint64_t top = bigint_to_uint64(x) << unused;
        return from_cell(is_signed ? bigint_from_int64(iso, (int64_t)top >> unused)
                                   : bigint_from_uint64(iso, top >> unused));
    }
    BigInt *result = TRY_BIGINT(bigint_allocate(iso, length));
    Complement from_x = complement_if(bigint_is_negative(x));
    for (uint64_t i = 0; i < length; i++)
        result->limbs[i] = complement_next(&from_x, limb_at(x, i));
    bool negative = is_signed && (int64_t)(result->limbs[length - 1] << unused) < 0;
    if (negative)
        mpn_neg(result->limbs, result->limbs, (mp_size_t)length);
    result->limbs[length - 1] &= UINT64_MAX >> unused;
    return bigint_finish(iso, result, negative);
}

Value bigint_from_number(Isolate *iso, double number)
{
    if (fabs(number) < 0x1p63 && (double)(int64_t)number == number)
        return from_cell(bigint_from_int64(iso, (int64_t)number));
    if (!isfinite(number) || fabs(number) < 0x1p63)
        return throw_range_error(
            iso, "The number %g cannot be converted to a BigInt because it is not an integer", number);
    Binary value = binary_of(number);
    return shift_left(iso, from_magnitude(iso, number < 0, value.significand), (uint64_t)value.exponent);
}
