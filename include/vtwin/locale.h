// locale.h: an isolate's default locale and time zone. Both start as the system's.
//
// A change holds for all contexts at once. Intl objects that exist keep what they were made with.
#pragma once

#include "handles.h"

// Takes a language tag, such as "de-CH" or "ar-EG-u-nu-latn", or null for the system's. False, with no
// change, if the tag is malformed. Without ICU it has no effect on scripts.
VT_API bool vt_isolate_set_locale(vt_isolate *iso, const char *tag);

// Takes a name in the system's database, such as "Europe/Zurich"; "UTC"; or an offset, such as "+05:30". Null
// follows the system, and takes note of a change to TZ. False, with no change, if there is no such zone.
// Date, Intl and Temporal follow it, and Date needs no ICU for that.
VT_API bool vt_isolate_set_time_zone(vt_isolate *iso, const char *name);

// Both write the default into `buffer`, and give its length, as snprintf() does.
VT_API size_t vt_isolate_locale(vt_isolate *iso, char *buffer, size_t size);
VT_API size_t vt_isolate_time_zone(vt_isolate *iso, char *buffer, size_t size);
