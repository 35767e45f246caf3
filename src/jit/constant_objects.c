// constant_objects.c: the properties of objects that are constants in compiled code.
//
// A prototype watches its layout and each property that has never been written, so those need no guard and no
// load. Constructors and namespaces are given the same treatment when the compiler first meets them.
#include "jit/graph.h"
#include "vm/object_internal.h"

// An object that keeps changing would discard its dependents again and again.
enum { MAX_DISCARDS_FOR_WATCHING = 6 };

static bool is_plain_object(const Graph *g, const Object *o)
{
    return object_class(o) == CLASS_Object &&
           (!object_prototype(o) || object_prototype(o) == g->realm->intrinsics[INTRINSIC_ObjectPrototype]);
}

// Its first members are different int32s.
static bool looks_like_enumeration(const Object *o)
{
    enum { MIN_MEMBERS = 2, SAMPLED_MEMBERS = 8 };
    uint32_t count = MIN(shape_count(o->shape), SAMPLED_MEMBERS);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_int(object_slot(o, i)))
            return false;
        for (uint32_t k = 0; k < i; k++)
            if (same_bits(object_slot(o, k), object_slot(o, i)))
                return false;
    }
    return count >= MIN_MEMBERS;
}

static bool looks_like_namespace(const Graph *g, const Object *o, Key key)
{
    if (is_plain_object(g, o) && current_opcode(g) == OP_GetProperty && looks_like_enumeration(o))
        return true;
    int32_t slot = is_plain_object(g, o) && !o->elements->length ? shape_find(o->shape, key) : NOT_FOUND;
    if (slot == NOT_FOUND || shape_flags_at(o->shape, (uint32_t)slot) & PROPERTY_INDIRECT)
        return false;
    Value member = object_slot(o, (uint32_t)slot);
    return is_callable(member) || (is_object(member) && is_plain_object(g, as_object(member)));
}

Object *watchable_object(Graph *g, Term *term, Key key)
{
    Object *o = constant_cell(term, CELL_Object);
    if (!o || !is_reachable(g))
        return NULL;
    // Some builtin prototypes are exotic, but only in keys that a look-up knows about.
    const Realm *home = o->shape->info ? o->shape->info->realm : NULL;
    if (home && o != home->global)
        return o;
    if (shape_has(o->shape, SHAPE_EXOTIC) ||
        g->compilation->function->code->deopt_count >= MAX_DISCARDS_FOR_WATCHING)
        return NULL;
    if (!o->shape->info) {
        if (object_class(o) != CLASS_Function && object_class(o) != CLASS_TemplateFunction &&
            !looks_like_namespace(g, o, key))
            return NULL;
        g->must_retry |= word_map_find(&g->constants, (uintptr_t)o->shape) != NULL;
        object_make_prototype(g->iso, o);
    }
    return o;
}

void watch_object(Graph *g, Object *object) { depend_on(g, prototype_watchpoint(g->iso, object)); }

Term *load_watched_property(Graph *g, Term *base, Key key)
{
    Object *object = watchable_object(g, base, key);
    Lookup found = object ? lookup_name(g->iso, object, key) : (Lookup){0};
    if (!found.holder || found.slot == NOT_FOUND || found.flags & PROPERTY_INDIRECT)
        return NULL;
    watch_object(g, object);
    ir_note(&g->fn, "watched property");
    if (found.flags & PROPERTY_WATCHED)
        return constant(g, object_slot(found.holder, (uint32_t)found.slot));
    return load_slot(g, cell_node(g, found.holder), found.holder->shape, (uint32_t)found.slot);
}

bool store_watched_property(Graph *g, Term *base, Key key, Term *value)
{
    Object *object = watchable_object(g, base, key);
    int32_t slot = object && !object->shape->info->realm ? shape_find(object->shape, key) : NOT_FOUND;
    if (slot == NOT_FOUND || same_key(key, KEY(prototype)))
        return false;
    uint8_t *flags = &table_flags(shape_own_table(g->iso, object->shape))[slot];
    if ((*flags & (WRITABLE | PROPERTY_INDIRECT)) != WRITABLE)
        return false;
    if (*flags & PROPERTY_WATCHED) {
        g->must_retry = true;
        watchpoint_fire(object->shape->info->chain);
        *flags &= ~PROPERTY_WATCHED;
    }
    watch_object(g, object);
    IrAddress address = slot_address(g, base->node, object->shape, (uint32_t)slot);
    store_term(g, address.base, address, value);
    return true;
}
