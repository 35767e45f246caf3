// runtime.c: the table of runtime calls, and those for errors, literals and iterators.
#include "interpreter/runtime.h"

#include "interpreter/slow_paths.h"
#include "vm/collection.h"
#include "vm/iteration.h"
#include "vm/operations.h"
#include "vm/stack_trace.h"

#define AS_RUNTIME_ENTRY(name, function) runtime_##function,
const Entry runtime_entries[RUNTIME_CALL_COUNT] = {RUNTIME_CALLS(AS_RUNTIME_ENTRY)};

Value slow_call_runtime(Isolate *iso, CodeUnit *pc, Args list)
{
    return runtime_entries[operand_of(OP_CallRuntime, pc, 1)](iso, VALUE_UNDEFINED, list);
}

// Of the script that called the running function, if one did.
static Realm *calling_realm(Isolate *iso)
{
    const CapturedFrame *frame = capture_frames(iso, 2, VALUE_UNDEFINED);
    return frame && frame->caller && frame->caller->code && !(frame->caller->cell.flags & FRAME_IS_ASYNC)
               ? frame->caller->code->script->realm
               : iso->realm;
}

Value runtime_new_error(Isolate *iso, Value receiver, Args args)
{
#define AS_ERROR_INFO(name, kind, message) {ERROR_##kind, message},
    static const struct {
        ErrorKind kind;
        const char *format;
    } errors[] = {BYTECODE_ERRORS(AS_ERROR_INFO)};
    BytecodeError error = (BytecodeError)as_int(args.items[0]);
    Value message = TRY(format_string(iso, errors[error].format, arg(args, 1), arg(args, 2), arg(args, 3)));
    // What a constructor returns is judged after its call has ended.
    Realm *current = iso->realm;
    if (error == FAULT_ConstructorResult || error == FAULT_SuperNotCalled)
        iso->realm = calling_realm(iso);
    Object *result = error_new(iso, errors[error].kind, message);
    iso->realm = current;
    return from_cell(result);
}

Value runtime_to_object(Isolate *iso, Value receiver, Args args) { return to_object(iso, args.items[0]); }

Value runtime_set_literal_prototype(Isolate *iso, Value receiver, Args args)
{
    Value prototype = args.items[1];
    if (!is_object(prototype) && !is_null(prototype))
        return VALUE_UNDEFINED;
    return ordinary_set_prototype(iso, as_object(args.items[0]),
                                  is_null(prototype) ? NULL : as_object(prototype), OR_THROW);
}

static Value copy_properties_except(Isolate *iso, Args args, Args excluded)
{
    uint32_t names = 0;
    while (names < excluded.count && is_name(excluded.items[names]))
        names++;
    if (names == excluded.count)
        return copy_data_properties(iso, as_object(args.items[0]), args.items[1], excluded);
    ValueList keys = {0};
    for (uint32_t i = 0; i < excluded.count; i++)
        TRY(value_list_push(iso, &keys, TRY(to_property_key(iso, excluded.items[i]))));
    return copy_data_properties(iso, as_object(args.items[0]), args.items[1], value_list_args(&keys));
}

Value runtime_copy_properties(Isolate *iso, Value receiver, Args args)
{
    return copy_properties_except(iso, args, args_from(args, 2));
}

Value runtime_copy_properties_except_list(Isolate *iso, Value receiver, Args args)
{
    ValueList excluded = {0};
    TRY(create_list_from_array_like(iso, args.items[2], &excluded));
    return copy_properties_except(iso, args, value_list_args(&excluded));
}

static Value template_object_new(Isolate *iso, Value *strings, uint32_t count)
{
    Value cooked = TRY(array_from_values(iso, (Args){strings, count}));
    Value raw = TRY(array_from_values(iso, (Args){strings + count, count}));
    TRY(set_integrity_level(iso, as_object(raw), INTEGRITY_FROZEN));
    TRY(define_value(iso, as_object(cooked), KEY(raw), raw, 0));
    TRY(set_integrity_level(iso, as_object(cooked), INTEGRITY_FROZEN));
    return cooked;
}

// The script keeps the objects, since a function that a snapshot has saved is linked anew.
static Value template_object_of(Isolate *iso, Script *script, ValueArray *site)
{
    uint32_t count = value_array_count(site) / 2;
    Value position = site->items[2UL * count];
    if (!script->template_objects)
        STORE(iso, script, template_objects, &collection_with_prototype(iso, CLASS_Map, NULL)->object);
    KeyedCollection *known = (KeyedCollection *)script->template_objects;
    Value object = TRY(map_get(iso, known, position));
    if (is_undefined(object)) {
        object = TRY(template_object_new(iso, site->items, count));
        TRY(map_set(iso, known, position, object));
    }
    return object;
}

// #sec-gettemplateobject
Value slow_get_template_object(Isolate *iso, CodeUnit *pc)
{
    SlotCache *cache = operand_data(OP_GetTemplateObject, pc, 2);
    if (is_hole(cache->value)) {
        StackFrame frame;
        CHECK(innermost_frame(iso, &frame));
        cache->value =
            TRY(template_object_of(iso, frame.code->script, as_pointer(instruction_constant(pc, 1))));
        code_body_barrier(iso, cache->body);
    }
    return cache->value;
}

Value runtime_close_iterator(Isolate *iso, Value receiver, Args args)
{
    TRY(iterator_close(iso, args.items[0]));
    return VALUE_UNDEFINED;
}

// #sec-iteratorstep
Value runtime_skip_iterator_value(Isolate *iso, Value receiver, Args args)
{
    Value result = TRY(CALL(iso, args.items[1], args.items[0]));
    if (!is_object(result))
        return throw_type_error(iso, "Iterator result %V is not an object", result);
    return to_boolean(TRY(object_get(iso, as_object(result), KEY(done)))) ? VALUE_HOLE : VALUE_UNDEFINED;
}
