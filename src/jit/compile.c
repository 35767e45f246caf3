// compile.c: builds a function's graph, has it compiled, and wraps the result in a CompiledCode.
#include <stdio.h>

#include "jit/compile_job.h"
#include "jit/graph.h"

static void print_heading(const Compilation *c)
{
    static const char kinds[][8] = {"call", "loop", "resume"};
    const Code *code = c->function->code;
    Text name = code->info->name;
    fputs("code for ", stdout);
    for (uint32_t i = 0; i < name.length; i++)
        putchar(text_at(name, i) < 0x80 ? text_at(name, i) : '?');
    printf(" (line %u, %s entry)\n", unit_locate(code->script->unit, code->info->start).line + 1,
           kinds[c->entry_kind]);
}

// Gives the number of those that are held weakly, or else of the others. `list` may be null.
static uint32_t list_constants(const WordMap *constants, bool weak, Value *list)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < constants->capacity; i++) {
        Value value = {constants->entries[i].key};
        if (!constants->entries[i].used || !is_reference(value.bits) ||
            weak != (as_cell(value)->kind == CELL_Object || as_cell(value)->kind == CELL_Environment))
            continue;
        if (list)
            list[count] = value;
        count++;
    }
    return count;
}

static void *append_table(uint8_t **cursor, const void *items, size_t size)
{
    void *table = size ? memcpy(*cursor, items, size) : *cursor;
    *cursor += size;
    return table;
}

static CompiledCode *new_compiled_code(const Graph *g)
{
    Isolate *iso = g->iso;
    size_t frames = g->frames.count * sizeof(SourceFrame), snapshots = g->snapshots.count * sizeof(Snapshot),
           slots = g->slots.count * sizeof(SnapshotSlot);
    Bytes *tables = cell_try_new(iso, CELL_Bytes, sizeof(Bytes) + frames + snapshots + slots);
    ValueArray *constants =
        cell_try_new(iso, CELL_ValueArray,
                     sizeof(ValueArray) + list_constants(&g->constants, false, NULL) * sizeof(Value));
    size_t size = sizeof(CompiledCode) + list_constants(&g->constants, true, NULL) * sizeof(Value);
    CompiledCode *compiled = tables && constants ? cell_try_new(iso, CELL_CompiledCode, size) : NULL;
    if (!compiled)
        return NULL;
    constants->cell.aux = list_constants(&g->constants, false, constants->items);
    compiled->object_count = list_constants(&g->constants, true, compiled->objects);
    const Frame *frame = g->compilation->frame;
    uint8_t *cursor = tables->data;
    compiled->constants = constants;
    compiled->tables = tables;
    compiled->iso = iso;
    compiled->frames = append_table(&cursor, g->frames.items, frames);
    compiled->snapshots = append_table(&cursor, g->snapshots.items, snapshots);
    compiled->slots = append_table(&cursor, g->slots.items, slots);
    compiled->entry_kind = g->compilation->entry_kind;
    compiled->entry_offset = frame ? (uint32_t)(frame->pc - frame->code->bytecode) : 0;
    return compiled;
}

// All but the machine code.
static CompiledCode *wrap_graph(Graph *g)
{
    Isolate *iso = g->iso;
    CompiledCode *compiled = new_compiled_code(g);
    if (!compiled)
        return NULL;
    if (iso->options.print_code)
        print_heading(g->compilation);
    compiled->validity.alarm = g->compilation->alarm;
    heap_add_finalizer(&iso->heap, &compiled->validity.cell);
    for (uint32_t i = 0; i < g->dependencies.capacity; i++)
        if (g->dependencies.entries[i].used)
            watchpoint_depend(iso, (Watchpoint *)g->dependencies.entries[i].key, &compiled->validity);
    return compiled;
}

static void build_into(CompileJob *job, Compilation *c)
{
    Isolate *iso = c->iso;
    for (bool again = true; again && !guard_should_stop(&iso->guard); c->attempt++) {
        Graph g = {.iso = iso, .realm = c->function->callable.realm, .compilation = c};
        if (!analysis_of(&g, c->function->code))
            break;
        arena_free(&job->arena);
        ir_init(&g.fn, &job->arena);
        g.fn.heap_base = ir_pointer(&g.fn, &iso->heap);
        g.fn.keeps_notes = iso->options.trace_deopt;
        build_graph(&g);
        again = g.must_retry && !g.gave_up;
        if (!again && !g.gave_up)
            job->compiled = wrap_graph(&g);
        job->graph = g.fn;
    }
}

bool compile_function(Isolate *iso, Function *function, EntryKind kind, const Frame *frame)
{
    CodeSpace *space = isolate_code_space(iso);
    Compilation c = {iso,      {.guard = &iso->guard},
                     function, kind,
                     frame,    .alarm = code_space_open(space) ? code_space_new_word(space) : NULL};
    if (!c.alarm)
        return false;
    if (!iso->jit)
        iso->jit = memset(guard_alloc(&iso->guard, sizeof(JitState)), 0, sizeof(JitState));
    CompileJob *job = compile_job_new(iso);
    iso->heap.collection_holds++;
    build_into(job, &c);
    bool is_built = job->compiled;
    if (is_built) {
        compile_job_start(iso, job);
    } else {
        compile_job_free(iso, job);
        code_space_free_word(space, c.alarm);
    }
    iso->heap.collection_holds--;
    arena_free(&c.arena);
    return is_built;
}
