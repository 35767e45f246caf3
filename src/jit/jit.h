// jit.h: the optimizing compiler, as the rest of the engine sees it.
#pragma once

#include "vm/value.h"

// Makes the isolate compile its hot functions. Costs nothing until one is hot.
void jit_install(Isolate *iso);
