// intrinsics.h: the objects that every realm has, described as constant data.
#pragma once

#include "vm/classes.h"

// Each has an IntrinsicSpec named NAME_spec. PAIR is a constructor and its NAMEPrototype.
// clang-format off
#define INTRINSIC_PAIR(X, name) X(name) X(name##Prototype)
#define INTL_INTRINSICS(X, PAIR) \
    X(Intl) PAIR(X, Locale) PAIR(X, Collator) PAIR(X, NumberFormat) PAIR(X, DateTimeFormat) PAIR(X, PluralRules) \
    PAIR(X, RelativeTimeFormat) PAIR(X, ListFormat) PAIR(X, DisplayNames) PAIR(X, DurationFormat) \
    PAIR(X, Segmenter) X(SegmentsPrototype) X(SegmentIteratorPrototype)
#define INTRINSICS(X, PAIR) \
    X(Global) PAIR(X, Object) PAIR(X, Function) X(ThrowTypeError) X(Eval) X(ParseInt) X(ParseFloat) \
    PAIR(X, Array) X(ArrayValues) X(ArrayToString) X(ArrayIteratorPrototype) \
    PAIR(X, String) X(StringIteratorPrototype) PAIR(X, RegExp) X(RegExpStringIteratorPrototype) \
    PAIR(X, Boolean) PAIR(X, Number) PAIR(X, BigInt) PAIR(X, Symbol) PAIR(X, Date) X(Math) X(Json) \
    PAIR(X, Error) PAIR(X, EvalError) PAIR(X, RangeError) PAIR(X, ReferenceError) PAIR(X, SyntaxError) \
    PAIR(X, TypeError) PAIR(X, UriError) PAIR(X, AggregateError) PAIR(X, SuppressedError) X(CallSitePrototype) \
    X(Reflect) X(Proxy) PAIR(X, Map) X(MapIteratorPrototype) PAIR(X, Set) X(SetIteratorPrototype) \
    PAIR(X, WeakMap) PAIR(X, WeakSet) PAIR(X, WeakRef) PAIR(X, FinalizationRegistry) \
    PAIR(X, ArrayBuffer) PAIR(X, SharedArrayBuffer) PAIR(X, DataView) X(Atomics) PAIR(X, TypedArray) \
    PAIR(X, Int8Array) PAIR(X, Uint8Array) PAIR(X, Uint8ClampedArray) PAIR(X, Int16Array) PAIR(X, Uint16Array) \
    PAIR(X, Int32Array) PAIR(X, Uint32Array) PAIR(X, Float32Array) PAIR(X, Float64Array) PAIR(X, Float16Array) \
    PAIR(X, BigInt64Array) PAIR(X, BigUint64Array) \
    PAIR(X, Promise) PAIR(X, Iterator) X(IteratorHelperPrototype) X(WrappedIteratorPrototype) \
    PAIR(X, GeneratorFunction) X(GeneratorPrototype) PAIR(X, AsyncFunction) \
    PAIR(X, AsyncGeneratorFunction) X(AsyncGeneratorPrototype) X(AsyncIteratorPrototype) \
    X(AsyncFromSyncIteratorPrototype) PAIR(X, DisposableStack) PAIR(X, AsyncDisposableStack) \
    INTL_INTRINSICS(X, PAIR) X(Temporal) X(Now) PAIR(X, Instant) PAIR(X, ZonedDateTime) PAIR(X, PlainDateTime) \
    PAIR(X, PlainDate) PAIR(X, PlainTime) PAIR(X, PlainYearMonth) PAIR(X, PlainMonthDay) PAIR(X, Duration) \
    X(WebAssembly) PAIR(X, WasmModule) PAIR(X, WasmInstance) PAIR(X, WasmMemory) PAIR(X, WasmTable) \
    PAIR(X, WasmGlobal) PAIR(X, WasmTag) PAIR(X, WasmException) PAIR(X, CompileError) PAIR(X, LinkError) \
    PAIR(X, RuntimeError)
// clang-format on

#define AS_INTRINSIC(name) INTRINSIC_##name,
typedef enum { INTRINSIC_NONE, INTRINSICS(AS_INTRINSIC, INTRINSIC_PAIR) INTRINSIC_COUNT } Intrinsic;
_Static_assert(INTRINSIC_COUNT <= 256, "an intrinsic's number is one byte");

typedef enum {
    SPEC_METHOD,
    SPEC_ACCESSOR,
    SPEC_STRING,
    SPEC_NUMBER,
    SPEC_INTRINSIC,
    SPEC_ALIAS,
    SPEC_COMPUTED
} SpecKind;

// One property, made when a script first looks at it.
typedef struct {
    uint16_t key; // an Atom
    uint8_t kind, attributes;
    uint8_t length;  // of a method
    uint16_t number; // an Intrinsic, an Atom, or what the functions find as their `data`
    union {
        Entry entry; // a method or getter
        double constant;
        Value (*compute)(Isolate *iso); // runs in the owner's realm, and cannot fail
    };
    Entry setter;
} PropertySpec;

#define METHOD(key_, entry_, length_) METHOD_WITH(key_, entry_, length_, HIDDEN, 0)
// One C function can serve a family of methods: see callee_variant().
#define METHOD_VARIANT(key_, entry_, length_, variant) METHOD_WITH(key_, entry_, length_, HIDDEN, variant)
#define METHOD_WITH(key_, entry_, length_, attributes_, variant)                              \
    {                                                                                         \
        .key = (key_), .kind = SPEC_METHOD, .attributes = (attributes_), .length = (length_), \
        .number = (variant), .entry = (entry_)                                                \
    }
#define GETTER(key_, getter) ACCESSOR_VARIANT(key_, getter, NULL, 0)
#define ACCESSOR(key_, getter, setter_) ACCESSOR_VARIANT(key_, getter, setter_, 0)
#define ACCESSOR_VARIANT(key_, getter, setter_, variant)                                       \
    {                                                                                          \
        .key = (key_), .kind = SPEC_ACCESSOR, .attributes = CONFIGURABLE, .number = (variant), \
        .entry = (getter), .setter = (setter_)                                                 \
    }
// The value is an atom: a string, or a well-known symbol.
#define ATOM_VALUE(key_, atom, attributes_)                                               \
    {                                                                                     \
        .key = (key_), .kind = SPEC_STRING, .attributes = (attributes_), .number = (atom) \
    }
#define TO_STRING_TAG(atom) ATOM_VALUE(SYM_toStringTag, atom, CONFIGURABLE)
#define NUMBER_VALUE(key_, value)                               \
    {                                                           \
        .key = (key_), .kind = SPEC_NUMBER, .constant = (value) \
    }
#define INTRINSIC_VALUE(key_, intrinsic, attributes_)                                             \
    {                                                                                             \
        .key = (key_), .kind = SPEC_INTRINSIC, .attributes = (attributes_), .number = (intrinsic) \
    }
#define PROTOTYPE(name) INTRINSIC_VALUE(ATOM_prototype, INTRINSIC_##name##Prototype, 0)
#define CONSTRUCTOR(name) INTRINSIC_VALUE(ATOM_constructor, INTRINSIC_##name, HIDDEN)
// The very function that the same table gives `other`.
#define ALIAS(key_, other)                                                         \
    {                                                                              \
        .key = (key_), .kind = SPEC_ALIAS, .attributes = HIDDEN, .number = (other) \
    }
#define COMPUTED(key_, compute_, attributes_)                                                    \
    {                                                                                            \
        .key = (key_), .kind = SPEC_COMPUTED, .attributes = (attributes_), .compute = (compute_) \
    }

typedef struct {
    const PropertySpec *properties;
    uint16_t property_count;
    uint8_t parent;   // its prototype; INTRINSIC_NONE gives Function.prototype or Object.prototype
    uint8_t class_id; // of one that is no function
    // A function gets `length` and `name` before its table, and `variant` as its `data`.
    Entry entry;
    uint16_t name, variant;
    uint8_t length;
    bool is_constructor;
    void (*finish)(Isolate *iso, Object *object); // may be null; runs in the owner's realm
} IntrinsicSpec;

#define PROPERTIES(table) .properties = (table), .property_count = ARRAY_LENGTH(table)
#define AS_FUNCTION(atom, entry_, length_) .name = (atom), .entry = (entry_), .length = (length_)
#define AS_CONSTRUCTOR(atom, entry_, length_) AS_FUNCTION(atom, entry_, length_), .is_constructor = true

#define AS_SPEC_DECLARATION(name) extern const IntrinsicSpec name##_spec;
INTRINSICS(AS_SPEC_DECLARATION, INTRINSIC_PAIR)
