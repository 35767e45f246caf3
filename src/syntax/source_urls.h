// source_urls.h: what a source says of itself in comments.
#pragma once

#include "base/text.h"

// From the last `//# sourceURL=` and `//# sourceMappingURL=`. Each is a part of the source, or empty.
typedef struct {
    Text source, source_map;
} SourceUrls;
