// compile.c: eval and the Function constructors, from text to a closure.
//
// Text that one call site compiles again and again is cached, with its feedback and machine code. The cache
// is dropped at each full collection, so that it keeps no realm alive.
#include "vm/compile.h"

#include "base/text_search.h"
#include "vm/execution.h"
#include "vm/string_builder.h"
#include "vm/unit_cache.h"

typedef struct {
    String *source;
    UnitGoal goal;
    Code *caller;                 // null if no script is running
    uint32_t site;                // in `caller`: the index of a direct eval, or else the call's offset
    const struct EvalSite *scope; // of a direct eval
} Request;

// An entry gets its code when its hash comes up a second time. `site` and `hash` are int32s.
typedef struct {
    Value hash, site, code;
} CacheEntry;

// Each hash has a set of entries, with the newest first.
enum { CACHE_SETS = 64, CACHE_WAYS = 4 };

static Request request_from_frame(Isolate *iso, String *source, UnitGoal goal)
{
    StackFrame frame;
    bool has_frame = innermost_frame(iso, &frame);
    return (Request){source, goal, has_frame ? frame.code : NULL, has_frame ? frame.offset : 0, NULL};
}

static bool answers(const Isolate *iso, const CacheEntry *entry, const Request *request)
{
    if (is_hole(entry->code) || (uint32_t)as_int(entry->site) != request->site)
        return false;
    const Script *script = ((const Code *)as_pointer(entry->code))->script;
    UnitGoal goal = unit_goal(script->unit);
    return script->realm == iso->realm && script->eval_caller == request->caller &&
           goal.kind == request->goal.kind && goal.parameters_end == request->goal.parameters_end &&
           text_equals(unit_source(script->unit), flat_text(request->source));
}

// Gives a Code.
static Value compile_anew(Isolate *iso, const Request *request)
{
    CompileError error;
    Text text = flat_text(request->source);
    Unit *unit = request->scope ? unit_new_for_direct_eval(&iso->guard, text, request->caller->script->unit,
                                                           request->scope, &error)
                                : unit_cache_compile(iso, text, request->goal, &error);
    KEEP_ALIVE(request->source);
    if (!unit)
        return error.status == COMPILE_SYNTAX_ERROR ? throw_syntax_error(iso, "%s", error.message)
                                                    : throw_guard_failure(iso);
    Script *script = script_new(iso, unit, VALUE_UNDEFINED);
    StackFrame frame;
    if (innermost_frame(iso, &frame)) {
        STORE(iso, script, eval_origin, frame.code->script);
        STORE(iso, script, eval_caller, frame.code);
        script->eval_position = frame_source_position(&frame);
    }
    if (request->scope)
        STORE(iso, script, module_scope, request->caller->script->module_scope);
    return from_cell(code_new(iso, script, unit_top_level(unit)));
}

static Value find_or_compile(Isolate *iso, const Request *request)
{
    enum { MAX_CACHED_LENGTH = 1 << 16 };
    if (string_length(request->source) > MAX_CACHED_LENGTH)
        return compile_anew(iso, request);
    if (is_hole(iso->roots[ROOT_eval_cache]))
        iso->roots[ROOT_eval_cache] =
            from_cell(value_array_new(iso, CACHE_SETS * sizeof(CacheEntry[CACHE_WAYS]) / sizeof(Value)));
    ValueArray *cache = as_pointer(iso->roots[ROOT_eval_cache]);
    uint32_t hash = string_hash(request->source) + request->site;
    CacheEntry *set = (CacheEntry *)cache->items + (size_t)(hash % CACHE_SETS) * CACHE_WAYS, *entry = set;
    while (entry < set + CACHE_WAYS - 1 && !same_bits(entry->hash, from_int((int32_t)hash)))
        entry++;
    bool is_repeated = same_bits(entry->hash, from_int((int32_t)hash));
    if (is_repeated && answers(iso, entry, request))
        return entry->code;
    Value code = TRY(compile_anew(iso, request));
    for (; entry > set; entry--) {
        *entry = entry[-1];
        store_value(iso, cache, &entry->code, entry->code);
    }
    *entry = (CacheEntry){from_int((int32_t)hash), from_int((int32_t)request->site), VALUE_HOLE};
    // Each evaluation of a tagged template has its own template object, which its code would keep.
    if (is_repeated && text_find_unit(flat_text(request->source), '`', 0) == TEXT_NOT_FOUND)
        store_value(iso, cache, &entry->code, code);
    return code;
}

static Value compile(Isolate *iso, Request request, Environment *environment)
{
    if (iso->realm->forbids_eval)
        return throw_error(iso, ERROR_EVAL, "Code generation from strings disallowed for this context");
    TRY(string_flatten(iso, request.source));
    return from_cell(closure_new(iso, as_pointer(TRY(find_or_compile(iso, &request))), environment));
}

Value compile_indirect_eval(Isolate *iso, String *source)
{
    return compile(iso, request_from_frame(iso, source, (UnitGoal){.kind = UNIT_INDIRECT_EVAL}), NULL);
}

Value compile_direct_eval(Isolate *iso, String *source, const Function *caller, uint32_t site,
                          Environment *environment)
{
    const struct EvalSite *scope = bytecode_eval_site(caller->code->info->bytecode, site);
    return compile(iso, (Request){source, {.kind = UNIT_DIRECT_EVAL}, caller->code, site, scope},
                   environment);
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
    Request request = request_from_frame(iso, as_string(TRY(builder_finish(&builder))), goal);
    return CALL(iso, TRY(compile(iso, request, NULL)), VALUE_UNDEFINED);
}
