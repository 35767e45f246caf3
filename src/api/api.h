// api.h: what the files of the C API share: the isolate's host side, entering the engine, calling out of it.
//
// Invariants:
// - The engine's `exception` is a hole whenever host code runs. An exception that is on its way through a
//   host function waits in that function's CallOut.
// - Every API function that can allocate a cell starts with API_ENTER.
#pragma once

#include "base/os_alarm.h"
#include "base/os_sync.h"
#include "base/vector.h"
#include "vm/realm.h"
#include "vtwin.h"

// A call from the engine to host code. It lies on the native stack, which keeps its values alive.
typedef struct CallOut {
    struct CallOut *outer;
    NativeGap gap;
    vt_scope scope;
    Value exception; // a hole unless the host is throwing
    Script *throw_script;
    uint32_t throw_position;
} CallOut;

enum { HANDLE_BLOCK_SLOTS = 126 };

typedef struct {
    Realm *entered, *previous; // the second may be null
} ContextEntry;
typedef VECTOR(ContextEntry) ContextEntries;

// See persistents.c.
typedef struct {
    vt_persistent *young, *old, *dead, *unused;
    struct PersistentBlock *blocks;
    size_t count;
} Persistents;

// What other threads send to the isolate. See tasks.c.
typedef struct {
    OsLock lock; // guards all the rest
    struct PostedTask *tasks;
    size_t task_count, task_capacity;
    uint64_t posted_count;
    struct Interrupt *interrupts; // the latest first
    vt_action wake;
    void *wake_data;
} Inbox;

typedef struct ApiIsolate {
    vt_isolate public;
    const void *thread; // that uses the isolate; null sends the next call to api_change_thread()
    CallOut *call_out;  // the innermost
    vt_try_catch *try_catch;
    struct HandleBlock *handle_blocks;
    ContextEntries contexts;
    uint32_t job_scope_depth;
    vt_job_policy job_policy;
    bool is_running_jobs, resumes_itself, is_in_allocator, is_in_young_collection, is_disposed;
    OsLock lock;
    _Atomic(const void *) lock_owner;
    uint32_t lock_depth;
    vt_visit *visits; // that have stepped out
    Persistents persistents;
    Inbox inbox;
    int64_t external_memory;
    vt_platform *platform;
    vt_collection_callback on_collection;
    vt_heap_limit_callback on_heap_limit;
    vt_console_callback on_console;
    vt_abort_callback on_abort;
    vt_wasm_callback on_wasm;
    vt_uncaught_callback on_uncaught;
    vt_rejection_callback on_rejection;
    vt_import_callback on_import;
    vt_import_meta_callback on_import_meta;
    void *data[VT_ISOLATE_DATA_COUNT];
    struct ExternalText *lingering_texts; // see externals.c
    struct AddonGroup *addon_groups;      // see napi/env.c
    struct Attachment *attachments;       // the snapshots that it has used
    Isolate engine;
    Alarm deadline;
    uint64_t grace_end; // on the thread's clock; zero until a callback meets a termination. See grace.c
} ApiIsolate;

static inline ApiIsolate *api_of(vt_isolate *isolate) { return (ApiIsolate *)isolate; }
static inline ApiIsolate *api_of_engine(Isolate *iso)
{
    return (ApiIsolate *)((char *)iso - offsetof(ApiIsolate, engine));
}
static inline ApiIsolate *api_of_guard(const Guard *guard)
{
    return (ApiIsolate *)((char *)guard - offsetof(ApiIsolate, engine.guard));
}
static inline vt_isolate *public_of(Isolate *iso) { return &api_of_engine(iso)->public; }

// Ends the process, naming the API function and what its caller did wrong.
COLD _Noreturn void api_misuse(const char *function, const char *cause);
#define API_REQUIRE(condition, cause) (LIKELY(condition) ? (void)0 : api_misuse(__func__, cause))

// API_ENTER hides this, so that handles are checked against the isolate wherever one is known.
__attribute__((unused)) static ApiIsolate *const api_entered = NULL;

// A handle in the isolate's current block needs no look-up.
static ALWAYS_INLINE bool is_of_isolate(const ApiIsolate *api, vt_value handle)
{
    return !api ||
           (uintptr_t)api->public.handle_limit - (uintptr_t)handle <= HANDLE_BLOCK_SLOTS * sizeof(vt_slot) ||
           !is_reference(handle->bits) || heap_owns(&api->engine.heap, (const Cell *)handle->bits);
}

// What a handle of any type holds. The others also check its kind.
#define UNWRAP(handle)                                           \
    (API_REQUIRE(handle, "'" #handle "' is an empty handle"),    \
     API_REQUIRE(is_of_isolate(api_entered, (vt_value)(handle)), \
                 "'" #handle "' belongs to another isolate"),    \
     (Value){((vt_value)(handle))->bits})
#define UNWRAP_IF(test, handle, what)                                \
    ({                                                               \
        Value unwrapped_ = UNWRAP(handle);                           \
        API_REQUIRE(test(unwrapped_), "'" #handle "' is not " what); \
        unwrapped_;                                                  \
    })
#define UNWRAP_OBJECT(handle) as_object(UNWRAP_IF(is_object, handle, "an object"))
#define UNWRAP_STRING(handle) as_string(UNWRAP_IF(is_string, handle, "a string"))

#define UNWRAP_CLASS(Class, handle)                                    \
    ({                                                                 \
        void *instance_ = as_object_of(UNWRAP(handle), CLASS_##Class); \
        API_REQUIRE(instance_, "'" #handle "' is no " #Class);         \
        instance_;                                                     \
    })

// A local handle of any type.
static inline const void *wrap(Isolate *iso, Value value)
{
    return vt_handle_new(public_of(iso), (vt_slot){value.bits});
}

static inline void api_try_begin(ApiIsolate *api, vt_try_catch *try_catch)
{
    *try_catch = (vt_try_catch){.outer = api->try_catch, .owner = api->call_out};
    api->try_catch = try_catch;
}

// Takes the engine's exception to where vtwin.h says that it goes.
COLD void api_deliver_exception(Isolate *iso);

// These turn the result of an operation into that of an API function.
static inline bool api_status(Isolate *iso, Value result)
{
    if (is_exception(result))
        api_deliver_exception(iso);
    return !is_exception(result);
}
static inline const void *api_handle(Isolate *iso, Value result)
{
    return api_status(iso, result) ? wrap(iso, result) : NULL;
}
static inline vt_maybe api_maybe(Isolate *iso, Value result)
{
    return !api_status(iso, result) ? VT_THROWN : is_true(result) ? VT_YES : VT_NO;
}

// An address above all the locals of the running function. Elsewhere the frame pointer may lie below them.
#ifdef __x86_64__
#define FRAME_TOP() __builtin_frame_address(0)
#else
#define FRAME_TOP() __builtin_dwarf_cfa()
#endif

// Hands the isolate to this thread, or reports why `function` may not use it now.
COLD void api_change_thread(ApiIsolate *api, const char *function);

static ALWAYS_INLINE ApiIsolate *api_use(vt_isolate *isolate, const char *function)
{
    if (UNLIKELY(api_of(isolate)->thread != os_thread_id()))
        api_change_thread(api_of(isolate), function);
    return api_of(isolate);
}

// The isolate, for a function that allocates no cell.
#define API_USE(isolate) api_use(isolate, __func__)

static ALWAYS_INLINE Isolate *api_enter(ApiIsolate *api, void *frame)
{
    if (api->call_out)
        api->call_out->gap.inner_frame = frame;
    else
        isolate_enter(&api->engine, frame);
    return &api->engine;
}

static ALWAYS_INLINE void api_leave(Isolate *const *entered)
{
    CallOut *call_out = api_of_engine(*entered)->call_out;
    if (call_out)
        call_out->gap.inner_frame = NULL;
    else
        isolate_leave(*entered);
}

// Before a call that is sure to run a script, and so has no grace.
static ALWAYS_INLINE Value api_poll_for_script(Isolate *iso)
{
    if (LIKELY(!atomic_load_explicit(&iso->guard.interrupts, memory_order_relaxed)))
        return VALUE_UNDEFINED;
    TRY(isolate_handle_interrupts(iso));
    return guard_stop_is_requested(&iso->guard) ? rethrow(iso, VALUE_TERMINATION) : VALUE_UNDEFINED;
}

// Runs the jobs, unless a job scope is open.
void api_checkpoint(Isolate *iso);

static ALWAYS_INLINE void api_leave_script(Isolate *const *entered)
{
    const ApiIsolate *api = api_of_engine(*entered);
    if (api->job_policy == VT_JOBS_AUTOMATIC && !api->call_out)
        api_checkpoint(*entered);
    api_leave(entered);
}

#define API_ENTER_UNTIL(leave, isolate)               \
    ApiIsolate *const api_entered = API_USE(isolate); \
    __attribute__((cleanup(leave), unused)) Isolate *const iso = api_enter(api_entered, FRAME_TOP())
#define API_REQUIRE_CONTEXT() \
    API_REQUIRE(iso->realm, "there is no current context: call vt_context_enter() first")

// Each declares `iso`, and leaves the engine when the function returns, so it may not call another that does.
// The last is for the calls that the automatic job policy follows.
#define API_ENTER(isolate) API_ENTER_UNTIL(api_leave, isolate)
#define API_ENTER_CONTEXT(isolate) \
    API_ENTER(isolate);            \
    API_REQUIRE_CONTEXT()
#define API_ENTER_SCRIPT(isolate)               \
    API_ENTER_UNTIL(api_leave_script, isolate); \
    API_REQUIRE_CONTEXT()

// Keeps the compiler from moving a scope through a vector register, whose stores are slow to read back. In a
// loop of calls each reads what the last one wrote.
static ALWAYS_INLINE vt_scope in_two_words(vt_scope scope)
{
    __asm__("" : "+r"(scope.next_handle), "+r"(scope.handle_limit));
    return scope;
}

// Around each call of host code, which gets a scope of its own.
static ALWAYS_INLINE void call_out_begin(Isolate *iso, CallOut *call_out)
{
    ApiIsolate *api = api_of_engine(iso);
    call_out->outer = api->call_out;
    NativeGap *outer_gap = iso->native_gap;
    __asm__("" : "+r"(outer_gap)); // as for the scope
    call_out->gap = (NativeGap){.outer = outer_gap, .outer_frame = __builtin_frame_address(0)};
    call_out->scope = in_two_words(vt_scope_open(&api->public));
    call_out->exception = VALUE_HOLE;
    api->call_out = call_out;
    iso->native_gap = &call_out->gap;
}

// Gives `result`, or fails with the exception that the host left.
static ALWAYS_INLINE Value call_out_end(Isolate *iso, const CallOut *call_out, Value result)
{
    ApiIsolate *api = api_of_engine(iso);
    api->call_out = call_out->outer;
    iso->native_gap = call_out->gap.outer;
    vt_scope_close(&api->public, in_two_words(call_out->scope));
    if (LIKELY(is_hole(call_out->exception)))
        return result;
    iso->throw_script = call_out->throw_script;
    iso->throw_position = call_out->throw_position;
    return rethrow(iso, call_out->exception);
}

// For callbacks that cannot throw into the engine. A termination comes again at the next poll.
static ALWAYS_INLINE void call_out_end_quietly(Isolate *iso, CallOut *call_out)
{
    call_out->exception = VALUE_HOLE;
    call_out_end(iso, call_out, VALUE_UNDEFINED);
}

// Prepares what all isolates and units share. Later calls do nothing.
void api_init_process(void);

// A host's pointer in a slot looks like a small double, which the collector skips.
#define POINTER_LIMIT (1ULL << 52)
static inline Value box_pointer(const void *pointer) { return (Value){(uintptr_t)pointer + DOUBLE_OFFSET}; }
// Null for most other values.
static inline void *unbox_pointer(Value v)
{
    return v.bits - DOUBLE_OFFSET < POINTER_LIMIT ? (void *)(uintptr_t)(v.bits - DOUBLE_OFFSET) : NULL;
}

// platform.c
const vt_platform_options *api_platform_options(const vt_platform *platform);
// Counts an isolate, and gives the options that the platform sets for it.
IsolateOptions api_platform_adopt(vt_platform *platform);
// Frees a disposed isolate's struct, some time later.
void api_platform_release(vt_platform *platform, ApiIsolate *api);

// grace.c
bool api_grants(const Guard *guard, Grace grace);

// isolate.c
void api_clear_termination(ApiIsolate *api);

// contexts.c: adds what the platform and the isolate give to every context. Call it outside the engine.
vt_context api_furnish_context(vt_isolate *isolate, vt_context context);

// handles.c: the local handles from `first` up to where `area` points.
void api_trace_handles(const vt_isolate *area, const struct HandleBlock *first, Tracer *tracer);
void api_free_handles(ApiIsolate *api);

// persistents.c
void api_trace_persistents(ApiIsolate *api, Tracer *tracer);
void api_clear_weak_persistents(Isolate *iso, Collection collection);
void api_run_weak_callbacks(Isolate *iso);
void api_free_persistents(ApiIsolate *api);

// memory.c
void api_note_collection(Isolate *iso, Collection collection, bool has_ended);

// threads.c: the handles, contexts and try-catches of the isolate's user and of those that have stepped out.
void api_trace_visits(ApiIsolate *api, Tracer *tracer);

// jobs.c: fails only on termination.
Value api_drain_jobs(Isolate *iso);

// tasks.c
void api_handle_interrupt(Isolate *iso);
void api_close_inbox(ApiIsolate *api);

// errors.c: takes the engine's exception to the uncaught-exception callback.
void api_report_uncaught(Isolate *iso);

// messages.c: a message for the exception that was thrown last, and the way back.
Value api_message_of_throw(Isolate *iso, Value exception);
Value api_rethrow_message(Isolate *iso, Value message);
// Throws the error of a source that did not compile. The error remembers its place, for messages.
Value api_throw_compile_error(Isolate *iso, const CompileError *error, Text source, Value name,
                              int32_t line_offset, int32_t column_offset);

// externals.c: after the heap is destroyed.
void api_release_external_texts(ApiIsolate *api);

// napi/env.c: ends the Node-API environments that the host has left.
void api_close_addons(ApiIsolate *api);

// builtins.c: between the public flags and the engine's. The second throws for a set that is not valid.
unsigned api_regexp_flags(Value regexp);
Value api_regexp_new(Isolate *iso, Value source, unsigned flags);

// buffers.c. Checks the bounds. `length` may be TRACK_LENGTH for a resizable buffer.
Value api_view_new(Isolate *iso, vt_view_type type, Value buffer, size_t byte_offset, size_t length);

// values.c. Both can fail. The second gives a key as a word.
Value api_string(Isolate *iso, const char *utf8);
Value api_key(Isolate *iso, const char *utf8);

// promises.c and modules.c: the engine's HostHooks.
void api_track_rejection(Isolate *iso, Object *promise, bool now_handled);
Value api_import_module(Isolate *iso, Value specifier, Object *attributes, Value referrer_name);
Value api_init_import_meta(Isolate *iso, Value module, Object *meta);
