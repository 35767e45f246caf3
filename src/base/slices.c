// slices.c: long copies, which spend most of their time faulting in the pages that they write.
#include "base/slices.h"

enum { COPY_SLICE_LENGTH = 1 << 20 };

bool copy_slice_by_slice(const Guard *guard, void *to, bool to_wide, const void *from, bool from_wide,
                         size_t count)
{
    for (size_t done = 0; done < count; done += COPY_SLICE_LENGTH) {
        if (guard_should_stop(guard))
            return false;
        uint32_t length = (uint32_t)MIN(count - done, COPY_SLICE_LENGTH);
        text_copy((char *)to + (done << to_wide), to_wide,
                  (Text){{(const char *)from + (done << from_wide)}, length, from_wide});
    }
    return true;
}
