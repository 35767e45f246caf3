// string_builder.h: builds a string piece by piece, in heap memory, so an early return needs no clean-up.
//
// `(StringBuilder){.iso = iso}` is empty. A failure is remembered: later appends do nothing, and
// builder_finish() throws it. A loop that may run long checks `failed`.
#pragma once

#include "vm/string.h"

typedef struct {
    Isolate *iso;
    Cell *storage;
    void *chars;
    uint32_t length, capacity;
    bool is_wide, failed;
    size_t refused_size;
} StringBuilder;

// Room for `extra` more code units, wide ones if `wide`. False if the builder has failed.
bool builder_reserve(StringBuilder *builder, size_t extra, bool wide);

static inline void builder_append_unit(StringBuilder *builder, uint16_t unit)
{
    if (UNLIKELY(builder->length == builder->capacity || (unit > 0xFF && !builder->is_wide)) &&
        !builder_reserve(builder, 1, unit > 0xFF))
        return;
    if (builder->is_wide)
        ((uint16_t *)builder->chars)[builder->length++] = unit;
    else
        ((uint8_t *)builder->chars)[builder->length++] = (uint8_t)unit;
}

void builder_append_code_point(StringBuilder *builder, uint32_t code_point);
void builder_append_text(StringBuilder *builder, Text text);
void builder_append_ascii(StringBuilder *builder, const char *ascii);
// Takes ropes too.
void builder_append_string(StringBuilder *builder, String *s);
void builder_append_number(StringBuilder *builder, double number);
// Fails the builder if the script must stop.
void builder_poll(StringBuilder *builder);
Value builder_finish(StringBuilder *builder);
