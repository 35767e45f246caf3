// snapshots.c: saving and loading snapshots, and making contexts from them.
#include "api/snapshots.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os_file.h"
#include "base/reserve.h"
#include "snapshot/snapshot.h"

_Static_assert(VT_SNAPSHOT_UNSAVABLE == (int)SNAPSHOT_UNSAVABLE &&
                   VT_SNAPSHOT_DAMAGED == (int)SNAPSHOT_DAMAGED,
               "the statuses match");

static void report(vt_snapshot_error *error, const SnapshotError *cause)
{
    if (!error)
        return;
    error->status = (vt_snapshot_status)cause->status;
    snprintf(error->message, sizeof error->message, "%s", cause->message);
}

static void report_file_error(vt_snapshot_error *error, int number)
{
    if (!error)
        return;
    char text[sizeof error->message];
    error->status = VT_SNAPSHOT_FILE_ERROR;
    snprintf(error->message, sizeof error->message, "%s", strerror_r(number, text, sizeof text));
}

static HostReferences with_own_references(Arena *arena, const vt_references *references)
{
    const vt_references given = references ? *references : (vt_references){0};
    const void **items = ARENA_ARRAY(arena, const void *, OWN_REFERENCE_COUNT + given.count);
    memcpy(items, api_own_references, sizeof api_own_references);
    for (size_t i = 0; i < given.count; i++)
        items[OWN_REFERENCE_COUNT + i] = given.items[i];
    return (HostReferences){items, (uint32_t)(OWN_REFERENCE_COUNT + given.count),
                            given.program ? os_image_at(given.program) : (OsImage){0}};
}

// Saving

static Values unwrap_all(Arena *arena, vt_handle_list handles)
{
    Values values = {0};
    for (size_t i = 0; i < handles.count; i++)
        ARENA_PUSH(arena, &values, UNWRAP(handles.items[i]));
    return values;
}

vt_snapshot_bytes vt_snapshot_save(vt_isolate *isolate, const vt_snapshot_plan *plan,
                                   vt_snapshot_error *error)
{
    API_ENTER(isolate);
    API_REQUIRE(!api_entered->call_out, "a script is running");
    Guard account = GUARD_UNLIMITED;
    Arena arena = {.guard = &account};
    SavedContext *contexts = ARENA_ARRAY(&arena, SavedContext, plan->context_count);
    for (size_t i = 0; i < plan->context_count; i++) {
        const vt_saved_context *saved = &plan->contexts[i];
        contexts[i] = (SavedContext){as_pointer(UNWRAP(saved->context)), unwrap_all(&arena, saved->handles),
                                     (void *)&saved->save_field};
    }
    SnapshotPlan engine_plan = {.contexts = contexts,
                                .context_count = (uint32_t)plan->context_count,
                                .shared_handles = unwrap_all(&arena, plan->shared),
                                .references = with_own_references(&arena, &plan->references),
                                .treatment_of = api_treatment_of,
                                .context_fields = &api_host_fields};
    SnapshotError cause;
    vt_snapshot_bytes result;
    result.bytes = snapshot_save(iso, &engine_plan, &result.size, &cause);
    arena_free(&arena);
    report(error, &cause);
    return result;
}

void vt_snapshot_bytes_dispose(vt_snapshot_bytes bytes) { free(bytes.bytes); }

bool vt_snapshot_save_file(vt_isolate *isolate, const vt_snapshot_plan *plan, const char *path,
                           vt_snapshot_error *error)
{
    vt_snapshot_bytes saved = vt_snapshot_save(isolate, plan, error);
    if (!saved.bytes)
        return false;
    int failure = os_replace_file(path, saved.bytes, saved.size);
    vt_snapshot_bytes_dispose(saved);
    if (failure)
        report_file_error(error, failure);
    return !failure;
}

// Loading

// Takes over the reference to `bytes`.
static vt_snapshot *load(SharedBytes *bytes, const vt_references *references, vt_snapshot_error *error)
{
    api_init_process();
    Guard account = GUARD_UNLIMITED;
    Arena arena = {.guard = &account};
    SnapshotError cause;
    OpenSnapshot *snapshot = snapshot_open(bytes, with_own_references(&arena, references), &cause);
    arena_free(&arena);
    shared_bytes_release(bytes);
    report(error, &cause);
    return (vt_snapshot *)snapshot;
}

vt_snapshot *vt_snapshot_load_file(const char *path, const vt_references *references,
                                   vt_snapshot_error *error)
{
    SharedBytes *bytes;
    int failure = os_map_file(path, &bytes);
    if (!failure)
        return load(bytes, references, error);
    report_file_error(error, failure);
    return NULL;
}

static void free_copy(void *data, size_t size) { free(data); }

vt_snapshot *vt_snapshot_load(const void *bytes, size_t size, const vt_references *references,
                              vt_snapshot_error *error)
{
    if ((uintptr_t)bytes % sizeof(uint64_t) == 0 || !size)
        return load(shared_bytes_new(bytes, size, NULL), references, error);
    void *copy = memcpy(realloc_with_reserve(NULL, size), bytes, size);
    return load(shared_bytes_new(copy, size, free_copy), references, error);
}

bool vt_snapshot_check(const void *bytes, size_t size, vt_snapshot_error *error)
{
    SnapshotError cause;
    bool is_whole = snapshot_check(bytes, size, &cause);
    report(error, &cause);
    return is_whole;
}

void vt_snapshot_dispose(vt_snapshot *snapshot)
{
    if (snapshot)
        snapshot_release((OpenSnapshot *)snapshot);
}

size_t vt_snapshot_context_count(const vt_snapshot *snapshot)
{
    API_REQUIRE(snapshot, "'snapshot' is null");
    return snapshot_context_count((const OpenSnapshot *)snapshot);
}

// Restoring

static Attachment *attach(Isolate *iso, vt_snapshot *snapshot)
{
    return snapshot_attach(iso, &api_of_engine(iso)->attachments, (OpenSnapshot *)snapshot);
}

static Value restore_field(Isolate *iso, const Payload *payload, const void *callback)
{
    vt_saved_field field = {.index = payload->index, .bytes = payload->bytes, .size = payload->size};
    return api_call_field_callback(iso, callback, &payload->holder, &field);
}

static vt_context bare_context_from(vt_isolate *isolate, vt_snapshot *snapshot, uint32_t index,
                                    const vt_field_callback *callback)
{
    API_ENTER(isolate);
    Attachment *attachment = attach(iso, snapshot);
    return api_handle(iso, attachment ? snapshot_restore(iso, attachment, index, restore_field, callback)
                                      : VALUE_EXCEPTION);
}

vt_context vt_context_from_snapshot(vt_isolate *isolate, vt_snapshot *snapshot, size_t index,
                                    const vt_field_callback *restore_field)
{
    API_REQUIRE(snapshot, "'snapshot' is null");
    API_REQUIRE(index < vt_snapshot_context_count(snapshot), "'index' is out of range");
    return api_furnish_context(isolate, bare_context_from(isolate, snapshot, (uint32_t)index, restore_field));
}

static const void *handle_at(Isolate *iso, const ValueArray *handles, size_t index)
{
    return handles && index < value_array_count(handles) && !is_hole(handles->items[index])
               ? wrap(iso, handles->items[index])
               : NULL;
}

const void *vt_context_take_saved_handle(vt_isolate *isolate, vt_context context, size_t index)
{
    ValueArray *handles = as_pointer(((Realm *)as_pointer(UNWRAP(context)))->caches[CACHE_snapshot_handles]);
    const void *handle = handle_at(&API_USE(isolate)->engine, handles, index);
    if (handle)
        handles->items[index] = VALUE_HOLE;
    return handle;
}

const void *vt_snapshot_shared_handle(vt_isolate *isolate, vt_snapshot *snapshot, size_t index)
{
    API_ENTER(isolate);
    API_REQUIRE(snapshot, "'snapshot' is null");
    const Attachment *attachment = attach(iso, snapshot);
    return attachment ? handle_at(iso, attachment_shared_handles(attachment), index)
                      : api_handle(iso, VALUE_EXCEPTION);
}
