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

// `Reflect.set(object, key, value, receiver)`: a refusal is VT_NO, and no error. `receiver` may be empty.
// Throws.
VT_API vt_maybe vt_object_try_set(vt_isolate *iso, vt_value object, vt_value key, vt_value value,
                                  vt_value receiver);
// `Reflect.get(object, key, receiver)`. Throws.
VT_API vt_value vt_object_get_with_receiver(vt_isolate *iso, vt_value object, vt_value key,
                                            vt_value receiver);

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
// `Reflect.defineProperty`. Fields of `property` that are empty, and attributes that `specified` lacks, are
// left out of the descriptor. It has either a value and VT_WRITABLE, or accessors. Throws.
VT_API vt_maybe vt_object_define_property(vt_isolate *iso, vt_value object, vt_value key,
                                          const vt_property *property, unsigned specified);
// `Object.getOwnPropertyDescriptor(object, key)`. Throws.
VT_API vt_value vt_object_get_descriptor(vt_isolate *iso, vt_value object, vt_value key);

// What vt_object_keys() lists, to be joined with `|`. With none of these it lists what `Reflect.ownKeys`
// does.
enum {
    VT_KEYS_ONLY_WRITABLE = VT_WRITABLE,
    VT_KEYS_ONLY_ENUMERABLE = VT_ENUMERABLE,
    VT_KEYS_ONLY_CONFIGURABLE = VT_CONFIGURABLE,
    VT_KEYS_SKIP_STRINGS = 1 << 3, // and indices
    VT_KEYS_SKIP_SYMBOLS = 1 << 4,
    VT_KEYS_SKIP_INDICES = 1 << 5,
    VT_KEYS_INHERITED = 1 << 6, // those of the prototypes follow, unless a nearer property hides them
    VT_KEYS_INDICES_AS_NUMBERS = 1 << 7,
};

// An array of keys. Throws.
VT_API vt_value vt_object_keys(vt_isolate *iso, vt_value object, unsigned flags);
// `Reflect.ownKeys(object)`. Throws.
VT_API vt_value vt_object_own_keys(vt_isolate *iso, vt_value object);
// `Object.getPrototypeOf(object)`. Throws.
VT_API vt_value vt_object_get_prototype(vt_isolate *iso, vt_value object);

// `Reflect.setPrototypeOf(object, prototype)`. Throws.
VT_API vt_maybe vt_object_set_prototype(vt_isolate *iso, vt_value object, vt_value prototype);
// `Object.create(prototype)`.
VT_API vt_value vt_object_create(vt_isolate *iso, vt_value prototype);
// A copy of an array or an ordinary object, with its prototype and own properties. Throws.
VT_API vt_value vt_object_clone(vt_isolate *iso, vt_value object);

typedef enum { VT_NOT_EXTENSIBLE, VT_SEALED, VT_FROZEN } vt_integrity;

// `Object.preventExtensions`, `seal` or `freeze`. Throws.
VT_API bool vt_object_restrict(vt_isolate *iso, vt_value object, vt_integrity level);
// The context of a function, or of the nearest builtin among an object's prototypes; else the current one.
VT_API vt_context vt_object_context(vt_isolate *iso, vt_value object);
// The name of the object's constructor, or else of its kind. Runs no script.
VT_API vt_value vt_object_constructor_name(vt_isolate *iso, vt_value object);
// `Object.prototype.toString.call(value)`. Throws.
VT_API vt_value vt_object_tag_string(vt_isolate *iso, vt_value value);

// What the object itself holds under a private symbol. Empty if it has nothing there.
VT_API vt_value vt_object_get_private(vt_isolate *iso, vt_value object, vt_value symbol);
// Works on frozen objects and proxies too. An empty `value` deletes. Throws if memory is short.
VT_API bool vt_object_set_private(vt_isolate *iso, vt_value object, vt_value symbol, vt_value value);

// `new Array(length)`. Throws if memory is short.
VT_API vt_value vt_array_with_length(vt_isolate *iso, uint32_t length);
// An array of `count` values. Throws if it is too long.
VT_API vt_value vt_array_new(vt_isolate *iso, size_t count, const vt_value *values);
// An array's `length`.
VT_API uint32_t vt_array_length(vt_value array);
// `[...iterable]`. Throws.
VT_API vt_value vt_array_from_iterable(vt_isolate *iso, vt_value iterable);
