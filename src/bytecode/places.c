// places.c: encodes and decodes the table of places.
//
// The table starts with the shift of its offsets and a position for whatever precedes its entries. An entry
// is (offset delta + 1) * 2 + whether it has an operand, the position's delta, and maybe the operand's start,
// relative to the position, and its length. A zero ends the table.
#include "bytecode/places.h"

enum { MAX_NUMBER_BYTES = 5, MAX_ENTRY_BYTES = 4 * MAX_NUMBER_BYTES };

static uint8_t *write_number(uint8_t *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static uint32_t read_number(const uint8_t **in)
{
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

// Small differences of either sign become small numbers.
static uint32_t fold_sign(uint32_t difference) { return difference << 1 ^ -(difference >> 31); }
static uint32_t unfold_sign(uint32_t folded) { return folded >> 1 ^ -(folded & 1); }

void places_add(Arena *arena, PlaceWriter *writer, Place place)
{
    bool has_operand = place.operand_end > place.operand_start;
    if (!has_operand && place.position == writer->last.position && writer->bytes.count)
        return;
    ARENA_RESERVE(arena, &writer->bytes, MAX_ENTRY_BYTES);
    uint8_t *out = writer->bytes.items + writer->bytes.count;
    out = write_number(out, (place.offset - writer->last.offset + 1) * 2 + has_operand);
    out = write_number(out, fold_sign(place.position - writer->last.position));
    if (has_operand) {
        out = write_number(out, fold_sign(place.operand_start - place.position));
        out = write_number(out, place.operand_end - place.operand_start);
    }
    writer->bytes.count = (uint32_t)(out - writer->bytes.items);
    writer->last = place;
}

const uint8_t *places_finish(Arena *lasting, const PlaceWriter *writer, uint32_t shift,
                             uint32_t first_position)
{
    uint8_t header[2 * MAX_NUMBER_BYTES];
    size_t header_size = (size_t)(write_number(write_number(header, shift), first_position) - header);
    uint8_t *table = arena_alloc(lasting, header_size + writer->bytes.count + 1);
    memcpy(table, header, header_size);
    if (writer->bytes.count)
        memcpy(table + header_size, writer->bytes.items, writer->bytes.count);
    return table;
}

Place places_find(const uint8_t *table, uint32_t offset)
{
    Place next = {.offset = read_number(&table)};
    Place found = {.position = read_number(&table)};
    for (uint32_t head; (head = read_number(&table)); found = next) {
        next.offset += head / 2 - 1;
        if (next.offset > offset)
            break;
        next.position += unfold_sign(read_number(&table));
        next.operand_start = head & 1 ? next.position + unfold_sign(read_number(&table)) : 0;
        next.operand_end = head & 1 ? next.operand_start + read_number(&table) : 0;
    }
    return found;
}
