// options.h: the command line.
#pragma once

#include "vtwin.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_UNCAUGHT = 1,
    EXIT_USAGE = 2,
    EXIT_TIME_LIMIT = 124,
    EXIT_HEAP_LIMIT = 125,
} ExitCode;

typedef enum { INPUT_SCRIPT, INPUT_STRICT_SCRIPT, INPUT_MODULE, INPUT_CODE, INPUT_EXPRESSION } InputKind;

typedef struct {
    InputKind kind;
    const char *text; // a path, or the code itself
} Input;

typedef struct {
    vt_platform_options engine;
    bool is_single_threaded, checks_wasm_bounds, is_interactive;
    bool test262, help, version;
    uint32_t timeout_milliseconds, heap_megabytes; // zero for none
    const char *locale, *time_zone;                // null for the system's
    const char *snapshot, *snapshot_to_make;       // paths, or null
    Input *inputs;                                 // in malloc memory
    size_t input_count;
    char **script_arguments; // ends with null
} Options;

// Ends the process if the command line is bad, or asks only for the help or the version.
Options options_parse(int argc, char **argv);
// A module or a script, by its name.
InputKind input_kind_of_file(const char *path);
