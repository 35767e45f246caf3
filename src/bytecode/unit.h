// unit.h: a compiled script, module or eval, as the VM sees it.
//
// A unit holds no heap pointer and is reference counted, so any isolate can run it. All that it hands out
// lives as long as it does.
#pragma once

#include "base/guard.h"
#include "base/text.h"
#include "bytecode/opcodes.h"
#include "syntax/compile_error.h"
#include "syntax/module_syntax.h"
#include "syntax/render.h"
#include "syntax/source_urls.h"

typedef struct Unit Unit;
typedef struct FunctionInfo FunctionInfo;

typedef enum {
    CONSTANT_UNDEFINED,
    CONSTANT_NULL,
    CONSTANT_FALSE,
    CONSTANT_TRUE,
    CONSTANT_HOLE,
    CONSTANT_NUMBER,
    CONSTANT_STRING,   // linked to an interned string
    CONSTANT_BIGINT,   // text that BigInt() accepts
    CONSTANT_FUNCTION, // linked to a Code
    CONSTANT_LIST,     // linked to a ValueArray
} ConstantKind;

typedef struct Constant {
    ConstantKind kind;
    uint32_t count; // of a list
    union {
        double number;
        Text text;
        FunctionInfo *function;
        const struct Constant *items;
    };
} Constant;

// Offsets are in units. Inner ranges come before the ranges that enclose them.
typedef struct {
    uint32_t start, end, target;
} ExceptionHandler;

typedef struct Bytecode {
    const CodeUnit *code;
    const Constant *constants;
    const ExceptionHandler *handlers;
    uint32_t length, constant_count, handler_count;
    uint16_t register_count;  // the fixed registers and parameters included
    uint16_t parameter_count; // registers that the caller fills, with undefined if need be
    uint16_t longest_list;    // of any LIST operand
    const struct PlaceTable *places;
    const struct EvalSite *eval_sites;
    uint32_t places_size, eval_site_count;
} Bytecode;

typedef enum {
    FUNCTION_TOP_LEVEL, // script, eval or module code
    FUNCTION_NORMAL,    // declarations and expressions: constructors unless async or generators
    FUNCTION_ARROW,
    FUNCTION_METHOD, // accessors and field initializers too
    FUNCTION_BASE_CONSTRUCTOR,
    FUNCTION_DERIVED_CONSTRUCTOR,
} FunctionKind;

struct FunctionInfo {
    Text name;           // the value of the `name` property
    Text inferred_name;  // for stack traces: "Foo.bar" for a function assigned to Foo.prototype.bar
    uint32_t start, end; // in the source, for toString()
    uint16_t length;     // the value of the `length` property
    uint8_t kind;
    bool is_strict, is_async, is_generator, has_simple_parameters;
    _Atomic(const Bytecode *) bytecode; // null until compiled; written once
};

typedef enum {
    UNIT_SCRIPT,
    UNIT_MODULE,
    UNIT_INDIRECT_EVAL,
    UNIT_DIRECT_EVAL,
    // The source of these two is "(function (...) {...})", and running them gives the function.
    UNIT_DYNAMIC_FUNCTION,
    UNIT_FUNCTION_BODY, // the host gave only the body, which starts on the second line
} UnitKind;

// What a source is compiled as.
typedef struct {
    UnitKind kind;
    uint32_t parameters_end; // of a function, whose parts must each be well formed on their own
    uint32_t with_count;     // environments around the top level, each holding an object as `with` does
} UnitGoal;

static inline int32_t unit_goal_hidden_lines(UnitGoal goal) { return goal.kind == UNIT_FUNCTION_BODY; }

// Each copies the source, checks all of it and compiles its top level. The caller gets one reference; on
// failure it gets null, and `error` says why.
Unit *unit_new_for_goal(Guard *guard, Text source, UnitGoal goal, CompileError *error);
static inline Unit *unit_new(Guard *guard, Text source, UnitKind kind, CompileError *error)
{
    return unit_new_for_goal(guard, source, (UnitGoal){.kind = kind}, error);
}
// For a call of eval in `caller`. The top level runs as a closure over the environment of that call.
Unit *unit_new_for_direct_eval(Guard *guard, Text source, Unit *caller, const struct EvalSite *site,
                               CompileError *error);

// By the index that bytecode passes to ResolveEval.
const struct EvalSite *bytecode_eval_site(const Bytecode *bytecode, uint32_t index);

// Null unless it is a module. Its top level and its hoisted functions run with no environment.
const ModuleSyntax *unit_module(const Unit *unit);
// Bytes, with what has been compiled so far.
size_t unit_size(const Unit *unit);

UnitGoal unit_goal(const Unit *unit);
SourceUrls unit_urls(const Unit *unit);

void unit_retain(Unit *unit);
void unit_release(Unit *unit);
Text unit_source(const Unit *unit);
FunctionInfo *unit_top_level(Unit *unit);

// Compiles the function if nobody has yet. Null if the stack ran out or the guard says to stop.
const Bytecode *unit_compile_function(Guard *guard, Unit *unit, FunctionInfo *function);

// Compiles every function that has no bytecode yet. False on failure.
bool unit_compile_all(Guard *guard, Unit *unit);
// Where its parameters start, which is where debuggers say that a function is.
uint32_t function_parameters_position(const FunctionInfo *function);

// Where in the source an error at this instruction is reported.
uint32_t bytecode_source_position(const Bytecode *bytecode, uint32_t offset);
// What the instruction calls, constructs or iterates, for messages. Empty if unknown.
void bytecode_render_operand(Guard *guard, const Unit *unit, const FunctionInfo *function, uint32_t offset,
                             RenderedExpression *out);

typedef struct {
    uint32_t line, column;         // from zero
    uint32_t line_start, line_end; // without the line break
} SourceLocation;

SourceLocation unit_locate(Unit *unit, uint32_t position);
// The same for a source that has no unit. Takes time in proportion to `position`, and gives up if the guard
// says to stop: poll afterwards.
SourceLocation source_locate(const Guard *guard, Text source, uint32_t position);

void bytecode_print(Unit *unit, const FunctionInfo *function);
