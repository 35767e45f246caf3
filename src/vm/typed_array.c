// typed_array.c: the bounds and elements of views, and the exotic methods of typed arrays.
#include "base/limits.h"
#include "base/number_text.h"
#include "heap/outside.h"
#include "vm/array_buffer.h"
#include "vm/realm.h"
#include "vm/typed_element.h"

static bool fits_in(const TypedArray *view, size_t buffer_length)
{
    return view->byte_offset + (view->declared_length << element_shift(view->type)) <= buffer_length;
}

bool view_is_out_of_bounds(const TypedArray *view)
{
    const ArrayBuffer *buffer = view->buffer;
    return !view->fast_length && buffer &&
           (buffer->is_detached || !fits_in(view, array_buffer_length(buffer)));
}

void view_refresh(TypedArray *view)
{
    const ArrayBuffer *buffer = view->buffer;
    size_t buffer_length = array_buffer_length(buffer);
    bool fits = fits_in(view, buffer_length);
    view->data = buffer->data + (fits ? view->byte_offset : 0);
    view->fast_length = !fits ? 0
                        : view->tracks_length
                            ? (buffer_length - view->byte_offset) >> element_shift(view->type)
                            : view->declared_length;
}

size_t typed_array_length(const TypedArray *array)
{
    if (UNLIKELY(array->tracks_length))
        view_refresh((TypedArray *)array);
    return array->fast_length;
}

Value throw_detached(Isolate *iso, const char *method)
{
    return throw_type_error(iso, "Cannot perform %s on a detached or out-of-bounds ArrayBuffer", method);
}

Value validate_typed_array(Isolate *iso, Value v, const char *method)
{
    if (!is_object_of(v, CLASS_TypedArray))
        return throw_type_error(iso, "this is not a typed array.");
    return view_is_out_of_bounds(as_pointer(v)) ? throw_detached(iso, method) : v;
}

void view_attach(Isolate *iso, TypedArray *view, ArrayBuffer *buffer, size_t byte_offset, size_t length)
{
    if (length == TRACK_LENGTH && !buffer->is_resizable)
        length = (buffer->byte_length - byte_offset) >> element_shift(view->type);
    view->byte_offset = byte_offset;
    view->tracks_length = length == TRACK_LENGTH;
    view->declared_length = view->tracks_length ? 0 : length;
    array_buffer_add_view(iso, buffer, view);
}

Value typed_array_allocate(Isolate *iso, TypedArray *array, uint64_t length)
{
    if (length > MAX_SAFE_INTEGER >> element_shift(array->type))
        return throw_range_error(iso, "Invalid typed array length: %g", (double)length);
    size_t size = length << element_shift(array->type);
    if (size > MAX_HEAP_BUFFER_SIZE) {
        view_attach(iso, array, as_pointer(TRY(array_buffer_new(iso, size))), 0, length);
        return from_cell(array);
    }
    STORE(iso, array, bytes, cell_new(iso, CELL_Bytes, sizeof(Bytes) + size));
    array->data = array->bytes->data;
    array->fast_length = array->declared_length = length;
    return from_cell(array);
}

static TypedArray *typed_array_object_new(Isolate *iso, ElementType type)
{
    TypedArray *array = builtin_object_new(iso, CLASS_TypedArray, typed_array_prototype(type));
    array->type = type;
    return array;
}

Value typed_array_new(Isolate *iso, ElementType type, uint64_t length)
{
    heap_expect_outside_allocation(&iso->heap, length << element_shift(type));
    return typed_array_allocate(iso, typed_array_object_new(iso, type), length);
}

TypedArray *typed_array_over(Isolate *iso, ElementType type, ArrayBuffer *buffer, size_t byte_offset,
                             size_t length)
{
    TypedArray *array = typed_array_object_new(iso, type);
    view_attach(iso, array, buffer, byte_offset, length);
    return array;
}

TypedArray *data_view_over(Isolate *iso, ArrayBuffer *buffer, size_t byte_offset, size_t byte_length)
{
    TypedArray *view = builtin_object_new(iso, CLASS_DataView, INTRINSIC_DataViewPrototype);
    view->type = ELEMENT_Uint8;
    view_attach(iso, view, buffer, byte_offset, byte_length);
    return view;
}

static inline bool is_valid_index(const TypedArray *array, uint64_t index)
{
    return index < array->fast_length || index < typed_array_length(array);
}

Value typed_array_get(Isolate *iso, const TypedArray *array, uint64_t index)
{
    return is_valid_index(array, index) ? typed_array_load(iso, array, index) : VALUE_UNDEFINED;
}

Value typed_array_set(Isolate *iso, TypedArray *array, uint64_t index, Value value)
{
    uint64_t bits;
    TRY(element_from_value(iso, array->type, value, &bits));
    if (is_valid_index(array, index))
        element_write(array->data, index, element_shift(array->type), bits);
    return VALUE_TRUE;
}

// #sec-canonicalnumericindexstring
static bool is_numeric_key(Key key)
{
    if (key_is_index(key))
        return true;
    if (key_is_symbol(key))
        return false;
    Text text = flat_text(&key_name(key)->string);
    if (text.is_wide || !text.length || text.length >= NUMBER_TEXT_SIZE)
        return false;
    uint8_t first = text.latin1[0];
    if ((first < '0' || first > '9') && first != '-' && first != 'I' && first != 'N')
        return false;
    if (text.length == 2 && !memcmp(text.chars, "-0", 2))
        return true;
    char canonical[NUMBER_TEXT_SIZE];
    return format_number(read_numeral(&GUARD_UNLIMITED, text), canonical) == text.length &&
           !memcmp(canonical, text.chars, text.length);
}

// A numeric key that can be no index gives one past every length.
static uint64_t index_of_key(Key key)
{
    if (key_is_index(key))
        return key_index(key);
    double number = read_numeral(&GUARD_UNLIMITED, flat_text(&key_name(key)->string));
    return number > 0 && number <= MAX_BUFFER_LENGTH && number == (double)(uint64_t)number ? (uint64_t)number
                                                                                           : UINT64_MAX;
}

static Value has_element(Isolate *iso, Object *o, Key key)
{
    return from_bool(is_valid_index((TypedArray *)o, index_of_key(key)));
}

static Value get_element(Isolate *iso, Object *o, Key key, Value receiver)
{
    return typed_array_get(iso, (TypedArray *)o, index_of_key(key));
}

static Value get_own_element(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    Value value = get_element(iso, o, key, from_cell(o));
    if (is_undefined(value))
        return VALUE_FALSE;
    *descriptor = data_descriptor(value, ALL_ATTRIBUTES);
    return VALUE_TRUE;
}

static Value define_element(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                            OnRefusal refusal)
{
    if (!is_true(has_element(iso, o, key)))
        return REFUSE(iso, refusal, "Invalid typed array index");
    if (descriptor->present & ~descriptor->attributes || is_accessor_descriptor(descriptor))
        return REFUSE(iso, refusal, "Cannot redefine property: %K", key);
    return is_hole(descriptor->value)
               ? VALUE_TRUE
               : typed_array_set(iso, (TypedArray *)o, index_of_key(key), descriptor->value);
}

static Value set_element(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    if (same_bits(receiver, from_cell(o)))
        return typed_array_set(iso, (TypedArray *)o, index_of_key(key), value);
    return is_true(has_element(iso, o, key)) ? ordinary_set(iso, o, key, value, receiver, refusal)
                                             : VALUE_TRUE;
}

static Value delete_element(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    return is_true(has_element(iso, o, key))
               ? REFUSE(iso, refusal, "Cannot delete property '%K' of %V", key, from_cell(o))
               : VALUE_TRUE;
}

static Value list_keys(Isolate *iso, Object *o, ValueList *keys)
{
    size_t length = typed_array_length((TypedArray *)o);
    TRY(value_list_reserve(iso, keys, length));
    for (size_t i = 0; i < length; i++) {
        TRY(poll_interrupts(iso));
        TRY(value_list_push(iso, keys, TRY(integer_to_key(iso, i))));
    }
    return ordinary_own_keys(iso, o, keys);
}

// An array whose length can change would gain keys after all.
static Value prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal)
{
    const TypedArray *array = (TypedArray *)o;
    const ArrayBuffer *buffer = array->buffer;
    if (array->tracks_length || (buffer && buffer->is_resizable && !array_buffer_is_shared(buffer)))
        return REFUSE(iso, refusal, "Cannot prevent extensions");
    TRY(ordinary_prevent_extensions(iso, o));
    return VALUE_TRUE;
}

static const ExoticMethods typed_array_methods = {
    .claims_key = is_numeric_key,
    .get_own_property = get_own_element,
    .define_own_property = define_element,
    .has_property = has_element,
    .get = get_element,
    .set = set_element,
    .delete_property = delete_element,
    .own_keys = list_keys,
    .prevent_extensions = prevent_extensions,
};

#define VIEW_CLASS              \
    .size = sizeof(TypedArray), \
    .gc = {.references = REFERENCES(TypedArray, buffer, bytes), .finalize = array_buffer_forget_view}

const ClassInfo TypedArray_class = {VIEW_CLASS, .exotic = &typed_array_methods};
const ClassInfo DataView_class = {VIEW_CLASS};
