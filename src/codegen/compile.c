// compile.c: the order of the passes.
#include "codegen/passes.h"
#include "codegen/x64/emit.h"

static void verify_in_debug_builds(IrFunction *fn)
{
#ifdef VT_DEBUG
    ir_verify(fn);
#endif
}

PreparedCode *codegen_prepare(const CodeSpace *space, IrFunction *fn, FILE *listing)
{
    verify_in_debug_builds(fn);
    ir_remove_redundant_phis(fn);
    if (!fn->is_optimized && ir_analyze_flow(fn)) {
        ir_number_values(fn);
        ir_remove_checks_by_range(fn);
        ir_elide_allocations(fn);
    }
    verify_in_debug_builds(fn);
    ir_remove_dead_code(fn);
    ir_split_critical_edges(fn);
    ir_find_loops(fn);
    if (listing)
        ir_print(fn, listing);
    return emit_function(space, fn);
}

MachineCode *codegen_install(CodeSpace *space, PreparedCode *prepared, CodegenOptions options)
{
    MachineCode *code = install_emitted_code(space, prepared);
    if (!code)
        return NULL;
    code->on_exit = options.on_exit;
    code->owner = options.owner;
    code_space_register(space, code);
    if (options.listing)
        machine_code_disassemble(code, options.listing);
    return code;
}

MachineCode *codegen_compile(CodeSpace *space, IrFunction *fn, CodegenOptions options)
{
    PreparedCode *prepared = code_space_open(space) ? codegen_prepare(space, fn, options.listing) : NULL;
    return prepared ? codegen_install(space, prepared, options) : NULL;
}
