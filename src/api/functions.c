// functions.c: calls from the host to functions, and from scripts to host functions.
#include "api/snapshots.h"
#include "base/limits.h"

// CLASS_HostFunction.
typedef struct {
    Callable callable;
    vt_callback callback;
    void *data;
} HostFunction;

const ClassInfo HostFunction_class = {.size = sizeof(HostFunction),
                                      .gc.references = REFERENCES(Callable, realm, realm)};

void describe_host_function(Draft *draft, void *copy)
{
    HostFunction *function = copy;
    describe_callable(draft, function);
    draft_callback(draft, &function->callback);
    draft_callback_data(draft, &function->data);
}

// Up to this many arguments are laid out on the native stack, and more in the heap.
enum { STACK_ARGUMENTS = 8 };

static Value call_with_handles(Isolate *iso, Value callee, Value receiver, bool is_construct, size_t count,
                               const vt_value *arguments)
{
    // Making an instance of a host's class is among the calls that have grace.
    TRY(is_construct && !is_object_of(callee, CLASS_Function) ? poll_interrupts(iso)
                                                              : api_poll_for_script(iso));
    if (count > MAX_CALL_ARGUMENTS)
        return throw_stack_overflow(iso);
    Value on_stack[ARGS_HEADER_WORDS + STACK_ARGUMENTS];
    Value *words = on_stack;
    if (count > STACK_ARGUMENTS) {
        ValueArray *on_heap = value_array_try_new(iso, ARGS_HEADER_WORDS + count);
        if (!on_heap)
            return VALUE_EXCEPTION;
        words = on_heap->items;
    }
    Args args = {words + ARGS_HEADER_WORDS, (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        if (!arguments[i])
            api_misuse(is_construct ? "vt_function_construct" : "vt_function_call",
                       "an argument is an empty handle");
        args.items[i] = (Value){arguments[i]->bits};
    }
    if (is_construct)
        return construct(iso, callee, callee, args);
    args.items[ARGS_NEW_TARGET] = VALUE_UNDEFINED;
    args.items[ARGS_CALLEE] = callee;
    args.items[ARGS_RECEIVER] = receiver;
    return call_checked(iso, args);
}

vt_value vt_function_call(vt_isolate *isolate, vt_value function, vt_value receiver, size_t count,
                          const vt_value *arguments)
{
    API_ENTER_SCRIPT(isolate);
    return api_handle(iso,
                      call_with_handles(iso, UNWRAP(function), UNWRAP(receiver), false, count, arguments));
}

vt_value vt_function_construct(vt_isolate *isolate, vt_value constructor, size_t count,
                               const vt_value *arguments)
{
    API_ENTER_SCRIPT(isolate);
    return api_handle(iso,
                      call_with_handles(iso, UNWRAP(constructor), VALUE_UNDEFINED, true, count, arguments));
}

static Value enter_host_function(Isolate *iso, Value receiver, Args args)
{
    const HostFunction *function = args_callee(args);
    vt_call call = {
        .isolate = public_of(iso),
        .arguments = (const vt_slot *)args.items,
        .argument_count = args.count,
        .receiver = (vt_value)&receiver,
        .data = function->data,
        .data_value = vt_undefined(),
        .result = {BITS_UNDEFINED},
    };
    CallOut call_out;
    call_out_begin(iso, &call_out);
    function->callback(&call);
    return call_out_end(iso, &call_out, (Value){call.result.bits});
}

static Value host_function_new(Isolate *iso, Value name, const vt_method *method, void *data)
{
    HostFunction *function = builtin_object_new(iso, CLASS_HostFunction, INTRINSIC_FunctionPrototype);
    Object *object = &function->callable.object;
    object->cell.flags |= OBJECT_CALLABLE;
    function->callable.entry = enter_host_function;
    function->callable.realm = iso->realm;
    function->callback = method->callback;
    function->data = data;
    TRY(object_add_property(iso, object, KEY(length), from_int64(method->length), CONFIGURABLE));
    TRY(object_add_property(iso, object, KEY(name), name, CONFIGURABLE));
    return from_cell(function);
}

vt_value vt_function_new(vt_isolate *isolate, const char *name, uint32_t length, vt_callback callback,
                         void *data)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(name && callback, "'name' or 'callback' is null");
    Value text = api_string(iso, name);
    return api_handle(iso, is_exception(text)
                               ? text
                               : host_function_new(iso, text, &(vt_method){name, length, callback}, data));
}

static Value define_method(Isolate *iso, Object *object, const vt_method *method, void *data)
{
    Key key = TRY_KEY(api_key(iso, method->name));
    return define_value(iso, object, key, TRY(host_function_new(iso, key_to_value(iso, key), method, data)),
                        HIDDEN);
}

bool vt_object_define_methods(vt_isolate *isolate, vt_value object, size_t count, const vt_method *methods,
                              void *data)
{
    API_ENTER_CONTEXT(isolate);
    for (size_t i = 0; i < count; i++) {
        if (!api_status(iso, define_method(iso, UNWRAP_OBJECT(object), &methods[i], data)))
            return false;
    }
    return true;
}
