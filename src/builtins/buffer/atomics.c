// atomics.c: the Atomics object.
#include <math.h>

#include "builtins/builtins.h"
#include "vm/typed_element.h"
#include "vm/waiters.h"

typedef enum {
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
} AtomicOperation;

enum { WAIT_BLOCKING, WAIT_ASYNC };

static const char invalid_index[] = "Invalid atomic access index";
static const char method_name[] = "an Atomics operation";

// #sec-validateintegertypedarray
static Value validate_integer_array(Isolate *iso, Value v, bool for_waiting)
{
    const TypedArray *array = as_object_of(v, CLASS_TypedArray);
    if (array && view_is_out_of_bounds(array))
        return throw_detached(iso, method_name);
    if (for_waiting && (!array || (array->type != ELEMENT_Int32 && array->type != ELEMENT_BigInt64)))
        return throw_type_error(iso, "%V is not an int32 or BigInt64 typed array.", v);
    if (!array || element_is_float(array->type) || array->type == ELEMENT_Uint8Clamped)
        return throw_type_error(iso, "%V is not an integer typed array.", v);
    return v;
}

// #sec-validateatomicaccess
static Value validate_index(Isolate *iso, const TypedArray *array, Value v)
{
    size_t length = typed_array_length(array);
    Value index = is_int(v) && as_int(v) >= 0 ? v : TRY(to_index(iso, v, invalid_index));
    return (size_t)as_number(index) < length ? index : throw_range_error(iso, invalid_index);
}

static Value to_operand(Isolate *iso, const TypedArray *array, Value v, uint64_t *bits)
{
    v = element_is_bigint(array->type) ? to_bigint(iso, v) : is_int(v) ? v : to_integer_or_infinity(iso, v);
    TRY(element_from_value(iso, array->type, TRY(v), bits));
    return v;
}

// Each gives the old bits.
#define DEFINE_APPLY(name, Type)                                                                         \
    static uint64_t name(AtomicOperation operation, _Atomic Type *place, Type operand, Type replacement) \
    {                                                                                                    \
        switch (operation) {                                                                             \
        case ATOMIC_LOAD: return atomic_load(place);                                                     \
        case ATOMIC_ADD: return atomic_fetch_add(place, operand);                                        \
        case ATOMIC_SUB: return atomic_fetch_sub(place, operand);                                        \
        case ATOMIC_AND: return atomic_fetch_and(place, operand);                                        \
        case ATOMIC_OR: return atomic_fetch_or(place, operand);                                          \
        case ATOMIC_XOR: return atomic_fetch_xor(place, operand);                                        \
        case ATOMIC_COMPARE_EXCHANGE:                                                                    \
            atomic_compare_exchange_strong(place, &operand, replacement);                                \
            return operand;                                                                              \
        default: return atomic_exchange(place, operand);                                                 \
        }                                                                                                \
    }
DEFINE_APPLY(apply_8, uint8_t)
DEFINE_APPLY(apply_16, uint16_t)
DEFINE_APPLY(apply_32, uint32_t)
DEFINE_APPLY(apply_64, uint64_t)

static uint64_t apply(AtomicOperation operation, TypedArray *array, size_t index, uint64_t a, uint64_t b)
{
    unsigned shift = element_shift(array->type);
    void *place = (char *)array->data + (index << shift);
    switch (shift) {
    case 0: return apply_8(operation, place, (uint8_t)a, (uint8_t)b);
    case 1: return apply_16(operation, place, (uint16_t)a, (uint16_t)b);
    case 2: return apply_32(operation, place, (uint32_t)a, (uint32_t)b);
    default: return apply_64(operation, place, a, b);
    }
}

// #sec-atomicreadmodifywrite, and load, store and compareExchange.
static Value atomics_access(Isolate *iso, Value receiver, Args args)
{
    AtomicOperation operation = callee_variant(args);
    TypedArray *array = as_pointer(TRY(validate_integer_array(iso, arg(args, 0), false)));
    size_t index = TRY_LENGTH(validate_index(iso, array, arg(args, 1)));
    uint64_t operand = 0, replacement = 0;
    Value converted =
        operation == ATOMIC_LOAD ? VALUE_UNDEFINED : TRY(to_operand(iso, array, arg(args, 2), &operand));
    if (operation == ATOMIC_COMPARE_EXCHANGE)
        TRY(to_operand(iso, array, arg(args, 3), &replacement));
    if (index >= array->fast_length)
        return view_is_out_of_bounds(array) ? throw_detached(iso, method_name)
                                            : throw_range_error(iso, invalid_index);
    uint64_t old = apply(operation, array, index, operand, replacement);
    return operation == ATOMIC_STORE ? converted : element_to_value(iso, array->type, old);
}

static Value atomics_is_lock_free(Isolate *iso, Value receiver, Args args)
{
    double size = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    return from_bool(size == 1 || size == 2 || size == 4 || size == 8);
}

static bool is_on_shared_buffer(const TypedArray *array)
{
    return array->buffer && array_buffer_is_shared(array->buffer);
}

static size_t offset_in_buffer(const TypedArray *array, size_t index)
{
    return array->byte_offset + (index << element_shift(array->type));
}

// #sec-dowait
static Value atomics_wait(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = as_pointer(TRY(validate_integer_array(iso, arg(args, 0), true)));
    if (!is_on_shared_buffer(array))
        return throw_type_error(iso, "%V is not a shared typed array.", from_cell(array));
    WaitCondition condition = {.buffer = array->buffer, .is_wide = element_is_bigint(array->type)};
    condition.byte_offset = offset_in_buffer(array, TRY_LENGTH(validate_index(iso, array, arg(args, 1))));
    TRY(element_from_value(iso, array->type, arg(args, 2), &condition.expected));
    double timeout = TRY_NUMBER(to_number(iso, arg(args, 3)));
    if (isnan(timeout))
        timeout = INFINITY;
    if (callee_variant(args) == WAIT_BLOCKING)
        return iso->options.can_block
                   ? waiters_wait(iso, condition, timeout)
                   : throw_type_error(iso, "Atomics.wait cannot be called in this context");
    Value value = TRY(waiters_wait_async(iso, condition, timeout));
    Object *result = plain_object_new(iso);
    TRY(object_add_property(iso, result, KEY(async), from_bool(is_object(value)), ALL_ATTRIBUTES));
    TRY(object_add_property(iso, result, KEY(value), value, ALL_ATTRIBUTES));
    return from_cell(result);
}

// #sec-atomics.notify
static Value atomics_notify(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = as_pointer(TRY(validate_integer_array(iso, arg(args, 0), true)));
    size_t index = TRY_LENGTH(validate_index(iso, array, arg(args, 1)));
    double count =
        is_undefined(arg(args, 2)) ? INFINITY : TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 2)));
    return is_on_shared_buffer(array)
               ? waiters_notify(iso, array->buffer, offset_in_buffer(array, index), count)
               : from_int(0);
}

static Value atomics_pause(Isolate *iso, Value receiver, Args args)
{
    os_spin_hint();
    return VALUE_UNDEFINED;
}

static const PropertySpec atomics_properties[] = {
    METHOD_VARIANT(ATOM_load, atomics_access, 2, ATOMIC_LOAD),
    METHOD_VARIANT(ATOM_store, atomics_access, 3, ATOMIC_STORE),
    METHOD_VARIANT(ATOM_add, atomics_access, 3, ATOMIC_ADD),
    METHOD_VARIANT(ATOM_sub, atomics_access, 3, ATOMIC_SUB),
    METHOD_VARIANT(ATOM_and, atomics_access, 3, ATOMIC_AND),
    METHOD_VARIANT(ATOM_or, atomics_access, 3, ATOMIC_OR),
    METHOD_VARIANT(ATOM_xor, atomics_access, 3, ATOMIC_XOR),
    METHOD_VARIANT(ATOM_exchange, atomics_access, 3, ATOMIC_EXCHANGE),
    METHOD_VARIANT(ATOM_compareExchange, atomics_access, 4, ATOMIC_COMPARE_EXCHANGE),
    METHOD(ATOM_isLockFree, atomics_is_lock_free, 1),
    METHOD_VARIANT(ATOM_wait, atomics_wait, 4, WAIT_BLOCKING),
    METHOD_VARIANT(ATOM_waitAsync, atomics_wait, 4, WAIT_ASYNC),
    METHOD(ATOM_notify, atomics_notify, 3),
    METHOD(ATOM_pause, atomics_pause, 0),
    TO_STRING_TAG(ATOM_Atomics),
};

const IntrinsicSpec Atomics_spec = {PROPERTIES(atomics_properties)};
