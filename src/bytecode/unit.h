// unit.h: a compiled script, module or eval, as the VM sees it.
//
// A unit holds no heap pointer and is reference counted, so any isolate can run it. All that it hands out
// lives as long as it does.
#pragma once

#include "base/guard.h"
#include "base/text.h"
#include "bytecode/opcodes.h"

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
    uint32_t start, end; // in the source, for toString()
    uint16_t length;     // the value of the `length` property
    uint8_t kind;
    bool is_strict, is_async, is_generator, has_simple_parameters;
    _Atomic(const Bytecode *) bytecode; // null until compiled; written once
};

void unit_retain(Unit *unit);
void unit_release(Unit *unit);
Text unit_source(const Unit *unit);
FunctionInfo *unit_top_level(Unit *unit);

// Compiles the function if nobody has yet. Null if the stack ran out or the guard says to stop.
const Bytecode *unit_compile_function(Guard *guard, Unit *unit, FunctionInfo *function);

// Where in the source an error at this instruction is reported.
uint32_t bytecode_source_position(const Bytecode *bytecode, uint32_t offset);
// The source of what the instruction calls, constructs or iterates, for messages. Empty if unknown.
Text bytecode_operand_text(const Unit *unit, const Bytecode *bytecode, uint32_t offset);

typedef struct {
    uint32_t line, column;         // from zero
    uint32_t line_start, line_end; // without the line break
} SourceLocation;

SourceLocation unit_locate(Unit *unit, uint32_t position);

void bytecode_print(Unit *unit, const FunctionInfo *function);
