// string_search.h: text_find() and text_find_last() for text of any length. They give an int32, or fail.
//
// Long text is searched in overlapping windows, with a poll between them.
#pragma once

#include "vm/long_pass.h"

static inline Value find_text(Isolate *iso, Text text, Text pattern, uint32_t from)
{
    for (uint32_t step = MAX(SLICE_LENGTH, pattern.length);; from += step) {
        uint32_t end = MIN(from + step + pattern.length, text.length);
        int32_t found = text_find(&iso->guard, text_slice(text, 0, end), pattern, from);
        TRY(poll_if_long(iso, pattern.length));
        if (found != TEXT_NOT_FOUND || end == text.length)
            return from_int(found);
        if (guard_should_stop(&iso->guard))
            return throw_guard_failure(iso);
    }
}

static inline Value find_last_text(Isolate *iso, Text text, Text pattern, uint32_t from)
{
    for (uint32_t step = MAX(SLICE_LENGTH, pattern.length);; from -= step) {
        uint32_t start = from - MIN(from, step);
        int32_t found =
            text_find_last(&iso->guard, text_slice(text, start, text.length), pattern, from - start);
        TRY(poll_if_long(iso, pattern.length));
        if (found != TEXT_NOT_FOUND || !start)
            return from_int(found == TEXT_NOT_FOUND ? found : found + (int32_t)start);
        if (guard_should_stop(&iso->guard))
            return throw_guard_failure(iso);
    }
}
