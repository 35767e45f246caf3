// describe.h: names and text for any value, for messages and stack traces. Nothing here runs a script.
#pragma once

#include "vm/object.h"
#include "vm/string_builder.h"

// What %V shows: see vm/error.h.
void builder_append_description(StringBuilder *builder, Value v);
// "number 1", "string "a"", "object", "undefined": a value whose source text is unknown.
void builder_append_typed_description(StringBuilder *builder, Value v);
// What Function.prototype.toString gives. Can fail.
Value function_source_text(Isolate *iso, Object *function);
// The name of the nearest constructor on the prototype chain, else a tag. Never empty.
String *object_constructor_name(Isolate *iso, Object *o);
// The tag that Object.prototype.toString falls back on, apart from proxies of arrays.
Atom object_builtin_tag(const Object *o);
