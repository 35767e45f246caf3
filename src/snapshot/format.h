// format.h: the bytes of a snapshot. Private to this folder.
//
// Cells are stored word for word, with a target for each word. Restoring adds the target's address to the
// word, so it treats every kind of cell and pointer alike. Targets index one table, in the order of
// TargetKind. Offsets count from the start of the snapshot, and all that they lead to is aligned to 8.
#pragma once

#include "snapshot/snapshot.h"

typedef enum {
    TARGET_FIXED,    // a FixedTarget
    TARGET_HOST,     // one of the host's references
    TARGET_UNIT,     // a Unit
    TARGET_FUNCTION, // a FunctionInfo
    TARGET_STRING,   // a flat string
    TARGET_SYMBOL,   // a symbol of a registry
    TARGET_SHARED,   // a cell of the shared part
    TARGET_OWN,      // a cell of the context being restored
    TARGET_KIND_COUNT
} TargetKind;

enum { STATIC_CELL_COUNT = 6 };

typedef enum {
    FIXED_ZERO, // for plain data
    FIXED_ENGINE_CODE,
    FIXED_PROGRAM,
    FIXED_SNAPSHOT,
    FIXED_ISOLATE,
    FIXED_ATOMS,
    FIXED_FIRST_STATIC_CELL,
    FIXED_COUNT = FIXED_FIRST_STATIC_CELL + STATIC_CELL_COUNT
} FixedTarget;

typedef struct {
    uint32_t offset, count;
} Section;

// What a cell needs after its words are in place. They are done in this order.
typedef enum {
    FIXUP_PROPERTY_TABLE,
    FIXUP_TRANSITIONS,
    FIXUP_ORDERED_TABLE,
    FIXUP_SCRIPT,
    FIXUP_MODULE,
    FIXUP_REGISTRY,
    FIXUP_NEW_STORE,    // `offset` leads to a StoreEntry
    FIXUP_SHARED_STORE, // the buffer's `store` holds another buffer, whose store it is to have
    FIXUP_VIEW,
    FIXUP_KIND_COUNT
} FixupKind;

typedef struct {
    uint32_t kind, target, offset;
} FixupEntry;

typedef struct {
    uint64_t byte_length, max_byte_length; // the bytes follow
} StoreEntry;

typedef struct {
    uint32_t index, offset, size;
} PayloadEntry;

// Cells of one size.
typedef struct {
    uint32_t size, count;
} RunEntry;

// The first cell of a part to be looked at. A record.
typedef struct {
    Cell cell;
    Realm *realm; // null in the shared part
    ValueArray *handles;
    ValueArray *holders; // one for each payload
} PartRoot;

// The shared cells, or those of one context.
typedef struct {
    Section runs, words, targets, fixups, payloads;
    uint32_t root, unused;
    uint64_t store_bytes;
} PartEntry;

typedef struct {
    uint32_t offset;
    uint32_t caller; // one more than the index of an earlier unit, or zero
} UnitEntry;

typedef struct {
    uint32_t unit, index : 31;
    uint32_t has_run : 1; // so a stack trace may need its bytecode
} FunctionEntry;

typedef struct {
    uint32_t offset, length : 30, is_wide : 1, is_interned : 1;
} StringEntry;

typedef struct {
    uint32_t registry;    // a Root
    uint32_t description; // among the strings
} SymbolEntry;

#define SNAPSHOT_MAGIC 0x0A50414E53575456ULL // "VTWSNAP\n"

typedef struct {
    uint64_t magic, engine_identity;
    uint64_t checksum; // of all that follows it
    uint64_t size;
    uint64_t program_identity; // zero if no pointer leads into the host's program
    uint64_t module_order;
    uint32_t script_count;
    uint32_t uses_icu; // its contexts have got hold of Intl, whose functions take ICU to be open
    uint32_t first_target[TARGET_KIND_COUNT + 1]; // the last is the length of the table
    Section units, functions, strings, symbols;
    Section parts; // the shared one, then the contexts
} Header;

static inline uint32_t target_count(const Header *header, TargetKind kind)
{
    return header->first_target[kind + 1] - header->first_target[kind];
}

#define SECTION_ITEMS(Type, header, section) ((const Type *)((const char *)(header) + (section).offset))

struct OpenSnapshot {
    atomic_size_t references;
    SharedBytes *bytes;
    const Header *header;
    uintptr_t addresses[]; // of the targets before the functions
};

static inline Unit *snapshot_unit(const OpenSnapshot *snapshot, uint32_t index)
{
    return (Unit *)snapshot->addresses[snapshot->header->first_target[TARGET_UNIT] + index];
}

// identity.c

// Those that are no atoms.
extern const void *const static_cells[STATIC_CELL_COUNT];
// What the engine's functions are named by their distance from.
uintptr_t engine_code_anchor(void);
// Equal for engines whose cells, bytecode and distances between functions are.
uint64_t engine_identity(void);
uint64_t snapshot_checksum(const uint8_t *bytes, size_t size);

// open.c

PRINTF_FORMAT(3, 4) void snapshot_fail(SnapshotError *error, SnapshotStatus status, const char *format, ...);
