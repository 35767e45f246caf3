// script.c: any text gives a syntax error, or sound bytecode for each function, which survives the code
// cache and a snapshot.
#include "bytecode/code_cache.h"
#include "bytecode_checks.h"
#include "target.h"

// Errors name callees by parsing them again.
static void render_operands(Guard *guard, const Unit *unit, const FunctionInfo *function)
{
    const Bytecode *bytecode = function->bytecode;
    RenderedExpression text;
    for (uint32_t offset = 0; offset < bytecode->length;
         offset += instruction_length(bytecode->code + offset)) {
        CHECK(bytecode_source_position(bytecode, offset) <= unit_source(unit).length);
        if (instruction_opcode(bytecode->code + offset) >= OP_Call)
            bytecode_render_operand(guard, unit, function, offset, &text);
    }
}

static void check_unit(Guard *guard, Unit *unit)
{
    render_operands(guard, unit, unit_top_level(unit));
    size_t size;
    uint8_t *cache = code_cache_save(&GUARD_UNLIMITED, unit, &size);
    CodeCacheStatus status;
    Unit *loaded =
        code_cache_load(&GUARD_UNLIMITED, cache, size, unit_source(unit), unit_goal(unit), &status);
    CHECK(loaded);
    uint32_t length = compile_tree(guard, unit, unit_top_level(unit));
    CHECK(compile_tree(guard, loaded, unit_top_level(loaded)) == length);
    Unit *opened = through_image(&GUARD_UNLIMITED, unit);
    CHECK(compile_tree(guard, opened, unit_top_level(opened)) == length);
    unit_release(opened);
    unit_release(loaded);
    free(cache);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text source = decode_input(data, size);
    for (UnitKind kind = UNIT_SCRIPT; kind <= UNIT_INDIRECT_EVAL; kind++) {
        Guard guard = LIMITED_GUARD();
        CompileError error;
        Unit *unit = unit_new(&guard, source, kind, &error);
        if (unit)
            check_unit(&guard, unit);
        else
            CHECK(error.start <= error.end && error.end <= source.length);
        unit_release(unit);
        CHECK(guard.memory_used == 0);
        // An eval parses as a script does.
        if (!unit && kind == UNIT_MODULE)
            break;
    }
    free((void *)source.chars);
    return 0;
}
