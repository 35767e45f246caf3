// v8-snapshot.h: see v8.h.
#pragma once

#include "v8.h"
