// utf.h: conversion between UTF-8 and the engine's two widths. Measure first, then convert.
//
// Each maximal ill-formed part of UTF-8 input, and each lone surrogate on output, becomes U+FFFD.
#pragma once

#include "base/text.h"

enum { UTF8_MAX_BYTES = 4 };
#define UTF8_ILL_FORMED UINT32_MAX

typedef struct {
    size_t length; // in code units
    bool is_wide;  // some code point is above U+00FF
    bool is_ascii;
    bool is_well_formed;
} Utf8Measure;

// How many of the leading bytes are ASCII.
size_t ascii_prefix_length(const void *bytes, size_t size);

Utf8Measure utf8_measure(const void *bytes, size_t size);
// `out` has room for the measured length. The first is only for input that is not wide.
void utf8_to_latin1(const void *bytes, size_t size, uint8_t *out);
void utf8_to_utf16(const void *bytes, size_t size, uint16_t *out);

size_t text_utf8_size(Text text);
// Writes as many whole code points as fit, with no terminator, and returns the number of bytes.
// `units_read`, unless null, receives how much of the text that was.
size_t text_to_utf8(Text text, void *out, size_t capacity, uint32_t *units_read);

// Reads one code point from the non-empty range and advances, also past what gives UTF8_ILL_FORMED.
uint32_t utf8_decode(const uint8_t **cursor, const uint8_t *end);
// Returns the number of bytes written.
uint32_t utf8_encode(uint32_t c, uint8_t *out);
