// runtime_calls.h: the rare operations that bytecode reaches through CallRuntime.
#pragma once

// X(name, function), after the operands. interpreter/runtime.h and vm/coroutine_calls.h have the functions.
// clang-format off
#define RUNTIME_CALLS(X) \
    /* a BytecodeError, and what its message shows: gives the error, for a Throw */ \
    X(NewError, new_error) \
    /* a function or an object literal or a class's prototype: its prototype. Has no effect, never throws. */ \
    X(GetPrototype, get_prototype) \
    /* a new object, a value that may be its prototype */ \
    X(SetLiteralPrototype, set_literal_prototype) \
    /* a new object, a source, keys to leave out */ \
    X(CopyProperties, copy_properties) \
    /* the same with the keys in an array */ \
    X(CopyPropertiesExceptList, copy_properties_except_list) \
    /* object, key, function, MethodFlags */ \
    X(DefineMethod, define_method) \
    /* function, key */ \
    X(SetFunctionName, set_function_name) \
    /* constructor, its heritage or a hole: gives the prototype */ \
    X(NewClass, new_class) \
    /* description */ \
    X(NewPrivateName, new_private_name) \
    /* where the look-up starts, key, value, receiver, whether strict */ \
    X(SetSuper, set_super) \
    /* a list of names, each followed by its GlobalForm; whether they can be deleted */ \
    X(DeclareGlobals, declare_globals) \
    /* name, function, whether it can be deleted */ \
    X(DefineGlobalFunction, define_global_function) \
    /* name, a function in a block */ \
    X(HoistToGlobal, hoist_to_global) \
    /* name */ \
    X(DeleteGlobal, delete_global) \
    /* gives an object for the variables that a sloppy eval declares */ \
    X(NewVariableObject, new_variable_object) \
    /* that object, name */ \
    X(DeclareVariable, declare_variable) \
    X(ToObject, to_object) \
    /* the object of a `with` or an eval, name; then a value to set; then whether strict */ \
    X(HasBinding, has_binding) \
    X(GetBinding, get_binding) \
    X(SetBinding, set_binding) \
    /* what is called, its first argument, the running function, its EvalSite, environment: what to call */ \
    X(ResolveEval, resolve_eval) \
    /* iterator */ \
    X(CloseIterator, close_iterator) \
    /* iterator, next: steps without reading the value, and gives a hole at the end */ \
    X(SkipIteratorValue, skip_iterator_value) \
    /* the running function; then a specifier and options */ \
    X(ImportMeta, import_meta) \
    X(Import, import) \
    X(NewCoroutine, new_coroutine) \
    X(MarkDelegating, mark_delegating) \
    X(Await, await) \
    X(AsyncResolve, async_resolve) \
    X(AsyncReject, async_reject) \
    X(AsyncYield, async_yield) \
    X(GetAsyncIterator, get_async_iterator) \
    X(NewDisposeScope, new_dispose_scope) \
    X(AddDisposable, add_disposable) \
    X(AddAsyncDisposable, add_async_disposable) \
    X(Dispose, dispose) \
    X(DisposeAsync, dispose_async)

#define SUPER_NOT_CALLED_MESSAGE \
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"

// X(name, kind, message)
#define BYTECODE_ERRORS(X) \
    X(ConstantAssigned, TYPE, "Assignment to constant variable.") \
    X(CallAssigned, REFERENCE, "Invalid left-hand side in assignment") \
    X(SuperDeleted, REFERENCE, "Unsupported reference to 'super'") \
    X(SuperCalledTwice, REFERENCE, "Super constructor may only be called once") \
    X(ClassCalled, TYPE, "Class constructor %V cannot be invoked without 'new'") \
    X(AnonymousClassCalled, TYPE, "Class constructors cannot be invoked without 'new'") \
    X(ConstructorResult, TYPE, "Derived constructors may only return object or undefined") \
    X(SuperNotCalled, REFERENCE, SUPER_NOT_CALLED_MESSAGE) \
    X(IteratorResult, TYPE, "Iterator result %V is not an object") \
    X(NoThrowMethod, TYPE, "The iterator does not provide a 'throw' method") \
    X(CannotDestructure, TYPE, "Cannot destructure '%V' as it is %V.") \
    X(CannotDestructureProperty, TYPE, "Cannot destructure property '%V' of '%V' as it is %V.") \
    X(PrivateMethodAssigned, TYPE, "Private method '%V' is not writable") \
    X(NoPrivateGetter, TYPE, "'%V' was defined without a getter") \
    X(NoPrivateSetter, TYPE, "'%V' was defined without a setter")
// clang-format on

#define AS_RUNTIME_CALL(name, function) RUNTIME_##name,
typedef enum { RUNTIME_CALLS(AS_RUNTIME_CALL) RUNTIME_CALL_COUNT } RuntimeCall;

#define AS_BYTECODE_ERROR(name, ...) FAULT_##name,
typedef enum { BYTECODE_ERRORS(AS_BYTECODE_ERROR) } BytecodeError;

typedef enum {
    METHOD_GETTER = 1 << 0,
    METHOD_SETTER = 1 << 1,
    METHOD_ENUMERABLE = 1 << 2,
    METHOD_NEEDS_NAME = 1 << 3,
} MethodFlags;

typedef enum { GLOBAL_VAR, GLOBAL_FUNCTION, GLOBAL_BLOCK_FUNCTION, GLOBAL_LET, GLOBAL_CONST } GlobalForm;
