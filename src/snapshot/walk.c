// walk.c: finds the cells of a part, breadth first so that the paths in errors are short, and drafts each.
#include "heap/inspect.h"
#include "snapshot/writer.h"

const Treatment as_it_is = {0};

// Addresses below this are small numbers that a host has cast to pointers.
enum { LOWEST_ADDRESS = OS_PAGE_SIZE };

Isolate *draft_isolate(const Draft *draft) { return draft->writer->iso; }
void *draft_original(const Draft *draft) { return draft->original; }
void *draft_referrer(const Draft *draft) { return draft->referrer->original; }
void *draft_host_data(const Draft *draft) { return draft->writer->walk.host_data; }

// Its size lies in the word before it.
void *writer_make_cell(Writer *w, CellKind kind, size_t size)
{
    size = ALIGN_UP(MAX(size, HEAP_MIN_CELL_SIZE), 8);
    size_t *memory = arena_alloc(&w->arena, sizeof size + size);
    *memory = size;
    Cell *cell = (Cell *)(memory + 1);
    cell->kind = kind;
    return cell;
}

ValueArray *writer_make_list(Writer *w, Values values)
{
    if (!values.count)
        return NULL;
    ValueArray *list = writer_make_cell(w, CELL_ValueArray, sizeof *list + values.count * sizeof(Value));
    list->cell.aux = values.count;
    memcpy(list->items, values.items, values.count * sizeof(Value));
    return list;
}

static size_t size_to_save(const Writer *w, const Cell *cell)
{
    size_t size = heap_cell_size(&w->iso->heap, cell);
    if (!size)
        return ((const size_t *)cell)[-1];
    // The first instances of a constructor have more room than they will use.
    return cell->kind == CELL_Object ? MIN(size, shape_object_size(((const Object *)cell)->shape)) : size;
}

static uint32_t word_index(const Draft *draft, const void *slot)
{
    ASSERT((size_t)((const uint64_t *)slot - draft->words) < draft->word_count);
    return (uint32_t)((const uint64_t *)slot - draft->words);
}

static Target add_draft(Writer *w, const Draft *referrer, uint32_t word, Cell *cell,
                        const Treatment *treatment)
{
    treatment = treatment ? treatment : treatment_of(w, cell);
    bool is_shared = (treatment && treatment->is_shared) || (referrer && referrer->part == SHARED_PART);
    Draft *draft = ARENA_NEW(&w->arena, Draft);
    *draft = (Draft){.writer = w,
                     .original = cell,
                     .treatment = treatment,
                     .referrer = referrer,
                     .referrer_word = word,
                     .part = is_shared ? SHARED_PART : w->walk.part};
    VECTOR_PUSH(&w->account, &w->drafts, draft);
    ARENA_PUSH(&w->arena, &w->parts[draft->part].drafts, draft);
    return remember_target(w, cell, draft->part == SHARED_PART ? TARGET_SHARED : TARGET_OWN,
                           w->drafts.count - 1);
}

static const Target *target_in_this_part(const Writer *w, const void *cell)
{
    const Target *known = known_target(w, cell);
    return known && (known->kind != TARGET_OWN || w->drafts.items[known->index]->part == w->walk.part) ? known
                                                                                                       : NULL;
}

bool writer_has_cell(const Writer *w, const void *cell) { return target_in_this_part(w, cell); }

static Target cell_target(Writer *w, const Draft *referrer, uint32_t word, Cell *cell,
                          const Treatment *treatment)
{
    const Target *known = target_in_this_part(w, cell);
    ASSERT(!known || known->kind != TARGET_OWN || !referrer || referrer->part != SHARED_PART);
    if (known)
        return *known;
    if (cell->kind == CELL_String && string_is_flat((String *)cell))
        return string_target(w, (String *)cell);
    Target registered;
    if (cell->kind == CELL_Symbol && find_registered_symbol(w, (Symbol *)cell, &registered))
        return registered;
    return add_draft(w, referrer, word, cell, treatment);
}

Target draft_reach(Draft *draft, const void *slot, const void *cell, const Treatment *treatment)
{
    return cell_target(draft->writer, draft, word_index(draft, slot), (Cell *)cell, treatment);
}

void draft_relocate(Draft *draft, void *slot, Target target, uint64_t distance)
{
    draft->targets[word_index(draft, slot)] = target;
    VECTOR_PUSH(&draft->writer->account, &draft->writer->pending, (PendingWord){slot, distance});
}

static void relocate_static(Draft *draft, void *slot, const Cell *cell)
{
    if (cell->kind == CELL_Symbol)
        return draft_relocate(draft, slot, fixed_target(FIXED_ATOMS), (uintptr_t)cell - (uintptr_t)atoms);
    for (uint32_t i = 0; i < STATIC_CELL_COUNT; i++)
        if (cell == static_cells[i])
            return draft_relocate(draft, slot, fixed_target(FIXED_FIRST_STATIC_CELL + i), 0);
    draft_refuse(draft, "a reference to static data that has no name");
}

void draft_interior_pointer(Draft *draft, void *slot, const void *cell, const Treatment *treatment)
{
    const Cell *header = cell;
    if (header->gc & GC_STATIC && header->kind != CELL_String)
        relocate_static(draft, slot, header);
    else
        draft_relocate(draft, slot, draft_reach(draft, slot, cell, treatment),
                       *(uint64_t *)slot - (uintptr_t)cell);
}

void draft_reference(Draft *draft, void *slot, const Treatment *treatment)
{
    if (is_reference(*(uint64_t *)slot))
        draft_interior_pointer(draft, slot, *(void **)slot, treatment);
}

void draft_engine_function(Draft *draft, void *slot)
{
    uintptr_t function = *(uintptr_t *)slot;
    if (function)
        draft_relocate(draft, slot, fixed_target(FIXED_ENGINE_CODE), function - engine_code_anchor());
}

void draft_host_pointer(Draft *draft, void *slot, uint64_t tag, const char *what)
{
    Writer *w = draft->writer;
    uintptr_t pointer = *(uint64_t *)slot - tag;
    const OsImage *program = &w->plan->references.program;
    const uint64_t *index = word_map_find(&w->reference_indices, pointer);
    if (pointer && index) {
        draft_relocate(draft, slot, (Target){(uint32_t)*index, TARGET_HOST}, tag);
    } else if (pointer - program->start < program->size) {
        w->uses_program = true;
        draft_relocate(draft, slot, fixed_target(FIXED_PROGRAM), tag + pointer - program->start);
    } else if (pointer >= LOWEST_ADDRESS) {
        draft_refuse(draft, what);
    }
}

void draft_isolate_pointer(Draft *draft, void *slot)
{
    draft_relocate(draft, slot, fixed_target(FIXED_ISOLATE), 0);
}

void draft_payload(Draft *draft, const void *holder, uint32_t index, const void *bytes, size_t size)
{
    Writer *w = draft->writer;
    ARENA_PUSH(&w->arena, &w->walk.holders, from_cell(holder));
    ARENA_PUSH(&w->arena, &w->parts[draft->part].payloads,
               (PayloadEntry){index, writer_append(w, bytes, size, 8), (uint32_t)size});
}

void draft_fixup(Draft *draft, FixupKind kind, uint32_t offset)
{
    ARENA_PUSH(&draft->writer->arena, &draft->writer->parts[draft->part].fixups,
               (Fixup){draft, kind, offset});
}

void draft_clear_from(const Draft *draft, void *from)
{
    memset(from, 0, (size_t)((char *)(draft->words + draft->word_count) - (char *)from));
}

void draft_later(Draft *draft, Describer describe)
{
    ARENA_PUSH(&draft->writer->arena, &draft->writer->walk.later, (LaterWork){draft, describe});
}

static bool has_target(Target target) { return target.kind != TARGET_FIXED || target.index != FIXED_ZERO; }

static void visit_slot(void *context, const void *slot)
{
    Draft *draft = context;
    if (!writer_may_go_on(draft->writer))
        return;
    size_t word = ((uintptr_t)slot - (uintptr_t)draft->words) / sizeof(uint64_t);
    if (word >= draft->word_count) {
        // This stands for a pointer into the cell, which the treatment must have named.
        if (!writer_has_cell(draft->writer, *(void *const *)slot))
            draft_refuse(draft, "a reference that lies outside the heap");
    } else if (!has_target(draft->targets[word])) {
        draft_reference(draft, &draft->words[word], NULL);
    }
}

static void replace_pending_words(Writer *w)
{
    for (uint32_t i = 0; i < w->pending.count; i++)
        *w->pending.items[i].word = w->pending.items[i].distance;
    w->pending.count = 0;
}

// Finds a field that a treatment has missed. Plain data could look like this too, so only tests check.
__attribute__((unused)) static bool has_stray_pointer(const Draft *draft)
{
    if (draft->original->kind != CELL_Object && draft->treatment == &as_it_is)
        return false;
    for (uint32_t i = 1; i < draft->word_count; i++)
        if (!has_target(draft->targets[i]) &&
            heap_cell_size(&draft->writer->iso->heap, (void *)draft->words[i]))
            return true;
    return false;
}

static void describe(Draft *draft)
{
    Writer *w = draft->writer;
    size_t size = size_to_save(w, draft->original);
    if (!draft->treatment)
        return refuse_kind(draft);
    if (!writer_has_room(w, w->drafted_bytes += size) || !writer_may_allocate(w, size))
        return;
    draft->word_count = (uint32_t)(size / sizeof(uint64_t));
    draft->words = memcpy(arena_alloc_uninitialized(&w->arena, size), draft->original, size);
    draft->targets = ARENA_ARRAY(&w->arena, Target, draft->word_count);
    Cell *copy = (Cell *)draft->words;
    copy->gc = 0;
    if (copy->kind == CELL_Object)
        describe_object_header(draft, (Object *)copy);
    if (draft->treatment->describe)
        draft->treatment->describe(draft, copy);
    heap_visit_references(&w->iso->heap, copy, visit_slot, draft);
    replace_pending_words(w);
    ASSERT(has_failed(w) || !has_stray_pointer(draft));
}

static void describe_found_cells(Writer *w)
{
    while (w->described_count < w->drafts.count && writer_may_go_on(w))
        describe(w->drafts.items[w->described_count++]);
}

void walk_part(Writer *w, uint32_t part, Realm *realm, Values handle_values, void *host_data)
{
    w->walk = (Walk){.part = part, .host_data = host_data};
    ValueArray *handles = writer_make_list(w, handle_values);
    if (realm)
        cell_target(w, NULL, 0, &realm->cell, NULL);
    if (handles)
        cell_target(w, NULL, 0, &handles->cell, NULL);
    describe_found_cells(w);

    w->walk.script_list = writer_make_list(w, w->walk.scripts);
    for (uint32_t i = 0; i < w->walk.later.count && !has_failed(w); i++) {
        LaterWork work = w->walk.later.items[i];
        work.describe(work.draft, work.draft->words);
        replace_pending_words(w);
    }

    PartRoot *root = writer_make_cell(w, CELL_ValueArray, sizeof *root);
    *root = (PartRoot){{.kind = CELL_ValueArray, .aux = sizeof *root / sizeof(Value) - 1},
                       realm,
                       handles,
                       writer_make_list(w, w->walk.holders)};
    w->parts[part].root = cell_target(w, NULL, 0, &root->cell, NULL);
    describe_found_cells(w);
}
