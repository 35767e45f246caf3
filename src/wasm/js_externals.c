// js_externals.c: WebAssembly.Memory, Table, Global, Tag and Exception.
#include "base/limits.h"
#include "vm/bigint.h"
#include "vm/stack_trace.h"
#include "wasm/js_api.h"

// Checks `new` and gives the descriptor.
static Value descriptor_argument(Isolate *iso, Args args, const char *constructor)
{
    TRY(require_new(iso, args, constructor));
    return is_object(arg(args, 0)) ? args.items[0]
                                   : throw_type_error(iso, "%s(): Argument 0 must be an object", constructor);
}

// A size or index, by Web IDL's [EnforceRange]: a BigInt for 64-bit addresses.
static Value to_address(Isolate *iso, Value value, bool is_64, uint64_t *address)
{
    if (is_64) {
        const BigInt *big = as_bigint(TRY(to_bigint(iso, value)));
        *address = bigint_to_uint64(big);
        return bigint_fits_uint64(big) || bigint_is_zero(big)
                   ? VALUE_UNDEFINED
                   : throw_type_error(iso, "WebAssembly: %V is not in the range of u64", from_cell(big));
    }
    double number = __builtin_trunc(TRY_NUMBER(to_number(iso, value)));
    if (!(number >= 0 && number <= UINT32_MAX))
        return throw_type_error(iso, "WebAssembly: %g is not in the range of u32", number);
    *address = (uint64_t)number;
    return VALUE_UNDEFINED;
}

static Value from_address(Isolate *iso, uint64_t address, Limits limits)
{
    return limits.is_64 ? from_cell(bigint_from_uint64(iso, address)) : from_int64((int64_t)address);
}

// Gives the type's code in the binary format, as an int32.
static Value to_type_code(Isolate *iso, Value name)
{
    static const struct {
        char name[10];
        uint8_t code;
    } types[] = {{"i32", WASM_I32},   {"i64", WASM_I64},          {"f32", WASM_F32},     {"f64", WASM_F64},
                 {"v128", WASM_V128}, {"externref", HEAP_EXTERN}, {"anyfunc", HEAP_FUNC}};
    String *text = as_string(TRY(to_string(iso, name)));
    for (size_t i = 0; i < ARRAY_LENGTH(types); i++)
        if (TRY_BOOL(string_equals(iso, text, as_string(TRY(string_from_ascii(iso, types[i].name))))))
            return from_int(types[i].code);
    return throw_type_error(iso, "WebAssembly: '%V' is not a type", from_cell(text));
}

static ValType type_of_code(Value code)
{
    return as_int(code) >= WASM_V128 ? (ValType)as_int(code) : ref_type((HeapType)as_int(code), true);
}
#define TRY_TYPE(expression) type_of_code(TRY(to_type_code(iso, TRY(expression))))

static Value read_limits(Isolate *iso, Object *descriptor, Limits *limits)
{
    Value address = TRY(object_get(iso, descriptor, KEY(address)));
    ValType type = is_undefined(address) ? WASM_I32 : TRY_TYPE(address);
    if (type != WASM_I32 && type != WASM_I64)
        return throw_type_error(iso, "WebAssembly: the address type must be 'i32' or 'i64'");
    *limits = (Limits){.is_64 = type == WASM_I64};
    TRY(to_address(iso, TRY(object_get(iso, descriptor, KEY(initial))), limits->is_64, &limits->initial));
    Value maximum = TRY(object_get(iso, descriptor, KEY(maximum)));
    limits->has_maximum = !is_undefined(maximum);
    if (limits->has_maximum)
        TRY(to_address(iso, maximum, limits->is_64, &limits->maximum));
    return limits->has_maximum && limits->maximum < limits->initial
               ? throw_range_error(iso, "WebAssembly: 'maximum' is below 'initial'")
               : VALUE_UNDEFINED;
}

// An optional argument, whose default is undefined for an externref.
static Value value_argument(Isolate *iso, Args args, uint32_t index, ValType type, WasmValue *value)
{
    if (index < args.count || (is_ref_type(type) && heap_type(type) == HEAP_EXTERN))
        return wasm_from_js(iso, arg(args, index), type, value);
    *value = wasm_default_value(type);
    return is_defaultable(type) && wasm_crosses_to_js(type) ? VALUE_UNDEFINED : throw_incompatible_type(iso);
}

static Args without_trailing_undefined(Args args, uint32_t index)
{
    return (Args){args.items, is_undefined(arg(args, index)) ? MIN(index, args.count) : args.count};
}

static Value memory_constructor(Isolate *iso, Value receiver, Args args)
{
    Object *descriptor = as_object(TRY(descriptor_argument(iso, args, "WebAssembly.Memory")));
    Limits limits;
    TRY(read_limits(iso, descriptor, &limits));
    limits.is_shared = to_boolean(TRY(object_get(iso, descriptor, KEY(shared))));
    if (limits.is_shared && !limits.has_maximum)
        return throw_type_error(iso, "WebAssembly.Memory(): a shared memory needs a maximum");
    if (limits.maximum > (limits.is_64 ? 1ULL << 48 : MAX_WASM_PAGES_32))
        return throw_range_error(iso, "WebAssembly.Memory(): 'maximum' is too large");
    return wasm_memory_new(iso, NEW_PROTOTYPE(Memory), limits);
}

static Value memory_grow(Isolate *iso, Value receiver, Args args)
{
    WasmMemory *memory = THIS_OF(WasmMemory, "WebAssembly.Memory.grow");
    uint64_t pages = 0;
    TRY(to_address(iso, arg(args, 0), memory->limits.is_64, &pages));
    int64_t before = wasm_memory_grow(iso, memory, pages);
    return before < 0 ? throw_range_error(iso, "WebAssembly.Memory.grow(): Maximum memory size exceeded")
                      : from_address(iso, (uint64_t)before, memory->limits);
}

static Value memory_buffer(Isolate *iso, Value receiver, Args args)
{
    return from_cell(wasm_memory_buffer(iso, THIS_OF(WasmMemory, "WebAssembly.Memory.buffer")));
}

// To a resizable buffer if its variant is true.
static Value memory_convert_buffer(Isolate *iso, Value receiver, Args args)
{
    bool is_resizable = callee_variant(args);
    WasmMemory *memory = THIS_OF(WasmMemory, is_resizable ? "WebAssembly.Memory.toResizableBuffer"
                                                          : "WebAssembly.Memory.toFixedLengthBuffer");
    if (is_resizable && !memory->limits.has_maximum)
        return throw_type_error(iso, "WebAssembly.Memory.toResizableBuffer(): Memory must have a maximum");
    return from_cell(wasm_memory_convert_buffer(iso, memory, is_resizable));
}

static Value table_constructor(Isolate *iso, Value receiver, Args args)
{
    Object *descriptor = as_object(TRY(descriptor_argument(iso, args, "WebAssembly.Table")));
    ValType type = TRY_TYPE(object_get(iso, descriptor, KEY(element)));
    if (!is_ref_type(type))
        return throw_type_error(iso, "WebAssembly.Table(): 'element' must be a reference type");
    Limits limits;
    WasmValue value;
    TRY(read_limits(iso, descriptor, &limits));
    TRY(value_argument(iso, without_trailing_undefined(args, 1), 1, type, &value));
    return wasm_table_new(iso, NEW_PROTOTYPE(Table), type, limits, value.ref);
}

static Value table_length(Isolate *iso, Value receiver, Args args)
{
    const WasmTable *table = THIS_OF(WasmTable, "WebAssembly.Table.length");
    return from_address(iso, table->length, table->limits);
}

static Value table_grow(Isolate *iso, Value receiver, Args args)
{
    WasmTable *table = THIS_OF(WasmTable, "WebAssembly.Table.grow");
    uint64_t count = 0;
    WasmValue value;
    TRY(to_address(iso, arg(args, 0), table->limits.is_64, &count));
    TRY(value_argument(iso, args, 1, table->type, &value));
    int64_t before = wasm_table_grow(iso, table, count, value.ref);
    return before < 0 ? throw_range_error(iso, "WebAssembly.Table.grow(): Maximum table size exceeded")
                      : from_address(iso, (uint64_t)before, table->limits);
}

// `set` if its variant is true, else `get`.
static Value table_access(Isolate *iso, Value receiver, Args args)
{
    WasmTable *table = THIS_OF(WasmTable, "WebAssembly.Table");
    uint64_t index = 0;
    WasmValue value;
    TRY(to_address(iso, arg(args, 0), table->limits.is_64, &index));
    if (index >= table->length)
        return throw_range_error(iso, "WebAssembly.Table: index %g is out of bounds", (double)index);
    if (!callee_variant(args))
        return wasm_to_js(iso, &(WasmValue){.ref = table->items->items[index]}, table->type);
    TRY(value_argument(iso, args, 1, table->type, &value));
    wasm_table_fill(table, index, value.ref, 1, iso);
    return VALUE_UNDEFINED;
}

static Value global_constructor(Isolate *iso, Value receiver, Args args)
{
    Object *descriptor = as_object(TRY(descriptor_argument(iso, args, "WebAssembly.Global")));
    bool is_mutable = to_boolean(TRY(object_get(iso, descriptor, KEY(mutable))));
    ValType type = TRY_TYPE(object_get(iso, descriptor, KEY(value)));
    WasmValue value;
    TRY(value_argument(iso, without_trailing_undefined(args, 1), 1, type, &value));
    WasmGlobal *global = object_new(iso, CLASS_WasmGlobal, NEW_PROTOTYPE(Global));
    global->type = type;
    global->value = value;
    global->is_mutable = is_mutable;
    return from_cell(global);
}

static Value global_get(Isolate *iso, Value receiver, Args args)
{
    const WasmGlobal *global = THIS_OF(WasmGlobal, "WebAssembly.Global.value");
    return wasm_to_js(iso, &global->value, global->type);
}

static Value global_set(Isolate *iso, Value receiver, Args args)
{
    WasmGlobal *global = THIS_OF(WasmGlobal, "WebAssembly.Global.value");
    if (!global->is_mutable)
        return throw_type_error(iso,
                                "set WebAssembly.Global.value: Can't set the value of an immutable global.");
    WasmValue value;
    TRY(wasm_from_js(iso, arg(args, 0), global->type, &value));
    global->value = value;
    heap_barrier_cell(&iso->heap, global);
    return VALUE_UNDEFINED;
}

static Value list_argument(Isolate *iso, Value iterable)
{
    Object *array = array_new(iso);
    TRY(is_object(iterable) ? iterate_into_array(iso, iterable, array)
                            : throw_type_error(iso, "WebAssembly: %V is not a list", iterable));
    return array_length(array) <= MAX_WASM_PARAMETERS
               ? from_cell(array)
               : throw_type_error(iso, "WebAssembly: too many parameters");
}

static Value tag_constructor(Isolate *iso, Value receiver, Args args)
{
    Object *descriptor = as_object(TRY(descriptor_argument(iso, args, "WebAssembly.Tag")));
    const Object *names =
        as_object(TRY(list_argument(iso, TRY(object_get(iso, descriptor, KEY(parameters))))));
    uint32_t count = array_length(names);
    uint64_t words[2 + count];
    words[0] = type_header_word(DEFINES_FUNCTION, true, count, 0);
    words[1] = 0;
    for (uint32_t i = 0; i < count; i++)
        words[2 + i] = field_word(TRY_TYPE(dense_element_or_hole(names, i)), false);
    WasmTag *tag = object_new(iso, CLASS_WasmTag, NEW_PROTOTYPE(Tag));
    tag->signature = intern_type_group(&wasm_state(iso)->types, words, 2 + count, 1);
    return from_cell(tag);
}

static Value tag_argument(Isolate *iso, Args args)
{
    return is_object_of(arg(args, 0), CLASS_WasmTag)
               ? args.items[0]
               : throw_type_error(iso, "WebAssembly.Exception: Argument 0 must be a WebAssembly.Tag");
}

static Value exception_constructor(Isolate *iso, Value receiver, Args args)
{
    TRY(require_new(iso, args, "WebAssembly.Exception"));
    WasmTag *tag = as_pointer(TRY(tag_argument(iso, args)));
    const Object *payload = as_object(TRY(list_argument(iso, arg(args, 1))));
    Fields types = tag->signature->fields;
    Value options = arg(args, 2);
    if (tag == wasm_state(iso)->js_tag || array_length(payload) != types.count ||
        !(is_object(options) || is_nullish(options)))
        return throw_type_error(iso, "WebAssembly.Exception(): the arguments do not suit the tag");
    bool traces_stack =
        is_object(options) && to_boolean(TRY(object_get(iso, as_object(options), KEY(traceStack))));
    WasmValue values[types.count + 1];
    for (uint32_t i = 0; i < types.count; i++)
        TRY(wasm_from_js(iso, dense_element_or_hole(payload, i), types.items[i].type, &values[i]));
    WasmException *exception =
        as_pointer(TRY(wasm_exception_new(iso, NEW_PROTOTYPE(Exception), tag, values)));
    if (traces_stack)
        STORE(iso, exception, stack,
              TRY(object_get(iso, error_new(iso, ERROR_PLAIN, VALUE_UNDEFINED), KEY(stack))));
    return from_cell(exception);
}

static Value exception_is(Isolate *iso, Value receiver, Args args)
{
    const WasmException *exception = THIS_OF(WasmException, "WebAssembly.Exception.is");
    return from_bool(exception->tag == as_pointer(TRY(tag_argument(iso, args))));
}

static Value exception_get_arg(Isolate *iso, Value receiver, Args args)
{
    const WasmException *exception = THIS_OF(WasmException, "WebAssembly.Exception.getArg");
    uint64_t index = 0;
    if (exception->tag != as_pointer(TRY(tag_argument(iso, args))))
        return throw_type_error(iso, "WebAssembly.Exception.getArg(): the exception has another tag");
    TRY(to_address(iso, arg(args, 1), false, &index));
    if (index >= exception->tag->signature->fields.count)
        return throw_range_error(iso, "WebAssembly.Exception.getArg(): invalid index");
    return wasm_to_js(iso, &exception->values[index], exception->tag->signature->fields.items[index].type);
}

static Value exception_stack(Isolate *iso, Value receiver, Args args)
{
    const WasmException *exception = THIS_OF(WasmException, "WebAssembly.Exception.stack");
    return is_hole(exception->stack) ? VALUE_UNDEFINED : exception->stack;
}

#define PLAIN_INTERFACE(Name, constructor, length, ...)                   \
    static const PropertySpec Name##_statics[] = {PROTOTYPE(Wasm##Name)}; \
    IDL_INTERFACE(Name, constructor, length, Name##_statics, ##__VA_ARGS__)

PLAIN_INTERFACE(Memory, memory_constructor, 1, IDL_METHOD(grow, memory_grow, 1),
                IDL_ATTRIBUTE(buffer, memory_buffer, NULL),
                METHOD_WITH(ATOM_toFixedLengthBuffer, memory_convert_buffer, 0, ALL_ATTRIBUTES, false),
                METHOD_WITH(ATOM_toResizableBuffer, memory_convert_buffer, 0, ALL_ATTRIBUTES, true));
PLAIN_INTERFACE(Table, table_constructor, 1, IDL_ATTRIBUTE(length, table_length, NULL),
                IDL_METHOD(grow, table_grow, 1), METHOD_WITH(ATOM_set, table_access, 1, ALL_ATTRIBUTES, true),
                METHOD_WITH(ATOM_get, table_access, 1, ALL_ATTRIBUTES, false));
PLAIN_INTERFACE(Global, global_constructor, 1, IDL_METHOD(valueOf, global_get, 0),
                IDL_ATTRIBUTE(value, global_get, global_set));
PLAIN_INTERFACE(Tag, tag_constructor, 1);
PLAIN_INTERFACE(Exception, exception_constructor, 2, IDL_METHOD(getArg, exception_get_arg, 2),
                IDL_METHOD(is, exception_is, 1), IDL_ATTRIBUTE(stack, exception_stack, NULL));
