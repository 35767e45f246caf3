// Vector work: blending pixels, a search for bytes, transposed float blocks, and loops that Clang vectorizes.
#include <wasm_simd128.h>

#include "kernel.h"

enum { VECTORS = 4096, BYTES = VECTORS * 16 };

static v128_t front[VECTORS], back[VECTORS], floats[VECTORS];

static v128_t weigh(v128_t a, v128_t b, v128_t weight)
{
    v128_t rest = wasm_i16x8_sub(wasm_i16x8_splat(256), weight);
    return wasm_u16x8_shr(wasm_i16x8_add(wasm_i16x8_mul(a, weight), wasm_i16x8_mul(b, rest)), 8);
}

static void blend(void)
{
    for (int i = 0; i < VECTORS; i++) {
        v128_t a = front[i], b = back[i];
        v128_t alpha = wasm_i8x16_shuffle(a, a, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
        v128_t low = weigh(wasm_u16x8_extend_low_u8x16(a), wasm_u16x8_extend_low_u8x16(b),
                           wasm_u16x8_extend_low_u8x16(alpha));
        v128_t high = weigh(wasm_u16x8_extend_high_u8x16(a), wasm_u16x8_extend_high_u8x16(b),
                            wasm_u16x8_extend_high_u8x16(alpha));
        back[i] = wasm_v128_xor(wasm_u8x16_narrow_i16x8(low, high), a);
    }
}

static uint32_t count_digits(void)
{
    uint32_t count = 0;
    for (int i = 0; i < VECTORS; i++) {
        v128_t is_digit = wasm_u8x16_lt(wasm_i8x16_sub(back[i], wasm_i8x16_splat('0')), wasm_i8x16_splat(10));
        count += __builtin_popcount(wasm_i8x16_bitmask(is_digit));
    }
    return count;
}

static void transpose_and_scale(void)
{
    const v128_t half = wasm_f32x4_splat(0.5F);
    for (v128_t *row = floats; row < floats + VECTORS; row += 4) {
        v128_t a = wasm_i32x4_shuffle(row[0], row[1], 0, 4, 1, 5), b = wasm_i32x4_shuffle(row[2], row[3], 0, 4, 1, 5);
        v128_t c = wasm_i32x4_shuffle(row[0], row[1], 2, 6, 3, 7), d = wasm_i32x4_shuffle(row[2], row[3], 2, 6, 3, 7);
        row[0] = wasm_f32x4_mul(wasm_f32x4_add(wasm_i64x2_shuffle(a, b, 0, 2), d), half);
        row[1] = wasm_f32x4_mul(wasm_f32x4_add(wasm_i64x2_shuffle(a, b, 1, 3), c), half);
        row[2] = wasm_f32x4_abs(wasm_i64x2_shuffle(c, d, 0, 2));
        row[3] = wasm_f32x4_add(wasm_i64x2_shuffle(c, d, 1, 3), half);
    }
}

static uint32_t correlate(const int16_t *a, const int16_t *b)
{
    uint32_t sum = 0;
    for (int i = 0; i < BYTES / 2; i++)
        sum += (uint32_t)(a[i] * b[i] >> 4);
    return sum;
}

RUN
{
    for (int i = 0; i < BYTES / 4; i++) {
        ((uint32_t *)front)[i] = next_random();
        ((float *)floats)[i] = next_random() % 1000;
    }
    uint32_t sum = 0;
    for (int round = 0; round < 20000; round++) {
        blend();
        transpose_and_scale();
        sum = mix(mix(sum, count_digits()), correlate((const int16_t *)front, (const int16_t *)back));
    }
    return mix(sum, (uint32_t)((float *)floats)[77]);
}
