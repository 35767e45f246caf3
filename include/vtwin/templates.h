// templates.h: blueprints for functions and objects that C code backs, and the guards around contexts.
//
// A template belongs to an isolate and serves all its contexts. It cannot change once it has been used.
#pragma once

#include "functions.h"
#include "objects.h"

// A local handle to a function template or an object template.
typedef const struct vt_template_slot *vt_template;

// What a callback finds in its vt_call. `value` may be empty, which gives undefined.
typedef struct {
    void *pointer;
    vt_value value;
} vt_data;

// Function templates

// Zero is the default of each field.
typedef struct {
    vt_callback callback; // may be null. Its receiver is always an object: the global one for undefined
    vt_data data;
    vt_template signature; // a call on anything but an instance of this function template is a TypeError
    uint32_t length;
    bool is_method; // it is no constructor, and has no `prototype`
} vt_function_options;

VT_API vt_template vt_function_template_new(vt_isolate *iso, const vt_function_options *options);
// Replaces all that it was made with.
VT_API void vt_function_template_configure(vt_isolate *iso, vt_template function,
                                           const vt_function_options *options);
// What it was made with. The handles in it are local.
VT_API vt_function_options vt_function_template_options(vt_isolate *iso, vt_template function);
// `name` is a string.
VT_API void vt_function_template_set_name(vt_isolate *iso, vt_template function, vt_value name);
// Its prototype inherits from the parent's, and its instances count as the parent's and get their properties.
VT_API void vt_function_template_inherit(vt_isolate *iso, vt_template function, vt_template parent);
// It uses the `prototype` object of `provider` in place of its own.
VT_API void vt_function_template_share_prototype(vt_isolate *iso, vt_template function, vt_template provider);
// Makes the `prototype` property read-only.
VT_API void vt_function_template_lock_prototype(vt_isolate *iso, vt_template function);
// The object templates of what `new` makes, and of the `prototype` object.
VT_API vt_template vt_function_template_instance(vt_isolate *iso, vt_template function);
VT_API vt_template vt_function_template_prototype(vt_isolate *iso, vt_template function);
// Whether `value` was made from the template or one that inherits from it. Scripts cannot fake that.
VT_API bool vt_function_template_has_instance(vt_template function, vt_value value);

// A function made once, with no template.
VT_API vt_value vt_function_new_with(vt_isolate *iso, const vt_function_options *options);

// Object templates

// `constructor` is empty, or the function template whose prototype the objects get.
VT_API vt_template vt_object_template_new(vt_isolate *iso, vt_template constructor);
// Gives each object this many internal fields, which only the host can reach.
VT_API void vt_object_template_set_field_count(vt_isolate *iso, vt_template object, uint32_t count);
VT_API uint32_t vt_object_template_field_count(vt_template object);
// Makes the objects callable, with and without `new`.
VT_API void vt_object_template_set_call(vt_isolate *iso, vt_template object, vt_callback callback,
                                        vt_data data);
// Keeps scripts from changing the objects' prototype.
VT_API void vt_object_template_fix_prototype(vt_isolate *iso, vt_template object);

// Either kind

VT_API bool vt_template_is_function(vt_template any);
// Whether a handle of any type is a template.
VT_API bool vt_handle_is_template(const void *handle);
// A new object, or the context's one function for this template. Throws.
VT_API vt_value vt_template_instantiate(vt_isolate *iso, vt_template any);

// These add a property. `key` is a string or any symbol, and `attributes` are VT_WRITABLE and so on.
// `value` is a primitive, or a vt_template that is instantiated with its owner.
VT_API void vt_template_set(vt_isolate *iso, vt_template any, vt_value key, const void *value,
                            unsigned attributes);
// Each function template may be empty.
VT_API void vt_template_set_accessor(vt_isolate *iso, vt_template any, vt_value key, vt_template getter,
                                     vt_template setter, unsigned attributes);
// Adds a method for each row. On the prototype or instances of a constructor, they accept only its instances.
VT_API void vt_template_set_methods(vt_isolate *iso, vt_template any, size_t count, const vt_method *methods,
                                    void *data);

// Properties that C code computes

// One access to a property. `call` has no arguments; a result is set with vt_call_return(&access->call, ...).
typedef struct {
    vt_call call;
    vt_value holder;   // the object that has the property or interceptor
    bool should_throw; // the access is one that throws if it is refused, as in strict code
} vt_access;

// Looks like a data property to scripts.
typedef struct {
    void (*get)(vt_value key, vt_access *access);
    // If it is null, an assignment replaces the property with a plain one.
    void (*set)(vt_value key, vt_value value, vt_access *access);
    vt_data data;
    unsigned attributes;
    bool is_lazy; // the first result of `get` replaces it
} vt_native_property;

VT_API void vt_template_set_native(vt_isolate *iso, vt_template any, vt_value key,
                                   const vt_native_property *property);
// False if the object refuses it. Throws.
VT_API vt_maybe vt_object_define_native(vt_isolate *iso, vt_value object, vt_value key,
                                        const vt_native_property *property);

// Interceptors see an access before the object's own properties do, which get it if they decline.
typedef enum { VT_INTERCEPTED, VT_DECLINED } vt_intercepted;

// What Object.defineProperty() was given. An absent part is empty, or not in `present`.
typedef struct {
    vt_value value, getter, setter;
    unsigned attributes, present;
} vt_definition;

// Each callback may be null. The results of those that have one:
//   get        the value
//   query      the attributes that the property lacks, as an int32; none at first
//   remove     whether it is gone; true at first
//   describe   an object like those of Object.getOwnPropertyDescriptor()
//   enumerate  an array of keys
#define VT_INTERCEPTOR_CALLBACKS(Key)                                                      \
    vt_intercepted (*get)(Key key, vt_access * access);                                    \
    vt_intercepted (*set)(Key key, vt_value value, vt_access * access);                    \
    vt_intercepted (*query)(Key key, vt_access * access);                                  \
    vt_intercepted (*remove)(Key key, vt_access * access);                                 \
    vt_intercepted (*define)(Key key, const vt_definition *definition, vt_access *access); \
    vt_intercepted (*describe)(Key key, vt_access * access);                               \
    void (*enumerate)(vt_access * access);                                                 \
    vt_data data;                                                                          \
    bool is_fallback; /* it sees only keys that neither the object nor its prototypes have */

// For keys that are strings and no array index, and for symbols unless `ignores_symbols`.
typedef struct {
    VT_INTERCEPTOR_CALLBACKS(vt_value)
    bool ignores_symbols;
} vt_named_interceptor;

typedef struct {
    VT_INTERCEPTOR_CALLBACKS(uint32_t)
} vt_indexed_interceptor;

VT_API void vt_object_template_intercept_names(vt_isolate *iso, vt_template object,
                                               const vt_named_interceptor *interceptor);
VT_API void vt_object_template_intercept_indices(vt_isolate *iso, vt_template object,
                                                 const vt_indexed_interceptor *interceptor);
VT_API bool vt_object_intercepts_names(vt_value object);
VT_API bool vt_object_intercepts_indices(vt_value object);
// vt_object_get_own(), past any interceptor. Throws.
VT_API vt_maybe vt_object_get_stored(vt_isolate *iso, vt_value object, vt_value key, vt_property *property);

// Internal fields. Each holds a value, undefined at first, or a pointer. `index` is below the count.

// Zero for anything that no template made.
VT_API uint32_t vt_object_field_count(vt_value object);
VT_API vt_value vt_object_get_field(vt_isolate *iso, vt_value object, uint32_t index);
// `handle` is a local handle of any type.
VT_API void vt_object_set_field(vt_isolate *iso, vt_value object, uint32_t index, const void *handle);
// Null unless a pointer was stored.
VT_API void *vt_object_get_pointer(vt_value object, uint32_t index);
VT_API void vt_object_set_pointer(vt_value object, uint32_t index, void *pointer);

// Contexts and access checks
//
// Code of one context reaches the global object of another only if their security tokens are the same, or the
// global template's access check agrees. Otherwise it gets a TypeError. Each context starts with its own
// token.

// A context whose global object is made from an object template. Throws.
VT_API vt_context vt_context_new_from_template(vt_isolate *iso, vt_template global);
// The same for a context that exists, such as one from a snapshot. Its global object gets the template's
// properties, fields and interceptors. Throws.
VT_API bool vt_context_apply_template(vt_isolate *iso, vt_context context, vt_template global);
// Tokens are compared by identity. An empty one restores the context's own.
VT_API void vt_context_set_security_token(vt_isolate *iso, vt_context context, vt_value token);
VT_API vt_value vt_context_security_token(vt_isolate *iso, vt_context context);

// Whether the context may touch the object. `data` is the value that it was set with.
typedef bool (*vt_access_check)(vt_context accessing, vt_value object, vt_value data);
// It is asked on every access to one of the template's objects, or to a global object from another origin.
VT_API void vt_object_template_set_access_check(vt_isolate *iso, vt_template object, vt_access_check check,
                                                vt_value data);
