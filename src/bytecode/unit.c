// unit.c: makes and frees units, and compiles their functions on demand.
//
// Several threads may compile in one unit at once, and none waits: each takes a store of its own, and of two
// that compile the same function the first to publish wins.
#include <stdlib.h>

#include "bytecode/places.h"
#include "bytecode/unit_internal.h"

static Store *take_store(Unit *unit)
{
    for (Store *store = unit->stores; store; store = store->next)
        if (!atomic_exchange(&store->is_taken, true))
            return store;
    Store *store = malloc(sizeof(Store));
    CHECK(store);
    *store = (Store){
        .next = unit->stores, .is_taken = true, .guard = GUARD_UNLIMITED, .arena.guard = &store->guard};
    while (!atomic_compare_exchange_weak(&unit->stores, &store->next, store))
        continue;
    return store;
}

typedef struct {
    Parse parse;
    Unit *unit;
    Store *store;
    ArenaMark mark;
    size_t size_before;
} Compile;

static Compile begin_compile(Guard *guard, Unit *unit)
{
    Store *store = take_store(unit);
    Parse parse = {.guard = guard, .source = unit->source, .lasting = &store->arena};
    return (Compile){parse, unit, store, arena_mark(&store->arena), store->guard.memory_used};
}

static void end_compile(Compile *compile, bool keeps_result)
{
    parse_free(&compile->parse);
    if (!keeps_result)
        arena_rewind(&compile->store->arena, compile->mark);
    compile->unit->size += compile->store->guard.memory_used - compile->size_before;
    compile->store->is_taken = false;
}

static FunctionKind kind_of(FunctionForm form)
{
    switch (form) {
    case FORM_NORMAL: return FUNCTION_NORMAL;
    case FORM_ARROW: return FUNCTION_ARROW;
    case FORM_BASE_CONSTRUCTOR: return FUNCTION_BASE_CONSTRUCTOR;
    case FORM_DERIVED_CONSTRUCTOR: return FUNCTION_DERIVED_CONSTRUCTOR;
    default: return is_top_level_form(form) ? FUNCTION_TOP_LEVEL : FUNCTION_METHOD;
    }
}

UnitFunction *unit_function_new(Arena *lasting, const FunctionNode *node, Text name, ScopeLink outer)
{
    UnitFunction *function = ARENA_NEW(lasting, UnitFunction);
    FunctionInfo *info = &function->info;
    info->name = name;
    info->start = node->start;
    info->end = node->end;
    info->length = (uint16_t)node->traits.length;
    info->kind = kind_of(node->traits.form);
    info->is_strict = node->traits.flags & TRAIT_STRICT;
    info->is_async = node->traits.flags & TRAIT_ASYNC;
    info->is_generator = node->traits.flags & TRAIT_GENERATOR;
    info->has_simple_parameters = node->traits.flags & TRAIT_SIMPLE_PARAMETERS;
    function->traits = node->traits.flags;
    function->summary = node->summary;
    function->outer = outer;
    return function;
}

// How to parse a new unit.
typedef struct {
    FunctionForm form;
    uint32_t parameters_end;
    Unit *caller;
    EvalSite site;
} Goal;

static Unit *allocate_unit(Text source, Unit *caller)
{
    size_t source_size = (size_t)source.length << source.is_wide;
    Unit *unit = malloc(sizeof(Unit) + source_size);
    CHECK(unit);
    *unit = (Unit){.references = 1, .size = sizeof(Unit) + source_size, .caller = caller, .source = source};
    unit->source.chars = source_size ? memcpy(unit + 1, source.chars, source_size) : unit + 1;
    if (caller)
        unit_retain(caller);
    return unit;
}

static Unit *compile_unit(Guard *guard, Text source, Goal goal, CompileError *error)
{
    Unit *unit = allocate_unit(source, goal.caller);
    Compile compile = begin_compile(guard, unit);
    Parse *parse = &compile.parse;
    FunctionNode *node = goal.parameters_end
                             ? parse_dynamic_function(parse, goal.parameters_end)
                             : parse_top_level(parse, goal.form, goal.site.traits, goal.site.scope);
    if (node) {
        unit->module = parse->module;
        unit->enclosing_module = goal.caller ? goal.caller->enclosing_module : unit->module;
        ScopeLink outer = {.scope = goal.site.scope, .is_foreign = true};
        unit->top_level = unit_function_new(parse->lasting, node, text_latin1("", 0), outer);
        unit->top_level->info.bytecode = generate_bytecode(unit, parse, unit->top_level, node);
    }
    *error = parse->error;
    end_compile(&compile, true);
    if (error->status == COMPILE_OK)
        return unit;
    unit_release(unit);
    return NULL;
}

Unit *unit_new(Guard *guard, Text source, UnitKind kind, CompileError *error)
{
    FunctionForm form = kind == UNIT_SCRIPT   ? FORM_SCRIPT
                        : kind == UNIT_MODULE ? FORM_MODULE
                                              : FORM_INDIRECT_EVAL;
    return compile_unit(guard, source, (Goal){.form = form}, error);
}

Unit *unit_new_for_function(Guard *guard, Text source, uint32_t parameters_end, CompileError *error)
{
    return compile_unit(guard, source, (Goal){.parameters_end = parameters_end}, error);
}

Unit *unit_new_for_direct_eval(Guard *guard, Text source, Unit *caller, const EvalSite *site,
                               CompileError *error)
{
    return compile_unit(guard, source, (Goal){.form = FORM_DIRECT_EVAL, .caller = caller, .site = *site},
                        error);
}

const Bytecode *unit_compile_function(Guard *guard, Unit *unit, FunctionInfo *info)
{
    if (info->bytecode)
        return info->bytecode;
    const UnitFunction *function = (UnitFunction *)info;
    Compile compile = begin_compile(guard, unit);
    FunctionNode *node = parse_summarized_function(&compile.parse, function->summary, info->name);
    const Bytecode *bytecode = node ? generate_bytecode(unit, &compile.parse, function, node) : NULL,
                   *none = NULL;
    ASSERT(compile.parse.error.status != COMPILE_SYNTAX_ERROR);
    end_compile(&compile, bytecode && atomic_compare_exchange_strong(&info->bytecode, &none, bytecode));
    return info->bytecode;
}

void unit_retain(Unit *unit) { unit->references++; }

void unit_release(Unit *unit)
{
    while (unit && --unit->references == 0) {
        for (Store *store = unit->stores, *next; store; store = next) {
            next = store->next;
            arena_free(&store->arena);
            free(store);
        }
        Unit *caller = unit->caller;
        free(unit->lines);
        free(unit);
        unit = caller;
    }
}

Text unit_source(const Unit *unit) { return unit->source; }
FunctionInfo *unit_top_level(Unit *unit) { return &unit->top_level->info; }
const ModuleSyntax *unit_module(const Unit *unit) { return unit->module; }
size_t unit_size(const Unit *unit) { return unit->size; }
const EvalSite *bytecode_eval_site(const Bytecode *bytecode, uint32_t index)
{
    return &bytecode->eval_sites[index];
}

uint32_t bytecode_source_position(const Bytecode *bytecode, uint32_t offset)
{
    return places_find(bytecode->places, offset).position;
}

void bytecode_render_operand(Guard *guard, const Unit *unit, const FunctionInfo *function, uint32_t offset,
                             RenderedExpression *out)
{
    Place place = places_find(function->bytecode->places, offset);
    Text text = text_slice(unit->source, place.operand_start,
                           place.offset == offset ? place.operand_end : place.operand_start);
    render_expression(guard, text, ((const UnitFunction *)function)->traits, out);
}
