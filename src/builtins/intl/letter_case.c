// letter_case.c: toLocaleLowerCase and toLocaleUpperCase, for the few languages with rules of their own.
#include "builtins/intl/locale_methods.h"
#include "builtins/intl/service.h"
#include "unicode/unicode.h"

// ICU cannot poll, so it gets a long text in pieces. They end at a space if they can: no rule looks across
// one.
static Text take_piece(Text *rest)
{
    enum { PIECE_LENGTH = 1 << 15 };
    uint32_t end = MIN(rest->length, PIECE_LENGTH);
    while (end < rest->length && text_at(*rest, end) > ' ' && end < 2 * PIECE_LENGTH)
        end += utf16_width(text_code_point_at(*rest, end));
    Text piece = text_slice(*rest, 0, end);
    *rest = text_slice(*rest, end, rest->length);
    return piece;
}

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
    StringBuilder changed = {.iso = iso};
    for (Text rest = flat_text(string); rest.length && !changed.failed;) {
        TRY(poll_interrupts(iso));
        Text piece = TRY_UTF16(iso, take_piece(&rest));
        Value result =
            ICU_STRING(iso, (to_upper ? icu.u_strToUpper : icu.u_strToLower)(
                                buffer, capacity, piece.utf16, (int32_t)piece.length, locale, &status));
        builder_append_string(&changed, as_string(TRY(result)));
    }
    return builder_finish(&changed);
}
