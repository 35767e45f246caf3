// v8-typed-array.h: see v8.h.
#pragma once

#include "v8.h"
