// space.h: how the heap's memory is laid out. Private to this folder.
//
// Memory comes in aligned chunks, so a cell's address gives its mark bit. A chunk is cut into blocks of whole
// units. A block holds cells of one size, or one large cell followed by its cards. A cell too large for a
// chunk gets an oversized chunk to itself.
//
// Invariants:
// - Between collections a cell is old exactly if its bit is set in the bitmap of the current epoch, and young
//   exactly if its bit is clear and it lies below its block's `allocated_end`. All else is free.
// - The other epoch's bitmap is clear, except during a full collection, and so are the bits of free units.
#pragma once

#include "base/vector.h"
#include "heap/heap.h"

enum {
    CHUNK_SIZE = 2 * 1024 * 1024, // one huge page
    UNIT_SIZE = 512,              // one word of mark bits
    CHUNK_UNITS = CHUNK_SIZE / UNIT_SIZE,
    CARD_SIZE = 64, // small, since each slot of a dirty card may cost a cache miss
    MAX_SMALL_SIZE = 4096,
    MAX_BLOCK_SIZE = 32 * 1024,
    // Above the inline sizes there are four classes to each doubling.
    CLASS_COUNT = HEAP_INLINE_CLASSES + 4 * 5,
    LARGE_CLASS = 0,
    SPARE_MAPPINGS = 4,
};

// The bitmaps come first so that a heap that never collects touches one page for the rest and its first
// cells.
typedef struct Chunk {
    uint64_t marks[2][CHUNK_UNITS]; // by epoch; a bit for every 8 bytes
    uint64_t used_units[CHUNK_UNITS / 64];
    uint64_t first_units[CHUNK_UNITS / 64]; // where blocks start
    uint32_t touched_end;                   // the units from here on are still zero
    uint32_t used_count;                    // of the units that blocks can have
} Chunk;

enum { FIRST_UNIT = ALIGN_UP(sizeof(Chunk), UNIT_SIZE) / UNIT_SIZE };

// Offsets count from the block's start.
typedef struct Block {
    struct Block *next; // among the young blocks, or those of its class that have room
    uint32_t size;
    uint32_t cell_size;
    uint32_t cells_end;
    uint32_t allocated_end; // zero unless the block is young
    uint32_t old_count;     // cells that survived the last collection
    uint8_t size_class;
    bool is_remembered; // large cells only
} Block;

typedef struct {
    Chunk *chunk;
    size_t size;
    uint32_t longest_hole; // in units; an upper bound
} Mapping;

typedef struct {
    Guard *guard;             // for the table alone
    const Guard *account;     // the isolate's, for its limit
    VECTOR(Mapping) mappings; // by falling address, which is about the order in which the system gives them
    uint32_t first_open;      // the mappings before this have no hole worth a look
    Chunk *first_chunk;
    // Of oversized blocks that have died. They wait until the next trim for a block of about their size.
    Mapping spares[SPARE_MAPPINGS];
    size_t spare_bytes;
    size_t block_bytes, mapped_bytes;
} Space;

static inline Chunk *chunk_of(const void *address)
{
    return (Chunk *)((uintptr_t)address & ~(uintptr_t)(CHUNK_SIZE - 1));
}
static inline uint32_t unit_of(const void *address) { return (uintptr_t)address % CHUNK_SIZE / UNIT_SIZE; }

static inline uint64_t *mark_word(const void *cell, unsigned epoch)
{
    return &chunk_of(cell)->marks[epoch][unit_of(cell)];
}
static inline uint64_t mark_bit(const void *cell) { return 1ULL << ((uintptr_t)cell / 8 % 64); }
static inline bool is_marked(const void *cell, unsigned epoch)
{
    return *mark_word(cell, epoch) & mark_bit(cell);
}

static inline uint8_t epoch_bit(unsigned epoch) { return (uint8_t)(GC_EPOCH_0 << epoch); }

static inline char *block_cells(const Block *block) { return (char *)(block + 1); }
static inline char *block_cells_end(const Block *block) { return (char *)block + block->cells_end; }
static inline size_t card_count(size_t cell_size) { return (cell_size + CARD_SIZE - 1) / CARD_SIZE; }
static inline uint8_t *block_cards(const Block *block) { return (uint8_t *)block_cells_end(block); }

// The block of a large cell; null for a small one.
static inline Block *large_block_of(const Cell *cell)
{
    if (LIKELY((uintptr_t)cell % UNIT_SIZE != sizeof(Block)))
        return NULL;
    Block *block = (Block *)cell - 1;
    uint32_t unit = unit_of(block);
    bool starts_block = chunk_of(block)->first_units[unit / 64] >> (unit % 64) & 1;
    return starts_block && block->size_class == LARGE_CLASS ? block : NULL;
}

MUST_USE bool space_init(Space *space, Guard *guard, const Guard *account);
void space_destroy(Space *space, bool has_marks);

// A block for as many cells as fit in `wanted_size` bytes or in a smaller hole, and at least one. Its cells
// hold anything. Null if the system refuses.
Block *space_take_small_block(Space *space, uint32_t cell_size, uint32_t wanted_size);
size_t large_block_size(size_t cell_size);
// A block whose one cell and cards are zero, or null.
Block *space_take_large_block(Space *space, size_t cell_size);
// The block has no marks.
void space_release_block(Space *space, Block *block);

// Returns free memory to the system, but for about `keep` bytes.
void space_trim(Space *space, size_t keep);

// The mapping that contains `address`, or null.
Mapping *space_find_mapping(const Space *space, uintptr_t address);
// The block whose cells span `address`, or null.
Block *space_find_block(const Space *space, uintptr_t address);
// The callback may release the block that it is given.
void space_for_each_block(Space *space, void (*visit)(Block *block, void *context), void *context);
