// letter_case.c: toLocaleLowerCase and toLocaleUpperCase, for the few languages with rules of their own.
#include "builtins/intl/locale_methods.h"
#include "builtins/intl/service.h"

// #sec-transform-case
Value intl_change_case(Isolate *iso, String *string, bool to_upper, Args args)
{
    if (!icu_is_available())
        return VALUE_HOLE;
    ValueList requested = {0};
    TRY(canonicalize_locale_list(iso, arg(args, 0), &requested));
    Text tag = TRY_TEXT(iso, requested.count ? value_list_at(&requested, 0) : default_locale(iso));
    Text language = take_subtag(&tag);
    if (find_choice("az el lt tr", language) == NO_CHOICE)
        return VALUE_HOLE;
    char locale[3];
    SET_SUBTAG(locale, language);
    Text text = TRY_UTF16(iso, flat_text(string));
    return ICU_STRING(iso, (to_upper ? icu.u_strToUpper : icu.u_strToLower)(
                               buffer, capacity, text.utf16, (int32_t)text.length, locale, &status));
}
