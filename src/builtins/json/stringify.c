// stringify.c: values to JSON text.
//
// What a shape says about its objects (no toJSON, keys that need no escapes) is worked out once and
// remembered, so most objects are written straight from their slots.
#include "base/number_text.h"
#include "base/text_search.h"
#include "builtins/json/json.h"
#include "builtins/json/syntax.h"
#include "vm/collection.h"
#include "vm/describe.h"
#include "vm/own_properties.h"

enum { MAX_GAP = 10, KNOWN_SHAPE_BITS = 4, BUCKET_BITS = 5 };

// An object that is being written. Lives on the native stack.
typedef struct Level {
    Object *object;
    Key key; // under which its holder has it
    struct Level *outer, *next_in_bucket;
} Level;

// Objects of this shape are no wrappers, and have no toJSON while `prototypes` holds.
typedef struct {
    Shape *shape;
    Watchpoint *prototypes;
    bool has_plain_properties; // all are enumerable data, with narrow names that need no escapes
} KnownShape;

typedef struct {
    Isolate *iso;
    StringBuilder out;
    Object *replacer;
    bool has_property_list;
    ValueList property_list; // keys
    Text gap;
    uint32_t depth;
    Level *innermost;
    Level *buckets[1 << BUCKET_BITS]; // the same levels by address, so that finding a cycle takes few steps
    KnownShape known_shapes[1 << KNOWN_SHAPE_BITS];
} Writer;

static ALWAYS_INLINE uint32_t scatter(const void *cell, int bits)
{
    return (uint32_t)((uintptr_t)cell * 0x9E3779B97F4A7C15ULL >> (64 - bits));
}

// Where `size` bytes can be written directly, or null if the builder must grow or is wide.
static ALWAYS_INLINE char *narrow_room(const StringBuilder *out, uint32_t size)
{
    return !out->is_wide && size <= out->capacity - out->length ? (char *)out->chars + out->length : NULL;
}

static ALWAYS_INLINE void write_ascii(StringBuilder *out, const char *ascii)
{
    char *to = narrow_room(out, (uint32_t)strlen(ascii));
    if (to) {
        memcpy(to, ascii, strlen(ascii));
        out->length += (uint32_t)strlen(ascii);
    } else {
        builder_append_ascii(out, ascii);
    }
}

#define AS_ESCAPE(letter, unit) [unit] = (letter),
static const uint8_t escape_letters[128] = {JSON_SHORT_ESCAPES(AS_ESCAPE)};

static ALWAYS_INLINE void write_escape(StringBuilder *out, uint16_t unit)
{
    uint8_t letter = unit < sizeof escape_letters ? escape_letters[unit] : 0;
    builder_append_unit(out, '\\');
    builder_append_unit(out, letter ? letter : 'u');
    for (int shift = 12; shift >= 0 && !letter; shift -= 4)
        builder_append_unit(out, (uint8_t)digit_character(unit >> shift & 0xF));
}

// #sec-quotejsonstring
static NOINLINE void write_with_escapes(StringBuilder *out, Text text)
{
    builder_append_unit(out, '"');
    for (uint32_t i = 0; (i = json_copy_plain(out, text, i)) < text.length && !out->failed;) {
        uint32_t c = text_code_point_at(text, i);
        if (json_needs_escape(c) || is_surrogate(c))
            write_escape(out, (uint16_t)c);
        else
            builder_append_code_point(out, c);
        i += utf16_width(c);
        if (UNLIKELY(text.length > SLICE_LENGTH))
            builder_poll(out);
    }
    builder_append_unit(out, '"');
}

static ALWAYS_INLINE bool is_plain_text(Text text)
{
    return !text.is_wide && json_skip_plain(text_latin1(text.chars, text.length), 0) == text.length;
}

static ALWAYS_INLINE void write_quoted(StringBuilder *out, Text text, bool is_plain)
{
    char *to = narrow_room(out, text.length + 2);
    if (to && text.length <= SLICE_LENGTH && (is_plain || is_plain_text(text))) {
        to[0] = to[text.length + 1] = '"';
        copy_bytes(to + 1, text.chars, text.length);
        out->length += text.length + 2;
    } else {
        write_with_escapes(out, text);
    }
}

static void write_number(StringBuilder *out, Value number)
{
    char *to = narrow_room(out, NUMBER_TEXT_SIZE);
    if (!is_int(number) && !__builtin_isfinite(as_double(number)))
        write_ascii(out, "null");
    else if (to)
        out->length +=
            is_int(number) ? format_integer(as_int(number), to) : format_number(as_double(number), to);
    else
        builder_append_number(out, as_number(number));
}

static void write_line_break(Writer *w)
{
    builder_append_unit(&w->out, '\n');
    for (uint32_t i = 0; i < w->depth; i++)
        builder_append_text(&w->out, w->gap);
}

static ALWAYS_INLINE void begin_item(Writer *w, bool is_first)
{
    if (!is_first)
        builder_append_unit(&w->out, ',');
    if (w->gap.length)
        write_line_break(w);
}

static void describe_key(StringBuilder *message, const Level *holder, Key key)
{
    if (key_is_index(key) && object_class(holder->object) == CLASS_Array) {
        builder_append_ascii(message, "index ");
        builder_append_number(message, key_index(key));
    } else if (same_key(key, KEY(empty))) {
        builder_append_ascii(message, "<anonymous>");
    } else {
        builder_append_ascii(message, "property '");
        builder_append_string(message, as_string(key_to_value(message->iso, key)));
        builder_append_unit(message, '\'');
    }
}

static void describe_object(StringBuilder *message, Object *o)
{
    builder_append_ascii(message, "object with constructor '");
    builder_append_string(message, object_constructor_name(message->iso, o));
    builder_append_unit(message, '\'');
}

static void describe_step(StringBuilder *message, const Level *level)
{
    builder_append_ascii(message, "\n    |     ");
    describe_key(message, level->outer, level->key);
    builder_append_ascii(message, " -> ");
    describe_object(message, level->object);
}

// Shows the first and last steps from `start` to the innermost object, whose `key` leads back.
static COLD Value throw_cycle(Writer *w, const Level *start, Key key)
{
    StringBuilder message = {.iso = w->iso};
    builder_append_ascii(&message, "Converting circular structure to JSON\n    --> starting at ");
    describe_object(&message, start->object);
    const Level *last = w->innermost, *first = last;
    while (first != start && first->outer != start)
        first = first->outer;
    if (first != start)
        describe_step(&message, first);
    if (last != first && last->outer != first)
        builder_append_ascii(&message, "\n    |     ...");
    if (last != first)
        describe_step(&message, last);
    builder_append_ascii(&message, "\n    --- ");
    describe_key(&message, last, key);
    builder_append_ascii(&message, " closes the circle");
    return throw_value(w->iso, from_cell(error_new(w->iso, ERROR_TYPE, TRY(builder_finish(&message)))));
}

static bool has_plain_properties(const Shape *shape)
{
    for (uint32_t slot = 0; slot < shape_count(shape); slot++) {
        Key key = shape_key_at(shape, slot);
        if ((shape_flags_at(shape, slot) & (ENUMERABLE | PROPERTY_INDIRECT)) != ENUMERABLE ||
            key_is_symbol(key) || !is_plain_text(flat_text(&key_name(key)->string)))
            return false;
    }
    return true;
}

static NOINLINE const KnownShape *learn_shape(Writer *w, KnownShape *known, const Object *o)
{
    if (shape_has(o->shape, SHAPE_DICTIONARY) || object_class(o) > CLASS_Array)
        return NULL;
    for (const Object *link = o; link; link = object_prototype(link))
        if (!stores_its_properties(link) || shape_find(link->shape, KEY(toJSON)) != NOT_FOUND)
            return NULL;
    *known =
        (KnownShape){o->shape, shape_prototype_watchpoint(w->iso, o->shape), has_plain_properties(o->shape)};
    return known;
}

// Null for an object that needs the general path. The entry holds until the next call.
static ALWAYS_INLINE const KnownShape *known_shape_of(Writer *w, const Object *o)
{
    KnownShape *known = &w->known_shapes[scatter(o->shape, KNOWN_SHAPE_BITS)];
    return LIKELY(known->shape == o->shape && watchpoint_holds(known->prototypes)) ? known
                                                                                   : learn_shape(w, known, o);
}

static NOINLINE Value call_hooks_and_unwrap(Writer *w, Object *holder, Key key, Value value)
{
    Isolate *iso = w->iso;
    if (is_object(value) || is_bigint(value)) {
        Value to_json = TRY(get_property(iso, value, KEY(toJSON)));
        if (is_callable(to_json))
            value = TRY(CALL(iso, to_json, value, key_to_value(iso, key)));
    }
    if (w->replacer)
        value = TRY(CALL(iso, from_cell(w->replacer), from_cell(holder), key_to_value(iso, key), value));
    if (!is_object(value))
        return is_symbol(value) ? VALUE_UNDEFINED : value;
    switch (object_class(as_object(value))) {
    case CLASS_NumberWrapper: return to_number(iso, value);
    case CLASS_StringWrapper: return to_string(iso, value);
    case CLASS_BooleanWrapper:
    case CLASS_BigIntWrapper: return ((PrimitiveWrapper *)as_pointer(value))->primitive;
    default: return is_callable(value) ? VALUE_UNDEFINED : value;
    }
}

// The first half of #sec-serializejsonproperty: what is to be written, or undefined for nothing.
static ALWAYS_INLINE Value resolve_value(Writer *w, Object *holder, Key key, Value value)
{
    if (!w->replacer &&
        (!is_cell(value) || is_string(value) || (is_object(value) && known_shape_of(w, as_object(value)))))
        return value;
    return call_hooks_and_unwrap(w, holder, key, value);
}

static Value write_container(Writer *w, Object *o, Key key);

// Writes null for undefined.
static ALWAYS_INLINE Value write_value(Writer *w, Key key, Value value)
{
    if (is_number(value))
        write_number(&w->out, value);
    else if (is_string(value))
        write_quoted(&w->out, TRY_TEXT(w->iso, value), false);
    else if (is_object(value))
        TRY(write_container(w, as_object(value), key));
    else if (is_bigint(value))
        return throw_type_error(w->iso, "Do not know how to serialize a BigInt");
    else if (is_nullish(value))
        write_ascii(&w->out, "null");
    else if (is_true(value))
        write_ascii(&w->out, "true");
    else
        write_ascii(&w->out, "false");
    return UNLIKELY(w->out.failed) ? builder_finish(&w->out) : poll_interrupts(w->iso);
}

// This and the next two tell whether they wrote anything.
static ALWAYS_INLINE Value write_member(Writer *w, Object *holder, Key key, Value value, bool is_first,
                                        bool is_plain_key)
{
    value = TRY(resolve_value(w, holder, key, value));
    if (is_undefined(value))
        return VALUE_FALSE;
    begin_item(w, is_first);
    const String *name = is_plain_key ? &key_name(key)->string : as_string(key_to_value(w->iso, key));
    write_quoted(&w->out, flat_text(name), is_plain_key);
    builder_append_unit(&w->out, ':');
    if (w->gap.length)
        builder_append_unit(&w->out, ' ');
    TRY(write_value(w, key, value));
    return VALUE_TRUE;
}

// #sec-serializejsonobject
static Value write_members(Writer *w, Object *o)
{
    bool wrote = false;
    const KnownShape *known = w->has_property_list || !lacks_elements(o) ? NULL : known_shape_of(w, o);
    if (known && known->has_plain_properties) {
        const Shape *shape = o->shape;
        for (uint32_t slot = 0; slot < shape_count(shape); slot++) {
            Key key = shape_key_at(shape, slot);
            Value value = LIKELY(o->shape == shape) ? object_slot(o, slot) : TRY(object_get(w->iso, o, key));
            wrote |= TRY_BOOL(write_member(w, o, key, value, !wrote, true));
        }
        return from_bool(wrote);
    }
    ValueList keys = w->property_list;
    if (!w->has_property_list)
        TRY(enumerable_own_keys(w->iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        Key key = key_from_word(value_list_at(&keys, i));
        TRY(poll_interrupts(w->iso));
        wrote |= TRY_BOOL(write_member(w, o, key, TRY(object_get(w->iso, o, key)), !wrote, false));
    }
    return from_bool(wrote);
}

// #sec-serializejsonarray. The text outgrows a string long before an index outgrows 32 bits.
static Value write_elements(Writer *w, Object *array)
{
    uint64_t length = object_class(array) == CLASS_Array ? array_length(array)
                                                         : TRY_LENGTH(length_of_array_like(w->iso, array));
    for (uint32_t i = 0; i < length; i++) {
        Value value = dense_element_or_hole(array, i);
        if (is_hole(value))
            value = TRY(get_index(w->iso, array, i));
        begin_item(w, i == 0);
        TRY(write_value(w, key_from_index(i), TRY(resolve_value(w, array, key_from_index(i), value))));
    }
    return from_bool(length > 0);
}

static Value write_container(Writer *w, Object *o, Key key)
{
    if (UNLIKELY(object_class(o) == CLASS_RawJson)) {
        builder_append_string(&w->out, as_string(TRY(object_get(w->iso, o, KEY(rawJSON)))));
        return VALUE_UNDEFINED;
    }
    TRY(check_stack(w->iso));
    bool is_list = object_class(o) == CLASS_Array ||
                   (object_class(o) == CLASS_Proxy && TRY_BOOL(is_array(w->iso, from_cell(o))));
    Level **bucket = &w->buckets[scatter(o, BUCKET_BITS)];
    for (const Level *other = *bucket; other; other = other->next_in_bucket)
        if (other->object == o)
            return throw_cycle(w, other, key);
    Level level = {o, key, w->innermost, *bucket};
    w->innermost = *bucket = &level;
    w->depth++;
    builder_append_unit(&w->out, is_list ? '[' : '{');
    Value wrote = is_list ? write_elements(w, o) : write_members(w, o);
    w->depth--;
    w->innermost = level.outer;
    *bucket = level.next_in_bucket;
    if (TRY_BOOL(wrote) && w->gap.length)
        write_line_break(w);
    builder_append_unit(&w->out, is_list ? ']' : '}');
    return VALUE_UNDEFINED;
}

static Value read_property_list(Writer *w, Object *list)
{
    Isolate *iso = w->iso;
    KeyedCollection *seen = set_new(iso);
    w->has_property_list = true;
    for (uint64_t i = 0, length = TRY_LENGTH(length_of_array_like(iso, list)); i < length; i++) {
        TRY(poll_interrupts(iso));
        Value item = TRY(get_index(iso, list, i));
        if (!is_string(item) && !is_number(item) && !is_object_of(item, CLASS_StringWrapper) &&
            !is_object_of(item, CLASS_NumberWrapper))
            continue;
        Value name = TRY(to_string(iso, item));
        if (TRY_BOOL(set_add(iso, seen, name)))
            TRY(value_list_push(iso, &w->property_list, TRY(string_to_key(iso, as_string(name)))));
    }
    return VALUE_UNDEFINED;
}

static Value read_gap(Writer *w, Value space)
{
    if (is_number(space) || is_object_of(space, CLASS_NumberWrapper)) {
        double count = TRY_NUMBER(to_integer_or_infinity(w->iso, space));
        w->gap = text_latin1("          ", (size_t)MAX(MIN(count, MAX_GAP), 0));
    } else if (is_string(space) || is_object_of(space, CLASS_StringWrapper)) {
        w->gap = TRY_TEXT(w->iso, to_string(w->iso, space));
        w->gap.length = MIN(w->gap.length, MAX_GAP);
    }
    return VALUE_UNDEFINED;
}

// #sec-json.stringify
Value json_stringify(Isolate *iso, Value value, Value replacer, Value space)
{
    Writer writer = {.iso = iso, .out = {.iso = iso}};
    Object *holder = NULL; // only a replacer can see it
    if (is_callable(replacer)) {
        writer.replacer = as_object(replacer);
        holder = plain_object_new(iso);
        TRY(create_data_property(iso, holder, KEY(empty), value, OR_THROW));
    } else if (is_object(replacer) && TRY_BOOL(is_array(iso, replacer))) {
        TRY(read_property_list(&writer, as_object(replacer)));
    }
    TRY(read_gap(&writer, space));
    value = TRY(resolve_value(&writer, holder, KEY(empty), value));
    if (is_undefined(value))
        return value;
    TRY(write_value(&writer, KEY(empty), value));
    return builder_finish(&writer.out);
}
