// service.c: making the objects of Intl's constructors, and the objects that their methods return.
#include "builtins/intl/service.h"

#define AS_SERVICE_ROW(name) {"Intl." #name, CLASS_##name, INTRINSIC_##name, INTRINSIC_##name##Prototype},
static const struct {
    char name[24];
    uint8_t class_id, constructor, prototype;
} services[] = {SERVICES(AS_SERVICE_ROW)};

// A record.
typedef struct {
    Cell cell;
    Symbol *fallback_symbol;
    Shape *result_shapes[RESULT_KINDS];
} IntlRealm;

static void *intl_realm_new(Isolate *iso) { return RECORD_NEW(iso, IntlRealm); }

static IntlRealm *intl_realm(Isolate *iso) { return realm_cached(iso, CACHE_intl, intl_realm_new); }

Value service_object_new(Isolate *iso, Service service, Args args)
{
    if (service <= SERVICE_Collator && is_undefined(args_new_target(args)))
        return from_cell(builtin_object_new(iso, services[service].class_id, services[service].prototype));
    return create_from_constructor(iso, TRY(require_new(iso, args, services[service].name)),
                                   services[service].class_id, services[service].prototype);
}

// Gives a key as a word.
static Value fallback_symbol(Isolate *iso)
{
    IntlRealm *realm = intl_realm(iso);
    if (!realm->fallback_symbol)
        STORE(iso, realm, fallback_symbol,
              symbol_new(iso, TRY(string_from_ascii(iso, "IntlLegacyConstructedSymbol")), 0));
    return from_cell(realm->fallback_symbol);
}

static Value inherits_from_service(Isolate *iso, Service service, Value v)
{
    return ordinary_has_instance(iso, from_cell(intrinsic(iso, services[service].constructor)), v);
}

Value chain_legacy_object(Isolate *iso, Service service, Value object, Value receiver, Args args)
{
    if (!is_undefined(args_new_target(args)) || !TRY_BOOL(inherits_from_service(iso, service, receiver)))
        return object;
    TRY(define_value(iso, as_object(receiver), TRY_KEY(fallback_symbol(iso)), object, 0));
    return receiver;
}

Value unwrap_legacy_object(Isolate *iso, Service service, Value receiver)
{
    if (is_object_of(receiver, services[service].class_id) ||
        !TRY_BOOL(inherits_from_service(iso, service, receiver)))
        return receiver;
    return object_get(iso, as_object(receiver), TRY_KEY(fallback_symbol(iso)));
}

Value throw_wrong_receiver(Isolate *iso, const char *class_name, Value receiver, Args args)
{
    return throw_type_error(iso, "Method %s.prototype.%V called on incompatible receiver %V", class_name,
                            callee_name(args), receiver);
}

Value bound_function(Isolate *iso, IntlObject *object, Entry entry, uint8_t length)
{
    if (is_hole(object->bound_function))
        STORE(iso, object, bound_function,
              from_cell(native_function_new(iso, entry, ATOM_empty, length, from_cell(object))));
    return object->bound_function;
}

void remember_formatter(Isolate *iso, RecentFormatter which, Args args, IntlObject *formatter)
{
    // Reading any other arguments can be observed.
    if (!is_undefined(arg(args, 1)) || !(is_undefined(arg(args, 0)) || is_string(arg(args, 0))))
        return;
    IntlCache *cache = intl_cache(iso);
    STORE(iso, cache, recent[which].locales, arg(args, 0));
    STORE(iso, cache, recent[which].formatter, formatter);
}

Object *resolved_options_new(Isolate *iso, const IntlObject *object)
{
    Object *options = plain_object_new(iso);
    put_option(iso, options, ATOM_locale, from_cell(object->locale->tag));
    return options;
}

Value put_option(Isolate *iso, Object *options, Atom name, Value value)
{
    return is_hole(TRY(value)) ? value
                               : object_add_property(iso, options, atom_key(name), value, ALL_ATTRIBUTES);
}

Value put_choice(Isolate *iso, Object *options, Atom name, Choices choices, int index)
{
    return put_option(iso, options, name,
                      index == NO_CHOICE ? VALUE_HOLE : choice_string(iso, choices, index));
}

Value put_keyword(Isolate *iso, Object *options, const IntlObject *object, Keyword keyword)
{
    return put_option(iso, options, keyword_option_name(keyword), object->locale->values[keyword]);
}

static NOINLINE Shape *make_result_shape(Isolate *iso, ResultKind kind, uint32_t count)
{
    static const uint16_t names[RESULT_KINDS][4] = {
        [RESULT_PART] = {ATOM_type, ATOM_value},
        [RESULT_SOURCE_PART] = {ATOM_type, ATOM_value, ATOM_source},
        [RESULT_UNIT_PART] = {ATOM_type, ATOM_value, ATOM_unit},
        [RESULT_SEGMENT] = {ATOM_segment, ATOM_index, ATOM_input},
        [RESULT_WORD] = {ATOM_segment, ATOM_index, ATOM_input, ATOM_isWordLike},
    };
    Shape *shape = shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype), count);
    for (uint32_t i = 0; i < count; i++)
        shape = shape_add(iso, shape, atom_key(names[kind][i]), ALL_ATTRIBUTES);
    return shape;
}

Object *result_new(Isolate *iso, ResultKind kind, Args values)
{
    IntlRealm *realm = intl_realm(iso);
    if (UNLIKELY(!realm->result_shapes[kind]))
        STORE(iso, realm, result_shapes[kind], make_result_shape(iso, kind, values.count));
    Object *result = object_with_shape(iso, realm->result_shapes[kind]);
    for (uint32_t i = 0; i < values.count; i++)
        object_inline_slots(result)[i] = values.items[i];
    return result;
}

ValueArray *exact_array(Isolate *iso, const ValueList *list)
{
    ValueArray *array = value_array_new(iso, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        array->items[i] = value_list_at(list, i);
    return array;
}
