// os_file.h: whole files. Each function gives zero, or the `errno` of its failure.
#pragma once

#include "base/shared_bytes.h"

// Maps a regular file, read-only. The caller gets one reference.
int os_map_file(const char *path, SharedBytes **bytes);
// Writes a new file beside `path` and renames it, so that any reader finds either the old file or the new
// one, whole. Follows a symbolic link, and replaces nothing but a regular file.
int os_replace_file(const char *path, const void *bytes, size_t size);
