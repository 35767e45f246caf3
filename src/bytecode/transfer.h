// transfer.h: the contents of a code cache, and the records of a unit's image.
#pragma once

#include "bytecode/unit_image.h"
#include "bytecode/unit_internal.h"

// Gives malloc memory, of which the first `reserved` bytes are left for the caller; null if the stack runs
// out.
uint8_t *transfer_out(const Guard *guard, const Unit *unit, size_t reserved, size_t *size);
// Fills a unit that has only its source and its goal. False if the bytes are malformed.
bool transfer_in(const Guard *guard, Unit *unit, const uint8_t *bytes, size_t size);

typedef struct UnitImage {
    SharedBytes *owner;
    const uint8_t *bytes;
    const uint32_t *offsets;   // of the records, in `bytes`
    _Atomic(void *) records[]; // each null until it is read
} UnitImage;

// Gives malloc memory with the records and then their offsets; null if a function cannot be compiled.
uint8_t *transfer_records_out(Guard *guard, Unit *unit, FunctionInfo *const *functions, uint32_t count,
                              uint32_t *record_count, size_t *size);
// Fills a unit that has only its source, its goal, its caller and its image.
void transfer_unit_record_in(Unit *unit);
