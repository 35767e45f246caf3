// files.c: reads whole files, pipes too.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/text.h"

// Returns zero or an error number. The limits of text end the reading of an endless device.
static int read_all(int file, HostText *contents)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    // One byte more, so that the end shows without growing.
    vt_text_reserve(contents, (size_t)status.st_size + 1);
    while (vt_text_reserve(contents, 1) && !vt_isolate_termination(contents->iso)) {
        ssize_t count = read(file, contents->bytes + contents->length,
                             slice_of(contents->capacity - 1 - contents->length));
        if (count < 0 && errno != EINTR)
            return errno;
        if (count == 0)
            return 0;
        contents->length += count > 0 ? (size_t)count : 0;
    }
    return EFBIG;
}

vt_utf8 vt_host_read_file(vt_isolate *iso, const char *path)
{
    HostText contents = {.iso = iso};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    int error = file < 0 ? errno : read_all(file, &contents);
    if (file >= 0)
        close(file);
    if (!error && vt_text_terminate(&contents)) {
        vt_isolate_refund_memory(iso, contents.capacity);
        return (vt_utf8){contents.bytes, contents.length};
    }
    vt_text_free(&contents);
    vt_throw_error(iso, VT_PLAIN_ERROR, "Cannot read '%s': %s", path, strerror(error));
    return (vt_utf8){0};
}
