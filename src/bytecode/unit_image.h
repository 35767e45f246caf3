// unit_image.h: a unit as a snapshot holds it: its source and the bytecode of all its functions.
//
// A unit that is opened from an image uses the source and the instructions where they lie, and reads a
// function when that is first needed. Images are trusted: the snapshot's checksum has been checked.
#pragma once

#include "base/shared_bytes.h"
#include "bytecode/unit.h"

struct UnitImage;

// Compiles all that is not compiled yet. The image numbers these distinct functions in their order. Gives
// malloc memory, or null if the guard says to stop or the stack runs out.
uint8_t *unit_image_write(Guard *guard, Unit *unit, FunctionInfo *const *functions, uint32_t count,
                          size_t *size);

// The unit whose code a direct eval ran in; null for other units.
Unit *unit_caller(const Unit *unit);

// `bytes` lies in `owner`, aligned to 8. Gives one reference, and takes its own to `owner` and `caller`.
Unit *unit_image_open(SharedBytes *owner, const uint8_t *bytes, Unit *caller);
// One of the functions that unit_image_write() was given. Cannot fail.
FunctionInfo *unit_image_function(Unit *unit, uint32_t index);

// For unit.c. The first gives null if the stack runs out, and the second takes null.
const Bytecode *unit_image_bytecode(const Guard *guard, Unit *unit, FunctionInfo *function);
void unit_image_free(struct UnitImage *image);
