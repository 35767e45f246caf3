// native_properties.c: data properties whose values the host's callbacks give and take.
#include "api/snapshots.h"
#include "api/template.h"
#include "vm/object_internal.h"

// A record. The callbacks lie in a cell that is not traced.
typedef struct {
    Cell cell;
    Value data_value;
    Bytes *callbacks; // holds a vt_native_property
    // Instances share one Accessor, made for the realm and key of the last one.
    Accessor *accessor;
} NativeProperty;

// What a getter or setter function has as its `data`. A record.
typedef struct {
    Cell cell;
    NativeProperty *property;
    Key key;
} NativeBinding;

static const vt_native_property *callbacks_of(const NativeProperty *property)
{
    return (const vt_native_property *)property->callbacks->data;
}
static const NativeBinding *binding_of(const void *function)
{
    return as_pointer(((const NativeFunction *)function)->data);
}

Value native_property_new(Isolate *iso, const vt_native_property *description)
{
    Bytes *callbacks = cell_new(iso, CELL_Bytes, sizeof(Bytes) + sizeof *description);
    callbacks->cell.subkind = BYTES_NATIVE_PROPERTY;
    memcpy(callbacks->data, description, sizeof *description);
    NativeProperty *property = RECORD_NEW(iso, NativeProperty);
    property->data_value = value_or_undefined(description->data.value);
    property->callbacks = callbacks;
    return from_cell(property);
}

void describe_native_callbacks(Draft *draft, void *copy)
{
    vt_native_property *callbacks = (vt_native_property *)((Bytes *)copy)->data;
    draft_callback(draft, &callbacks->get);
    draft_callback(draft, &callbacks->set);
    draft_callback_data(draft, &callbacks->data.pointer);
    callbacks->data.value = NULL; // a stale handle
}

void native_property_leave_realm(Value property)
{
    ((NativeProperty *)as_pointer(property))->accessor = NULL;
}

// Calls the setter if there is a value, and else the getter.
static Value run_callback(Isolate *iso, const NativeBinding *binding, Value holder, Value value,
                          OnRefusal refusal)
{
    const vt_native_property *callbacks = callbacks_of(binding->property);
    Value key = key_to_value(iso, binding->key);
    vt_access access = access_to(iso, &holder, &holder, &binding->property->data_value,
                                 callbacks->data.pointer, VALUE_UNDEFINED, refusal);
    CallOut call_out;
    call_out_begin(iso, &call_out);
    if (is_hole(value))
        callbacks->get((vt_value)&key, &access);
    else
        callbacks->set((vt_value)&key, (vt_value)&value, &access);
    return call_out_end(iso, &call_out, (Value){access.call.result.bits});
}

static void replace_with_value(Isolate *iso, Object *holder, Key key, Value value)
{
    int32_t slot = object_find(iso, holder, key);
    if (slot == NOT_FOUND || !(shape_flags_at(holder->shape, (uint32_t)slot) & PROPERTY_ACCESSOR))
        return;
    const Accessor *accessor = as_pointer(object_slot(holder, (uint32_t)slot));
    uint8_t attributes = shape_flags_at(holder->shape, (uint32_t)slot) & ALL_ATTRIBUTES;
    if (is_native_data(accessor))
        object_redefine(iso, holder, (uint32_t)slot, value,
                        attributes | (accessor->cell.flags & NATIVE_DATA_WRITABLE ? WRITABLE : 0));
}

static Value get_native(Isolate *iso, Value receiver, Args args)
{
    const NativeBinding *binding = binding_of(args_callee(args));
    Value value = TRY(run_callback(iso, binding, receiver, VALUE_HOLE, RETURN_FALSE));
    if (callbacks_of(binding->property)->is_lazy)
        replace_with_value(iso, as_object(receiver), binding->key, value);
    return value;
}

static Value set_native(Isolate *iso, Value receiver, Args args)
{
    TRY(run_callback(iso, binding_of(args_callee(args)), receiver, args.items[0],
                     is_true(args.items[1]) ? OR_THROW : RETURN_FALSE));
    return VALUE_TRUE;
}

static Accessor *accessor_for(Isolate *iso, NativeProperty *property, Key key, uint8_t attributes)
{
    const Callable *last = property->accessor ? as_pointer(property->accessor->getter) : NULL;
    if (last && last->realm == iso->realm && same_key(binding_of(last)->key, key))
        return property->accessor;
    NativeBinding *binding = RECORD_NEW(iso, NativeBinding);
    binding->property = property;
    binding->key = key;
    Value setter = callbacks_of(property)->set
                       ? from_cell(native_function_new(iso, set_native, ATOM_empty, 1, from_cell(binding)))
                       : VALUE_UNDEFINED;
    NativeFunction *getter = native_function_new(iso, get_native, ATOM_empty, 0, from_cell(binding));
    getter->extra = setter;
    Accessor *accessor = accessor_new(iso, from_cell(getter), VALUE_UNDEFINED);
    accessor->cell.flags = NATIVE_DATA | (attributes & WRITABLE ? NATIVE_DATA_WRITABLE : 0);
    STORE(iso, property, accessor, accessor);
    return accessor;
}

Value define_native_property(Isolate *iso, Object *o, Key key, Value property, uint8_t attributes,
                             OnRefusal refusal)
{
    if (key_is_index(key) || (object_class(o) != CLASS_GuardedObject && exotic_for_key(o, key)))
        return REFUSE(iso, refusal, "Cannot define native property %K on %V", key, from_cell(o));
    int32_t slot = object_find(iso, o, key);
    if (slot == NOT_FOUND ? shape_has(o->shape, SHAPE_NOT_EXTENSIBLE)
                          : !(shape_flags_at(o->shape, (uint32_t)slot) & CONFIGURABLE))
        return REFUSE(iso, refusal, "Cannot redefine property: %K", key);
    Value accessor = from_cell(accessor_for(iso, as_pointer(property), key, attributes));
    uint8_t flags = (attributes & ~WRITABLE) | PROPERTY_ACCESSOR;
    if (slot == NOT_FOUND)
        return object_add_property(iso, o, key, accessor, flags);
    object_redefine(iso, o, (uint32_t)slot, accessor, flags);
    return VALUE_TRUE;
}

static Value define_from_description(Isolate *iso, Object *o, Value name, const vt_native_property *property)
{
    Key key = TRY_KEY(to_property_key(iso, name));
    return define_native_property(iso, o, key, native_property_new(iso, property),
                                  property->attributes & ALL_ATTRIBUTES, RETURN_FALSE);
}

vt_maybe vt_object_define_native(vt_isolate *isolate, vt_value object, vt_value key,
                                 const vt_native_property *property)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(property && property->get, "'property' has no getter");
    return api_maybe(iso, define_from_description(iso, UNWRAP_OBJECT(object), UNWRAP(key), property));
}
