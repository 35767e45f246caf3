// bigint_layout.h: what the files that implement vm/bigint.h share.
#pragma once

#include <gmp.h>

#include "base/limits.h"
#include "vm/bigint.h"
#include "vm/error.h"

_Static_assert(__builtin_types_compatible_p(mp_limb_t, uint64_t) && GMP_NUMB_BITS == 64, "limbs are GMP's");

enum { MAX_LIMBS = MAX_BIGINT_BITS / LIMB_BITS };

COLD Value throw_bigint_too_big(Isolate *iso);
// Zeroed limbs, to be filled and then given to bigint_finish(). A few more than MAX_LIMBS are allowed.
Value bigint_allocate(Isolate *iso, uint64_t length);
// Drops leading zeros, sets the sign, and checks the limit.
Value bigint_finish(Isolate *iso, BigInt *x, bool negative);
// Before any call to GMP that takes more than linear time: polls, and checks that its scratch fits the stack.
Value prepare_for_gmp(Isolate *iso, uint64_t length);
// Truncates. `divisor` is not zero.
Value bigint_divide(Isolate *iso, const BigInt *dividend, const BigInt *divisor, const BigInt **remainder);

#define TRY_BIGINT(expression) as_bigint(TRY(expression))
