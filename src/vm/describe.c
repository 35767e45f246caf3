// describe.c: shows values as V8's messages do, without running any script.
#include "vm/describe.h"

#include "vm/realm.h"

// Longer source text keeps only its two ends.
enum { LONGEST_SHOWN_SOURCE = 128, SHOWN_SOURCE_HEAD = 111, SHOWN_SOURCE_TAIL = 2 };

Atom object_builtin_tag(const Object *o)
{
    switch (object_class(o)) {
    case CLASS_Array: return ATOM_Array;
    case CLASS_Arguments:
    case CLASS_MappedArguments: return ATOM_Arguments;
    case CLASS_Error: return ATOM_Error;
    case CLASS_BooleanWrapper: return ATOM_Boolean;
    case CLASS_NumberWrapper: return ATOM_Number;
    case CLASS_StringWrapper: return ATOM_String;
    case CLASS_Date: return ATOM_Date;
    case CLASS_RegExp: return ATOM_RegExp;
    default: return o->cell.flags & OBJECT_CALLABLE ? ATOM_Function : ATOM_Object;
    }
}

// Null unless the property is a string that is not empty.
static String *peek_string(Isolate *iso, Object *o, Key key)
{
    Value v = object_peek(iso, o, key);
    return !is_hole(v) && is_string(v) && string_length(as_string(v)) ? as_string(v) : NULL;
}

static String *peek_constructor_name(Isolate *iso, Object *o)
{
    Value constructor = object_peek(iso, o, KEY(constructor));
    if (is_hole(constructor) || !is_callable(constructor))
        return NULL;
    Value name = function_debug_name(iso, as_object(constructor));
    return !is_exception(name) && string_length(as_string(name)) ? as_string(name) : NULL;
}

static String *peek_tag(Isolate *iso, Object *o)
{
    String *tag = peek_string(iso, o, SYMBOL_KEY(toStringTag));
    return tag ? tag : &atoms[object_builtin_tag(o)].string;
}

String *object_constructor_name(Isolate *iso, Object *o)
{
    if (object_class(o) == CLASS_Proxy)
        return &atoms[ATOM_Proxy].string;
    // An own `constructor` belongs to a prototype, which is no instance of it.
    String *name = object_prototype(o) ? peek_constructor_name(iso, object_prototype(o)) : NULL;
    return name && name != &atoms[ATOM_Object].string ? name : peek_tag(iso, o);
}

Value function_source_text(Isolate *iso, Object *function)
{
    if (object_class(function) == CLASS_Function) {
        const Code *code = ((Function *)function)->code;
        Text source = text_slice(unit_source(code->script->unit), code->info->start, code->info->end);
        Value text = string_from_text(iso, source);
        KEEP_ALIVE(function);
        return text;
    }
    static const char *const prefixes[] = {[ROLE_PLAIN] = "", [ROLE_GETTER] = "get ", [ROLE_SETTER] = "set "};
    const char *prefix = "";
    Value name = ATOM_STRING(empty);
    if (object_class(function) == CLASS_NativeFunction) {
        prefix = prefixes[((NativeFunction *)function)->role];
        name = atom_value(((NativeFunction *)function)->name);
    } else if (object_class(function) == CLASS_HostFunction || object_class(function) == CLASS_WasmFunction ||
               object_class(function) == CLASS_TemplateFunction ||
               object_class(function) == CLASS_AddonFunction) {
        name = TRY(function_debug_name(iso, function));
    }
    if (is_symbol(name))
        return format_string(iso, "function %s[%V]() { [native code] }", prefix,
                             as_symbol(name)->description);
    // The legacy statics of RegExp have names, such as $&, that the grammar of native functions rejects.
    Text text = TRY_TEXT(iso, name);
    if (text.length == 2 && text_at(text, 0) == '$' && strchr("&'+`", text_at(text, 1)))
        return format_string(iso, "function %s[\"%V\"]() { [native code] }", prefix, name);
    return format_string(iso, "function %s%V() { [native code] }", prefix, name);
}

static void append_result(StringBuilder *builder, Value string)
{
    if (!is_exception(string))
        builder_append_string(builder, as_string(string));
    else if (!is_terminating(builder->iso))
        catch_exception(builder->iso);
}

static void describe_function(StringBuilder *builder, Object *function)
{
    if (object_class(function) != CLASS_Function) {
        append_result(builder, function_source_text(builder->iso, function));
        return;
    }
    const Code *code = ((Function *)function)->code;
    Text source = text_slice(unit_source(code->script->unit), code->info->start, code->info->end);
    if (source.length > LONGEST_SHOWN_SOURCE) {
        builder_append_text(builder, text_slice(source, 0, SHOWN_SOURCE_HEAD));
        builder_append_ascii(builder, "...<omitted>...");
        source = text_slice(source, source.length - SHOWN_SOURCE_TAIL, source.length);
    }
    builder_append_text(builder, source);
    KEEP_ALIVE(function);
}

static void describe_error(StringBuilder *builder, Object *error)
{
    String *name = peek_string(builder->iso, error, KEY(name));
    String *message = peek_string(builder->iso, error, KEY(message));
    if (name)
        builder_append_string(builder, name);
    if (name && message)
        builder_append_ascii(builder, ": ");
    if (message)
        builder_append_string(builder, message);
}

static void append_between(StringBuilder *builder, const char *before, String *s, const char *after)
{
    builder_append_ascii(builder, before);
    builder_append_string(builder, s);
    builder_append_ascii(builder, after);
}

static void describe_object(StringBuilder *builder, Object *o)
{
    Isolate *iso = builder->iso;
    while (object_class(o) == CLASS_Proxy && ((Proxy *)o)->target)
        o = ((Proxy *)o)->target;
    if (o->cell.flags & OBJECT_CALLABLE) {
        describe_function(builder, o);
        return;
    }
    Value method = object_peek(iso, o, KEY(toString));
    if (is_hole(method))
        method = VALUE_UNDEFINED;
    if (object_class(o) == CLASS_Error || is_builtin(method, INTRINSIC_ErrorPrototype, ATOM_toString)) {
        describe_error(builder, o);
        return;
    }
    String *name =
        is_builtin(method, INTRINSIC_ObjectPrototype, ATOM_toString) ? peek_constructor_name(iso, o) : NULL;
    if (name)
        append_between(builder, "#<", name, ">");
    else
        append_between(builder, "[object ", peek_tag(iso, o), "]");
}

static void describe_symbol(StringBuilder *builder, const Symbol *symbol)
{
    String *text = as_string(is_string(symbol->description) ? symbol->description : ATOM_STRING(empty));
    if (symbol->cell.flags & SYMBOL_PRIVATE)
        builder_append_string(builder, text);
    else
        append_between(builder, "Symbol(", text, ")");
}

void builder_append_description(StringBuilder *builder, Value v)
{
    if (is_hole(v))
        builder_append_ascii(builder, "undefined");
    else if (is_object(v))
        describe_object(builder, as_object(v));
    else if (is_symbol(v))
        describe_symbol(builder, as_symbol(v));
    else
        append_result(builder, to_string(builder->iso, v));
}

void builder_append_typed_description(StringBuilder *builder, Value v)
{
    builder_append_string(builder, as_string(type_name(type_of(v))));
    if (is_string(v)) {
        append_between(builder, " \"", as_string(v), "\"");
    } else if (is_number(v) || is_boolean(v) || is_null(v)) {
        builder_append_unit(builder, ' ');
        builder_append_description(builder, v);
    }
}
