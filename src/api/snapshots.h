// snapshots.h: how the API's own cells are saved in a snapshot.
#pragma once

#include "api/api.h"
#include "snapshot/draft.h"
#include "vtwin/snapshots.h"

// The subkind of Bytes that hold a vt_native_property.
enum { BYTES_NATIVE_PROPERTY = 0x4E };

// For the host's callbacks, and for the pointers that go with them.
static inline void draft_callback(Draft *draft, void *slot)
{
    draft_host_pointer(draft, slot, 0, "a host callback that is not among the references");
}
static inline void draft_callback_data(Draft *draft, void *slot)
{
    draft_host_pointer(draft, slot, 0, "a host pointer that is not among the references");
}

// functions.c and externals.c
void describe_host_function(Draft *draft, void *copy);
void describe_external(Draft *draft, void *copy);

// native_properties.c. The second makes a template's property forget the realm in which it was last defined.
void describe_native_callbacks(Draft *draft, void *copy);
void native_property_leave_realm(Value property);

// contexts.c: the engine's own host callbacks, which come before those that the host lists.
enum { OWN_REFERENCE_COUNT = 3 };
extern const void *const api_own_references[OWN_REFERENCE_COUNT];

// saved_objects.c. The host data of a context being saved is its vt_field_callback.
const Treatment *api_treatment_of(const Cell *cell);
extern const Treatment api_host_fields;
// Runs the host's callback, for saving or restoring. `*holder` is a HostObject or a Realm. Can fail.
Value api_call_field_callback(Isolate *iso, const vt_field_callback *callback, const Value *holder,
                              vt_saved_field *field);
