// js_api.h: what the files of WebAssembly's JavaScript API share. Its members are enumerable, as Web IDL has
// them.
#pragma once

#include "builtins/builtins.h"
#include "wasm/runtime.h"

#define IDL_METHOD(name, entry, length) METHOD_WITH(ATOM_##name, entry, length, ALL_ATTRIBUTES, 0)
#define IDL_ATTRIBUTE(name, getter, setter_)                                                \
    {                                                                                       \
        .key = ATOM_##name, .kind = SPEC_ACCESSOR, .attributes = ENUMERABLE | CONFIGURABLE, \
        .entry = (getter), .setter = (setter_)                                              \
    }

// The arguments after the constructor are the members of the prototype.
#define IDL_INTERFACE(Name, constructor, length, statics, ...)                                 \
    static const PropertySpec Name##_members[] = {CONSTRUCTOR(Wasm##Name), ##__VA_ARGS__,      \
                                                  TO_STRING_TAG(ATOM_WebAssembly_##Name)};     \
    const IntrinsicSpec Wasm##Name##Prototype_spec = {PROPERTIES(Name##_members)};             \
    const IntrinsicSpec Wasm##Name##_spec = {AS_CONSTRUCTOR(ATOM_##Name, constructor, length), \
                                             PROPERTIES(statics)}

#define NEW_PROTOTYPE(Name) \
    as_object(              \
        TRY(get_prototype_from_constructor(iso, args_new_target(args), INTRINSIC_Wasm##Name##Prototype)))
