// intl.c: the Intl object. #sec-intl-object
#include "base/text_search.h"
#include "builtins/array/methods.h"
#include "builtins/intl/number.h"

// #sec-intl.getcanonicallocales
static Value get_canonical_locales(Isolate *iso, Value receiver, Args args)
{
    ValueList list = {0};
    TRY(canonicalize_locale_list(iso, arg(args, 0), &list));
    return array_from_values(iso, value_list_args(&list));
}

Value sorted_array(Isolate *iso, ValueList *strings)
{
    TRY(sort_values(iso, strings, VALUE_UNDEFINED));
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < strings->count; i++) {
        Value string = value_list_at(strings, i);
        if (!i ||
            !text_equals(flat_text(as_string(string)), flat_text(as_string(value_list_at(strings, i - 1)))))
            TRY(array_append(iso, array, string));
    }
    return from_cell(array);
}

static Value list_calendars(Isolate *iso, ValueList *list)
{
    for (int calendar = 0; calendar < CALENDAR_COUNT; calendar++)
        TRY(value_list_push(iso, list, TRY(string_from_ascii(iso, calendar_name(calendar)))));
    return VALUE_UNDEFINED;
}

// Those that have a name in English, and so in Intl.DisplayNames.
static Value list_currencies(Isolate *iso, ValueList *list)
{
    CLOSED(ures_close) UResourceBundle *names = open_data("ICUDATA-curr", "en", "Currencies", NULL);
    UErrorCode status = U_ZERO_ERROR;
    for (int32_t i = 0; i < icu.ures_getSize(names); i++) {
        CLOSED(ures_close) UResourceBundle *currency = icu.ures_getByIndex(names, i, NULL, &status);
        TRY(check_icu(iso, status));
        TRY(value_list_push(iso, list, TRY(string_from_ascii(iso, icu.ures_getKey(currency)))));
    }
    return VALUE_UNDEFINED;
}

// #sec-intl.supportedvaluesof
static Value supported_values_of(Isolate *iso, Value receiver, Args args)
{
    enum { CALENDAR, COLLATION, CURRENCY, NUMBERING_SYSTEM, TIME_ZONE, UNIT };
    Text key = TRY_TEXT(iso, to_string(iso, arg(args, 0)));
    ValueList list = {0};
    switch (find_choice("calendar collation currency numberingSystem timeZone unit", key)) {
    case CALENDAR: TRY(list_calendars(iso, &list)); break;
    case COLLATION: TRY(list_collations(iso, NULL, &list)); break;
    case CURRENCY: TRY(list_currencies(iso, &list)); break;
    case NUMBERING_SYSTEM: TRY(list_numbering_systems(iso, &list)); break;
    case TIME_ZONE: TRY(list_primary_zones(iso, &list)); break;
    case UNIT: TRY(list_units(iso, &list)); break;
    default: return throw_range_error(iso, "Invalid key : %T", key);
    }
    return sorted_array(iso, &list);
}

#define AS_MEMBER(name) INTRINSIC_VALUE(ATOM_##name, INTRINSIC_##name, HIDDEN),

static const PropertySpec properties[] = {METHOD(ATOM_getCanonicalLocales, get_canonical_locales, 1),
                                          METHOD(ATOM_supportedValuesOf, supported_values_of, 1),
                                          TO_STRING_TAG(ATOM_Intl), SERVICES(AS_MEMBER) AS_MEMBER(Locale)};

const IntrinsicSpec Intl_spec = {PROPERTIES(properties)};
