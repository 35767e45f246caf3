// os.h: the engine's calls to the operating system. A port replaces os*.c.
#pragma once

#include "base/compiler.h"

enum { OS_PAGE_SIZE = 4096 };

// Zeroed, writable, private pages, or null. `alignment` is a power of two.
void *os_map(size_t size, size_t alignment);
// Addresses that fault until they are committed, or null.
void *os_reserve(size_t size);
MUST_USE bool os_commit(void *memory, size_t size);
void os_unmap(void *memory, size_t size);
// Gives the pages back but keeps the addresses. They read as zero afterwards.
void os_discard(void *memory, size_t size);
// Makes malloc give its free pages back.
void os_trim_malloc(void);
// For memory that will soon be touched all over: one fault then maps many pages.
void os_prefer_huge_pages(void *memory, size_t size);
// Pages are either writable or executable, never both. False if the system refuses.
MUST_USE bool os_set_executable(void *memory, size_t size, bool executable);

uint64_t os_random(void);
uint64_t os_monotonic_nanoseconds(void);
// The processor time that the calling thread has used.
uint64_t os_thread_nanoseconds(void);
double os_wall_clock_milliseconds(void);

typedef struct {
    uintptr_t low, high;
} StackBounds;

// Of the calling thread; cached for each thread.
StackBounds os_stack_bounds(void);

// Differs between all threads that are running.
static inline const void *os_thread_id(void) { return __builtin_thread_pointer(); }

typedef void (*FatalHandler)(const char *where, const char *cause);
void os_set_fatal_handler(FatalHandler handler);
// Writes both to stderr, tells the handler, and aborts.
COLD _Noreturn void os_abort(const char *where, const char *cause);
