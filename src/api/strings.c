// strings.c: reading and making strings in each encoding.
#include "api/api.h"
#include "base/text_search.h"
#include "unicode/utf.h"

// Null characters after delivering the exception.
static Text text_of(Isolate *iso, String *string)
{
    return api_status(iso, string_flatten(iso, string)) ? flat_text(string) : (Text){0};
}

vt_value vt_string_from_latin1(vt_isolate *isolate, const uint8_t *bytes, size_t length)
{
    API_ENTER(isolate);
    return api_handle(iso, length > UINT32_MAX ? throw_invalid_string_length(iso)
                                               : string_from_text(iso, text_latin1(bytes, length)));
}

vt_value vt_string_concat(vt_isolate *isolate, vt_value left, vt_value right)
{
    API_ENTER(isolate);
    return api_handle(iso, string_concat(iso, UNWRAP_STRING(left), UNWRAP_STRING(right)));
}

vt_value vt_string_intern(vt_isolate *isolate, vt_value string)
{
    API_ENTER(isolate);
    return api_handle(iso, string_intern(iso, UNWRAP_STRING(string)));
}

vt_string_view vt_string_get_view(vt_isolate *isolate, vt_value string)
{
    API_ENTER(isolate);
    Text text = text_of(iso, UNWRAP_STRING(string));
    return (vt_string_view){text.chars, text.length, text.is_wide ? VT_UTF16 : VT_LATIN1};
}

bool vt_string_fits_latin1(vt_isolate *isolate, vt_value string)
{
    API_ENTER(isolate);
    String *s = UNWRAP_STRING(string);
    return !(s->cell.flags & STRING_WIDE) || text_fits_latin1(text_of(iso, s));
}

size_t vt_string_utf8_length(vt_isolate *isolate, vt_value string)
{
    API_ENTER(isolate);
    Text text = text_of(iso, UNWRAP_STRING(string));
    return text.length ? text_utf8_size(text) : 0;
}

size_t vt_string_write(vt_isolate *isolate, vt_value string, size_t start, vt_encoding encoding, void *out,
                       size_t capacity, size_t *units_read)
{
    API_ENTER(isolate);
    Text text = text_of(iso, UNWRAP_STRING(string));
    uint32_t read = 0;
    size_t written = 0;
    if (start < text.length && capacity) {
        text = text_slice(text, (uint32_t)start, text.length);
        if (encoding == VT_UTF8) {
            written = text_to_utf8(text, out, capacity, &read);
        } else {
            written = read = text.length = (uint32_t)MIN(text.length, capacity);
            text_copy(out, encoding == VT_UTF16, text);
        }
    }
    if (units_read)
        *units_read = read;
    return written;
}
