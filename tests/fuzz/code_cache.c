// code_cache.c: a cache with a valid checksum and any contents is loaded or refused cleanly.
//
// The input is a list of edits to a real cache, since that changes with the engine. Its first byte picks the
// source, and whether the cache is saved from a snapshot; then each four bytes are a position, what to do
// there, and a byte.
#include "bytecode/code_cache.h"
#include "bytecode_checks.h"
#include "target.h"

static const struct {
    UnitKind kind;
    const char *source;
} samples[] = {
    {UNIT_SCRIPT, "(function () { let a, b, c, d, e, f, g, h, \\u0100 = [1.5, 'x', null, true];"
                  "try { eval(a) } catch { return () => () => 1n + `${b}` } })() //# sourceURL=a"},
    {UNIT_MODULE, "import a, * as b from 'm' with { k: 'v' }; export * from 'n'; export { a };"
                  "export default function () { return class { #p = () => this.#p } }"},
};

enum { EDIT_SIZE = 4 };
enum { REPLACE, INSERT, REMOVE, TRUNCATE, EDIT_KINDS };

// There is room for one more byte. Returns the new size.
static size_t apply_edit(uint8_t *cache, size_t size, const uint8_t *edit)
{
    size_t at = (edit[0] | (size_t)edit[1] << 8) % size;
    switch (edit[2] % EDIT_KINDS) {
    case INSERT: memmove(cache + at + 1, cache + at, size++ - at); FALLTHROUGH;
    case REPLACE: cache[at] = edit[3]; return size;
    case REMOVE: memmove(cache + at, cache + at + 1, size - at - 1); return MAX(size - 1, 1);
    default: return at + 1;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *source = samples[data[0] % ARRAY_LENGTH(samples)].source;
    Guard guard = LIMITED_GUARD();
    Unit *unit = unit_new(&guard, text_latin1(source, strlen(source)),
                          samples[data[0] % ARRAY_LENGTH(samples)].kind, &(CompileError){0});
    if (data[0] / ARRAY_LENGTH(samples) % 2) {
        Unit *opened = through_image(&guard, unit);
        unit_release(unit);
        unit = opened;
    }
    size_t cache_size;
    uint8_t *cache = code_cache_save(&guard, unit, &cache_size);
    cache = realloc(cache, cache_size + size);
    for (size_t i = 1; i + EDIT_SIZE <= size; i += EDIT_SIZE)
        cache_size = apply_edit(cache, cache_size, data + i);
    cache = realloc(cache, cache_size);
    code_cache_seal(cache, cache_size);
    CodeCacheStatus status;
    Unit *loaded = code_cache_load(&guard, cache, cache_size, unit_source(unit), unit_goal(unit), &status);
    CHECK(loaded ? status == CACHE_ACCEPTED : status != CACHE_ACCEPTED && size > EDIT_SIZE);
    // Saving reads all that was loaded.
    if (loaded)
        free(code_cache_save(&guard, loaded, &cache_size));
    unit_release(loaded);
    unit_release(unit);
    free(cache);
    return 0;
}
