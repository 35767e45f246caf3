// js_strings.c: the imports that the engine provides on request: string builtins and string constants.
//
// A builtin is an ordinary function, whose arguments have the types of its signature.
#include "unicode/unicode.h"
#include "vm/long_pass.h"
#include "vm/operators.h"
#include "wasm/js_api.h"

static uint32_t index_argument(Args args, uint32_t index) { return (uint32_t)as_int(args.items[index]); }

static Value string_or_trap(Isolate *iso, Value value)
{
    return is_string(value) ? value : wasm_trap(iso, TRAP_CAST);
}
#define STRING_ARGUMENT(index) as_string(TRY(string_or_trap(iso, args.items[index])))
#define TEXT_ARGUMENT(index) flat_text(as_string(TRY(string_flatten(iso, STRING_ARGUMENT(index)))))

static Value test(Isolate *iso, Value receiver, Args args) { return from_int(is_string(args.items[0])); }
static Value cast(Isolate *iso, Value receiver, Args args) { return string_or_trap(iso, args.items[0]); }

static Value check_array_range(Isolate *iso, Value array, uint32_t start, uint64_t count)
{
    if (is_null(array))
        return wasm_trap(iso, TRAP_NULL);
    return is_in_range(start, count, ((WasmObject *)as_pointer(array))->length)
               ? array
               : wasm_trap(iso, TRAP_ARRAY_BOUNDS);
}

static Value from_char_code_array(Isolate *iso, Value receiver, Args args)
{
    uint32_t start = index_argument(args, 1);
    uint64_t count = (uint64_t)index_argument(args, 2) - start;
    const WasmObject *array = as_pointer(TRY(check_array_range(iso, args.items[0], start, count)));
    return string_from_text(iso, text_utf16((const uint16_t *)array->data + start, count));
}

static Value into_char_code_array(Isolate *iso, Value receiver, Args args)
{
    const String *string = STRING_ARGUMENT(0);
    uint32_t start = index_argument(args, 2);
    WasmObject *array = as_pointer(TRY(check_array_range(iso, args.items[1], start, string_length(string))));
    TRY(terminate_unless(iso, string_write(&iso->guard, string, (uint16_t *)array->data + start, true)));
    return from_int((int32_t)string_length(string));
}

static Value from_char_code(Isolate *iso, Value receiver, Args args)
{
    return from_cell(string_from_code_unit(iso, (uint16_t)index_argument(args, 0)));
}

static Value from_code_point(Isolate *iso, Value receiver, Args args)
{
    uint32_t code_point = index_argument(args, 0);
    return code_point <= MAX_CODE_POINT ? string_from_code_point(iso, code_point)
                                        : wasm_trap(iso, TRAP_CODE_POINT);
}

static Value char_code_at(Isolate *iso, Value receiver, Args args)
{
    Text text = TEXT_ARGUMENT(0);
    uint32_t index = index_argument(args, 1);
    return index < text.length ? from_int(text_at(text, index)) : wasm_trap(iso, TRAP_STRING_BOUNDS);
}

static Value code_point_at(Isolate *iso, Value receiver, Args args)
{
    Text text = TEXT_ARGUMENT(0);
    uint32_t index = index_argument(args, 1);
    return index < text.length ? from_int((int32_t)text_code_point_at(text, index))
                               : wasm_trap(iso, TRAP_STRING_BOUNDS);
}

static Value length(Isolate *iso, Value receiver, Args args)
{
    return from_int((int32_t)string_length(STRING_ARGUMENT(0)));
}

static Value concat(Isolate *iso, Value receiver, Args args)
{
    String *left = STRING_ARGUMENT(0);
    return string_concat(iso, left, STRING_ARGUMENT(1));
}

static Value substring(Isolate *iso, Value receiver, Args args)
{
    String *string = STRING_ARGUMENT(0);
    uint32_t start = index_argument(args, 1), end = MIN(index_argument(args, 2), string_length(string));
    return start < end ? string_slice(iso, string, start, end) : ATOM_STRING(empty);
}

static Value equals(Isolate *iso, Value receiver, Args args)
{
    Value left = args.items[0], right = args.items[1];
    for (uint32_t i = 0; i < args.count; i++)
        if (!is_null(args.items[i]))
            TRY(string_or_trap(iso, args.items[i]));
    return from_int(is_null(left) || is_null(right)
                        ? same_bits(left, right)
                        : TRY_BOOL(string_equals(iso, as_string(left), as_string(right))));
}

static Value order(Isolate *iso, Value receiver, Args args)
{
    String *left = STRING_ARGUMENT(0);
    int32_t difference = as_int(TRY(string_compare(iso, left, STRING_ARGUMENT(1))));
    return from_int((difference > 0) - (difference < 0));
}

// A signature ends with its result. i is an i32, e an externref, s one that is not null, a an array of i16.
typedef struct {
    char name[18], signature[5];
    Entry entry;
} Builtin;

static const Builtin builtins[] = {
    {"test", "ei", test},
    {"cast", "es", cast},
    {"fromCharCodeArray", "aiis", from_char_code_array},
    {"intoCharCodeArray", "eaii", into_char_code_array},
    {"fromCharCode", "is", from_char_code},
    {"fromCodePoint", "is", from_code_point},
    {"charCodeAt", "eii", char_code_at},
    {"codePointAt", "eii", code_point_at},
    {"length", "ei", length},
    {"concat", "ees", concat},
    {"substring", "eiis", substring},
    {"equals", "eei", equals},
    {"compare", "eei", order},
};

static const Builtin *find_builtin(Span name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(builtins); i++)
        if (span_equals(name, span_of(builtins[i].name)))
            return &builtins[i];
    return NULL;
}

static bool is_string_constant(const WasmSource *source, const Linkage *import)
{
    return source->string_constants.bytes && span_equals(import->module, source->string_constants);
}

bool is_builtin_import(const WasmModule *module, const Linkage *import)
{
    return is_string_constant(module->source, import) ||
           (module->source->has_string_builtins && span_equals(import->module, span_of("wasm:js-string")) &&
            find_builtin(import->name));
}

static ValType type_of_letter(TypeRegistry *registry, char letter)
{
    if (letter != 'a')
        return letter == 'i' ? WASM_I32 : ref_type(HEAP_EXTERN, letter == 'e');
    const uint64_t words[] = {type_header_word(DEFINES_ARRAY, true, 1, 0), 0, field_word(WASM_I16, true)};
    return ref_to(intern_type_group(registry, words, ARRAY_LENGTH(words), 1), true);
}

static const DefinedType *signature_of(TypeRegistry *registry, const Builtin *builtin)
{
    uint32_t count = (uint32_t)strlen(builtin->signature);
    uint64_t words[2 + sizeof builtin->signature] = {type_header_word(DEFINES_FUNCTION, true, count - 1, 1)};
    for (uint32_t i = 0; i < count; i++)
        words[2 + i] = field_word(type_of_letter(registry, builtin->signature[i]), false);
    return intern_type_group(registry, words, 2 + count, 1);
}

bool builtin_import_has_its_type(const WasmModule *module, TypeRegistry *registry, const Linkage *import)
{
    const Definition *wanted = &module->spaces[import->kind].items[import->index];
    if (is_string_constant(module->source, import))
        return import->kind == EXTERN_GLOBAL && !wanted->is_mutable &&
               is_subtype(ref_type(HEAP_EXTERN, false), wanted->type);
    return import->kind == EXTERN_FUNCTION &&
           wanted->signature == signature_of(registry, find_builtin(import->name));
}

Value builtin_import_value(Isolate *iso, const Linkage *import)
{
    if (import->kind == EXTERN_GLOBAL)
        return span_to_string(iso, import->name);
    return from_cell(
        native_function_new(iso, find_builtin(import->name)->entry, ATOM_empty, 0, VALUE_UNDEFINED));
}
