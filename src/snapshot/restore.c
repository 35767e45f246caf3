// restore.c: attaches a snapshot to an isolate, and copies its parts into the heap.
//
// Invariants:
// - An attachment lasts as long as its isolate. So restored scripts need no reference to their units, nor
//   strings to the snapshot that holds their characters.
// - No collection runs between the first allocation of a part and its last fixup, and all its cells are young
//   meanwhile, so they need no barrier.
#include "bytecode/unit_image.h"
#include "heap/outside.h"
#include "snapshot/format.h"
#include "vm/array_buffer.h"
#include "vm/collection.h"
#include "vm/module.h"
#include "vm/object_internal.h"
#include "vm/string_layout.h"
#include "vm/symbol_registry.h"
#include "vm/weak_references.h"

struct Attachment {
    Attachment *next;
    OpenSnapshot *snapshot;
    ValueArray *kept; // the strings, symbols and shared cells
    const PartRoot *shared;
    uint32_t scripts_before; // the ids of its scripts follow these
    uintptr_t addresses[];   // of all targets; those of a context hold only while it is being restored
};

static const Header *header_of(const Attachment *attachment) { return attachment->snapshot->header; }

static const PartEntry *part_at(const Attachment *attachment, uint32_t index)
{
    const Header *header = header_of(attachment);
    return SECTION_ITEMS(PartEntry, header, header->parts) + index;
}

// Fixups

static void finish_module(Module *module)
{
    static const ModuleSyntax no_syntax = {0};
    module->syntax = module->script ? unit_module(module->script->unit) : &no_syntax;
}

static Value fill_store(Isolate *iso, ArrayBuffer *buffer, const StoreEntry *entry)
{
    TRY(array_buffer_allocate_store(iso, buffer, entry->byte_length, entry->max_byte_length));
    memcpy(buffer->data, entry + 1, entry->byte_length);
    return VALUE_UNDEFINED;
}

static Value apply_fixup(Isolate *iso, const Attachment *attachment, FixupEntry fixup)
{
    void *cell = (void *)attachment->addresses[fixup.target];
    switch ((FixupKind)fixup.kind) {
    case FIXUP_PROPERTY_TABLE: table_build_index(cell); break;
    case FIXUP_TRANSITIONS: shape_rehash_transitions(cell); break;
    case FIXUP_ORDERED_TABLE: ordered_table_build_index(cell); break;
    case FIXUP_SCRIPT:
        ((Script *)cell)->id =
            script_id_after(attachment->scripts_before + (uint32_t)((Script *)cell)->id - 1);
        break;
    case FIXUP_MODULE: finish_module(cell); break;
    case FIXUP_REGISTRY: registry_schedule(iso, cell); break;
    case FIXUP_NEW_STORE:
        return fill_store(iso, cell, SECTION_ITEMS(StoreEntry, header_of(attachment), fixup));
    case FIXUP_SHARED_STORE:
        array_buffer_use_store(iso, cell, ((const ArrayBuffer *)((ArrayBuffer *)cell)->store)->store);
        break;
    case FIXUP_VIEW: array_buffer_add_view(iso, ((TypedArray *)cell)->buffer, cell); break;
    case FIXUP_KIND_COUNT: UNREACHABLE();
    }
    return VALUE_UNDEFINED;
}

// Parts

static uint64_t collection_count(const Isolate *iso)
{
    HeapStatistics statistics = heap_statistics(&iso->heap);
    return statistics.young_collections + statistics.full_collections;
}

// The cells have no kind yet, so the collector takes them for free memory.
static bool allocate_cells(Isolate *iso, const RunEntry *runs, uint32_t run_count, uintptr_t *addresses)
{
    uint64_t collections = collection_count(iso);
    for (const RunEntry *run = runs; run < runs + run_count; run++)
        for (uint32_t left = run->count, size = run->size; left; left--)
            if (!(*addresses++ = (uintptr_t)heap_try_alloc(&iso->heap, size)))
                return false;
    // When the system refuses memory the heap collects, whatever holds it back.
    return collection_count(iso) == collections;
}

static void fill_cells(const Attachment *attachment, const PartEntry *part, const uintptr_t *cells)
{
    const Header *header = header_of(attachment);
    const RunEntry *runs = SECTION_ITEMS(RunEntry, header, part->runs);
    const uint64_t *restrict words = SECTION_ITEMS(uint64_t, header, part->words);
    const uint32_t *restrict targets = SECTION_ITEMS(uint32_t, header, part->targets);
    const uintptr_t *restrict addresses = attachment->addresses;
    for (const RunEntry *run = runs, *end = runs + part->runs.count; run < end; run++) {
        size_t count = run->size / sizeof(uint64_t);
        for (uint32_t left = run->count; left; left--, words += count, targets += count) {
            uint64_t *restrict cell = (uint64_t *)*cells++;
#pragma GCC unroll 4
            for (size_t i = 0; i < count; i++)
                cell[i] = words[i] + addresses[targets[i]];
        }
    }
}

static Value terminate_for_memory(Isolate *iso) { return throw_allocation_failure(iso, 0); }

static Value copy_part(Isolate *iso, Attachment *attachment, const PartEntry *part, TargetKind kind)
{
    const Header *header = header_of(attachment);
    uintptr_t *cells = attachment->addresses + header->first_target[kind];
    if (!allocate_cells(iso, SECTION_ITEMS(RunEntry, header, part->runs), part->runs.count, cells))
        return terminate_for_memory(iso);
    fill_cells(attachment, part, cells);
    const PartRoot *root = (const PartRoot *)attachment->addresses[part->root];
    if (root->realm)
        iso->realm = root->realm; // for the error of a buffer that is refused
    const FixupEntry *fixups = SECTION_ITEMS(FixupEntry, header, part->fixups);
    for (uint32_t i = 0; i < part->fixups.count; i++)
        TRY(apply_fixup(iso, attachment, fixups[i]));
    return from_cell(root);
}

// Gives the PartRoot. Whatever collecting is due, or needed for the part to fit, comes first.
static Value restore_part(Isolate *iso, Attachment *attachment, const PartEntry *part, TargetKind kind)
{
    size_t size = part->words.count * sizeof(uint64_t) + part->store_bytes;
    heap_expect_outside_allocation(&iso->heap, size);
    if (guard_should_stop(&iso->guard) || !guard_try_charge(&iso->guard, size))
        return terminate_for_memory(iso);
    guard_refund(&iso->guard, size);
    Realm *current = iso->realm;
    iso->heap.collection_holds++;
    Value root = copy_part(iso, attachment, part, kind);
    iso->heap.collection_holds--;
    iso->realm = current;
    return root;
}

Value snapshot_restore(Isolate *iso, Attachment *attachment, uint32_t context_index,
                       Value (*take_payload)(Isolate *iso, const Payload *payload, const void *data),
                       const void *data)
{
    const Header *header = header_of(attachment);
    const PartEntry *part = part_at(attachment, 1 + context_index);
    const PartRoot *root = as_pointer(TRY(restore_part(iso, attachment, part, TARGET_OWN)));
    STORE(iso, root->realm, caches[CACHE_snapshot_handles], from_cell(root->handles));
    const PayloadEntry *entries = SECTION_ITEMS(PayloadEntry, header, part->payloads);
    Realm *current = iso->realm;
    iso->realm = root->realm;
    Value result = VALUE_UNDEFINED;
    for (uint32_t i = 0; i < part->payloads.count && !is_exception(result); i++) {
        Payload payload = {root->holders->items[i], entries[i].index, entries[i].size,
                           SECTION_ITEMS(char, header, entries[i])};
        result = take_payload(iso, &payload, data);
    }
    iso->realm = current;
    return is_exception(result) ? result : from_cell(root->realm);
}

// Attaching

static Value read_functions(Isolate *iso, Attachment *attachment)
{
    const Header *header = header_of(attachment);
    const FunctionEntry *entries = SECTION_ITEMS(FunctionEntry, header, header->functions);
    for (uint32_t i = 0; i < header->functions.count; i++) {
        Unit *unit = snapshot_unit(attachment->snapshot, entries[i].unit);
        FunctionInfo *info = unit_image_function(unit, entries[i].index);
        if (entries[i].has_run && !unit_compile_function(&iso->guard, unit, info))
            return throw_guard_failure(iso);
        attachment->addresses[header->first_target[TARGET_FUNCTION] + i] = (uintptr_t)info;
    }
    return VALUE_UNDEFINED;
}

// Its characters stay in the snapshot, unless the isolate has it interned already.
static Value string_at(Isolate *iso, const Header *header, StringEntry entry)
{
    Text text = {{SECTION_ITEMS(char, header, entry)}, entry.length, entry.is_wide};
    if (text.length <= 1)
        return intern_text(iso, text);
    String *s = heap_alloc(&iso->heap, string_header_size(text.length));
    s->cell = (Cell){.kind = CELL_String, .flags = text.is_wide ? STRING_WIDE : 0, .aux = text.length};
    s->chars = text.chars;
    return entry.is_interned ? string_intern(iso, s) : from_cell(s);
}

static void keep(Isolate *iso, Attachment *attachment, uint32_t target, Value cell)
{
    ValueArray *kept = attachment->kept;
    store_value(iso, kept, &kept->items[target - header_of(attachment)->first_target[TARGET_STRING]], cell);
    attachment->addresses[target] = cell.bits;
}

static Value make_names(Isolate *iso, Attachment *attachment)
{
    const Header *header = header_of(attachment);
    const uint32_t *first = header->first_target;
    const StringEntry *strings = SECTION_ITEMS(StringEntry, header, header->strings);
    for (uint32_t i = 0; i < header->strings.count; i++)
        keep(iso, attachment, first[TARGET_STRING] + i, TRY(string_at(iso, header, strings[i])));
    const SymbolEntry *symbols = SECTION_ITEMS(SymbolEntry, header, header->symbols);
    for (uint32_t i = 0; i < header->symbols.count; i++) {
        String *description = as_string(attachment->kept->items[symbols[i].description]);
        keep(iso, attachment, first[TARGET_SYMBOL] + i,
             TRY(symbol_for(iso, symbols[i].registry, description)));
    }
    return VALUE_UNDEFINED;
}

static Value fill_attachment(Isolate *iso, Attachment *attachment)
{
    const uint32_t *first = header_of(attachment)->first_target;
    TRY(read_functions(iso, attachment));
    attachment->kept = value_array_try_new(iso, first[TARGET_OWN] - first[TARGET_STRING]);
    if (!attachment->kept)
        return VALUE_EXCEPTION;
    TRY(make_names(iso, attachment));
    attachment->shared =
        as_pointer(TRY(restore_part(iso, attachment, part_at(attachment, 0), TARGET_SHARED)));
    for (uint32_t target = first[TARGET_SHARED]; target < first[TARGET_OWN]; target++)
        keep(iso, attachment, target, (Value){attachment->addresses[target]});
    return VALUE_UNDEFINED;
}

static size_t attachment_size(const Header *header)
{
    return sizeof(Attachment) + header->first_target[TARGET_KIND_COUNT] * sizeof(uintptr_t);
}

// It joins the list at once, since interned strings may point into the snapshot even if filling it fails.
static Attachment *attachment_new(Isolate *iso, Attachment **list, OpenSnapshot *snapshot)
{
    const Header *header = snapshot->header;
    Attachment *attachment = guard_try_calloc(&iso->guard, attachment_size(header));
    if (!attachment)
        return terminate_for_memory(iso), NULL;
    snapshot->references++;
    *attachment = (Attachment){.next = *list, .snapshot = snapshot, .scripts_before = iso->script_count};
    memcpy(attachment->addresses, snapshot->addresses,
           header->first_target[TARGET_FUNCTION] * sizeof(uintptr_t));
    attachment->addresses[FIXED_ISOLATE] = (uintptr_t)iso;
    iso->script_count += header->script_count;
    iso->module_order = MAX(iso->module_order, header->module_order);
    return *list = attachment;
}

Attachment *snapshot_attach(Isolate *iso, Attachment **list, OpenSnapshot *snapshot)
{
    Attachment *attachment = *list;
    while (attachment && attachment->snapshot != snapshot)
        attachment = attachment->next;
    if (!attachment && !(attachment = attachment_new(iso, list, snapshot)))
        return NULL;
    if (attachment->shared)
        return attachment;
    // Errors need a realm.
    Realm *current = iso->realm;
    iso->realm = current ? current : realm_new(iso);
    if (is_exception(fill_attachment(iso, attachment)))
        attachment->kept = NULL;
    iso->realm = current;
    return attachment->shared ? attachment : NULL;
}

const ValueArray *attachment_shared_handles(const Attachment *attachment)
{
    return attachment->shared->handles;
}

void attachments_trace(const Attachment *list, Tracer *tracer)
{
    for (; list; list = list->next)
        trace_slot(tracer, &list->kept);
}

void attachments_free(Isolate *iso, Attachment *list)
{
    for (Attachment *next; list; list = next) {
        next = list->next;
        OpenSnapshot *snapshot = list->snapshot;
        guard_free(&iso->guard, list, attachment_size(snapshot->header));
        snapshot_release(snapshot);
    }
}
