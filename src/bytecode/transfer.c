// transfer.c: writes a unit's functions, scopes and summaries as bytes, and reads them back.
//
// One function for each structure serves both ways, so the two cannot drift apart. It takes a value and
// returns one: when writing, the same; when reading, what it read. Writing never stores into the unit, which
// other threads may be using. After a failure, reading gives zeros.
//
// A code cache is one run of bytes. An image is cut into numbered records, one for each function, bytecode
// and scope, so that each can be read when it is first needed.
#include "bytecode/transfer.h"

#include "base/hash.h"
#include "base/varint.h"

// A function's bytecode is in the record after its own.
typedef enum { RECORD_UNIT, RECORD_FUNCTION, RECORD_BYTECODE, RECORD_SCOPE } RecordKind;

typedef struct {
    RecordKind kind;
    const void *subject;
} Record;

typedef struct {
    bool is_image, is_reading, has_failed;
    const Guard *guard;
    Text source;
    Arena scratch;
    // For writing.
    VECTOR(uint8_t) out;
    WordMap numbers; // of the scopes; in an image, of the records
    VECTOR(Record) records;
    // For reading.
    const uint8_t *in, *end;
    size_t item_budget; // each item takes a byte or more, which bounds what counts can make us allocate
    Arena *lasting;
    VECTOR(const ScopeInfo *) scopes;
    Unit *unit; // that has the image
} Stream;

static bool require(Stream *s, bool condition)
{
    s->has_failed |= !condition;
    return !s->has_failed;
}

static bool may_recurse(Stream *s) { return require(s, !guard_stack_exhausted(s->guard)); }

static void write_bytes(Stream *s, const void *bytes, size_t size)
{
    if (size == 0 || !require(s, size < UINT32_MAX - s->out.count))
        return;
    VECTOR_RESERVE(s->scratch.guard, &s->out, size);
    memcpy(s->out.items + s->out.count, bytes, size);
    s->out.count += (uint32_t)size;
}

static NOINLINE uint32_t any_number(Stream *s, uint32_t value)
{
    if (!s->is_reading) {
        uint8_t bytes[MAX_VARINT_BYTES];
        write_bytes(s, bytes, (size_t)(varint_write(bytes, value) - bytes));
        return value;
    }
    value = 0;
    for (int shift = 0; require(s, s->in < s->end && shift < 32); shift += 7) {
        value |= (uint32_t)(*s->in & 0x7F) << shift;
        if (*s->in++ < 0x80)
            return value;
    }
    return 0;
}

static ALWAYS_INLINE uint32_t number(Stream *s, uint32_t value)
{
    bool reads_one_byte = s->is_reading && !s->has_failed && s->in < s->end && *s->in < 0x80;
    return reads_one_byte ? *s->in++ : any_number(s, value);
}

static uint32_t number_to(Stream *s, uint32_t value, uint32_t highest)
{
    value = number(s, value);
    return require(s, value <= highest) ? value : 0;
}

static bool flag(Stream *s, bool value) { return number_to(s, value, 1); }
static uint32_t position(Stream *s, uint32_t value) { return number_to(s, value, s->source.length); }

static uint32_t count(Stream *s, uint32_t value)
{
    if (!s->is_reading)
        return number(s, value);
    value = number_to(s, 0, (uint32_t)MIN(s->item_budget, UINT32_MAX));
    s->item_budget -= value;
    return value;
}

// `memory` is read only when writing, and written only when reading.
static void raw(Stream *s, void *memory, size_t size)
{
    if (!s->is_reading)
        return write_bytes(s, memory, size);
    if (size && require(s, size <= (size_t)(s->end - s->in))) {
        memcpy(memory, s->in, size);
        s->in += size;
    }
}

// The structure to work on: new and zeroed when reading.
static void *storage(Stream *s, const void *existing, size_t size)
{
    return s->is_reading ? arena_alloc(s->lasting, size) : (void *)existing;
}

enum { ARRAY_ALIGNMENT = 4 };

static void align_output(Stream *s) { write_bytes(s, &(uint32_t){0}, -s->out.count % ARRAY_ALIGNMENT); }

// An image keeps them aligned, and they are used where they lie.
static const void *raw_array(Stream *s, const void *items, size_t size)
{
    if (s->is_image && s->is_reading) {
        const uint8_t *start = s->in + -(uintptr_t)s->in % ARRAY_ALIGNMENT;
        s->in = start + size;
        return start;
    }
    if (s->is_image)
        align_output(s);
    void *memory = storage(s, items, size);
    raw(s, memory, size);
    return memory;
}

#define FIELD(s, field, value)              \
    do {                                    \
        __typeof__(field) value_ = (value); \
        if ((s)->is_reading)                \
            (field) = value_;               \
    } while (0)

#define NUMBER_FIELD(s, field) FIELD(s, field, number(s, field))

#define ARRAY(s, Type, items, length, transfer)                        \
    ({                                                                 \
        Type *array_ = storage(s, items, (length) * sizeof(Type));     \
        for (uint32_t i_ = 0; i_ < (length) && !(s)->has_failed; i_++) \
            FIELD(s, array_[i_], transfer(s, array_[i_]));             \
        array_;                                                        \
    })

#define VECTOR_FIELD(s, vector, transfer)                                                    \
    do {                                                                                     \
        FIELD(s, (vector).count, count(s, (vector).count));                                  \
        __auto_type items_ =                                                                 \
            ARRAY(s, __typeof__(*(vector).items), (vector).items, (vector).count, transfer); \
        FIELD(s, (vector).items, items_);                                                    \
    } while (0)

static Text text(Stream *s, Text value)
{
    enum { IN_SOURCE, OWN_NARROW, OWN_WIDE };
    uint32_t form = number_to(s,
                              text_lies_in(value, s->source) ? IN_SOURCE
                              : value.is_wide                ? OWN_WIDE
                                                             : OWN_NARROW,
                              OWN_WIDE);
    if (s->is_reading)
        value = (Text){0};
    if (form == IN_SOURCE) {
        uint32_t start = position(
            s,
            s->is_reading ? 0 : (uint32_t)((size_t)(value.latin1 - s->source.latin1) >> s->source.is_wide));
        return text_slice(s->source, start, start + number_to(s, value.length, s->source.length - start));
    }
    value.length = count(s, value.length);
    value.is_wide = form == OWN_WIDE;
    value.chars = raw_array(s, value.chars, (size_t)value.length << value.is_wide);
    return value;
}

// Records

static void *read_record(Stream *s, RecordKind kind, uint32_t number);

// Gives it a place in the queue of records to write, if it has none.
static uint32_t record_number(Stream *s, RecordKind kind, const void *subject)
{
    uint64_t *known = word_map_insert(&s->scratch, &s->numbers, (uintptr_t)subject);
    if (!*known) {
        *known = s->records.count;
        ARENA_PUSH(&s->scratch, &s->records, (Record){kind, subject});
        if (kind == RECORD_FUNCTION)
            ARENA_PUSH(&s->scratch, &s->records, (Record){RECORD_BYTECODE, subject});
    }
    return (uint32_t)*known;
}

// `subject` may be null, since nothing refers to the unit's record, which is number zero.
static void *record_reference(Stream *s, RecordKind kind, const void *subject)
{
    uint32_t record = number(s, subject ? record_number(s, kind, subject) : 0);
    return s->is_reading && record ? read_record(s, kind, record) : (void *)subject;
}

// Scopes

static const ScopeInfo *scope(Stream *s, const ScopeInfo *info);

static ScopeLink link(Stream *s, ScopeLink value)
{
    value.scope = scope(s, value.scope);
    value.is_hoisted = flag(s, value.is_hoisted);
    value.is_foreign = flag(s, value.is_foreign);
    return value;
}

static BindingInfo binding(Stream *s, BindingInfo value)
{
    Text name = text(s, binding_name(&value));
    BindingInfo result = {.chars = name.chars, .length = name.length, .is_wide = name.is_wide};
    result.hash = s->is_reading ? name_hash(name) : 0;
    result.slot = number(s, value.slot);
    result.initialized_at = number(s, value.initialized_at);
    result.flags = (uint16_t)number(s, value.flags);
    result.kind = number_to(s, value.kind, VARIABLE_PRIVATE_ACCESSORS);
    return result;
}

static const ScopeInfo *scope_contents(Stream *s, const ScopeInfo *existing)
{
    uint32_t binding_count = count(s, existing ? existing->binding_count : 0);
    ScopeInfo *info = storage(s, existing, sizeof(ScopeInfo) + binding_count * sizeof(BindingInfo));
    FIELD(s, info->binding_count, binding_count);
    FIELD(s, info->parent, link(s, info->parent));
    FIELD(s, info->kind, number_to(s, info->kind, SCOPE_TOP_LEVEL));
    NUMBER_FIELD(s, info->slot_count);
    bool is_dynamic = flag(s, info->nearest_dynamic == info);
    for (uint32_t i = 0; i < binding_count; i++)
        FIELD(s, info->bindings[i], binding(s, info->bindings[i]));
    if (s->is_reading && !s->has_failed)
        scope_info_complete(s->lasting, info, is_dynamic);
    return info;
}

// Many functions share a scope. It is written where it is first met, and later by its number.
static const ScopeInfo *scope(Stream *s, const ScopeInfo *info)
{
    enum { NO_SCOPE, NEW_SCOPE, FIRST_NUMBER };
    if (s->is_image)
        return record_reference(s, RECORD_SCOPE, info);
    const uint64_t *known = info ? word_map_find(&s->numbers, (uintptr_t)info) : NULL;
    uint32_t tag = number_to(s,
                             known  ? (uint32_t)*known
                             : info ? NEW_SCOPE
                                    : NO_SCOPE,
                             FIRST_NUMBER + s->scopes.count - 1);
    if (tag != NEW_SCOPE || !may_recurse(s))
        return tag >= FIRST_NUMBER ? s->scopes.items[tag - FIRST_NUMBER] : NULL;
    info = scope_contents(s, info);
    if (!s->is_reading)
        *word_map_insert(&s->scratch, &s->numbers, (uintptr_t)info) = FIRST_NUMBER + s->scopes.count;
    ARENA_PUSH(&s->scratch, &s->scopes, info);
    return info;
}

// Functions

static FunctionSummary *summary(Stream *s, const FunctionSummary *existing)
{
    uint32_t free_count = count(s, existing ? existing->free_count : 0);
    FunctionSummary *result =
        storage(s, existing, sizeof(FunctionSummary) + free_count * sizeof(FreeVariable));
    FIELD(s, result->free_count, free_count);
    FIELD(s, result->traits.form, number_to(s, result->traits.form, FORM_DERIVED_CONSTRUCTOR));
    NUMBER_FIELD(s, result->traits.flags);
    NUMBER_FIELD(s, result->traits.parameter_count);
    NUMBER_FIELD(s, result->traits.length);
    FIELD(s, result->start, position(s, result->start));
    FIELD(s, result->end, position(s, result->end));
    raw(s, result->free, free_count * sizeof(FreeVariable));
    for (const FunctionSummary **inner = &result->first_inner; flag(s, *inner) && may_recurse(s);) {
        FunctionSummary *next = summary(s, *inner);
        FIELD(s, *inner, next);
        inner = &next->next;
    }
    return result;
}

static FunctionInfo *function(Stream *s, const FunctionInfo *existing);

static Constant constant(Stream *s, Constant value)
{
    value.kind = number_to(s, value.kind, CONSTANT_LIST);
    switch (may_recurse(s) ? value.kind : CONSTANT_UNDEFINED) {
    case CONSTANT_NUMBER: raw(s, &value.number, sizeof value.number); break;
    case CONSTANT_STRING:
    case CONSTANT_BIGINT: value.text = text(s, value.text); break;
    case CONSTANT_FUNCTION: value.function = function(s, value.function); break;
    case CONSTANT_LIST:
        value.count = count(s, value.count);
        value.items = ARRAY(s, Constant, value.items, value.count, constant);
        break;
    default: break;
    }
    return value;
}

static EvalSite eval_site(Stream *s, EvalSite value)
{
    value.scope = scope(s, value.scope);
    value.traits = (uint16_t)number(s, value.traits);
    return value;
}

static const Bytecode *bytecode(Stream *s, const Bytecode *existing)
{
    Bytecode value = existing ? *existing : (Bytecode){0};
    value.length = count(s, value.length);
    value.constant_count = count(s, value.constant_count);
    value.handler_count = count(s, value.handler_count);
    value.eval_site_count = count(s, value.eval_site_count);
    value.places_size = count(s, value.places_size);
    value.register_count = (uint16_t)number(s, value.register_count);
    value.parameter_count = (uint16_t)number(s, value.parameter_count);
    value.longest_list = (uint16_t)number(s, value.longest_list);
    value.code = raw_array(s, value.code, value.length * sizeof(CodeUnit));
    value.handlers = raw_array(s, value.handlers, value.handler_count * sizeof(ExceptionHandler));
    value.places = raw_array(s, value.places, value.places_size);
    value.eval_sites = ARRAY(s, EvalSite, value.eval_sites, value.eval_site_count, eval_site);
    value.constants = ARRAY(s, Constant, value.constants, value.constant_count, constant);
    Bytecode *result = storage(s, existing, sizeof value);
    FIELD(s, *result, value);
    return result;
}

static UnitFunction *function_head(Stream *s, const FunctionInfo *existing)
{
    UnitFunction *result = storage(s, existing, sizeof(UnitFunction));
    FunctionInfo *info = &result->info;
    FIELD(s, info->name, text(s, info->name));
    FIELD(s, info->inferred_name, text(s, info->inferred_name));
    FIELD(s, info->start, position(s, info->start));
    FIELD(s, info->end, position(s, info->end));
    FIELD(s, result->parameters_position, position(s, result->parameters_position));
    NUMBER_FIELD(s, info->length);
    FIELD(s, info->kind, number_to(s, info->kind, FUNCTION_DERIVED_CONSTRUCTOR));
    uint16_t traits = (uint16_t)number(s, result->traits);
    if (s->is_reading)
        unit_function_set_traits(result, traits);
    return result;
}

// A cache has its bytecode if there is any, or else what it takes to compile it.
static FunctionInfo *function(Stream *s, const FunctionInfo *existing)
{
    if (s->is_image)
        return record_reference(s, RECORD_FUNCTION, existing);
    UnitFunction *result = function_head(s, existing);
    FunctionInfo *info = &result->info;
    const Bytecode *code = info->bytecode;
    if (flag(s, code)) {
        code = bytecode(s, code);
        if (s->is_reading)
            info->bytecode = code;
    } else {
        FIELD(s, result->outer, link(s, result->outer));
        FIELD(s, result->summary, summary(s, result->summary));
    }
    return info;
}

// Modules

static ImportAttribute attribute(Stream *s, ImportAttribute value)
{
    value.key = text(s, value.key);
    value.value = text(s, value.value);
    return value;
}

static ModuleRequest request(Stream *s, ModuleRequest value)
{
    value.specifier = text(s, value.specifier);
    VECTOR_FIELD(s, value.attributes, attribute);
    value.position = position(s, value.position);
    return value;
}

static ImportEntry import_entry(Stream *s, ImportEntry value)
{
    value.request = number(s, value.request);
    value.is_namespace = flag(s, value.is_namespace);
    value.import_name = text(s, value.import_name);
    value.local_name = text(s, value.local_name);
    value.position = position(s, value.position);
    return value;
}

static ExportEntry export_entry(Stream *s, ExportEntry value)
{
    value.kind = number_to(s, value.kind, EXPORT_STAR);
    value.request = number(s, value.request);
    value.export_name = text(s, value.export_name);
    value.name = text(s, value.name);
    value.position = position(s, value.position);
    return value;
}

static ModuleVariable module_variable(Stream *s, ModuleVariable value)
{
    value.name = text(s, value.name);
    value.is_var = flag(s, value.is_var);
    value.is_constant = flag(s, value.is_constant);
    value.function = flag(s, value.function) ? function(s, value.function) : NULL;
    return value;
}

static const ModuleSyntax *module(Stream *s, const ModuleSyntax *existing)
{
    ModuleSyntax *result = storage(s, existing, sizeof(ModuleSyntax));
    VECTOR_FIELD(s, result->requests, request);
    VECTOR_FIELD(s, result->imports, import_entry);
    VECTOR_FIELD(s, result->exports, export_entry);
    VECTOR_FIELD(s, result->variables, module_variable);
    FIELD(s, result->shadows_undefined, flag(s, result->shadows_undefined));
    return result;
}

static void unit_contents(Stream *s, Unit *unit)
{
    FIELD(s, unit->urls.source, text(s, unit->urls.source));
    FIELD(s, unit->urls.source_map, text(s, unit->urls.source_map));
    FIELD(s, unit->top_level, (UnitFunction *)function(s, (FunctionInfo *)unit->top_level));
    require(s, s->is_image || unit->top_level->info.bytecode);
    if (unit->goal.kind == UNIT_MODULE)
        FIELD(s, unit->module, module(s, unit->module));
    FIELD(s, unit->enclosing_module, unit->caller ? unit->caller->enclosing_module : unit->module);
}

static uint8_t *finish_writing(Stream *s, size_t *size)
{
    arena_free(&s->scratch);
    if (s->has_failed)
        VECTOR_FREE(s->scratch.guard, &s->out);
    *size = s->out.count;
    return s->out.items;
}

uint8_t *transfer_out(const Guard *guard, const Unit *unit, size_t reserved, size_t *size)
{
    Guard account = GUARD_UNLIMITED;
    Stream stream = {.guard = guard, .source = unit->source, .scratch.guard = &account};
    VECTOR_RESERVE(&account, &stream.out, reserved);
    stream.out.count = (uint32_t)reserved;
    unit_contents(&stream, (Unit *)unit);
    return finish_writing(&stream, size);
}

bool transfer_in(const Guard *guard, Unit *unit, const uint8_t *bytes, size_t size)
{
    Guard account = GUARD_UNLIMITED;
    Store *store = unit_take_store(unit);
    Stream stream = {.is_reading = true,
                     .guard = guard,
                     .source = unit->source,
                     .scratch.guard = &account,
                     .in = bytes,
                     .end = bytes + size,
                     .item_budget = size,
                     .lasting = &store->arena};
    unit_contents(&stream, unit);
    arena_free(&stream.scratch);
    unit_return_store(unit, store);
    return require(&stream, stream.in == stream.end);
}

// Images

static void write_record(Stream *s, Guard *guard, Unit *unit, Record record)
{
    switch (record.kind) {
    case RECORD_UNIT: unit_contents(s, unit); break;
    case RECORD_FUNCTION: function_head(s, record.subject); break;
    case RECORD_SCOPE: scope_contents(s, record.subject); break;
    case RECORD_BYTECODE: {
        const Bytecode *code = unit_compile_function(guard, unit, (FunctionInfo *)record.subject);
        if (require(s, code))
            bytecode(s, code);
    }
    }
}

uint8_t *transfer_records_out(Guard *guard, Unit *unit, FunctionInfo *const *functions, uint32_t count,
                              uint32_t *record_count, size_t *size)
{
    Guard account = GUARD_UNLIMITED;
    Stream stream = {.is_image = true, .guard = guard, .source = unit->source, .scratch.guard = &account};
    ARENA_PUSH(&stream.scratch, &stream.records, (Record){RECORD_UNIT, unit});
    for (uint32_t i = 0; i < count; i++)
        record_number(&stream, RECORD_FUNCTION, functions[i]);
    VECTOR(uint32_t) offsets = {0};
    for (uint32_t i = 0; i < stream.records.count && !stream.has_failed; i++) {
        ARENA_PUSH(&stream.scratch, &offsets, stream.out.count);
        write_record(&stream, guard, unit, stream.records.items[i]);
    }
    raw_array(&stream, offsets.items, offsets.count * sizeof(uint32_t));
    *record_count = offsets.count;
    return finish_writing(&stream, size);
}

static void *record_contents(Stream *s, RecordKind kind, uint32_t number)
{
    switch (kind) {
    case RECORD_UNIT: return unit_contents(s, s->unit), s->unit;
    case RECORD_SCOPE: return (void *)scope_contents(s, NULL);
    case RECORD_BYTECODE: return (void *)bytecode(s, NULL);
    case RECORD_FUNCTION: break;
    }
    UnitFunction *function = function_head(s, NULL);
    function->bytecode_record = number + 1;
    return function;
}

// Of two threads that read the same record, the first to publish wins.
static void *read_record(Stream *s, RecordKind kind, uint32_t number)
{
    UnitImage *image = s->unit->image;
    void *known = image->records[number];
    // The head of a function leads to no other record, and may not fail.
    if (known || (kind != RECORD_FUNCTION && kind != RECORD_UNIT && !may_recurse(s)))
        return known;
    const uint8_t *resume = s->in;
    s->in = image->bytes + image->offsets[number];
    void *made = record_contents(s, kind, number);
    s->in = resume;
    return s->has_failed || atomic_compare_exchange_strong(&image->records[number], &known, made) ? made
                                                                                                  : known;
}

static void *read_first_record(const Guard *guard, Unit *unit, RecordKind kind, uint32_t number)
{
    Store *store = unit_take_store(unit);
    Stream stream = {.is_image = true,
                     .is_reading = true,
                     .guard = guard,
                     .source = unit->source,
                     .end = (const uint8_t *)unit->image->offsets,
                     .item_budget = SIZE_MAX,
                     .lasting = &store->arena,
                     .unit = unit};
    void *made = read_record(&stream, kind, number);
    unit_return_store(unit, store);
    return stream.has_failed ? NULL : made;
}

void transfer_unit_record_in(Unit *unit) { read_first_record(NULL, unit, RECORD_UNIT, 0); }

FunctionInfo *unit_image_function(Unit *unit, uint32_t index)
{
    return read_first_record(NULL, unit, RECORD_FUNCTION, 1 + 2 * index);
}

const Bytecode *unit_image_bytecode(const Guard *guard, Unit *unit, FunctionInfo *info)
{
    const Bytecode *code =
        read_first_record(guard, unit, RECORD_BYTECODE, ((UnitFunction *)info)->bytecode_record);
    if (code)
        info->bytecode = code;
    return code;
}
