// regexp_object.c: makes RegExp objects, caches their patterns, and compiles each when it first runs.
#include "vm/regexp_object.h"

#include "base/text_search.h"

enum {
    PATTERN_CACHE_SIZE = 256,
    MAX_CACHED_SOURCE_LENGTH = 1 << 14, // the cache is strong, so this bounds what it keeps alive
    INITIAL_BOUNDS = 20,
};

static void finalize_pattern(Isolate *iso, void *cell)
{
    regexp_free(&iso->guard, ((Pattern *)cell)->program);
}

const CellInfo RegExpProgram_cell = {.references = REFERENCES(Pattern, source, group_keys),
                                     .finalize = finalize_pattern};
const ClassInfo RegExp_class = {.size = sizeof(RegExpObject),
                                .gc = {.references = REFERENCES(RegExpObject, pattern, legacy_realm)}};

static COLD Value throw_invalid_pattern(Isolate *iso, String *source, RegExpFlags flags, const char *reason)
{
    TRY(poll_interrupts(iso));
    char letters[sizeof REGEXP_FLAG_LETTERS];
    regexp_spell_flags(flags, letters);
    return throw_syntax_error(iso, "Invalid regular expression: /%T/%s: %s", flat_text(source), letters,
                              reason);
}

static Value find_or_make_pattern(Isolate *iso, String *source, RegExpFlags flags, bool is_checked)
{
    Text text = TRY_TEXT(iso, from_cell(source));
    if (is_hole(iso->roots[ROOT_regexp_cache]))
        iso->roots[ROOT_regexp_cache] = from_cell(value_array_new(iso, PATTERN_CACHE_SIZE));
    ValueArray *cache = as_pointer(iso->roots[ROOT_regexp_cache]);
    // Each pattern has two places, the newer entry first.
    Value *places = &cache->items[(string_hash(source) + 2U * flags) % PATTERN_CACHE_SIZE & ~1U];
    for (int i = 0; i < 2; i++) {
        Pattern *known = as_pointer(places[i]);
        if (known && pattern_flags(known) == flags &&
            (known->source == source || text_equals(flat_text(known->source), text)))
            return places[i];
    }
    const char *error = is_checked ? NULL : regexp_check_syntax(&iso->guard, text, flags);
    if (error)
        return throw_invalid_pattern(iso, source, flags, error);
    Pattern *pattern = cell_new(iso, CELL_RegExpProgram, sizeof *pattern);
    pattern->cell.flags = flags;
    pattern->source = source;
    if (text.length <= MAX_CACHED_SOURCE_LENGTH) {
        store_value(iso, cache, &places[1], places[0]);
        store_value(iso, cache, &places[0], from_cell(pattern));
    }
    return from_cell(pattern);
}

Value pattern_from_source(Isolate *iso, String *source, RegExpFlags flags)
{
    return find_or_make_pattern(iso, source, flags, false);
}

Value regexp_flags_from_string(Isolate *iso, Value string)
{
    RegExpFlags flags;
    if (!regexp_parse_flags(TRY_TEXT(iso, string), &flags))
        return throw_syntax_error(iso, "Invalid flags supplied to RegExp constructor '%V'", string);
    return from_int(flags);
}

static Shape *regexp_shape(Isolate *iso, Object *prototype)
{
    return shape_add(iso, shape_root(iso, CLASS_RegExp, prototype, 1), KEY(lastIndex), WRITABLE);
}

static void *make_initial_shape(Isolate *iso)
{
    return regexp_shape(iso, intrinsic(iso, INTRINSIC_RegExpPrototype));
}

Shape *initial_regexp_shape(Isolate *iso)
{
    return realm_cached(iso, CACHE_regexp_shape, make_initial_shape);
}

static RegExpObject *regexp_object_with_shape(Isolate *iso, Shape *shape, Pattern *pattern)
{
    RegExpObject *regexp = object_with_shape(iso, shape);
    regexp->pattern = pattern;
    object_inline_slots(&regexp->object)[0] = from_int(0);
    return regexp;
}

RegExpObject *regexp_object_new(Isolate *iso, Pattern *pattern)
{
    RegExpObject *regexp = regexp_object_with_shape(iso, initial_regexp_shape(iso), pattern);
    regexp->legacy_realm = iso->realm;
    return regexp;
}

RegExpObject *regexp_subclass_object_new(Isolate *iso, Object *prototype, Pattern *pattern)
{
    return regexp_object_with_shape(iso, regexp_shape(iso, prototype), pattern);
}

Value regexp_from_literal(Isolate *iso, String *pattern, String *flags, Value *cached)
{
    if (!is_hole(*cached))
        return from_cell(regexp_object_new(iso, as_pointer(*cached)));
    RegExpFlags bits = (RegExpFlags)as_int(TRY(regexp_flags_from_string(iso, from_cell(flags))));
    Value made = TRY(find_or_make_pattern(iso, pattern, bits, true));
    RegExpObject *regexp = regexp_object_new(iso, as_pointer(made));
    *cached = made; // last, since nothing may be allocated before the barrier
    return from_cell(regexp);
}

static Bytes *bounds_new(Isolate *iso, uint32_t count)
{
    Bytes *bounds = cell_new(iso, CELL_Bytes, sizeof(Bytes) + count * sizeof(int32_t));
    bounds->cell.aux = count;
    return bounds;
}

static void *make_last_match(Isolate *iso)
{
    Bytes *bounds = bounds_new(iso, INITIAL_BOUNDS);
    LastMatch *last = RECORD_NEW(iso, LastMatch);
    last->input = ATOM_STRING(empty);
    last->subject = as_string(last->input);
    last->group_count = from_int(1);
    last->bounds = bounds;
    return last;
}

LastMatch *last_match(Isolate *iso) { return realm_cached(iso, CACHE_last_match, make_last_match); }

static Value collect_group_keys(Isolate *iso, Pattern *pattern)
{
    uint32_t count = regexp_group_count(pattern->program);
    ValueArray *keys = value_array_try_new(iso, count);
    if (!keys)
        return VALUE_EXCEPTION;
    for (uint32_t group = 1; group < count; group++) {
        Text name = regexp_group_name(pattern->program, group);
        if (name.length)
            store_value(iso, keys, &keys->items[group], TRY(text_to_key(iso, name)));
    }
    STORE(iso, pattern, group_keys, keys);
    return VALUE_UNDEFINED;
}

static Value compile_pattern(Isolate *iso, Pattern *pattern)
{
    if (!pattern->program) {
        const char *error;
        size_t used = iso->guard.memory_used;
        pattern->program =
            regexp_compile(&iso->guard, flat_text(pattern->source), pattern_flags(pattern), &error);
        if (!pattern->program)
            return throw_invalid_pattern(iso, pattern->source, pattern_flags(pattern), error);
        heap_note_outside_allocation(&iso->heap, MAX(iso->guard.memory_used, used) - used);
        heap_add_finalizer(&iso->heap, &pattern->cell);
        if (!iso->options.jitless)
            regexp_allow_native_code(pattern->program, isolate_code_space(iso),
                                     iso->options.jit_threshold == 0);
    }
    if (regexp_has_group_names(pattern->program))
        TRY(collect_group_keys(iso, pattern));
    pattern->group_count = regexp_group_count(pattern->program);
    return VALUE_UNDEFINED;
}

static NOINLINE Value prepare_match(Isolate *iso, Pattern *pattern, LastMatch *last)
{
    if (!pattern->group_count)
        TRY(compile_pattern(iso, pattern));
    if (2 * pattern->group_count > last->bounds->cell.aux) {
        Bytes *bounds = bounds_new(iso, 2 * pattern->group_count);
        memcpy(bounds->data, last->bounds->data, last->bounds->cell.aux * sizeof(int32_t));
        STORE(iso, last, bounds, bounds);
    }
    return VALUE_UNDEFINED;
}

Value pattern_match(Isolate *iso, Pattern *pattern, String *subject, uint32_t start)
{
    TRY(poll_interrupts(iso));
    LastMatch *last = last_match(iso);
    if (UNLIKELY(!pattern->group_count || 2 * pattern->group_count > last->bounds->cell.aux))
        TRY(prepare_match(iso, pattern, last));
    RegExpResult result =
        regexp_match(&iso->guard, pattern->program, flat_text(subject), start, (int32_t *)last->bounds->data);
    KEEP_ALIVE(pattern);
    if (result == REGEXP_NO_MATCH)
        return VALUE_FALSE;
    if (UNLIKELY(result != REGEXP_MATCH)) {
        TRY(poll_interrupts(iso));
        return throw_stack_overflow(iso);
    }
    STORE(iso, last, subject, subject);
    STORE(iso, last, input, from_cell(subject));
    last->group_count = from_int((int32_t)pattern->group_count);
    return VALUE_TRUE;
}
