// realm.c: makes intrinsics and their properties from their tables, when they are first needed.
#include "vm/realm.h"

#include "vm/object_internal.h"
#include "vm/property_table.h"

#define AS_SPEC_ADDRESS(name) [INTRINSIC_##name] = &name##_spec,
const IntrinsicSpec *const intrinsic_specs[INTRINSIC_COUNT] = {INTRINSICS(AS_SPEC_ADDRESS, INTRINSIC_PAIR)};

enum { PLAIN_OBJECT_SLOTS = 4 };

Realm *realm_new(Isolate *iso)
{
    Realm *realm = cell_new(iso, CELL_Realm, sizeof(Realm));
    STORE(iso, realm, lexicals, scope_new(iso));
    STORE(iso, realm, global, realm_make_intrinsic(iso, realm, INTRINSIC_Global));
    return realm;
}

static Object *parent_of(Isolate *iso, Intrinsic id)
{
    const IntrinsicSpec *spec = intrinsic_specs[id];
    if (id == INTRINSIC_ObjectPrototype)
        return NULL;
    if (spec->parent)
        return intrinsic(iso, spec->parent);
    return intrinsic(iso, spec->entry && id != INTRINSIC_FunctionPrototype ? INTRINSIC_FunctionPrototype
                                                                           : INTRINSIC_ObjectPrototype);
}

static void append_property(Isolate *iso, Object *o, Key key, Value word, uint8_t flags)
{
    Shape *shape = o->shape;
    if (!(flags & PROPERTY_ACCESSOR))
        flags |= shape_has(shape, SHAPE_BINDINGS) ? PROPERTY_BINDING : PROPERTY_WATCHED;
    table_append(iso, shape->table, key, flags);
    object_store_slot(iso, o, shape->cell.aux++, word);
}

static void init_function(Isolate *iso, NativeFunction *function, Intrinsic id)
{
    const IntrinsicSpec *spec = intrinsic_specs[id];
    Object *o = &function->callable.object;
    o->cell.flags = OBJECT_CALLABLE | (spec->is_constructor ? OBJECT_CONSTRUCTOR : 0);
    function->callable.entry = spec->entry;
    STORE(iso, function, callable.realm, iso->realm);
    function->data = from_int(spec->variant);
    function->name = spec->name;
    function->home = id;
    function->length = spec->length;
    append_property(iso, o, KEY(length), from_int(spec->length), CONFIGURABLE);
    append_property(iso, o, KEY(name), atom_value(spec->name), CONFIGURABLE);
}

static Object *make_intrinsic(Isolate *iso, Intrinsic id)
{
    const IntrinsicSpec *spec = intrinsic_specs[id];
    Shape *root = shape_root(iso, spec->entry ? CLASS_NativeFunction : spec->class_id, parent_of(iso, id), 0);
    // Making the parent may have needed this one.
    if (iso->realm->intrinsics[id])
        return iso->realm->intrinsics[id];
    uint32_t count = spec->property_count + (spec->entry ? 2 : 0);
    Object *o =
        object_with_shape(iso, shape_new_dictionary(iso, root, table_copy(iso, root->table, 0, count)));
    object_make_prototype(iso, o);
    object_reserve_slots(iso, o, count);
    STORE(iso, o->shape->info, realm, iso->realm);
    o->shape->info->intrinsic = from_int(id);
    if (id == INTRINSIC_Global)
        o->shape->cell.flags |= SHAPE_BINDINGS;
    if (spec->entry)
        init_function(iso, (NativeFunction *)o, id);
    for (int i = 0; i < spec->property_count; i++) {
        const PropertySpec *property = &spec->properties[i];
        append_property(iso, o, atom_key(property->key), from_int(i),
                        property->attributes | PROPERTY_LAZY |
                            (property->kind == SPEC_ACCESSOR ? PROPERTY_ACCESSOR : 0));
    }
    STORE(iso, iso->realm, intrinsics[id], o);
    if (spec->finish) {
        // What `finish` changes is part of the start, and breaks no assumption.
        uint32_t broken = iso->realm->cell.aux;
        iso->realm->cell.aux = UINT32_MAX;
        spec->finish(iso, o);
        iso->realm->cell.aux = broken;
    }
    return o;
}

Object *realm_make_intrinsic(Isolate *iso, Realm *realm, Intrinsic id)
{
    Realm *current = iso->realm;
    iso->realm = realm;
    Object *o = make_intrinsic(iso, id);
    iso->realm = current;
    return o;
}

static Value make_function(Isolate *iso, Intrinsic home, const PropertySpec *property, Entry entry,
                           FunctionRole role)
{
    if (!entry)
        return VALUE_UNDEFINED;
    NativeFunction *function = native_function_new(
        iso, entry, property->key, role == ROLE_SETTER ? 1 : property->length, from_int(property->number));
    function->home = home;
    function->role = role;
    return from_cell(function);
}

static Value make_value(Isolate *iso, Intrinsic home, const PropertySpec *property)
{
    switch ((SpecKind)property->kind) {
    case SPEC_METHOD: return make_function(iso, home, property, property->entry, ROLE_PLAIN);
    case SPEC_ACCESSOR: {
        Value getter = make_function(iso, home, property, property->entry, ROLE_GETTER);
        return from_cell(
            accessor_new(iso, getter, make_function(iso, home, property, property->setter, ROLE_SETTER)));
    }
    case SPEC_STRING: return atom_value(property->number);
    case SPEC_NUMBER: return from_number(property->constant);
    case SPEC_INTRINSIC: return from_cell(intrinsic(iso, property->number));
    case SPEC_COMPUTED: return property->compute(iso);
    case SPEC_ALIAS: break;
    }
    UNREACHABLE();
}

// To scripts and caches the property was always there, so this is no change to the object.
static void fill_lazy_property(Isolate *iso, Object *o, Atom key, Value value)
{
    int32_t slot = shape_find(o->shape, atom_key(key));
    if (slot == NOT_FOUND || !(shape_flags_at(o->shape, slot) & PROPERTY_LAZY))
        return;
    uint8_t flags = shape_flags_at(o->shape, slot);
    if (flags & PROPERTY_BINDING)
        value = from_cell(binding_new(iso, value, flags & WRITABLE ? 0 : BINDING_READ_ONLY));
    object_store_slot(iso, o, (uint32_t)slot, value);
    table_flags(shape_own_table(iso, o->shape))[slot] = flags & ~PROPERTY_LAZY;
}

// A function and its aliases are made together, before a script can change any of them.
bool materialize_property(Isolate *iso, Object *o, uint32_t slot)
{
    Intrinsic home = as_int(o->shape->info->intrinsic);
    const IntrinsicSpec *spec = intrinsic_specs[home];
    const PropertySpec *property = &spec->properties[as_int(object_slot(o, slot))];
    if (property->kind == SPEC_ALIAS) {
        object_find(iso, o, atom_key(property->number));
        return true;
    }
    Realm *current = iso->realm;
    iso->realm = o->shape->info->realm;
    Value value = make_value(iso, home, property);
    iso->realm = current;
    if (is_hole(value)) {
        object_remove(iso, o, slot);
        return false;
    }
    fill_lazy_property(iso, o, property->key, value);
    for (int i = 0; i < spec->property_count; i++)
        if (spec->properties[i].kind == SPEC_ALIAS && spec->properties[i].number == property->key)
            fill_lazy_property(iso, o, spec->properties[i].key, value);
    return true;
}

bool intrinsic_starts_with(Intrinsic id, Key key)
{
    for (int i = 0; i < intrinsic_specs[id]->property_count; i++)
        if (same_key(atom_key(intrinsic_specs[id]->properties[i].key), key))
            return true;
    return false;
}

Value realm_fill_cache(Isolate *iso, RealmCache cache, void *(*make)(Isolate *iso))
{
    STORE(iso, iso->realm, caches[cache], from_cell(make(iso)));
    return iso->realm->caches[cache];
}

static void *make_object_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype), PLAIN_OBJECT_SLOTS);
}

Object *plain_object_new(Isolate *iso)
{
    return object_with_shape(iso, realm_cached(iso, CACHE_object_shape, make_object_shape));
}

Value get_prototype_from_constructor(Isolate *iso, Value constructor, Intrinsic fallback)
{
    Value prototype = TRY(object_get(iso, as_object(constructor), KEY(prototype)));
    if (is_object(prototype))
        return prototype;
    return from_cell(
        realm_intrinsic(iso, as_pointer(TRY(get_function_realm(iso, as_object(constructor)))), fallback));
}

Value create_from_constructor(Isolate *iso, Value constructor, ClassId class_id, Intrinsic fallback)
{
    return from_cell(object_new(iso, class_id,
                                as_object(TRY(get_prototype_from_constructor(iso, constructor, fallback)))));
}

const CellInfo Realm_cell = {.references = REFERENCES(Realm, global, intrinsics[INTRINSIC_COUNT - 1])};

Realm *object_realm(const Isolate *iso, const Object *o)
{
    if (o->cell.flags & OBJECT_CALLABLE)
        return ((const Callable *)o)->realm;
    for (; o; o = object_prototype(o))
        if (o->shape->info && o->shape->info->realm)
            return o->shape->info->realm;
    return iso->realm;
}
