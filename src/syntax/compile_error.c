// compile_error.c: formats the message of a failed compile.
#include "syntax/compile_error.h"

#include "unicode/utf.h"

enum { LONGEST_ARGUMENT = 120 };

void compile_error_set(CompileError *error, CompileStatus status, uint32_t start, uint32_t end,
                       const char *format, const Text *arguments)
{
    if (error->status != COMPILE_OK)
        return;
    error->status = status;
    error->start = start;
    error->end = end;
    char *out = error->message, *limit = out + sizeof(error->message) - 1;
    for (; *format && out < limit; format++) {
        if (*format == '%' && arguments)
            out += text_to_utf8(*arguments++, out, MIN((size_t)(limit - out), LONGEST_ARGUMENT), NULL);
        else
            *out++ = *format;
    }
    *out = '\0';
}
