// resource.c: the cache, and opening, counting and closing ICU's objects.
//
// ICU's allocator can be replaced only for the whole process, which is the host's. So each kind of object is
// counted at a size that was measured with ICU 72, for a locale with much data.
#include "builtins/intl/resource.h"

#include <stdarg.h>

#include "base/text_search.h"
#include "vm/long_pass.h"

enum { KB = 1024, ENTRY_COST = 512, MAX_TABLE_COST = 32 * KB * KB, LIMITS_PER_TABLE = 8 };

static bool contains(Text text, const char *word)
{
    return text_find(&GUARD_UNLIMITED, text, ascii_text(word), 0) != TEXT_NOT_FOUND;
}

static uint32_t size_of(ResourceKind kind, Text locale, Text text)
{
    static const uint8_t kilobytes[] = {
        [ICU_COLLATOR] = 2,           [ICU_NUMBER_FORMAT] = 12,     [ICU_NUMBER_RANGE_FORMAT] = 20,
        [ICU_PLURAL_RULES] = 4,       [ICU_PATTERN_GENERATOR] = 40, [ICU_DATE_FORMAT] = 64,
        [ICU_DATE_RANGE_FORMAT] = 96, [ICU_CALENDAR] = 2,           [ICU_RELATIVE_TIME_FORMAT] = 9,
        [ICU_LIST_FORMAT] = 1,        [ICU_DISPLAY_NAMES] = 2,      [ICU_BREAK_ITERATOR] = 7,
    };
    // Compact numbers have a pattern for each magnitude, and other calendars may have hundreds of names.
    enum { FOR_COMPACT_NUMBERS = 60, FOR_OTHER_CALENDARS = 140 };
    bool is_for_dates = kind == ICU_DATE_FORMAT || kind == ICU_DATE_RANGE_FORMAT;
    uint32_t extra = is_for_dates ? !contains(locale, "gregorian") * FOR_OTHER_CALENDARS
                                  : contains(text, "compact") * FOR_COMPACT_NUMBERS;
    return (kilobytes[kind] + extra) * KB;
}

IntlCache *intl_cache_new(Isolate *iso)
{
    IntlCache *cache = RECORD_NEW(iso, IntlCache);
    iso->roots[ROOT_intl_cache] = from_cell(cache);
    return cache;
}

Value cache_find(Isolate *iso, Key key)
{
    Object *table = intl_cache(iso)->table;
    int32_t slot = table ? shape_find(table->shape, key) : NOT_FOUND;
    return slot == NOT_FOUND ? VALUE_HOLE : object_slot(table, (uint32_t)slot);
}

// A full table starts again: what is still in use is soon back, and the collector closes the rest.
Value cache_add(Isolate *iso, Key key, Value value)
{
    IntlCache *cache = intl_cache(iso);
    size_t most = MIN(iso->guard.memory_limit / LIMITS_PER_TABLE, MAX_TABLE_COST);
    if (!cache->table || (size_t)as_int(cache->table_cost) > most) {
        STORE(iso, cache, table, object_new_dictionary(iso));
        cache->table_cost = from_int(0);
    }
    const IcuResource *resource = as_object_of(value, CLASS_IcuResource);
    uint32_t cost = ENTRY_COST + 2 * string_length(&key_name(key)->string) + (resource ? resource->size : 0);
    cache->table_cost = from_int(as_int(cache->table_cost) + (int32_t)cost);
    TRY(object_add_property(iso, cache->table, key, value, ALL_ATTRIBUTES));
    return value;
}

static Value resource_new(Isolate *iso, ResourceKind kind, String *locale, Text text, int32_t variant)
{
    IcuResource *resource = object_new(iso, CLASS_IcuResource, NULL);
    resource->kind = kind;
    resource->variant = variant;
    resource->size = size_of(kind, flat_text(locale), text);
    STORE(iso, resource, locale, locale);
    STORE(iso, resource, text, as_string(TRY(string_from_text(iso, text))));
    return from_cell(resource);
}

Value find_resource(Isolate *iso, ResourceKind kind, String *locale, Text text, int32_t variant)
{
    return CACHED(iso, cache_key(iso, "icu %d %d %T %T", kind, variant, flat_text(locale), text),
                  resource_new(iso, kind, locale, text, variant));
}

// `settings` has pairs of an attribute and its value, each as a letter counted from 'a'.
static UCollator *open_collator(const char *locale, Text settings, UErrorCode *status)
{
    UCollator *collator = icu.ucol_open(locale, status);
    for (uint32_t i = 0; i < settings.length; i += 2)
        icu.ucol_setAttribute(collator, settings.utf16[i] - 'a', settings.utf16[i + 1] - 'a', status);
    return collator;
}

// JavaScript's dates are Gregorian all the way back. Other calendars refuse the change.
static UCalendar *open_calendar(const char *locale, Text zone, UErrorCode *status)
{
    UCalendar *calendar = icu.ucal_open(zone.utf16, (int32_t)zone.length, locale, UCAL_DEFAULT, status);
    if (calendar)
        icu.ucal_setGregorianChange(calendar, -(double)MAX_SAFE_INTEGER, &(UErrorCode){U_ZERO_ERROR});
    return calendar;
}

// In UTC, from a pattern, or else from the styles for date and time, each plus one.
static UDateFormat *open_date_format(const char *locale, Text pattern, int date, int time, UErrorCode *status)
{
    return icu.udat_open(pattern.length ? UDAT_PATTERN : time - 1, pattern.length ? UDAT_PATTERN : date - 1,
                         locale, u"UTC", -1, pattern.utf16, (int32_t)pattern.length, status);
}

// ICU's own choice of number format does not leave four digits ungrouped where the locale would.
static void *open_relative_time_format(const char *locale, int style, UErrorCode *status)
{
    UNumberFormat *numbers = icu.unum_open(UNUM_DECIMAL, NULL, 0, locale, NULL, status);
    if (U_FAILURE(*status))
        return NULL;
    icu.unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
    return icu.ureldatefmt_open(locale, numbers, style, UDISPCTX_CAPITALIZATION_NONE, status);
}

static void *open_display_names(const char *locale, bool is_short, bool has_dialects, UErrorCode *status)
{
    UDisplayContext contexts[] = {is_short ? UDISPCTX_LENGTH_SHORT : UDISPCTX_LENGTH_FULL,
                                  has_dialects ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
                                  UDISPCTX_NO_SUBSTITUTE};
    return icu.uldn_openForContext(locale, contexts, ARRAY_LENGTH(contexts), status);
}

static void *open_handle(const IcuResource *resource, const char *locale, Text text, UErrorCode *status)
{
    int32_t length = (int32_t)text.length, first = resource->variant >> 8, second = resource->variant & 0xFF;
    switch (resource->kind) {
    case ICU_COLLATOR: return open_collator(locale, text, status);
    case ICU_NUMBER_FORMAT: return icu.unumf_openForSkeletonAndLocale(text.utf16, length, locale, status);
    case ICU_NUMBER_RANGE_FORMAT:
        return icu.unumrf_openForSkeletonWithCollapseAndIdentityFallback(
            text.utf16, length, UNUM_RANGE_COLLAPSE_AUTO, UNUM_IDENTITY_FALLBACK_APPROXIMATELY, locale, NULL,
            status);
    case ICU_PLURAL_RULES: return icu.uplrules_openForType(locale, resource->variant, status);
    case ICU_PATTERN_GENERATOR: return icu.udatpg_open(locale, status);
    case ICU_DATE_FORMAT: return open_date_format(locale, text, first, second, status);
    case ICU_DATE_RANGE_FORMAT: return icu.udtitvfmt_open(locale, text.utf16, length, u"UTC", -1, status);
    case ICU_CALENDAR: return open_calendar(locale, text, status);
    case ICU_RELATIVE_TIME_FORMAT: return open_relative_time_format(locale, resource->variant, status);
    case ICU_LIST_FORMAT: return icu.ulistfmt_openForType(locale, first, second, status);
    case ICU_DISPLAY_NAMES: return open_display_names(locale, first, second, status);
    case ICU_BREAK_ITERATOR: return icu.ubrk_open(resource->variant, locale, NULL, 0, status);
    }
    UNREACHABLE();
}

static void close_handle(ResourceKind kind, void *handle)
{
    switch (kind) {
    case ICU_COLLATOR: icu.ucol_close(handle); break;
    case ICU_NUMBER_FORMAT: icu.unumf_close(handle); break;
    case ICU_NUMBER_RANGE_FORMAT: icu.unumrf_close(handle); break;
    case ICU_PLURAL_RULES: icu.uplrules_close(handle); break;
    case ICU_PATTERN_GENERATOR: icu.udatpg_close(handle); break;
    case ICU_DATE_FORMAT: icu.udat_close(handle); break;
    case ICU_DATE_RANGE_FORMAT: icu.udtitvfmt_close(handle); break;
    case ICU_CALENDAR: icu.ucal_close(handle); break;
    case ICU_RELATIVE_TIME_FORMAT: icu.ureldatefmt_close(handle); break;
    case ICU_LIST_FORMAT: icu.ulistfmt_close(handle); break;
    case ICU_DISPLAY_NAMES: icu.uldn_close(handle); break;
    case ICU_BREAK_ITERATOR: icu.ubrk_close(handle); break;
    }
}

static NOINLINE Value open_resource(Isolate *iso, IcuResource *resource)
{
    TRY(check_stack(iso));
    Text text = TRY_UTF16(iso, flat_text(resource->text));
    size_t size = resource->size;
    if (!guard_try_charge(&iso->guard, size))
        return throw_allocation_failure(iso, size);
    UErrorCode status = U_ZERO_ERROR;
    TagText locale = terminated(resource->locale);
    void *handle = open_handle(resource, locale.chars, text, &status);
    if (U_FAILURE(status) || !handle) {
        if (handle)
            close_handle(resource->kind, handle);
        guard_refund(&iso->guard, size);
        return throw_icu_error(iso, status);
    }
    resource->handle = handle;
    resource->state = 0;
    heap_note_outside_allocation(&iso->heap, size);
    heap_add_finalizer(&iso->heap, &resource->object.cell);
    return VALUE_UNDEFINED;
}

Value use_resource(Isolate *iso, IcuResource *resource)
{
    IntlCache *cache = intl_cache(iso);
    STORE(iso, cache, in_use[cache->cell.subkind++ % HANDLES_IN_USE], resource);
    if (UNLIKELY(!resource->handle))
        TRY(open_resource(iso, resource));
    return from_cell(resource);
}

static void finalize_resource(Isolate *iso, void *cell)
{
    const IcuResource *resource = cell;
    close_handle(resource->kind, resource->handle);
    guard_refund(&iso->guard, resource->size);
}

const ClassInfo IcuResource_class = {
    .size = sizeof(IcuResource),
    .gc = {.references = REFERENCES(IcuResource, locale, derived), .finalize = finalize_resource}};

Value throw_icu_error(Isolate *iso, UErrorCode status)
{
    return status == U_MEMORY_ALLOCATION_ERROR
               ? throw_allocation_failure(iso, 0)
               : throw_range_error(iso, "Internal error. Icu error: %s", icu.u_errorName(status));
}

Value widen(Isolate *iso, Text text)
{
    void *chars;
    Value wide = TRY(string_allocate(iso, text.length, true, &chars));
    TRY(copy_text(iso, chars, true, text));
    return wide;
}

UResourceBundle *open_data(const char *tree, const char *bundle, ...)
{
    UErrorCode status = U_ZERO_ERROR;
    UResourceBundle *item =
        tree ? icu.ures_open(tree, bundle, &status) : icu.ures_openDirect(NULL, bundle, &status);
    va_list keys;
    va_start(keys, bundle);
    for (const char *key; (key = va_arg(keys, const char *));) {
        CLOSED(ures_close) UResourceBundle *parent = item;
        item = icu.ures_getByKey(parent, key, NULL, &status);
    }
    va_end(keys);
    if (item && U_FAILURE(status))
        icu.ures_close(item);
    return U_FAILURE(status) ? NULL : item;
}

Text data_text(const UResourceBundle *item)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t length;
    const UChar *chars = icu.ures_getString(item, &length, &status);
    return U_FAILURE(status) ? ascii_text("") : text_utf16(chars, (size_t)length);
}

Text data_text_at(const UResourceBundle *item, int32_t index)
{
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(ures_close) UResourceBundle *element = icu.ures_getByIndex(item, index, NULL, &status);
    return U_FAILURE(status) ? ascii_text("") : data_text(element);
}
