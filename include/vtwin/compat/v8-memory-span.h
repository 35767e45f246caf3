// v8-memory-span.h: see v8.h.
#pragma once

#include "v8.h"
