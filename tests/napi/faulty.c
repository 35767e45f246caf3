// faulty.c: libraries that fail to load, each in the way that a macro picks.
#include "support.h"

#if defined(NEEDS_SYMBOL)
napi_value napi_of_the_future(napi_env env);
NAPI_MODULE_INIT() { return napi_of_the_future(env); }
#elif defined(THROWS)
NAPI_MODULE_INIT()
{
    napi_throw_range_error(env, NULL, "no exports today");
    return exports;
}
#elif NAPI_VERSION > 10
NAPI_MODULE_INIT() { return exports; }
#endif
