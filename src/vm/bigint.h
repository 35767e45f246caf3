// bigint.h: integers of any size. Each function that returns a Value can fail, for size or for memory.
//
// Invariants:
// - The top limb is not zero. Zero has no limbs and is not negative, but its `limbs[0]` can be read, as 0.
// - A BigInt never changes once a script can see it.
#pragma once

#include "vm/operators.h"

enum { LIMB_BITS = 64 };

// `cell.aux` is the number of limbs.
struct BigInt {
    Cell cell;
    int64_t sign;     // 1 or -1
    uint64_t limbs[]; // the magnitude, least significant first
};

static inline uint32_t bigint_length(const BigInt *x) { return x->cell.aux; }
static inline bool bigint_is_negative(const BigInt *x) { return x->sign < 0; }

static inline uint64_t bigint_bit_length(const BigInt *x)
{
    uint32_t length = bigint_length(x);
    return length ? (uint64_t)length * LIMB_BITS - (uint64_t)__builtin_clzll(x->limbs[length - 1]) : 0;
}

// Modulo 2^64.
static inline uint64_t bigint_to_uint64(const BigInt *x) { return x->limbs[0] * (uint64_t)x->sign; }
static inline int64_t bigint_to_int64(const BigInt *x) { return (int64_t)bigint_to_uint64(x); }

static inline bool bigint_fits_uint64(const BigInt *x) { return bigint_length(x) <= 1 && x->sign > 0; }
static inline bool bigint_fits_int64(const BigInt *x)
{
    return bigint_length(x) <= 1 && (bigint_to_int64(x) < 0) == bigint_is_negative(x);
}

BigInt *bigint_from_int64(Isolate *iso, int64_t value);
BigInt *bigint_from_uint64(Isolate *iso, uint64_t value);
// The top limbs may be zero.
Value bigint_from_limbs(Isolate *iso, bool negative, const uint64_t *limbs, size_t count);
// #sec-numbertobigint
Value bigint_from_number(Isolate *iso, double number);
// #sec-stringtobigint: undefined if the text is no integer. Takes `0x`, `0o` and `0b`, but no `_` or `n`.
Value bigint_from_text(Isolate *iso, Text text);

double bigint_to_number(const BigInt *x);
Value bigint_to_string(Isolate *iso, const BigInt *x, uint32_t radix);

uint32_t bigint_hash(const BigInt *x);
// Negative, zero or positive. `number` is not NaN.
int bigint_compare(const BigInt *a, const BigInt *b);
int bigint_compare_to_number(const BigInt *a, double number);
static inline bool bigint_equals(const BigInt *a, const BigInt *b) { return bigint_compare(a, b) == 0; }

// With operands and a result of up to this many limbs, only division and powers can fail.
enum { SHORT_BIGINT_LIMBS = 10 };

Value bigint_binary(Isolate *iso, BinaryOperator op, const BigInt *left, const BigInt *right);
Value bigint_unary(Isolate *iso, UnaryOperator op, const BigInt *operand);
// BigInt.asIntN and BigInt.asUintN.
Value bigint_wrap(Isolate *iso, const BigInt *x, uint64_t bits, bool is_signed);
