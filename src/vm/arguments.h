// arguments.h: arguments objects.
#pragma once

#include "vm/function.h"

// The arguments as a list, while the object has its first `length` and every element. False otherwise.
bool unmapped_arguments_as_list(const Object *arguments, Args *list);
// Keeps the arguments in dense elements, and `length` in its first inline slot. `callee` is the function if
// it is sloppy with simple parameters, and throws otherwise.
Value arguments_new(Isolate *iso, Function *callee, Args args);
// `slots` has each parameter's slot in `environment` as an int32, or -1.
Value mapped_arguments_new(Isolate *iso, Function *callee, Args args, Environment *environment,
                           ValueArray *slots);
