// date_pattern.h: between the options of DateTimeFormat and ICU's date patterns, such as "MMM d, y".
#pragma once

#include "builtins/intl/output.h"

#define DATE_STYLES "full long medium short"

// Sets of components.
#define HAS(component) (1 << COMPONENT_##component)
enum {
    YEAR_AND_MONTH = HAS(YEAR) | HAS(MONTH),
    MONTH_AND_DAY = HAS(MONTH) | HAS(DAY),
    IMPLIED_DATE = YEAR_AND_MONTH | HAS(DAY),
    IMPLIED_TIME = HAS(HOUR) | HAS(MINUTE) | HAS(SECOND),
    ANY_DATE = IMPLIED_DATE | HAS(WEEKDAY),
    ANY_TIME = IMPLIED_TIME | HAS(DAY_PERIOD) | HAS(FRACTION),
    ALL_COMPONENTS = (1 << COMPONENT_COUNT) - 1,
};

Value read_components(Isolate *iso, Options options, DateOptions *date);
Value put_components(Isolate *iso, Object *resolved, const DateOptions *date);
uint32_t given_components(const DateOptions *date);
// Removes those that are not in `kept`, and gives those in `implied` their usual form unless they have one.
void change_components(DateOptions *date, uint32_t kept, uint32_t implied);

// A run of one letter, or else one code unit of literal text.
typedef struct {
    uint16_t unit;
    uint32_t width; // zero for a literal
} PatternItem;

typedef struct {
    Text pattern;
    uint32_t index;
    bool is_quoted;
} PatternReader;

// False at the end.
bool read_pattern_item(PatternReader *reader, PatternItem *item);
// The options that describe a pattern. They have no styles.
DateOptions options_of_pattern(Text pattern);

// The locale's own, as an int32.
Value default_hour_cycle(Isolate *iso, const ResolvedLocale *locale);
// The ICU_DATE_FORMAT for the options. Its pattern has the right number of hours, but may count them from the
// wrong one.
Value find_date_resource(Isolate *iso, const ResolvedLocale *locale, const DateOptions *date);
// Gives a string in UTF-16, with the hours of `cycle`.
Value pattern_of_resource(Isolate *iso, IcuResource *resource, HourCycle cycle);
Value skeleton_of_pattern(Isolate *iso, Text pattern);
