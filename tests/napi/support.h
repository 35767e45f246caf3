// support.h: what the parts of the test addon share. They are compiled against Node's own headers.
#pragma once

#include <node_api.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Writes a line among those of the script.
#define SAY(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))

#define MUST(call)                                                                     \
    do {                                                                               \
        napi_status status_ = (call);                                                  \
        if (status_ != napi_ok) {                                                      \
            fprintf(stderr, "%s:%d: the status is %d\n", __FILE__, __LINE__, status_); \
            abort();                                                                   \
        }                                                                              \
    } while (0)

// The result of a call whose last parameter is left out.
#define GET(Type, function, ...)               \
    ({                                         \
        Type result_;                          \
        MUST(function(__VA_ARGS__, &result_)); \
        result_;                               \
    })

#define METHOD(name_, function)                                                          \
    {                                                                                    \
        .utf8name = (name_), .method = (function), .attributes = napi_default_jsproperty \
    }

static inline napi_value argument(napi_env env, napi_callback_info info, size_t index)
{
    napi_value arguments[4];
    size_t count = COUNT_OF(arguments);
    MUST(napi_get_cb_info(env, info, &count, arguments, NULL, NULL));
    return arguments[index];
}

static inline int32_t int_argument(napi_env env, napi_callback_info info, size_t index)
{
    return GET(int32_t, napi_get_value_int32, env, argument(env, info, index));
}

static inline napi_value number(napi_env env, double value)
{
    return GET(napi_value, napi_create_double, env, value);
}

static inline napi_value string(napi_env env, const char *text)
{
    return GET(napi_value, napi_create_string_utf8, env, text, NAPI_AUTO_LENGTH);
}

void add_probe(napi_env env, napi_value exports);
void add_lifetime(napi_env env, napi_value exports);
void add_threads(napi_env env, napi_value exports);
