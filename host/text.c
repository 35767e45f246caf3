// text.c: growing UTF-8 text, and measuring it.
#include "host/text.h"

#include <stdarg.h>
#include <stdlib.h>

// Lengths must fit the int of "%.*s".
#define MAX_TEXT_SIZE ((size_t)1 << 30)

static bool resize(HostText *text, size_t capacity)
{
    size_t added = capacity - text->capacity;
    if (!vt_isolate_try_charge_memory(text->iso, added))
        return false;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        vt_isolate_refund_memory(text->iso, added);
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

bool vt_text_reserve(HostText *text, size_t extra)
{
    if (text->failed)
        return false;
    size_t needed = text->length + extra + 1;
    if (extra >= MAX_TEXT_SIZE - text->length ||
        (needed / HOST_SLICE_SIZE != text->length / HOST_SLICE_SIZE && vt_isolate_termination(text->iso)))
        text->failed = true;
    else if (needed > text->capacity)
        text->failed = !resize(text, needed + text->length + 120);
    return !text->failed;
}

void vt_text_add_span(HostText *text, Span span)
{
    for (size_t done = 0, size; (size = slice_of(span.length - done)) && vt_text_reserve(text, size);
         done += size) {
        memcpy(text->bytes + text->length, span.bytes + done, size);
        text->length += size;
    }
}

void vt_text_format(HostText *text, const char *format, ...)
{
    va_list measured, written;
    va_start(measured, format);
    va_copy(written, measured);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
    if (vt_text_reserve(text, length + 1))
        text->length += (size_t)vsnprintf(text->bytes + text->length, length + 1, format, written);
    va_end(written);
    va_end(measured);
}

void vt_text_repeat(HostText *text, const char *part, size_t count)
{
    while (count-- && !text->failed)
        text_add(text, part);
}

void vt_text_add_indented(HostText *text, Span span, size_t indent)
{
    for (const char *end; indent && !text->failed && (end = memchr(span.bytes, '\n', span.length));) {
        size_t length = (size_t)(end + 1 - span.bytes);
        vt_text_add_span(text, (Span){span.bytes, length});
        vt_text_repeat(text, " ", indent);
        span = (Span){end + 1, span.length - length};
    }
    vt_text_add_span(text, span);
}

bool vt_text_add_value(vt_isolate *iso, HostText *text, vt_value value)
{
    if (value && !vt_is_string(value))
        value = vt_to_string(iso, value);
    if (!value)
        return false;
    for (size_t done = 0, length = vt_string_length(value), read; done < length; done += read) {
        size_t room = slice_of((length - done) * MAX_UTF8_PER_UNIT);
        if (!vt_text_reserve(text, room))
            break;
        text->length += vt_string_write(iso, value, done, VT_UTF8, text->bytes + text->length, room, &read);
        if (!read)
            return false;
    }
    return true;
}

bool vt_text_terminate(HostText *text)
{
    if (vt_text_reserve(text, 0))
        text->bytes[text->length] = '\0';
    return vt_text_check(text->iso, text);
}

void vt_text_free(HostText *text)
{
    if (text->capacity)
        vt_isolate_refund_memory(text->iso, text->capacity);
    free(text->bytes);
    *text = (HostText){.iso = text->iso};
}

bool vt_text_check(vt_isolate *iso, const HostText *text)
{
    if (text->failed)
        vt_throw_error(iso, VT_RANGE_ERROR, "Invalid string length");
    return !text->failed;
}

// The next code point that is not part of a colour code, or -1 at the end.
static int32_t next_visible(Span span, size_t *i)
{
    const unsigned char *bytes = (const unsigned char *)span.bytes;
    while (*i + 1 < span.length && bytes[*i] == '\033' && bytes[*i + 1] == '[') {
        while (*i < span.length && bytes[(*i)++] != 'm')
            continue;
    }
    if (*i == span.length)
        return -1;
    int32_t c = bytes[(*i)++];
    int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : c >= 0xC0;
    for (c &= more ? 0x3F >> more : 0xFF; more && *i < span.length; more--)
        c = c << 6 | (bytes[(*i)++] & 0x3F);
    return c;
}

size_t vt_span_units(Span span)
{
    size_t units = 0, i = 0;
    for (int32_t c; (c = next_visible(span, &i)) >= 0;)
        units += c > 0xFFFF ? 2 : 1;
    return units;
}

static size_t columns_of(int32_t c)
{
    // Controls, the main blocks of combining marks, and the East Asian scripts and emoji that take two
    // columns.
    static const struct {
        int32_t first, last, columns;
    } ranges[] = {{0, 0x1F, 0},        {0x7F, 0x9F, 0},     {0x300, 0x36F, 0},     {0x1100, 0x115F, 2},
                  {0x200B, 0x200F, 0}, {0x20D0, 0x20FF, 0}, {0x2E80, 0x303E, 2},   {0x3040, 0xA4C6, 2},
                  {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2}, {0xFE00, 0xFE0F, 0},   {0xFE30, 0xFE6B, 2},
                  {0xFF01, 0xFF60, 2}, {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2}};
    for (size_t i = 0; i < COUNT_OF(ranges) && c >= ranges[i].first; i++)
        if (c <= ranges[i].last)
            return (size_t)ranges[i].columns;
    return 1;
}

size_t vt_span_width(Span span)
{
    size_t width = 0, i = 0;
    for (int32_t c; (c = next_visible(span, &i)) >= 0;)
        width += columns_of(c);
    return width;
}

void vt_list_end_item(TextList *list)
{
    vt_text_add_span(&list->ends, (Span){(const char *)&list->text.length, sizeof(size_t)});
    list->text.failed |= list->ends.failed;
}

Span vt_list_item(const TextList *list, size_t index)
{
    if (index >= list_count(list))
        return span_of("");
    const size_t *ends = (const size_t *)list->ends.bytes;
    size_t start = index ? ends[index - 1] : 0;
    return (Span){text_span(&list->text).bytes + start, ends[index] - start};
}

void vt_list_free(TextList *list)
{
    vt_text_free(&list->text);
    vt_text_free(&list->ends);
}
