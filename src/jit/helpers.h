// helpers.h: the C functions that only compiled code calls.
#pragma once

#include "interpreter/cache.h"
#include "vm/elements.h"

// Entries that check the callee in the header, and then enter it.
Value jit_call(Isolate *iso, Value receiver, Args args);
Value jit_construct(Isolate *iso, Value receiver, Args args);

// For a site that uses the shared table.
Value jit_get_megamorphic(Isolate *iso, Value base, PropertyCache *cache);

// Stores at any index of an array with unguarded elements. Gives false, having done nothing, if that would
// make them sparse. Can fail.
Value jit_add_element(Isolate *iso, Object *array, uint32_t index, Value value);
int32_t jit_truncate_huge(uint64_t double_bits);
uint32_t jit_to_boolean(Value value);
Object *jit_new_object(Isolate *iso, Shape *shape);
Value jit_code_unit_of_rope(Isolate *iso, String *rope, uint32_t index);
