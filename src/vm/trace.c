// trace.c: sends each cell to the functions of its kind or class, and visits the isolate's roots.
#include "vm/trace.h"

#include "vm/execution.h"
#include "vm/object_internal.h"
#include "vm/unit_cache.h"

#define AS_CLASS_ADDRESS(name) &name##_class,
const ClassInfo *const object_classes[CLASS_COUNT] = {OBJECT_CLASSES(AS_CLASS_ADDRESS)};

#define AS_CELL_ADDRESS(name) [CELL_##name] = &name##_cell,
static const CellInfo *const cell_kinds[CELL_KIND_COUNT] = {CELL_KINDS(AS_CELL_ADDRESS)};

static const CellInfo *info_of(const Cell *cell)
{
    return cell->kind == CELL_Object ? &object_classes[cell->subkind]->gc : cell_kinds[cell->kind];
}

// Only slots that the shape uses: an object may be smaller than a shape with room to spare suggests.
static ALWAYS_INLINE void trace_object(void *cell, Tracer *tracer)
{
    Object *o = cell;
    const Shape *shape = o->shape;
    trace_familiar_slot(tracer, &o->shape);
    if (o->slots != &empty_value_array)
        trace_slot(tracer, &o->slots);
    if (UNLIKELY(o->cell.flags & OBJECT_MOVED_ELEMENTS))
        trace_slot(tracer, &(Cell *){elements_cell(o->elements)});
    else if (o->elements != &empty_elements)
        trace_slot(tracer, &o->elements);
    trace_slots(tracer, object_inline_slots(o), MIN(shape->inline_count, shape_count(shape)));
}

static ALWAYS_INLINE void trace_string(void *cell, Tracer *tracer)
{
    String *s = cell;
    if (s->cell.flags & (STRING_ROPE | STRING_SLICE))
        trace_slot(tracer, &s->owner);
    if (s->cell.flags & STRING_ROPE)
        trace_slot(tracer, &s->left);
}

static ALWAYS_INLINE void trace_elements(void *cell, Tracer *tracer)
{
    const Elements *e = (Elements *)((Value *)cell + ((Cell *)cell)->aux);
    if (elements_have(e, ELEMENTS_ANY))
        trace_slots(tracer, e->items, elements_have(e, ELEMENTS_SPARSE) ? 1 : MIN(e->length, e->capacity));
}

const CellInfo Object_cell = {.trace = trace_object};
const CellInfo String_cell = {.trace = trace_string};
const CellInfo Elements_cell = {.trace = trace_elements};

static NOINLINE void trace_by_info(Cell *cell, Tracer *tracer)
{
    const CellInfo *info = info_of(cell);
    if (info->references.count)
        trace_slots(tracer, (Value *)cell + info->references.first_word, info->references.count);
    if (info->trace)
        info->trace(cell, tracer);
}

// The commonest kinds need no table.
static void trace_cell(Cell *cell, Tracer *tracer)
{
    if (cell->kind == CELL_Object) {
        trace_object(cell, tracer);
        if (cell->subkind > CLASS_Array)
            trace_by_info(cell, tracer);
    } else if (cell->kind == CELL_String) {
        trace_string(cell, tracer);
    } else if (cell->kind == CELL_Elements) {
        trace_elements(cell, tracer);
    } else {
        trace_by_info(cell, tracer);
    }
}

static bool trace_overlap(Value *items, size_t count, Value *from, Value *to, Tracer *tracer)
{
    from = MAX(from, items);
    to = MIN(to, items + count);
    if (from < to)
        trace_slots(tracer, from, (size_t)(to - from));
    return true;
}

static bool trace_range(Cell *cell, void *from, void *to, Tracer *tracer)
{
    switch (cell->kind) {
    case CELL_ValueArray: return trace_overlap(((ValueArray *)cell)->items, cell->aux, from, to, tracer);
    case CELL_PropertyTable: {
        PropertyTable *table = (PropertyTable *)cell;
        return trace_overlap((Value *)table->keys, table->count, from, to, tracer);
    }
    case CELL_Elements: {
        Elements *e = (Elements *)((Value *)cell + cell->aux);
        return trace_overlap(e->items, elements_have(e, ELEMENTS_ANY) ? MIN(e->length, e->capacity) : 0, from,
                             to, tracer);
    }
    default: break;
    }
    const CellInfo *info = cell_kinds[cell->kind];
    if (info->trace_range)
        info->trace_range(cell, from, to, tracer);
    return info->trace_range;
}

static void trace_roots(Heap *heap, Tracer *tracer)
{
    Isolate *iso = (Isolate *)heap;
    trace_slot(tracer, &iso->realm);
    trace_slot(tracer, &iso->exception);
    trace_slot(tracer, &iso->throw_script);
    trace_slots(tracer, iso->roots, ROOT_COUNT);
    execution.trace_roots(iso, tracer);
    for (const SavedStack *saved = iso->saved_stacks; saved; saved = saved->next)
        trace_conservatively(tracer, saved->words, saved->words + saved->count);
    if (iso->host->trace_roots)
        iso->host->trace_roots(iso, tracer);
}

static void clear_weak_cell(Heap *heap, Cell *cell) { info_of(cell)->clear_weak((Isolate *)heap, cell); }

static void clear_weak_roots(Heap *heap, Collection collection)
{
    Isolate *iso = (Isolate *)heap;
    intern_table_sweep(iso, collection);
    execution.clear_weak_roots(iso, collection);
    if (iso->host->clear_weak_roots)
        iso->host->clear_weak_roots(iso, collection);
}

static void finalize(Heap *heap, Cell *cell) { info_of(cell)->finalize((Isolate *)heap, cell); }

static void note_collection(Heap *heap, Collection collection, bool has_ended)
{
    Isolate *iso = (Isolate *)heap;
    if (collection == COLLECT_FULL && !has_ended) {
        iso->roots[ROOT_eval_cache] = VALUE_HOLE;
        unit_cache_age(iso);
    }
    if (iso->host->note_collection)
        iso->host->note_collection(iso, collection, has_ended);
}

const HeapClient vm_heap_client = {trace_roots,      trace_cell, trace_range,    clear_weak_cell,
                                   clear_weak_roots, finalize,   note_collection};
