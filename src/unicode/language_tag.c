// language_tag.c: parses and prints Unicode locale identifiers.
#include "unicode/language_tag.h"

#include "base/text_search.h"

static bool is_letter(uint16_t c) { return c >= 'a' && c <= 'z'; }
static bool is_digit(uint16_t c) { return c >= '0' && c <= '9'; }

void tag_append(TagText *tag, Text ascii)
{
    uint32_t length = MIN(ascii.length, (uint32_t)sizeof tag->chars - 1 - tag->length);
    text_copy(tag->chars + tag->length, false, text_slice(ascii, 0, length));
    tag->length += length;
    tag->chars[tag->length] = '\0';
}

void tag_append_subtags(TagText *tag, Text subtags)
{
    if (tag->length && subtags.length)
        tag_append(tag, ascii_text("-"));
    tag_append(tag, subtags);
}

bool tag_from_text(TagText *tag, Text text)
{
    if (!text.length || text.length > MAX_LANGUAGE_TAG_LENGTH)
        return false;
    for (uint32_t i = 0; i < text.length; i++) {
        uint16_t c = text_at(text, i);
        if (c >= 'A' && c <= 'Z')
            c += 'a' - 'A';
        bool is_inner_hyphen = c == '-' && i && i < text.length - 1 && tag->chars[i - 1] != '-';
        if (!is_letter(c) && !is_digit(c) && !is_inner_hyphen)
            return false;
        tag->chars[i] = (char)c;
    }
    tag->length = text.length;
    tag->chars[tag->length] = '\0';
    return true;
}

static Text first_subtag(Text text)
{
    uint32_t length = 0;
    while (length < text.length && text.latin1[length] != '-')
        length++;
    return text_slice(text, 0, length);
}

Text take_subtag(Text *rest)
{
    Text subtag = first_subtag(*rest);
    *rest = text_slice(*rest, MIN(subtag.length + 1, rest->length), rest->length);
    return subtag;
}

bool has_subtag(Text subtags, Text subtag)
{
    while (subtags.length)
        if (text_equals(take_subtag(&subtags), subtag))
            return true;
    return false;
}

// Removes subtags while they have from `least` to `most` characters, and gives them together.
static Text take_subtags(Text *rest, uint32_t least, uint32_t most)
{
    Text all = *rest;
    uint32_t length = 0;
    for (Text next; (next = first_subtag(*rest)).length >= least && next.length <= most; take_subtag(rest))
        length = (uint32_t)(next.latin1 - all.latin1) + next.length;
    return text_slice(all, 0, length);
}

static bool is_run_of(bool (*is_kind)(uint16_t c), Text text, uint32_t least, uint32_t most)
{
    for (uint32_t i = 0; i < text.length; i++)
        if (!is_kind(text.latin1[i]))
            return false;
    return text.length >= least && text.length <= most;
}

bool is_language_subtag(Text text) { return text.length != 4 && is_run_of(is_letter, text, 2, 8); }
bool is_script_subtag(Text text) { return is_run_of(is_letter, text, 4, 4); }
bool is_region_subtag(Text text)
{
    return is_run_of(is_letter, text, 2, 2) || is_run_of(is_digit, text, 3, 3);
}
bool is_keyword_value(Text text) { return take_subtags(&text, 3, 8).length && !text.length; }

static bool is_variant_subtag(Text text)
{
    return text.length == 4 ? is_digit(text.latin1[0]) : text.length >= 5 && text.length <= 8;
}

void set_subtag(char *field, size_t size, Text subtag)
{
    memset(field, 0, size);
    text_copy(field, false, text_slice(subtag, 0, MIN(subtag.length, (uint32_t)size - 1)));
}

static Text take_if(bool (*is_kind)(Text text), Text *rest)
{
    return is_kind(first_subtag(*rest)) ? take_subtag(rest) : ascii_text("");
}

bool take_variants(Text *rest, TagText *variants)
{
    *variants = (TagText){0};
    for (Text variant; (variant = take_if(is_variant_subtag, rest)).length;) {
        if (has_subtag(tag_text(variants), variant))
            return false;
        tag_append_subtags(variants, variant);
    }
    return true;
}

bool take_language_id(Text *rest, LanguageId *id)
{
    SET_SUBTAG(id->language, take_if(is_language_subtag, rest));
    SET_SUBTAG(id->script, take_if(is_script_subtag, rest));
    SET_SUBTAG(id->region, take_if(is_region_subtag, rest));
    return take_variants(rest, &id->variants) && id->language[0];
}

Text take_extension(Text *rest, char *singleton)
{
    Text first = take_subtag(rest);
    *singleton = (char)(first.length == 1 ? first.latin1[0] : '\0');
    return take_subtags(rest, *singleton == 'x' ? 1 : 2, 8);
}

Text take_attributes(Text *rest) { return take_subtags(rest, 3, 8); }

Text take_keyword(Text *rest, Text *key)
{
    *key = take_subtag(rest);
    return take_attributes(rest);
}

static bool is_unicode_extension(Text rest)
{
    for (take_attributes(&rest); rest.length;) {
        Text key;
        take_keyword(&rest, &key);
        if (!is_letter(key.latin1[1]))
            return false;
    }
    return true;
}

static bool is_transformed_extension(Text rest)
{
    LanguageId source;
    if (is_language_subtag(first_subtag(rest)) && !take_language_id(&rest, &source))
        return false;
    for (Text key; rest.length;)
        if (!take_keyword(&rest, &key).length || key.length != 2 || !is_letter(key.latin1[0]) ||
            !is_digit(key.latin1[1]))
            return false;
    return true;
}

bool parse_language_tag(Text text, LanguageTag *tag)
{
    TagText lower;
    if (!tag_from_text(&lower, text))
        return false;
    Text rest = tag_text(&lower);
    if (!take_language_id(&rest, &tag->id))
        return false;
    tag->extensions = (TagText){0};
    tag_append(&tag->extensions, rest);
    bool is_seen['z' + 1] = {0};
    for (char singleton; rest.length; is_seen[(uint8_t)singleton] = true) {
        Text extension = take_extension(&rest, &singleton);
        if (!singleton || is_seen[(uint8_t)singleton] || !extension.length ||
            (singleton == 'u' && !is_unicode_extension(extension)) ||
            (singleton == 't' && !is_transformed_extension(extension)))
            return false;
    }
    return true;
}

static void append_with_capitals(TagText *out, const char *subtag, uint32_t capitals)
{
    tag_append_subtags(out, ascii_text(subtag));
    for (char *c = out->chars + out->length - strlen(subtag); *c && capitals; c++, capitals--)
        if (is_letter((uint8_t)*c))
            *c -= 'a' - 'A';
}

void print_language_id(const LanguageId *id, bool has_capitals, TagText *out)
{
    tag_append_subtags(out, ascii_text(id->language));
    append_with_capitals(out, id->script, has_capitals);
    append_with_capitals(out, id->region, has_capitals ? 2 : 0);
    tag_append_subtags(out, tag_text(&id->variants));
}

void print_language_tag(const LanguageTag *tag, TagText *out)
{
    print_language_id(&tag->id, true, out);
    tag_append_subtags(out, tag_text(&tag->extensions));
}

// Null `chars` if the tag has no -u- extension.
static Text keywords_of(const LanguageTag *tag)
{
    for (Text rest = tag_text(&tag->extensions); rest.length;) {
        char singleton;
        Text extension = take_extension(&rest, &singleton);
        if (singleton == 'u') {
            take_attributes(&extension);
            return extension;
        }
    }
    return (Text){0};
}

bool find_keyword(const LanguageTag *tag, const char *key, Text *value)
{
    for (Text rest = keywords_of(tag), found; rest.length;) {
        *value = take_keyword(&rest, &found);
        if (text_equals_ascii(found, key))
            return true;
    }
    return false;
}

void add_keyword(LanguageTag *tag, const char *key, Text value)
{
    Text keywords = keywords_of(tag), old = tag_text(&tag->extensions);
    uint32_t split = keywords.chars ? (uint32_t)(keywords.latin1 - old.latin1) : 0;
    TagText changed = {0};
    tag_append(&changed,
               keywords.chars ? text_slice(old, 0, split - (keywords.length > 0)) : ascii_text("u"));
    tag_append_subtags(&changed, ascii_text(key));
    tag_append_subtags(&changed, value);
    tag_append_subtags(&changed,
                       text_slice(old, split + (split < old.length && old.latin1[split] == '-'), old.length));
    tag->extensions = changed;
}
