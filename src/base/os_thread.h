// os_thread.h: starting the engine's own threads. For os_*.c only.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

// The host's signals must not be delivered to a thread that it does not know.
static inline bool os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}
