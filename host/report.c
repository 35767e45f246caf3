// report.c: writes an uncaught exception for a person to read.
#include <string.h>

#include "host/text.h"

// Minified code has very long lines, of which only the part around the column is shown.
enum { EXCERPT_BYTES_BEFORE = 100, EXCERPT_BYTES_AFTER = 60 };

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static size_t byte_offset_of_column(vt_utf8 line, uint32_t column)
{
    size_t offset = 0;
    for (uint32_t units = 0; units < column && offset < line.length;) {
        units += (unsigned char)line.bytes[offset] >= 0xF0 ? 2 : 1;
        do
            offset++;
        while (is_continuation(line.bytes[offset]));
    }
    return offset;
}

static void write_excerpt(vt_utf8 line, uint32_t column)
{
    size_t caret = byte_offset_of_column(line, column);
    size_t start = caret > EXCERPT_BYTES_BEFORE ? caret - EXCERPT_BYTES_BEFORE : 0;
    size_t end = line.length - caret > EXCERPT_BYTES_AFTER ? caret + EXCERPT_BYTES_AFTER : line.length;
    while (is_continuation(line.bytes[start]))
        start++;
    while (is_continuation(line.bytes[end]))
        end++;
    fprintf(stderr, "%s%.*s%s\n", start ? "..." : "", (int)(end - start), line.bytes + start,
            end < line.length ? "..." : "");

    char indent[EXCERPT_BYTES_BEFORE + 1] = {0};
    for (size_t i = start, width = 0; i < caret; i++) {
        if (!is_continuation(line.bytes[i]))
            indent[width++] = line.bytes[i] == '\t' ? '\t' : ' ';
    }
    fprintf(stderr, "%s%s^\n", start ? "   " : "", indent);
}

static void write_location(vt_isolate *iso, vt_message message)
{
    vt_location location;
    if (vt_message_location(iso, message, &location) != VT_YES)
        return;
    if (vt_is_undefined(location.script_name))
        fputs("<anonymous>", stderr);
    else if (!vt_host_write(iso, location.script_name, stderr))
        return;
    fprintf(stderr, ":%d:%u\n", location.line, location.column + 1);
    vt_utf8 line = vt_to_utf8(iso, location.source_line);
    if (line.bytes)
        write_excerpt(line, location.column);
    vt_utf8_dispose(line);
}

// `stack` starts with the name and message that the error had when it was made. Those that it has now are
// written instead, if they differ.
static void write_stack(vt_isolate *iso, vt_value error, Span heading)
{
    vt_value stack = vt_object_get_named(iso, error, "stack");
    HostText text = {.iso = iso};
    if (stack && vt_is_string(stack) && vt_text_add_value(iso, &text, stack) && vt_text_terminate(&text)) {
        bool has_heading =
            text.length >= heading.length && span_equals((Span){text.bytes, heading.length}, heading);
        const char *frames = strstr(text.bytes + (has_heading ? heading.length : 0), "\n    at ");
        if (frames)
            fputs(frames, stderr);
    }
    vt_text_free(&text);
}

static void write_exception(vt_isolate *iso, vt_value exception)
{
    HostText heading = {.iso = iso};
    if (vt_text_add_value(iso, &heading, exception) && !span_is(text_span(&heading), "[object Object]")) {
        fwrite(text_span(&heading).bytes, 1, heading.length, stderr);
        if (vt_is_object(exception))
            write_stack(iso, exception, text_span(&heading));
    } else {
        vt_host_inspect(iso, exception, stderr);
    }
    vt_text_free(&heading);
}

void vt_host_report_exception(vt_isolate *iso, vt_value exception, vt_message message)
{
    // Describing the exception may run script, and what that throws is of no interest.
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    vt_scope scope = vt_scope_open(iso);
    fflush(stdout);
    if (message)
        write_location(iso, message);
    fputs("Uncaught ", stderr);
    write_exception(iso, exception);
    fputc('\n', stderr);
    vt_scope_close(iso, scope);
    vt_try_end(iso, &ignored);
}
