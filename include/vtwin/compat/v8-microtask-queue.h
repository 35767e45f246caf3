// v8-microtask-queue.h: see v8.h.
#pragma once

#include "v8.h"
