// properties.inc: the handlers of property and element access.
// clang-format off

#define MATCHES_FIRST_ENTRY(base, cache) (is_cell(base) && shape_word(base) == (cache)->first.shape)

// All that the cache of a named load can do. Getters run in this loop.
#define LOAD_THROUGH_CACHE(base, cache) \
    do { \
        const CacheEntry *found = find_entry(iso, cache, receiver_shape(base), (cache)->key, false); \
        if (LIKELY(found)) { \
            Value loaded = load_by_entry(found, base); \
            if (LIKELY(!is_hole(loaded))) \
                GIVE(loaded); \
            result = getter_of_entry(found, base); \
            if (!is_hole(result) && is_object_of(result, CLASS_Function)) \
                goto call_getter; \
        } \
        GIVE(SLOW(slow_get_property, base)); \
    } while (0)

HANDLER(GetProperty)
{
    Value base = R(1);
    const PropertyCache *cache = DATA(2);
    if (LIKELY(MATCHES_FIRST_ENTRY(base, cache))) {
        if (LIKELY(cache->first.handler == GET_INLINE))
            GIVE(*word_at(as_pointer(base), cache->first.offset));
        if (LIKELY(cache->first.handler == GET_OUTLINE))
            GIVE(*word_at(as_object(base)->slots, cache->first.offset));
    }
    LOAD_THROUGH_CACHE(base, cache);
call_getter:;
    Frame *next = OUTGOING_FRAME;
    FRAME->pc = pc;
    FILL_CALL_HEADER(next, VALUE_UNDEFINED, result, R(1));
    TRY_TO_ENTER(next, result, 0, pc[1], LENGTH_GetProperty);
    GIVE(CHECKED(call_in_place(iso, OUTGOING_ARGS(next, 0))));
}

HANDLER(GetMethod)
{
    Value base = R(1);
    const PropertyCache *cache = DATA(2);
    if (LIKELY(MATCHES_FIRST_ENTRY(base, cache) && cache->first.handler == GET_CONSTANT && watchpoint_holds(cache->first.watchpoint)))
        GIVE(cache->first.target);
    LOAD_THROUGH_CACHE(base, cache);
}

HANDLER(GetLength)
{
    Value base = R(1);
    const PropertyCache *cache = DATA(2);
    if (cache->first.handler == GET_ARRAY_LENGTH && LIKELY(MATCHES_FIRST_ENTRY(base, cache)))
        GIVE(from_int64(array_length(as_object(base))));
    if (cache->first.handler == GET_STRING_LENGTH && LIKELY(is_string(base)))
        GIVE(from_int((int32_t)string_length(as_string(base))));
    LOAD_THROUGH_CACHE(base, cache);
}

// Ends the handler if the cache's first entry stores inline.
#define TRY_INLINE_STORE(base, cache, value) \
    do { \
        if (LIKELY(MATCHES_FIRST_ENTRY(base, cache))) { \
            Object *o = as_pointer(base); \
            if ((cache)->first.handler == SET_INLINE) { \
                store_value(iso, o, word_at(o, (cache)->first.offset), value); \
                NEXT(); \
            } \
            if ((cache)->first.handler == ADD_INLINE && LIKELY(watchpoint_holds((cache)->first.watchpoint))) { \
                store_value(iso, o, word_at(o, (cache)->first.offset), value); \
                take_shape(iso, o, (cache)->first.target); \
                NEXT(); \
            } \
        } \
    } while (0)

HANDLER(SetProperty)
{
    Value base = R(0), value = R(1);
    const PropertyCache *cache = DATA(2);
    TRY_INLINE_STORE(base, cache, value);
    const CacheEntry *found = is_object(base) ? find_entry(iso, cache, as_object(base)->shape, cache->key, true) : NULL;
    if (UNLIKELY(!found || !store_by_entry(iso, found, as_object(base), value)))
        SLOW(slow_set_property, R(0), R(1));
    NEXT();
}

HANDLER(DefineProperty)
{
    Value base = R(0);
    const PropertyCache *cache = DATA(2);
    TRY_INLINE_STORE(base, cache, R(1));
    SLOW(slow_define_property, base, R(1));
    NEXT();
}

// Null unless the object is a typed array that has this index.
#define TYPED_ELEMENT(o, index) \
    ({ \
        TypedArray *typed = (TypedArray *)(o); \
        bool is_there = object_class(o) == CLASS_TypedArray && (index) < typed->fast_length; \
        if (is_there) { \
            add_feedback(pc, ACCESSED_TYPED); \
            ((PropertyCache *)DATA(3))->first.element_types |= 1U << typed->type; \
        } \
        is_there ? typed : NULL; \
    })

HANDLER(GetElement)
{
    Value base = R(1), key = R(2);
    if (LIKELY(is_int(key) && is_cell(base))) {
        // A negative index becomes a huge one.
        size_t index = (size_t)(ptrdiff_t)as_int(key);
        if (LIKELY(is_object(base))) {
            const Object *o = as_object(base);
            Value element = dense_element_or_hole(o, index);
            if (LIKELY(!is_hole(element))) {
                add_feedback(pc, ACCESSED_DENSE);
                GIVE(element);
            }
            TypedArray *array = TYPED_ELEMENT(o, index);
            if (array)
                WITH_CONSTANT_TYPE(array->type, GIVE(element_to_value(iso, TYPE, element_read(array->data, index, element_shift(TYPE)))))
        } else if (is_string(base) && index < string_length(as_string(base)) && !(as_cell(base)->flags & (STRING_ROPE | STRING_WIDE))) {
            add_feedback(pc, ACCESSED_STRING);
            GIVE(from_cell(string_from_code_unit(iso, flat_text(as_string(base)).latin1[index])));
        }
    }
    GIVE(SLOW(slow_get_element, base, key));
}

HANDLER(SetElement)
{
    Value base = R(0), key = R(1), value = R(2);
    if (LIKELY(is_int(key) && is_object(base))) {
        size_t index = (size_t)(ptrdiff_t)as_int(key);
        const Object *o = as_object(base);
        Elements *e = o->elements;
        if (LIKELY(index < e->capacity && !elements_have(e, ELEMENTS_GUARDED))) {
            if (LIKELY(!is_hole(e->items[index]))) {
                add_feedback(pc, ACCESSED_DENSE);
                elements_store(iso, e, (uint32_t)index, value);
                NEXT();
            }
            if (index <= e->length && o->shape == as_pointer(iso->realm->caches[CACHE_array_shape]) && assumption_holds(iso, ASSUME_NO_INHERITED_ELEMENTS)) {
                add_feedback(pc, ACCESSED_MISSING);
                e->length += index == e->length;
                elements_store(iso, e, (uint32_t)index, value);
                NEXT();
            }
        }
        TypedArray *array = TYPED_ELEMENT(o, index);
        if (array && !element_is_bigint(array->type) && is_number(value)) {
            typed_array_store_number(array, index, value);
            NEXT();
        }
    }
    SLOW(slow_set_element, base, key, value);
    NEXT();
}

HANDLER(DefineElement)
{
    SLOW(slow_define_element, R(0), R(1), R(2));
    NEXT();
}

HANDLER(GetPrivate)
{
    Value base = R(1);
    const PropertyCache *cache = DATA(3);
    if (LIKELY(MATCHES_FIRST_ENTRY(base, cache) && cache->key.bits == R(2).bits && cache->first.handler == GET_INLINE))
        GIVE(*word_at(as_pointer(base), cache->first.offset));
    GIVE(SLOW(slow_get_private, base, R(2)));
}

#define PRIVATE_STORE(slow_path) \
    { \
        Value base = R(0); \
        const PropertyCache *cache = DATA(3); \
        if (LIKELY(cache->key.bits == R(1).bits)) \
            TRY_INLINE_STORE(base, cache, R(2)); \
        SLOW(slow_path, base, R(1), R(2)); \
        NEXT(); \
    }

HANDLER(SetPrivate) PRIVATE_STORE(slow_set_private)
HANDLER(DefinePrivate) PRIVATE_STORE(slow_define_private)

HANDLER(Delete) { GIVE(SLOW(slow_delete, R(1), R(2))); }
HANDLER(GetSuper) { GIVE(SLOW(slow_get_super, R(1), R(2), R(3))); }
HANDLER(In) { GIVE(SLOW(slow_in, R(1), R(2))); }
HANDLER(InstanceOf) { GIVE(SLOW(slow_instance_of, R(1), R(2))); }
