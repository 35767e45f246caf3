// helpers.c: the C functions that only compiled code calls.
#include "jit/helpers.h"

#include "interpreter/cache_hit.h"
#include "interpreter/slow_paths.h"
#include "vm/convert.h"
#include "vm/object_internal.h"

Value jit_call(Isolate *iso, Value receiver, Args args)
{
    Value callee = args.items[ARGS_CALLEE];
    if (UNLIKELY(!is_callable(callee)))
        return throw_bad_operand(iso, callee, "a function");
    Callable *callable = as_pointer(callee);
    return LIKELY(callable->realm == iso->realm) ? callable->entry(iso, receiver, args)
                                                 : call_in_other_realm(iso, callable, args);
}

Value jit_construct(Isolate *iso, Value receiver, Args args)
{
    Value callee = args.items[ARGS_CALLEE];
    return LIKELY(is_constructor(callee)) ? construct_in_place(iso, args)
                                          : throw_bad_operand(iso, callee, "a constructor");
}

Value jit_get_megamorphic(Isolate *iso, Value base, PropertyCache *cache)
{
    const CacheEntry *entry =
        is_cell(base) ? find_megamorphic_entry(iso->megamorphic_cache->loads, shape_word(base), cache->key)
                      : NULL;
    if (LIKELY(entry)) {
        if (LIKELY(entry->handler == GET_INLINE))
            return *word_at(as_pointer(base), entry->offset);
        if (entry->handler == GET_OUTLINE)
            return *word_at(as_object(base)->slots, entry->offset);
        if (entry->handler == GET_CONSTANT && watchpoint_holds(entry->watchpoint))
            return entry->target;
    }
    return cached_get(iso, cache, base, cache->key, base);
}

Value jit_add_element(Isolate *iso, Object *array, uint32_t index, Value value)
{
    if (!elements_can_reach(array->elements, index))
        return VALUE_FALSE;
    TRY(elements_reserve(iso, array, (uint64_t)index + 1));
    Elements *e = array->elements;
    e->cell.flags |= index > e->length ? ELEMENTS_HOLEY : 0;
    e->length = MAX(e->length, index + 1);
    elements_store(iso, e, index, value);
    return VALUE_TRUE;
}

int32_t jit_truncate_huge(uint64_t double_bits)
{
    return double_to_int32((DoubleBits){.bits = double_bits}.number);
}

uint32_t jit_to_boolean(Value value) { return to_boolean(value); }

Object *jit_new_object(Isolate *iso, Shape *shape) { return object_with_shape(iso, shape); }

Value jit_code_unit_of_rope(Isolate *iso, String *rope, uint32_t index)
{
    return from_int(text_at(TRY_TEXT(iso, from_cell(rope)), index));
}
