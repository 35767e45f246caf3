// napi_functions.h: the functions of Node-API, version 10, and its experimental ones. Include napi.h, not
// this.
//
// https://nodejs.org/api/n-api.html documents them, and docs/node-api.md lists the differences.
#pragma once

// Environments
VT_API napi_status napi_get_version(napi_env env, uint32_t *result);
VT_API napi_status napi_get_node_version(napi_env env, const napi_node_version **result);
VT_API napi_status node_api_get_module_file_name(napi_env env, const char **result);
VT_API napi_status napi_get_uv_event_loop(napi_env env, struct uv_loop_s **result);
VT_API napi_status napi_adjust_external_memory(napi_env env, int64_t change, int64_t *result);

// Statuses and exceptions
VT_API napi_status napi_get_last_error_info(napi_env env, const napi_extended_error_info **result);
VT_API napi_status napi_is_exception_pending(napi_env env, bool *result);
VT_API napi_status napi_get_and_clear_last_exception(napi_env env, napi_value *result);
VT_API napi_status napi_throw(napi_env env, napi_value exception);
VT_API napi_status napi_create_error(napi_env env, napi_value code, napi_value message, napi_value *result);
VT_API napi_status napi_throw_error(napi_env env, const char *code, const char *message);
VT_API napi_status napi_create_type_error(napi_env env, napi_value code, napi_value message,
                                          napi_value *result);
VT_API napi_status napi_throw_type_error(napi_env env, const char *code, const char *message);
VT_API napi_status napi_create_range_error(napi_env env, napi_value code, napi_value message,
                                           napi_value *result);
VT_API napi_status napi_throw_range_error(napi_env env, const char *code, const char *message);
VT_API napi_status node_api_create_syntax_error(napi_env env, napi_value code, napi_value message,
                                                napi_value *result);
VT_API napi_status node_api_throw_syntax_error(napi_env env, const char *code, const char *message);
VT_API napi_status napi_fatal_exception(napi_env env, napi_value exception);
VT_API void napi_fatal_error(const char *location, size_t location_length, const char *message,
                             size_t message_length) __attribute__((noreturn));

// Primitives, dates, tests and conversions
VT_API napi_status napi_get_undefined(napi_env env, napi_value *result);
VT_API napi_status napi_get_null(napi_env env, napi_value *result);
VT_API napi_status napi_get_boolean(napi_env env, bool truth, napi_value *result);
VT_API napi_status napi_get_global(napi_env env, napi_value *result);
VT_API napi_status napi_create_double(napi_env env, double number, napi_value *result);
VT_API napi_status napi_create_int32(napi_env env, int32_t number, napi_value *result);
VT_API napi_status napi_create_uint32(napi_env env, uint32_t number, napi_value *result);
VT_API napi_status napi_create_int64(napi_env env, int64_t number, napi_value *result);
VT_API napi_status napi_get_value_double(napi_env env, napi_value value, double *result);
VT_API napi_status napi_get_value_int32(napi_env env, napi_value value, int32_t *result);
VT_API napi_status napi_get_value_uint32(napi_env env, napi_value value, uint32_t *result);
VT_API napi_status napi_get_value_int64(napi_env env, napi_value value, int64_t *result);
VT_API napi_status napi_get_value_bool(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_create_bigint_int64(napi_env env, int64_t number, napi_value *result);
VT_API napi_status napi_create_bigint_uint64(napi_env env, uint64_t number, napi_value *result);
VT_API napi_status napi_create_bigint_words(napi_env env, int sign, size_t count, const uint64_t *words,
                                            napi_value *result);
VT_API napi_status napi_get_value_bigint_int64(napi_env env, napi_value value, int64_t *result,
                                               bool *is_exact);
VT_API napi_status napi_get_value_bigint_uint64(napi_env env, napi_value value, uint64_t *result,
                                                bool *is_exact);
VT_API napi_status napi_get_value_bigint_words(napi_env env, napi_value value, int *sign, size_t *count,
                                               uint64_t *words);
VT_API napi_status napi_create_symbol(napi_env env, napi_value description, napi_value *result);
VT_API napi_status node_api_symbol_for(napi_env env, const char *description, size_t length,
                                       napi_value *result);
VT_API napi_status napi_create_date(napi_env env, double milliseconds, napi_value *result);
VT_API napi_status napi_get_date_value(napi_env env, napi_value date, double *result);
VT_API napi_status napi_typeof(napi_env env, napi_value value, napi_valuetype *result);
VT_API napi_status napi_is_array(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_arraybuffer(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_dataview(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_date(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_error(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_promise(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_is_typedarray(napi_env env, napi_value value, bool *result);
VT_API napi_status node_api_is_sharedarraybuffer(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_strict_equals(napi_env env, napi_value a, napi_value b, bool *result);
VT_API napi_status napi_coerce_to_bool(napi_env env, napi_value value, napi_value *result);
VT_API napi_status napi_coerce_to_number(napi_env env, napi_value value, napi_value *result);
VT_API napi_status napi_coerce_to_object(napi_env env, napi_value value, napi_value *result);
VT_API napi_status napi_coerce_to_string(napi_env env, napi_value value, napi_value *result);
VT_API napi_status napi_run_script(napi_env env, napi_value source, napi_value *result);

// Strings
VT_API napi_status napi_create_string_utf8(napi_env env, const char *characters, size_t length,
                                           napi_value *result);
VT_API napi_status node_api_create_property_key_utf8(napi_env env, const char *characters, size_t length,
                                                     napi_value *result);
VT_API napi_status napi_get_value_string_utf8(napi_env env, napi_value string, char *out, size_t capacity,
                                              size_t *result);
VT_API napi_status napi_create_string_latin1(napi_env env, const char *characters, size_t length,
                                             napi_value *result);
VT_API napi_status node_api_create_property_key_latin1(napi_env env, const char *characters, size_t length,
                                                       napi_value *result);
VT_API napi_status napi_get_value_string_latin1(napi_env env, napi_value string, char *out, size_t capacity,
                                                size_t *result);
VT_API napi_status napi_create_string_utf16(napi_env env, const char16_t *characters, size_t length,
                                            napi_value *result);
VT_API napi_status node_api_create_property_key_utf16(napi_env env, const char16_t *characters, size_t length,
                                                      napi_value *result);
VT_API napi_status napi_get_value_string_utf16(napi_env env, napi_value string, char16_t *out,
                                               size_t capacity, size_t *result);
VT_API napi_status node_api_create_external_string_latin1(napi_env env, char *characters, size_t length,
                                                          napi_finalize finalize, void *hint,
                                                          napi_value *result, bool *is_copied);
VT_API napi_status node_api_create_external_string_utf16(napi_env env, char16_t *characters, size_t length,
                                                         napi_finalize finalize, void *hint,
                                                         napi_value *result, bool *is_copied);

// Objects and arrays
VT_API napi_status napi_create_object(napi_env env, napi_value *result);
VT_API napi_status node_api_create_object_with_properties(napi_env env, napi_value prototype,
                                                          const napi_value *keys, const napi_value *values,
                                                          size_t count, napi_value *result);
VT_API napi_status napi_create_array_with_length(napi_env env, size_t length, napi_value *result);
VT_API napi_status napi_create_array(napi_env env, napi_value *result);
VT_API napi_status napi_get_array_length(napi_env env, napi_value array, uint32_t *result);
VT_API napi_status napi_get_property(napi_env env, napi_value object, napi_value key, napi_value *result);
VT_API napi_status napi_set_property(napi_env env, napi_value object, napi_value key, napi_value value);
VT_API napi_status napi_has_property(napi_env env, napi_value object, napi_value key, bool *result);
VT_API napi_status napi_has_own_property(napi_env env, napi_value object, napi_value key, bool *result);
VT_API napi_status napi_delete_property(napi_env env, napi_value object, napi_value key, bool *result);
VT_API napi_status napi_get_named_property(napi_env env, napi_value object, const char *name,
                                           napi_value *result);
VT_API napi_status napi_set_named_property(napi_env env, napi_value object, const char *name,
                                           napi_value value);
VT_API napi_status napi_has_named_property(napi_env env, napi_value object, const char *name, bool *result);
VT_API napi_status napi_get_element(napi_env env, napi_value object, uint32_t index, napi_value *result);
VT_API napi_status napi_set_element(napi_env env, napi_value object, uint32_t index, napi_value value);
VT_API napi_status napi_has_element(napi_env env, napi_value object, uint32_t index, bool *result);
VT_API napi_status napi_delete_element(napi_env env, napi_value object, uint32_t index, bool *result);
VT_API napi_status napi_get_all_property_names(napi_env env, napi_value target, napi_key_collection_mode mode,
                                               napi_key_filter filter, napi_key_conversion conversion,
                                               napi_value *result);
VT_API napi_status napi_get_property_names(napi_env env, napi_value object, napi_value *result);
VT_API napi_status napi_get_prototype(napi_env env, napi_value target, napi_value *result);
VT_API napi_status node_api_set_prototype(napi_env env, napi_value target, napi_value prototype);
VT_API napi_status napi_object_freeze(napi_env env, napi_value object);
VT_API napi_status napi_object_seal(napi_env env, napi_value object);
VT_API napi_status napi_instanceof(napi_env env, napi_value value, napi_value constructor, bool *result);

// Functions, classes and calls
VT_API napi_status napi_create_function(napi_env env, const char *name, size_t length, napi_callback callback,
                                        void *data, napi_value *result);
VT_API napi_status napi_define_properties(napi_env env, napi_value target, size_t count,
                                          const napi_property_descriptor *properties);
VT_API napi_status napi_define_class(napi_env env, const char *name, size_t length, napi_callback callback,
                                     void *data, size_t count, const napi_property_descriptor *properties,
                                     napi_value *result);
VT_API napi_status napi_get_cb_info(napi_env env, napi_callback_info info, size_t *count,
                                    napi_value *arguments, napi_value *receiver, void **data);
VT_API napi_status napi_get_new_target(napi_env env, napi_callback_info info, napi_value *result);
VT_API napi_status napi_call_function(napi_env env, napi_value receiver, napi_value function, size_t count,
                                      const napi_value *arguments, napi_value *result);
VT_API napi_status napi_new_instance(napi_env env, napi_value constructor, size_t count,
                                     const napi_value *arguments, napi_value *result);
VT_API napi_status napi_make_callback(napi_env env, napi_async_context context, napi_value receiver,
                                      napi_value function, size_t count, const napi_value *arguments,
                                      napi_value *result);
VT_API napi_status napi_async_init(napi_env env, napi_value resource, napi_value name,
                                   napi_async_context *result);
VT_API napi_status napi_async_destroy(napi_env env, napi_async_context context);
VT_API napi_status napi_open_callback_scope(napi_env env, napi_value resource, napi_async_context context,
                                            napi_callback_scope *result);
VT_API napi_status napi_close_callback_scope(napi_env env, napi_callback_scope scope);

// Buffers and views
VT_API napi_status napi_create_arraybuffer(napi_env env, size_t size, void **bytes, napi_value *result);
VT_API napi_status node_api_create_sharedarraybuffer(napi_env env, size_t size, void **bytes,
                                                     napi_value *result);
VT_API napi_status napi_create_external_arraybuffer(napi_env env, void *bytes, size_t size,
                                                    napi_finalize finalize, void *hint, napi_value *result);
VT_API napi_status node_api_create_external_sharedarraybuffer(napi_env env, void *bytes, size_t size,
                                                              node_api_noenv_finalize finalize, void *hint,
                                                              napi_value *result);
VT_API napi_status napi_get_arraybuffer_info(napi_env env, napi_value buffer, void **bytes, size_t *size);
VT_API napi_status napi_detach_arraybuffer(napi_env env, napi_value value);
VT_API napi_status napi_is_detached_arraybuffer(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_create_typedarray(napi_env env, napi_typedarray_type type, size_t length,
                                          napi_value buffer, size_t offset, napi_value *result);
VT_API napi_status napi_create_dataview(napi_env env, size_t size, napi_value buffer, size_t offset,
                                        napi_value *result);
VT_API napi_status napi_get_typedarray_info(napi_env env, napi_value array, napi_typedarray_type *type,
                                            size_t *length, void **bytes, napi_value *buffer, size_t *offset);
VT_API napi_status napi_get_dataview_info(napi_env env, napi_value view, size_t *size, void **bytes,
                                          napi_value *buffer, size_t *offset);
VT_API napi_status napi_is_buffer(napi_env env, napi_value value, bool *result);
VT_API napi_status napi_get_buffer_info(napi_env env, napi_value view, void **bytes, size_t *size);
VT_API napi_status napi_create_buffer(napi_env env, size_t size, void **bytes, napi_value *result);
VT_API napi_status napi_create_buffer_copy(napi_env env, size_t size, const void *source, void **bytes,
                                           napi_value *result);
VT_API napi_status napi_create_external_buffer(napi_env env, size_t size, void *bytes, napi_finalize finalize,
                                               void *hint, napi_value *result);
VT_API napi_status node_api_create_buffer_from_arraybuffer(napi_env env, napi_value buffer, size_t offset,
                                                           size_t size, napi_value *result);

// Handle scopes
VT_API napi_status napi_open_handle_scope(napi_env env, napi_handle_scope *result);
VT_API napi_status napi_open_escapable_handle_scope(napi_env env, napi_escapable_handle_scope *result);
VT_API napi_status napi_close_handle_scope(napi_env env, napi_handle_scope scope);
VT_API napi_status napi_close_escapable_handle_scope(napi_env env, napi_escapable_handle_scope scope);
VT_API napi_status napi_escape_handle(napi_env env, napi_escapable_handle_scope scope, napi_value value,
                                      napi_value *result);

// References, finalizers, wraps and promises
VT_API napi_status napi_create_reference(napi_env env, napi_value value, uint32_t count, napi_ref *result);
VT_API napi_status napi_delete_reference(napi_env env, napi_ref reference);
VT_API napi_status napi_reference_ref(napi_env env, napi_ref reference, uint32_t *result);
VT_API napi_status napi_reference_unref(napi_env env, napi_ref reference, uint32_t *result);
VT_API napi_status napi_get_reference_value(napi_env env, napi_ref reference, napi_value *result);
VT_API napi_status napi_add_finalizer(napi_env env, napi_value object, void *data, napi_finalize finalize,
                                      void *hint, napi_ref *result);
VT_API napi_status napi_wrap(napi_env env, napi_value object, void *pointer, napi_finalize finalize,
                             void *hint, napi_ref *result);
VT_API napi_status napi_unwrap(napi_env env, napi_value object, void **result);
VT_API napi_status napi_remove_wrap(napi_env env, napi_value object, void **result);
VT_API napi_status napi_create_external(napi_env env, void *pointer, napi_finalize finalize, void *hint,
                                        napi_value *result);
VT_API napi_status napi_get_value_external(napi_env env, napi_value external, void **result);
VT_API napi_status napi_type_tag_object(napi_env env, napi_value target, const napi_type_tag *tag);
VT_API napi_status napi_check_object_type_tag(napi_env env, napi_value target, const napi_type_tag *tag,
                                              bool *result);
VT_API napi_status napi_set_instance_data(napi_env env, void *data, napi_finalize finalize, void *hint);
VT_API napi_status napi_get_instance_data(napi_env env, void **result);
VT_API napi_status napi_create_promise(napi_env env, napi_deferred *deferred, napi_value *result);
VT_API napi_status napi_resolve_deferred(napi_env env, napi_deferred deferred, napi_value value);
VT_API napi_status napi_reject_deferred(napi_env env, napi_deferred deferred, napi_value reason);
VT_API napi_status node_api_post_finalizer(napi_env env, napi_finalize finalize, void *data, void *hint);

// Async work
VT_API napi_status napi_create_async_work(napi_env env, napi_value resource, napi_value name,
                                          napi_async_execute_callback execute,
                                          napi_async_complete_callback complete, void *data,
                                          napi_async_work *result);
VT_API napi_status napi_delete_async_work(napi_env env, napi_async_work work);
VT_API napi_status napi_queue_async_work(napi_env env, napi_async_work work);
VT_API napi_status napi_cancel_async_work(napi_env env, napi_async_work work);

// Thread-safe functions
VT_API napi_status napi_create_threadsafe_function(napi_env env, napi_value function, napi_value resource,
                                                   napi_value name, size_t queue_limit, size_t thread_count,
                                                   void *finalize_data, napi_finalize finalize_callback,
                                                   void *context, napi_threadsafe_function_call_js call,
                                                   napi_threadsafe_function *result);
VT_API napi_status napi_get_threadsafe_function_context(napi_threadsafe_function function, void **result);
VT_API napi_status napi_call_threadsafe_function(napi_threadsafe_function function, void *data,
                                                 napi_threadsafe_function_call_mode mode);
VT_API napi_status napi_acquire_threadsafe_function(napi_threadsafe_function function);
VT_API napi_status napi_release_threadsafe_function(napi_threadsafe_function function,
                                                    napi_threadsafe_function_release_mode mode);
VT_API napi_status napi_ref_threadsafe_function(napi_env env, napi_threadsafe_function function);
VT_API napi_status napi_unref_threadsafe_function(napi_env env, napi_threadsafe_function function);

// Cleanup hooks
VT_API napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook run, void *data);
VT_API napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook run, void *data);
VT_API napi_status napi_add_async_cleanup_hook(napi_env env, napi_async_cleanup_hook begin, void *data,
                                               napi_async_cleanup_hook_handle *result);
VT_API napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle hook);

// Registration
VT_API void napi_module_register(napi_module *module);
