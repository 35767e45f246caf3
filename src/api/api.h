// api.h: what the files of the C API share: the isolate's host side, entering the engine, calling out of it.
//
// Invariants:
// - The engine's `exception` is a hole whenever host code runs. An exception that is on its way through a
//   host function waits in that function's CallOut.
// - Every API function that can allocate a cell starts with API_ENTER.
#pragma once

#include "base/os_alarm.h"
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

typedef struct {
    vt_isolate public;
    CallOut *call_out; // the innermost
    vt_try_catch *try_catch;
    struct HandleBlock *handle_blocks;
    vt_persistent *persistents;
    VECTOR(Realm *) saved_realms; // what each vt_context_exit() returns to; null for none
    vt_uncaught_callback on_uncaught;
    vt_rejection_callback on_rejection;
    vt_import_callback on_import;
    vt_import_meta_callback on_import_meta;
    void *data[VT_ISOLATE_DATA_COUNT];
    struct ExternalText *lingering_texts; // see externals.c
    Isolate engine;
    Alarm deadline;
} ApiIsolate;

static inline ApiIsolate *api_of(vt_isolate *isolate) { return (ApiIsolate *)isolate; }
static inline ApiIsolate *api_of_engine(Isolate *iso)
{
    return (ApiIsolate *)((char *)iso - offsetof(ApiIsolate, engine));
}
static inline vt_isolate *public_of(Isolate *iso) { return &api_of_engine(iso)->public; }

// Ends the process, naming the API function and what its caller did wrong.
COLD _Noreturn void api_misuse(const char *function, const char *cause);
#define API_REQUIRE(condition, cause) (LIKELY(condition) ? (void)0 : api_misuse(__func__, cause))

// What a handle of any type holds. The others also check its kind.
#define UNWRAP(handle) \
    (API_REQUIRE(handle, "'" #handle "' is an empty handle"), (Value){((vt_value)(handle))->bits})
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

static ALWAYS_INLINE Isolate *api_enter(vt_isolate *isolate, void *frame)
{
    ApiIsolate *api = api_of(isolate);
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

// Declares `iso`, and leaves the engine when the function returns. API functions do not call each other.
#define API_ENTER(isolate) \
    __attribute__((cleanup(api_leave))) Isolate *const iso = api_enter(isolate, FRAME_TOP())
#define API_ENTER_CONTEXT(isolate) \
    API_ENTER(isolate);            \
    API_REQUIRE(iso->realm, "there is no current context: call vt_context_enter() first")

// Around each call of host code, which gets a scope of its own.
static ALWAYS_INLINE void call_out_begin(Isolate *iso, CallOut *call_out)
{
    ApiIsolate *api = api_of_engine(iso);
    call_out->outer = api->call_out;
    call_out->gap = (NativeGap){.outer = iso->native_gap, .outer_frame = __builtin_frame_address(0)};
    call_out->scope = vt_scope_open(&api->public);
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
    vt_scope_close(&api->public, call_out->scope);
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

// handles.c
void api_trace_handles(ApiIsolate *api, Tracer *tracer);
void api_free_handles(ApiIsolate *api);

// errors.c: takes the engine's exception to the uncaught-exception callback.
void api_report_uncaught(Isolate *iso);
// Throws the error of a source that did not compile. The error remembers its place, for messages.
Value api_throw_compile_error(Isolate *iso, const CompileError *error, Text source, Value name,
                              int32_t line_offset);

// externals.c: after the heap is destroyed.
void api_release_external_texts(ApiIsolate *api);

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
