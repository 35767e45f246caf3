// save.c: the steps of a save, and laying out what the walk has found.
#include <stdlib.h>

#include "base/limits.h"
#include "base/reserve.h"
#include "bytecode/unit_image.h"
#include "snapshot/writer.h"
#include "vm/jobs.h"

bool writer_has_room(Writer *w, size_t size)
{
    if (size > MAX_SNAPSHOT_SIZE - w->out.count)
        snapshot_fail(w->error, SNAPSHOT_UNSAVABLE, "The snapshot would be larger than 2 GB");
    return !has_failed(w);
}

bool writer_may_allocate(Writer *w, size_t size)
{
    if (!reserve_cover(size))
        guard_note_refusal(&w->account);
    return writer_may_go_on(w);
}

bool writer_may_go_on(Writer *w)
{
    if (guard_should_stop(&w->iso->guard))
        snapshot_fail(w->error, SNAPSHOT_UNSAVABLE, "The isolate is terminating");
    if (guard_should_stop(&w->account))
        snapshot_fail(w->error, SNAPSHOT_UNSAVABLE, "There is not enough memory to save");
    return !has_failed(w);
}

// Zeroed. Gives the offset, which means nothing if the save has failed.
static uint32_t make_room(Writer *w, size_t size, size_t alignment)
{
    size_t end = w->out.count, start = ALIGN_UP(end, alignment);
    if (!writer_has_room(w, start - end + size) ||
        (start + size > w->out.capacity && !writer_may_allocate(w, start + size)))
        return 0;
    VECTOR_RESERVE(&w->account, &w->out, start - end + size);
    memset(w->out.items + end, 0, start - end + size);
    w->out.count = (uint32_t)(start + size);
    return (uint32_t)start;
}

uint32_t writer_append(Writer *w, const void *bytes, size_t size, size_t alignment)
{
    uint32_t offset = make_room(w, size, alignment);
    if (size && !has_failed(w))
        memcpy(w->out.items + offset, bytes, size);
    return offset;
}

#define WRITE_SECTION(w, vector)                                                                  \
    ((Section){writer_append(w, (vector).items, (vector).count * VECTOR_ITEM_SIZE(&(vector)), 8), \
               (vector).count})

// Parts

// Restoring is quickest with the cells of one size together. Among those they stay in the order of the walk.
static int compare_drafts(const void *a, const void *b)
{
    const Draft *first = *(Draft *const *)a, *second = *(Draft *const *)b;
    if (first->word_count != second->word_count)
        return first->word_count < second->word_count ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

static void number_cells(Part *part)
{
    for (uint32_t i = 0; i < part->drafts.count; i++)
        part->drafts.items[i]->number = i;
    qsort(part->drafts.items, part->drafts.count, sizeof(Draft *), compare_drafts);
    for (uint32_t i = 0; i < part->drafts.count; i++)
        part->drafts.items[i]->number = i;
}

static uint32_t cell_index(const Header *header, const Draft *draft)
{
    return header->first_target[draft->part == SHARED_PART ? TARGET_SHARED : TARGET_OWN] + draft->number;
}

static uint32_t table_index_of(const Writer *w, const Header *header, Target target)
{
    return target.kind >= TARGET_SHARED ? cell_index(header, w->drafts.items[target.index])
                                        : header->first_target[target.kind] + target.index;
}

static void write_cells(Writer *w, const Header *header, const Part *part, PartEntry *entry)
{
    VECTOR(RunEntry) runs = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->drafts.count; i++) {
        uint32_t size = part->drafts.items[i]->word_count * sizeof(uint64_t);
        if (!runs.count || VECTOR_LAST(&runs).size != size)
            ARENA_PUSH(&w->arena, &runs, (RunEntry){size, 0});
        VECTOR_LAST(&runs).count++;
        count += part->drafts.items[i]->word_count;
    }
    entry->runs = WRITE_SECTION(w, runs);
    entry->words = (Section){make_room(w, count * sizeof(uint64_t), 8), count};
    entry->targets = (Section){make_room(w, count * sizeof(uint32_t), 8), count};
    if (has_failed(w))
        return;
    uint64_t *words = (uint64_t *)(w->out.items + entry->words.offset);
    uint32_t *targets = (uint32_t *)(w->out.items + entry->targets.offset);
    for (uint32_t i = 0; i < part->drafts.count; i++) {
        const Draft *draft = part->drafts.items[i];
        for (uint32_t word = 0; word < draft->word_count; word++) {
            *words++ = draft->words[word];
            *targets++ = table_index_of(w, header, draft->targets[word]);
        }
    }
}

static PartEntry write_part(Writer *w, const Header *header, const Part *part)
{
    PartEntry entry = {.root = table_index_of(w, header, part->root), .store_bytes = part->store_bytes};
    write_cells(w, header, part, &entry);
    VECTOR(FixupEntry) fixups = {0};
    for (FixupKind kind = 0; kind < FIXUP_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < part->fixups.count; i++) {
            Fixup fixup = part->fixups.items[i];
            if (fixup.kind == kind)
                ARENA_PUSH(&w->arena, &fixups,
                           (FixupEntry){kind, cell_index(header, fixup.draft), fixup.offset});
        }
    }
    entry.fixups = WRITE_SECTION(w, fixups);
    entry.payloads = WRITE_SECTION(w, part->payloads);
    return entry;
}

static Section write_parts(Writer *w, Header *header)
{
    uint32_t part_count = 1 + w->plan->context_count, largest_context = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        number_cells(&w->parts[i]);
        if (i != SHARED_PART)
            largest_context = MAX(largest_context, w->parts[i].drafts.count);
    }
    const uint32_t counts[TARGET_KIND_COUNT] = {
        [TARGET_FIXED] = FIXED_COUNT,
        [TARGET_HOST] = w->plan->references.count,
        [TARGET_UNIT] = w->units.count,
        [TARGET_FUNCTION] = w->functions.count,
        [TARGET_STRING] = w->strings.count,
        [TARGET_SYMBOL] = w->symbols.count,
        [TARGET_SHARED] = w->parts[SHARED_PART].drafts.count,
        [TARGET_OWN] = largest_context,
    };
    for (int kind = 0; kind < TARGET_KIND_COUNT; kind++)
        header->first_target[kind + 1] = header->first_target[kind] + counts[kind];
    VECTOR(PartEntry) entries = {0};
    for (uint32_t i = 0; i < part_count; i++)
        ARENA_PUSH(&w->arena, &entries, write_part(w, header, &w->parts[i]));
    return WRITE_SECTION(w, entries);
}

// The whole

static Section write_units(Writer *w)
{
    Guard guard = GUARD_UNLIMITED;
    guard.stack_limit = w->iso->guard.stack_limit;
    VECTOR(UnitEntry) entries = {0};
    for (uint32_t i = 0; i < w->units.count && writer_may_go_on(w); i++) {
        const SavedUnit *saved = &w->units.items[i];
        size_t size = 0;
        Text source = unit_source(saved->unit);
        if (!writer_may_allocate(w, (size_t)source.length << source.is_wide))
            break;
        uint8_t *image =
            unit_image_write(&guard, saved->unit, saved->functions.items, saved->functions.count, &size);
        if (!image)
            snapshot_fail(w->error, SNAPSHOT_UNSAVABLE, "A function is nested too deeply to be compiled");
        ARENA_PUSH(&w->arena, &entries, (UnitEntry){writer_append(w, image, size, 8), saved->caller});
        free(image);
    }
    return WRITE_SECTION(w, entries);
}

static void write_all(Writer *w)
{
    Header header;
    memset(&header, 0, sizeof header);
    header.units = write_units(w);
    header.functions = WRITE_SECTION(w, w->functions);
    header.strings = WRITE_SECTION(w, w->strings);
    header.symbols = WRITE_SECTION(w, w->symbols);
    header.parts = write_parts(w, &header);
    if (has_failed(w))
        return;
    header.magic = SNAPSHOT_MAGIC;
    header.engine_identity = engine_identity();
    header.size = w->out.count;
    header.program_identity = w->uses_program ? w->plan->references.program.identity : 0;
    header.uses_icu = w->uses_icu;
    header.module_order = w->iso->module_order;
    header.script_count = w->iso->script_count;
    Header *written = memcpy(w->out.items, &header, sizeof header);
    written->checksum = snapshot_checksum(w->out.items, w->out.count);
}

static void walk_all(Writer *w)
{
    const SnapshotPlan *plan = w->plan;
    // From the last, so that the first of equal references names them.
    for (uint32_t i = plan->references.count; i--;)
        *word_map_insert(&w->arena, &w->reference_indices, (uintptr_t)plan->references.items[i]) = i;
    w->parts = ARENA_ARRAY(&w->arena, Part, 1 + plan->context_count);
    walk_part(w, SHARED_PART, NULL, plan->shared_handles, NULL);
    for (uint32_t i = 0; i < plan->context_count; i++)
        walk_part(w, 1 + i, plan->contexts[i].realm, plan->contexts[i].handles, plan->contexts[i].host_data);
}

uint8_t *snapshot_save(Isolate *iso, const SnapshotPlan *plan, size_t *size, SnapshotError *error)
{
    *error = (SnapshotError){0};
    if (has_queued_jobs(iso))
        snapshot_fail(error, SNAPSHOT_UNSAVABLE, "Cannot save while jobs are pending");
    if (!is_hole(iso->roots[ROOT_async_waiters]))
        snapshot_fail(error, SNAPSHOT_UNSAVABLE, "Cannot save while a call of Atomics.waitAsync is pending");
    // The walk follows the weak references that scripts have made, so the dead ones must be gone.
    heap_collect(&iso->heap, COLLECT_FULL);

    Writer w = {
        .iso = iso, .plan = plan, .error = error, .account = GUARD_UNLIMITED, .arena.guard = &w.account};
    make_room(&w, sizeof(Header), 8);
    iso->heap.collection_holds++;
    walk_all(&w);
    if (!has_failed(&w))
        write_all(&w);
    iso->heap.collection_holds--;

    VECTOR_FREE(&w.account, &w.drafts);
    VECTOR_FREE(&w.account, &w.pending);
    arena_free(&w.arena);
    if (has_failed(&w))
        VECTOR_FREE(&w.account, &w.out);
    *size = w.out.count;
    return w.out.items;
}
