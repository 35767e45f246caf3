// tiering.c: decides when a function is worth compiling, and enters hot loops.
//
// Compiling takes time in proportion to the bytecode's length, so a function must first have spent a multiple
// of that length in the interpreter. It must spend more again each time that its code is discarded.
#include <stdio.h>

#include "jit/compile_job.h"
#include "jit/jit.h"

enum { WARMTH_PER_UNIT = 80, LOOP_WARMTH_FACTOR = 2, COMPILER_STACK_SIZE = 16 * 1024 };

static uint64_t required_warmth(const Isolate *iso, const Code *code)
{
    if (iso->options.jit_threshold >= 0)
        return (uint64_t)iso->options.jit_threshold;
    const Bytecode *bytecode = code->info->bytecode;
    return (uint64_t)bytecode->length * WARMTH_PER_UNIT * (2U + code->deopt_count) / 2;
}

// A threshold below one slice takes effect only if the budget is as small.
static void limit_budget(Isolate *iso, Code *code)
{
    if (iso->options.jit_threshold >= 0 && !(code->jit_flags & JIT_GAVE_UP))
        code->budget = MIN(code->budget, iso->options.jit_threshold);
}

static void trace_compile(const Code *code, EntryKind kind)
{
    static const char entries[][8] = {
        [ENTRY_CALL] = "call", [ENTRY_LOOP] = "loop", [ENTRY_RESUME] = "resume"};
    SourceLocation place = unit_locate(code->script->unit, bytecode_source_position(code->info->bytecode, 0));
    fprintf(stderr, "[compile: %s at line %u]\n", entries[kind], place.line + 1);
}

static void compile_if_warm(Isolate *iso, Function *function, EntryKind kind, const Frame *frame)
{
    Code *code = function->code;
    uint64_t required = required_warmth(iso, code) * (kind == ENTRY_LOOP ? LOOP_WARMTH_FACTOR : 1);
    bool has_stack = (uintptr_t)__builtin_frame_address(0) > iso->guard.stack_limit + COMPILER_STACK_SIZE;
    if (code->warmth < required || code->jit_flags & (JIT_GAVE_UP | JIT_COMPILING) || !has_stack)
        return;
    if (iso->options.trace_deopt)
        trace_compile(code, kind);
    if (!compile_function(iso, function, kind, frame))
        code->jit_flags |= JIT_GAVE_UP;
}

static void on_hot_function(Isolate *iso, Function *function, bool is_resuming)
{
    EntryKind kind = is_resuming ? ENTRY_RESUME : ENTRY_CALL;
    install_finished_jobs(iso);
    if (!find_compiled_code(iso, function->code, kind, 0))
        compile_if_warm(iso, function, kind, NULL);
    limit_budget(iso, function->code);
}

static Value on_hot_loop(Isolate *iso, Frame *frame)
{
    Code *code = frame->code;
    uint32_t offset = (uint32_t)(frame->pc - code->bytecode);
    install_finished_jobs(iso);
    if (!find_compiled_code(iso, code, ENTRY_LOOP, offset))
        compile_if_warm(iso, as_pointer(frame->registers[REG_CALLEE]), ENTRY_LOOP, frame);
    const CompiledCode *compiled = find_compiled_code(iso, code, ENTRY_LOOP, offset);
    limit_budget(iso, code);
    if (!compiled || guard_stack_exhausted(&iso->guard))
        return VALUE_HOLE;
    // The next call need not wait for this loop to become hot again.
    code->budget = 0;
    frame->pc = NULL;
    return ((Value(*)(Isolate *, Frame *, Args))compiled->machine->entry)(iso, frame, frame_arguments(frame));
}

static void trace_roots(Isolate *iso, Tracer *tracer)
{
    if (!iso->jit)
        return;
    trace_slot(tracer, &iso->jit->discarded);
    trace_running_code(iso, tracer);
    trace_compile_jobs(iso, tracer);
}

static void destroy(Isolate *iso)
{
    if (!iso->jit)
        return;
    cancel_compile_jobs(iso);
    guard_free(&iso->guard, iso->jit, sizeof(JitState));
}

void jit_install(Isolate *iso)
{
    static const Tier tier = {
        .on_link = limit_budget,
        .on_hot_function = on_hot_function,
        .on_hot_loop = on_hot_loop,
        .walk_stack = walk_compiled_frames,
        .trace_roots = trace_roots,
        .after_full_collection = release_discarded_code,
        .destroy = destroy,
    };
    iso->tier = &tier;
}
