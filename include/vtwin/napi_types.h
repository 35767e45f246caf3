// napi_types.h: the types of Node-API, version 10. Include napi.h, not this.
//
// Their names, layouts and values are those of the ABI, which https://nodejs.org/api/n-api.html documents.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <uchar.h>

// As a length: the text ends with a zero.
#define NAPI_AUTO_LENGTH SIZE_MAX

struct uv_loop_s;

typedef struct napi_async_cleanup_hook_handle__ *napi_async_cleanup_hook_handle;
typedef struct napi_async_context__ *napi_async_context;
typedef struct napi_async_work__ *napi_async_work;
typedef struct napi_callback_info__ *napi_callback_info;
typedef struct napi_callback_scope__ *napi_callback_scope;
typedef struct napi_deferred__ *napi_deferred;
typedef struct napi_env__ *napi_env;
typedef struct napi_escapable_handle_scope__ *napi_escapable_handle_scope;
typedef struct napi_handle_scope__ *napi_handle_scope;
typedef struct napi_ref__ *napi_ref;
typedef struct napi_threadsafe_function__ *napi_threadsafe_function;
typedef struct napi_value__ *napi_value;

// clang-format off
typedef enum {
    napi_ok, napi_invalid_arg, napi_object_expected, napi_string_expected, napi_name_expected,
    napi_function_expected, napi_number_expected, napi_boolean_expected, napi_array_expected,
    napi_generic_failure, napi_pending_exception, napi_cancelled, napi_escape_called_twice,
    napi_handle_scope_mismatch, napi_callback_scope_mismatch, napi_queue_full, napi_closing,
    napi_bigint_expected, napi_date_expected, napi_arraybuffer_expected, napi_detachable_arraybuffer_expected,
    napi_would_deadlock, napi_no_external_buffers_allowed, napi_cannot_run_js
} napi_status;

typedef enum {
    napi_undefined, napi_null, napi_boolean, napi_number, napi_string, napi_symbol, napi_object, napi_function,
    napi_external, napi_bigint
} napi_valuetype;

typedef enum {
    napi_int8_array, napi_uint8_array, napi_uint8_clamped_array, napi_int16_array, napi_uint16_array,
    napi_int32_array, napi_uint32_array, napi_float32_array, napi_float64_array, napi_bigint64_array,
    napi_biguint64_array, napi_float16_array
} napi_typedarray_type;

typedef enum {
    napi_default = 0, napi_writable = 1, napi_enumerable = 2, napi_configurable = 4,
    napi_default_method = 5, napi_default_jsproperty = 7,
    napi_static = 1024 // of a class's constructor, not its prototype
} napi_property_attributes;

typedef enum {
    napi_key_all_properties = 0, napi_key_writable = 1, napi_key_enumerable = 2, napi_key_configurable = 4,
    napi_key_skip_strings = 8, napi_key_skip_symbols = 16
} napi_key_filter;
// clang-format on

typedef enum { napi_key_include_prototypes, napi_key_own_only } napi_key_collection_mode;
typedef enum { napi_key_keep_numbers, napi_key_numbers_to_strings } napi_key_conversion;
typedef enum { napi_tsfn_nonblocking, napi_tsfn_blocking } napi_threadsafe_function_call_mode;
typedef enum { napi_tsfn_release, napi_tsfn_abort } napi_threadsafe_function_release_mode;

// What an addon gives the engine to call.
typedef napi_value (*napi_addon_register_func)(napi_env env, napi_value exports);
typedef napi_value (*napi_callback)(napi_env env, napi_callback_info info);
typedef void (*napi_finalize)(napi_env env, void *data, void *hint);
typedef void (*node_api_noenv_finalize)(void *data, void *hint);
typedef void (*napi_cleanup_hook)(void *data);
typedef void (*napi_async_cleanup_hook)(napi_async_cleanup_hook_handle handle, void *data);
typedef void (*napi_async_execute_callback)(napi_env env, void *data);
typedef void (*napi_async_complete_callback)(napi_env env, napi_status status, void *data);
typedef void (*napi_threadsafe_function_call_js)(napi_env env, napi_value function, void *context,
                                                 void *data);

// It has one of the two names, and accessors, a method or a value.
typedef struct {
    const char *utf8name;
    napi_value name;
    napi_callback method, getter, setter;
    napi_value value;
    napi_property_attributes attributes;
    void *data;
} napi_property_descriptor;

typedef struct {
    const char *error_message;
    void *engine_reserved;
    uint32_t engine_error_code;
    napi_status error_code;
} napi_extended_error_info;

typedef struct {
    uint64_t lower, upper;
} napi_type_tag;

typedef struct {
    uint32_t major, minor, patch;
    const char *release;
} napi_node_version;

// What an older addon passes to napi_module_register() as it is loaded.
typedef struct napi_module {
    int nm_version;
    unsigned nm_flags;
    const char *nm_filename;
    napi_addon_register_func nm_register_func;
    const char *nm_modname;
    void *nm_priv;
    void *reserved[4];
} napi_module;
