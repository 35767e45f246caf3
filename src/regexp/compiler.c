// compiler.c: turns a pattern's tree into a program.
//
// Each node is compiled knowing what may follow it, so that a choice which the next unit decides pushes
// nothing. Inside a lookbehind nothing is known.
#include "base/hash.h"
#include "base/limits.h"
#include "regexp/analysis.h"
#include "regexp/matcher.h"
#include "unicode/unicode.h"

enum { MAX_INSTRUCTIONS_PER_POLL = 1 << 19 };

typedef struct {
    uint64_t latin1[4];
    WideRanges wide;
} CompiledSet;

typedef struct {
    Arena *arena;
    const PatternTree *tree;
    const char *error;
    bool is_unicode, is_memoized;
    bool is_backward;
    bool is_certain; // every match passes this point exactly once, and no backreference can tell
    const PatternNode *leading_run;
    uint32_t register_count, scope;
    VECTOR(RegExpInstruction) code;
    VECTOR(CompiledSet) sets;
    VECTOR(CharRange) ranges;
    VECTOR(LoopScope) scopes;
    WordMap sets_by_hash;
} Compiler;

// Jumps to one place that is not yet known, as a list through their operands.
typedef struct {
    uint32_t last_use; // twice the instruction's index, plus one for operand `b`; zero if none
    uint32_t target;   // zero until bound
} Label;

static void compile_node(Compiler *c, const PatternNode *node, const NextUnits *follow);

static uint32_t emit_instruction(Compiler *c, RegExpInstruction instruction)
{
    if (c->code.count >= MAX_REGEXP_INSTRUCTIONS || guard_should_stop(c->arena->guard))
        c->error = PATTERN_TOO_LARGE;
    ARENA_PUSH(c->arena, &c->code, instruction);
    return c->code.count - 1;
}

#define EMIT(c, name, ...) emit_instruction(c, (RegExpInstruction){.opcode = RE_##name, __VA_ARGS__})

static uint32_t *operand_at(Compiler *c, uint32_t use)
{
    return use % 2 ? &c->code.items[use / 2].b : &c->code.items[use / 2].a;
}

static void use_label(Compiler *c, Label *label, uint32_t use)
{
    *operand_at(c, use) = label->target ? label->target : label->last_use;
    label->last_use = use;
}

static void bind_label(Compiler *c, Label *label)
{
    label->target = c->code.count;
    for (uint32_t use = label->last_use; use;) {
        uint32_t *operand = operand_at(c, use);
        use = *operand;
        *operand = label->target;
    }
}

static void emit_jump(Compiler *c, Label *label) { use_label(c, label, 2 * EMIT(c, JUMP, .a = 0)); }

static uint32_t intern_set(Compiler *c, const NextUnits *units, const CharRange *wide, uint32_t wide_count)
{
    uint64_t hash = (uint64_t)hash_latin1((const uint8_t *)units->latin1, sizeof units->latin1) << 32 |
                    hash_latin1((const uint8_t *)wide, wide_count * sizeof *wide);
    uint64_t *slot = word_map_insert(c->arena, &c->sets_by_hash, hash);
    const CompiledSet *known = *slot ? &c->sets.items[*slot - 1] : NULL;
    if (known && !memcmp(known->latin1, units->latin1, sizeof units->latin1) &&
        known->wide.count == wide_count &&
        !memcmp(c->ranges.items + known->wide.start, wide, wide_count * sizeof *wide))
        return (uint32_t)*slot - 1;
    CompiledSet set = {.wide = {c->ranges.count, wide_count}};
    memcpy(set.latin1, units->latin1, sizeof set.latin1);
    for (uint32_t i = 0; i < wide_count; i++)
        ARENA_PUSH(c->arena, &c->ranges, wide[i]);
    ARENA_PUSH(c->arena, &c->sets, set);
    *slot = c->sets.count;
    return c->sets.count - 1;
}

static uint32_t intern_next_units(Compiler *c, const NextUnits *units)
{
    return intern_set(c, units, &(CharRange){0x100, MAX_CODE_POINT}, units->wide);
}

static uint32_t intern_char_set(Compiler *c, const CharSet *set)
{
    NextUnits units = next_units_of_set(set);
    uint32_t start = 0;
    while (start < set->ranges.count && set->ranges.items[start].last <= 0xFF)
        start++;
    if (start == set->ranges.count ||
        (set->ranges.items[start].first <= 0x100 && set->ranges.items[start].last == MAX_CODE_POINT))
        return intern_next_units(c, &units);
    return intern_set(c, &units, set->ranges.items + start, set->ranges.count - start);
}

// RE_CODE_POINTS, unless testing code units comes to the same.
static uint8_t width_flag(const Compiler *c, const CharSet *set)
{
    for (uint32_t i = 0; c->is_unicode && i < set->ranges.count; i++) {
        CharRange range = set->ranges.items[i];
        if (range.last > 0xFFFF || (range.first <= 0xDFFF && range.last >= 0xD800))
            return RE_CODE_POINTS;
    }
    return 0;
}

static void emit_memo(Compiler *c)
{
    if (c->is_memoized)
        EMIT(c, MEMO, .a = c->scope);
}

static void emit_split(Compiler *c, Label *first, const NextUnits *first_units, Label *second,
                       const NextUnits *second_units)
{
    emit_memo(c);
    RegExpInstruction split = {.opcode = RE_SPLIT, .flags = RE_SET_AT_END | RE_OTHER_AT_END};
    if (!c->is_backward) {
        bool is_decided = !next_units_overlap(first_units, second_units);
        split.flags = (first_units->end ? RE_SET_AT_END : 0) | (second_units->end ? RE_OTHER_AT_END : 0) |
                      (is_decided ? RE_FINAL : 0);
        split.set = intern_next_units(c, first_units);
        split.other = is_decided ? SET_OF_EVERYTHING : intern_next_units(c, second_units);
    }
    uint32_t index = emit_instruction(c, split);
    use_label(c, first, 2 * index);
    use_label(c, second, 2 * index + 1);
}

static void compile_set(Compiler *c, const CharSet *set)
{
    uint8_t width = width_flag(c, set);
    bool is_single = set->ranges.count == 1 && set->ranges.items[0].first == set->ranges.items[0].last;
    uint32_t single = is_single ? set->ranges.items[0].first : 0;
    if (c->is_backward) {
        EMIT(c, STEP_BACK, .flags = width, .set = intern_char_set(c, set));
    } else if (single > 0xFFFF) {
        EMIT(c, UNIT, .a = lead_surrogate_of(single));
        EMIT(c, UNIT, .a = trail_surrogate_of(single));
    } else if (width) {
        EMIT(c, CODE_POINT, .flags = width, .set = intern_char_set(c, set));
    } else if (is_single) {
        EMIT(c, UNIT, .a = single);
    } else {
        EMIT(c, SET, .set = intern_char_set(c, set));
    }
}

static void compile_sequence(Compiler *c, const PatternNodes *nodes, const NextUnits *follow)
{
    if (c->is_backward) {
        for (uint32_t i = nodes->count; i-- > 0;)
            compile_node(c, nodes->items[i], follow);
        return;
    }
    NextUnits *follows = arena_alloc_uninitialized(c->arena, nodes->count * sizeof *follows);
    for (uint32_t i = nodes->count; i-- > 0;)
        follows[i] =
            i + 1 == nodes->count ? *follow : next_units_before(nodes->items[i + 1], &follows[i + 1]);
    for (uint32_t i = 0; i < nodes->count; i++)
        compile_node(c, nodes->items[i], &follows[i]);
}

static void compile_choice(Compiler *c, const PatternNodes *nodes, const NextUnits *follow)
{
    NextUnits *later = ARENA_ARRAY(c->arena, NextUnits, nodes->count);
    for (uint32_t i = nodes->count - 1; i-- > 0;) {
        later[i] = next_units_before(nodes->items[i + 1], follow);
        next_units_add(&later[i], &later[i + 1]);
    }
    Label done = {0};
    for (uint32_t i = 0; i + 1 < nodes->count && !c->error; i++) {
        Label taken = {0}, next = {0};
        NextUnits units = next_units_before(nodes->items[i], follow);
        emit_split(c, &taken, &units, &next, &later[i]);
        bind_label(c, &taken);
        compile_node(c, nodes->items[i], follow);
        emit_jump(c, &done);
        bind_label(c, &next);
    }
    compile_node(c, VECTOR_LAST(nodes), follow);
    bind_label(c, &done);
}

static void compile_run(Compiler *c, const PatternNode *node, const NextUnits *follow)
{
    const PatternNode *body = node->body;
    bool is_final = node->min == node->max || !next_units_overlap(&body->first, follow);
    bool is_lazy = node->is_lazy && !is_final;
    bool leads = node == c->leading_run && !is_lazy && node->max == REPEAT_UNBOUNDED;
    emit_memo(c);
    emit_instruction(c, (RegExpInstruction){
                            .opcode = is_lazy ? RE_LAZY_RUN : RE_RUN,
                            .flags = width_flag(c, body->set) | (is_final ? RE_FINAL : 0) |
                                     (leads ? RE_LEADS : 0) | (follow->end ? RE_OTHER_AT_END : 0),
                            .set = intern_char_set(c, body->set),
                            .other = is_final ? SET_OF_EVERYTHING : intern_next_units(c, follow),
                            .a = node->min,
                            .b = node->max,
                        });
}

static void clear_groups(Compiler *c, uint32_t start, uint32_t end)
{
    for (uint32_t group = start; group < end && !c->error; group++)
        EMIT(c, CLEAR, .a = 2 * group);
}

// Each iteration starts with its groups unset. One that is the whole body is about to be set anyway.
static void compile_iteration(Compiler *c, const PatternNode *node, const NextUnits *follow)
{
    bool is_overwritten = node->body->kind == PATTERN_GROUP && !c->tree->has_backreferences;
    if (node->max > 1)
        clear_groups(c, node->groups_start + is_overwritten, node->groups_end);
    compile_node(c, node->body, follow);
}

static void enter_scope(Compiler *c, uint32_t counter, uint32_t entry_position)
{
    if (!counter && !entry_position)
        return;
    ARENA_PUSH(c->arena, &c->scopes, (LoopScope){c->scope, counter, entry_position});
    c->scope = c->scopes.count - 1;
}

// An iteration beyond the minimum may not be empty. `counter` is zero if this one surely is beyond it.
static void compile_checked_iteration(Compiler *c, const PatternNode *node, uint32_t counter,
                                      const NextUnits *follow)
{
    if (!node->body->may_be_empty) {
        compile_iteration(c, node, follow);
        return;
    }
    uint32_t entry_position = c->register_count++, outer_scope = c->scope;
    EMIT(c, SAVE, .a = entry_position);
    enter_scope(c, 0, entry_position);
    compile_iteration(c, node, follow);
    c->scope = outer_scope;
    EMIT(c, PROGRESS, .a = entry_position, .b = counter, .c = counter ? node->min : 0);
}

// What the parts of a repeat share.
typedef struct {
    const PatternNode *node;
    const NextUnits *follow;
    NextUnits before_body, after_body;
    Label exit;
} Loop;

static void emit_loop_split(Compiler *c, Loop *loop, Label *body)
{
    if (loop->node->is_lazy)
        emit_split(c, &loop->exit, loop->follow, body, &loop->before_body);
    else
        emit_split(c, body, &loop->before_body, &loop->exit, loop->follow);
}

static void compile_unrolled_loop(Compiler *c, Loop *loop)
{
    const PatternNode *node = loop->node;
    bool is_unbounded = node->max == REPEAT_UNBOUNDED;
    // The last required iteration can be the loop's first, if it needs no other check than the rest.
    bool enters_loop = is_unbounded && node->min > 0 && !node->body->may_be_empty;
    for (uint32_t i = enters_loop; i < node->min; i++)
        compile_iteration(c, node, &loop->after_body);
    for (uint32_t i = node->min; i < repeat_copies(node); i++) {
        Label body = {0};
        if (!enters_loop)
            emit_loop_split(c, loop, &body);
        bind_label(c, &body);
        compile_checked_iteration(c, node, 0, i + 1 == node->max ? loop->follow : &loop->after_body);
        if (is_unbounded)
            emit_loop_split(c, loop, &body);
    }
}

static void compile_counted_loop(Compiler *c, Loop *loop)
{
    const PatternNode *node = loop->node;
    uint32_t counter = c->register_count++, outer_scope = c->scope;
    Label head = {0}, choice = {0}, body = {0};
    EMIT(c, COUNT_RESET, .a = counter);
    enter_scope(c, counter, 0);
    bind_label(c, &head);
    if (node->min > 0)
        use_label(c, &body, 2 * EMIT(c, JUMP_IF_BELOW, .b = counter, .c = node->min));
    if (node->max != REPEAT_UNBOUNDED) {
        use_label(c, &choice, 2 * EMIT(c, JUMP_IF_BELOW, .b = counter, .c = node->max));
        emit_jump(c, &loop->exit);
    }
    bind_label(c, &choice);
    emit_loop_split(c, loop, &body);
    bind_label(c, &body);
    compile_checked_iteration(c, node, counter, &loop->after_body);
    EMIT(c, COUNT, .a = counter, .b = node->max == REPEAT_UNBOUNDED ? node->min : node->max);
    emit_jump(c, &head);
    c->scope = outer_scope;
}

// Only the last iteration of (x)+ leaves a trace, so it is x*(x), which needs no entry for each character.
static void compile_captured_run(Compiler *c, Loop *loop)
{
    const PatternNode *node = loop->node;
    if (node->min == 0) {
        Label body = {0};
        emit_loop_split(c, loop, &body);
        bind_label(c, &body);
    }
    PatternNode run = {.kind = PATTERN_REPEAT, .is_lazy = node->is_lazy, .body = node->body->body};
    run.min = node->min - (node->min > 0);
    run.max = node->max - (node->max != REPEAT_UNBOUNDED);
    compile_node(c, &run, &loop->before_body);
    compile_node(c, node->body, loop->follow);
}

static void compile_repeat(Compiler *c, const PatternNode *node, const NextUnits *follow)
{
    const PatternNode *body = node->body;
    if (node->max == 0 || (body->kind == PATTERN_SEQUENCE && body->children.count == 0))
        return;
    // An unbounded run would scan the same text again from each position, unseen by the memo.
    if (body->kind == PATTERN_SET && !c->is_backward && !(c->is_memoized && node->max == REPEAT_UNBOUNDED)) {
        compile_run(c, node, follow);
        return;
    }
    Loop loop = {.node = node, .follow = follow, .after_body = *follow};
    next_units_add(&loop.after_body, &body->first);
    loop.before_body = next_units_before(body, &loop.after_body);
    uint64_t copies = repeat_copies(node);
    if (body->kind == PATTERN_GROUP && body->body->kind == PATTERN_SET && !c->is_backward)
        compile_captured_run(c, &loop);
    else if (copies == 1 || copies * body->size <= MAX_UNROLLED_SIZE ||
             (node->min == 1 && node->max == REPEAT_UNBOUNDED && !body->may_be_empty))
        compile_unrolled_loop(c, &loop);
    else
        compile_counted_loop(c, &loop);
    bind_label(c, &loop.exit);
}

static void compile_group(Compiler *c, const PatternNode *node, const NextUnits *follow)
{
    uint8_t flags = c->is_certain ? RE_FINAL : 0;
    EMIT(c, SAVE, .flags = flags, .a = 2 * node->group + c->is_backward);
    compile_node(c, node->body, follow);
    EMIT(c, SAVE, .flags = flags, .a = 2 * node->group + !c->is_backward);
}

static void compile_peek(Compiler *c, const CharSet *set, bool is_negative)
{
    CharSet allowed = {0};
    char_set_add_all(c->arena, &allowed, set);
    if (is_negative)
        char_set_invert(c->arena, &allowed);
    EMIT(c, PEEK, .flags = is_negative ? RE_SET_AT_END : 0, .set = intern_char_set(c, &allowed));
}

static void compile_lookaround(Compiler *c, const PatternNode *node)
{
    if (node->body->kind == PATTERN_SET && !node->is_behind && !width_flag(c, node->body->set)) {
        compile_peek(c, node->body->set, node->is_negative);
        return;
    }
    // Leaving drops the entries that would unset the groups inside, so others are pushed beneath them.
    clear_groups(c, node->groups_start, node->groups_end);
    uint32_t saved = c->register_count, outer_scope = c->scope;
    bool was_backward = c->is_backward;
    c->register_count += 2;
    c->is_backward = node->is_behind;
    EMIT(c, LOOK_ENTER, .a = saved);
    Label body = {0}, unmatched = {0};
    if (node->is_negative) {
        NextUnits units = next_units_before(node->body, &ANY_NEXT_UNIT);
        emit_split(c, &body, &units, &unmatched, &ANY_NEXT_UNIT);
    }
    bind_label(c, &body);
    c->scope = 0;
    compile_node(c, node->body, &ANY_NEXT_UNIT);
    EMIT(c, LOOK_LEAVE, .a = saved);
    if (node->is_negative)
        EMIT(c, FAIL, .a = 0);
    bind_label(c, &unmatched);
    c->scope = outer_scope;
    c->is_backward = was_backward;
}

static void compile_assertion(Compiler *c, const PatternNode *node)
{
    uint32_t set =
        node->assertion == AT_INPUT_START ? SET_OF_EVERYTHING : intern_char_set(c, node->characters);
    switch (node->assertion) {
    case AT_INPUT_START: EMIT(c, INPUT_START, .a = 0); break;
    case AT_LINE_START: EMIT(c, LINE_START, .set = set); break;
    case AT_INPUT_END:
    case AT_LINE_END: EMIT(c, PEEK, .flags = RE_SET_AT_END, .set = set); break;
    case AT_WORD_BOUNDARY:
    case AT_NO_WORD_BOUNDARY:
        EMIT(c, WORD_BOUNDARY, .set = set, .a = node->assertion == AT_WORD_BOUNDARY);
        break;
    }
}

static void compile_node(Compiler *c, const PatternNode *node, const NextUnits *follow)
{
    if (guard_stack_exhausted(c->arena->guard))
        c->error = PATTERN_TOO_DEEP;
    if (c->error)
        return;
    bool was_certain = c->is_certain;
    c->is_certain &= node->kind == PATTERN_SEQUENCE || node->kind == PATTERN_GROUP;
    switch (node->kind) {
    case PATTERN_SET: compile_set(c, node->set); break;
    case PATTERN_SEQUENCE: compile_sequence(c, &node->children, follow); break;
    case PATTERN_CHOICE: compile_choice(c, &node->children, follow); break;
    case PATTERN_REPEAT: compile_repeat(c, node, follow); break;
    case PATTERN_GROUP: compile_group(c, node, follow); break;
    case PATTERN_LOOKAROUND: compile_lookaround(c, node); break;
    case PATTERN_ASSERTION: compile_assertion(c, node); break;
    case PATTERN_BACKREFERENCE:
        EMIT(c, BACKREFERENCE, .a = 2 * node->group,
             .flags = (c->is_backward ? RE_BACKWARD : 0) | (node->ignores_case ? RE_IGNORE_CASE : 0) |
                      (c->is_unicode ? RE_CODE_POINTS : 0));
        break;
    }
    c->is_certain = was_certain;
}

// Lays arrays out after the program. Without `base` it only measures.
typedef struct {
    char *base;
    size_t size;
} Layout;

static void *place(Layout *layout, const void *contents, size_t size)
{
    void *memory = layout->base ? layout->base + layout->size : NULL;
    layout->size += ALIGN_UP(size, 8);
    return memory && contents ? memcpy(memory, contents, size) : memory;
}

#define PLACE_VECTOR(layout, vector) place(layout, (vector)->items, (vector)->count *VECTOR_ITEM_SIZE(vector))

static Text place_text(Layout *layout, Text text)
{
    text.chars = place(layout, text.chars, (size_t)text.length << text.is_wide);
    return text;
}

static void place_sets(const Compiler *c, Layout *layout, RegExpProgram *program)
{
    size_t table_size = ALIGN_UP(c->sets.count, SETS_PER_TABLE) / SETS_PER_TABLE * SET_TABLE_SIZE;
    uint8_t *tables = place(layout, NULL, table_size);
    WideRanges *wide_sets = place(layout, NULL, c->sets.count * sizeof *wide_sets);
    program->set_tables = tables;
    program->wide_sets = wide_sets;
    if (!tables)
        return;
    memset(tables, 0, table_size);
    for (uint32_t set = 0; set < c->sets.count; set++) {
        wide_sets[set] = c->sets.items[set].wide;
        uint8_t *table = tables + set / SETS_PER_TABLE * SET_TABLE_SIZE;
        for (uint32_t word = 0; word < 4; word++)
            for (uint64_t bits = c->sets.items[set].latin1[word]; bits; bits &= bits - 1)
                table[64 * word + (uint32_t)__builtin_ctzll(bits)] |= set_mask(set);
    }
}

static void place_arrays(const Compiler *c, Text source, Layout *layout, RegExpProgram *program)
{
    layout->size = ALIGN_UP(sizeof *program, 8);
    program->instructions = PLACE_VECTOR(layout, &c->code);
    place_sets(c, layout, program);
    program->ranges = PLACE_VECTOR(layout, &c->ranges);
    program->scopes = PLACE_VECTOR(layout, &c->scopes);
    program->source = place_text(layout, source);
    if (!c->tree->has_group_names)
        return;
    Text *names = place(layout, NULL, program->group_count * sizeof *names);
    program->group_names = names;
    for (uint32_t group = 0; group < program->group_count; group++) {
        Text name = place_text(layout, c->tree->groups.items[group].name);
        if (names)
            names[group] = name;
    }
}

static RegExpProgram *link_program(const Compiler *c, Text source, RegExpFlags flags)
{
    Guard *guard = c->arena->guard;
    RegExpProgram program = {
        .flags = flags,
        .is_anchored = pattern_is_anchored(guard, c->tree->root, AT_INPUT_START),
        .max_distance_to_end = pattern_is_anchored(guard, c->tree->root, AT_INPUT_END)
                                   ? c->tree->root->max_length
                                   : REPEAT_UNBOUNDED,
        .has_backreferences = c->tree->has_backreferences,
        .is_memoized = c->is_memoized,
        .group_count = c->tree->groups.count,
        .register_count = c->register_count,
        .instruction_count = c->code.count,
        .fuel_per_poll = MAX_INSTRUCTIONS_PER_POLL / MAX(c->code.count, 64),
        .tiers = {{.attempt = matcher_attempt_latin1}, {.attempt = matcher_attempt_utf16}},
    };
    prefix_filter_build(guard, c->tree->root, c->is_unicode, &program.prefix);
    Layout layout = {0};
    place_arrays(c, source, &layout, &program);
    program.size = layout.size;
    layout.base = guard_try_calloc(guard, program.size);
    if (!layout.base) {
        guard_note_refusal(guard);
        return NULL;
    }
    place_arrays(c, source, &layout, &program);
    return memcpy(layout.base, &program, sizeof program);
}

static void compile_tree(Compiler *c)
{
    const PatternTree *tree = c->tree;
    if (!pattern_analyze(c->arena->guard, tree->root))
        c->error = PATTERN_TOO_DEEP;
    c->register_count = 2 * tree->groups.count;
    c->is_certain = !tree->has_backreferences;
    c->leading_run = tree->has_backreferences ? NULL : pattern_first_element(tree->root);
    ARENA_PUSH(c->arena, &c->scopes, (LoopScope){0});
    intern_next_units(c, &ANY_NEXT_UNIT);
    EMIT(c, EXHAUSTED, .a = 0);
    compile_node(c, tree->root, &ANY_NEXT_UNIT);
    EMIT(c, MATCH, .a = 0);
}

RegExpProgram *regexp_compile_program(Guard *guard, Text pattern, RegExpFlags flags, bool is_memoized,
                                      const char **error)
{
    Arena arena = {.guard = guard};
    PatternTree tree;
    Compiler c = {.arena = &arena,
                  .tree = &tree,
                  .is_unicode = flags & REGEXP_EITHER_UNICODE,
                  .is_memoized = is_memoized};
    c.error = pattern_parse(&arena, pattern, flags, false, &tree);
    if (!c.error)
        compile_tree(&c);
    RegExpProgram *program = c.error ? NULL : link_program(&c, pattern, flags);
    *error = c.error || program ? c.error : PATTERN_TOO_LARGE;
    arena_free(&arena);
    return program;
}
