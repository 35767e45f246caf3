// function.c: making functions, and the properties that they get when first touched.
#include "vm/execution.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

Script *script_new(Isolate *iso, Unit *unit, Value name)
{
    Script *script = cell_new(iso, CELL_Script, sizeof(Script));
    script->realm = iso->realm;
    script->name = name;
    script->unit = unit;
    script->id = script_id_after(iso->script_count++);
    heap_add_finalizer(&iso->heap, &script->cell);
    script->charged = unit_size(unit);
    guard_charge(&iso->guard, script->charged);
    heap_note_outside_allocation(&iso->heap, script->charged);
    return script;
}

Script *script_bind(Isolate *iso, Script *script)
{
    Script *copy = cell_new(iso, CELL_Script, sizeof(Script));
    Cell header = copy->cell;
    *copy = *script;
    copy->cell = header;
    copy->realm = iso->realm;
    copy->template_objects = NULL;
    copy->original = script->original ? script->original : script;
    return copy;
}

Code *code_new(Isolate *iso, Script *script, FunctionInfo *info)
{
    Code *code = cell_new(iso, CELL_Code, sizeof(Code));
    code->script = script;
    code->info = info;
    code->entry = execution.enter;
    return code;
}

static bool is_class_constructor(const FunctionInfo *info) { return info->kind >= FUNCTION_BASE_CONSTRUCTOR; }
static bool is_plain_constructor(const FunctionInfo *info)
{
    return info->kind == FUNCTION_NORMAL && !info->is_async && !info->is_generator;
}

static Intrinsic prototype_of_closures(const FunctionInfo *info)
{
    if (info->is_generator)
        return info->is_async ? INTRINSIC_AsyncGeneratorFunctionPrototype
                              : INTRINSIC_GeneratorFunctionPrototype;
    return info->is_async ? INTRINSIC_AsyncFunctionPrototype : INTRINSIC_FunctionPrototype;
}

static NOINLINE void count_closure(Isolate *iso, Code *code)
{
    if (code->closure_count++) {
        watchpoint_fire(code->single_closure);
        return;
    }
    // No script sees the closure of top-level code, so it need not make Function.prototype.
    Object *prototype = code->info->kind == FUNCTION_TOP_LEVEL
                            ? NULL
                            : realm_intrinsic(iso, code->script->realm, prototype_of_closures(code->info));
    STORE(iso, code, closure_shape, shape_lazy_function_root(iso, CLASS_Function, prototype));
    code->cell.flags =
        OBJECT_CALLABLE |
        (is_plain_constructor(code->info) || is_class_constructor(code->info) ? OBJECT_CONSTRUCTOR : 0);
}

Function *closure_new(Isolate *iso, Code *code, Environment *environment)
{
    if (UNLIKELY(code->closure_count < 2))
        count_closure(iso, code);
    Function *function = heap_alloc(&iso->heap, sizeof(Function));
    function->callable = (Callable){
        .object = {.cell = {.kind = CELL_Object, .subkind = CLASS_Function, .flags = code->cell.flags},
                   .shape = code->closure_shape,
                   .slots = (ValueArray *)&empty_value_array,
                   .elements = (Elements *)&empty_elements},
        .entry = code->entry,
        .realm = code->script->realm,
    };
    function->code = code;
    function->environment = environment;
    return function;
}

Code *closure_wake(Isolate *iso, Function *function)
{
    const Code *dormant = function->code;
    if (code_is_dormant(dormant)) {
        const ValueArray *scripts = as_pointer(function->callable.realm->caches[CACHE_snapshot_scripts]);
        Code *code = code_new(iso, as_pointer(scripts->items[dormant->cell.aux]), dormant->info);
        code->cell.flags = dormant->cell.flags;
        code->closure_count = 1;
        STORE(iso, function, code, code);
    }
    return function->code;
}

static void *make_native_function_shape(Isolate *iso)
{
    return shape_lazy_function_root(iso, CLASS_NativeFunction, intrinsic(iso, INTRINSIC_FunctionPrototype));
}

NativeFunction *native_function_new(Isolate *iso, Entry entry, Atom name, uint8_t length, Value data)
{
    NativeFunction *function =
        object_with_shape(iso, realm_cached(iso, CACHE_native_function_shape, make_native_function_shape));
    function->callable.object.cell.flags = OBJECT_CALLABLE;
    function->callable.entry = entry;
    function->callable.realm = iso->realm;
    function->data = data;
    function->name = name;
    function->length = length;
    return function;
}

static Value name_for_key(Isolate *iso, Key key, FunctionRole role)
{
    const char *prefix = role == ROLE_GETTER ? "get " : role == ROLE_SETTER ? "set " : "";
    if (!key_is_symbol(key))
        return role == ROLE_PLAIN ? key_to_value(iso, key) : format_string(iso, "%s%K", prefix, key);
    Value description = key_name(key)->symbol.description;
    if (is_undefined(description))
        return string_from_ascii(iso, prefix);
    return format_string(iso, key_is_private(key) ? "%s%V" : "%s[%V]", prefix, description);
}

// A failure to make a name leaves the isolate out of memory, which the next poll notices.
static Value name_or_empty(Isolate *iso, Value name)
{
    if (!is_exception(name))
        return name;
    iso->exception = VALUE_HOLE;
    return ATOM_STRING(empty);
}

static Value initial_name(Isolate *iso, const Object *function)
{
    if (object_class(function) == CLASS_BoundFunction) {
        const BoundFunction *bound = (const BoundFunction *)function;
        Value name = is_hole(bound->target_name) ? initial_name(iso, bound->target) : bound->target_name;
        return name_or_empty(iso, string_concat(iso, as_string(ATOM_STRING(bound_prefix)), as_string(name)));
    }
    const NativeFunction *native = (const NativeFunction *)function;
    return name_or_empty(iso, object_class(function) == CLASS_Function
                                  ? intern_text(iso, ((const Function *)function)->code->info->name)
                                  : name_for_key(iso, atom_key(native->name), native->role));
}

static int32_t initial_length(const Object *function)
{
    if (object_class(function) == CLASS_BoundFunction) {
        const BoundFunction *bound = (const BoundFunction *)function;
        int32_t length =
            is_hole(bound->target_length) ? initial_length(bound->target) : as_int(bound->target_length);
        return (int32_t)MAX((int64_t)length - value_array_count(bound->arguments), 0);
    }
    return object_class(function) == CLASS_Function ? ((const Function *)function)->code->info->length
                                                    : ((const NativeFunction *)function)->length;
}

static void add_prototype_property(Isolate *iso, Function *function)
{
    const FunctionInfo *info = function->code->info;
    Intrinsic parent = !info->is_generator ? INTRINSIC_ObjectPrototype
                       : info->is_async    ? INTRINSIC_AsyncGeneratorPrototype
                                           : INTRINSIC_GeneratorPrototype;
    Object *prototype = object_new(iso, CLASS_Object, realm_intrinsic(iso, function->callable.realm, parent));
    if (!info->is_generator)
        object_add_property(iso, prototype, KEY(constructor), from_cell(function), HIDDEN);
    object_add_property(iso, &function->callable.object, KEY(prototype), from_cell(prototype),
                        WRITABLE | PROPERTY_WATCHED);
}

// Room for its own three properties, and for those that a script is about to add.
enum { MATERIALIZED_SLOTS = 5 };

void function_materialize(Isolate *iso, Object *function)
{
    if (!shape_has(function->shape, SHAPE_LAZY_FUNCTION))
        return;
    const FunctionInfo *info =
        object_class(function) == CLASS_Function ? ((Function *)function)->code->info : NULL;
    Value name = initial_name(iso, function);
    STORE(iso, function, shape, shape_root(iso, object_class(function), object_prototype(function), 0));
    object_reserve_slots(iso, function, MATERIALIZED_SLOTS);
    object_add_property(iso, function, KEY(length), from_int(initial_length(function)), CONFIGURABLE);
    object_add_property(iso, function, KEY(name), name, CONFIGURABLE);
    if (info && (is_plain_constructor(info) || info->is_generator))
        add_prototype_property(iso, (Function *)function);
}

Value set_function_name(Isolate *iso, Object *function, Key name, FunctionRole role)
{
    return define_value(iso, function, KEY(name), TRY(name_for_key(iso, name, role)), CONFIGURABLE);
}

Value function_debug_name(Isolate *iso, Object *function)
{
    if (shape_has(function->shape, SHAPE_LAZY_FUNCTION))
        return initial_name(iso, function);
    Value name = object_peek(iso, function, KEY(name));
    return !is_hole(name) && is_string(name) ? name : ATOM_STRING(empty);
}

Value get_function_realm(Isolate *iso, Object *function)
{
    for (;;) {
        if (object_class(function) == CLASS_BoundFunction)
            function = ((BoundFunction *)function)->target;
        else if (object_class(function) == CLASS_Proxy)
            function = ((Proxy *)function)->target;
        else
            return from_cell(((Callable *)function)->realm);
        if (!function)
            return throw_type_error(iso,
                                    "Cannot perform 'getFunctionRealm' on a proxy that has been revoked");
    }
}

static void release_unit(Isolate *iso, void *cell)
{
    Script *script = cell;
    guard_refund(&iso->guard, script->charged);
    unit_release(script->unit);
}

static void trace_environment(void *cell, Tracer *tracer)
{
    Environment *environment = cell;
    trace_slots(tracer, &environment->parent, 1 + (size_t)environment->cell.aux);
}

// Compiled code can be freed only once no closure has its entry.
static void refresh_entry(void *cell, Tracer *tracer)
{
    Function *function = cell;
    function->callable.entry = function->code->entry;
}

const CellInfo Environment_cell = {.trace = trace_environment};
const CellInfo Script_cell = {.references = REFERENCES(Script, realm, eval_origin), .finalize = release_unit};
const CellInfo Code_cell = {.references = REFERENCES(Code, script, single_closure)};
const ClassInfo Function_class = {.size = sizeof(Function),
                                  .gc.references = REFERENCES(Function, callable.realm, instance_shape),
                                  .gc.trace = refresh_entry};
const ClassInfo NativeFunction_class = {.size = sizeof(NativeFunction),
                                        .gc.references = REFERENCES(NativeFunction, callable.realm, extra)};
