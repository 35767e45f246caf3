// date.c: text is no date, or a time value that survives a round trip.
#include "target.h"

static const char property[] =
    "text => {"
    "  const time = Date.parse(text);"
    "  return Number.isNaN(time) || Date.parse(new Date(time).toISOString()) === time;"
    "}";

static void check(vt_isolate *iso, const uint8_t *data, size_t size)
{
    check_property(iso, property, data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    with_isolate(check, data, size);
    return 0;
}
