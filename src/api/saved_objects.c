// saved_objects.c: what a snapshot does with templates, the objects that they make, and the host's fields.
#include "api/snapshots.h"
#include "api/template.h"

// Fields

typedef struct {
    vt_saved_field public;
    Draft *draft;
    bool is_written;
} FieldBeingSaved;

Value api_call_field_callback(Isolate *iso, const vt_field_callback *callback, const Value *holder,
                              vt_saved_field *field)
{
    if (!callback || !callback->run)
        return VALUE_UNDEFINED;
    field->isolate = public_of(iso);
    field->object = is_object(*holder) ? (vt_value)holder : NULL;
    field->context = is_object(*holder) ? NULL : (vt_context)holder;
    field->data = callback->data;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    callback->run(field);
    return call_out_end(iso, &call_out, VALUE_UNDEFINED);
}

void vt_saved_field_write(vt_saved_field *field, const void *bytes, size_t size)
{
    API_REQUIRE(!field->bytes, "the field is being restored, not saved");
    FieldBeingSaved *saved = (FieldBeingSaved *)field;
    API_REQUIRE(!saved->is_written, "the field has been written already");
    saved->is_written = true;
    draft_payload(saved->draft, draft_referrer(saved->draft), field->index, bytes, size);
}

static void save_pointers(Draft *draft, void *copy)
{
    Isolate *iso = draft_isolate(draft);
    ValueArray *fields = copy;
    Value holder = from_cell(draft_referrer(draft));
    for (uint32_t i = 0; i < value_array_count(fields); i++) {
        if (!unbox_pointer(fields->items[i]))
            continue;
        FieldBeingSaved field = {.public.index = i, .draft = draft};
        if (is_exception(api_call_field_callback(iso, draft_host_data(draft), &holder, &field.public))) {
            iso->exception = VALUE_HOLE;
            return draft_refuse(draft, "a field whose callback threw");
        }
        if (field.is_written)
            fields->items[i] = box_pointer(NULL);
        else
            draft_host_pointer(
                draft, &fields->items[i], box_pointer(NULL).bits,
                "a field's pointer that is neither written by a callback nor among the references");
    }
}

// The host's code runs only after the context is copied, so it cannot leave the copy inconsistent.
static void describe_fields(Draft *draft, void *copy) { draft_later(draft, save_pointers); }

const Treatment api_host_fields = {.describe = describe_fields};

// Objects and templates

static void describe_host_object(Draft *draft, void *copy)
{
    HostObject *object = copy;
    describe_callable(draft, object);
    draft_reference(draft, &object->fields, &api_host_fields);
    if (object->iso)
        draft_isolate_pointer(draft, &object->iso);
}

// The handle in `data` is stale: the template has its value.
#define DESCRIBE_INTERCEPTOR(draft, interceptor)                                                       \
    do {                                                                                               \
        void *callbacks[] = {&(interceptor).get,    &(interceptor).set,      &(interceptor).query,     \
                             &(interceptor).remove, &(interceptor).describe, &(interceptor).enumerate, \
                             &(interceptor).define};                                                   \
        for (size_t i = 0; i < ARRAY_LENGTH(callbacks); i++)                                           \
            draft_callback(draft, callbacks[i]);                                                       \
        draft_callback_data(draft, &(interceptor).data.pointer);                                       \
        (interceptor).data.value = NULL;                                                               \
    } while (0)

static void describe_interceptors(Draft *draft, void *copy)
{
    Interceptors *interceptors = (Interceptors *)((Bytes *)copy)->data;
    DESCRIBE_INTERCEPTOR(draft, interceptors->named);
    DESCRIBE_INTERCEPTOR(draft, interceptors->indexed);
}

static void describe_template(Draft *draft, void *copy)
{
    static const Treatment interceptors = {.describe = describe_interceptors};
    Template *template = copy;
    draft_callback(draft, &template->callback);
    draft_callback(draft, &template->access_check);
    draft_callback_data(draft, &template->call_data.pointer);
    draft_reference(draft, &template->interceptors, &interceptors);
    for (uint32_t i = 0; i < template->property_count; i++) {
        const TemplateProperty *property = as_pointer(template->properties->items[i]);
        if (property->cell.subkind == TEMPLATE_NATIVE)
            native_property_leave_realm(property->value);
    }
}

const Treatment *api_treatment_of(const Cell *cell)
{
    static const Treatment native_callbacks = {.describe = describe_native_callbacks};
    static const Treatment classes[CLASS_COUNT] = {
        [CLASS_HostFunction] = {describe_host_function}, [CLASS_External] = {describe_external},
        [CLASS_HostObject] = {describe_host_object},     [CLASS_GuardedObject] = {describe_host_object},
        [CLASS_Template] = {describe_template},          [CLASS_TemplateFunction] = {describe_callable},
    };
    if (cell->kind == CELL_Bytes && cell->subkind == BYTES_NATIVE_PROPERTY)
        return &native_callbacks;
    return cell->kind == CELL_Object && classes[cell->subkind].describe ? &classes[cell->subkind] : NULL;
}
