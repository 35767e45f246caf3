// data_view.c: the DataView constructor and prototype. A getter's or setter's variant is its element type.
#include "builtins/builtins.h"
#include "vm/array_buffer.h"
#include "vm/typed_element.h"

static const char outside_view[] = "Offset is outside the bounds of the DataView";

static Value check_fit(Isolate *iso, const ArrayBuffer *buffer, size_t offset, size_t length)
{
    if (buffer->is_detached)
        return throw_detached(iso, "DataView");
    size_t buffer_length = array_buffer_length(buffer);
    if (offset > buffer_length)
        return throw_range_error(iso, "Start offset %g is outside the bounds of the buffer", (double)offset);
    if (length != TRACK_LENGTH && offset + length > buffer_length)
        return throw_range_error(iso, "Invalid DataView length %g", (double)length);
    return from_int64((int64_t)buffer_length);
}

// #sec-dataview-buffer-byteoffset-bytelength
static Value data_view_construct(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "DataView"));
    ArrayBuffer *buffer = as_buffer(arg(args, 0));
    if (!buffer)
        return throw_type_error(iso, "First argument to DataView constructor must be an ArrayBuffer");
    size_t offset =
        TRY_LENGTH(to_index(iso, arg(args, 1), "Start offset is outside the bounds of the buffer"));
    size_t buffer_length = TRY_LENGTH(check_fit(iso, buffer, offset, TRACK_LENGTH));
    size_t length = TRACK_LENGTH;
    if (!is_undefined(arg(args, 2))) {
        length = TRY_LENGTH(to_index(iso, arg(args, 2), "Invalid DataView length"));
        if (offset + length > buffer_length)
            return throw_range_error(iso, "Invalid DataView length %g", (double)length);
    }
    TypedArray *view = as_pointer(
        TRY(create_from_constructor(iso, new_target, CLASS_DataView, INTRINSIC_DataViewPrototype)));
    // Reading the prototype may have run a script.
    TRY(check_fit(iso, buffer, offset, length));
    view->type = ELEMENT_Uint8;
    view_attach(iso, view, buffer, offset, length);
    return from_cell(view);
}

static COLD Value throw_unusable_view(Isolate *iso, Value receiver, Args args)
{
    Value name = callee_name(args);
    if (!is_object_of(receiver, CLASS_DataView))
        return throw_type_error(iso, "Method DataView.prototype.%V called on incompatible receiver %V", name,
                                receiver);
    return throw_type_error(
        iso, "Cannot perform DataView.prototype.%V on a detached or out-of-bounds ArrayBuffer", name);
}

static Value require_view(Isolate *iso, Value receiver, Args args)
{
    return is_object_of(receiver, CLASS_DataView) ? receiver : throw_unusable_view(iso, receiver, args);
}

static Value require_view_in_bounds(Isolate *iso, Value receiver, Args args)
{
    return view_is_out_of_bounds(as_pointer(TRY(require_view(iso, receiver, args))))
               ? throw_unusable_view(iso, receiver, args)
               : receiver;
}

static Value data_view_buffer(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *view = as_pointer(TRY(require_view(iso, receiver, args)));
    return from_cell(view->buffer);
}

static Value data_view_byte_length(Isolate *iso, Value receiver, Args args)
{
    return from_int64(
        (int64_t)typed_array_length(as_pointer(TRY(require_view_in_bounds(iso, receiver, args)))));
}

static Value data_view_byte_offset(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *view = as_pointer(TRY(require_view_in_bounds(iso, receiver, args)));
    return from_int64((int64_t)view->byte_offset);
}

static ALWAYS_INLINE Value to_offset(Isolate *iso, Value v)
{
    return is_int(v) && as_int(v) >= 0 ? v : to_index(iso, v, outside_view);
}

static NOINLINE Value check_access_slow(Isolate *iso, TypedArray *view, size_t end, Args args)
{
    TRY(require_view_in_bounds(iso, from_cell(view), args));
    return end <= typed_array_length(view) ? VALUE_UNDEFINED : throw_range_error(iso, outside_view);
}

static ALWAYS_INLINE Value check_access(Isolate *iso, TypedArray *view, size_t end, Args args)
{
    return LIKELY(end <= view->fast_length) ? VALUE_UNDEFINED : check_access_slow(iso, view, end, args);
}

static ALWAYS_INLINE uint64_t in_byte_order(uint64_t bits, unsigned shift, Value little_endian)
{
    bool is_native = to_boolean(little_endian) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return is_native ? bits : __builtin_bswap64(bits) >> (64 - (8 << shift));
}

// #sec-getviewvalue
static Value data_view_get(Isolate *iso, Value receiver, Args args)
{
    TypedArray *view = as_pointer(TRY(require_view(iso, receiver, args)));
    size_t offset = TRY_LENGTH(to_offset(iso, arg(args, 0)));
    ElementType type = callee_variant(args);
    unsigned shift = element_shift(type);
    TRY(check_access(iso, view, offset + (1U << shift), args));
    uint64_t bits = element_read((char *)view->data + offset, 0, shift);
    return element_to_value(iso, type, in_byte_order(bits, shift, arg(args, 1)));
}

// #sec-setviewvalue
static Value data_view_set(Isolate *iso, Value receiver, Args args)
{
    TypedArray *view = as_pointer(TRY(require_view(iso, receiver, args)));
    size_t offset = TRY_LENGTH(to_offset(iso, arg(args, 0)));
    ElementType type = callee_variant(args);
    unsigned shift = element_shift(type);
    uint64_t bits;
    TRY(element_from_value(iso, type, arg(args, 1), &bits));
    TRY(check_access(iso, view, offset + (1U << shift), args));
    element_write((char *)view->data + offset, 0, shift, in_byte_order(bits, shift, arg(args, 2)));
    return VALUE_UNDEFINED;
}

#define ACCESS_METHODS(name)                                          \
    METHOD_VARIANT(ATOM_get##name, data_view_get, 1, ELEMENT_##name), \
        METHOD_VARIANT(ATOM_set##name, data_view_set, 2, ELEMENT_##name)

static const PropertySpec data_view_properties[] = {PROTOTYPE(DataView)};

static const PropertySpec data_view_prototype_properties[] = {
    CONSTRUCTOR(DataView),
    GETTER(ATOM_buffer, data_view_buffer),
    GETTER(ATOM_byteLength, data_view_byte_length),
    GETTER(ATOM_byteOffset, data_view_byte_offset),
    ACCESS_METHODS(Int8),
    ACCESS_METHODS(Uint8),
    ACCESS_METHODS(Int16),
    ACCESS_METHODS(Uint16),
    ACCESS_METHODS(Int32),
    ACCESS_METHODS(Uint32),
    ACCESS_METHODS(Float32),
    ACCESS_METHODS(Float64),
    ACCESS_METHODS(BigInt64),
    ACCESS_METHODS(BigUint64),
    ACCESS_METHODS(Float16),
    TO_STRING_TAG(ATOM_DataView),
};

const IntrinsicSpec DataView_spec = {AS_CONSTRUCTOR(ATOM_DataView, data_view_construct, 1),
                                     PROPERTIES(data_view_properties)};
const IntrinsicSpec DataViewPrototype_spec = {PROPERTIES(data_view_prototype_properties)};
