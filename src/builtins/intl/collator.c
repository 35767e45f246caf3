// collator.c: Intl.Collator and localeCompare.
#include "builtins/intl/collation_table.h"
#include "builtins/intl/collation_text.h"
#include "builtins/intl/locale_methods.h"
#include "builtins/intl/service.h"
#include "builtins/string/methods.h"

#define USAGES "sort search"
#define SENSITIVITIES "base accent case variant"
enum { SENSITIVITY_BASE, SENSITIVITY_ACCENT, SENSITIVITY_CASE, SENSITIVITY_VARIANT };

// ICU makes this many comparisons in about the time that a table takes to derive.
enum { COMPARISONS_BEFORE_TABLE = 10000 };

// See open_collator().
#define SETTING(attribute, value) (char)('a' + (attribute)), (char)('a' + (value))

static Value find_collator_resource(Isolate *iso, const Collator *collator)
{
    static const uint8_t strengths[] = {UCOL_PRIMARY, UCOL_SECONDARY, UCOL_PRIMARY, UCOL_TERTIARY};
    int8_t ignores = collator->ignores_punctuation;
    char settings[] = {
        SETTING(UCOL_NORMALIZATION_MODE, UCOL_ON),
        SETTING(UCOL_STRENGTH, strengths[collator->sensitivity]),
        SETTING(UCOL_CASE_LEVEL, collator->sensitivity == SENSITIVITY_CASE ? UCOL_ON : UCOL_OFF),
        SETTING(UCOL_ALTERNATE_HANDLING, ignores == NO_CHOICE ? UCOL_DEFAULT
                                         : ignores            ? UCOL_SHIFTED
                                                              : UCOL_NON_IGNORABLE),
    };
    return find_resource(iso, ICU_COLLATOR, collator->base.locale->icu_id,
                         text_latin1(settings, sizeof settings), 0);
}

static Value initialize(Isolate *iso, Collator *collator, Args args, const char *method)
{
    Request request;
    TRY(begin_request(iso, SERVICE_Collator, args, method, &request));
    collator->usage = TRY_CHOICE(iso, request.options, ATOM_usage, USAGES, 0);
    request.is_for_search = collator->usage;
    TRY(read_locale_options(iso, &request));
    TRY(resolve_locale(iso, &request, &collator->base));
    collator->sensitivity =
        TRY_CHOICE(iso, request.options, ATOM_sensitivity, SENSITIVITIES, SENSITIVITY_VARIANT);
    Value ignores = TRY(boolean_option(iso, request.options, ATOM_ignorePunctuation));
    collator->ignores_punctuation = (int8_t)(is_undefined(ignores) ? NO_CHOICE : is_true(ignores));
    STORE(iso, collator, base.resource,
          (IcuResource *)as_pointer(TRY(find_collator_resource(iso, collator))));
    return from_cell(collator);
}

// #sec-intl.collator
static Value collator_constructor(Isolate *iso, Value receiver, Args args)
{
    return initialize(iso, as_pointer(TRY(service_object_new(iso, SERVICE_Collator, args))), args,
                      "Intl.Collator");
}

static NOINLINE Value compare_with_icu(Isolate *iso, IcuResource *resource, Text a, Text b)
{
    UCollator *collator = TRY_HANDLE(iso, resource);
    if (is_hole(resource->derived) && ++resource->state > COMPARISONS_BEFORE_TABLE)
        STORE(iso, resource, derived, TRY(collation_table_new(iso, collator)));
    return collate_with_icu(iso, collator, a, b);
}

static NOINLINE Value compare_thoroughly(Isolate *iso, IcuResource *resource, const String *a,
                                         const String *b)
{
    int order = is_hole(resource->derived) ? ORDER_UNKNOWN
                                           : collation_table_compare(as_pointer(resource->derived), a, b);
    return LIKELY(order != ORDER_UNKNOWN) ? from_int(order)
                                          : compare_with_icu(iso, resource, flat_text(a), flat_text(b));
}

// #sec-collator-comparestrings
static ALWAYS_INLINE Value compare_strings(Isolate *iso, const Collator *collator, const String *a,
                                           const String *b)
{
    IcuResource *resource = collator->base.resource;
    int order = is_hole(resource->derived) ? ORDER_UNKNOWN
                                           : collation_table_glance(as_pointer(resource->derived), a, b);
    return LIKELY(order != ORDER_UNKNOWN) ? from_int(order) : compare_thoroughly(iso, resource, a, b);
}

Value intl_compare_strings(Isolate *iso, String *a, String *b, Args args)
{
    Collator *collator = recent_formatter(iso, RECENT_COLLATOR, args);
    if (!collator) {
        if (!icu_is_available())
            return VALUE_HOLE;
        collator = object_new(iso, CLASS_Collator, NULL);
        TRY(initialize(iso, collator, args, "String.prototype.localeCompare"));
        remember_formatter(iso, RECENT_COLLATOR, args, &collator->base);
    }
    return compare_thoroughly(iso, collator->base.resource, a, b);
}

static ALWAYS_INLINE bool is_flat_string(Value v) { return is_string(v) && string_is_flat(as_string(v)); }

Value intl_locale_compare(Isolate *iso, Value receiver, Args args)
{
    const Collator *collator = args.count ? recent_formatter(iso, RECENT_COLLATOR, args_from(args, 1)) : NULL;
    if (LIKELY(collator && is_flat_string(receiver) && is_flat_string(args.items[0])))
        return compare_strings(iso, collator, as_string(receiver), as_string(args.items[0]));
    return string_locale_compare(iso, receiver, args);
}

static NOINLINE Value convert_and_compare(Isolate *iso, Args args)
{
    const Collator *collator = bound_object(args);
    String *a = as_string(TRY(to_flat_string(iso, arg(args, 0))));
    return compare_thoroughly(iso, collator->base.resource, a,
                              as_string(TRY(to_flat_string(iso, arg(args, 1)))));
}

static Value bound_compare(Isolate *iso, Value receiver, Args args)
{
    if (LIKELY(args.count >= 2 && is_flat_string(args.items[0]) && is_flat_string(args.items[1])))
        return compare_strings(iso, bound_object(args), as_string(args.items[0]), as_string(args.items[1]));
    return convert_and_compare(iso, args);
}

static Value get_compare(Isolate *iso, Value receiver, Args args)
{
    return bound_function(iso, THIS_INTL(Collator), bound_compare, 2);
}

// Some locales have their own defaults, which only ICU knows.
static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const Collator *collator = THIS_INTL(Collator);
    const UCollator *handle = TRY_HANDLE(iso, collator->base.resource);
    UErrorCode status = U_ZERO_ERROR;
    bool is_shifted = icu.ucol_getAttribute(handle, UCOL_ALTERNATE_HANDLING, &status) == UCOL_SHIFTED;
    bool is_numeric = icu.ucol_getAttribute(handle, UCOL_NUMERIC_COLLATION, &status) == UCOL_ON;
    UColAttributeValue first = icu.ucol_getAttribute(handle, UCOL_CASE_FIRST, &status);
    Value collation = collator->base.locale->values[KEYWORD_COLLATION];
    Object *resolved = resolved_options_new(iso, &collator->base);
    TRY(put_choice(iso, resolved, ATOM_usage, USAGES, collator->usage));
    TRY(put_choice(iso, resolved, ATOM_sensitivity, SENSITIVITIES, collator->sensitivity));
    TRY(put_option(iso, resolved, ATOM_ignorePunctuation, from_bool(is_shifted)));
    TRY(put_option(iso, resolved, ATOM_collation, is_hole(collation) ? ATOM_STRING(default) : collation));
    TRY(put_option(iso, resolved, ATOM_numeric, from_bool(is_numeric)));
    TRY(put_choice(iso, resolved, ATOM_caseFirst, CASE_ORDERS,
                   first == UCOL_UPPER_FIRST   ? 0
                   : first == UCOL_LOWER_FIRST ? 1
                                               : 2));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(Collator),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    GETTER(ATOM_compare, get_compare),
    TO_STRING_TAG(ATOM_Intl_Collator),
};

DEFINE_SERVICE(Collator, collator_constructor, 0);
const ClassInfo Collator_class = SERVICE_CLASS(Collator, base.bound_function);
