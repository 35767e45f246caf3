// addon.c: the test addon's entry. With -DLEGACY it registers from a constructor, as older addons do.
#include "support.h"

static napi_value initialize(napi_env env, napi_value exports)
{
    add_probe(env, exports);
    add_lifetime(env, exports);
    add_threads(env, exports);
    return NULL;
}

#ifdef LEGACY
__attribute__((constructor)) static void register_module(void)
{
    static napi_module module = {.nm_version = 1, .nm_register_func = initialize, .nm_modname = "legacy"};
    napi_module_register(&module);
}
#else
NAPI_MODULE(addon, initialize)
#endif
