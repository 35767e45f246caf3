// operations.h: the specification's operations on objects that several layers share.
#pragma once

#include "vm/property.h"

// #sec-isarray: true, false or a failure.
Value is_array(Isolate *iso, Value v);
Value length_of_array_like(Isolate *iso, Object *o);
// Appends to `list`. A RangeError past MAX_CALL_ARGUMENTS.
Value create_list_from_array_like(Isolate *iso, Value v, ValueList *list);
// The same, but `list` may point into the object's own elements: copy it before any script runs.
Value borrow_list_from_array_like(Isolate *iso, Value v, Args *list);
// One step of a walk along a prototype chain: an object or null. `proxies` starts at zero.
Value next_in_chain(Isolate *iso, Object *o, uint32_t *proxies);
// Whether `prototype` is on the chain of `o`, other than `o` itself.
Value inherits_from(Isolate *iso, Object *o, const Object *prototype);
Value instance_of(Isolate *iso, Value v, Value target);
Value ordinary_has_instance(Isolate *iso, Value constructor, Value v);
// Function.prototype[Symbol.hasInstance]
Value function_has_instance(Isolate *iso, Value receiver, Args args);
Value species_constructor(Isolate *iso, Object *o, Object *default_constructor);
// #sec-copydataproperties. `excluded` holds keys, as words.
Value copy_data_properties(Isolate *iso, Object *target, Value source, Args excluded);
Value to_property_descriptor(Isolate *iso, Value v, PropertyDescriptor *descriptor);
// A getter or setter as scripts see it. Those of Function.prototype's `caller` and `arguments` serve sloppy
// functions, and show as the %ThrowTypeError% that the specification has there.
Value visible_accessor_function(Isolate *iso, Value function);
Object *from_property_descriptor(Isolate *iso, const PropertyDescriptor *descriptor);
// #sec-SetterThatIgnoresPrototypeProperties
Value set_ignoring_prototype(Isolate *iso, Value receiver, Object *home, Key key, Value value);
// #sec-canbeheldweakly
bool can_be_held_weakly(Value v);
