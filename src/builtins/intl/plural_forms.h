// plural_forms.h: picks a number's plural category by CLDR's rules, without calling ICU each time.
#pragma once

#include "builtins/intl/number_digits.h"

#define PLURAL_CATEGORIES "zero one two few many other"
enum { PLURAL_OTHER = 5, PLURAL_CATEGORY_COUNT };

// A Bytes cell.
typedef struct PluralForms PluralForms;

// Gives the forms, or false if the rules have syntax that is not known here. Can fail.
Value find_plural_forms(Isolate *iso, const ResolvedLocale *locale, UPluralType type);
// NO_CHOICE if the number has too many digits.
int plural_category(const PluralForms *forms, const ShownDigits *shown);
