// deadline.c: --timeout, as a thread that sleeps and then terminates the isolate.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "shell/shell.h"

typedef struct {
    Shell *shell;
    struct timespec time_left;
} Deadline;

static void *await_deadline(void *argument)
{
    Deadline deadline = *(Deadline *)argument;
    free(argument);
    while (nanosleep(&deadline.time_left, &deadline.time_left) != 0 && errno == EINTR)
        continue;
    vt_isolate_terminate(deadline.shell->iso);
    loop_wake(deadline.shell);
    return NULL;
}

bool deadline_start(Shell *shell, uint32_t milliseconds)
{
    Deadline *deadline = malloc(sizeof(*deadline));
    if (!deadline)
        return false;
    *deadline = (Deadline){shell, {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, await_deadline, deadline);
    if (error) {
        free(deadline);
        errno = error;
        return false;
    }
    pthread_detach(thread);
    return true;
}
