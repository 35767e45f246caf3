// math.c: the Math object.
#include "base/exact_sum.h"
#include "base/float16.h"
#include "base/os.h"
#include "builtins/builtins.h"
#include "builtins/math_functions.h"

double math_round(double x)
{
    double up = ceil(x);
    return up - 0.5 > x ? up - 1 : up;
}

double math_max(double a, double b) { return a > b || isnan(a) || (a == b && signbit(b)) ? a : b; }
double math_min(double a, double b) { return a < b || isnan(a) || (a == b && signbit(a)) ? a : b; }
double math_atan2(double y, double x) { return atan2(y, x); }

static double math_sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static double math_fround(double x) { return (float)x; }
static double math_f16round(double x) { return float16_to_double(float16_from_double(x)); }

static double math_clz32(double x)
{
    uint32_t bits = (uint32_t)double_to_int32(x);
    return bits ? __builtin_clz(bits) : 32;
}

// The C library's cube root can miss by a unit even for a perfect cube. One step of Newton's method mends it.
static double math_cbrt(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    long double root = cbrt(x);
    return (double)(root - (root - x / (root * root)) / 3);
}

// Marsaglia's xorshift, with the sum that S. Vigna added ("xorshift128+").
double math_random(Realm *realm)
{
    uint64_t *state = realm->random_state;
    while (UNLIKELY(!(state[0] | state[1]))) {
        state[0] = os_random();
        state[1] = os_random();
    }
    uint64_t older = state[0] ^ state[0] << 23, newer = state[1];
    state[0] = newer;
    state[1] = older ^ newer ^ older >> 18 ^ newer >> 5;
    return (double)(int64_t)((state[1] + newer) >> 11) * 0x1p-53;
}

// The name, the function, and whether it leaves an integer as it is.
// clang-format off
#define UNARY_FUNCTIONS(X) \
    X(abs, fabs, false) X(acos, acos, false) X(acosh, acosh, false) X(asin, asin, false) X(asinh, asinh, false) \
    X(atan, atan, false) X(atanh, atanh, false) X(cbrt, math_cbrt, false) X(ceil, ceil, true) \
    X(clz32, math_clz32, false) X(cos, cos, false) X(cosh, cosh, false) X(exp, exp, false) X(expm1, expm1, false) \
    X(f16round, math_f16round, false) X(floor, floor, true) X(fround, math_fround, false) X(log, log, false) \
    X(log10, log10, false) X(log1p, log1p, false) X(log2, log2, false) X(round, math_round, true) \
    X(sign, math_sign, false) X(sin, sin, false) X(sinh, sinh, false) X(sqrt, sqrt, false) X(tan, tan, false) \
    X(tanh, tanh, false) X(trunc, trunc, true)
// clang-format on

#define AS_METHOD(name, function, keeps_integers)                                     \
    static Value name##_method(Isolate *iso, Value receiver, Args args)               \
    {                                                                                 \
        Value x = TRY(to_number(iso, arg(args, 0)));                                  \
        return keeps_integers && is_int(x) ? x : from_number(function(as_number(x))); \
    }
UNARY_FUNCTIONS(AS_METHOD)

UnaryMathFunction math_unary_function(Atom name)
{
#define AS_CASE(name, function, keeps_integers) \
    case ATOM_##name: return function;
    switch (name) {
        UNARY_FUNCTIONS(AS_CASE)
    default: return NULL;
    }
}

static ALWAYS_INLINE Value apply_to_pair(Isolate *iso, Args args, double (*function)(double, double))
{
    double first = TRY_NUMBER(to_number(iso, arg(args, 0)));
    return from_number(function(first, TRY_NUMBER(to_number(iso, arg(args, 1)))));
}

static Value atan2_method(Isolate *iso, Value receiver, Args args)
{
    return apply_to_pair(iso, args, math_atan2);
}
static Value pow_method(Isolate *iso, Value receiver, Args args)
{
    return apply_to_pair(iso, args, number_power);
}

static Value imul_method(Isolate *iso, Value receiver, Args args)
{
    uint32_t first = (uint32_t)as_int(TRY(to_int32(iso, arg(args, 0))));
    return from_int((int32_t)(first * (uint32_t)as_int(TRY(to_int32(iso, arg(args, 1))))));
}

static ALWAYS_INLINE Value find_extreme(Isolate *iso, Args args, bool is_max)
{
    if (args.count == 2 && is_int(args.items[0]) && is_int(args.items[1]))
        return args.items[(as_int(args.items[0]) < as_int(args.items[1])) == is_max];
    double extreme = is_max ? -INFINITY : INFINITY;
    for (uint32_t i = 0; i < args.count; i++) {
        double number = TRY_NUMBER(to_number(iso, args.items[i]));
        extreme = is_max ? math_max(extreme, number) : math_min(extreme, number);
    }
    return from_number(extreme);
}

static Value max_method(Isolate *iso, Value receiver, Args args) { return find_extreme(iso, args, true); }
static Value min_method(Isolate *iso, Value receiver, Args args) { return find_extreme(iso, args, false); }

// Scales by the largest number, so that no square overflows, and sums with Kahan's compensation.
static double hypot_of_numbers(Args numbers)
{
    double largest = 0, sum = 0, lost = 0;
    for (uint32_t i = 0; i < numbers.count; i++) {
        double magnitude = fabs(as_number(numbers.items[i]));
        if (isinf(magnitude))
            return magnitude;
        largest = math_max(largest, magnitude);
    }
    for (uint32_t i = 0; i < numbers.count && largest != 0; i++) {
        double scaled = as_number(numbers.items[i]) / largest, term = scaled * scaled - lost;
        lost = (sum + term) - sum - term;
        sum += term;
    }
    return sqrt(sum) * largest;
}

// #sec-math.hypot
static Value hypot_method(Isolate *iso, Value receiver, Args args)
{
    bool all_numbers = true;
    for (uint32_t i = 0; i < args.count; i++)
        all_numbers &= is_number(args.items[i]);
    ValueList numbers = {0};
    for (uint32_t i = 0; i < args.count && !all_numbers; i++)
        TRY(value_list_push(iso, &numbers, TRY(to_number(iso, args.items[i]))));
    return from_number(hypot_of_numbers(all_numbers ? args : value_list_args(&numbers)));
}

static Value random_method(Isolate *iso, Value receiver, Args args)
{
    return from_double(math_random(iso->realm));
}

// #sec-math.sumprecise
static Value sum_precise_method(Isolate *iso, Value receiver, Args args)
{
    IteratorRecord record;
    TRY(get_iterator(iso, arg(args, 0), &record));
    ExactSum sum = {0};
    double non_finite = 0;
    bool only_minus_zeros = true;
    for (Value item; !is_hole(item = TRY(iterator_step(iso, record)));) {
        if (!is_number(item)) {
            throw_type_error(iso, "Iterator value %V is not a number", item);
            return iterator_close_after_throw(iso, record.iterator);
        }
        double number = as_number(item);
        only_minus_zeros &= number == 0 && signbit(number);
        if (isfinite(number))
            exact_sum_add(&sum, number);
        else
            non_finite += number;
    }
    return from_number(only_minus_zeros ? -0.0 : non_finite != 0 ? non_finite : exact_sum_finish(&sum));
}

#define MATH_METHOD(name, length) METHOD(ATOM_##name, name##_method, length)

static const PropertySpec math_properties[] = {
    MATH_METHOD(abs, 1),
    MATH_METHOD(acos, 1),
    MATH_METHOD(acosh, 1),
    MATH_METHOD(asin, 1),
    MATH_METHOD(asinh, 1),
    MATH_METHOD(atan, 1),
    MATH_METHOD(atanh, 1),
    MATH_METHOD(atan2, 2),
    MATH_METHOD(ceil, 1),
    MATH_METHOD(cbrt, 1),
    MATH_METHOD(expm1, 1),
    MATH_METHOD(clz32, 1),
    MATH_METHOD(cos, 1),
    MATH_METHOD(cosh, 1),
    MATH_METHOD(exp, 1),
    MATH_METHOD(floor, 1),
    MATH_METHOD(f16round, 1),
    MATH_METHOD(fround, 1),
    MATH_METHOD(hypot, 2),
    MATH_METHOD(imul, 2),
    MATH_METHOD(log, 1),
    MATH_METHOD(log1p, 1),
    MATH_METHOD(log2, 1),
    MATH_METHOD(log10, 1),
    MATH_METHOD(max, 2),
    MATH_METHOD(min, 2),
    MATH_METHOD(pow, 2),
    MATH_METHOD(random, 0),
    MATH_METHOD(round, 1),
    MATH_METHOD(sign, 1),
    MATH_METHOD(sin, 1),
    MATH_METHOD(sinh, 1),
    MATH_METHOD(sqrt, 1),
    MATH_METHOD(tan, 1),
    MATH_METHOD(tanh, 1),
    MATH_METHOD(trunc, 1),
    METHOD(ATOM_sumPrecise, sum_precise_method, 1),
    NUMBER_VALUE(ATOM_E, M_E),
    NUMBER_VALUE(ATOM_LN10, M_LN10),
    NUMBER_VALUE(ATOM_LN2, M_LN2),
    NUMBER_VALUE(ATOM_LOG10E, M_LOG10E),
    NUMBER_VALUE(ATOM_LOG2E, M_LOG2E),
    NUMBER_VALUE(ATOM_PI, M_PI),
    NUMBER_VALUE(ATOM_SQRT1_2, M_SQRT1_2),
    NUMBER_VALUE(ATOM_SQRT2, M_SQRT2),
    TO_STRING_TAG(ATOM_Math),
};

const IntrinsicSpec Math_spec = {PROPERTIES(math_properties)};
