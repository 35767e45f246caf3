// json.c: text is refused with a SyntaxError, or parses alike with a reviver and survives a round trip.
#include "target.h"

static const char property[] =
    "text => {"
    "  let value;"
    "  try { value = JSON.parse(text); } catch (e) { return e instanceof SyntaxError || e instanceof "
    "RangeError; }"
    "  try {"
    "    const printed = JSON.stringify(value);"
    "    const revived = JSON.parse(text, (key, v, { source }) => source === undefined ? v : "
    "JSON.parse(source));"
    "    return JSON.stringify(revived) === printed &&"
    "           JSON.stringify(JSON.parse(JSON.stringify(value, null, 1))) === printed;"
    "  } catch (e) { return e instanceof RangeError; }"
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
