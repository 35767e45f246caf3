// places.c: encodes and decodes the table of places.
//
// An entry is (offset delta + 1) * 2 + whether it has an operand, the position's delta, and maybe the
// operand's start, relative to the position, and its length. A zero ends the table.
#include "bytecode/places.h"

#include "base/varint.h"

enum { MAX_ENTRY_BYTES = 4 * MAX_VARINT_BYTES, BYTES_PER_CHECKPOINT = 512 };

// Small differences of either sign become small numbers.
static uint32_t fold_sign(uint32_t difference) { return difference << 1 ^ -(difference >> 31); }
static uint32_t unfold_sign(uint32_t folded) { return folded >> 1 ^ -(folded & 1); }

void places_add(Arena *arena, PlaceWriter *writer, Place place)
{
    bool has_operand = place.operand_end > place.operand_start;
    if (!has_operand && place.position == writer->last.position && writer->bytes.count)
        return;
    if (writer->bytes.count / BYTES_PER_CHECKPOINT > writer->checkpoints.count)
        ARENA_PUSH(arena, &writer->checkpoints,
                   (PlaceCheckpoint){writer->last.offset, writer->last.position, writer->bytes.count});
    ARENA_RESERVE(arena, &writer->bytes, MAX_ENTRY_BYTES);
    uint8_t *out = writer->bytes.items + writer->bytes.count;
    out = varint_write(out, (place.offset - writer->last.offset + 1) * 2 + has_operand);
    out = varint_write(out, fold_sign(place.position - writer->last.position));
    if (has_operand) {
        out = varint_write(out, fold_sign(place.operand_start - place.position));
        out = varint_write(out, place.operand_end - place.operand_start);
    }
    writer->bytes.count = (uint32_t)(out - writer->bytes.items);
    writer->last = place;
}

const PlaceTable *places_finish(Arena *lasting, const PlaceWriter *writer, uint32_t shift,
                                uint32_t first_position)
{
    uint32_t count = writer->checkpoints.count;
    PlaceTable *table = arena_alloc(lasting, places_size(writer));
    *table = (PlaceTable){shift, first_position, count};
    for (uint32_t i = 0; i < count; i++)
        table->checkpoints[i] = writer->checkpoints.items[i];
    if (writer->bytes.count)
        memcpy(table->checkpoints + count, writer->bytes.items, writer->bytes.count);
    return table;
}

// The last one that comes before `offset`, or zeros.
static PlaceCheckpoint checkpoint_before(const PlaceTable *table, uint32_t offset)
{
    uint32_t count = 0;
    for (uint32_t high = table->checkpoint_count; count < high;) {
        uint32_t middle = (count + high) / 2;
        if (table->checkpoints[middle].offset + table->shift < offset)
            count = middle + 1;
        else
            high = middle;
    }
    return count ? table->checkpoints[count - 1] : (PlaceCheckpoint){0};
}

Place places_find(const PlaceTable *table, uint32_t offset)
{
    PlaceCheckpoint start = checkpoint_before(table, offset);
    const uint8_t *in = (const uint8_t *)(table->checkpoints + table->checkpoint_count) + start.index;
    Place next = {.offset = start.offset + table->shift, .position = start.position};
    Place found = {.position = start.index ? start.position : table->first_position};
    for (uint32_t head; (head = varint_read(&in)); found = next) {
        next.offset += head / 2 - 1;
        if (next.offset > offset)
            break;
        next.position += unfold_sign(varint_read(&in));
        next.operand_start = head & 1 ? next.position + unfold_sign(varint_read(&in)) : 0;
        next.operand_end = head & 1 ? next.operand_start + varint_read(&in) : 0;
    }
    return found;
}
