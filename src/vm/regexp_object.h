// regexp_object.h: RegExp objects, the patterns that they share, and running one.
#pragma once

#include "regexp/regexp.h"
#include "vm/realm.h"

// CELL_RegExpProgram: a valid source with its flags, in `cell.flags`. Belongs to no realm.
typedef struct {
    Cell cell;
    String *source;         // flat
    String *escaped_source; // null until asked for
    ValueArray *group_keys; // for each group its name or a hole; null if none has a name
    RegExpProgram *program; // null until the first match
    uint32_t group_count;   // zero until then
} Pattern;

// `lastIndex` cannot be deleted, so it stays in slot 0.
typedef struct {
    Object object;
    Pattern *pattern;
    Realm *legacy_realm; // the only realm whose `compile` accepts it; null for an instance of a subclass
} RegExpObject;

// The realm's last successful match, which is also where matches are written. A record.
typedef struct {
    Cell cell;
    String *subject;   // flat
    Value input;       // RegExp.input
    Value group_count; // an int32
    Bytes *bounds;     // `cell.aux` int32s
} LastMatch;

static inline RegExpFlags pattern_flags(const Pattern *pattern) { return pattern->cell.flags; }

// Gives a Pattern, or throws a SyntaxError.
Value pattern_from_source(Isolate *iso, String *source, RegExpFlags flags);
// Gives the flags as an int32, or throws a SyntaxError.
Value regexp_flags_from_string(Isolate *iso, Value string);

// The shape of a regular expression literal of the current realm.
Shape *initial_regexp_shape(Isolate *iso);
RegExpObject *regexp_object_new(Isolate *iso, Pattern *pattern);
RegExpObject *regexp_subclass_object_new(Isolate *iso, Object *prototype, Pattern *pattern);
// The parser has checked the literal. `cached` starts as a hole, and the caller does its barrier.
Value regexp_from_literal(Isolate *iso, String *pattern, String *flags, Value *cached);

LastMatch *last_match(Isolate *iso);
// The start and end of each group in the last match, -1 for one that took no part.
static inline const int32_t *last_match_bounds(const Isolate *iso)
{
    return (const int32_t *)((LastMatch *)as_pointer(iso->realm->caches[CACHE_last_match]))->bounds->data;
}

// Searches the flat `subject` from `start`, and makes a match the last match. True, false or a failure.
Value pattern_match(Isolate *iso, Pattern *pattern, String *subject, uint32_t start);
