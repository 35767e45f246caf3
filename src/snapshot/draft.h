// draft.h: how a kind of cell says what a snapshot must do with it.
//
// Saving makes a draft of each cell: a copy, which the cell's treatment may edit, and which is then traced.
// So a treatment only deals with what tracing does not: it clears caches, and names pointers that are no
// references. A cell with no treatment is refused, unless it is an object that has nothing but references.
//
// Every `slot` is the address of a word in the draft's copy.
#pragma once

#include "vm/cell.h"

typedef struct Draft Draft;
typedef void (*Describer)(Draft *draft, void *copy);

typedef struct {
    Describer describe; // may be null
    bool is_shared;     // by all contexts of an isolate, with all that it refers to
} Treatment;

// For a cell whose words are references or plain data.
extern const Treatment as_it_is;

Isolate *draft_isolate(const Draft *draft);
void *draft_original(const Draft *draft);
// The original of the cell through which this one was first reached.
void *draft_referrer(const Draft *draft);
// That of the SavedContext being saved.
void *draft_host_data(const Draft *draft);

// A reference, which may be null, to a cell that is to have this treatment. Null picks the usual one.
void draft_reference(Draft *draft, void *slot, const Treatment *treatment);
// A pointer into a cell.
void draft_interior_pointer(Draft *draft, void *slot, const void *cell, const Treatment *treatment);
// These two leave a null pointer as it is.
void draft_engine_function(Draft *draft, void *slot);
// The slot holds the pointer plus `tag`. `what` names it in the error if the host has not listed it.
void draft_host_pointer(Draft *draft, void *slot, uint64_t tag, const char *what);
void draft_isolate_pointer(Draft *draft, void *slot);
// Bytes for the host, which gets them back with `holder` and `index` after each restore. They are copied.
void draft_payload(Draft *draft, const void *holder, uint32_t index, const void *bytes, size_t size);

// Calls `describe` once all cells of the context have been found. The copy is not traced again.
void draft_later(Draft *draft, Describer describe);
// Fails the save, with the path to the cell.
void draft_refuse(Draft *draft, const char *what);

// Describes the start of an object that is a Callable.
void describe_callable(Draft *draft, void *copy);
