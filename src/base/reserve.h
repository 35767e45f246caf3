// reserve.h: address space that the process holds back, so that a script can be ended in good order when the
// system refuses memory. It is never touched, so it costs no real memory.
#pragma once

#include "base/compiler.h"

// Takes it again if it was spent.
void reserve_restore(void);
// Gives it back to the system. False if it is spent already.
bool reserve_spend(void);
// From spending to restoring, every isolate that asks for more memory is past its limit.
bool reserve_is_in_use(void);
// Makes it large enough for requests of this size that cannot fail. False if the system refuses.
MUST_USE bool reserve_cover(size_t size);
// realloc(), for memory that cannot be done without. Spends the reserve if need be.
void *realloc_with_reserve(void *memory, size_t size);
