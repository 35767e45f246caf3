// opcodes.h: the instruction set, declared once.
//
// An instruction is a run of 16-bit units. The first holds the opcode in its low byte; its high byte holds
// INSTRUCTION_STRICT and, in a linked copy, feedback. Operands follow in the order of the table.
//
// Invariants:
// - An instruction reads all its operands before it writes, and writes nothing if it throws.
// - Registers start with no value, apart from the fixed ones and the parameters. No path reads one first.
// - Control flow is reducible, and a jump backwards goes to a loop header. That jump polls for interrupts.
// - A hole reaches only moves, scoped stores, CheckInitialized, hole tests, NewArray, AppendElement and
//   runtime calls.
// - There is no wide form. Variables that do not fit in registers live in environments.
#pragma once

#include <string.h>

#include "base/compiler.h"

typedef uint16_t CodeUnit;

// Set on entry. Bytecode never writes the first three. It writes REG_THIS only by CoerceThis: in a derived
// constructor `this` is an ordinary variable. Arrows and eval reach all these through captured variables.
enum { REG_ENVIRONMENT, REG_NEW_TARGET, REG_CALLEE, REG_THIS, REG_FIRST_PARAMETER };

// Leaves room in a 16-bit operand for the outgoing arguments above the registers.
enum { MAX_REGISTERS = 60000, MAX_LIST_OPERANDS = 4096, MAX_CONCATENATED = 16 };

// On stores and deletions in strict code.
enum { INSTRUCTION_STRICT = 0x8000 };

typedef enum {
    // One unit each.
    ROLE_NONE, // (no units)
    ROLE_DEF,  // register written
    ROLE_USE,  // register read
    ROLE_U16,
    // Two units each.
    ROLE_INT,
    ROLE_LABEL, // distance in units from the start of this instruction
    // Linking rewrites these to the distance in bytes from the instruction to its data.
    ROLE_CONST,  // index of a constant
    ROLE_PROP,   // index of a name that is no array index; gets a property cache
    ROLE_KEYED,  // zero; gets a property cache with no fixed name
    ROLE_GLOBAL, // index of a name; gets a binding cache
    ROLE_SITE,   // zero; gets one weak word
    ROLE_SLOT,   // zero; gets one strong word
    // Always last: a count, then that many items.
    ROLE_LIST,  // registers read, one unit each
    ROLE_TABLE, // labels, two units each
} Role;

typedef enum {
    TYPEOF_UNDEFINED,
    TYPEOF_OBJECT,
    TYPEOF_BOOLEAN,
    TYPEOF_NUMBER,
    TYPEOF_STRING,
    TYPEOF_SYMBOL,
    TYPEOF_BIGINT,
    TYPEOF_FUNCTION,
} TypeOf;

// Whether control can reach the next instruction, and whether the instruction can throw.
enum { FLOW_PURE = 0, FLOW_THROWS = 1, FLOW_ENDS = 2, FLOW_RAISES = FLOW_THROWS | FLOW_ENDS };

// clang-format off
#define OPCODES(X) \
    X(Move,                  PURE,   DEF, USE, NONE, NONE, NONE) \
    X(LoadInt,               PURE,   DEF, INT, NONE, NONE, NONE) \
    X(LoadConstant,          PURE,   DEF, CONST, NONE, NONE, NONE) \
    X(LoadUndefined,         PURE,   DEF, NONE, NONE, NONE, NONE) \
    X(LoadNull,              PURE,   DEF, NONE, NONE, NONE, NONE) \
    X(LoadTrue,              PURE,   DEF, NONE, NONE, NONE, NONE) \
    X(LoadFalse,             PURE,   DEF, NONE, NONE, NONE, NONE) \
    X(LoadHole,              PURE,   DEF, NONE, NONE, NONE, NONE) \
    /* value, name: a ReferenceError for a hole. The name "this" gives the message about super(). */ \
    X(CheckInitialized,      THROWS, USE, CONST, NONE, NONE, NONE) \
    /* REG_THIS, REG_THIS: the receiver of a sloppy function */ \
    X(CoerceThis,            PURE,   DEF, USE, NONE, NONE, NONE) \
    /* parent, slot count, how many leading slots are undefined; the rest are holes */ \
    X(NewEnvironment,        PURE,   DEF, USE, INT, INT, NONE) \
    X(CopyEnvironment,       PURE,   DEF, USE, NONE, NONE, NONE) \
    /* environment, hops to parents, slot */ \
    X(GetScoped,             PURE,   DEF, USE, U16, INT, NONE) \
    /* The same, for a slot that never changes once it holds something other than a hole or undefined. */ \
    X(GetScopedConstant,     PURE,   DEF, USE, U16, INT, NONE) \
    /* environment, hops, slot, value */ \
    X(SetScoped,             PURE,   USE, U16, INT, USE, NONE) \
    /* A global is looked up in the module's scope, the realm's lexical scope, then the global object. */ \
    /* These check for holes and constants. InitGlobal initializes a let, const, class or module variable. */ \
    X(GetGlobal,             THROWS, DEF, GLOBAL, NONE, NONE, NONE) \
    X(GetGlobalOrUndefined,  THROWS, DEF, GLOBAL, NONE, NONE, NONE) \
    X(SetGlobal,             THROWS, USE, GLOBAL, NONE, NONE, NONE) \
    X(InitGlobal,            PURE,   USE, GLOBAL, NONE, NONE, NONE) \
    X(GetProperty,           THROWS, DEF, USE, PROP, NONE, NONE) \
    /* GetProperty, tuned for a result that is about to be called, and for the name "length" */ \
    X(GetMethod,             THROWS, DEF, USE, PROP, NONE, NONE) \
    X(GetLength,             THROWS, DEF, USE, PROP, NONE, NONE) \
    /* object, value. Define is CreateDataPropertyOrThrow. */ \
    X(SetProperty,           THROWS, USE, USE, PROP, NONE, NONE) \
    X(DefineProperty,        THROWS, USE, USE, PROP, NONE, NONE) \
    /* object, key, value. These convert the key. */ \
    X(GetElement,            THROWS, DEF, USE, USE, KEYED, NONE) \
    X(SetElement,            THROWS, USE, USE, USE, KEYED, NONE) \
    X(DefineElement,         THROWS, USE, USE, USE, KEYED, NONE) \
    X(Delete,                THROWS, DEF, USE, USE, NONE, NONE) \
    /* object, private symbol, value. Get and Set throw if it is absent, Define if it is present. */ \
    /* A class with private methods defines a brand, which GetPrivate then checks. */ \
    X(GetPrivate,            THROWS, DEF, USE, USE, KEYED, NONE) \
    X(SetPrivate,            THROWS, USE, USE, USE, KEYED, NONE) \
    X(DefinePrivate,         THROWS, USE, USE, USE, KEYED, NONE) \
    /* the object where the look-up starts, key, receiver */ \
    X(GetSuper,              THROWS, DEF, USE, USE, USE, KEYED) \
    /* key or private symbol, object */ \
    X(In,                    THROWS, DEF, USE, USE, KEYED, NONE) \
    X(InstanceOf,            THROWS, DEF, USE, USE, KEYED, NONE) \
    X(Add,                   THROWS, DEF, USE, USE, NONE, NONE) \
    X(Subtract,              THROWS, DEF, USE, USE, NONE, NONE) \
    X(Multiply,              THROWS, DEF, USE, USE, NONE, NONE) \
    X(Divide,                THROWS, DEF, USE, USE, NONE, NONE) \
    X(Remainder,             THROWS, DEF, USE, USE, NONE, NONE) \
    X(Power,                 THROWS, DEF, USE, USE, NONE, NONE) \
    X(BitAnd,                THROWS, DEF, USE, USE, NONE, NONE) \
    X(BitOr,                 THROWS, DEF, USE, USE, NONE, NONE) \
    X(BitXor,                THROWS, DEF, USE, USE, NONE, NONE) \
    X(ShiftLeft,             THROWS, DEF, USE, USE, NONE, NONE) \
    X(ShiftRight,            THROWS, DEF, USE, USE, NONE, NONE) \
    X(ShiftRightUnsigned,    THROWS, DEF, USE, USE, NONE, NONE) \
    /* The same with a constant right side. ++ and -- use Increment and Decrement, which take BigInts. */ \
    X(AddInt,                THROWS, DEF, USE, INT, NONE, NONE) \
    X(SubtractInt,           THROWS, DEF, USE, INT, NONE, NONE) \
    X(MultiplyInt,           THROWS, DEF, USE, INT, NONE, NONE) \
    X(BitAndInt,             THROWS, DEF, USE, INT, NONE, NONE) \
    X(BitOrInt,              THROWS, DEF, USE, INT, NONE, NONE) \
    X(BitXorInt,             THROWS, DEF, USE, INT, NONE, NONE) \
    X(ShiftLeftInt,          THROWS, DEF, USE, INT, NONE, NONE) \
    X(ShiftRightInt,         THROWS, DEF, USE, INT, NONE, NONE) \
    X(ShiftRightUnsignedInt, THROWS, DEF, USE, INT, NONE, NONE) \
    X(Increment,             THROWS, DEF, USE, NONE, NONE, NONE) \
    X(Decrement,             THROWS, DEF, USE, NONE, NONE, NONE) \
    X(Negate,                THROWS, DEF, USE, NONE, NONE, NONE) \
    X(BitNot,                THROWS, DEF, USE, NONE, NONE, NONE) \
    X(ToNumber,              THROWS, DEF, USE, NONE, NONE, NONE) \
    X(ToNumeric,             THROWS, DEF, USE, NONE, NONE, NONE) \
    X(ToString,              THROWS, DEF, USE, NONE, NONE, NONE) \
    /* Converts objects only: converting a primitive again later cannot be observed. */ \
    /* The third operand is the object. If that is nullish the key stays as it is, since the access throws. */ \
    X(ToKey,                 THROWS, DEF, USE, USE, NONE, NONE) \
    X(Not,                   PURE,   DEF, USE, NONE, NONE, NONE) \
    X(TypeOf,                PURE,   DEF, USE, NONE, NONE, NONE) \
    /* strings, at most MAX_CONCATENATED */ \
    X(Concatenate,           THROWS, DEF, LIST, NONE, NONE, NONE) \
    X(Equal,                 THROWS, DEF, USE, USE, NONE, NONE) \
    X(NotEqual,              THROWS, DEF, USE, USE, NONE, NONE) \
    X(StrictEqual,           THROWS, DEF, USE, USE, NONE, NONE) \
    X(StrictNotEqual,        THROWS, DEF, USE, USE, NONE, NONE) \
    X(Less,                  THROWS, DEF, USE, USE, NONE, NONE) \
    X(LessEqual,             THROWS, DEF, USE, USE, NONE, NONE) \
    X(Greater,               THROWS, DEF, USE, USE, NONE, NONE) \
    X(GreaterEqual,          THROWS, DEF, USE, USE, NONE, NONE) \
    X(Jump,                  ENDS,   LABEL, NONE, NONE, NONE, NONE) \
    /* Conditional jumps come in pairs: the second is the negation of the first. */ \
    X(JumpIfTrue,            PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfFalse,           PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfUndefined,       PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNotUndefined,    PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNull,            PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNotNull,         PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNullish,         PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNotNullish,      PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfHole,            PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNotHole,         PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfObject,          PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfNotObject,       PURE,   USE, LABEL, NONE, NONE, NONE) \
    X(JumpIfTypeOf,          PURE,   USE, U16, LABEL, NONE, NONE) \
    X(JumpIfNotTypeOf,       PURE,   USE, U16, LABEL, NONE, NONE) \
    X(JumpIfEqual,           THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotEqual,        THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfStrictEqual,     THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotStrictEqual,  THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfLess,            THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotLess,         THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfLessEqual,       THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotLessEqual,    THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfGreater,         THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotGreater,      THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfGreaterEqual,    THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfNotGreaterEqual, THROWS, USE, USE, LABEL, NONE, NONE) \
    X(JumpIfEqualInt,           THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotEqualInt,        THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfStrictEqualInt,     PURE,   USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotStrictEqualInt,  PURE,   USE, INT, LABEL, NONE, NONE) \
    X(JumpIfLessInt,            THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotLessInt,         THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfLessEqualInt,       THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotLessEqualInt,    THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfGreaterInt,         THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotGreaterInt,      THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfGreaterEqualInt,    THROWS, USE, INT, LABEL, NONE, NONE) \
    X(JumpIfNotGreaterEqualInt, THROWS, USE, INT, LABEL, NONE, NONE) \
    /* Jumps unless the value is an array whose iteration nobody can tell from reading its elements. */ \
    X(JumpIfNotPlainArray,   PURE,   USE, LABEL, NONE, NONE, NONE) \
    /* Jumps for a function with bytecode: for-of calls such a `next` itself, where it can be inlined. */ \
    X(JumpIfScriptFunction,  PURE,   USE, LABEL, NONE, NONE, NONE) \
    /* value, the first case, forward labels. Goes on if the value is no number in the table. */ \
    X(Switch,                PURE,   USE, INT, TABLE, NONE, NONE) \
    /* function, environment */ \
    X(NewClosure,            PURE,   DEF, CONST, USE, NONE, NONE) \
    /* a list of distinct names that are no array indices, room for how many more, the values (at most 64) */ \
    X(NewObject,             PURE,   DEF, CONST, U16, SLOT, LIST) \
    X(NewArray,              PURE,   DEF, LIST, NONE, NONE, NONE) \
    /* a list of primitive constants */ \
    X(NewConstantArray,      THROWS, DEF, CONST, NONE, NONE, NONE) \
    /* an array literal under construction; a value or hole, or an iterable */ \
    X(AppendElement,         THROWS, USE, USE, NONE, NONE, NONE) \
    X(AppendSpread,          THROWS, USE, USE, NONE, NONE, NONE) \
    /* pattern, flags as text */ \
    X(NewRegExp,             THROWS, DEF, CONST, CONST, SLOT, NONE) \
    /* a list of the cooked strings, then the raw ones */ \
    X(GetTemplateObject,     THROWS, DEF, CONST, SLOT, NONE, NONE) \
    /* These six read the call's arguments, so no parameter register may have been written before. */ \
    /* NewArguments is unmapped, with the `callee` that suits the function. */ \
    X(NewArguments,          THROWS, DEF, NONE, NONE, NONE, NONE) \
    /* environment, a list with each parameter's slot in it, or -1 */ \
    X(NewMappedArguments,    THROWS, DEF, USE, CONST, NONE, NONE) \
    /* the index of the first argument to take */ \
    X(NewRestArray,          THROWS, DEF, U16, NONE, NONE, NONE) \
    /* For functions that only read `arguments.length` and `arguments[key]`, and need no object. */ \
    X(ArgumentCount,         PURE,   DEF, NONE, NONE, NONE, NONE) \
    X(GetArgument,           THROWS, DEF, USE, NONE, NONE, NONE) \
    /* `f.apply`, f, receiver: f.apply(receiver, arguments), where that is the only use of `arguments` */ \
    X(ApplyArguments,        THROWS, DEF, USE, USE, USE, SITE) \
    /* callee; the receiver is undefined */ \
    X(Call,                  THROWS, DEF, USE, SITE, LIST, NONE) \
    /* callee, receiver */ \
    X(CallMethod,            THROWS, DEF, USE, USE, SITE, LIST) \
    /* callee, new.target. The caller makes `this` for a base constructor, and picks the result. */ \
    X(Construct,             THROWS, DEF, USE, USE, SITE, LIST) \
    /* callee, receiver or new.target, an array literal */ \
    X(CallSpread,            THROWS, DEF, USE, USE, USE, NONE) \
    X(ConstructSpread,       THROWS, DEF, USE, USE, USE, NONE) \
    /* a RuntimeCall of bytecode/runtime_calls.h */ \
    X(CallRuntime,           THROWS, DEF, U16, LIST, NONE, NONE) \
    /* A derived constructor always returns an object: its bytecode checks that. */ \
    X(Return,                ENDS,   USE, NONE, NONE, NONE, NONE) \
    X(ReturnUndefined,       ENDS,   NONE, NONE, NONE, NONE, NONE) \
    /* Rethrow, at the end of a `finally`, keeps the place of the first throw. */ \
    X(Throw,                 RAISES, USE, NONE, NONE, NONE, NONE) \
    X(Rethrow,               RAISES, USE, NONE, NONE, NONE, NONE) \
    /* The first instruction of every handler, and reached in no other way. */ \
    X(Catch,                 PURE,   DEF, NONE, NONE, NONE, NONE) \
    /* Calls [Symbol.iterator] and checks the result. GetProperty then reads `next`. */ \
    X(GetIterator,           THROWS, DEF, USE, KEYED, NONE, NONE) \
    /* iterator, next: the next value, or a hole at the end */ \
    X(IteratorStep,          THROWS, DEF, USE, USE, NONE, NONE) \
    /* ForInPrepare takes null and undefined too. ForInNext gives the next key, or a hole at the end. */ \
    X(ForInPrepare,          THROWS, DEF, USE, NONE, NONE, NONE) \
    X(ForInNext,             THROWS, DEF, USE, NONE, NONE, NONE) \
    /* coroutine, value, how many registers are in use: saves those and returns the value. Resuming gives */ \
    /* the value sent, or throws it from here. vm/coroutine.h has the protocol. */ \
    X(Suspend,               THROWS, DEF, USE, USE, U16, NONE) \
    X(JumpIfResumedToReturn, PURE,   USE, LABEL, NONE, NONE, NONE)
// clang-format on

#define AS_OPCODE(name, ...) OP_##name,
typedef enum { OPCODES(AS_OPCODE) OP_COUNT } Opcode;
_Static_assert(OP_COUNT <= 256, "an opcode is one byte");

// Of a LIST or TABLE, only the count.
#define ROLE_UNITS(role) ((role) == ROLE_NONE ? 0 : (role) >= ROLE_INT && (role) <= ROLE_SLOT ? 2 : 1)
#define ITEM_UNITS(role) ((role) == ROLE_LIST ? 1 : (role) == ROLE_TABLE ? 2 : 0)

// Named once, since nearly every file expands the table below: spelled out there, they are most of its text.
#define SIZES(role) UNITS_##role = ROLE_UNITS(ROLE_##role), ITEM_UNITS_##role = ITEM_UNITS(ROLE_##role)
enum { SIZES(NONE), SIZES(DEF), SIZES(USE), SIZES(U16), SIZES(INT), SIZES(LABEL), SIZES(CONST) };
enum { SIZES(PROP), SIZES(KEYED), SIZES(GLOBAL), SIZES(SITE), SIZES(SLOT), SIZES(LIST), SIZES(TABLE) };
#undef SIZES

// LENGTH_Add and so on, in units, without the items of a list or table.
#define AS_LENGTH(name, flow, a, b, c, d, e) \
    LENGTH_##name = 1 + UNITS_##a + UNITS_##b + UNITS_##c + UNITS_##d + UNITS_##e,
enum { OPCODES(AS_LENGTH) };

enum { MAX_OPERANDS = 5 };

typedef struct {
    uint8_t role[MAX_OPERANDS];
    uint8_t offset[MAX_OPERANDS]; // in units from the start of the instruction
    uint8_t length;
    uint8_t item_units; // of each item in its list or table; zero if it has none
    uint8_t flow;
} OpInfo;

#define AS_INFO(name, flow, a, b, c, d, e)                                                \
    {{ROLE_##a, ROLE_##b, ROLE_##c, ROLE_##d, ROLE_##e},                                  \
     {1, 1 + UNITS_##a, 1 + UNITS_##a + UNITS_##b, 1 + UNITS_##a + UNITS_##b + UNITS_##c, \
      1 + UNITS_##a + UNITS_##b + UNITS_##c + UNITS_##d},                                 \
     LENGTH_##name,                                                                       \
     ITEM_UNITS_##a + ITEM_UNITS_##b + ITEM_UNITS_##c + ITEM_UNITS_##d + ITEM_UNITS_##e,  \
     FLOW_##flow},
// In the header, so that the compiler folds a look-up with a constant opcode.
__attribute__((unused)) static const OpInfo op_info[OP_COUNT] = {OPCODES(AS_INFO)};

static inline Opcode instruction_opcode(const CodeUnit *pc) { return (Opcode)(uint8_t)pc[0]; }

static inline int32_t read_int32(const CodeUnit *units)
{
    int32_t value;
    memcpy(&value, units, sizeof value);
    return value;
}

// For a list or table, its count.
static ALWAYS_INLINE int32_t operand_of(Opcode op, const CodeUnit *pc, int index)
{
    const CodeUnit *operand = pc + op_info[op].offset[index];
    return ROLE_UNITS(op_info[op].role[index]) == 2 ? read_int32(operand) : *operand;
}

static inline int32_t instruction_operand(const CodeUnit *pc, int index)
{
    return operand_of(instruction_opcode(pc), pc, index);
}

// The items of the instruction's list or table. Their count is at [-1].
static inline const CodeUnit *instruction_items(const CodeUnit *pc)
{
    return pc + op_info[instruction_opcode(pc)].length;
}

static inline uint32_t instruction_length(const CodeUnit *pc)
{
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    return info->length + (uint32_t)info->item_units * pc[info->length - 1];
}

static inline Opcode negate_jump(Opcode op) { return (Opcode)(OP_JumpIfTrue + ((op - OP_JumpIfTrue) ^ 1)); }
