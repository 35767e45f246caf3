// isolate.c: an isolate's life, its stack bound and its interrupts.
#include "base/hash.h"
#include "base/limits.h"
#include "base/os.h"
#include "codegen/code.h"
#include "vm/execution.h"
#include "vm/trace.h"
#include "vm/unit_cache.h"

static const HostHooks no_host = {0};

void vm_init_process(void)
{
    hash_seed_init();
    atoms_init();
}

bool isolate_init(Isolate *iso, const IsolateOptions *options, const HostHooks *host)
{
    iso->options = *options;
    iso->host = host ? host : &no_host;
    iso->guard.memory_limit = options->memory_limit ? options->memory_limit : DEFAULT_HEAP_LIMIT;
    return heap_init(&iso->heap, &iso->guard, &vm_heap_client, options->heap);
}

void isolate_destroy(Isolate *iso)
{
    heap_destroy(&iso->heap);
    execution.destroy(iso);
    intern_table_destroy(iso);
    unit_cache_clear(iso);
    if (iso->code_space) {
        code_space_destroy(iso->code_space);
        guard_free(&iso->guard, iso->code_space, sizeof(CodeSpace));
    }
}

CodeSpace *isolate_code_space(Isolate *iso)
{
    if (!iso->code_space) {
        iso->code_space = guard_alloc(&iso->guard, sizeof(CodeSpace));
        *iso->code_space = (CodeSpace){.guard = &iso->guard, .names_code = iso->options.perf_map};
    }
    return iso->code_space;
}

void isolate_enter(Isolate *iso, void *stack_base)
{
    uintptr_t base = (uintptr_t)stack_base;
    StackBounds bounds =
        base > iso->fiber_stack.low && base <= iso->fiber_stack.high ? iso->fiber_stack : os_stack_bounds();
    // A stack that the thread library does not know is a fiber's, and is taken to be small.
    uintptr_t low = base > bounds.low && base <= bounds.high ? bounds.low : base - SMALLEST_NATIVE_STACK;
    iso->heap.stack_base = base;
    iso->guard.stack_limit = MAX(low + NATIVE_STACK_RESERVE, base - NATIVE_STACK_BUDGET);
}

Value isolate_handle_interrupts(Isolate *iso)
{
    Guard *guard = &iso->guard;
    if (atomic_fetch_and(&guard->interrupts, ~INTERRUPT_HOST_REQUEST) & INTERRUPT_HOST_REQUEST &&
        iso->host->handle_interrupt)
        iso->host->handle_interrupt(iso);
    return guard_should_stop(guard) ? rethrow(iso, VALUE_TERMINATION) : VALUE_UNDEFINED;
}

Value throw_stack_overflow(Isolate *iso)
{
    // Making the error needs some stack too.
    iso->guard.stack_limit -= NATIVE_STACK_RESERVE / 2;
    throw_range_error(iso, "Maximum call stack size exceeded");
    iso->guard.stack_limit += NATIVE_STACK_RESERVE / 2;
    return VALUE_EXCEPTION;
}

Value throw_guard_failure(Isolate *iso)
{
    return guard_stop_is_requested(&iso->guard) ? rethrow(iso, VALUE_TERMINATION) : throw_stack_overflow(iso);
}
