// disposal.c: collects resources and disposes of them, last first.
#include "vm/disposal.h"

#include "vm/coroutine_calls.h"
#include "vm/promise.h"

typedef enum {
    RESOURCE_SYNC,
    RESOURCE_ASYNC,
    RESOURCE_SYNC_AWAITED, // in `await using`, but with a synchronous method, whose result is ignored
    RESOURCE_NULLISH,      // in `await using`: nothing to call, but the block must await something
} ResourceKind;

// A record. Its `cell.subkind` is the kind.
typedef struct Resource {
    Cell cell;
    struct Resource *previous;
    Value method, receiver, argument;
} Resource;

enum { NEEDS_AWAIT = 1 << 0, HAS_AWAITED = 1 << 1 };

// A record, with the bits above in `cell.flags`.
struct DisposeScope {
    Cell cell;
    Resource *last;
    Value exception; // a hole so far
};

DisposeScope *dispose_scope_new(Isolate *iso) { return RECORD_NEW(iso, DisposeScope); }

static void add_resource(Isolate *iso, DisposeScope *scope, ResourceKind kind, Value method, Value receiver,
                         Value argument)
{
    Resource *resource = RECORD_NEW(iso, Resource);
    *resource = (Resource){resource->cell, scope->last, method, receiver, argument};
    resource->cell.subkind = kind;
    STORE(iso, scope, last, resource);
}

Value dispose_scope_use(Isolate *iso, DisposeScope *scope, Value value, DisposeHint hint)
{
    if (is_nullish(value)) {
        if (hint == DISPOSE_ASYNC)
            add_resource(iso, scope, RESOURCE_NULLISH, VALUE_HOLE, VALUE_HOLE, VALUE_HOLE);
        return value;
    }
    if (!is_object(value))
        return throw_type_error(iso, "An object is expected with `using` declarations");
    Value method =
        hint == DISPOSE_ASYNC ? TRY(get_method(iso, value, SYMBOL_KEY(asyncDispose))) : VALUE_UNDEFINED;
    ResourceKind kind = RESOURCE_ASYNC;
    if (is_undefined(method)) {
        method = TRY(get_method(iso, value, SYMBOL_KEY(dispose)));
        kind = hint == DISPOSE_ASYNC ? RESOURCE_SYNC_AWAITED : RESOURCE_SYNC;
    }
    if (is_undefined(method))
        return throw_not_callable(iso, atom_value(hint == DISPOSE_ASYNC ? SYM_asyncDispose : SYM_dispose));
    add_resource(iso, scope, kind, method, value, VALUE_HOLE);
    return value;
}

void dispose_scope_defer(Isolate *iso, DisposeScope *scope, Value callback, Value argument, DisposeHint hint)
{
    add_resource(iso, scope, hint == DISPOSE_ASYNC ? RESOURCE_ASYNC : RESOURCE_SYNC, callback,
                 VALUE_UNDEFINED, argument);
}

static Value note_exception(Isolate *iso, DisposeScope *scope, Value exception)
{
    if (!is_hole(scope->exception)) {
        Value constructor = from_cell(intrinsic(iso, INTRINSIC_SuppressedError));
        Value message = TRY(string_from_ascii(iso, "An error was suppressed during disposal"));
        exception = TRY(construct(iso, constructor, constructor, ARGS(exception, scope->exception, message)));
    }
    STORE(iso, scope, exception, exception);
    return VALUE_UNDEFINED;
}

// The value to await, or a hole.
static Value dispose_of(Isolate *iso, DisposeScope *scope, Resource *resource)
{
    ResourceKind kind = resource->cell.subkind;
    if (kind == RESOURCE_NULLISH) {
        scope->cell.flags |= NEEDS_AWAIT;
        return VALUE_HOLE;
    }
    Value result = call(iso, resource->method, resource->receiver,
                        (Args){&resource->argument, !is_hole(resource->argument)});
    if (kind == RESOURCE_SYNC_AWAITED)
        result = promise_settle(iso, promise_new(iso), is_exception(result) ? result : VALUE_UNDEFINED);
    if (is_exception(result))
        TRY(note_exception(iso, scope, TRY(catch_exception(iso))));
    if (is_exception(result) || kind == RESOURCE_SYNC)
        return VALUE_HOLE;
    scope->cell.flags |= HAS_AWAITED;
    return result;
}

Value dispose_scope_step(Isolate *iso, DisposeScope *scope, Value exception)
{
    if (!is_hole(exception))
        TRY(note_exception(iso, scope, exception));
    for (;;) {
        Resource *resource = scope->last;
        if (scope->cell.flags == NEEDS_AWAIT && (!resource || resource->cell.subkind == RESOURCE_SYNC)) {
            scope->cell.flags = 0;
            return VALUE_UNDEFINED;
        }
        if (!resource)
            return is_hole(scope->exception) ? VALUE_HOLE : rethrow(iso, scope->exception);
        TRY(poll_interrupts(iso));
        STORE(iso, scope, last, resource->previous);
        Value awaited = dispose_of(iso, scope, resource);
        if (!is_hole(awaited))
            return awaited;
    }
}

Value runtime_new_dispose_scope(Isolate *iso, Value receiver, Args args)
{
    return from_cell(dispose_scope_new(iso));
}

Value runtime_add_disposable(Isolate *iso, Value receiver, Args args)
{
    return dispose_scope_use(iso, as_pointer(args.items[0]), args.items[1], DISPOSE_SYNC);
}

Value runtime_add_async_disposable(Isolate *iso, Value receiver, Args args)
{
    return dispose_scope_use(iso, as_pointer(args.items[0]), args.items[1], DISPOSE_ASYNC);
}

Value runtime_dispose(Isolate *iso, Value receiver, Args args)
{
    TRY(dispose_scope_step(iso, as_pointer(args.items[0]), args.items[1]));
    return VALUE_UNDEFINED;
}

Value runtime_dispose_async(Isolate *iso, Value receiver, Args args)
{
    return dispose_scope_step(iso, as_pointer(args.items[0]), args.items[1]);
}
