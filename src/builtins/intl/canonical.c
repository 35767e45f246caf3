// canonical.c: replaces the aliases in a language tag and sorts its parts, as Annex C of UTS #35 says.
//
// ICU does this only in its C++ API, so the rules are applied here, from the same tables.
#include "builtins/intl/canonical.h"

#include "base/text_search.h"

// CLDR's rules never chain further. This guards against data that loops.
enum { MAX_REPLACEMENTS = 16 };

static void replace_character(TagText *text, char from, char to)
{
    for (char *c = text->chars; (c = strchr(c, from));)
        *c = to;
}

// Gives it with hyphens, in the data's letter case. Several choices have spaces between them.
static bool find_alias(const char *kind, TagText *name, TagText *replacement)
{
    replace_character(name, '-', '_');
    CLOSED(ures_close)
    UResourceBundle *item = open_data(NULL, "metadata", "alias", kind, name->chars, "replacement", NULL);
    *replacement = (TagText){0};
    tag_append(replacement, data_text(item));
    replace_character(replacement, '_', '-');
    return replacement->length;
}

static bool parse_language_id(Text text, LanguageId *id)
{
    TagText lower;
    if (!tag_from_text(&lower, text))
        return false;
    text = tag_text(&lower);
    return take_language_id(&text, id);
}

static bool is_undetermined(const LanguageId *id) { return !strcmp(id->language, "und"); }

// In order, and each once.
static void append_sorted(TagText *out, Text subtags)
{
    for (Text last = ascii_text(""), least;; last = least) {
        least = ascii_text("~");
        for (Text rest = subtags, next; (next = take_subtag(&rest)).length;)
            if (text_compare(next, last) > 0 && text_compare(next, least) < 0)
                least = next;
        if (least.latin1[0] == '~')
            return;
        tag_append_subtags(out, least);
    }
}

static void change_variants(LanguageId *id, Text removed, Text added)
{
    TagText kept = {0};
    for (Text rest = tag_text(&id->variants), next; (next = take_subtag(&rest)).length;)
        if (!has_subtag(removed, next))
            tag_append_subtags(&kept, next);
    tag_append_subtags(&kept, added);
    id->variants = (TagText){0};
    append_sorted(&id->variants, tag_text(&kept));
}

// Applies the rule for this language, region and variants of `id`, if there is one.
static bool apply_language_rule(LanguageId *id, const char *language, const char *region, Text variants)
{
    LanguageId from = {0}, to;
    SET_SUBTAG(from.language, ascii_text(language));
    SET_SUBTAG(from.region, ascii_text(region));
    tag_append(&from.variants, variants);
    TagText name = {0}, replacement;
    print_language_id(&from, true, &name);
    if (!find_alias("language", &name, &replacement) || !parse_language_id(tag_text(&replacement), &to))
        return false;
    if (!is_undetermined(&to))
        SET_SUBTAG(id->language, ascii_text(to.language));
    if (!id->script[0])
        SET_SUBTAG(id->script, ascii_text(to.script));
    if (from.region[0] || !id->region[0])
        SET_SUBTAG(id->region, ascii_text(to.region));
    change_variants(id, variants, tag_text(&to.variants));
    return true;
}

// A rule names one variant, or two that are neighbours once sorted.
static bool apply_variant_rule(LanguageId *id, const char *language)
{
    for (Text rest = tag_text(&id->variants), one; (one = take_subtag(&rest)).length;) {
        Text following = rest, second = take_subtag(&following);
        Text two = text_latin1(one.chars, one.length + 1 + second.length);
        if ((second.length && apply_language_rule(id, language, "", two)) ||
            apply_language_rule(id, language, "", one))
            return true;
    }
    return false;
}

static bool replace_language(LanguageId *id)
{
    Text none = ascii_text("");
    return apply_variant_rule(id, id->language) ||
           (id->region[0] && apply_language_rule(id, id->language, id->region, none)) ||
           apply_language_rule(id, id->language, "", none) || apply_variant_rule(id, "und");
}

static bool find_subtag_alias(const char *kind, const LanguageId *only_subtag, TagText *replacement)
{
    TagText name = {0}, found;
    print_language_id(only_subtag, true, &name);
    if (!name.length || !find_alias(kind, &name, &found))
        return false;
    replace_character(&found, ' ', '-');
    return tag_from_text(replacement, tag_text(&found));
}

// Of a country that was divided, the part where the language is most likely.
static void replace_region(LanguageId *id)
{
    LanguageId likely = {0};
    TagText choices;
    SET_SUBTAG(likely.region, ascii_text(id->region));
    if (!find_subtag_alias("territory", &likely, &choices))
        return;
    likely = *id;
    likely.region[0] = '\0';
    add_likely_subtags(&likely);
    Text rest = tag_text(&choices), region = ascii_text(likely.region);
    SET_SUBTAG(id->region, has_subtag(rest, region) ? region : take_subtag(&rest));
}

static void replace_script(LanguageId *id)
{
    LanguageId script = {0};
    TagText replacement;
    SET_SUBTAG(script.script, ascii_text(id->script));
    if (find_subtag_alias("script", &script, &replacement))
        SET_SUBTAG(id->script, tag_text(&replacement));
}

static void replace_variants(LanguageId *id)
{
    TagText old = id->variants, replacement;
    for (Text rest = tag_text(&old), next; (next = take_subtag(&rest)).length;) {
        LanguageId variant = {0};
        tag_append(&variant.variants, next);
        if (find_subtag_alias("variant", &variant, &replacement))
            change_variants(id, next, tag_text(&replacement));
    }
}

static void canonicalize_id(LanguageId *id)
{
    change_variants(id, ascii_text(""), ascii_text(""));
    for (int i = 0; i < MAX_REPLACEMENTS && replace_language(id);)
        i++;
    replace_script(id);
    replace_region(id);
    replace_variants(id);
}

static void replace_keyword_value(Text key, Text value, TagText *out)
{
    char key_name[3];
    SET_SUBTAG(key_name, key);
    LanguageId holder = {0};
    tag_append(&holder.variants, value);
    TagText found;
    *out = (TagText){0};
    if ((!strcmp(key_name, "rg") || !strcmp(key_name, "sd")) &&
        find_subtag_alias("subdivision", &holder, &found)) {
        Text rest = tag_text(&found), first = take_subtag(&rest);
        tag_append(out, first);
        tag_append(out, ascii_text(is_region_subtag(first) ? "zzzz" : ""));
        return;
    }
    const char *type = value.length ? icu.uloc_toUnicodeLocaleType(key_name, holder.variants.chars) : NULL;
    tag_append(out, type ? ascii_text(type) : value);
}

void canonicalize_keyword_value(Text key, Text value, TagText *out)
{
    replace_keyword_value(key, value, out);
    if (!strcmp(out->chars, "true"))
        *out = (TagText){0};
}

// In order. Of equal keys the first counts.
static void append_keywords(TagText *out, Text keywords, void (*canonicalize)(Text, Text, TagText *))
{
    for (Text last = ascii_text(""), least, least_value;; last = least) {
        least = least_value = ascii_text("~");
        for (Text rest = keywords, key; rest.length;) {
            Text value = take_keyword(&rest, &key);
            if (text_compare(key, last) > 0 && text_compare(key, least) < 0) {
                least = key;
                least_value = value;
            }
        }
        if (least.latin1[0] == '~')
            return;
        TagText value;
        canonicalize(least, least_value, &value);
        tag_append_subtags(out, least);
        tag_append_subtags(out, tag_text(&value));
    }
}

static void append_extension(TagText *out, char singleton, Text rest)
{
    tag_append_subtags(out, text_latin1(&singleton, 1));
    if (singleton == 'u') {
        append_sorted(out, take_attributes(&rest));
        append_keywords(out, rest, canonicalize_keyword_value);
    } else if (singleton == 't') {
        LanguageId source;
        if (take_language_id(&rest, &source)) {
            canonicalize_id(&source);
            print_language_id(&source, false, out);
        }
        append_keywords(out, rest, replace_keyword_value);
    } else {
        tag_append_subtags(out, rest);
    }
}

void canonicalize_tag(LanguageTag *tag)
{
    canonicalize_id(&tag->id);
    TagText old = tag->extensions;
    tag->extensions = (TagText){0};
    for (const char *wanted = "0123456789abcdefghijklmnopqrstuvwyzx"; *wanted && old.length; wanted++) {
        for (Text rest = tag_text(&old); rest.length;) {
            char singleton;
            Text extension = take_extension(&rest, &singleton);
            if (singleton == *wanted)
                append_extension(&tag->extensions, singleton, extension);
        }
    }
}

static LanguageId without_variants(const LanguageId *id)
{
    LanguageId bare = *id;
    bare.variants = (TagText){0};
    return bare;
}

void add_likely_subtags(LanguageId *id)
{
    LanguageId likely = without_variants(id);
    TagText name = {0}, found = {0};
    print_language_id(&likely, true, &name);
    UErrorCode status = U_ZERO_ERROR;
    found.length =
        (uint32_t)icu.uloc_addLikelySubtags(name.chars, found.chars, sizeof found.chars - 1, &status);
    replace_character(&found, '_', '-');
    if (U_SUCCESS(status) && parse_language_id(tag_text(&found), &likely) && likely.script[0]) {
        likely.variants = id->variants;
        *id = likely;
    }
}

void remove_likely_subtags(LanguageId *id)
{
    add_likely_subtags(id);
    enum { KEEPS_REGION = 1, KEEPS_SCRIPT = 2 };
    for (int kept = 0; kept <= KEEPS_SCRIPT; kept++) {
        LanguageId trial = *id;
        SET_SUBTAG(trial.region, ascii_text(kept & KEEPS_REGION ? id->region : ""));
        SET_SUBTAG(trial.script, ascii_text(kept & KEEPS_SCRIPT ? id->script : ""));
        LanguageId likely = trial;
        add_likely_subtags(&likely);
        if (!strcmp(likely.script, id->script) && !strcmp(likely.region, id->region)) {
            *id = trial;
            return;
        }
    }
}

Value tag_to_string(Isolate *iso, const LanguageTag *tag)
{
    TagText text = {0};
    print_language_tag(tag, &text);
    if (text.length > MAX_LANGUAGE_TAG_LENGTH)
        return throw_range_error(iso, "Invalid language tag: %s", text.chars);
    return intern_text(iso, tag_text(&text));
}

static Value make_canonical_string(Isolate *iso, Text text)
{
    LanguageTag tag;
    if (!parse_language_tag(text, &tag))
        return throw_range_error(iso, "Invalid language tag: %T", text);
    canonicalize_tag(&tag);
    return tag_to_string(iso, &tag);
}

Value canonical_tag_string(Isolate *iso, Text text)
{
    return CACHED(iso, cache_key(iso, "tag %T", text), make_canonical_string(iso, text));
}

void reparse_tag(const String *string, LanguageTag *tag)
{
    bool is_well_formed = parse_language_tag(flat_text(string), tag);
    CHECK(is_well_formed);
}

void to_icu_locale(const LanguageTag *tag, TagText *out)
{
    TagText text = {0};
    print_language_tag(tag, &text);
    UErrorCode status = U_ZERO_ERROR;
    *out = (TagText){0};
    out->length =
        (uint32_t)icu.uloc_forLanguageTag(text.chars, out->chars, ULOC_FULLNAME_CAPACITY, NULL, &status);
    if (status == U_ZERO_ERROR)
        return;
    LanguageId bare = without_variants(&tag->id);
    *out = (TagText){0};
    print_language_id(&bare, true, out);
    replace_character(out, '-', '_');
}
