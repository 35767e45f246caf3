// strings.c: making and reading strings in each of the three encodings.
#include "api/napi/env.h"
#include "base/text_search.h"
#include "unicode/utf.h"

static size_t measure(const void *characters, size_t length, vt_encoding encoding)
{
    if (length != NAPI_AUTO_LENGTH)
        return length;
    if (encoding != VT_UTF16)
        return strlen(characters);
    for (length = 0; ((const uint16_t *)characters)[length];)
        length++;
    return length;
}

inline vt_value env_string(napi_env env, const void *characters, size_t length, vt_encoding encoding)
{
    length = measure(characters, length, encoding);
    if (length == 0)
        return atom_handle(env, ATOM_empty);
    return encoding == VT_UTF8     ? vt_string_from_utf8(env->isolate, characters, length)
           : encoding == VT_LATIN1 ? vt_string_from_latin1(env->isolate, characters, length)
                                   : vt_string_from_utf16(env->isolate, characters, length);
}

// Node throws nothing for a string that is too long.
#define REQUIRE_LENGTH_FITS(length) \
    REQUIRE((length) == NAPI_AUTO_LENGTH || (length) <= MAX_STRING_LENGTH, napi_generic_failure)

static ALWAYS_INLINE napi_status create_string(napi_env env, const void *characters, size_t length,
                                               vt_encoding encoding, bool is_key, napi_value *result)
{
    ENV_ENTER(result && is_valid_text(characters, length));
    REQUIRE_LENGTH_FITS(length);
    vt_value string = env_string(env, characters, length, encoding);
    return env_give(env, string && is_key ? vt_string_intern(isolate, string) : string, result);
}

static NOINLINE napi_status flatten(napi_env env, napi_value string)
{
    ENV_ENTER(true);
    return env_done(env, vt_string_get_view(isolate, local(string)).characters);
}

// Adds a terminator, for which `capacity` has room.
static ALWAYS_INLINE size_t write_text(Text text, vt_encoding encoding, void *out, size_t capacity)
{
    size_t length = MIN(text.length, capacity - 1);
    if (encoding == VT_UTF8)
        length = text_to_utf8(text, out, capacity - 1, NULL);
    else
        text_copy(out, encoding == VT_UTF16, text_slice(text, 0, (uint32_t)length));
    if (encoding == VT_UTF16)
        ((uint16_t *)out)[length] = 0;
    else
        ((char *)out)[length] = 0;
    return length;
}

static ALWAYS_INLINE napi_status read_string(napi_env env, napi_value string, vt_encoding encoding, void *out,
                                             size_t capacity, size_t *result)
{
    ENV_CHECK(string);
    REQUIRE(is_string(value_of(string)), napi_string_expected);
    REQUIRE(out || result, napi_invalid_arg);
    if (!string_is_flat(as_string(value_of(string))))
        REQUIRE_OK(flatten(env, string));
    Text text = flat_text(as_string(value_of(string)));
    size_t length = out                   ? (capacity > 0 ? write_text(text, encoding, out, capacity) : 0)
                    : encoding == VT_UTF8 ? text_utf8_size(text)
                                          : text.length;
    SET_OPTIONAL(result, length);
    return env_status(env, napi_ok);
}

#define DEFINE_STRING_FUNCTIONS(Unit, encoding, create, create_key, read)                           \
    napi_status create(napi_env env, const Unit *characters, size_t length, napi_value *result)     \
    {                                                                                               \
        return create_string(env, characters, length, encoding, false, result);                     \
    }                                                                                               \
    napi_status create_key(napi_env env, const Unit *characters, size_t length, napi_value *result) \
    {                                                                                               \
        return create_string(env, characters, length, encoding, true, result);                      \
    }                                                                                               \
    napi_status read(napi_env env, napi_value string, Unit out[], size_t capacity, size_t *result)  \
    {                                                                                               \
        return read_string(env, string, encoding, out, capacity, result);                           \
    }

DEFINE_STRING_FUNCTIONS(char, VT_UTF8, napi_create_string_utf8, node_api_create_property_key_utf8,
                        napi_get_value_string_utf8)
DEFINE_STRING_FUNCTIONS(char, VT_LATIN1, napi_create_string_latin1, node_api_create_property_key_latin1,
                        napi_get_value_string_latin1)
DEFINE_STRING_FUNCTIONS(char16_t, VT_UTF16, napi_create_string_utf16, node_api_create_property_key_utf16,
                        napi_get_value_string_utf16)

static void release_characters(void *finalization) { finalization_post(finalization, true); }

static napi_status create_external(napi_env env, Finalizer finalizer, size_t length, vt_encoding encoding,
                                   napi_value *result, bool *is_copied)
{
    ENV_ENTER(result && is_valid_text(finalizer.data, length));
    vt_string_view text = {finalizer.data, measure(finalizer.data, length, encoding), encoding};
    REQUIRE_LENGTH_FITS(text.length);
    Finalization *finalization = finalizer.callback ? finalization_new(env, finalizer, text.length) : NULL;
    REQUIRE(finalization || !finalizer.callback, napi_generic_failure);
    SET_OPTIONAL(is_copied, false);
    return env_give(env,
                    vt_string_external(isolate, text, finalization ? release_characters : NULL, finalization),
                    result);
}

napi_status node_api_create_external_string_latin1(napi_env env, char *characters, size_t length,
                                                   napi_finalize finalize, void *hint, napi_value *result,
                                                   bool *is_copied)
{
    return create_external(env, (Finalizer){finalize, characters, hint}, length, VT_LATIN1, result,
                           is_copied);
}

napi_status node_api_create_external_string_utf16(napi_env env, char16_t *characters, size_t length,
                                                  napi_finalize finalize, void *hint, napi_value *result,
                                                  bool *is_copied)
{
    return create_external(env, (Finalizer){finalize, characters, hint}, length, VT_UTF16, result, is_copied);
}
