// identifiers.c: which code points may stand in an identifier.
#include "unicode/tables.h"
#include "unicode/unicode.h"

#include "unicode/generated/identifiers.inc"

bool unicode_is_id_start(uint32_t c)
{
    if (c < 0x80)
        return ascii_is_letter(c) || c == '$' || c == '_';
    return boundaries_contain(id_start_boundaries, ARRAY_LENGTH(id_start_boundaries), c);
}

bool unicode_is_id_continue(uint32_t c)
{
    if (c < 0x80)
        return ascii_is_digit(c) || unicode_is_id_start(c);
    return boundaries_contain(id_continue_boundaries, ARRAY_LENGTH(id_continue_boundaries), c);
}
