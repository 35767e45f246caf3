// assumptions.c: which changes to intrinsics break which of a realm's assumptions.
#include "vm/object_internal.h"
#include "vm/realm.h"

// In place of an atom.
enum { ANY_ELEMENT = ATOM_COUNT, ANY_ORIGINAL_KEY };

static const struct {
    uint8_t assumption, intrinsic;
    uint16_t key;
} triggers[] = {
    {ASSUME_NO_INHERITED_ELEMENTS, INTRINSIC_ArrayPrototype, ANY_ELEMENT},
    {ASSUME_NO_INHERITED_ELEMENTS, INTRINSIC_ObjectPrototype, ANY_ELEMENT},
    {ASSUME_NO_INHERITED_ELEMENTS, INTRINSIC_StringPrototype, ANY_ELEMENT},
    {ASSUME_ARRAY_ITERATION, INTRINSIC_ArrayPrototype, SYM_iterator},
    {ASSUME_ARRAY_ITERATION, INTRINSIC_ArrayIteratorPrototype, ATOM_next},
    {ASSUME_ARRAY_ITERATION, INTRINSIC_ArrayIteratorPrototype, ATOM_return},
    {ASSUME_ARRAY_ITERATION, INTRINSIC_IteratorPrototype, ATOM_return},
    {ASSUME_ARRAY_ITERATION, INTRINSIC_ObjectPrototype, ATOM_return},
    {ASSUME_ARRAY_SPECIES, INTRINSIC_ArrayPrototype, ATOM_constructor},
    {ASSUME_ARRAY_SPECIES, INTRINSIC_Array, SYM_species},
    {ASSUME_ARRAY_SPECIES, INTRINSIC_ArrayPrototype, SYM_isConcatSpreadable},
    {ASSUME_ARRAY_SPECIES, INTRINSIC_ObjectPrototype, SYM_isConcatSpreadable},
    {ASSUME_PROMISE, INTRINSIC_PromisePrototype, ATOM_then},
    {ASSUME_PROMISE, INTRINSIC_PromisePrototype, ATOM_constructor},
    {ASSUME_PROMISE, INTRINSIC_Promise, SYM_species},
    {ASSUME_PROMISE, INTRINSIC_Promise, ATOM_resolve},
    {ASSUME_REGEXP, INTRINSIC_RegExpPrototype, ANY_ORIGINAL_KEY},
    {ASSUME_REGEXP, INTRINSIC_RegExp, SYM_species},
};

static bool matches(uint16_t trigger, Intrinsic id, Key key)
{
    if (trigger == ANY_ELEMENT)
        return key_is_index(key);
    return trigger == ANY_ORIGINAL_KEY ? intrinsic_starts_with(id, key) : same_key(atom_key(trigger), key);
}

void break_assumptions(const PrototypeInfo *info, Key key)
{
    Realm *realm = info->realm;
    Intrinsic id = as_int(info->intrinsic);
    for (size_t i = 0; i < ARRAY_LENGTH(triggers); i++) {
        Assumption assumption = triggers[i].assumption;
        if (triggers[i].intrinsic == id && realm_assumes(realm, assumption) &&
            (!key.bits || matches(triggers[i].key, id, key))) {
            realm->cell.aux |= 1U << assumption;
            watchpoint_fire(realm->assumptions[assumption]);
        }
    }
}

Watchpoint *assumption_watchpoint(Isolate *iso, Realm *realm, Assumption assumption)
{
    if (!realm->assumptions[assumption])
        STORE(iso, realm, assumptions[assumption], watchpoint_new(iso));
    if (!realm_assumes(realm, assumption))
        watchpoint_fire(realm->assumptions[assumption]);
    return realm->assumptions[assumption];
}
