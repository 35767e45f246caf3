// os_library.h: shared libraries that a host asks to have loaded.
#pragma once

#include "base/os_code.h"

// The absolute path, without symbolic links, for the caller to free. Null with `errno` set.
char *os_real_path(const char *path);
// Binds all its symbols at once, so that a missing one is an error here and does not end the process later.
// Null on failure, and `cause` is then valid until this thread's next call. See os_find_symbol().
void *os_load_library(const char *path, const char **cause);
void os_unload_library(void *library);
// Whether the address lies in the library's own code or static data.
bool os_library_contains(void *library, const void *address);
