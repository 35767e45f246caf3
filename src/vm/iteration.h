// iteration.h: the iterator protocol, and the enumeration behind for-in.
#pragma once

#include "vm/property.h"

typedef struct {
    Value iterator, next;
} IteratorRecord;

typedef enum { ITERATE_KEYS, ITERATE_VALUES, ITERATE_ENTRIES } IterationKind;

// `cell.flags` is taken, so the kind has its own field. The interpreter and the JIT step these themselves.
typedef struct {
    Object object;
    Object *iterated; // null once done
    uint64_t index;
    IterationKind kind;
} ArrayIterator;

typedef struct {
    Object object;
    String *string; // flat
    uint32_t index;
} StringIterator;

Object *array_iterator_new(Isolate *iso, Object *iterated, IterationKind kind);

// Whether `v` is an array of the current realm that iterates exactly as reading elements 0 to length - 1
// does, with undefined for holes and past the end. Its elements are dense, though `length` may exceed
// `capacity`.
bool is_plain_array(Isolate *iso, Value v);

// Checks the result.
Value call_iterator_method(Isolate *iso, Value iterable, Value method);
COLD Value throw_not_iterable(Isolate *iso, Value v);
Value get_iterator(Isolate *iso, Value iterable, IteratorRecord *record);
Value get_iterator_from_method(Isolate *iso, Value iterable, Value method, IteratorRecord *record);
// #sec-iteratorstepvalue: the value, or a hole at the end. Uses ClassInfo.step where it can, and polls.
Value iterator_step(Isolate *iso, IteratorRecord record);
// #sec-iteratorclose for a normal completion.
Value iterator_close(Isolate *iso, Value iterator);
// Closes the iterator after a failure, and fails with the first exception.
Value iterator_close_after_throw(Isolate *iso, Value iterator);
Object *iterator_result_new(Isolate *iso, Value value, bool done);
// Appends all values to an array with unguarded elements, or to a list.
Value iterate_into_array(Isolate *iso, Value iterable, Object *array);
Value append_remaining(Isolate *iso, IteratorRecord record, Object *array);
Value iterate_into_list(Isolate *iso, IteratorRecord record, ValueList *list);

// Like TRY, but closes the iterator on failure.
#define TRY_OR_CLOSE(iso, iterator, expression)               \
    ({                                                        \
        Value result_ = (expression);                         \
        if (is_exception(result_))                            \
            return iterator_close_after_throw(iso, iterator); \
        result_;                                              \
    })

// A record. While `object` still has `shape`, every name is still there, and needs no look-up.
typedef struct {
    Cell cell;
    Object *object;
    Shape *shape; // null if each name must be checked
    Shape *
        slot_shape; // the same if a plain object has each name's value in the slot of its position, else null
    ValueArray *names;     // strings; where `shape` is null, keys as words
    Value position, count; // int32s
} ForInState;

// Gives a ForInState.
Value for_in_prepare(Isolate *iso, Value v);
// The next name, or a hole at the end.
Value for_in_next(Isolate *iso, ForInState *state);
