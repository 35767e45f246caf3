// classes.h: the classes of object, which say what C struct an object is and how it behaves.
#pragma once

#include "vm/shape.h"
#include "vm/value_list.h"

// Each has a ClassInfo named NAME_class. The first four are adjacent for range tests.
// clang-format off
#define INTL_CLASSES(X) \
    X(IcuResource) X(Locale) X(Collator) X(NumberFormat) X(DateTimeFormat) X(PluralRules) X(RelativeTimeFormat) \
    X(ListFormat) X(DisplayNames) X(DurationFormat) X(Segmenter) X(Segments) X(SegmentIterator)
#define OBJECT_CLASSES(X) \
    X(Object) X(Array) X(Arguments) X(MappedArguments) \
    X(Function) X(NativeFunction) X(BoundFunction) X(HostFunction) X(Proxy) \
    X(WasmState) X(WasmModule) X(WasmInstance) X(WasmFunction) X(WasmMemory) X(WasmTable) X(WasmGlobal) \
    X(WasmTag) X(WasmException) X(WasmObject) \
    X(Template) X(TemplateFunction) X(HostObject) X(GuardedObject) X(AddonFunction) \
    X(Error) X(CallSite) X(BooleanWrapper) X(NumberWrapper) X(StringWrapper) X(SymbolWrapper) X(BigIntWrapper) \
    X(External) X(Date) X(RegExp) X(RawJson) X(ModuleNamespace) X(ImmutablePrototype) \
    X(Map) X(Set) X(WeakMap) X(WeakSet) X(WeakRef) X(FinalizationRegistry) \
    X(ArrayBuffer) X(SharedArrayBuffer) X(TypedArray) X(DataView) \
    INTL_CLASSES(X) X(TemporalMoment) X(TemporalDuration) \
    X(Promise) X(Generator) X(AsyncGenerator) X(AsyncFunctionState) X(AsyncFromSyncIterator) \
    X(ArrayIterator) X(StringIterator) X(MapIterator) X(SetIterator) X(RegExpStringIterator) \
    X(IteratorHelper) X(WrappedIterator) X(DisposableStack) X(AsyncDisposableStack)
// clang-format on

#define AS_CLASS_ID(name) CLASS_##name,
typedef enum { OBJECT_CLASSES(AS_CLASS_ID) CLASS_COUNT } ClassId;

// An absent value, getter or setter is a hole. An attribute is absent unless its bit is in `present`.
typedef struct {
    Value value, getter, setter;
    uint8_t attributes, present;
} PropertyDescriptor;

static inline PropertyDescriptor data_descriptor(Value value, uint8_t attributes)
{
    return (PropertyDescriptor){.value = value, .attributes = attributes, .present = ALL_ATTRIBUTES};
}

static inline PropertyDescriptor accessor_descriptor(Value getter, Value setter, uint8_t attributes)
{
    return (PropertyDescriptor){
        .getter = getter, .setter = setter, .attributes = attributes, .present = ENUMERABLE | CONFIGURABLE};
}

static inline bool is_accessor_descriptor(const PropertyDescriptor *d)
{
    return !is_hole(d->getter) || !is_hole(d->setter);
}
static inline bool is_data_descriptor(const PropertyDescriptor *d)
{
    return !is_hole(d->value) || d->present & WRITABLE;
}

// What an internal method does where the specification has it return false. Throwing there lets the
// TypeError name the cause.
typedef enum { RETURN_FALSE, OR_THROW } OnRefusal;

// Internal methods that differ from the ordinary ones, with the contracts of their twins in vm/property.h.
// A null method is the ordinary algorithm, built on the class's other methods.
typedef struct {
    // The keyed methods are used only for keys that this accepts; other keys are ordinary, and cached. The
    // answer depends on the key alone. Private symbols never get here. Null accepts none.
    bool (*claims_key)(Key key);
    // In its place, where the answer also depends on the object's template or on the running realm.
    bool (*claims_key_of)(const Object *o, Key key);
    Value (*get_own_property)(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor);
    Value (*define_own_property)(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                 OnRefusal refusal);
    Value (*has_property)(Isolate *iso, Object *o, Key key);
    Value (*get)(Isolate *iso, Object *o, Key key, Value receiver);
    Value (*set)(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal);
    Value (*delete_property)(Isolate *iso, Object *o, Key key, OnRefusal refusal);
    Value (*own_keys)(Isolate *iso, Object *o, ValueList *keys);
    Value (*get_prototype)(Isolate *iso, Object *o);
    Value (*set_prototype)(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal);
    Value (*is_extensible)(Isolate *iso, Object *o);
    Value (*prevent_extensions)(Isolate *iso, Object *o, OnRefusal refusal);
} ExoticMethods;

typedef struct {
    uint16_t size; // of the struct
    CellInfo gc;   // for the fields after the Object
    const ExoticMethods *exotic;
    // For iterators: while `next` is the builtin with this entry, `step` stands in for it and makes no result
    // object. It gives the value, or a hole at the end.
    Entry next;
    Value (*step)(Isolate *iso, Object *iterator);
    // Appends to an unguarded array as many of the next values as it can without stepping. May be null.
    Value (*drain)(Isolate *iso, Object *iterator, Object *array);
} ClassInfo;

#define AS_CLASS_INFO(name) extern const ClassInfo name##_class;
OBJECT_CLASSES(AS_CLASS_INFO)
extern const ClassInfo *const object_classes[CLASS_COUNT];
