// host_object.h: objects that a host's templates make, and global objects, which a host can guard.
#pragma once

#include "vm/function.h"

// CLASS_HostObject, and CLASS_GuardedObject if it may have interceptors or an access check. `callable.realm`
// is the realm that made it; a CLASS_TemplateFunction ends after `template`. `callable.entry` is null unless
// it is callable.
typedef struct {
    Callable callable;
    Object *template;   // null for a global object that has none
    ValueArray *fields; // null if it has none
    Isolate *iso;
} HostObject;

// An Accessor with NATIVE_DATA in its cell's `flags` stands for a data property that the host computes. Its
// `getter` is a NativeFunction, to be called on the holder. That function's `extra` is undefined or the
// setter, whose arguments are the value and whether to throw. The Accessor's own `setter` is undefined.
enum { NATIVE_DATA = 1 << 0, NATIVE_DATA_WRITABLE = 1 << 1 };

static inline bool is_native_data(const Accessor *accessor) { return accessor->cell.flags & NATIVE_DATA; }
static inline Value native_data_setter(const Accessor *accessor)
{
    return ((const NativeFunction *)as_pointer(accessor->getter))->extra;
}
