// string.h: strings, symbols, and the property keys made of them.
//
// Invariants:
// - The second word of a string, symbol or BigInt is never zero and never a shape's address, so comparing
//   any value's cell with a cached shape needs no test of its kind.
// - Characters never change or move. A pointer to them keeps them alive, as any interior pointer does.
// - A wide string may hold only Latin-1 characters. An interned one is narrow if it can be.
// - Interned strings are equal only if they are the same cell.
#pragma once

#include "base/text.h"
#include "vm/cell.h"

enum {
    STRING_WIDE = 1 << 0,
    STRING_ROPE = 1 << 1,     // `left` and `right` hold the halves
    STRING_SLICE = 1 << 2,    // `chars` points into `owner`; flattening turns a rope into one
    STRING_INTERNED = 1 << 3, // flat, with its hash set
    STRING_INDEX = 1 << 4,    // interned, and spells an array index
    STRING_ALIAS = 1 << 5,    // a slice whose `owner` is the equal interned string
};

// The length is `cell.aux`. A string that is neither rope nor slice holds its characters itself, and may
// have no `owner` field.
struct String {
    Cell cell;
    union {
        const void *chars;
        String *left;
    };
    uint32_t hash; // zero until computed
    union {
        Cell *owner;
        String *right;
    };
};

enum { SYMBOL_PRIVATE = 1 << 0, SYMBOL_REGISTERED = 1 << 1 };

// A private symbol names an own property that no script can list, and that skips proxies, prototypes and
// extensibility.
struct Symbol {
    Cell cell;
    Value description; // a string or undefined
    uint32_t hash;
};

// An interned string or a symbol.
typedef union {
    Cell cell;
    String string;
    Symbol symbol;
} Name;
_Static_assert(offsetof(String, hash) == offsetof(Symbol, hash), "names hash alike");

typedef enum {
#define ATOM(name) ATOM_##name,
#define ATOM_TEXT(name, text) ATOM_##name,
#define WELL_KNOWN_SYMBOL(name) SYM_##name,
#define PRIVATE_SYMBOL(name) SYM_##name,
#include "vm/atoms.inc"
#undef ATOM
#undef ATOM_TEXT
#undef WELL_KNOWN_SYMBOL
#undef PRIVATE_SYMBOL
    ATOM_COUNT
} Atom;

// Static cells, filled by atoms_init() and only read afterwards.
extern Name atoms[ATOM_COUNT];
extern String *latin1_strings[256]; // of one character each; interned
void atoms_init(void);

// A name that spells no array index, or an array index (up to 2^32 - 2) with the int32 tag.
// Equal keys have equal bits. In a list a key is stored as the value with the same bits.
typedef struct {
    uint64_t bits;
} Key;

#define MAX_ARRAY_INDEX 0xFFFFFFFEU

static ALWAYS_INLINE Key key_from_name(const void *name) { return (Key){(uintptr_t)name}; }
static ALWAYS_INLINE Key key_from_index(uint32_t index) { return (Key){INT_TAG | index}; }
static ALWAYS_INLINE Key atom_key(Atom atom) { return key_from_name(&atoms[atom]); }
static ALWAYS_INLINE Value atom_value(Atom atom) { return from_cell(&atoms[atom]); }
static ALWAYS_INLINE bool same_key(Key a, Key b) { return a.bits == b.bits; }
static ALWAYS_INLINE bool key_is_index(Key key) { return key.bits >= INT_TAG; }
static ALWAYS_INLINE uint32_t key_index(Key key) { return (uint32_t)key.bits; }
static ALWAYS_INLINE Name *key_name(Key key) { return (Name *)(uintptr_t)key.bits; }
static ALWAYS_INLINE Value key_as_word(Key key) { return (Value){key.bits}; }
static ALWAYS_INLINE Key key_from_word(Value word) { return (Key){word.bits}; }
static inline bool key_is_symbol(Key key)
{
    return !key_is_index(key) && key_name(key)->cell.kind == CELL_Symbol;
}
static inline bool key_is_private(Key key)
{
    return key_is_symbol(key) && key_name(key)->cell.flags & SYMBOL_PRIVATE;
}

#define KEY(name) atom_key(ATOM_##name)
#define SYMBOL_KEY(name) atom_key(SYM_##name)
#define ATOM_STRING(name) atom_value(ATOM_##name)

static ALWAYS_INLINE uint32_t string_length(const String *s) { return s->cell.aux; }
static ALWAYS_INLINE bool string_is_flat(const String *s) { return !(s->cell.flags & STRING_ROPE); }
static ALWAYS_INLINE bool string_is_interned(const String *s) { return s->cell.flags & STRING_INTERNED; }

// Of a flat string.
static ALWAYS_INLINE Text flat_text(const String *s)
{
    ASSERT(string_is_flat(s));
    return (Text){{s->chars}, string_length(s), s->cell.flags & STRING_WIDE};
}

Value string_flatten_rope(Isolate *iso, String *s);
// Makes `s` flat in place and returns it. Can fail.
static ALWAYS_INLINE Value string_flatten(Isolate *iso, String *s)
{
    return LIKELY(string_is_flat(s)) ? from_cell(s) : string_flatten_rope(iso, s);
}

// The text of a string value, flattened.
#define TRY_TEXT(iso, value) flat_text(as_string(TRY(string_flatten(iso, as_string(TRY(value))))))

// All that return a Value can fail, for length or for memory.

// A flat string whose characters the caller then writes through `*chars`.
Value string_allocate(Isolate *iso, size_t length, bool is_wide, void **chars);
// Copies, narrowing if it can.
Value string_from_text(Isolate *iso, Text text);
Value string_from_ascii(Isolate *iso, const char *ascii);
Value string_from_utf8(Isolate *iso, const char *bytes, size_t size);
String *string_from_wide_code_unit(Isolate *iso, uint16_t unit);
static inline String *string_from_code_unit(Isolate *iso, uint16_t unit)
{
    return LIKELY(unit <= 0xFF) ? latin1_strings[unit] : string_from_wide_code_unit(iso, unit);
}
Value string_from_code_point(Isolate *iso, uint32_t code_point);
Value string_concat(Isolate *iso, String *left, String *right);
// Like the above, it fails only for length.
Value string_concat_all(Isolate *iso, Args strings);
// start <= end <= length. Long results share the characters.
Value string_slice(Isolate *iso, String *s, uint32_t start, uint32_t end);
// True or false.
Value string_equals(Isolate *iso, String *a, String *b);
// Writes all the characters, of a rope too. The destination is wide if the string is. False if the guard has
// cut a long string short.
MUST_USE bool string_write(const Guard *guard, const String *s, void *to, bool to_wide);
uint32_t string_compute_hash(String *s);
// Of a flat string.
static inline uint32_t string_hash(String *s) { return s->hash ? s->hash : string_compute_hash(s); }
COLD Value throw_invalid_string_length(Isolate *iso);

Value string_intern(Isolate *iso, String *s);
Value intern_text(Isolate *iso, Text text);
// For the isolate: drops dead strings after a collection, and frees the table.
void intern_table_sweep(Isolate *iso, Collection collection);
void intern_table_destroy(Isolate *iso);

Symbol *symbol_new(Isolate *iso, Value description, uint8_t flags);

// These give a key as a word: `key_from_word(TRY(...))`, or TRY_KEY.
Value string_to_key(Isolate *iso, String *s);
Value text_to_key(Isolate *iso, Text text);
// Up to 2^53 - 1; past MAX_ARRAY_INDEX the key is a name.
Value integer_to_key(Isolate *iso, uint64_t integer);
#define TRY_KEY(expression) key_from_word(TRY(expression))

// The string or symbol that scripts see. Cannot fail.
Value key_to_value(Isolate *iso, Key key);
