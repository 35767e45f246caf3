// os_time_zone.c: the system's time zone, from the C library, and its database of zones.
#include "base/os_time_zone.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/os_sync.h"

// The C library has a lock of its own, but TSan cannot see it, and would report races in every host.
static OsLock zone_lock;

void os_time_zone_reload(void)
{
    os_lock(&zone_lock);
    tzset();
    os_unlock(&zone_lock);
}

ZoneState os_time_zone_at(int64_t epoch_seconds)
{
    time_t seconds = epoch_seconds;
    struct tm fields;
    os_lock(&zone_lock);
    bool is_known = localtime_r(&seconds, &fields);
    os_unlock(&zone_lock);
    return is_known ? (ZoneState){(int32_t)fields.tm_gmtoff, fields.tm_zone} : (ZoneState){0, "UTC"};
}

void os_time_zone_name(char name[ZONE_NAME_SIZE])
{
    static const char folder[] = "zoneinfo/";
    char link[PATH_MAX] = "";
    const char *setting = getenv("TZ");
    if (!setting)
        setting = "/etc/localtime";
    setting += *setting == ':';
    if (*setting == '/' && !strstr(setting, folder) && readlink(setting, link, sizeof link - 1) > 0)
        setting = link;
    const char *in_database = strstr(setting, folder);
    if (in_database)
        setting = in_database + strlen(folder);
    snprintf(name, ZONE_NAME_SIZE, "%.*s", ZONE_NAME_SIZE - 1, *setting && *setting != '/' ? setting : "UTC");
}

size_t os_read_time_zone(const char *name, uint8_t *buffer, size_t capacity)
{
    // No zone's name has a dot, and without one the path cannot leave the database.
    if (strchr(name, '.'))
        return 0;
    char path[PATH_MAX];
    const char *folder = secure_getenv("TZDIR");
    snprintf(path, sizeof path, "%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    struct stat status;
    bool is_good =
        !fstat(file, &status) && S_ISREG(status.st_mode) &&
        ((size_t)status.st_size > capacity || read(file, buffer, (size_t)status.st_size) == status.st_size);
    close(file);
    return is_good ? (size_t)status.st_size : 0;
}
