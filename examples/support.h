// support.h: the set-up that the examples share. hello.c shows it in full.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "vtwin.h"
#include "vtwin/host.h"

// An isolate that writes uncaught exceptions to stderr.
static inline vt_isolate *new_isolate(vt_platform *platform)
{
    vt_isolate *iso = platform ? vt_isolate_new(platform, NULL) : NULL;
    if (!iso)
        exit(1);
    vt_isolate_on_uncaught(iso, vt_host_report_exception);
    return iso;
}

// Opens a scope and enters a new context that has a `console`. Both last until the isolate is disposed of.
static inline vt_value enter_console_context(vt_isolate *iso)
{
    vt_scope_open(iso);
    vt_context context = vt_context_new(iso);
    vt_context_enter(iso, context);
    if (!vt_host_install_console(iso))
        exit(1);
    return vt_context_global(iso, context);
}

// Empty if it throws.
static inline vt_value run(vt_isolate *iso, const char *source)
{
    vt_script script =
        vt_script_compile_utf8(iso, source, strlen(source), &(vt_origin){.name = "example.js"});
    return script ? vt_script_run(iso, script) : NULL;
}
