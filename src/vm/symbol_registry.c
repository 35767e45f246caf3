// symbol_registry.c: the registry is a dictionary that no script can reach.
#include "vm/symbol_registry.h"

#include "base/hash.h"
#include "vm/property.h"

static uint32_t stable_text_hash(Text text)
{
    return (uint32_t)stable_hash(text.chars, (size_t)text.length << text.is_wide) | 1U << 31;
}

Value symbol_for(Isolate *iso, Root root, String *description)
{
    if (is_hole(iso->roots[root]))
        iso->roots[root] = from_cell(object_new_dictionary(iso));
    Object *registry = as_object(iso->roots[root]);
    Key key = TRY_KEY(string_to_key(iso, description));
    Value symbol = TRY(object_get(iso, registry, key));
    if (is_undefined(symbol)) {
        uint8_t flags = root == ROOT_symbol_registry           ? SYMBOL_REGISTERED
                        : root == ROOT_private_symbol_registry ? SYMBOL_PRIVATE
                                                               : 0;
        symbol = from_cell(symbol_new(iso, key_to_value(iso, key), flags));
        // Only these can be weak keys, which a table from a snapshot must find in any isolate.
        if (root == ROOT_host_symbol_registry)
            as_symbol(symbol)->hash = stable_text_hash(flat_text(as_string(as_symbol(symbol)->description)));
        TRY(create_data_property(iso, registry, key, symbol, OR_THROW));
    }
    return symbol;
}
