// source_location.c: from positions in a source to lines and columns.
#include <stdlib.h>

#include "base/slices.h"
#include "bytecode/unit_internal.h"
#include "unicode/unicode.h"

// The table leaves out the lines that start closer than this to one that it has, which keeps it small beside
// the source whatever that holds.
enum { MIN_MARK_DISTANCE = 32 };

static bool continues_line(uint32_t c) { return !unicode_is_line_terminator(c); }

static uint32_t line_end(const Guard *guard, Text source, uint32_t position)
{
    return end_of_run(guard, source, position, continues_line);
}

// Past the source's length if the line that starts at `start` is the last.
static uint32_t next_line_start(const Guard *guard, Text source, uint32_t start)
{
    uint32_t end = line_end(guard, source, start);
    bool is_pair =
        end + 1 < source.length && text_at(source, end) == '\r' && text_at(source, end + 1) == '\n';
    return end + 1 + is_pair;
}

// `limit` is the start of the next mark, or past the source's length.
static SourceLocation locate_from(Text source, LineMark from, uint32_t position, uint32_t limit)
{
    const Guard *guard = &GUARD_UNLIMITED;
    // Minified lines are too long to search. A line break is at most two units long.
    uint32_t far = from.start + MIN_MARK_DISTANCE;
    Text near = text_slice(source, 0, MIN(far + 1, source.length));
    for (uint32_t next; (next = next_line_start(guard, near, from.start)) <= position && next < far;
         from.start = next)
        from.line++;
    uint32_t end = line_end(guard, near, from.start);
    if (end == near.length)
        end = limit > source.length ? source.length : line_end(guard, source, MAX(limit - 2, end));
    return (SourceLocation){from.line, position - from.start, from.start, end};
}

SourceLocation source_locate(const Guard *guard, Text source, uint32_t position)
{
    position = MIN(position, source.length);
    uint32_t line = 0, start = 0;
    for (uint32_t next; (next = next_line_start(guard, source, start)) <= position &&
                        !long_pass_should_stop(guard, position);
         start = next)
        line++;
    return (SourceLocation){line, position - start, start, line_end(guard, source, start)};
}

const LineTable *unit_line_table(const Guard *guard, Unit *unit)
{
    if (unit->lines)
        return unit->lines;
    Text source = unit->source;
    LineTable *table = malloc(sizeof(LineTable) + (source.length / MIN_MARK_DISTANCE + 1) * sizeof(LineMark)),
              *none = NULL;
    if (!table)
        return NULL;
    table->count = 0;
    for (LineMark next = {0}; next.start <= source.length;
         next = (LineMark){next_line_start(guard, source, next.start), next.line + 1}) {
        if (guard_should_stop(guard))
            break;
        if (!table->count || next.start >= table->marks[table->count - 1].start + MIN_MARK_DISTANCE)
            table->marks[table->count++] = next;
    }
    if (guard_should_stop(guard) || !atomic_compare_exchange_strong(&unit->lines, &none, table))
        free(table);
    return unit->lines;
}

SourceLocation unit_locate(Unit *unit, uint32_t position)
{
    const LineTable *table = unit_line_table(&GUARD_UNLIMITED, unit);
    if (!table)
        return source_locate(&GUARD_UNLIMITED, unit->source, position);
    uint32_t low = 0;
    for (uint32_t high = table->count; low + 1 < high;) {
        uint32_t middle = (low + high) / 2;
        *(table->marks[middle].start <= position ? &low : &high) = middle;
    }
    return locate_from(unit->source, table->marks[low], position,
                       low + 1 < table->count ? table->marks[low + 1].start : UINT32_MAX);
}
