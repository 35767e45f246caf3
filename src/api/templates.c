// templates.c: describing templates, and the internal fields of what they make.
#include "api/template.h"

enum { MAX_INTERNAL_FIELDS = 1024 };

const ClassInfo Template_class = {.size = sizeof(Template),
                                  .gc.references = REFERENCES(Template, properties, call_data.value)};

#define UNUSED_TEMPLATE(handle)                                                       \
    ({                                                                                \
        Template *unused_ = UNWRAP_TEMPLATE(handle);                                  \
        API_REQUIRE(!unused_->is_used, "the template has been instantiated already"); \
        unused_;                                                                      \
    })
#define OF_KIND(wants_function, template)                                                               \
    ({                                                                                                  \
        Template *checked_ = (template);                                                                \
        API_REQUIRE(checked_->is_function == (wants_function),                                          \
                    (wants_function) ? "it needs a function template" : "it needs an object template"); \
        checked_;                                                                                       \
    })
#define FUNCTION_TEMPLATE(handle) OF_KIND(true, UNWRAP_TEMPLATE(handle))
#define UNUSED_FUNCTION(handle) OF_KIND(true, UNUSED_TEMPLATE(handle))
#define UNUSED_OBJECT(handle) OF_KIND(false, UNUSED_TEMPLATE(handle))

static Template *template_new(Isolate *iso, bool is_function)
{
    Template *template = object_new(iso, CLASS_Template, NULL);
    template->is_function = is_function;
    template->name = ATOM_STRING(empty);
    template->call_data.value = VALUE_UNDEFINED;
    return template;
}

static void set_callback(Isolate *iso, Template *template, vt_callback callback, vt_data data)
{
    template->callback = callback;
    template->call_data.pointer = data.pointer;
    STORE(iso, template, call_data.value, value_or_undefined(data.value));
}

static void configure(Isolate *iso, Template *template, const vt_function_options *options)
{
    set_callback(iso, template, options->callback, options->data);
    STORE(iso, template, signature, options->signature ? FUNCTION_TEMPLATE(options->signature) : NULL);
    template->length = options->length;
    template->is_method = options->is_method;
}

Template *function_template_new(Isolate *iso, const vt_function_options *options)
{
    Template *template = template_new(iso, true);
    configure(iso, template, options ? options : &(vt_function_options){0});
    return template;
}

vt_template vt_function_template_new(vt_isolate *isolate, const vt_function_options *options)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(function_template_new(iso, options)));
}

void vt_function_template_configure(vt_isolate *isolate, vt_template function,
                                    const vt_function_options *options)
{
    API_ENTER(isolate);
    configure(iso, UNUSED_FUNCTION(function), options);
}

vt_function_options vt_function_template_options(vt_isolate *isolate, vt_template function)
{
    API_ENTER(isolate);
    const Template *template = FUNCTION_TEMPLATE(function);
    return (vt_function_options){.callback = template->callback,
                                 .data = {template->call_data.pointer, wrap(iso, template->call_data.value)},
                                 .signature =
                                     template->signature ? wrap(iso, from_cell(template->signature)) : NULL,
                                 .length = template->length,
                                 .is_method = template->is_method};
}

void vt_function_template_set_name(vt_isolate *isolate, vt_template function, vt_value name)
{
    API_ENTER(isolate);
    Template *template = UNUSED_FUNCTION(function);
    STORE(iso, template, name, from_cell(UNWRAP_STRING(name)));
}

static bool descends_from(const Template *function, const Template *ancestor)
{
    while (function && function != ancestor)
        function = function->parent;
    return function;
}

void vt_function_template_inherit(vt_isolate *isolate, vt_template function, vt_template parent)
{
    API_ENTER(isolate);
    Template *template = UNUSED_FUNCTION(function);
    API_REQUIRE(!descends_from(FUNCTION_TEMPLATE(parent), template),
                "the template would inherit from itself");
    STORE(iso, template, parent, FUNCTION_TEMPLATE(parent));
}

void vt_function_template_share_prototype(vt_isolate *isolate, vt_template function, vt_template provider)
{
    API_ENTER(isolate);
    Template *template = UNUSED_FUNCTION(function);
    STORE(iso, template, prototype_provider, FUNCTION_TEMPLATE(provider));
}

void vt_function_template_lock_prototype(vt_isolate *isolate, vt_template function)
{
    UNUSED_FUNCTION(function)->has_locked_prototype = true;
}

static Template *object_template_new(Isolate *iso, Template *constructor)
{
    Template *template = template_new(iso, false);
    template->constructor = constructor;
    return template;
}

Template *instance_template_of(Isolate *iso, Template *function)
{
    if (!function->instance)
        STORE(iso, function, instance, object_template_new(iso, function));
    return function->instance;
}

vt_template vt_function_template_instance(vt_isolate *isolate, vt_template function)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(instance_template_of(iso, FUNCTION_TEMPLATE(function))));
}

// The prototype's template names its function as `signature`: the prototype is no instance of it.
vt_template vt_function_template_prototype(vt_isolate *isolate, vt_template function)
{
    API_ENTER(isolate);
    Template *template = FUNCTION_TEMPLATE(function);
    if (!template->prototype) {
        Template *prototype = object_template_new(iso, NULL);
        prototype->signature = template;
        STORE(iso, template, prototype, prototype);
    }
    return wrap(iso, from_cell(template->prototype));
}

bool template_has_instance(const Template *function, Value value)
{
    const HostObject *object = as_host_object(value);
    return object && object->template &&
           descends_from(((const Template *)object->template)->constructor, function);
}

bool vt_function_template_has_instance(vt_template function, vt_value value)
{
    return template_has_instance(FUNCTION_TEMPLATE(function), UNWRAP(value));
}

vt_template vt_object_template_new(vt_isolate *isolate, vt_template constructor)
{
    API_ENTER(isolate);
    return wrap(iso,
                from_cell(object_template_new(iso, constructor ? FUNCTION_TEMPLATE(constructor) : NULL)));
}

void vt_object_template_set_field_count(vt_isolate *isolate, vt_template object, uint32_t count)
{
    API_REQUIRE(count <= MAX_INTERNAL_FIELDS, "'count' is over 1024");
    UNUSED_OBJECT(object)->field_count = count;
}

uint32_t vt_object_template_field_count(vt_template object) { return UNWRAP_TEMPLATE(object)->field_count; }

void vt_object_template_set_call(vt_isolate *isolate, vt_template object, vt_callback callback, vt_data data)
{
    API_ENTER(isolate);
    set_callback(iso, UNUSED_OBJECT(object), callback, data);
}

void vt_object_template_fix_prototype(vt_isolate *isolate, vt_template object)
{
    UNUSED_OBJECT(object)->has_fixed_prototype = true;
}

bool vt_template_is_function(vt_template any) { return UNWRAP_TEMPLATE(any)->is_function; }

bool vt_handle_is_template(const void *handle) { return is_template(UNWRAP(handle)); }

// A failure leaves the isolate out of memory, which ends the next script.
static Value add_property(Isolate *iso, Template *template, Value name, TemplatePropertyKind kind,
                          Value value, Value setter, unsigned attributes)
{
    Key key = TRY_KEY(to_property_key(iso, TRY(name)));
    TRY(value);
    TemplateProperty *property = RECORD_NEW(iso, TemplateProperty);
    property->cell.subkind = kind;
    property->cell.flags = attributes & ALL_ATTRIBUTES;
    property->key = key;
    property->value = value;
    property->setter = setter;
    ValueList list = {template->properties, template->property_count};
    TRY(value_list_push(iso, &list, from_cell(property)));
    STORE(iso, template, properties, list.storage);
    template->property_count = list.count;
    return VALUE_UNDEFINED;
}

static bool is_string_or_symbol(Value v) { return is_string(v) || is_symbol(v); }
#define UNWRAP_NAME(handle) UNWRAP_IF(is_string_or_symbol, handle, "a string or symbol")

void vt_template_set(vt_isolate *isolate, vt_template any, vt_value key, const void *value,
                     unsigned attributes)
{
    API_ENTER(isolate);
    Value given = UNWRAP(value);
    API_REQUIRE(!is_object(given) || is_template(given),
                "'value' is an object, which belongs to one context: give a template");
    api_status(iso, add_property(iso, UNUSED_TEMPLATE(any), UNWRAP_NAME(key), TEMPLATE_VALUE, given,
                                 VALUE_HOLE, attributes));
}

void vt_template_set_accessor(vt_isolate *isolate, vt_template any, vt_value key, vt_template getter,
                              vt_template setter, unsigned attributes)
{
    API_ENTER(isolate);
    api_status(iso, add_property(iso, UNUSED_TEMPLATE(any), UNWRAP_NAME(key), TEMPLATE_ACCESSOR,
                                 from_cell(getter ? FUNCTION_TEMPLATE(getter) : NULL),
                                 from_cell(setter ? FUNCTION_TEMPLATE(setter) : NULL), attributes));
}

void vt_template_set_native(vt_isolate *isolate, vt_template any, vt_value key,
                            const vt_native_property *property)
{
    API_ENTER(isolate);
    API_REQUIRE(property && property->get, "'property' has no getter");
    api_status(iso, add_property(iso, UNUSED_TEMPLATE(any), UNWRAP_NAME(key), TEMPLATE_NATIVE,
                                 native_property_new(iso, property), VALUE_HOLE, property->attributes));
}

static Value add_method(Isolate *iso, Template *template, const vt_method *method, void *data)
{
    Value name = TRY(api_string(iso, method->name));
    Template *function = function_template_new(iso, &(vt_function_options){.callback = method->callback,
                                                                           .data.pointer = data,
                                                                           .length = method->length,
                                                                           .is_method = true});
    function->name = name;
    if (!template->is_function)
        function->signature = template->constructor ? template->constructor : template->signature;
    return add_property(iso, template, name, TEMPLATE_VALUE, from_cell(function), VALUE_HOLE, HIDDEN);
}

void vt_template_set_methods(vt_isolate *isolate, vt_template any, size_t count, const vt_method *methods,
                             void *data)
{
    API_ENTER(isolate);
    for (size_t i = 0; i < count; i++)
        if (!api_status(iso, add_method(iso, UNUSED_TEMPLATE(any), &methods[i], data)))
            return;
}

static Interceptors *interceptors_of(Isolate *iso, Template *template)
{
    if (!template->interceptors)
        STORE(iso, template, interceptors,
              (Bytes *)cell_new(iso, CELL_Bytes, sizeof(Bytes) + sizeof(Interceptors)));
    return (Interceptors *)template->interceptors->data;
}

void vt_object_template_intercept_names(vt_isolate *isolate, vt_template object,
                                        const vt_named_interceptor *interceptor)
{
    API_ENTER(isolate);
    Template *template = UNUSED_OBJECT(object);
    interceptors_of(iso, template)->named = *interceptor;
    STORE(iso, template, named_value, value_or_undefined(interceptor->data.value));
    template->intercepts_names = true;
}

void vt_object_template_intercept_indices(vt_isolate *isolate, vt_template object,
                                          const vt_indexed_interceptor *interceptor)
{
    API_ENTER(isolate);
    Template *template = UNUSED_OBJECT(object);
    interceptors_of(iso, template)->indexed = *interceptor;
    STORE(iso, template, indexed_value, value_or_undefined(interceptor->data.value));
    template->intercepts_indices = true;
}

void vt_object_template_set_access_check(vt_isolate *isolate, vt_template object, vt_access_check check,
                                         vt_value data)
{
    API_ENTER(isolate);
    Template *template = UNUSED_OBJECT(object);
    template->access_check = check;
    STORE(iso, template, access_check_value, value_or_undefined(data));
}

static const Template *template_of(Value v)
{
    const HostObject *object = as_host_object(v);
    return object ? (const Template *)object->template : NULL;
}

bool vt_object_intercepts_names(vt_value object)
{
    return template_of(UNWRAP(object)) && template_of(UNWRAP(object))->intercepts_names;
}

bool vt_object_intercepts_indices(vt_value object)
{
    return template_of(UNWRAP(object)) && template_of(UNWRAP(object))->intercepts_indices;
}

static ValueArray *fields_of(Value v)
{
    const HostObject *object = as_host_object(v);
    return object && object->fields ? object->fields : (ValueArray *)&empty_value_array;
}

uint32_t vt_object_field_count(vt_value object) { return value_array_count(fields_of(UNWRAP(object))); }

#define FIELDS(object, index)                                                                             \
    ({                                                                                                    \
        ValueArray *fields_ = fields_of(UNWRAP(object));                                                  \
        API_REQUIRE((index) < value_array_count(fields_), "the object has no internal field at 'index'"); \
        fields_;                                                                                          \
    })

vt_value vt_object_get_field(vt_isolate *isolate, vt_value object, uint32_t index)
{
    return vt_handle_new(isolate, (vt_slot){FIELDS(object, index)->items[index].bits});
}

void vt_object_set_field(vt_isolate *isolate, vt_value object, uint32_t index, const void *handle)
{
    ValueArray *fields = FIELDS(object, index);
    store_value(&api_of(isolate)->engine, fields, &fields->items[index], UNWRAP(handle));
}

// A pointer is held as the tiny double with its bits, which the collector leaves alone.

void *vt_object_get_pointer(vt_value object, uint32_t index)
{
    return unbox_pointer(FIELDS(object, index)->items[index]);
}

void vt_object_set_pointer(vt_value object, uint32_t index, void *pointer)
{
    API_REQUIRE((uintptr_t)pointer < POINTER_LIMIT, "'pointer' has tag bits");
    FIELDS(object, index)->items[index] = box_pointer(pointer);
}
