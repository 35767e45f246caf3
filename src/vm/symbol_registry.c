// symbol_registry.c: the registry is a dictionary that no script can reach.
#include "vm/symbol_registry.h"

#include "vm/property.h"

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
        TRY(create_data_property(iso, registry, key, symbol, OR_THROW));
    }
    return symbol;
}
