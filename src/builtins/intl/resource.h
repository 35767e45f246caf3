// resource.h: an isolate's cache of what ICU has told it, and the ICU objects that it keeps open.
//
// Invariants:
// - The cache holds no reference to a realm, and may be dropped between any two calls from a script.
// - Only an IcuResource points into ICU. It can open its handle again from its other fields.
#pragma once

#include "base/icu.h"
#include "builtins/options.h"
#include "unicode/language_tag.h"

// The locale methods, each of which keeps the formatter that it last made with no options.
typedef enum {
    RECENT_COLLATOR,
    RECENT_NUMBER_FORMAT,
    RECENT_DATE,
    RECENT_TIME,
    RECENT_DATE_AND_TIME,
    RECENT_COUNT
} RecentFormatter;

enum { MAX_PART_WORDS = 48, HANDLES_IN_USE = 8 };

// A record.
typedef struct {
    Cell cell;
    Object *table;    // by cache_key()
    Value table_cost; // roughly the bytes that it keeps alive
    Value default_locale;
    struct {
        Value locales;
        struct IntlObject *formatter;
    } recent[RECENT_COUNT];
    Value part_words[MAX_PART_WORDS];
    struct IcuResource *in_use[HANDLES_IN_USE]; // `cell.subkind` is the next to replace
} IntlCache;

IntlCache *intl_cache_new(Isolate *iso);
static inline IntlCache *intl_cache(Isolate *iso)
{
    Value cache = iso->roots[ROOT_intl_cache];
    return LIKELY(!is_hole(cache)) ? as_pointer(cache) : intl_cache_new(iso);
}

// Takes what format_string() does. A format starts with a word that says what kind of value the key is for.
#define cache_key(iso, ...) TRY_KEY(string_intern(iso, as_string(TRY(format_string(iso, __VA_ARGS__)))))
// A hole if there is none.
Value cache_find(Isolate *iso, Key key);
// Gives `value`. Can fail.
Value cache_add(Isolate *iso, Key key, Value value);
// What the cache has for a key, or else what `expression` gives, which it then keeps.
#define CACHED(iso, key, expression)                                      \
    ({                                                                    \
        Key key_ = (key);                                                 \
        Value found_ = cache_find(iso, key_);                             \
        is_hole(found_) ? cache_add(iso, key_, TRY(expression)) : found_; \
    })

// What `text` and `variant` mean for each is in resource.c.
typedef enum {
    ICU_COLLATOR,
    ICU_NUMBER_FORMAT,
    ICU_NUMBER_RANGE_FORMAT,
    ICU_PLURAL_RULES,
    ICU_PATTERN_GENERATOR,
    ICU_DATE_FORMAT,
    ICU_DATE_RANGE_FORMAT,
    ICU_CALENDAR,
    ICU_RELATIVE_TIME_FORMAT,
    ICU_LIST_FORMAT,
    ICU_DISPLAY_NAMES,
    ICU_BREAK_ITERATOR,
} ResourceKind;

// Two of ICU's small enumerators in one `variant`.
#define VARIANT_PAIR(first, second) ((first) << 8 | (second))

// CLASS_IcuResource.
typedef struct IcuResource {
    Object object;
    String *locale, *text; // flat; the first is an ICU locale identifier
    Value derived;         // its user's to fill
    ResourceKind kind;
    int32_t variant;
    uint32_t size;  // what the handle counts for towards the heap limit
    void *handle;   // null until it is used
    uint64_t state; // of the handle, for its user; zero when it has just been opened
} IcuResource;

// Gives an IcuResource that all with the same description share.
Value find_resource(Isolate *iso, ResourceKind kind, String *locale, Text text, int32_t variant);
#define TRY_RESOURCE(...) ((IcuResource *)as_pointer(TRY(find_resource(__VA_ARGS__))))
// Opens it if need be, and keeps it alive until a script runs or HANDLES_IN_USE more are taken.
Value use_resource(Isolate *iso, IcuResource *resource);
#define TRY_HANDLE(iso, resource) (((IcuResource *)as_pointer(TRY(use_resource(iso, resource))))->handle)

COLD Value throw_icu_error(Isolate *iso, UErrorCode status);
static inline Value check_icu(Isolate *iso, UErrorCode status)
{
    return U_FAILURE(status) ? throw_icu_error(iso, status) : VALUE_UNDEFINED;
}

// The string that a call writes. The call names `buffer`, `capacity` and `status`, and may be made twice.
#define ICU_STRING(iso, call)                                                                \
    ({                                                                                       \
        UChar small_[128], *buffer = small_;                                                 \
        int32_t capacity = ARRAY_LENGTH(small_), length_;                                    \
        UErrorCode status;                                                                   \
        while (status = U_ZERO_ERROR, length_ = (call), status == U_BUFFER_OVERFLOW_ERROR)   \
            TRY(string_allocate(iso, (size_t)(capacity = length_), true, (void **)&buffer)); \
        U_FAILURE(status) ? throw_icu_error(iso, status)                                     \
                          : string_from_text(iso, text_utf16(buffer, (size_t)length_));      \
    })

// Gives a string of the same text in UTF-16. Can fail.
Value widen(Isolate *iso, Text text);
#define TRY_UTF16(iso, text)                                                  \
    ({                                                                        \
        Text text_ = (text);                                                  \
        text_.is_wide ? text_ : flat_text(as_string(TRY(widen(iso, text_)))); \
    })

static inline TagText terminated(const String *ascii)
{
    TagText text = {0};
    tag_append(&text, flat_text(ascii));
    return text;
}

// For variables that hold an ICU object until their function returns: `CLOSED(uenum_close) UEnumeration *e`.
#define CLOSED(close) __attribute__((cleanup(scoped_##close)))
#define DEFINE_SCOPED(close, Type)                               \
    static inline void scoped_##close(__typeof__(Type) **object) \
    {                                                            \
        if (*object)                                             \
            icu.close(*object);                                  \
    }
DEFINE_SCOPED(ucfpos_close, UConstrainedFieldPosition)
DEFINE_SCOPED(ucol_close, UCollator)
DEFINE_SCOPED(ucol_closeElements, UCollationElements)
DEFINE_SCOPED(udtitvfmt_closeResult, UFormattedDateInterval)
DEFINE_SCOPED(uenum_close, UEnumeration)
DEFINE_SCOPED(ufieldpositer_close, UFieldPositionIterator)
DEFINE_SCOPED(ulistfmt_closeResult, UFormattedList)
DEFINE_SCOPED(unumf_closeResult, UFormattedNumber)
DEFINE_SCOPED(unumrf_closeResult, UFormattedNumberRange)
DEFINE_SCOPED(unumsys_close, UNumberingSystem)
DEFINE_SCOPED(ureldatefmt_closeResult, UFormattedRelativeDateTime)
DEFINE_SCOPED(ures_close, UResourceBundle)
DEFINE_SCOPED(uset_close, USet)

// An item of ICU's data, by keys that end with a null. Null if there is none. `tree` is null for the main
// one.
__attribute__((sentinel)) UResourceBundle *open_data(const char *tree, const char *bundle, ...);
// The text of a string item, which lives as long as ICU. Empty for any other, and for null.
Text data_text(const UResourceBundle *item);
// Of an array, or of a string, which counts as an array of one.
Text data_text_at(const UResourceBundle *item, int32_t index);
