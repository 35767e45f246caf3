// threads.c: the threads of workers, and the messages between them and their parents.
//
// Invariants:
// - One lock guards every mailbox and the flags of every worker.
// - A worker's last message is MESSAGE_EXIT, and its parent outlives it.
// - A worker is busy from when it is started or sent a message until it and its own workers have nothing to
//   do. So an isolate with an empty mailbox and no busy worker hears nothing more, unless from its parent.
#include <stdlib.h>
#include <string.h>

#include "shell/workers.h"

// The engine takes up to half of it.
enum { WORKER_STACK_SIZE = 8 << 20 };
// What a worker counts towards its parent's heap limit, for its thread and an isolate that holds little.
enum { WORKER_BYTES = 1 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// This and the next return whether the parent, or the receiver, needs waking. That is done after unlocking,
// or it would wake only to wait for the lock.
static bool set_busy(Worker *worker, bool is_busy)
{
    if (worker->is_busy == is_busy)
        return false;
    worker->is_busy = is_busy;
    size_t *count = &worker->parent->mailbox.busy_workers;
    *count = is_busy ? *count + 1 : *count - 1;
    return *count == 0;
}

static size_t message_size(const Message *message)
{
    return sizeof(*message) + (message->parcel ? vt_parcel_size(message->parcel) : 0);
}

static bool enqueue(Shell *receiver, Message contents)
{
    Message *message = allocated(malloc(sizeof(*message)));
    *message = contents;
    Mailbox *mailbox = &receiver->mailbox;
    *(mailbox->first ? &mailbox->last->next : &mailbox->first) = message;
    mailbox->last = message;
    mailbox->bytes += message_size(message);
    return mailbox->count++ == 0;
}

static void unlock_and_wake(Shell *shell, bool needs_waking)
{
    pthread_mutex_unlock(&lock);
    if (needs_waking)
        loop_wake(shell);
}

void worker_send_down(Worker *worker, vt_parcel *parcel)
{
    pthread_mutex_lock(&lock);
    if (worker->is_terminated) {
        pthread_mutex_unlock(&lock);
        vt_parcel_dispose(parcel);
        return;
    }
    set_busy(worker, true);
    unlock_and_wake(&worker->shell,
                    enqueue(&worker->shell, (Message){.kind = MESSAGE_DATA, .parcel = parcel}));
}

void worker_send_up(Worker *worker, MessageKind kind, vt_parcel *parcel)
{
    pthread_mutex_lock(&lock);
    if (kind == MESSAGE_EXIT)
        set_busy(worker, false);
    unlock_and_wake(worker->parent,
                    enqueue(worker->parent, (Message){.kind = kind, .sender = worker, .parcel = parcel}));
}

void worker_terminate(Worker *worker)
{
    pthread_mutex_lock(&lock);
    if (!worker->is_terminated && worker->is_open) {
        vt_isolate_terminate(worker->shell.iso);
        loop_wake(&worker->shell);
    }
    worker->is_terminated = true;
    pthread_mutex_unlock(&lock);
}

size_t workers_message_count(Shell *shell) { return shell->mailbox.count; }

size_t mailbox_bytes(Shell *shell)
{
    pthread_mutex_lock(&lock);
    size_t bytes = shell->mailbox.bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}

Message *mailbox_take(Shell *shell)
{
    pthread_mutex_lock(&lock);
    Message *message = shell->mailbox.first;
    if (message) {
        shell->mailbox.first = message->next;
        shell->mailbox.count--;
        shell->mailbox.bytes -= message_size(message);
    }
    pthread_mutex_unlock(&lock);
    return message;
}

void message_dispose(Message *message)
{
    vt_parcel_dispose(message->parcel);
    free(message);
}

bool workers_may_bring_work(Shell *shell)
{
    bool is_listening = shell->worker && has_message_handler(shell->iso);
    pthread_mutex_lock(&lock);
    bool is_expecting = shell->mailbox.count > 0 || shell->mailbox.busy_workers > 0;
    bool idles_parent = is_listening && !is_expecting && set_busy(shell->worker, false);
    unlock_and_wake(idles_parent ? shell->worker->parent : NULL, idles_parent);
    return is_expecting || is_listening;
}

// False if the worker was terminated before it began.
static bool announce_open(Worker *worker)
{
    pthread_mutex_lock(&lock);
    bool may_run = worker->is_open = !worker->is_terminated;
    pthread_mutex_unlock(&lock);
    return may_run;
}

static void *run_worker(void *argument)
{
    Worker *worker = argument;
    Shell *shell = &worker->shell;
    if (shell_open(shell) && announce_open(worker) && shell_run_input(shell, worker->input))
        loop_run(shell, NULL);
    if (vt_isolate_termination(shell->iso) == VT_TERMINATED_BY_HEAP_LIMIT)
        worker_send_up(worker, MESSAGE_ERROR, NULL);
    worker_terminate(worker);
    shell_close(shell);
    worker_send_up(worker, MESSAGE_EXIT, NULL);
    return NULL;
}

Worker *worker_start(Shell *parent, Input input)
{
    Worker *worker = allocated(calloc(1, sizeof(*worker)));
    worker->shell.options = parent->options;
    worker->shell.platform = parent->platform;
    worker->shell.worker = worker;
    worker->parent = parent;
    worker->input = input;

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    pthread_mutex_lock(&lock);
    bool has_started = pthread_create(&worker->thread, &attributes, run_worker, worker) == 0;
    set_busy(worker, has_started);
    pthread_mutex_unlock(&lock);
    pthread_attr_destroy(&attributes);
    if (!has_started) {
        free((char *)input.text);
        free(worker);
        return NULL;
    }
    vt_isolate_charge_memory(parent->iso, WORKER_BYTES + strlen(input.text));
    worker->next_sibling = parent->workers;
    return parent->workers = worker;
}

void worker_dispose(Worker *worker)
{
    pthread_join(worker->thread, NULL);
    loop_dispose(&worker->shell);
    Worker **link = &worker->parent->workers;
    while (*link != worker)
        link = &(*link)->next_sibling;
    *link = worker->next_sibling;
    vt_persistent_dispose(worker->parent->iso, worker->object);
    vt_isolate_refund_memory(worker->parent->iso, WORKER_BYTES + strlen(worker->input.text));
    free((char *)worker->input.text);
    free(worker);
}

void workers_dispose(Shell *shell)
{
    for (Worker *worker = shell->workers; worker; worker = worker->next_sibling)
        worker_terminate(worker);
    while (shell->workers)
        worker_dispose(shell->workers);
    for (Message *message; (message = mailbox_take(shell));)
        message_dispose(message);
}
