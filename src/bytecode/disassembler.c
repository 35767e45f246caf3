// disassembler.c: prints bytecode, from the table of opcodes.
#include <stdio.h>

#include "base/number_text.h"
#include "bytecode/runtime_calls.h"
#include "bytecode/unit.h"
#include "unicode/utf.h"

enum { LONGEST_TEXT = 60, LONGEST_LIST = 8 };

#define AS_NAME(name, ...) #name,
static const char *const opcode_names[] = {OPCODES(AS_NAME)};
static const char *const runtime_call_names[] = {RUNTIME_CALLS(AS_NAME)};

static void print_text(Text text)
{
    char bytes[LONGEST_TEXT];
    uint32_t units_read;
    size_t size = text_to_utf8(text, bytes, sizeof bytes, &units_read);
    for (size_t i = 0; i < size; i++)
        putchar((uint8_t)bytes[i] < ' ' ? ' ' : bytes[i]);
    if (units_read < text.length)
        printf("...");
}

static void print_constant(const Constant *constant)
{
    static const char *const oddballs[] = {"undefined", "null", "false", "true", "hole"};
    char digits[NUMBER_TEXT_SIZE];
    switch (constant->kind) {
    case CONSTANT_NUMBER: printf("%.*s", (int)format_number(constant->number, digits), digits); break;
    case CONSTANT_STRING:
        putchar('"');
        print_text(constant->text);
        putchar('"');
        break;
    case CONSTANT_BIGINT:
        print_text(constant->text);
        putchar('n');
        break;
    case CONSTANT_FUNCTION:
        printf("function ");
        print_text(constant->function->name);
        break;
    case CONSTANT_LIST:
        putchar('[');
        for (uint32_t i = 0; i < MIN(constant->count, LONGEST_LIST); i++) {
            printf("%s", i ? ", " : "");
            print_constant(&constant->items[i]);
        }
        printf("%s]", constant->count > LONGEST_LIST ? ", ..." : "");
        break;
    default: printf("%s", oddballs[constant->kind]);
    }
}

static void print_register(int32_t index)
{
    static const char *const fixed[] = {"environment", "new.target", "callee", "this"};
    if (index < REG_FIRST_PARAMETER)
        printf("%s", fixed[index]);
    else
        printf("r%d", index);
}

static void print_items(const CodeUnit *pc, uint32_t offset, Role role, int32_t count)
{
    putchar('(');
    for (ptrdiff_t i = 0; i < count; i++) {
        printf("%s", i ? ", " : "");
        if (role == ROLE_LIST)
            print_register(instruction_items(pc)[i]);
        else
            printf("@%u", offset + (uint32_t)read_int32(instruction_items(pc) + 2 * i));
    }
    putchar(')');
}

static void print_instruction(const Bytecode *bytecode, uint32_t offset)
{
    const CodeUnit *pc = bytecode->code + offset;
    Opcode op = instruction_opcode(pc);
    printf("%6u  %s", offset, opcode_names[op]);
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Role role = op_info[op].role[i];
        if (role == ROLE_NONE || role == ROLE_KEYED || role == ROLE_SITE || role == ROLE_SLOT)
            continue;
        int32_t operand = instruction_operand(pc, i);
        printf("%s", i ? ", " : " ");
        if (role == ROLE_DEF || role == ROLE_USE)
            print_register(operand);
        else if (role == ROLE_LABEL)
            printf("@%u", offset + (uint32_t)operand);
        else if (role == ROLE_LIST || role == ROLE_TABLE)
            print_items(pc, offset, role, operand);
        else if (role >= ROLE_CONST)
            print_constant(&bytecode->constants[operand]);
        else if (op == OP_CallRuntime)
            printf("%s", runtime_call_names[operand]);
        else
            printf("%d", operand);
    }
    putchar('\n');
}

static void print_source_line(Unit *unit, SourceLocation place)
{
    Text source = unit_source(unit);
    uint32_t start = place.line_start;
    while (start < place.line_end && text_at(source, start) <= ' ')
        start++;
    printf("; %u: ", place.line + 1);
    print_text(text_slice(source, start, place.line_end));
    putchar('\n');
}

void bytecode_print(Unit *unit, const FunctionInfo *function)
{
    const Bytecode *bytecode = function->bytecode;
    printf("%s", function->kind == FUNCTION_TOP_LEVEL ? "top level" : "function ");
    print_text(function->name);
    printf(" (line %u): %u parameters, %u registers\n", unit_locate(unit, function->start).line + 1,
           bytecode->parameter_count, bytecode->register_count);
    uint32_t shown_line = UINT32_MAX;
    for (uint32_t offset = 0; offset < bytecode->length;
         offset += instruction_length(bytecode->code + offset)) {
        SourceLocation place = unit_locate(unit, bytecode_source_position(bytecode, offset));
        if (place.line != shown_line)
            print_source_line(unit, place);
        shown_line = place.line;
        print_instruction(bytecode, offset);
    }
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        ExceptionHandler handler = bytecode->handlers[i];
        printf("  catch from @%u to @%u at @%u\n", handler.start, handler.end, handler.target);
    }
}
