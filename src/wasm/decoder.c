// decoder.c: reads and validates a module's sections. Code is validated by body.c.
#include "base/limits.h"
#include "unicode/utf.h"
#include "wasm/body.h"

typedef struct {
    WasmReader *r;
    WasmModule *module;
    TypeRegistry *registry;
    struct Worker *worker;
    Arena scratch;
    VECTOR(uint64_t) words; // of the recursion group being read
    bool has_code;
} Decoder;

#define FOR_EACH_ITEM(d, limit) \
    for (uint32_t left_ = read_count((d)->r, limit); left_ > 0 && may_read_on(d); left_--)

static bool may_read_on(Decoder *d)
{
    return require(d->r, !guard_should_stop(d->scratch.guard), "interrupted");
}

static Span read_name(WasmReader *r)
{
    Span name = read_span(r, read_u32(r));
    require(r, utf8_measure(name.bytes, name.size).is_well_formed, "malformed UTF-8 encoding");
    return name;
}

static bool read_flag(WasmReader *r, const char *error)
{
    uint8_t flag = read_byte(r);
    return require(r, flag <= 1, error) && flag;
}

static uint32_t read_fields(Decoder *d, uint32_t count, uint32_t group_size, bool is_storage)
{
    for (uint32_t i = 0; i < count; i++) {
        bool is_packed = is_storage && (peek_byte(d->r) == WASM_I8 || peek_byte(d->r) == WASM_I16);
        ValType type = is_packed ? read_byte(d->r) : read_value_type(d->r, d->module, group_size);
        ARENA_PUSH(&d->scratch, &d->words,
                   field_word(type, is_storage && read_flag(d->r, "malformed mutability")));
    }
    return count;
}

static void read_subtype(Decoder *d, uint32_t position, uint32_t group_size)
{
    enum { SUB = 0x50, SUB_FINAL = 0x4F };
    WasmReader *r = d->r;
    bool is_final = peek_byte(r) != SUB;
    HeapType super = 0;
    if (!is_final || peek_byte(r) == SUB_FINAL) {
        read_byte(r);
        if (read_count(r, 1))
            super = read_heap_type(r, d->module, position);
        require(r, !super || as_defined(super), "unknown supertype");
    }
    uint32_t header = d->words.count, field_count = 0, result_count = 0;
    ARENA_PUSH(&d->scratch, &d->words, 0);
    ARENA_PUSH(&d->scratch, &d->words, super);
    uint8_t form = read_byte(r);
    if (form == DEFINES_FUNCTION) {
        field_count = read_fields(d, read_count(r, MAX_WASM_PARAMETERS), group_size, false);
        result_count = read_fields(d, read_count(r, MAX_WASM_PARAMETERS), group_size, false);
    } else if (require(r, form == DEFINES_STRUCT || form == DEFINES_ARRAY, "invalid type form")) {
        field_count =
            read_fields(d, form == DEFINES_ARRAY ? 1 : read_count(r, MAX_WASM_FIELDS), group_size, true);
    }
    d->words.items[header] = type_header_word(form, is_final, field_count, result_count);
}

static void read_type_group(Decoder *d)
{
    enum { REC = 0x4E };
    WasmReader *r = d->r;
    uint32_t count = peek_byte(r) == REC && read_byte(r) ? read_count(r, MAX_WASM_DEFINITIONS) : 1;
    d->words.count = 0;
    for (uint32_t i = 0; i < count && may_read_on(d); i++)
        read_subtype(d, i, count);
    if (!require(r, d->module->types.count + count <= MAX_WASM_DEFINITIONS, "too many types") || count == 0)
        return;
    const DefinedType *types = intern_type_group(d->registry, d->words.items, d->words.count, count);
    for (uint32_t i = 0; i < count; i++) {
        require(r, types[i].depth <= MAX_WASM_SUBTYPE_DEPTH, "subtypes nested too deeply");
        ARENA_PUSH(&d->module->arena, &d->module->types, &types[i]);
    }
    for (uint32_t i = 0; i < count && !r->error; i++)
        require(r, !types[i].super || fits_supertype(&types[i]), "type does not match its supertype");
}

static Limits read_limits(WasmReader *r, bool is_memory)
{
    uint8_t flags = read_byte(r);
    Limits limits = {.has_maximum = flags & 1, .is_shared = flags & 2, .is_64 = flags & 4};
    require(r, flags < 8 && (is_memory || !limits.is_shared), "malformed limits flags");
    require(r, limits.has_maximum || !limits.is_shared, "a shared memory must have a maximum");
    limits.initial = read_unsigned(r, 64);
    limits.maximum = limits.has_maximum ? read_unsigned(r, 64) : limits.initial;
    uint64_t bound = is_memory      ? limits.is_64 ? 1ULL << 48 : MAX_WASM_PAGES_32
                     : limits.is_64 ? UINT64_MAX
                                    : UINT32_MAX;
    require(r, limits.initial <= limits.maximum, "size minimum must not be greater than maximum");
    require(r, limits.maximum <= bound, "size is out of range");
    return limits;
}

static ValType read_ref_type(Decoder *d)
{
    ValType type = read_value_type(d->r, d->module, 0);
    require(d->r, is_ref_type(type), "malformed reference type");
    return type;
}

static Span read_expression(Decoder *d, ValType type)
{
    const uint8_t *start = d->r->next;
    validate_constant(d->module, d->r, type, &d->scratch);
    return (Span){start, (uint32_t)(d->r->next - start)};
}

static void read_into_space(Decoder *d, ExternKind kind, bool is_import)
{
    enum { TABLE_WITH_VALUE = 0x40 };
    static const uint32_t limits[] = {MAX_WASM_DEFINITIONS * 2, MAX_WASM_TABLES, MAX_WASM_MEMORIES,
                                      MAX_WASM_DEFINITIONS * 2, MAX_WASM_DEFINITIONS * 2};
    WasmReader *r = d->r;
    Definition definition = {0};
    bool has_value =
        !is_import && (kind == EXTERN_GLOBAL || (kind == EXTERN_TABLE && peek_byte(r) == TABLE_WITH_VALUE));
    if (kind == EXTERN_TABLE) {
        require(r, !has_value || read_fixed(r, 2) == TABLE_WITH_VALUE, "malformed table");
        definition.type = read_ref_type(d);
        require(r, is_import || has_value || is_nullable(definition.type),
                "a table of non-nullable references needs a value");
    } else if (kind == EXTERN_GLOBAL) {
        definition.type = read_value_type(r, d->module, 0);
        definition.is_mutable = read_flag(r, "malformed mutability");
    } else if (kind != EXTERN_MEMORY) {
        require(r, kind == EXTERN_FUNCTION || read_byte(r) == 0, "malformed tag attribute");
        definition.signature = read_defined_type(r, d->module, DEFINES_FUNCTION);
        require(r, kind == EXTERN_FUNCTION || definition.signature->results.count == 0,
                "a tag cannot have results");
    }
    if (kind == EXTERN_TABLE || kind == EXTERN_MEMORY)
        definition.limits = read_limits(r, kind == EXTERN_MEMORY);
    if (has_value)
        definition.code = read_expression(d, definition.type);
    require(r, d->module->spaces[kind].count < limits[kind], "more items than the limit allows");
    ARENA_PUSH(&d->module->arena, &d->module->spaces[kind], definition);
}

static ExternKind read_extern_kind(WasmReader *r)
{
    uint8_t kind = read_byte(r);
    return require(r, kind < EXTERN_KIND_COUNT, "malformed import or export kind") ? kind : EXTERN_FUNCTION;
}

static void read_import(Decoder *d)
{
    Linkage import = {.module = read_name(d->r)};
    import.name = read_name(d->r);
    import.kind = read_extern_kind(d->r);
    import.index = d->module->import_counts[import.kind]++;
    read_into_space(d, import.kind, true);
    ARENA_PUSH(&d->module->arena, &d->module->imports, import);
}

static uint32_t read_reference_to(Decoder *d, ExternKind kind)
{
    uint32_t index;
    read_definition(d->r, d->module, kind, &index);
    if (!d->r->error)
        d->module->spaces[kind].items[index].is_referenced = true;
    return index;
}

static void read_exports(Decoder *d)
{
    WordMap seen = {0}; // from a name's hash, or the next free number, to the index of its export plus one
    FOR_EACH_ITEM(d, MAX_WASM_DEFINITIONS)
    {
        Linkage export = {.name = read_name(d->r)};
        export.kind = read_extern_kind(d->r);
        export.index = read_reference_to(d, export.kind);
        uint64_t key = hash_latin1(export.name.bytes, export.name.size), *entry;
        for (; *(entry = word_map_insert(&d->scratch, &seen, key)); key += 1ULL << 32) {
            require(d->r, !span_equals(d->module->exports.items[*entry - 1].name, export.name),
                    "duplicate export name");
        }
        ARENA_PUSH(&d->module->arena, &d->module->exports, export);
        *entry = d->module->exports.count;
    }
}

enum { NOT_ACTIVE = 1, HAS_TARGET = 2, HAS_EXPRESSIONS = 4 };

// Gives the target, or null unless the segment is active.
static const Definition *read_segment_head(Decoder *d, Segment *segment, uint32_t flags, ExternKind kind)
{
    segment->mode = !(flags & NOT_ACTIVE) ? SEGMENT_ACTIVE
                    : flags & HAS_TARGET  ? SEGMENT_DECLARED
                                          : SEGMENT_PASSIVE;
    if (segment->mode != SEGMENT_ACTIVE)
        return NULL;
    segment->target = flags & HAS_TARGET ? read_u32(d->r) : 0;
    const Definition *target = find_definition(d->r, d->module, kind, segment->target);
    segment->offset = read_expression(d, address_type(target->limits));
    return target;
}

static void read_element_segment(Decoder *d)
{
    WasmReader *r = d->r;
    uint32_t flags = read_u32(r);
    require(r, flags < 8, "malformed element segment kind");
    Segment segment = {.has_expressions = flags & HAS_EXPRESSIONS,
                       .type = ref_type(HEAP_FUNC, flags & HAS_EXPRESSIONS)};
    const Definition *table = read_segment_head(d, &segment, flags, EXTERN_TABLE);
    if (flags & (NOT_ACTIVE | HAS_TARGET) && segment.has_expressions)
        segment.type = read_ref_type(d);
    else if (flags & (NOT_ACTIVE | HAS_TARGET))
        require(r, read_byte(r) == 0, "malformed element kind");
    require(r, !table || is_subtype(segment.type, table->type),
            "type mismatch between a segment and its table");
    segment.count = read_count(r, MAX_WASM_TABLE_LENGTH);
    const uint8_t *start = r->next;
    for (uint32_t i = 0; i < segment.count && may_read_on(d); i++) {
        if (segment.has_expressions)
            read_expression(d, segment.type);
        else
            read_reference_to(d, EXTERN_FUNCTION);
    }
    segment.content = (Span){start, (uint32_t)(r->next - start)};
    ARENA_PUSH(&d->module->arena, &d->module->elements, segment);
}

static void read_data_segment(Decoder *d)
{
    Segment segment = {0};
    uint32_t flags = read_u32(d->r);
    require(d->r, flags <= HAS_TARGET, "malformed data segment kind");
    read_segment_head(d, &segment, flags, EXTERN_MEMORY);
    segment.content = read_span(d->r, read_u32(d->r));
    ARENA_PUSH(&d->module->arena, &d->module->data, segment);
}

static void read_code(Decoder *d)
{
    WasmModule *module = d->module;
    uint32_t first = module->import_counts[EXTERN_FUNCTION], end = module->spaces[EXTERN_FUNCTION].count;
    d->has_code =
        require(d->r, read_u32(d->r) == end - first, "function and code section have inconsistent lengths");
    for (uint32_t i = first; i < end && may_read_on(d); i++)
        module->spaces[EXTERN_FUNCTION].items[i].code = read_span(d->r, read_count(d->r, MAX_WASM_BODY_SIZE));
    if (!module->source->is_valid && !d->r->error)
        validate_functions(module, d->worker, &d->scratch, d->r);
}

// clang-format off
typedef enum {
    SECTION_CUSTOM, SECTION_TYPE, SECTION_IMPORT, SECTION_FUNCTION, SECTION_TABLE, SECTION_MEMORY, SECTION_GLOBAL,
    SECTION_EXPORT, SECTION_START, SECTION_ELEMENT, SECTION_CODE, SECTION_DATA, SECTION_DATA_COUNT, SECTION_TAG,
} SectionId;
// clang-format on

static void read_section(Decoder *d, SectionId id)
{
    WasmReader *r = d->r;
    WasmModule *module = d->module;
    switch (id) {
    case SECTION_CUSTOM: {
        Span name = read_name(r);
        ARENA_PUSH(&module->arena, &module->custom_sections,
                   (CustomSection){name, read_span(r, (uint32_t)(r->end - r->next))});
        break;
    }
    case SECTION_TYPE: FOR_EACH_ITEM(d, MAX_WASM_DEFINITIONS) read_type_group(d); break;
    case SECTION_IMPORT: FOR_EACH_ITEM(d, MAX_WASM_DEFINITIONS) read_import(d); break;
    case SECTION_EXPORT: read_exports(d); break;
    case SECTION_START: {
        const DefinedType *signature = read_definition(r, module, EXTERN_FUNCTION, &module->start)->signature;
        module->has_start = require(r, signature->fields.count + signature->results.count == 0,
                                    "the start function must take and give nothing");
        break;
    }
    case SECTION_ELEMENT: FOR_EACH_ITEM(d, MAX_WASM_TABLE_LENGTH) read_element_segment(d); break;
    case SECTION_CODE: read_code(d); break;
    case SECTION_DATA: FOR_EACH_ITEM(d, MAX_WASM_TABLES) read_data_segment(d); break;
    case SECTION_DATA_COUNT:
        module->data_count = read_u32(r);
        module->has_data_count = true;
        break;
    default:
        FOR_EACH_ITEM(d, MAX_WASM_DEFINITIONS)
        read_into_space(d, id == SECTION_TAG ? EXTERN_TAG : (ExternKind)(id - SECTION_FUNCTION), false);
    }
    require(r, r->next == r->end, "section size mismatch");
}

bool wasm_decode(WasmModule *module, TypeRegistry *registry, struct Worker *worker, WasmReader *r)
{
    enum { MAGIC = 0x6D736100, VERSION = 1 };
    // Where each section stands among the others.
    static const uint8_t ranks[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 13, 11, 6};
    WasmReader section;
    Decoder d = {&section, module, registry, worker, .scratch.guard = module->arena.guard};
    *r = reader_of(module->source->bytes);
    arena_reserve(&d.scratch, MIN(module->source->bytes.size, SCRATCH_SIZE));
    require(r, read_fixed(r, 4) == MAGIC, "expected magic word 00 61 73 6d");
    require(r, read_fixed(r, 4) == VERSION, "expected version 01 00 00 00");
    for (uint8_t last_rank = 0; r->next < r->end;) {
        uint8_t id = read_byte(r);
        if (!require(r, !guard_should_stop(d.scratch.guard), "interrupted") ||
            !require(r, id < ARRAY_LENGTH(ranks), "unknown section") ||
            !require(r, id == SECTION_CUSTOM || ranks[id] > last_rank, "section out of order"))
            break;
        last_rank = MAX(last_rank, ranks[id]);
        section = reader_of(read_span(r, read_u32(r)));
        read_section(&d, id);
        adopt_error(r, section);
    }
    arena_free(&d.scratch);
    require(r, d.has_code || module->spaces[EXTERN_FUNCTION].count == module->import_counts[EXTERN_FUNCTION],
            "function and code section have inconsistent lengths");
    return require(r, !module->has_data_count || module->data_count == module->data.count,
                   "data count and data section have inconsistent lengths");
}
