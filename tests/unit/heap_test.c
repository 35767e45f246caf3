// heap_test.c: the collector against a model graph, and its edges.
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "heap/heap.h"

enum { STRONG = 1, WEAK, EPHEMERON };
enum { ROOT_COUNT = 16, MAX_NODES = 60000, MODEL_SLOTS = 4, MB = 1024 * 1024 };

// `cell.aux` is the number of slots. An ephemeron's are its key and its value.
typedef struct Node {
    Cell cell;
    uint64_t id;
    struct Node *slots[];
} Node;

typedef struct {
    Heap heap;
    Guard guard;
    Node *roots[ROOT_COUNT];
    uintptr_t ambiguous_root;
    bool finalized[MAX_NODES];
    uint32_t node_count;
} World;

static void trace_roots(Heap *heap, Tracer *tracer)
{
    World *world = (World *)heap;
    trace_slots(tracer, world->roots, ROOT_COUNT);
    trace_conservatively(tracer, &world->ambiguous_root, &world->ambiguous_root + 1);
}

static void trace_node(Cell *cell, Tracer *tracer)
{
    Node *node = (Node *)cell;
    if (cell->kind == STRONG || !trace_defer_weak(tracer, cell))
        trace_slots(tracer, node->slots, cell->aux);
    else if (cell->kind == EPHEMERON)
        trace_ephemeron(tracer, &node->slots[0], &node->slots[1]);
}

static bool trace_node_range(Cell *cell, void *from, void *to, Tracer *tracer)
{
    Node **slots = ((Node *)cell)->slots;
    Node **first = MAX((Node **)from, slots), **end = MIN((Node **)to, slots + cell->aux);
    if (first < end)
        trace_slots(tracer, first, (size_t)(end - first));
    return true;
}

static void clear_weak_node(Heap *heap, Cell *cell)
{
    Node *node = (Node *)cell;
    if (node->slots[0] && !heap_is_live(heap, node->slots[0]))
        memset(node->slots, 0, cell->aux * sizeof(Node *));
}

static void clear_no_roots(Heap *heap, Collection collection) {}

static void finalize_node(Heap *heap, Cell *cell)
{
    bool *finalized = &((World *)heap)->finalized[((Node *)cell)->id];
    assert_false(*finalized);
    *finalized = true;
}

static const HeapClient client = {
    trace_roots, trace_node, trace_node_range, clear_weak_node, clear_no_roots, finalize_node, NULL};

static World *new_world(HeapOptions options, size_t limit)
{
    World *world = calloc(1, sizeof(World));
    world->guard.memory_limit = limit;
    assert_true(heap_init(&world->heap, &world->guard, &client, options));
    return world;
}

static void free_world(World *world)
{
    heap_destroy(&world->heap);
    for (uint32_t id = 1; id <= world->node_count; id++)
        assert_true(world->finalized[id]);
    assert_int_equal(world->guard.memory_used, 0);
    free(world);
}

static Node *new_untracked_node(World *world, uint8_t kind, uint32_t slot_count)
{
    Node *node = heap_try_alloc(&world->heap, sizeof(Node) + slot_count * sizeof(Node *));
    if (node)
        node->cell = (Cell){.kind = kind, .aux = slot_count};
    return node;
}

static Node *new_node(World *world, uint8_t kind, uint32_t slot_count)
{
    Node *node = new_untracked_node(world, kind, slot_count);
    uint64_t bits = node->id;
    for (uint32_t i = 0; i < slot_count; i++)
        bits |= (uintptr_t)node->slots[i];
    assert_int_equal(bits, 0);
    node->id = ++world->node_count;
    heap_add_finalizer(&world->heap, &node->cell);
    return node;
}

static void store(World *world, Node *owner, uint32_t index, Node *value)
{
    owner->slots[index] = value;
    heap_barrier(&world->heap, owner, &owner->slots[index], (uintptr_t)value);
}

// The model knows a few slots of each node, spread over its length.
typedef struct {
    Node *node;
    uint8_t kind;
    uint32_t slot_count;
    uint32_t targets[MODEL_SLOTS];
    bool is_reachable;
} ModelNode;

static uint32_t real_index(const ModelNode *model, uint32_t slot)
{
    return model->slot_count <= MODEL_SLOTS ? slot : (model->slot_count - 1) * slot / (MODEL_SLOTS - 1);
}

static void find_reachable(World *world, ModelNode *model)
{
    for (uint32_t id = 0; id <= world->node_count; id++)
        model[id].is_reachable = id == 0;
    for (int i = 0; i < ROOT_COUNT; i++)
        model[world->roots[i] ? world->roots[i]->id : 0].is_reachable = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = world->node_count; id; id--) {
            const ModelNode *from = &model[id];
            if (!from->is_reachable || from->kind == WEAK ||
                (from->kind == EPHEMERON && !model[from->targets[0]].is_reachable))
                continue;
            for (int slot = 0; slot < MODEL_SLOTS; slot++) {
                changed |= !model[from->targets[slot]].is_reachable;
                model[from->targets[slot]].is_reachable = true;
            }
        }
    }
}

// Collections that the allocator starts clear weak slots too.
static void forget_dead_keys(World *world, ModelNode *model)
{
    for (uint32_t id = 1; id <= world->node_count; id++)
        if (model[id].kind != STRONG && world->finalized[model[id].targets[0]])
            memset(model[id].targets, 0, sizeof model[id].targets);
}

static void collect_and_compare(World *world, ModelNode *model, Collection collection)
{
    forget_dead_keys(world, model);
    find_reachable(world, model);
    heap_collect(&world->heap, collection);
    forget_dead_keys(world, model);
    for (uint32_t id = 1; id <= world->node_count; id++) {
        const ModelNode *expected = &model[id];
        if (expected->is_reachable || collection == COLLECT_FULL)
            assert_int_equal(world->finalized[id], !expected->is_reachable);
        if (!expected->is_reachable)
            continue;
        assert_int_equal(expected->node->id, id);
        for (uint32_t slot = 0; slot < MIN(expected->slot_count, MODEL_SLOTS); slot++)
            assert_ptr_equal(expected->node->slots[real_index(expected, slot)],
                             model[expected->targets[slot]].node);
    }
}

static uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*seed >> 33) % bound;
}

static Node *random_reachable_node(World *world, ModelNode *model, uint64_t *seed)
{
    Node *node = world->roots[random_below(seed, ROOT_COUNT)];
    while (node && node->cell.kind == STRONG && random_below(seed, 8)) {
        Node *next = model[model[node->id].targets[random_below(seed, MODEL_SLOTS)]].node;
        if (!next)
            break;
        node = next;
    }
    return node;
}

static void link_nodes(World *world, ModelNode *model, Node *owner, uint32_t slot, Node *value)
{
    model[owner->id].targets[slot] = value ? (uint32_t)value->id : 0;
    store(world, owner, real_index(&model[owner->id], slot), value);
}

static void add_random_node(World *world, ModelNode *model, uint64_t *seed)
{
    static const uint32_t slot_bounds[] = {4, 4, 4, 4, 16, 16, 100, 1500};
    uint8_t kind = random_below(seed, 4) ? STRONG : WEAK + random_below(seed, 2);
    uint32_t bound = random_below(seed, 1000) ? slot_bounds[random_below(seed, 8)] : 600000;
    uint32_t slot_count = kind == STRONG ? random_below(seed, bound) : kind == WEAK ? 1 : 2;
    Node *node = new_node(world, kind, slot_count);
    model[node->id] = (ModelNode){node, kind, slot_count, {0}, false};
    for (uint32_t slot = 0; slot < MIN(slot_count, MODEL_SLOTS); slot++)
        link_nodes(world, model, node, slot, random_reachable_node(world, model, seed));
    Node *owner = random_reachable_node(world, model, seed);
    if (owner && owner->cell.kind == STRONG && owner->cell.aux && random_below(seed, 16))
        link_nodes(world, model, owner, random_below(seed, MIN(owner->cell.aux, MODEL_SLOTS)), node);
    else
        world->roots[random_below(seed, ROOT_COUNT)] = node;
}

static void random_graphs_match_the_model(void **unused)
{
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        World *world = new_world((HeapOptions){.stress = round % 4 >= 2, .verify = round % 2}, SIZE_MAX / 2);
        ModelNode *model = calloc(MAX_NODES, sizeof(ModelNode));
        for (int step = 0; step < 4000; step++) {
            add_random_node(world, model, &seed);
            if (!random_below(&seed, 100))
                collect_and_compare(world, model, random_below(&seed, 4) ? COLLECT_YOUNG : COLLECT_FULL);
        }
        free(model);
        free_world(world);
    }
}

static void ambiguous_words_keep_cells_from_inside_and_from_the_end(void **unused)
{
    static const uint32_t slot_counts[] = {0, 3, 30, 1000, 400000};
    for (size_t i = 0; i < ARRAY_LENGTH(slot_counts); i++) {
        World *world = new_world((HeapOptions){.verify = true}, SIZE_MAX / 2);
        size_t size = sizeof(Node) + slot_counts[i] * sizeof(Node *);
        const size_t offsets[] = {0, 1, size - 1, size, size + 1};
        for (size_t j = 0; j < ARRAY_LENGTH(offsets); j++) {
            world->ambiguous_root = (uintptr_t)new_node(world, STRONG, slot_counts[i]) + offsets[j];
            heap_collect(&world->heap, COLLECT_YOUNG);
            heap_collect(&world->heap, COLLECT_FULL);
            assert_int_equal(world->finalized[world->node_count], offsets[j] > size);
            world->ambiguous_root = 0;
            heap_collect(&world->heap, COLLECT_FULL);
        }
        free_world(world);
    }
}

static void ambiguous_words_do_not_revive_dead_cells(void **unused)
{
    World *world = new_world((HeapOptions){0}, SIZE_MAX / 2);
    world->roots[0] = new_node(world, STRONG, 1);
    Node *dead = new_node(world, STRONG, 1);
    heap_collect(&world->heap, COLLECT_YOUNG);
    size_t live_bytes = heap_statistics(&world->heap).cell_bytes;
    world->ambiguous_root = (uintptr_t)dead + 8;
    for (int i = 0; i < 4; i++) {
        heap_collect(&world->heap, i ? COLLECT_FULL : COLLECT_YOUNG);
        assert_int_equal(heap_statistics(&world->heap).cell_bytes, live_bytes);
    }
    free_world(world);
}

static NOINLINE void build_list_in_locals(World *world)
{
    Node *list = NULL;
    for (int i = 0; i < 2000; i++) {
        Node *node = new_node(world, STRONG, 1);
        node->slots[0] = list;
        list = node;
    }
    for (uint64_t id = 2000; id; id--, list = list->slots[0])
        assert_int_equal(list->id, id);
}

static void the_native_stack_is_a_root(void **unused)
{
    World *world = new_world((HeapOptions){.stress = true, .verify = true}, SIZE_MAX / 2);
    world->heap.stack_base = (uintptr_t)__builtin_frame_address(0);
    build_list_in_locals(world);
    assert_true(heap_statistics(&world->heap).full_collections > 0);
    free_world(world);
}

// Each key is known to be live only after the previous value is, whichever order the entries are met in.
static void a_long_chain_of_ephemerons_survives_and_dies_whole(void **unused)
{
    enum { LENGTH = 25000 };
    World *world = new_world((HeapOptions){0}, SIZE_MAX / 2);
    Node *table = world->roots[0] = new_node(world, STRONG, LENGTH);
    world->roots[1] = world->roots[2] = new_node(world, STRONG, 0);
    for (uint32_t i = 0; i < LENGTH; i++) {
        Node *entry = new_node(world, EPHEMERON, 2);
        store(world, table, i * 7919 % LENGTH, entry);
        store(world, entry, 0, world->roots[2]);
        store(world, entry, 1, world->roots[2] = new_node(world, STRONG, 0));
    }
    world->roots[2] = NULL;
    heap_collect(&world->heap, COLLECT_FULL);
    assert_false(world->finalized[world->node_count]);
    world->roots[1] = NULL;
    heap_collect(&world->heap, COLLECT_FULL);
    assert_true(world->finalized[world->node_count]);
    free_world(world);
}

static void garbage_never_crosses_the_limit_and_live_cells_do(void **unused)
{
    World *world = new_world((HeapOptions){0}, 4 * MB);
    for (uint32_t i = 0; i < 200000; i++)
        assert_non_null(world->roots[i % ROOT_COUNT] =
                            new_untracked_node(world, STRONG, i % 1000 ? i % 40 : 100000));
    assert_null(new_untracked_node(world, STRONG, MB));
    assert_int_equal(world->guard.interrupts, 0);
    while (!world->guard.interrupts) {
        Node *node = new_untracked_node(world, STRONG, 4);
        node->slots[0] = world->roots[0];
        world->roots[0] = node;
    }
    assert_in_range(heap_statistics(&world->heap).cell_bytes, 3 * MB, 5 * MB);
    free_world(world);
}

// The budget has grown to its largest, as it does while many small cells survive.
static void short_lived_large_cells_do_not_wait_for_the_young_budget(void **unused)
{
    World *world = new_world((HeapOptions){0}, SIZE_MAX / 2);
    for (uint32_t i = 0; i < 2000000; i++) {
        Node *node = new_untracked_node(world, STRONG, 2);
        node->slots[0] = world->roots[0];
        world->roots[0] = node;
    }
    world->roots[0] = NULL;
    heap_collect(&world->heap, COLLECT_FULL);
    for (uint32_t i = 0; i < 500; i++) {
        new_untracked_node(world, STRONG, 8000);
        assert_in_range(heap_statistics(&world->heap).block_bytes, 1, 3 * MB);
    }
    free_world(world);
}

static void a_termination_puts_off_the_collection_at_the_limit(void **unused)
{
    World *world = new_world((HeapOptions){0}, 4 * MB);
    world->roots[0] = new_untracked_node(world, STRONG, 3 * MB / 8);
    heap_collect(&world->heap, COLLECT_FULL);
    world->roots[0] = NULL;
    uint64_t collections = heap_statistics(&world->heap).full_collections;
    world->guard.interrupts = INTERRUPT_TERMINATE;
    assert_false(guard_try_charge(&world->guard, 2 * MB));
    assert_int_equal(heap_statistics(&world->heap).full_collections, collections);
    world->guard.interrupts = 0;
    assert_true(guard_try_charge(&world->guard, 2 * MB));
    guard_refund(&world->guard, 2 * MB);
    free_world(world);
}

static void memory_goes_back_to_the_system(void **unused)
{
    World *world = new_world((HeapOptions){0}, SIZE_MAX / 2);
    assert_in_range(world->guard.memory_used, 1, 4096);
    world->roots[0] = new_untracked_node(world, STRONG, 10000);
    for (uint32_t i = 0; i < 10000; i++)
        store(world, world->roots[0], i, new_untracked_node(world, STRONG, 400));
    assert_true(heap_statistics(&world->heap).mapped_bytes > 30 * MB);
    world->roots[0] = NULL;
    heap_shrink(&world->heap);
    assert_int_equal(heap_statistics(&world->heap).block_bytes, 0);
    assert_int_equal(heap_statistics(&world->heap).mapped_bytes, 2 * MB);
    free_world(world);
}

static void verification_finds_a_missed_barrier(void **unused)
{
    for (uint32_t slot_count = 2; slot_count <= 2000; slot_count *= 1000) {
        pid_t child = fork();
        if (!child) {
            close(STDERR_FILENO);
            World *world = new_world((HeapOptions){.verify = true}, SIZE_MAX / 2);
            Node *owner = world->roots[0] = new_node(world, STRONG, slot_count);
            heap_collect(&world->heap, COLLECT_YOUNG);
            if (slot_count > 2)
                store(world, owner, 0, new_node(world, STRONG, 0));
            owner->slots[slot_count - 1] = new_node(world, STRONG, 0);
            heap_collect(&world->heap, COLLECT_YOUNG);
            _exit(0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_match_the_model),
        cmocka_unit_test(ambiguous_words_keep_cells_from_inside_and_from_the_end),
        cmocka_unit_test(ambiguous_words_do_not_revive_dead_cells),
        cmocka_unit_test(the_native_stack_is_a_root),
        cmocka_unit_test(a_long_chain_of_ephemerons_survives_and_dies_whole),
        cmocka_unit_test(garbage_never_crosses_the_limit_and_live_cells_do),
        cmocka_unit_test(short_lived_large_cells_do_not_wait_for_the_young_budget),
        cmocka_unit_test(a_termination_puts_off_the_collection_at_the_limit),
        cmocka_unit_test(memory_goes_back_to_the_system),
        cmocka_unit_test(verification_finds_a_missed_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
