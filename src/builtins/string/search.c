// search.c: String's methods that look for a string, or hand the work to a pattern.
#include "builtins/regexp/replacement.h"
#include "builtins/string/methods.h"
#include "vm/string_search.h"

// #sec-string.prototype.indexof
Value string_index_of(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING()), wanted = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    return find_text(iso, text, wanted, TRY_INDEX(to_clamped_index(iso, arg(args, 1), text.length, 0)));
}

// #sec-string.prototype.lastindexof
Value string_last_index_of(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING()), wanted = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    Value position = TRY(to_number(iso, arg(args, 1)));
    uint32_t from = __builtin_isnan(as_number(position))
                        ? text.length
                        : TRY_INDEX(to_clamped_index(iso, position, text.length, 0));
    return find_last_text(iso, text, wanted, from);
}

static Value search_string_argument(Isolate *iso, Args args)
{
    if (is_object(arg(args, 0)) && TRY_BOOL(is_regexp(iso, arg(args, 0))))
        return throw_type_error(iso, "First argument to String.prototype.%V must not be a regular expression",
                                callee_name(args));
    return to_string(iso, arg(args, 0));
}

// #sec-string.prototype.includes
Value string_includes(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING()), wanted = TRY_TEXT(iso, search_string_argument(iso, args));
    return from_bool(as_int(TRY(find_text(iso, text, wanted,
                                          TRY_INDEX(to_clamped_index(iso, arg(args, 1), text.length, 0))))) !=
                     TEXT_NOT_FOUND);
}

// #sec-string.prototype.startswith, #sec-string.prototype.endswith
Value string_has_affix(Isolate *iso, Value receiver, Args args)
{
    Text text = flat_text(THIS_STRING()), affix = TRY_TEXT(iso, search_string_argument(iso, args));
    bool at_end = callee_variant(args) == AT_END;
    uint32_t position = TRY_INDEX(to_clamped_index(iso, arg(args, 1), text.length, at_end ? text.length : 0));
    if (affix.length > (at_end ? position : text.length - position))
        return VALUE_FALSE;
    uint32_t start = at_end ? position - affix.length : position;
    return from_bool(text_equals(text_slice(text, start, start + affix.length), affix));
}

// How a method passes its work to the object that it is given.
typedef struct {
    Atom symbol;
    Entry builtin; // what an untouched RegExp has under the symbol
    uint32_t argument_count;
    const char *non_global_message; // null if any RegExp will do
} Protocol;

static const Protocol match_protocol = {SYM_match, regexp_prototype_match, 1, NULL};
static const Protocol search_protocol = {SYM_search, regexp_prototype_search, 1, NULL};
static const Protocol split_protocol = {SYM_split, regexp_prototype_split, 2, NULL};
static const Protocol replace_protocol = {SYM_replace, regexp_prototype_replace, 2, NULL};
static const Protocol match_all_protocol = {
    SYM_matchAll, regexp_prototype_match_all, 1,
    "String.prototype.matchAll called with a non-global RegExp argument"};
static const Protocol replace_all_protocol = {
    SYM_replace, regexp_prototype_replace, 2,
    "String.prototype.replaceAll called with a non-global RegExp argument"};

static Value require_global(Isolate *iso, Value v, const char *message)
{
    RegExpObject *untouched = as_untouched_regexp(iso, v);
    bool is_global = !untouched || pattern_flags(untouched->pattern) & REGEXP_GLOBAL;
    if (!untouched && TRY_BOOL(is_regexp(iso, v))) {
        Value flags = TRY(get_property(iso, v, KEY(flags)));
        if (is_nullish(flags))
            return throw_type_error(iso, "The .flags property of the argument cannot be null or undefined");
        is_global = text_find_unit(TRY_TEXT(iso, to_string(iso, flags)), 'g', 0) != TEXT_NOT_FOUND;
    }
    return is_global ? v : throw_type_error(iso, "%s", message);
}

// Gives a hole if `pattern` has no such method.
static ALWAYS_INLINE Value call_protocol(Isolate *iso, const Protocol *protocol, Value pattern, Value subject,
                                         Value extra)
{
    Value words[] = {VALUE_UNDEFINED, VALUE_UNDEFINED, pattern, subject, extra};
    Args args = {words + ARGS_HEADER_WORDS, protocol->argument_count};
    if (as_untouched_regexp(iso, pattern) && is_string(subject))
        return protocol->builtin(iso, pattern, args);
    args.items[ARGS_CALLEE] = TRY(get_method(iso, pattern, atom_key(protocol->symbol)));
    return is_undefined(args.items[ARGS_CALLEE]) ? VALUE_HOLE : call_in_place(iso, args);
}

// Gives a hole if the method has to do the work itself.
static ALWAYS_INLINE Value delegate(Isolate *iso, const Protocol *protocol, Value receiver, Args args)
{
    if (is_nullish(receiver))
        return throw_nullish_string_receiver(iso, args);
    if (!is_object(arg(args, 0)))
        return VALUE_HOLE;
    if (protocol->non_global_message)
        TRY(require_global(iso, arg(args, 0), protocol->non_global_message));
    return call_protocol(iso, protocol, arg(args, 0), receiver, arg(args, 1));
}

static ALWAYS_INLINE Value delegate_or_make_regexp(Isolate *iso, const Protocol *protocol, Value receiver,
                                                   Args args)
{
    Value result = delegate(iso, protocol, receiver, args);
    if (!is_hole(result))
        return result;
    Value subject = from_cell(THIS_STRING());
    Value regexp = TRY(regexp_create(iso, arg(args, 0), protocol->non_global_message ? REGEXP_GLOBAL : 0));
    result = call_protocol(iso, protocol, regexp, subject, VALUE_UNDEFINED);
    return is_hole(result) ? throw_not_callable(iso, VALUE_UNDEFINED) : result;
}

// #sec-string.prototype.match
Value string_match(Isolate *iso, Value receiver, Args args)
{
    return delegate_or_make_regexp(iso, &match_protocol, receiver, args);
}

// #sec-string.prototype.matchall
Value string_match_all(Isolate *iso, Value receiver, Args args)
{
    return delegate_or_make_regexp(iso, &match_all_protocol, receiver, args);
}

// #sec-string.prototype.search
Value string_search(Isolate *iso, Value receiver, Args args)
{
    return delegate_or_make_regexp(iso, &search_protocol, receiver, args);
}

// #sec-string.prototype.replace, #sec-string.prototype.replaceall
Value string_replace(Isolate *iso, Value receiver, Args args)
{
    bool replaces_all = callee_variant(args);
    Value result = delegate(iso, replaces_all ? &replace_all_protocol : &replace_protocol, receiver, args);
    if (!is_hole(result))
        return result;
    String *subject = THIS_STRING();
    Text text = flat_text(subject), wanted = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    Replacement replacement;
    TRY(replacement_start(iso, &replacement, subject, arg(args, 1)));
    for (int32_t start = 0;
         (uint32_t)start <= text.length &&
         (start = as_int(TRY(find_text(iso, text, wanted, (uint32_t)start)))) != TEXT_NOT_FOUND;
         start += (int32_t)MAX(wanted.length, 1)) {
        int32_t bounds[] = {start, start + (int32_t)wanted.length};
        TRY(replacement_add(&replacement, &(ReplacedMatch){(uint32_t)start, 1, .bounds = bounds,
                                                           .named_groups = VALUE_UNDEFINED}));
        if (!replaces_all)
            break;
    }
    return replacement_finish(&replacement);
}

static Value split_into_units(Isolate *iso, Text text, uint32_t limit)
{
    Object *parts = array_new(iso);
    TRY(array_append_code_units(iso, parts, text_slice(text, 0, MIN(text.length, limit))));
    return from_cell(parts);
}

// #sec-string.prototype.split
Value string_split(Isolate *iso, Value receiver, Args args)
{
    Value result = delegate(iso, &split_protocol, receiver, args);
    if (!is_hole(result))
        return result;
    String *subject = THIS_STRING();
    uint32_t limit = is_undefined(arg(args, 1)) ? UINT32_MAX : TRY_INDEX(to_int32(iso, arg(args, 1)));
    Text text = flat_text(subject), separator = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    if (separator.length == 0)
        return split_into_units(iso, text, limit);
    Object *parts = array_new(iso);
    for (uint32_t start = 0; start <= text.length && array_length(parts) < limit;) {
        TRY(poll_interrupts(iso));
        int32_t found =
            is_undefined(arg(args, 0)) ? TEXT_NOT_FOUND : as_int(TRY(find_text(iso, text, separator, start)));
        uint32_t end = found == TEXT_NOT_FOUND ? text.length : (uint32_t)found;
        TRY(array_append(iso, parts, TRY(string_slice(iso, subject, start, end))));
        start = end + separator.length;
    }
    return from_cell(parts);
}
