// text.h: growing UTF-8 text, and lists of it.
//
// `(HostText){.iso = iso}` is empty. Its memory counts towards that isolate's limit, so growing may collect.
// Running out of memory, or a termination, is remembered in `failed`, and later appends do nothing.
#pragma once

#include <string.h>

#include "host/support.h"

typedef struct {
    vt_isolate *iso;
    char *bytes;
    size_t length, capacity;
    bool failed;
} HostText;

// Borrowed text.
typedef struct {
    const char *bytes;
    size_t length;
} Span;

static inline Span span_of(const char *text) { return (Span){text, strlen(text)}; }
static inline Span text_span(const HostText *text)
{
    return (Span){text->length ? text->bytes : "", text->length};
}
static inline bool span_equals(Span a, Span b)
{
    return a.length == b.length && !memcmp(a.bytes, b.bytes, a.length);
}
static inline bool span_is(Span span, const char *text) { return span_equals(span, span_of(text)); }
static inline const char *span_find(Span span, Span part)
{
    return memmem(span.bytes, span.length, part.bytes, part.length);
}
static inline bool span_has(Span span, const char *part) { return span_find(span, span_of(part)); }

static inline uint16_t view_unit(vt_string_view text, size_t index)
{
    return text.encoding == VT_UTF16 ? ((const uint16_t *)text.characters)[index]
                                     : ((const uint8_t *)text.characters)[index];
}

// Room for `extra` more bytes.
bool vt_text_reserve(HostText *text, size_t extra);
void vt_text_add_span(HostText *text, Span span);
static inline void text_add(HostText *text, const char *part) { vt_text_add_span(text, span_of(part)); }
void vt_text_format(HostText *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void vt_text_repeat(HostText *text, const char *part, size_t count);
// Follows each line break with `indent` spaces.
void vt_text_add_indented(HostText *text, Span span, size_t indent);
// `String(value)`. Throws, as it does if `value` is empty because making it threw.
bool vt_text_add_value(vt_isolate *iso, HostText *text, vt_value value);
// Makes `bytes` a C string. Throws if the text has failed.
bool vt_text_terminate(HostText *text);
void vt_text_free(HostText *text);
// Throws if the text has failed.
bool vt_text_check(vt_isolate *iso, const HostText *text);

// Both leave out colour codes. The first counts UTF-16 units, and the second a terminal's columns.
size_t vt_span_units(Span span);
size_t vt_span_width(Span span);

// An item is written to `text`, and then ended.
typedef struct {
    HostText text, ends;
} TextList;

static inline TextList empty_list(vt_isolate *iso) { return (TextList){{.iso = iso}, {.iso = iso}}; }
static inline size_t list_count(const TextList *list) { return list->ends.length / sizeof(size_t); }
void vt_list_end_item(TextList *list);
Span vt_list_item(const TextList *list, size_t index);
void vt_list_free(TextList *list);
