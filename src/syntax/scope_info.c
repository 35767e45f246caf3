// scope_info.c: makes and searches the lasting descriptions of scopes.
#include "syntax/scope_info.h"

#include "base/text_search.h"

enum { MAX_UNHASHED_BINDINGS = 8 };

Text text_preserve(Arena *arena, Text text, Text source)
{
    if (text_lies_in(text, source))
        return text;
    size_t size = (size_t)text.length << text.is_wide;
    text.chars = size ? memcpy(arena_alloc_uninitialized(arena, size), text.chars, size) : "";
    return text;
}

static void add_buckets(Arena *arena, ScopeInfo *info)
{
    info->bucket_count = next_power_of_two(info->binding_count * 2);
    uint32_t *buckets = ARENA_ARRAY(arena, uint32_t, info->bucket_count);
    for (uint32_t i = 0; i < info->binding_count; i++) {
        uint32_t index = info->bindings[i].hash;
        while (buckets[index & (info->bucket_count - 1)])
            index++;
        buckets[index & (info->bucket_count - 1)] = i + 1;
    }
    info->buckets = buckets;
}

void scope_info_complete(Arena *arena, ScopeInfo *info, bool is_dynamic)
{
    const ScopeInfo *parent = info->parent.scope;
    info->nearest_dynamic = is_dynamic ? info : parent ? parent->nearest_dynamic : NULL;
    info->depth = scope_depth(parent) + 1;
    if (info->binding_count > MAX_UNHASHED_BINDINGS)
        add_buckets(arena, info);
}

ScopeInfo *scope_info_new(Arena *arena, const Scope *scope, ScopeLink parent, Text source)
{
    uint32_t count = 0;
    for (const Variable *variable = scope->first; variable; variable = variable->next)
        count += (variable->flags & VARIABLE_CAPTURED) != 0;
    ScopeInfo *info = arena_alloc(arena, sizeof(ScopeInfo) + count * sizeof(BindingInfo));
    info->parent = parent;

    info->kind = scope->kind;

    info->slot_count = scope->slot_count;
    for (const Variable *variable = scope->first; variable; variable = variable->next) {
        if (!(variable->flags & VARIABLE_CAPTURED))
            continue;
        Text text = text_preserve(arena, variable->name->text, source);
        info->bindings[info->binding_count++] = (BindingInfo){
            .chars = text.chars,
            .length = text.length,
            .is_wide = text.is_wide,
            .hash = variable->name->hash,
            .slot = (uint32_t)variable->slot,
            .initialized_at = variable->initialized_at,
            .flags = variable->flags,
            .kind = variable->kind,
        };
    }
    scope_info_complete(arena, info, scope->is_dynamic);
    return info;
}

static bool is_named(const BindingInfo *binding, const SourceName *name)
{
    return binding->hash == name->hash && text_equals(binding_name(binding), name->text);
}

const BindingInfo *scope_info_find(const ScopeInfo *scope, const SourceName *name)
{
    if (!scope->buckets) {
        for (uint32_t i = 0; i < scope->binding_count; i++)
            if (is_named(&scope->bindings[i], name))
                return &scope->bindings[i];
        return NULL;
    }
    for (uint32_t index = name->hash, entry; (entry = scope->buckets[index & (scope->bucket_count - 1)]);
         index++)
        if (is_named(&scope->bindings[entry - 1], name))
            return &scope->bindings[entry - 1];
    return NULL;
}

const BindingInfo *scope_link_resolve(ScopeLink *link, const SourceName *name)
{
    while (link->scope) {
        const BindingInfo *binding = scope_info_find(link->scope, name);
        if (binding)
            return binding;
        bool is_foreign = link->is_foreign;
        *link = link->scope->parent;
        link->is_foreign |= is_foreign;
    }
    return NULL;
}
