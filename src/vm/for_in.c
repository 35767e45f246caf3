// for_in.c: lists the names that a for-in loop visits, and skips those that are gone when their turn comes.
#include "vm/iteration.h"

#include "vm/collection.h"
#include "vm/operations.h"
#include "vm/own_properties.h"
#include "vm/property_table.h"
#include "vm/realm.h"

// Longer chains would make the search for shadowing quadratic.
enum { MAX_SEARCHED_CHAIN = 8 };

// For a prototype, whose shape remembers its names until they change.
static ALWAYS_INLINE bool may_have_enumerable_keys(Isolate *iso, const Object *o)
{
    if (!has_only_named_properties(o))
        return true;
    if (LIKELY(o->shape->enumerable_names))
        return value_array_count(o->shape->enumerable_names);
    for (uint32_t slot = 0; slot < shape_count(o->shape); slot++)
        if (shape_flags_at(o->shape, slot) & ENUMERABLE)
            return true;
    return shape_enumerable_names(iso, o->shape) != &empty_value_array;
}

static bool may_inherit_enumerable_keys(Isolate *iso, const Object *o)
{
    if (object_class(o) == CLASS_Proxy)
        return true;
    while ((o = object_prototype(o)))
        if (may_have_enumerable_keys(iso, o))
            return true;
    return false;
}

// Appends the keys that no nearer object has. A proxy is asked about each only when its turn comes.
static Value append_unseen_keys(Isolate *iso, Object *o, KeyedCollection *seen, ValueList *keys)
{
    ValueList own = {0};
    TRY(object_own_keys(iso, o, &own));
    for (uint32_t i = 0; i < own.count; i++) {
        TRY(poll_interrupts(iso));
        Value word = value_list_at(&own, i);
        Key key = key_from_word(word);
        if (key_is_symbol(key) || !TRY_BOOL(set_add(iso, seen, word)))
            continue;
        PropertyDescriptor descriptor;
        if (object_class(o) == CLASS_Proxy || (TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)) &&
                                               descriptor.attributes & ENUMERABLE))
            TRY(value_list_push(iso, keys, word));
    }
    return VALUE_UNDEFINED;
}

static Value append_keys_of_chain(Isolate *iso, Object *o, ValueList *keys)
{
    KeyedCollection *seen = set_new(iso);
    uint32_t proxies = 0;
    for (;;) {
        TRY(append_unseen_keys(iso, o, seen, keys));
        Value next = TRY(next_in_chain(iso, o, &proxies));
        if (is_null(next))
            return VALUE_UNDEFINED;
        o = as_object(next);
        // Builtin prototypes end most chains, and listing them would make all their methods.
        if (!object_prototype(o) && o->shape->info && !may_have_enumerable_keys(iso, o))
            return VALUE_UNDEFINED;
    }
}

static bool is_short_named_chain(const Object *o)
{
    for (uint32_t length = 0; o; o = object_prototype(o))
        if (++length > MAX_SEARCHED_CHAIN || !has_only_named_properties(o) ||
            object_class(o) == CLASS_Array || shape_has(o->shape, SHAPE_LAZY_FUNCTION))
            return false;
    return true;
}

static bool is_shadowed(const Object *start, const Object *holder, Key key)
{
    for (const Object *o = start; o != holder; o = object_prototype(o))
        if (shape_find_inline(o->shape, key) != NOT_FOUND)
            return true;
    return false;
}

static Value append_names_of_short_chain(Isolate *iso, const Object *start, ValueList *keys)
{
    for (const Object *o = start; o; o = object_prototype(o)) {
        const ValueArray *names = shape_enumerable_names(iso, o->shape);
        if (!names)
            return VALUE_EXCEPTION;
        for (uint32_t i = 0; i < value_array_count(names); i++)
            if (!is_shadowed(start, o, key_from_word(names->items[i])))
                TRY(value_list_push(iso, keys, names->items[i]));
    }
    return VALUE_UNDEFINED;
}

static ALWAYS_INLINE Value for_in_state_new(Isolate *iso, Object *o, Shape *shape, ValueList names)
{
    ForInState *state = RECORD_NEW(iso, ForInState);
    state->object = o;
    state->shape = shape;
    if (shape && object_class(o) == CLASS_Object && !shape_has(shape, SHAPE_IRREGULAR) &&
        shape_count(shape) == names.count)
        state->slot_shape = shape;
    state->names = names.storage ? names.storage : (ValueArray *)&empty_value_array;
    state->position = from_int(0);
    state->count = from_int((int32_t)names.count);
    return from_cell(state);
}

Value for_in_prepare(Isolate *iso, Value v)
{
    Object *o = is_nullish(v) ? plain_object_new(iso) : as_object(TRY(to_object(iso, v)));
    ValueList keys = {0};
    if (is_nullish(v))
        return for_in_state_new(iso, o, NULL, keys);
    if (may_inherit_enumerable_keys(iso, o)) {
        TRY(is_short_named_chain(o) ? append_names_of_short_chain(iso, o, &keys)
                                    : append_keys_of_chain(iso, o, &keys));
    } else if (has_only_named_properties(o)) {
        ValueArray *names = o->shape->enumerable_names;
        if (!names && !(names = shape_enumerable_names(iso, o->shape)))
            return VALUE_EXCEPTION;
        o->shape->cell.flags |= SHAPE_CACHED; // so that a dictionary leaves it before losing a name
        return for_in_state_new(iso, o, o->shape, (ValueList){names, value_array_count(names)});
    } else {
        TRY(enumerable_own_keys(iso, o, &keys));
    }
    return for_in_state_new(iso, o, NULL, keys);
}

static Value is_still_there(Isolate *iso, Object *o, Key key)
{
    for (uint32_t proxies = 0;;) {
        PropertyDescriptor descriptor;
        if (object_class(o) != CLASS_Proxy) {
            if (TRY_BOOL(has_own_property(iso, o, key)))
                return VALUE_TRUE;
        } else if (TRY_BOOL(object_get_own_property(iso, o, key, &descriptor))) {
            return from_bool(descriptor.attributes & ENUMERABLE);
        }
        Value next = TRY(next_in_chain(iso, o, &proxies));
        if (is_null(next))
            return VALUE_FALSE;
        o = as_object(next);
    }
}

Value for_in_next(Isolate *iso, ForInState *state)
{
    while (as_int(state->position) < as_int(state->count)) {
        Value name = state->names->items[as_int(state->position)];
        state->position = from_int(as_int(state->position) + 1);
        if (state->object->shape == state->shape)
            return name;
        if (TRY_BOOL(is_still_there(iso, state->object, key_from_word(name))))
            return key_to_value(iso, key_from_word(name));
        TRY(poll_interrupts(iso));
    }
    return VALUE_HOLE;
}
