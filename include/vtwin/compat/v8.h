// v8.h: the API of V8 14, over vtwin's C API. C++17, header-only.
//
// What is not declared here is not supported: docs/v8-api.md has both lists. The other v8-*.h headers each
// give all of this one.
#pragma once

#include "parts/builtins.h"
#include "parts/isolate.h"
#include "parts/persistent.h"
#include "parts/serializer.h"
#include "parts/snapshot.h"
#include "parts/template.h"
