// support.c: small helpers for memory, text and arrays.
#include <stdarg.h>
#include <stdlib.h>

#include "shell/shell.h"

void *allocated(void *memory)
{
    if (!memory) {
        fputs("vtwin: out of memory\n", stderr);
        shell_exit(EXIT_HEAP_LIMIT);
    }
    return memory;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

void *make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 4;
    return allocated(reallocarray(items, *capacity, item_size));
}

bool array_append(vt_isolate *iso, vt_value array, vt_value value)
{
    return vt_object_define(iso, array, vt_number_new(iso, vt_array_length(array)), value,
                            VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE);
}
