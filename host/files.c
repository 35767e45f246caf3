// files.c: reads whole files, pipes too.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/support.h"

// No string or script is longer, and it ends the reading of an endless device.
#define MAX_FILE_SIZE ((size_t)1 << 31)

// Returns zero or an error number.
static int read_all(int file, vt_utf8 *contents)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    // One byte for the terminator, and one so that the end shows without growing.
    for (size_t capacity = status.st_size ? (size_t)status.st_size + 2 : 4096;; capacity *= 2) {
        if (capacity > MAX_FILE_SIZE)
            return EFBIG;
        char *grown = realloc(contents->bytes, capacity);
        if (!grown)
            return ENOMEM;
        contents->bytes = grown;
        while (contents->length < capacity - 1) {
            ssize_t count = read(file, grown + contents->length, capacity - 1 - contents->length);
            if (count < 0 && errno != EINTR)
                return errno;
            if (count == 0) {
                grown[contents->length] = '\0';
                return 0;
            }
            contents->length += count > 0 ? (size_t)count : 0;
        }
    }
}

vt_utf8 vt_host_read_file(vt_isolate *iso, const char *path)
{
    vt_utf8 contents = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    int error = file < 0 ? errno : read_all(file, &contents);
    if (file >= 0)
        close(file);
    if (!error)
        return contents;
    free(contents.bytes);
    vt_throw_error(iso, VT_PLAIN_ERROR, "Cannot read '%s': %s", path, strerror(error));
    return (vt_utf8){0};
}
