// env.h: what the files of Node-API share: environments, how a call begins and ends, and events.
//
// A napi_value is a local handle, and most functions are one call of the C API inside a try-catch. Each
// checks its arguments in Node's order, since addons see the status, and before the C API could call them
// misuse.
//
// Invariants:
// - An exception waits in its environment until the addon takes it or returns.
// - An addon cannot clear a termination. It sees an ordinary error in its place, which is dropped when it
//   returns.
// - Other threads touch only a group's events, and thread-safe functions.
#pragma once

#include "api/api.h"
#include "base/limits.h"
#include "vtwin/napi.h"

enum { DEFAULT_NAPI_VERSION = 8, LATEST_NAPI_VERSION = 10, EXPERIMENTAL_NAPI_VERSION = INT32_MAX };

// A circular list's head, or a member's place in one.
typedef struct Link {
    struct Link *previous, *next;
} Link;

#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

static inline void list_init(Link *list) { list->previous = list->next = list; }
static inline bool list_is_empty(const Link *list) { return list->next == list; }

static inline void list_append(Link *list, Link *member)
{
    *member = (Link){list->previous, list};
    list->previous = list->previous->next = member;
}

// Doing it again does nothing.
static inline void list_remove(Link *member)
{
    member->previous->next = member->next;
    member->next->previous = member->previous;
    list_init(member);
}

// Something for the isolate's thread to do. It lies in whatever it is about.
typedef struct Event {
    struct Event *next;
    void (*run)(struct Event *event);
    size_t garbage; // the bytes that it frees, if it is a finalizer; else zero
} Event;

typedef struct {
    Event *first, *last;
} EventQueue;

typedef struct {
    vt_scope scope;
    const CallOut *owner; // the innermost when it was opened
    vt_slot *escape;      // the slot in the outer scope; null once it is filled, and in a plain scope
} AddonScope;

// The host's environment and those of the addons that were loaded through it.
typedef struct AddonGroup {
    struct AddonGroup *next; // of the isolate
    vt_isolate *isolate;
    vt_napi_host host;
    napi_env envs; // the newest first
    Link cleanup_hooks, works, threadsafe_functions;
    size_t busy_count;     // of queued work, and of thread-safe functions that hold the loop
    size_t cleanups_begun; // async cleanup hooks that have run and not yet finished
    uint32_t attempt_depth, callback_depth, calls_after_termination;
    bool is_closing, cancels_work;

    _Atomic uint32_t references; // its own, and those of whatever may outlive it
    _Atomic uint32_t is_signalled;
    _Atomic size_t garbage; // of all the finalizers that wait
    OsLock lock;            // guards the rest
    EventQueue finalizers, other_events;
    size_t event_count;
    bool is_draining, is_closed;
} AddonGroup;

// A cell of Bytes, so that it lasts as long as a function that was made in it.
struct napi_env__ {
    Cell cell;
    vt_isolate *isolate;
    AddonGroup *group;        // null once that has been disposed of
    vt_persistent *exception; // null unless one is pending
    VECTOR(AddonScope) scopes;
    uint32_t has_garbage; // see env_check_garbage()
    Realm *realm;         // that of `context`
    napi_extended_error_info last_error;
    int32_t version;
    vt_persistent *self, *context, *exports;
    napi_env next;
    void *library;
    char *file_url;
    Link references, finalizing_references;
    napi_ref instance_data;
};

static inline vt_value local(napi_value value) { return vt_value_from_napi(value); }
static inline Value value_of(napi_value value) { return (Value){local(value)->bits}; }

// Every status is returned through this, for napi_get_last_error_info().
static ALWAYS_INLINE napi_status env_status(napi_env env, napi_status status)
{
    return env->last_error.error_code = status;
}

// These three end a function with the outcome of a call that throws. `result` may be null.
static inline napi_status env_done(napi_env env, bool has_succeeded)
{
    return env_status(env, has_succeeded ? napi_ok : napi_pending_exception);
}

static inline napi_status env_give(napi_env env, vt_value value, napi_value *result)
{
    if (value && result)
        *result = vt_value_to_napi(value);
    return env_done(env, value);
}

static inline napi_status env_answer(napi_env env, vt_maybe answer, bool *result)
{
    if (answer != VT_THROWN && result)
        *result = answer == VT_YES;
    return env_done(env, answer != VT_THROWN);
}

// For a result that the addon need not ask for.
#define SET_OPTIONAL(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

// These macros use the function's `env`, and return from it.
#define REQUIRE(condition, status)          \
    do {                                    \
        if (UNLIKELY(!(condition)))         \
            return env_status(env, status); \
    } while (0)

#define REQUIRE_OK(call)              \
    do {                              \
        napi_status status_ = (call); \
        REQUIRE(!status_, status_);   \
    } while (0)

// Begins a function that neither throws nor needs a context.
#define ENV_CHECK(arguments_are_valid)                  \
    do {                                                \
        if (UNLIKELY(!env || !env->group))              \
            return napi_invalid_arg;                    \
        REQUIRE(arguments_are_valid, napi_invalid_arg); \
    } while (0)

// While it lasts the environment's context is current, and what is thrown becomes pending.
typedef struct {
    napi_env env;
    Realm *outer_realm;
    vt_try_catch try_catch;
} Attempt;

static inline Isolate *engine_of(napi_env env) { return &api_of(env->isolate)->engine; }

static ALWAYS_INLINE void attempt_begin(Attempt *attempt, napi_env env)
{
    attempt->env = env;
    env->group->attempt_depth++;
    attempt->outer_realm = engine_of(env)->realm;
    engine_of(env)->realm = env->realm;
    api_try_begin(api_of(env->isolate), &attempt->try_catch);
}

// An empty `exception` stands for the termination.
COLD void env_set_exception(napi_env env, vt_value exception);

static ALWAYS_INLINE void attempt_end(Attempt *attempt)
{
    napi_env env = attempt->env;
    if (UNLIKELY(attempt->try_catch.has_caught))
        env_set_exception(env, vt_try_exception(env->isolate, &attempt->try_catch));
    api_of(env->isolate)->try_catch = attempt->try_catch.outer;
    engine_of(env)->realm = attempt->outer_realm;
    env->group->attempt_depth--;
}

// Until the function returns. Declares `isolate`.
#define ENV_ATTEMPT()                                       \
    __attribute__((cleanup(attempt_end))) Attempt attempt_; \
    attempt_begin(&attempt_, env);                          \
    __attribute__((unused)) vt_isolate *const isolate = env->isolate

// Why a call may not go ahead, or napi_ok.
COLD napi_status env_refusal(napi_env env, bool may_run_script);

#define ENV_ENTER_AS(may_run_script, arguments_are_valid)                           \
    ENV_CHECK(true);                                                                \
    if (UNLIKELY(guard_should_stop(&engine_of(env)->guard) ||                       \
                 ((may_run_script) && (env->exception || env->group->is_closing)))) \
        REQUIRE_OK(env_refusal(env, may_run_script));                               \
    REQUIRE(arguments_are_valid, napi_invalid_arg);                                 \
    ENV_ATTEMPT()

// These begin a function that allocates. The second is for those that Node refuses while an exception is
// pending or the environment is closing.
#define ENV_ENTER(arguments_are_valid) ENV_ENTER_AS(false, arguments_are_valid)
#define ENV_ENTER_SCRIPT(arguments_are_valid) ENV_ENTER_AS(true, arguments_are_valid)

static inline void *env_alloc(napi_env env, size_t size) { return guard_alloc(&engine_of(env)->guard, size); }
static inline void env_free(napi_env env, void *memory, size_t size)
{
    guard_free(&engine_of(env)->guard, memory, size);
}

static inline vt_value atom_handle(napi_env env, Atom atom) { return wrap(engine_of(env), atom_value(atom)); }

// env.c: an environment for the current context.
napi_env env_new(AddonGroup *group, int32_t version);

// errors.c: clears the pending exception and gives it, or an empty handle.
vt_value env_take_exception(napi_env env);
// Tells the host of it as uncaught. The environment's context is current.
void env_report_uncaught(napi_env env, vt_value exception);

// scopes.c: closes the scopes that a callback has left open.
void env_drop_scopes(napi_env env, const CallOut *owner);

// events.c. The first three are safe from any thread, for whoever has a reference.
AddonGroup *group_retain(AddonGroup *group);
void group_release(AddonGroup *group);
// False, and the event never runs, if the group has closed.
bool group_post(AddonGroup *group, Event *event);
// Runs events, sleeping if need be, until there is none and `*outstanding` is zero.
void group_drain(AddonGroup *group, const size_t *outstanding);
// Takes no more events, unless some are waiting: then false.
bool group_try_close(AddonGroup *group);
// A script that never returns to the loop would pile up finalizers without end. So whatever adds one calls
// the first of these, and if too many are waiting the second runs them when the addon's function returns.
void env_check_garbage(napi_env env);
void env_collect_garbage(napi_env env);

// Around a callback that no script has called. It gets a scope and its context.
typedef struct {
    vt_scope scope;
    uint32_t scope_count, callback_depth;
} Turn;

Turn turn_begin(napi_env env);
// Reports the exception that the callback left, and runs the jobs unless another callback is beneath.
void turn_end(napi_env env, Turn turn);

// strings.c: `length` may be NAPI_AUTO_LENGTH. Throws.
vt_value env_string(napi_env env, const void *characters, size_t length, vt_encoding encoding);
static inline bool is_valid_text(const void *characters, size_t length)
{
    return (characters || length == 0) && (length <= INT32_MAX || length == NAPI_AUTO_LENGTH);
}

// `value` as an object. Throws for null and undefined.
static inline vt_value env_to_object(napi_env env, napi_value value)
{
    return is_object(value_of(value)) ? local(value) : vt_convert(env->isolate, local(value), VT_TO_OBJECT);
}

// Declares `name` as that object, or returns.
#define REQUIRE_OBJECT(name, value)            \
    vt_value name = env_to_object(env, value); \
    REQUIRE(name, napi_object_expected)

// functions.c: `name` may be empty, and so may `owner`, the class whose instances alone it accepts.
vt_value env_function_new(napi_env env, vt_value name, napi_callback callback, void *data, vt_value owner);

// references.c

typedef struct {
    napi_finalize callback; // may be null
    void *data, *hint;
} Finalizer;

// Has the ArrayBuffer detached when the environment ends, since its memory is then the addon's to free.
void env_detach_at_end(napi_env env, vt_value buffer);
// Runs the finalizer of the newest reference that has one. False if none has.
bool env_finalize_newest(napi_env env);
void env_free_references(napi_env env);

// A finalizer that waits for something other than a handle, and frees `size` bytes. Null if memory is short.
typedef struct Finalization Finalization;
Finalization *finalization_new(napi_env env, Finalizer finalizer, size_t size);
// Has it run and freed. Safe from any thread and in the collector. If the environment has ended it runs at
// once with a null one if `runs_without_env`, and otherwise never.
void finalization_post(Finalization *finalization, bool runs_without_env);

// work.c: checks what names an async operation for Node's async hooks, which nothing uses here.
napi_status env_check_resource(napi_env env, napi_value resource, napi_value name);

// work.c and threadsafe.c: as the group begins to close. The first waits for work that has begun.
void group_cancel_work(AddonGroup *group);
void group_abort_threadsafe_functions(AddonGroup *group);
// Finalizes the newest, once no event is waiting. False if there is none.
bool group_finalize_threadsafe_function(AddonGroup *group);
// Frees the work that addons have not deleted.
void group_free_work(AddonGroup *group);

// cleanup.c: runs the newest hook. False if there is none.
bool group_run_cleanup_hook(AddonGroup *group);
