// value.h: JavaScript values in 64 bits, and the kinds of cell that they point to.
//
//   0000 pppp pppp pppp   a cell's address, or one of the constants below
//   0002 .... to FFFC ... a double, plus 2^49
//   FFFE 0000 iiii iiii   an int32
//
// A whole number may be held either way. Only one NaN is ever boxed, so no double looks like an int32.
#pragma once

#include <string.h>

#include "heap/heap.h"

// A struct, so that the compiler rejects a value used as a C condition or number.
typedef struct {
    uint64_t bits;
} Value;

typedef struct Isolate Isolate;
typedef struct Realm Realm;
typedef struct Object Object;
typedef struct Shape Shape;
typedef struct String String;
typedef struct Symbol Symbol;
typedef struct BigInt BigInt;
typedef struct Code Code;
typedef struct Watchpoint Watchpoint;

#define INT_TAG 0xFFFE000000000000ULL
#define DOUBLE_OFFSET (1ULL << 49)

enum {
    BITS_HOLE = 0x0, // no value: a missing element, an uninitialized variable, the end of an iteration
    BITS_NULL = 0x2,
    BITS_FALSE = 0x6,
    BITS_TRUE = 0x7,
    BITS_UNDEFINED = 0xA,
    BITS_EXCEPTION = 0x12,   // what a failing operation returns; the exception is in the isolate
    BITS_TERMINATION = 0x22, // the exception that no script sees
};

#define VALUE_HOLE ((Value){BITS_HOLE})
#define VALUE_NULL ((Value){BITS_NULL})
#define VALUE_FALSE ((Value){BITS_FALSE})
#define VALUE_TRUE ((Value){BITS_TRUE})
#define VALUE_UNDEFINED ((Value){BITS_UNDEFINED})
#define VALUE_EXCEPTION ((Value){BITS_EXCEPTION})
#define VALUE_TERMINATION ((Value){BITS_TERMINATION})
#define VALUE_NAN ((Value){0x7FF8000000000000ULL + DOUBLE_OFFSET})

// Each kind has a CellInfo named NAME_cell. The first four are values that scripts see.
// clang-format off
#define CELL_KINDS(X) \
    X(String) X(Symbol) X(BigInt) X(Object) X(ValueArray) \
    X(Elements) X(Bytes) X(Shape) X(PropertyTable) X(WeakList) X(Accessor) X(Binding) X(Watchpoint) \
    X(Environment) X(Realm) X(Script) X(Code) X(CodeBody) X(PolymorphicCache) X(CompiledCode) X(OrderedTable) \
    X(WeakTable) X(Registration) X(RegExpProgram) X(Module)
// clang-format on

#define AS_CELL_KIND(name) CELL_##name,
typedef enum { CELL_NONE, CELL_KINDS(AS_CELL_KIND) CELL_KIND_COUNT } CellKind;

// In the flags of an object's cell.
enum {
    OBJECT_CALLABLE = 1 << 0,
    OBJECT_CONSTRUCTOR = 1 << 1,
    OBJECT_MOVED_ELEMENTS = 1 << 2, // `elements` may point into its cell
};

static ALWAYS_INLINE bool same_bits(Value a, Value b) { return a.bits == b.bits; }
static ALWAYS_INLINE bool is_hole(Value v) { return v.bits == BITS_HOLE; }
static ALWAYS_INLINE bool is_exception(Value v) { return UNLIKELY(v.bits == BITS_EXCEPTION); }
static ALWAYS_INLINE bool is_undefined(Value v) { return v.bits == BITS_UNDEFINED; }
static ALWAYS_INLINE bool is_null(Value v) { return v.bits == BITS_NULL; }
static ALWAYS_INLINE bool is_nullish(Value v) { return (v.bits & ~8ULL) == BITS_NULL; }
static ALWAYS_INLINE bool is_boolean(Value v) { return (v.bits & ~1ULL) == BITS_FALSE; }
static ALWAYS_INLINE bool is_true(Value v) { return v.bits == BITS_TRUE; }
static ALWAYS_INLINE bool is_int(Value v) { return v.bits >= INT_TAG; }
static ALWAYS_INLINE bool is_number(Value v) { return v.bits & INT_TAG; }
static ALWAYS_INLINE bool is_double(Value v) { return is_number(v) && !is_int(v); }
// This and the tests that build on it must not be given a hole.
static ALWAYS_INLINE bool is_cell(Value v) { return !(v.bits & NON_REFERENCE_BITS); }

static ALWAYS_INLINE void *as_pointer(Value v) { return (void *)(uintptr_t)v.bits; }
static ALWAYS_INLINE Cell *as_cell(Value v) { return as_pointer(v); }
static ALWAYS_INLINE bool is_cell_of(Value v, CellKind kind)
{
    return is_cell(v) && as_cell(v)->kind == kind;
}
static ALWAYS_INLINE bool is_string(Value v) { return is_cell_of(v, CELL_String); }
static ALWAYS_INLINE bool is_symbol(Value v) { return is_cell_of(v, CELL_Symbol); }
static ALWAYS_INLINE bool is_bigint(Value v) { return is_cell_of(v, CELL_BigInt); }
static ALWAYS_INLINE bool is_object(Value v) { return is_cell_of(v, CELL_Object); }
static inline bool is_callable(Value v) { return is_object(v) && as_cell(v)->flags & OBJECT_CALLABLE; }
static inline bool is_constructor(Value v) { return is_object(v) && as_cell(v)->flags & OBJECT_CONSTRUCTOR; }

static ALWAYS_INLINE int32_t as_int(Value v) { return (int32_t)v.bits; }
static ALWAYS_INLINE String *as_string(Value v) { return ASSERT(is_string(v)), as_pointer(v); }
static ALWAYS_INLINE Symbol *as_symbol(Value v) { return ASSERT(is_symbol(v)), as_pointer(v); }
static ALWAYS_INLINE BigInt *as_bigint(Value v) { return ASSERT(is_bigint(v)), as_pointer(v); }
static ALWAYS_INLINE Object *as_object(Value v) { return ASSERT(is_object(v)), as_pointer(v); }

typedef union {
    uint64_t bits;
    double number;
} DoubleBits;

static ALWAYS_INLINE double as_double(Value v) { return (DoubleBits){.bits = v.bits - DOUBLE_OFFSET}.number; }
static ALWAYS_INLINE double as_number(Value v)
{
    return ASSERT(is_number(v)), is_int(v) ? as_int(v) : as_double(v);
}

// A null pointer gives a hole.
static ALWAYS_INLINE Value from_cell(const void *cell) { return (Value){(uintptr_t)cell}; }
static ALWAYS_INLINE Value from_object_or_null(const Object *object)
{
    return object ? from_cell(object) : VALUE_NULL;
}
static ALWAYS_INLINE Value from_bool(bool b) { return (Value){BITS_FALSE | b}; }
static ALWAYS_INLINE Value from_int(int32_t i) { return (Value){INT_TAG | (uint32_t)i}; }
// For the result of arithmetic on boxed numbers, whose NaNs carry no payload.
static ALWAYS_INLINE Value from_double(double d)
{
    return (Value){(DoubleBits){.number = d}.bits + DOUBLE_OFFSET};
}

// Any double: gives an int32 where it can, and the one NaN.
static ALWAYS_INLINE Value from_number(double d)
{
    if (d >= INT32_MIN && d <= INT32_MAX) {
        int32_t i = (int32_t)d;
        if ((DoubleBits){.number = i}.bits == (DoubleBits){.number = d}.bits)
            return from_int(i);
    }
    return d == d ? from_double(d) : VALUE_NAN;
}

static ALWAYS_INLINE Value from_int64(int64_t i)
{
    return i == (int32_t)i ? from_int((int32_t)i) : from_double((double)i);
}

// Passes a failure on to the caller.
#define TRY(expression)            \
    ({                             \
        Value try_ = (expression); \
        if (is_exception(try_))    \
            return try_;           \
        try_;                      \
    })
// For operations that give true, false or a failure.
#define TRY_BOOL(expression) is_true(TRY(expression))

// The arguments of a call. In a call to an Entry, the three words below `items` hold new.target (undefined
// in a plain call), the callee and the receiver. The callee does not write to any of them.
typedef struct {
    Value *items;
    uint32_t count;
} Args;

enum { ARGS_NEW_TARGET = -3, ARGS_CALLEE = -2, ARGS_RECEIVER = -1, ARGS_HEADER_WORDS = 3 };

static inline Value arg(Args args, uint32_t index)
{
    return index < args.count ? args.items[index] : VALUE_UNDEFINED;
}
static inline Value args_new_target(Args args) { return args.items[ARGS_NEW_TARGET]; }
static inline void *args_callee(Args args) { return as_pointer(args.items[ARGS_CALLEE]); }

// How every callable is entered. The caller has checked the stack and entered the callee's realm.
typedef Value (*Entry)(Isolate *iso, Value receiver, Args args);
