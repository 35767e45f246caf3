// property.c: sends each internal method to the object's class, and walks the prototypes.
#include "vm/host_object.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

// The class's own version of a method that takes no key, or null.
#define EXOTIC_METHOD(o, method) \
    (shape_has((o)->shape, SHAPE_EXOTIC) ? object_classes[object_class(o)]->exotic->method : NULL)

Value object_get_prototype(Isolate *iso, Object *o)
{
    Value (*method)(Isolate *, Object *) = EXOTIC_METHOD(o, get_prototype);
    return method ? method(iso, o) : from_object_or_null(object_prototype(o));
}

Value object_set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    Value (*method)(Isolate *, Object *, Object *, OnRefusal) = EXOTIC_METHOD(o, set_prototype);
    return (method ? method : ordinary_set_prototype)(iso, o, prototype, refusal);
}

Value object_is_extensible(Isolate *iso, Object *o)
{
    Value (*method)(Isolate *, Object *) = EXOTIC_METHOD(o, is_extensible);
    return method ? method(iso, o) : from_bool(!shape_has(o->shape, SHAPE_NOT_EXTENSIBLE));
}

Value object_prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal)
{
    Value (*method)(Isolate *, Object *, OnRefusal) = EXOTIC_METHOD(o, prevent_extensions);
    return method ? method(iso, o, refusal) : ordinary_prevent_extensions(iso, o);
}

Value object_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    Value (*method)(Isolate *, Object *, ValueList *) = EXOTIC_METHOD(o, own_keys);
    return (method ? method : ordinary_own_keys)(iso, o, keys);
}

Value object_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    const ExoticMethods *exotic = exotic_for_key(o, key);
    return (exotic && exotic->get_own_property ? exotic->get_own_property
                                               : ordinary_get_own_property)(iso, o, key, descriptor);
}

Value object_define_own_property(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                 OnRefusal refusal)
{
    const ExoticMethods *exotic = exotic_for_key(o, key);
    return (exotic && exotic->define_own_property
                ? exotic->define_own_property
                : ordinary_define_own_property)(iso, o, key, descriptor, refusal);
}

Value object_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    const ExoticMethods *exotic = exotic_for_key(o, key);
    return (exotic && exotic->delete_property ? exotic->delete_property : ordinary_delete)(iso, o, key,
                                                                                           refusal);
}

static ALWAYS_INLINE Lookup walk_chain(Isolate *iso, Object *start, Key key)
{
    for (Object *o = start; o; o = object_prototype(o)) {
        if (exotic_for_key(o, key))
            return (Lookup){o, NOT_FOUND, 0};
        int32_t slot = object_find(iso, o, key);
        if (slot != NOT_FOUND)
            return (Lookup){o, slot, shape_flags_at(o->shape, slot)};
        if (key_is_private(key))
            break;
    }
    return (Lookup){NULL, NOT_FOUND, 0};
}

Lookup lookup_name(Isolate *iso, Object *start, Key key) { return walk_chain(iso, start, key); }

// Like lookup_name(). For an index, it ends with no slot at the first object that may have the element.
static ALWAYS_INLINE Lookup lookup_key(Isolate *iso, Object *start, Key key)
{
    if (!key_is_index(key))
        return walk_chain(iso, start, key);
    while (start && key_index(key) >= start->elements->length && !exotic_for_key(start, key))
        start = object_prototype(start);
    return (Lookup){start, NOT_FOUND, 0};
}

Value object_has_property(Isolate *iso, Object *o, Key key)
{
    for (Lookup found = lookup_key(iso, o, key); found.holder;
         found = lookup_key(iso, object_prototype(found.holder), key)) {
        const ExoticMethods *exotic = exotic_for_key(found.holder, key);
        if (exotic && exotic->has_property)
            return exotic->has_property(iso, found.holder, key);
        if (found.slot != NOT_FOUND || TRY_BOOL(has_own_property(iso, found.holder, key)))
            return VALUE_TRUE;
    }
    return VALUE_FALSE;
}

static Value call_getter(Isolate *iso, Value getter, Value receiver)
{
    return is_undefined(getter) ? getter : CALL(iso, getter, receiver);
}

Value object_get_with_receiver(Isolate *iso, Object *o, Key key, Value receiver)
{
    for (Lookup found = lookup_key(iso, o, key); found.holder;
         found = lookup_key(iso, object_prototype(found.holder), key)) {
        if (found.flags & PROPERTY_ACCESSOR) {
            const Accessor *accessor = as_pointer(object_slot(found.holder, found.slot));
            return call_getter(iso, accessor->getter,
                               is_native_data(accessor) ? from_cell(found.holder) : receiver);
        }
        if (found.slot != NOT_FOUND)
            return object_read(found.holder, found.slot);
        const ExoticMethods *exotic = exotic_for_key(found.holder, key);
        if (exotic && exotic->get)
            return exotic->get(iso, found.holder, key, receiver);
        PropertyDescriptor descriptor;
        if (TRY_BOOL(object_get_own_property(iso, found.holder, key, &descriptor)))
            return is_accessor_descriptor(&descriptor) ? call_getter(iso, descriptor.getter, receiver)
                                                       : descriptor.value;
    }
    return VALUE_UNDEFINED;
}

static Value refuse_read_only(Isolate *iso, Key key, Value receiver, OnRefusal refusal)
{
    return REFUSE(iso, refusal, "Cannot assign to read only property '%K' of %V '%V'", key,
                  type_name(type_of(receiver)), receiver);
}

// The end of an assignment that met no setter and no read-only property on the way.
static Value set_on_receiver(Isolate *iso, Value receiver, Key key, Value value, OnRefusal refusal)
{
    if (!is_object(receiver))
        return REFUSE(iso, refusal, "Cannot create property '%K' on %V '%V'", key,
                      type_name(type_of(receiver)), receiver);
    Object *o = as_object(receiver);
    PropertyDescriptor existing;
    if (!TRY_BOOL(object_get_own_property(iso, o, key, &existing))) {
        if (shape_has(o->shape, SHAPE_NOT_EXTENSIBLE) && !exotic_for_key(o, key) && !key_is_private(key))
            return REFUSE(iso, refusal, "Cannot add property %K, object is not extensible", key);
        return create_data_property(iso, o, key, value, refusal);
    }
    if (is_accessor_descriptor(&existing))
        return REFUSE(iso, refusal, "Cannot redefine property: %K", key);
    if (!(existing.attributes & WRITABLE))
        return refuse_read_only(iso, key, receiver, refusal);
    return object_define_own_property(iso, o, key, &(PropertyDescriptor){.value = value}, refusal);
}

Value set_with_descriptor(Isolate *iso, const PropertyDescriptor *descriptor, Key key, Value value,
                          Value receiver, OnRefusal refusal)
{
    if (!is_accessor_descriptor(descriptor))
        return descriptor->attributes & WRITABLE ? set_on_receiver(iso, receiver, key, value, refusal)
                                                 : refuse_read_only(iso, key, receiver, refusal);
    if (is_undefined(descriptor->setter))
        return REFUSE(iso, refusal, "Cannot set property %K of %V which has only a getter", key, receiver);
    TRY(CALL(iso, descriptor->setter, receiver, value));
    return VALUE_TRUE;
}

Value ordinary_set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    PropertyDescriptor descriptor;
    if (TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)))
        return set_with_descriptor(iso, &descriptor, key, value, receiver, refusal);
    TRY(check_stack(iso));
    if (object_prototype(o))
        return object_set_with_receiver(iso, object_prototype(o), key, value, receiver, refusal);
    return set_on_receiver(iso, receiver, key, value, refusal);
}

Value object_set_with_receiver(Isolate *iso, Object *o, Key key, Value value, Value receiver,
                               OnRefusal refusal)
{
    Lookup found = lookup_key(iso, o, key);
    if (same_bits(receiver, from_cell(o))) {
        if (found.holder == o && found.flags & WRITABLE) {
            object_write(iso, o, (uint32_t)found.slot, value);
            return VALUE_TRUE;
        }
        const Accessor *accessor = found.holder == o && found.flags & PROPERTY_ACCESSOR
                                       ? as_pointer(object_slot(o, found.slot))
                                       : NULL;
        if (accessor && accessor->cell.flags & NATIVE_DATA_WRITABLE &&
            !is_undefined(native_data_setter(accessor)))
            return CALL(iso, native_data_setter(accessor), receiver, value, from_bool(refusal == OR_THROW));
        if (!found.holder && !key_is_index(key) && !shape_has(o->shape, SHAPE_NOT_EXTENSIBLE))
            return object_add_property(iso, o, key, value, ALL_ATTRIBUTES);
    }
    if (!found.holder)
        return set_on_receiver(iso, receiver, key, value, refusal);
    const ExoticMethods *exotic = exotic_for_key(found.holder, key);
    return (exotic && exotic->set ? exotic->set : ordinary_set)(iso, found.holder, key, value, receiver,
                                                                refusal);
}

Object *primitive_prototype(Isolate *iso, Value v)
{
    static const uint8_t prototypes[] = {
        [TYPEOF_BOOLEAN] = INTRINSIC_BooleanPrototype, [TYPEOF_NUMBER] = INTRINSIC_NumberPrototype,
        [TYPEOF_STRING] = INTRINSIC_StringPrototype,   [TYPEOF_SYMBOL] = INTRINSIC_SymbolPrototype,
        [TYPEOF_BIGINT] = INTRINSIC_BigIntPrototype,
    };
    return intrinsic(iso, prototypes[type_of(v)]);
}

static bool is_own_key_of_string(Value v, Key key)
{
    return is_string(v) &&
           (key_is_index(key) ? key_index(key) < string_length(as_string(v)) : same_key(key, KEY(length)));
}

Value get_property(Isolate *iso, Value v, Key key)
{
    if (is_object(v))
        return object_get(iso, as_object(v), key);
    if (is_nullish(v))
        return throw_type_error(iso, "Cannot read properties of %V (reading '%K')", v, key);
    if (!is_own_key_of_string(v, key))
        return object_get_with_receiver(iso, primitive_prototype(iso, v), key, v);
    if (!key_is_index(key))
        return from_int((int32_t)string_length(as_string(v)));
    return from_cell(string_from_code_unit(iso, text_at(TRY_TEXT(iso, v), key_index(key))));
}

Value set_property(Isolate *iso, Value v, Key key, Value value, OnRefusal refusal)
{
    if (is_nullish(v))
        return throw_type_error(iso, "Cannot set properties of %V (setting '%K')", v, key);
    if (is_own_key_of_string(v, key))
        return refuse_read_only(iso, key, v, refusal);
    return object_set_with_receiver(iso, is_object(v) ? as_object(v) : primitive_prototype(iso, v), key,
                                    value, v, refusal);
}

Value get_method(Isolate *iso, Value v, Key key)
{
    Value method = TRY(get_property(iso, v, key));
    if (is_nullish(method))
        return VALUE_UNDEFINED;
    return is_callable(method) ? method : throw_not_callable(iso, method);
}

Value has_own_property(Isolate *iso, Object *o, Key key)
{
    if (!key_is_index(key) && !shape_has(o->shape, SHAPE_EXOTIC | SHAPE_LAZY_FUNCTION))
        return from_bool(shape_find_inline(o->shape, key) != NOT_FOUND);
    if (key_is_index(key) && !is_hole(dense_element_or_hole(o, key_index(key))))
        return VALUE_TRUE;
    PropertyDescriptor descriptor;
    return object_get_own_property(iso, o, key, &descriptor);
}

Value create_data_property(Isolate *iso, Object *o, Key key, Value value, OnRefusal refusal)
{
    if (!key_is_index(key) &&
        !shape_has(o->shape, SHAPE_EXOTIC | SHAPE_LAZY_FUNCTION | SHAPE_NOT_EXTENSIBLE) &&
        shape_find(o->shape, key) == NOT_FOUND)
        return object_add_property(iso, o, key, value, ALL_ATTRIBUTES);
    PropertyDescriptor descriptor = data_descriptor(value, ALL_ATTRIBUTES);
    return object_define_own_property(iso, o, key, &descriptor, refusal);
}

Value define_value(Isolate *iso, Object *o, Key key, Value value, uint8_t attributes)
{
    PropertyDescriptor descriptor = data_descriptor(value, attributes);
    return object_define_own_property(iso, o, key, &descriptor, OR_THROW);
}

static Value index_to_key(Isolate *iso, uint64_t index)
{
    return index <= MAX_ARRAY_INDEX ? key_as_word(key_from_index((uint32_t)index))
                                    : integer_to_key(iso, index);
}

Value get_index(Isolate *iso, Object *o, uint64_t index)
{
    Value element = dense_element_or_hole(o, index);
    return is_hole(element) ? object_get(iso, o, TRY_KEY(index_to_key(iso, index))) : element;
}

Value has_index(Isolate *iso, Object *o, uint64_t index)
{
    return is_hole(dense_element_or_hole(o, index))
               ? object_has_property(iso, o, TRY_KEY(index_to_key(iso, index)))
               : VALUE_TRUE;
}

Value set_index(Isolate *iso, Object *o, uint64_t index, Value value)
{
    if (is_hole(dense_element_or_hole(o, index)) || elements_have(o->elements, ELEMENTS_FROZEN))
        return object_set(iso, o, TRY_KEY(index_to_key(iso, index)), value, OR_THROW);
    elements_store(iso, o->elements, (uint32_t)index, value);
    return VALUE_TRUE;
}

Value create_index(Isolate *iso, Object *o, uint64_t index, Value value)
{
    Elements *e = o->elements;
    if (object_class(o) != CLASS_Array || elements_have(e, ELEMENTS_GUARDED) || index > e->length ||
        index >= e->capacity)
        return create_data_property(iso, o, TRY_KEY(index_to_key(iso, index)), value, OR_THROW);
    e->length += index == e->length;
    elements_store(iso, e, (uint32_t)index, value);
    return VALUE_TRUE;
}

Value delete_index(Isolate *iso, Object *o, uint64_t index)
{
    return object_delete(iso, o, TRY_KEY(index_to_key(iso, index)), OR_THROW);
}

Value object_get_private(const Object *o, Key key)
{
    int32_t slot = shape_find(o->shape, key);
    return slot == NOT_FOUND ? VALUE_HOLE : object_slot(o, (uint32_t)slot);
}

Value object_set_private(Isolate *iso, Object *o, Key key, Value value)
{
    int32_t slot = shape_find(o->shape, key);
    if (slot == NOT_FOUND)
        return object_add_property(iso, o, key, value, WRITABLE);
    object_store_slot(iso, o, (uint32_t)slot, value);
    return VALUE_TRUE;
}

Value object_peek(Isolate *iso, Object *o, Key key)
{
    if (key_is_index(key))
        return dense_element_or_hole(o, key_index(key));
    Lookup found = lookup_name(iso, o, key);
    return found.slot == NOT_FOUND || found.flags & PROPERTY_ACCESSOR ? VALUE_HOLE
                                                                      : object_read(found.holder, found.slot);
}

static void freeze_native_data(Isolate *iso, Object *o)
{
    for (uint32_t slot = 0; slot < shape_count(o->shape); slot++) {
        if ((shape_flags_at(o->shape, slot) & (PROPERTY_ACCESSOR | PROPERTY_LAZY)) != PROPERTY_ACCESSOR)
            continue;
        const Accessor *accessor = as_pointer(object_slot(o, slot));
        if (accessor->cell.flags & NATIVE_DATA_WRITABLE) {
            Accessor *frozen = accessor_new(iso, accessor->getter, VALUE_UNDEFINED);
            frozen->cell.flags = NATIVE_DATA;
            object_store_slot(iso, o, slot, from_cell(frozen));
        }
    }
}

static void restrict_storage(Isolate *iso, Object *o, IntegrityLevel level)
{
    uint8_t removed = CONFIGURABLE | (level == INTEGRITY_FROZEN ? WRITABLE : 0);
    bool is_array = object_class(o) == CLASS_Array;
    if (level == INTEGRITY_FROZEN && shape_has(o->shape, SHAPE_IRREGULAR))
        freeze_native_data(iso, o);
    object_restrict(iso, o, removed);
    uint8_t flags = ELEMENTS_GUARDED;
    if (is_array || o->elements->length)
        flags |= ELEMENTS_SEALED |
                 (level == INTEGRITY_FROZEN ? ELEMENTS_FROZEN | (is_array ? ELEMENTS_FIXED_LENGTH : 0) : 0);
    elements_add_flags(iso, o, flags);
    if (elements_have(o->elements, ELEMENTS_SPARSE))
        object_restrict(iso, sparse_elements(o->elements), removed);
}

Value set_integrity_level(Isolate *iso, Object *o, IntegrityLevel level)
{
    if (!shape_has(o->shape, SHAPE_EXOTIC) || object_class(o) == CLASS_Array) {
        restrict_storage(iso, o, level);
        return VALUE_TRUE;
    }
    TRY(object_prevent_extensions(iso, o, OR_THROW));
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&keys, i));
        PropertyDescriptor current, wanted = {.present = CONFIGURABLE};
        if (level == INTEGRITY_FROZEN) {
            if (!TRY_BOOL(object_get_own_property(iso, o, key, &current)))
                continue;
            wanted.present |= is_accessor_descriptor(&current) ? 0 : WRITABLE;
        }
        TRY(object_define_own_property(iso, o, key, &wanted, OR_THROW));
    }
    return VALUE_TRUE;
}
