// compile_error.h: why a parse or a compile failed.
#pragma once

#include "base/text.h"

typedef enum {
    COMPILE_OK,
    COMPILE_SYNTAX_ERROR,
    COMPILE_TOO_DEEP, // the native stack ran out
    COMPILE_STOPPED,  // the guard asked to stop
} CompileStatus;

typedef struct {
    CompileStatus status;
    uint32_t start, end; // in the source
    char message[256];   // UTF-8; long names are cut
} CompileError;

// Keeps only the first failure. Each "%" in `format` stands for the next of `arguments`.
void compile_error_set(CompileError *error, CompileStatus status, uint32_t start, uint32_t end,
                       const char *format, const Text *arguments);
