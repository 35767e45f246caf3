// intern.c: an isolate's weak tables of strings: the interned ones, and recently printed numbers.
//
// Invariants:
// - No string is in both this table and that of the atoms, unless it is that very atom.
// - `young` lists every entry that may die in a young collection.
// - Any allocation may remove entries or move them, so no place in the table is held across one.
#include "base/decimal.h"
#include "base/number_text.h"
#include "base/vector.h"
#include "vm/convert.h"
#include "vm/long_pass.h"
#include "vm/string_layout.h"

enum {
    MIN_CAPACITY = 32,
    NUMBER_CACHE_BITS = 9,
    CONVERSIONS_BEFORE_CACHING = 100, // an isolate that prints few numbers stays small
    MAX_INDEX_DIGITS = 10,
};

// The hash is here so that probing and growing touch no string. It is zero in an empty entry.
typedef struct __attribute__((packed, aligned(4))) {
    String *string;
    uint32_t hash;
} InternEntry;

typedef struct {
    Value number;
    String *string;
} PrintedNumber;

typedef struct {
    PrintedNumber entries[1 << NUMBER_CACHE_BITS];
} NumberCache;

// Linear probing, at most half full.
typedef struct InternTable {
    InternEntry *entries;
    uint32_t count, capacity;
    VECTOR(String *) young;
    NumberCache *numbers;
    uint32_t conversions;
} InternTable;

static InternEntry *entries_new(Isolate *iso, uint32_t capacity)
{
    size_t size = capacity * sizeof(InternEntry);
    return memset(guard_alloc(&iso->guard, size), 0, size);
}

static NOINLINE InternTable *table_new(Isolate *iso)
{
    InternTable *table = guard_alloc(&iso->guard, sizeof(InternTable));
    *table = (InternTable){.entries = entries_new(iso, MIN_CAPACITY), .capacity = MIN_CAPACITY};
    return iso->interned = table;
}

static ALWAYS_INLINE InternTable *table_of(Isolate *iso)
{
    return LIKELY(iso->interned) ? iso->interned : table_new(iso);
}

void intern_table_destroy(Isolate *iso)
{
    InternTable *table = iso->interned;
    if (!table)
        return;
    if (table->numbers)
        guard_free(&iso->guard, table->numbers, sizeof(NumberCache));
    VECTOR_FREE(&iso->guard, &table->young);
    guard_free(&iso->guard, table->entries, table->capacity * sizeof(InternEntry));
    guard_free(&iso->guard, table, sizeof(InternTable));
    iso->interned = NULL;
}

static ALWAYS_INLINE void place_entry(InternTable *table, InternEntry entry)
{
    uint32_t mask = table->capacity - 1, i = entry.hash & mask;
    while (table->entries[i].hash)
        i = (i + 1) & mask;
    table->entries[i] = entry;
}

// Takes over `entries`. False, with the table as it was, if the script must stop.
static bool move_entries(Isolate *iso, InternTable *table, InternEntry *entries, uint32_t capacity)
{
    InternTable moved = *table;
    moved.entries = entries;
    moved.capacity = capacity;
    uint32_t i = 0;
    for (; i < table->capacity && !pass_should_stop(&iso->guard, i); i++)
        if (table->entries[i].hash)
            place_entry(&moved, table->entries[i]);
    bool is_complete = i == table->capacity;
    const InternTable *dropped = is_complete ? table : &moved;
    guard_free(&iso->guard, dropped->entries, dropped->capacity * sizeof(InternEntry));
    if (is_complete)
        *table = moved;
    return is_complete;
}

// Closes the gap by moving later entries back, which leaves no tombstone.
static void remove_entry(InternTable *table, uint32_t gap)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t i = (gap + 1) & mask; table->entries[i].hash; i = (i + 1) & mask) {
        if (((i - table->entries[i].hash) & mask) >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap] = (InternEntry){0};
    table->count--;
}

static void sweep_young(Isolate *iso, InternTable *table)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t n = 0; n < table->young.count; n++) {
        String *s = table->young.items[n];
        if (heap_is_live(&iso->heap, s))
            continue;
        uint32_t i = s->hash & mask;
        while (table->entries[i].string != s)
            i = (i + 1) & mask;
        remove_entry(table, i);
    }
    table->young.count = 0;
}

static void sweep_all(Isolate *iso, InternTable *table)
{
    for (uint32_t i = 0; i < table->capacity; i++) {
        __builtin_prefetch(table->entries[(i + 16) & (table->capacity - 1)].string);
        while (table->entries[i].hash && !heap_is_live(&iso->heap, table->entries[i].string))
            remove_entry(table, i);
    }
    VECTOR_FREE(&iso->guard, &table->young);
    uint32_t capacity = MAX(next_power_of_two(table->count * 4), MIN_CAPACITY);
    if (capacity < table->capacity / 2)
        move_entries(iso, table, entries_new(iso, capacity), capacity);
}

void intern_table_sweep(Isolate *iso, Collection collection)
{
    InternTable *table = iso->interned;
    if (!table)
        return;
    if (collection == COLLECT_YOUNG)
        sweep_young(iso, table);
    else
        sweep_all(iso, table);
    for (uint32_t i = 0; table->numbers && i < ARRAY_LENGTH(table->numbers->entries); i++) {
        PrintedNumber *entry = &table->numbers->entries[i];
        if (entry->string && !heap_is_live(&iso->heap, entry->string))
            *entry = (PrintedNumber){0};
    }
}

static NOINLINE Value grow_table(Isolate *iso, InternTable *table)
{
    uint32_t capacity = table->capacity * 2;
    InternEntry *entries = guard_try_calloc(&iso->guard, capacity * sizeof(InternEntry));
    if (!entries)
        return throw_allocation_failure(iso, capacity * sizeof(InternEntry));
    return terminate_unless(iso, move_entries(iso, table, entries, capacity));
}

static ALWAYS_INLINE String *find_interned(const InternTable *table, Text text, uint32_t hash)
{
    for (uint32_t mask = table->capacity - 1, i = hash & mask; table->entries[i].hash; i = (i + 1) & mask) {
        String *s = table->entries[i].string;
        if (table->entries[i].hash != hash || string_length(s) != text.length)
            continue;
        if (text.is_wide || string_is_wide(s) ? text_equals(flat_text(s), text)
                                              : bytes_equal(s->chars, text.chars, text.length))
            return s;
    }
    return NULL;
}

static ALWAYS_INLINE bool parse_array_index(Text text, uint32_t *index)
{
    if (text.length - 1 >= MAX_INDEX_DIGITS)
        return false;
    uint64_t value = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        uint32_t digit = text_at(text, i) - (uint32_t)'0';
        if (digit > 9 || (i && !value))
            return false;
        value = value * 10 + digit;
    }
    *index = (uint32_t)value;
    return value <= MAX_ARRAY_INDEX;
}

// `s` has this text, and may be null. A slice is copied, so that a key keeps no larger string alive.
static NOINLINE Value add_interned(Isolate *iso, InternTable *table, String *s, Text text, uint32_t hash)
{
    if (table->count >= table->capacity / 2)
        TRY(grow_table(iso, table));
    String *atom = find_atom(text, hash);
    if (atom) {
        s = atom; // entered here too, so that the next look-up takes one probe
    } else {
        if (!s || s->cell.flags & STRING_SLICE || (text.is_wide && text_fits_latin1(text)))
            s = as_string(TRY(string_from_text(iso, text)));
        uint32_t index;
        s->hash = hash;
        s->cell.flags |= STRING_INTERNED | (parse_array_index(text, &index) ? STRING_INDEX : 0);
        if (!(s->cell.gc & GC_OLD))
            VECTOR_PUSH(&iso->guard, &table->young, s);
    }
    place_entry(table, (InternEntry){s, hash});
    table->count++;
    return from_cell(s);
}

static ALWAYS_INLINE Value intern(Isolate *iso, String *s, Text text)
{
    if (text.length == 1 && text_at(text, 0) <= 0xFF)
        return from_cell(latin1_strings[text_at(text, 0)]);
    uint32_t hash = s ? string_hash(s) : text_hash(text);
    InternTable *table = table_of(iso);
    String *found = find_interned(table, text, hash);
    return found ? from_cell(found) : add_interned(iso, table, s, text, hash);
}

Value intern_text(Isolate *iso, Text text) { return intern(iso, NULL, text); }

Value string_intern(Isolate *iso, String *s)
{
    if (s->cell.flags & (STRING_INTERNED | STRING_ALIAS))
        return from_cell(string_is_interned(s) ? &s->cell : s->owner);
    TRY(string_flatten(iso, s));
    String *interned = as_string(TRY(intern(iso, s, flat_text(s))));
    if (interned != s && string_length(s) >= MIN_SHARED_LENGTH) {
        become_slice(iso, s, interned, flat_text(interned));
        s->cell.flags |= STRING_ALIAS;
    }
    return from_cell(interned);
}

Value text_to_key(Isolate *iso, Text text)
{
    uint32_t index;
    return parse_array_index(text, &index) ? key_as_word(key_from_index(index)) : intern_text(iso, text);
}

Value string_to_key(Isolate *iso, String *s)
{
    uint32_t index;
    if (string_is_flat(s) && parse_array_index(flat_text(s), &index))
        return key_as_word(key_from_index(index));
    return string_intern(iso, s);
}

Value integer_to_key(Isolate *iso, uint64_t integer)
{
    if (integer <= MAX_ARRAY_INDEX)
        return key_as_word(key_from_index((uint32_t)integer));
    char digits[NUMBER_TEXT_SIZE];
    return intern_text(iso, text_latin1(digits, format_integer((int64_t)integer, digits)));
}

Value key_to_value(Isolate *iso, Key key)
{
    return key_is_index(key) ? number_to_string(iso, from_int64(key_index(key))) : key_as_word(key);
}

// Null while the isolate has no cache.
static ALWAYS_INLINE PrintedNumber *printed_number_entry(Isolate *iso, Value number)
{
    InternTable *table = table_of(iso);
    if (UNLIKELY(!table->numbers)) {
        if (++table->conversions < CONVERSIONS_BEFORE_CACHING)
            return NULL;
        table->numbers = memset(guard_alloc(&iso->guard, sizeof(NumberCache)), 0, sizeof(NumberCache));
    }
    uint64_t hash =
        is_int(number) ? number.bits : number.bits * 0x9E3779B97F4A7C15ULL >> (64 - NUMBER_CACHE_BITS);
    return &table->numbers->entries[hash % ARRAY_LENGTH(table->numbers->entries)];
}

static Value print_number(Isolate *iso, Value number)
{
    if (is_int(number) && as_int(number) >= 0) {
        // In place, since a copy would wait for the narrow stores of the digits.
        uint32_t value = (uint32_t)as_int(number);
        String *s = flat_string_try_new(iso, count_digits(value), false);
        write_digits(value, (char *)s->chars);
        return from_cell(s);
    }
    char digits[NUMBER_TEXT_SIZE];
    return string_from_text(iso, text_latin1(digits, format_number(as_number(number), digits)));
}

Value number_to_string(Isolate *iso, Value number)
{
    if (is_int(number) && (uint32_t)as_int(number) < 10)
        return from_cell(latin1_strings['0' + as_int(number)]);
    PrintedNumber *entry = printed_number_entry(iso, number);
    if (entry && same_bits(entry->number, number))
        return from_cell(entry->string);
    Value s = print_number(iso, number);
    if (entry)
        *entry = (PrintedNumber){number, as_string(s)};
    return s;
}
