// os_code.h: what generated code needs from the operating system.
#pragma once

#include "base/compiler.h"

// Writable pages that cost nothing until touched, or null. They lie at a random address, if possible close
// enough to the engine's own code for relative calls.
void *os_reserve_near_program(size_t size);

// Null if the shared library or the symbol is missing.
void *os_open_library(const char *name);
void *os_find_symbol(void *library, const char *name);
