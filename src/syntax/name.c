// name.c: the table of names, and the spellings of tokens.
//
// A keyword is recognized when it is first interned, so a new table costs nothing to set up.
#include "syntax/name.h"

#include "base/hash.h"
#include "base/text_search.h"

enum { FIRST_CAPACITY = 128, LONGEST_WORD = 10 };

#define AS_PRECEDENCE(kind, spelling, precedence) [TOKEN_##kind] = precedence,
const uint8_t token_precedence[TOKEN_KIND_COUNT] = {PUNCTUATORS(AS_PRECEDENCE) KEYWORDS(AS_PRECEDENCE)};

#define AS_SPELLING(kind, spelling, precedence) [TOKEN_##kind] = spelling,
const char *const token_spelling[TOKEN_KIND_COUNT] = {PUNCTUATORS(AS_SPELLING) KEYWORDS(AS_SPELLING)};

typedef struct {
    char spelling[12];
    uint8_t length;
    TokenKind token;
    Word word;
} SpecialName;

#define AS_SPECIAL_WORD(word, spelling) {spelling, sizeof(spelling) - 1, TOKEN_IDENTIFIER, WORD_##word},
#define AS_SPECIAL_KEYWORD(kind, spelling, precedence) \
    {spelling, sizeof(spelling) - 1, TOKEN_##kind, WORD_NONE},
static const SpecialName special_names[] = {WORDS(AS_SPECIAL_WORD) KEYWORDS(AS_SPECIAL_KEYWORD)};

static bool may_be_special(Text text)
{
    if (text.length < 2 || text.length > LONGEST_WORD)
        return false;
    for (uint32_t i = 0; i < text.length; i++)
        if (text_at(text, i) < 'a' || text_at(text, i) > 'z')
            return false;
    return true;
}

static void classify(SourceName *name)
{
    name->token = TOKEN_IDENTIFIER;
    if (!may_be_special(name->text))
        return;
    uint16_t first = text_at(name->text, 0);
    for (const SpecialName *special = special_names; special < special_names + ARRAY_LENGTH(special_names);
         special++) {
        if (special->spelling[0] == first && special->length == name->text.length &&
            text_equals(name->text, text_latin1(special->spelling, special->length))) {
            name->token = special->token;
            name->word = special->word;
            return;
        }
    }
}

static NOINLINE void grow(NameTable *table)
{
    SourceName **old_entries = table->entries;
    uint32_t old_capacity = table->capacity;
    table->capacity = MAX(old_capacity * 4, FIRST_CAPACITY);
    table->entries = ARENA_ARRAY(table->arena, SourceName *, table->capacity);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (!old_entries[i])
            continue;
        uint32_t index = old_entries[i]->hash;
        while (table->entries[index & (table->capacity - 1)])
            index++;
        table->entries[index & (table->capacity - 1)] = old_entries[i];
    }
}

static NOINLINE SourceName *add_name(NameTable *table, SourceName **entry, Text text, uint32_t hash,
                                     WindowWords packed)
{
    SourceName *name = *entry = ARENA_NEW(table->arena, SourceName);
    memcpy(name->packed, &packed, sizeof name->packed);
    name->text = text;
    name->hash = hash;
    classify(name);
    table->count++;
    return name;
}

// `packed` is zero unless the name is short.
static ALWAYS_INLINE SourceName *intern(NameTable *table, Text text, uint32_t hash, WindowWords packed,
                                        bool is_short)
{
    if (UNLIKELY(table->count * 2 >= table->capacity))
        grow(table);
    for (uint32_t index = hash;; index++) {
        SourceName **entry = &table->entries[index & (table->capacity - 1)], *name = *entry;
        if (!name)
            return add_name(table, entry, text, hash, packed);
        if (is_short ? name->packed[0] == packed[0] && name->packed[1] == packed[1]
                     : name->hash == hash && text_equals(name->text, text))
            return name;
    }
}

static ALWAYS_INLINE uint32_t hash_packed(Window packed)
{
    WindowWords words = (WindowWords)packed;
    return (uint32_t)hash_mix(words[0] ^ hash_seed, hash_mix(words[1] ^ hash_seed, 0x9E3779B97F4A7C15ULL));
}

// Whether `packed` then identifies the text.
static bool pack(Text text, Window *packed)
{
    if (text.length == 0 || text.length > WINDOW_SIZE)
        return false;
    *packed = window_at(text, 0);
    return first_set((*packed == 0) | (*packed == 0xFF)) == text.length;
}

uint32_t name_hash(Text text)
{
    Window packed;
    if (pack(text, &packed))
        return hash_packed(packed);
    return text.is_wide ? hash_utf16(text.utf16, text.length) : hash_latin1(text.latin1, text.length);
}

SourceName *name_intern_short(NameTable *table, Text text, Window packed)
{
    return intern(table, text, hash_packed(packed), (WindowWords)packed, true);
}

SourceName *name_intern(NameTable *table, Text text)
{
    Window packed;
    return pack(text, &packed) ? name_intern_short(table, text, packed)
                               : intern(table, text, name_hash(text), (WindowWords){0}, false);
}

SourceName *name_of_word(NameTable *table, Word word)
{
    if (!table->words[word]) {
        const SpecialName *special = &special_names[word - 1];
        table->words[word] = name_intern(table, text_latin1(special->spelling, special->length));
        table->words[word]->word = word;
    }
    return table->words[word];
}
