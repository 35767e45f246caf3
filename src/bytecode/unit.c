// unit.c: makes and frees units, and compiles their functions on demand.
//
// Several threads may compile in one unit at once, and none waits: each takes a store of its own, and of two
// that compile the same function the first to publish wins.
#include <stdlib.h>

#include "base/reserve.h"
#include "base/slices.h"
#include "bytecode/places.h"
#include "bytecode/unit_image.h"
#include "bytecode/unit_internal.h"

Store *unit_take_store(Unit *unit)
{
    for (Store *store = unit->stores; store; store = store->next)
        if (!atomic_exchange(&store->is_taken, true))
            return store;
    Store *store = realloc_with_reserve(NULL, sizeof(Store));
    *store = (Store){.next = unit->stores,
                     .is_taken = true,
                     .guard = GUARD_UNLIMITED,
                     .arena = {.guard = &store->guard, .starts_small = true}};
    while (!atomic_compare_exchange_weak(&unit->stores, &store->next, store))
        continue;
    return store;
}

void unit_return_store(Unit *unit, Store *store)
{
    unit->size += store->guard.memory_used - store->counted;
    store->counted = store->guard.memory_used;
    store->is_taken = false;
}

typedef struct {
    Parse parse;
    Unit *unit;
    Store *store;
    ArenaMark mark;

} Compile;

static Compile begin_compile(Guard *guard, Unit *unit)
{
    Store *store = unit_take_store(unit);
    Parse parse = {.guard = guard, .source = unit->source, .lasting = &store->arena};
    return (Compile){parse, unit, store, arena_mark(&store->arena)};
}

static void end_compile(Compile *compile, bool keeps_result)
{
    parse_free(&compile->parse);
    if (!keeps_result)
        arena_rewind(&compile->store->arena, compile->mark);
    unit_return_store(compile->unit, compile->store);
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

void unit_function_set_traits(UnitFunction *function, uint16_t traits)
{
    function->traits = traits;
    function->info.is_strict = traits & TRAIT_STRICT;
    function->info.is_async = traits & TRAIT_ASYNC;
    function->info.is_generator = traits & TRAIT_GENERATOR;
    function->info.has_simple_parameters = traits & TRAIT_SIMPLE_PARAMETERS;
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
    unit_function_set_traits(function, node->traits.flags);
    function->parameters_position = node->summary ? node->summary->start : node->start;
    function->summary = node->summary;
    function->outer = outer;
    return function;
}

Unit *unit_allocate(Guard *guard, Text source, UnitGoal goal)
{
    bool is_wide = source.is_wide && !text_fits_latin1(source);
    size_t size = sizeof(Unit) + ((size_t)source.length << is_wide);
    Unit *unit = NULL;
    if (source.length <= SLICE_LENGTH) {
        unit = realloc_with_reserve(NULL, size);
    } else if (guard_try_charge(guard, size)) {
        guard_refund(guard, size); // whoever keeps the unit counts it
        unit = malloc(size);
    }
    if (!unit || !copy_text_in_slices(guard, unit + 1, is_wide, source)) {
        free(unit);
        guard_note_refusal(guard);
        return NULL;
    }
    *unit =
        (Unit){.references = 1, .size = size, .source = {{unit + 1}, source.length, is_wide}, .goal = goal};
    // Whoever asks for a line later cannot fail, and so cannot be stopped.
    enum { MAX_LENGTH_WITH_LAZY_LINES = 12 << 20 };
    if (source.length > MAX_LENGTH_WITH_LAZY_LINES && !unit_line_table(guard, unit)) {
        free(unit);
        guard_note_refusal(guard);
        return NULL;
    }
    return unit;
}

static FunctionNode *parse_unit(Parse *parse, UnitGoal goal, EvalSite site)
{
    static const FunctionForm forms[] = {[UNIT_SCRIPT] = FORM_SCRIPT,
                                         [UNIT_MODULE] = FORM_MODULE,
                                         [UNIT_INDIRECT_EVAL] = FORM_INDIRECT_EVAL,
                                         [UNIT_DIRECT_EVAL] = FORM_DIRECT_EVAL};
    return goal.kind >= UNIT_DYNAMIC_FUNCTION
               ? parse_dynamic_function(parse, goal.parameters_end)
               : parse_top_level(parse, forms[goal.kind], site.traits, site.scope);
}

// Takes over `unit`, which may be null.
static Unit *compile_unit(Guard *guard, Unit *unit, EvalSite site, CompileError *error)
{
    if (!unit) {
        *error = (CompileError){.status = COMPILE_STOPPED};
        return NULL;
    }
    size_t source_size = unit->size;
    guard_charge(guard, source_size);
    Compile compile = begin_compile(guard, unit);
    Parse *parse = &compile.parse;
    FunctionNode *node = parse_unit(parse, unit->goal, site);
    if (node) {
        unit->urls = parse->urls;
        unit->module = parse->module;
        unit->enclosing_module = unit->caller ? unit->caller->enclosing_module : unit->module;
        ScopeLink outer = {.scope = site.scope, .is_foreign = true};
        const Scope with = {.kind = SCOPE_WITH, .is_dynamic = true, .slot_count = 1};
        for (uint32_t i = 0; i < unit->goal.with_count; i++)
            outer.scope = scope_info_new(parse->lasting, &with, outer, unit->source);
        unit->top_level = unit_function_new(parse->lasting, node, text_latin1("", 0), outer);
        unit->top_level->info.bytecode = generate_bytecode(unit, parse, unit->top_level, node);
    }
    *error = parse->error;
    end_compile(&compile, true);
    guard_refund(guard, source_size);
    if (error->status == COMPILE_OK)
        return unit;
    unit_release(unit);
    return NULL;
}

Unit *unit_new_for_goal(Guard *guard, Text source, UnitGoal goal, CompileError *error)
{
    return compile_unit(guard, unit_allocate(guard, source, goal), (EvalSite){0}, error);
}

Unit *unit_new_for_direct_eval(Guard *guard, Text source, Unit *caller, const EvalSite *site,
                               CompileError *error)
{
    Unit *unit = unit_allocate(guard, source, (UnitGoal){.kind = UNIT_DIRECT_EVAL});
    if (unit)
        unit_retain(unit->caller = caller);
    return compile_unit(guard, unit, *site, error);
}

const Bytecode *unit_compile_function(Guard *guard, Unit *unit, FunctionInfo *info)
{
    if (info->bytecode)
        return info->bytecode;
    const UnitFunction *function = (UnitFunction *)info;
    if (unit->image)
        return unit_image_bytecode(guard, unit, info);
    Compile compile = begin_compile(guard, unit);
    FunctionNode *node = parse_summarized_function(&compile.parse, function->summary, info->name);
    const Bytecode *bytecode = node ? generate_bytecode(unit, &compile.parse, function, node) : NULL,
                   *none = NULL;
    ASSERT(compile.parse.error.status != COMPILE_SYNTAX_ERROR);
    end_compile(&compile, bytecode && atomic_compare_exchange_strong(&info->bytecode, &none, bytecode));
    return info->bytecode;
}

bool unit_compile_all(Guard *guard, Unit *unit)
{
    VECTOR(FunctionInfo *) pending = {0};
    VECTOR_PUSH(guard, &pending, unit_top_level(unit));
    for (uint32_t i = 0; unit->module && i < unit->module->variables.count; i++)
        if (unit->module->variables.items[i].function)
            VECTOR_PUSH(guard, &pending, unit->module->variables.items[i].function);
    const Bytecode *bytecode;
    do {
        bytecode = unit_compile_function(guard, unit, VECTOR_POP(&pending));
        for (uint32_t i = 0; bytecode && i < bytecode->constant_count; i++)
            if (bytecode->constants[i].kind == CONSTANT_FUNCTION)
                VECTOR_PUSH(guard, &pending, bytecode->constants[i].function);
    } while (bytecode && pending.count);
    VECTOR_FREE(guard, &pending);
    return bytecode;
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
        unit_image_free(unit->image);
        free(unit->lines);
        free(unit);
        unit = caller;
    }
}

Text unit_source(const Unit *unit) { return unit->source; }
FunctionInfo *unit_top_level(Unit *unit) { return &unit->top_level->info; }
const ModuleSyntax *unit_module(const Unit *unit) { return unit->module; }
UnitGoal unit_goal(const Unit *unit) { return unit->goal; }
SourceUrls unit_urls(const Unit *unit) { return unit->urls; }
uint32_t function_parameters_position(const FunctionInfo *function)
{
    return ((const UnitFunction *)function)->parameters_position;
}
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
