// locale_info.h: what a locale prefers: calendars, clocks, weeks and the like.
#pragma once

#include "builtins/intl/service.h"

// The first four are the keywords that override them.
typedef enum {
    INFO_CALENDARS = KEYWORD_CALENDAR,
    INFO_COLLATIONS = KEYWORD_COLLATION,
    INFO_HOUR_CYCLES = KEYWORD_HOUR_CYCLE,
    INFO_NUMBERING_SYSTEMS = KEYWORD_NUMBERING_SYSTEM,
    INFO_TIME_ZONES = KEYWORD_COUNT,
    INFO_TEXT,
    INFO_WEEK,
} LocaleInfo;

// What the method of Intl.Locale gives, for a canonical tag.
Value locale_info(Isolate *iso, String *tag, LocaleInfo info);

// The hour cycle that a locale uses with twelve hours: h11 or h12.
HourCycle twelve_hour_cycle(const String *tag);
