// array_buffer.c: the ArrayBuffer and SharedArrayBuffer constructors and prototypes.
//
// The two share their functions, whose variant is the class.
#include "vm/array_buffer.h"
#include "vm/wasm_bridge.h"

#include "builtins/builtins.h"
#include "vm/long_pass.h"

static bool is_shared_variant(Args args) { return callee_variant(args) == CLASS_SharedArrayBuffer; }
static const char *class_name(Args args)
{
    return is_shared_variant(args) ? "SharedArrayBuffer" : "ArrayBuffer";
}

static COLD Value throw_wrong_receiver(Isolate *iso, Value receiver, Args args)
{
    return throw_type_error(iso, "Method %s.prototype.%V called on incompatible receiver %V",
                            class_name(args), callee_name(args), receiver);
}

static Value require_attached(Isolate *iso, const ArrayBuffer *buffer, Args args)
{
    return buffer->is_detached
               ? throw_type_error(iso, "Cannot perform ArrayBuffer.prototype.%V on a detached ArrayBuffer",
                                  callee_name(args))
               : VALUE_UNDEFINED;
}

#define THIS_BUFFER()                                         \
    ({                                                        \
        if (!is_object_of(receiver, callee_variant(args)))    \
            return throw_wrong_receiver(iso, receiver, args); \
        (ArrayBuffer *)as_pointer(receiver);                  \
    })

// #sec-arraybuffer-length
static Value buffer_construct(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, class_name(args)));
    size_t length = TRY_LENGTH(to_index(iso, arg(args, 0), "Array buffer allocation failed"));
    size_t max_length = NOT_RESIZABLE;
    if (is_object(arg(args, 1))) {
        static const char invalid_maximum[] = "Invalid array buffer max length";
        Value option = TRY(object_get(iso, as_object(arg(args, 1)), KEY(maxByteLength)));
        if (!is_undefined(option))
            max_length = TRY_LENGTH(to_index(iso, option, invalid_maximum));
        if (length > max_length)
            return throw_range_error(iso, invalid_maximum);
    }
    Intrinsic prototype =
        is_shared_variant(args) ? INTRINSIC_SharedArrayBufferPrototype : INTRINSIC_ArrayBufferPrototype;
    Value buffer = TRY(create_from_constructor(iso, new_target, callee_variant(args), prototype));
    return array_buffer_allocate(iso, as_pointer(buffer), length, max_length);
}

static Value buffer_is_view(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_object_of(arg(args, 0), CLASS_TypedArray) ||
                     is_object_of(arg(args, 0), CLASS_DataView));
}

static Value buffer_byte_length(Isolate *iso, Value receiver, Args args)
{
    return from_int64((int64_t)array_buffer_length(THIS_BUFFER()));
}

static Value buffer_max_byte_length(Isolate *iso, Value receiver, Args args)
{
    const ArrayBuffer *buffer = THIS_BUFFER();
    return from_int64((int64_t)(buffer->is_resizable && buffer->store ? buffer->store->max_byte_length
                                                                      : buffer->byte_length));
}

static Value buffer_resizable(Isolate *iso, Value receiver, Args args)
{
    return from_bool(THIS_BUFFER()->is_resizable);
}

static Value buffer_detached(Isolate *iso, Value receiver, Args args)
{
    return from_bool(THIS_BUFFER()->is_detached);
}

static Value create_slice_target(Isolate *iso, ArrayBuffer *buffer, size_t length, Args args)
{
    bool is_shared = is_shared_variant(args);
    Object *original = intrinsic(iso, is_shared ? INTRINSIC_SharedArrayBuffer : INTRINSIC_ArrayBuffer);
    Value constructor = TRY(species_constructor(iso, &buffer->object, original));
    if (same_bits(constructor, from_cell(original)))
        return is_shared ? shared_array_buffer_new(iso, length) : array_buffer_new(iso, length);
    Value result = TRY(construct(iso, constructor, constructor, ARGS(from_int64((int64_t)length))));
    const ArrayBuffer *target = as_object_of(result, callee_variant(args));
    if (!target)
        return throw_wrong_receiver(iso, result, args);
    TRY(require_attached(iso, target, args));
    if (target == buffer || (is_shared && target->store == buffer->store))
        return throw_type_error(iso, "%s subclass returned this from species constructor", class_name(args));
    if (array_buffer_length(target) < length)
        return throw_type_error(iso, "%s subclass returned too short a buffer", class_name(args));
    return result;
}

// #sec-arraybuffer.prototype.slice
static Value buffer_slice(Isolate *iso, Value receiver, Args args)
{
    ArrayBuffer *buffer = THIS_BUFFER();
    TRY(require_attached(iso, buffer, args));
    size_t length = array_buffer_length(buffer);
    size_t start = TRY_LENGTH(to_relative_index(iso, arg(args, 0), length, 0));
    size_t end = TRY_LENGTH(to_relative_index(iso, arg(args, 1), length, length));
    ArrayBuffer *target =
        as_pointer(TRY(create_slice_target(iso, buffer, end > start ? end - start : 0, args)));
    TRY(require_attached(iso, buffer, args));
    length = array_buffer_length(buffer);
    end = MIN(end, length);
    FOR_EACH_SLICE(first, last, end - MIN(start, end), &iso->guard)
        memmove(target->data + first, buffer->data + start + first, last - first);
    KEEP_ALIVE(buffer);
    TRY(poll_if_long(iso, length));
    return from_cell(target);
}

// #sec-arraybuffer.prototype.resize and #sec-sharedarraybuffer.prototype.grow
static Value buffer_resize(Isolate *iso, Value receiver, Args args)
{
    ArrayBuffer *buffer = THIS_BUFFER();
    if (!buffer->is_resizable)
        return throw_wrong_receiver(iso, receiver, args);
    const char *invalid_length = is_shared_variant(args)
                                     ? "SharedArrayBuffer.prototype.grow: Invalid length parameter"
                                     : "ArrayBuffer.prototype.resize: Invalid length parameter";
    size_t length = TRY_LENGTH(to_index(iso, arg(args, 0), invalid_length));
    TRY(require_attached(iso, buffer, args));
    if (length > buffer->store->max_byte_length ||
        !(buffer->is_pinned ? wasm_bridge.grow_buffer(iso, buffer, length)
                            : TRY_BOOL(array_buffer_resize(iso, buffer, length))))
        return throw_range_error(iso, "%s", invalid_length);
    return VALUE_UNDEFINED;
}

// #sec-arraybuffercopyanddetach
static Value copy_and_detach(Isolate *iso, Value receiver, Args args, bool stays_resizable)
{
    static const char invalid_length[] = "Invalid array buffer length";
    ArrayBuffer *buffer = THIS_BUFFER();
    size_t length = is_undefined(arg(args, 0)) ? buffer->byte_length
                                               : TRY_LENGTH(to_index(iso, arg(args, 0), invalid_length));
    TRY(require_attached(iso, buffer, args));
    if (buffer->is_pinned)
        return throw_type_error(iso, "ArrayBuffer is not detachable and could not be cloned.");
    if (buffer->is_resizable && stays_resizable) {
        if (length > buffer->store->max_byte_length)
            return throw_range_error(iso, invalid_length);
        TRY(array_buffer_resize(iso, buffer, length));
        return from_cell(array_buffer_move(iso, buffer));
    }
    if (!buffer->is_resizable && length == buffer->byte_length)
        return from_cell(array_buffer_move(iso, buffer));
    ArrayBuffer *copy = as_pointer(TRY(array_buffer_new(iso, length)));
    TRY(copy_memory(iso, copy->data, buffer->data, MIN(length, buffer->byte_length)));
    array_buffer_detach(iso, buffer);
    return from_cell(copy);
}

static Value buffer_transfer(Isolate *iso, Value receiver, Args args)
{
    return copy_and_detach(iso, receiver, args, true);
}

static Value buffer_transfer_to_fixed_length(Isolate *iso, Value receiver, Args args)
{
    return copy_and_detach(iso, receiver, args, false);
}

static const PropertySpec buffer_properties[] = {
    PROTOTYPE(ArrayBuffer),
    METHOD(ATOM_isView, buffer_is_view, 1),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec buffer_prototype_properties[] = {
    CONSTRUCTOR(ArrayBuffer),
    ACCESSOR_VARIANT(ATOM_byteLength, buffer_byte_length, NULL, CLASS_ArrayBuffer),
    METHOD_VARIANT(ATOM_slice, buffer_slice, 2, CLASS_ArrayBuffer),
    ACCESSOR_VARIANT(ATOM_maxByteLength, buffer_max_byte_length, NULL, CLASS_ArrayBuffer),
    ACCESSOR_VARIANT(ATOM_resizable, buffer_resizable, NULL, CLASS_ArrayBuffer),
    METHOD_VARIANT(ATOM_resize, buffer_resize, 1, CLASS_ArrayBuffer),
    METHOD_VARIANT(ATOM_transfer, buffer_transfer, 0, CLASS_ArrayBuffer),
    METHOD_VARIANT(ATOM_transferToFixedLength, buffer_transfer_to_fixed_length, 0, CLASS_ArrayBuffer),
    ACCESSOR_VARIANT(ATOM_detached, buffer_detached, NULL, CLASS_ArrayBuffer),
    TO_STRING_TAG(ATOM_ArrayBuffer),
};

static const PropertySpec shared_properties[] = {
    PROTOTYPE(SharedArrayBuffer),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec shared_prototype_properties[] = {
    CONSTRUCTOR(SharedArrayBuffer),
    ACCESSOR_VARIANT(ATOM_byteLength, buffer_byte_length, NULL, CLASS_SharedArrayBuffer),
    METHOD_VARIANT(ATOM_slice, buffer_slice, 2, CLASS_SharedArrayBuffer),
    ACCESSOR_VARIANT(ATOM_maxByteLength, buffer_max_byte_length, NULL, CLASS_SharedArrayBuffer),
    ACCESSOR_VARIANT(ATOM_growable, buffer_resizable, NULL, CLASS_SharedArrayBuffer),
    METHOD_VARIANT(ATOM_grow, buffer_resize, 1, CLASS_SharedArrayBuffer),
    TO_STRING_TAG(ATOM_SharedArrayBuffer),
};

const IntrinsicSpec ArrayBuffer_spec = {AS_CONSTRUCTOR(ATOM_ArrayBuffer, buffer_construct, 1),
                                        .variant = CLASS_ArrayBuffer, PROPERTIES(buffer_properties)};
const IntrinsicSpec ArrayBufferPrototype_spec = {PROPERTIES(buffer_prototype_properties)};
const IntrinsicSpec SharedArrayBuffer_spec = {AS_CONSTRUCTOR(ATOM_SharedArrayBuffer, buffer_construct, 1),
                                              .variant = CLASS_SharedArrayBuffer,
                                              PROPERTIES(shared_properties)};
const IntrinsicSpec SharedArrayBufferPrototype_spec = {PROPERTIES(shared_prototype_properties)};
