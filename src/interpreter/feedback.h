// feedback.h: what an instruction has seen, in the high byte of its first unit. Bits only ever get set.
#pragma once

#include "bytecode/opcodes.h"

// Arithmetic, comparisons, conversions and Switch. Zero means only int32s, or that it never ran.
enum {
    SAW_DOUBLE = 1 << 0, // an operand held as a double
    // Int32 operands with a result that is no int32, or a BigInt that is not small. For equality, also two
    // strings whose characters had to be compared.
    SAW_OVERFLOW = 1 << 1,
    SAW_STRING = 1 << 2,
    SAW_ODDBALL = 1 << 3, // undefined, null or a boolean
    // An object or symbol. Equality sets only this whenever comparing the bits gave the answer for values
    // that are not both int32s, whatever their types: for ===, one side is neither number, string nor BigInt.
    SAW_REFERENCE = 1 << 4,
    SAW_BIGINT = 1 << 5,
};

enum { SMALL_BIGINT_LIMBS = 2 };

// GetElement, SetElement, DefineElement and In. Zero means that it never ran.
enum {
    ACCESSED_DENSE = 1 << 0,   // an element that is there, by an int32
    ACCESSED_MISSING = 1 << 1, // a hole, or an index out of bounds; for a store, it added a dense element
    ACCESSED_TYPED = 1 << 2,   // a typed array: see `element_types` of the cache
    ACCESSED_STRING = 1 << 3,  // a character
    ACCESSED_NAME = 1 << 4,    // by a key that is no index: see the cache
    ACCESSED_OTHER = 1 << 5,   // anything else, an index held as a double included
};

// GetIterator, IteratorStep and JumpIfNotPlainArray. Zero means that it never ran.
// The bits above these hold one more than the ElementType of a typed array, or nonsense if it has seen
// several.
enum { STEPPED_ARRAY = 1 << 0, STEPPED_OTHER = 1 << 1, STEPPED_TYPE_SHIFT = 2 };

// Not, JumpIfTrue and JumpIfFalse. False, null and undefined leave no trace.
enum {
    TESTED_TRUE = 1 << 0,
    TESTED_OBJECT = 1 << 1,
    TESTED_INT32 = 1 << 2,
    TESTED_STRING = 1 << 3,
    TESTED_OTHER = 1 << 4
};

// The JIT's, on any instruction: speculation failed here.
enum { FEEDBACK_DISTRUSTED = 1 << 6 };

static ALWAYS_INLINE uint8_t instruction_feedback(const CodeUnit *pc)
{
    return ((const uint8_t *)pc)[1] & 0x7F;
}
static ALWAYS_INLINE void add_feedback(CodeUnit *pc, uint8_t bits) { ((uint8_t *)pc)[1] |= bits; }
// Reads one byte, since a wider load would have to wait for a store of feedback just before it.
static ALWAYS_INLINE bool instruction_is_strict(const CodeUnit *pc)
{
    return ((const uint8_t *)pc)[1] & INSTRUCTION_STRICT >> 8;
}
