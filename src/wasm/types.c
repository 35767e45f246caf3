// types.c: interning recursion groups, and subtyping.
#include "wasm/types.h"

#include "base/limits.h"

typedef struct Group {
    struct Group *same_hash;
    DefinedType *types;
    size_t word_count;
    uint64_t words[];
} Group;

unsigned type_size_shift(ValType type)
{
    switch (type) {
    case WASM_I8: return 0;
    case WASM_I16: return 1;
    case WASM_I32:
    case WASM_F32: return 2;
    case WASM_V128: return 4;
    default: return 3;
    }
}

const char *value_type_name(ValType type)
{
    static const char names[][5] = {"v128", "f64", "f32", "i64", "i32"};
    return type >= WASM_V128 && type <= WASM_I32 ? names[type - WASM_V128]
           : is_nullable(type)                   ? "a nullable reference"
                                                 : "a reference";
}

static HeapType resolve(HeapType heap, const DefinedType *types, uint32_t count)
{
    return heap - HEAP_IN_GROUP < count ? (uintptr_t)&types[heap - HEAP_IN_GROUP] : heap;
}

static void build_types(Arena *arena, DefinedType *types, uint32_t count, const uint64_t *words)
{
    for (DefinedType *type = types; type < types + count; type++) {
        uint64_t header = *words++;
        uint32_t field_count = header >> 16 & 0xFFFFFF, result_count = (uint32_t)(header >> 40);
        Field *fields = ARENA_ARRAY(arena, Field, field_count + result_count);
        *type = (DefinedType){.form = (uint8_t)header,
                              .is_final = header >> 8 & 1,
                              .super = as_defined(resolve(*words++, types, count)),
                              .fields = {fields, field_count},
                              .results = {fields + field_count, result_count}};
        type->depth = type->super ? type->super->depth + 1 : 0;
        // A deeper type is invalid.
        if (type->super && type->depth <= MAX_WASM_SUBTYPE_DEPTH) {
            type->ancestors = ARENA_ARRAY(arena, const DefinedType *, type->depth);
            for (const DefinedType *ancestor = type->super; ancestor; ancestor = ancestor->super)
                type->ancestors[ancestor->depth] = ancestor;
        }
        for (Field *field = fields; field < fields + field_count + result_count; field++, words++) {
            field->type = resolve(heap_type(*words >> 1), types, count) << 8 | (uint8_t)(*words >> 1);
            field->is_mutable = *words & 1;
            uint32_t size = 1U << type_size_shift(field->type);
            field->offset = (uint32_t)ALIGN_UP(type->size, MIN(size, 8));
            type->size = field->offset + size;
        }
    }
}

DefinedType *intern_type_group(TypeRegistry *registry, const uint64_t *words, size_t word_count,
                               uint32_t count)
{
    size_t size = word_count * sizeof *words;
    Group **first = (Group **)word_map_insert(&registry->arena, &registry->groups,
                                              hash_latin1((const uint8_t *)words, size));
    for (const Group *group = *first; group; group = group->same_hash)
        if (group->word_count == word_count && !memcmp(group->words, words, size))
            return group->types;
    Group *group = arena_alloc(&registry->arena, sizeof(Group) + size);
    *group = (Group){*first, ARENA_ARRAY(&registry->arena, DefinedType, count), word_count};
    memcpy(group->words, words, size);
    build_types(&registry->arena, group->types, count, words);
    *first = group;
    return group->types;
}

static HeapType abstract_of(HeapType heap)
{
    const DefinedType *type = as_defined(heap);
    return !type                            ? heap
           : type->form == DEFINES_FUNCTION ? HEAP_FUNC
           : type->form == DEFINES_STRUCT   ? HEAP_STRUCT
                                            : HEAP_ARRAY;
}

HeapType top_heap_type(HeapType heap)
{
    switch (abstract_of(heap)) {
    case HEAP_FUNC:
    case HEAP_NO_FUNC: return HEAP_FUNC;
    case HEAP_EXTERN:
    case HEAP_NO_EXTERN: return HEAP_EXTERN;
    case HEAP_EXN:
    case HEAP_NO_EXN: return HEAP_EXN;
    default: return HEAP_ANY;
    }
}

bool is_heap_subtype(HeapType sub, HeapType super)
{
    if (sub == super || sub == HEAP_BOTTOM)
        return true;
    if (sub >= HEAP_NONE && sub <= HEAP_NO_EXN)
        return top_heap_type(sub) == top_heap_type(super);
    if (as_defined(super)) {
        const DefinedType *type = as_defined(sub);
        while (type && type != as_defined(super))
            type = type->super;
        return type;
    }
    sub = abstract_of(sub);
    return sub == super || super == top_heap_type(sub) ||
           (super == HEAP_EQ && sub >= HEAP_ARRAY && sub <= HEAP_I31);
}

bool is_subtype(ValType sub, ValType super)
{
    if (sub == super || sub == WASM_BOTTOM)
        return true;
    return is_ref_type(sub) && is_ref_type(super) && (is_nullable(super) || !is_nullable(sub)) &&
           is_heap_subtype(heap_type(sub), heap_type(super));
}

bool are_subtypes(Fields sub, Fields super)
{
    for (uint32_t i = 0; i < sub.count && sub.count == super.count; i++)
        if (!is_subtype(sub.items[i].type, super.items[i].type))
            return false;
    return sub.count == super.count;
}

bool fits_supertype(const DefinedType *type)
{
    const DefinedType *super = type->super;
    if (super->is_final || super->form != type->form || type->fields.count < super->fields.count)
        return false;
    if (type->form == DEFINES_FUNCTION)
        return are_subtypes(super->fields, type->fields) && are_subtypes(type->results, super->results);
    for (uint32_t i = 0; i < super->fields.count; i++) {
        Field own = type->fields.items[i], inherited = super->fields.items[i];
        if (own.is_mutable != inherited.is_mutable ||
            !(own.is_mutable ? own.type == inherited.type : is_subtype(own.type, inherited.type)))
            return false;
    }
    return true;
}
