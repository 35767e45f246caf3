// properties.c: named property access, compiled from the entries of the instruction's inline cache.
//
// Shapes whose entries do the same thing share one case. A shape that no case covers fails a guard, or goes
// to the slow path if the cache has met something that it cannot describe.
#include "interpreter/cache_hit.h"
#include "jit/graph.h"
#include "jit/helpers.h"
#include "vm/module.h"

typedef struct {
    PropertyCache *cache;
    Key key;
    Term *base, *receiver;
    Term *value; // null for a load
    const CacheEntry *entries[MAX_CANDIDATES];
    uint32_t count;
    bool is_complete; // nothing else has been seen, so a guard will do
} Access;

uint8_t property_alias(Key key)
{
    return ALIAS_FIRST_PROPERTY + key_name(key)->symbol.hash % (ALIAS_VOLATILE - ALIAS_FIRST_PROPERTY);
}

static bool is_usable(const CacheEntry *entry)
{
    if (!entry || !entry->shape || entry->shape->is_abandoned || !watchpoint_holds(entry->watchpoint))
        return false;
    const Binding *binding = as_pointer(entry->target);
    switch (entry->handler) {
    case GET_BINDING: return !is_hole(binding->value);
    case SET_BINDING: return binding->cell.flags == BINDING_REASSIGNED;
    default: return entry->handler != GET_OWN_ACCESSOR;
    }
}

static const CacheEntry *usable_entry(const Graph *g, const Access *access, const Shape *shape)
{
    const CacheEntry *entry = find_entry(g->iso, access->cache, shape, access->key, access->value);
    return is_usable(entry) ? entry : NULL;
}

static TypeSet type_of_receivers(const Shape *shape)
{
    static const TypeSet types[TYPEOF_FUNCTION] = {[TYPEOF_BOOLEAN] = TYPE_BOOLEAN,
                                                   [TYPEOF_NUMBER] = TYPE_NUMBER,
                                                   [TYPEOF_STRING] = TYPE_STRING,
                                                   [TYPEOF_SYMBOL] = TYPE_SYMBOL,
                                                   [TYPEOF_BIGINT] = TYPE_BIGINT};
    return shape->cell.gc & GC_STATIC ? types[shape - primitive_shapes] : TYPE_OBJECT;
}

static void consider_entry(const Graph *g, Access *access, const CacheEntry *entry)
{
    // A dictionary's shape is its own, so the next object of its kind would fail the guard.
    if (entry->shape && shape_has(entry->shape, SHAPE_DICTIONARY) && !entry->shape->info &&
        g->compilation->function->code->deopt_count)
        access->is_complete = false;
    if (is_usable(entry) && may_be(g, access->base, type_of_receivers(entry->shape)))
        access->entries[access->count++] = entry;
    else if (entry->shape && (entry->handler == GET_OWN_ACCESSOR || entry->handler == SET_BINDING))
        access->is_complete = false;
}

static void gather_entries(Graph *g, Access *access)
{
    const PropertyCache *cache = access->cache;
    const Object *object = constant_cell(access->base, CELL_Object);
    const Shape *shape = known_shape(g, access->base);
    Opcode op = current_opcode(g);
    bool shares_entries = op != OP_DefineProperty && op != OP_DefinePrivate && op != OP_In;
    access->is_complete = may_speculate(g) && !(cache->first.state & (CACHE_INCOMPLETE | CACHE_MEGAMORPHIC));
    if ((shape || (object && may_speculate(g))) &&
        (shares_entries || !(cache->first.state & CACHE_MEGAMORPHIC))) {
        access->entries[0] = usable_entry(g, access, shape ? shape : object->shape);
        access->count = access->entries[0] != NULL;
        access->is_complete |= access->count && shape;
        if (access->count || shape)
            return;
    }
    consider_entry(g, access, &cache->first);
    for (uint32_t i = 0; cache->more && i < cache->more->cell.aux; i++)
        consider_entry(g, access, &cache->more->entries[i]);
}

static IrNode *load_slots(Graph *g, IrNode *object)
{
    return load_word(g, FIELD(object, Object, slots, ALIAS_SLOTS));
}

IrAddress slot_address(Graph *g, IrNode *object, const Shape *shape, uint32_t slot)
{
    bool is_inline = slot < shape->inline_count;
    uint32_t word = is_inline ? shape->first_inline_word + slot : 1 + slot - shape->inline_count;
    return ir_at(is_inline ? object : load_slots(g, object), (int32_t)(word * sizeof(Value)),
                 property_alias(shape_key_at(shape, slot)));
}

Term *load_slot(Graph *g, IrNode *object, const Shape *shape, uint32_t slot)
{
    return tagged_term(g, load_word(g, slot_address(g, object, shape, slot)), TYPE_VALUE);
}

Term *load_array_length(Graph *g, Term *array)
{
    IrNode *length = load_int(g, FIELD(load_elements(g, boxed(g, array)), Elements, length, ALIAS_LENGTH));
    if (!may_speculate(g))
        return uint32_term(g, length);
    guard(g, test_with(g, IR_GE, length, 0));
    return int_term(g, length);
}

static Term *call_accessor(Graph *g, const Access *access, Value accessor)
{
    Term **value = ARENA_NEW(g->fn.arena, Term *);
    *value = access->value;
    return build_call(
        g, (CallTerms){constant(g, accessor), access->receiver, NULL, {access->value != NULL, value}});
}

static Term *load_by_handler(Graph *g, const Access *access, const CacheEntry *entry)
{
    Term *base = access->base;
    const Object *holder = as_pointer(entry->target);
    switch (entry->handler) {
    case GET_INLINE:
    case GET_OUTLINE: {
        IrNode *owner = entry->handler == GET_INLINE ? boxed(g, base) : load_slots(g, boxed(g, base));
        return tagged_term(g, load_word(g, ir_at(owner, (int32_t)entry->offset, property_alias(access->key))),
                           TYPE_VALUE);
    }
    case GET_CONSTANT: return constant(g, entry->target);
    case GET_INHERITED: return load_slot(g, cell_node(g, holder), holder->shape, entry->offset);
    case GET_ACCESSOR: return call_accessor(g, access, entry->target);
    case GET_BINDING: return load_binding(g, as_pointer(entry->target));
    case GET_ARRAY_LENGTH: return load_array_length(g, base);
    case GET_STRING_LENGTH: return int_term(g, load_string_length(g, base));
    default: return load_typed_length(g, base);
    }
}

static void reserve_slot(Graph *g, IrNode *object, uint32_t offset)
{
    Join full = {0}, done = {0};
    IrNode *capacity = load_int(g, FIELD(load_slots(g, object), Cell, aux, ALIAS_SLOTS));
    join_rarely_if(g, test_with(g, IR_BELOW, capacity, offset / sizeof(Value)), &full);
    join(g, &done, NULL);
    meet(g, &full);
    call_helper(g, grow_slots_to_offset, IR_VOID, WRITES(ALIAS_SLOTS),
                NODES(isolate_node(g), object, ir_i32(&g->fn, (int32_t)offset)));
    join(g, &done, NULL);
    meet(g, &done);
}

static void store_by_handler(Graph *g, const Access *access, const CacheEntry *entry)
{
    IrNode *object = boxed(g, access->base);
    if (entry->handler == SET_ACCESSOR) {
        call_accessor(g, access, entry->target);
        return;
    }
    if (entry->handler == SET_BINDING) {
        store_binding(g, as_pointer(entry->target), access->value);
        return;
    }
    if (entry->handler == ADD_OUTLINE)
        reserve_slot(g, object, entry->offset);
    IrNode *owner =
        entry->handler == SET_INLINE || entry->handler == ADD_INLINE ? object : load_slots(g, object);
    store_term(g, owner, ir_at(owner, (int32_t)entry->offset, property_alias(access->key)), access->value);
    if (entry->handler == ADD_INLINE || entry->handler == ADD_OUTLINE) {
        store_term(g, object, FIELD(object, Object, shape, ALIAS_SHAPE), constant(g, entry->target));
        forget_shapes(g);
        learn_shape(g, access->base, as_pointer(entry->target));
    }
}

static Term *build_case(Graph *g, const Access *access, const CacheEntry *entry)
{
    if (!access->value)
        return load_by_handler(g, access, entry);
    store_by_handler(g, access, entry);
    return NULL;
}

static bool is_same_case(const CacheEntry *a, const CacheEntry *b)
{
    return a->handler == b->handler && a->offset == b->offset && same_bits(a->target, b->target) &&
           type_of_receivers(a->shape) == type_of_receivers(b->shape);
}

// Goes on if the base has a shape of the case that starts at entry `first`, and crosses those entries off.
// Otherwise it joins `miss`, or fails a guard if that is null.
static void select_case(Graph *g, Access *access, uint32_t first, Join *miss)
{
    const CacheEntry *model = access->entries[first];
    TypeSet type = type_of_receivers(model->shape);
    Term *base = access->base;
    if (miss)
        join_unless_type(g, base, type == TYPE_OBJECT ? TYPE_CELL : type, miss);
    else
        expect_type(g, base, type == TYPE_OBJECT ? TYPE_CELL : type);
    if (type != TYPE_OBJECT || known_shape(g, base) == model->shape)
        return;
    Join match = {0};
    IrNode *shape = load_word(g, FIELD(boxed(g, base), Object, shape, ALIAS_SHAPE));
    for (uint32_t i = first + 1; i < access->count; i++) {
        if (access->entries[i] && is_same_case(access->entries[i], model)) {
            join_if(g, ir_test(IR_EQ, shape, cell_node(g, access->entries[i]->shape)), &match, NULL);
            access->entries[i] = NULL;
        }
    }
    IrTest matches = ir_test(IR_EQ, shape, cell_node(g, model->shape));
    if (miss)
        join_if(g, ir_not(matches), miss, NULL);
    else
        guard(g, matches);
    if (!match.edges) {
        learn_shape(g, base, model->shape);
        return;
    }
    join(g, &match, NULL);
    meet(g, &match);
    learn_type(g, base, TYPE_OBJECT);
}

static bool is_last_case(const Access *access, uint32_t first)
{
    for (uint32_t i = first + 1; i < access->count; i++)
        if (access->entries[i] && !is_same_case(access->entries[i], access->entries[first]))
            return false;
    return true;
}

static Term *access_generically(Graph *g, const Access *access)
{
    Opcode op = current_opcode(g);
    if (op < OP_GetProperty || op > OP_GetLength || !(access->cache->first.state & CACHE_MEGAMORPHIC)) {
        Term *result = call_slow_path(g);
        return access->value ? NULL : result;
    }
    IrNode *target = ir_pointer(&g->fn, jit_get_megamorphic);
    return tagged_term(
        g,
        call_anything(g, target,
                      NODES(isolate_node(g), boxed(g, access->base), ir_pointer(&g->fn, access->cache))),
        TYPE_VALUE);
}

// A call through one of a few known methods can pick among them.
static void note_candidates(Graph *g, Term *result, const Edge *edges)
{
    Value *candidates = ARENA_ARRAY(g->fn.arena, Value, MAX_CANDIDATES);
    uint32_t count = 0;
    for (; edges; edges = edges->next) {
        if (!constant_cell(edges->values[0], CELL_Object))
            return;
        candidates[count++] = from_cell(constant_cell(edges->values[0], CELL_Object));
    }
    if (result->node->op == IR_PHI) {
        result->candidates = candidates;
        result->candidate_count = (uint8_t)count;
    }
}

static Term *build_cases(Graph *g, Access *access)
{
    bool only_objects = access->is_complete;
    for (uint32_t i = 0; i < access->count; i++) {
        depend_on(g, access->entries[i]->watchpoint);
        only_objects &= type_of_receivers(access->entries[i]->shape) == TYPE_OBJECT;
    }
    if (only_objects)
        expect_type(g, access->base, TYPE_CELL);
    Join done = {0};
    for (uint32_t i = 0; i < access->count; i++) {
        Join miss = {0};
        if (!access->entries[i])
            continue;
        select_case(g, access, i, access->is_complete && is_last_case(access, i) ? NULL : &miss);
        join(g, &done, build_case(g, access, access->entries[i]));
        meet(g, &miss);
    }
    if (is_reachable(g))
        join(g, &done, access_generically(g, access));
    const Edge *edges = done.edges;
    Term *result = meet(g, &done);
    if (current_opcode(g) == OP_GetMethod && edges && edges->next)
        note_candidates(g, result, edges);
    return result;
}

// Bundlers export each name through such a getter. Null, with nothing built, for other properties.
static Term *call_own_getter(Graph *g, const Access *access)
{
    const Object *object = constant_cell(access->base, CELL_Object);
    const CacheEntry *entry = object && may_speculate(g) && access->base == access->receiver
                                  ? find_site_entry(access->cache, object->shape)
                                  : NULL;
    if (!entry || entry->handler != GET_OWN_ACCESSOR)
        return NULL;
    const Accessor *accessor = as_pointer(object_slot(object, entry->offset));
    if (is_undefined(accessor->getter))
        return NULL;
    expect_shape(g, access->base, object->shape);
    expect_constant(g, load_slot(g, access->base->node, object->shape, entry->offset), from_cell(accessor));
    return call_accessor(g, access, accessor->getter);
}

Key constant_name(const Term *term)
{
    Value value = {(uint64_t)term->node->immediate};
    return term->form == FORM_TAGGED && ir_is_constant(term->node) && !is_hole(value) && is_name(value)
               ? key_from_word(value)
               : (Key){0};
}

// A helper that is given many names has no useful cache, but once inlined it may know both name and shape.
static bool find_shared_entry(const Graph *g, Access *access, const Term *key)
{
    const Shape *shape = known_shape(g, access->base);
    Opcode op = current_opcode(g);
    if (!shape || !constant_name(key).bits || (op != OP_GetElement && op != OP_SetElement) ||
        !(access->cache->first.state & CACHE_MEGAMORPHIC))
        return false;
    access->key = constant_name(key);
    access->entries[0] = usable_entry(g, access, shape);
    access->count = access->entries[0] != NULL;
    access->is_complete = true;
    return access->count;
}

static Term *build_access(Graph *g, Access *access, Term *key)
{
    const PropertyCache *cache = access->cache;
    if (key && find_shared_entry(g, access, key))
        return build_cases(g, access);
    access->key = cache->key;
    if (!cache->first.state && leave_if_unreached(g))
        return g->undefined;
    if (!cache->key.bits || (key && (!may_speculate(g) || cache->first.state & CACHE_MEGAMORPHIC)))
        return access_generically(g, access);
    Term *gotten = key || access->value ? NULL : call_own_getter(g, access);
    if (gotten)
        return gotten;
    gather_entries(g, access);
    if (!access->count)
        return access_generically(g, access);
    if (key)
        expect_constant(g, key, key_as_word(cache->key));
    return build_cases(g, access);
}

// Null, with nothing built, unless the term is a known module's namespace and the export has its value.
static Term *load_export(Graph *g, const Term *base, Key key)
{
    const Object *namespace = constant_object(base, CLASS_ModuleNamespace);
    Binding *binding = namespace ? namespace_resolved_export(namespace, key) : NULL;
    return binding && !is_hole(binding->value) ? load_binding(g, binding) : NULL;
}

Term *build_get_named(Graph *g, PropertyCache *cache, Term *base, Term *key, Term *receiver)
{
    Term *folded = key ? NULL : load_watched_property(g, base, cache->key);
    if (!key && !folded)
        folded = load_export(g, base, cache->key);
    if (!key && same_key(cache->key, KEY(length)) && is_known(g, base, TYPE_STRING))
        folded = int_term(g, load_string_length(g, base));
    return folded ? folded
                  : build_access(g, &(Access){.cache = cache, .base = base, .receiver = receiver}, key);
}

void build_set_named(Graph *g, PropertyCache *cache, Term *base, Term *key, Term *value)
{
    if (current_opcode(g) != OP_SetProperty || !store_watched_property(g, base, cache->key, value))
        build_access(g, &(Access){.cache = cache, .base = base, .receiver = base, .value = value}, key);
}
