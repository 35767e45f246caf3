// parse.c: JSON text to values, with no recursion.
//
// The items of all open containers wait on one stack, an object's as pairs of key and value, so that each
// container is made once, at its final size. An object is expected to have the keys of the last one that
// stood under the same name. While that holds, its keys are only compared with the text, and its shape is
// known.
//
// The functions that take the text as an argument are inlined into a loop for each width.
#include "base/number_text.h"
#include "base/text_search.h"
#include "builtins/json/json.h"
#include "builtins/json/syntax.h"
#include "vm/long_pass.h"
#include "vm/object_internal.h"

enum {
    END_OF_TEXT = 0x10000,
    PREDICTION_COUNT = 32,
    MIN_INLINE_SLOTS = 4,
    MAX_SHAPED_PROPERTIES = 128, // a larger object is probably a map, and starts as a dictionary
    MAX_SHORT_INTEGER_DIGITS = 9,
};

typedef enum { IN_NOTHING, IN_ARRAY, IN_OBJECT, IN_OBJECT_WITH_ESCAPES } ContainerKind;

typedef struct {
    uint32_t first_item;
    uint16_t kind;
    uint16_t context; // which prediction serves it
    Shape *expected;  // has all its keys so far; may be null
} Container;

// While a container is open, the one around it lies on the stack below its items, in this many words.
enum { SAVED_WORDS = 2 };

typedef struct {
    Isolate *iso;
    uint32_t position;
    bool keeps_records; // then the stack holds JsonRecords in place of values
    Container open;
    ValueList stack;
    Shape *predictions[PREDICTION_COUNT]; // no key of theirs needs an escape
} Parser;

static ALWAYS_INLINE uint32_t unit_at(Text text, uint32_t i)
{
    return LIKELY(i < text.length) ? text_at(text, i) : END_OF_TEXT;
}

// Moves to the next token, and returns its first unit.
static ALWAYS_INLINE uint32_t peek_token(Parser *p, Text text)
{
    uint32_t i = p->position, c;
    while (json_is_space(c = unit_at(text, i)) && !pass_should_stop(&p->iso->guard, i))
        i++;
    p->position = i;
    return c;
}

static ALWAYS_INLINE bool accept(Parser *p, Text text, char token)
{
    bool found = peek_token(p, text) == (uint32_t)token;
    p->position += found;
    return found;
}

#define AS_UNESCAPE(letter, unit) [letter] = (unit),
static const uint8_t unescaped[256] = {['/'] = '/', JSON_SHORT_ESCAPES(AS_UNESCAPE)};

enum { UNICODE_ESCAPE_LENGTH = sizeof "\\u0000" - 1 };

// `start` is at a backslash that begins no short escape. Gives the code unit.
static Value parse_unicode_escape(Isolate *iso, Text text, uint32_t start)
{
    uint32_t letter = unit_at(text, start + 1), unit = 0;
    if (letter > 0xFF)
        return throw_unexpected_json_token(iso, text, start + 1);
    if (letter != 'u')
        return throw_json_error(iso, text, start + 1, "Bad escaped character in");
    for (uint32_t i = start + 2; i < start + UNICODE_ESCAPE_LENGTH; i++) {
        int digit = ascii_hex_value(unit_at(text, i));
        if (digit < 0)
            return throw_json_error(iso, text, i, "Bad Unicode escape in");
        unit = unit * 16 + (uint32_t)digit;
    }
    return from_int((int32_t)unit);
}

// Appends narrow text with short escapes until they thin out, or anything else comes. Returns where it
// stopped.
static uint32_t copy_dense_escapes(StringBuilder *out, Text text, uint32_t i)
{
    enum { THIN_RUN = 8 };
    if (text.is_wide || out->is_wide || out->failed || i >= text.length)
        return i;
    const uint8_t *from = text.latin1 + i,
                  *end = from + MIN(MIN(text.length - 1 - i, out->capacity - out->length), SLICE_LENGTH);
    uint8_t *start = out->chars, *to = start + out->length;
    for (uint32_t run = 0; from < end && run < THIN_RUN; run++) {
        uint8_t c = *from;
        if (c == '\\' && unescaped[from[1]]) {
            c = unescaped[*++from];
            run = 0;
        } else if (json_needs_escape(c)) {
            break;
        }
        *to++ = c;
        from++;
    }
    out->length = (uint32_t)(to - start);
    return (uint32_t)(from - text.latin1);
}

// The position is after the opening quote.
static NOINLINE Value parse_string_with_escapes(Parser *p, Text text)
{
    StringBuilder builder = {.iso = p->iso};
    uint32_t i = p->position, c;
    while ((c = unit_at(text, i = json_copy_plain(&builder, text, i))) != '"') {
        uint32_t letter = unit_at(text, i + 1);
        if (c == '\\' && letter < sizeof unescaped && unescaped[letter]) {
            builder_append_unit(&builder, unescaped[letter]);
            i = copy_dense_escapes(&builder, text, i + 2);
        } else if (c == '\\') {
            builder_append_unit(&builder, (uint16_t)as_int(TRY(parse_unicode_escape(p->iso, text, i))));
            i += UNICODE_ESCAPE_LENGTH;
        } else if (c >= ' ' && c != END_OF_TEXT) {
            builder_append_unit(&builder, (uint16_t)c);
            i++;
        } else {
            return throw_json_error(p->iso, text, i,
                                    c < ' ' ? "Bad control character in string literal in"
                                            : "Unterminated string in");
        }
        TRY(poll_interrupts(p->iso));
    }
    p->position = i + 1;
    return builder_finish(&builder);
}

static ALWAYS_INLINE Value parse_string(Parser *p, Text text)
{
    uint32_t start = ++p->position, end = json_skip_plain(text, start);
    if (unit_at(text, end) != '"')
        return parse_string_with_escapes(p, text);
    p->position = end + 1;
    return string_from_text(p->iso, text_slice(text, start, end));
}

static uint32_t skip_digits(const Parser *p, Text text, uint32_t i)
{
    return end_of_run(&p->iso->guard, text, i, ascii_is_digit);
}

static ALWAYS_INLINE Value parse_number(Parser *p, Text text, bool negative)
{
    uint32_t start = p->position + negative, i = start, integer = 0, c;
    for (; ascii_is_digit(c = unit_at(text, i)) && !pass_should_stop(&p->iso->guard, i - start); i++)
        integer = integer * 10 + (c - '0');
    if (i == start)
        return throw_json_error(p->iso, text, i, "No number after minus sign in");
    if (text_at(text, start) == '0' && i > start + 1)
        return throw_unexpected_json_token(p->iso, text, start + 1);
    if (c != '.' && (c | 0x20) != 'e' && i - start <= MAX_SHORT_INTEGER_DIGITS && (integer || !negative)) {
        p->position = i;
        return from_int(negative ? -(int32_t)integer : (int32_t)integer);
    }
    if (c == '.' && !ascii_is_digit(unit_at(text, i + 1)))
        return throw_json_error(p->iso, text, i + 1, "Unterminated fractional number in");
    uint32_t length;
    double magnitude = parse_decimal_prefix(&p->iso->guard, text_slice(text, start, text.length), &length);
    TRY(poll_if_long(p->iso, length));
    p->position = i = start + length;
    // An `e` here begins an exponent without digits, unless the number has had its exponent.
    if (UNLIKELY((unit_at(text, i) | 0x20) == 'e') &&
        skip_digits(p, text, skip_digits(p, text, start) + (c == '.')) == i) {
        bool has_sign = unit_at(text, i + 1) == '+' || unit_at(text, i + 1) == '-';
        return throw_json_error(p->iso, text, i + 1 + has_sign, "Exponent part is missing a number in");
    }
    return from_number(negative ? -magnitude : magnitude);
}

static ALWAYS_INLINE Value parse_word(Parser *p, Text text, const char *word, Value value)
{
    uint32_t i = p->position;
    for (; *word; word++, i++)
        if (unit_at(text, i) != (uint8_t)*word)
            return throw_unexpected_json_token(p->iso, text, i);
    p->position = i;
    return value;
}

static ALWAYS_INLINE Value parse_primitive(Parser *p, Text text, uint32_t first)
{
    if (first == '"')
        return parse_string(p, text);
    if (ascii_is_digit(first) || first == '-')
        return parse_number(p, text, first == '-');
    switch (first) {
    case 't': return parse_word(p, text, "true", VALUE_TRUE);
    case 'f': return parse_word(p, text, "false", VALUE_FALSE);
    case 'n': return parse_word(p, text, "null", VALUE_NULL);
    default: return throw_unexpected_json_token(p->iso, text, p->position);
    }
}

// Consumes the key and its closing quote if it is the next of the expected shape. Else gives a hole.
static ALWAYS_INLINE Value match_expected_key(Parser *p, Text text)
{
    const Shape *shape = p->open.expected;
    uint32_t slot = (p->stack.count - p->open.first_item) / 2;
    if (!shape || slot >= shape_count(shape))
        return VALUE_HOLE;
    const String *name = &key_name(shape_key_at(shape, slot))->string;
    Text expected = flat_text(name);
    uint32_t end = p->position + expected.length;
    if (unit_at(text, end) != '"')
        return VALUE_HOLE;
    Text actual = text_slice(text, p->position, end);
    if (text.is_wide || expected.is_wide ? !text_equals(actual, expected)
                                         : !bytes_equal(actual.chars, expected.chars, expected.length))
        return VALUE_HOLE;
    p->position = end + 1;
    return from_cell(name);
}

static ALWAYS_INLINE Value parse_unexpected_key(Parser *p, Text text)
{
    p->open.expected = NULL;
    uint32_t start = p->position, end = json_skip_plain(text, start);
    if (unit_at(text, end) == '"') {
        p->position = end + 1;
        return text_to_key(p->iso, text_slice(text, start, end));
    }
    p->open.kind = IN_OBJECT_WITH_ESCAPES;
    return string_to_key(p->iso, as_string(TRY(parse_string_with_escapes(p, text))));
}

// Pushes the key, and consumes the colon.
static ALWAYS_INLINE Value parse_key(Parser *p, Text text)
{
    if (!accept(p, text, '"')) {
        bool is_first = p->stack.count == p->open.first_item;
        return throw_json_error(p->iso, text, p->position,
                                is_first ? "Expected property name or '}' in"
                                         : "Expected double-quoted property name in");
    }
    Value key = match_expected_key(p, text);
    if (is_hole(key))
        key = TRY(parse_unexpected_key(p, text));
    if (!accept(p, text, ':'))
        return throw_json_error(p->iso, text, p->position, "Expected ':' after property name in");
    return value_list_push(p->iso, &p->stack, key);
}

static Value open_container(Parser *p, ContainerKind kind)
{
    Container outer = p->open;
    uint16_t context = (outer.context + 1) % PREDICTION_COUNT;
    if (outer.kind >= IN_OBJECT) {
        // The entries of a map are alike, whatever their names.
        Key name = key_from_word(value_list_at(&p->stack, p->stack.count - 1));
        if (!key_is_index(name) &&
            (outer.expected || p->stack.count - outer.first_item < 2 * MAX_INLINE_SLOTS))
            context = key_name(name)->string.hash % PREDICTION_COUNT;
    }
    // Reads as an int32, whose payload is all but the tag.
    Value packed = {INT_TAG | (uint64_t)outer.kind << 40 | (uint64_t)outer.context << 32 | outer.first_item};
    TRY(value_list_push(p->iso, &p->stack, packed));
    TRY(value_list_push(p->iso, &p->stack, from_cell(outer.expected)));
    p->open = (Container){p->stack.count, kind, context, p->predictions[context]};
    return VALUE_UNDEFINED;
}

static void return_to_outer_container(Parser *p)
{
    p->stack.count = p->open.first_item - SAVED_WORDS;
    const Value *saved = &p->stack.storage->items[p->stack.count];
    p->open = (Container){(uint32_t)saved[0].bits, (uint8_t)(saved[0].bits >> 40),
                          (uint8_t)(saved[0].bits >> 32), as_pointer(saved[1])};
}

static Shape *empty_shape(Isolate *iso, uint32_t count)
{
    uint32_t inline_count = MIN(MAX(count, MIN_INLINE_SLOTS), MAX_INLINE_SLOTS);
    return shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype), inline_count);
}

// Null unless the keys are distinct names that all fit inline.
static Shape *shape_for_keys(Isolate *iso, const Value *pairs, uint32_t count)
{
    if (count > MAX_INLINE_SLOTS)
        return NULL;
    Shape *shape = empty_shape(iso, count);
    for (uint32_t i = 0; i < count; i++) {
        Key key = key_from_word(pairs[2 * i]);
        if (key_is_index(key))
            return NULL;
        Shape *next = shape_find_transition(shape, key, ALL_ATTRIBUTES);
        if (!next && shape_find(shape, key) != NOT_FOUND)
            return NULL;
        shape = next ? next : shape_add(iso, shape, key, ALL_ATTRIBUTES);
    }
    return shape;
}

static NOINLINE Value make_irregular_object(Isolate *iso, const Value *pairs, uint32_t count)
{
    Object *o = plain_object_new(iso);
    if (count > MAX_SHAPED_PROPERTIES)
        object_make_dictionary(iso, o);
    for (uint32_t i = 0; i < count; i++) {
        TRY(poll_interrupts(iso));
        TRY(create_data_property(iso, o, key_from_word(pairs[2 * i]), pairs[2 * i + 1], OR_THROW));
    }
    return from_cell(o);
}

static Value make_container(Parser *p, Args items)
{
    if (p->open.kind == IN_ARRAY)
        return array_from_values(p->iso, items);
    uint32_t count = items.count / 2;
    if (count == 0)
        return from_cell(plain_object_new(p->iso));
    Shape *shape = p->open.expected;
    if (!shape || shape_count(shape) != count) {
        shape = shape_for_keys(p->iso, items.items, count);
        if (!shape)
            return make_irregular_object(p->iso, items.items, count);
        if (p->open.kind == IN_OBJECT)
            p->predictions[p->open.context] = shape;
    }
    Object *o = object_with_shape(p->iso, shape);
    Value *slots = object_inline_slots(o);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = items.items[2 * i + 1];
    return from_cell(o);
}

static NOINLINE Value record_new(Isolate *iso, Value value, Object *children, uint32_t start, uint32_t end)
{
    JsonRecord *record = RECORD_NEW(iso, JsonRecord);
    record->value = value;
    record->children = children;
    record->start = from_int((int32_t)start);
    record->end = from_int((int32_t)end);
    return from_cell(record);
}

static Value close_container(Parser *p)
{
    Args items = {p->stack.storage->items + p->open.first_item, p->stack.count - p->open.first_item};
    Value result = TRY(make_container(p, items));
    if (p->keeps_records) {
        uint32_t step = p->open.kind == IN_ARRAY ? 1 : 2;
        for (uint32_t i = step - 1; i < items.count; i += step)
            store_value(p->iso, p->stack.storage, &items.items[i],
                        ((JsonRecord *)as_pointer(items.items[i]))->value);
        result = record_new(p->iso, TRY(make_container(p, items)), as_object(result), 0, 0);
    }
    return_to_outer_container(p);
    return result;
}

static ALWAYS_INLINE char closing_bracket(const Parser *p) { return p->open.kind == IN_ARRAY ? ']' : '}'; }

// Gives a hole if it has opened a container that has items.
static ALWAYS_INLINE Value begin_value(Parser *p, Text text)
{
    uint32_t first = peek_token(p, text), start = p->position;
    if (first != '[' && first != '{') {
        Value value = TRY(parse_primitive(p, text, first));
        return UNLIKELY(p->keeps_records) ? record_new(p->iso, value, NULL, start, p->position) : value;
    }
    p->position++;
    TRY(open_container(p, first == '[' ? IN_ARRAY : IN_OBJECT));
    return accept(p, text, closing_bracket(p)) ? close_container(p) : VALUE_HOLE;
}

static COLD Value throw_unclosed(const Parser *p, Text text)
{
    const char *problem = p->open.kind == IN_NOTHING ? "Unexpected non-whitespace character after"
                          : p->open.kind == IN_ARRAY ? "Expected ',' or ']' after array element in"
                                                     : "Expected ',' or '}' after property value in";
    return throw_json_error(p->iso, text, p->position, problem);
}

static ALWAYS_INLINE Value parse_text(Parser *p, Text text)
{
    for (;;) {
        TRY(poll_interrupts(p->iso));
        if (p->open.kind >= IN_OBJECT)
            TRY(parse_key(p, text));
        // A finished value goes to its container, which that may finish in turn.
        for (Value value = TRY(begin_value(p, text)); !is_hole(value); value = TRY(close_container(p))) {
            if (p->open.kind == IN_NOTHING)
                return peek_token(p, text) == END_OF_TEXT ? value : throw_unclosed(p, text);
            TRY(value_list_push(p->iso, &p->stack, value));
            if (accept(p, text, ','))
                break;
            if (!accept(p, text, closing_bracket(p)))
                return throw_unclosed(p, text);
        }
    }
}

static Value parse(Isolate *iso, Text text, bool keeps_records)
{
    Parser parser = {.iso = iso, .keeps_records = keeps_records};
    return text.is_wide ? parse_text(&parser, text_utf16(text.utf16, text.length))
                        : parse_text(&parser, text_latin1(text.latin1, text.length));
}

Value json_parse(Isolate *iso, Text text) { return parse(iso, text, false); }
Value json_parse_with_records(Isolate *iso, Text text) { return parse(iso, text, true); }
