// snapshot.h: saves contexts as bytes, and makes contexts from those bytes.
//
// What is restored has three lifetimes:
// - An OpenSnapshot belongs to the process. It has the units, whose source and bytecode stay in the bytes.
// - An Attachment belongs to an isolate. It has the strings, the cells that no script can change, and
// whatever
//   the host chose to share.
// - All other cells are copied for each context.
#pragma once

#include "base/os_image.h"
#include "base/shared_bytes.h"
#include "base/vector.h"
#include "snapshot/draft.h"
#include "vm/realm.h"

typedef enum {
    SNAPSHOT_OK,
    SNAPSHOT_DAMAGED,
    SNAPSHOT_OTHER_ENGINE,
    SNAPSHOT_OTHER_HOST,
    SNAPSHOT_UNSAVABLE,
} SnapshotStatus;

typedef struct {
    SnapshotStatus status;
    char message[512];
} SnapshotError;

// The addresses outside the engine that a snapshot can name.
typedef struct {
    const void *const *items;
    uint32_t count;
    OsImage program; // all addresses in it; empty if the host names none
} HostReferences;

// Saving

typedef VECTOR(Value) Values;

typedef struct {
    Realm *realm;
    Values handles;  // any cells or values that the host wants back
    void *host_data; // see draft_host_data()
} SavedContext;

typedef struct {
    const SavedContext *contexts;
    uint32_t context_count;
    Values shared_handles; // restored once for each isolate
    HostReferences references;
    // For the cells of the API's layer. Null if the cell is none of them.
    const Treatment *(*treatment_of)(const Cell *cell);
    const Treatment *context_fields; // for a realm's CACHE_host_data
} SnapshotPlan;

// Gives malloc memory, or null and an error. Changes nothing that a script can see. The caller keeps the
// plan's cells alive.
uint8_t *snapshot_save(Isolate *iso, const SnapshotPlan *plan, size_t *size, SnapshotError *error);

// Loading

typedef struct OpenSnapshot OpenSnapshot;

// All that can be checked without the host's references.
bool snapshot_check(const uint8_t *bytes, size_t size, SnapshotError *error);
// `bytes` is aligned to 8. Takes its own reference to it, and gives one to the snapshot; or null and an
// error.
OpenSnapshot *snapshot_open(SharedBytes *bytes, HostReferences references, SnapshotError *error);
void snapshot_release(OpenSnapshot *snapshot);
uint32_t snapshot_context_count(const OpenSnapshot *snapshot);

// Restoring

typedef struct Attachment Attachment;

// The one in the isolate's list, which is added if it is not there yet. Null after throwing.
Attachment *snapshot_attach(Isolate *iso, Attachment **list, OpenSnapshot *snapshot);
// Null if there are none.
const ValueArray *attachment_shared_handles(const Attachment *attachment);
void attachments_trace(const Attachment *list, Tracer *tracer);
// After the heap is destroyed.
void attachments_free(Isolate *iso, Attachment *list);

// What draft_payload() was given.
typedef struct {
    Value holder;
    uint32_t index, size;
    const void *bytes;
} Payload;

// Gives the Realm, whose CACHE_snapshot_handles has its handles, if any. `take_payload` is called for each of
// the context's payloads, once all its cells are whole. Both can fail.
Value snapshot_restore(Isolate *iso, Attachment *attachment, uint32_t context_index,
                       Value (*take_payload)(Isolate *iso, const Payload *payload, const void *data),
                       const void *data);
