// compiled_code.c: installing, discarding and freeing compiled code.
#include "jit/compiled_code.h"

CompiledCode *find_compiled_code(Isolate *iso, Code *code, EntryKind kind, uint32_t offset)
{
    for (CompiledCode *compiled = (CompiledCode *)code->compiled; compiled; compiled = compiled->next) {
        if (compiled->entry_kind != kind || compiled->entry_offset != offset)
            continue;
        if (watchpoint_holds(&compiled->validity))
            return compiled;
        discard_compiled_code(iso, compiled);
        break;
    }
    return NULL;
}

void install_compiled_code(Isolate *iso, CompiledCode *compiled)
{
    Code *code = compiled->frames[0].code;
    STORE(iso, compiled, next, (CompiledCode *)code->compiled);
    STORE(iso, code, compiled, &compiled->validity.cell);
    if (compiled->entry_kind == ENTRY_CALL)
        code->entry = (Entry)compiled->machine->entry;
    else if (compiled->entry_kind == ENTRY_RESUME)
        code->resume = (__typeof__(code->resume))compiled->machine->entry;
}

static void unlink_from_function(Isolate *iso, Code *code, CompiledCode *compiled)
{
    CompiledCode *before = (CompiledCode *)code->compiled;
    if (before == compiled) {
        STORE(iso, code, compiled, (Cell *)compiled->next);
        return;
    }
    while (before->next != compiled)
        before = before->next;
    STORE(iso, before, next, compiled->next);
}

// Closures keep their entry: the alarm sends their next call to take_exit(), which updates them.
void discard_compiled_code(Isolate *iso, CompiledCode *compiled)
{
    if (compiled->is_discarded)
        return;
    Code *code = compiled->frames[0].code;
    compiled->is_discarded = true;
    watchpoint_fire(&compiled->validity);
    unlink_from_function(iso, code, compiled);
    STORE(iso, compiled, next, iso->jit->discarded);
    iso->jit->discarded = compiled;
    if (compiled->entry_kind == ENTRY_CALL)
        code->entry = interpreter_enter;
    else if (compiled->entry_kind == ENTRY_RESUME)
        code->resume = NULL;
    note_discarded_code(code);
}

void note_discarded_code(Code *code)
{
    code->warmth = 0;
    code->deopt_count += code->deopt_count < UINT8_MAX;
}

typedef void CodeVisitor(CompiledCode *compiled, void *context);

__attribute__((no_sanitize("address", "thread"))) static void
visit_code_in(Isolate *iso, const uintptr_t *from, const uintptr_t *to, CodeVisitor *visit, void *context)
{
    const MachineCode *last = NULL;
    for (const uintptr_t *word = from; word < to; word++) {
        const MachineCode *machine = code_space_find(iso->code_space, *word);
        if (machine && machine != last && machine->on_exit == take_exit)
            visit((last = machine)->owner, context);
    }
}

// All that may be running, since a stack has an address in it.
static void visit_running_code(Isolate *iso, CodeVisitor *visit, void *context)
{
    visit_code_in(iso, __builtin_frame_address(0), (uintptr_t *)iso->heap.stack_base, visit, context);
    for (const SavedStack *saved = iso->saved_stacks; saved; saved = saved->next)
        visit_code_in(iso, saved->words, saved->words + saved->count, visit, context);
}

static void keep_objects(CompiledCode *compiled, void *tracer)
{
    trace_slots(tracer, compiled->objects, compiled->object_count);
}
void trace_running_code(Isolate *iso, Tracer *tracer) { visit_running_code(iso, keep_objects, tracer); }

static void keep_code(CompiledCode *compiled, void *unused) { compiled->outlived_collection = false; }

// After a full collection. Tracing a closure updates its entry, so none points to code that was discarded
// before the collection began. All on the list are marked, so relinking them needs no barrier.
void release_discarded_code(Isolate *iso)
{
    if (!iso->jit || !iso->jit->discarded)
        return;
    visit_running_code(iso, keep_code, NULL);
    for (CompiledCode **link = &iso->jit->discarded, *compiled; (compiled = *link);) {
        if (compiled->outlived_collection)
            *link = compiled->next;
        else
            link = &compiled->next;
        compiled->outlived_collection = true;
    }
}

static void free_machine_code(Isolate *iso, void *cell)
{
    CompiledCode *compiled = cell;
    if (compiled->machine)
        machine_code_free(iso->code_space, compiled->machine);
    code_space_free_word(iso->code_space, compiled->validity.alarm);
}

static void trace_objects(void *cell, Tracer *tracer)
{
    if (!trace_defer_weak(tracer, cell))
        keep_objects(cell, tracer);
}

static void invalidate_if_object_died(Isolate *iso, void *cell)
{
    CompiledCode *compiled = cell;
    for (uint32_t i = 0; i < compiled->object_count; i++) {
        if (!heap_is_live(&iso->heap, as_cell(compiled->objects[i]))) {
            compiled->object_count = 0;
            watchpoint_fire(&compiled->validity);
        }
    }
}

const CellInfo CompiledCode_cell = {.references = REFERENCES(CompiledCode, next, tables),
                                    .trace = trace_objects,
                                    .clear_weak = invalidate_if_object_died,
                                    .finalize = free_machine_code};
