// inspect_layout.c: sets an object's entries on one line, in columns, or one to a line, where Node would.
#include <math.h>

#include "host/inspect.h"

enum {
    MAX_UNGROUPED_ENTRIES = 6,
    MAX_COLUMNS = 12,
    SEPARATOR_WIDTH = 2,
    LINE_SLACK = 10,
};

static void break_line(HostText *out, size_t indent)
{
    text_add(out, "\n");
    vt_text_repeat(out, " ", indent);
}

// Aims at a square block, given that a character is 2.5 times as high as wide. One means no columns.
static size_t choose_columns(const TextList *entries, size_t count, size_t indent, size_t line_width)
{
    size_t total = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t width = vt_span_width(vt_list_item(entries, i)) + SEPARATOR_WIDTH;
        total += width;
        widest = width > widest ? width : widest;
    }
    bool are_alike = total > 5 * widest || widest <= 6 + SEPARATOR_WIDTH;
    if (widest * 3 + indent >= line_width || !are_alike)
        return 1;
    double unevenness = sqrt((double)widest - (double)total / (double)list_count(entries));
    double typical = fmax((double)widest - 3 - unevenness, 1);
    double square = floor(sqrt(2.5 * typical * (double)count) / typical + 0.5);
    size_t fitting = (line_width - indent) / widest;
    return (size_t)fmin(fmin(square, (double)fitting), MAX_COLUMNS);
}

static void write_columns(HostText *out, const Layout *layout, size_t count, size_t columns, size_t indent)
{
    size_t widths[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t width = vt_span_width(vt_list_item(&layout->entries, i));
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    for (size_t i = 0; i < count; i++) {
        Span entry = vt_list_item(&layout->entries, i);
        size_t padding = widths[i % columns] - vt_span_width(entry);
        if (i % columns == 0) {
            text_add(out, i ? "," : "");
            break_line(out, indent);
        }
        vt_text_repeat(out, " ", layout->has_text_items ? 0 : padding);
        vt_text_add_span(out, entry);
        if ((i + 1) % columns && i + 1 < count) {
            text_add(out, ", ");
            vt_text_repeat(out, " ", layout->has_text_items ? padding : 0);
        }
    }
}

static bool fits_one_line(const Layout *layout, size_t indent, size_t line_width)
{
    Span all = text_span(&layout->entries.text), base = text_span(&layout->base);
    if (layout->is_deep || span_has(all, "\n") || span_has(base, "\n"))
        return false;
    size_t frame = indent + vt_span_units(base) + vt_span_units(text_span(&layout->opening)) + LINE_SLACK;
    return frame + list_count(&layout->entries) * SEPARATOR_WIDTH + vt_span_units(all) <= line_width;
}

void vt_layout_write(HostText *out, const Layout *layout, size_t indent, const InspectSettings *settings)
{
    size_t count = list_count(&layout->entries);
    size_t grouped = count - (count > settings->max_items); // the last then says how many more there are
    size_t columns = layout->is_list && count > MAX_UNGROUPED_ENTRIES
                         ? choose_columns(&layout->entries, grouped, indent, settings->line_width)
                         : 1;
    bool is_one_line = columns <= 1 && fits_one_line(layout, indent, settings->line_width);
    vt_text_add_span(out, text_span(&layout->base));
    text_add(out, layout->base.length ? " " : "");
    vt_text_add_span(out, text_span(&layout->opening));
    if (columns > 1)
        write_columns(out, layout, grouped, columns, indent + 2);
    for (size_t i = columns > 1 ? grouped : 0; i < count; i++) {
        text_add(out, i ? "," : "");
        if (is_one_line)
            text_add(out, " ");
        else
            break_line(out, indent + 2);
        vt_text_add_span(out, vt_list_item(&layout->entries, i));
    }
    if (is_one_line)
        text_add(out, count ? " " : "  ");
    else
        break_line(out, indent);
    text_add(out, layout->closing);
}
