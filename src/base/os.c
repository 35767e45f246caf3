// os.c: memory, clocks, randomness and stacks on Linux.
#include "base/os.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <time.h>

static _Atomic(FatalHandler) fatal_handler;

void os_set_fatal_handler(FatalHandler handler) { fatal_handler = handler; }

void os_abort(const char *where, const char *cause)
{
    fprintf(stderr, "vtwin: %s: %s\n", where, cause);
    // Taken, so that a handler which fails itself is not run again.
    FatalHandler handler = atomic_exchange(&fatal_handler, NULL);
    if (handler)
        handler(where, cause);
    abort();
}

void fatal_error(const char *file, int line, const char *what)
{
    char where[256];
    snprintf(where, sizeof where, "fatal error at %s:%d", file, line);
    os_abort(where, what);
}

void *os_map(size_t size, size_t alignment)
{
    size = ALIGN_UP(size, OS_PAGE_SIZE);
    size_t slack = alignment > OS_PAGE_SIZE ? alignment - OS_PAGE_SIZE : 0;
    char *start = mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = slack ? ALIGN_UP((uintptr_t)start, alignment) - (uintptr_t)start : 0;
    if (before)
        os_unmap(start, before);
    if (slack - before)
        os_unmap(start + before + size, slack - before);
    return start + before;
}

void *os_reserve(size_t size)
{
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool os_commit(void *memory, size_t size) { return mprotect(memory, size, PROT_READ | PROT_WRITE) == 0; }

void os_unmap(void *memory, size_t size) { munmap(memory, size); }

void os_discard(void *memory, size_t size) { madvise(memory, size, MADV_DONTNEED); }

void os_trim_malloc(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void os_prefer_huge_pages(void *memory, size_t size) { madvise(memory, size, MADV_HUGEPAGE); }

bool os_set_executable(void *memory, size_t size, bool executable)
{
    return mprotect(memory, size, PROT_READ | (executable ? PROT_EXEC : PROT_WRITE)) == 0;
}

uint64_t os_random(void)
{
    uint64_t bits;
    CHECK(getrandom(&bits, sizeof bits, 0) == sizeof bits);
    return bits;
}

static uint64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t os_monotonic_nanoseconds(void) { return nanoseconds_on(CLOCK_MONOTONIC); }
uint64_t os_thread_nanoseconds(void) { return nanoseconds_on(CLOCK_THREAD_CPUTIME_ID); }

double os_wall_clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// The thread library finds this stack by parsing /proc/self/maps, which takes a tenth of a process's
// start-up. The kernel puts the program's path at its very top, and maps nothing else within 128 MB below.
static StackBounds initial_stack_bounds(void)
{
    const char *path = (const char *)getauxval(AT_EXECFN);
    struct rlimit limit;
    if (!path || getrlimit(RLIMIT_STACK, &limit) != 0)
        return (StackBounds){0};
    uintptr_t high = ALIGN_UP((uintptr_t)path + strlen(path), OS_PAGE_SIZE) + OS_PAGE_SIZE;
    return (StackBounds){high - MIN(limit.rlim_cur, 64UL << 20), high};
}

static StackBounds thread_stack_bounds(void)
{
    pthread_attr_t attributes;
    void *low;
    size_t size;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (StackBounds){(uintptr_t)low, (uintptr_t)low + size};
}

StackBounds os_stack_bounds(void)
{
    // Every entry into the engine reads it. The default model would make that a call in the shared library.
    static _Thread_local StackBounds bounds __attribute__((tls_model("initial-exec")));
    if (!bounds.high) {
        uintptr_t here = (uintptr_t)__builtin_frame_address(0);
        bounds = initial_stack_bounds();
        if (here < bounds.low || here >= bounds.high)
            bounds = thread_stack_bounds();
    }
    return bounds;
}
