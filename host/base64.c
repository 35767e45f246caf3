// base64.c: `atob` and `btoa`, as https://html.spec.whatwg.org/#atob has them.
#include "host/text.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Reads the argument as bytes. Throws if it is not Latin-1.
static bool read_bytes(const vt_call *call, HostText *bytes, const char *name)
{
    vt_isolate *iso = call->isolate;
    vt_value string =
        vt_host_require_argument(call, name) ? vt_convert(iso, call->arguments, VT_TO_STRING) : NULL;
    if (!string)
        return false;
    if (!vt_string_fits_latin1(iso, string)) {
        vt_host_throw_web_error(iso, WEB_INVALID_CHARACTER_ERROR, "Invalid character");
        return false;
    }
    if (vt_text_reserve(bytes, vt_string_length(string)))
        bytes->length =
            vt_string_write(iso, string, 0, VT_LATIN1, bytes->bytes, vt_string_length(string), NULL);
    return vt_text_check(iso, bytes);
}

static void encode(const uint8_t *bytes, size_t size, char *out)
{
    for (size_t i = 0; i < size; i += 3, out += 4) {
        size_t left = size - i;
        uint32_t bits =
            (uint32_t)bytes[i] << 16 | (left > 1 ? bytes[i + 1] << 8 : 0) | (left > 2 ? bytes[i + 2] : 0);
        out[0] = alphabet[bits >> 18];
        out[1] = alphabet[bits >> 12 & 63];
        out[2] = left > 1 ? alphabet[bits >> 6 & 63] : '=';
        out[3] = left > 2 ? alphabet[bits & 63] : '=';
    }
}

void vt_host_btoa(vt_call *call)
{
    HostText input = {0}, output = {0};
    if (read_bytes(call, &input, "input")) {
        size_t length = (input.length + 2) / 3 * 4;
        if (vt_text_reserve(&output, length))
            encode((const uint8_t *)input.bytes, input.length, output.bytes);
        if (vt_text_check(call->isolate, &output))
            vt_call_return(call, vt_string_from_latin1(call->isolate, (const uint8_t *)output.bytes, length));
    }
    vt_text_free(&input);
    vt_text_free(&output);
}

// In place. Returns what is wrong, or null.
static const char *decode(uint8_t *bytes, size_t *size)
{
    enum { SPACE = 64, OTHER };
    uint8_t values[256];
    memset(values, OTHER, sizeof values);
    for (int i = 0; i < SPACE; i++)
        values[(uint8_t)alphabet[i]] = (uint8_t)i;
    values[' '] = values['\t'] = values['\n'] = values['\f'] = values['\r'] = SPACE;

    size_t digits = 0, padding = 0, written = 0;
    for (size_t i = 0, bits = 0; i < *size; i++) {
        uint8_t value = values[bytes[i]];
        if (value < SPACE && !padding) {
            bits = bits << 6 | value;
            if (digits++ % 4)
                bytes[written++] = (uint8_t)(bits >> (-digits % 4 * 2));
        } else if (bytes[i] == '=') {
            padding++;
        } else if (value != SPACE) {
            return "Invalid character";
        }
    }
    *size = written;
    if (padding && (padding > 2 || (digits + padding) % 4))
        return "Invalid character";
    return digits % 4 == 1 ? "The string to be decoded is not correctly encoded." : NULL;
}

void vt_host_atob(vt_call *call)
{
    HostText text = {0};
    if (read_bytes(call, &text, "input")) {
        const char *fault = decode((uint8_t *)text.bytes, &text.length);
        if (fault)
            vt_host_throw_web_error(call->isolate, WEB_INVALID_CHARACTER_ERROR, fault);
        else
            vt_call_return(call,
                           vt_string_from_latin1(call->isolate, (const uint8_t *)text.bytes, text.length));
    }
    vt_text_free(&text);
}
