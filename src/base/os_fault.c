// os_fault.c: the handler of SIGSEGV, on Linux for x86-64.
//
// The handler cannot lock, so regions lie on a list that only grows, and those that are given up are reused.
#include "base/os_fault.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

struct FaultRegion {
    _Atomic uintptr_t start; // zero unless the other fields are set
    _Atomic size_t size;     // zero while it is free
    FaultResolver *resolve;
    void *context;
    FaultRegion *next;
};

static _Atomic(FaultRegion *) regions;
static pthread_once_t installation = PTHREAD_ONCE_INIT;
static bool is_installed;

#ifdef __x86_64__

static struct sigaction previous;

static void *find_recovery(uintptr_t address)
{
    for (FaultRegion *region = regions; region; region = region->next) {
        // Another thread may be reusing the region, but not one whose code this thread is in.
        uintptr_t start = region->start;
        if (start && address - start < region->size && region->start == start)
            return region->resolve(region->context, address);
    }
    return NULL;
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        // A fault happens again on returning, and a signal that was sent has to be sent again.
        sigaction(number, &previous, NULL);
        if (info->si_code <= 0)
            raise(number);
    } else if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, info, context);
    } else {
        previous.sa_handler(number);
    }
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    void *recovery = info->si_code > 0 ? find_recovery((uintptr_t)registers[REG_RIP]) : NULL;
    if (!recovery) {
        pass_on(number, info, context);
        return;
    }
    registers[REG_RSP] -= sizeof(greg_t);
    *(greg_t *)registers[REG_RSP] = registers[REG_RIP] + 1;
    registers[REG_RIP] = (greg_t)recovery;
}

static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    is_installed = sigaction(SIGSEGV, NULL, &previous) == 0 && sigaction(SIGSEGV, &action, NULL) == 0;
}

#else

static void install_handler(void) {}

#endif

static FaultRegion *take_region(size_t size)
{
    FaultRegion *region = regions;
    while (region && !atomic_compare_exchange_strong(&region->size, &(size_t){0}, size))
        region = region->next;
    if (region || !(region = malloc(sizeof *region)))
        return region;
    *region = (FaultRegion){.size = size, .next = regions};
    while (!atomic_compare_exchange_weak(&regions, &region->next, region))
        continue;
    return region;
}

FaultRegion *os_catch_faults(const void *code, size_t size, FaultResolver *resolve, void *context)
{
    pthread_once(&installation, install_handler);
    FaultRegion *region = is_installed ? take_region(size) : NULL;
    if (region) {
        region->resolve = resolve;
        region->context = context;
        region->start = (uintptr_t)code;
    }
    return region;
}

void os_stop_catching_faults(FaultRegion *region)
{
    if (region) {
        region->start = 0;
        region->size = 0;
    }
}
