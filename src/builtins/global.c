// global.c: the properties that a global object starts with. #sec-global-object
#include "base/icu.h"
#include "builtins/builtins.h"
#include "codegen/code.h"
#include "vm/host_object.h"
#include "vm/object_internal.h"

#include <math.h>

#include "builtins/number.h"
#include "builtins/uri.h"

Value return_receiver(Isolate *iso, Value receiver, Args args) { return receiver; }

static Value make_undefined(Isolate *iso) { return VALUE_UNDEFINED; }
static Value current_global(Isolate *iso) { return from_cell(iso->realm->global); }

#ifndef VT_NO_ICU
// ICU is opened, or found missing, only when a script looks at this property.
static Value make_intl(Isolate *iso)
{
    return icu_is_available() ? from_cell(intrinsic(iso, INTRINSIC_Intl)) : VALUE_HOLE;
}
#endif

#define GLOBAL_AS(name, intrinsic) INTRINSIC_VALUE(ATOM_##name, INTRINSIC_##intrinsic, HIDDEN)
#define GLOBAL(name) GLOBAL_AS(name, name)

static const PropertySpec properties[] = {
    GLOBAL(Object),
    GLOBAL(Function),
    GLOBAL(Array),
    GLOBAL(Number),
    GLOBAL_AS(parseFloat, ParseFloat),
    GLOBAL_AS(parseInt, ParseInt),
    NUMBER_VALUE(ATOM_Infinity, INFINITY),
    NUMBER_VALUE(ATOM_NaN, NAN),
    COMPUTED(ATOM_undefined, make_undefined, 0),
    GLOBAL(Boolean),
    GLOBAL(String),
    GLOBAL(Symbol),
    GLOBAL(Date),
    GLOBAL(Promise),
    GLOBAL(RegExp),
    GLOBAL(Error),
    GLOBAL(AggregateError),
    GLOBAL(EvalError),
    GLOBAL(RangeError),
    GLOBAL(ReferenceError),
    GLOBAL(SyntaxError),
    GLOBAL(TypeError),
    GLOBAL_AS(URIError, UriError),
    COMPUTED(ATOM_globalThis, current_global, HIDDEN),
    GLOBAL_AS(JSON, Json),
    GLOBAL(Math),
#ifndef VT_NO_ICU
    COMPUTED(ATOM_Intl, make_intl, HIDDEN),
#endif
    GLOBAL(ArrayBuffer),
    GLOBAL(Atomics),
    GLOBAL(Uint8Array),
    GLOBAL(Int8Array),
    GLOBAL(Uint16Array),
    GLOBAL(Int16Array),
    GLOBAL(Uint32Array),
    GLOBAL(Int32Array),
    GLOBAL(BigUint64Array),
    GLOBAL(BigInt64Array),
    GLOBAL(Uint8ClampedArray),
    GLOBAL(Float32Array),
    GLOBAL(Float64Array),
    GLOBAL(Float16Array),
    GLOBAL(DataView),
    GLOBAL(Map),
    GLOBAL(BigInt),
    GLOBAL(Set),
    GLOBAL(Iterator),
    GLOBAL(WeakMap),
    GLOBAL(WeakSet),
    GLOBAL(Proxy),
    GLOBAL(Reflect),
    GLOBAL(FinalizationRegistry),
    GLOBAL(WeakRef),
    METHOD(ATOM_decodeURI, global_decode_uri, 1),
    METHOD(ATOM_decodeURIComponent, global_decode_uri_component, 1),
    METHOD(ATOM_encodeURI, global_encode_uri, 1),
    METHOD(ATOM_encodeURIComponent, global_encode_uri_component, 1),
    METHOD(ATOM_escape, global_escape, 1),
    METHOD(ATOM_unescape, global_unescape, 1),
    GLOBAL_AS(eval, Eval),
    METHOD(ATOM_isFinite, global_is_finite, 1),
    METHOD(ATOM_isNaN, global_is_nan, 1),
    GLOBAL(SuppressedError),
    GLOBAL(DisposableStack),
    GLOBAL(AsyncDisposableStack),
    GLOBAL(Temporal),
    GLOBAL(SharedArrayBuffer),
    GLOBAL(WebAssembly),
};

static void finish_global(Isolate *iso, Object *object)
{
    HostObject *global = (HostObject *)object;
    global->iso = iso;
    // It has no interpreter.
    if (iso->options.jitless || !target_is_supported())
        object_remove(iso, object, (uint32_t)shape_find(object->shape, KEY(WebAssembly)));
    STORE(iso, global, callable.realm, iso->realm);
}

const IntrinsicSpec Global_spec = {PROPERTIES(properties), .class_id = CLASS_GuardedObject,
                                   .finish = finish_global};
