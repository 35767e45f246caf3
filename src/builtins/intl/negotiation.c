// negotiation.c: picks the locale that a formatter uses from those that a script asks for.
//
// Both matchers look for the longest prefix of a tag that has data, as in V8.
#include "base/text_search.h"
#include "builtins/intl/locale_methods.h"
#include "builtins/intl/service.h"

// The keywords that each service follows, in the order in which it reads their options.
static const struct {
    uint8_t count, keywords[3];
} relevant[] = {
    [SERVICE_DateTimeFormat] = {3, {KEYWORD_CALENDAR, KEYWORD_NUMBERING_SYSTEM, KEYWORD_HOUR_CYCLE}},
    [SERVICE_NumberFormat] = {1, {KEYWORD_NUMBERING_SYSTEM}},
    [SERVICE_Collator] = {3, {KEYWORD_COLLATION, KEYWORD_NUMERIC, KEYWORD_CASE_FIRST}},
    [SERVICE_RelativeTimeFormat] = {1, {KEYWORD_NUMBERING_SYSTEM}},
    [SERVICE_DurationFormat] = {1, {KEYWORD_NUMBERING_SYSTEM}},
};

static Value canonical_list_item(Isolate *iso, Value item)
{
    const Locale *locale = as_object_of(item, CLASS_Locale);
    if (locale)
        return from_cell(locale->tag);
    if (!is_string(item) && !is_object(item))
        return throw_type_error(iso, "Language ID should be string or object.");
    return canonical_tag_string(iso, TRY_TEXT(iso, to_string(iso, item)));
}

Value canonicalize_locale_list(Isolate *iso, Value locales, ValueList *list)
{
    if (is_undefined(locales))
        return VALUE_UNDEFINED;
    if (is_string(locales) || is_object_of(locales, CLASS_Locale))
        return value_list_push(iso, list, TRY(canonical_list_item(iso, locales)));
    Object *o = as_object(TRY(to_object(iso, locales))), *seen = object_new_dictionary(iso);
    for (uint64_t k = 0, length = TRY_LENGTH(length_of_array_like(iso, o)); k < length; k++) {
        TRY(poll_interrupts(iso));
        if (!TRY_BOOL(has_index(iso, o, k)))
            continue;
        Value tag = TRY(canonical_list_item(iso, TRY(get_index(iso, o, k))));
        if (shape_find(seen->shape, key_from_word(tag)) != NOT_FOUND)
            continue;
        TRY(object_add_property(iso, seen, key_from_word(tag), VALUE_TRUE, ALL_ATTRIBUTES));
        TRY(value_list_push(iso, list, tag));
    }
    return VALUE_UNDEFINED;
}

static bool has_locale_data(const char *id)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close)
    UEnumeration *ids = icu.uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES, &status);
    for (const char *next; (next = icu.uenum_next(ids, NULL, &status));)
        if (!strcmp(next, id))
            return true;
    return false;
}

static bool has_collation_data(const char *id)
{
    for (int32_t i = icu.ucol_countAvailable(); i--;)
        if (!strcmp(icu.ucol_getAvailable(i), id))
            return true;
    return false;
}

static bool is_available(Service service, const char *id)
{
    if (service == SERVICE_PluralRules) {
        CLOSED(ures_close) UResourceBundle *rules = open_data(NULL, "plurals", "locales", id, NULL);
        return rules;
    }
    return service == SERVICE_Collator ? has_collation_data(id) : has_locale_data(id);
}

// A locale with a script is also available without it.
static bool is_available_in_some_script(Service service, const LanguageId *id)
{
    LanguageTag tag = {.id = *id};
    for (bool is_likely = false;; is_likely = true) {
        TagText name;
        to_icu_locale(&tag, &name);
        if (is_available(service, name.chars))
            return true;
        if (is_likely || id->script[0] || !id->region[0] || !strcmp(id->language, "und"))
            return false;
        add_likely_subtags(&tag.id);
    }
}

static Value find_match(Service service, const String *string)
{
    LanguageTag tag;
    reparse_tag(string, &tag);
    LanguageId *id = &tag.id;
    // No locale with data has more than one variant.
    Text variants = tag_text(&id->variants);
    id->variants.length = take_subtag(&variants).length;
    while (!is_available_in_some_script(service, id)) {
        if (id->variants.length)
            id->variants = (TagText){0};
        else if (id->region[0] || id->script[0])
            *(id->region[0] ? id->region : id->script) = '\0';
        else
            return from_int(0);
    }
    TagText prefix = {0};
    print_language_id(id, true, &prefix);
    return from_int((int32_t)prefix.length);
}

Value match_locale(Isolate *iso, Service service, String *tag)
{
    return CACHED(iso, cache_key(iso, "match %d %T", service, flat_text(tag)), find_match(service, tag));
}

static Value find_default_locale(Isolate *iso)
{
    TagText name = {0};
    if (is_hole(iso->roots[ROOT_host_locale]))
        icu.uloc_toLanguageTag(icu.uloc_getDefault(), name.chars, ULOC_FULLNAME_CAPACITY, false,
                               &(UErrorCode){U_ZERO_ERROR});
    else
        name = terminated(as_string(iso->roots[ROOT_host_locale]));
    LanguageTag tag;
    Text variant;
    // ICU calls the C locale en-US-u-va-posix, and sorts by code point in it.
    if (parse_language_tag(ascii_text(name.chars), &tag) && !find_keyword(&tag, "va", &variant)) {
        canonicalize_tag(&tag);
        String *string = as_string(TRY(tag_to_string(iso, &tag)));
        if (as_int(TRY(match_locale(iso, SERVICE_NumberFormat, string))))
            return from_cell(string);
    }
    return intern_text(iso, ascii_text("en-US"));
}

Value default_locale(Isolate *iso)
{
    if (!icu_is_available())
        return VALUE_HOLE;
    IntlCache *cache = intl_cache(iso);
    if (is_hole(cache->default_locale))
        STORE(iso, cache, default_locale, TRY(find_default_locale(iso)));
    return cache->default_locale;
}

Value begin_request(Isolate *iso, Service service, Args args, const char *method, Request *request)
{
    *request = (Request){.service = service};
    TRY(canonicalize_locale_list(iso, arg(args, 0), &request->locales));
    // The older constructors take primitives as options.
    return (service <= SERVICE_RelativeTimeFormat ? coerce_options : get_options)(iso, arg(args, 1), method,
                                                                                  &request->options);
}

Value read_matcher(Isolate *iso, Options options, Atom name, const char *simple)
{
    Value matcher = TRY(string_option(iso, options, name));
    if (is_undefined(matcher) || text_equals_ascii(flat_text(as_string(matcher)), simple) ||
        text_equals_ascii(flat_text(as_string(matcher)), "best fit"))
        return VALUE_UNDEFINED;
    return throw_bad_option(iso, options, name, matcher);
}

Value read_locale_options(Isolate *iso, Request *request)
{
    TRY(read_matcher(iso, request->options, ATOM_localeMatcher, "lookup"));
    for (int i = 0; i < relevant[request->service].count; i++) {
        Keyword keyword = relevant[request->service].keywords[i];
        // DateTimeFormat reads `hour12` first.
        if (keyword != KEYWORD_HOUR_CYCLE)
            request->values[keyword] = TRY(read_keyword_option(iso, request->options, keyword));
    }
    return VALUE_UNDEFINED;
}

// Gives the keyword's value, and adds it to `shown` if the tag chose it.
static Value resolve_keyword(Isolate *iso, Keyword keyword, Value option, const LanguageTag *requested,
                             const char *locale, LanguageTag *shown)
{
    Text in_tag;
    Value value = VALUE_HOLE;
    if (find_keyword(requested, keyword_key(keyword), &in_tag) && !is_null(option))
        value = TRY(supported_keyword_value(iso, keyword, locale, in_tag));
    if (!is_hole(option) && !is_null(option)) {
        TagText canonical, text = terminated(as_string(option));
        canonicalize_keyword_value(ascii_text(keyword_key(keyword)), tag_text(&text), &canonical);
        Value chosen = TRY(supported_keyword_value(iso, keyword, locale, tag_text(&canonical)));
        if (!is_hole(chosen) && !same_bits(chosen, value))
            return chosen;
    }
    if (is_hole(value))
        return default_keyword_value(iso, keyword, locale);
    add_keyword(shown, keyword_key(keyword), in_tag);
    return value;
}

static void add_icu_keyword(LanguageTag *tag, Keyword keyword, Text value)
{
    // ICU lacks some names for this calendar, which are the same as the Gregorian ones.
    add_keyword(tag, keyword_key(keyword),
                text_equals_ascii(value, "iso8601") ? ascii_text("gregory") : value);
}

static Value resolved_locale_new(Isolate *iso, const Request *request, String *tag, uint32_t matched)
{
    LanguageTag requested, shown;
    reparse_tag(tag, &requested);
    if (!matched || !parse_language_tag(text_slice(flat_text(tag), 0, matched), &shown))
        shown = (LanguageTag){.id = requested.id};
    LanguageTag full = shown;
    TagText id;
    to_icu_locale(&shown, &id);
    ResolvedLocale *locale = RECORD_NEW(iso, ResolvedLocale);
    for (int i = 0; i < relevant[request->service].count; i++) {
        Keyword keyword = relevant[request->service].keywords[i];
        Value value =
            TRY(resolve_keyword(iso, keyword, request->values[keyword], &requested, id.chars, &shown));
        STORE(iso, locale, values[keyword], value);
        if (!is_hole(value) && keyword != KEYWORD_HOUR_CYCLE)
            add_icu_keyword(&full, keyword, flat_text(as_string(value)));
    }
    if (request->is_for_search)
        add_keyword(&full, "co", ascii_text("search"));
    canonicalize_tag(&shown);
    canonicalize_tag(&full);
    to_icu_locale(&full, &id);
    STORE(iso, locale, tag, as_string(TRY(tag_to_string(iso, &shown))));
    STORE(iso, locale, icu_id, as_string(TRY(intern_text(iso, tag_text(&id)))));
    return from_cell(locale);
}

Value resolve_locale(Isolate *iso, const Request *request, IntlObject *object)
{
    String *tag = NULL;
    int32_t matched = 0;
    for (uint32_t i = 0; i < request->locales.count && !matched; i++) {
        TRY(poll_interrupts(iso));
        tag = as_string(value_list_at(&request->locales, i));
        matched = as_int(TRY(match_locale(iso, request->service, tag)));
    }
    if (!matched)
        tag = as_string(TRY(default_locale(iso)));
    Text values[ARRAY_LENGTH(relevant->keywords)];
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++) {
        Value value = request->values[relevant[request->service].keywords[i]];
        values[i] = is_hole(value)   ? ascii_text("")
                    : is_null(value) ? ascii_text("-")
                                     : flat_text(as_string(value));
    }
    Key key = cache_key(iso, "locale %d %d %d %T %T %T %T", request->service, request->is_for_search, matched,
                        flat_text(tag), values[0], values[1], values[2]);
    Value locale = TRY(CACHED(iso, key, resolved_locale_new(iso, request, tag, (uint32_t)matched)));
    STORE(iso, object, locale, (ResolvedLocale *)as_pointer(locale));
    return VALUE_UNDEFINED;
}

Value negotiate(Isolate *iso, Service service, Args args, const char *method, IntlObject *object,
                Options *options)
{
    Request request;
    TRY(begin_request(iso, service, args, method, &request));
    TRY(read_locale_options(iso, &request));
    *options = request.options;
    return resolve_locale(iso, &request, object);
}

// #sec-filterlocales
Value supported_locales_of(Isolate *iso, Value receiver, Args args)
{
    ValueList requested = {0};
    Options options;
    TRY(canonicalize_locale_list(iso, arg(args, 0), &requested));
    TRY(coerce_options(iso, arg(args, 1), "supportedLocalesOf", &options));
    TRY(read_matcher(iso, options, ATOM_localeMatcher, "lookup"));
    Object *supported = array_new(iso);
    for (uint32_t i = 0; i < requested.count; i++) {
        TRY(poll_interrupts(iso));
        Value tag = value_list_at(&requested, i);
        if (as_int(TRY(match_locale(iso, callee_variant(args), as_string(tag)))))
            TRY(array_append(iso, supported, tag));
    }
    return from_cell(supported);
}
