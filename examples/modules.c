// modules.c: modules that the host keeps in memory: one from source text, and one made of C values.
#include "support.h"

static const char geometry_source[] = "import {pi} from 'constants';\n"
                                      "export const area = radius => pi * radius ** 2;";
static const char main_source[] = "import {area} from 'geometry';\n"
                                  "export default await area(2);";

static vt_module compile(vt_isolate *iso, const char *name, const char *source)
{
    return vt_module_compile_utf8(iso, source, strlen(source), &(vt_origin){.name = name});
}

static vt_module make_constants(vt_isolate *iso)
{
    vt_value exports = vt_object_new(iso);
    bool ok = vt_object_set_named(iso, exports, "pi", vt_number_new(iso, 3.14));
    return ok ? vt_module_new_synthetic(iso, "constants", exports) : NULL;
}

// Each module here has one importer. If one had more, the host would keep it in a persistent handle.
static vt_module resolve(vt_isolate *iso, vt_value specifier, vt_value attributes, vt_module referrer)
{
    if (vt_strict_equals(iso, specifier, vt_string_new(iso, "geometry")))
        return compile(iso, "geometry", geometry_source);
    if (vt_strict_equals(iso, specifier, vt_string_new(iso, "constants")))
        return make_constants(iso);
    return NULL;
}

// The default export, once top-level await has ended.
static vt_value evaluate(vt_isolate *iso, vt_module module)
{
    vt_value promise =
        module && vt_module_link(iso, module, resolve) ? vt_module_evaluate(iso, module) : NULL;
    if (!promise || !vt_isolate_run_jobs(iso) || vt_promise_get_state(promise) != VT_FULFILLED)
        return NULL;
    return vt_object_get_named(iso, vt_module_namespace(iso, module), "default");
}

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = new_isolate(platform);
    enter_console_context(iso);
    vt_value area = evaluate(iso, compile(iso, "main", main_source));
    if (area)
        printf("%g\n", vt_number_value(area));
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return area ? 0 : 1;
}
