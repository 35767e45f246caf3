// hello.c: the least that a host does to run a script and read its result.
#include <stdio.h>

#include "vtwin.h"

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = platform ? vt_isolate_new(platform, NULL) : NULL;
    if (!iso)
        return 1;
    vt_scope scope = vt_scope_open(iso); // owns each handle below
    vt_context_enter(iso, vt_context_new(iso));

    vt_script script = vt_script_compile(iso, vt_string_new(iso, "['Hello', 'World!'].join(', ')"), NULL);
    vt_value result = script ? vt_script_run(iso, script) : NULL;
    if (result) {
        vt_utf8 text = vt_to_utf8(iso, result);
        puts(text.bytes);
        vt_utf8_dispose(text);
    }

    vt_context_exit(iso);
    vt_scope_close(iso, scope);
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return result ? 0 : 1;
}
