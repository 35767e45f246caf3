// calls.c: the calling convention, call instructions, and calls to C.
//
// Arguments take the C convention's registers while they last, and a single result its result register. All
// other values, and all vectors, pass through the isolate's transfer area, at their own index.
#include "wasm/body.h"
#include "wasm/opcodes.h"

IrNode *call_runtime(Body *b, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                     uint32_t count)
{
    IrCall call = {
        .target = pointer_node(b, function), .result = result, .writes = writes, .tag = site_here(b)};
    return ir_call(b->fn, call, arguments, count);
}

IrNode *load_from_isolate(Body *b, size_t offset)
{
    return ir_load(b->fn, MEM_I64, ir_at(pointer_node(b, b->iso), (int32_t)offset, ALIAS_VOLATILE));
}

IrNode *call_trapping(Body *b, const void *function, IrType result, IrNode *const *arguments, uint32_t count)
{
    IrNode *node = call_runtime(b, function, result, ALIAS_ALL, arguments, count);
    trap_unless(b, ir_test_immediate(b->fn, IR_EQ, load_from_isolate(b, offsetof(Isolate, exception)), 0),
                TRAP_NONE);
    return node;
}

static IrAddress value_at(IrNode *values, uint32_t index)
{
    return ir_at(values, (int32_t)(index * sizeof(WasmValue)), ALIAS_VOLATILE);
}

static void store_value_at(Body *b, IrNode *values, uint32_t index, IrNode *node)
{
    ir_store(b->fn, MEM_I32 + (node->type - IR_I32), value_at(values, index), node);
}

IrNode *spill_area(Body *b, uint32_t count)
{
    return ir_stack_address(b->fn, FIRST_LOCAL_OFFSET + b->local_types.count * b->local_stride,
                            count * sizeof(WasmValue));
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

IrNode **receive_arguments(Body *b, Fields parameters, bool checks_stack)
{
    IrNode **nodes = ARENA_ARRAY(b->arena, IrNode *, parameters.count);
    uint32_t taken[2] = {0};
    for (uint32_t i = 0; i < parameters.count; i++) {
        IrType type = ir_type_of(parameters.items[i].type);
        if (takes_register(taken, type))
            nodes[i] = ir_parameter(b->fn, type, taken[ir_is_float(type)] - 1);
    }
    if (checks_stack)
        ir_check_stack(b->fn, exit_here(b), TRAP_STACK);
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

// Stores the arguments that take no register, and gives how many do.
static uint32_t pass_arguments(Body *b, uint32_t count, IrNode *const *arguments, IrNode **in_registers)
{
    uint32_t taken[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (takes_register(taken, arguments[i]->type))
            in_registers[taken[0] + taken[1] - 1] = arguments[i];
        else
            store_value_at(b, transfer_area(b), i, arguments[i]);
    }
    return taken[0] + taken[1];
}

static void build_tail_call(Body *b, IrNode *function, const DefinedType *signature, IrNode *const *arguments)
{
    IrNode *in_registers[INTEGER_ARGUMENTS + FLOAT_ARGUMENTS];
    uint32_t count = pass_arguments(b, signature->fields.count, arguments, in_registers);
    ir_tail_call(b->fn, (IrCall){.target = function, .entry_offset = offsetof(WasmFunction, code)},
                 in_registers, count);
}

IrNode **call_function(Body *b, IrNode *function, const DefinedType *signature, IrNode *const *arguments)
{
    IrNode *in_registers[INTEGER_ARGUMENTS + FLOAT_ARGUMENTS];
    uint32_t count = pass_arguments(b, signature->fields.count, arguments, in_registers);
    IrCall call = {.target = function,
                   .entry_offset = offsetof(WasmFunction, code),
                   .result = result_register_type(signature->results),
                   .writes = ALIAS_ALL,
                   .tag = site_here(b) | (is_in_try(b) ? 0 : IR_TAG_FOLLOWS_EXIT)};
    IrNode **result = ARENA_NEW(b->arena, IrNode *);
    *result = ir_call(b->fn, call, in_registers, count);
    if (is_in_try(b))
        check_exception(b);
    return call.result == IR_VOID ? load_values(b, transfer_area(b), signature->results) : result;
}

static IrNode *function_in_table(Body *b, uint32_t table, IrNode *index, const DefinedType *expected)
{
    IrNode *function = ir_load(b->fn, MEM_I64, table_item(b, table, index));
    trap_unless(b, ir_not(test_is_null(b, function)), TRAP_SIGNATURE);
    IrNode *signature =
        ir_load(b->fn, MEM_I64, ir_at(function, offsetof(WasmFunction, signature), ALIAS_IMMUTABLE));
    trap_unless(b, is_defined_subtype(b, signature, expected), TRAP_SIGNATURE);
    return function;
}

// Reads and pops what names a callee that is found at run time.
static IrNode *pop_callee(Body *b, uint8_t opcode, const DefinedType **signature)
{
    uint32_t index;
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
    bool is_direct = opcode == W_CALL || opcode == W_RETURN_CALL;
    uint32_t index = 0;
    const DefinedType *signature =
        is_direct ? read_definition(&b->r, b->module, EXTERN_FUNCTION, &index)->signature : NULL;
    IrNode *callee = is_direct ? NULL : pop_callee(b, opcode, &signature),
           **arguments = pop_all(b, signature->fields);
    b->facts.has_calls = true;
    b->facts.branch_count += is_in_try(b);
    if (opcode == W_CALL && try_to_inline(b, index, arguments))
        return;
    if (is_direct)
        callee = BUILD(b, pointer_node(b, wasm_function_at(b->instance, index)));
    if (!is_tail) {
        push_all(b, signature->results, BUILD(b, call_function(b, callee, signature, arguments)));
        return;
    }
    if (is_live(b))
        build_tail_call(b, callee, signature, arguments);
    b->facts.has_tail_calls = true;
    require(&b->r, are_subtypes(signature->results, b->controls.items[0].results),
            "type mismatch in a tail call");
    end_reachable_code(b);
}
