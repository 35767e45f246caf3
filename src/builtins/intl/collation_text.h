// collation_text.h: has ICU compare texts of any width and length.
#pragma once

#include "builtins/intl/resource.h"

// Gives -1, 0 or 1.
Value collate_with_icu(Isolate *iso, const UCollator *collator, Text a, Text b);
