// v8-array-buffer.h: see v8.h.
#pragma once

#include "v8.h"
