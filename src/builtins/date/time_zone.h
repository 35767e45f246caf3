// time_zone.h: conversion between UTC and an isolate's local time.
#pragma once

#include "base/compiler.h"

// A stretch of time short enough to hold at most one change of offset.
typedef struct {
    uint32_t key; // zero while unused
    int32_t change_second;
    int32_t offset_before, offset_after; // in seconds
} ZoneSpan;

// A zeroed cache is empty, and follows the system.
typedef struct TimeZoneCache {
    const struct ZoneRules *rules; // of the zone that the host chose, or null
    ZoneSpan spans[128];
} TimeZoneCache;

// In milliseconds, at a time value.
int32_t local_offset(TimeZoneCache *cache, int64_t time);
// #sec-utc-t
double local_to_utc(TimeZoneCache *cache, double local_time);
// In English, or null if the zone has no name at that time.
const char *time_zone_name(const TimeZoneCache *cache, int64_t time);
