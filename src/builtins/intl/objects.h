// objects.h: the layouts of Intl's objects. Beside their references they hold only plain numbers and text.
//
// A field for a string option holds its position among the option's Choices.
#pragma once

#include "builtins/intl/resource.h"
#include "builtins/temporal/temporal.h"

// The -u- keywords that an option can set, in the order in which Intl.Locale reads them.
typedef enum {
    KEYWORD_CALENDAR,
    KEYWORD_COLLATION,
    KEYWORD_FIRST_DAY,
    KEYWORD_HOUR_CYCLE,
    KEYWORD_CASE_FIRST,
    KEYWORD_NUMERIC,
    KEYWORD_NUMBERING_SYSTEM,
    KEYWORD_COUNT
} Keyword;

// A record of interned strings.
typedef struct {
    Cell cell;
    String *tag;                 // as resolvedOptions() shows it
    String *icu_id;              // with every keyword that ICU should know of
    Value values[KEYWORD_COUNT]; // holes where there is none
} ResolvedLocale;

// The start of every formatter. One that a locale method makes has no prototype.
typedef struct IntlObject {
    Object object;
    ResolvedLocale *locale;
    IcuResource *resource; // null until it is needed
    Value bound_function;  // a hole until it is needed
} IntlObject;

typedef struct {
    Object object;
    String *tag; // canonical
} Locale;

typedef struct {
    IntlObject base;
    uint8_t usage, sensitivity;
    int8_t ignores_punctuation; // NO_CHOICE leaves it to the locale
} Collator;

typedef enum { STYLE_DECIMAL, STYLE_PERCENT, STYLE_CURRENCY, STYLE_UNIT } NumberStyle;
typedef enum { NOTATION_STANDARD, NOTATION_SCIENTIFIC, NOTATION_ENGINEERING, NOTATION_COMPACT } Notation;
typedef enum { GROUPING_MIN2, GROUPING_AUTO, GROUPING_ALWAYS, GROUPING_NEVER } Grouping;
typedef enum { SIGN_AUTO, SIGN_NEVER, SIGN_ALWAYS, SIGN_EXCEPT_ZERO, SIGN_NEGATIVE } SignDisplay;
typedef enum { PRIORITY_AUTO, PRIORITY_MORE_PRECISION, PRIORITY_LESS_PRECISION } RoundingPriority;
typedef enum { CURRENCY_CODE, CURRENCY_SYMBOL, CURRENCY_NARROW_SYMBOL, CURRENCY_NAME } CurrencyDisplay;
typedef enum { WIDTH_LONG, WIDTH_SHORT, WIDTH_NARROW } Width;
#define WIDTHS "long short narrow"

// A pair of digit counts that plays no part has NO_DIGITS as its maximum.
enum { NO_DIGITS = -1 };
typedef struct {
    int16_t minimum, maximum;
} DigitRange;

typedef struct {
    uint8_t integer_digits, mode, priority;
    bool strips_zeros;
    DigitRange fraction, significant;
    uint16_t increment;
} DigitOptions;

typedef struct {
    uint8_t style, currency_display, unit_display, notation, grouping, sign_display;
    bool is_accounting, is_compact_long;
    DigitOptions digits;
    char currency[4], unit[48];
} NumberOptions;

typedef struct {
    IntlObject base;
    Value layout; // see number_layout.c; a hole until it is needed
    NumberOptions options;
} NumberFormat;

typedef struct {
    IntlObject base;
    NumberFormat *format; // rounds the number first
    uint8_t type;
} PluralRules;

// In the order in which they are read.
typedef enum {
    COMPONENT_WEEKDAY,
    COMPONENT_ERA,
    COMPONENT_YEAR,
    COMPONENT_MONTH,
    COMPONENT_DAY,
    COMPONENT_DAY_PERIOD,
    COMPONENT_HOUR,
    COMPONENT_MINUTE,
    COMPONENT_SECOND,
    COMPONENT_FRACTION,
    COMPONENT_ZONE_NAME,
    COMPONENT_COUNT
} Component;

typedef enum { CYCLE_H11, CYCLE_H12, CYCLE_H23, CYCLE_H24 } HourCycle;
#define HOUR_CYCLES "h11 h12 h23 h24"

// Each may be NO_CHOICE.
typedef struct {
    int8_t components[COMPONENT_COUNT];
    int8_t date_style, time_style, hour_cycle;
} DateOptions;

// What is formatted: a Moment of some TemporalType, or this for a time value.
enum { SUBJECT_TIME_VALUE = TEMPORAL_Duration, SUBJECT_COUNT };

typedef struct {
    IntlObject base;
    TimeZone *zone;
    struct DateLayout *layouts[SUBJECT_COUNT]; // null until they are needed
    DateOptions options;
    uint8_t calendar;           // a CalendarId
    uint16_t required, implied; // sets of components, for time values
} DateTimeFormat;

typedef struct {
    IntlObject base;
    uint8_t style, numeric;
} RelativeTimeFormat;

typedef struct {
    IntlObject base;
    uint8_t type, style;
} ListFormat;

typedef struct {
    IntlObject base;
    uint8_t style, type, fallback, language_display;
} DisplayNames;

typedef struct {
    IntlObject base;
    NumberFormat *formats[UNIT_COUNT][2]; // with the sign and without; null until they are needed
    uint8_t style, unit_styles[UNIT_COUNT];
    bool is_always_shown[UNIT_COUNT];
    int16_t fraction_digits;
    uint16_t separator;
} DurationFormat;

typedef struct {
    IntlObject base;
    uint8_t granularity;
} Segmenter;

typedef struct {
    Object object;
    Segmenter *segmenter;
    String *string; // flat
    String *window; // the part of it that ICU has, in UTF-16; null until there is one
    uint32_t window_start;
    bool is_anchored; // the window starts at a boundary
    uint64_t turn;    // at the break iterator, which segmenters share
} Segments;

typedef struct {
    Object object;
    Segments *segments;
    uint32_t index;
} SegmentIterator;
