// handlers.h: exceptions that are caught without leaving compiled code.
#pragma once

#include "jit/graph.h"

// The innermost handler around the current instruction.
typedef struct {
    Scope *scope; // null if there is none
    uint32_t target;
    bool is_compiled;
    bool is_unreached; // it would be compiled if it had run
} Catcher;

Catcher find_catcher(const Graph *g);
// Goes on unless the call has failed. Takes `exit` for a termination, or if the code has become invalid.
void catch_failure(Graph *g, Catcher catcher, IrNode *result, IrExit *exit);
// Ends the path.
void throw_to_catcher(Graph *g, Catcher catcher, Term *exception);
Term *build_catch(Graph *g);
