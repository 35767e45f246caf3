// time_zone.c: conversion between UTC and an isolate's local time, with a cache of offsets.
#include "builtins/date/time_zone.h"

#include <math.h>
#include <string.h>

#include "builtins/date/calendar.h"
#include "builtins/date/zone_rules.h"

enum { SPAN_BITS = 19, SPAN_SECONDS = 1 << SPAN_BITS }; // six days

static int64_t whole_seconds(int64_t time) { return time / MS_PER_SECOND - (time % MS_PER_SECOND < 0); }

static ZoneState state_at(const TimeZoneCache *cache, int64_t seconds)
{
    return cache->rules ? zone_period_at(cache->rules, seconds).state : os_time_zone_at(seconds);
}

static NOINLINE void fill_span(const TimeZoneCache *cache, ZoneSpan *span, uint32_t key, int64_t start)
{
    int32_t low = 0, high = SPAN_SECONDS - 1;
    int32_t before = state_at(cache, start).offset_seconds,
            after = state_at(cache, start + high).offset_seconds;
    while (before != after && high - low > 1) {
        int32_t middle = (low + high) / 2;
        if (state_at(cache, start + middle).offset_seconds == before)
            low = middle;
        else
            high = middle;
    }
    *span = (ZoneSpan){key, high, before, after};
}

int32_t local_offset(TimeZoneCache *cache, int64_t time)
{
    int64_t seconds = whole_seconds(time);
    int32_t second_of_span = (int32_t)(seconds & (SPAN_SECONDS - 1));
    uint32_t key = (uint32_t)(seconds >> SPAN_BITS) + (1U << 31);
    ZoneSpan *span = &cache->spans[key % ARRAY_LENGTH(cache->spans)];
    if (span->key != key)
        fill_span(cache, span, key, seconds - second_of_span);
    return (second_of_span < span->change_second ? span->offset_before : span->offset_after) * MS_PER_SECOND;
}

double local_to_utc(TimeZoneCache *cache, double local_time)
{
    if (!(fabs(local_time) <= MAX_TIME_VALUE + MS_PER_DAY))
        return NAN;
    int64_t time = (int64_t)local_time;
    int32_t before = local_offset(cache, time - MS_PER_DAY), after = local_offset(cache, time + MS_PER_DAY);
    // A time that a change skips or repeats is read with the offset from before the change.
    bool is_after = before != after && local_offset(cache, time - before) != before &&
                    local_offset(cache, time - after) == after;
    return (double)(time - (is_after ? after : before));
}

// Abbreviations are ambiguous without their offsets.
static const struct {
    char abbreviation[5];
    int16_t offset_minutes;
    char name[34];
} zone_names[] = {
    {"UTC", 0, "Coordinated Universal Time"},
    {"GMT", 0, "Greenwich Mean Time"},
    {"BST", 60, "British Summer Time"},
    {"IST", 60, "Irish Standard Time"},
    {"WET", 0, "Western European Standard Time"},
    {"WEST", 60, "Western European Summer Time"},
    {"CET", 60, "Central European Standard Time"},
    {"CEST", 120, "Central European Summer Time"},
    {"EET", 120, "Eastern European Standard Time"},
    {"EEST", 180, "Eastern European Summer Time"},
    {"MSK", 180, "Moscow Standard Time"},
    {"WAT", 60, "West Africa Standard Time"},
    {"CAT", 120, "Central Africa Time"},
    {"EAT", 180, "East Africa Time"},
    {"SAST", 120, "South Africa Standard Time"},
    {"IST", 120, "Israel Standard Time"},
    {"IDT", 180, "Israel Daylight Time"},
    {"PKT", 300, "Pakistan Standard Time"},
    {"IST", 330, "India Standard Time"},
    {"WIB", 420, "Western Indonesia Time"},
    {"CST", 480, "China Standard Time"},
    {"HKT", 480, "Hong Kong Standard Time"},
    {"PST", 480, "Philippine Standard Time"},
    {"JST", 540, "Japan Standard Time"},
    {"KST", 540, "Korean Standard Time"},
    {"AWST", 480, "Australian Western Standard Time"},
    {"ACST", 570, "Australian Central Standard Time"},
    {"ACDT", 630, "Australian Central Daylight Time"},
    {"AEST", 600, "Australian Eastern Standard Time"},
    {"AEDT", 660, "Australian Eastern Daylight Time"},
    {"NZST", 720, "New Zealand Standard Time"},
    {"NZDT", 780, "New Zealand Daylight Time"},
    {"NST", -210, "Newfoundland Standard Time"},
    {"NDT", -150, "Newfoundland Daylight Time"},
    {"AST", -240, "Atlantic Standard Time"},
    {"ADT", -180, "Atlantic Daylight Time"},
    {"EST", -300, "Eastern Standard Time"},
    {"EDT", -240, "Eastern Daylight Time"},
    {"CST", -360, "Central Standard Time"},
    {"CDT", -300, "Central Daylight Time"},
    {"MST", -420, "Mountain Standard Time"},
    {"MDT", -360, "Mountain Daylight Time"},
    {"PST", -480, "Pacific Standard Time"},
    {"PDT", -420, "Pacific Daylight Time"},
    {"AKST", -540, "Alaska Standard Time"},
    {"AKDT", -480, "Alaska Daylight Time"},
    {"HST", -600, "Hawaii-Aleutian Standard Time"},
};

const char *time_zone_name(const TimeZoneCache *cache, int64_t time)
{
    ZoneState zone = state_at(cache, whole_seconds(time));
    for (size_t i = 0; i < ARRAY_LENGTH(zone_names); i++)
        if (zone_names[i].offset_minutes * 60 == zone.offset_seconds &&
            !strcmp(zone_names[i].abbreviation, zone.abbreviation))
            return zone_names[i].name;
    return zone.abbreviation[0] >= 'A' ? zone.abbreviation : NULL;
}
