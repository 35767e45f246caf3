// scope_info.h: the lasting description of a scope that has an environment.
//
// The chain of these mirrors the chain of environments at run time. Inner functions and direct evals, which
// are compiled later, resolve their free names against it. It never changes once made.
#pragma once

#include "syntax/scope.h"

typedef struct {
    const void *chars;
    uint32_t length : 31, is_wide : 1;
    uint32_t hash;
    uint32_t slot;
    uint32_t initialized_at;
    uint16_t flags;
    VariableKind kind;
} BindingInfo;

typedef struct ScopeInfo ScopeInfo;

// A place in the source, as far as names are concerned.
typedef struct {
    const ScopeInfo *scope; // the innermost, or null
    // Code here may run before declarations in `scope` that precede it in the source, because it is part of
    // a function that is hoisted there.
    bool is_hoisted;
    bool is_foreign; // it is evaluated text, whose positions mean nothing in `scope` and beyond
} ScopeLink;

struct ScopeInfo {
    ScopeLink parent;
    const ScopeInfo *nearest_dynamic; // this one or an outer one
    ScopeKind kind;
    uint32_t depth; // the outermost has 1
    uint32_t slot_count;
    uint32_t binding_count, bucket_count;
    const uint32_t *buckets; // one more than an index into `bindings`; null for a small scope
    BindingInfo bindings[];
};

// Names that are no part of `source` are copied into the arena.
ScopeInfo *scope_info_new(Arena *arena, const Scope *scope, ScopeLink parent, Text source);
// Fills in all that follows from its parent and its bindings.
void scope_info_complete(Arena *arena, ScopeInfo *info, bool is_dynamic);
const BindingInfo *scope_info_find(const ScopeInfo *scope, const SourceName *name);

// Returns the innermost binding of `name`, or null, and leaves `link` at its scope.
const BindingInfo *scope_link_resolve(ScopeLink *link, const SourceName *name);

static inline uint32_t scope_depth(const ScopeInfo *scope) { return scope ? scope->depth : 0; }

static inline Text binding_name(const BindingInfo *binding)
{
    return (Text){{binding->chars}, binding->length, binding->is_wide};
}

static inline bool text_lies_in(Text text, Text source)
{
    return (uintptr_t)text.chars - (uintptr_t)source.chars < (size_t)source.length << source.is_wide;
}

// `text` itself if it is a part of `source`, or else a copy.
Text text_preserve(Arena *arena, Text text, Text source);
