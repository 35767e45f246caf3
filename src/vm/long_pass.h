// long_pass.h: ways for a pass over a big string, buffer or table to notice a termination.
//
// Unlike poll_interrupts(), none runs the host's interrupts, so raw pointers into an object's storage hold
// across them. None fails for a short input. After a failure, what was being written is incomplete.
#pragma once

#include "base/slices.h"
#include "vm/isolate.h"

static ALWAYS_INLINE Value terminate_unless(Isolate *iso, bool is_complete)
{
    return LIKELY(is_complete) ? VALUE_UNDEFINED : throw_guard_failure(iso);
}

// `TRY(poll_at(iso, i))` in a loop whose steps are all short.
static ALWAYS_INLINE Value poll_at(Isolate *iso, size_t index)
{
    return terminate_unless(iso, !pass_should_stop(&iso->guard, index));
}

// Next to a pass that cannot poll, or that only gives up. Scripts may run many in a row, with no loop or
// call.
static ALWAYS_INLINE Value poll_if_long(Isolate *iso, size_t length)
{
    return terminate_unless(iso, !long_pass_should_stop(&iso->guard, length));
}

static ALWAYS_INLINE Value copy_memory(Isolate *iso, void *to, const void *from, size_t size)
{
    return terminate_unless(iso, copy_in_slices(&iso->guard, to, from, size));
}

static ALWAYS_INLINE Value copy_text(Isolate *iso, void *to, bool to_wide, Text from)
{
    return terminate_unless(iso, copy_text_in_slices(&iso->guard, to, to_wide, from));
}
