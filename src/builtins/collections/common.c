// common.c: constructing, filling and iterating Maps and Sets.
#include "builtins/collections/collections.h"

Value collection_construct(Isolate *iso, Args args, ClassId class_id)
{
    bool is_map = class_id == CLASS_Map;
    Value new_target = TRY(require_new(iso, args, is_map ? "Map" : "Set"));
    if (as_pointer(new_target) == args_callee(args))
        return from_cell(is_map ? map_new(iso) : set_new(iso));
    Value prototype = TRY(get_prototype_from_constructor(
        iso, new_target, is_map ? INTRINSIC_MapPrototype : INTRINSIC_SetPrototype));
    return from_cell(collection_with_prototype(iso, class_id, as_object(prototype)));
}

static bool peeks_builtin(Isolate *iso, Object *o, Key key, Intrinsic home, Atom name)
{
    Value method = object_peek(iso, o, key);
    return !is_hole(method) && is_builtin(method, home, name);
}

KeyedCollection *as_plain_collection(Isolate *iso, Value v, ClassId class_id)
{
    bool is_map = class_id == CLASS_Map;
    const Object *o = as_object_of(v, class_id);
    Intrinsic home = is_map ? INTRINSIC_MapPrototype : INTRINSIC_SetPrototype;
    Intrinsic iterator_home = is_map ? INTRINSIC_MapIteratorPrototype : INTRINSIC_SetIteratorPrototype;
    if (!o || shape_count(o->shape) || !is_intrinsic(iso, object_prototype(o), home) ||
        shape_find(object_prototype(o)->shape, SYMBOL_KEY(iterator)) == NOT_FOUND)
        return NULL;
    Object *iterator_prototype = intrinsic(iso, iterator_home);
    bool is_plain = peeks_builtin(iso, object_prototype(o), SYMBOL_KEY(iterator), home,
                                  is_map ? ATOM_entries : ATOM_values) &&
                    peeks_builtin(iso, iterator_prototype, KEY(next), iterator_home, ATOM_next);
    return is_plain ? as_pointer(v) : NULL;
}

typedef struct {
    Value collection, adder;
} Filling;

static Value add_value(Isolate *iso, Value value, void *context)
{
    const Filling *filling = context;
    return CALL(iso, filling->adder, filling->collection, value);
}

static Value add_entry(Isolate *iso, Value entry, void *context)
{
    const Filling *filling = context;
    Value key, value;
    TRY(read_entry(iso, entry, &key, &value));
    return CALL(iso, filling->adder, filling->collection, key, value);
}

static Value add_value_directly(Isolate *iso, Value value, void *set) { return set_add(iso, set, value); }

Value collection_add_all(Isolate *iso, Value collection, Key adder_name, Value iterable)
{
    if (is_nullish(iterable))
        return collection;
    Filling filling = {collection, TRY(object_get(iso, as_object(collection), adder_name))};
    if (!is_callable(filling.adder))
        return throw_type_error(iso, "'%V' returned for property '%K' of object '%V' is not a function",
                                filling.adder, adder_name, collection);
    ClassId class_id = object_class(as_object(collection));
    bool adds_plainly =
        class_id == CLASS_Map
            ? is_builtin(filling.adder, INTRINSIC_MapPrototype, ATOM_set)
            : class_id == CLASS_Set && is_builtin(filling.adder, INTRINSIC_SetPrototype, ATOM_add);
    const KeyedCollection *source = adds_plainly ? as_plain_collection(iso, iterable, class_id) : NULL;
    if (source && !collection_size(as_pointer(collection)))
        TRY(collection_copy(iso, as_pointer(collection), source));
    else if (adds_plainly && class_id == CLASS_Set)
        TRY(for_each_item(iso, iterable, add_value_directly, as_pointer(collection)));
    else
        TRY(for_each_item(iso, iterable, same_key(adder_name, KEY(set)) ? add_entry : add_value, &filling));
    return collection;
}

Value collection_for_each(Isolate *iso, KeyedCollection *collection, Args args)
{
    Value callback = arg(args, 0);
    if (!is_callable(callback))
        return throw_type_error(iso, "%Y is not a function", callback);
    CollectionCursor cursor = {.collection = collection};
    for (const Value *entry; (entry = cursor_next(&cursor));) {
        TRY(CALL(iso, callback, arg(args, 1), entry[cursor.table->entry_words - 1], entry[0],
                 from_cell(collection)));
        TRY(poll_interrupts(iso));
    }
    return VALUE_UNDEFINED;
}

static void *make_map_iterator_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_MapIterator, intrinsic(iso, INTRINSIC_MapIteratorPrototype), 0);
}

static void *make_set_iterator_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_SetIterator, intrinsic(iso, INTRINSIC_SetIteratorPrototype), 0);
}

Value collection_iterator_new(Isolate *iso, KeyedCollection *collection, IterationKind kind)
{
    Shape *shape = object_class(&collection->object) == CLASS_Map
                       ? realm_cached(iso, CACHE_map_iterator_shape, make_map_iterator_shape)
                       : realm_cached(iso, CACHE_set_iterator_shape, make_set_iterator_shape);
    CollectionIterator *iterator = object_with_shape(iso, shape);
    iterator->cursor.collection = collection;
    iterator->kind = kind;
    return from_cell(iterator);
}

static Value step_iterator(Isolate *iso, Object *o)
{
    CollectionIterator *iterator = (CollectionIterator *)o;
    CollectionCursor *cursor = &iterator->cursor;
    if (!cursor->collection)
        return VALUE_HOLE;
    const Value *entry = cursor_next(cursor);
    if (!entry) {
        *cursor = (CollectionCursor){0};
        return VALUE_HOLE;
    }
    heap_barrier(&iso->heap, iterator, &cursor->table, (uintptr_t)cursor->table);
    Value value = entry[iterator->kind == ITERATE_KEYS ? 0 : cursor->table->entry_words - 1];
    return iterator->kind == ITERATE_ENTRIES ? entry_new(iso, entry[0], value) : value;
}

// It runs no script and makes no cell, so the collection stays as it is. The last step is left to do.
static Value drain_iterator(Isolate *iso, Object *o, Object *array)
{
    CollectionIterator *iterator = (CollectionIterator *)o;
    CollectionCursor cursor = iterator->cursor;
    if (!cursor.collection || iterator->kind == ITERATE_ENTRIES || !collection_size(cursor.collection))
        return VALUE_UNDEFINED;
    TRY(elements_reserve(iso, array, (uint64_t)array_length(array) + collection_size(cursor.collection)));
    Elements *e = array->elements;
    uint32_t word = iterator->kind == ITERATE_KEYS ? 0 : cursor.collection->table->entry_words - 1U,
             end = e->length;
    uint8_t kinds = 0;
    for (const Value *entry; (entry = cursor_next(&cursor)); end++)
        kinds |= elements_kind_of(e->items[end] = entry[word]);
    elements_copied(iso, e, e->length, end, kinds);
    e->length = end;
    iterator->cursor = cursor;
    heap_barrier(&iso->heap, iterator, &iterator->cursor.table, (uintptr_t)cursor.table);
    return VALUE_UNDEFINED;
}

static Value next_result(Isolate *iso, Object *iterator)
{
    Value value = TRY(step_iterator(iso, iterator));
    return from_cell(iterator_result_new(iso, is_hole(value) ? VALUE_UNDEFINED : value, is_hole(value)));
}

// #sec-%mapiteratorprototype%.next
static Value map_iterator_next(Isolate *iso, Value receiver, Args args)
{
    return next_result(iso, THIS_OF(MapIterator, "Map Iterator.prototype.next"));
}

// #sec-%setiteratorprototype%.next
static Value set_iterator_next(Isolate *iso, Value receiver, Args args)
{
    return next_result(iso, THIS_OF(SetIterator, "Set Iterator.prototype.next"));
}

#define COLLECTION_ITERATOR(Name, tag, next_)                                                          \
    const ClassInfo Name##_class = {                                                                   \
        .size = sizeof(CollectionIterator),                                                            \
        .gc.references = REFERENCES(CollectionIterator, cursor.collection, cursor.table),              \
        .next = next_,                                                                                 \
        .step = step_iterator,                                                                         \
        .drain = drain_iterator,                                                                       \
    };                                                                                                 \
    static const PropertySpec Name##_properties[] = {METHOD(ATOM_next, next_, 0), TO_STRING_TAG(tag)}; \
    const IntrinsicSpec Name##Prototype_spec = {.parent = INTRINSIC_IteratorPrototype,                 \
                                                PROPERTIES(Name##_properties)}

COLLECTION_ITERATOR(MapIterator, ATOM_Map_Iterator, map_iterator_next);
COLLECTION_ITERATOR(SetIterator, ATOM_Set_Iterator, set_iterator_next);
