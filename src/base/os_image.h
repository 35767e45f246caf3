// os_image.h: the executables and shared libraries that the process has loaded.
#pragma once

#include "base/compiler.h"

typedef struct {
    uintptr_t start;
    size_t size;
    uint64_t identity; // the same in every process that loads the same file; never zero
} OsImage;

// The one whose code or static data contains `address`. All zero if none does.
OsImage os_image_at(const void *address);
