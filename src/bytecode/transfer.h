// transfer.h: the contents of a code cache.
#pragma once

#include "bytecode/unit_internal.h"

// Gives malloc memory, of which the first `reserved` bytes are left for the caller; null if the stack runs
// out.
uint8_t *transfer_out(const Guard *guard, const Unit *unit, size_t reserved, size_t *size);
// Fills a unit that has only its source and its goal. False if the bytes are malformed.
bool transfer_in(const Guard *guard, Unit *unit, const uint8_t *bytes, size_t size);
