// ordinary.c: the internal methods of ordinary objects that concern only the object itself.
#include "vm/host_object.h"
#include "vm/long_pass.h"
#include "vm/object_internal.h"
#include "vm/operators.h"

// Where an own property is stored: in a slot of `owner`, which may be the dictionary of sparse elements, or,
// with no slot, as a dense element.
typedef struct {
    Object *owner; // null if the property is absent
    int32_t slot;
} Place;

static Place find_place(Isolate *iso, Object *o, Key key)
{
    if (key_is_index(key)) {
        if (!elements_have(o->elements, ELEMENTS_SPARSE))
            return (Place){is_hole(dense_element_or_hole(o, key_index(key))) ? NULL : o, NOT_FOUND};
        o = sparse_elements(o->elements);
    }
    int32_t slot = object_find(iso, o, key);
    return (Place){slot == NOT_FOUND ? NULL : o, slot};
}

static const Accessor *native_data_at(Place place)
{
    if (place.slot == NOT_FOUND || !(shape_flags_at(place.owner->shape, place.slot) & PROPERTY_ACCESSOR))
        return NULL;
    const Accessor *accessor = as_pointer(object_slot(place.owner, place.slot));
    return is_native_data(accessor) ? accessor : NULL;
}

// Leaves the value of a native data property undefined.
static PropertyDescriptor describe(Place place, Key key)
{
    if (place.slot == NOT_FOUND)
        return data_descriptor(dense_element_or_hole(place.owner, key_index(key)),
                               dense_attributes(place.owner->elements));
    uint8_t flags = shape_flags_at(place.owner->shape, place.slot);
    if (!(flags & PROPERTY_ACCESSOR))
        return data_descriptor(object_read(place.owner, place.slot), flags & ALL_ATTRIBUTES);
    const Accessor *accessor = as_pointer(object_slot(place.owner, place.slot));
    if (is_native_data(accessor))
        return data_descriptor(VALUE_UNDEFINED,
                               (flags & ALL_ATTRIBUTES) |
                                   (accessor->cell.flags & NATIVE_DATA_WRITABLE ? WRITABLE : 0));
    return accessor_descriptor(accessor->getter, accessor->setter, flags & (ENUMERABLE | CONFIGURABLE));
}

Value ordinary_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    Place place = find_place(iso, o, key);
    if (!place.owner)
        return VALUE_FALSE;
    *descriptor = describe(place, key);
    if (native_data_at(place))
        descriptor->value = TRY(CALL(iso, native_data_at(place)->getter, from_cell(o)));
    return VALUE_TRUE;
}

static bool keeps_function(Value wanted, Value current)
{
    return is_hole(wanted) || same_bits(wanted, current);
}

Value is_compatible_descriptor(Isolate *iso, bool extensible, const PropertyDescriptor *descriptor,
                               const PropertyDescriptor *current)
{
    if (!current)
        return from_bool(extensible);
    if (current->attributes & CONFIGURABLE)
        return VALUE_TRUE;
    uint8_t changed = descriptor->present & (descriptor->attributes ^ current->attributes);
    if (changed & (CONFIGURABLE | ENUMERABLE))
        return VALUE_FALSE;
    if (is_accessor_descriptor(current))
        return from_bool(!is_data_descriptor(descriptor) &&
                         keeps_function(descriptor->getter, current->getter) &&
                         keeps_function(descriptor->setter, current->setter));
    if (is_accessor_descriptor(descriptor))
        return VALUE_FALSE;
    if (current->attributes & WRITABLE)
        return VALUE_TRUE;
    if (changed & WRITABLE)
        return VALUE_FALSE;
    return is_hole(descriptor->value) ? VALUE_TRUE : same_value(iso, descriptor->value, current->value);
}

static Value first_present(Value wanted, Value current)
{
    return !is_hole(wanted) ? wanted : !is_hole(current) ? current : VALUE_UNDEFINED;
}

// The word and flags of a property after `wanted` is applied to `current`, which is empty for a new one.
static Value merge(Isolate *iso, const PropertyDescriptor *wanted, const PropertyDescriptor *current,
                   uint8_t *flags)
{
    *flags = (wanted->attributes & wanted->present) | (current->attributes & ~wanted->present);
    if (is_data_descriptor(wanted) || !(is_accessor_descriptor(wanted) || is_accessor_descriptor(current)))
        return first_present(wanted->value, current->value);
    *flags = (*flags & ~WRITABLE) | PROPERTY_ACCESSOR;
    return from_cell(accessor_new(iso, first_present(wanted->getter, current->getter),
                                  first_present(wanted->setter, current->setter)));
}

static Value define_new(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                        OnRefusal refusal)
{
    if (shape_has(o->shape, SHAPE_NOT_EXTENSIBLE) && !key_is_private(key))
        return REFUSE(iso, refusal, "Cannot define property %K, object is not extensible", key);
    uint8_t flags;
    Value word = merge(iso, descriptor, &(PropertyDescriptor){0}, &flags);
    if (!key_is_index(key))
        return object_add_property(iso, o, key, word, flags);
    if (elements_have(o->elements, ELEMENTS_FIXED_LENGTH) && key_index(key) >= array_length(o))
        return REFUSE(iso, refusal, "Cannot add property %K, object is not extensible", key);
    return elements_add(iso, o, key_index(key), word, flags);
}

Value ordinary_define_own_property(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                   OnRefusal refusal)
{
    Place place = find_place(iso, o, key);
    if (!place.owner)
        return define_new(iso, o, key, descriptor, refusal);
    PropertyDescriptor current = describe(place, key);
    const Accessor *native = native_data_at(place);
    if (native) {
        bool only_stores = !is_hole(descriptor->value) &&
                           !(descriptor->present & (descriptor->attributes ^ current.attributes));
        if (only_stores && current.attributes & WRITABLE && !is_undefined(native_data_setter(native)))
            return CALL(iso, native_data_setter(native), from_cell(o), descriptor->value,
                        from_bool(refusal == OR_THROW));
        // Any other change makes it a plain property. The getter may itself change the object.
        current.value = TRY(CALL(iso, native->getter, from_cell(o)));
        place = find_place(iso, o, key);
        if (!place.owner || native_data_at(place) != native)
            return TRY(check_stack(iso)), ordinary_define_own_property(iso, o, key, descriptor, refusal);
    }
    if (!TRY_BOOL(is_compatible_descriptor(iso, false, descriptor, &current)))
        return REFUSE(iso, refusal, "Cannot redefine property: %K", key);
    uint8_t flags;
    Value word = merge(iso, descriptor, &current, &flags);
    if (!native && flags == current.attributes && !is_accessor_descriptor(&current)) {
        if (place.slot == NOT_FOUND)
            elements_store(iso, o->elements, key_index(key), word);
        else
            object_write(iso, place.owner, (uint32_t)place.slot, word);
        return VALUE_TRUE;
    }
    if (place.slot == NOT_FOUND) {
        TRY(elements_make_sparse(iso, o));
        place = find_place(iso, o, key);
    }
    object_redefine(iso, place.owner, (uint32_t)place.slot, word, flags);
    return VALUE_TRUE;
}

Value ordinary_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    Place place = find_place(iso, o, key);
    if (!place.owner)
        return VALUE_TRUE;
    if (!(describe(place, key).attributes & CONFIGURABLE))
        return REFUSE(iso, refusal, "Cannot delete property '%K' of %V", key, from_cell(o));
    if (place.slot == NOT_FOUND) {
        o->elements->items[key_index(key)] = VALUE_HOLE;
        o->elements->cell.flags |= ELEMENTS_HOLEY;
    } else {
        object_remove(iso, place.owner, (uint32_t)place.slot);
    }
    return VALUE_TRUE;
}

Value append_named_keys(Isolate *iso, Object *o, ValueList *keys)
{
    function_materialize(iso, o);
    const Shape *shape = o->shape;
    TRY(value_list_reserve(iso, keys, shape_count(shape)));
    bool has_symbols = false;
    for (uint32_t slot = 0; slot < shape_count(shape); slot++) {
        TRY(poll_at(iso, slot));
        Key key = shape_key_at(shape, slot);
        if (key.bits && key_is_symbol(key))
            has_symbols = true;
        else if (key.bits)
            value_list_push(iso, keys, key_as_word(key));
    }
    for (uint32_t slot = 0; has_symbols && slot < shape_count(shape); slot++) {
        Key key = shape_key_at(shape, slot);
        if (key.bits && key_is_symbol(key) && !key_is_private(key))
            value_list_push(iso, keys, key_as_word(key));
    }
    return VALUE_UNDEFINED;
}

Value ordinary_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    TRY(elements_append_keys(iso, o, keys));
    return append_named_keys(iso, o, keys);
}

Value ordinary_set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    if (prototype == object_prototype(o))
        return VALUE_TRUE;
    if (shape_has(o->shape, SHAPE_NOT_EXTENSIBLE))
        return REFUSE(iso, refusal, "%V is not extensible", from_cell(o));
    // Only an object that is a prototype already can be further up the chain.
    for (Object *p = prototype; p && object_class(p) != CLASS_Proxy;
         p = o->shape->info ? object_prototype(p) : NULL)
        if (p == o)
            return REFUSE(iso, refusal, "Cyclic __proto__ value");
    object_change_prototype(iso, o, prototype);
    return VALUE_TRUE;
}

Value ordinary_prevent_extensions(Isolate *iso, Object *o)
{
    if (!shape_has(o->shape, SHAPE_NOT_EXTENSIBLE)) {
        object_restrict(iso, o, 0);
        elements_add_flags(iso, o, ELEMENTS_GUARDED);
    }
    return VALUE_TRUE;
}
