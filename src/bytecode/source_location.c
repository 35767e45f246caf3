// source_location.c: from positions in a source to lines and columns.
#include <stdlib.h>

#include "base/reserve.h"
#include "bytecode/unit_internal.h"
#include "unicode/unicode.h"

static uint32_t line_end(Text source, uint32_t position)
{
    while (position < source.length && !unicode_is_line_terminator(text_at(source, position)))
        position++;
    return position;
}

// Past the source's length if the line that starts at `start` is the last.
static uint32_t next_line_start(Text source, uint32_t start)
{
    uint32_t end = line_end(source, start);
    bool is_pair =
        end + 1 < source.length && text_at(source, end) == '\r' && text_at(source, end + 1) == '\n';
    return end + 1 + is_pair;
}

SourceLocation source_locate(Text source, uint32_t position)
{
    position = MIN(position, source.length);
    uint32_t line = 0, start = 0;
    for (uint32_t next; (next = next_line_start(source, start)) <= position; start = next)
        line++;
    return (SourceLocation){line, position - start, start, line_end(source, start)};
}

static const LineTable *line_table(Unit *unit)
{
    if (unit->lines)
        return unit->lines;
    uint32_t count = source_locate(unit->source, unit->source.length).line + 1;
    LineTable *table = realloc_with_reserve(NULL, sizeof(LineTable) + count * sizeof(uint32_t)), *none = NULL;
    table->count = count;
    for (uint32_t line = 0, start = 0; line < count; start = next_line_start(unit->source, start))
        table->starts[line++] = start;
    if (!atomic_compare_exchange_strong(&unit->lines, &none, table))
        free(table);
    return unit->lines;
}

SourceLocation unit_locate(Unit *unit, uint32_t position)
{
    const LineTable *table = line_table(unit);
    uint32_t line = 0;
    for (uint32_t high = table->count; line + 1 < high;) {
        uint32_t middle = (line + high) / 2;
        *(table->starts[middle] <= position ? &line : &high) = middle;
    }
    uint32_t start = table->starts[line];
    // A line break is at most two units long, and minified lines are too long to search from their start.
    uint32_t near_end =
        line + 1 < table->count ? MAX(table->starts[line + 1], start + 2) - 2 : unit->source.length;
    return (SourceLocation){line, position - start, start, line_end(unit->source, near_end)};
}
