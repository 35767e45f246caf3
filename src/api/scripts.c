// scripts.c: compiling and running classic scripts and function bodies, and questions about scripts.
#include "api/compile.h"
#include "base/limits.h"
#include "unicode/utf.h"
#include "vm/execution.h"
#include "vm/stack_trace.h"
#include "vm/string_builder.h"
#include "vm/unit_cache.h"

#define UNWRAP_SCRIPT(handle) ((Script *)as_pointer(UNWRAP_IF(is_script, handle, "a script")))

static const vt_origin no_origin = {0};

static bool is_script(Value v) { return is_cell_of(v, CELL_Script); }

static Value name_of(Isolate *iso, const vt_origin *origin)
{
    if (origin->name_value)
        return UNWRAP(origin->name_value);
    return origin->name ? api_string(iso, origin->name) : VALUE_UNDEFINED;
}

Value api_adopt_unit(Isolate *iso, Unit *unit, const vt_origin *origin)
{
    origin = origin ? origin : &no_origin;
    Script *script = script_new(iso, unit, VALUE_UNDEFINED);
    script->realm = NULL;
    script->line_offset = origin->line_offset;
    script->column_offset = origin->column_offset;
    STORE(iso, script, host_data, origin->host_data ? UNWRAP(origin->host_data) : VALUE_UNDEFINED);
    STORE(iso, script, name, TRY(name_of(iso, origin)));
    return from_cell(script);
}

static Value compile_text(Isolate *iso, UnitGoal goal, Text source, const vt_origin *origin)
{
    TRY(poll_interrupts(iso));
    origin = origin ? origin : &no_origin;
    CompileError error = {0};
    Unit *unit = api_load_unit(&iso->guard, source, goal, origin->cache);
    if (!unit)
        unit = unit_cache_compile(iso, source, goal, &error);
    if (!unit)
        return api_throw_compile_error(iso, &error, source, TRY(name_of(iso, origin)),
                                       origin->line_offset - unit_goal_hidden_lines(goal),
                                       origin->column_offset);
    Value script = TRY(api_adopt_unit(iso, unit, origin));
    ((Script *)as_pointer(script))->line_offset -= unit_goal_hidden_lines(goal);
    return origin->is_eager && !unit_compile_all(&iso->guard, unit) ? throw_guard_failure(iso) : script;
}

static Value compile_string(Isolate *iso, UnitGoal goal, String *source, const vt_origin *origin)
{
    Value script = compile_text(iso, goal, TRY_TEXT(iso, from_cell(source)), origin);
    KEEP_ALIVE(source);
    return script;
}

Value api_compile(Isolate *iso, UnitKind kind, String *source, const vt_origin *origin)
{
    return compile_string(iso, (UnitGoal){.kind = kind}, source, origin);
}

Value api_compile_utf8(Isolate *iso, UnitKind kind, const char *bytes, size_t length, const vt_origin *origin)
{
    if (length <= MAX_STRING_LENGTH && ascii_prefix_length(bytes, length) == length)
        return compile_text(iso, (UnitGoal){.kind = kind}, text_latin1(bytes, length), origin);
    return api_compile(iso, kind, as_string(TRY(string_from_utf8(iso, bytes, length))), origin);
}

vt_script vt_script_compile(vt_isolate *isolate, vt_value source, const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_compile(iso, UNIT_SCRIPT, UNWRAP_STRING(source), origin));
}

vt_script vt_script_compile_utf8(vt_isolate *isolate, const char *bytes, size_t length,
                                 const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, api_compile_utf8(iso, UNIT_SCRIPT, bytes, length, origin));
}

vt_script vt_script_from_unit(vt_isolate *isolate, vt_unit *unit, const vt_origin *origin)
{
    API_ENTER(isolate);
    API_REQUIRE(unit_goal(UNWRAP_UNIT(unit)).kind == UNIT_SCRIPT, "'unit' is not that of a classic script");
    unit_retain((Unit *)unit);
    return api_handle(iso, api_adopt_unit(iso, (Unit *)unit, origin));
}

vt_unit *vt_script_unit(vt_isolate *isolate, vt_script script)
{
    Unit *unit = UNWRAP_SCRIPT(script)->unit;
    unit_retain(unit);
    return (vt_unit *)unit;
}

vt_script vt_script_bind(vt_isolate *isolate, vt_script script)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(script_bind(iso, UNWRAP_SCRIPT(script))));
}

static Value run_top_level(Isolate *iso, Script *script, Environment *environment)
{
    TRY(api_poll_for_script(iso));
    script = script->realm ? script : script_bind(iso, script);
    Code *code = code_new(iso, script, unit_top_level(script->unit));
    return CALL(iso, from_cell(closure_new(iso, code, environment)), VALUE_UNDEFINED);
}

vt_value vt_script_run(vt_isolate *isolate, vt_script script)
{
    API_ENTER_SCRIPT(isolate);
    API_REQUIRE(unit_goal(UNWRAP_SCRIPT(script)->unit).kind == UNIT_SCRIPT,
                "'script' is not a classic script");
    return api_handle(iso, run_top_level(iso, UNWRAP_SCRIPT(script), NULL));
}

// Functions

static Value wrap_body(Isolate *iso, const vt_function_head *head, String *body, UnitGoal *goal)
{
    StringBuilder builder = {.iso = iso};
    builder_append_ascii(&builder, "(function (");
    for (size_t i = 0; i < head->parameter_count; i++) {
        builder_append_ascii(&builder, i ? ", " : "");
        builder_append_string(&builder, UNWRAP_STRING(head->parameters[i]));
    }
    builder_append_ascii(&builder, ")");
    goal->parameters_end = (uint32_t)builder.length;
    builder_append_ascii(&builder, " {\n");
    // A hashbang is a comment only at the very start of a source.
    Text text = TRY_TEXT(iso, from_cell(body));
    bool has_hashbang = text.length >= 2 && text_at(text, 0) == '#' && text_at(text, 1) == '!';
    builder_append_ascii(&builder, has_hashbang ? "//" : "");
    builder_append_text(&builder, text_slice(text, has_hashbang ? 2 : 0, text.length));
    builder_append_ascii(&builder, "\n})");
    KEEP_ALIVE(body);
    return builder_finish(&builder);
}

static Value compile_function(Isolate *iso, String *body, const vt_function_head *head,
                              const vt_origin *origin)
{
    UnitGoal goal = {.kind = UNIT_FUNCTION_BODY, .with_count = (uint32_t)head->scope_count};
    String *source = as_string(TRY(wrap_body(iso, head, body, &goal)));
    Script *script = as_pointer(TRY(compile_string(iso, goal, source, origin)));
    Environment *environment = NULL;
    for (size_t i = 0; i < head->scope_count; i++) {
        environment = environment_new(iso, environment, 1);
        environment->slots[0] = from_cell(UNWRAP_OBJECT(head->scopes[i]));
    }
    return run_top_level(iso, script, environment);
}

vt_value vt_function_compile(vt_isolate *isolate, vt_value body, const vt_function_head *head,
                             const vt_origin *origin)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(
        iso, compile_function(iso, UNWRAP_STRING(body), head ? head : &(vt_function_head){0}, origin));
}

vt_script vt_function_script(vt_isolate *isolate, vt_value function)
{
    API_ENTER(isolate);
    Function *closure = as_object_of(UNWRAP(function), CLASS_Function);
    return closure ? wrap(iso, from_cell(closure_wake(iso, closure)->script)) : NULL;
}

int32_t vt_function_offset(vt_isolate *isolate, vt_value function)
{
    const Function *closure = as_object_of(UNWRAP(function), CLASS_Function);
    return closure ? (int32_t)function_parameters_position(closure->code->info) : -1;
}

// Questions

vt_script vt_script_current(vt_isolate *isolate)
{
    API_ENTER(isolate);
    StackFrame frame;
    if (!innermost_frame(iso, &frame))
        return NULL;
    Script *script = frame.code->script;
    while (script->eval_origin)
        script = script->eval_origin;
    return wrap(iso, from_cell(script));
}

int32_t vt_script_id(vt_isolate *isolate, vt_script script) { return UNWRAP_SCRIPT(script)->id; }

vt_value vt_script_name(vt_isolate *isolate, vt_script script)
{
    return wrap(&api_of(isolate)->engine, UNWRAP_SCRIPT(script)->name);
}

vt_value vt_script_host_data(vt_isolate *isolate, vt_script script)
{
    Value data = UNWRAP_SCRIPT(script)->host_data;
    return wrap(&api_of(isolate)->engine, is_hole(data) ? VALUE_UNDEFINED : data);
}

static Value string_or_undefined(Isolate *iso, Text text)
{
    return text.length ? string_from_text(iso, text) : VALUE_UNDEFINED;
}

vt_value vt_script_source_url(vt_isolate *isolate, vt_script script)
{
    API_ENTER(isolate);
    return api_handle(iso, string_or_undefined(iso, unit_urls(UNWRAP_SCRIPT(script)->unit).source));
}

vt_value vt_script_source_map_url(vt_isolate *isolate, vt_script script)
{
    API_ENTER(isolate);
    return api_handle(iso, string_or_undefined(iso, unit_urls(UNWRAP_SCRIPT(script)->unit).source_map));
}

vt_position vt_script_position(vt_isolate *isolate, vt_script script, uint32_t offset)
{
    const Script *record = UNWRAP_SCRIPT(script);
    LineAndColumn place = script_line_and_column(record, MIN(offset, unit_source(record->unit).length));
    return (vt_position){place.line - 1, place.column - 1};
}
