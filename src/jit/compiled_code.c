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

__attribute__((no_sanitize_address)) static void keep_code_on_stack(Isolate *iso, const uintptr_t *from,
                                                                    const uintptr_t *to)
{
    for (const uintptr_t *word = from; word < to; word++) {
        const MachineCode *machine = code_space_find(iso->code_space, *word);
        if (machine && machine->on_exit == take_exit)
            ((CompiledCode *)machine->owner)->outlived_collection = false;
    }
}

// After a full collection. Tracing a closure updates its entry, so none points to code that was discarded
// before the collection began. All on the list are marked, so relinking them needs no barrier.
void release_discarded_code(Isolate *iso)
{
    if (!iso->jit || !iso->jit->discarded)
        return;
    keep_code_on_stack(iso, __builtin_frame_address(0), (uintptr_t *)iso->heap.stack_base);
    for (const SavedStack *saved = iso->saved_stacks; saved; saved = saved->next)
        keep_code_on_stack(iso, saved->words, saved->words + saved->count);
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

const CellInfo CompiledCode_cell = {.references = REFERENCES(CompiledCode, next, tables),
                                    .finalize = free_machine_code};
