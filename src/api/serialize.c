// serialize.c: writes values in the wire format.
#include <stdlib.h>

#include "api/wire_format.h"
#include "base/limits.h"
#include "builtins/date/date.h"
#include "vm/array_buffer.h"
#include "vm/bigint.h"
#include "vm/collection.h"
#include "vm/long_pass.h"
#include "vm/own_properties.h"
#include "vm/regexp_object.h"
#include "wasm/runtime.h"

enum { MAX_INTEGER_BYTES = 10, FIRST_CAPACITY = 128 };

// `bytes` counts towards the isolate's memory until it is released.
struct vt_serializer {
    Isolate *iso;
    vt_serializer_options options;
    WireTables *tables;
    vt_persistent *holder;
    uint8_t *bytes;
    size_t size, capacity;
    size_t refused_size; // not zero once a write has failed
    bool views_are_host_objects;
};
typedef vt_serializer Writer;

static NOINLINE bool grow(Writer *w, size_t extra)
{
    size_t capacity = MAX(MAX(w->size + extra, w->capacity * 2), FIRST_CAPACITY);
    if (!w->refused_size && extra < SIZE_MAX / 4 &&
        guard_try_charge(&w->iso->guard, capacity - w->capacity)) {
        uint8_t *bytes = realloc(w->bytes, capacity);
        if (bytes) {
            w->bytes = bytes;
            w->capacity = capacity;
            return true;
        }
        guard_refund(&w->iso->guard, capacity - w->capacity);
    }
    w->refused_size = MAX(w->refused_size, MAX(capacity, extra));
    return false;
}

static ALWAYS_INLINE bool reserve(Writer *w, size_t extra)
{
    return extra <= w->capacity - w->size || grow(w, extra);
}

static void write_bytes(Writer *w, const void *bytes, size_t size)
{
    if (!size || !reserve(w, size))
        return;
    if (copy_in_slices(&w->iso->guard, w->bytes + w->size, bytes, size))
        w->size += size;
    else
        w->refused_size = size;
}

static void write_tag(Writer *w, uint8_t tag)
{
    if (reserve(w, 1))
        w->bytes[w->size++] = tag;
}

static void write_integer(Writer *w, uint64_t integer)
{
    if (!reserve(w, MAX_INTEGER_BYTES))
        return;
    for (; integer > 0x7F; integer >>= 7)
        w->bytes[w->size++] = (uint8_t)(integer | 0x80);
    w->bytes[w->size++] = (uint8_t)integer;
}

static void write_tagged_integer(Writer *w, WireTag tag, uint64_t integer)
{
    write_tag(w, tag);
    write_integer(w, integer);
}

static void write_tagged_double(Writer *w, WireTag tag, double number)
{
    write_tag(w, tag);
    write_bytes(w, &number, sizeof number);
}

static void write_number(Writer *w, Value number)
{
    if (!is_int(number))
        number = from_number(as_double(number));
    if (is_int(number))
        write_tagged_integer(w, TAG_INT32, (uint32_t)as_int(number) << 1 ^ (uint32_t)(as_int(number) >> 31));
    else
        write_tagged_double(w, TAG_DOUBLE, as_double(number));
}

static void write_bigint(Writer *w, WireTag tag, const BigInt *x)
{
    size_t size = bigint_length(x) * sizeof(uint64_t);
    write_tagged_integer(w, tag, size * 2 + bigint_is_negative(x));
    write_bytes(w, x->limbs, size);
}

static Value write_string(Writer *w, Value string)
{
    Text text = TRY_TEXT(w->iso, string);
    size_t size = (size_t)text.length << text.is_wide,
           header_size = 2 + (size_t)(63 - __builtin_clzll(size | 1)) / 7;
    if (text.is_wide && (w->size + header_size) % 2)
        write_tag(w, TAG_PADDING);
    write_tagged_integer(w, text.is_wide ? TAG_UTF16 : TAG_LATIN1, size);
    write_bytes(w, text.chars, size);
    return VALUE_UNDEFINED;
}

static COLD Value throw_clone_error(Writer *w, const char *format, Value v)
{
    Isolate *iso = w->iso;
    Value message = TRY(format_string(iso, format, v));
    if (w->options.throw_clone_error)
        TRY(CALL_HOST(iso, (w->options.throw_clone_error(public_of(iso), wrap(iso, message), w->options.data),
                            message)));
    return throw_value(iso, from_cell(error_new(iso, ERROR_PLAIN, message)));
}

static Value refuse(Writer *w, Value v) { return throw_clone_error(w, "%V could not be cloned.", v); }

static Value write_value(Writer *w, Value v);

// A hole if a getter has deleted it meanwhile.
static Value get_own(Isolate *iso, Object *o, Key key)
{
    PropertyDescriptor own;
    if (!TRY_BOOL(object_get_own_property(iso, o, key, &own)))
        return VALUE_HOLE;
    return is_hole(own.value) ? object_get(iso, o, key) : own.value;
}

// Then writes `end_tag` and their count.
static Value write_properties(Writer *w, Object *o, bool skips_indices, WireTag end_tag)
{
    uint32_t count = 0;
    ValueList keys = {0};
    if (!skips_indices || shape_count(o->shape))
        TRY(enumerable_own_keys(w->iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        Key key = key_from_word(value_list_at(&keys, i));
        Value value = skips_indices && key_is_index(key) ? VALUE_HOLE : TRY(get_own(w->iso, o, key));
        if (is_hole(value))
            continue;
        TRY(write_value(w, key_is_index(key) ? from_int64(key_index(key)) : key_as_word(key)));
        TRY(write_value(w, value));
        count++;
    }
    write_tagged_integer(w, end_tag, count);
    return VALUE_UNDEFINED;
}

static Value write_array(Writer *w, Object *array)
{
    uint32_t length = array_length(array);
    bool is_dense = !elements_have(array->elements, ELEMENTS_HOLEY);
    bool has_doubles = (array->elements->cell.flags & (ELEMENTS_DOUBLE | ELEMENTS_ANY)) == ELEMENTS_DOUBLE;
    write_tagged_integer(w, is_dense ? TAG_DENSE_ARRAY : TAG_SPARSE_ARRAY, length);
    for (uint32_t i = 0; is_dense && i < length; i++) {
        Value element = dense_element_or_hole(array, i);
        if (is_hole(element))
            element = TRY(get_own(w->iso, array, key_from_index(i)));
        if (is_hole(element))
            write_tag(w, TAG_HOLE);
        else if (has_doubles)
            write_tagged_double(w, TAG_DOUBLE, as_number(element));
        else
            TRY(write_value(w, element));
    }
    TRY(write_properties(w, array, is_dense, is_dense ? TAG_DENSE_ARRAY_END : TAG_SPARSE_ARRAY_END));
    write_integer(w, length);
    return VALUE_UNDEFINED;
}

// Getters may change the collection, so its entries are listed first.
static Value write_collection(Writer *w, KeyedCollection *collection, WireTag tag, WireTag end_tag)
{
    ValueList words = {0};
    CollectionCursor cursor = {.collection = collection};
    for (const Value *entry; (entry = cursor_next(&cursor));) {
        TRY(poll_if_long(w->iso, words.count));
        for (uint32_t i = 0; i < cursor.table->entry_words; i++)
            TRY(value_list_push(w->iso, &words, entry[i]));
    }
    write_tag(w, tag);
    for (uint32_t i = 0; i < words.count; i++)
        TRY(write_value(w, value_list_at(&words, i)));
    write_tagged_integer(w, end_tag, words.count);
    return VALUE_UNDEFINED;
}

static Value write_error(Writer *w, Object *error)
{
    static const uint16_t names[] = {ATOM_EvalError,   ATOM_RangeError, ATOM_ReferenceError,
                                     ATOM_SyntaxError, ATOM_TypeError,  ATOM_URIError};
    Isolate *iso = w->iso;
    PropertyDescriptor message = {0}, cause = {0};
    TRY(object_get_own_property(iso, error, KEY(message), &message));
    TRY(object_get_own_property(iso, error, KEY(cause), &cause));
    Value name = TRY(to_string(iso, TRY(object_get(iso, error, KEY(name)))));
    write_tag(w, TAG_ERROR);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (TRY_BOOL(strictly_equal(iso, name, atom_value(names[i]))))
            write_tag(w, ERROR_KIND_TAGS[i]);
    if (!is_hole(message.value)) {
        write_tag(w, TAG_ERROR_MESSAGE);
        TRY(write_string(w, to_string(iso, message.value)));
    }
    Value stack = TRY(object_get(iso, error, KEY(stack)));
    if (is_string(stack)) {
        write_tag(w, TAG_ERROR_STACK);
        TRY(write_string(w, stack));
    }
    if (!is_hole(cause.value)) {
        write_tag(w, TAG_ERROR_CAUSE);
        TRY(write_value(w, cause.value));
    }
    write_tag(w, TAG_ERROR_END);
    return VALUE_UNDEFINED;
}

// A shared buffer or a module, which the host carries across.
static Value write_by_id(Writer *w, int tag, uint32_t (*id_of)(vt_isolate *, vt_value, void *), Value object)
{
    Isolate *iso = w->iso;
    if (!id_of)
        return refuse(w, object);
    Value id = TRY(CALL_HOST(iso, from_int64(id_of(public_of(iso), wrap(iso, object), w->options.data))));
    write_tagged_integer(w, tag, (uint64_t)as_number(id));
    return VALUE_UNDEFINED;
}

static Value write_wasm_memory(Writer *w, WasmMemory *memory)
{
    if (!memory->limits.is_shared)
        return refuse(w, from_cell(memory));
    write_tagged_integer(w, TAG_WASM_MEMORY, MIN(memory->limits.maximum, MAX_WASM_PAGES_64) * 2);
    write_integer(w, memory->limits.is_64);
    return write_value(w, from_cell(wasm_memory_buffer(w->iso, memory)));
}

static Value write_buffer(Writer *w, ArrayBuffer *buffer)
{
    Value id = TRY(map_get(w->iso, as_pointer(w->tables->transfers), from_cell(buffer)));
    if (!is_undefined(id)) {
        write_tagged_integer(w, TAG_TRANSFERRED_BUFFER, (uint64_t)as_number(id));
        return VALUE_UNDEFINED;
    }
    if (buffer->is_detached)
        return throw_clone_error(w, "An ArrayBuffer is detached and could not be cloned.", VALUE_UNDEFINED);
    size_t size = array_buffer_length(buffer);
    write_tagged_integer(w, buffer->is_resizable ? TAG_RESIZABLE_BUFFER : TAG_BUFFER, size);
    if (buffer->is_resizable)
        write_integer(w, buffer->store->max_byte_length);
    write_bytes(w, buffer->data, size);
    KEEP_ALIVE(buffer);
    return VALUE_UNDEFINED;
}

static Value write_view(Writer *w, const TypedArray *view)
{
    if (view_is_out_of_bounds(view))
        return refuse(w, from_cell(view));
    bool can_shrink = view->buffer->is_resizable && !array_buffer_is_shared(view->buffer);
    write_tag(w, TAG_VIEW);
    write_tag(w,
              VIEW_TYPE_TAGS[object_class(&view->object) == CLASS_DataView ? VT_DATA_VIEW_TYPE : view->type]);
    write_integer(w, view->byte_offset);
    write_integer(w, view->tracks_length ? 0 : typed_array_length(view) << element_shift(view->type));
    write_integer(w, (view->tracks_length ? VIEW_TRACKS_LENGTH : 0) |
                         (can_shrink ? VIEW_OF_RESIZABLE_BUFFER : 0));
    return VALUE_UNDEFINED;
}

static Value write_host_object(Writer *w, Value object)
{
    Isolate *iso = w->iso;
    if (!w->options.write_host_object)
        return refuse(w, object);
    write_tag(w, TAG_HOST_OBJECT);
    return CALL_HOST(
        iso, (w->options.write_host_object(public_of(iso), w, wrap(iso, object), w->options.data), object));
}

static Value write_ordinary_object(Writer *w, Object *o)
{
    Isolate *iso = w->iso;
    Value object = from_cell(o);
    bool is_for_host =
        w->options.is_host_object
            ? TRY_BOOL(CALL_HOST(iso, from_bool(w->options.is_host_object(public_of(iso), wrap(iso, object),
                                                                          w->options.data) == VT_YES)))
            : vt_object_field_count((vt_value)&object) > 0;
    if (is_for_host)
        return write_host_object(w, object);
    write_tag(w, TAG_OBJECT);
    return write_properties(w, o, false, TAG_OBJECT_END);
}

static Value write_wrapper(Writer *w, Value primitive)
{
    if (is_string(primitive)) {
        write_tag(w, TAG_STRING_OBJECT);
        return write_string(w, primitive);
    }
    if (is_number(primitive))
        write_tagged_double(w, TAG_NUMBER_OBJECT, as_number(primitive));
    else if (is_bigint(primitive))
        write_bigint(w, TAG_BIGINT_OBJECT, as_bigint(primitive));
    else
        write_tag(w, is_true(primitive) ? TAG_TRUE_OBJECT : TAG_FALSE_OBJECT);
    return VALUE_UNDEFINED;
}

static Value write_new_object(Writer *w, void *o)
{
    switch (object_class(o)) {
    case CLASS_Object:
    case CLASS_ImmutablePrototype:
    case CLASS_HostObject: return write_ordinary_object(w, o);
    case CLASS_Array: return write_array(w, o);
    case CLASS_Map: return write_collection(w, o, TAG_MAP, TAG_MAP_END);
    case CLASS_Set: return write_collection(w, o, TAG_SET, TAG_SET_END);
    case CLASS_Error: return write_error(w, o);
    case CLASS_ArrayBuffer: return write_buffer(w, o);
    case CLASS_SharedArrayBuffer:
        return write_by_id(w, TAG_SHARED_BUFFER, w->options.shared_buffer_id, from_cell(o));
    case CLASS_WasmMemory: return write_wasm_memory(w, o);
    case CLASS_WasmModule: return write_by_id(w, TAG_WASM_MODULE, w->options.wasm_module_id, from_cell(o));
    case CLASS_TypedArray:
    case CLASS_DataView:
        return w->views_are_host_objects ? write_host_object(w, from_cell(o)) : write_view(w, o);
    case CLASS_BooleanWrapper:
    case CLASS_NumberWrapper:
    case CLASS_StringWrapper:
    case CLASS_BigIntWrapper: return write_wrapper(w, ((PrimitiveWrapper *)o)->primitive);
    case CLASS_Date: write_tagged_double(w, TAG_DATE, ((Date *)o)->time); return VALUE_UNDEFINED;
    case CLASS_RegExp:
        write_tag(w, TAG_REGEXP);
        TRY(write_string(w, from_cell(((RegExpObject *)o)->pattern->source)));
        write_integer(w, api_regexp_flags(from_cell(o)));
        return VALUE_UNDEFINED;
    default: return refuse(w, from_cell(o));
    }
}

static Value write_object(Writer *w, Value object)
{
    Isolate *iso = w->iso;
    KeyedCollection *numbers = as_pointer(w->tables->objects);
    Value number = TRY(map_get(iso, numbers, object));
    if (!is_undefined(number)) {
        write_tagged_integer(w, TAG_REFERENCE, (uint64_t)as_int(number));
        return VALUE_UNDEFINED;
    }
    TRY(check_stack(iso));
    bool is_view = is_object_of(object, CLASS_TypedArray) || is_object_of(object, CLASS_DataView);
    if (is_view && !w->views_are_host_objects)
        TRY(write_object(w, from_cell(view_buffer(iso, as_pointer(object)))));
    TRY(map_set(iso, numbers, object, from_int((int32_t)collection_size(numbers))));
    return write_new_object(w, as_object(object));
}

static Value write_value(Writer *w, Value v)
{
    if (is_number(v))
        write_number(w, v);
    else if (!is_cell(v))
        write_tag(w, is_undefined(v) ? TAG_UNDEFINED
                     : is_null(v)    ? TAG_NULL
                     : is_true(v)    ? TAG_TRUE
                                     : TAG_FALSE);
    else if (is_bigint(v))
        write_bigint(w, TAG_BIGINT, as_bigint(v));
    else
        TRY(is_string(v) ? write_string(w, v) : is_object(v) ? write_object(w, v) : refuse(w, v));
    return w->refused_size ? throw_allocation_failure(w->iso, w->refused_size) : poll_interrupts(w->iso);
}

static vt_value make_tables(vt_isolate *isolate, ClassId objects_class)
{
    API_ENTER(isolate);
    WireTables *tables = RECORD_NEW(iso, WireTables);
    void *objects = objects_class == CLASS_Map ? collection_with_prototype(iso, CLASS_Map, NULL)
                                               : object_new(iso, CLASS_Array, NULL);
    STORE(iso, tables, objects, from_cell(objects));
    STORE(iso, tables, transfers, from_cell(collection_with_prototype(iso, CLASS_Map, NULL)));
    return wrap(iso, from_cell(tables));
}

WireTables *wire_tables_new(vt_isolate *isolate, ClassId objects_class, vt_persistent **holder)
{
    vt_scope scope = vt_scope_open(isolate);
    vt_value handle = make_tables(isolate, objects_class);
    WireTables *tables = as_pointer(UNWRAP(handle));
    *holder = vt_persistent_new(isolate, handle);
    vt_scope_close(isolate, scope);
    return tables;
}

vt_serializer *vt_serializer_new(vt_isolate *isolate, const vt_serializer_options *options)
{
    Isolate *iso = &api_of(isolate)->engine;
    Writer *w = guard_alloc(&iso->guard, sizeof(Writer));
    *w = (Writer){.iso = iso, .options = options ? *options : (vt_serializer_options){0}};
    w->tables = wire_tables_new(isolate, CLASS_Map, &w->holder);
    return w;
}

uint8_t *vt_serializer_release(vt_serializer *w, size_t *size)
{
    uint8_t *bytes = w->refused_size ? NULL : w->bytes ? w->bytes : malloc(1);
    if (!bytes)
        free(w->bytes);
    *size = bytes ? w->size : 0;
    guard_refund(&w->iso->guard, w->capacity);
    w->bytes = NULL;
    w->size = w->capacity = w->refused_size = 0;
    return bytes;
}

void vt_serializer_dispose(vt_serializer *w)
{
    if (!w)
        return;
    free(w->bytes);
    guard_refund(&w->iso->guard, w->capacity);
    vt_persistent_dispose(public_of(w->iso), w->holder);
    guard_free(&w->iso->guard, w, sizeof *w);
}

void vt_serializer_treat_views_as_host_objects(vt_serializer *w, bool treat)
{
    w->views_are_host_objects = treat;
}

void vt_serializer_transfer_buffer(vt_serializer *w, uint32_t id, vt_value buffer)
{
    API_ENTER(public_of(w->iso));
    api_status(iso, map_set(iso, as_pointer(w->tables->transfers),
                            from_cell(UNWRAP_CLASS(ArrayBuffer, buffer)), from_int64(id)));
}

bool vt_serializer_write_value(vt_serializer *w, vt_value value)
{
    API_ENTER_CONTEXT(public_of(w->iso));
    return api_status(iso, write_value(w, UNWRAP(value)));
}

// Growing may collect, so these enter the engine too.

void vt_serializer_write_header(vt_serializer *w)
{
    API_ENTER(public_of(w->iso));
    write_tagged_integer(w, TAG_VERSION, WIRE_VERSION);
}

void vt_serializer_write_integer(vt_serializer *w, uint64_t integer)
{
    API_ENTER(public_of(w->iso));
    write_integer(w, integer);
}

void vt_serializer_write_bytes(vt_serializer *w, const void *bytes, size_t size)
{
    API_ENTER(public_of(w->iso));
    write_bytes(w, bytes, size);
}

void vt_serializer_write_double(vt_serializer *w, double number)
{
    API_ENTER(public_of(w->iso));
    write_bytes(w, &number, sizeof number);
}
