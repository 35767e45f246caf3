// arguments.c: arguments objects, plain and mapped to their function's parameters.
//
// Invariants of a mapped object:
// - Its dense elements have holes at the mapped indices, so every access to those comes here.
// - While all mapped properties are as they started, the map alone says that they exist. Before anything
//   else happens to one, all are entered in sparse storage, which from then on has their attributes.
#include "vm/arguments.h"

#include "base/limits.h"
#include "vm/realm.h"

enum { LENGTH_SLOT, CALLEE_SLOT, ITERATOR_SLOT, SLOT_COUNT };
enum { UNMAPPED = -1 };

typedef struct {
    Object object;
    Environment *environment;
    ValueArray *map; // the function's constant until `is_stored`, then a copy
    uint32_t map_count;
    bool is_stored;
} MappedArguments;

static Shape *make_shape(Isolate *iso, ClassId class_id, uint8_t callee_flags)
{
    Shape *shape = shape_root(iso, class_id, intrinsic(iso, INTRINSIC_ObjectPrototype), SLOT_COUNT);
    shape = shape_add(iso, shape, KEY(length), HIDDEN);
    shape = shape_add(iso, shape, KEY(callee), callee_flags);
    return shape_add(iso, shape, SYMBOL_KEY(iterator), HIDDEN);
}

static void *make_sloppy_shape(Isolate *iso) { return make_shape(iso, CLASS_Arguments, HIDDEN); }
static void *make_strict_shape(Isolate *iso) { return make_shape(iso, CLASS_Arguments, PROPERTY_ACCESSOR); }
static void *make_mapped_shape(Isolate *iso) { return make_shape(iso, CLASS_MappedArguments, HIDDEN); }

static void *make_thrower_accessor(Isolate *iso)
{
    Value thrower = from_cell(intrinsic(iso, INTRINSIC_ThrowTypeError));
    return accessor_new(iso, thrower, thrower);
}

static Value arguments_with_shape(Isolate *iso, Shape *shape, void *callee, Args args)
{
    Object *values = intrinsic(iso, INTRINSIC_ArrayValues);
    Object *o = object_with_shape(iso, shape);
    Value *slots = object_inline_slots(o);
    slots[LENGTH_SLOT] = from_int((int32_t)args.count);
    slots[CALLEE_SLOT] = from_cell(callee);
    slots[ITERATOR_SLOT] = from_cell(values);
    if (args.count) {
        TRY(elements_reserve(iso, o, args.count));
        for (uint32_t i = 0; i < args.count; i++)
            elements_store(iso, o->elements, i, args.items[i]);
        o->elements->length = args.count;
    }
    return from_cell(o);
}

Value arguments_new(Isolate *iso, Function *callee, Args args)
{
    const FunctionInfo *info = callee->code->info;
    if (!info->is_strict && info->has_simple_parameters)
        return arguments_with_shape(iso, realm_cached(iso, CACHE_arguments_shape, make_sloppy_shape), callee,
                                    args);
    return arguments_with_shape(iso, realm_cached(iso, CACHE_strict_arguments_shape, make_strict_shape),
                                realm_cached(iso, CACHE_thrower_accessor, make_thrower_accessor), args);
}

Value mapped_arguments_new(Isolate *iso, Function *callee, Args args, Environment *environment,
                           ValueArray *slots)
{
    uint32_t map_count = MIN(args.count, value_array_count(slots));
    if (!map_count)
        return arguments_new(iso, callee, args);
    Shape *shape = realm_cached(iso, CACHE_mapped_arguments_shape, make_mapped_shape);
    MappedArguments *arguments = as_pointer(TRY(arguments_with_shape(iso, shape, callee, args)));
    STORE(iso, arguments, environment, environment);
    STORE(iso, arguments, map, slots);
    arguments->map_count = map_count;
    Elements *elements = arguments->object.elements;
    elements->cell.flags |= ELEMENTS_HOLEY | ELEMENTS_GUARDED;
    for (uint32_t i = 0; i < map_count; i++)
        if (as_int(slots->items[i]) != UNMAPPED)
            elements->items[i] = VALUE_HOLE;
    return from_cell(arguments);
}

bool unmapped_arguments_as_list(const Object *arguments, Args *list)
{
    const Shape *shape = arguments->shape;
    *list = (Args){arguments->elements->items, arguments->elements->length};
    return !elements_have(arguments->elements, ELEMENTS_HOLEY | ELEMENTS_SPARSE) &&
           list->count <= MAX_CALL_ARGUMENTS && shape_count(shape) > LENGTH_SLOT &&
           same_key(shape_key_at(shape, LENGTH_SLOT), KEY(length)) &&
           same_bits(object_slot(arguments, LENGTH_SLOT), from_int((int32_t)list->count));
}

// Null if the key is not mapped.
static Value *mapped_variable(const MappedArguments *arguments, Key key)
{
    if (key_index(key) >= arguments->map_count)
        return NULL;
    int32_t slot = as_int(arguments->map->items[key_index(key)]);
    return slot == UNMAPPED ? NULL : &arguments->environment->slots[slot];
}

static Value store_mapped_properties(Isolate *iso, MappedArguments *arguments)
{
    if (arguments->is_stored)
        return VALUE_UNDEFINED;
    ValueArray *map = value_array_try_new(iso, arguments->map_count);
    if (!map)
        return VALUE_EXCEPTION;
    memcpy(map->items, arguments->map->items, arguments->map_count * sizeof(Value));
    STORE(iso, arguments, map, map);
    // Storage that has once held a hidden element is sparse for good.
    PropertyDescriptor hidden = data_descriptor(VALUE_UNDEFINED, HIDDEN);
    PropertyDescriptor plain = data_descriptor(VALUE_UNDEFINED, ALL_ATTRIBUTES);
    for (uint32_t i = 0; i < arguments->map_count; i++) {
        if (!mapped_variable(arguments, key_from_index(i)))
            continue;
        TRY(ordinary_define_own_property(iso, &arguments->object, key_from_index(i), &hidden, OR_THROW));
        TRY(ordinary_define_own_property(iso, &arguments->object, key_from_index(i), &plain, OR_THROW));
    }
    arguments->is_stored = true;
    return VALUE_UNDEFINED;
}

static void unmap(MappedArguments *arguments, Key key)
{
    arguments->map->items[key_index(key)] = from_int(UNMAPPED);
}

static bool mapped_claims_key(Key key) { return key_is_index(key); }

// #sec-arguments-exotic-objects-getownproperty-p
static Value mapped_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    const MappedArguments *arguments = (MappedArguments *)o;
    const Value *variable = mapped_variable(arguments, key);
    if (!variable)
        return ordinary_get_own_property(iso, o, key, descriptor);
    *descriptor = data_descriptor(*variable, ALL_ATTRIBUTES);
    if (arguments->is_stored) {
        TRY(ordinary_get_own_property(iso, o, key, descriptor));
        descriptor->value = *variable;
    }
    return VALUE_TRUE;
}

// #sec-arguments-exotic-objects-get-p-receiver
static Value mapped_get(Isolate *iso, Object *o, Key key, Value receiver)
{
    const Value *variable = mapped_variable((MappedArguments *)o, key);
    if (variable)
        return *variable;
    PropertyDescriptor descriptor;
    if (!TRY_BOOL(ordinary_get_own_property(iso, o, key, &descriptor))) {
        TRY(check_stack(iso));
        return object_prototype(o) ? object_get_with_receiver(iso, object_prototype(o), key, receiver)
                                   : VALUE_UNDEFINED;
    }
    if (!is_accessor_descriptor(&descriptor))
        return descriptor.value;
    return is_undefined(descriptor.getter) ? VALUE_UNDEFINED : CALL(iso, descriptor.getter, receiver);
}

// #sec-arguments-exotic-objects-defineownproperty-p-desc
static Value mapped_define_own_property(Isolate *iso, Object *o, Key key,
                                        const PropertyDescriptor *descriptor, OnRefusal refusal)
{
    MappedArguments *arguments = (MappedArguments *)o;
    Value *variable = mapped_variable(arguments, key);
    if (!variable) {
        // Growing may rebuild the elements, which would lose their guard.
        if (key_index(key) >= o->elements->length)
            TRY(store_mapped_properties(iso, arguments));
        return ordinary_define_own_property(iso, o, key, descriptor, refusal);
    }
    if (descriptor->present || is_accessor_descriptor(descriptor)) {
        TRY(store_mapped_properties(iso, arguments));
        bool becomes_read_only = descriptor->present & ~descriptor->attributes & WRITABLE;
        PropertyDescriptor stored = *descriptor;
        if (becomes_read_only && is_hole(stored.value))
            stored.value = *variable;
        if (!TRY_BOOL(ordinary_define_own_property(iso, o, key, &stored, refusal)))
            return VALUE_FALSE;
        if (becomes_read_only || is_accessor_descriptor(descriptor))
            unmap(arguments, key);
    }
    if (!is_hole(descriptor->value))
        store_value(iso, arguments->environment, variable, descriptor->value);
    return VALUE_TRUE;
}

// #sec-arguments-exotic-objects-delete-p
static Value mapped_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    MappedArguments *arguments = (MappedArguments *)o;
    if (!mapped_variable(arguments, key))
        return ordinary_delete(iso, o, key, refusal);
    TRY(store_mapped_properties(iso, arguments));
    if (!TRY_BOOL(ordinary_delete(iso, o, key, refusal)))
        return VALUE_FALSE;
    unmap(arguments, key);
    return VALUE_TRUE;
}

static Value mapped_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    TRY(store_mapped_properties(iso, (MappedArguments *)o));
    return ordinary_own_keys(iso, o, keys);
}

static Value mapped_prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal)
{
    TRY(store_mapped_properties(iso, (MappedArguments *)o));
    return ordinary_prevent_extensions(iso, o);
}

static const ExoticMethods mapped_methods = {
    .claims_key = mapped_claims_key,
    .get_own_property = mapped_get_own_property,
    .define_own_property = mapped_define_own_property,
    .get = mapped_get,
    .delete_property = mapped_delete,
    .own_keys = mapped_own_keys,
    .prevent_extensions = mapped_prevent_extensions,
};

const ClassInfo Arguments_class = {.size = sizeof(Object)};
const ClassInfo MappedArguments_class = {
    .size = sizeof(MappedArguments),
    .gc.references = REFERENCES(MappedArguments, environment, map),
    .exotic = &mapped_methods,
};
