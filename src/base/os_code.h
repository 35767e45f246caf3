// os_code.h: what generated code needs from the operating system.
#pragma once

#include "base/compiler.h"

// Writable pages that cost nothing until touched, or null. They lie at a random address, if possible close
// enough to the engine's own code for relative calls.
void *os_reserve_near_program(size_t size);

// Addresses that fault until they are committed, or null. They start at a multiple of 2 MB, and if possible
// at a random one low enough for instructions to hold as a displacement.
void *os_reserve_low(size_t size);

// Null if the shared library or the symbol is missing. A statically linked program can open none.
void *os_open_library(const char *name);
void *os_find_symbol(void *library, const char *name);

// Names code for a sampling profiler, as far as the system allows. `name` has no line break.
void os_name_code(const void *start, size_t size, const char *name);
