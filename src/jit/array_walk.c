// array_walk.c: finishes an array method that compiled code began.
#include "jit/array_walk.h"

#include "builtins/array/sequence.h"

Value array_walk_default(WalkKind kind)
{
    return kind == WALK_SOME || kind == WALK_EVERY ? from_bool(kind == WALK_EVERY)
           : kind == WALK_FIND_INDEX               ? from_int(-1)
                                                   : VALUE_UNDEFINED;
}

// A hole if the method skips this index.
static Value call_back(Isolate *iso, WalkKind kind, Value *state)
{
    Sequence sequence = {.object = as_object(state[WALK_ARRAY]),
                         .length = (uint64_t)as_int(state[WALK_LENGTH])};
    uint64_t index = (uint64_t)as_int(state[WALK_INDEX]);
    TRY(poll_interrupts(iso));
    Value element = state[WALK_ELEMENT] =
        TRY(kind >= WALK_FIND ? sequence_get(iso, &sequence, index) : sequence_find(iso, &sequence, index));
    if (is_hole(element))
        return element;
    if (kind == WALK_REDUCE)
        return CALL(iso, state[WALK_CALLBACK], VALUE_UNDEFINED, state[WALK_TOTAL], element, state[WALK_INDEX],
                    state[WALK_ARRAY]);
    return call_with_element(iso, state[WALK_CALLBACK], state[WALK_THIS], element, index, sequence.object);
}

// The method's result, or a hole to go on.
static Value take_result(Isolate *iso, WalkKind kind, Value *state, Value returned)
{
    bool truth = to_boolean(returned);
    switch (kind) {
    case WALK_MAP:
        TRY(add_element(iso, as_object(state[WALK_TOTAL]), (uint64_t)as_int(state[WALK_INDEX]), returned));
        break;
    case WALK_FILTER:
        TRY(truth ? array_append(iso, as_object(state[WALK_TOTAL]), state[WALK_ELEMENT]) : VALUE_UNDEFINED);
        break;
    case WALK_REDUCE: state[WALK_TOTAL] = returned; break;
    case WALK_SOME: return truth ? VALUE_TRUE : VALUE_HOLE;
    case WALK_EVERY: return truth ? VALUE_HOLE : VALUE_FALSE;
    case WALK_FIND: return truth ? state[WALK_ELEMENT] : VALUE_HOLE;
    case WALK_FIND_INDEX: return truth ? state[WALK_INDEX] : VALUE_HOLE;
    default: break;
    }
    return VALUE_HOLE;
}

Value finish_array_walk(Isolate *iso, WalkKind kind, Value *state, Value returned)
{
    for (int32_t index = as_int(state[WALK_INDEX]); index < as_int(state[WALK_LENGTH]);
         index++, returned = VALUE_HOLE) {
        state[WALK_INDEX] = from_int(index);
        if (is_hole(returned))
            returned = TRY(call_back(iso, kind, state));
        Value result = is_hole(returned) ? returned : TRY(take_result(iso, kind, state, returned));
        if (!is_hole(result))
            return result;
    }
    if (kind == WALK_MAP)
        TRY(set_length(iso, as_object(state[WALK_TOTAL]), (uint64_t)as_int(state[WALK_LENGTH])));
    return state[WALK_TOTAL];
}
