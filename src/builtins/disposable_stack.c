// disposable_stack.c: DisposableStack and AsyncDisposableStack. A method's variant is its DisposeHint.
#include "builtins/builtins.h"
#include "vm/disposal.h"
#include "vm/promise.h"

typedef struct {
    Object object;
    DisposeScope *scope; // null once disposed
} DisposableStack;

static const struct {
    const char *name;
    ClassId class_id;
    Intrinsic prototype;
} stack_kinds[] = {
    [DISPOSE_SYNC] = {"DisposableStack", CLASS_DisposableStack, INTRINSIC_DisposableStackPrototype},
    [DISPOSE_ASYNC] = {"AsyncDisposableStack", CLASS_AsyncDisposableStack,
                       INTRINSIC_AsyncDisposableStackPrototype},
};

static Value stack_constructor(Isolate *iso, Value receiver, Args args)
{
    DisposeHint hint = callee_variant(args);
    Value new_target = TRY(require_new(iso, args, stack_kinds[hint].name));
    DisposableStack *stack = as_pointer(TRY(
        create_from_constructor(iso, new_target, stack_kinds[hint].class_id, stack_kinds[hint].prototype)));
    STORE(iso, stack, scope, dispose_scope_new(iso));
    return from_cell(stack);
}

static Value this_stack(Isolate *iso, Value receiver, Args args)
{
    DisposeHint hint = callee_variant(args);
    if (is_object_of(receiver, stack_kinds[hint].class_id))
        return receiver;
    return throw_type_error(iso, "Method %s.prototype.%V called on incompatible receiver %V",
                            stack_kinds[hint].name, callee_name(args), receiver);
}

// Gives the DisposeScope.
static Value this_open_scope(Isolate *iso, Value receiver, Args args)
{
    DisposableStack *stack = as_pointer(TRY(this_stack(iso, receiver, args)));
    if (stack->scope)
        return from_cell(stack->scope);
    return throw_reference_error(iso, "Cannot call %s.prototype.%V on an already-disposed DisposableStack",
                                 stack_kinds[callee_variant(args)].name, callee_name(args));
}

static DisposeScope *take_scope(Value receiver)
{
    DisposableStack *stack = as_pointer(receiver);
    DisposeScope *scope = stack->scope;
    stack->scope = NULL;
    return scope;
}

static Value stack_use(Isolate *iso, Value receiver, Args args)
{
    DisposeScope *scope = as_pointer(TRY(this_open_scope(iso, receiver, args)));
    return dispose_scope_use(iso, scope, arg(args, 0), callee_variant(args));
}

static Value stack_adopt(Isolate *iso, Value receiver, Args args)
{
    DisposeScope *scope = as_pointer(TRY(this_open_scope(iso, receiver, args)));
    dispose_scope_defer(iso, scope, TRY(require_callable(iso, arg(args, 1))), arg(args, 0),
                        callee_variant(args));
    return arg(args, 0);
}

static Value stack_defer(Isolate *iso, Value receiver, Args args)
{
    DisposeScope *scope = as_pointer(TRY(this_open_scope(iso, receiver, args)));
    dispose_scope_defer(iso, scope, TRY(require_callable(iso, arg(args, 0))), VALUE_HOLE,
                        callee_variant(args));
    return VALUE_UNDEFINED;
}

static Value stack_move(Isolate *iso, Value receiver, Args args)
{
    TRY(this_open_scope(iso, receiver, args));
    DisposeHint hint = callee_variant(args);
    DisposableStack *moved = builtin_object_new(iso, stack_kinds[hint].class_id, stack_kinds[hint].prototype);
    STORE(iso, moved, scope, take_scope(receiver));
    return from_cell(moved);
}

static Value stack_disposed(Isolate *iso, Value receiver, Args args)
{
    return from_bool(!((DisposableStack *)as_pointer(TRY(this_stack(iso, receiver, args))))->scope);
}

static Value stack_dispose(Isolate *iso, Value receiver, Args args)
{
    DisposeScope *scope = take_scope(TRY(this_stack(iso, receiver, args)));
    if (scope)
        TRY(dispose_scope_step(iso, scope, VALUE_HOLE));
    return VALUE_UNDEFINED;
}

// The waiter's `data` is the promise, and its `extra` the scope.
static Value continue_disposal(Isolate *iso, NativeFunction *waiter, Value exception)
{
    for (;;) {
        Value awaited = dispose_scope_step(iso, as_pointer(waiter->extra), exception);
        if (is_hole(awaited) || is_exception(awaited))
            return promise_settle(iso, as_pointer(waiter->data),
                                  is_hole(awaited) ? VALUE_UNDEFINED : awaited);
        if (!is_exception(promise_await(iso, awaited, &waiter->callable.object)))
            return waiter->data;
        exception = TRY(catch_exception(iso));
    }
}

static Value resume_disposal(Isolate *iso, Value receiver, Args args)
{
    return continue_disposal(iso, args_callee(args), is_true(arg(args, 1)) ? arg(args, 0) : VALUE_HOLE);
}

static Value stack_dispose_async(Isolate *iso, Value receiver, Args args)
{
    Promise *promise = promise_new(iso);
    if (is_exception(this_stack(iso, receiver, args)))
        return promise_reject_with_exception(iso, promise);
    DisposeScope *scope = take_scope(receiver);
    if (!scope)
        return promise_settle(iso, promise, VALUE_UNDEFINED);
    NativeFunction *waiter = (NativeFunction *)native_waiter_new(iso, resume_disposal, from_cell(promise));
    STORE(iso, waiter, extra, from_cell(scope));
    return continue_disposal(iso, waiter, VALUE_HOLE);
}

// clang-format off
#define STACK_PROTOTYPE_PROPERTIES(Name, hint, dispose_name, dispose_symbol, dispose) { \
    CONSTRUCTOR(Name), \
    METHOD_VARIANT(ATOM_use, stack_use, 1, hint), \
    METHOD_VARIANT(dispose_name, dispose, 0, hint), \
    METHOD_VARIANT(ATOM_adopt, stack_adopt, 2, hint), \
    METHOD_VARIANT(ATOM_defer, stack_defer, 1, hint), \
    METHOD_VARIANT(ATOM_move, stack_move, 0, hint), \
    ACCESSOR_VARIANT(ATOM_disposed, stack_disposed, NULL, hint), \
    ALIAS(dispose_symbol, dispose_name), \
    TO_STRING_TAG(ATOM_##Name), \
}
// clang-format on

static const PropertySpec stack_properties[] = {PROTOTYPE(DisposableStack)};
static const PropertySpec stack_prototype_properties[] =
    STACK_PROTOTYPE_PROPERTIES(DisposableStack, DISPOSE_SYNC, ATOM_dispose, SYM_dispose, stack_dispose);
static const PropertySpec async_stack_properties[] = {PROTOTYPE(AsyncDisposableStack)};
static const PropertySpec async_stack_prototype_properties[] = STACK_PROTOTYPE_PROPERTIES(
    AsyncDisposableStack, DISPOSE_ASYNC, ATOM_disposeAsync, SYM_asyncDispose, stack_dispose_async);

const ClassInfo DisposableStack_class = {sizeof(DisposableStack),
                                         .gc.references = REFERENCES(DisposableStack, scope, scope)};
const ClassInfo AsyncDisposableStack_class = {sizeof(DisposableStack),
                                              .gc.references = REFERENCES(DisposableStack, scope, scope)};

const IntrinsicSpec DisposableStack_spec = {PROPERTIES(stack_properties),
                                            AS_CONSTRUCTOR(ATOM_DisposableStack, stack_constructor, 0),
                                            .variant = DISPOSE_SYNC};
const IntrinsicSpec DisposableStackPrototype_spec = {PROPERTIES(stack_prototype_properties)};
const IntrinsicSpec AsyncDisposableStack_spec = {
    PROPERTIES(async_stack_properties), AS_CONSTRUCTOR(ATOM_AsyncDisposableStack, stack_constructor, 0),
    .variant = DISPOSE_ASYNC};
const IntrinsicSpec AsyncDisposableStackPrototype_spec = {PROPERTIES(async_stack_prototype_properties)};
