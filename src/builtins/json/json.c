// json.c: the JSON object, with revivers and raw JSON.
#include "builtins/json/json.h"

#include "builtins/json/syntax.h"
#include "vm/own_properties.h"

const ClassInfo RawJson_class = {.size = sizeof(Object)};

typedef struct {
    Value function;
    String *source;
} Reviver;

static Value revive(Isolate *iso, const Reviver *reviver, Object *holder, Key key, const JsonRecord *record);

// `records` may be null.
static Value revive_child(Isolate *iso, const Reviver *reviver, Object *o, Key key, Object *records)
{
    TRY(poll_interrupts(iso));
    PropertyDescriptor found;
    bool has_record = records && TRY_BOOL(object_get_own_property(iso, records, key, &found));
    Value revived = TRY(revive(iso, reviver, o, key, has_record ? as_pointer(found.value) : NULL));
    return is_undefined(revived) ? object_delete(iso, o, key, RETURN_FALSE)
                                 : create_data_property(iso, o, key, revived, RETURN_FALSE);
}

static Value revive_children(Isolate *iso, const Reviver *reviver, Object *o, Object *records)
{
    TRY(check_stack(iso));
    if (TRY_BOOL(is_array(iso, from_cell(o)))) {
        for (uint64_t i = 0, length = TRY_LENGTH(length_of_array_like(iso, o)); i < length; i++)
            TRY(revive_child(iso, reviver, o, TRY_KEY(integer_to_key(iso, i)), records));
        return VALUE_UNDEFINED;
    }
    ValueList keys = {0};
    TRY(enumerable_own_keys(iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++)
        TRY(revive_child(iso, reviver, o, key_from_word(value_list_at(&keys, i)), records));
    return VALUE_UNDEFINED;
}

// #sec-internalizejsonproperty. `record` may be null.
static Value revive(Isolate *iso, const Reviver *reviver, Object *holder, Key key, const JsonRecord *record)
{
    Value value = TRY(object_get(iso, holder, key));
    if (record && !TRY_BOOL(same_value(iso, record->value, value)))
        record = NULL;
    Object *context = plain_object_new(iso);
    if (is_object(value)) {
        TRY(revive_children(iso, reviver, as_object(value), record ? record->children : NULL));
    } else if (record) {
        Value source = TRY(string_slice(iso, reviver->source, (uint32_t)as_int(record->start),
                                        (uint32_t)as_int(record->end)));
        TRY(object_add_property(iso, context, KEY(source), source, ALL_ATTRIBUTES));
    }
    return CALL(iso, reviver->function, from_cell(holder), key_to_value(iso, key), value, from_cell(context));
}

// #sec-json.parse
static Value parse_method(Isolate *iso, Value receiver, Args args)
{
    Value source = TRY(to_string(iso, arg(args, 0)));
    Text text = TRY_TEXT(iso, source);
    if (!is_callable(arg(args, 1)))
        return json_parse(iso, text);
    Reviver reviver = {arg(args, 1), as_string(source)};
    const JsonRecord *record = as_pointer(TRY(json_parse_with_records(iso, text)));
    Object *root = plain_object_new(iso);
    TRY(object_add_property(iso, root, KEY(empty), record->value, ALL_ATTRIBUTES));
    return revive(iso, &reviver, root, KEY(empty), record);
}

static Value stringify_method(Isolate *iso, Value receiver, Args args)
{
    return json_stringify(iso, arg(args, 0), arg(args, 1), arg(args, 2));
}

// #sec-json.rawjson
static Value raw_json(Isolate *iso, Value receiver, Args args)
{
    Value source = TRY(to_string(iso, arg(args, 0)));
    Text text = TRY_TEXT(iso, source);
    if (!text.length || json_is_space(text_at(text, text.length - 1)))
        return throw_syntax_error(iso, "Invalid value for JSON.rawJSON");
    uint16_t first = text_at(text, 0);
    if (json_is_space(first) || first == '[' || first == '{')
        return throw_unexpected_json_token(iso, text, 0);
    TRY(json_parse(iso, text));
    Object *raw = object_new(iso, CLASS_RawJson, NULL);
    TRY(object_add_property(iso, raw, KEY(rawJSON), source, ENUMERABLE));
    TRY(ordinary_prevent_extensions(iso, raw));
    return from_cell(raw);
}

static Value is_raw_json(Isolate *iso, Value receiver, Args args)
{
    return from_bool(is_object_of(arg(args, 0), CLASS_RawJson));
}

static const PropertySpec json_properties[] = {
    METHOD(ATOM_parse, parse_method, 2),
    METHOD(ATOM_stringify, stringify_method, 3),
    METHOD(ATOM_rawJSON, raw_json, 1),
    METHOD(ATOM_isRawJSON, is_raw_json, 1),
    TO_STRING_TAG(ATOM_JSON),
};

const IntrinsicSpec Json_spec = {PROPERTIES(json_properties)};
