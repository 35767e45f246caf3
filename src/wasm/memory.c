// memory.c: linear memories. Each reserves the addresses of its greatest size, and commits pages as it grows.
#include "base/limits.h"
#include "base/os.h"
#include "vm/waiters.h"
#include "wasm/runtime.h"

// Between polls.
enum { BULK_STEP = 4 << 20 };

static void unmap(void *data, size_t size, void *reserved) { os_unmap(data, (size_t)reserved); }

static uint64_t page_limit(Limits limits)
{
    return MIN(limits.has_maximum ? limits.maximum : UINT64_MAX,
               limits.is_64 ? MAX_WASM_PAGES_64 : MAX_WASM_PAGES_32);
}

static size_t reserved_size(Limits limits) { return MAX(page_limit(limits), 1) * WASM_PAGE_SIZE; }

// Whether the isolate has room. The buffer then charges for it.
static bool has_room_for(Isolate *iso, size_t size)
{
    bool fits = guard_try_charge(&iso->guard, size);
    if (fits)
        guard_refund(&iso->guard, size);
    return fits;
}

static BackingStore *reserve(Isolate *iso, Limits limits)
{
    size_t size = limits.initial * WASM_PAGE_SIZE, reserved = reserved_size(limits);
    void *data = os_reserve(reserved);
    if (!data) {
        heap_collect(&iso->heap, COLLECT_FULL);
        data = os_reserve(reserved);
    }
    BackingStore *store = data && os_commit(data, size)
                              ? backing_store_wrap(data, size, limits.is_shared, unmap, (void *)reserved)
                              : NULL;
    if (data && !store)
        os_unmap(data, reserved);
    return store;
}

static void replace_buffer(Isolate *iso, WasmMemory *memory)
{
    ArrayBuffer *old = memory->buffer;
    if (old && memory->limits.is_shared) {
        guard_refund(&iso->guard, old->charged);
        old->charged = 0;
    } else if (old) {
        array_buffer_detach(iso, old);
    }
    ArrayBuffer *buffer = array_buffer_from_store(iso, memory->store);
    buffer->is_pinned = true;
    STORE(iso, memory, buffer, buffer);
    if (memory->limits.is_shared)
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
    replace_buffer(iso, memory);
    return from_cell(memory);
}

Value wasm_memory_share(Isolate *iso, BackingStore *store, Limits limits)
{
    if (store->deleter != unmap || (size_t)store->deleter_context != reserved_size(limits) ||
        store->byte_length / WASM_PAGE_SIZE > page_limit(limits))
        return VALUE_HOLE;
    WasmMemory *memory = builtin_object_new(iso, CLASS_WasmMemory, INTRINSIC_WasmMemoryPrototype);
    memory->limits = limits;
    memory->store = backing_store_retain(store);
    heap_add_finalizer(&iso->heap, &memory->object.cell);
    replace_buffer(iso, memory);
    return from_cell(memory);
}

ArrayBuffer *wasm_memory_buffer(Isolate *iso, WasmMemory *memory)
{
    if (memory->buffer->byte_length != memory->store->byte_length)
        replace_buffer(iso, memory);
    return memory->buffer;
}

int64_t wasm_memory_grow(Isolate *iso, WasmMemory *memory, uint64_t pages)
{
    BackingStore *store = memory->store;
    size_t size = store->byte_length;
    do {
        if (pages > page_limit(memory->limits) - size / WASM_PAGE_SIZE ||
            !has_room_for(iso, pages * WASM_PAGE_SIZE) ||
            !os_commit(store->data + size, pages * WASM_PAGE_SIZE))
            return -1;
    } while (!atomic_compare_exchange_strong(&store->byte_length, &size, size + pages * WASM_PAGE_SIZE));
    replace_buffer(iso, memory);
    return (int64_t)(size / WASM_PAGE_SIZE);
}

static bool check_range(Isolate *iso, uint64_t start, uint64_t count, uint64_t length)
{
    return is_in_range(start, count, length) || !is_exception(wasm_trap(iso, TRAP_MEMORY_BOUNDS));
}

void wasm_memory_copy(WasmMemory *target, uint64_t to, const WasmMemory *source, uint64_t from,
                      uint64_t count, Isolate *iso)
{
    if (!check_range(iso, to, count, target->store->byte_length) ||
        !check_range(iso, from, count, source->store->byte_length))
        return;
    for (uint64_t done = 0, step; done < count && (done == 0 || !is_exception(poll_interrupts(iso)));
         done += step) {
        step = MIN(count - done, BULK_STEP);
        uint64_t offset = to > from ? count - done - step : done;
        memmove(target->store->data + to + offset, source->store->data + from + offset, step);
    }
}

void wasm_memory_fill(WasmMemory *target, uint64_t to, uint32_t byte, uint64_t count, Isolate *iso)
{
    if (!check_range(iso, to, count, target->store->byte_length))
        return;
    for (uint64_t done = 0; done < count && !is_exception(poll_interrupts(iso)); done += BULK_STEP)
        memset(target->store->data + to + done, (int)byte, MIN(count - done, BULK_STEP));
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
