// unit_cache.h: the units of sources that an isolate compiles again and again, in any of its contexts.
#pragma once

#include "bytecode/unit.h"
#include "vm/isolate.h"

// As unit_new_for_goal().
Unit *unit_cache_compile(Isolate *iso, Text source, UnitGoal goal, CompileError *error);
// At each full collection.
void unit_cache_age(Isolate *iso);
void unit_cache_clear(Isolate *iso);
