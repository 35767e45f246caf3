// slow_properties.c: the slow paths of property and element access, `in` and `instanceof`.
#include "interpreter/cache_hit.h"
#include "interpreter/slow_paths.h"
#include "vm/object_internal.h"
#include "vm/operations.h"
#include "vm/realm.h"

static OnRefusal refusal_of(const CodeUnit *pc)
{
    return instruction_is_strict(pc) ? OR_THROW : RETURN_FALSE;
}

Value slow_get_property(Isolate *iso, CodeUnit *pc, Value a)
{
    PropertyCache *cache = operand_data(OP_GetProperty, pc, 2);
    return cached_get(iso, cache, a, cache->key, a);
}

Value slow_set_property(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    PropertyCache *cache = operand_data(OP_SetProperty, pc, 2);
    return cached_set(iso, cache, a, cache->key, b, refusal_of(pc));
}

Value slow_define_property(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    PropertyCache *cache = operand_data(OP_DefineProperty, pc, 2);
    return cached_define(iso, cache, as_object(a), cache->key, b);
}

// Whether elements can be added to the object with no regard for its class or prototypes.
static bool has_plain_elements(const Isolate *iso, const Object *o)
{
    return object_class(o) <= CLASS_Arguments && !elements_have(o->elements, ELEMENTS_GUARDED) &&
           prototypes_lack_elements(iso, o);
}

static uint8_t feedback_for_index(const Isolate *iso, PropertyCache *cache, Value base, uint32_t index)
{
    if (is_string(base))
        return ACCESSED_STRING | (index < string_length(as_string(base)) ? 0 : ACCESSED_MISSING);
    if (!is_object(base))
        return ACCESSED_OTHER;
    const TypedArray *typed = as_object_of(base, CLASS_TypedArray);
    if (typed) {
        cache->first.element_types |= 1U << typed->type;
        return ACCESSED_TYPED | (index < typed->fast_length ? 0 : ACCESSED_MISSING);
    }
    if (!is_hole(dense_element_or_hole(as_object(base), index)))
        return ACCESSED_DENSE;
    return has_plain_elements(iso, as_object(base)) ? ACCESSED_MISSING : ACCESSED_OTHER;
}

// Compiled code speculates only on keys that the script gave as int32s.
static uint8_t feedback_for_key(Value written) { return is_int(written) ? 0 : ACCESSED_OTHER; }

// A typed array never has such a property, and does not ask its prototypes.
static bool is_before_typed_array(Value base, Value key)
{
    return is_int(key) && as_int(key) < 0 && is_object_of(base, CLASS_TypedArray);
}

// An own data property found without the cache, which a site that sees many names would only churn.
static ALWAYS_INLINE int32_t find_directly(const PropertyCache *cache, Value base, Key key, uint8_t required,
                                           uint8_t forbidden)
{
    if (!(cache->first.state & CACHE_MEGAMORPHIC) || !is_object(base) ||
        shape_has(as_object(base)->shape, SHAPE_EXOTIC))
        return NOT_FOUND;
    const Shape *shape = as_object(base)->shape;
    int32_t slot = shape_find_inline(shape, key);
    return slot != NOT_FOUND && (shape_flags_at(shape, (uint32_t)slot) & (required | forbidden)) == required
               ? slot
               : NOT_FOUND;
}

static bool is_used_as_map(const PropertyCache *cache, Value base)
{
    return cache->first.state & CACHE_MEGAMORPHIC && is_object(base) &&
           shape_has(as_object(base)->shape, SHAPE_DICTIONARY);
}

static Value throw_nullish_base(Isolate *iso, const char *verb, const char *participle, Value base, Value key)
{
    if (is_object(key))
        return throw_type_error(iso, "Cannot %s properties of %V", verb, base);
    return throw_type_error(iso, "Cannot %s properties of %V (%s '%V')", verb, base, participle, key);
}

static NOINLINE Value get_any_element(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    PropertyCache *cache = operand_data(OP_GetElement, pc, 3);
    if (is_nullish(a)) {
        add_feedback(pc, ACCESSED_OTHER);
        return throw_nullish_base(iso, "read", "reading", a, b);
    }
    if (is_before_typed_array(a, b)) {
        add_feedback(pc, feedback_for_index(iso, cache, a, UINT32_MAX) | ACCESSED_MISSING);
        return VALUE_UNDEFINED;
    }
    Key key = TRY_KEY(to_property_key(iso, b));
    if (key_is_index(key)) {
        uint8_t seen = feedback_for_index(iso, cache, a, key_index(key));
        add_feedback(pc, seen | feedback_for_key(b));
        if (seen == ACCESSED_MISSING || (seen == (ACCESSED_STRING | ACCESSED_MISSING) &&
                                         assumption_holds(iso, ASSUME_NO_INHERITED_ELEMENTS)))
            return VALUE_UNDEFINED;
        return is_object(a) ? get_index(iso, as_object(a), key_index(key)) : get_property(iso, a, key);
    }
    add_feedback(pc, is_string(b) || is_symbol(b) ? ACCESSED_NAME : ACCESSED_OTHER);
    int32_t slot = find_directly(cache, a, key, 0, PROPERTY_INDIRECT);
    if (slot != NOT_FOUND)
        return object_slot(as_object(a), (uint32_t)slot);
    return is_used_as_map(cache, a) ? object_get(iso, as_object(a), key) : cached_get(iso, cache, a, key, a);
}

Value slow_get_element(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    const PropertyCache *cache = operand_data(OP_GetElement, pc, 3);
    if (!is_name(b))
        return get_any_element(iso, pc, a, b);
    int32_t slot = find_directly(cache, a, key_from_word(b), 0, PROPERTY_INDIRECT);
    if (slot != NOT_FOUND)
        return object_slot(as_object(a), (uint32_t)slot);
    // What is inherited or absent is often in the shared table.
    const CacheEntry *entry =
        cache->first.state & CACHE_MEGAMORPHIC && is_cell(a)
            ? find_megamorphic_entry(iso->megamorphic_cache->loads, shape_word(a), key_from_word(b))
            : NULL;
    return entry && entry->handler == GET_CONSTANT && watchpoint_holds(entry->watchpoint)
               ? entry->target
               : get_any_element(iso, pc, a, b);
}

static Value set_by_index(Isolate *iso, CodeUnit *pc, Value base, Value written, Key key, Value value)
{
    uint8_t seen = feedback_for_index(iso, operand_data(OP_SetElement, pc, 3), base, key_index(key));
    add_feedback(pc, feedback_for_key(written));
    if (seen == ACCESSED_MISSING) {
        TRY(elements_add(iso, as_object(base), key_index(key), value, ALL_ATTRIBUTES));
        add_feedback(pc, elements_have(as_object(base)->elements, ELEMENTS_SPARSE) ? ACCESSED_OTHER : seen);
        return VALUE_TRUE;
    }
    if (seen == ACCESSED_DENSE && !elements_have(as_object(base)->elements, ELEMENTS_FROZEN)) {
        add_feedback(pc, seen);
        elements_store(iso, as_object(base)->elements, key_index(key), value);
        return VALUE_TRUE;
    }
    if (!(seen & ACCESSED_TYPED))
        seen = ACCESSED_OTHER;
    else if (element_is_bigint(((TypedArray *)as_object(base))->type) ? !is_bigint(value) : !is_number(value))
        seen |= ACCESSED_OTHER;
    add_feedback(pc, seen);
    return set_property(iso, base, key, value, refusal_of(pc));
}

Value slow_set_element(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    PropertyCache *cache = operand_data(OP_SetElement, pc, 3);
    if (is_nullish(a)) {
        add_feedback(pc, ACCESSED_OTHER);
        return throw_nullish_base(iso, "set", "setting", a, b);
    }
    if (is_before_typed_array(a, b) && is_number(c) &&
        !element_is_bigint(((TypedArray *)as_object(a))->type)) {
        add_feedback(pc, feedback_for_index(iso, cache, a, UINT32_MAX) | ACCESSED_MISSING);
        return VALUE_TRUE;
    }
    Key key = TRY_KEY(to_property_key(iso, b));
    if (key_is_index(key))
        return set_by_index(iso, pc, a, b, key, c);
    add_feedback(pc, is_string(b) || is_symbol(b) ? ACCESSED_NAME : ACCESSED_OTHER);
    int32_t slot = find_directly(cache, a, key, WRITABLE, PROPERTY_INDIRECT | PROPERTY_WATCHED);
    if (slot != NOT_FOUND) {
        object_store_slot(iso, as_object(a), (uint32_t)slot, c);
        return VALUE_TRUE;
    }
    if (is_object(a) && cache->first.state & CACHE_MEGAMORPHIC)
        object_expect_computed_key(iso, as_object(a), key);
    return is_used_as_map(cache, a) ? object_set(iso, as_object(a), key, c, refusal_of(pc))
                                    : cached_set(iso, cache, a, key, c, refusal_of(pc));
}

Value slow_define_element(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    Key key = TRY_KEY(to_property_key(iso, b));
    add_feedback(pc, !key_is_index(key) && (is_string(b) || is_symbol(b)) ? ACCESSED_NAME : ACCESSED_OTHER);
    if (key_is_index(key))
        return create_index(iso, as_object(a), key_index(key), c);
    return cached_define(iso, operand_data(OP_DefineElement, pc, 3), as_object(a), key, c);
}

Value slow_delete(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    Object *o = as_object(TRY(to_object(iso, a)));
    return object_delete(iso, o, TRY_KEY(to_property_key(iso, b)), refusal_of(pc));
}

static bool has_private(const Isolate *iso, const PropertyCache *cache, Value base, Key key, bool is_store)
{
    if (!is_object(base))
        return false;
    const Shape *shape = as_object(base)->shape;
    return find_entry(iso, cache, shape, key, is_store) || shape_find(shape, key) != NOT_FOUND;
}

static Value private_name(Value symbol) { return as_symbol(symbol)->description; }

Value slow_get_private(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    PropertyCache *cache = operand_data(OP_GetPrivate, pc, 3);
    if (has_private(iso, cache, a, key_from_word(b), false))
        return cached_get(iso, cache, a, key_from_word(b), a);
    cache->first.state |= CACHE_INCOMPLETE;
    if (is_nullish(a))
        return throw_nullish_base(iso, "read", "reading", a, private_name(b));
    // A field's name starts with '#'; a brand is named after its class.
    Text name = is_string(private_name(b)) ? TRY_TEXT(iso, private_name(b)) : (Text){0};
    if (name.length == 0 || text_at(name, 0) != '#')
        return throw_type_error(iso, "Receiver must be an instance of class %T",
                                name.length ? name : text_latin1("anonymous", 9));
    return throw_type_error(
        iso, "Cannot read private member %T from an object whose class did not declare it", name);
}

Value slow_set_private(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    PropertyCache *cache = operand_data(OP_SetPrivate, pc, 3);
    if (has_private(iso, cache, a, key_from_word(b), true))
        return cached_set(iso, cache, a, key_from_word(b), c, OR_THROW);
    cache->first.state |= CACHE_INCOMPLETE;
    return throw_type_error(iso, "Cannot write private member %V to an object whose class did not declare it",
                            private_name(b));
}

Value slow_define_private(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    if (TRY_BOOL(cached_add_private(iso, operand_data(OP_DefinePrivate, pc, 3), as_object(a),
                                    key_from_word(b), c)))
        return VALUE_TRUE;
    return throw_type_error(iso, "Cannot initialize %V twice on the same object", private_name(b));
}

Value slow_get_super(Isolate *iso, CodeUnit *pc, Value a, Value b, Value c)
{
    if (is_nullish(a))
        return throw_nullish_base(iso, "read", "reading", a, b);
    Key key = TRY_KEY(to_property_key(iso, b));
    return key_is_index(key) ? object_get_with_receiver(iso, as_object(a), key, c)
                             : cached_get(iso, operand_data(OP_GetSuper, pc, 4), a, key, c);
}

Value slow_in(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    PropertyCache *cache = operand_data(OP_In, pc, 3);
    if (!is_object(b)) {
        add_feedback(pc, ACCESSED_OTHER);
        bool is_private = is_symbol(a) && key_is_private(key_from_word(a));
        return throw_type_error(iso, "Cannot use 'in' operator to search for '%V' in %V",
                                is_private ? private_name(a) : a, b);
    }
    Key key = TRY_KEY(to_property_key(iso, a));
    if (key_is_index(key)) {
        add_feedback(pc, feedback_for_index(iso, cache, b, key_index(key)) | feedback_for_key(a));
        return has_index(iso, as_object(b), key_index(key));
    }
    add_feedback(pc, is_string(a) || is_symbol(a) ? ACCESSED_NAME : ACCESSED_OTHER);
    return cached_has(iso, cache, as_object(b), key);
}

// A hole if a proxy is in the way.
static Value has_on_ordinary_chain(Value v, const Object *prototype)
{
    for (const Object *o = is_object(v) ? as_object(v) : NULL; o;) {
        if (object_class(o) == CLASS_Proxy)
            return VALUE_HOLE;
        o = object_prototype(o);
        if (o == prototype)
            return VALUE_TRUE;
    }
    return VALUE_FALSE;
}

Value slow_instance_of(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    if (!is_object(b))
        return instance_of(iso, a, b);
    Value method = TRY(cached_get(iso, operand_data(OP_InstanceOf, pc, 3), b, SYMBOL_KEY(hasInstance), b));
    if (is_nullish(method) && !is_callable(b))
        return throw_type_error(iso, "Right-hand side of 'instanceof' is not callable");
    if (!is_nullish(method) && !is_builtin(method, INTRINSIC_FunctionPrototype, SYM_hasInstance))
        return from_bool(to_boolean(TRY(CALL(iso, method, b, a))));
    const Function *function = as_object_of(b, CLASS_Function);
    const Shape *shape = function && function->instance_shape ? function->instance_shape
                                                              : learn_instance_shape(iso, as_object(b));
    Value result = shape ? has_on_ordinary_chain(a, shape->prototype) : VALUE_HOLE;
    return is_hole(result) ? ordinary_has_instance(iso, b, a) : result;
}
