// code_cache.c: the header of a code cache, and the checks that come before its contents are read.
#include "bytecode/code_cache.h"

#include "base/hash.h"
#include "bytecode/runtime_calls.h"
#include "bytecode/transfer.h"

// Raise this when the meaning of a cache changes in a way that the tables below do not show.
enum { FORMAT_REVISION = 2 };
enum { MAGIC = 0x43575456 }; // "VTWC"

typedef struct {
    uint32_t magic, version;
    uint64_t size, checksum; // of all that follows the checksum
    uint64_t source_hash;
    uint32_t source_length;
    UnitGoal goal;
} Header;

enum { SEALED_FROM = offsetof(Header, source_hash) };

uint32_t code_cache_version(void)
{
#define AS_TEXT(...) #__VA_ARGS__ ";"
    static const char tables[] =
        OPCODES(AS_TEXT) RUNTIME_CALLS(AS_TEXT) BYTECODE_ERRORS(AS_TEXT) WORDS(AS_TEXT);
    return (uint32_t)stable_hash(tables, sizeof tables) + FORMAT_REVISION;
}

static Header header_for(const Unit *unit)
{
    return (Header){.magic = MAGIC,
                    .version = code_cache_version(),
                    .source_hash =
                        stable_hash(unit->source.chars, (size_t)unit->source.length << unit->source.is_wide),
                    .source_length = unit->source.length,
                    .goal = unit->goal};
}

void code_cache_seal(uint8_t *bytes, size_t size)
{
    if (size < sizeof(Header))
        return;
    Header header;
    memcpy(&header, bytes, sizeof header);
    header.size = size - SEALED_FROM;
    header.checksum = stable_hash(bytes + SEALED_FROM, header.size);
    memcpy(bytes, &header, sizeof header);
}

CodeCacheStatus code_cache_check(const uint8_t *bytes, size_t size)
{
    if (size < sizeof(Header))
        return CACHE_DAMAGED;
    Header header;
    memcpy(&header, bytes, sizeof header);
    if (header.magic == MAGIC && header.version != code_cache_version())
        return CACHE_OTHER_ENGINE;
    bool is_whole = header.magic == MAGIC && header.size == size - SEALED_FROM &&
                    header.checksum == stable_hash(bytes + SEALED_FROM, header.size);
    return is_whole ? CACHE_ACCEPTED : CACHE_DAMAGED;
}

uint8_t *code_cache_save(const Guard *guard, const Unit *unit, size_t *size)
{
    // An image has no summaries to stand in for the bytecode that is not read yet.
    Guard account = {.stack_limit = guard->stack_limit, .memory_limit = guard->memory_limit};
    if (unit->image && !unit_compile_all(&account, (Unit *)unit))
        return NULL;
    Header header = header_for(unit);
    uint8_t *bytes = unit->caller ? NULL : transfer_out(guard, unit, sizeof header, size);
    if (bytes)
        code_cache_seal(memcpy(bytes, &header, sizeof header), *size);
    return bytes;
}

Unit *code_cache_load(Guard *guard, const uint8_t *bytes, size_t size, Text source, UnitGoal goal,
                      CodeCacheStatus *status)
{
    if ((*status = code_cache_check(bytes, size)) != CACHE_ACCEPTED)
        return NULL;
    Unit *unit = unit_allocate(guard, source, goal);
    if (!unit)
        return NULL;
    Header expected = header_for(unit);
    if (memcmp(bytes + SEALED_FROM, &expected.source_hash, sizeof expected - SEALED_FROM) != 0)
        *status = CACHE_OTHER_SOURCE;
    else if (!transfer_in(guard, unit, bytes + sizeof expected, size - sizeof expected))
        *status = CACHE_DAMAGED;
    if (*status == CACHE_ACCEPTED)
        return unit;
    unit_release(unit);
    return NULL;
}
