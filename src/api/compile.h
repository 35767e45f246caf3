// compile.h: what the API for scripts, modules and units shares.
#pragma once

#include "api/api.h"

#define UNWRAP_UNIT(unit) (API_REQUIRE(unit, "'" #unit "' is null"), (Unit *)(unit))

// Null if `cache` is null or refused.
Unit *api_load_unit(Guard *guard, Text source, UnitGoal goal, vt_code_cache *cache);

// These give a Script that is bound to no realm, or fail. The last takes over a reference.
Value api_compile(Isolate *iso, UnitKind kind, String *source, const vt_origin *origin);
Value api_compile_utf8(Isolate *iso, UnitKind kind, const char *bytes, size_t length,
                       const vt_origin *origin);
Value api_adopt_unit(Isolate *iso, Unit *unit, const vt_origin *origin);
