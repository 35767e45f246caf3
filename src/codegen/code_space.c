// code_space.c: executable memory, and the way from an address back to its code.
//
// The reservation starts with writable words. The rest is handed out first-fit, and charged to the guard as
// it is; whole pages go back to the system when they fall free.
#include "base/limits.h"
#include "base/os.h"
#include "base/os_code.h"
#include "codegen/code.h"
#include "heap/heap.h"
#include "unicode/utf.h"

enum { WORD_AREA_SIZE = 2 * 1024 * 1024, CODE_ALIGNMENT = 32 };

#define INSERT_AT(guard, vector, index, ...)                               \
    do {                                                                   \
        VECTOR_RESERVE(guard, vector, 1);                                  \
        memmove((vector)->items + (index) + 1, (vector)->items + (index),  \
                ((vector)->count++ - (index)) * VECTOR_ITEM_SIZE(vector)); \
        (vector)->items[index] = (__VA_ARGS__);                            \
    } while (0)
#define REMOVE_AT(vector, index)                                      \
    memmove((vector)->items + (index), (vector)->items + (index) + 1, \
            (--(vector)->count - (index)) * VECTOR_ITEM_SIZE(vector))

bool code_space_open(CodeSpace *space)
{
    if (space->start || space->refused)
        return !space->refused;
    space->start = target_is_supported() ? os_reserve_near_program(CODE_SPACE_SIZE) : NULL;
    if (space->start) {
        space->next_word = (uint64_t *)space->start;
        VECTOR_PUSH(space->guard, &space->free_ranges,
                    (CodeRange){WORD_AREA_SIZE, CODE_SPACE_SIZE - WORD_AREA_SIZE});
    }
    space->refused = !space->start || !target_install_stubs(space);
    return !space->refused;
}

void code_space_destroy(CodeSpace *space)
{
    if (!space->start)
        return;
    size_t used = CODE_SPACE_SIZE - WORD_AREA_SIZE;
    for (uint32_t i = 0; i < space->free_ranges.count; i++)
        used -= space->free_ranges.items[i].size;
    guard_refund(space->guard, used);
    for (uint32_t i = 0; i < space->code.count; i++)
        guard_free(space->guard, space->code.items[i], space->code.items[i]->table_size);
    VECTOR_FREE(space->guard, &space->code);
    VECTOR_FREE(space->guard, &space->free_ranges);
    os_stop_catching_faults(space->fault_region);
    os_unmap(space->start, CODE_SPACE_SIZE);
    *space = (CodeSpace){.guard = space->guard};
}

uint64_t *code_space_new_word(CodeSpace *space)
{
    uint64_t *word = space->free_word;
    if (!word)
        return (uint8_t *)space->next_word < space->start + WORD_AREA_SIZE ? space->next_word++ : NULL;
    space->free_word = (uint64_t *)*word;
    *word = 0;
    return word;
}

void code_space_free_word(CodeSpace *space, uint64_t *word)
{
    *word = (uintptr_t)space->free_word;
    space->free_word = word;
}

bool code_space_reaches(const CodeSpace *space, uintptr_t address)
{
    uintptr_t reach = INT32_MAX - CODE_SPACE_SIZE;
    return address - (uintptr_t)space->start + reach < 2 * reach;
}

static bool protect(uint8_t *start, uint32_t size, bool executable)
{
    size_t before = (uintptr_t)start % OS_PAGE_SIZE;
    return os_set_executable(start - before, ALIGN_UP(before + size, OS_PAGE_SIZE), executable);
}

static void release(CodeSpace *space, uint8_t *memory, uint32_t size)
{
    CodeRange freed = {(uint32_t)(memory - space->start), (uint32_t)ALIGN_UP(size, CODE_ALIGNMENT)};
    guard_refund(space->guard, freed.size);
    uint32_t i = 0;
    while (i < space->free_ranges.count && space->free_ranges.items[i].start < freed.start)
        i++;
    INSERT_AT(space->guard, &space->free_ranges, i, freed);
    CodeRange *range = &space->free_ranges.items[i];
    if (i + 1 < space->free_ranges.count && range[0].start + range[0].size == range[1].start) {
        range[0].size += range[1].size;
        REMOVE_AT(&space->free_ranges, i + 1);
    }
    if (i > 0 && range[-1].start + range[-1].size == range[0].start) {
        range[-1].size += range[0].size;
        REMOVE_AT(&space->free_ranges, i);
        range--;
    }
    size_t from = MAX(ALIGN_UP(range->start, OS_PAGE_SIZE), freed.start & -OS_PAGE_SIZE);
    size_t to =
        MIN((range->start + range->size) & -OS_PAGE_SIZE, ALIGN_UP(freed.start + freed.size, OS_PAGE_SIZE));
    if (from < to)
        os_discard(space->start + from, to - from);
}

uint8_t *code_space_claim(CodeSpace *space, uint32_t size)
{
    size = (uint32_t)ALIGN_UP(size, CODE_ALIGNMENT);
    for (uint32_t i = 0; i < space->free_ranges.count; i++) {
        CodeRange *range = &space->free_ranges.items[i];
        uint8_t *memory = space->start + range->start;
        if (range->size < size)
            continue;
        if (!protect(memory, size, false))
            return NULL;
        range->start += size;
        if (!(range->size -= size))
            REMOVE_AT(&space->free_ranges, i);
        guard_charge(space->guard, size);
        return memory;
    }
    return NULL;
}

bool code_space_seal(CodeSpace *space, uint8_t *start, uint32_t size)
{
    if (protect(start, size, true))
        return true;
    // Older code may share these pages, and could never run again.
    CHECK(!space->code.count);
    release(space, start, size);
    space->refused = true;
    return false;
}

// How much code starts at or before `address`.
static uint32_t count_up_to(const CodeSpace *space, uintptr_t address)
{
    uint32_t low = 0, high = space->code.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((uintptr_t)space->code.items[middle]->entry <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void code_space_register(CodeSpace *space, MachineCode *code)
{
    uint32_t index = count_up_to(space, (uintptr_t)code->entry);
    INSERT_AT(space->guard, &space->code, index, code);
}

MachineCode *code_space_find(const CodeSpace *space, uintptr_t address)
{
    uint32_t count = address - (uintptr_t)space->start < CODE_SPACE_SIZE ? count_up_to(space, address) : 0;
    MachineCode *code = count ? space->code.items[count - 1] : NULL;
    return code && address - (uintptr_t)code->entry < code->size ? code : NULL;
}

void machine_code_free(CodeSpace *space, MachineCode *code)
{
    uint32_t index = count_up_to(space, (uintptr_t)code->entry) - 1;
    REMOVE_AT(&space->code, index);
    release(space, code->entry, code->size);
    guard_free(space->guard, code, code->table_size);
}

uint32_t machine_code_call_tag(const MachineCode *code, uintptr_t return_address)
{
    uintptr_t offset = return_address - (uintptr_t)code->entry;
    for (uint32_t low = 0, high = code->call_site_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (code->call_sites[middle].return_offset == offset)
            return code->call_sites[middle].tag;
        if (code->call_sites[middle].return_offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

// Null unless the address lies in the row of exit stubs.
static const CodeExit *exit_before(const MachineCode *code, uintptr_t return_address)
{
    uintptr_t offset = return_address - (uintptr_t)code->entry;
    return offset > code->exit_offset ? &code->exits[(offset - code->exit_offset) / EXIT_STUB_SIZE - 1]
                                      : NULL;
}

uint32_t machine_code_site(const MachineCode *code, uintptr_t return_address)
{
    const CodeExit *exit = exit_before(code, return_address);
    return exit ? exit->id : machine_code_call_tag(code, return_address) % IR_TAG_IS_ACCESS;
}

static void *resolve_fault(void *context, uintptr_t address)
{
    const CodeSpace *space = context;
    const MachineCode *code = code_space_find(space, address);
    return code && machine_code_call_tag(code, address + 1) & IR_TAG_IS_ACCESS ? space->exit_stub : NULL;
}

bool code_space_catch_faults(CodeSpace *space)
{
    if (!space->fault_region)
        space->fault_region = os_catch_faults(space->start, CODE_SPACE_SIZE, resolve_fault, space);
    return space->fault_region;
}

uint64_t exit_value(const TakenExit *exit, uint32_t index)
{
    uint32_t location = exit->locations[index], number = location >> LOCATION_KIND_BITS;
    switch (location & ((1 << LOCATION_KIND_BITS) - 1)) {
    case LOCATION_REGISTER: return exit->registers->of[number];
    case LOCATION_SLOT: return *(uint64_t *)(saved_frame_pointer(exit->registers) + slot_offset(number));
    case LOCATION_ELIDED: return (uintptr_t)exit->elided_cells[number];
    default: return exit->code->constants[number];
    }
}

static RecipeStep step_at(const TakenExit *exit, uint32_t index)
{
    RecipeStep step;
    return *(RecipeStep *)memcpy(&step, &(uint64_t){exit_value(exit, index)}, sizeof step);
}

// The cells may refer to each other, so all are allocated before any is filled.
static void make_elided_cells(const TakenExit *exit, uint32_t recipe)
{
    Heap *heap = exit->code->heap;
    RecipeStep step;
    heap->collection_holds++;
    for (uint32_t i = recipe; (step = step_at(exit, i)).size; i += 2)
        if (!exit->elided_cells[step.cell])
            exit->elided_cells[step.cell] = heap_alloc(heap, step.cell_size);
    heap->collection_holds--;
    for (uint32_t i = recipe; (step = step_at(exit, i)).size; i += 2)
        memcpy((char *)exit->elided_cells[step.cell] + step.offset, &(uint64_t){exit_value(exit, i + 1)},
               step.size);
}

static NOINLINE uint64_t exit_with_cells(TakenExit exit, uint32_t recipe)
{
    void *cells[MAX_ELIDED_CELLS] = {0};
    exit.elided_cells = cells;
    make_elided_cells(&exit, recipe);
    return exit.code->on_exit(&exit);
}

// Restores the registers that the frame saved, and gives its caller's code if that is to be left too.
static const MachineCode *leave_frame(const CodeSpace *space, SavedRegisters *registers, RegisterSet saved)
{
    const uint64_t *link = (const uint64_t *)saved_frame_pointer(registers), *pushed = link;
    FOR_EACH_REGISTER(reg, saved)
        registers->of[reg] = *--pushed;
    const MachineCode *caller = code_space_find(space, link[1]);
    if (!caller || !(machine_code_call_tag(caller, link[1]) & IR_TAG_FOLLOWS_EXIT))
        return NULL;
    registers->frame_pointer = link[0];
    return caller;
}

uint64_t code_space_take_exit(CodeSpace *space, SavedRegisters *registers)
{
    uintptr_t address = registers->return_address;
    MachineCode *code = code_space_find(space, address - 1);
    const CodeExit *listed = exit_before(code, address);
    CodeExit exit =
        listed ? *listed : (CodeExit){.id = machine_code_site(code, address), .tag = EXIT_TAG_FAULT};
    RegisterSet saved = code->saved;
    TakenExit taken = {code, exit.id, exit.tag, code->locations + exit.first_location, registers, NULL};
    uint64_t result = exit.recipe ? exit_with_cells(taken, exit.recipe) : code->on_exit(&taken);
    // The stub returns on behalf of the last function that is left, with these registers.
    for (const MachineCode *caller; (caller = leave_frame(space, registers, saved));)
        saved = caller->saved;
    return result;
}

void machine_code_announce(const CodeSpace *space, const MachineCode *code, const char *kind, Text name,
                           uint32_t line)
{
    enum { LONGEST_NAME = 80 };
    if (!space->names_code)
        return;
    char bytes[LONGEST_NAME], label[2 * LONGEST_NAME];
    size_t size = text_to_utf8(name, bytes, sizeof bytes, NULL);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)bytes[i] < ' ' ? ' ' : bytes[i];
    snprintf(label, sizeof label, "%s:%.*s%s%.0u", kind, (int)size, bytes, line ? ":" : "", line);
    os_name_code(code->entry, code->size, label);
}
