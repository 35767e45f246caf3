// language_tag.h: the syntax of Unicode locale identifiers (UTS #35), which needs no locale data.
#pragma once

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

// Terminated ASCII, with room for a language tag and all that canonicalizing and options can add to it.
// `(TagText){0}` is empty. What does not fit is dropped.
typedef struct {
    uint32_t length;
    char chars[MAX_LANGUAGE_TAG_LENGTH + 276];
} TagText;

static inline Text ascii_text(const char *chars) { return text_latin1(chars, strlen(chars)); }
static inline Text tag_text(const TagText *tag) { return text_latin1(tag->chars, tag->length); }
void tag_append(TagText *tag, Text ascii);
// After a hyphen, unless either is empty.
void tag_append_subtags(TagText *tag, Text subtags);
// False for text that is too long, or has anything but letters, digits and hyphens.
MUST_USE bool tag_from_text(TagText *tag, Text text);

// Removes the first subtag from `rest`, with its hyphen. Empty at the end.
Text take_subtag(Text *rest);
// Whether it is among those that hyphens separate in `subtags`.
bool has_subtag(Text subtags, Text subtag);

// Of lower-case text from tag_from_text().
bool is_language_subtag(Text text);
bool is_script_subtag(Text text);
bool is_region_subtag(Text text);
bool is_keyword_value(Text text);

// An absent part is empty. All is in lower case.
typedef struct {
    char language[9], script[5], region[4];
    TagText variants;
} LanguageId;

typedef struct {
    LanguageId id;
    TagText extensions;
} LanguageTag;

#define SET_SUBTAG(field, text) set_subtag(field, sizeof(field), text)
void set_subtag(char *field, size_t size, Text subtag);

// False if a variant is repeated.
MUST_USE bool take_variants(Text *rest, TagText *variants);
// Reads as much of `rest` as is a language identifier. False if none is, or if a variant is repeated.
MUST_USE bool take_language_id(Text *rest, LanguageId *id);
// #sec-iswellformedlanguagetag
MUST_USE bool parse_language_tag(Text text, LanguageTag *tag);
// These append. The script and region get their usual letter case where `has_capitals`.
void print_language_id(const LanguageId *id, bool has_capitals, TagText *out);
void print_language_tag(const LanguageTag *tag, TagText *out);

// Removes the first extension from `rest`, and gives it without its singleton.
Text take_extension(Text *rest, char *singleton);
// Removes a key of two characters, and gives the value that follows it, which may be empty.
Text take_keyword(Text *rest, Text *key);
// Removes the subtags before the first key.
Text take_attributes(Text *rest);
// In the -u- extension. False if the key is absent.
bool find_keyword(const LanguageTag *tag, const char *key, Text *value);
// Puts it before any other value of the key, which canonicalizing then drops.
void add_keyword(LanguageTag *tag, const char *key, Text value);
