// reader.c: reading the binary format.
#include "wasm/reader.h"

bool reader_fail(WasmReader *r, const char *error)
{
    if (!r->error) {
        r->error = error;
        r->error_at = r->next;
    }
    r->next = r->end;
    return false;
}

// The unused bits of the last byte must repeat the sign, or be zero.
uint64_t read_leb(WasmReader *r, unsigned bits, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = read_byte(r);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (bits - shift <= 7) {
            unsigned used = bits - shift - is_signed, rest = byte >> used;
            if (!require(r, rest == 0 || (is_signed && rest == 0x7FU >> used), "integer too large"))
                return 0;
        }
        if (!(byte & 0x80))
            return is_signed && byte & 0x40 && shift + 7 < 64 ? value | ~0ULL << (shift + 7) : value;
    }
}

Span read_span(WasmReader *r, uint32_t size)
{
    if (!require(r, size <= (size_t)(r->end - r->next), "length out of bounds"))
        return (Span){r->end, 0};
    r->next += size;
    return (Span){r->next - size, size};
}

uint64_t read_fixed(WasmReader *r, uint32_t size)
{
    uint64_t value = 0;
    Span span = read_span(r, size);
    memcpy(&value, span.bytes, span.size);
    return value;
}

uint32_t read_count(WasmReader *r, uint32_t limit)
{
    uint32_t count = read_u32(r);
    return require(r, count <= (size_t)(r->end - r->next), "length out of bounds") &&
                   require(r, count <= limit, "more items than the limit allows")
               ? count
               : 0;
}

static bool is_abstract_heap_type(uint8_t code) { return code >= HEAP_EXN && code <= HEAP_NO_EXN; }

HeapType read_heap_type(WasmReader *r, const WasmModule *module, uint32_t group_size)
{
    if (is_abstract_heap_type(peek_byte(r)))
        return read_byte(r);
    uint64_t index = (uint64_t)read_signed(r, 33), known = module->types.count;
    if (!require(r, index < known + group_size, "unknown type"))
        return HEAP_ANY;
    return index < known ? (uintptr_t)module->types.items[index] : HEAP_IN_GROUP + index - known;
}

ValType read_value_type(WasmReader *r, const WasmModule *module, uint32_t group_size)
{
    uint8_t code = read_byte(r);
    if (code == WASM_REF || code == WASM_REF_NULL)
        return ref_type(read_heap_type(r, module, group_size), code == WASM_REF_NULL);
    if (is_abstract_heap_type(code))
        return ref_type(code, true);
    return require(r, code >= WASM_V128 && code <= WASM_I32, "invalid value type") ? code : WASM_I32;
}

// It has one field, as an array does, but counts none.
static const Field one_field = {WASM_I32, 0, true};
static const DefinedType no_type = {.fields.items = &one_field, .results.items = &one_field};
static const Definition no_definition = {.signature = &no_type, .type = WASM_I32};

const DefinedType *read_defined_type(WasmReader *r, const WasmModule *module, TypeForm form)
{
    uint32_t index = read_u32(r);
    bool is_valid = require(r, index < module->types.count, "unknown type") &&
                    require(r, module->types.items[index]->form == form, "type of the wrong kind");
    return is_valid ? module->types.items[index] : &no_type;
}

const Definition *fail_to_find(WasmReader *r, ExternKind kind)
{
    static const char errors[][17] = {"unknown function", "unknown table", "unknown memory", "unknown global",
                                      "unknown tag"};
    reader_fail(r, errors[kind]);
    return &no_definition;
}
