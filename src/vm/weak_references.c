// weak_references.c: the state behind WeakRef and FinalizationRegistry.
//
// All lists here run through the cells that they list, since the collector adds to some and cannot allocate.
#include "vm/weak_references.h"

#include "vm/collection.h"
#include "vm/function.h"

enum { FIRST_BUCKET_COUNT = 8 };

// `cell.aux` is its hash. It stays in its bucket until it is removed or its callback is made.
typedef struct Registration {
    Cell cell;
    FinalizationRegistry *registry;
    Value held; // a hole once it is out of its bucket
    struct Registration *previous, *next, *next_dead;
    Value target, token; // weak
} Registration;

static void clear_if_dead(Isolate *iso, Value *slot)
{
    if (!is_hole(*slot) && !heap_is_live(&iso->heap, as_pointer(*slot)))
        *slot = VALUE_HOLE;
}

static void trace_weak_ref(void *cell, Tracer *tracer)
{
    if (!trace_defer_weak(tracer, cell))
        trace_slot(tracer, &((WeakRef *)cell)->target);
}

static void clear_weak_ref(Isolate *iso, void *cell) { clear_if_dead(iso, &((WeakRef *)cell)->target); }

static void trace_registration(void *cell, Tracer *tracer)
{
    if (trace_defer_weak(tracer, cell))
        return;
    trace_slot(tracer, &((Registration *)cell)->target);
    trace_slot(tracer, &((Registration *)cell)->token);
}

void registry_schedule(Isolate *iso, FinalizationRegistry *registry)
{
    registry->next_pending = as_pointer(iso->roots[ROOT_finalization_registries]);
    iso->roots[ROOT_finalization_registries] = from_cell(registry);
}

// Every live cell is old now, so these stores need no barrier.
static void clear_registration(Isolate *iso, void *cell)
{
    Registration *registration = cell;
    clear_if_dead(iso, &registration->token);
    if (is_hole(registration->target))
        return;
    clear_if_dead(iso, &registration->target);
    if (!is_hole(registration->target))
        return;
    FinalizationRegistry *registry = registration->registry;
    if (!registry->dead)
        registry_schedule(iso, registry);
    registration->next_dead = registry->dead;
    registry->dead = registration;
}

const ClassInfo WeakRef_class = {sizeof(WeakRef),
                                 .gc = {.trace = trace_weak_ref, .clear_weak = clear_weak_ref}};
const ClassInfo FinalizationRegistry_class = {
    sizeof(FinalizationRegistry), .gc.references = REFERENCES(FinalizationRegistry, callback, next_pending)};
const CellInfo Registration_cell = {.references = REFERENCES(Registration, registry, next_dead),
                                    .trace = trace_registration,
                                    .clear_weak = clear_registration};

Value weak_ref_deref(Isolate *iso, WeakRef *ref)
{
    if (is_hole(ref->target))
        return VALUE_UNDEFINED;
    Value target = ref->target;
    // A set of targets, so that the references themselves can die young.
    if (is_hole(iso->roots[ROOT_kept_objects]))
        iso->roots[ROOT_kept_objects] = from_cell(collection_with_prototype(iso, CLASS_Set, NULL));
    TRY(set_add(iso, as_pointer(iso->roots[ROOT_kept_objects]), target));
    return target;
}

void clear_kept_objects(Isolate *iso) { iso->roots[ROOT_kept_objects] = VALUE_HOLE; }

static uint32_t token_hash(Isolate *iso, Value token)
{
    return is_object(token) ? object_hash(iso, as_object(token)) : as_symbol(token)->hash;
}

static Value *bucket_of(ValueArray *buckets, uint32_t hash)
{
    return &buckets->items[hash & (value_array_count(buckets) - 1)];
}

static void link_registration(Isolate *iso, ValueArray *buckets, Registration *registration)
{
    Value *bucket = bucket_of(buckets, registration->cell.aux);
    registration->previous = NULL;
    STORE(iso, registration, next, as_pointer(*bucket));
    if (registration->next)
        STORE(iso, registration->next, previous, registration);
    store_value(iso, buckets, bucket, from_cell(registration));
}

static void unlink_registration(Isolate *iso, Registration *registration)
{
    FinalizationRegistry *registry = registration->registry;
    Registration *previous = registration->previous, *next = registration->next;
    if (previous)
        STORE(iso, previous, next, next);
    else
        store_value(iso, registry->buckets, bucket_of(registry->buckets, registration->cell.aux),
                    from_cell(next));
    if (next)
        STORE(iso, next, previous, previous);
    registration->previous = registration->next = NULL;
    registration->held = registration->target = registration->token = VALUE_HOLE;
    registry->count--;
}

static Value grow_buckets(Isolate *iso, FinalizationRegistry *registry)
{
    ValueArray *old = registry->buckets;
    ValueArray *buckets =
        value_array_try_new(iso, old ? (size_t)value_array_count(old) * 2 : FIRST_BUCKET_COUNT);
    if (!buckets)
        return VALUE_EXCEPTION;
    for (uint32_t i = 0; old && i < value_array_count(old); i++) {
        for (Registration *registration = as_pointer(old->items[i]), *next; registration;
             registration = next) {
            next = registration->next;
            link_registration(iso, buckets, registration);
        }
    }
    STORE(iso, registry, buckets, buckets);
    return VALUE_UNDEFINED;
}

Value registry_add(Isolate *iso, FinalizationRegistry *registry, Value target, Value held, Value token)
{
    if (!registry->buckets || registry->count == value_array_count(registry->buckets))
        TRY(grow_buckets(iso, registry));
    uint32_t hash = is_hole(token) ? registry->count : token_hash(iso, token);
    Registration *registration = cell_new(iso, CELL_Registration, sizeof(Registration));
    registration->cell.aux = hash;
    registration->registry = registry;
    registration->held = held;
    registration->target = target;
    registration->token = token;
    link_registration(iso, registry->buckets, registration);
    registry->count++;
    return VALUE_UNDEFINED;
}

bool registry_remove(Isolate *iso, FinalizationRegistry *registry, Value token)
{
    uint32_t old_count = registry->count;
    Registration *next = old_count ? as_pointer(*bucket_of(registry->buckets, token_hash(iso, token))) : NULL;
    while (next) {
        Registration *registration = next;
        next = registration->next;
        if (same_bits(registration->token, token))
            unlink_registration(iso, registration);
    }
    return registry->count != old_count;
}

// #sec-cleanup-finalization-registry
Value run_next_cleanup(Isolate *iso)
{
    FinalizationRegistry *registry = as_pointer(iso->roots[ROOT_finalization_registries]);
    Registration *registration = registry->dead;
    STORE(iso, registry, dead, registration->next_dead);
    if (!registry->dead) {
        iso->roots[ROOT_finalization_registries] = from_cell(registry->next_pending);
        registry->next_pending = NULL;
    }
    Value held = registration->held;
    if (is_hole(held))
        return VALUE_UNDEFINED;
    unlink_registration(iso, registration);
    iso->realm = ((Callable *)as_pointer(registry->callback))->realm;
    return CALL(iso, registry->callback, VALUE_UNDEFINED, held);
}
