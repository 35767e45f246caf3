// memory.c: linear memories. Each reserves the addresses of its greatest size, and commits pages as it grows.
//
// With guard pages it reserves all that a 32-bit index and an offset can reach.
#include "base/limits.h"
#include "base/os.h"
#include "base/os_code.h"
#include "vm/waiters.h"
#include "wasm/runtime.h"

// Between polls.
enum { BULK_STEP = 4 << 20 };

// Past here, fewer faults and misses are worth clearing more at a time.
enum { HUGE_PAGES_FROM = 8 << 20 };
// Reserved addresses bring the next collection closer, at this fraction of their size.
enum { RESERVATION_WEIGHT = 16384 };
#define GUARDED_SIZE ((1ULL << 32) + WASM_GUARD_SIZE)

// All the memories of the process: their count above, and their reserved pages below.
static _Atomic uint64_t reservations;
enum { RESERVATION_COUNT_SHIFT = 40 };

static uint64_t reservation_of(size_t size)
{
    return 1ULL << RESERVATION_COUNT_SHIFT | size / WASM_PAGE_SIZE;
}

static void *try_to_reserve(size_t size)
{
    uint64_t total = atomic_fetch_add(&reservations, reservation_of(size)) + reservation_of(size);
    bool fits = total >> RESERVATION_COUNT_SHIFT <= MAX_WASM_LIVE_MEMORIES &&
                total % (1ULL << RESERVATION_COUNT_SHIFT) <= MAX_WASM_RESERVED_BYTES / WASM_PAGE_SIZE;
    void *data = fits ? os_reserve_low(size) : NULL;
    if (!data)
        reservations -= reservation_of(size);
    return data;
}

static void unmap(void *data, size_t size, void *reserved)
{
    os_unmap(data, (size_t)reserved);
    reservations -= reservation_of((size_t)reserved);
}

static uint64_t page_limit(Limits limits)
{
    return MIN(limits.has_maximum ? limits.maximum : UINT64_MAX,
               limits.is_64 ? MAX_WASM_PAGES_64 : MAX_WASM_PAGES_32);
}

bool wasm_memory_has_guard_pages(const WasmMemory *memory)
{
    return !memory->limits.is_64 && (size_t)memory->store->deleter_context == GUARDED_SIZE;
}

// Whether the isolate has room. The buffer then charges for it.
static bool has_room_for(Isolate *iso, size_t size)
{
    bool fits = guard_try_charge(&iso->guard, size);
    if (fits)
        guard_refund(&iso->guard, size);
    return fits;
}

static bool commit(BackingStore *store, size_t size)
{
    size_t before = store->byte_length;
    if (!os_commit(store->data + before, size - before))
        return false;
    if (before <= HUGE_PAGES_FROM && size > HUGE_PAGES_FROM)
        os_prefer_huge_pages(store->data + HUGE_PAGES_FROM, (size_t)store->deleter_context - HUGE_PAGES_FROM);
    store->byte_length = size;
    return true;
}

static BackingStore *reserve(Isolate *iso, Limits limits)
{
    size_t greatest = page_limit(limits) * WASM_PAGE_SIZE, least_reserved = MAX(greatest, WASM_PAGE_SIZE);
    size_t reserved = iso->options.allows_guard_pages && !limits.is_64 ? GUARDED_SIZE : least_reserved;
    void *data = try_to_reserve(reserved);
    if (!data) {
        heap_collect(&iso->heap, COLLECT_FULL);
        data = try_to_reserve(reserved = least_reserved);
    }
    if (!data)
        return NULL;
    heap_note_outside_allocation(&iso->heap, reserved / RESERVATION_WEIGHT);
    BackingStore *store = backing_store_wrap(data, 0, limits.is_shared, unmap, (void *)reserved);
    if (!store) {
        unmap(data, 0, (void *)reserved);
        return NULL;
    }
    store->max_byte_length = greatest;
    if (commit(store, limits.initial * WASM_PAGE_SIZE))
        return store;
    backing_store_release(store);
    return NULL;
}

// The charge for the memory passes to the new buffer.
static void replace_buffer(Isolate *iso, WasmMemory *memory, bool is_resizable)
{
    ArrayBuffer *old = memory->buffer;
    bool is_shared = memory->limits.is_shared;
    size_t length = old ? old->byte_length : 0;
    ArrayBuffer *buffer =
        old && !is_shared ? array_buffer_move(iso, old) : array_buffer_from_store(iso, memory->store);
    buffer->is_pinned = true;
    buffer->is_resizable = is_resizable;
    STORE(iso, memory, buffer, buffer);
    if (old && is_shared) {
        guard_refund(&iso->guard, old->charged);
        old->charged = 0;
    } else if (old) {
        buffer->byte_length = length;
        array_buffer_follow_store(iso, buffer);
    }
    if (is_shared)
        set_integrity_level(iso, &buffer->object, INTEGRITY_FROZEN);
}

Value wasm_memory_new(Isolate *iso, Object *prototype, Limits limits)
{
    WasmMemory *memory = object_new(iso, CLASS_WasmMemory, prototype);
    memory->limits = limits;
    if (limits.initial <= page_limit(limits) && has_room_for(iso, limits.initial * WASM_PAGE_SIZE))
        memory->store = reserve(iso, limits);
    if (!memory->store)
        return throw_range_error(iso, "WebAssembly.Memory(): could not allocate memory");
    heap_add_finalizer(&iso->heap, &memory->object.cell);
    replace_buffer(iso, memory, false);
    return from_cell(memory);
}

Value wasm_memory_share(Isolate *iso, BackingStore *store, Limits limits)
{
    if (store->deleter != unmap || store->max_byte_length != page_limit(limits) * WASM_PAGE_SIZE)
        return VALUE_HOLE;
    WasmMemory *memory = builtin_object_new(iso, CLASS_WasmMemory, INTRINSIC_WasmMemoryPrototype);
    memory->limits = limits;
    memory->store = backing_store_retain(store);
    heap_add_finalizer(&iso->heap, &memory->object.cell);
    replace_buffer(iso, memory, false);
    return from_cell(memory);
}

static void update_buffer(Isolate *iso, WasmMemory *memory)
{
    if (memory->buffer->is_resizable)
        array_buffer_follow_store(iso, memory->buffer);
    else
        replace_buffer(iso, memory, false);
}

ArrayBuffer *wasm_memory_buffer(Isolate *iso, WasmMemory *memory)
{
    if (memory->buffer->byte_length != memory->store->byte_length)
        update_buffer(iso, memory);
    return memory->buffer;
}

ArrayBuffer *wasm_memory_convert_buffer(Isolate *iso, WasmMemory *memory, bool is_resizable)
{
    if (memory->buffer->is_resizable != is_resizable)
        replace_buffer(iso, memory, is_resizable);
    return wasm_memory_buffer(iso, memory);
}

// Gives the old length in pages, or -1.
static int64_t grow_store(Isolate *iso, BackingStore *store, uint64_t pages)
{
    if (pages > (store->max_byte_length - store->byte_length) / WASM_PAGE_SIZE ||
        !has_room_for(iso, pages * WASM_PAGE_SIZE))
        return -1;
    // Another thread may be growing it, and no page past its length may ever be open.
    os_lock(&store->lock);
    size_t before = store->byte_length, after = before + pages * WASM_PAGE_SIZE;
    bool has_grown = after <= store->max_byte_length && commit(store, after);
    os_unlock(&store->lock);
    return has_grown ? (int64_t)(before / WASM_PAGE_SIZE) : -1;
}

int64_t wasm_memory_grow(Isolate *iso, WasmMemory *memory, uint64_t pages)
{
    int64_t before = grow_store(iso, memory->store, pages);
    if (before >= 0)
        update_buffer(iso, memory);
    return before;
}

bool wasm_grow_buffer(Isolate *iso, ArrayBuffer *buffer, size_t byte_length)
{
    size_t before = buffer->store->byte_length;
    if (byte_length < before || byte_length % WASM_PAGE_SIZE ||
        grow_store(iso, buffer->store, (byte_length - before) / WASM_PAGE_SIZE) < 0)
        return false;
    array_buffer_follow_store(iso, buffer);
    return true;
}

static bool check_range(Isolate *iso, uint64_t start, uint64_t count, uint64_t length)
{
    return is_in_range(start, count, length) || !is_exception(wasm_trap(iso, TRAP_MEMORY_BOUNDS));
}

static NOINLINE void copy_in_steps(Isolate *iso, uint8_t *to, const uint8_t *from, uint64_t count)
{
    for (uint64_t done = 0, step; done < count && !is_exception(poll_interrupts(iso)); done += step) {
        step = MIN(count - done, BULK_STEP);
        uint64_t offset = (uintptr_t)to > (uintptr_t)from ? count - done - step : done;
        memmove(to + offset, from + offset, step);
    }
}

void wasm_memory_copy(WasmMemory *target, uint64_t to, const WasmMemory *source, uint64_t from,
                      uint64_t count, Isolate *iso)
{
    if (!is_in_range(to, count, target->store->byte_length) ||
        !is_in_range(from, count, source->store->byte_length))
        wasm_trap(iso, TRAP_MEMORY_BOUNDS);
    else if (count > BULK_STEP)
        copy_in_steps(iso, target->store->data + to, source->store->data + from, count);
    else
        memmove(target->store->data + to, source->store->data + from, count);
}

static NOINLINE void fill_in_steps(Isolate *iso, uint8_t *to, int byte, uint64_t count)
{
    for (uint64_t done = 0; done < count && !is_exception(poll_interrupts(iso)); done += BULK_STEP)
        memset(to + done, byte, MIN(count - done, BULK_STEP));
}

void wasm_memory_fill(WasmMemory *target, uint64_t to, uint32_t byte, uint64_t count, Isolate *iso)
{
    if (!is_in_range(to, count, target->store->byte_length))
        wasm_trap(iso, TRAP_MEMORY_BOUNDS);
    else if (count > BULK_STEP)
        fill_in_steps(iso, target->store->data + to, (int)byte, count);
    else
        memset(target->store->data + to, (int)byte, count);
}

void wasm_memory_init(WasmMemory *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                      WasmInstance *instance)
{
    if (check_range(instance->iso, to, count, target->store->byte_length) &&
        check_range(instance->iso, from, count, ((uint32_t *)instance->data_sizes->data)[segment]))
        memcpy(target->store->data + to, instance->module->data.items[segment].content.bytes + from, count);
}

#define UPDATE(Type)                                                                                       \
    ({                                                                                                     \
        _Atomic Type *place = address;                                                                     \
        Type seen = (Type)expected;                                                                        \
        op == ATOMIC_ADD        ? atomic_fetch_add(place, (Type)value)                                     \
        : op == ATOMIC_SUB      ? atomic_fetch_sub(place, (Type)value)                                     \
        : op == ATOMIC_AND      ? atomic_fetch_and(place, (Type)value)                                     \
        : op == ATOMIC_OR       ? atomic_fetch_or(place, (Type)value)                                      \
        : op == ATOMIC_XOR      ? atomic_fetch_xor(place, (Type)value)                                     \
        : op == ATOMIC_EXCHANGE ? atomic_exchange(place, (Type)value)                                      \
                                : ((void)atomic_compare_exchange_strong(place, &seen, (Type)value), seen); \
    })

uint64_t wasm_atomic(void *address, uint32_t size_shift, AtomicOp op, uint64_t value, uint64_t expected)
{
    switch (size_shift) {
    case 0: return (uint8_t)UPDATE(uint8_t);
    case 1: return (uint16_t)UPDATE(uint16_t);
    case 2: return UPDATE(uint32_t);
    default: return UPDATE(uint64_t);
    }
}

// An update orders all accesses too, and sanitizers understand it.
void wasm_fence(void)
{
    volatile _Atomic int word = 0;
    atomic_fetch_add(&word, 0);
}

int32_t wasm_wait(Isolate *iso, WasmMemory *memory, uint64_t offset, uint64_t expected, int64_t nanoseconds,
                  uint32_t is_wide)
{
    WaitCondition condition = {wasm_memory_buffer(iso, memory), offset, expected, is_wide};
    Value outcome =
        memory->limits.is_shared && iso->options.can_block
            ? waiters_wait(iso, condition, nanoseconds < 0 ? __builtin_inf() : (double)nanoseconds / 1e6)
            : wasm_trap(iso, TRAP_CANNOT_WAIT);
    return same_bits(outcome, ATOM_STRING(ok)) ? 0 : same_bits(outcome, ATOM_STRING(not_equal)) ? 1 : 2;
}

int32_t wasm_notify(Isolate *iso, WasmMemory *memory, uint64_t offset, uint32_t count)
{
    return memory->limits.is_shared
               ? as_int(waiters_notify(iso, wasm_memory_buffer(iso, memory), offset, count))
               : 0;
}

static void release_store(Isolate *iso, void *cell) { backing_store_release(((WasmMemory *)cell)->store); }

const ClassInfo WasmMemory_class = {
    .size = sizeof(WasmMemory),
    .gc = {.references = REFERENCES(WasmMemory, buffer, buffer), .finalize = release_store}};
