// reader.h: the numbers, indices and types of the binary format.
#pragma once

#include "wasm/module.h"

// Always false.
COLD bool reader_fail(WasmReader *r, const char *error);
static inline bool require(WasmReader *r, bool condition, const char *error)
{
    return (LIKELY(condition) || reader_fail(r, error)) && !r->error;
}

// Gives the reader the error of one that has read a part of its bytes.
static inline void adopt_error(WasmReader *r, WasmReader part)
{
    if (part.error && !r->error) {
        part.next = part.end = r->end;
        *r = part;
    }
}

static inline uint8_t read_byte(WasmReader *r)
{
    return LIKELY(r->next < r->end) ? *r->next++ : reader_fail(r, "unexpected end");
}
static inline uint8_t peek_byte(const WasmReader *r) { return r->next < r->end ? *r->next : 0; }

// LEB128 of at most this many bits.
uint64_t read_leb(WasmReader *r, unsigned bits, bool is_signed);

static inline uint64_t read_unsigned(WasmReader *r, unsigned bits)
{
    return r->next < r->end && *r->next < 0x80 ? *r->next++ : read_leb(r, bits, false);
}
static inline int64_t read_signed(WasmReader *r, unsigned bits)
{
    return r->next < r->end && *r->next < 0x80 ? (*r->next++ ^ 0x40) - 0x40
                                               : (int64_t)read_leb(r, bits, true);
}
static inline uint32_t read_u32(WasmReader *r) { return (uint32_t)read_unsigned(r, 32); }
// Little-endian, of up to eight bytes.
uint64_t read_fixed(WasmReader *r, uint32_t size);
Span read_span(WasmReader *r, uint32_t size);
// The length of a vector whose items take at least a byte each.
uint32_t read_count(WasmReader *r, uint32_t limit);

// `group_size` types after the module's may be named too, as HEAP_IN_GROUP.
HeapType read_heap_type(WasmReader *r, const WasmModule *module, uint32_t group_size);
ValType read_value_type(WasmReader *r, const WasmModule *module, uint32_t group_size);

// These read an index. After a failure they give something empty, never null.
const DefinedType *read_defined_type(WasmReader *r, const WasmModule *module, TypeForm form);
COLD const Definition *fail_to_find(WasmReader *r, ExternKind kind);

static inline const Definition *find_definition(WasmReader *r, const WasmModule *module, ExternKind kind,
                                                uint32_t index)
{
    return index < module->spaces[kind].count ? &module->spaces[kind].items[index] : fail_to_find(r, kind);
}
static inline const Definition *read_definition(WasmReader *r, const WasmModule *module, ExternKind kind,
                                                uint32_t *index)
{
    *index = read_u32(r);
    return find_definition(r, module, kind, *index);
}
