// builtins.h: errors, Map, Set, Date, RegExp and Proxy, whatever scripts have done to their constructors and
// prototypes.
#pragma once

#include "errors.h"

// `new Error(message, options)`, of that type. `options` may be empty. Throws.
VT_API vt_value vt_error_new(vt_isolate *iso, vt_error_type type, vt_value message, vt_value options);

// Empty collections.
VT_API vt_value vt_map_new(vt_isolate *iso);
VT_API vt_value vt_set_new(vt_isolate *iso);

// The methods of the same names. Each throws if memory is short.
VT_API vt_value vt_map_get(vt_isolate *iso, vt_value map, vt_value key);
VT_API bool vt_map_set(vt_isolate *iso, vt_value map, vt_value key, vt_value value);
VT_API bool vt_set_add(vt_isolate *iso, vt_value set, vt_value value);

// The same, for a Map or a Set.
VT_API vt_maybe vt_collection_has(vt_isolate *iso, vt_value collection, vt_value key);
VT_API vt_maybe vt_collection_delete(vt_isolate *iso, vt_value collection, vt_value key);
VT_API void vt_collection_clear(vt_isolate *iso, vt_value collection);
VT_API size_t vt_collection_size(vt_value collection);

// An array of up to `limit` entries of a Map or a Set, or of those that one of their iterators has yet to
// give, which does not advance. If `*are_pairs` is then true, keys and values alternate. Throws if memory is
// short.
VT_API vt_value vt_collection_entries(vt_isolate *iso, vt_value collection, size_t limit, bool *are_pairs);

// `new Date(milliseconds)`.
VT_API vt_value vt_date_new(vt_isolate *iso, double milliseconds);
// Its time since 1970, or NaN.
VT_API double vt_date_value(vt_value date);
// What `toISOString` gives, or "Invalid Date".
VT_API vt_value vt_date_to_iso_string(vt_isolate *iso, vt_value date);

// The flags of a regular expression, to be joined with `|`. They have V8's values.
enum {
    VT_REGEXP_GLOBAL = 1 << 0,
    VT_REGEXP_IGNORE_CASE = 1 << 1,
    VT_REGEXP_MULTILINE = 1 << 2,
    VT_REGEXP_STICKY = 1 << 3,
    VT_REGEXP_UNICODE = 1 << 4,
    VT_REGEXP_DOT_ALL = 1 << 5,
    VT_REGEXP_HAS_INDICES = 1 << 7,
    VT_REGEXP_UNICODE_SETS = 1 << 8,
};

// `new RegExp(source, flags)`, where `source` is a string. Throws.
VT_API vt_value vt_regexp_new(vt_isolate *iso, vt_value source, unsigned flags);
// Its `source`. Throws if memory is short.
VT_API vt_value vt_regexp_source(vt_isolate *iso, vt_value regexp);
VT_API unsigned vt_regexp_flags(vt_value regexp);
// `regexp.exec(subject)`: an array or null. Throws.
VT_API vt_value vt_regexp_exec(vt_isolate *iso, vt_value regexp, vt_value subject);

// `new Proxy(target, handler)`. Throws.
VT_API vt_value vt_proxy_new(vt_isolate *iso, vt_value target, vt_value handler);
// Both are null, as a value, once the proxy is revoked.
VT_API vt_value vt_proxy_target(vt_isolate *iso, vt_value proxy);
VT_API vt_value vt_proxy_handler(vt_isolate *iso, vt_value proxy);
VT_API void vt_proxy_revoke(vt_value proxy);

// `ref.deref()`, for a WeakRef.
VT_API vt_value vt_weak_ref_target(vt_isolate *iso, vt_value ref);

// What vt_function_traits() tells.
enum {
    VT_FUNCTION_IS_CONSTRUCTOR = 1 << 0,
    VT_FUNCTION_IS_CLASS = 1 << 1,
    VT_FUNCTION_IS_ASYNC = 1 << 2,
    VT_FUNCTION_IS_GENERATOR = 1 << 3,
};

// Zero for a value that cannot be called.
VT_API unsigned vt_function_traits(vt_value value);
