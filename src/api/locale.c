// locale.c: an isolate's default locale and time zone.
#include <stdio.h>

#include "api/api.h"
#include "builtins/date/date.h"
#include "builtins/intl/locale_methods.h"
#include "unicode/language_tag.h"

// A hole in place of a failure, which only a lack of memory causes.
static Value without_exception(Isolate *iso, Value result)
{
    if (!is_exception(result))
        return result;
    api_deliver_exception(iso);
    return VALUE_HOLE;
}

bool vt_isolate_set_locale(vt_isolate *isolate, const char *tag)
{
    API_ENTER(isolate);
    if (tag && !parse_language_tag(ascii_text(tag), &(LanguageTag){0}))
        return false;
    Value string = tag ? without_exception(iso, string_from_ascii(iso, tag)) : VALUE_HOLE;
    if (tag && is_hole(string))
        return false;
    iso->roots[ROOT_host_locale] = string;
    iso->roots[ROOT_intl_cache] = VALUE_HOLE;
    return true;
}

bool vt_isolate_set_time_zone(vt_isolate *isolate, const char *name)
{
    API_ENTER(isolate);
    return is_true(without_exception(iso, set_default_time_zone(iso, name)));
}

static size_t write_name(Value name, char *buffer, size_t size)
{
    Text text = is_hole(name) ? ascii_text("") : flat_text(as_string(name));
    return (size_t)snprintf(buffer, size, "%.*s", (int)text.length, (const char *)text.latin1);
}

size_t vt_isolate_locale(vt_isolate *isolate, char *buffer, size_t size)
{
    API_ENTER(isolate);
    return write_name(without_exception(iso, default_locale(iso)), buffer, size);
}

size_t vt_isolate_time_zone(vt_isolate *isolate, char *buffer, size_t size)
{
    API_ENTER(isolate);
    return write_name(without_exception(iso, default_time_zone_name(iso)), buffer, size);
}
