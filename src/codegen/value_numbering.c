// value_numbering.c: one forward pass that removes repeated computations, loads, checks and branches.
//
// Each alias class has a version, which changes wherever the class may be written. A load is then a pure
// function of its address and that version. A store is entered as the load that would read it back, and a
// guard or branch as the fact that it establishes. An entry serves the blocks that its own block dominates,
// so in a loop whose first iteration the client has peeled, whatever is invariant is found there.
#include "codegen/passes.h"

enum { HEADER_SIZE = sizeof(uint64_t) };

typedef struct {
    uint32_t of[ALIAS_CLASS_COUNT];
} Versions;

typedef struct {
    uint32_t kind; // the operation with its small fields; zero in an empty entry
    uint32_t a, b; // node ids
    uint32_t version;
    int64_t rest; // an offset, or further ids
} Key;

typedef struct {
    Key key;
    IrBlock *block;
    IrNode *value;
} Entry;

typedef struct {
    IrFunction *fn;
    IrBlock *block;
    Entry *table;
    uint32_t mask;
    // Dominators are found again on the way, since each branch that folds may move some.
    IrBlock **path;            // the current block's, by depth, and then that block
    uint32_t *depths;          // by block
    uint64_t *writes;          // by block
    Versions **final_versions; // by block
    Versions *versions;
    bool owns_versions; // blocks share versions until one writes
    uint32_t last_version;
    IrNode *unseen[6]; // stores and barriers since anything last read memory
    uint32_t unseen_count;
} Numbering;

static Entry *find_entry(Numbering *n, Key key)
{
    uint64_t low = (uint64_t)key.a << 32 | key.kind,
             high = ((uint64_t)key.b << 32 | key.version) + (uint64_t)key.rest * 0x10001;
    for (uint64_t i = hash_mix(low ^ 0x9E3779B97F4A7C15ULL, high ^ 0xD1B54A32D192ED03ULL);; i++) {
        Entry *entry = &n->table[i & n->mask];
        if (!entry->key.kind || !memcmp(&entry->key, &key, sizeof key))
            return entry;
    }
}

static bool dominates_current(const Numbering *n, const IrBlock *block)
{
    uint32_t depth = n->depths[block->index];
    return depth <= n->depths[n->block->index] && n->path[depth] == block;
}

static bool is_available(const Numbering *n, const Entry *entry)
{
    return entry->key.kind && dominates_current(n, entry->block);
}

static void move_to_block(Numbering *n, IrBlock *block, IrBlock *dominator)
{
    block->dominator = dominator;
    n->depths[block->index] = dominator ? n->depths[dominator->index] + 1 : 0;
    for (; dominator && !dominates_current(n, dominator); dominator = dominator->dominator)
        n->path[n->depths[dominator->index]] = dominator;
    n->path[n->depths[block->index]] = n->block = block;
}

static IrNode *find_or_add(Numbering *n, Key key, IrNode *value)
{
    Entry *entry = find_entry(n, key);
    if (!is_available(n, entry))
        *entry = (Entry){key, n->block, value};
    return entry->value;
}

static Key operation_key(const IrNode *node)
{
    Key key = {.kind = node->op | node->type << 8 | node->condition << 16, .a = node->inputs[0]->id};
    if (node->input_count > 1)
        key.b = node->inputs[1]->id;
    if (node->op == IR_MACHINE)
        key.rest = node->immediate;
    if (node->input_count > 2)
        key.rest = (int64_t)node->inputs[2]->id << 32 | node->inputs[3]->id;
    return key;
}

static Key memory_key(const Numbering *n, const IrNode *node, uint32_t base)
{
    return (Key){IR_LOAD | node->access << 8 | node->scale << 16 | node->alias << 24, node->inputs[base]->id,
                 node->input_count > base + 1 ? node->inputs[base + 1]->id : UINT32_MAX,
                 n->versions->of[node->alias], node->immediate};
}

static Key fact_key(IrTest test)
{
    return (Key){.kind = IR_GUARD | (test.condition & ~1) << 8, .a = test.a->id, .b = test.b->id};
}

// A fact's entry has a value if the first condition of the pair holds.
static void add_fact(Numbering *n, IrTest test)
{
    find_or_add(n, fact_key(test), test.condition & 1 ? NULL : test.a);
}

static TestOutcome decide(Numbering *n, IrNode *node)
{
    IrTest test = ir_test_of(node);
    TestOutcome outcome = ir_fold_test(n->fn, &test);
    if (outcome != TEST_UNKNOWN)
        return outcome;
    node->condition = test.condition;
    node->operand_type = test.a->type;
    node->inputs[0] = test.a;
    node->inputs[1] = test.b;
    Entry *entry = find_entry(n, fact_key(test));
    return is_available(n, entry) ? (entry->value != NULL) != (test.condition & 1) : TEST_UNKNOWN;
}

static void clobber(Numbering *n, uint64_t classes)
{
    classes &= ~(1ULL << ALIAS_IMMUTABLE);
    if (!classes)
        return;
    if (!n->owns_versions)
        n->versions =
            memcpy(arena_alloc_uninitialized(n->fn->arena, sizeof(Versions)), n->versions, sizeof(Versions));
    n->owns_versions = true;
    uint32_t version = ++n->last_version;
    if (classes == ALIAS_ALL << 1) {
        for (uint32_t i = 0; i < ALIAS_CLASS_COUNT; i++)
            n->versions->of[i] = version;
        n->versions->of[ALIAS_IMMUTABLE] = 0;
        return;
    }
    for (; classes; classes &= classes - 1)
        n->versions->of[__builtin_ctzll(classes)] = version;
}

static uint64_t classes_written(const IrNode *node)
{
    if (node->op == IR_STORE)
        return node->initializing ? 0 : 1ULL << node->alias;
    return node->op == IR_CALL || node->op == IR_CALL_PRESERVING ? node->writes : 0;
}

static uint64_t loop_writes(const Numbering *n, const IrBlock *header)
{
    uint64_t classes = 0;
    for (uint32_t i = header->index; i <= header->loop_end->index; i++)
        classes |= n->writes[i];
    return classes;
}

// Returns false if the block has become unreachable.
static bool enter_block(Numbering *n, IrBlock *block)
{
    uint64_t changed = block->loop_end ? loop_writes(n, block) : 0;
    IrBlock *dominator = NULL;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        IrBlock *from = block->predecessors.items[i];
        if (from->index >= block->index)
            continue;
        Versions *versions = n->final_versions[from->index];
        if (!dominator)
            n->versions = versions;
        dominator = dominator ? ir_common_dominator(dominator, from) : from;
        for (uint32_t k = 0; versions != n->versions && k < ALIAS_CLASS_COUNT; k++)
            changed |= (uint64_t)(versions->of[k] != n->versions->of[k]) << k;
    }
    if (!dominator && block->index > 0)
        return false;
    move_to_block(n, block, dominator);
    n->owns_versions = false;
    clobber(n, changed);
    return true;
}

// Returns whether any phi turned out to merge only one value.
static bool remove_redundant_phis(IrBlock *block)
{
    bool removed = false;
    for (IrNode **link = &block->phis, *phi; (phi = *link);) {
        IrNode *only = NULL;
        for (uint32_t i = 0; i < phi->input_count && only != phi; i++) {
            IrNode *input = ir_resolve(phi->inputs[i]);
            if (input != phi && input != only)
                only = only ? phi : input;
        }
        if (only && only != phi) {
            phi->replacement = only;
            *link = phi->next;
            removed = true;
        } else {
            link = &phi->next;
        }
    }
    return removed;
}

void ir_remove_redundant_phis(IrFunction *fn)
{
    for (bool again = true; again && !ir_should_stop(fn);) {
        again = false;
        IR_FOR_EACH_BLOCK(block, fn)
            again |= remove_redundant_phis(block);
    }
}

static void remove_successors(IrBlock *block)
{
    while (block->successors.count)
        ir_remove_edge(block, VECTOR_LAST(&block->successors));
}

// Whether the two access the same word, given where their bases are among their inputs.
static bool is_same_word(const IrNode *a, uint32_t a_base, const IrNode *b)
{
    return a->input_count == a_base + 1 && b->input_count == 2 && a->inputs[a_base] == b->inputs[1] &&
           a->immediate == b->immediate;
}

static void cancel(IrNode *node)
{
    node->op = IR_KEEP_ALIVE;
    node->input_count = 0;
}

// A store is dead if it is overwritten before anything can see it. Only recent stores are remembered.
static void remove_overwritten_store(Numbering *n, IrNode *store)
{
    for (uint32_t i = 0; i < n->unseen_count; i++) {
        IrNode *earlier = n->unseen[i];
        bool is_barrier = earlier->op == IR_BARRIER;
        if (store->access == MEM_I64 &&
            (is_barrier || (earlier->op == IR_STORE && earlier->access != MEM_V128)) &&
            is_same_word(earlier, is_barrier ? 2 : 1, store)) {
            ir_note(n->fn, "store elimination");
            cancel(earlier);
        }
    }
}

static void track_unseen_stores(Numbering *n, IrNode *node)
{
    if (node->op == IR_STORE && !ir_may_fault(node))
        remove_overwritten_store(n, node);
    // An access that faults shows the stores before it.
    if ((node->op == IR_STORE && !ir_may_fault(node)) || node->op == IR_BARRIER) {
        if (n->unseen_count == ARRAY_LENGTH(n->unseen))
            memmove(n->unseen, n->unseen + 1, --n->unseen_count * sizeof(IrNode *));
        n->unseen[n->unseen_count++] = node;
    } else if (!ir_has(node, IR_PURE)) {
        n->unseen_count = 0;
    }
}

// Whether the access is to a cell that nothing else can reach yet. Within a loop that began after the cell
// was made, a later instruction may have shared it.
static bool is_private(const Numbering *n, const IrNode *access, uint32_t base)
{
    const IrNode *cell = access->inputs[base];
    return cell->op == IR_ALLOCATE && !cell->is_shared &&
           ir_innermost_loop(cell->block) == ir_innermost_loop(n->block);
}

// A private cell has no need of versions: each store replaces the entry for its field.
static Key private_key(Key key)
{
    key.version = UINT32_MAX;
    return key;
}

static void share_inputs(const Numbering *n, const IrNode *node)
{
    bool is_plain_store = node->op == IR_STORE && node->input_count == 2 &&
                          (node->access >= MEM_I32 || node->initializing) && is_private(n, node, 1) &&
                          (node->immediate >= HEADER_SIZE || node->access == MEM_I64);
    if ((node->op == IR_LOAD && node->input_count == 1) || node->op == IR_BARRIER)
        return;
    for (uint32_t i = 0; i < (is_plain_store ? 1 : node->input_count); i++)
        ir_resolve(node->inputs[i])->is_shared = true;
}

// Its entry holds the store, whose `tag` is then the latest version.
static Key header_key(const IrNode *cell) { return (Key){.kind = IR_ALLOCATE, .a = cell->id}; }

// Null unless the load reads a part of a new cell's constant first word, which cannot have changed.
static IrNode *fold_header_load(Numbering *n, const IrNode *load)
{
    static const uint32_t masks[MEM_V128 + 1] = {
        [MEM_U8] = UINT8_MAX, [MEM_U16] = UINT16_MAX, [MEM_I32] = UINT32_MAX};
    if (load->inputs[0]->op != IR_ALLOCATE || load->input_count > 1 ||
        (uint64_t)load->immediate >= HEADER_SIZE || !masks[load->access])
        return NULL;
    const Entry *header = find_entry(n, header_key(load->inputs[0]));
    if (!is_available(n, header) || n->versions->of[load->alias] > header->value->tag)
        return NULL;
    return ir_i32(n->fn, (int32_t)((uint64_t)header->value->inputs[0]->immediate >> 8 * load->immediate &
                                   masks[load->access]));
}

static IrNode *number_load(Numbering *n, IrNode *load)
{
    if (load->alias == ALIAS_VOLATILE)
        return load;
    IrNode *part = fold_header_load(n, load);
    Key key = memory_key(n, load, 0);
    return part ? part : find_or_add(n, is_private(n, load, 0) ? private_key(key) : key, load);
}

static void number_store(Numbering *n, IrNode *store)
{
    bool is_alone = is_private(n, store, 1);
    clobber(n, is_alone ? 0 : classes_written(store));
    if (store->access < MEM_I32 || store->alias == ALIAS_VOLATILE)
        return;
    if (is_alone && store->immediate == 0 && store->access == MEM_I64 && store->alias == ALIAS_IMMUTABLE &&
        ir_is_constant(store->inputs[0])) {
        store->tag = n->last_version;
        find_or_add(n, header_key(store->inputs[1]), store);
        return;
    }
    Key key = memory_key(n, store, 1);
    *find_entry(n, key) = (Entry){key, n->block, store->inputs[0]};
    if (is_alone)
        *find_entry(n, private_key(key)) = (Entry){private_key(key), n->block, store->inputs[0]};
}

static bool number_guard(Numbering *n, IrNode *guard)
{
    TestOutcome outcome = decide(n, guard);
    if (outcome == TEST_UNKNOWN)
        add_fact(n, ir_test_of(guard));
    if (outcome == TEST_HOLDS)
        ir_note(n->fn, "check elimination");
    if (outcome == TEST_FAILS) {
        guard->op = IR_EXIT;
        guard->input_count = 0;
        guard->next = NULL;
        n->block->last = guard;
        remove_successors(n->block);
    }
    return outcome != TEST_HOLDS;
}

static void number_branch(Numbering *n, IrNode *branch)
{
    TestOutcome outcome = decide(n, branch);
    if (outcome == TEST_UNKNOWN)
        return;
    ir_note(n->fn, "branch elimination");
    branch->op = IR_JUMP;
    branch->input_count = 0;
    ir_remove_edge(n->block, n->block->successors.items[outcome == TEST_HOLDS]);
}

// Returns whether the node stays.
static bool number_node(Numbering *n, IrNode *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = ir_resolve(node->inputs[i]);
    if (n->fn->allocates && (!ir_has(node, IR_COMPARES) || node->op == IR_SELECT))
        share_inputs(n, node);
    IrNode *same = node;
    switch (node->op) {
    case IR_LOAD: same = number_load(n, node); break;
    case IR_STORE: number_store(n, node); break;
    case IR_CALL:
    case IR_CALL_PRESERVING: clobber(n, node->writes); break;
    case IR_GUARD: return number_guard(n, node);
    case IR_BRANCH: number_branch(n, node); break;
    default:
        if ((ir_has(node, IR_PURE) || ir_has(node, IR_CHECK)) && !(same = ir_fold(n->fn, node)))
            same = find_or_add(n, operation_key(node), node);
    }
    if (same == node)
        return true;
    if (node->op == IR_LOAD)
        ir_note(n->fn, "load elimination");
    else
        ir_note(n->fn, "value numbering");
    node->replacement = same;
    return false;
}

static void number_block(Numbering *n, IrBlock *block)
{
    remove_redundant_phis(block);
    IR_FOR_EACH(phi, n->fn->allocates ? block->phis : NULL)
        share_inputs(n, phi);
    IrBlock *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (from && from->last->op == IR_BRANCH) {
        IrTest test = ir_test_of(from->last);
        add_fact(n, from->successors.items[0] == block ? test : ir_not(test));
    }
    for (IrNode **link = &block->first, *node; (node = *link);) {
        if (number_node(n, node)) {
            track_unseen_stores(n, node);
            link = &node->next;
        } else {
            *link = node->next;
        }
    }
    n->final_versions[block->index] = n->versions;
}

void ir_number_values(IrFunction *fn)
{
    Numbering n = {.fn = fn, .versions = ARENA_NEW(fn->arena, Versions)};
    n.path = ARENA_ARRAY(fn->arena, IrBlock *, fn->blocks.count);
    n.depths = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.count);
    n.writes = ARENA_ARRAY(fn->arena, uint64_t, fn->blocks.count);
    n.final_versions = ARENA_ARRAY(fn->arena, Versions *, fn->blocks.count);
    uint32_t entries = fn->blocks.count;
    IR_FOR_EACH_BLOCK(block, fn) {
        IR_FOR_EACH(node, block->first) {
            n.writes[block->index] |= block->is_dead_end ? 0 : classes_written(node);
            entries += !ir_has(node, IR_TERMINATOR) + (node->op == IR_STORE && fn->allocates);
        }
    }
    n.mask = next_power_of_two(entries + entries / 8 + 1) - 1;
    n.table = ARENA_ARRAY(fn->arena, Entry, n.mask + 1);
    uint32_t kept = 0;
    IR_FOR_EACH_BLOCK(block, fn) {
        if (enter_block(&n, block)) {
            number_block(&n, block);
            fn->blocks.items[kept++] = block;
        } else {
            remove_successors(block);
        }
    }
    fn->blocks.count = kept;
    ir_analyze_flow(fn);
}
