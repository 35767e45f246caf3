// duration_format.h: Temporal.Duration.prototype.toLocaleString.
#pragma once

#include "builtins/intl/objects.h"

// `args` are the locales and the options.
Value duration_to_locale_string(Isolate *iso, const Duration *duration, Args args);
