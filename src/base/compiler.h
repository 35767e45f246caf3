// compiler.h: the attributes, assertions and small macros that every file uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define MUST_USE __attribute__((warn_unused_result))
#define FALLTHROUGH __attribute__((fallthrough))
#define PRINTF_FORMAT(format_index, first_argument) \
    __attribute__((format(printf, format_index, first_argument)))

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ALIGN_UP(size, alignment) (((size) + ((alignment)-1)) & ~((size_t)(alignment)-1))

// Reports a broken invariant of the engine. No script input may lead here.
COLD _Noreturn void fatal_error(const char *file, int line, const char *what);

// CHECK runs in every build, ASSERT only where VT_DEBUG is defined.
#define CHECK(condition) (LIKELY(condition) ? (void)0 : fatal_error(__FILE__, __LINE__, #condition))
#ifdef VT_DEBUG
#define ASSERT(condition) CHECK(condition)
#define UNREACHABLE() fatal_error(__FILE__, __LINE__, "unreachable")
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#define UNREACHABLE() __builtin_unreachable()
#endif

// The smallest power of two that is at least `n`, for n <= 2^31.
static inline uint32_t next_power_of_two(uint32_t n)
{
    return n <= 1 ? 1 : 1U << (32 - __builtin_clz(n - 1));
}
