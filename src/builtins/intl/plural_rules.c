// plural_rules.c: Intl.PluralRules.
#include <math.h>

#include "builtins/intl/number.h"
#include "builtins/intl/plural_forms.h"

// As UPluralType orders them.
#define TYPES "cardinal ordinal"

// #sec-intl.pluralrules
static Value plural_rules_constructor(Isolate *iso, Value receiver, Args args)
{
    PluralRules *rules = as_pointer(TRY(service_object_new(iso, SERVICE_PluralRules, args)));
    Options options;
    TRY(negotiate(iso, SERVICE_PluralRules, args, "Intl.PluralRules", &rules->base, &options));
    rules->type = TRY_CHOICE(iso, options, ATOM_type, TYPES, UPLURAL_TYPE_CARDINAL);
    NumberOptions number;
    TRY(read_plural_options(iso, options, &number));
    STORE(iso, rules, format, number_format_new(iso, rules->base.locale, number));
    STORE(iso, rules, base.resource,
          TRY_RESOURCE(iso, ICU_PLURAL_RULES, rules->base.locale->icu_id, ascii_text(""), rules->type));
    return from_cell(rules);
}

static Value category_by_icu(Isolate *iso, PluralRules *rules, IntlNumber number)
{
    UErrorCode opened = U_ZERO_ERROR;
    CLOSED(unumf_closeResult) UFormattedNumber *result = icu.unumf_openResult(&opened);
    TRY(check_icu(iso, opened));
    TRY(format_with_icu(iso, rules->format, number, result));
    const UPluralRules *categories = TRY_HANDLE(iso, rules->base.resource);
    return ICU_STRING(iso, icu.uplrules_selectFormatted(categories, result, buffer, capacity, &status));
}

static Value category_of(Isolate *iso, PluralRules *rules, IntlNumber number)
{
    const NumberOptions *options = &rules->format->options;
    if (options->notation != NOTATION_STANDARD || !can_round_digits(&options->digits) || number.digits ||
        !isfinite(number.number))
        return category_by_icu(iso, rules, number);
    IcuResource *resource = rules->base.resource;
    if (is_hole(resource->derived))
        STORE(iso, resource, derived, TRY(find_plural_forms(iso, rules->base.locale, rules->type)));
    ShownDigits shown;
    set_digits(&shown, number.number, 0);
    round_digits(&shown, &options->digits);
    int category =
        is_cell(resource->derived) ? plural_category(as_pointer(resource->derived), &shown) : NO_CHOICE;
    return category == NO_CHOICE ? category_by_icu(iso, rules, number)
                                 : choice_string(iso, PLURAL_CATEGORIES, category);
}

static Value plural_rules_select(Isolate *iso, Value receiver, Args args)
{
    PluralRules *rules = THIS_INTL(PluralRules);
    IntlNumber number;
    TRY(to_intl_number(iso, arg(args, 0), &number));
    return category_of(iso, rules, number);
}

static Value plural_rules_select_range(Isolate *iso, Value receiver, Args args)
{
    PluralRules *rules = THIS_INTL(PluralRules);
    IntlNumber range[2];
    CLOSED(unumrf_closeResult) UFormattedNumberRange *result = NULL;
    TRY(format_range_with_icu(iso, rules->format, args, range, &result));
    if (icu.unumrf_resultGetIdentityResult(result, &(UErrorCode){U_ZERO_ERROR}) !=
        UNUM_IDENTITY_RESULT_NOT_EQUAL)
        return category_of(iso, rules, range[0]);
    const UPluralRules *categories = TRY_HANDLE(iso, rules->base.resource);
    return ICU_STRING(iso, icu.uplrules_selectForRange(categories, result, buffer, capacity, &status));
}

static Value list_categories(Isolate *iso, PluralRules *rules)
{
    const UPluralRules *categories = TRY_HANDLE(iso, rules->base.resource);
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(uenum_close) UEnumeration *names = icu.uplrules_getKeywords(categories, &status);
    uint32_t present = 0;
    for (const char *name; (name = icu.uenum_next(names, NULL, &status));)
        present |= 1U << (find_choice(PLURAL_CATEGORIES, ascii_text(name)) + 1) >> 1;
    TRY(check_icu(iso, status));
    Object *list = array_new(iso);
    for (int i = 0; present >> i; i++)
        if (present >> i & 1)
            TRY(array_append(iso, list, TRY(choice_string(iso, PLURAL_CATEGORIES, i))));
    return from_cell(list);
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    PluralRules *rules = THIS_INTL(PluralRules);
    Object *resolved = resolved_options_new(iso, &rules->base);
    TRY(put_choice(iso, resolved, ATOM_type, TYPES, rules->type));
    TRY(put_plural_options(iso, resolved, &rules->format->options, TRY(list_categories(iso, rules))));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(PluralRules),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD(ATOM_select, plural_rules_select, 1),
    METHOD(ATOM_selectRange, plural_rules_select_range, 2),
    TO_STRING_TAG(ATOM_Intl_PluralRules),
};

DEFINE_SERVICE(PluralRules, plural_rules_constructor, 0);
const ClassInfo PluralRules_class = SERVICE_CLASS(PluralRules, format);
