// reserve.c: the process's reserve of address space.
#include "base/reserve.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/os.h"

// It is spent piece by piece, so that the first to need some does not take all.
enum { PIECE_SIZE = 16 * 1024 * 1024, PIECE_COUNT = 4 };

static void *_Atomic pieces[PIECE_COUNT];
static _Atomic bool is_in_use;

bool reserve_is_in_use(void) { return atomic_load_explicit(&is_in_use, memory_order_relaxed); }

void reserve_restore(void)
{
    if (reserve_is_in_use())
        is_in_use = false;
    for (int i = 0; i < PIECE_COUNT; i++) {
        void *none = NULL, *piece = atomic_load(&pieces[i]) ? NULL : os_map(PIECE_SIZE, OS_PAGE_SIZE);
        if (piece && !atomic_compare_exchange_strong(&pieces[i], &none, piece))
            os_unmap(piece, PIECE_SIZE);
    }
}

bool reserve_spend(void)
{
    is_in_use = true;
    for (int i = 0; i < PIECE_COUNT; i++) {
        void *piece = atomic_exchange(&pieces[i], NULL);
        if (piece) {
            os_unmap(piece, PIECE_SIZE);
            return true;
        }
    }
    return false;
}

void *realloc_with_reserve(void *memory, size_t size)
{
    void *moved;
    while (!(moved = realloc(memory, MAX(size, 1))))
        if (!reserve_spend())
            fatal_error(__FILE__, __LINE__, "the system refuses memory, and the reserve is spent");
    return moved;
}
