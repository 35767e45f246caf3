// units.c: compiled units outside any isolate, and their code caches.
#include <stdlib.h>

#include "api/api.h"
#include "api/compile.h"
#include "base/limits.h"
#include "base/os.h"
#include "bytecode/code_cache.h"
#include "unicode/utf.h"

_Static_assert(VT_CACHE_OTHER_SOURCE == (int)CACHE_OTHER_SOURCE && VT_CACHE_DAMAGED == (int)CACHE_DAMAGED,
               "the statuses match");

// For work outside any isolate, on the calling thread's stack.
static Guard standalone_guard(void *frame)
{
    api_init_process();
    StackBounds bounds = os_stack_bounds();
    uintptr_t base = (uintptr_t)frame;
    size_t room = base > bounds.low && base <= bounds.high ? base - bounds.low : SMALLEST_NATIVE_STACK;
    return (Guard){.stack_limit = base - MIN(room, NATIVE_STACK_BUDGET) + NATIVE_STACK_RESERVE,
                   .memory_limit = DEFAULT_HEAP_LIMIT};
}

Unit *api_load_unit(Guard *guard, Text source, UnitGoal goal, vt_code_cache *cache)
{
    CodeCacheStatus status = CACHE_DAMAGED;
    Unit *unit = cache ? code_cache_load(guard, cache->bytes, cache->size, source, goal, &status) : NULL;
    if (cache)
        cache->status = (vt_cache_status)status;
    return unit;
}

static void describe_failure(const CompileError *failure, Text source, vt_unit_error *error)
{
    const char *message = failure->status == COMPILE_SYNTAX_ERROR ? failure->message
                          : failure->status == COMPILE_TOO_DEEP   ? "The source is nested too deeply"
                                                                  : "The source is too large";
    SourceLocation place = source_locate(&GUARD_UNLIMITED, source, failure->start);
    *error = (vt_unit_error){.position = {(int32_t)place.line, (int32_t)place.column}};
    memcpy(error->message, message, MIN(strlen(message), sizeof error->message - 1));
}

vt_unit *vt_unit_compile(const char *bytes, size_t length, vt_unit_kind kind, vt_code_cache *cache,
                         vt_unit_error *error)
{
    Guard guard = standalone_guard(FRAME_TOP());
    CompileError failure = {.status = COMPILE_STOPPED};
    Utf8Measure measure = utf8_measure(bytes, length);
    bool fits = measure.length <= MAX_STRING_LENGTH;
    Text source = text_latin1(bytes, fits ? length : 0);
    uint16_t *decoded =
        fits && !measure.is_ascii ? guard_alloc(&guard, measure.length * sizeof(uint16_t)) : NULL;
    if (decoded) {
        utf8_to_utf16(bytes, length, decoded);
        source = text_utf16(decoded, measure.length);
    }
    UnitGoal goal = {.kind = kind == VT_UNIT_MODULE ? UNIT_MODULE : UNIT_SCRIPT};
    Unit *unit = fits ? api_load_unit(&guard, source, goal, cache) : NULL;
    if (fits && !unit)
        unit = unit_new_for_goal(&guard, source, goal, &failure);
    if (!unit && error)
        describe_failure(&failure, source, error);
    free(decoded);
    return (vt_unit *)unit;
}

bool vt_unit_compile_functions(vt_unit *unit)
{
    Guard guard = standalone_guard(FRAME_TOP());
    return unit_compile_all(&guard, UNWRAP_UNIT(unit));
}

vt_unit *vt_unit_share(vt_unit *unit)
{
    unit_retain(UNWRAP_UNIT(unit));
    return unit;
}

void vt_unit_dispose(vt_unit *unit) { unit_release((Unit *)unit); }

vt_code_cache vt_unit_save(vt_unit *unit)
{
    Guard guard = standalone_guard(FRAME_TOP());
    vt_code_cache cache = {0};
    cache.bytes = code_cache_save(&guard, UNWRAP_UNIT(unit), &cache.size);
    return cache;
}

void vt_code_cache_dispose(vt_code_cache cache) { free((void *)cache.bytes); }

vt_cache_status vt_code_cache_check(const void *bytes, size_t size)
{
    return (vt_cache_status)code_cache_check(bytes, size);
}

uint32_t vt_code_cache_version(void) { return code_cache_version(); }
