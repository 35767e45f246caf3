// time_zone.h: conversion between UTC and the system's local time.
#pragma once

#include "base/compiler.h"

// A stretch of time short enough to hold at most one change of offset.
typedef struct {
    uint32_t key; // zero while unused
    int32_t change_second;
    int32_t offset_before, offset_after; // in seconds
} ZoneSpan;

// A zeroed cache is empty.
typedef struct TimeZoneCache {
    ZoneSpan spans[128];
} TimeZoneCache;

// In milliseconds, at a time value.
int32_t local_offset(TimeZoneCache *cache, int64_t time);
// #sec-utc-t
double local_to_utc(TimeZoneCache *cache, double local_time);
// In English, or null if the zone has no name at that time.
const char *time_zone_name(int64_t time);
