// boundary.c: the code between JavaScript and WebAssembly, compiled for the signature at hand.
//
// Numbers and external references convert in line. All else goes through C.
#include "vm/bigint.h"
#include "wasm/body.h"

static IrNode *undefined_node(Body *b) { return ir_i64(b->fn, BITS_UNDEFINED); }

static IrNode *convert_in_c(Body *b, IrNode *value, ValType type)
{
    return call_trapping(b, wasm_word_from_js, IR_I64,
                         NODES(pointer_node(b, b->iso), value, ir_i64(b->fn, type)));
}

static IrNode *number_from_js(Body *b, IrNode *value, bool is_int32)
{
    IrFunction *fn = b->fn;
    IrType type = is_int32 ? IR_I32 : IR_F64;
    IrBlock *other = ir_new_cold_block(fn), *done = ir_new_block(fn);
    ir_jump_if(fn, ir_test(is_int32 ? IR_BELOW : IR_NO_BITS, value, ir_i64(fn, INT_TAG)), other);
    ir_jump_with(fn, done,
                 is_int32 ? ir_convert(fn, IR_WRAP, type, value) : ir_decode_number(fn, value, INT_TAG));
    ir_bind(fn, other);
    IrNode *word = convert_in_c(b, value, is_int32 ? WASM_I32 : WASM_F64);
    ir_jump_with(fn, done, ir_convert(fn, is_int32 ? IR_WRAP : IR_BITCAST, type, word));
    return ir_bind_value(fn, done, type);
}

static IrNode *narrowed_if_f32(Body *b, IrNode *number, ValType type)
{
    return type == WASM_F32 ? ir_convert(b->fn, IR_CONVERT_FLOAT, IR_F32, number) : number;
}

static IrNode *from_js(Body *b, IrNode *value, ValType type)
{
    if (type == WASM_I64 || is_ref_type(type))
        return type == ref_type(HEAP_EXTERN, true) ? value : convert_in_c(b, value, type);
    return narrowed_if_f32(b, number_from_js(b, value, type == WASM_I32), type);
}

static IrNode *int32_to_js(Body *b, IrNode *integer)
{
    return ir_binary(b->fn, IR_OR, widened(b, integer), ir_i64(b->fn, INT_TAG));
}

// from_number(), with branches so that the next use of a double need not wait for the tests.
static IrNode *double_to_js(Body *b, IrNode *number)
{
    IrFunction *fn = b->fn;
    IrBlock *done = ir_new_block(fn);
    IrNode *integer = ir_convert(fn, IR_FLOAT_TO_INT, IR_I32, number),
           *bits = ir_convert(fn, IR_BITCAST, IR_I64, number);
    IrNode *whole_bits = ir_convert(fn, IR_BITCAST, IR_I64, ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, integer));
    ir_jump_with_if(fn, ir_test(IR_EQ, whole_bits, bits), done, int32_to_js(b, integer));
    ir_jump_with_if(fn, ir_test(IR_UNORDERED, number, number), done, ir_i64(fn, VALUE_NAN.bits));
    ir_jump_with(fn, done, ir_binary(fn, IR_ADD, bits, ir_i64(fn, DOUBLE_OFFSET)));
    return ir_bind_value(fn, done, IR_I64);
}

static IrNode *to_js(Body *b, IrNode *node, ValType type)
{
    switch (type) {
    case WASM_I32: return int32_to_js(b, node);
    case WASM_I64: return call_runtime(b, bigint_from_int64, IR_I64, 0, NODES(pointer_node(b, b->iso), node));
    case WASM_F32: return double_to_js(b, ir_convert(b->fn, IR_CONVERT_FLOAT, IR_F64, node));
    case WASM_F64: return double_to_js(b, node);
    default: return node;
    }
}

static void call_and_return_to_js(Body *b, IrNode *function, const DefinedType *signature,
                                  IrNode *const *arguments)
{
    Fields types = signature->results;
    IrNode **results = call_function(b, function, signature, arguments);
    if (types.count <= 1)
        ir_return(b->fn, types.count ? to_js(b, results[0], types.items[0].type) : undefined_node(b));
    else
        ir_return(b->fn, call_runtime(b, wasm_results_to_js, IR_I64, ALIAS_ALL,
                                      NODES(pointer_node(b, b->iso), spill_values(b, results, types.count),
                                            pointer_node(b, signature))));
}

static IrAddress argument_at(IrNode *items, int32_t index)
{
    return ir_at(items, index * (int32_t)sizeof(Value), ALIAS_VOLATILE);
}

static IrNode *argument_or_undefined(Body *b, IrNode *items, IrNode *count, int32_t index)
{
    IrBlock *missing = ir_new_cold_block(b->fn), *done = ir_new_block(b->fn);
    ir_jump_if(b->fn, ir_test_immediate(b->fn, IR_BELOW_EQ, count, index), missing);
    ir_jump_with(b->fn, done, ir_load(b->fn, MEM_I64, argument_at(items, index)));
    ir_bind(b->fn, missing);
    ir_jump_with(b->fn, done, undefined_node(b));
    return ir_bind_value(b->fn, done, IR_I64);
}

void *compile_js_entry(Isolate *iso, const DefinedType *signature)
{
    Arena arena;
    IrFunction fn;
    Body b;
    begin_code(&b, iso, &arena, &fn);
    IrNode *items = ir_parameter(&fn, IR_I64, 2), *count = ir_parameter(&fn, IR_I32, 3);
    if (signature->fields.count + signature->results.count > INTEGER_ARGUMENTS + FLOAT_ARGUMENTS)
        ir_check_stack(&fn, exit_here(&b), TRAP_STACK);
    IrNode **arguments = ARENA_ARRAY(&arena, IrNode *, signature->fields.count);
    for (uint32_t i = 0; i < signature->fields.count; i++)
        arguments[i] =
            from_js(&b, argument_or_undefined(&b, items, count, (int32_t)i), signature->fields.items[i].type);
    call_and_return_to_js(&b, ir_load(&fn, MEM_I64, argument_at(items, ARGS_CALLEE)), signature, arguments);
    return finish_stub(&b, NULL);
}

static void *compile_unboxed_entry(WasmFunction *function, const UnboxedEntry *shape)
{
    Arena arena;
    IrFunction fn;
    Body b;
    begin_code(&b, function->instance->iso, &arena, &fn);
    fn.has_compiled_callers = true;
    IrNode *arguments[MAX_UNBOXED_ARGUMENTS];
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < shape->count; i++)
        arguments[i] =
            ir_parameter(&fn, shape->takes_double[i] ? IR_F64 : IR_I32, counts[shape->takes_double[i]]++);
    for (uint32_t i = 0; i < shape->count; i++)
        arguments[i] = narrowed_if_f32(&b, arguments[i], function->signature->fields.items[i].type);
    keep_instance_alive(&b, function->instance);
    call_and_return_to_js(&b, pointer_node(&b, function), function->signature, arguments);
    return finish_stub(&b, function);
}

UnboxedEntry wasm_unboxed_entry(Object *object)
{
    WasmFunction *function = (WasmFunction *)object;
    Fields parameters = function->signature->fields, results = function->signature->results;
    if (parameters.count > MAX_UNBOXED_ARGUMENTS || !wasm_signature_crosses_to_js(function->signature))
        return (UnboxedEntry){0};
    UnboxedEntry unboxed = {.count = parameters.count,
                            .gives_int32 = results.count == 1 && results.items[0].type == WASM_I32};
    for (uint32_t i = 0; i < parameters.count; i++) {
        unboxed.takes_double[i] = ir_is_float(ir_type_of(parameters.items[i].type));
        if (!unboxed.takes_double[i] && parameters.items[i].type != WASM_I32)
            return (UnboxedEntry){0};
    }
    if (!function->unboxed_entry)
        function->unboxed_entry = compile_unboxed_entry(function, &unboxed);
    unboxed.entry = function->unboxed_entry;
    return unboxed;
}

static Value enter_other_realm(Isolate *iso, Value receiver, Args args)
{
    return call_in_other_realm(iso, args_callee(args), args);
}

// Gives what the function returns.
static IrNode *call_js(Body *b, const WasmFunction *function, IrNode *const *arguments)
{
    IrFunction *fn = b->fn;
    Fields types = function->signature->fields;
    IrNode *callee = ir_i64(fn, function->imported.bits);
    IrNode *items = ir_stack_address(fn, FIRST_LOCAL_OFFSET + ARGS_HEADER_WORDS * sizeof(Value),
                                     types.count * sizeof(Value));
    for (uint32_t i = 0; i < types.count; i++)
        ir_store(fn, MEM_I64, argument_at(items, (int32_t)i), to_js(b, arguments[i], types.items[i].type));
    ir_store(fn, MEM_I64, argument_at(items, ARGS_NEW_TARGET), undefined_node(b));
    ir_store(fn, MEM_I64, argument_at(items, ARGS_CALLEE), callee);
    ir_store(fn, MEM_I64, argument_at(items, ARGS_RECEIVER), undefined_node(b));
    IrNode *entry = ir_load(fn, MEM_I64, ir_at(callee, offsetof(Callable, entry), ALIAS_VOLATILE));
    IrNode *realm = ir_load(fn, MEM_I64, ir_at(callee, offsetof(Callable, realm), ALIAS_VOLATILE));
    IrTest stays = ir_test(IR_EQ, realm, load_from_isolate(b, offsetof(Isolate, realm)));
    IrCall call = {.target = ir_select(fn, stays, entry, pointer_node(b, enter_other_realm)),
                   .result = IR_I64,
                   .writes = ALIAS_ALL};
    IrNode *result = ir_call(
        fn, call, NODES(pointer_node(b, b->iso), undefined_node(b), items, ir_i32(fn, (int32_t)types.count)));
    trap_unless(b, ir_test_immediate(fn, IR_NE, result, BITS_EXCEPTION), TRAP_NONE);
    return result;
}

void build_import(Body *b, const WasmFunction *function, IrNode *const *arguments)
{
    const DefinedType *signature = function->signature;
    Fields types = signature->results;
    IrNode *iso = pointer_node(b, b->iso);
    keep_instance_alive(b, function->instance);
    if (!wasm_signature_crosses_to_js(signature)) {
        call_runtime(b, throw_incompatible_type, IR_VOID, ALIAS_ALL, NODES(iso));
        ir_exit(b->fn, exit_here(b), TRAP_NONE);
        return;
    }
    IrNode *result = call_js(b, function, arguments);
    if (types.count <= 1) {
        return_results(b, types, &(IrNode *){types.count ? from_js(b, result, types.items[0].type) : NULL});
        return;
    }
    IrNode *values = spill_area(b, types.count);
    call_trapping(b, wasm_results_from_js, IR_VOID, NODES(iso, result, pointer_node(b, signature), values));
    return_results(b, types, load_values(b, values, types));
}
