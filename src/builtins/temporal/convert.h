// convert.h: makes moments of what scripts pass: other Temporal objects, property bags and strings.
#pragma once

#include "builtins/temporal/fields.h"

// #sec-temporal-totemporaldate and its six siblings. `options` may be undefined.
Value to_moment(Isolate *iso, TemporalType type, Value item, Value options, Moment *m);
// Reads the options, and resolves the fields with them. `m` has its type, calendar and zone.
Value moment_from_bag(Isolate *iso, Moment *m, const Fields *fields, Value options,
                      OffsetPolicy offset_policy);

// #sec-temporal-gettemporalrelativetooption. Gives false if there is none, else true with a PlainDate or a
// ZonedDateTime.
Value read_relative_to(Isolate *iso, Options options, Moment *m);

// Of an Instant or a ZonedDateTime, from and to a BigInt.
Value to_epoch_ns(Isolate *iso, Value v, Nanoseconds *ns);
Value ns_to_bigint(Isolate *iso, Nanoseconds ns);
