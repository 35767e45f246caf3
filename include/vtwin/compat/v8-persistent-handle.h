// v8-persistent-handle.h: see v8.h.
#pragma once

#include "v8.h"
