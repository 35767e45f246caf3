// regexp.c: the RegExp constructor with its legacy statics, and the prototype's accessors.
#include "builtins/regexp/regexp.h"

#include "base/text_search.h"

// What the legacy statics give, besides the groups 0 to 9.
enum { STATIC_INPUT = 10, STATIC_LAST_GROUP, STATIC_BEFORE, STATIC_AFTER };

// In the order of the flags' bits.
static const uint16_t flag_names[] = {ATOM_hasIndices, ATOM_global,  ATOM_ignoreCase,  ATOM_multiline,
                                      ATOM_dotAll,     ATOM_unicode, ATOM_unicodeSets, ATOM_sticky};

Value is_regexp(Isolate *iso, Value v)
{
    if (!is_object(v) || as_untouched_regexp(iso, v))
        return from_bool(is_object(v));
    Value matcher = TRY(object_get(iso, as_object(v), SYMBOL_KEY(match)));
    return from_bool(is_undefined(matcher) ? is_object_of(v, CLASS_RegExp) : to_boolean(matcher));
}

static Value to_source(Isolate *iso, Value v)
{
    return is_undefined(v) ? ATOM_STRING(empty) : to_string(iso, v);
}

Value regexp_create(Isolate *iso, Value source, RegExpFlags flags)
{
    Value pattern = TRY(pattern_from_source(iso, as_string(TRY(to_source(iso, source))), flags));
    return from_cell(regexp_object_new(iso, as_pointer(pattern)));
}

// The part of #sec-regexpinitialize that gives a Pattern.
static Value to_pattern(Isolate *iso, Value source, Value flags)
{
    String *text = as_string(TRY(to_source(iso, source)));
    return pattern_from_source(
        iso, text, (RegExpFlags)as_int(TRY(regexp_flags_from_string(iso, to_source(iso, flags)))));
}

// #sec-regexp-pattern-flags
static Value regexp_constructor(Isolate *iso, Value receiver, Args args)
{
    Value source = arg(args, 0), flags = arg(args, 1), callee = from_cell(args_callee(args));
    Value new_target = args_new_target(args);
    bool source_is_regexp = TRY_BOOL(is_regexp(iso, source));
    if (is_undefined(new_target)) {
        new_target = callee;
        if (source_is_regexp && is_undefined(flags) &&
            same_bits(TRY(get_property(iso, source, KEY(constructor))), callee))
            return source;
    }
    Pattern *pattern = NULL;
    RegExpObject *model = as_object_of(source, CLASS_RegExp);
    if (model) {
        pattern = is_undefined(flags) ? model->pattern : NULL;
        source = from_cell(model->pattern->source);
    } else if (source_is_regexp) {
        source = TRY(get_property(iso, arg(args, 0), KEY(source)));
        flags = is_undefined(flags) ? TRY(get_property(iso, arg(args, 0), KEY(flags))) : flags;
    }
    Value prototype = same_bits(new_target, callee)
                          ? VALUE_HOLE
                          : TRY(get_prototype_from_constructor(iso, new_target, INTRINSIC_RegExpPrototype));
    pattern = pattern ? pattern : as_pointer(TRY(to_pattern(iso, source, flags)));
    return from_cell(is_hole(prototype) ? regexp_object_new(iso, pattern)
                                        : regexp_subclass_object_new(iso, as_object(prototype), pattern));
}

// #sec-regexp.prototype.compile
static Value regexp_compile_again(Isolate *iso, Value receiver, Args args)
{
    RegExpObject *regexp = THIS_OF(RegExp, "RegExp.prototype.compile"),
                 *model = as_object_of(arg(args, 0), CLASS_RegExp);
    if (regexp->legacy_realm != iso->realm)
        return throw_incompatible_receiver(iso, "RegExp.prototype.compile", receiver);
    if (model && !is_undefined(arg(args, 1)))
        return throw_type_error(iso, "Cannot supply flags when constructing one RegExp from another");
    STORE(iso, regexp, pattern,
          model ? model->pattern : as_pointer(TRY(to_pattern(iso, arg(args, 0), arg(args, 1)))));
    TRY(regexp_set_last_index(iso, &regexp->object, from_int(0)));
    return receiver;
}

static Value throw_wrong_getter_receiver(Isolate *iso, Atom name, Value receiver)
{
    if (name != ATOM_flags)
        return throw_type_error(iso, "RegExp.prototype.%K getter called on non-RegExp object",
                                atom_key(name));
    return throw_type_error(iso, "RegExp.prototype.%K getter called on non-object %V", atom_key(name),
                            receiver);
}

static bool is_regexp_prototype(Isolate *iso, Value v)
{
    return is_object(v) && is_intrinsic(iso, as_object(v), INTRINSIC_RegExpPrototype);
}

// #sec-regexphasflag
static Value regexp_has_flag(Isolate *iso, Value receiver, Args args)
{
    RegExpFlags flag = (RegExpFlags)callee_variant(args);
    RegExpObject *regexp = as_object_of(receiver, CLASS_RegExp);
    if (regexp)
        return from_bool(pattern_flags(regexp->pattern) & flag);
    return is_regexp_prototype(iso, receiver)
               ? VALUE_UNDEFINED
               : throw_wrong_getter_receiver(iso, flag_names[__builtin_ctz(flag)], receiver);
}

// #sec-get-regexp.prototype.flags
static Value regexp_flags(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(receiver))
        return throw_wrong_getter_receiver(iso, ATOM_flags, receiver);
    RegExpObject *untouched = as_untouched_regexp(iso, receiver);
    RegExpFlags flags = untouched ? pattern_flags(untouched->pattern) : 0;
    for (size_t i = 0; !untouched && i < ARRAY_LENGTH(flag_names); i++)
        flags |= (RegExpFlags)(to_boolean(TRY(get_property(iso, receiver, atom_key(flag_names[i])))) << i);
    char letters[sizeof REGEXP_FLAG_LETTERS];
    regexp_spell_flags(flags, letters);
    return string_from_ascii(iso, letters);
}

Value regexp_read_flags(Isolate *iso, Object *regexp, Value *string)
{
    RegExpObject *untouched = as_untouched_regexp(iso, from_cell(regexp));
    if (untouched && !string)
        return from_int(pattern_flags(untouched->pattern));
    Value letters = TRY(to_flat_string(iso, TRY(object_get(iso, regexp, KEY(flags)))));
    int32_t flags = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(flag_names); i++)
        flags |= (text_find_unit(flat_text(as_string(letters)), REGEXP_FLAG_LETTERS[i], 0) != TEXT_NOT_FOUND)
                 << i;
    if (string)
        *string = letters;
    return from_int(flags);
}

// #sec-get-regexp.prototype.source
static Value regexp_source(Isolate *iso, Value receiver, Args args)
{
    if (is_regexp_prototype(iso, receiver))
        return regexp_escape_source(iso, as_string(ATOM_STRING(empty)));
    RegExpObject *regexp = as_object_of(receiver, CLASS_RegExp);
    if (!regexp)
        return throw_wrong_getter_receiver(iso, ATOM_source, receiver);
    Pattern *pattern = regexp->pattern;
    if (!pattern->escaped_source)
        STORE(iso, pattern, escaped_source, as_string(TRY(regexp_escape_source(iso, pattern->source))));
    return from_cell(pattern->escaped_source);
}

// #sec-regexp.prototype.tostring
static Value regexp_to_string(Isolate *iso, Value receiver, Args args)
{
    Object *regexp = THIS_OBJECT("RegExp.prototype.toString");
    StringBuilder out = {.iso = iso};
    builder_append_unit(&out, '/');
    builder_append_string(&out, as_string(TRY(to_string(iso, TRY(object_get(iso, regexp, KEY(source)))))));
    builder_append_unit(&out, '/');
    builder_append_string(&out, as_string(TRY(to_string(iso, TRY(object_get(iso, regexp, KEY(flags)))))));
    return builder_finish(&out);
}

static Value require_regexp_constructor(Isolate *iso, Value receiver, Args args)
{
    if (is_object(receiver) && is_intrinsic(iso, as_object(receiver), INTRINSIC_RegExp))
        return receiver;
    return throw_type_error(iso, "RegExp.%V accessed on incompatible receiver %V", callee_name(args),
                            receiver);
}

static Value get_legacy_static(Isolate *iso, Value receiver, Args args)
{
    TRY(require_regexp_constructor(iso, receiver, args));
    LastMatch *last = last_match(iso);
    const int32_t *bounds = last_match_bounds(iso);
    int32_t group = callee_variant(args), group_count = as_int(last->group_count);
    switch (group) {
    case STATIC_INPUT: return last->input;
    case STATIC_BEFORE: return string_slice(iso, last->subject, 0, (uint32_t)bounds[0]);
    case STATIC_AFTER:
        return string_slice(iso, last->subject, (uint32_t)bounds[1], string_length(last->subject));
    case STATIC_LAST_GROUP: group = MAX(group_count - 1, 1); break;
    }
    return group < group_count && bounds[2 * group] >= 0
               ? group_value(iso, last->subject, bounds, (uint32_t)group)
               : ATOM_STRING(empty);
}

static Value set_legacy_input(Isolate *iso, Value receiver, Args args)
{
    TRY(require_regexp_constructor(iso, receiver, args));
    STORE(iso, last_match(iso), input, TRY(to_string(iso, arg(args, 0))));
    return VALUE_UNDEFINED;
}

#define LEGACY_STATIC(name, what) ACCESSOR_VARIANT(ATOM_##name, get_legacy_static, NULL, what)
#define FLAG(name, flag) ACCESSOR_VARIANT(ATOM_##name, regexp_has_flag, NULL, flag)

static const PropertySpec constructor_properties[] = {
    PROTOTYPE(RegExp),
    ACCESSOR_VARIANT(ATOM_input, get_legacy_static, set_legacy_input, STATIC_INPUT),
    ACCESSOR_VARIANT(ATOM_dollar_input, get_legacy_static, set_legacy_input, STATIC_INPUT),
    LEGACY_STATIC(lastMatch, 0),
    LEGACY_STATIC(dollar_match, 0),
    LEGACY_STATIC(lastParen, STATIC_LAST_GROUP),
    LEGACY_STATIC(dollar_plus, STATIC_LAST_GROUP),
    LEGACY_STATIC(leftContext, STATIC_BEFORE),
    LEGACY_STATIC(dollar_before, STATIC_BEFORE),
    LEGACY_STATIC(rightContext, STATIC_AFTER),
    LEGACY_STATIC(dollar_after, STATIC_AFTER),
    LEGACY_STATIC(dollar1, 1),
    LEGACY_STATIC(dollar2, 2),
    LEGACY_STATIC(dollar3, 3),
    LEGACY_STATIC(dollar4, 4),
    LEGACY_STATIC(dollar5, 5),
    LEGACY_STATIC(dollar6, 6),
    LEGACY_STATIC(dollar7, 7),
    LEGACY_STATIC(dollar8, 8),
    LEGACY_STATIC(dollar9, 9),
    METHOD(ATOM_escape, regexp_escape, 1),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(RegExp),
    METHOD(ATOM_exec, regexp_prototype_exec, 1),
    FLAG(dotAll, REGEXP_DOT_ALL),
    GETTER(ATOM_flags, regexp_flags),
    FLAG(global, REGEXP_GLOBAL),
    FLAG(hasIndices, REGEXP_HAS_INDICES),
    FLAG(ignoreCase, REGEXP_IGNORE_CASE),
    FLAG(multiline, REGEXP_MULTILINE),
    GETTER(ATOM_source, regexp_source),
    FLAG(sticky, REGEXP_STICKY),
    FLAG(unicode, REGEXP_UNICODE),
    FLAG(unicodeSets, REGEXP_UNICODE_SETS),
    METHOD(ATOM_compile, regexp_compile_again, 2),
    METHOD(ATOM_toString, regexp_to_string, 0),
    METHOD(ATOM_test, regexp_prototype_test, 1),
    METHOD(SYM_match, regexp_prototype_match, 1),
    METHOD(SYM_matchAll, regexp_prototype_match_all, 1),
    METHOD(SYM_replace, regexp_prototype_replace, 2),
    METHOD(SYM_search, regexp_prototype_search, 1),
    METHOD(SYM_split, regexp_prototype_split, 2),
};

const IntrinsicSpec RegExp_spec = {AS_CONSTRUCTOR(ATOM_RegExp, regexp_constructor, 2),
                                   PROPERTIES(constructor_properties)};
const IntrinsicSpec RegExpPrototype_spec = {PROPERTIES(prototype_properties)};
