// name.h: interned identifiers. Within one parse, equal names are one pointer.
#pragma once

#include "base/arena.h"
#include "syntax/token.h"
#include "syntax/window.h"

struct SourceName {
    // The characters of a short name, padded with zeros, which identify it. Zero for any other name.
    uint64_t packed[2];
    Text text; // in the source or in the table's arena
    uint32_t hash;
    TokenKind token;
    Word word;
    struct Variable *binding; // the innermost declaration in the open scopes
    // Where this name was last put in the parser's references and in the generator's constants. Each is a
    // hint, to be checked against the entry, so nothing ever has to reset it.
    uint32_t reference_hint, constant_hint;
};

// `(NameTable){.arena = arena}` is an empty table.
typedef struct {
    Arena *arena;
    SourceName **entries;
    uint32_t count, capacity;
    SourceName *words[WORD_COUNT];
} NameTable;

// `text` must outlive the table.
SourceName *name_intern(NameTable *table, Text text);
// The same for one to sixteen ASCII identifier characters, which `packed` holds as well.
SourceName *name_intern_short(NameTable *table, Text text, Window packed);
uint32_t name_hash(Text text);
SourceName *name_of_word(NameTable *table, Word word);

static inline bool name_is_private(const SourceName *name) { return text_at(name->text, 0) == '#'; }
