// os_code.c: address space for generated code, and optional libraries, on Linux.
#include "base/os_code.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os.h"

void *os_reserve_near_program(size_t size)
{
    enum { SPREAD = 1 << 30 };
    uintptr_t program = (uintptr_t)os_reserve_near_program, distance = 2 * size + os_random() % SPREAD;
    uintptr_t hint = program > distance ? ALIGN_UP(program - distance, OS_PAGE_SIZE) : 0;
    void *memory =
        mmap((void *)hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *os_reserve_low(size_t size)
{
    enum { LOWEST = 512 << 20, SPREAD = 1 << 30, HUGE_PAGE_SIZE = 2 << 20 };
    uintptr_t hint = ALIGN_UP(LOWEST + os_random() % SPREAD, HUGE_PAGE_SIZE);
    char *memory = mmap((void *)hint, size + HUGE_PAGE_SIZE, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)memory % HUGE_PAGE_SIZE;
    if (before)
        os_unmap(memory, before);
    os_unmap(memory + before + size, HUGE_PAGE_SIZE - before);
    return memory + before;
}

void *os_open_library(const char *name)
{
    // A static program would get a second C library, in which threads and C++ do not work.
    bool is_static = !dlsym(RTLD_DEFAULT, "dlopen");
    return is_static ? NULL : dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void *os_find_symbol(void *library, const char *name) { return dlsym(library, name); }

// perf reads this file. Each line is one write, so that those of threads do not mix.
void os_name_code(const void *start, size_t size, const char *name)
{
    char path[sizeof "/tmp/perf-4294967295.map"];
    snprintf(path, sizeof path, "/tmp/perf-%u.map", (unsigned)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    dprintf(file, "%lx %zx %s\n", (uintptr_t)start, size, name);
    close(file);
}
