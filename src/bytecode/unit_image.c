// unit_image.c: lays an image out as | header | records | their offsets | source |. transfer.c has the
// records.
#include <stdlib.h>

#include "base/reserve.h"
#include "bytecode/transfer.h"

typedef struct {
    UnitGoal goal;
    uint32_t record_count, records_size; // with the offsets
    uint32_t source_length, is_wide;
} Header;

Unit *unit_caller(const Unit *unit) { return unit->caller; }

uint8_t *unit_image_write(Guard *guard, Unit *unit, FunctionInfo *const *functions, uint32_t count,
                          size_t *size)
{
    Text source = unit->source;
    Header header = {.goal = unit->goal, .source_length = source.length, .is_wide = source.is_wide};
    size_t records_size, source_size = (size_t)source.length << source.is_wide;
    uint8_t *records =
        transfer_records_out(guard, unit, functions, count, &header.record_count, &records_size);
    if (!records)
        return NULL;
    header.records_size = (uint32_t)records_size;
    *size = sizeof header + records_size + source_size;
    uint8_t *bytes = realloc_with_reserve(records, *size);
    memmove(bytes + sizeof header, bytes, records_size);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header + records_size, source.chars, source_size);
    return bytes;
}

Unit *unit_image_open(SharedBytes *owner, const uint8_t *bytes, Unit *caller)
{
    const Header *header = (const Header *)bytes;
    const uint8_t *records = bytes + sizeof *header, *source = records + header->records_size;
    size_t table_size = header->record_count * sizeof(void *);
    UnitImage *image = realloc_with_reserve(NULL, sizeof *image + table_size);
    *image =
        (UnitImage){shared_bytes_retain(owner), records, (const uint32_t *)source - header->record_count};
    memset(image + 1, 0, table_size);

    Guard unlimited = GUARD_UNLIMITED;
    Unit *unit = unit_allocate(&unlimited, text_latin1("", 0), header->goal);
    unit->source = (Text){{source}, header->source_length, header->is_wide};
    unit->image = image;
    if (caller)
        unit_retain(unit->caller = caller);
    transfer_unit_record_in(unit);
    return unit;
}

void unit_image_free(UnitImage *image)
{
    if (image)
        shared_bytes_release(image->owner);
    free(image);
}
