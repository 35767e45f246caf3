// kinds.c: the treatment of each kind of cell and class of object.
//
// Whatever the interpreter and the JIT have learned is left out: linked bytecode with its caches, machine
// code, and the watchpoints that they depend on. Whatever depends on the hash seed is zeroed, and rebuilt by
// a fixup.
#include "builtins/date/date.h"
#include "snapshot/writer.h"
#include "vm/array_buffer.h"
#include "vm/collection.h"
#include "vm/execution.h"
#include "vm/module.h"
#include "vm/regexp_object.h"
#include "vm/weak_references.h"

static const Treatment shared_as_it_is = {.is_shared = true};

// Watchpoints

// It may be restored in another time zone.
static void describe_date(Draft *draft, void *copy) { draft_clear_from(draft, &((Date *)copy)->fields_zone); }

static void describe_binding(Draft *draft, void *copy) { ((Binding *)copy)->watchpoint = NULL; }

// Those that are made on demand are left out by their owners. Any other has lost its sources, so it has
// fired.
static void describe_watchpoint(Draft *draft, void *copy)
{
    ((Cell *)copy)->flags = 1;
    draft_clear_from(draft, draft->words + 1);
}

// Functions

void describe_callable(Draft *draft, void *copy) { draft_engine_function(draft, &((Callable *)copy)->entry); }

static void describe_script(Draft *draft, void *copy)
{
    Script *script = copy;
    script->charged = 0;
    draft_relocate(draft, &script->unit, unit_target(draft->writer, script->unit), 0);
    if (script->id)
        draft_fixup(draft, FIXUP_SCRIPT, 0);
}

static void describe_code(Draft *draft, void *copy)
{
    const Code *original = draft_original(draft);
    Code *code = copy;
    // `call_cost` is set by linking, so it also tells a later save that the function has run.
    *code = (Code){.cell = code->cell,
                   .script = original->script,
                   .closure_shape = original->closure_shape,
                   .closure_count = original->closure_count,
                   .entry = execution.enter,
                   .call_cost = original->call_cost};
    draft_engine_function(draft, &code->entry);
    draft_relocate(draft, &code->info,
                   function_target(draft->writer, code->script->unit, original->info, code->call_cost), 0);
}

static Script *dormant_script(Writer *w, Unit *unit)
{
    uint32_t index = unit_target(w, unit).index;
    SavedUnit *saved = &w->units.items[index];
    if (!saved->dormant_script) {
        saved->dormant_script = writer_make_cell(w, CELL_Script, sizeof(Script));
        saved->dormant_script->unit = unit;
    }
    return saved->dormant_script;
}

static Code *dormant_code(Draft *draft, Code *const *slot)
{
    Writer *w = draft->writer;
    const Code *code = *slot;
    uint64_t *number = word_map_insert(&w->arena, &w->walk.script_numbers, (uintptr_t)code->script);
    if (!*number) {
        ARENA_PUSH(&w->arena, &w->walk.scripts, from_cell(code->script));
        *number = w->walk.scripts.count;
        draft_reach(draft, slot, code->script, NULL);
    }
    Code *dormant = writer_make_cell(w, CELL_Code, sizeof(Code));
    dormant->cell.flags = code->cell.flags;
    dormant->cell.aux = (uint32_t)*number - 1;
    dormant->script = dormant_script(w, code->script->unit);
    dormant->info = code->info;
    dormant->entry = execution.enter;
    return dormant;
}

// Most closures are the only one of their function, and are not called in most contexts. Those of coroutines
// keep their code, since they can be resumed without a call.
static void describe_closure(Draft *draft, void *copy)
{
    static const Treatment shared_code = {describe_code, .is_shared = true};
    Function *function = copy;
    const Code *code = function->code = closure_wake(draft_isolate(draft), draft_original(draft));
    function->callable.entry = execution.enter;
    describe_callable(draft, function);
    if (code->closure_count == 1 && !code->info->is_async && !code->info->is_generator) {
        function->code = dormant_code(draft, &function->code);
        draft_reference(draft, &function->code, &shared_code);
    }
}

// Realms and modules

static void add_script_list(Draft *draft, void *copy)
{
    Value *slot = &((Realm *)copy)->caches[CACHE_snapshot_scripts];
    *slot = from_cell(draft->writer->walk.script_list);
    draft_reference(draft, slot, NULL);
}

static void describe_last_match(Draft *draft, void *copy)
{
    draft_reference(draft, &((LastMatch *)copy)->bounds, &as_it_is);
}

static void describe_realm(Draft *draft, void *copy)
{
    static const Treatment last_match = {.describe = describe_last_match};
    Realm *realm = copy;
    if (draft->part == SHARED_PART)
        draft_refuse(draft, "a part of a context among the shared handles");
    draft->writer->uses_icu |= realm->intrinsics[INTRINSIC_Intl] != NULL;
    memset(realm->assumptions, 0, sizeof realm->assumptions);
    memset(realm->random_state, 0, sizeof realm->random_state);
    realm->caches[CACHE_snapshot_scripts] = realm->caches[CACHE_snapshot_handles] = VALUE_HOLE;
    draft_reference(draft, &realm->global, NULL);
    draft_reference(draft, &realm->caches[CACHE_last_match], &last_match);
    draft_reference(draft, &realm->caches[CACHE_host_data], draft->writer->plan->context_fields);
    draft_later(draft, add_script_list);
}

static void describe_module(Draft *draft, void *copy)
{
    Module *module = copy;
    module->syntax = NULL;
    draft_engine_function(draft, &module->run);
    draft_host_pointer(draft, &module->host_function, 0, "a module's unlisted callback");
    draft_host_pointer(draft, &module->host_data, 0, "a module's unlisted data");
    draft_fixup(draft, FIXUP_MODULE, 0);
}

// Collections, patterns and buffers

static void describe_ordered_table(Draft *draft, void *copy)
{
    draft_clear_from(draft, ordered_table_index(copy));
    draft_fixup(draft, FIXUP_ORDERED_TABLE, 0);
}

static void describe_registry(Draft *draft, void *copy)
{
    FinalizationRegistry *registry = copy;
    registry->next_pending = NULL;
    if (registry->dead)
        draft_fixup(draft, FIXUP_REGISTRY, 0);
}

// It is compiled again when it first runs, for all contexts of the isolate.
static void describe_pattern(Draft *draft, void *copy)
{
    Pattern *pattern = copy;
    *pattern = (Pattern){.cell = pattern->cell, .source = pattern->source};
}

static void describe_store(Draft *draft, ArrayBuffer *buffer)
{
    Writer *w = draft->writer;
    const BackingStore *store = buffer->store;
    uint64_t *first = word_map_insert(&w->arena, &w->walk.first_buffers, (uintptr_t)store);
    buffer->data = NULL;
    buffer->byte_length = buffer->charged = 0;
    if (*first) {
        buffer->store = (BackingStore *)*first;
        draft_reference(draft, &buffer->store, NULL);
        return draft_fixup(draft, FIXUP_SHARED_STORE, 0);
    }
    *first = (uintptr_t)draft->original;
    buffer->store = NULL;
    StoreEntry entry = {store->byte_length, store->is_resizable ? store->max_byte_length : NOT_RESIZABLE};
    draft_fixup(draft, FIXUP_NEW_STORE, writer_append(w, &entry, sizeof entry, 8));
    writer_append(w, store->data, entry.byte_length, 1);
    w->parts[draft->part].store_bytes += sizeof *store + entry.byte_length;
}

// Its views add themselves again.
static void describe_buffer(Draft *draft, void *copy)
{
    ArrayBuffer *buffer = copy;
    buffer->first_view = buffer->more_views = NULL;
    buffer->is_pinned = false;
    if (buffer->store) {
        describe_store(draft, buffer);
    } else if (buffer->bytes) {
        draft_interior_pointer(draft, &buffer->data, buffer->bytes, &as_it_is);
    } else {
        // Any address will do for a detached one.
        draft_relocate(draft, &buffer->data, fixed_target(FIXED_SNAPSHOT), 0);
    }
}

static void describe_view(Draft *draft, void *copy)
{
    TypedArray *view = copy;
    view->next_view = NULL;
    view->previous_link = NULL;
    if (view->buffer) {
        view->data = NULL;
        draft_fixup(draft, FIXUP_VIEW, 0);
    } else if (view->bytes) {
        draft_interior_pointer(draft, &view->data, view->bytes, &as_it_is);
    }
}

// Bytes are missing, since only their owner knows that they hold no pointer. Flat strings never get here.
static const Treatment *const kind_treatments[CELL_KIND_COUNT] = {
    [CELL_String] = &shared_as_it_is,
    [CELL_BigInt] = &shared_as_it_is,
    [CELL_RegExpProgram] = &(const Treatment){describe_pattern, .is_shared = true},
    [CELL_Symbol] = &as_it_is,
    [CELL_ValueArray] = &as_it_is,
    [CELL_Accessor] = &as_it_is,
    [CELL_Environment] = &as_it_is,
    [CELL_WeakTable] = &as_it_is,
    [CELL_Registration] = &as_it_is,
    [CELL_Elements] = DESCRIBED_BY(describe_elements),
    [CELL_Shape] = DESCRIBED_BY(describe_shape),
    [CELL_PropertyTable] = DESCRIBED_BY(describe_table),
    [CELL_WeakList] = DESCRIBED_BY(describe_weak_list),
    [CELL_Binding] = DESCRIBED_BY(describe_binding),
    [CELL_Watchpoint] = DESCRIBED_BY(describe_watchpoint),
    [CELL_Realm] = DESCRIBED_BY(describe_realm),
    [CELL_Script] = DESCRIBED_BY(describe_script),
    [CELL_Code] = DESCRIBED_BY(describe_code),
    [CELL_OrderedTable] = DESCRIBED_BY(describe_ordered_table),
    [CELL_Module] = DESCRIBED_BY(describe_module),
};

// The classes whose structs have more than references.
static const Treatment *const class_treatments[CLASS_COUNT] = {
    [CLASS_Function] = DESCRIBED_BY(describe_closure),
    [CLASS_NativeFunction] = DESCRIBED_BY(describe_callable),
    [CLASS_BoundFunction] = DESCRIBED_BY(describe_callable),
    [CLASS_Proxy] = DESCRIBED_BY(describe_callable),
    [CLASS_FinalizationRegistry] = DESCRIBED_BY(describe_registry),
    [CLASS_ArrayBuffer] = DESCRIBED_BY(describe_buffer),
    [CLASS_SharedArrayBuffer] = DESCRIBED_BY(describe_buffer),
    [CLASS_TypedArray] = DESCRIBED_BY(describe_view),
    [CLASS_DataView] = DESCRIBED_BY(describe_view),
    [CLASS_MappedArguments] = &as_it_is,
    [CLASS_Date] = DESCRIBED_BY(describe_date),
    [CLASS_WeakRef] = &as_it_is,
    [CLASS_Promise] = &as_it_is,
    [CLASS_Generator] = &as_it_is,
    [CLASS_AsyncGenerator] = &as_it_is,
    [CLASS_AsyncFunctionState] = &as_it_is,
    [CLASS_ArrayIterator] = &as_it_is,
    [CLASS_StringIterator] = &as_it_is,
    [CLASS_MapIterator] = &as_it_is,
    [CLASS_SetIterator] = &as_it_is,
    [CLASS_RegExpStringIterator] = &as_it_is,
    [CLASS_IteratorHelper] = &as_it_is,
};

static bool has_only_references(const ClassInfo *info)
{
    return !info->gc.finalize && !info->gc.trace &&
           info->size == sizeof(Object) + info->gc.references.count * sizeof(Value);
}

const Treatment *treatment_of(const Writer *w, const Cell *cell)
{
    bool is_object = cell->kind == CELL_Object;
    const Treatment *treatment = is_object ? class_treatments[cell->subkind] : kind_treatments[cell->kind];
    if (treatment || (is_object && (treatment = locale_treatments[cell->subkind])))
        return treatment;
    return is_object && has_only_references(object_classes[cell->subkind]) ? &as_it_is
                                                                           : w->plan->treatment_of(cell);
}
