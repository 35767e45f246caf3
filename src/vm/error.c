// error.c: makes the engine's own errors, formats their messages, and throws.
#include "vm/error.h"

#include <stdarg.h>

#include "vm/describe.h"
#include "vm/realm.h"
#include "vm/stack_trace.h"

const ClassInfo Error_class = {.size = sizeof(Object)};

Object *error_new(Isolate *iso, ErrorKind kind, Value message)
{
    static const uint8_t prototypes[] = {
        [ERROR_PLAIN] = INTRINSIC_ErrorPrototype,
        [ERROR_EVAL] = INTRINSIC_EvalErrorPrototype,
        [ERROR_RANGE] = INTRINSIC_RangeErrorPrototype,
        [ERROR_REFERENCE] = INTRINSIC_ReferenceErrorPrototype,
        [ERROR_SYNTAX] = INTRINSIC_SyntaxErrorPrototype,
        [ERROR_TYPE] = INTRINSIC_TypeErrorPrototype,
        [ERROR_URI] = INTRINSIC_UriErrorPrototype,
    };
    Object *error = builtin_object_new(iso, CLASS_Error, prototypes[kind]);
    error_add_stack(iso, error, VALUE_UNDEFINED);
    if (!is_undefined(message))
        object_add_property(iso, error, KEY(message), message, HIDDEN);
    return error;
}

static Value get_string_or(Isolate *iso, Object *o, Key key, Value fallback)
{
    Value v = TRY(object_get(iso, o, key));
    return is_undefined(v) ? fallback : to_string(iso, v);
}

Value error_to_string(Isolate *iso, Object *error)
{
    Value name = TRY(get_string_or(iso, error, KEY(name), ATOM_STRING(Error)));
    Value message = TRY(get_string_or(iso, error, KEY(message), ATOM_STRING(empty)));
    if (!string_length(as_string(name)))
        return message;
    return string_length(as_string(message)) ? format_string(iso, "%V: %V", name, message) : name;
}

static Value append_utf8(StringBuilder *builder, const char *bytes)
{
    size_t ascii = 0;
    while ((signed char)bytes[ascii] > 0)
        ascii++;
    if (bytes[ascii])
        builder_append_string(builder, as_string(TRY(string_from_utf8(builder->iso, bytes, strlen(bytes)))));
    else
        builder_append_text(builder, text_latin1(bytes, ascii));
    return VALUE_UNDEFINED;
}

static Value format_list(Isolate *iso, const char *format, va_list list)
{
    StringBuilder builder = {.iso = iso};
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        builder_append_text(&builder, text_latin1(format, (size_t)(mark - format)));
        switch (mark[1]) {
        case 's': TRY(append_utf8(&builder, va_arg(list, const char *))); break;
        case 'd': builder_append_number(&builder, va_arg(list, int)); break;
        case 'u': builder_append_number(&builder, va_arg(list, unsigned)); break;
        case 'g': builder_append_number(&builder, va_arg(list, double)); break;
        case 'V': builder_append_description(&builder, va_arg(list, Value)); break;
        case 'Y': builder_append_typed_description(&builder, va_arg(list, Value)); break;
        case 'K': builder_append_description(&builder, key_to_value(iso, va_arg(list, Key))); break;
        case 'T': builder_append_text(&builder, va_arg(list, Text)); break;
        default: CHECK(mark[1] == '%'); builder_append_unit(&builder, '%');
        }
    }
    builder_append_ascii(&builder, format);
    return builder_finish(&builder);
}

Value format_string(Isolate *iso, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    Value result = format_list(iso, format, list);
    va_end(list);
    return result;
}

Value throw_value(Isolate *iso, Value exception)
{
    if (is_terminating(iso))
        return VALUE_EXCEPTION;
    StackFrame frame;
    bool in_script = innermost_frame(iso, &frame);
    iso->throw_script = in_script ? frame.code->script : NULL;
    iso->throw_position = in_script ? frame_source_position(&frame) : 0;
    return rethrow(iso, exception);
}

Value throw_error(Isolate *iso, ErrorKind kind, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    Value message = format_list(iso, format, list);
    va_end(list);
    TRY(message);
    // A host may make strings with no realm, and so with nothing to make an error from.
    return throw_value(iso, iso->realm ? from_cell(error_new(iso, kind, message)) : message);
}

Value throw_incompatible_receiver(Isolate *iso, const char *method, Value receiver)
{
    return throw_type_error(iso, "Method %s called on incompatible receiver %V", method, receiver);
}

Value throw_not_callable(Isolate *iso, Value v) { return throw_type_error(iso, "%V is not a function", v); }
