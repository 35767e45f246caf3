// script_host.h: the little of a host that tests need to run scripts.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vtwin.h"

// The engine has a type of the same name.
#define SourceLocation TestSourceLocation
#include <cmocka.h>
#undef SourceLocation

static inline vt_isolate *open_isolate(vt_platform *platform, size_t heap_limit)
{
    vt_isolate *iso = vt_isolate_new(platform, &(vt_isolate_options){.heap_limit = heap_limit});
    vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));
    return iso;
}

typedef struct {
    char text[200];
} Outcome;

// Runs a script and its jobs. Gives its result or exception as text, or "terminated".
static inline Outcome run_script(vt_isolate *iso, const char *source)
{
    Outcome outcome = {"terminated"};
    vt_try_catch try_catch;
    vt_try_begin(iso, &try_catch);
    vt_script script = vt_script_compile_utf8(iso, source, strlen(source), NULL);
    vt_value result = script ? vt_script_run(iso, script) : NULL;
    if (!result)
        result = vt_try_exception(iso, &try_catch);
    if (vt_isolate_run_jobs(iso) && result && !vt_isolate_termination(iso)) {
        vt_utf8 text = vt_to_utf8(iso, result);
        if (text.bytes)
            snprintf(outcome.text, sizeof outcome.text, "%s", text.bytes);
        vt_utf8_dispose(text);
    }
    vt_try_end(iso, &try_catch);
    return outcome;
}

static inline bool still_works(vt_isolate *iso)
{
    return !strcmp(run_script(iso, "JSON.stringify([1, 2, 3].map(x => x * 2))").text, "[2,4,6]");
}
