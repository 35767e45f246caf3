// probe.c: lets a script call any function of Node-API with any arguments, and see all that comes of it.
//
// Functions are found with dlsym(), as Rust addons find them. Their parameters are all words, but for one
// double, and a function ignores the words that it has no parameter for.
#include <dlfcn.h>
#include <string.h>

#include "support.h"

enum { MAX_WORDS = 11, MAX_ITEMS = 24 };

typedef uintptr_t Word;
typedef napi_status WordFunction(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
typedef napi_status DoubleFunction(Word, double, Word);

// Gives [this, data, new.target or null, ...arguments], or throws an argument that is an error.
static napi_value echo(napi_env env, napi_callback_info info)
{
    napi_value items[MAX_ITEMS], array = GET(napi_value, napi_create_array, env);
    size_t count = MAX_ITEMS - 3;
    void *data;
    MUST(napi_get_cb_info(env, info, &count, items + 3, &items[0], &data));
    items[1] = number(env, (double)(Word)data);
    items[2] = GET(napi_value, napi_get_new_target, env, info) ?: GET(napi_value, napi_get_null, env);
    for (uint32_t i = 0; i < count + 3; i++)
        MUST(napi_set_element(env, array, i, items[i]));
    if (GET(bool, napi_is_error, env, items[3]))
        MUST(napi_throw(env, items[3]));
    return array;
}

static napi_value give_nothing(napi_env env, napi_callback_info info) { return NULL; }

static void do_nothing(void) {}

static void announce_finalizer(napi_env env, void *data, void *hint) { SAY("finalized %d", (int)(Word)hint); }

static napi_value field(napi_env env, napi_value object, const char *name)
{
    return GET(bool, napi_has_named_property, env, object, name)
               ? GET(napi_value, napi_get_named_property, env, object, name)
               : NULL;
}

// A BigInt's value, or the address of a typed array's elements. Zero for an absent one.
static Word word_of(napi_env env, napi_value value)
{
    uint64_t word = 0;
    bool is_exact;
    if (value && napi_get_value_bigint_uint64(env, value, &word, &is_exact) != napi_ok)
        MUST(napi_get_typedarray_info(env, value, NULL, NULL, (void **)&word, NULL, NULL));
    return word;
}

static napi_property_descriptor descriptor_of(napi_env env, napi_value row)
{
    return (napi_property_descriptor){
        .utf8name = (const char *)word_of(env, field(env, row, "utf8name")),
        .name = field(env, row, "name"),
        .method = (napi_callback)word_of(env, field(env, row, "method")),
        .getter = (napi_callback)word_of(env, field(env, row, "getter")),
        .setter = (napi_callback)word_of(env, field(env, row, "setter")),
        .value = field(env, row, "value"),
        .attributes = (napi_property_attributes)word_of(env, field(env, row, "attributes")),
        .data = (void *)word_of(env, field(env, row, "data")),
    };
}

// What one word may point to.
typedef union {
    napi_value values[MAX_ITEMS];
    napi_property_descriptor descriptors[MAX_ITEMS];
} Storage;

static Word list_of(napi_env env, napi_value array, char kind, Storage *storage)
{
    for (uint32_t i = 0; i < GET(uint32_t, napi_get_array_length, env, array); i++) {
        napi_value item = GET(napi_value, napi_get_element, env, array, i);
        if (kind == 'a')
            storage->values[i] = item;
        else
            storage->descriptors[i] = descriptor_of(env, item);
    }
    return (Word)storage;
}

// The kinds are those of harness.js.
static Word pass(napi_env env, napi_callback_info info, char kind, napi_value input, Storage *storage)
{
    switch (kind) {
    case 'e': return (Word)env;
    case 'i': return (Word)info;
    case 'v': return (Word)input;
    case 'w': return word_of(env, input);
    case 'a':
    case 'p': return list_of(env, input, kind, storage);
    case 'V': return (Word)memset(storage, 0, sizeof(napi_value));
    default: return 0;
    }
}

// call(name, kinds, inputs, pending): throws `pending` first, unless it is undefined. Replaces the inputs of
// the kind V with the results, and gives {status, code, message, thrown}.
static napi_value call(napi_env env, napi_callback_info info)
{
    char name[64], kinds[MAX_WORDS + 1];
    MUST(napi_get_value_string_utf8(env, argument(env, info, 0), name, sizeof name, NULL));
    MUST(napi_get_value_string_utf8(env, argument(env, info, 1), kinds, sizeof kinds, NULL));
    napi_value inputs = argument(env, info, 2), pending = argument(env, info, 3);
    void *function = dlsym(RTLD_DEFAULT, name);
    MUST(function ? napi_ok : napi_invalid_arg);
    Storage storage[MAX_WORDS];
    Word w[MAX_WORDS] = {0};
    for (uint32_t i = 0; kinds[i]; i++)
        w[i] = pass(env, info, kinds[i], GET(napi_value, napi_get_element, env, inputs, i), &storage[i]);
    double real = 0;
    if (kinds[1] == 'd')
        real = GET(double, napi_get_value_double, env, GET(napi_value, napi_get_element, env, inputs, 1));
    if (GET(napi_valuetype, napi_typeof, env, pending) != napi_undefined)
        MUST(napi_throw(env, pending));

    napi_status status = kinds[1] == 'd' ? ((DoubleFunction *)function)(w[0], real, w[2])
                                         : ((WordFunction *)function)(w[0], w[1], w[2], w[3], w[4], w[5],
                                                                      w[6], w[7], w[8], w[9], w[10]);

    napi_extended_error_info last = *GET(const napi_extended_error_info *, napi_get_last_error_info, env);
    bool has_thrown = GET(bool, napi_is_exception_pending, env);
    napi_value thrown = GET(napi_value, napi_get_and_clear_last_exception, env);
    napi_value outcome = GET(napi_value, napi_create_object, env);
    MUST(napi_set_named_property(env, outcome, "status", number(env, status)));
    MUST(napi_set_named_property(env, outcome, "code", number(env, last.error_code)));
    MUST(napi_set_named_property(env, outcome, "message", string(env, last.error_message ?: "")));
    if (has_thrown)
        MUST(napi_set_named_property(env, outcome, "thrown", thrown));
    for (uint32_t i = 0; kinds[i] && status == napi_ok; i++) {
        if (kinds[i] == 'V')
            MUST(napi_set_element(env, inputs, i, storage[i].values[0] ?: string(env, "(empty)")));
    }
    return outcome;
}

// peek(address, size): a copy of those bytes.
static napi_value peek(napi_env env, napi_callback_info info)
{
    const void *bytes = (const void *)word_of(env, argument(env, info, 0));
    return GET(napi_value, napi_create_buffer_copy, env, int_argument(env, info, 1), bytes, NULL);
}

void add_probe(napi_env env, napi_value exports)
{
    static char memory[64] __attribute__((aligned(16))) = "static memory";
    const struct {
        const char *name;
        void *address;
    } addresses[] = {{"echo", echo},
                     {"giveNothing", give_nothing},
                     {"doNothing", do_nothing},
                     {"announce", announce_finalizer},
                     {"memory", memory}};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        napi_value address = GET(napi_value, napi_create_bigint_uint64, env, (Word)addresses[i].address);
        MUST(napi_set_named_property(env, exports, addresses[i].name, address));
    }
    const napi_property_descriptor methods[] = {METHOD("call", call), METHOD("peek", peek)};
    MUST(napi_define_properties(env, exports, COUNT_OF(methods), methods));
}
