// canonical.h: the canonical form of a language tag, and its likely subtags, by ICU's data.
#pragma once

#include "builtins/intl/resource.h"

// #sec-canonicalizeunicodelocaleid
void canonicalize_tag(LanguageTag *tag);
// #sec-canonicalizeuvalue, of lower-case text. "true" becomes empty.
void canonicalize_keyword_value(Text key, Text value, TagText *out);
void add_likely_subtags(LanguageId *id);
void remove_likely_subtags(LanguageId *id);

// These give interned strings.
Value tag_to_string(Isolate *iso, const LanguageTag *tag);
// A RangeError if the text is no language tag.
Value canonical_tag_string(Isolate *iso, Text text);
// Of a string that one of the above gave.
void reparse_tag(const String *string, LanguageTag *tag);

// As ICU spells it: "de_CH@collation=phonebook". Cut down to its language, script and region if ICU refuses
// it.
void to_icu_locale(const LanguageTag *tag, TagText *out);
