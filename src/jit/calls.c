// calls.c: calls and constructions: finding the target, and then inlining it or entering it directly.
#include "jit/graph.h"
#include "jit/helpers.h"
#include "vm/object_internal.h"

static IrNode *outgoing(Graph *g, int32_t index, uint32_t count)
{
    return ir_stack_address(
        &g->fn,
        (uint32_t)(offsetof(FrameArea, outgoing) + (size_t)(ARGS_HEADER_WORDS + index) * sizeof(Value)),
        count * sizeof(Value));
}

static void store_outgoing(Graph *g, int32_t index, IrNode *value)
{
    ir_initialize(
        &g->fn, MEM_I64,
        ir_at(outgoing(g, 0, (uint32_t)MAX(index + 1, 0)), index * (int32_t)sizeof(Value), ALIAS_VOLATILE),
        value);
}

static void pass(Graph *g, int32_t index, IrNode *value)
{
    g->outgoing_words = MAX(g->outgoing_words, (uint32_t)(ARGS_HEADER_WORDS + index + 1));
    store_outgoing(g, index, value);
}

uint16_t pass_inlined_receivers(Graph *g)
{
    uint32_t first = MAX(g->outgoing_words, ARGS_HEADER_WORDS), word = first;
    for (const Scope *scope = g->scope; scope->caller; scope = scope->caller)
        if (!scope->walk && g->frames.items[scope->frame].has_receiver)
            store_outgoing(g, (int32_t)word++ - ARGS_HEADER_WORDS, boxed(g, scope->call.receiver));
    return (uint16_t)first;
}

IrNode *pass_list(Graph *g, Terms list)
{
    for (uint32_t i = 0; i < list.count; i++)
        pass(g, (int32_t)i, boxed(g, list.items[i]));
    return outgoing(g, 0, 0);
}

void pass_own_arguments(Graph *g, IrNode **items, IrNode **count)
{
    if (g->scope->caller) {
        *items = pass_list(g, g->scope->call.arguments);
        *count = ir_i32(&g->fn, (int32_t)g->scope->call.arguments.count);
        return;
    }
    IrNode *area = ir_stack_address(&g->fn, 0, sizeof(FrameArea));
    *items = load_word(g, FIELD(area, FrameArea, arguments, ALIAS_STACK));
    *count = load_int(g, FIELD(area, FrameArea, argument_count, ALIAS_STACK));
}

Term *build_get_argument(Graph *g)
{
    Term *key = input(g, 1);
    Terms inlined = g->scope->call.arguments;
    if (key->form == FORM_INT32 && ir_is_constant(key->node) &&
        (uint64_t)key->node->immediate < inlined.count)
        return inlined.items[key->node->immediate];
    if (!may_speculate(g) || feedback(g) & ACCESSED_OTHER ||
        (feedback(g) && !assume(g, ASSUME_NO_INHERITED_ELEMENTS)))
        return call_slow_path(g);
    Join done = {0};
    IrNode *index = expect_int32(g, key), *items, *count;
    pass_own_arguments(g, &items, &count);
    if (feedback(g))
        join_if(g, ir_test(IR_GE, index, count), &done, g->undefined);
    guard(g, ir_test(IR_BELOW, index, count));
    join(g, &done, tagged_term(g, load_word(g, (IrAddress){items, index, 0, 3, ALIAS_VOLATILE}), TYPE_VALUE));
    return meet(g, &done);
}

// Passes the arguments with their header. `second` is the receiver for an Entry, or the instruction for a
// slow path.
static Term *enter(Graph *g, IrNode *target, IrNode *second, CallTerms call)
{
    IrNode *receiver = boxed(g, call.receiver);
    pass(g, ARGS_NEW_TARGET, boxed(g, call.new_target ? call.new_target : g->undefined));
    pass(g, ARGS_CALLEE, boxed(g, call.callee));
    pass(g, ARGS_RECEIVER, receiver);
    IrNode *items = pass_list(g, call.arguments), *count = ir_i32(&g->fn, (int32_t)call.arguments.count);
    if (!target)
        target = load_word(g, FIELD(boxed(g, call.callee), Callable, entry, ALIAS_VOLATILE));
    return tagged_term(
        g, call_anything(g, target, NODES(isolate_node(g), second ? second : receiver, items, count)),
        TYPE_VALUE);
}

Term *enter_unknown(Graph *g, CallTerms call)
{
    Term *result = enter(g, ir_pointer(&g->fn, call.new_target ? jit_construct : jit_call), NULL, call);
    result->type = call.new_target ? TYPE_OBJECT : TYPE_VALUE;
    return result;
}

Code *known_code(const Term *callee)
{
    const Function *function = constant_object(callee, CLASS_Function);
    return function ? function->code : callee->code;
}

static Term *enter_script_function(Graph *g, Code *code, CallTerms call)
{
    return should_inline(g, code, call) ? inline_call(g, code, call) : enter(g, NULL, NULL, call);
}

// For super(), which subclasses share. With the shape at hand, making the receiver runs no script.
static Term *allocate_for_any_target(Graph *g, Term *new_target)
{
    expect_class(g, new_target, CLASS_Function);
    guard(g,
          test_with(g, IR_NE,
                    load_word(g, FIELD(boxed(g, new_target), Function, instance_shape, ALIAS_RUNTIME)), 0));
    IrNode *object = call_helper(g, create_this, IR_I64, 0, NODES(isolate_node(g), boxed(g, new_target)));
    g->knowledge.newest = object;
    return tagged_term(g, object, TYPE_OBJECT);
}

// Null if the receiver's shape is not known.
static Term *allocate_receiver(Graph *g, Term *new_target)
{
    Function *function = constant_object(new_target, CLASS_Function);
    if (!ir_is_constant(new_target->node) && may_speculate(g))
        return allocate_for_any_target(g, new_target);
    Shape *shape = function ? function->instance_shape : NULL;
    bool is_watched = shape && watchable_object(g, new_target, KEY(prototype));
    if (!is_watched && (!shape || !may_speculate(g)))
        return NULL;
    if (is_watched)
        watch_object(g, &function->callable.object);
    else
        guard(g,
              ir_test(IR_EQ, load_word(g, FIELD(new_target->node, Function, instance_shape, ALIAS_RUNTIME)),
                      cell_node(g, shape)));
    return allocate_instance(g, shape);
}

static Term *construct_script_function(Graph *g, Code *code, CallTerms call)
{
    bool is_derived = code->info->kind == FUNCTION_DERIVED_CONSTRUCTOR;
    Term *receiver = !(code->cell.flags & OBJECT_CONSTRUCTOR) ? NULL
                     : is_derived                             ? g->undefined
                                                              : allocate_receiver(g, call.new_target);
    if (!receiver)
        return enter_unknown(g, call);
    call.receiver = receiver;
    Term *result = enter_script_function(g, code, call);
    if (is_derived) {
        learn_type(g, result, TYPE_OBJECT);
        return result;
    }
    Join primitive = {0}, done = {0};
    join_unless_type(g, result, TYPE_OBJECT, &primitive);
    join(g, &done, result);
    meet(g, &primitive);
    join(g, &done, receiver);
    return meet(g, &done);
}

static Term *call_native(Graph *g, const NativeFunction *function, CallTerms call)
{
    if (call.new_target && !(function->callable.object.cell.flags & OBJECT_CONSTRUCTOR))
        return enter_unknown(g, call);
    Term *result = build_intrinsic(g, function, call);
    if (result)
        return result;
    result = enter(g, ir_pointer(&g->fn, function->callable.entry), NULL, call);
    result->type = call.new_target ? TYPE_OBJECT : TYPE_VALUE;
    return result;
}

// Null unless it is a function of the host's or of an addon's, whose entry never changes.
static const Callable *as_host_function(Value v)
{
    bool is_hosts = is_object_of(v, CLASS_HostFunction) || is_object_of(v, CLASS_TemplateFunction) ||
                    is_object_of(v, CLASS_AddonFunction);
    return is_hosts ? as_pointer(v) : NULL;
}

static Term *call_each_candidate(Graph *g, CallTerms call)
{
    const Term *callee = call.callee;
    Join done = {0};
    for (uint32_t i = callee->candidate_count; i-- > 0;) {
        Join other = {0};
        call.callee = constant(g, callee->candidates[i]);
        if (i > 0)
            join_if(g, ir_test(IR_NE, callee->node, call.callee->node), &other, NULL);
        join(g, &done, build_call(g, call));
        meet(g, &other);
    }
    return meet(g, &done);
}

static bool is_worth_dispatching(Graph *g, CallTerms call)
{
    for (uint32_t i = 0; i < call.callee->candidate_count; i++) {
        const Function *function = as_object_of(call.callee->candidates[i], CLASS_Function);
        if (!function || should_inline(g, function->code, call))
            return true;
    }
    return false;
}

Term *build_call(Graph *g, CallTerms call)
{
    if (!is_reachable(g))
        return g->undefined;
    if (!call.new_target && is_worth_dispatching(g, call))
        return call_each_candidate(g, call);
    const CallTerms *bound = call.new_target ? NULL : known_binding(g, call.callee);
    if (bound)
        return build_call(g, (CallTerms){bound->callee, bound->receiver, NULL,
                                         join_lists(g, bound->arguments, call.arguments)});
    const CallTerms *bound_class = call.new_target == call.callee ? known_binding(g, call.callee) : NULL;
    const Code *constructor = bound_class ? known_code(bound_class->callee) : NULL;
    if (constructor && constructor->cell.flags & OBJECT_CONSTRUCTOR)
        return build_call(g, (CallTerms){bound_class->callee, g->undefined, bound_class->callee,
                                         join_lists(g, bound_class->arguments, call.arguments)});
    Object *exported = call.new_target ? NULL : constant_object(call.callee, CLASS_WasmFunction);
    Term *result = exported ? build_wasm_call(g, exported, call.arguments) : NULL;
    if (result)
        return result;
    const void *known = call.new_target ? NULL : constant_cell(call.callee, CELL_Object);
    const Callable *host = known ? as_host_function(from_cell(known)) : NULL;
    if (host && host->realm == g->realm)
        return enter(g, ir_pointer(&g->fn, host->entry), NULL, call);
    Code *code = known_code(call.callee);
    const NativeFunction *native = constant_object(call.callee, CLASS_NativeFunction);
    if (code && code->script->realm == g->realm)
        return call.new_target ? construct_script_function(g, code, call)
                               : enter_script_function(g, code, call);
    return native && native->callable.realm == g->realm ? call_native(g, native, call)
                                                        : enter_unknown(g, call);
}

static Term *expect_closure_of(Graph *g, Term *callee, Code *code)
{
    expect_class(g, callee, CLASS_Function);
    guard(g, ir_test(IR_EQ, load_word(g, FIELD(boxed(g, callee), Function, code, ALIAS_IMMUTABLE)),
                     cell_node(g, code)));
    Term *closure = tagged_term(g, boxed(g, callee), TYPE_OBJECT);
    closure->code = code;
    return closure;
}

// A guard on the target can fail, so it is only worth having where it buys something or is likely to hold.
static Term *speculate_on_target(Graph *g, Value target, CallTerms call)
{
    Term *callee = call.callee;
    if (!may_speculate(g) || !is_reference(target.bits) || ir_is_constant(callee->node) || callee->code ||
        callee->candidate_count || known_binding(g, callee))
        return callee;
    const Function *function = as_object_of(target, CLASS_Function);
    Code *code = function ? function->code : is_object(target) ? NULL : as_pointer(target);
    if (!code)
        return is_object_of(target, CLASS_NativeFunction) || is_object_of(target, CLASS_BoundFunction) ||
                       is_object_of(target, CLASS_WasmFunction) || as_host_function(target)
                   ? expect_constant(g, callee, target)
                   : callee;
    bool inlines = should_inline(g, code, call);
    if (function && (code->closure_count < 2 || inlines || call.new_target))
        return expect_constant(g, callee, target);
    return inlines && !call.new_target ? expect_closure_of(g, callee, code) : callee;
}

Term *build_call_instruction(Graph *g)
{
    Opcode op = current_opcode(g);
    Value target = ((CallFeedback *)operand_cache(g, op == OP_Call ? 2 : 3))->target;
    CallTerms call = {input(g, 1), op == OP_CallMethod ? input(g, 2) : g->undefined,
                      op == OP_Construct ? input(g, 2) : NULL, list_operand(g)};
    if (is_hole(target)) {
        if (leave_if_unreached(g))
            return g->undefined;
        return enter(g, ir_pointer(&g->fn, call.new_target ? slow_construct : slow_call),
                     ir_pointer(&g->fn, g->scope->pc), call);
    }
    Term *callee = speculate_on_target(g, target, call);
    call.new_target = call.new_target == call.callee ? callee : call.new_target;
    call.callee = callee;
    return build_call(g, call);
}

static void build_one_call(Graph *g) { give(g, build_call_instruction(g)); }

// Where the methods were only just merged, each path still knows its own, and the receiver's shape.
void build_method_call(Graph *g)
{
    if (is_worth_dispatching(g, (CallTerms){input(g, 1), input(g, 2), NULL, list_operand(g)})) {
        ir_note(&g->fn, "polymorphic inlining");
        build_on_each_path(g, input(g, 1), build_one_call);
    } else {
        build_one_call(g);
    }
}

Term *build_apply_arguments(Graph *g)
{
    const NativeFunction *apply = constant_object(input(g, 1), CLASS_NativeFunction);
    if (g->scope->caller && apply && is_builtin(from_cell(apply), INTRINSIC_FunctionPrototype, ATOM_apply)) {
        CallTerms call = {input(g, 2), input(g, 3), NULL, g->scope->call.arguments};
        call.callee = speculate_on_target(g, ((CallFeedback *)operand_cache(g, 4))->target, call);
        if (is_known_callable(call.callee))
            return build_call(g, call);
    }
    IrNode *items, *count;
    pass_own_arguments(g, &items, &count);
    for (int i = 0; i < ARGS_HEADER_WORDS; i++)
        pass(g, i - ARGS_HEADER_WORDS, boxed(g, input(g, 1 + i)));
    IrNode *operands = outgoing(g, -ARGS_HEADER_WORDS, 0), *pc = ir_pointer(&g->fn, g->scope->pc),
           *callee = g->scope->registers[REG_CALLEE]->node;
    return tagged_term(g,
                       call_anything(g, ir_pointer(&g->fn, slow_apply_arguments),
                                     NODES(isolate_node(g), pc, operands, callee, items, count)),
                       TYPE_VALUE);
}

bool is_known_callable(const Term *term)
{
    return term->code ||
           (constant_cell(term, CELL_Object) && is_callable(from_cell(constant_cell(term, CELL_Object))));
}
