// handlers.c: sends exceptions to the handlers that have run, in this function or one that it is inlined in.
//
// The exception travels in the isolate, as it does in the interpreter, so a handler is an ordinary label.
#include "jit/handlers.h"

static IrAddress exception_address(Graph *g)
{
    return FIELD(isolate_node(g), Isolate, exception, ALIAS_RUNTIME);
}

Catcher find_catcher(const Graph *g)
{
    for (Scope *scope = g->scope; scope; scope = scope->caller) {
        uint32_t offset = (uint32_t)(scope->pc - scope->code->bytecode);
        const ExceptionHandler *handler =
            scope->walk ? NULL : find_handler(scope->analysis->bytecode, offset);
        if (!handler)
            continue;
        CodeUnit *target = scope->code->bytecode + handler->target;
        bool is_compilable = handler->target > offset && instruction_opcode(target) == OP_Catch &&
                             op_info[instruction_opcode(scope->pc)].flow & FLOW_THROWS;
        bool is_wanted = instruction_feedback(target) || builds_unreached_code(g);
        return (Catcher){scope, handler->target, is_compilable && is_wanted, is_compilable && !is_wanted};
    }
    return (Catcher){0};
}

static void jump_to_catcher(Graph *g, Catcher catcher)
{
    Scope *thrower = g->scope;
    g->scope = catcher.scope;
    jump_to(g, catcher.target);
    g->scope = thrower;
}

void catch_failure(Graph *g, Catcher catcher, IrNode *result, IrExit *exit)
{
    Join failed = {0}, done = {0};
    join_rarely_if(g, test_with(g, IR_EQ, result, BITS_EXCEPTION), &failed);
    join(g, &done, NULL);
    meet(g, &failed);
    ir_guard(&g->fn, test_with(g, IR_EQ, load_alarm(g), 0), exit, 0);
    ir_guard(&g->fn, test_with(g, IR_NE, load_word(g, exception_address(g)), BITS_TERMINATION), exit, 0);
    jump_to_catcher(g, catcher);
    meet(g, &done);
}

void throw_to_catcher(Graph *g, Catcher catcher, Term *exception)
{
    IrFunction *fn = &g->fn;
    const Code *code = g->scope->code;
    uint32_t position = bytecode_source_position(code->info->bytecode, current_offset(g));
    ir_store(fn, MEM_I64, FIELD(isolate_node(g), Isolate, throw_script, ALIAS_RUNTIME),
             cell_node(g, code->script));
    ir_store(fn, MEM_I32, FIELD(isolate_node(g), Isolate, throw_position, ALIAS_RUNTIME),
             ir_i32(fn, (int32_t)position));
    ir_store(fn, MEM_I64, exception_address(g), boxed(g, exception));
    jump_to_catcher(g, catcher);
}

Term *build_catch(Graph *g)
{
    IrNode *exception = load_word(g, exception_address(g));
    ir_store(&g->fn, MEM_I64, exception_address(g), ir_i64(&g->fn, BITS_HOLE));
    return tagged_term(g, exception, TYPE_VALUE);
}
