// deserialize.c: reads values from the wire format.
//
// Nothing in the data is trusted: each length is checked against what is left before anything is allocated
// for it. No script runs, except through the host's callbacks.
#include "api/wire_format.h"
#include "base/limits.h"
#include "builtins/date/calendar.h"
#include "builtins/date/date.h"
#include "vm/array_buffer.h"
#include "vm/bigint_layout.h"
#include "vm/collection.h"
#include "vm/long_pass.h"
#include "wasm/runtime.h"

enum { END_OF_DATA = -1 };

struct vt_deserializer {
    Isolate *iso;
    vt_deserializer_options options;
    WireTables *tables;
    vt_persistent *holder;
    const uint8_t *cursor, *end;
    uint32_t version;
};
typedef vt_deserializer Reader;

static COLD Value throw_damaged(Reader *r)
{
    return throw_error(r->iso, ERROR_PLAIN, "Unable to deserialize cloned data.");
}

// Fails the calling function unless `condition` holds.
#define EXPECT(condition)            \
    ({                               \
        if (UNLIKELY(!(condition)))  \
            return throw_damaged(r); \
    })
#define READ_UP_TO(limit)                                          \
    ({                                                             \
        uint64_t integer_;                                         \
        EXPECT(read_integer(r, &integer_) && integer_ <= (limit)); \
        integer_;                                                  \
    })
#define READ_BYTES(size)                          \
    ({                                            \
        const void *bytes_ = read_bytes(r, size); \
        EXPECT(bytes_);                           \
        bytes_;                                   \
    })

static size_t remaining(const Reader *r) { return (size_t)(r->end - r->cursor); }

static const void *read_bytes(Reader *r, size_t size)
{
    if (size > remaining(r))
        return NULL;
    r->cursor += size;
    return r->cursor - size;
}

static bool read_integer(Reader *r, uint64_t *integer)
{
    *integer = 0;
    for (unsigned shift = 0; shift < 64 && r->cursor < r->end; shift += 7) {
        *integer |= (uint64_t)(*r->cursor & 0x7F) << shift;
        if (!(*r->cursor++ & 0x80))
            return true;
    }
    return false;
}

static int peek_tag(Reader *r)
{
    while (r->cursor < r->end && *r->cursor == TAG_PADDING)
        r->cursor++;
    return r->cursor < r->end ? *r->cursor : END_OF_DATA;
}

static bool accept_tag(Reader *r, int tag)
{
    bool found = peek_tag(r) == tag;
    r->cursor += found;
    return found;
}

// Takes the next tag if it is one of `tags`, and gives its index. Else -1.
static int accept_one_of(Reader *r, const char *tags)
{
    for (int i = 0; tags[i]; i++)
        if (accept_tag(r, tags[i]))
            return i;
    return -1;
}

static Value read_double(Reader *r)
{
    double number;
    memcpy(&number, READ_BYTES(sizeof number), sizeof number);
    return from_number(number);
}

static Value read_bigint(Reader *r)
{
    uint64_t header = READ_UP_TO(2 * MAX_LIMBS * sizeof(uint64_t) + 1), size = header / 2;
    const void *bytes = READ_BYTES(size);
    BigInt *x = TRY_BIGINT(bigint_allocate(r->iso, (size + 7) / 8));
    memcpy(x->limbs, bytes, size);
    return bigint_finish(r->iso, x, header % 2);
}

static Value read_text(Reader *r, int tag)
{
    uint64_t size = READ_UP_TO(UINT32_MAX);
    const void *bytes = READ_BYTES(size);
    if (tag != TAG_UTF16)
        return tag == TAG_UTF8 ? string_from_utf8(r->iso, bytes, size)
                               : string_from_text(r->iso, text_latin1(bytes, size));
    EXPECT(size % 2 == 0);
    void *chars;
    Value string = TRY(string_allocate(r->iso, size / 2, true, &chars));
    TRY(copy_memory(r->iso, chars, bytes, size));
    return string;
}

static Value read_value(Reader *r);

static Value read_string(Reader *r)
{
    int tag = peek_tag(r);
    EXPECT(tag == TAG_LATIN1 || tag == TAG_UTF16 || tag == TAG_UTF8);
    r->cursor++;
    return read_text(r, tag);
}

// Gives the object the next number. A failure passes through.
static Value remember(Reader *r, Value object)
{
    TRY(array_append(r->iso, as_object(r->tables->objects), TRY(object)));
    return object;
}

static Value read_key(Reader *r)
{
    if (accept_tag(r, TAG_LATIN1)) {
        uint64_t size = READ_UP_TO(UINT32_MAX);
        return text_to_key(r->iso, text_latin1(READ_BYTES(size), size));
    }
    Value key = TRY(read_value(r));
    EXPECT(is_string(key) || is_number(key));
    return to_property_key(r->iso, key);
}

static Value read_properties(Reader *r, Value object, WireTag end_tag)
{
    uint64_t count = 0;
    for (; !accept_tag(r, end_tag); count++) {
        Key key = TRY_KEY(read_key(r));
        Value value = TRY(read_value(r));
        EXPECT(!is_array_object(object) || !same_key(key, KEY(length)));
        EXPECT(TRY_BOOL(create_data_property(r->iso, as_object(object), key, value, RETURN_FALSE)));
    }
    EXPECT(READ_UP_TO(UINT32_MAX) == count);
    return object;
}

static Value read_array(Reader *r, bool is_dense)
{
    Isolate *iso = r->iso;
    uint64_t length = READ_UP_TO(is_dense ? MIN(remaining(r), UINT32_MAX) : UINT32_MAX);
    // Room is not made ahead of the data, since nested arrays could each claim all that is left.
    Value array = TRY(remember(r, array_with_capacity(iso, is_dense ? MIN(length, 256) : 0)));
    for (uint32_t i = 0; is_dense && i < length; i++)
        if (!accept_tag(r, TAG_HOLE))
            TRY(create_index(iso, as_object(array), i, TRY(read_value(r))));
    TRY(array_set_length(iso, as_object(array), (uint32_t)length, OR_THROW));
    TRY(read_properties(r, array, is_dense ? TAG_DENSE_ARRAY_END : TAG_SPARSE_ARRAY_END));
    EXPECT(READ_UP_TO(UINT32_MAX) == length);
    return array;
}

static Value read_collection(Reader *r, bool is_map)
{
    KeyedCollection *collection =
        as_pointer(TRY(remember(r, from_cell(is_map ? map_new(r->iso) : set_new(r->iso)))));
    uint64_t count = 0;
    for (; !accept_tag(r, is_map ? TAG_MAP_END : TAG_SET_END); count += 1 + is_map) {
        Value key = TRY(read_value(r));
        TRY(is_map ? map_set(r->iso, collection, key, TRY(read_value(r))) : set_add(r->iso, collection, key));
    }
    EXPECT(READ_UP_TO(UINT32_MAX) == count);
    return from_cell(collection);
}

static Value read_error(Reader *r)
{
    Isolate *iso = r->iso;
    ErrorKind kind = (ErrorKind)(ERROR_EVAL + accept_one_of(r, ERROR_KIND_TAGS));
    Object *error = as_object(TRY(remember(r, from_cell(error_new(iso, kind, VALUE_UNDEFINED)))));
    TRY(define_value(iso, error, KEY(stack), VALUE_UNDEFINED, HIDDEN));
    while (!accept_tag(r, TAG_ERROR_END)) {
        int tag = *(const uint8_t *)READ_BYTES(1);
        EXPECT(tag == TAG_ERROR_MESSAGE || tag == TAG_ERROR_STACK || tag == TAG_ERROR_CAUSE);
        Key key = tag == TAG_ERROR_MESSAGE ? KEY(message) : tag == TAG_ERROR_STACK ? KEY(stack) : KEY(cause);
        TRY(define_value(iso, error, key, TRY(tag == TAG_ERROR_CAUSE ? read_value(r) : read_string(r)),
                         HIDDEN));
    }
    return from_cell(error);
}

static Value read_buffer(Reader *r, bool is_resizable)
{
    uint64_t size = READ_UP_TO(MAX_SAFE_INTEGER),
             max_size = is_resizable ? READ_UP_TO(MAX_SAFE_INTEGER) : NOT_RESIZABLE;
    EXPECT(size <= max_size);
    const void *bytes = READ_BYTES(size);
    ArrayBuffer *buffer = builtin_object_new(r->iso, CLASS_ArrayBuffer, INTRINSIC_ArrayBufferPrototype);
    TRY(array_buffer_allocate(r->iso, buffer, size, max_size));
    TRY(copy_memory(r->iso, buffer->data, bytes, size));
    return from_cell(buffer);
}

static Value read_view(Reader *r, Value buffer)
{
    int type = accept_one_of(r, VIEW_TYPE_TAGS);
    EXPECT(type >= 0);
    uint64_t offset = READ_UP_TO(MAX_SAFE_INTEGER), size = READ_UP_TO(MAX_SAFE_INTEGER);
    uint64_t flags = r->version >= FIRST_VERSION_WITH_VIEW_FLAGS ? READ_UP_TO(UINT32_MAX) : 0;
    unsigned shift = type == VT_DATA_VIEW_TYPE ? 0 : element_shift((ElementType)type);
    EXPECT(size % (1U << shift) == 0);
    Value view = api_view_new(r->iso, (vt_view_type)type, buffer, offset,
                              flags & VIEW_TRACKS_LENGTH ? TRACK_LENGTH : size >> shift);
    if (is_exception(view))
        TRY(catch_exception(r->iso));
    EXPECT(!is_exception(view));
    return remember(r, view);
}

static Value value_or_undefined(vt_value handle) { return handle ? (Value){handle->bits} : VALUE_UNDEFINED; }

static Value read_by_id(Reader *r, vt_value (*from_id)(vt_isolate *, uint32_t, void *), ClassId class_id)
{
    uint32_t id = (uint32_t)READ_UP_TO(UINT32_MAX);
    EXPECT(from_id);
    Value object =
        TRY(CALL_HOST(r->iso, value_or_undefined(from_id(public_of(r->iso), id, r->options.data))));
    EXPECT(is_object_of(object, class_id));
    return object;
}

// Its number comes before those of the values that the host reads.
static Value read_host_object(Reader *r)
{
    Object *objects = as_object(r->tables->objects);
    uint32_t number = array_length(objects);
    EXPECT(r->options.read_host_object);
    TRY(remember(r, VALUE_UNDEFINED));
    Value object = TRY(CALL_HOST(
        r->iso, value_or_undefined(r->options.read_host_object(public_of(r->iso), r, r->options.data))));
    EXPECT(is_object(object));
    elements_store(r->iso, objects->elements, number, object);
    return object;
}

// Its number comes before its buffer's.
static Value read_wasm_memory(Reader *r)
{
    Object *objects = as_object(r->tables->objects);
    uint32_t number = array_length(objects);
    TRY(remember(r, VALUE_UNDEFINED));
    Limits limits = {.maximum = READ_UP_TO(UINT32_MAX) / 2, .has_maximum = true, .is_shared = true};
    limits.is_64 = READ_UP_TO(1);
    const ArrayBuffer *buffer = as_object_of(TRY(read_value(r)), CLASS_SharedArrayBuffer);
    Value memory = buffer && buffer->store ? wasm_memory_share(r->iso, buffer->store, limits) : VALUE_HOLE;
    EXPECT(!is_hole(memory));
    elements_store(r->iso, objects->elements, number, memory);
    return memory;
}

// One that holds no other object.
static Value read_leaf_object(Reader *r, int tag)
{
    Isolate *iso = r->iso;
    switch (tag) {
    case TAG_TRUE_OBJECT:
    case TAG_FALSE_OBJECT: return to_object(iso, from_bool(tag == TAG_TRUE_OBJECT));
    case TAG_NUMBER_OBJECT: return to_object(iso, TRY(read_double(r)));
    case TAG_BIGINT_OBJECT: return to_object(iso, TRY(read_bigint(r)));
    case TAG_STRING_OBJECT: return to_object(iso, TRY(read_string(r)));
    case TAG_DATE: return from_cell(date_new(iso, time_clip(TRY_NUMBER(read_double(r)))));
    case TAG_REGEXP: {
        Value source = TRY(read_string(r));
        return api_regexp_new(iso, source, (unsigned)READ_UP_TO(UINT32_MAX));
    }
    case TAG_BUFFER:
    case TAG_RESIZABLE_BUFFER: return read_buffer(r, tag == TAG_RESIZABLE_BUFFER);
    case TAG_SHARED_BUFFER: return read_by_id(r, r->options.shared_buffer_from_id, CLASS_SharedArrayBuffer);
    case TAG_WASM_MODULE: return read_by_id(r, r->options.wasm_module_from_id, CLASS_WasmModule);
    case TAG_TRANSFERRED_BUFFER: {
        Value buffer =
            TRY(map_get(iso, as_pointer(r->tables->transfers), from_int64((int64_t)READ_UP_TO(UINT32_MAX))));
        EXPECT(is_object(buffer));
        return buffer;
    }
    default: return throw_damaged(r);
    }
}

static Value read_tagged(Reader *r, int tag)
{
    switch (tag) {
    case TAG_UNDEFINED: return VALUE_UNDEFINED;
    case TAG_NULL: return VALUE_NULL;
    case TAG_TRUE: return VALUE_TRUE;
    case TAG_FALSE: return VALUE_FALSE;
    case TAG_INT32: {
        uint32_t bits = (uint32_t)READ_UP_TO(UINT32_MAX);
        return from_int((int32_t)(bits >> 1 ^ -(bits & 1)));
    }
    case TAG_UINT32: return from_int64((int64_t)READ_UP_TO(UINT32_MAX));
    case TAG_DOUBLE: return read_double(r);
    case TAG_BIGINT: return read_bigint(r);
    case TAG_UTF8:
    case TAG_LATIN1:
    case TAG_UTF16: return read_text(r, tag);
    case TAG_OBJECT_COUNT: return READ_UP_TO(UINT32_MAX), read_value(r);
    case TAG_REFERENCE: {
        Value object = dense_element_or_hole(as_object(r->tables->objects), READ_UP_TO(UINT32_MAX));
        EXPECT(!is_hole(object) && is_object(object));
        return object;
    }
    case TAG_OBJECT:
        return read_properties(r, TRY(remember(r, from_cell(plain_object_new(r->iso)))), TAG_OBJECT_END);
    case TAG_DENSE_ARRAY:
    case TAG_SPARSE_ARRAY: return read_array(r, tag == TAG_DENSE_ARRAY);
    case TAG_MAP:
    case TAG_SET: return read_collection(r, tag == TAG_MAP);
    case TAG_ERROR: return read_error(r);
    case TAG_HOST_OBJECT: return read_host_object(r);
    case TAG_WASM_MEMORY: return read_wasm_memory(r);
    default: return remember(r, read_leaf_object(r, tag));
    }
}

static Value read_value(Reader *r)
{
    TRY(check_stack(r->iso));
    TRY(poll_interrupts(r->iso));
    EXPECT(peek_tag(r) != END_OF_DATA);
    Value value = TRY(read_tagged(r, *r->cursor++));
    return as_buffer(value) && accept_tag(r, TAG_VIEW) ? read_view(r, value) : value;
}

vt_deserializer *vt_deserializer_new(vt_isolate *isolate, const void *bytes, size_t size,
                                     const vt_deserializer_options *options)
{
    API_REQUIRE(bytes || !size, "'bytes' is null");
    Isolate *iso = &api_of(isolate)->engine;
    Reader *r = guard_alloc(&iso->guard, sizeof(Reader));
    *r = (Reader){
        .iso = iso, .options = options ? *options : (vt_deserializer_options){0}, .version = WIRE_VERSION};
    r->cursor = bytes ? bytes : "";
    r->end = r->cursor + size;
    r->tables = wire_tables_new(isolate, CLASS_Array, &r->holder);
    return r;
}

void vt_deserializer_dispose(vt_deserializer *r)
{
    if (!r)
        return;
    vt_persistent_dispose(public_of(r->iso), r->holder);
    guard_free(&r->iso->guard, r, sizeof *r);
}

void vt_deserializer_transfer_buffer(vt_deserializer *r, uint32_t id, vt_value buffer)
{
    API_ENTER(public_of(r->iso));
    api_status(iso, map_set(iso, as_pointer(r->tables->transfers), from_int64(id),
                            UNWRAP_IF(as_buffer, buffer, "a buffer")));
}

uint32_t vt_deserializer_read_header(vt_deserializer *r)
{
    API_ENTER(public_of(r->iso));
    uint64_t version;
    if (accept_tag(r, TAG_VERSION) && read_integer(r, &version) && version >= OLDEST_WIRE_VERSION &&
        version <= WIRE_VERSION)
        return r->version = (uint32_t)version;
    api_status(iso, throw_error(iso, ERROR_PLAIN,
                                "Unable to deserialize cloned data due to invalid or unsupported version."));
    return 0;
}

vt_value vt_deserializer_read_value(vt_deserializer *r)
{
    API_ENTER_CONTEXT(public_of(r->iso));
    return api_handle(iso, read_value(r));
}

bool vt_deserializer_read_integer(vt_deserializer *r, uint64_t *integer) { return read_integer(r, integer); }
const void *vt_deserializer_read_bytes(vt_deserializer *r, size_t size) { return read_bytes(r, size); }

bool vt_deserializer_read_double(vt_deserializer *r, double *number)
{
    const void *bytes = read_bytes(r, sizeof *number);
    if (bytes)
        memcpy(number, bytes, sizeof *number);
    return bytes;
}
