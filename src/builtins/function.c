// function.c: Function, its prototype, and bound functions.
#include "builtins/function.h"

#include <math.h>

#include "builtins/object.h"
#include "vm/arguments.h"
#include "vm/compile.h"
#include "vm/describe.h"
#include "vm/execution.h"
#include "vm/object_internal.h"

Value function_constructor(Isolate *iso, Value receiver, Args args)
{
    static const uint8_t prototypes[] = {
        [0] = INTRINSIC_FunctionPrototype,
        [DYNAMIC_ASYNC] = INTRINSIC_AsyncFunctionPrototype,
        [DYNAMIC_GENERATOR] = INTRINSIC_GeneratorFunctionPrototype,
        [DYNAMIC_ASYNC | DYNAMIC_GENERATOR] = INTRINSIC_AsyncGeneratorFunctionPrototype,
    };
    StringBuilder parameters = {.iso = iso};
    for (uint32_t i = 0; i + 1 < args.count; i++) {
        TRY(poll_interrupts(iso));
        if (i)
            builder_append_unit(&parameters, ',');
        builder_append_string(&parameters, as_string(TRY(to_string(iso, args.items[i]))));
    }
    Value body = args.count ? TRY(to_string(iso, args.items[args.count - 1])) : ATOM_STRING(empty);
    int kind = callee_variant(args);
    Value function =
        TRY(compile_dynamic_function(iso, as_string(TRY(builder_finish(&parameters))), as_string(body),
                                     kind & DYNAMIC_ASYNC, kind & DYNAMIC_GENERATOR));
    Value new_target = args_new_target(args);
    if (!is_undefined(new_target) && as_pointer(new_target) != args_callee(args)) {
        Object *prototype = as_object(TRY(get_prototype_from_constructor(iso, new_target, prototypes[kind])));
        TRY(object_set_prototype(iso, as_object(function), prototype, OR_THROW));
    }
    return function;
}

Value throw_applied_non_function(Isolate *iso, const char *method, Value v)
{
    const char *format =
        is_nullish(v)  ? "Function.prototype.%s was called on %V, which is %V and not a function"
        : is_object(v) ? "Function.prototype.%s was called on %V, which is an %V and not a function"
                       : "Function.prototype.%s was called on %V, which is a %V and not a function";
    return throw_type_error(iso, format, method, v, is_null(v) ? v : type_name(type_of(v)));
}

Value call_with_array_like(Isolate *iso, Value function, Value receiver, Value list)
{
    Args args;
    TRY(borrow_list_from_array_like(iso, list, &args));
    // Field by field: loading the count with its padding would wait for the narrower store.
    return call(iso, function, receiver, (Args){args.items, *(volatile uint32_t *)&args.count});
}

// #sec-function.prototype.apply
Value function_prototype_apply(Isolate *iso, Value receiver, Args args)
{
    if (!is_callable(receiver))
        return throw_applied_non_function(iso, "apply", receiver);
    if (is_nullish(arg(args, 1)))
        return CALL(iso, receiver, arg(args, 0));
    return call_with_array_like(iso, receiver, arg(args, 0), arg(args, 1));
}

// #sec-function.prototype.call
Value function_prototype_call(Isolate *iso, Value receiver, Args args)
{
    if (!is_callable(receiver))
        return throw_applied_non_function(iso, "call", receiver);
    return call(iso, receiver, arg(args, 0), args_from(args, 1));
}

// Words of a bound call, its header included, that are laid out on the native stack.
enum { STACK_CALL_WORDS = 16 };

// #sec-bound-function-exotic-objects-call-thisargument-argumentslist, and its [[Construct]].
Value call_bound_function(Isolate *iso, Value receiver, Args args)
{
    const BoundFunction *bound = args_callee(args);
    uint32_t bound_count = value_array_count(bound->arguments), count = bound_count + args.count;
    Value on_stack[STACK_CALL_WORDS], *words = on_stack;
    ValueArray *in_heap = NULL;
    if (UNLIKELY(ARGS_HEADER_WORDS + count > STACK_CALL_WORDS)) {
        if (count > MAX_CALL_ARGUMENTS)
            return throw_stack_overflow(iso);
        if (!(in_heap = value_array_try_new(iso, ARGS_HEADER_WORDS + count)))
            return VALUE_EXCEPTION;
        words = in_heap->items;
    }
    Args all = {words + ARGS_HEADER_WORDS, count};
    for (uint32_t i = 0; i < count; i++)
        all.items[i] = i < bound_count ? bound->arguments->items[i] : args.items[i - bound_count];
    Value target = from_cell(bound->target), new_target = args_new_target(args);
    if (!is_undefined(new_target))
        return construct(iso, target, as_pointer(new_target) == bound ? target : new_target, all);
    all.items[ARGS_NEW_TARGET] = VALUE_UNDEFINED;
    all.items[ARGS_CALLEE] = target;
    all.items[ARGS_RECEIVER] = bound->receiver;
    return call_in_place(iso, all);
}

const ClassInfo BoundFunction_class = {
    .size = sizeof(BoundFunction),
    .gc.references = REFERENCES(BoundFunction, callable.realm, target_name),
};

static void *make_lazy_bound_shape(Isolate *iso)
{
    return shape_lazy_function_root(iso, CLASS_BoundFunction, intrinsic(iso, INTRINSIC_FunctionPrototype));
}

static Value bound_function_new(Isolate *iso, Shape *shape, Object *target, Args args)
{
    Args leading = args_from(args, 1);
    ValueArray *arguments = (ValueArray *)&empty_value_array;
    if (leading.count) {
        if (!(arguments = value_array_try_new(iso, leading.count)))
            return VALUE_EXCEPTION;
        memcpy(arguments->items, leading.items, leading.count * sizeof(Value));
    }
    BoundFunction *bound = object_with_shape(iso, shape);
    bound->callable.object.cell.flags = target->cell.flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR);
    bound->callable.entry = call_bound_function;
    bound->callable.realm = iso->realm;
    bound->target = target;
    bound->receiver = arg(args, 0);
    bound->arguments = arguments;
    return from_cell(bound);
}

static Value bound_length(Isolate *iso, Object *target, uint32_t bound_count)
{
    Value value = TRY_BOOL(has_own_property(iso, target, KEY(length)))
                      ? TRY(object_get(iso, target, KEY(length)))
                      : VALUE_UNDEFINED;
    double length = is_number(value) ? trunc(as_number(value)) : 0;
    return from_number(length > bound_count ? length - bound_count : 0);
}

static Value bound_name(Isolate *iso, Object *target)
{
    Value name = TRY(object_get(iso, target, KEY(name))), prefix = ATOM_STRING(bound_prefix);
    return is_string(name) ? string_concat(iso, as_string(prefix), as_string(name)) : prefix;
}

// A hole unless the slot holds that data property.
static Value slot_named(const Object *o, uint32_t slot, Key key)
{
    bool is_there = slot < shape_count(o->shape) && same_key(shape_key_at(o->shape, slot), key) &&
                    !(shape_flags_at(o->shape, slot) & PROPERTY_INDIRECT);
    return is_there ? object_slot(o, slot) : VALUE_HOLE;
}

// Whether the target's length and name are of the usual kind. Those of an untouched closure stay holes.
static bool peek_length_and_name(Isolate *iso, Object *target, Value *length, Value *name)
{
    *length = *name = VALUE_HOLE;
    if (shape_has(target->shape, SHAPE_EXOTIC) ||
        !is_intrinsic(iso, object_prototype(target), INTRINSIC_FunctionPrototype))
        return false;
    if (object_class(target) == CLASS_Function && shape_has(target->shape, SHAPE_LAZY_FUNCTION))
        return true;
    function_materialize(iso, target);
    *length = slot_named(target, 0, KEY(length));
    *name = slot_named(target, 1, KEY(name));
    return is_int(*length) && !is_hole(*name) && is_string(*name);
}

// #sec-function.prototype.bind
static Value function_bind(Isolate *iso, Value receiver, Args args)
{
    enum { LENGTH_AND_NAME = 2 };
    if (!is_callable(receiver))
        return throw_type_error(iso, "Bind must be called on a function");
    Object *target = as_object(receiver);
    Value length, name;
    if (peek_length_and_name(iso, target, &length, &name)) {
        Shape *shape = realm_cached(iso, CACHE_bound_function_shape, make_lazy_bound_shape);
        BoundFunction *lazy = as_pointer(TRY(bound_function_new(iso, shape, target, args)));
        lazy->target_length = length;
        lazy->target_name = name;
        return from_cell(lazy);
    }
    Object *prototype = as_prototype(TRY(object_get_prototype(iso, target)));
    Value bound = TRY(bound_function_new(
        iso, shape_root(iso, CLASS_BoundFunction, prototype, LENGTH_AND_NAME), target, args));
    object_add_property(iso, as_object(bound), KEY(length),
                        TRY(bound_length(iso, target, args_from(args, 1).count)), CONFIGURABLE);
    object_add_property(iso, as_object(bound), KEY(name), TRY(bound_name(iso, target)), CONFIGURABLE);
    return bound;
}

// #sec-function.prototype.tostring
static Value function_to_string(Isolate *iso, Value receiver, Args args)
{
    if (!is_callable(receiver))
        return throw_type_error(iso, "Function.prototype.toString requires that 'this' be a Function");
    return function_source_text(iso, as_object(receiver));
}

// #sec-%throwtypeerror%
static Value throw_restricted_access(Isolate *iso, Value receiver, Args args)
{
    return throw_type_error(
        iso, "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode "
             "functions or the arguments objects for calls to them");
}

// Whether `v` is a function that has a `caller` and `arguments`.
static bool is_legacy_function(Value v)
{
    const Function *function = as_object_of(v, CLASS_Function);
    const FunctionInfo *info = function ? function->code->info : NULL;
    return info && info->kind == FUNCTION_NORMAL && !info->is_strict && !info->is_async &&
           !info->is_generator;
}

typedef struct {
    Isolate *iso;
    Value function, result;
    bool passed_function;
} CallSearch;

static bool find_arguments(void *context, const StackFrame *frame)
{
    CallSearch *search = context;
    if (!same_bits(frame->callee, search->function))
        return true;
    search->result = arguments_new(search->iso, as_pointer(frame->callee), frame->args);
    return false;
}

static bool find_caller(void *context, const StackFrame *frame)
{
    CallSearch *search = context;
    if (!search->passed_function) {
        search->passed_function = same_bits(frame->callee, search->function);
        return true;
    }
    if (!frame->code)
        return false;
    const FunctionInfo *info = frame->code->info;
    if (info->kind == FUNCTION_TOP_LEVEL)
        return frame->code->script->eval_origin;
    // No function leaks to another realm this way.
    if (is_object(frame->callee) && !info->is_strict && !info->is_async && !info->is_generator &&
        frame->code->script->realm == search->iso->realm)
        search->result = frame->callee;
    return false;
}

static Value get_legacy_property(Isolate *iso, Value receiver, Args args)
{
    if (!is_legacy_function(receiver))
        return throw_restricted_access(iso, receiver, args);
    CallSearch search = {.iso = iso, .function = receiver, .result = VALUE_NULL};
    if (((Callable *)as_object(receiver))->realm == iso->realm)
        execution.walk_stack(iso, callee_variant(args) == ATOM_caller ? find_caller : find_arguments,
                             &search);
    return search.result;
}

static Value set_legacy_property(Isolate *iso, Value receiver, Args args)
{
    return is_legacy_function(receiver) ? VALUE_UNDEFINED : throw_restricted_access(iso, receiver, args);
}

static Value return_undefined(Isolate *iso, Value receiver, Args args) { return VALUE_UNDEFINED; }

static void freeze_thrower(Isolate *iso, Object *thrower)
{
    set_integrity_level(iso, thrower, INTEGRITY_FROZEN);
}

static const PropertySpec constructor_properties[] = {PROTOTYPE(Function)};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Function),
    METHOD(ATOM_apply, function_prototype_apply, 2),
    METHOD(ATOM_bind, function_bind, 1),
    METHOD(ATOM_call, function_prototype_call, 1),
    METHOD(ATOM_toString, function_to_string, 0),
    ACCESSOR_VARIANT(ATOM_arguments, get_legacy_property, set_legacy_property, ATOM_arguments),
    ACCESSOR_VARIANT(ATOM_caller, get_legacy_property, set_legacy_property, ATOM_caller),
    METHOD_WITH(SYM_hasInstance, function_has_instance, 1, 0, 0),
};

const IntrinsicSpec Function_spec = {AS_CONSTRUCTOR(ATOM_Function, function_constructor, 1),
                                     PROPERTIES(constructor_properties)};
const IntrinsicSpec FunctionPrototype_spec = {AS_FUNCTION(ATOM_empty, return_undefined, 0),
                                              .parent = INTRINSIC_ObjectPrototype,
                                              PROPERTIES(prototype_properties)};
const IntrinsicSpec ThrowTypeError_spec = {AS_FUNCTION(ATOM_empty, throw_restricted_access, 0),
                                           .finish = freeze_thrower};
