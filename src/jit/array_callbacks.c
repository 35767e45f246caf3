// array_callbacks.c: forEach, map and their kin as loops in compiled code, around an inlined callback.
//
// The loop has a scope of its own, whose registers are the state of an array walk. Its exits lie at the call
// instruction, so a failed guard makes that site call the builtin from then on.
#include "jit/array_walk.h"
#include "jit/graph.h"

static WalkKind kind_of(Atom name)
{
    static const uint16_t names[] = {[WALK_FOR_EACH] = ATOM_forEach,
                                     ATOM_map,
                                     ATOM_filter,
                                     ATOM_reduce,
                                     ATOM_some,
                                     ATOM_every,
                                     ATOM_find,
                                     ATOM_findIndex};
    for (WalkKind kind = WALK_FOR_EACH; kind < ARRAY_LENGTH(names); kind++)
        if (names[kind] == name)
            return kind;
    return WALK_NONE;
}

// Guards again after each callback, and value numbering removes what still holds.
static Term *load_element(Graph *g, Term *array, IrNode *index)
{
    IrNode *elements = load_elements(g, boxed(g, array));
    guard(g, ir_test(IR_BELOW, index, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    IrNode *item = load_word(g, item_address(elements, index));
    guard(g, test_with(g, IR_NE, item, BITS_HOLE));
    return tagged_term(g, item, TYPE_VALUE);
}

static Term *call_back(Graph *g, WalkKind kind, Term **state)
{
    Term **arguments = ARENA_ARRAY(g->fn.arena, Term *, 4);
    arguments[0] = state[WALK_TOTAL];
    arguments[1] = state[WALK_ELEMENT];
    arguments[2] = state[WALK_INDEX];
    arguments[3] = state[WALK_ARRAY];
    bool has_total = kind == WALK_REDUCE;
    return build_call(
        g,
        (CallTerms){state[WALK_CALLBACK], state[WALK_THIS], NULL, {3 + has_total, arguments + !has_total}});
}

// No guard may follow the callback, which must not run twice.
static void take_result(Graph *g, WalkKind kind, Term **state, Term *returned, Join *done)
{
    if (kind == WALK_MAP)
        append_element(g, state[WALK_TOTAL], returned);
    if (kind == WALK_REDUCE)
        state[WALK_TOTAL] = returned;
    if (kind == WALK_FOR_EACH || kind == WALK_MAP || kind == WALK_REDUCE)
        return;
    Decision truth = {0};
    decide_truth(g, &truth, returned);
    Join *acts = kind == WALK_EVERY ? &truth.no : &truth.yes,
         *goes_on = kind == WALK_EVERY ? &truth.yes : &truth.no;
    meet(g, acts);
    if (kind == WALK_FILTER) {
        append_element(g, state[WALK_TOTAL], state[WALK_ELEMENT]);
        join(g, goes_on, NULL);
    } else {
        join(g, done,
             kind == WALK_FIND         ? state[WALK_ELEMENT]
             : kind == WALK_FIND_INDEX ? state[WALK_INDEX]
                                       : constant(g, from_bool(kind == WALK_SOME)));
    }
    meet(g, goes_on);
}

// Builds one iteration, and leaves the state ready for the next.
static void build_step(Graph *g, WalkKind kind, Term **state, Join *done)
{
    IrNode *index = state[WALK_INDEX]->node;
    g->scope->guard_exit = NULL;
    join_if(g, ir_test(IR_GE, index, state[WALK_LENGTH]->node), done, state[WALK_TOTAL]);
    state[WALK_ELEMENT] = load_element(g, state[WALK_ARRAY], index);
    take_result(g, kind, state, call_back(g, kind, state), done);
    state[WALK_ELEMENT] = g->undefined;
    state[WALK_INDEX] = int_term(g, apply(g, IR_ADD, index, 1));
}

static void build_walk(Graph *g, WalkKind kind, Term **state, Join *done)
{
    IrFunction *fn = &g->fn;
    // The first step of a reduction shows what form the total takes.
    if (kind == WALK_REDUCE)
        build_step(g, kind, state, done);
    if (!is_reachable(g))
        return;
    IrBlock *header = ir_new_block(fn);
    LoopHint *hint = loop_hints(g, g->scope->pc + 1, 1);
    Term *total =
        kind == WALK_REDUCE
            ? new_loop_phi(g, header, MAX(level_of(g, state[WALK_TOTAL]), hint->level), state[WALK_TOTAL])
            : NULL;
    Term *index = state[WALK_INDEX] = new_loop_phi(g, header, LEVEL_INT32, state[WALK_INDEX]);
    if (total)
        state[WALK_TOTAL] = total;
    enter_loop_header(g, header);
    build_step(g, kind, state, done);
    if (!is_reachable(g))
        return;
    if (total)
        close_loop_phi(g, total, state[WALK_TOTAL], hint);
    close_loop_phi(g, index, state[WALK_INDEX], &(LoopHint){0});
    ir_jump(fn, header);
}

static Term *first_total(Graph *g, WalkKind kind, CallTerms call, IrNode *length)
{
    if (kind == WALK_MAP)
        return tagged_term(
            g,
            call_fallible(g, array_with_capacity, 0,
                          NODES(isolate_node(g), ir_convert(&g->fn, IR_ZERO_EXTEND, IR_I64, length))),
            TYPE_OBJECT);
    if (kind == WALK_FILTER)
        return allocate_array(g, (Terms){0});
    return kind == WALK_REDUCE ? call.arguments.items[1] : constant(g, array_walk_default(kind));
}

Term *build_array_callback_method(Graph *g, Atom name, CallTerms call)
{
    WalkKind kind = kind_of(name);
    Code *code =
        call.arguments.count >= (kind == WALK_REDUCE ? 2 : 1) ? known_code(call.arguments.items[0]) : NULL;
    if (!kind || !code || !should_inline(g, code, call) ||
        ((kind == WALK_MAP || kind == WALK_FILTER) && !assume(g, ASSUME_ARRAY_SPECIES)) ||
        !expect_plain_array(g, call.receiver))
        return NULL;
    IrNode *elements = load_elements(g, boxed(g, call.receiver)),
           *length = load_int(g, FIELD(elements, Elements, length, ALIAS_LENGTH));
    guard(g, ir_test(IR_BELOW_EQ, length, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    Term *this_value =
        kind != WALK_REDUCE && call.arguments.count > 1 ? call.arguments.items[1] : g->undefined;
    Term *state[WALK_STATE_SIZE] = {
        call.receiver,       call.arguments.items[0],  this_value,
        int_term(g, length), constant(g, from_int(0)), first_total(g, kind, call, length),
        g->undefined};
    ir_note(&g->fn, "array callback");
    Scope *caller = g->scope, scope = *caller;
    scope.caller_exit = snapshot(g, EXIT_INLINING);
    scope.caller = caller;
    scope.registers = state;
    scope.walk = kind;
    scope.loop_depth++;
    Join done = {0};
    g->scope = &scope;
    build_walk(g, kind, state, &done);
    g->scope = caller;
    return meet(g, &done);
}
