// reserve.c: the process's reserve of address space.
#include "base/reserve.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/os.h"

// It is spent piece by piece, so that the first to need some does not take all.
enum { PIECE_SIZE = 16 * 1024 * 1024, PIECE_COUNT = 4 };

// A request that cannot fail is at most a few times the size of an earlier one, as when a vector doubles. So
// each large one makes the reserve grow to cover those that may follow. Piece PIECE_COUNT + n is 2^n usual
// ones.
enum { EXTRA_PIECE_COUNT = 12, COVER_FACTOR = 4 };

static void *_Atomic pieces[PIECE_COUNT + EXTRA_PIECE_COUNT];
static _Atomic bool is_in_use;

bool reserve_is_in_use(void) { return atomic_load_explicit(&is_in_use, memory_order_relaxed); }

static size_t piece_size(int index) { return (size_t)PIECE_SIZE << MAX(index - PIECE_COUNT, 0); }

// Holds at least `size`. False if the system refuses.
static bool take_pieces(size_t size)
{
    for (int i = 0; i < (int)ARRAY_LENGTH(pieces) && size; size -= MIN(size, piece_size(i)), i++) {
        if (atomic_load(&pieces[i]))
            continue;
        void *none = NULL, *piece = os_map(piece_size(i), OS_PAGE_SIZE);
        if (!piece)
            return false;
        if (!atomic_compare_exchange_strong(&pieces[i], &none, piece))
            os_unmap(piece, piece_size(i));
    }
    return true;
}

void reserve_restore(void)
{
    if (reserve_is_in_use())
        is_in_use = false;
    take_pieces((size_t)PIECE_COUNT * PIECE_SIZE);
}

bool reserve_spend(void)
{
    is_in_use = true;
    for (int i = 0; i < (int)ARRAY_LENGTH(pieces); i++) {
        void *piece = atomic_exchange(&pieces[i], NULL);
        if (piece) {
            os_unmap(piece, piece_size(i));
            return true;
        }
    }
    return false;
}

bool reserve_cover(size_t size)
{
    return size <= PIECE_SIZE || (!reserve_is_in_use() && take_pieces(size * COVER_FACTOR));
}

void *realloc_with_reserve(void *memory, size_t size)
{
    void *moved;
    while (!(moved = realloc(memory, MAX(size, 1))))
        if (!reserve_spend())
            fatal_error(__FILE__, __LINE__, "the system refuses memory, and the reserve is spent");
    if (!reserve_cover(size))
        is_in_use = true;
    return moved;
}
