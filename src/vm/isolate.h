// isolate.h: one heap with its running state, used by one thread at a time.
#pragma once

#include "base/os.h"
#include "vm/value.h"

// Values that a part of the engine keeps for the whole isolate. Each is a hole until its owner makes it.
typedef enum {
    ROOT_symbol_registry,
    ROOT_host_symbol_registry,
    ROOT_private_symbol_registry,
    ROOT_regexp_cache,
    ROOT_eval_cache,
    ROOT_null_prototype_shapes,
    ROOT_join_stack,
    ROOT_jobs,
    ROOT_kept_objects,
    ROOT_finalization_registries,
    ROOT_time_zone_cache,
    ROOT_host_time_zone,
    ROOT_host_locale,
    ROOT_intl_cache,
    ROOT_time_zones,
    ROOT_calendar_years,
    ROOT_async_waiters,
    ROOT_error_being_prepared,
    ROOT_running_reaction, // its target
    ROOT_fixed_views,      // a Watchpoint, which fires when a buffer first changes its views
    ROOT_wasm,
    ROOT_COUNT
} Root;

// What the embedder's layer does for the engine. Any member may be null.
typedef struct {
    void (*trace_roots)(Isolate *iso, Tracer *tracer);
    void (*clear_weak_roots)(Isolate *iso, Collection collection);
    void (*note_collection)(Isolate *iso, Collection collection, bool has_ended);
    void (*handle_interrupt)(Isolate *iso);
    // A promise was rejected with no handler, or such a promise got one.
    void (*track_rejection)(Isolate *iso, Object *promise, bool now_handled);
    // Gives the promise of an import(), or a hole if the host has no modules. This and the next can fail.
    Value (*import_module)(Isolate *iso, Value specifier, Object *attributes, Value referrer_name);
    Value (*init_import_meta)(Isolate *iso, Value module, Object *meta);
    bool (*allows_wasm)(Isolate *iso); // whether the current realm may compile a module
} HostHooks;

// The host's source of buffer memory. All null for the engine's own.
typedef struct {
    void *(*allocate)(size_t size, void *context);
    void (*release)(void *data, size_t size, void *context);
    void *context;
} BufferAllocator;

// A copy of the native and VM stacks of a script that waits while others use the isolate.
typedef struct SavedStack {
    struct SavedStack *next;
    size_t count;
    uintptr_t words[];
} SavedStack;

typedef struct {
    HeapOptions heap;
    BufferAllocator buffer_allocator;
    size_t memory_limit;
    struct Worker *worker; // null if the host allows no threads
    int32_t jit_threshold; // budget that a function spends before it is compiled; negative for the default
    bool jitless, print_bytecode, print_code, trace_deopt, perf_map, can_block, allows_guard_pages;
} IsolateOptions;

struct Isolate {
    Heap heap; // first, so that a Heap pointer converts to its isolate
    Guard guard;
    Realm *realm;        // of the running function
    struct Frame *frame; // the innermost interpreter frame
    Value *vm_stack, *vm_stack_end;
    struct Activation *activation; // the innermost run of the interpreter
    struct NativeGap *native_gap;  // the innermost call out to host code
    Value exception;               // a hole unless an operation is failing
    struct Script *throw_script;   // where the last exception was thrown; may be null
    uint32_t throw_position;
    struct MegamorphicCache *megamorphic_cache;
    struct InternTable *interned;
    struct UnitCache *unit_cache; // null until needed
    const struct Tier *tier;      // null when only the interpreter runs
    struct JitState *jit;
    struct CodeSpace *code_space; // executable memory, made by its first user
    const HostHooks *host;
    SavedStack *saved_stacks;
    StackBounds fiber_stack; // as the host named it
    uint32_t script_count;
    uint32_t identity_hashes; // how many were given out
    uint32_t zone_changes;    // how often the default time zone was set
    uint64_t module_order;    // see next_module_number()
    IsolateOptions options;
    Value roots[ROOT_COUNT];
};

// Host code may keep no frame pointers, so a call out to it links one of these, on the native stack, into
// the isolate. A stack walk that reaches the API entry below the host's frames goes on from `outer_frame`.
typedef struct NativeGap {
    struct NativeGap *outer;
    void *outer_frame; // frame address of the engine function that called out
    void *inner_frame; // frame address of the API function that the host called, if any
} NativeGap;

// Once for the process, before any isolate.
void vm_init_process(void);
// `iso` is zeroed memory, which the caller owns.
MUST_USE bool isolate_init(Isolate *iso, const IsolateOptions *options, const HostHooks *host);
void isolate_destroy(Isolate *iso);
// Outlives every cell.
struct CodeSpace *isolate_code_space(Isolate *iso);

// Around the outermost entry into the engine: `stack_base` lies above all engine frames.
void isolate_enter(Isolate *iso, void *stack_base);
static inline void isolate_leave(Isolate *iso) { iso->heap.stack_base = 0; }

Value isolate_handle_interrupts(Isolate *iso);
COLD Value throw_stack_overflow(Isolate *iso);
// After a layer that only knows the Guard gave up: terminates if the guard says to stop, else the stack ran
// out.
COLD Value throw_guard_failure(Isolate *iso);

// `TRY(poll_interrupts(iso))` in every loop whose length a script controls.
static ALWAYS_INLINE Value poll_interrupts(Isolate *iso)
{
    return UNLIKELY(atomic_load_explicit(&iso->guard.interrupts, memory_order_relaxed))
               ? isolate_handle_interrupts(iso)
               : VALUE_UNDEFINED;
}

// `TRY(check_stack(iso))` in every recursion.
static ALWAYS_INLINE Value check_stack(Isolate *iso)
{
    return guard_stack_exhausted(&iso->guard) ? throw_stack_overflow(iso) : VALUE_UNDEFINED;
}

static inline bool is_terminating(const Isolate *iso) { return iso->exception.bits == BITS_TERMINATION; }

// After a failure: clears the exception and returns it. Fails again for a termination, so use it with TRY.
static inline Value catch_exception(Isolate *iso)
{
    if (is_terminating(iso))
        return VALUE_EXCEPTION;
    Value exception = iso->exception;
    iso->exception = VALUE_HOLE;
    return exception;
}

// Throws again what catch_exception() gave, keeping the place of the first throw.
static inline Value rethrow(Isolate *iso, Value exception)
{
    iso->exception = exception;
    return VALUE_EXCEPTION;
}
