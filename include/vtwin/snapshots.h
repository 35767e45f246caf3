// snapshots.h: saving contexts after their scripts have run, and making any number of contexts from that.
//
// A snapshot fits any isolate, in any process, that runs the same build of the engine. It is checked for
// damage, but not verified: whoever can write one can run native code in the host.
#pragma once

#include "contexts.h"

typedef enum {
    VT_SNAPSHOT_OK,
    VT_SNAPSHOT_DAMAGED,      // truncated, changed, or no snapshot at all
    VT_SNAPSHOT_OTHER_ENGINE, // made by another build
    VT_SNAPSHOT_OTHER_HOST,   // the references do not fit
    VT_SNAPSHOT_UNSAVABLE,    // the message has the path to the object
    VT_SNAPSHOT_FILE_ERROR,
} vt_snapshot_status;

// Each call that takes one fills it, unless it is null.
typedef struct {
    vt_snapshot_status status;
    char message[512];
} vt_snapshot_error;

// The host's callbacks and pointers that the heap holds. Saving refuses any other, except numbers below 4096.
// Loading takes the addresses that they have in that process, in the same order; more may follow.
typedef struct {
    const void *const *items;
    size_t count;
    // Null, or an address in an executable or shared library, all of whose functions and static data then
    // need no listing. A snapshot that uses one of them fits only that very file.
    const void *program;
} vt_references;

// An internal field of an object, or a field of a context, that holds a pointer.
typedef struct {
    vt_isolate *isolate;
    vt_value object;    // empty for a field of a context
    vt_context context; // empty for a field of an object
    uint32_t index;
    const void *bytes; // when restoring: what was written, aligned to 8, for as long as the isolate lives
    size_t size;
    void *data;
} vt_saved_field;

// When saving, `run` changes nothing in the heap, and may call vt_saved_field_write(). If it does not, the
// pointer must be among the references. When restoring, it is called for each field that was written, which
// holds a null pointer until it sets it. It may throw then.
typedef struct {
    void (*run)(vt_saved_field *field);
    void *data;
} vt_field_callback;

// Copies the bytes. Once for each field.
VT_API void vt_saved_field_write(vt_saved_field *field, const void *bytes, size_t size);

// Local handles of any type.
typedef struct {
    const void *const *items;
    size_t count;
} vt_handle_list;

typedef struct {
    vt_context context;
    vt_handle_list handles; // see vt_context_take_saved_handle()
    vt_field_callback save_field;
} vt_saved_context;

// What to save. Zero is the default of each field.
typedef struct {
    const vt_saved_context *contexts;
    size_t context_count;
    // Templates, symbols and other things that belong to no context. All contexts that an isolate makes from
    // the snapshot share them: see vt_snapshot_shared_handle().
    vt_handle_list shared;
    vt_references references;
} vt_snapshot_plan;

typedef struct {
    void *bytes; // null if saving failed
    size_t size;
} vt_snapshot_bytes;

// Saves all that the plan leads to. No script may be running, and no job pending. The contexts stay usable.
VT_API vt_snapshot_bytes vt_snapshot_save(vt_isolate *iso, const vt_snapshot_plan *plan,
                                          vt_snapshot_error *error);
VT_API void vt_snapshot_bytes_dispose(vt_snapshot_bytes bytes);
// The same into a file, which is replaced in one step. After a failure the old file is whole.
VT_API bool vt_snapshot_save_file(vt_isolate *iso, const vt_snapshot_plan *plan, const char *path,
                                  vt_snapshot_error *error);

// A snapshot that has been checked. Any thread may use it.
typedef struct vt_snapshot vt_snapshot;

// Maps the file, which may be replaced or deleted afterwards but not written to. `references` may be null.
// Gives null on failure.
VT_API vt_snapshot *vt_snapshot_load_file(const char *path, const vt_references *references,
                                          vt_snapshot_error *error);
// The same for bytes. They are not copied if they are aligned to 8, so they must outlive the snapshot, the
// isolates that have used it, and any vt_unit of its scripts.
VT_API vt_snapshot *vt_snapshot_load(const void *bytes, size_t size, const vt_references *references,
                                     vt_snapshot_error *error);
// Whether the bytes are whole, and of this build.
VT_API bool vt_snapshot_check(const void *bytes, size_t size, vt_snapshot_error *error);
// An isolate that has used it keeps it for as long as it lives. Null is ignored.
VT_API void vt_snapshot_dispose(vt_snapshot *snapshot);

VT_API size_t vt_snapshot_context_count(const vt_snapshot *snapshot);

// A new context like the one at `index` in the plan. `restore_field` may be null. Throws.
VT_API vt_context vt_context_from_snapshot(vt_isolate *iso, vt_snapshot *snapshot, size_t index,
                                           const vt_field_callback *restore_field);
// The context's own copy of one of its `handles`. Empty if it has no such one, or after it has been taken.
VT_API const void *vt_context_take_saved_handle(vt_isolate *iso, vt_context context, size_t index);
// The isolate's copy of one of the `shared` handles. Empty if there is no such one. Throws.
VT_API const void *vt_snapshot_shared_handle(vt_isolate *iso, vt_snapshot *snapshot, size_t index);
