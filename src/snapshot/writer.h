// writer.h: the state of a save. Private to this folder.
//
// The shared part is walked first, from the host's shared handles, and then each context. A cell that two
// contexts reach has a draft in each. Collections are held back throughout, so drafts can point to cells.
#pragma once

#include "base/hash.h"
#include "base/vector.h"
#include "snapshot/format.h"

// An index among the targets of one kind. Until the parts are laid out, a cell's is that of its draft.
typedef struct {
    uint32_t index : 29, kind : 3;
} Target;
_Static_assert(TARGET_KIND_COUNT <= 8, "a kind takes three bits");

static inline Target fixed_target(uint32_t index) { return (Target){index, TARGET_FIXED}; }

enum { SHARED_PART = 0 };

typedef struct Writer Writer;

struct Draft {
    Writer *writer;
    Cell *original;
    const Treatment *treatment;
    const Draft *referrer; // null for a root
    uint32_t referrer_word;
    uint32_t part, word_count;
    uint32_t number; // in its part, once that is laid out
    uint64_t *words; // the copy; a word that has a target ends up as the distance from it
    Target *targets;
};

typedef struct {
    const Draft *draft;
    FixupKind kind;
    uint32_t offset;
} Fixup;

typedef struct {
    VECTOR(Draft *) drafts;
    VECTOR(Fixup) fixups;
    VECTOR(PayloadEntry) payloads;
    Target root;
    uint64_t store_bytes;
} Part;

typedef struct {
    Unit *unit;
    uint32_t caller; // as in a UnitEntry
    VECTOR(FunctionInfo *) functions;
    Script *dormant_script; // null until needed
} SavedUnit;

typedef struct {
    Draft *draft;
    Describer describe;
} LaterWork;

typedef struct {
    uint64_t *word, distance;
} PendingWord;

// What is found afresh for each part.
typedef struct {
    uint32_t part;
    void *host_data;
    VECTOR(LaterWork) later;
    Values holders, scripts;
    WordMap script_numbers, first_buffers, long_shapes;
    ValueArray *script_list; // the same as `scripts`, once they are all found
} Walk;

struct Writer {
    Isolate *iso;
    const SnapshotPlan *plan;
    SnapshotError *error;
    Guard account; // a save is the host's work, and does not count towards the heap limit
    Arena arena;
    VECTOR(uint8_t) out;
    size_t drafted_bytes;
    bool uses_program, uses_icu;
    WordMap reference_indices;
    WordMap targets;      // of cells, units and functions
    WordMap text_offsets; // of the cells whose characters are in `out`
    VECTOR(Draft *) drafts;
    uint32_t described_count;
    VECTOR(PendingWord) pending; // tracing needs a copy's pointers, so they are replaced after it
    VECTOR(SavedUnit) units;
    VECTOR(FunctionEntry) functions;
    VECTOR(StringEntry) strings;
    VECTOR(SymbolEntry) symbols;
    Part *parts;
    Walk walk;
};

static inline bool has_failed(const Writer *w) { return w->error->status != SNAPSHOT_OK; }

// walk.c

// Finds and describes all that the part's roots lead to. `realm` may be null.
void walk_part(Writer *w, uint32_t part, Realm *realm, Values handle_values, void *host_data);
// A zeroed cell outside the heap, to be saved like any other.
void *writer_make_cell(Writer *w, CellKind kind, size_t size);
// Null if there are no values.
ValueArray *writer_make_list(Writer *w, Values values);
// Whether the cell is saved in the shared part, or in the one being walked.
bool writer_has_cell(const Writer *w, const void *cell);
// Saves the cell, with the path through `slot`, but makes no slot refer to it.
Target draft_reach(Draft *draft, const void *slot, const void *cell, const Treatment *treatment);
void draft_relocate(Draft *draft, void *slot, Target target, uint64_t distance);
void draft_fixup(Draft *draft, FixupKind kind, uint32_t offset);
// Zeroes the rest of the copy.
void draft_clear_from(const Draft *draft, void *from);

// leaves.c

// Null if the thing has no target yet.
const Target *known_target(const Writer *w, const void *thing);
Target remember_target(Writer *w, const void *thing, TargetKind kind, uint32_t index);
Target string_target(Writer *w, String *flat);
// False if the symbol is in no registry.
bool find_registered_symbol(Writer *w, Symbol *symbol, Target *target);
// Whether all contexts of an isolate will have this very symbol.
bool is_shared_symbol(Writer *w, Symbol *symbol);
Target unit_target(Writer *w, Unit *unit);
Target function_target(Writer *w, Unit *unit, FunctionInfo *info, bool has_run);

// kinds.c

#define DESCRIBED_BY(function) (&(const Treatment){.describe = (function)})

// Null if the cell cannot be saved.
const Treatment *treatment_of(const Writer *w, const Cell *cell);

// objects.c

// What all objects need before their class's treatment.
void describe_object_header(Draft *draft, Object *copy);
void describe_elements(Draft *draft, void *copy);
void describe_shape(Draft *draft, void *copy);
void describe_table(Draft *draft, void *copy);
void describe_weak_list(Draft *draft, void *copy);

// locales.c

// For the classes of Intl and Temporal.
extern const Treatment *const locale_treatments[CLASS_COUNT];

// path.c

// As draft_refuse(), for a cell that has no treatment.
void refuse_kind(Draft *draft);

// save.c

// Appends to the snapshot, and gives the offset. Fails the save if it grows too large.
uint32_t writer_append(Writer *w, const void *bytes, size_t size, size_t alignment);
bool writer_has_room(Writer *w, size_t size);
// Fails the save if the isolate is terminating.
bool writer_may_go_on(Writer *w);
// The same, and fails it if the system has no memory for a request of this size.
bool writer_may_allocate(Writer *w, size_t size);
