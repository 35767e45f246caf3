// call_feedback.h: records what a call site calls.
#pragma once

#include "interpreter/link.h"

void update_call_feedback(Isolate *iso, CallFeedback *feedback, Value callee);

static ALWAYS_INLINE void record_callee(Isolate *iso, CallFeedback *feedback, Value callee)
{
    Value target = feedback->target;
    if (LIKELY(same_bits(target, callee)) || is_undefined(target))
        return;
    if (!is_object_of(callee, CLASS_Function) || ((Function *)as_pointer(callee))->code != as_pointer(target))
        update_call_feedback(iso, feedback, callee);
}
