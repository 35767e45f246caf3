// base64.c: `atob` and `btoa`, as https://html.spec.whatwg.org/#atob has them.
#include "host/text.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Throws if the argument is not Latin-1, and `characters` is then null.
static vt_string_view read_argument(const vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value string =
        vt_host_require_argument(call, "input") ? vt_convert(iso, call->arguments, VT_TO_STRING) : NULL;
    if (string && vt_string_fits_latin1(iso, string))
        return vt_string_get_view(iso, string);
    if (string)
        vt_host_throw_web_error(iso, WEB_INVALID_CHARACTER_ERROR, "Invalid character");
    return (vt_string_view){0};
}

static void return_bytes(vt_call *call, HostText *text)
{
    if (vt_text_check(call->isolate, text))
        vt_call_return(
            call, vt_string_from_latin1(call->isolate, (const uint8_t *)text_span(text).bytes, text->length));
    vt_text_free(text);
}

static void encode(vt_string_view input, size_t start, size_t end, HostText *output)
{
    size_t size = (end - start + 2) / 3 * 4;
    if (!vt_text_reserve(output, size))
        return;
    char *out = output->bytes + output->length;
    output->length += size;
    for (size_t i = start; i < end; i += 3, out += 4) {
        size_t left = end - i;
        uint32_t bits = (uint32_t)view_unit(input, i) << 16 | (left > 1 ? view_unit(input, i + 1) << 8 : 0) |
                        (left > 2 ? view_unit(input, i + 2) : 0);
        out[0] = alphabet[bits >> 18];
        out[1] = alphabet[bits >> 12 & 63];
        out[2] = left > 1 ? alphabet[bits >> 6 & 63] : '=';
        out[3] = left > 2 ? alphabet[bits & 63] : '=';
    }
}

void vt_host_btoa(vt_call *call)
{
    vt_string_view input = read_argument(call);
    if (!input.characters)
        return;
    HostText output = {.iso = call->isolate};
    for (size_t done = 0; done < input.length && !output.failed; done += HOST_SLICE_SIZE)
        encode(input, done, done + slice_of(input.length - done), &output);
    return_bytes(call, &output);
}

// Returns what is wrong with the input, or null.
static const char *decode(vt_string_view input, HostText *output)
{
    enum { SPACE = 64, OTHER };
    uint8_t values[256];
    memset(values, OTHER, sizeof values);
    for (int i = 0; i < SPACE; i++)
        values[(uint8_t)alphabet[i]] = (uint8_t)i;
    values[' '] = values['\t'] = values['\n'] = values['\f'] = values['\r'] = SPACE;

    if (!vt_text_reserve(output, input.length / 4 * 3 + 2))
        return NULL;
    char *out = output->bytes;
    size_t digits = 0, padding = 0;
    for (size_t i = 0, bits = 0; i < input.length; i++) {
        if (!(uint16_t)~i && (output->failed = vt_isolate_termination(output->iso)))
            return NULL;
        uint8_t c = (uint8_t)view_unit(input, i), value = values[c];
        if (value < SPACE && !padding) {
            bits = bits << 6 | value;
            if (digits++ % 4)
                *out++ = (char)(bits >> (-digits % 4 * 2));
        } else if (c == '=') {
            padding++;
        } else if (value != SPACE) {
            return "Invalid character";
        }
    }
    output->length = (size_t)(out - output->bytes);
    if (padding && (padding > 2 || (digits + padding) % 4))
        return "Invalid character";
    return digits % 4 == 1 ? "The string to be decoded is not correctly encoded." : NULL;
}

void vt_host_atob(vt_call *call)
{
    vt_string_view input = read_argument(call);
    if (!input.characters)
        return;
    HostText output = {.iso = call->isolate};
    const char *fault = decode(input, &output);
    if (fault) {
        vt_text_free(&output);
        vt_host_throw_web_error(call->isolate, WEB_INVALID_CHARACTER_ERROR, fault);
    } else {
        return_bytes(call, &output);
    }
}
