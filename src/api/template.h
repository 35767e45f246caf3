// template.h: templates as the API's files share them.
#pragma once

#include "api/api.h"
#include "vm/host_object.h"
#include "vm/value_list.h"

// vt_data, in a cell that traces `value`.
typedef struct {
    Value value;
    void *pointer;
} HostData;

typedef struct {
    vt_named_interceptor named;
    vt_indexed_interceptor indexed;
} Interceptors;

// CLASS_Template. It is an object so that it has a hash; no script ever sees one.
typedef struct Template {
    Object object;
    ValueArray *properties; // of TemplateProperty records
    // Of a function template.
    struct Template *parent, *instance, *prototype, *prototype_provider, *signature;
    Value name;
    // Of an object template.
    struct Template *constructor;
    Bytes *interceptors; // holds Interceptors, whose `data.value`s are the next two; null if it has none
    Value named_value, indexed_value, access_check_value;
    HostData call_data;
    vt_callback callback;
    vt_access_check access_check;
    uint32_t property_count, field_count, length;
    bool is_function, is_method, is_used, has_locked_prototype, has_fixed_prototype;
    bool intercepts_names, intercepts_indices;
} Template;

typedef enum { TEMPLATE_VALUE, TEMPLATE_ACCESSOR, TEMPLATE_NATIVE } TemplatePropertyKind;

// A record.
typedef struct {
    Cell cell; // `subkind` is the kind, and `flags` the attributes
    Key key;
    Value value; // a primitive or Template; a getter's Template or a hole; or what native_property_new() gave
    Value setter; // a Template or a hole
} TemplateProperty;

static inline bool is_template(Value v) { return is_object_of(v, CLASS_Template); }
#define UNWRAP_TEMPLATE(handle) ((Template *)as_pointer(UNWRAP_IF(is_template, handle, "a template")))

static inline Value value_or_undefined(vt_value handle)
{
    return handle ? (Value){handle->bits} : VALUE_UNDEFINED;
}

// Null unless a template made it or it is a global object.
static inline HostObject *as_host_object(Value v)
{
    return is_object_of(v, CLASS_HostObject) || is_object_of(v, CLASS_GuardedObject) ? as_pointer(v) : NULL;
}

// For a callback about a property of `*holder`. Both pointers must outlast it.
static inline vt_access access_to(Isolate *iso, const Value *holder, const Value *receiver,
                                  const Value *data_value, void *data, Value result, OnRefusal refusal)
{
    static const vt_slot no_arguments[ARGS_HEADER_WORDS] = {
        {BITS_UNDEFINED}, {BITS_UNDEFINED}, {BITS_UNDEFINED}};
    return (vt_access){.call = {.isolate = public_of(iso),
                                .arguments = no_arguments + ARGS_HEADER_WORDS,
                                .receiver = (vt_value)receiver,
                                .data = data,
                                .data_value = (vt_value)data_value,
                                .result = {result.bits}},
                       .holder = (vt_value)holder,
                       .should_throw = refusal == OR_THROW};
}

// templates.c
Template *function_template_new(Isolate *iso, const vt_function_options *options);
Template *instance_template_of(Isolate *iso, Template *function);
bool template_has_instance(const Template *function, Value value);

// native_properties.c. The first gives what the second needs, for any realm. Both can fail.
Value native_property_new(Isolate *iso, const vt_native_property *property);
Value define_native_property(Isolate *iso, Object *o, Key key, Value property, uint8_t attributes,
                             OnRefusal refusal);
