// instantiation.c: makes functions, objects and global objects from templates, and calls their callbacks.
#include "api/template.h"
#include "vm/object_internal.h"
#include "vm/weak_table.h"

// Inline slots beyond the template's own properties.
enum { SPARE_SLOTS = 2 };

const ClassInfo HostObject_class = {.size = sizeof(HostObject),
                                    .gc.references = REFERENCES(HostObject, callable.realm, fields)};

static Value instantiate(Isolate *iso, Template *template);

static Value instantiate_or_undefined(Isolate *iso, Value template)
{
    return is_hole(template) ? VALUE_UNDEFINED : instantiate(iso, as_pointer(template));
}

// An anonymous function takes the name of the first property that it is made for.
static void name_after_key(Isolate *iso, Template *template, Key key)
{
    if (template->is_function && !template->is_used && !key_is_symbol(key) &&
        string_length(as_string(template->name)) == 0)
        STORE(iso, template, name, key_to_value(iso, key));
}

static Value apply_property(Isolate *iso, Object *o, const TemplateProperty *property)
{
    uint8_t attributes = property->cell.flags;
    Value value = property->value;
    if (property->cell.subkind == TEMPLATE_NATIVE)
        return define_native_property(iso, o, property->key, value, attributes, OR_THROW);
    PropertyDescriptor descriptor;
    if (property->cell.subkind == TEMPLATE_ACCESSOR) {
        Value getter = TRY(instantiate_or_undefined(iso, value));
        descriptor = accessor_descriptor(getter, TRY(instantiate_or_undefined(iso, property->setter)),
                                         attributes & ~WRITABLE);
    } else {
        if (is_template(value)) {
            name_after_key(iso, as_pointer(value), property->key);
            value = TRY(instantiate(iso, as_pointer(value)));
        }
        descriptor = data_descriptor(value, attributes);
    }
    return ordinary_define_own_property(iso, o, property->key, &descriptor, OR_THROW);
}

static Value apply_properties(Isolate *iso, Object *o, Template *template)
{
    template->is_used = true;
    for (uint32_t i = 0; i < template->property_count; i++)
        TRY(apply_property(iso, o, as_pointer(template->properties->items[i])));
    return from_cell(o);
}

// The ancestors' come first, so that a descendant overrides them.
static Value apply_inherited_properties(Isolate *iso, Object *o, const Template *constructor)
{
    const Template *parent = constructor ? constructor->parent : NULL;
    if (!parent)
        return VALUE_UNDEFINED;
    TRY(check_stack(iso));
    TRY(apply_inherited_properties(iso, o, parent));
    return parent->instance ? apply_properties(iso, o, parent->instance) : VALUE_UNDEFINED;
}

static Value fill_object(Isolate *iso, HostObject *object, Template *template)
{
    STORE(iso, object, template, &template->object);
    if (template->field_count) {
        ValueArray *fields = value_array_new(iso, template->field_count);
        for (uint32_t i = 0; i < template->field_count; i++)
            fields->items[i] = VALUE_UNDEFINED;
        STORE(iso, object, fields, fields);
    }
    TRY(apply_inherited_properties(iso, &object->callable.object, template->constructor));
    return apply_properties(iso, &object->callable.object, template);
}

static ALWAYS_INLINE Value run_callback(Isolate *iso, const Template *template, Value receiver, Args args)
{
    vt_call call = {.isolate = public_of(iso),
                    .arguments = (const vt_slot *)args.items,
                    .argument_count = args.count,
                    .receiver = (vt_value)&receiver,
                    .data = template->call_data.pointer,
                    .data_value = (vt_value) & template->call_data.value,
                    .result = {BITS_UNDEFINED}};
    CallOut call_out;
    call_out_begin(iso, &call_out);
    template->callback(&call);
    return call_out_end(iso, &call_out, (Value){call.result.bits});
}

static const Template *callee_template(Args args)
{
    return (const Template *)((const HostObject *)args_callee(args))->template;
}

static Value call_object(Isolate *iso, Value receiver, Args args)
{
    Value callee = args.items[ARGS_CALLEE],
          result = TRY(run_callback(iso, callee_template(args), callee, args));
    return is_undefined(args_new_target(args)) || is_object(result) ? result : callee;
}

static Value make_object(Isolate *iso, Template *template, Object *prototype)
{
    TRY(check_stack(iso));
    bool is_guarded = template->interceptors || template->access_check || template->has_fixed_prototype;
    uint32_t slot_count = MIN(template->property_count + SPARE_SLOTS, MAX_INLINE_SLOTS);
    HostObject *object = object_with_shape(
        iso, shape_root(iso, is_guarded ? CLASS_GuardedObject : CLASS_HostObject, prototype, slot_count));
    object->callable.realm = iso->realm;
    object->iso = iso;
    if (template->callback) {
        object->callable.object.cell.flags = OBJECT_CALLABLE | OBJECT_CONSTRUCTOR;
        object->callable.entry = call_object;
    }
    return fill_object(iso, object, template);
}

static NOINLINE Value construct_instance(Isolate *iso, Template *template, Args args)
{
    Value prototype =
        TRY(get_prototype_from_constructor(iso, args_new_target(args), INTRINSIC_ObjectPrototype));
    Value instance = TRY(make_object(iso, instance_template_of(iso, template), as_object(prototype)));
    Value result = template->callback ? TRY(run_callback(iso, template, instance, args)) : instance;
    return is_object(result) ? result : instance;
}

static Value call_function(Isolate *iso, Value receiver, Args args)
{
    const Template *template = callee_template(args);
    if (UNLIKELY(!is_undefined(args_new_target(args))))
        return construct_instance(iso, (Template *)template, args);
    if (!is_object(receiver))
        receiver = is_nullish(receiver) ? from_cell(iso->realm->global) : TRY(to_object(iso, receiver));
    if (template->signature && !template_has_instance(template->signature, receiver))
        return throw_type_error(iso, "Illegal invocation");
    return template->callback ? run_callback(iso, template, receiver, args) : VALUE_UNDEFINED;
}

// A record for each realm: the functions that its templates have become, and their original prototypes.
typedef struct {
    Cell cell;
    WeakCollection *functions, *prototypes;
} Instantiations;

static void *make_instantiations(Isolate *iso)
{
    WeakCollection *functions = object_new(iso, CLASS_WeakMap, NULL),
                   *prototypes = object_new(iso, CLASS_WeakMap, NULL);
    Instantiations *made = RECORD_NEW(iso, Instantiations);
    made->functions = functions;
    made->prototypes = prototypes;
    return made;
}

static Instantiations *instantiations(Isolate *iso)
{
    return realm_cached(iso, CACHE_templates, make_instantiations);
}

// The prototype of a function template's instances, whatever scripts have done to its function.
static Value prototype_of(Isolate *iso, Template *function)
{
    Value prototype = VALUE_HOLE;
    if (function) {
        TRY(instantiate(iso, function));
        prototype = weak_collection_get(instantiations(iso)->prototypes, from_cell(function));
    }
    return is_hole(prototype) ? from_cell(intrinsic(iso, INTRINSIC_ObjectPrototype)) : prototype;
}

static Value add_prototype(Isolate *iso, Object *function, Template *template)
{
    Value prototype = TRY(
        prototype_of(iso, template->prototype_provider ? template->prototype_provider : template->parent));
    if (!template->prototype_provider) {
        prototype = template->prototype ? TRY(make_object(iso, template->prototype, as_object(prototype)))
                                        : from_cell(object_new(iso, CLASS_Object, as_object(prototype)));
        PropertyDescriptor constructor = data_descriptor(from_cell(function), HIDDEN);
        TRY(ordinary_define_own_property(iso, as_object(prototype), KEY(constructor), &constructor,
                                         RETURN_FALSE));
    }
    TRY(weak_collection_set(iso, instantiations(iso)->prototypes, from_cell(template), prototype));
    return object_add_property(iso, function, KEY(prototype), prototype,
                               template->has_locked_prototype ? 0 : WRITABLE);
}

static Object *function_without_properties(Isolate *iso, Template *template)
{
    HostObject *function = object_with_shape(iso, shape_root(iso, CLASS_TemplateFunction,
                                                             intrinsic(iso, INTRINSIC_FunctionPrototype),
                                                             template->is_method ? 2 : 3));
    function->callable.object.cell.flags = OBJECT_CALLABLE | (template->is_method ? 0 : OBJECT_CONSTRUCTOR);
    function->callable.entry = call_function;
    function->callable.realm = iso->realm;
    function->template = &template->object;
    template->is_used = true;
    return &function->callable.object;
}

static Value fill_function(Isolate *iso, Object *function, Template *template)
{
    TRY(object_add_property(iso, function, KEY(length), from_int64(template->length), CONFIGURABLE));
    TRY(object_add_property(iso, function, KEY(name), template->name, CONFIGURABLE));
    if (!template->is_method)
        TRY(add_prototype(iso, function, template));
    return apply_properties(iso, function, template);
}

static Value instantiate(Isolate *iso, Template *template)
{
    TRY(check_stack(iso));
    if (!template->is_function)
        return make_object(iso, template, as_object(TRY(prototype_of(iso, template->constructor))));
    WeakCollection *functions = instantiations(iso)->functions;
    Value known = weak_collection_get(functions, from_cell(template));
    if (!is_hole(known))
        return known;
    // It is listed first, since its properties may refer to it.
    Object *function = function_without_properties(iso, template);
    TRY(weak_collection_set(iso, functions, from_cell(template), from_cell(function)));
    Value result = fill_function(iso, function, template);
    if (is_exception(result))
        weak_collection_delete(functions, from_cell(template));
    return result;
}

vt_value vt_template_instantiate(vt_isolate *isolate, vt_template any)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, instantiate(iso, UNWRAP_TEMPLATE(any)));
}

vt_value vt_function_new_with(vt_isolate *isolate, const vt_function_options *options)
{
    API_ENTER_CONTEXT(isolate);
    Template *template = function_template_new(iso, options);
    return api_handle(iso, fill_function(iso, function_without_properties(iso, template), template));
}

static Value fill_global(Isolate *iso, Template *template)
{
    Object *global = iso->realm->global;
    if (template->constructor)
        object_change_prototype(iso, global, as_object(TRY(prototype_of(iso, template->constructor))));
    return fill_object(iso, (HostObject *)global, template);
}

static Value apply_to_realm(Isolate *iso, Realm *realm, Template *template)
{
    Realm *current = iso->realm;
    iso->realm = realm;
    Value result = fill_global(iso, template);
    iso->realm = current;
    return is_exception(result) ? result : from_cell(realm);
}

static vt_context bare_context_new(vt_isolate *isolate, Template *template)
{
    API_ENTER(isolate);
    return api_handle(iso, apply_to_realm(iso, realm_new(iso), template));
}

bool vt_context_apply_template(vt_isolate *isolate, vt_context context, vt_template global)
{
    API_ENTER(isolate);
    API_REQUIRE(!UNWRAP_TEMPLATE(global)->is_function, "it needs an object template");
    return api_status(iso, apply_to_realm(iso, as_pointer(UNWRAP(context)), UNWRAP_TEMPLATE(global)));
}

vt_context vt_context_new_from_template(vt_isolate *isolate, vt_template global)
{
    Template *template = UNWRAP_TEMPLATE(global);
    API_REQUIRE(!template->is_function, "it needs an object template");
    return api_furnish_context(isolate, bare_context_new(isolate, template));
}

const ClassInfo TemplateFunction_class = {.size = offsetof(HostObject, fields),
                                          .gc.references = REFERENCES(HostObject, callable.realm, template)};
