// snapshot_requests.c: loads a library once, and serves each request from a fresh context that has it loaded.
#include "support.h"

static const char library_source[] =
    "const primes = [];\n"
    "for (let n = 2; primes.length < 1000; n++) if (primes.every(p => n % p)) primes.push(n);\n"
    "let visits = 0;\n"
    "function handle(path) {\n"
    "  const prime = primes[path.length];\n"
    "  primes.length = 0; // the next request does not see this\n"
    "  return JSON.stringify({path, prime, visits: ++visits, server: serverName()});\n"
    "}";

static void server_name(vt_call *call) { vt_call_return(call, vt_string_new(call->isolate, "example")); }

// The callbacks that the heap holds. Whoever loads the snapshot lists them in the same order.
static const void *const callbacks[] = {server_name};
static const vt_references references = {callbacks, sizeof callbacks / sizeof *callbacks, NULL};

// A server would do this when it is built, with vt_snapshot_save_file().
static vt_snapshot_bytes prepare(vt_platform *platform, vt_snapshot_error *error)
{
    vt_isolate *iso = new_isolate(platform);
    vt_scope_open(iso);
    vt_saved_context saved = {.context = vt_context_new(iso)};
    vt_context_enter(iso, saved.context);
    vt_snapshot_bytes bytes = {0};
    if (vt_object_define_methods(iso, vt_context_global(iso, saved.context), 1,
                                 &(vt_method){"serverName", 0, server_name}, NULL) &&
        run(iso, library_source))
        bytes = vt_snapshot_save(
            iso, &(vt_snapshot_plan){.contexts = &saved, .context_count = 1, .references = references},
            error);
    vt_isolate_dispose(iso);
    return bytes;
}

static bool respond(vt_isolate *iso, vt_context context, const char *path)
{
    vt_context_enter(iso, context);
    vt_value handle = vt_object_get_named(iso, vt_context_global(iso, context), "handle");
    vt_value argument = vt_string_new(iso, path);
    vt_value response =
        handle && argument ? vt_function_call(iso, handle, vt_undefined(), 1, &argument) : NULL;
    vt_utf8 text = response ? vt_to_utf8(iso, response) : (vt_utf8){0};
    bool ok = text.bytes && puts(text.bytes) >= 0;
    vt_utf8_dispose(text);
    vt_context_exit(iso);
    return ok;
}

// The context is garbage once the scope is closed.
static bool serve(vt_isolate *iso, vt_snapshot *snapshot, const char *path)
{
    vt_scope scope = vt_scope_open(iso);
    vt_context context = vt_context_from_snapshot(iso, snapshot, 0, NULL);
    bool ok = context && respond(iso, context, path);
    vt_scope_close(iso, scope);
    return ok;
}

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_snapshot_error error = {.message = "The library did not load"};
    vt_snapshot_bytes bytes = prepare(platform, &error);
    vt_snapshot *snapshot =
        bytes.bytes ? vt_snapshot_load(bytes.bytes, bytes.size, &references, &error) : NULL;
    if (!snapshot) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    vt_isolate *iso = new_isolate(platform);
    bool ok = serve(iso, snapshot, "/first") && serve(iso, snapshot, "/second");
    vt_isolate_dispose(iso);
    vt_snapshot_dispose(snapshot);
    vt_snapshot_bytes_dispose(bytes);
    vt_platform_dispose(platform);
    return ok ? 0 : 1;
}
