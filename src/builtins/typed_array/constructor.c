// constructor.c: %TypedArray%, the constructor of each element type, and making arrays by species.
#include "builtins/typed_array/methods.h"

static Value abstract_construct(Isolate *iso, Value receiver, Args args)
{
    return throw_type_error(iso, "Abstract class TypedArray not directly constructable");
}

static Value to_typed_length(Isolate *iso, Value v)
{
    if (is_int(v) && as_int(v) >= 0)
        return v;
    Value length = TRY(to_integer_or_infinity(iso, v));
    if (as_number(length) < 0 || as_number(length) > MAX_SAFE_INTEGER)
        return throw_range_error(iso, "Invalid typed array length: %V", length);
    return length;
}

// #sec-initializetypedarrayfromarraybuffer
static Value initialize_from_buffer(Isolate *iso, TypedArray *array, ArrayBuffer *buffer,
                                    Value offset_argument, Value length_argument)
{
    unsigned shift = element_shift(array->type), size = 1U << shift;
    Value name = atom_value(typed_array_name(array->type));
    size_t offset = TRY_LENGTH(to_index(iso, offset_argument, "Start offset is too large:"));
    if (offset % size)
        return throw_range_error(iso, "start offset of %V should be a multiple of %u", name, size);
    size_t length =
        is_undefined(length_argument) ? TRACK_LENGTH : TRY_LENGTH(to_typed_length(iso, length_argument));
    if (buffer->is_detached)
        return throw_detached(iso, "Construct");
    size_t buffer_length = array_buffer_length(buffer);
    if (length != TRACK_LENGTH && offset + (length << shift) > buffer_length)
        return throw_range_error(iso, "Invalid typed array length: %g", (double)length);
    if (length == TRACK_LENGTH && !buffer->is_resizable && buffer_length % size)
        return throw_range_error(iso, "byte length of %V should be a multiple of %u", name, size);
    if (offset > buffer_length)
        return throw_range_error(iso, "Start offset %g is outside the bounds of the buffer", (double)offset);
    view_attach(iso, array, buffer, offset, length);
    return from_cell(array);
}

// #sec-initializetypedarrayfromtypedarray
static Value initialize_from_typed_array(Isolate *iso, TypedArray *array, const TypedArray *source)
{
    if (view_is_out_of_bounds(source))
        return throw_detached(iso, "Construct");
    size_t length = typed_array_length(source);
    TRY(typed_array_allocate(iso, array, length));
    TRY(check_same_content_type(iso, array, source));
    TRY(copy_typed_elements(iso, array, 0, source, 0, length));
    return from_cell(array);
}

// The values that `source` iterates, or failing that its elements. If `may_alias`, no script runs while they
// are read but in converting one of them.
static Value open_source(Isolate *iso, Value source, bool may_alias, Sequence *values)
{
    if (is_plain_array(iso, source)) {
        Object *array = as_object(source);
        TRY(sequence_of(iso, array, values));
        if (may_alias && !elements_have(array->elements, ELEMENTS_ANY))
            return source;
        Object *copy =
            as_object(TRY(array_with_capacity(iso, MIN(values->length, array->elements->capacity))));
        TRY(append_values(iso, values, 0, values->length, copy));
        return sequence_of(iso, copy, values);
    }
    Value method = TRY(get_method(iso, source, SYMBOL_KEY(iterator)));
    if (is_undefined(method))
        return sequence_of(iso, as_object(TRY(to_object(iso, source))), values);
    IteratorRecord record;
    TRY(get_iterator_from_method(iso, source, method, &record));
    Object *list = array_new(iso);
    for (Value v; !is_hole(v = TRY(iterator_step(iso, record)));)
        TRY(array_append(iso, list, v));
    return sequence_of(iso, list, values);
}

// #sec-typedarray
static Value typed_array_construct(Isolate *iso, Value receiver, Args args)
{
    ElementType type = callee_variant(args);
    Value new_target = args_new_target(args), source = arg(args, 0);
    if (is_undefined(new_target))
        return throw_type_error(iso, "Constructor %V requires 'new'", callee_name(args));
    uint64_t length = is_object(source) ? 0 : TRY_LENGTH(to_typed_length(iso, source));
    Intrinsic prototype = typed_array_prototype(type);
    TypedArray *array =
        as_pointer(new_target) == args_callee(args)
            ? builtin_object_new(iso, CLASS_TypedArray, prototype)
            : as_pointer(TRY(create_from_constructor(iso, new_target, CLASS_TypedArray, prototype)));
    array->type = type;
    if (!is_object(source))
        return typed_array_allocate(iso, array, length);
    if (as_buffer(source))
        return initialize_from_buffer(iso, array, as_buffer(source), arg(args, 1), arg(args, 2));
    if (is_object_of(source, CLASS_TypedArray))
        return initialize_from_typed_array(iso, array, as_pointer(source));
    Sequence values;
    TRY(open_source(iso, source, true, &values));
    TRY(typed_array_allocate(iso, array, values.length));
    TRY(assign_elements(iso, array, 0, &values));
    return from_cell(array);
}

static Value construct_typed_array(Isolate *iso, Value constructor, Args arguments)
{
    return validate_typed_array(iso, TRY(construct(iso, constructor, constructor, arguments)), "Construct");
}

Value typed_array_create_by(Isolate *iso, Value constructor, uint64_t length)
{
    Value array = TRY(construct_typed_array(iso, constructor, ARGS(from_index(length))));
    return typed_array_length(as_pointer(array)) < length
               ? throw_type_error(iso, "Derived TypedArray constructor created an array which was too small")
               : array;
}

Value check_same_content_type(Isolate *iso, const TypedArray *a, const TypedArray *b)
{
    return element_is_bigint(a->type) == element_is_bigint(b->type)
               ? from_cell(a)
               : throw_type_error(iso, "Cannot mix BigInt and other types, use explicit conversions");
}

Value typed_array_species(Isolate *iso, TypedArray *exemplar)
{
    Object *original = intrinsic(iso, typed_array_constructor(exemplar->type));
    Value species = TRY(species_constructor(iso, &exemplar->object, original));
    return as_pointer(species) == original ? VALUE_UNDEFINED : species;
}

Value typed_array_new_of_species(Isolate *iso, TypedArray *exemplar, Value species, uint64_t length)
{
    if (is_undefined(species))
        return typed_array_new(iso, exemplar->type, length);
    return check_same_content_type(iso, as_pointer(TRY(typed_array_create_by(iso, species, length))),
                                   exemplar);
}

Value typed_array_species_new(Isolate *iso, TypedArray *exemplar, uint64_t length)
{
    return typed_array_new_of_species(iso, exemplar, TRY(typed_array_species(iso, exemplar)), length);
}

Value typed_array_species_view(Isolate *iso, TypedArray *exemplar, size_t byte_offset, size_t length)
{
    ArrayBuffer *buffer = view_buffer(iso, exemplar);
    Value species = TRY(typed_array_species(iso, exemplar));
    if (is_undefined(species)) {
        if (!buffer->is_resizable && !buffer->is_detached)
            return from_cell(typed_array_over(iso, exemplar->type, buffer, byte_offset, length));
        species = from_cell(intrinsic(iso, typed_array_constructor(exemplar->type)));
    }
    Args arguments = ARGS(from_cell(buffer), from_index(byte_offset), from_index(length));
    arguments.count -= length == TRACK_LENGTH;
    return check_same_content_type(iso, as_pointer(TRY(construct_typed_array(iso, species, arguments))),
                                   exemplar);
}

static Value require_constructor(Isolate *iso, Value v)
{
    return is_constructor(v) ? v : throw_type_error(iso, "%V is not a constructor", v);
}

// #sec-%typedarray%.from
static Value typed_array_from(Isolate *iso, Value receiver, Args args)
{
    TRY(require_constructor(iso, receiver));
    Value mapper = is_undefined(arg(args, 1)) ? VALUE_UNDEFINED : TRY(require_callable(iso, args.items[1]));
    Sequence values;
    TRY(open_source(iso, arg(args, 0), false, &values));
    TypedArray *array = as_pointer(TRY(typed_array_create_by(iso, receiver, values.length)));
    if (is_undefined(mapper))
        TRY(assign_elements(iso, array, 0, &values));
    for (uint64_t k = 0; !is_undefined(mapper) && k < values.length; k++) {
        TRY(poll_interrupts(iso));
        Value v = TRY(sequence_get(iso, &values, k));
        TRY(typed_array_set(iso, array, k, TRY(CALL(iso, mapper, arg(args, 2), v, from_index(k)))));
    }
    return from_cell(array);
}

// #sec-%typedarray%.of
static Value typed_array_of(Isolate *iso, Value receiver, Args args)
{
    Value array = TRY(typed_array_create_by(iso, TRY(require_constructor(iso, receiver)), args.count));
    for (uint32_t i = 0; i < args.count; i++)
        TRY(typed_array_set(iso, as_pointer(array), i, args.items[i]));
    return array;
}

static const PropertySpec abstract_properties[] = {
    PROTOTYPE(TypedArray),
    METHOD(ATOM_of, typed_array_of, 0),
    METHOD(ATOM_from, typed_array_from, 1),
    GETTER(SYM_species, return_receiver),
};

const IntrinsicSpec TypedArray_spec = {AS_CONSTRUCTOR(ATOM_TypedArray, abstract_construct, 0),
                                       PROPERTIES(abstract_properties)};

// The last two arguments list further properties of the constructor and of the prototype.
// clang-format off
#define DEFINE_TYPE(name, functions, methods) \
    static const PropertySpec name##_properties[] = { \
        PROTOTYPE(name##Array), NUMBER_VALUE(ATOM_BYTES_PER_ELEMENT, SIZE_OF_##name), functions}; \
    static const PropertySpec name##_prototype_properties[] = { \
        CONSTRUCTOR(name##Array), NUMBER_VALUE(ATOM_BYTES_PER_ELEMENT, SIZE_OF_##name), methods}; \
    const IntrinsicSpec name##Array_spec = { \
        AS_CONSTRUCTOR(ATOM_##name##Array, typed_array_construct, 3), .variant = ELEMENT_##name, \
        .parent = INTRINSIC_TypedArray, PROPERTIES(name##_properties)}; \
    const IntrinsicSpec name##ArrayPrototype_spec = { \
        .parent = INTRINSIC_TypedArrayPrototype, PROPERTIES(name##_prototype_properties)};

#define UINT8_FUNCTIONS \
    METHOD_VARIANT(ATOM_fromBase64, uint8_array_from_text, 1, FORMAT_BASE64), \
    METHOD_VARIANT(ATOM_fromHex, uint8_array_from_text, 1, FORMAT_HEX)
#define UINT8_METHODS \
    METHOD(ATOM_toBase64, uint8_array_to_base64, 0), \
    METHOD_VARIANT(ATOM_setFromBase64, uint8_array_set_from_text, 1, FORMAT_BASE64), \
    METHOD(ATOM_toHex, uint8_array_to_hex, 0), \
    METHOD_VARIANT(ATOM_setFromHex, uint8_array_set_from_text, 1, FORMAT_HEX)

#define AS_SIZE(name, shift) SIZE_OF_##name = 1 << (shift),
enum { ELEMENT_TYPES(AS_SIZE) };

DEFINE_TYPE(Uint8, UINT8_FUNCTIONS, UINT8_METHODS)
DEFINE_TYPE(Int8, , )
DEFINE_TYPE(Uint8Clamped, , )
DEFINE_TYPE(Int16, , )
DEFINE_TYPE(Uint16, , )
DEFINE_TYPE(Int32, , )
DEFINE_TYPE(Uint32, , )
DEFINE_TYPE(Float16, , )
DEFINE_TYPE(Float32, , )
DEFINE_TYPE(Float64, , )
DEFINE_TYPE(BigInt64, , )
DEFINE_TYPE(BigUint64, , )
// clang-format on
