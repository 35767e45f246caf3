// atoms.c: the static strings and symbols that all isolates share.
//
// They are built from one block of text when the process starts, since a table of pointers would cost the
// loader a relocation for each.
#include "vm/string_layout.h"

Name atoms[ATOM_COUNT];
String *latin1_strings[256];

#define ATOM(name) ATOM_TEXT(name, #name)
#define WELL_KNOWN_SYMBOL(name) ENTRY(WELL_KNOWN, "Symbol." #name)
#define PRIVATE_SYMBOL(name) ENTRY(PRIVATE, "")
#define ATOM_TEXT(name, text) ENTRY(STRING, text)

static const char all_text[] =
#define ENTRY(kind, text) text
#include "vm/atoms.inc"
#undef ENTRY
    ;

enum { ENTRY_STRING, ENTRY_WELL_KNOWN, ENTRY_PRIVATE };

static const struct {
    uint8_t kind, length;
} entries[ATOM_COUNT] = {
#define ENTRY(kind, text) {ENTRY_##kind, sizeof(text) - 1},
#include "vm/atoms.inc"
#undef ENTRY
};

enum {
    WELL_KNOWN_SYMBOL_COUNT = 0
#define ENTRY(kind, text) +(ENTRY_##kind == ENTRY_WELL_KNOWN)
#include "vm/atoms.inc"
#undef ENTRY
};

// The strings that no Atom names: single characters, then the descriptions of symbols.
static String unnamed[256 + WELL_KNOWN_SYMBOL_COUNT];
static uint8_t all_latin1[256];

// Open addressing. An entry is zero, or one more than an index into `atoms` followed by `unnamed`.
enum { TABLE_SIZE = 2048 };
static uint16_t table[TABLE_SIZE];
_Static_assert(ATOM_COUNT + WELL_KNOWN_SYMBOL_COUNT < TABLE_SIZE / 2, "probes stay short");

static String *string_at(uint32_t index)
{
    return index < ATOM_COUNT ? &atoms[index].string : &unnamed[index - ATOM_COUNT];
}

String *find_atom(Text text, uint32_t hash)
{
    for (uint32_t i = hash; table[i % TABLE_SIZE]; i++) {
        String *atom = string_at(table[i % TABLE_SIZE] - 1U);
        if (atom->hash == hash && text_equals(flat_text(atom), text))
            return atom;
    }
    return NULL;
}

static String *add_string(uint32_t index, Text text)
{
    bool is_index = text.length == 1 && text.latin1[0] >= '0' && text.latin1[0] <= '9';
    String *s = string_at(index);
    s->cell = (Cell){.kind = CELL_String,
                     .flags = STRING_INTERNED | (is_index ? STRING_INDEX : 0),
                     .gc = GC_STATIC_CELL,
                     .aux = text.length};
    s->chars = text.chars;
    s->hash = text_hash(text);
    if (text.length == 1) {
        latin1_strings[text.latin1[0]] = s;
    } else {
        ASSERT(!find_atom(text, s->hash));
        uint32_t i = s->hash;
        while (table[i % TABLE_SIZE])
            i++;
        table[i % TABLE_SIZE] = (uint16_t)(index + 1);
    }
    return s;
}

// Its hash is the same in every process, so that a weak table from a snapshot still finds it.
static void add_symbol(uint32_t index, Value description, uint8_t flags)
{
    atoms[index].symbol = (Symbol){.cell = {.kind = CELL_Symbol, .flags = flags, .gc = GC_STATIC_CELL},
                                   .description = description,
                                   .hash = (uint32_t)stable_hash(&index, sizeof index) | 1U << 31};
}

void atoms_init(void)
{
    uint32_t next_unnamed = ATOM_COUNT;
    for (uint32_t c = 0; c < ARRAY_LENGTH(all_latin1); c++) {
        all_latin1[c] = (uint8_t)c;
        add_string(next_unnamed++, text_latin1(&all_latin1[c], 1));
    }
    // An atom of one character takes that character's place in latin1_strings.
    const char *chars = all_text;
    for (uint32_t i = 0; i < ATOM_COUNT; chars += entries[i++].length) {
        Text text = text_latin1(chars, entries[i].length);
        if (entries[i].kind == ENTRY_STRING)
            add_string(i, text);
        else if (entries[i].kind == ENTRY_WELL_KNOWN)
            add_symbol(i, from_cell(add_string(next_unnamed++, text)), 0);
        else
            add_symbol(i, VALUE_UNDEFINED, SYMBOL_PRIVATE);
    }
}
