// summary.h: all that the first parse keeps of a function.
//
// With it the function can be parsed on its own when first called, and skipped whenever the function around
// it is parsed again. Summaries never change, and live as long as their source.
#pragma once

#include "syntax/function_traits.h"

// A name that the function, or one inside it, uses and does not declare.
typedef struct {
    uint32_t where : 30; // the source position of one use, or the Word of an implicit variable
    uint32_t is_implicit : 1;
    uint32_t is_assigned : 1;
} FreeVariable;

typedef struct FunctionSummary {
    FunctionTraits traits;
    uint32_t start; // of the parameters, or of the "async" of an arrow function
    uint32_t end;
    uint32_t free_count;
    const struct FunctionSummary *first_inner, *next; // in source order
    FreeVariable free[];
} FunctionSummary;
