// compile.c: compiles a function at its first call, and makes the stub that each has until then.
#include "base/limits.h"
#include "wasm/body.h"

// A function with no calls and less code than this does not check the stack: its frame must fit the reserve.
enum { SMALL_LEAF_SIZE = 256 };

// Numbering values does not poll, and may take quadratic time.
enum { MAX_NUMBERED_BLOCKS = 16384 };

static bool handle_interrupts(Guard *guard)
{
    return !is_exception(isolate_handle_interrupts((Isolate *)((char *)guard - offsetof(Isolate, guard))));
}

void begin_code(Body *b, Isolate *iso, Arena *arena, IrFunction *fn)
{
    *b = (Body){.iso = iso, .arena = arena, .fn = fn};
    *arena = (Arena){.guard = &iso->guard};
    ir_init(fn, arena);
    fn->guard = &iso->guard;
    fn->handle_interrupts = handle_interrupts;
}

static MachineCode *finish(Body *b, WasmFunction *owner, CodegenOptions options)
{
    Isolate *iso = b->iso;
    options.listing = iso->options.print_code ? stdout : NULL;
    bool is_whole = !b->r.error && !guard_should_stop(&iso->guard);
    MachineCode *code = is_whole ? codegen_compile(isolate_code_space(iso), b->fn, options) : NULL;
    arena_free(b->arena);
    if (code && owner)
        VECTOR_PUSH(&iso->guard, &owner->instance->code, code);
    return code;
}

static uint64_t take_stub_exit(const TakenExit *exit)
{
    return exit->tag == TRAP_NONE ? BITS_EXCEPTION : wasm_trap(exit->code->owner, exit->tag).bits;
}

void *finish_stub(Body *b, WasmFunction *owner)
{
    MachineCode *code = finish(b, owner, (CodegenOptions){take_stub_exit, .owner = b->iso});
    return code ? code->entry : NULL;
}

void keep_instance_alive(Body *b, const WasmInstance *instance)
{
    ir_store(b->fn, MEM_I64, ir_at(ir_stack_address(b->fn, 0, sizeof(void *)), 0, ALIAS_VOLATILE),
             pointer_node(b, instance));
}

static void build_definition(Body *b, const WasmFunction *function)
{
    const Definition *definition = function_definition(function);
    const WasmSource *source = b->module->source;
    b->facts = source->facts[function->index];
    b->start = b->instruction = definition->code.bytes;
    // Ordering the moves on one edge can take as long as many edges.
    uint64_t edges = MAX(b->facts.branch_count, b->facts.local_count / 8);
    b->keeps_locals_in_frame |= b->facts.local_count * edges > MAX_WASM_MERGED_VALUES;
    bool is_small_leaf =
        !b->facts.has_calls && !b->keeps_locals_in_frame && definition->code.size < SMALL_LEAF_SIZE;
    b->locals = receive_arguments(b, function->signature->fields, !is_small_leaf);
    // Any other function has a caller of its own instance.
    if (definition->is_referenced || source->has_tail_calls)
        keep_instance_alive(b, function->instance);
    // Recursion need not loop to run for ever.
    if (b->facts.has_calls)
        ir_poll(b->fn, exit_here(b), TRAP_NONE);
    translate_function(b, definition);
}

static MachineCode *try_to_compile(WasmFunction *function, bool keeps_locals_in_frame)
{
    WasmInstance *instance = function->instance;
    Isolate *iso = instance->iso;
    Arena arena;
    IrFunction fn;
    Body b;
    begin_code(&b, iso, &arena, &fn);
    fn.has_compiled_callers = true;
    // Modules come from optimizing compilers. What the translation adds to them clears this.
    fn.is_optimized = true;
    b.instance = instance;
    b.module = &instance->owner->module;
    b.keeps_locals_in_frame = keeps_locals_in_frame;
    b.catches_faults = iso->options.allows_guard_pages && code_space_catch_faults(isolate_code_space(iso));
    if (is_hole(function->imported))
        build_definition(&b, function);
    else
        build_import(&b, function, receive_arguments(&b, function->signature->fields, true));
    fn.is_optimized |= fn.blocks.count > MAX_NUMBERED_BLOCKS;
    return finish(&b, function, (CodegenOptions){wasm_take_exit, .owner = function});
}

void *compile_wasm_function(WasmFunction *function)
{
    // With its locals in the frame, few values of a huge function outlive their block.
    MachineCode *code = try_to_compile(function, false);
    if (!code && !guard_should_stop(&function->instance->iso->guard))
        code = try_to_compile(function, true);
    if (code)
        wasm_announce_code(function, code);
    return code ? code->entry : NULL;
}

// It passes on all that the argument registers hold.
void *compile_lazy_entry(Isolate *iso)
{
    Arena arena;
    IrFunction fn;
    Body b;
    begin_code(&b, iso, &arena, &fn);
    IrNode *arguments[INTEGER_ARGUMENTS + FLOAT_ARGUMENTS];
    for (uint32_t i = 0; i < ARRAY_LENGTH(arguments); i++)
        arguments[i] = i < INTEGER_ARGUMENTS ? ir_parameter(&fn, IR_I64, i)
                                             : ir_parameter(&fn, IR_F64, i - INTEGER_ARGUMENTS);
    IrNode *function = ir_parameter(&fn, IR_I64, IR_CALLEE_PARAMETER);
    IrNode *code = call_trapping(&b, wasm_resolve, IR_I64, NODES(function));
    ir_tail_call(&fn, (IrCall){.target = code}, arguments, ARRAY_LENGTH(arguments));
    return finish_stub(&b, NULL);
}
