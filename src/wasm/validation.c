// validation.c: validates all of a module's functions, with the help of the platform's worker if it has one.
//
// The worker goes backwards from the last function, and only marks those that it finds valid. The isolate's
// thread goes forwards over all that is not marked, so the first error is the one reported.
#include <stdlib.h>

#include "base/os_worker.h"
#include "wasm/body.h"

// Less code than the first is not worth a thread. The isolate may have to wait for one function of the
// worker's, with no polls, which the second keeps short.
enum { SHARED_FROM = 256 * 1024, LARGEST_FOR_WORKER = 64 * 1024 };

typedef struct {
    Task task;
    WasmModule *module;
    _Atomic int32_t unclaimed; // how many functions lie between the two threads
} Helper;

static void help(Task *task)
{
    Helper *helper = (Helper *)task;
    WasmModule *module = helper->module;
    Guard guard = GUARD_UNLIMITED;
    Arena scratch = {.guard = &guard};
    arena_reserve(&scratch, SCRATCH_SIZE);
    for (uint32_t i = module->spaces[EXTERN_FUNCTION].count; helper->unclaimed-- > 0;) {
        const Definition *function = &module->spaces[EXTERN_FUNCTION].items[--i];
        if (function->code.size <= LARGEST_FOR_WORKER)
            validate_function(module, function, &scratch, &module->source->facts[i]);
    }
    arena_free(&scratch);
}

static void validate_one(WasmModule *module, uint32_t index, Arena *scratch, WasmReader *r)
{
    const Definition *function = &module->spaces[EXTERN_FUNCTION].items[index];
    FunctionFacts *facts = &module->source->facts[index];
    if (!facts->is_valid)
        adopt_error(r, validate_function(module, function, scratch, facts));
    module->failed_function = r->error ? function : NULL;
    module->source->has_tail_calls |= facts->has_tail_calls;
}

void validate_functions(WasmModule *module, Worker *worker, Arena *scratch, WasmReader *r)
{
    WasmSource *source = module->source;
    uint32_t next = module->import_counts[EXTERN_FUNCTION], end = module->spaces[EXTERN_FUNCTION].count;
    source->facts = calloc(end + 1, sizeof(FunctionFacts));
    if (!require(r, source->facts, "out of memory"))
        return;
    source->function_count = end;
    Helper helper = {.task.run = help, .module = module, .unclaimed = (int32_t)(end - next)};
    if (worker && source->bytes.size >= SHARED_FROM && worker_submit(worker, &helper.task)) {
        while (!r->error && helper.unclaimed-- > 0)
            validate_one(module, next++, scratch, r);
        helper.unclaimed = 0;
        worker_withdraw(worker, &helper.task);
    }
    while (!r->error && next < end)
        validate_one(module, next++, scratch, r);
}
