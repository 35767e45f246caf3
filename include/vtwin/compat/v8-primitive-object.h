// v8-primitive-object.h: see v8.h.
#pragma once

#include "v8.h"
