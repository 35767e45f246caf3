// table.c: draws an array, object, Map or Set for console.table.
#include <stdlib.h>

#include "host/inspect.h"

enum { OWN_NAMES = VT_KEYS_ONLY_ENUMERABLE | VT_KEYS_SKIP_SYMBOLS };

// The cells row by row, with the headings first. Functions that return false have thrown.
typedef struct {
    vt_isolate *iso;
    TextList cells;
    size_t column_count;
} Table;

static bool add_label(Table *table, vt_value label)
{
    bool ok = vt_text_add_value(table->iso, &table->cells.text, label);
    vt_list_end_item(&table->cells);
    return ok;
}

static bool add_heading(Table *table, vt_value heading)
{
    table->column_count++;
    return add_label(table, heading);
}

static bool add_cell(Table *table, vt_value value)
{
    if (!value)
        return false;
    bool is_record = vt_is_object(value) && vt_kind_of(value) != VT_ARRAY && !vt_is_callable(value);
    vt_value keys = is_record ? vt_object_keys(table->iso, value, OWN_NAMES) : NULL;
    InspectSettings settings = {
        .depth = keys && vt_array_length(keys) > 2 ? -1 : 0, .max_items = 3, .line_width = SIZE_MAX};
    bool ok = (keys || !is_record) && vt_inspect_value(table->iso, &table->cells.text, value, settings);
    vt_list_end_item(&table->cells);
    return ok;
}

static bool add_blank(Table *table)
{
    vt_list_end_item(&table->cells);
    return true;
}

static bool fill_from_collection(Table *table, vt_value collection)
{
    vt_isolate *iso = table->iso;
    bool are_pairs;
    vt_value items = vt_collection_entries(iso, collection, SIZE_MAX, &are_pairs);
    bool ok = items && add_heading(table, vt_string_new(iso, "(iteration index)")) &&
              (!are_pairs || add_heading(table, vt_string_new(iso, "Key"))) &&
              add_heading(table, vt_string_new(iso, "Values"));
    for (uint32_t i = 0; ok && i < vt_array_length(items); i++) {
        vt_scope scope = vt_scope_open(iso);
        ok = ((are_pairs && i % 2) || add_label(table, vt_number_new(iso, i >> are_pairs))) &&
             add_cell(table, vt_object_get_index(iso, items, i)) && vt_text_check(iso, &table->cells.text);
        vt_scope_close(iso, scope);
    }
    return ok;
}

// Makes each of the keys a property of `names`, whose order is then that of the columns.
static bool note_columns(vt_isolate *iso, vt_value names, vt_value keys)
{
    bool ok = keys;
    for (uint32_t i = 0; ok && i < vt_array_length(keys); i++) {
        vt_value key = vt_object_get_index(iso, keys, i);
        ok = key && vt_object_set(iso, names, key, key);
    }
    return ok;
}

static vt_value find_columns(vt_isolate *iso, vt_value rows, vt_value labels, vt_value chosen,
                             bool *has_values)
{
    vt_value names = vt_object_create(iso, vt_null());
    bool ok = vt_is_undefined(chosen) || note_columns(iso, names, chosen);
    for (uint32_t i = 0; ok && vt_is_undefined(chosen) && i < vt_array_length(labels); i++) {
        vt_scope scope = vt_scope_open(iso);
        vt_value row = vt_object_get(iso, rows, vt_object_get_index(iso, labels, i));
        *has_values |= row && !vt_is_object(row);
        ok = row && (!vt_is_object(row) || note_columns(iso, names, vt_object_keys(iso, row, OWN_NAMES)));
        vt_scope_close(iso, scope);
    }
    return ok ? vt_object_keys(iso, names, OWN_NAMES) : NULL;
}

static bool add_row(Table *table, vt_value label, vt_value row, vt_value columns, bool has_values)
{
    vt_isolate *iso = table->iso;
    bool ok = row && add_label(table, label);
    for (uint32_t i = 0; ok && i < vt_array_length(columns); i++) {
        vt_value key = vt_object_get_index(iso, columns, i);
        vt_property own;
        vt_maybe found = vt_is_object(row) ? vt_object_get_own(iso, row, key, &own) : VT_NO;
        ok = found == VT_YES ? add_cell(table, vt_object_get(iso, row, key))
                             : found == VT_NO && add_blank(table);
    }
    return ok && (!has_values || (vt_is_object(row) ? add_blank(table) : add_cell(table, row)));
}

static bool fill_from_rows(Table *table, vt_value rows, vt_value chosen)
{
    vt_isolate *iso = table->iso;
    bool has_values = false;
    vt_value labels = vt_object_keys(iso, rows, OWN_NAMES);
    vt_value columns = labels ? find_columns(iso, rows, labels, chosen, &has_values) : NULL;
    bool ok = columns && add_heading(table, vt_string_new(iso, "(index)"));
    for (uint32_t i = 0; ok && i < vt_array_length(columns); i++)
        ok = add_heading(table, vt_object_get_index(iso, columns, i));
    ok = ok && (!has_values || add_heading(table, vt_string_new(iso, "Values")));
    for (uint32_t i = 0; ok && i < vt_array_length(labels); i++) {
        vt_scope scope = vt_scope_open(iso);
        vt_value label = vt_object_get_index(iso, labels, i);
        ok = add_row(table, label, vt_object_get(iso, rows, label), columns, has_values) &&
             !vt_isolate_termination(iso) && vt_text_check(iso, &table->cells.text);
        vt_scope_close(iso, scope);
    }
    return ok;
}

static void draw_rule(HostText *out, const Table *table, const size_t *widths, const char *left,
                      const char *middle, const char *right)
{
    for (size_t column = 0; column < table->column_count && !out->failed; column++) {
        text_add(out, column ? middle : left);
        vt_text_repeat(out, "─", widths[column] + 2);
    }
    text_add(out, right);
}

static void draw(HostText *out, const Table *table, size_t *widths)
{
    size_t count = list_count(&table->cells), columns = table->column_count;
    for (size_t i = 0; i < count; i++) {
        size_t width = vt_span_width(vt_list_item(&table->cells, i));
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    draw_rule(out, table, widths, "┌", "┬", "┐\n");
    for (size_t i = 0; i < count && !out->failed; i++) {
        Span cell = vt_list_item(&table->cells, i);
        text_add(out, "│ ");
        vt_text_add_span(out, cell);
        vt_text_repeat(out, " ", widths[i % columns] - vt_span_width(cell) + 1);
        text_add(out, (i + 1) % columns ? "" : "│\n");
        if (i + 1 == columns)
            draw_rule(out, table, widths, "├", "┼", "┤\n");
    }
    draw_rule(out, table, widths, "└", "┴", "┘");
}

bool vt_format_table(vt_isolate *iso, HostText *out, vt_value rows, vt_value columns)
{
    Table table = {.iso = iso, .cells = empty_list(iso)};
    vt_kind kind = vt_kind_of(rows);
    bool is_collection =
        kind == VT_MAP || kind == VT_SET || kind == VT_MAP_ITERATOR || kind == VT_SET_ITERATOR;
    bool ok = is_collection ? fill_from_collection(&table, rows) : fill_from_rows(&table, rows, columns);
    size_t *widths = ok ? calloc(table.column_count, sizeof(size_t)) : NULL;
    out->failed |= !widths || table.cells.text.failed;
    if (!out->failed)
        draw(out, &table, widths);
    free(widths);
    vt_list_free(&table.cells);
    return ok;
}
