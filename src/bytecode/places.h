// places.h: the table from instructions that can throw to places in the source.
//
// It is a run of variable-length integers, with an entry wherever the place changes. It is read only for
// errors and stack traces, so it is built to be small.
#pragma once

#include "base/vector.h"

typedef struct {
    uint32_t offset;   // of the first instruction that it covers
    uint32_t position; // in the source
    // What that one instruction calls, constructs or iterates. Empty if there is nothing to say.
    uint32_t operand_start, operand_end;
} Place;

// Where decoding can start, so that a search in a huge function is short.
typedef struct {
    uint32_t offset, position; // of the entry before it
    uint32_t index;            // in the bytes
} PlaceCheckpoint;

typedef struct PlaceTable {
    uint32_t shift;          // to add to every offset
    uint32_t first_position; // for what precedes all entries
    uint32_t checkpoint_count;
    PlaceCheckpoint checkpoints[]; // then the bytes
} PlaceTable;

// A zeroed writer is empty.
typedef struct {
    VECTOR(uint8_t) bytes;
    VECTOR(PlaceCheckpoint) checkpoints;
    Place last;
} PlaceWriter;

// In bytes, of the finished table.
static inline uint32_t places_size(const PlaceWriter *writer)
{
    return (uint32_t)(sizeof(PlaceTable) + writer->checkpoints.count * sizeof(PlaceCheckpoint)) +
           writer->bytes.count + 1;
}

// Offsets must rise.
void places_add(Arena *arena, PlaceWriter *writer, Place place);
const PlaceTable *places_finish(Arena *lasting, const PlaceWriter *writer, uint32_t shift,
                                uint32_t first_position);
// The last place at or before `offset`.
Place places_find(const PlaceTable *table, uint32_t offset);
