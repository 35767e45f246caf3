// cell.h: making cells, storing into them, and the plain containers.
#pragma once

#include "vm/isolate.h"

// The references of a struct, which must be adjacent words.
typedef struct {
    uint8_t first_word, count;
} References;
#define REFERENCES(Type, first, last)                                                     \
    {                                                                                     \
        offsetof(Type, first) / 8, (offsetof(Type, last) - offsetof(Type, first)) / 8 + 1 \
    }

// How the collector treats a kind of cell or a class of object. Any member may be zero.
typedef struct {
    References references;
    void (*trace)(void *cell, Tracer *tracer);    // for what `references` does not cover
    void (*clear_weak)(Isolate *iso, void *cell); // after trace_defer_weak()
    void (*finalize)(Isolate *iso, void *cell);   // after heap_add_finalizer()
    // The slots between two addresses, for the cards of a large cell.
    void (*trace_range)(void *cell, void *from, void *to, Tracer *tracer);
} CellInfo;

#define AS_CELL_INFO(name) extern const CellInfo name##_cell;
CELL_KINDS(AS_CELL_INFO)

static ALWAYS_INLINE void *cell_new(Isolate *iso, CellKind kind, size_t size)
{
    Cell *cell = heap_alloc(&iso->heap, size);
    cell->kind = kind;
    return cell;
}

// For sizes that a script picks. Null on failure, with nothing thrown: see throw_allocation_failure().
MUST_USE static ALWAYS_INLINE void *cell_try_new(Isolate *iso, CellKind kind, size_t size)
{
    Cell *cell = heap_try_alloc(&iso->heap, size);
    if (cell)
        cell->kind = kind;
    return cell;
}

// A RangeError if `size` alone is over the limit; otherwise terminates the script.
COLD Value throw_allocation_failure(Isolate *iso, size_t size);

// `slot` lies in `owner`.
static ALWAYS_INLINE void store_value(Isolate *iso, void *owner, Value *slot, Value value)
{
    *slot = value;
    heap_barrier(&iso->heap, owner, slot, value.bits);
}

// owner->field = value with the barrier, for a Value, a Key or a pointer to a cell.
#define STORE(iso, owner, field, value)                   \
    do {                                                  \
        __typeof__((owner)->field) stored_ = (value);     \
        __typeof__(owner) owner_ = (owner);               \
        __typeof__(stored_) *slot_ = &owner_->field;      \
        uint64_t word_;                                   \
        *slot_ = stored_;                                 \
        memcpy(&word_, slot_, sizeof word_);              \
        heap_barrier(&(iso)->heap, owner_, slot_, word_); \
    } while (0)

// A fixed number of words, `cell.aux` of them, that start as holes.
typedef struct {
    Cell cell;
    Value items[];
} ValueArray;

extern const ValueArray empty_value_array;

// For a count that the engine bounds.
static ALWAYS_INLINE ValueArray *value_array_new(Isolate *iso, uint32_t count)
{
    ValueArray *array = cell_new(iso, CELL_ValueArray, sizeof(ValueArray) + count * sizeof(Value));
    array->cell.aux = count;
    return array;
}

// Null after throwing.
MUST_USE ValueArray *value_array_try_new(Isolate *iso, size_t count);
static inline uint32_t value_array_count(const ValueArray *array) { return array->cell.aux; }

// A struct that is a Cell followed only by Values and pointers to cells needs no kind of its own. Its
// `subkind` and `flags` are free to use.
#define RECORD_NEW(iso, Type) ((Type *)value_array_new(iso, sizeof(Type) / sizeof(Value) - 1))

// Memory with no references, freed by the collector.
typedef struct {
    Cell cell;
    _Alignas(8) uint8_t data[];
} Bytes;

// Zeroed. Null after throwing.
MUST_USE Bytes *bytes_try_new(Isolate *iso, size_t size);
