// properties.c: finds a property by name and unpacks its members.
//
// A list of names has a semicolon after each property and commas between its aliases. A packed set is
// the distances between its boundaries. A packed sequence is the length of the prefix that it shares with
// the one before, its own length, and the remaining code points.
#include "unicode/properties.h"

#include "unicode/tables.h"

typedef struct {
    uint16_t start, length;
} PackedSpan;

#include "unicode/generated/properties.inc"

// The index of the property in the list, or -1.
static int find_name(const char *names, Text name)
{
    for (int index = 0; *names; index += *names++ == ';') {
        uint32_t matched = 0;
        bool equal = true;
        for (; *names != ',' && *names != ';'; names++)
            equal = equal && matched < name.length && text_at(name, matched++) == *names;
        if (equal && matched == name.length)
            return index;
    }
    return -1;
}

static bool open_set(const PackedSpan *sets, int index, UnicodeProperty *property)
{
    if (index < 0)
        return false;
    const char *ranges = packed_sets + sets[index].start;
    *property =
        (UnicodeProperty){.ranges = ranges, .ranges_end = ranges + sets[index].length, .last = UINT32_MAX};
    return true;
}

static bool open_property_of_strings(int index, UnicodeProperty *property)
{
    if (!open_set(emoji_sets, index, property))
        return false;
    property->is_of_strings = true;
    property->sequences = packed_sequences + emoji_sequences[index].start;
    property->sequences_end = property->sequences + emoji_sequences[index].length;
    return true;
}

bool unicode_find_property(Text name, Text value, UnicodeProperty *property)
{
    if (name.length == 0)
        return open_set(category_sets, find_name(category_names, value), property) ||
               open_set(binary_sets, find_name(binary_names, value), property) ||
               open_property_of_strings(find_name(emoji_names, value), property);
    switch (find_name("General_Category,gc;Script,sc;Script_Extensions,scx;", name)) {
    case 0: return open_set(category_sets, find_name(category_names, value), property);
    case 1: return open_set(script_sets, find_name(script_names, value), property);
    case 2: return open_set(script_extension_sets, find_name(script_names, value), property);
    default: return false;
    }
}

bool unicode_property_next_range(UnicodeProperty *property)
{
    if (property->ranges == property->ranges_end)
        return false;
    property->first = property->last + 1 + unpack_number(&property->ranges);
    property->last = property->first + unpack_number(&property->ranges) - 1;
    return true;
}

bool unicode_property_next_sequence(UnicodeProperty *property)
{
    if (property->sequences == property->sequences_end)
        return false;
    uint32_t shared = unpack_number(&property->sequences);
    property->sequence_length = unpack_number(&property->sequences);
    ASSERT(property->sequence_length <= MAX_PROPERTY_SEQUENCE_LENGTH);
    for (uint32_t i = shared; i < property->sequence_length; i++)
        property->sequence[i] = unpack_number(&property->sequences);
    return true;
}
