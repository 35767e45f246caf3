// requests.c: compiles a handler once, and runs it in a fresh context for each request.
#include "support.h"

static const char handler_source[] = "globalThis.visits = (globalThis.visits ?? 0) + 1;\n"
                                     "JSON.stringify({path: request.path, visits})";

// Nothing that the handler does outlives its context.
static bool serve(vt_isolate *iso, vt_script handler, const char *path)
{
    vt_scope scope = vt_scope_open(iso);
    vt_context context = vt_context_new(iso);
    vt_context_enter(iso, context);

    vt_value request = vt_object_new(iso);
    bool ok = vt_object_set_named(iso, request, "path", vt_string_new(iso, path)) &&
              vt_object_set_named(iso, vt_context_global(iso, context), "request", request);
    vt_value response = ok ? vt_script_run(iso, handler) : NULL;
    vt_utf8 text = response ? vt_to_utf8(iso, response) : (vt_utf8){0};
    ok = text.bytes && puts(text.bytes) >= 0;
    vt_utf8_dispose(text);

    vt_context_exit(iso);
    vt_scope_close(iso, scope);
    return ok;
}

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = new_isolate(platform);
    enter_console_context(iso);
    vt_script handler = vt_script_compile(iso, vt_string_new(iso, handler_source), NULL);
    bool ok = handler && serve(iso, handler, "/first") && serve(iso, handler, "/second");
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return ok ? 0 : 1;
}
