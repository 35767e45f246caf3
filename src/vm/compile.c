// compile.c: eval and the Function constructors, from text to a closure.
#include "vm/compile.h"

#include "vm/execution.h"
#include "vm/string_builder.h"

static Value source_of(Isolate *iso, String *source)
{
    if (iso->realm->forbids_eval)
        return throw_error(iso, ERROR_EVAL, "Code generation from strings disallowed for this context");
    return string_flatten(iso, source);
}

// Takes over `unit`, which is null after a failure.
static Value instantiate(Isolate *iso, Unit *unit, const CompileError *error, Environment *environment)
{
    if (!unit)
        return error->status == COMPILE_SYNTAX_ERROR ? throw_syntax_error(iso, "%s", error->message)
                                                     : throw_guard_failure(iso);
    Script *script = script_new(iso, unit, VALUE_UNDEFINED);
    StackFrame frame;
    if (innermost_frame(iso, &frame)) {
        STORE(iso, script, eval_origin, frame.code->script);
        STORE(iso, script, eval_caller, frame.code);
        script->eval_position = frame_source_position(&frame);
    }
    return from_cell(closure_new(iso, code_new(iso, script, unit_top_level(unit)), environment));
}

Value compile_indirect_eval(Isolate *iso, String *source)
{
    TRY(source_of(iso, source));
    CompileError error;
    Unit *unit = unit_new(&iso->guard, flat_text(source), UNIT_INDIRECT_EVAL, &error);
    KEEP_ALIVE(source);
    return instantiate(iso, unit, &error, NULL);
}

Value compile_direct_eval(Isolate *iso, String *source, const Function *caller, uint32_t site,
                          Environment *environment)
{
    TRY(source_of(iso, source));
    Script *origin = caller->code->script;
    CompileError error;
    Unit *unit = unit_new_for_direct_eval(&iso->guard, flat_text(source), origin->unit,
                                          bytecode_eval_site(caller->code->info->bytecode, site), &error);
    KEEP_ALIVE(source);
    Function *closure = as_pointer(TRY(instantiate(iso, unit, &error, environment)));
    STORE(iso, closure->code->script, module_scope, origin->module_scope);
    return from_cell(closure);
}

Value compile_dynamic_function(Isolate *iso, String *parameters, String *body, bool is_async,
                               bool is_generator)
{
    StringBuilder builder = {.iso = iso};
    builder_append_ascii(&builder, is_async ? "(async function" : "(function");
    builder_append_ascii(&builder, is_generator ? "* anonymous(" : " anonymous(");
    builder_append_string(&builder, parameters);
    builder_append_ascii(&builder, "\n)");
    UnitGoal goal = {.kind = UNIT_DYNAMIC_FUNCTION, .parameters_end = (uint32_t)builder.length};
    builder_append_ascii(&builder, " {\n");
    builder_append_string(&builder, body);
    builder_append_ascii(&builder, "\n})");
    String *source = as_string(TRY(source_of(iso, as_string(TRY(builder_finish(&builder))))));
    CompileError error;
    Unit *unit = unit_new_for_goal(&iso->guard, flat_text(source), goal, &error);
    KEEP_ALIVE(source);
    return CALL(iso, TRY(instantiate(iso, unit, &error, NULL)), VALUE_UNDEFINED);
}
