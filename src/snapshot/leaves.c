// leaves.c: the things that a snapshot names rather than copies: flat strings, registered symbols, units and
// their functions. Each is made once for an isolate, or for the process.
#include "bytecode/unit_image.h"
#include "heap/inspect.h"
#include "snapshot/writer.h"
#include "vm/string_layout.h"

// A shorter slice is saved without the rest of the string that it lies in. Longer ones share their owner's
// characters, since many of them could otherwise take far more room than they do in the heap.
enum { MAX_COPIED_SLICE = 256 };

const Target *known_target(const Writer *w, const void *thing)
{
    return (const Target *)word_map_find(&w->targets, (uintptr_t)thing);
}

Target remember_target(Writer *w, const void *thing, TargetKind kind, uint32_t index)
{
    return *(Target *)word_map_insert(&w->arena, &w->targets, (uintptr_t)thing) = (Target){index, kind};
}

static size_t size_of(Text text) { return (size_t)text.length << text.is_wide; }

// The memory that holds the characters of a long string and of its slices. Empty if it is not known.
static Text whole_text(const Writer *w, const Cell *owner)
{
    if (owner->kind == CELL_String && !(owner->flags & STRING_ALIAS))
        return flat_text((const String *)owner);
    // A buffer for appending, or a string that had characters of its own before it became an alias.
    return text_latin1(owner, owner->kind == CELL_Object ? 0 : heap_cell_size(&w->iso->heap, owner));
}

static uint32_t text_offset(Writer *w, const String *s)
{
    Text text = flat_text(s);
    const Cell *owner = s->cell.flags & STRING_SLICE ? s->owner : &s->cell;
    Text whole = text.length > MAX_COPIED_SLICE ? whole_text(w, owner) : (Text){0};
    size_t start = (uintptr_t)text.chars - (uintptr_t)whole.chars;
    if (start >= size_of(whole))
        return writer_append(w, text.chars, size_of(text), 1U << text.is_wide);
    uint64_t *offset = word_map_insert(&w->arena, &w->text_offsets, (uintptr_t)owner);
    if (!*offset)
        *offset = writer_append(w, whole.chars, size_of(whole), sizeof(uint16_t));
    return (uint32_t)(*offset + start);
}

Target string_target(Writer *w, String *flat)
{
    String *s = flat->cell.flags & STRING_ALIAS ? (String *)flat->owner : flat;
    const Target *known = known_target(w, s);
    if (known)
        return *known;
    ARENA_PUSH(&w->arena, &w->strings,
               (StringEntry){text_offset(w, s), string_length(s), string_is_wide(s), string_is_interned(s)});
    return remember_target(w, s, TARGET_STRING, w->strings.count - 1);
}

static bool is_in_registry(Isolate *iso, Root registry, const Symbol *symbol)
{
    if (registry == ROOT_symbol_registry)
        return symbol->cell.flags & SYMBOL_REGISTERED;
    if (is_hole(iso->roots[registry]) || !is_string(symbol->description))
        return false;
    Value key = string_to_key(iso, as_string(symbol->description));
    Value found =
        is_exception(key) ? key : object_get(iso, as_object(iso->roots[registry]), key_from_word(key));
    // A failure leaves the isolate out of memory, which ends the save.
    iso->exception = VALUE_HOLE;
    return same_bits(found, from_cell(symbol));
}

bool find_registered_symbol(Writer *w, Symbol *symbol, Target *target)
{
    static const Root registries[] = {ROOT_symbol_registry, ROOT_host_symbol_registry,
                                      ROOT_private_symbol_registry};
    for (size_t i = 0; i < ARRAY_LENGTH(registries); i++) {
        if (!is_in_registry(w->iso, registries[i], symbol))
            continue;
        uint32_t description = string_target(w, as_string(symbol->description)).index;
        ARENA_PUSH(&w->arena, &w->symbols, (SymbolEntry){registries[i], description});
        *target = remember_target(w, symbol, TARGET_SYMBOL, w->symbols.count - 1);
        return true;
    }
    return false;
}

bool is_shared_symbol(Writer *w, Symbol *symbol)
{
    const Target *known = known_target(w, symbol);
    return symbol->cell.gc & GC_STATIC ||
           (known ? known->kind != TARGET_OWN : find_registered_symbol(w, symbol, &(Target){0}));
}

// The units that it was evaluated in come before it. Their chain can be long, so this does not recurse.
Target unit_target(Writer *w, Unit *unit)
{
    VECTOR(Unit *) chain = {0};
    for (Unit *next = unit; next && !known_target(w, next); next = unit_caller(next))
        ARENA_PUSH(&w->arena, &chain, next);
    while (chain.count) {
        Unit *next = VECTOR_POP(&chain), *caller = unit_caller(next);
        ARENA_PUSH(&w->arena, &w->units,
                   (SavedUnit){.unit = next, .caller = caller ? known_target(w, caller)->index + 1U : 0});
        remember_target(w, next, TARGET_UNIT, w->units.count - 1);
    }
    return *known_target(w, unit);
}

Target function_target(Writer *w, Unit *unit, FunctionInfo *info, bool has_run)
{
    if (!known_target(w, info)) {
        uint32_t unit_index = unit_target(w, unit).index;
        SavedUnit *saved = &w->units.items[unit_index];
        ARENA_PUSH(&w->arena, &w->functions,
                   (FunctionEntry){.unit = unit_index, .index = saved->functions.count});
        ARENA_PUSH(&w->arena, &saved->functions, info);
        remember_target(w, info, TARGET_FUNCTION, w->functions.count - 1);
    }
    Target target = *known_target(w, info);
    w->functions.items[target.index].has_run |= has_run;
    return target;
}
