// control.c: blocks, branches and exception handlers, and the phis where their paths meet.
#include "wasm/body.h"
#include "wasm/opcodes.h"

static Control *innermost(Body *b) { return &VECTOR_LAST(&b->controls); }
static Control *control_at(Body *b, uint32_t depth) { return innermost(b) - depth; }
static Fields label_types(const Control *control)
{
    return control->kind == CONTROL_LOOP ? control->parameters : control->results;
}

static IrBlock *block_of(Body *b, Target *target, bool is_cold)
{
    if (!target->block)
        target->block = (is_cold ? ir_new_cold_block : ir_new_block)(b->fn);
    return target->block;
}

static uint32_t edge_count(const Target *target)
{
    return target->block ? target->block->predecessors.count : 0;
}

static bool is_phi_of(const IrNode *node, const IrBlock *block)
{
    return node->op == IR_PHI && node->block == block;
}

// Gives each edge that was added since there were `before` the locals, and the top `carried` operands. A loop
// has its phis from the start.
static void merge_into(Body *b, Target *target, uint32_t before, uint32_t carried)
{
    uint32_t local_count = b->ssa_local_count, count = local_count + carried;
    if (edge_count(target) > before && !target->values)
        target->values = ARENA_ARRAY(b->arena, IrNode *, count);
    for (uint32_t edge = before; edge < edge_count(target); edge++) {
        for (uint32_t i = 0; i < count; i++) {
            IrNode *value = i < local_count ? b->locals[i] : b->stack.items[b->stack.count - count + i].node,
                   *merged = target->values[i];
            if (!merged) {
                target->values[i] = value;
                continue;
            }
            if (merged != value && !is_phi_of(merged, target->block)) {
                target->values[i] = ir_phi(b->fn, target->block, value->type, edge + 2);
                for (uint32_t earlier = 0; earlier < edge; earlier++)
                    ir_add_phi_input(b->fn, target->values[i], merged);
            }
            if (is_phi_of(target->values[i], target->block))
                ir_add_phi_input(b->fn, target->values[i], value);
        }
    }
}

// Ends the path if there is no test.
static void jump_to(Body *b, Target *target, uint32_t carried, const IrTest *test)
{
    if (!is_live(b))
        return;
    uint32_t before = edge_count(target);
    if (test)
        ir_jump_if(b->fn, *test, block_of(b, target, false));
    else
        ir_jump(b->fn, block_of(b, target, false));
    merge_into(b, target, before, carried);
}

// Goes on at the target, after the current path has ended, and pushes what was carried there.
static void go_on_at(Body *b, Target *target, Fields types)
{
    bool is_reached = edge_count(target) > 0;
    if (is_reached) {
        ir_bind(b->fn, target->block);
        memcpy(b->locals, target->values, b->ssa_local_count * sizeof(IrNode *));
    }
    push_all(b, types, is_reached ? target->values + b->ssa_local_count : NULL);
    *target = (Target){0};
}

void end_reachable_code(Body *b)
{
    b->stack.count = innermost(b)->height;
    innermost(b)->is_unreachable = true;
}

Fields read_label(Body *b, uint32_t *depth)
{
    b->facts.branch_count++;
    *depth = read_u32(&b->r);
    if (!require(&b->r, *depth < b->controls.count, "unknown label"))
        *depth = 0;
    return label_types(control_at(b, *depth));
}

static void jump_to_label(Body *b, uint32_t depth, const IrTest *test)
{
    jump_to(b, &control_at(b, depth)->label, label_types(control_at(b, depth)).count, test);
}

void branch_if(Body *b, uint32_t depth, IrTest test) { jump_to_label(b, depth, &test); }

static Target *landing_of(Body *b, uint32_t handler)
{
    Target *landing = &b->controls.items[handler - 1].landing;
    block_of(b, landing, true);
    return landing;
}

// Takes the isolate's exception to the handler, or out of the function if that is zero.
static void propagate(Body *b, uint32_t handler)
{
    if (is_live(b) && handler)
        jump_to(b, landing_of(b, handler), 0, NULL);
    else if (is_live(b))
        ir_exit(b->fn, exit_here(b), TRAP_NONE);
}

bool is_in_try(const Body *b) { return b->controls.count && VECTOR_LAST(&b->controls).handler; }

void check_exception(Body *b)
{
    IrTest has_thrown =
        ir_test_immediate(b->fn, IR_NE, load_from_isolate(b, offsetof(Isolate, exception)), 0);
    jump_to(b, landing_of(b, innermost(b)->handler), 0, &has_thrown);
}

static void rethrow_to(Body *b, uint32_t handler, IrNode *exception)
{
    if (is_live(b))
        call_runtime(b, wasm_throw_ref, IR_VOID, ALIAS_ALL, NODES(pointer_node(b, b->iso), exception));
    propagate(b, handler);
}

void open_function(Body *b, Fields results)
{
    b->controls.count = b->height = 0;
    ARENA_PUSH(b->arena, &b->controls, (Control){.kind = CONTROL_BLOCK, .results = results});
}

static void read_block_type(Body *b, Control *control)
{
    enum { EMPTY = 0x40 };
    uint8_t first = peek_byte(&b->r);
    if (first == EMPTY) {
        read_byte(&b->r);
    } else if (first > EMPTY && first < 0x80) {
        Field *result = ARENA_NEW(b->arena, Field);
        result->type = read_value_type(&b->r, b->module, 0);
        control->results = (Fields){result, 1};
    } else {
        const DefinedType *type = as_defined(read_heap_type(&b->r, b->module, 0));
        if (require(&b->r, type && type->form == DEFINES_FUNCTION, "invalid block type") && type) {
            control->parameters = type->fields;
            control->results = type->results;
        }
    }
}

static void open_loop(Body *b, Control *loop)
{
    loop->loop_number = b->loop_count++;
    b->loop_depth++;
    loop->assigned_before = b->assigned;
    b->assigned = 0;
    if (!b->instance)
        ARENA_PUSH(b->arena, &b->loop_assignments, 0);
    uint32_t local_count = b->ssa_local_count;
    if (!is_live(b))
        return;
    jump_to(b, &loop->label, loop->parameters.count, NULL);
    for (uint32_t i = 0; i < local_count + loop->parameters.count; i++) {
        if (i >= local_count || b->facts.loop_assignments[loop->loop_number] >> i % 64 & 1) {
            IrNode *entering = loop->label.values[i];
            loop->label.values[i] = ir_phi(b->fn, loop->label.block, entering->type, 2);
            ir_add_phi_input(b->fn, loop->label.values[i], entering);
        }
    }
    Target header = loop->label;
    b->stack.count = loop->height;
    go_on_at(b, &header, loop->parameters);
    ir_poll(b->fn, exit_here(b), TRAP_NONE);
}

typedef struct {
    Fields payload;
    uint32_t tag, depth;
    bool has_tag, keeps_reference;
} CatchClause;

// Its label is counted from outside the try_table.
static CatchClause read_catch_clause(Body *b)
{
    uint8_t kind = read_byte(&b->r);
    require(&b->r, kind < 4, "malformed catch clause");
    CatchClause clause = {.has_tag = kind < 2, .keeps_reference = kind & 1};
    if (clause.has_tag)
        clause.payload = read_definition(&b->r, b->module, EXTERN_TAG, &clause.tag)->signature->fields;
    Fields label = read_label(b, &clause.depth);
    bool fits =
        label.count == clause.payload.count + clause.keeps_reference &&
        are_subtypes(clause.payload, (Fields){label.items, clause.payload.count}) &&
        (!clause.keeps_reference || is_subtype(ref_type(HEAP_EXN, false), label.items[label.count - 1].type));
    require(&b->r, fits, "type mismatch in a catch clause");
    return clause;
}

static void open_control(Body *b, ControlKind kind)
{
    ARENA_RESERVE(b->arena, &b->controls, 1);
    // It is built in place, but labels are counted from outside it until its head has been read.
    Control *control = innermost(b) + 1;
    // Copying a constant is faster than the string instruction that compilers clear so much with.
    static const Control empty;
    *control = empty;
    control->kind = kind;
    control->handler =
        kind == CONTROL_TRY_TABLE || kind == CONTROL_TRY ? b->controls.count + 1 : innermost(b)->handler;
    read_block_type(b, control);
    b->facts.branch_count++;
    if (kind == CONTROL_TRY_TABLE) {
        control->catches = b->r.next;
        for (uint32_t count = read_count(&b->r, UINT32_MAX); count > 0 && may_go_on(b); count--)
            read_catch_clause(b);
    }
    IrNode *condition = kind == CONTROL_IF ? pop(b, WASM_I32) : NULL,
           **parameters = pop_all(b, control->parameters);
    b->height = control->height = b->stack.count;
    control->initialized_height = b->newly_initialized.count;
    push_all(b, control->parameters, parameters);
    b->controls.count++;
    if (kind == CONTROL_LOOP)
        open_loop(b, innermost(b));
    if (kind == CONTROL_IF && is_live(b)) {
        IrTest is_false = ir_test_immediate(b->fn, IR_EQ, condition, 0);
        jump_to(b, &control->otherwise, control->parameters.count, &is_false);
    }
}

// Checks the results of the innermost control's current arm, and leaves them on the stack.
static void check_arm(Body *b)
{
    Control *control = innermost(b);
    IrNode **results = pop_all(b, control->results);
    require(&b->r, b->stack.count == control->height, "type mismatch: operands are left over");
    push_all(b, control->results, results);
    while (b->newly_initialized.count > control->initialized_height)
        bitset_remove(b->initialized, VECTOR_POP(&b->newly_initialized));
    control->is_unreachable = false;
}

static void end_arm(Body *b)
{
    check_arm(b);
    jump_to_label(b, 0, NULL);
    b->stack.count = innermost(b)->height;
}

static void begin_else(Body *b)
{
    end_arm(b);
    innermost(b)->kind = CONTROL_ELSE;
    go_on_at(b, &innermost(b)->otherwise, innermost(b)->parameters);
}

// Goes on where the control's body has thrown, with the exception taken.
static void land(Body *b, Control *control)
{
    go_on_at(b, &control->landing, (Fields){0});
    if (!is_live(b))
        return;
    control->exception = call_runtime(b, wasm_catch, IR_I64, ALIAS_ALL, NODES(pointer_node(b, b->iso)));
    trap_unless(b, ir_test_immediate(b->fn, IR_NE, control->exception, 0), TRAP_NONE);
}

// Pushes the payload, or goes to `otherwise` if the exception has another tag.
static void match_tag(Body *b, Control *control, uint32_t tag, Fields payload)
{
    IrNode **values = NULL;
    if (is_live(b)) {
        IrNode *tag_node = pointer_node(b, instance_item(b->instance, EXTERN_TAG, tag));
        IrNode *address = call_runtime(b, wasm_payload, IR_I64, 0,
                                       NODES(pointer_node(b, b->iso), control->exception, tag_node));
        IrTest is_other = ir_test_immediate(b->fn, IR_EQ, address, 0);
        jump_to(b, &control->otherwise, 0, &is_other);
        values = load_values(b, address, payload);
    }
    push_all(b, payload, values);
}

static uint32_t handler_around(Body *b, uint32_t depth) { return control_at(b, depth + 1)->handler; }

static void begin_catch(Body *b, bool catches_all)
{
    Control *control = innermost(b);
    if (!require(&b->r, control->kind == CONTROL_TRY || control->kind == CONTROL_CATCH,
                 "catch does not match a try"))
        return;
    end_arm(b);
    if (control->kind == CONTROL_TRY)
        land(b, control);
    else
        go_on_at(b, &control->otherwise, (Fields){0});
    control->kind = catches_all ? CONTROL_CATCH_ALL : CONTROL_CATCH;
    control->handler = handler_around(b, 0);
    uint32_t tag;
    if (!catches_all) {
        Fields payload = read_definition(&b->r, b->module, EXTERN_TAG, &tag)->signature->fields;
        match_tag(b, control, tag, payload);
    }
}

// After the try_table has left the stack of controls.
static void dispatch_catches(Body *b, Control *control)
{
    WasmReader resume = b->r;
    b->r.next = control->catches;
    land(b, control);
    for (uint32_t count = read_u32(&b->r); count > 0 && is_live(b); count--) {
        CatchClause clause = read_catch_clause(b);
        if (clause.has_tag)
            match_tag(b, control, clause.tag, clause.payload);
        if (clause.keeps_reference)
            push(b, ref_type(HEAP_EXN, false), control->exception);
        jump_to_label(b, clause.depth, NULL);
        b->stack.count = control->height;
        go_on_at(b, &control->otherwise, (Fields){0});
    }
    rethrow_to(b, innermost(b)->handler, control->exception);
    b->r = resume;
}

// `delegate_depth` says where the exceptions of a `try` with no catch go.
static void end_control(Body *b, uint32_t delegate_depth)
{
    if (innermost(b)->kind == CONTROL_IF)
        begin_else(b);
    Control *control = innermost(b);
    bool has_other_paths =
        control->kind != CONTROL_LOOP &&
        (edge_count(&control->label) || edge_count(&control->landing) || edge_count(&control->otherwise));
    (has_other_paths ? end_arm : check_arm)(b);
    b->loop_depth -= control->kind == CONTROL_LOOP;
    if (control->kind == CONTROL_LOOP && !b->instance) {
        b->loop_assignments.items[control->loop_number] = b->assigned;
        b->assigned |= control->assigned_before;
    }
    if (has_other_paths && control->kind == CONTROL_TRY) {
        go_on_at(b, &control->landing, (Fields){0});
        propagate(b, handler_around(b, delegate_depth));
    } else if (has_other_paths && control->kind == CONTROL_CATCH) {
        go_on_at(b, &control->otherwise, (Fields){0});
        rethrow_to(b, control->handler, control->exception);
    }
    if (b->controls.count == 1) {
        if (has_other_paths)
            go_on_at(b, &control->label, control->results);
        b->results = pop_all(b, control->results);
        if (is_live(b) && !b->caller)
            return_results(b, control->results, b->results);
        b->controls.count = 0;
        return;
    }
    b->controls.count--;
    b->height = innermost(b)->height;
    if (has_other_paths && control->kind == CONTROL_TRY_TABLE)
        dispatch_catches(b, control);
    if (has_other_paths)
        go_on_at(b, &control->label, control->results);
}

// Checks the top operands against a label, without changing what is known of them.
static void check_carried(Body *b, Fields types)
{
    uint32_t count = b->stack.count;
    for (uint32_t i = types.count; i-- > 0;)
        pop(b, types.items[i].type);
    b->stack.count = count;
}

static void translate_branch_table(Body *b)
{
    uint32_t count = read_count(&b->r, UINT32_MAX), carried = 0;
    IrNode *index = pop(b, WASM_I32);
    IrBlock **blocks = BUILD(b, ARENA_ARRAY(b->arena, IrBlock *, count + 1));
    WordMap edges_before = {0};
    for (uint32_t i = 0, depth; i <= count && may_go_on(b); i++) {
        Fields types = read_label(b, &depth);
        require(&b->r, i == 0 || types.count == carried, "type mismatch between the labels of a br_table");
        carried = types.count;
        check_carried(b, types);
        if (blocks) {
            blocks[i] = block_of(b, &control_at(b, depth)->label, false);
            *word_map_insert(b->arena, &edges_before, depth) = blocks[i]->predecessors.count;
        }
    }
    if (blocks && !b->r.error) {
        ir_jump_if(b->fn, ir_test_immediate(b->fn, IR_ABOVE_EQ, index, count), blocks[count]);
        ir_switch(b->fn, index, blocks, count);
        for (const WordMapEntry *entry = edges_before.entries;
             entry < edges_before.entries + edges_before.capacity; entry++)
            if (entry->used)
                merge_into(b, &control_at(b, (uint32_t)entry->key)->label, (uint32_t)entry->value, carried);
    }
}

static void translate_branch(Body *b, uint8_t opcode)
{
    uint32_t depth = b->controls.count - 1;
    Fields types = opcode == W_RETURN ? control_at(b, depth)->results : read_label(b, &depth);
    IrNode *condition = opcode == W_BR_IF ? pop(b, WASM_I32) : NULL, **carried = pop_all(b, types);
    push_all(b, types, carried);
    if (!is_live(b))
        return;
    if (opcode == W_BR_IF)
        branch_if(b, depth, ir_test_immediate(b->fn, IR_NE, condition, 0));
    else if (opcode == W_RETURN && !b->caller)
        return_results(b, types, carried);
    else
        jump_to_label(b, depth, NULL);
}

static void translate_throw(Body *b, uint8_t opcode)
{
    uint32_t index;
    if (opcode == W_THROW) {
        Fields payload = read_definition(&b->r, b->module, EXTERN_TAG, &index)->signature->fields;
        IrNode **values = pop_all(b, payload);
        if (is_live(b))
            call_runtime(b, wasm_throw, IR_VOID, ALIAS_ALL,
                         NODES(pointer_node(b, b->iso),
                               pointer_node(b, instance_item(b->instance, EXTERN_TAG, index)),
                               spill_values(b, values, payload.count)));
        propagate(b, innermost(b)->handler);
    } else if (opcode == W_RETHROW) {
        read_label(b, &index);
        require(&b->r, control_at(b, index)->kind >= CONTROL_CATCH, "rethrow does not name a catch");
        rethrow_to(b, innermost(b)->handler, control_at(b, index)->exception);
    } else {
        StackItem reference = {ref_type(HEAP_EXN, true), pop(b, ref_type(HEAP_EXN, true))};
        rethrow_to(b, innermost(b)->handler, non_null(b, reference));
    }
}

void translate_control(Body *b, uint8_t opcode)
{
    uint32_t depth;
    switch (opcode) {
    case W_NOP: return;
    case W_BLOCK: open_control(b, CONTROL_BLOCK); return;
    case W_LOOP: open_control(b, CONTROL_LOOP); return;
    case W_IF: open_control(b, CONTROL_IF); return;
    case W_TRY: open_control(b, CONTROL_TRY); return;
    case W_TRY_TABLE: open_control(b, CONTROL_TRY_TABLE); return;
    case W_ELSE:
        if (require(&b->r, innermost(b)->kind == CONTROL_IF, "else does not match an if"))
            begin_else(b);
        return;
    case W_CATCH:
    case W_CATCH_ALL: begin_catch(b, opcode == W_CATCH_ALL); return;
    case W_DELEGATE:
        depth = read_u32(&b->r);
        if (require(&b->r, innermost(b)->kind == CONTROL_TRY && depth < b->controls.count - 1,
                    "invalid delegate"))
            end_control(b, depth);
        return;
    case W_END: end_control(b, 0); return;
    case W_BR_IF: translate_branch(b, opcode); return;
    case W_BR:
    case W_RETURN: translate_branch(b, opcode); break;
    case W_BR_TABLE: translate_branch_table(b); break;
    case W_UNREACHABLE:
        if (is_live(b))
            ir_exit(b->fn, exit_here(b), TRAP_UNREACHABLE);
        break;
    default: translate_throw(b, opcode);
    }
    end_reachable_code(b);
}
