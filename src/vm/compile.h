// compile.h: compiles text that a running script supplies.
#pragma once

#include "vm/realm.h"

// Each gives a closure of the text's top level, to be called with an undefined receiver.
Value compile_indirect_eval(Isolate *iso, String *source);
// `site` is the index that the bytecode of `caller` gave.
Value compile_direct_eval(Isolate *iso, String *source, const Function *caller, uint32_t site,
                          Environment *environment);

// #sec-createdynamicfunction, as far as a function named "anonymous" with the usual prototype.
Value compile_dynamic_function(Isolate *iso, String *parameters, String *body, bool is_async,
                               bool is_generator);
