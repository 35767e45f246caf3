// inspect.h: what the files that show values share. Functions that return false have thrown.
#pragma once

#include "host/text.h"

// Deeper than this, even with no limit, objects are only named. It bounds the native stack that is used.
enum { DEEPEST_INSPECTION = 48 };

typedef struct {
    int depth; // how many levels inside the value are opened
    uint32_t max_items;
    size_t line_width;
    bool colors, shows_hidden, ignores_custom;
} InspectSettings;

#define DEFAULT_INSPECT_SETTINGS ((InspectSettings){.depth = 2, .max_items = 100, .line_width = 80})

bool vt_inspect_value(vt_isolate *iso, HostText *out, vt_value value, InspectSettings settings);
// As console.log joins its arguments, with the first as a format if it is a string.
bool vt_format_arguments(vt_isolate *iso, HostText *out, uint32_t count, const vt_slot *arguments,
                         bool colors);
// As console.table draws an object. `columns` is an array or undefined.
bool vt_format_table(vt_isolate *iso, HostText *out, vt_value rows, vt_value columns);

// An object on its way to text: `base opening entry, entry closing`.
typedef struct {
    HostText base, opening;
    const char *closing;
    TextList entries;
    bool is_list;        // many short entries may be set in columns
    bool has_text_items; // some item is not a number, so columns are aligned to the left
    bool is_deep;        // too much so for one line
} Layout;

void vt_layout_write(HostText *out, const Layout *layout, size_t indent, const InspectSettings *settings);

// What an object is called.
typedef struct {
    HostText constructor, tag; // the tag is empty if it would add nothing
    bool lacks_prototype;
} ClassNames;

bool vt_read_class_names(vt_isolate *iso, vt_value object, ClassNames *names);
// `Constructor(size) [Tag] `. `fallback` stands in where there is no prototype.
void vt_add_class_prefix(HostText *out, const ClassNames *names, const char *fallback, const char *size);
// `[class A extends B]`, `[Function: f]`.
bool vt_add_function_base(vt_isolate *iso, HostText *out, vt_value function, const ClassNames *names);
// Its stack, or in brackets its name and message.
bool vt_add_error_base(vt_isolate *iso, HostText *out, vt_value error, const ClassNames *names);
// Part of a string, in quotes and with escapes.
void vt_add_quoted(HostText *out, vt_string_view text, size_t start, size_t end);
