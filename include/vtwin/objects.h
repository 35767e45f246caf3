// objects.h: objects, arrays and their properties.
//
// A key is any value, converted as `object[key]` converts it. A name is zero-terminated UTF-8.
#pragma once

#include "handles.h"

// `{}`.
VT_API vt_value vt_object_new(vt_isolate *iso);

// `object[key]`. Throws.
VT_API vt_value vt_object_get(vt_isolate *iso, vt_value object, vt_value key);
VT_API vt_value vt_object_get_named(vt_isolate *iso, vt_value object, const char *name);
VT_API vt_value vt_object_get_index(vt_isolate *iso, vt_value object, uint32_t index);

// `object[key] = value`, as in strict code. Throws.
VT_API bool vt_object_set(vt_isolate *iso, vt_value object, vt_value key, vt_value value);
VT_API bool vt_object_set_named(vt_isolate *iso, vt_value object, const char *name, vt_value value);
VT_API bool vt_object_set_index(vt_isolate *iso, vt_value object, uint32_t index, vt_value value);

// `key in object`. Throws.
VT_API vt_maybe vt_object_has(vt_isolate *iso, vt_value object, vt_value key);
// `Reflect.deleteProperty(object, key)`. Throws.
VT_API vt_maybe vt_object_delete(vt_isolate *iso, vt_value object, vt_value key);

// The attributes of a property, to be joined with `|`.
enum { VT_WRITABLE = 1 << 0, VT_ENUMERABLE = 1 << 1, VT_CONFIGURABLE = 1 << 2 };

// Defines an own data property, whatever setters the prototypes have. Throws.
VT_API bool vt_object_define(vt_isolate *iso, vt_value object, vt_value key, vt_value value,
                             unsigned attributes);

// An own property. A data property has `value`; an accessor has `getter` and `setter`, which may be
// undefined.
typedef struct {
    vt_value value, getter, setter;
    unsigned attributes;
} vt_property;

// Fills `property` if `object` has an own property `key`. Throws.
VT_API vt_maybe vt_object_get_own(vt_isolate *iso, vt_value object, vt_value key, vt_property *property);
// `Reflect.ownKeys(object)`. Throws.
VT_API vt_value vt_object_own_keys(vt_isolate *iso, vt_value object);
// `Object.getPrototypeOf(object)`. Throws.
VT_API vt_value vt_object_get_prototype(vt_isolate *iso, vt_value object);

// An array of `count` values. Throws if it is too long.
VT_API vt_value vt_array_new(vt_isolate *iso, size_t count, const vt_value *values);
// An array's `length`.
VT_API uint32_t vt_array_length(vt_value array);
// `[...iterable]`. Throws.
VT_API vt_value vt_array_from_iterable(vt_isolate *iso, vt_value iterable);
