// os_library.c: shared libraries, through the dynamic loader.
#include "base/os_library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

char *os_real_path(const char *path) { return realpath(path, NULL); }

void *os_load_library(const char *path, const char **cause)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    // The message starts with the file at fault, which the caller knows unless it is another.
    const char *message = dlerror();
    size_t length = strlen(path);
    bool names_path = strncmp(message, path, length) == 0 && strncmp(message + length, ": ", 2) == 0;
    *cause = names_path ? message + length + 2 : message;
    return NULL;
}

void os_unload_library(void *library) { dlclose(library); }

bool os_library_contains(void *library, const void *address)
{
    Dl_info info;
    void *map, *owner;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) &&
           owner == map;
}
