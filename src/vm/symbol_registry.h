// symbol_registry.h: the symbols that Symbol.for() gives, which all realms of an isolate share.
#pragma once

#include "vm/string.h"

// Can fail.
Value symbol_for(Isolate *iso, String *description);
