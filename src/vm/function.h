// function.h: callable objects, the code and environments of closures, and calling from C.
#pragma once

#include "bytecode/unit.h"
#include "vm/property.h"

// The start of every object with OBJECT_CALLABLE.
typedef struct {
    Object object;
    Entry entry;
    Realm *realm;
} Callable;

// Captured variables. `cell.aux` is the number of slots.
typedef struct Environment {
    Cell cell;
    struct Environment *parent;
    Value slots[];
} Environment;

// Its slots are holes.
static ALWAYS_INLINE Environment *environment_new(Isolate *iso, Environment *parent, uint32_t count)
{
    Environment *environment = cell_new(iso, CELL_Environment, sizeof(Environment) + count * sizeof(Value));
    environment->cell.aux = count;
    environment->parent = parent;
    return environment;
}

// A unit as one realm runs it.
typedef struct Script {
    Cell cell;
    Realm *realm;            // null for a script that the host has compiled and not bound
    struct Script *original; // of a copy from script_bind(); it owns the unit
    Value name;              // what the host gave, usually a string; or undefined
    Object *module_scope;    // see vm/binding.h; null outside modules
    Value module;            // its module record, or a hole
    Value host_data;
    Object *template_objects;   // a Map from the positions of tagged templates; null until one is evaluated
    Code *eval_caller;          // the function in `eval_origin` that called, at `eval_position`
    struct Script *eval_origin; // the script that called eval or Function; null for others
    Unit *unit;
    size_t charged; // for the unit, to the isolate's account
    int32_t id, line_offset, column_offset;
    uint32_t eval_position;
} Script;

struct Coroutine;

// What all closures of one function in one script share.
//
// A closure from a snapshot may have a dormant one until it is first called, which all contexts from that
// snapshot share. It is never linked, its script has a unit but no realm, and `cell.aux` is where the
// closure's realm lists the true script.
struct Code {
    Cell cell; // `flags` are those of its closures, once there is one
    Script *script;
    Cell *body;                 // the linked bytecode with its caches; null until the first call
    Cell *compiled;             // the JIT's; null if it has none
    Shape *closure_shape;       // null until the first closure
    Watchpoint *single_closure; // made by the JIT; fires when `closure_count` passes 1
    FunctionInfo *info;
    CodeUnit *bytecode; // in `body`
    Entry entry;        // the interpreter's, or compiled code
    // Compiled code for resuming a coroutine, or null. Takes the same as resume_coroutine().
    Value (*resume)(Isolate *iso, struct Coroutine *coroutine, Value sent);
    int32_t budget;      // spent by calls and loops; running out polls, and may compile
    uint32_t frame_size; // in bytes, with the header and the outgoing arguments
    uint32_t warmth;     // budget spent so far
    uint16_t parameter_count, register_count;
    uint16_t initialized_count; // registers after the fixed ones that a call fills: all, in a coroutine
    uint16_t call_cost;
    uint8_t closure_count; // stops at 2
    uint8_t deopt_count, jit_flags;
};

// CLASS_Function.
typedef struct {
    Callable callable;
    Code *code;
    Environment *environment;
    // The shape of new instances, whose prototype is the `prototype` property. Null until needed, and again
    // after that property changes.
    Shape *instance_shape;
} Function;

// CLASS_NativeFunction.
typedef struct {
    Callable callable;
    Value data, extra; // the function's own to use
    uint16_t name;     // an Atom
    uint8_t home;      // the Intrinsic whose table made it, or INTRINSIC_NONE
    uint8_t length;
    uint8_t role; // a FunctionRole
} NativeFunction;

typedef enum { ROLE_PLAIN, ROLE_GETTER, ROLE_SETTER } FunctionRole;

// Of the script that an isolate makes after this many others.
static inline int32_t script_id_after(uint32_t count) { return (int32_t)(count % INT32_MAX) + 1; }
// Takes over the caller's reference to `unit`.
Script *script_new(Isolate *iso, Unit *unit, Value name);
// A copy for the current realm.
Script *script_bind(Isolate *iso, Script *script);
Code *code_new(Isolate *iso, Script *script, FunctionInfo *info);
// `environment` may be null. Top-level code is run by calling a closure of it.
Function *closure_new(Isolate *iso, Code *code, Environment *environment);
static inline bool code_is_dormant(const Code *code) { return !code->script->realm; }
// The closure's code, which is then not dormant.
Code *closure_wake(Isolate *iso, Function *function);
// Of the current realm; no constructor.
NativeFunction *native_function_new(Isolate *iso, Entry entry, Atom name, uint8_t length, Value data);

// Makes `length`, `name` and `prototype`, if the function still has SHAPE_LAZY_FUNCTION. A class gets no
// `prototype`: its definition adds that. The internal methods call this themselves.
void function_materialize(Isolate *iso, Object *function);
// #sec-setfunctionname, for names known only at run time.
Value set_function_name(Isolate *iso, Object *function, Key name, FunctionRole role);
// The `name` property if it is a string, else the empty string. Runs no script.
Value function_debug_name(Isolate *iso, Object *function);
// #sec-getfunctionrealm; gives a Realm cell.
Value get_function_realm(Isolate *iso, Object *function);

// Sets and gives a constructor's `instance_shape`. Null if it can have none. Runs no script.
Shape *learn_instance_shape(Isolate *iso, Object *constructor);
// The receiver for a call of a base constructor with this new.target.
Value create_this(Isolate *iso, Object *new_target);

Value call_in_other_realm(Isolate *iso, Callable *callee, Args args);

// `args` has its header, and the callee there is callable. For a construction, the receiver is already made.
static ALWAYS_INLINE Value call_in_place(Isolate *iso, Args args)
{
    Callable *callee = args_callee(args);
    TRY(check_stack(iso));
    if (UNLIKELY(callee->realm != iso->realm))
        return call_in_other_realm(iso, callee, args);
    return callee->entry(iso, args.items[ARGS_RECEIVER], args);
}

// The same with a check that the callee is callable.
Value call_checked(Isolate *iso, Args args);
// `args` has its header, with a constructor as callee and as new.target. Writes the receiver there.
Value construct_in_place(Isolate *iso, Args args);

// These copy arguments that have no header, and check the callee.
Value call(Isolate *iso, Value callee, Value receiver, Args args);
Value construct(Isolate *iso, Value constructor, Value new_target, Args args);

// CALL(iso, f, receiver, a, b): the arguments are laid out in place.
#define CALL(iso, callee, ...)                                                                         \
    ({                                                                                                 \
        Value call_[] = {VALUE_UNDEFINED, callee, __VA_ARGS__};                                        \
        call_checked(iso, (Args){call_ + ARGS_HEADER_WORDS, ARRAY_LENGTH(call_) - ARGS_HEADER_WORDS}); \
    })

// ARGS(a, b), for construct() and array_from_values().
#define ARGS(...) ((Args){(Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value)})
#define NO_ARGS ((Args){NULL, 0})

static inline Args args_from(Args args, uint32_t first)
{
    return first < args.count ? (Args){args.items + first, args.count - first} : NO_ARGS;
}

// CLASS_BoundFunction.
typedef struct {
    Callable callable;
    Object *target;
    Value receiver;
    ValueArray *arguments;
    // The target's when it was bound, for making the function's own later. Holes if its code has them.
    Value target_length, target_name;
} BoundFunction;

// CLASS_Proxy. `callable` is filled whether or not the proxy is. Both objects are null once it is revoked.
typedef struct {
    Callable callable;
    Object *target, *handler;
} Proxy;
