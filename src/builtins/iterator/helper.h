// helper.h: the lazy iterators that Iterator's methods return.
#pragma once

#include "builtins/builtins.h"

typedef enum {
    HELPER_MAP,
    HELPER_FILTER,
    HELPER_FLAT_MAP,
    HELPER_TAKE,
    HELPER_DROP,
    HELPER_CHUNKS,
    HELPER_WINDOWS,
    HELPER_PARTIAL_WINDOWS,
    HELPER_CONCAT,
    HELPER_ZIP_SHORTEST,
    HELPER_ZIP_LONGEST,
    HELPER_ZIP_STRICT,
} HelperKind;

// An iterator that is absent or finished is a hole.
typedef struct {
    Object object;
    IteratorRecord source;
    IteratorRecord inner; // of flatMap and concat
    Value operand;        // the callback; the last window; the keys of zipKeyed
    ValueArray *inputs;   // of concat, each iterable and its method; of zip, each ZipInput
    double number;        // the callback's counter; a limit; a size; the position in `inputs`
    uint8_t kind, state;
} IteratorHelper;

typedef struct {
    IteratorRecord record;
    Value padding;
} ZipInput;

static inline IteratorHelper *helper_new(Isolate *iso, HelperKind kind)
{
    IteratorHelper *helper = builtin_object_new(iso, CLASS_IteratorHelper, INTRINSIC_IteratorHelperPrototype);
    helper->kind = kind;
    return helper;
}

// #sec-getiteratordirect
Value get_iterator_direct(Isolate *iso, Value iterator, IteratorRecord *record);
// #sec-getiteratorflattenable
Value get_iterator_flattenable(Isolate *iso, Value v, const char *method, bool allows_strings,
                               IteratorRecord *record);
// #sec-iteratorstep: false at the end. Does not read the value.
Value iterator_skip(Isolate *iso, IteratorRecord record);
// Closes the iterator unless it is a hole. `result` is the outcome so far, which may be a failure; gives the
// new one.
Value close_iterator_after(Isolate *iso, Value iterator, Value result);

// zip.c. The variant of iterator_zip is true for zipKeyed.
Value iterator_zip(Isolate *iso, Value receiver, Args args);
Value advance_zip(Isolate *iso, IteratorHelper *helper);
Value close_zip_inputs(Isolate *iso, ValueArray *inputs, Value result);
