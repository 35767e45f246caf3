// list_format.h: joining a list in the manner of a locale.
#pragma once

#include "builtins/intl/output.h"

Value find_list_resource(Isolate *iso, const ResolvedLocale *locale, UListFormatterType type, Width width);

// Appends one element of the list that `context` is.
typedef Value (*AppendElement)(Output *out, const void *context, uint32_t index);
// #sec-createpartsfromlist. `last` is the text of the last element.
Value append_list(Output *out, IcuResource *resource, uint32_t count, Text last, AppendElement append,
                  const void *context);
