// calls.c: the calling convention, call instructions, and compiling functions and the stubs to and from C.
//
// Arguments take the C convention's registers while they last, and a single result its result register. All
// other values, and all vectors, pass through the isolate's transfer area, at their own index.
#include "base/limits.h"
#include "wasm/body.h"
#include "wasm/opcodes.h"

enum { INTEGER_ARGUMENTS = 6, FLOAT_ARGUMENTS = 8 };
// The frame's stack area starts with the instance.
enum { SPILL_OFFSET = 16 };

IrNode *call_runtime(Body *b, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                     uint32_t count)
{
    return ir_call(b->fn, (IrCall){.target = pointer_node(b, function), .result = result, .writes = writes},
                   arguments, count);
}

static IrNode *load_from_isolate(Body *b, IrAccess access, size_t offset)
{
    return ir_load(b->fn, access, ir_at(pointer_node(b, b->iso), (int32_t)offset, ALIAS_VOLATILE));
}

static void leave_if_failed(Body *b)
{
    trap_unless(
        b, ir_test_immediate(b->fn, IR_EQ, load_from_isolate(b, MEM_I64, offsetof(Isolate, exception)), 0),
        TRAP_NONE);
}

IrNode *call_trapping(Body *b, const void *function, IrType result, IrNode *const *arguments, uint32_t count)
{
    IrNode *node = call_runtime(b, function, result, ALIAS_ALL, arguments, count);
    leave_if_failed(b);
    return node;
}

void build_poll(Body *b)
{
    IrBlock *interrupted = ir_new_cold_block(b->fn), *resume = ir_new_block(b->fn);
    IrNode *flags = load_from_isolate(b, MEM_I32, offsetof(Isolate, guard.interrupts));
    ir_branch(b->fn, ir_test_immediate(b->fn, IR_NE, flags, 0), interrupted, resume);
    ir_bind(b->fn, interrupted);
    ir_call_preserving(b->fn, (IrCall){.target = pointer_node(b, isolate_handle_interrupts)},
                       NODES(pointer_node(b, b->iso)));
    leave_if_failed(b);
    ir_bind(b->fn, resume);
}

static IrAddress value_at(IrNode *values, uint32_t index)
{
    return ir_at(values, (int32_t)(index * sizeof(WasmValue)), ALIAS_VOLATILE);
}

static void store_value_at(Body *b, IrNode *values, uint32_t index, IrNode *node)
{
    ir_store(b->fn, MEM_I32 + (node->type - IR_I32), value_at(values, index), node);
}

static IrNode *spill_area(Body *b, uint32_t count)
{
    return ir_stack_address(b->fn, SPILL_OFFSET, count * sizeof(WasmValue));
}

IrNode *spill_values(Body *b, IrNode *const *nodes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        store_value_at(b, spill_area(b, count), i, nodes[i]);
    return spill_area(b, count);
}

IrNode **load_values(Body *b, IrNode *address, Fields types)
{
    IrNode **nodes = ARENA_ARRAY(b->arena, IrNode *, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        nodes[i] = ir_load(b->fn, access_of(types.items[i].type), value_at(address, i));
    return nodes;
}

static IrNode *transfer_area(Body *b) { return pointer_node(b, wasm_state(b->iso)->transfer); }

// Counts the registers of each class that are taken.
static bool takes_register(uint32_t taken[2], IrType type)
{
    bool is_float = ir_is_float(type);
    return type != IR_V128 && taken[is_float] < (is_float ? FLOAT_ARGUMENTS : INTEGER_ARGUMENTS) &&
           ++taken[is_float];
}

static IrType result_register_type(Fields results)
{
    return results.count == 1 && results.items[0].type != WASM_V128 ? ir_type_of(results.items[0].type)
                                                                    : IR_VOID;
}

static IrNode **receive_arguments(Body *b, Fields parameters)
{
    IrNode **nodes = ARENA_ARRAY(b->arena, IrNode *, parameters.count);
    uint32_t taken[2] = {0};
    for (uint32_t i = 0; i < parameters.count; i++) {
        IrType type = ir_type_of(parameters.items[i].type);
        if (takes_register(taken, type))
            nodes[i] = ir_parameter(b->fn, type, taken[ir_is_float(type)] - 1);
    }
    for (uint32_t i = 0; i < parameters.count; i++)
        if (!nodes[i])
            nodes[i] = ir_load(b->fn, access_of(parameters.items[i].type), value_at(transfer_area(b), i));
    return nodes;
}

void return_results(Body *b, Fields results, IrNode *const *nodes)
{
    bool in_register = result_register_type(results) != IR_VOID;
    for (uint32_t i = 0; !in_register && i < results.count; i++)
        store_value_at(b, transfer_area(b), i, nodes[i]);
    ir_return(b->fn, in_register ? nodes[0] : NULL);
}

// Gives the results, which mean nothing if the callee has thrown.
static IrNode **build_call(Body *b, IrNode *code, const DefinedType *signature, IrNode *const *arguments,
                           bool is_tail)
{
    IrNode *in_registers[INTEGER_ARGUMENTS + FLOAT_ARGUMENTS];
    uint32_t taken[2] = {0};
    for (uint32_t i = 0; i < signature->fields.count; i++) {
        if (takes_register(taken, arguments[i]->type))
            in_registers[taken[0] + taken[1] - 1] = arguments[i];
        else
            store_value_at(b, transfer_area(b), i, arguments[i]);
    }
    if (is_tail) {
        ir_tail_call(b->fn, code, in_registers, taken[0] + taken[1]);
        return NULL;
    }
    IrType type = result_register_type(signature->results);
    IrNode **result = ARENA_NEW(b->arena, IrNode *);
    *result = ir_call(b->fn, (IrCall){.target = code, .result = type, .writes = ALIAS_ALL}, in_registers,
                      taken[0] + taken[1]);
    return type == IR_VOID ? load_values(b, transfer_area(b), signature->results) : result;
}

// Compiles the function if this is its first call.
static IrNode *code_of(Body *b, IrNode *function)
{
    const WasmFunction *known = ir_is_constant(function) && is_reference((uint64_t)function->immediate)
                                    ? (const WasmFunction *)function->immediate
                                    : NULL;
    if (known && known->code)
        return pointer_node(b, known->code);
    IrBlock *missing = ir_new_cold_block(b->fn), *found = ir_new_block(b->fn);
    IrNode *code = ir_load(b->fn, MEM_I64, ir_at(function, offsetof(WasmFunction, code), ALIAS_VOLATILE));
    ir_jump_if(b->fn, ir_test_immediate(b->fn, IR_EQ, code, 0), missing);
    ir_jump_with(b->fn, found, code);
    ir_bind(b->fn, missing);
    code = ir_call_preserving(b->fn, (IrCall){.target = pointer_node(b, wasm_resolve), .result = IR_I64},
                              NODES(function));
    leave_if_failed(b);
    ir_jump_with(b->fn, found, code);
    return ir_bind_value(b->fn, found, IR_I64);
}

static IrNode *function_in_table(Body *b, uint32_t table, IrNode *index, const DefinedType *expected)
{
    IrNode *function = ir_load(b->fn, MEM_I64, table_item(b, table, index));
    trap_unless(b, ir_not(test_is_null(b, function)), TRAP_SIGNATURE);
    IrNode *signature =
        ir_load(b->fn, MEM_I64, ir_at(function, offsetof(WasmFunction, signature), ALIAS_IMMUTABLE));
    IrTest is_exact = ir_test(IR_EQ, signature, pointer_node(b, expected));
    if (expected->is_final) {
        trap_unless(b, is_exact, TRAP_SIGNATURE);
    } else {
        IrNode *fits =
            call_runtime(b, wasm_has_heap_type, IR_I32, 0, NODES(function, pointer_node(b, expected)));
        trap_unless(b, ir_test_immediate(b->fn, IR_NE, fits, 0), TRAP_SIGNATURE);
    }
    return function;
}

// Reads and pops what names the callee.
static IrNode *pop_callee(Body *b, uint8_t opcode, const DefinedType **signature)
{
    uint32_t index;
    if (opcode == W_CALL || opcode == W_RETURN_CALL) {
        *signature = read_definition(&b->r, b->module, EXTERN_FUNCTION, &index)->signature;
        return BUILD(b, pointer_node(b, wasm_function_at(b->instance, index)));
    }
    *signature = read_defined_type(&b->r, b->module, DEFINES_FUNCTION);
    if (opcode >= W_CALL_REF)
        return non_null(b, (StackItem){ref_to(*signature, true), pop(b, ref_to(*signature, true))});
    const Definition *table = read_definition(&b->r, b->module, EXTERN_TABLE, &index);
    require(&b->r, is_subtype(table->type, ref_type(HEAP_FUNC, true)),
            "type mismatch: the table holds no functions");
    IrNode *position = pop(b, address_type(table->limits));
    return BUILD(b, function_in_table(b, index, position, *signature));
}

void translate_call(Body *b, uint8_t opcode)
{
    bool is_tail = opcode == W_RETURN_CALL || opcode == W_RETURN_CALL_INDIRECT || opcode == W_RETURN_CALL_REF;
    const DefinedType *signature;
    IrNode *callee = pop_callee(b, opcode, &signature), **arguments = pop_all(b, signature->fields),
           **results = NULL;
    if (is_live(b)) {
        results = build_call(b, code_of(b, callee), signature, arguments, is_tail);
        if (!is_tail)
            check_exception(b);
    }
    if (!is_tail) {
        push_all(b, signature->results, results);
        return;
    }
    require(&b->r, are_subtypes(signature->results, b->controls.items[0].results),
            "type mismatch in a tail call");
    end_reachable_code(b);
}

static void begin(Body *b, Isolate *iso, Arena *arena, IrFunction *fn)
{
    *b = (Body){.iso = iso, .arena = arena, .fn = fn};
    ir_init(fn, arena);
    fn->heap_base = pointer_node(b, &iso->heap);
    b->exit = ir_new_exit(fn, NULL, 0, 0);
}

static MachineCode *finish(Body *b)
{
    FILE *listing = b->iso->options.print_code ? stdout : NULL;
    bool is_whole = !b->r.error && !guard_should_stop(&b->iso->guard);
    MachineCode *code = is_whole ? codegen_compile(isolate_code_space(b->iso), b->fn,
                                                   (CodegenOptions){wasm_take_exit, b->iso, listing})
                                 : NULL;
    arena_free(b->arena);
    return code;
}

static void build_import(Body *b, WasmFunction *function)
{
    const DefinedType *signature = function->signature;
    spill_area(b, signature->results.count);
    IrNode *values = spill_values(b, b->locals, signature->fields.count);
    call_runtime(b, wasm_call_import, IR_VOID, ALIAS_ALL, NODES(pointer_node(b, function), values));
    return_results(b, signature->results, load_values(b, values, signature->results));
}

static void build_definition(Body *b, const Definition *definition)
{
    Body survey = {.module = b->module, .arena = b->arena, .fn = &(IrFunction){0}, .records_loops = true};
    translate_function(&survey, definition);
    b->loop_assignments.items = survey.loop_assignments.items;
    b->r = survey.r;
    // Recursion need not loop to run for ever.
    build_poll(b);
    if (!survey.r.error)
        translate_function(b, definition);
}

void *compile_wasm_function(WasmFunction *function)
{
    WasmInstance *instance = function->instance;
    Isolate *iso = instance->iso;
    Arena arena = {.guard = &iso->guard};
    IrFunction fn;
    Body b;
    begin(&b, iso, &arena, &fn);
    b.instance = instance;
    b.module = &instance->owner->module;
    b.locals = receive_arguments(&b, function->signature->fields);
    IrNode *frame = ir_stack_address(&fn, 0, sizeof(void *));
    ir_store(&fn, MEM_I64, ir_at(frame, 0, ALIAS_VOLATILE), pointer_node(&b, instance));
    trap_unless(
        &b, ir_test(IR_ABOVE_EQ, frame, load_from_isolate(&b, MEM_I64, offsetof(Isolate, guard.stack_limit))),
        TRAP_STACK);
    if (is_hole(function->imported))
        build_definition(&b, &b.module->spaces[EXTERN_FUNCTION].items[function->index]);
    else
        build_import(&b, function);
    MachineCode *code = finish(&b);
    if (code)
        VECTOR_PUSH(&iso->guard, &instance->code, code);
    return code ? code->entry : NULL;
}

void *compile_entry_stub(Isolate *iso, const DefinedType *signature)
{
    Arena arena = {.guard = &iso->guard};
    IrFunction fn;
    Body b;
    begin(&b, iso, &arena, &fn);
    IrNode *code = ir_parameter(&fn, IR_I64, 0), *values = ir_parameter(&fn, IR_I64, 1);
    IrNode **results = build_call(&b, code, signature, load_values(&b, values, signature->fields), false);
    leave_if_failed(&b);
    for (uint32_t i = 0; i < signature->results.count; i++)
        store_value_at(&b, values, i, results[i]);
    ir_return(&fn, NULL);
    MachineCode *stub = finish(&b);
    return stub ? stub->entry : NULL;
}
