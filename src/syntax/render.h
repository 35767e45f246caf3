// render.h: shows an expression in an error message, as V8 does: `user.find(...).save is not a function`.
#pragma once

#include "base/guard.h"
#include "base/text.h"
#include "syntax/function_traits.h"

typedef struct {
    uint16_t units[200]; // longer text is cut
    uint32_t length;
    uint32_t callee_length; // if the expression is a call, how much of the text is what it calls
} RenderedExpression;

// `expression` has been parsed before, in code with these traits. Leaves the text empty if the stack runs
// out.
void render_expression(Guard *guard, Text expression, uint16_t traits, RenderedExpression *out);
