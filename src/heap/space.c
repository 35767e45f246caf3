// space.c: gets chunks from the system, cuts blocks out of them, and gives them back.
//
// Blocks go in the first hole that fits, so the young generation keeps reusing the same warm memory and the
// last chunks drain.
#include "heap/space.h"

#include "base/os.h"

enum {
    // A block of small cells settles for a hole this long, and searches skip chunks that have none.
    USEFUL_HOLE_UNITS = 16,
    // Smaller holes are not worth a system call, unless the space is wasteful.
    DISCARD_UNITS = 128,
    // The share of the limit that may lie unused in chunks before the space is wasteful.
    WASTE_DIVISOR = 8,
    MAX_SPARE_BYTES = 16 * 1024 * 1024,
    POOLED_CHUNKS = 8,
    POOLED_UNITS = FIRST_UNIT + 512, // how much of a pooled chunk stays resident
};

// First chunks of destroyed heaps, shared by the process.
static Chunk *_Atomic chunk_pool[POOLED_CHUNKS];

// The first index in [from, CHUNK_UNITS) whose bit equals `value`, or CHUNK_UNITS.
static uint32_t find_bit(const uint64_t *bits, uint32_t from, bool value)
{
    uint64_t flip = value ? 0 : ~0ULL, mask = ~0ULL << (from % 64);
    for (uint32_t i = from / 64; i < CHUNK_UNITS / 64; i++, mask = ~0ULL) {
        uint64_t word = (bits[i] ^ flip) & mask;
        if (word)
            return i * 64 + (uint32_t)__builtin_ctzll(word);
    }
    return CHUNK_UNITS;
}

static void flip_bits(uint64_t *bits, uint32_t from, uint32_t count)
{
    while (count) {
        uint32_t step = MIN(count, 64 - from % 64);
        bits[from / 64] ^= ~0ULL >> (64 - step) << (from % 64);
        from += step;
        count -= step;
    }
}

static char *unit_address(const Chunk *chunk, uint32_t unit)
{
    return (char *)chunk + (size_t)unit * UNIT_SIZE;
}
static bool is_oversized(const Mapping *mapping) { return mapping->size > CHUNK_SIZE; }

// The index of the first mapping that starts at or below `address`.
static uint32_t mapping_index(const Space *space, uintptr_t address)
{
    uint32_t low = 0, high = space->mappings.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((uintptr_t)space->mappings.items[middle].chunk > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Mapping *space_find_mapping(const Space *space, uintptr_t address)
{
    uint32_t index = mapping_index(space, address);
    if (index == space->mappings.count)
        return NULL;
    Mapping *mapping = &space->mappings.items[index];
    return address - (uintptr_t)mapping->chunk < mapping->size ? mapping : NULL;
}

static Mapping *add_mapping(Space *space, Chunk *chunk, size_t size)
{
    uint32_t index = mapping_index(space, (uintptr_t)chunk);
    VECTOR_RESERVE(space->guard, &space->mappings, 1);
    Mapping *mapping = &space->mappings.items[index];
    memmove(mapping + 1, mapping, (space->mappings.count++ - index) * sizeof(Mapping));
    *mapping = (Mapping){chunk, size, size > CHUNK_SIZE ? 0 : CHUNK_UNITS};
    space->first_open = MIN(space->first_open, index);
    space->mapped_bytes += size;
    return mapping;
}

// The limit counts blocks, so what lies between them must not be resident if there is much of it.
static bool is_wasteful(const Space *space)
{
    return space->mapped_bytes - space->block_bytes > space->account->memory_limit / WASTE_DIVISOR;
}

static Mapping *map_chunk(Space *space, size_t size)
{
    Chunk *chunk = os_map(size, CHUNK_SIZE);
    if (!chunk)
        return NULL;
    // A huge page is resident as a whole, while cells of a megabyte use only half of each chunk.
    if (space->first_chunk && (size > CHUNK_SIZE || !is_wasteful(space)))
        os_prefer_huge_pages(chunk, size);
    return add_mapping(space, chunk, size);
}

static void remove_mapping(Space *space, Mapping *mapping)
{
    uint32_t index = (uint32_t)(mapping - space->mappings.items);
    space->mapped_bytes -= mapping->size;
    memmove(mapping, mapping + 1, (--space->mappings.count - index) * sizeof(Mapping));
    space->first_open = MIN(space->first_open, index);
}

static void unmap_chunk(Space *space, Mapping *mapping)
{
    os_unmap(mapping->chunk, mapping->size);
    remove_mapping(space, mapping);
}

static void drop_spares(Space *space)
{
    for (Mapping *spare = space->spares; spare < space->spares + SPARE_MAPPINGS; spare++) {
        if (spare->size)
            os_unmap(spare->chunk, spare->size);
        spare->size = 0;
    }
    space->spare_bytes = 0;
}

// A loop that keeps making big arrays would otherwise fault in all their pages each time.
static void keep_as_spare(Space *space, Mapping *mapping)
{
    size_t most = MIN(MAX_SPARE_BYTES, space->account->memory_limit / WASTE_DIVISOR);
    for (Mapping *spare = space->spares; spare < space->spares + SPARE_MAPPINGS; spare++) {
        if (!spare->size && space->spare_bytes + mapping->size <= most) {
            *spare = *mapping;
            space->spare_bytes += spare->size;
            return remove_mapping(space, mapping);
        }
    }
    unmap_chunk(space, mapping);
}

// Null, and the spares are given back, if none fits. The mapping is zero as far as `size`.
static Mapping *reuse_spare(Space *space, size_t size)
{
    for (Mapping *spare = space->spares; spare < space->spares + SPARE_MAPPINGS; spare++) {
        if (spare->size >= size && spare->size - size <= size / 4) {
            Mapping *mapping = add_mapping(space, memset(spare->chunk, 0, size), spare->size);
            space->spare_bytes -= spare->size;
            spare->size = 0;
            return mapping;
        }
    }
    drop_spares(space);
    return NULL;
}

static void flip_units(char *start, uint32_t count, bool used)
{
    Chunk *chunk = chunk_of(start);
    flip_bits(chunk->used_units, unit_of(start), count);
    chunk->used_count += used ? count : -count;
}

static void free_units(Space *space, Mapping *mapping, char *start, uint32_t count)
{
    flip_units(start, count, false);
    mapping->longest_hole = CHUNK_UNITS;
    space->first_open = MIN(space->first_open, (uint32_t)(mapping - space->mappings.items));
}

typedef struct {
    char *start;
    uint32_t units;
} Hole;

// The first hole at or after unit `from`. Its length is zero if there is none.
static Hole next_hole(const Chunk *chunk, uint32_t from)
{
    uint32_t start = find_bit(chunk->used_units, from, false);
    return (Hole){unit_address(chunk, start), find_bit(chunk->used_units, start, true) - start};
}

#define FOR_EACH_HOLE(hole, chunk)                               \
    for (Hole hole = next_hole(chunk, FIRST_UNIT); (hole).units; \
         (hole) = next_hole(chunk, unit_of((hole).start) + (hole).units))

static Hole find_hole_in(Mapping *mapping, uint32_t units)
{
    uint32_t longest = 0;
    FOR_EACH_HOLE(hole, mapping->chunk) {
        if (hole.units >= units)
            return hole;
        longest = MAX(longest, hole.units);
    }
    mapping->longest_hole = longest;
    return (Hole){0};
}

static Hole find_hole(Space *space, uint32_t units)
{
    for (uint32_t i = space->first_open; i < space->mappings.count; i++) {
        Mapping *mapping = &space->mappings.items[i];
        if (mapping->longest_hole >= units) {
            Hole hole = find_hole_in(mapping, units);
            if (hole.units)
                return hole;
        }
        if (i == space->first_open && mapping->longest_hole < USEFUL_HOLE_UNITS)
            space->first_open++;
    }
    return (Hole){0};
}

static Hole find_or_map_hole(Space *space, uint32_t units)
{
    Hole hole = find_hole(space, units);
    if (hole.units)
        return hole;
    Mapping *mapping = map_chunk(space, CHUNK_SIZE);
    return mapping ? find_hole_in(mapping, units) : hole;
}

static Block *start_block(Space *space, char *start, size_t cell_size, size_t cells_end, size_t size)
{
    Block *block = (Block *)start;
    *block =
        (Block){.size = (uint32_t)size, .cell_size = (uint32_t)cell_size, .cells_end = (uint32_t)cells_end};
    flip_bits(chunk_of(start)->first_units, unit_of(start), 1);
    space->block_bytes += size;
    return block;
}

static void occupy(char *start, size_t size)
{
    Chunk *chunk = chunk_of(start);
    uint32_t units = (uint32_t)(size / UNIT_SIZE);
    flip_units(start, units, true);
    chunk->touched_end = MAX(chunk->touched_end, unit_of(start) + units);
}

Block *space_take_small_block(Space *space, uint32_t cell_size, uint32_t wanted_size)
{
    uint32_t least_units = (uint32_t)(sizeof(Block) + cell_size + UNIT_SIZE - 1) / UNIT_SIZE;
    uint32_t wanted_units = MAX(wanted_size / UNIT_SIZE, least_units);
    Hole hole = find_or_map_hole(space, MIN(wanted_units, USEFUL_HOLE_UNITS));
    if (!hole.units)
        return NULL;
    uint32_t room = MIN(hole.units, wanted_units) * UNIT_SIZE - (uint32_t)sizeof(Block);
    size_t cells_end = sizeof(Block) + room / cell_size * cell_size;
    size_t size = ALIGN_UP(cells_end, UNIT_SIZE);
    occupy(hole.start, size);
    return start_block(space, hole.start, cell_size, cells_end, size);
}

size_t large_block_size(size_t cell_size)
{
    return ALIGN_UP(sizeof(Block) + cell_size + card_count(cell_size), UNIT_SIZE);
}

static char *take_zeroed_units(Space *space, size_t size)
{
    Hole hole = find_or_map_hole(space, (uint32_t)(size / UNIT_SIZE));
    if (!hole.units)
        return NULL;
    Chunk *chunk = chunk_of(hole.start);
    char *touched_end = unit_address(chunk, chunk->touched_end);
    if (hole.start < touched_end)
        memset(hole.start, 0, MIN(size, (size_t)(touched_end - hole.start)));
    occupy(hole.start, size);
    return hole.start;
}

static char *map_oversized_units(Space *space, size_t size)
{
    size = ALIGN_UP((size_t)FIRST_UNIT * UNIT_SIZE + size, OS_PAGE_SIZE);
    Mapping *mapping = reuse_spare(space, size);
    mapping = mapping ? mapping : map_chunk(space, size);
    return mapping ? unit_address(mapping->chunk, FIRST_UNIT) : NULL;
}

Block *space_take_large_block(Space *space, size_t cell_size)
{
    size_t size = large_block_size(cell_size);
    if (size > UINT32_MAX)
        return NULL;
    bool fits_chunk = size / UNIT_SIZE <= CHUNK_UNITS - FIRST_UNIT;
    char *start = fits_chunk ? take_zeroed_units(space, size) : map_oversized_units(space, size);
    return start ? start_block(space, start, cell_size, sizeof(Block) + cell_size, size) : NULL;
}

void space_release_block(Space *space, Block *block)
{
    Mapping *mapping = space_find_mapping(space, (uintptr_t)block);
    space->block_bytes -= block->size;
    if (is_oversized(mapping)) {
        keep_as_spare(space, mapping);
        return;
    }
    flip_bits(mapping->chunk->first_units, unit_of(block), 1);
    free_units(space, mapping, (char *)block, block->size / UNIT_SIZE);
}

// The last block that starts at or before `unit`, or null.
static Block *block_at_or_before(const Chunk *chunk, uint32_t unit)
{
    uint64_t mask = ~0ULL >> (63 - unit % 64);
    for (int i = (int)(unit / 64); i >= 0; i--, mask = ~0ULL) {
        uint64_t word = chunk->first_units[i] & mask;
        if (word)
            return (Block *)unit_address(chunk, (uint32_t)(i * 64 + 63 - __builtin_clzll(word)));
    }
    return NULL;
}

Block *space_find_block(const Space *space, uintptr_t address)
{
    Mapping *mapping = space_find_mapping(space, address);
    if (!mapping)
        return NULL;
    Block *block =
        block_at_or_before(mapping->chunk, is_oversized(mapping) ? FIRST_UNIT : unit_of((void *)address));
    if (!block || address < (uintptr_t)block_cells(block) || address >= (uintptr_t)block_cells_end(block))
        return NULL;
    return block;
}

void space_for_each_block(Space *space, void (*visit)(Block *block, void *context), void *context)
{
    // Backwards, since releasing an oversized block removes its mapping.
    for (uint32_t i = space->mappings.count; i--;) {
        Chunk *chunk = space->mappings.items[i].chunk;
        if (is_oversized(&space->mappings.items[i])) {
            visit((Block *)unit_address(chunk, FIRST_UNIT), context);
            continue;
        }
        for (uint32_t unit = find_bit(chunk->first_units, FIRST_UNIT, true); unit < CHUNK_UNITS;
             unit = find_bit(chunk->first_units, unit + 1, true))
            visit((Block *)unit_address(chunk, unit), context);
    }
}

static void discard_between(char *from, char *to)
{
    uintptr_t start = ALIGN_UP((uintptr_t)from, OS_PAGE_SIZE),
              end = (uintptr_t)to / OS_PAGE_SIZE * OS_PAGE_SIZE;
    if (start < end)
        os_discard((void *)start, end - start);
}

static void discard_holes(Chunk *chunk, uint32_t least_units)
{
    FOR_EACH_HOLE(hole, chunk) {
        if (hole.units >= least_units && unit_of(hole.start) < chunk->touched_end)
            discard_between(hole.start, hole.start + (size_t)hole.units * UNIT_SIZE);
    }
}

void space_trim(Space *space, size_t keep)
{
    size_t free_bytes = 0;
    drop_spares(space);
    for (uint32_t i = 0; i < space->mappings.count; i++) {
        Mapping *mapping = &space->mappings.items[i];
        Chunk *chunk = mapping->chunk;
        if (is_oversized(mapping))
            continue;
        if (free_bytes < keep) {
            free_bytes += (size_t)(CHUNK_UNITS - FIRST_UNIT - chunk->used_count) * UNIT_SIZE;
        } else if (chunk->used_count || chunk == space->first_chunk) {
            discard_holes(chunk, is_wasteful(space) ? USEFUL_HOLE_UNITS : DISCARD_UNITS);
        } else {
            unmap_chunk(space, mapping);
            i--;
        }
    }
}

static Chunk *take_pooled_chunk(void)
{
    for (int i = 0; i < POOLED_CHUNKS; i++) {
        Chunk *chunk = atomic_load(&chunk_pool[i]) ? atomic_exchange(&chunk_pool[i], NULL) : NULL;
        if (chunk)
            return chunk;
    }
    return NULL;
}

static void pool_chunk(Chunk *chunk, bool has_marks)
{
    if (has_marks)
        os_discard(chunk->marks, sizeof chunk->marks);
    uint32_t kept_units = (uint32_t)ALIGN_UP(POOLED_UNITS, OS_PAGE_SIZE / UNIT_SIZE);
    if (chunk->touched_end > kept_units) {
        discard_between(unit_address(chunk, kept_units), unit_address(chunk, CHUNK_UNITS));
        chunk->touched_end = kept_units;
    }
    memset(chunk->used_units, 0, sizeof chunk->used_units);
    memset(chunk->first_units, 0, sizeof chunk->first_units);
    chunk->used_count = 0;
    for (int i = 0; i < POOLED_CHUNKS; i++) {
        Chunk *empty = NULL;
        if (atomic_compare_exchange_strong(&chunk_pool[i], &empty, chunk))
            return;
    }
    os_unmap(chunk, CHUNK_SIZE);
}

bool space_init(Space *space, Guard *guard, const Guard *account)
{
    *space = (Space){.guard = guard, .account = account};
    Chunk *pooled = take_pooled_chunk();
    Mapping *mapping = pooled ? add_mapping(space, pooled, CHUNK_SIZE) : map_chunk(space, CHUNK_SIZE);
    if (!mapping)
        return false;
    space->first_chunk = mapping->chunk;
    return true;
}

void space_destroy(Space *space, bool has_marks)
{
    for (uint32_t i = 0; i < space->mappings.count; i++) {
        Mapping *mapping = &space->mappings.items[i];
        if (mapping->chunk == space->first_chunk)
            pool_chunk(mapping->chunk, has_marks);
        else
            os_unmap(mapping->chunk, mapping->size);
    }
    drop_spares(space);
    VECTOR_FREE(space->guard, &space->mappings);
}
