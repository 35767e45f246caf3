// slow_literals.c: the slow paths that make closures, literals and arguments objects.
#include "interpreter/slow_paths.h"
#include "vm/arguments.h"
#include "vm/iteration.h"
#include "vm/realm.h"
#include "vm/regexp_object.h"

enum { EMPTY_LITERAL_SLOTS = 4 };

static Args list_constant(CodeUnit *pc, int operand)
{
    ValueArray *list = as_pointer(instruction_constant(pc, operand));
    return (Args){list->items, value_array_count(list)};
}

Value slow_new_closure(Isolate *iso, CodeUnit *pc, Value a)
{
    return from_cell(closure_new(iso, *(Code **)operand_data(OP_NewClosure, pc, 1), as_pointer(a)));
}

static Shape *literal_shape(Isolate *iso, CodeUnit *pc)
{
    Args names = list_constant(pc, 1);
    uint32_t slot_count = MIN(names.count + (uint32_t)operand_of(OP_NewObject, pc, 2), MAX_INLINE_SLOTS);
    Shape *shape = shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype),
                              names.count ? slot_count : MAX(slot_count, EMPTY_LITERAL_SLOTS));
    for (uint32_t i = 0; i < names.count; i++)
        shape = shape_add(iso, shape, key_from_word(names.items[i]), ALL_ATTRIBUTES);
    return shape;
}

Value slow_new_object(Isolate *iso, CodeUnit *pc, Args list)
{
    SlotCache *cache = operand_data(OP_NewObject, pc, 3);
    if (is_hole(cache->value)) {
        cache->value = from_cell(literal_shape(iso, pc));
        code_body_barrier(iso, cache->body);
    }
    Object *o = object_with_shape(iso, as_pointer(cache->value));
    for (uint32_t i = 0; i < list.count; i++)
        object_inline_slots(o)[i] = list.items[i];
    return from_cell(o);
}

Value slow_concatenate(Isolate *iso, CodeUnit *pc, Args list) { return string_concat_all(iso, list); }

Value slow_new_array(Isolate *iso, CodeUnit *pc, Args list) { return array_from_values(iso, list); }

Value slow_new_constant_array(Isolate *iso, CodeUnit *pc)
{
    return array_from_values(iso, list_constant(pc, 1));
}

Value slow_append_element(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    return array_append(iso, as_object(a), b);
}

Value slow_new_regexp(Isolate *iso, CodeUnit *pc)
{
    SlotCache *cache = operand_data(OP_NewRegExp, pc, 3);
    Value cached = cache->value;
    Value regexp = regexp_from_literal(iso, as_string(instruction_constant(pc, 1)),
                                       as_string(instruction_constant(pc, 2)), &cached);
    store_value(iso, cache->body, &cache->value, cached);
    return regexp;
}

Value slow_new_arguments(Isolate *iso, CodeUnit *pc, Value callee, Args args)
{
    return arguments_new(iso, as_pointer(callee), args);
}

Value slow_new_mapped_arguments(Isolate *iso, CodeUnit *pc, Value a, Value callee, Args args)
{
    return mapped_arguments_new(iso, as_pointer(callee), args, as_pointer(a),
                                as_pointer(instruction_constant(pc, 2)));
}

Value slow_new_rest_array(Isolate *iso, CodeUnit *pc, Value callee, Args args)
{
    return array_from_values(iso, args_from(args, (uint32_t)operand_of(OP_NewRestArray, pc, 1)));
}

Value slow_get_argument(Isolate *iso, CodeUnit *pc, Value a, Value callee, Args args)
{
    if (is_int(a) && (uint32_t)as_int(a) < args.count)
        return args.items[as_int(a)];
    add_feedback(pc, is_int(a) && as_int(a) >= 0 ? ACCESSED_MISSING : ACCESSED_OTHER);
    if (is_int(a) && as_int(a) >= 0 && assumption_holds(iso, ASSUME_NO_INHERITED_ELEMENTS))
        return VALUE_UNDEFINED;
    Key key = TRY_KEY(to_property_key(iso, a));
    return object_get(iso, as_object(TRY(arguments_new(iso, as_pointer(callee), args))), key);
}
