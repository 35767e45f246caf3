// array.c: making arrays, and their `length` property.
#include "base/limits.h"
#include "base/slices.h"
#include "vm/long_pass.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

// `new Array(n)` gets its storage at once up to this length, and as it is filled above it.
enum { MAX_PREALLOCATED_LENGTH = 1 << 24 };

static void *make_array_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_Array, intrinsic(iso, INTRINSIC_ArrayPrototype), 0);
}

static ALWAYS_INLINE Shape *array_shape(Isolate *iso)
{
    return realm_cached(iso, CACHE_array_shape, make_array_shape);
}

Shape *initial_array_shape(Isolate *iso) { return array_shape(iso); }

Object *array_new(Isolate *iso) { return object_with_shape(iso, array_shape(iso)); }

static ALWAYS_INLINE Value allocate_array(Isolate *iso, uint64_t capacity)
{
    Object *array = object_with_shape(iso, array_shape(iso));
    if (capacity > (HEAP_MAX_INLINE_SIZE - sizeof(Elements)) / sizeof(Value)) {
        TRY(elements_reserve(iso, array, capacity));
    } else if (capacity) {
        Elements *e = cell_new(iso, CELL_Elements, sizeof(Elements) + capacity * sizeof(Value));
        e->capacity = (uint32_t)capacity;
        STORE(iso, array, elements, e);
    }
    return from_cell(array);
}

Value array_with_capacity(Isolate *iso, uint64_t capacity) { return allocate_array(iso, capacity); }

Value array_with_length(Isolate *iso, uint64_t length)
{
    if (length > UINT32_MAX)
        return throw_range_error(iso, "Invalid array length");
    Value array = TRY(array_with_capacity(iso, length <= MAX_PREALLOCATED_LENGTH ? length : 0));
    TRY(elements_set_length(iso, as_object(array), (uint32_t)length));
    return array;
}

Value array_from_values(Isolate *iso, Args values)
{
    Value array = TRY(allocate_array(iso, values.count));
    if (values.count == 0)
        return array;
    Elements *e = as_object(array)->elements;
    uint8_t kinds = 0;
    for (uint32_t i = 0; i < values.count; i++) {
        TRY(poll_at(iso, i));
        Value v = values.items[i];
        kinds |= is_hole(v) ? ELEMENTS_HOLEY : elements_kind_of(v);
        e->items[i] = v;
    }
    e->length = values.count;
    e->cell.flags = kinds;
    return array;
}

Value array_append_slow(Isolate *iso, Object *array, Value v)
{
    TRY(elements_reserve(iso, array, (uint64_t)array_length(array) + 1));
    Elements *e = array->elements;
    if (is_hole(v))
        e->cell.flags |= ELEMENTS_HOLEY;
    else
        elements_store(iso, e, e->length, v);
    e->length++;
    return VALUE_UNDEFINED;
}

static Value resize(Isolate *iso, Object *array, uint32_t length, OnRefusal refusal)
{
    TRY(elements_set_length(iso, array, length));
    if (array_length(array) == length)
        return VALUE_TRUE;
    return REFUSE(iso, refusal, "Cannot delete property '%u' of [object Array]", array_length(array) - 1);
}

Value array_set_length(Isolate *iso, Object *array, uint32_t length, OnRefusal refusal)
{
    if (elements_have(array->elements, ELEMENTS_FIXED_LENGTH))
        return REFUSE(iso, refusal,
                      "Cannot assign to read only property 'length' of object '[object Array]'");
    return resize(iso, array, length, refusal);
}

static bool is_length(Key key) { return same_key(key, KEY(length)); }

static Value get_length(Isolate *iso, Object *array, Key key, Value receiver)
{
    return from_int64(array_length(array));
}

static Value describe_length(Isolate *iso, Object *array, Key key, PropertyDescriptor *descriptor)
{
    *descriptor = data_descriptor(from_int64(array_length(array)),
                                  elements_have(array->elements, ELEMENTS_FIXED_LENGTH) ? 0 : WRITABLE);
    return VALUE_TRUE;
}

// #sec-arraysetlength
static Value define_length(Isolate *iso, Object *array, Key key, const PropertyDescriptor *descriptor,
                           OnRefusal refusal)
{
    PropertyDescriptor wanted = *descriptor, current;
    if (!is_hole(wanted.value)) {
        uint32_t length = (uint32_t)as_int(TRY(to_int32(iso, wanted.value)));
        if (length != TRY_NUMBER(to_number(iso, wanted.value)))
            return throw_range_error(iso, "Invalid array length");
        wanted.value = from_int64(length);
    }
    describe_length(iso, array, key, &current);
    if (!TRY_BOOL(is_compatible_descriptor(iso, false, &wanted, &current)))
        return REFUSE(iso, refusal, "Cannot redefine property: length");
    Value result =
        is_hole(wanted.value) ? VALUE_TRUE : resize(iso, array, (uint32_t)as_number(wanted.value), refusal);
    if (wanted.present & ~wanted.attributes & WRITABLE)
        elements_add_flags(iso, array, ELEMENTS_FIXED_LENGTH | ELEMENTS_GUARDED);
    return result;
}

static Value set_length(Isolate *iso, Object *array, Key key, Value value, Value receiver, OnRefusal refusal)
{
    if (same_bits(receiver, from_cell(array)) && is_int(value) && as_int(value) >= 0)
        return array_set_length(iso, array, (uint32_t)as_int(value), refusal);
    return ordinary_set(iso, array, key, value, receiver, refusal);
}

static Value keep_length(Isolate *iso, Object *array, Key key, OnRefusal refusal)
{
    return REFUSE(iso, refusal, "Cannot delete property 'length' of [object Array]");
}

static Value array_own_keys(Isolate *iso, Object *array, ValueList *keys)
{
    TRY(elements_append_keys(iso, array, keys));
    TRY(value_list_push(iso, keys, ATOM_STRING(length)));
    return append_named_keys(iso, array, keys);
}

// The elements keep the length up to date themselves, so indices are ordinary keys.
static const ExoticMethods array_methods = {
    .claims_key = is_length,
    .get_own_property = describe_length,
    .define_own_property = define_length,
    .get = get_length,
    .set = set_length,
    .delete_property = keep_length,
    .own_keys = array_own_keys,
};

const ClassInfo Array_class = {.size = sizeof(Object), .exotic = &array_methods};

Value array_append_code_units(Isolate *iso, Object *array, Text text)
{
    if (!text.length)
        return VALUE_UNDEFINED;
    TRY(elements_reserve(iso, array, (uint64_t)array_length(array) + text.length));
    Elements *e = array->elements;
    e->cell.flags |= ELEMENTS_ANY;
    FOR_EACH_SLICE(start, end, text.length, &iso->guard) {
        uint32_t first = e->length;
        Value *to = e->items + first;
        e->length += (uint32_t)(end - start);
        // The strings of Latin-1 characters are static, and need no barrier.
        for (size_t i = start; !text.is_wide && i < end; i++)
            *to++ = from_cell(latin1_strings[text.latin1[i]]);
        for (size_t i = start; text.is_wide && i < end; i++)
            elements_store(iso, e, first++, from_cell(string_from_code_unit(iso, text.utf16[i])));
    }
    return poll_interrupts(iso);
}
