// unit_internal.h: what a unit keeps in order to compile its functions later.
#pragma once

#include "bytecode/unit.h"
#include "syntax/parser.h"

// Every FunctionInfo is the start of one of these.
typedef struct {
    FunctionInfo info;
    uint16_t traits;
    uint32_t parameters_position;
    union {
        const FunctionSummary *summary;
        uint32_t bytecode_record; // in a unit that has an image
    };
    ScopeLink outer;
} UnitFunction;

// A call that may be a direct eval.
typedef struct EvalSite {
    const ScopeInfo *scope;
    uint16_t traits;
} EvalSite;

// Memory that lasts as long as the unit. One compile at a time owns it.
typedef struct Store {
    struct Store *next;
    atomic_bool is_taken;
    size_t counted; // how much of its memory the unit's size includes
    Guard guard;
    Arena arena;
} Store;

typedef struct {
    uint32_t start, line;
} LineMark;

typedef struct {
    uint32_t count;
    LineMark marks[];
} LineTable;

struct Unit {
    atomic_size_t references, size;
    Unit *caller; // of a direct eval, whose scopes it describes
    Text source;
    UnitGoal goal;
    SourceUrls urls;
    UnitFunction *top_level;
    const ModuleSyntax *module;
    const ModuleSyntax *enclosing_module; // its own or its caller's
    struct UnitImage *image;              // null unless it comes from a snapshot
    _Atomic(Store *) stores;
    _Atomic(LineTable *) lines; // null until needed
};

// Null if there is no memory for it, or the guard says to stop.
const LineTable *unit_line_table(const Guard *guard, Unit *unit);

// A unit with only a copy of its source.
// Null if the source does not fit, or copying it was cut short. The guard then says to stop.
Unit *unit_allocate(Guard *guard, Text source, UnitGoal goal);
Store *unit_take_store(Unit *unit);
void unit_return_store(Unit *unit, Store *store);

void unit_function_set_traits(UnitFunction *function, uint16_t traits);
// The function that `node` stands for, still without bytecode.
UnitFunction *unit_function_new(Arena *lasting, const FunctionNode *node, Text name, ScopeLink outer);

// Generates `node`, and the inner functions whose trees were kept. Null on failure, which `parse` describes.
const Bytecode *generate_bytecode(const Unit *unit, Parse *parse, const UnitFunction *function,
                                  FunctionNode *node);
