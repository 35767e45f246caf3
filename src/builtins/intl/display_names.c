// display_names.c: Intl.DisplayNames.
#include "builtins/intl/number.h"

#define TYPES "language region script currency calendar dateTimeField"
#define FALLBACKS "none code"
#define LANGUAGE_DISPLAYS "standard dialect"
enum { TYPE_LANGUAGE, TYPE_REGION, TYPE_SCRIPT, TYPE_CURRENCY, TYPE_CALENDAR, TYPE_FIELD };

// #sec-Intl.DisplayNames
static Value display_names_constructor(Isolate *iso, Value receiver, Args args)
{
    DisplayNames *names = as_pointer(TRY(service_object_new(iso, SERVICE_DisplayNames, args)));
    Options options;
    TRY(negotiate(iso, SERVICE_DisplayNames, args, "Intl.DisplayNames", &names->base, &options));
    names->style = TRY_CHOICE(iso, options, ATOM_style, WIDTHS, WIDTH_LONG);
    int type = TRY_CHOICE(iso, options, ATOM_type, TYPES, NO_CHOICE);
    if (type == NO_CHOICE)
        return throw_type_error(iso, "Intl.DisplayNames requires the option type");
    names->type = (uint8_t)type;
    names->fallback = TRY_CHOICE(iso, options, ATOM_fallback, FALLBACKS, true);
    names->language_display = TRY_CHOICE(iso, options, ATOM_languageDisplay, LANGUAGE_DISPLAYS, true);
    STORE(iso, names, base.resource,
          TRY_RESOURCE(iso, ICU_DISPLAY_NAMES, names->base.locale->icu_id, ascii_text(""),
                       VARIANT_PAIR(names->style != WIDTH_LONG, names->language_display)));
    return from_cell(names);
}

// #sec-canonicalcodefordisplaynames, for the types that are parts of a language tag.
static bool canonicalize_code(int type, Text text, TagText *code, TagText *for_icu)
{
    TagText lower;
    LanguageTag tag = {0};
    if (!tag_from_text(&lower, text))
        return false;
    if (type == TYPE_CALENDAR) {
        const char *legacy = icu.uloc_toLegacyType("calendar", lower.chars);
        *code = lower;
        tag_append(for_icu, ascii_text(legacy ? legacy : lower.chars));
        return is_keyword_value(tag_text(&lower));
    }
    if (type == TYPE_REGION && is_region_subtag(tag_text(&lower)))
        SET_SUBTAG(tag.id.region, tag_text(&lower));
    else if (type == TYPE_SCRIPT && is_script_subtag(tag_text(&lower)))
        SET_SUBTAG(tag.id.script, tag_text(&lower));
    else if (type == TYPE_LANGUAGE && parse_language_tag(text, &tag) && !tag.extensions.length)
        canonicalize_tag(&tag);
    else
        return false;
    print_language_tag(&tag, code);
    *for_icu = *code;
    if (type == TYPE_LANGUAGE)
        to_icu_locale(&tag, for_icu);
    return true;
}

// ICU reports that it has no name as a bad argument.
static int32_t write_name(const ULocaleDisplayNames *names, int type, const char *code, UChar *buffer,
                          int32_t capacity, UErrorCode *status)
{
    int32_t length = type == TYPE_LANGUAGE ? icu.uldn_localeDisplayName(names, code, buffer, capacity, status)
                     : type == TYPE_REGION ? icu.uldn_regionDisplayName(names, code, buffer, capacity, status)
                     : type == TYPE_SCRIPT
                         ? icu.uldn_scriptDisplayName(names, code, buffer, capacity, status)
                         : icu.uldn_keyValueDisplayName(names, "calendar", code, buffer, capacity, status);
    if (*status != U_ILLEGAL_ARGUMENT_ERROR)
        return length;
    *status = U_ZERO_ERROR;
    return 0;
}

// These give the empty string where there is no name.

static Value name_of_subtag(Isolate *iso, const DisplayNames *names, Text text, TagText *code)
{
    TagText for_icu = {0};
    if (!canonicalize_code(names->type, text, code, &for_icu))
        return throw_range_error(iso, "Invalid %T code : %T", choice_text(TYPES, names->type), text);
    const ULocaleDisplayNames *handle = TRY_HANDLE(iso, names->base.resource);
    return ICU_STRING(iso, write_name(handle, names->type, for_icu.chars, buffer, capacity, &status));
}

static Value name_of_currency(Isolate *iso, const DisplayNames *names, Text text, TagText *code)
{
    static const uint8_t styles[] = {UCURR_LONG_NAME, UCURR_SYMBOL_NAME, UCURR_NARROW_SYMBOL_NAME};
    TRY(read_currency_code(iso, text, code->chars));
    code->length = text.length;
    UChar wide[] = {(UChar)code->chars[0], (UChar)code->chars[1], (UChar)code->chars[2], 0};
    TagText locale = terminated(names->base.locale->icu_id);
    UErrorCode status = U_ZERO_ERROR;
    int32_t length;
    const UChar *name = icu.ucurr_getName(wide, locale.chars, styles[names->style], NULL, &length, &status);
    TRY(check_icu(iso, status));
    return string_from_text(iso, text_utf16(name, name == wide ? 0 : (size_t)length));
}

static Value name_of_field(Isolate *iso, const DisplayNames *names, Text text)
{
    static const uint8_t fields[] = {UDATPG_ERA_FIELD,    UDATPG_YEAR_FIELD,         UDATPG_QUARTER_FIELD,
                                     UDATPG_MONTH_FIELD,  UDATPG_WEEK_OF_YEAR_FIELD, UDATPG_WEEKDAY_FIELD,
                                     UDATPG_DAY_FIELD,    UDATPG_DAYPERIOD_FIELD,    UDATPG_HOUR_FIELD,
                                     UDATPG_MINUTE_FIELD, UDATPG_SECOND_FIELD,       UDATPG_ZONE_FIELD};
    int index = find_choice(
        "era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName", text);
    if (index == NO_CHOICE)
        return throw_range_error(iso, "Invalid dateTimeField code : %T", text);
    const UDateTimePatternGenerator *generator = TRY_HANDLE(
        iso, TRY_RESOURCE(iso, ICU_PATTERN_GENERATOR, names->base.locale->icu_id, ascii_text(""), 0));
    return ICU_STRING(iso, icu.udatpg_getFieldDisplayName(generator, fields[index], names->style, buffer,
                                                          capacity, &status));
}

static Value display_names_of(Isolate *iso, Value receiver, Args args)
{
    const DisplayNames *names = THIS_INTL(DisplayNames);
    Text text = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    TagText code = {0};
    Value name = TRY(names->type == TYPE_FIELD      ? name_of_field(iso, names, text)
                     : names->type == TYPE_CURRENCY ? name_of_currency(iso, names, text, &code)
                                                    : name_of_subtag(iso, names, text, &code));
    if (string_length(as_string(name)))
        return name;
    return names->fallback ? string_from_text(iso, tag_text(&code)) : VALUE_UNDEFINED;
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const DisplayNames *names = THIS_INTL(DisplayNames);
    Object *resolved = resolved_options_new(iso, &names->base);
    TRY(put_choice(iso, resolved, ATOM_style, WIDTHS, names->style));
    TRY(put_choice(iso, resolved, ATOM_type, TYPES, names->type));
    TRY(put_choice(iso, resolved, ATOM_fallback, FALLBACKS, names->fallback));
    if (names->type == TYPE_LANGUAGE)
        TRY(put_choice(iso, resolved, ATOM_languageDisplay, LANGUAGE_DISPLAYS, names->language_display));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(DisplayNames),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD(ATOM_of, display_names_of, 1),
    TO_STRING_TAG(ATOM_Intl_DisplayNames),
};

DEFINE_SERVICE(DisplayNames, display_names_constructor, 2);
const ClassInfo DisplayNames_class = SERVICE_CLASS(DisplayNames, base.bound_function);
