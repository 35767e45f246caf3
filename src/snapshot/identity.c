// identity.c: names the engine's own code and data, wherever it is loaded, and tells one build from another.
#include "base/hash.h"
#include "snapshot/format.h"
#include "vm/collection.h"
#include "vm/elements.h"
#include "vm/execution.h"
#include "vm/property_table.h"

// Of all the engine's sources. The build generates it.
extern const char source_digest[];

const void *const static_cells[STATIC_CELL_COUNT] = {
    &empty_value_array,    &empty_elements,      &guarded_empty_elements,
    &empty_property_table, &empty_ordered_table, &unbreakable_watchpoint,
};

uintptr_t engine_code_anchor(void) { return (uintptr_t)execution.enter; }

static uint64_t absorb_function(uint64_t state, uintptr_t function)
{
    return function ? hash_mix(state ^ (function - engine_code_anchor()), 0x9E3779B97F4A7C15ULL) : state;
}

// Another compiler, other flags or another way of linking moves some of these functions.
uint64_t engine_identity(void)
{
    uint64_t state = stable_hash(source_digest, strlen(source_digest));
    state = absorb_function(state, (uintptr_t)throw_stack_overflow);
    state = absorb_function(state, (uintptr_t)engine_identity);
    for (int id = INTRINSIC_NONE + 1; id < INTRINSIC_COUNT; id++)
        state = absorb_function(state, (uintptr_t)intrinsic_specs[id]->entry);
    for (int id = 0; id < CLASS_COUNT; id++)
        state = absorb_function(state, (uintptr_t)object_classes[id]->gc.finalize);
    return state;
}

uint64_t snapshot_checksum(const uint8_t *bytes, size_t size)
{
    size_t from = offsetof(Header, checksum) + sizeof(uint64_t);
    return stable_hash(bytes + from, size - from);
}
