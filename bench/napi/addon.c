// addon.c: the functions whose calls bench/napi.js measures.
#include <node_api.h>

static napi_value nothing(napi_env env, napi_callback_info info) { return NULL; }

static napi_value add(napi_env env, napi_callback_info info)
{
    size_t count = 2;
    napi_value arguments[2], sum;
    double a, b;
    napi_get_cb_info(env, info, &count, arguments, NULL, NULL);
    napi_get_value_double(env, arguments[0], &a);
    napi_get_value_double(env, arguments[1], &b);
    napi_create_double(env, a + b, &sum);
    return sum;
}

static napi_value make_object(napi_env env, napi_callback_info info)
{
    napi_value object, x, y, label;
    napi_create_object(env, &object);
    napi_create_int32(env, 1, &x);
    napi_create_double(env, 2.5, &y);
    napi_create_string_utf8(env, "a label", NAPI_AUTO_LENGTH, &label);
    napi_set_named_property(env, object, "x", x);
    napi_set_named_property(env, object, "y", y);
    napi_set_named_property(env, object, "label", label);
    return object;
}

static napi_value make_array(napi_env env, napi_callback_info info)
{
    napi_value array, item;
    napi_create_array(env, &array);
    for (uint32_t i = 0; i < 8; i++) {
        napi_create_uint32(env, i, &item);
        napi_set_element(env, array, i, item);
    }
    return array;
}

static napi_value copy_string(napi_env env, napi_callback_info info)
{
    size_t count = 1, length;
    napi_value string;
    char text[64];
    napi_get_cb_info(env, info, &count, &string, NULL, NULL);
    napi_get_value_string_utf8(env, string, text, sizeof text, &length);
    napi_create_string_utf8(env, text, length, &string);
    return string;
}

static napi_value copy_buffer(napi_env env, napi_callback_info info)
{
    size_t count = 1, size;
    napi_value buffer;
    void *bytes;
    napi_get_cb_info(env, info, &count, &buffer, NULL, NULL);
    napi_get_buffer_info(env, buffer, &bytes, &size);
    napi_create_buffer_copy(env, size, bytes, NULL, &buffer);
    return buffer;
}

static napi_value call_back(napi_env env, napi_callback_info info)
{
    size_t count = 2;
    napi_value arguments[2], receiver, result;
    napi_get_cb_info(env, info, &count, arguments, &receiver, NULL);
    napi_call_function(env, receiver, arguments[0], 1, &arguments[1], &result);
    return result;
}

static int32_t shared_count;

static napi_value construct_counter(napi_env env, napi_callback_info info)
{
    napi_value receiver;
    napi_get_cb_info(env, info, NULL, NULL, &receiver, NULL);
    napi_wrap(env, receiver, &shared_count, NULL, NULL, NULL);
    return receiver;
}

static napi_value next_count(napi_env env, napi_callback_info info)
{
    napi_value receiver, result;
    void *count;
    napi_get_cb_info(env, info, NULL, NULL, &receiver, NULL);
    napi_unwrap(env, receiver, &count);
    napi_create_int32(env, (*(int32_t *)count ^= 1), &result);
    return result;
}

NAPI_MODULE_INIT()
{
    napi_value counter;
    napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, construct_counter, NULL, 1,
                      &(napi_property_descriptor){.utf8name = "next", .method = next_count}, &counter);
    const napi_property_descriptor properties[] = {
        {.utf8name = "nothing", .method = nothing},        {.utf8name = "add", .method = add},
        {.utf8name = "makeObject", .method = make_object}, {.utf8name = "makeArray", .method = make_array},
        {.utf8name = "copyString", .method = copy_string}, {.utf8name = "copyBuffer", .method = copy_buffer},
        {.utf8name = "callBack", .method = call_back},     {.utf8name = "Counter", .value = counter},
    };
    napi_define_properties(env, exports, sizeof properties / sizeof *properties, properties);
    return exports;
}
