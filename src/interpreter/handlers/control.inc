// control.inc: the handlers of comparisons, jumps, exceptions and iteration.
// clang-format off

// A comparison ends with `finish(truth)`. Its slow path has applied any negation already.
#define GIVE_BOOL(truth) GIVE(from_bool(truth))

#define COMPARISON(operator, sense, left, right, finish, other_cases, ...) \
    { \
        Value a = (left), b = (right); \
        if (LIKELY(both_int(a, b))) \
            finish((as_int(a) operator as_int(b)) == (sense)); \
        other_cases(sense, finish); \
        if (both_numbers(a, b)) { \
            add_feedback(pc, SAW_DOUBLE); \
            finish((as_number(a) operator as_number(b)) == (sense)); \
        } \
        finish(is_true(SLOW(__VA_ARGS__))); \
    }

#define NO_OTHER_CASES(sense, finish)

#define TWO_OBJECTS(sense, finish) \
    if (is_object(a) && is_object(b)) { \
        add_feedback(pc, SAW_REFERENCE); \
        finish(same_bits(a, b) == (sense)); \
    }

#define HAS_IDENTITY(v) (is_cell(v) ? as_cell(v)->kind == CELL_Object : !is_number(v))
#define ARE_UNEQUAL_STRINGS(a, b) (as_cell(a)->flags & as_cell(b)->flags & STRING_INTERNED || as_cell(a)->aux != as_cell(b)->aux)

#define IDENTITIES(sense, finish) \
    if (HAS_IDENTITY(b) || HAS_IDENTITY(a)) { \
        add_feedback(pc, SAW_REFERENCE); \
        finish(same_bits(a, b) == (sense)); \
    } \
    if (is_string(a) && is_string(b) && (same_bits(a, b) || ARE_UNEQUAL_STRINGS(a, b))) { \
        add_feedback(pc, SAW_STRING); \
        finish(same_bits(a, b) == (sense)); \
    }

#define VALUE_COMPARISON(name, operator, sense, other_cases) \
    HANDLER(name) COMPARISON(operator, sense, R(1), R(2), GIVE_BOOL, other_cases, slow_compare, a, b)

VALUE_COMPARISON(Equal, ==, true, TWO_OBJECTS)
VALUE_COMPARISON(NotEqual, ==, false, TWO_OBJECTS)
VALUE_COMPARISON(StrictEqual, ==, true, IDENTITIES)
VALUE_COMPARISON(StrictNotEqual, ==, false, IDENTITIES)
VALUE_COMPARISON(Less, <, true, NO_OTHER_CASES)
VALUE_COMPARISON(LessEqual, <=, true, NO_OTHER_CASES)
VALUE_COMPARISON(Greater, >, true, NO_OTHER_CASES)
VALUE_COMPARISON(GreaterEqual, >=, true, NO_OTHER_CASES)

#define COMPARING_JUMP(name, operator, sense, other_cases) \
    HANDLER(name) COMPARISON(operator, sense, R(0), R(1), JUMP_IF, other_cases, slow_compare, a, b) \
    HANDLER(name##Int) COMPARISON(operator, sense, R(0), from_int(OPERAND(1)), JUMP_IF, other_cases, slow_compare_int, a)

#define COMPARING_JUMPS(name, operator, other_cases) \
    COMPARING_JUMP(JumpIf##name, operator, true, other_cases) \
    COMPARING_JUMP(JumpIfNot##name, operator, false, other_cases)

COMPARING_JUMPS(Equal, ==, TWO_OBJECTS)
COMPARING_JUMPS(StrictEqual, ==, IDENTITIES)
COMPARING_JUMPS(Less, <, NO_OTHER_CASES)
COMPARING_JUMPS(LessEqual, <=, NO_OTHER_CASES)
COMPARING_JUMPS(Greater, >, NO_OTHER_CASES)
COMPARING_JUMPS(GreaterEqual, >=, NO_OTHER_CASES)

#define TESTING_JUMPS(name, opposite, test) \
    HANDLER(JumpIf##name) { JUMP_IF(test); } \
    HANDLER(JumpIf##opposite) { JUMP_IF(!(test)); }

TESTING_JUMPS(True, False, test_truth(pc, R(0)))
TESTING_JUMPS(Undefined, NotUndefined, is_undefined(R(0)))
TESTING_JUMPS(Null, NotNull, is_null(R(0)))
TESTING_JUMPS(Nullish, NotNullish, is_nullish(R(0)))
TESTING_JUMPS(Hole, NotHole, is_hole(R(0)))
TESTING_JUMPS(Object, NotObject, is_object(R(0)))
TESTING_JUMPS(TypeOf, NotTypeOf, type_of(R(0)) == (TypeOf)OPERAND(1))

HANDLER(Jump) { JUMP(OPERAND(0)); }
HANDLER(JumpIfNotPlainArray) { JUMP_IF(is_true(slow_jump_if_not_plain_array(iso, pc, R(0)))); }
HANDLER(JumpIfScriptFunction) { JUMP_IF(is_object_of(R(0), CLASS_Function)); }
HANDLER(JumpIfResumedToReturn) { JUMP_IF(((Coroutine *)as_pointer(R(0)))->resume_mode == RESUME_RETURN); }

HANDLER(Switch)
{
    Value key = R(0);
    if (UNLIKELY(!is_int(key))) {
        add_feedback(pc, is_number(key) ? SAW_DOUBLE : SAW_REFERENCE);
        // Adding zero turns -0 into 0.
        key = is_number(key) ? from_number(as_double(key) + 0.0) : key;
    }
    size_t row = (uint32_t)as_int(key) - (uint32_t)OPERAND(1);
    if (LIKELY(is_int(key) && row < LIST_COUNT))
        ADVANCE(read_int32(pc + LENGTH_Switch + 2 * row));
    ADVANCE(LENGTH_Switch + 2 * (size_t)LIST_COUNT);
}

HANDLER(Throw) { SLOW(slow_throw, R(0)); }
HANDLER(Rethrow) { SLOW(slow_rethrow, R(0)); }
HANDLER(Catch) { GIVE(catch_exception(iso)); }

HANDLER(GetIterator) { GIVE(SLOW(slow_get_iterator, R(1))); }

HANDLER(IteratorStep)
{
    ArrayIterator *iterator = as_object_of(R(1), CLASS_ArrayIterator);
    if (iterator && iterator->kind == ITERATE_VALUES && iterator->iterated && object_class(iterator->iterated) == CLASS_Array &&
        is_builtin(R(2), INTRINSIC_ArrayIteratorPrototype, ATOM_next)) {
        Value element = dense_element_or_hole(iterator->iterated, iterator->index);
        if (LIKELY(!is_hole(element))) {
            iterator->index++;
            add_feedback(pc, STEPPED_ARRAY);
            GIVE(element);
        }
    }
    GIVE(SLOW(slow_iterator_step, R(1), R(2)));
}

HANDLER(ForInPrepare) { GIVE(SLOW(slow_for_in_prepare, R(1))); }

HANDLER(ForInNext)
{
    ForInState *state = as_pointer(R(1));
    int32_t position = as_int(state->position);
    if (position >= as_int(state->count) || state->object->shape != state->shape)
        GIVE(SLOW(slow_for_in_next, R(1)));
    state->position = from_int(position + 1);
    GIVE(state->names->items[position]);
}
