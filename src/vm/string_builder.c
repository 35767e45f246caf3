// string_builder.c: the builder's storage is a flat string as long as its capacity, so that a long result
// needs no last copy.
#include "vm/string_builder.h"

#include "base/number_text.h"
#include "unicode/unicode.h"
#include "vm/long_pass.h"
#include "vm/string_layout.h"

enum { FIRST_CAPACITY = HEAP_MAX_INLINE_SIZE - sizeof(String) };

// A `refused_size` of zero stands for a string that is too long, and this one for a termination.
enum { STOPPED = 1 };

static bool fail(StringBuilder *builder, size_t refused_size)
{
    builder->failed = true;
    builder->refused_size = refused_size;
    builder->capacity = builder->length;
    return false;
}

static Text built_text(const StringBuilder *builder)
{
    return (Text){{builder->chars}, builder->length, builder->is_wide};
}

bool builder_reserve(StringBuilder *builder, size_t extra, bool wide)
{
    if (builder->failed)
        return false;
    wide |= builder->is_wide;
    bool fits = extra <= builder->capacity - builder->length;
    if (fits && wide == builder->is_wide)
        return true;
    if (extra > MAX_STRING_LENGTH - builder->length)
        return fail(builder, 0);
    size_t wanted = MAX(builder->length + extra, (size_t)builder->capacity * (fits ? 1 : 2));
    wanted = (heap_good_size(flat_string_size(MAX(wanted, FIRST_CAPACITY), wide)) - sizeof(String)) >> wide;
    uint32_t capacity = (uint32_t)MIN(wanted, MAX_STRING_LENGTH);
    String *storage = flat_string_try_new(builder->iso, capacity, wide);
    if (!storage)
        return fail(builder, flat_string_size(capacity, wide));
    if (!copy_text_in_slices(&builder->iso->guard, (void *)storage->chars, wide, built_text(builder)))
        return fail(builder, STOPPED);
    builder->storage = &storage->cell;
    builder->chars = (void *)storage->chars;
    builder->capacity = capacity;
    builder->is_wide = wide;
    return true;
}

// Adds `count` units to the length, and returns their place. Null if the builder has failed.
static ALWAYS_INLINE void *extend(StringBuilder *builder, uint32_t count, bool wide)
{
    if (UNLIKELY(count > builder->capacity - builder->length || wide > builder->is_wide) &&
        !builder_reserve(builder, count, wide))
        return NULL;
    uintptr_t place = (uintptr_t)builder->chars + ((size_t)builder->length << builder->is_wide);
    builder->length += count;
    return (void *)place;
}

void builder_append_text(StringBuilder *builder, Text text)
{
    void *place = extend(builder, text.length, text.is_wide && !builder->is_wide && !text_fits_latin1(text));
    if (place && !copy_text_in_slices(&builder->iso->guard, place, builder->is_wide, text))
        fail(builder, STOPPED);
}

void builder_append_string(StringBuilder *builder, String *s)
{
    if (LIKELY(string_is_flat(s))) {
        builder_append_text(builder, flat_text(s));
        return;
    }
    void *place = extend(builder, string_length(s), string_is_wide(s));
    if (place && !string_write(&builder->iso->guard, s, place, builder->is_wide))
        fail(builder, STOPPED);
}

void builder_append_ascii(StringBuilder *builder, const char *ascii)
{
    builder_append_text(builder, text_latin1(ascii, strlen(ascii)));
}

void builder_append_code_point(StringBuilder *builder, uint32_t code_point)
{
    if (code_point > 0xFFFF) {
        builder_append_unit(builder, lead_surrogate_of(code_point));
        code_point = trail_surrogate_of(code_point);
    }
    builder_append_unit(builder, (uint16_t)code_point);
}

void builder_append_number(StringBuilder *builder, double number)
{
    char digits[NUMBER_TEXT_SIZE];
    builder_append_text(builder, text_latin1(digits, format_number(number, digits)));
}

void builder_poll(StringBuilder *builder)
{
    if (guard_should_stop(&builder->iso->guard))
        fail(builder, STOPPED);
}

Value builder_finish(StringBuilder *builder)
{
    if (builder->failed)
        return builder->refused_size ? throw_allocation_failure(builder->iso, builder->refused_size)
                                     : throw_invalid_string_length(builder->iso);
    if (builder->length <= builder->capacity / 2 + builder->capacity / 8)
        return string_from_text(builder->iso, built_text(builder));
    builder->storage->aux = builder->capacity = builder->length;
    return from_cell(builder->storage);
}
