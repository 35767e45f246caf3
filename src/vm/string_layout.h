// string_layout.h: what the files that implement vm/string.h share.
#pragma once

#include "base/hash.h"
#include "base/limits.h"
#include "base/text_search.h"
#include "vm/string.h"

// A shorter string is always copied: a rope or slice would be no smaller, and slower to read.
enum { MIN_SHARED_LENGTH = 24 };

// A long string leaves room for `owner`, so that it can become an alias. A short one is cheap to look up.
static ALWAYS_INLINE size_t string_header_size(size_t length)
{
    return length < MIN_SHARED_LENGTH ? offsetof(String, hash) + sizeof(uint32_t) : sizeof(String);
}

static ALWAYS_INLINE size_t flat_string_size(size_t length, bool is_wide)
{
    return string_header_size(length) + (length << is_wide);
}

// Null if memory is short, with nothing thrown.
static ALWAYS_INLINE String *flat_string_try_new(Isolate *iso, uint32_t length, bool is_wide)
{
    String *s = heap_try_alloc(&iso->heap, flat_string_size(length, is_wide));
    if (LIKELY(s)) {
        s->cell = (Cell){.kind = CELL_String, .flags = is_wide ? STRING_WIDE : 0, .aux = length};
        s->chars = (char *)s + string_header_size(length);
    }
    return s;
}

static ALWAYS_INLINE bool string_is_wide(const String *s) { return s->cell.flags & STRING_WIDE; }

static ALWAYS_INLINE Cell slice_header(Text text)
{
    return (Cell){
        .kind = CELL_String, .flags = STRING_SLICE | (text.is_wide ? STRING_WIDE : 0), .aux = text.length};
}

static ALWAYS_INLINE String *slice_new(Isolate *iso, void *owner, Text text)
{
    String *slice = heap_alloc(&iso->heap, sizeof(String));
    slice->cell = slice_header(text);
    slice->chars = text.chars;
    slice->owner = owner;
    return slice;
}

// `s` has an `owner` field, and `text` equals it.
static inline void become_slice(Isolate *iso, String *s, void *owner, Text text)
{
    s->cell.subkind = 0;
    s->cell.flags = slice_header(text).flags;
    s->chars = text.chars;
    STORE(iso, s, owner, owner);
}

static inline uint32_t text_hash(Text text)
{
    return text.is_wide ? hash_utf16(text.utf16, text.length) : hash_latin1(text.latin1, text.length);
}

// The static string with this text of two or more characters, or null.
String *find_atom(Text text, uint32_t hash);
