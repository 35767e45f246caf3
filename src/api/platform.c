// platform.c: what the isolates of a process share, and its flags.
#include <stdlib.h>

#include "api/api.h"
#include "base/os_worker.h"

// The structs of the isolates that were disposed of last are kept, so that using one again can be reported.
enum { QUARANTINED_ISOLATES = 16 };

struct vt_platform {
    vt_platform_options options;
    Worker *worker;
    _Atomic size_t references; // the host's, and one for each isolate
    _Atomic size_t disposed_count;
    _Atomic(ApiIsolate *) disposed[QUARANTINED_ISOLATES];
};

const char *vt_version(void) { return VT_VERSION; }

void api_init_process(void)
{
    static OsLock lock;
    static bool is_done;
    os_lock(&lock);
    if (!is_done)
        vm_init_process();
    is_done = true;
    os_unlock(&lock);
}

vt_platform *vt_platform_new(const vt_platform_options *options)
{
    vt_platform *platform = malloc(sizeof(*platform));
    if (!platform)
        return NULL;
    api_init_process();
    *platform = (vt_platform){.options = options ? *options : (vt_platform_options){0}, .references = 1};
    platform->worker =
        platform->options.allow_threads && !platform->options.compile_in_place ? worker_new() : NULL;
    return platform;
}

void vt_platform_dispose(vt_platform *platform)
{
    if (!platform || atomic_fetch_sub(&platform->references, 1) != 1)
        return;
    worker_free(platform->worker);
    for (size_t i = 0; i < QUARANTINED_ISOLATES; i++)
        free(platform->disposed[i]);
    free(platform);
}

const vt_platform_options *api_platform_options(const vt_platform *platform) { return &platform->options; }

IsolateOptions api_platform_adopt(vt_platform *platform)
{
    const vt_platform_options *chosen = &platform->options;
    platform->references++;
    return (IsolateOptions){
        .heap = {.stress = chosen->gc_stress, .verify = chosen->verify_heap, .trace = chosen->trace_gc},
        .memory_limit = chosen->heap_limit,
        .jit_threshold = chosen->has_jit_threshold ? (int32_t)MIN(chosen->jit_threshold, INT32_MAX) : -1,
        .worker = platform->worker,
        .jitless = chosen->jitless,
        .print_bytecode = chosen->print_bytecode,
        .print_code = chosen->print_code,
        .trace_deopt = chosen->trace_deopt,
        .perf_map = chosen->perf_map,
        .allows_guard_pages = chosen->allow_guard_pages,
    };
}

void api_platform_release(vt_platform *platform, ApiIsolate *api)
{
    free(atomic_exchange(&platform->disposed[platform->disposed_count++ % QUARANTINED_ISOLATES], api));
    vt_platform_dispose(platform);
}

// Gives what follows `name` at the start of `text`, or null. Underscores match hyphens.
static const char *after(const char *text, const char *name)
{
    for (; *name; text++, name++) {
        if (*text != *name && !(*text == '_' && *name == '-'))
            return NULL;
    }
    return text;
}

static bool parse_switch(vt_platform_options *options, const char *text, bool is_on)
{
#define SWITCH(name, field, value)                        \
    {                                                     \
        name, offsetof(vt_platform_options, field), value \
    }
    static const struct {
        const char *name;
        size_t offset;
        bool value;
    } switches[] = {
        SWITCH("jitless", jitless, true),
        SWITCH("single-threaded", allow_threads, false),
        SWITCH("wasm-enforce-bounds-checks", allow_guard_pages, false),
        SWITCH("print-bytecode", print_bytecode, true),
        SWITCH("print-code", print_code, true),
        SWITCH("trace-deopt", trace_deopt, true),
        SWITCH("trace-gc", trace_gc, true),
        SWITCH("gc-stress", gc_stress, true),
        SWITCH("verify-heap", verify_heap, true),
        SWITCH("expose-gc", expose_gc, true),
        SWITCH("disallow-code-generation-from-strings", forbid_eval, true),
        SWITCH("abort-on-uncaught-exception", abort_on_uncaught, true),
    };
    for (size_t i = 0; i < ARRAY_LENGTH(switches); i++) {
        const char *rest = after(text, switches[i].name);
        if (rest && !*rest) {
            *((bool *)options + switches[i].offset) = switches[i].value == is_on;
            return true;
        }
    }
    return false;
}

static bool parse_number(const char *flag, const char *name, uint32_t *number)
{
    const char *digits = after(flag, name);
    if (!digits || *digits < '0' || *digits > '9')
        return false;
    char *end;
    unsigned long long value = strtoull(digits, &end, 10);
    *number = (uint32_t)value;
    return !*end && value <= UINT32_MAX;
}

bool vt_platform_parse_flag(vt_platform_options *options, const char *flag)
{
    uint32_t number;
    if (parse_number(flag, "--jit-threshold=", &number)) {
        options->has_jit_threshold = true;
        options->jit_threshold = number;
        return true;
    }
    if (parse_number(flag, "--max-heap-size=", &number) ||
        parse_number(flag, "--max-old-space-size=", &number)) {
        options->heap_limit = (size_t)number << 20;
        return true;
    }
    const char *name = after(flag, "--"), *negated = after(flag, "--no-");
    return name && parse_switch(options, negated ? negated : name, !negated);
}
