// link.c: copies a function's bytecode into the heap, and gives its operands their data.
#include "interpreter/link.h"

#include "interpreter/cache.h"
#include "interpreter/tier.h"
#include "vm/bigint.h"

enum { MIN_CALL_COST = 12, MAX_CALL_COST = 512 };

static const Binding unresolved_binding = {
    .cell = {.kind = CELL_Binding, .flags = BINDING_RETIRED, .gc = GC_STATIC_CELL}};

static PropertyCache *body_caches(const CodeBody *body) { return (PropertyCache *)(body + 1); }
static CallFeedback *body_calls(const CodeBody *body)
{
    return (CallFeedback *)(body_caches(body) + body->cache_count);
}
static Value *body_strong_words(const CodeBody *body)
{
    return (Value *)(body_calls(body) + body->call_count);
}

static Value link_constant(Isolate *iso, Script *script, const Constant *constant)
{
    switch (constant->kind) {
    case CONSTANT_UNDEFINED: return VALUE_UNDEFINED;
    case CONSTANT_NULL: return VALUE_NULL;
    case CONSTANT_FALSE: return VALUE_FALSE;
    case CONSTANT_TRUE: return VALUE_TRUE;
    case CONSTANT_HOLE: return VALUE_HOLE;
    case CONSTANT_NUMBER: return from_number(constant->number);
    case CONSTANT_STRING: return intern_text(iso, constant->text);
    case CONSTANT_BIGINT: return bigint_from_text(iso, constant->text);
    case CONSTANT_FUNCTION: return from_cell(code_new(iso, script, constant->function));
    case CONSTANT_LIST: break;
    }
    TRY(check_stack(iso));
    ValueArray *list = value_array_try_new(iso, constant->count);
    if (!list)
        return VALUE_EXCEPTION;
    for (uint32_t i = 0; i < constant->count; i++)
        store_value(iso, list, &list->items[i], TRY(link_constant(iso, script, &constant->items[i])));
    return from_cell(list);
}

// `global_words` gets, for each constant that names a global, where its cache lies among the strong words.
static CodeBody measure(const Bytecode *bytecode, uint32_t *global_words)
{
    CodeBody counts = {.strong_count = bytecode->constant_count};
    uint32_t slot_count = 0;
    for (const CodeUnit *pc = bytecode->code; pc < bytecode->code + bytecode->length;
         pc += instruction_length(pc)) {
        const OpInfo *info = &op_info[instruction_opcode(pc)];
        for (int i = 0; i < MAX_OPERANDS && info->role[i]; i++) {
            counts.cache_count += info->role[i] == ROLE_PROP || info->role[i] == ROLE_KEYED;
            counts.call_count += info->role[i] == ROLE_SITE;
            slot_count += info->role[i] == ROLE_SLOT;
            if (info->role[i] == ROLE_GLOBAL && !global_words[read_int32(pc + info->offset[i])]) {
                global_words[read_int32(pc + info->offset[i])] = counts.strong_count;
                counts.strong_count += sizeof(GlobalCache) / sizeof(Value);
            }
        }
    }
    counts.strong_count += slot_count * (sizeof(SlotCache) / sizeof(Value));
    return counts;
}

typedef struct {
    Code *code;
    CodeBody *body;
    const uint32_t *global_words;
    PropertyCache *next_cache;
    CallFeedback *next_call;
    SlotCache *last_slot; // slots are given out from the end of the strong words
} Linker;

static void *link_operand(Linker *linker, Role role, int32_t index)
{
    Value *strong = body_strong_words(linker->body);
    switch (role) {
    case ROLE_PROP: linker->next_cache->key = key_from_word(strong[index]); FALLTHROUGH;
    case ROLE_KEYED: linker->next_cache->body = linker->body; return linker->next_cache++;
    case ROLE_SITE: linker->next_call->body = linker->body; return linker->next_call++;
    case ROLE_SLOT: (--linker->last_slot)->body = linker->body; return linker->last_slot;
    case ROLE_GLOBAL: {
        GlobalCache *cache = (GlobalCache *)(strong + linker->global_words[index]);
        *cache = (GlobalCache){(Binding *)&unresolved_binding, key_from_word(strong[index]), linker->code};
        return cache;
    }
    default: return &strong[index];
    }
}

static void link_operands(Linker *linker, CodeUnit *pc, const CodeUnit *end)
{
    for (; pc < end; pc += instruction_length(pc)) {
        const OpInfo *info = &op_info[instruction_opcode(pc)];
        for (int i = 0; i < MAX_OPERANDS && info->role[i]; i++) {
            if (info->role[i] < ROLE_CONST || info->role[i] > ROLE_SLOT)
                continue;
            CodeUnit *operand = pc + info->offset[i];
            int32_t distance =
                (int32_t)((char *)link_operand(linker, info->role[i], read_int32(operand)) - (char *)pc);
            memcpy(operand, &distance, sizeof distance);
        }
    }
}

static Value link_body(Isolate *iso, Code *code, const Bytecode *bytecode, uint32_t *global_words)
{
    CodeBody counts = measure(bytecode, global_words);
    size_t size = sizeof(CodeBody) + counts.cache_count * sizeof(PropertyCache) +
                  counts.call_count * sizeof(CallFeedback) + counts.strong_count * sizeof(Value) +
                  bytecode->length * sizeof(CodeUnit);
    // Operands reach their data by 32-bit distances.
    CodeBody *body = size <= INT32_MAX ? cell_try_new(iso, CELL_CodeBody, size) : NULL;
    if (!body)
        return throw_allocation_failure(iso, size);
    counts.cell = body->cell;
    *body = counts;
    Value *strong = body_strong_words(body);
    for (uint32_t i = 0; i < bytecode->constant_count; i++)
        store_value(iso, body, &strong[i], TRY(link_constant(iso, code->script, &bytecode->constants[i])));
    CodeUnit *copy = memcpy(strong + body->strong_count, bytecode->code, bytecode->length * sizeof(CodeUnit));
    Linker linker = {code, body, global_words, body_caches(body), body_calls(body), (SlotCache *)copy};
    link_operands(&linker, copy, copy + bytecode->length);
    code_body_barrier(iso, body);
    STORE(iso, code, body, &body->cell);
    code->bytecode = copy;
    return VALUE_UNDEFINED;
}

Value code_link(Isolate *iso, Code *code)
{
    if (code->body)
        return VALUE_UNDEFINED;
    ASSERT(!code_is_dormant(code));
    const Bytecode *bytecode = unit_compile_function(&iso->guard, code->script->unit, code->info);
    if (!bytecode)
        return throw_guard_failure(iso);
    if (iso->options.print_bytecode)
        bytecode_print(code->script->unit, code->info);
    Bytes *global_words = bytes_try_new(iso, bytecode->constant_count * sizeof(uint32_t));
    if (!global_words)
        return VALUE_EXCEPTION;
    TRY(link_body(iso, code, bytecode, (uint32_t *)global_words->data));
    code->parameter_count = bytecode->parameter_count;
    code->register_count = bytecode->register_count;
    bool is_coroutine = code->info->is_async || code->info->is_generator;
    code->initialized_count =
        is_coroutine ? bytecode->register_count - REG_FIRST_PARAMETER : bytecode->parameter_count;
    // A setter takes one argument, whatever the lists hold.
    size_t words = (size_t)bytecode->register_count + REG_FIRST_PARAMETER + MAX(bytecode->longest_list, 1);
    code->frame_size = (uint32_t)(2 * sizeof(Frame) + words * sizeof(Value));
    code->call_cost = (uint16_t)MIN(MIN_CALL_COST + bytecode->length / 4, MAX_CALL_COST);
    code->budget = BUDGET_SLICE;
    if (iso->tier)
        iso->tier->on_link(iso, code);
    return VALUE_UNDEFINED;
}

static void trace_body(void *cell, Tracer *tracer)
{
    CodeBody *body = cell;
    bool is_weak = trace_defer_weak(tracer, cell);
    trace_slots(tracer, body_strong_words(body), body->strong_count);
    for (PropertyCache *cache = body_caches(body); cache < body_caches(body) + body->cache_count; cache++) {
        if (!(cache->first.state & CACHE_RAN))
            continue;
        trace_slots(tracer, &cache->more, 2);
        if (!is_weak)
            trace_cache_entry(&cache->first, tracer);
    }
    for (uint32_t i = 0; !is_weak && i < body->call_count; i++)
        trace_slot(tracer, &body_calls(body)[i].target);
}

// When a closure dies its code is still the best guess.
static Value surviving_target(const Heap *heap, Value target)
{
    if (!is_reference(target.bits) || heap_is_live(heap, as_cell(target)))
        return target;
    const Function *function = as_object_of(target, CLASS_Function);
    return function && heap_is_live(heap, function->code) ? from_cell(function->code) : VALUE_UNDEFINED;
}

static void clear_body(Isolate *iso, void *cell)
{
    CodeBody *body = cell;
    for (uint32_t i = 0; i < body->cache_count; i++)
        clear_cache_entry_if_dead(&iso->heap, &body_caches(body)[i].first);
    for (uint32_t i = 0; i < body->call_count; i++)
        body_calls(body)[i].target = surviving_target(&iso->heap, body_calls(body)[i].target);
}

const CellInfo CodeBody_cell = {.trace = trace_body, .clear_weak = clear_body};
