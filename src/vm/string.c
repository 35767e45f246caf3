// string.c: making flat strings, slices and symbols. Ropes are in rope.c, and keys in intern.c.
#include "unicode/unicode.h"
#include "unicode/utf.h"
#include "vm/error.h"
#include "vm/long_pass.h"
#include "vm/string_layout.h"

const CellInfo Symbol_cell = {.references = REFERENCES(Symbol, description, description)};

Value throw_invalid_string_length(Isolate *iso) { return throw_range_error(iso, "Invalid string length"); }

static ALWAYS_INLINE Value allocate(Isolate *iso, size_t length, bool is_wide)
{
    if (UNLIKELY(length > MAX_STRING_LENGTH))
        return throw_invalid_string_length(iso);
    String *s = flat_string_try_new(iso, (uint32_t)length, is_wide);
    return LIKELY(s) ? from_cell(s) : throw_allocation_failure(iso, flat_string_size(length, is_wide));
}

Value string_allocate(Isolate *iso, size_t length, bool is_wide, void **chars)
{
    String *s = as_string(TRY(allocate(iso, length, is_wide)));
    *chars = (void *)s->chars;
    return from_cell(s);
}

Value string_from_text(Isolate *iso, Text text)
{
    if (text.length <= 1)
        return text.length ? from_cell(string_from_code_unit(iso, text_at(text, 0))) : ATOM_STRING(empty);
    bool is_wide = text.is_wide && !text_fits_latin1(text);
    String *s = as_string(TRY(allocate(iso, text.length, is_wide)));
    TRY(copy_text(iso, (void *)s->chars, is_wide, text));
    return from_cell(s);
}

Value string_from_ascii(Isolate *iso, const char *ascii)
{
    return string_from_text(iso, text_latin1(ascii, strlen(ascii)));
}

Value string_from_utf8(Isolate *iso, const char *bytes, size_t size)
{
    Utf8Measure measure = utf8_measure(bytes, size);
    if (measure.is_ascii && size <= MAX_STRING_LENGTH)
        return string_from_text(iso, text_latin1(bytes, size));
    String *s = as_string(TRY(allocate(iso, measure.length, measure.is_wide)));
    if (measure.is_wide)
        utf8_to_utf16(bytes, size, (uint16_t *)s->chars);
    else
        utf8_to_latin1(bytes, size, (uint8_t *)s->chars);
    return from_cell(s);
}

String *string_from_wide_code_unit(Isolate *iso, uint16_t unit)
{
    String *s = flat_string_try_new(iso, 1, true);
    *(uint16_t *)s->chars = unit;
    return s;
}

Value string_from_code_point(Isolate *iso, uint32_t code_point)
{
    uint16_t units[2];
    return string_from_text(iso, text_utf16(units, utf16_encode(code_point, units)));
}

Value string_slice(Isolate *iso, String *s, uint32_t start, uint32_t end)
{
    if (end - start == string_length(s))
        return from_cell(s);
    TRY(string_flatten(iso, s));
    Text text = text_slice(flat_text(s), start, end);
    if (text.length < MIN_SHARED_LENGTH)
        return string_from_text(iso, text);
    return from_cell(slice_new(iso, s->cell.flags & STRING_SLICE ? s->owner : &s->cell, text));
}

Value string_equals(Isolate *iso, String *a, String *b)
{
    if (a == b)
        return VALUE_TRUE;
    if (string_length(a) != string_length(b) || a->cell.flags & b->cell.flags & STRING_INTERNED)
        return VALUE_FALSE;
    TRY(string_flatten(iso, a));
    TRY(string_flatten(iso, b));
    if (a->hash != b->hash && a->hash && b->hash)
        return VALUE_FALSE;
    TRY(poll_if_long(iso, string_length(a)));
    if (string_is_wide(a) || string_is_wide(b))
        return from_bool(text_equals(flat_text(a), flat_text(b)));
    return from_bool(a->chars == b->chars || bytes_equal(a->chars, b->chars, string_length(a)));
}

uint32_t string_compute_hash(String *s) { return s->hash = text_hash(flat_text(s)); }

Symbol *symbol_new(Isolate *iso, Value description, uint8_t flags)
{
    Symbol *symbol = cell_new(iso, CELL_Symbol, sizeof(Symbol));
    symbol->cell.flags = flags;
    symbol->description = description;
    symbol->hash = hash_word(++iso->identity_hashes) | 1U << 31; // never zero, like a string's
    return symbol;
}
