// functions.h: calling functions, and making functions that run C code.
#pragma once

#include "values.h"

// `function.call(receiver, ...arguments)`. Throws.
VT_API vt_value vt_function_call(vt_isolate *iso, vt_value function, vt_value receiver, size_t count,
                                 const vt_value *arguments);
// `new constructor(...arguments)`. Throws.
VT_API vt_value vt_function_construct(vt_isolate *iso, vt_value constructor, size_t count,
                                      const vt_value *arguments);

// One call of a host function. Its handles are valid until the function returns.
typedef struct {
    vt_isolate *isolate;
    const vt_slot *arguments; // where the caller left them
    uint32_t argument_count;
    vt_value receiver;   // `this`, unconverted
    void *data;          // as given to vt_function_new()
    vt_value data_value; // as given to its template, or undefined
    vt_slot result;      // undefined at first
} vt_call;

// A host function. It throws by leaving an exception: see vt_throw().
typedef void (*vt_callback)(vt_call *call);

// The argument at `index`, or undefined if there are fewer.
static inline vt_value vt_call_argument(const vt_call *call, uint32_t index)
{
    return index < call->argument_count ? &call->arguments[index] : vt_undefined();
}

// `new.target`: undefined unless the function was called with `new`.
static inline vt_value vt_call_new_target(const vt_call *call) { return call->arguments - 3; }

// Sets the call's result. An empty handle is ignored, so that a failed call can be passed straight in.
static inline void vt_call_return(vt_call *call, vt_value value)
{
    if (value)
        call->result = *value;
}

// A function that runs `callback`, and is no constructor. `name` and `length` become its properties.
VT_API vt_value vt_function_new(vt_isolate *iso, const char *name, uint32_t length, vt_callback callback,
                                void *data);

// A row for vt_object_define_methods().
typedef struct {
    const char *name;
    uint32_t length;
    vt_callback callback;
} vt_method;

// Gives `object` a function for each of `count` rows, writable and configurable as builtins are. Throws.
VT_API bool vt_object_define_methods(vt_isolate *iso, vt_value object, size_t count, const vt_method *methods,
                                     void *data);
