// encoding.c: `TextEncoder` and `TextDecoder`, as https://encoding.spec.whatwg.org/ has them.
//
// The decoder knows UTF-8, both UTF-16s, and windows-1252, which is what the labels of Latin-1 and ASCII
// mean.
#include <strings.h>

#include "host/text.h"

typedef enum { UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252 } Charset;

// Each list starts with the name.
static const char *const labels[] = {
    [UTF_8] = "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8",
    [UTF_16LE] = "utf-16le utf-16 ucs-2 unicode csunicode iso-10646-ucs-2 unicodefeff",
    [UTF_16BE] = "utf-16be unicodefffe",
    [WINDOWS_1252] =
        ("windows-1252 latin1 iso-8859-1 ascii us-ascii l1 cp1252 x-cp1252 cp819 ibm819 csisolatin1 "
         "iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 iso-ir-100 ansi_x3.4-1968"),
};

// What windows-1252 has from 0x80 to 0x9F.
static const uint16_t windows_signs[] = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

enum { REPLACEMENT = 0xFFFD, BYTE_ORDER_MARK = 0xFEFF, MAX_PENDING_BYTES = 3 };

// All that a decoder remembers. It is kept as two integers in internal fields, and so needs no memory of its
// own.
typedef struct {
    uint8_t pending[MAX_PENDING_BYTES], pending_count; // a character that the last chunk cut short
    uint8_t charset;
    bool is_fatal, keeps_mark, has_begun;
} Decoder;
_Static_assert(sizeof(Decoder) == 2 * sizeof(int32_t), "a decoder fits two fields");

static Decoder load_decoder(const vt_call *call)
{
    int32_t halves[2];
    for (uint32_t i = 0; i < COUNT_OF(halves); i++)
        halves[i] = (int32_t)vt_number_value(vt_object_get_field(call->isolate, call->receiver, i));
    Decoder decoder;
    memcpy(&decoder, halves, sizeof decoder);
    return decoder;
}

static void store_decoder(const vt_call *call, Decoder decoder)
{
    int32_t halves[2];
    memcpy(halves, &decoder, sizeof decoder);
    for (uint32_t i = 0; i < COUNT_OF(halves); i++)
        vt_object_set_field(call->isolate, call->receiver, i, vt_int32_new(call->isolate, halves[i]));
}

// One pass over some bytes. A sequence that is cut short at the end is left unread.
typedef struct {
    const uint8_t *next, *end;
    uint16_t *out;
    bool met_error;
} Pass;

static void replace(Pass *pass, size_t skipped)
{
    pass->met_error = true;
    pass->next += skipped;
    *pass->out++ = REPLACEMENT;
}

static void decode_utf8(Pass *pass)
{
    while (pass->next < pass->end) {
        uint32_t c = *pass->next;
        size_t length = c < 0x80   ? 1
                        : c < 0xC2 ? 0
                        : c < 0xE0 ? 2
                        : c < 0xF0 ? 3
                        : c < 0xF5 ? 4
                                   : 0,
               read = 1;
        // The second byte's range rules out overlong forms, surrogates, and what lies past U+10FFFF.
        uint8_t low = c == 0xE0   ? 0xA0
                      : c == 0xF0 ? 0x90
                                  : 0x80,
                high = c == 0xED   ? 0x9F
                       : c == 0xF4 ? 0x8F
                                   : 0xBF;
        for (c &= length > 1 ? 0x7F >> length : 0x7F; read < length; read++, low = 0x80, high = 0xBF) {
            if (pass->next + read == pass->end)
                return;
            if (pass->next[read] < low || pass->next[read] > high)
                break;
            c = c << 6 | (pass->next[read] & 0x3F);
        }
        if (read != length) {
            replace(pass, read);
            continue;
        }
        if (c > 0xFFFF)
            *pass->out++ = (uint16_t)(0xD800 + ((c - 0x10000) >> 10));
        *pass->out++ = (uint16_t)(c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c);
        pass->next += length;
    }
}

static uint16_t read_unit(const uint8_t *bytes, bool is_big_endian)
{
    return (uint16_t)(bytes[is_big_endian] | bytes[!is_big_endian] << 8);
}

static void decode_utf16(Pass *pass, bool is_big_endian)
{
    while (pass->end - pass->next >= 2) {
        uint16_t unit = read_unit(pass->next, is_big_endian);
        bool is_lead = (unit & 0xFC00) == 0xD800;
        if (is_lead && pass->end - pass->next < 4)
            return;
        uint16_t trail = is_lead ? read_unit(pass->next + 2, is_big_endian) : unit;
        if (is_lead != ((trail & 0xFC00) == 0xDC00)) {
            replace(pass, 2);
            continue;
        }
        *pass->out++ = unit;
        if (is_lead)
            *pass->out++ = trail;
        pass->next += is_lead ? 4 : 2;
    }
}

static void run_pass(Pass *pass, Charset charset)
{
    if (charset == UTF_8)
        decode_utf8(pass);
    else if (charset != WINDOWS_1252)
        decode_utf16(pass, charset == UTF_16BE);
    for (; charset == WINDOWS_1252 && pass->next < pass->end; pass->next++)
        *pass->out++ = *pass->next >> 5 == 0x80 >> 5 ? windows_signs[*pass->next - 0x80] : *pass->next;
}

static bool is_ascii(Span bytes)
{
    uint64_t all = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= bytes.length; i += sizeof word) {
        memcpy(&word, bytes.bytes + i, sizeof word);
        all |= word;
    }
    for (; i < bytes.length; i++)
        all |= (unsigned char)bytes.bytes[i];
    return !(all & 0x8080808080808080);
}

// False after a termination too.
static bool is_all_ascii(vt_isolate *iso, Span bytes)
{
    for (size_t done = 0; done < bytes.length; done += HOST_SLICE_SIZE)
        if (!is_ascii((Span){bytes.bytes + done, slice_of(bytes.length - done)}) ||
            vt_isolate_termination(iso))
            return false;
    return true;
}

static Span name_of(Charset charset) { return (Span){labels[charset], strcspn(labels[charset], " ")}; }

// `units` has room for one more than there are bytes.
static vt_value decode_into(vt_isolate *iso, Decoder *decoder, Span bytes, bool is_last, uint16_t *units)
{
    const uint8_t *start = (const uint8_t *)bytes.bytes, *end = start + bytes.length;
    Pass pass = {start, start, units, false};
    while (pass.end < end) {
        if (vt_isolate_termination(iso))
            return NULL;
        pass.end += slice_of((size_t)(end - pass.end));
        run_pass(&pass, decoder->charset);
    }
    if (is_last && pass.next < pass.end)
        replace(&pass, (size_t)(pass.end - pass.next));
    if (pass.met_error && decoder->is_fatal) {
        Span name = name_of(decoder->charset);
        vt_throw_error(iso, VT_TYPE_ERROR, "The encoded data was not valid for encoding %.*s",
                       (int)name.length, name.bytes);
        return NULL;
    }
    decoder->pending_count = (uint8_t)(pass.end - pass.next);
    memcpy(decoder->pending, pass.next, decoder->pending_count);
    size_t count = (size_t)(pass.out - units);
    bool drops_mark = count && units[0] == BYTE_ORDER_MARK && !decoder->has_begun && !decoder->keeps_mark;
    decoder->has_begun |= count > 0;
    return vt_string_from_utf16(iso, units + drops_mark, count - drops_mark);
}

static vt_value decode(vt_isolate *iso, Decoder *decoder, Span bytes, bool is_last)
{
    if (!decoder->pending_count && (decoder->charset == UTF_8 || decoder->charset == WINDOWS_1252) &&
        is_all_ascii(iso, bytes)) {
        decoder->has_begun |= bytes.length > 0;
        return vt_string_from_latin1(iso, (const uint8_t *)bytes.bytes, bytes.length);
    }
    HostText joined = {.iso = iso}, units = {.iso = iso};
    if (decoder->pending_count) {
        vt_text_add_span(&joined, (Span){(const char *)decoder->pending, decoder->pending_count});
        vt_text_add_span(&joined, bytes);
        bytes = text_span(&joined);
        decoder->pending_count = 0;
    }
    units.failed = joined.failed;
    vt_text_reserve(&units, (bytes.length + 1) * sizeof(uint16_t));
    vt_value string = vt_text_check(iso, &units)
                          ? decode_into(iso, decoder, bytes, is_last, (uint16_t *)units.bytes)
                          : NULL;
    vt_text_free(&joined);
    vt_text_free(&units);
    return string;
}

static bool read_flag(vt_isolate *iso, vt_value options, const char *name, bool *flag)
{
    if (!vt_is_object(options) && !vt_is_undefined(options) && !vt_is_null(options)) {
        vt_throw_error(iso, VT_TYPE_ERROR, "The \"options\" argument must be of type object");
        return false;
    }
    vt_value value = vt_is_object(options) ? vt_object_get_named(iso, options, name) : options;
    *flag = value && vt_to_boolean(value);
    return value;
}

static bool read_input(vt_isolate *iso, vt_value input, Span *bytes)
{
    vt_kind kind = vt_kind_of(input);
    *bytes = span_of("");
    if (kind == VT_TYPED_ARRAY || kind == VT_DATA_VIEW) {
        vt_view_info view = vt_view_describe(input);
        *bytes = view.byte_length ? (Span){view.bytes, view.byte_length} : *bytes;
    } else if (kind == VT_ARRAY_BUFFER || kind == VT_SHARED_ARRAY_BUFFER) {
        size_t size = vt_buffer_size(input);
        *bytes = size ? (Span){vt_buffer_data(iso, input), size} : *bytes;
    } else if (kind != VT_UNDEFINED) {
        vt_throw_error(iso, VT_TYPE_ERROR,
                       "The \"input\" argument must be an instance of ArrayBuffer or ArrayBufferView");
        return false;
    }
    return true;
}

static void decoder_decode(vt_call *call)
{
    bool streams;
    Span bytes;
    if (!read_flag(call->isolate, vt_call_argument(call, 1), "stream", &streams) ||
        !read_input(call->isolate, vt_call_argument(call, 0), &bytes))
        return;
    Decoder decoder = load_decoder(call);
    vt_call_return(call, decode(call->isolate, &decoder, bytes, !streams));
    decoder.has_begun &= streams;
    store_decoder(call, decoder);
}

static bool find_charset(vt_isolate *iso, vt_value label, uint8_t *charset)
{
    static const char spaces[] = " \t\n\f\r";
    HostText text = {.iso = iso};
    if (!vt_text_add_value(iso, &text, label) || !vt_text_terminate(&text)) {
        vt_text_free(&text);
        return false;
    }
    const char *word = text.bytes + strspn(text.bytes, spaces);
    size_t length = strcspn(word, spaces);
    bool is_one_word = word + length + strspn(word + length, spaces) == text.bytes + text.length,
         found = false;
    for (uint8_t i = 0; i < COUNT_OF(labels) && is_one_word && !found; *charset = i++)
        for (const char *known = labels[i]; *known; known += strcspn(known, " "), known += *known == ' ')
            found |= strcspn(known, " ") == length && strncasecmp(known, word, length) == 0;
    if (!found)
        vt_throw_error(iso, VT_RANGE_ERROR, "The \"%.200s\" encoding is not supported", text.bytes);
    vt_text_free(&text);
    return found;
}

static bool require_new(const vt_call *call)
{
    if (vt_is_undefined(vt_call_new_target(call)))
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "Class constructor %s cannot be invoked without 'new'",
                       (const char *)call->data);
    return !vt_is_undefined(vt_call_new_target(call));
}

static void construct_decoder(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value label = vt_call_argument(call, 0), options = vt_call_argument(call, 1);
    Decoder decoder = {.charset = UTF_8};
    if (!require_new(call))
        return;
    store_decoder(call, decoder);
    if ((vt_is_undefined(label) || find_charset(iso, label, &decoder.charset)) &&
        read_flag(iso, options, "fatal", &decoder.is_fatal) &&
        read_flag(iso, options, "ignoreBOM", &decoder.keeps_mark))
        store_decoder(call, decoder);
}

static void decoder_encoding(vt_call *call)
{
    Span name = name_of(load_decoder(call).charset);
    vt_call_return(call, vt_string_from_utf8(call->isolate, name.bytes, name.length));
}

static void decoder_fatal(vt_call *call) { vt_call_return(call, vt_boolean(load_decoder(call).is_fatal)); }
static void decoder_ignore_bom(vt_call *call)
{
    vt_call_return(call, vt_boolean(load_decoder(call).keeps_mark));
}

static void construct_encoder(vt_call *call) { require_new(call); }
static void encoder_encoding(vt_call *call) { vt_call_return(call, vt_string_new(call->isolate, "utf-8")); }

// As many whole characters as fit. Returns the bytes written.
static size_t write_utf8(vt_isolate *iso, vt_value string, uint8_t *out, size_t capacity, size_t *units_read)
{
    size_t written = 0, read = 1;
    for (*units_read = 0; read && written < capacity && !vt_isolate_termination(iso); *units_read += read)
        written += vt_string_write(iso, string, *units_read, VT_UTF8, out + written,
                                   slice_of(capacity - written), &read);
    return written;
}

static void encoder_encode(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value input = vt_call_argument(call, 0),
             string = vt_is_undefined(input) ? vt_string_new(iso, "") : vt_convert(iso, input, VT_TO_STRING);
    size_t size = string ? vt_string_utf8_length(iso, string) : 0;
    vt_value buffer = string ? vt_buffer_new(iso, size) : NULL,
             array = buffer ? vt_view_new(iso, VT_UINT8_ARRAY, buffer, 0, size) : NULL;
    size_t read;
    if (array)
        write_utf8(iso, string, vt_view_describe(array).bytes, size, &read);
    vt_call_return(call, array);
}

static void encoder_encode_into(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    vt_value string = vt_convert(iso, vt_call_argument(call, 0), VT_TO_STRING),
             array = vt_call_argument(call, 1);
    if (!string)
        return;
    if (vt_kind_of(array) != VT_TYPED_ARRAY || vt_view_describe(array).type != VT_UINT8_ARRAY) {
        vt_throw_error(iso, VT_TYPE_ERROR, "The \"dest\" argument must be an instance of Uint8Array");
        return;
    }
    vt_view_info view = vt_view_describe(array);
    size_t read, written = write_utf8(iso, string, view.bytes, view.length, &read);
    vt_value result = vt_object_new(iso);
    if (vt_object_set_named(iso, result, "read", vt_number_new(iso, (double)read)) &&
        vt_object_set_named(iso, result, "written", vt_number_new(iso, (double)written)))
        vt_call_return(call, result);
}

typedef struct {
    vt_method method;
    bool is_getter;
} Member;

static bool define_class(vt_isolate *iso, const char *name, vt_callback construct, size_t count,
                         const Member *members)
{
    vt_template class = vt_function_template_new(
        iso, &(vt_function_options){.callback = construct, .data.pointer = (void *)name});
    vt_function_template_set_name(iso, class, vt_string_new(iso, name));
    vt_object_template_set_field_count(iso, vt_function_template_instance(iso, class),
                                       sizeof(Decoder) / sizeof(int32_t));
    vt_template prototype = vt_function_template_prototype(iso, class);
    for (size_t i = 0; i < count; i++) {
        const vt_method *method = &members[i].method;
        vt_value key = vt_string_new(iso, method->name);
        vt_template function =
            vt_function_template_new(iso, &(vt_function_options){.callback = method->callback,
                                                                 .signature = class,
                                                                 .length = method->length,
                                                                 .is_method = true});
        vt_function_template_set_name(iso, function, key);
        if (members[i].is_getter)
            vt_template_set_accessor(iso, prototype, key, function, NULL, VT_ENUMERABLE | VT_CONFIGURABLE);
        else
            vt_template_set(iso, prototype, key, function, VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE);
    }
    vt_template_set(iso, prototype, vt_symbol_well_known(iso, "toStringTag"), vt_string_new(iso, name),
                    VT_CONFIGURABLE);
    return vt_host_define(iso, vt_host_global(iso), name, vt_template_instantiate(iso, class));
}

bool vt_host_install_encoding(vt_isolate *iso)
{
    static const Member encoder[] = {{{"encode", 0, encoder_encode}, false},
                                     {{"encodeInto", 2, encoder_encode_into}, false},
                                     {{"encoding", 0, encoder_encoding}, true}};
    static const Member decoder[] = {{{"decode", 0, decoder_decode}, false},
                                     {{"encoding", 0, decoder_encoding}, true},
                                     {{"fatal", 0, decoder_fatal}, true},
                                     {{"ignoreBOM", 0, decoder_ignore_bom}, true}};
    static const vt_method functions[] = {{"atob", 1, vt_host_atob}, {"btoa", 1, vt_host_btoa}};
    return define_class(iso, "TextEncoder", construct_encoder, COUNT_OF(encoder), encoder) &&
           define_class(iso, "TextDecoder", construct_decoder, COUNT_OF(decoder), decoder) &&
           vt_object_define_methods(iso, vt_host_global(iso), COUNT_OF(functions), functions, NULL);
}
