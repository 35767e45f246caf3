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

// A zeroed writer is empty.
typedef struct {
    VECTOR(uint8_t) bytes;
    Place last;
} PlaceWriter;

// Offsets must rise.
void places_add(Arena *arena, PlaceWriter *writer, Place place);
// Adds `shift` to every offset.
const uint8_t *places_finish(Arena *lasting, const PlaceWriter *writer, uint32_t shift,
                             uint32_t first_position);
// The last place at or before `offset`.
Place places_find(const uint8_t *table, uint32_t offset);
