// service.h: what Intl's constructors have in common: their objects, locale negotiation and results.
#pragma once

#include "builtins/intl/canonical.h"
#include "builtins/intl/objects.h"

// clang-format off
#define SERVICES(X) \
    X(DateTimeFormat) X(NumberFormat) X(Collator) X(PluralRules) X(RelativeTimeFormat) X(ListFormat) \
    X(DisplayNames) X(Segmenter) X(DurationFormat)
// clang-format on
#define AS_SERVICE(name) SERVICE_##name,
typedef enum { SERVICES(AS_SERVICE) } Service;

// service.c

// For a constructor's call. The first three services need no `new`.
Value service_object_new(Isolate *iso, Service service, Args args);
// #sec-chainnumberformat: what a call of one of the first two gives.
Value chain_legacy_object(Isolate *iso, Service service, Value object, Value receiver, Args args);
// #sec-unwrapnumberformat. The result may be of any class.
Value unwrap_legacy_object(Isolate *iso, Service service, Value receiver);

COLD Value throw_wrong_receiver(Isolate *iso, const char *class_name, Value receiver, Args args);
#define THIS_INTL(Class)                                                      \
    ({                                                                        \
        if (UNLIKELY(!is_object_of(receiver, CLASS_##Class)))                 \
            return throw_wrong_receiver(iso, "Intl." #Class, receiver, args); \
        as_pointer(receiver);                                                 \
    })

// `entry` finds the object with bound_object().
Value bound_function(Isolate *iso, IntlObject *object, Entry entry, uint8_t length);
static inline void *bound_object(Args args) { return as_pointer(callee_data(args)); }

// The formatter for a locale method with these arguments, if the last call left one. Else null.
static inline void *recent_formatter(Isolate *iso, RecentFormatter which, Args args)
{
    const IntlCache *cache = as_pointer(iso->roots[ROOT_intl_cache]);
    return cache && is_undefined(arg(args, 1)) && same_bits(cache->recent[which].locales, arg(args, 0))
               ? cache->recent[which].formatter
               : NULL;
}
void remember_formatter(Isolate *iso, RecentFormatter which, Args args, IntlObject *formatter);

// For resolvedOptions(). The first starts with `locale`, and a hole is left out.
Object *resolved_options_new(Isolate *iso, const IntlObject *object);
Value put_option(Isolate *iso, Object *options, Atom name, Value value);
Value put_choice(Isolate *iso, Object *options, Atom name, Choices choices, int index);
Value put_keyword(Isolate *iso, Object *options, const IntlObject *object, Keyword keyword);

typedef enum {
    RESULT_PART,
    RESULT_SOURCE_PART,
    RESULT_UNIT_PART,
    RESULT_SEGMENT,
    RESULT_WORD,
    RESULT_KINDS
} ResultKind;
// A plain object with the properties of its kind.
Object *result_new(Isolate *iso, ResultKind kind, Args values);

// The items of a short list, in an array of just that size.
ValueArray *exact_array(Isolate *iso, const ValueList *list);

// negotiation.c

typedef struct {
    Service service;
    ValueList locales;
    Options options;
    Value values[KEYWORD_COUNT]; // from the options: strings, holes, or null to ignore the tag's value
    bool is_for_search;
} Request;

// #sec-canonicalizelocalelist
Value canonicalize_locale_list(Isolate *iso, Value locales, ValueList *list);
// #sec-resolveoptions, in three steps. `args` are the locales and the options.
Value begin_request(Isolate *iso, Service service, Args args, const char *method, Request *request);
Value read_locale_options(Isolate *iso, Request *request);
Value resolve_locale(Isolate *iso, const Request *request, IntlObject *object);
// All three at once.
Value negotiate(Isolate *iso, Service service, Args args, const char *method, IntlObject *object,
                Options *options);
// Checks that the option is absent, "best fit" or `simple`. The choice makes no difference.
Value read_matcher(Isolate *iso, Options options, Atom name, const char *simple);
// Its variant is the service.
Value supported_locales_of(Isolate *iso, Value receiver, Args args);
// The length of the longest prefix of a canonical tag that the service has data for, as an int32.
Value match_locale(Isolate *iso, Service service, String *tag);

// keywords.c

#define WEEKDAYS "mon tue wed thu fri sat sun"
#define CASE_ORDERS "upper lower false"

const char *keyword_key(Keyword keyword);
Atom keyword_option_name(Keyword keyword);
// A well-formed value in lower case, or a hole if the option is absent.
Value read_keyword_option(Isolate *iso, Options options, Keyword keyword);
// What a canonical value stands for in an ICU locale, or a hole if that has no such value.
Value supported_keyword_value(Isolate *iso, Keyword keyword, const char *locale, Text value);
// A hole if the keyword has none.
Value default_keyword_value(Isolate *iso, Keyword keyword, const char *locale);
// These append strings. A null locale gives the collations of all.
Value list_collations(Isolate *iso, const char *locale, ValueList *list);
Value list_numbering_systems(Isolate *iso, ValueList *list);
// The ten digits of a supported system, in UTF-16.
Value numbering_system_digits(Isolate *iso, const ResolvedLocale *locale);

// intl.c

// Sorted, with each string once.
Value sorted_array(Isolate *iso, ValueList *strings);

// The constructor of a service whose prototype's table is `prototype_properties`.
#define DEFINE_SERVICE(Name, constructor, length)                                                           \
    static const PropertySpec constructor_properties[] = {                                                  \
        PROTOTYPE(Name), METHOD_VARIANT(ATOM_supportedLocalesOf, supported_locales_of, 1, SERVICE_##Name)}; \
    const IntrinsicSpec Name##_spec = {PROPERTIES(constructor_properties),                                  \
                                       AS_CONSTRUCTOR(ATOM_##Name, constructor, length)};                   \
    const IntrinsicSpec Name##Prototype_spec = {PROPERTIES(prototype_properties)}

// The class of a struct that starts with an IntlObject, and whose references end with `last`.
#define SERVICE_CLASS(Type, last)                                         \
    {                                                                     \
        .size = sizeof(Type), .gc.references = {                          \
            offsetof(IntlObject, locale) / 8,                             \
            (offsetof(Type, last) - offsetof(IntlObject, locale)) / 8 + 1 \
        }                                                                 \
    }
