// icu.c: opens the version of ICU whose headers the engine was built with.
#include "base/icu.h"

#ifndef VT_NO_ICU

#include <pthread.h>
#include <string.h>

#include "base/os_code.h"

#define SPELLED(name) #name
#define AS_NAME(name) SPELLED(name) "\0"

// One block of text, since a table of pointers would cost the loader a relocation for each.
static const char names[] = ICU_FUNCTIONS(AS_NAME);

Icu icu;
static bool is_open;

static void open_icu(void)
{
    // A search in this library goes on to libicuuc, which it depends on.
    void *library = os_open_library("libicui18n.so." U_ICU_VERSION_SHORT);
    if (!library)
        return;
    void **function = (void **)&icu;
    for (const char *name = names; *name; name += strlen(name) + 1)
        if (!(*function++ = os_find_symbol(library, name)))
            return;
    is_open = true;
}

bool icu_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_icu);
    return is_open;
}

#endif
