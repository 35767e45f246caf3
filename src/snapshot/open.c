// open.c: checks a snapshot's bytes, and makes what all isolates share: its units and the host's addresses.
//
// The checks find accidents. Nothing behind the checksum is verified, so a snapshot is trusted as a program
// is.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/icu.h"
#include "base/reserve.h"
#include "bytecode/unit_image.h"
#include "snapshot/format.h"

void snapshot_fail(SnapshotError *error, SnapshotStatus status, const char *format, ...)
{
    if (error->status != SNAPSHOT_OK)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool snapshot_check(const uint8_t *bytes, size_t size, SnapshotError *error)
{
    Header header = {0};
    if (size)
        memcpy(&header, bytes, MIN(size, sizeof header));
    *error = (SnapshotError){0};
    if (header.magic != SNAPSHOT_MAGIC)
        snapshot_fail(error, SNAPSHOT_DAMAGED, "It is not a snapshot");
    else if (size >= sizeof header && header.engine_identity != engine_identity())
        snapshot_fail(error, SNAPSHOT_OTHER_ENGINE, "The snapshot was made by another build of the engine");
    else if (size < sizeof header || size < header.size)
        snapshot_fail(error, SNAPSHOT_DAMAGED, "The snapshot is truncated");
    else if (size != header.size || header.checksum != snapshot_checksum(bytes, size))
        snapshot_fail(error, SNAPSHOT_DAMAGED, "The snapshot is damaged");
    return error->status == SNAPSHOT_OK;
}

static bool fits_host(const Header *header, HostReferences references, SnapshotError *error)
{
    uint32_t needed = target_count(header, TARGET_HOST);
    if (header->program_identity && header->program_identity != references.program.identity)
        snapshot_fail(error, SNAPSHOT_OTHER_HOST, "The snapshot was made by another program");
    else if (header->uses_icu && !icu_is_available())
        snapshot_fail(error, SNAPSHOT_OTHER_HOST, "The snapshot uses Intl, and ICU is not installed");
    else if (needed > references.count)
        snapshot_fail(error, SNAPSHOT_OTHER_HOST,
                      "The snapshot was made with a longer list of references (by %u)",
                      needed - references.count);
    return error->status == SNAPSHOT_OK;
}

static void fill_addresses(OpenSnapshot *snapshot, HostReferences references)
{
    const Header *header = snapshot->header;
    uintptr_t *addresses = snapshot->addresses;
    addresses[FIXED_ZERO] = addresses[FIXED_ISOLATE] = 0;
    addresses[FIXED_ENGINE_CODE] = engine_code_anchor();
    addresses[FIXED_PROGRAM] = references.program.start;
    addresses[FIXED_SNAPSHOT] = (uintptr_t)header;
    addresses[FIXED_ATOMS] = (uintptr_t)atoms;
    memcpy(addresses + FIXED_FIRST_STATIC_CELL, static_cells, sizeof static_cells);
    for (uint32_t i = 0; i < target_count(header, TARGET_HOST); i++)
        addresses[header->first_target[TARGET_HOST] + i] = (uintptr_t)references.items[i];
    const UnitEntry *units = SECTION_ITEMS(UnitEntry, header, header->units);
    for (uint32_t i = 0; i < header->units.count; i++) {
        Unit *caller = units[i].caller ? snapshot_unit(snapshot, units[i].caller - 1) : NULL;
        addresses[header->first_target[TARGET_UNIT] + i] =
            (uintptr_t)unit_image_open(snapshot->bytes, snapshot->bytes->data + units[i].offset, caller);
    }
}

OpenSnapshot *snapshot_open(SharedBytes *bytes, HostReferences references, SnapshotError *error)
{
    const Header *header = (const Header *)bytes->data;
    if (!snapshot_check(bytes->data, bytes->size, error) || !fits_host(header, references, error))
        return NULL;
    OpenSnapshot *snapshot = realloc_with_reserve(
        NULL, sizeof *snapshot + header->first_target[TARGET_FUNCTION] * sizeof(uintptr_t));
    *snapshot = (OpenSnapshot){.references = 1, .bytes = shared_bytes_retain(bytes), .header = header};
    fill_addresses(snapshot, references);
    return snapshot;
}

void snapshot_release(OpenSnapshot *snapshot)
{
    if (--snapshot->references)
        return;
    for (uint32_t i = 0; i < snapshot->header->units.count; i++)
        unit_release(snapshot_unit(snapshot, i));
    shared_bytes_release(snapshot->bytes);
    free(snapshot);
}

uint32_t snapshot_context_count(const OpenSnapshot *snapshot) { return snapshot->header->parts.count - 1; }
