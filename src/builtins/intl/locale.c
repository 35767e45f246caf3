// locale.c: Intl.Locale, which keeps only its tag. What it knows of a region is in locale_info.c.
#include "base/text_search.h"
#include "builtins/intl/locale_info.h"

typedef enum { PIECE_LANGUAGE, PIECE_SCRIPT, PIECE_REGION, PIECE_VARIANTS, PIECE_BASE_NAME } Piece;

static bool replace_piece(LanguageId *id, Piece piece, Text text)
{
    switch (piece) {
    case PIECE_LANGUAGE: return SET_SUBTAG(id->language, text), is_language_subtag(text);
    case PIECE_SCRIPT: return SET_SUBTAG(id->script, text), is_script_subtag(text);
    case PIECE_REGION: return SET_SUBTAG(id->region, text), is_region_subtag(text);
    default: return take_variants(&text, &id->variants) && !text.length;
    }
}

// #sec-updatelanguageid
static Value update_language_id(Isolate *iso, Options options, LanguageId *id)
{
    static const uint16_t names[] = {ATOM_language, ATOM_script, ATOM_region, ATOM_variants};
    for (Piece piece = 0; piece < ARRAY_LENGTH(names); piece++) {
        Value value = TRY(string_option(iso, options, names[piece]));
        TagText lower;
        if (!is_undefined(value) && !(tag_from_text(&lower, flat_text(as_string(value))) &&
                                      replace_piece(id, piece, tag_text(&lower))))
            return throw_range_error(iso, "Invalid %K : %V", atom_key(names[piece]), value);
    }
    return VALUE_UNDEFINED;
}

static Value apply_options(Isolate *iso, Options options, String *string)
{
    LanguageTag tag;
    reparse_tag(string, &tag);
    TRY(update_language_id(iso, options, &tag.id));
    for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++) {
        Value value = TRY(read_keyword_option(iso, options, keyword));
        if (is_hole(value))
            continue;
        if (tag.extensions.length + string_length(as_string(value)) > MAX_LANGUAGE_TAG_LENGTH)
            return throw_range_error(iso, "Invalid %K : %V", atom_key(keyword_option_name(keyword)), value);
        add_keyword(&tag, keyword_key(keyword), flat_text(as_string(value)));
    }
    return canonical_tag_string(iso, TRY_TEXT(iso, tag_to_string(iso, &tag)));
}

// #sec-Intl.Locale
static Value locale_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "Intl.Locale")), tag = arg(args, 0);
    Locale *locale =
        as_pointer(TRY(create_from_constructor(iso, new_target, CLASS_Locale, INTRINSIC_LocalePrototype)));
    if (!is_string(tag) && !is_object(tag))
        return throw_type_error(iso, "First argument to Intl.Locale constructor can't be empty or missing");
    const Locale *model = as_object_of(tag, CLASS_Locale);
    Text text = model ? flat_text(model->tag) : TRY_TEXT(iso, to_string(iso, tag));
    Options options;
    TRY(coerce_options(iso, arg(args, 1), "Intl.Locale", &options));
    tag = TRY(canonical_tag_string(iso, text));
    STORE(iso, locale, tag,
          as_string(options.object ? TRY(apply_options(iso, options, as_string(tag))) : tag));
    return from_cell(locale);
}

static Value locale_to_string(Isolate *iso, Value receiver, Args args)
{
    return from_cell(((Locale *)THIS_INTL(Locale))->tag);
}

static Value parse_receiver(Isolate *iso, Value receiver, Args args, LanguageTag *tag)
{
    reparse_tag(((Locale *)THIS_INTL(Locale))->tag, tag);
    return VALUE_UNDEFINED;
}

// Its variant says whether it adds them.
static Value locale_change_likely_subtags(Isolate *iso, Value receiver, Args args)
{
    LanguageTag tag;
    TRY(parse_receiver(iso, receiver, args, &tag));
    (callee_variant(args) ? add_likely_subtags : remove_likely_subtags)(&tag.id);
    Locale *locale = builtin_object_new(iso, CLASS_Locale, INTRINSIC_LocalePrototype);
    STORE(iso, locale, tag,
          as_string(TRY(canonical_tag_string(iso, TRY_TEXT(iso, tag_to_string(iso, &tag))))));
    return from_cell(locale);
}

static Value locale_piece(Isolate *iso, Value receiver, Args args)
{
    LanguageTag tag;
    TRY(parse_receiver(iso, receiver, args, &tag));
    LanguageId only = {0};
    switch ((Piece)callee_variant(args)) {
    case PIECE_LANGUAGE: SET_SUBTAG(only.language, ascii_text(tag.id.language)); break;
    case PIECE_SCRIPT: SET_SUBTAG(only.script, ascii_text(tag.id.script)); break;
    case PIECE_REGION: SET_SUBTAG(only.region, ascii_text(tag.id.region)); break;
    case PIECE_VARIANTS: only.variants = tag.id.variants; break;
    case PIECE_BASE_NAME: only = tag.id; break;
    }
    TagText text = {0};
    print_language_id(&only, true, &text);
    return text.length ? string_from_text(iso, tag_text(&text)) : VALUE_UNDEFINED;
}

static Value locale_keyword(Isolate *iso, Value receiver, Args args)
{
    LanguageTag tag;
    TRY(parse_receiver(iso, receiver, args, &tag));
    Text value;
    bool is_present = find_keyword(&tag, keyword_key(callee_variant(args)), &value);
    if (callee_variant(args) == KEYWORD_NUMERIC)
        return from_bool(is_present && !value.length);
    return is_present ? string_from_text(iso, value) : VALUE_UNDEFINED;
}

static Value locale_get_info(Isolate *iso, Value receiver, Args args)
{
    return locale_info(iso, ((Locale *)THIS_INTL(Locale))->tag, callee_variant(args));
}

static const PropertySpec constructor_properties[] = {PROTOTYPE(Locale)};
static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Locale),
    METHOD(ATOM_toString, locale_to_string, 0),
    METHOD_VARIANT(ATOM_maximize, locale_change_likely_subtags, 0, true),
    METHOD_VARIANT(ATOM_minimize, locale_change_likely_subtags, 0, false),
    ACCESSOR_VARIANT(ATOM_language, locale_piece, NULL, PIECE_LANGUAGE),
    ACCESSOR_VARIANT(ATOM_script, locale_piece, NULL, PIECE_SCRIPT),
    ACCESSOR_VARIANT(ATOM_region, locale_piece, NULL, PIECE_REGION),
    ACCESSOR_VARIANT(ATOM_variants, locale_piece, NULL, PIECE_VARIANTS),
    ACCESSOR_VARIANT(ATOM_baseName, locale_piece, NULL, PIECE_BASE_NAME),
    ACCESSOR_VARIANT(ATOM_calendar, locale_keyword, NULL, KEYWORD_CALENDAR),
    ACCESSOR_VARIANT(ATOM_caseFirst, locale_keyword, NULL, KEYWORD_CASE_FIRST),
    ACCESSOR_VARIANT(ATOM_collation, locale_keyword, NULL, KEYWORD_COLLATION),
    ACCESSOR_VARIANT(ATOM_firstDayOfWeek, locale_keyword, NULL, KEYWORD_FIRST_DAY),
    ACCESSOR_VARIANT(ATOM_hourCycle, locale_keyword, NULL, KEYWORD_HOUR_CYCLE),
    ACCESSOR_VARIANT(ATOM_numeric, locale_keyword, NULL, KEYWORD_NUMERIC),
    ACCESSOR_VARIANT(ATOM_numberingSystem, locale_keyword, NULL, KEYWORD_NUMBERING_SYSTEM),
    METHOD_VARIANT(ATOM_getCalendars, locale_get_info, 0, INFO_CALENDARS),
    METHOD_VARIANT(ATOM_getCollations, locale_get_info, 0, INFO_COLLATIONS),
    METHOD_VARIANT(ATOM_getHourCycles, locale_get_info, 0, INFO_HOUR_CYCLES),
    METHOD_VARIANT(ATOM_getNumberingSystems, locale_get_info, 0, INFO_NUMBERING_SYSTEMS),
    METHOD_VARIANT(ATOM_getTimeZones, locale_get_info, 0, INFO_TIME_ZONES),
    METHOD_VARIANT(ATOM_getTextInfo, locale_get_info, 0, INFO_TEXT),
    METHOD_VARIANT(ATOM_getWeekInfo, locale_get_info, 0, INFO_WEEK),
    TO_STRING_TAG(ATOM_Intl_Locale),
};

const IntrinsicSpec Locale_spec = {PROPERTIES(constructor_properties),
                                   AS_CONSTRUCTOR(ATOM_Locale, locale_constructor, 1)};
const IntrinsicSpec LocalePrototype_spec = {PROPERTIES(prototype_properties)};
const ClassInfo Locale_class = {.size = sizeof(Locale), .gc.references = REFERENCES(Locale, tag, tag)};
