// zone_names.h: which names time zones have, and which of them name the same zone.
#pragma once

#include "builtins/temporal/zone.h"

typedef struct {
    char id[ZONE_NAME_SIZE], primary[ZONE_NAME_SIZE];
} ZoneNames;

typedef enum {
    NAME_INVALID,
    NAME_UNLISTED, // it is valid if the system has a zone of the primary name
    NAME_LISTED,
} NameStatus;

// `name` has the form of a zone's name, and fits. Only a listed name may be in any letter case.
NameStatus find_zone_names(Text name, ZoneNames *names);
