// v8-function-callback.h: see v8.h.
#pragma once

#include "v8.h"
