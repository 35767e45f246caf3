// symbol_registry.h: the symbols that Symbol.for() gives, which all realms of an isolate share.
#pragma once

#include "vm/string.h"

// `registry` is ROOT_symbol_registry, or one of the two that only the host uses. Can fail.
Value symbol_for(Isolate *iso, Root registry, String *description);
