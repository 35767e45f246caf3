// locales.c: the treatments of Intl's and Temporal's objects.
//
// What they have learned from ICU or from the system's time zones is left out, and looked up again when
// needed.
#include "builtins/temporal/temporal.h"
#include "builtins/temporal/zone.h"
#include "snapshot/writer.h"

#ifndef VT_NO_ICU
#include "builtins/intl/objects.h"
#endif

static void describe_zone(Draft *draft, void *copy)
{
    TimeZone *zone = copy;
    // A fixed offset has no rules, and its one period is all that it knows.
    if (!is_hole(zone->rules))
        set_zone_period(zone, (ZonePeriod){0});
    zone->rules = VALUE_HOLE;
    zone->next = NULL;
}

static const Treatment time_zone = {describe_zone, .is_shared = true};

static void describe_moment(Draft *draft, void *copy)
{
    draft_reference(draft, &((TemporalMoment *)copy)->moment.zone, &time_zone);
}

#ifndef VT_NO_ICU

static void describe_resource(Draft *draft, void *copy)
{
    IcuResource *resource = copy;
    resource->derived = VALUE_HOLE;
    resource->handle = NULL;
    resource->state = 0;
}

static void describe_number_format(Draft *draft, void *copy) { ((NumberFormat *)copy)->layout = VALUE_HOLE; }

static void describe_date_format(Draft *draft, void *copy)
{
    DateTimeFormat *format = copy;
    memset(format->layouts, 0, sizeof format->layouts);
    draft_reference(draft, &format->zone, &time_zone);
}

static void describe_segments(Draft *draft, void *copy) { ((Segments *)copy)->turn = 0; }

#endif

const Treatment *const locale_treatments[CLASS_COUNT] = {
    [CLASS_TemporalMoment] = DESCRIBED_BY(describe_moment),
    [CLASS_TemporalDuration] = &as_it_is,
#ifndef VT_NO_ICU
    [CLASS_IcuResource] = &(const Treatment){describe_resource, .is_shared = true},
    [CLASS_NumberFormat] = DESCRIBED_BY(describe_number_format),
    [CLASS_DateTimeFormat] = DESCRIBED_BY(describe_date_format),
    [CLASS_Segments] = DESCRIBED_BY(describe_segments),
    [CLASS_Collator] = &as_it_is,
    [CLASS_PluralRules] = &as_it_is,
    [CLASS_RelativeTimeFormat] = &as_it_is,
    [CLASS_ListFormat] = &as_it_is,
    [CLASS_DisplayNames] = &as_it_is,
    [CLASS_DurationFormat] = &as_it_is,
    [CLASS_Segmenter] = &as_it_is,
    [CLASS_SegmentIterator] = &as_it_is,
#endif
};
