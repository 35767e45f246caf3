// realm.h: a global object with its intrinsics, each made when it is first needed.
#pragma once

#include "vm/function.h"
#include "vm/intrinsics.h"

// What fast paths assume of a realm's intrinsics. assumptions.c lists the properties that break each.
typedef enum {
    ASSUME_NO_INHERITED_ELEMENTS, // the prototypes of arrays, strings and objects have none, and are still
                                  // linked
    ASSUME_ARRAY_ITERATION,       // [Symbol.iterator], and the iterator's `next` and absent `return`
    ASSUME_ARRAY_SPECIES,         // `constructor`, [Symbol.species], no inherited [Symbol.isConcatSpreadable]
    ASSUME_PROMISE,               // `then`, `constructor`, [Symbol.species], Promise.resolve
    ASSUME_REGEXP,                // all that RegExp.prototype starts with, and [Symbol.species]
    ASSUMPTION_COUNT
} Assumption;

// Values that a part of the engine keeps for each realm. Each is a hole until its owner stores it.
typedef enum {
    CACHE_object_shape,
    CACHE_array_shape,
    CACHE_native_function_shape,
    CACHE_arguments_shape,
    CACHE_strict_arguments_shape,
    CACHE_mapped_arguments_shape,
    CACHE_iterator_result_shape,
    CACHE_array_iterator_shape,
    CACHE_string_iterator_shape,
    CACHE_data_descriptor_shape,
    CACHE_promise_shape,
    CACHE_async_function_shape,
    CACHE_regexp_shape,
    CACHE_match_result_shape,
    CACHE_last_match,
    CACHE_stack_accessor,
    CACHE_thrower_accessor,
    CACHE_bound_function_shape,
    CACHE_map_shape,
    CACHE_set_shape,
    CACHE_map_iterator_shape,
    CACHE_set_iterator_shape,
    CACHE_intl,
    CACHE_snapshot_scripts,
    CACHE_snapshot_handles,
    CACHE_host_data,
    CACHE_templates,
    CACHE_security_token,
    REALM_CACHE_COUNT
} RealmCache;

struct Realm {
    Cell cell; // `aux` has a bit for each broken assumption
    Object *global;
    Object *lexicals; // see vm/binding.h
    Watchpoint *assumptions[ASSUMPTION_COUNT];
    Value caches[REALM_CACHE_COUNT];
    Object *intrinsics[INTRINSIC_COUNT];
    uint64_t random_state[2]; // zero until Math.random seeds it
    bool forbids_eval;
};

extern const IntrinsicSpec *const intrinsic_specs[INTRINSIC_COUNT];

Realm *realm_new(Isolate *iso);
Object *realm_make_intrinsic(Isolate *iso, Realm *realm, Intrinsic id);
// The realm that probably made `o`: a function's own, that of the nearest intrinsic among the prototypes, or
// else the current one. Runs no script.
Realm *object_realm(const Isolate *iso, const Object *o);

static inline Object *realm_intrinsic(Isolate *iso, Realm *realm, Intrinsic id)
{
    return LIKELY(realm->intrinsics[id]) ? realm->intrinsics[id] : realm_make_intrinsic(iso, realm, id);
}

// The rest is of the current realm.

static inline Object *intrinsic(Isolate *iso, Intrinsic id) { return realm_intrinsic(iso, iso->realm, id); }
// Never makes the intrinsic.
static inline bool is_intrinsic(const Isolate *iso, const Object *o, Intrinsic id)
{
    return o && o == iso->realm->intrinsics[id];
}
static ALWAYS_INLINE bool realm_assumes(const Realm *realm, Assumption assumption)
{
    return !(realm->cell.aux >> assumption & 1);
}
static ALWAYS_INLINE bool assumption_holds(const Isolate *iso, Assumption assumption)
{
    return realm_assumes(iso->realm, assumption);
}
Watchpoint *assumption_watchpoint(Isolate *iso, Realm *realm, Assumption assumption);

Value realm_fill_cache(Isolate *iso, RealmCache cache, void *(*make)(Isolate *iso));

// A cell that `make` is asked for once.
static ALWAYS_INLINE void *realm_cached(Isolate *iso, RealmCache cache, void *(*make)(Isolate *iso))
{
    Value cached = iso->realm->caches[cache];
    return as_pointer(LIKELY(!is_hole(cached)) ? cached : realm_fill_cache(iso, cache, make));
}

// The shape of `[]`: an array that has it has no named property and the original prototype.
Shape *initial_array_shape(Isolate *iso);
// As `{}` makes.
Object *plain_object_new(Isolate *iso);
static inline void *builtin_object_new(Isolate *iso, ClassId class_id, Intrinsic prototype)
{
    return object_new(iso, class_id, intrinsic(iso, prototype));
}
// #sec-getprototypefromconstructor and #sec-ordinarycreatefromconstructor
Value get_prototype_from_constructor(Isolate *iso, Value constructor, Intrinsic fallback);
Value create_from_constructor(Isolate *iso, Value constructor, ClassId class_id, Intrinsic fallback);

// Whether `v` is the function that this intrinsic's table gives this key, in any realm.
static inline bool is_builtin(Value v, Intrinsic home, Atom name)
{
    const NativeFunction *function = as_object_of(v, CLASS_NativeFunction);
    return function && function->home == home && function->name == name;
}
