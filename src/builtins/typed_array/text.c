// text.c: the base64 and hexadecimal methods of Uint8Array.
#include "base/byte_text.h"
#include "base/slices.h"
#include "base/text_search.h"
#include "builtins/typed_array/methods.h"
#include "vm/long_pass.h"

// In the order of their enums. The first is the default.
static const char *const alphabets[] = {"base64", "base64url", NULL};
static const char *const last_chunk_handlings[] = {"loose", "strict", "stop-before-partial", NULL};

static Value get_option(Isolate *iso, Value options, Key key)
{
    if (is_undefined(options))
        return options;
    return is_object(options) ? object_get(iso, as_object(options), key)
                              : throw_type_error(iso, "invalid_argument");
}

// Gives the position of the option among `choices`.
static Value get_choice(Isolate *iso, Value options, Key key, const char *const *choices)
{
    Value v = TRY(get_option(iso, options, key));
    if (is_undefined(v))
        return from_int(0);
    for (int i = 0; is_string(v) && choices[i]; i++)
        if (text_equals_ascii(TRY_TEXT(iso, v), choices[i]))
            return from_int(i);
    return throw_type_error(iso, "invalid option %V", v);
}

static Value require_uint8_array(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = as_object_of(receiver, CLASS_TypedArray);
    return array && array->type == ELEMENT_Uint8
               ? receiver
               : throw_type_error(iso, "Method Uint8Array.prototype.%V called on incompatible receiver %V",
                                  callee_name(args), receiver);
}

typedef struct {
    Text text;
    bool is_hex;
    Base64Alphabet alphabet;
    LastChunk last_chunk;
} Decoding;

static Value read_decoding(Isolate *iso, Args args, Decoding *decoding)
{
    if (!is_string(arg(args, 0)))
        return throw_type_error(iso, "input argument must be a string");
    *decoding =
        (Decoding){.text = TRY_TEXT(iso, args.items[0]), .is_hex = callee_variant(args) == FORMAT_HEX};
    if (decoding->is_hex)
        return VALUE_UNDEFINED;
    decoding->alphabet = as_int(TRY(get_choice(iso, arg(args, 1), KEY(alphabet), alphabets)));
    decoding->last_chunk =
        as_int(TRY(get_choice(iso, arg(args, 1), KEY(lastChunkHandling), last_chunk_handlings)));
    return VALUE_UNDEFINED;
}

static Value decode(Isolate *iso, Decoding decoding, uint8_t *out, size_t room, Decoded *decoded)
{
    *decoded = (Decoded){0};
    for (bool has_more = true; has_more && !decoded->error;) {
        if (guard_should_stop(&iso->guard))
            return poll_interrupts(iso);
        Text rest = text_slice(decoding.text, (uint32_t)decoded->read, decoding.text.length);
        size_t left = room - decoded->written, slice = MIN(left, SLICE_LENGTH);
        Decoded part = decoding.is_hex ? hex_decode(rest, out + decoded->written, slice)
                                       : base64_decode(&iso->guard, rest, decoding.alphabet,
                                                       decoding.last_chunk, out + decoded->written, slice);
        *decoded = (Decoded){decoded->read + part.read, decoded->written + part.written, part.error};
        has_more = slice < left && part.written == slice;
    }
    TRY(poll_if_long(iso, decoding.text.length));
    return decoded->error ? throw_syntax_error(iso, "%s", decoded->error) : VALUE_UNDEFINED;
}

// #sec-uint8array.frombase64
Value uint8_array_from_text(Isolate *iso, Value receiver, Args args)
{
    Decoding decoding;
    Decoded decoded;
    TRY(read_decoding(iso, args, &decoding));
    // More than the text can fill, so that decoding never stops for lack of room.
    size_t room = (decoding.is_hex ? decoding.text.length / 2 : decoding.text.length / 4 * 3) + 3;
    Bytes *bytes = bytes_try_new(iso, room);
    if (!bytes)
        return VALUE_EXCEPTION;
    TRY(decode(iso, decoding, bytes->data, room, &decoded));
    TypedArray *array = as_pointer(TRY(typed_array_new(iso, ELEMENT_Uint8, decoded.written)));
    memcpy(array->data, bytes->data, decoded.written);
    return from_cell(array);
}

// #sec-uint8array.prototype.setfrombase64
Value uint8_array_set_from_text(Isolate *iso, Value receiver, Args args)
{
    Decoding decoding;
    Decoded decoded;
    TRY(require_uint8_array(iso, receiver, args));
    TRY(read_decoding(iso, args, &decoding));
    TypedArray *array = THIS_TYPED_ARRAY();
    TRY(decode(iso, decoding, array->data, typed_array_length(array), &decoded));
    Object *result = plain_object_new(iso);
    TRY(object_add_property(iso, result, KEY(read), from_index(decoded.read), ALL_ATTRIBUTES));
    TRY(object_add_property(iso, result, KEY(written), from_index(decoded.written), ALL_ATTRIBUTES));
    return from_cell(result);
}

// #sec-uint8array.prototype.tobase64
Value uint8_array_to_base64(Isolate *iso, Value receiver, Args args)
{
    TRY(require_uint8_array(iso, receiver, args));
    Base64Alphabet alphabet = as_int(TRY(get_choice(iso, arg(args, 0), KEY(alphabet), alphabets)));
    bool is_padded = !to_boolean(TRY(get_option(iso, arg(args, 0), KEY(omitPadding))));
    const TypedArray *array = THIS_TYPED_ARRAY();
    size_t size = typed_array_length(array);
    void *chars;
    Value result = TRY(string_allocate(iso, base64_length(size, is_padded), false, &chars));
    FOR_EACH_SLICE(start, end, size, &iso->guard)
        base64_encode((uint8_t *)array->data + start, end - start, alphabet, is_padded,
                      (char *)chars + start / 3 * 4);
    KEEP_ALIVE(array);
    TRY(poll_interrupts(iso));
    return result;
}

// #sec-uint8array.prototype.tohex
Value uint8_array_to_hex(Isolate *iso, Value receiver, Args args)
{
    TRY(require_uint8_array(iso, receiver, args));
    const TypedArray *array = THIS_TYPED_ARRAY();
    size_t size = typed_array_length(array);
    void *chars;
    Value result = TRY(string_allocate(iso, 2 * size, false, &chars));
    FOR_EACH_SLICE(start, end, size, &iso->guard)
        hex_encode((uint8_t *)array->data + start, end - start, (char *)chars + 2 * start);
    KEEP_ALIVE(array);
    TRY(poll_interrupts(iso));
    return result;
}
