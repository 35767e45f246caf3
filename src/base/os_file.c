// os_file.c: mapping a file, and replacing one atomically.
#include "base/os_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os.h"

static int objection_to(const struct stat *status)
{
    return S_ISREG(status->st_mode) ? 0 : S_ISDIR(status->st_mode) ? EISDIR : ENOTSUP;
}

static int map_descriptor(int file, SharedBytes **bytes)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    if (objection_to(&status))
        return objection_to(&status);
    size_t size = (size_t)status.st_size;
    // The checksum reads it all, which would otherwise fault on every few pages.
    void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0) : NULL;
    if (data == MAP_FAILED)
        return errno;
    *bytes = shared_bytes_new(data, size, size ? os_unmap : NULL);
    return 0;
}

int os_map_file(const char *path, SharedBytes **bytes)
{
    // Opening a pipe would otherwise wait for a writer.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return errno;
    int failure = map_descriptor(file, bytes);
    close(file);
    return failure;
}

static int write_to_disk(int file, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EINTR)
            return errno;
        bytes += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return fsync(file) == 0 ? 0 : errno;
}

int os_replace_file(const char *path, const void *bytes, size_t size)
{
    char real_path[PATH_MAX], temporary[PATH_MAX];
    struct stat old;
    bool exists = realpath(path, real_path) && stat(real_path, &old) == 0;
    if (exists && objection_to(&old))
        return objection_to(&old);
    path = exists ? real_path : path;
    if (snprintf(temporary, sizeof temporary, "%s.%08" PRIx32, path, (uint32_t)os_random()) >= PATH_MAX)
        return ENAMETOOLONG;
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE);
    if (file < 0)
        return errno;
    int failure = write_to_disk(file, bytes, size);
    if (close(file) != 0 && !failure)
        failure = errno;
    if (!failure && rename(temporary, path) != 0)
        failure = errno;
    if (failure)
        unlink(temporary);
    return failure;
}
